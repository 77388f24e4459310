/* Programs built against an earlier or a later header than the library's. */
#include "check.h"
#include "scene.h"

static cm_error error;

static cm_status save(const cm_save_options *options, cm_buffer *bytes)
{
    cm_map *map = scene_empty(2, 2);
    cm_status status = cm_map_write(map, options, cm_buffer_sink(bytes), &error);
    cm_map_free(map);
    return status;
}

static void what_an_earlier_struct_lacks_is_neither_written_nor_read(void)
{
    cm_save_options options = {.gzip = true};
    cm_buffer bytes = {0};
    cm_save_options_init(&options, offsetof(cm_save_options, gzip));
    CHECK(options.gzip && options.schema == 2);
    CHECK_OK(save(&options, &bytes));
    CHECK(bytes.bytes[0] != 0x1f); /* gzip's first byte */
    cm_buffer_free(&bytes);
}

static void a_later_struct_will_do_until_a_new_member_is_set(void)
{
    struct {
        cm_save_options known;
        int64_t added;
    } later = {.added = 7};
    cm_buffer bytes = {0};
    cm_save_options_init(&later.known, sizeof later);
    CHECK_INT(later.added, 0);
    CHECK_OK(save(&later.known, &bytes));
    cm_buffer_free(&bytes);
    later.added = 1;
    CHECK_FAILS(save(&later.known, &bytes), CM_UNSUPPORTED, "needs a later libcolmap");
    CHECK_INT(bytes.size, 0);
}

static void a_struct_that_was_never_filled_is_refused(void)
{
    cm_buffer bytes = {0};
    CHECK_FAILS(save(&(cm_save_options){.schema = 2}, &bytes), CM_INVALID, "_init function");
}

static void a_walker_is_copied_at_the_callers_size(void)
{
    cm_map *map = scene_empty(2, 2);
    cm_walker walker = {.passes_team = true};
    scene_apply(map, "{kind: set_rules, walker: {max_drop: 7}}");
    cm_walker_copy(&walker, offsetof(cm_walker, passes_team), cm_map_walker(map));
    CHECK_INT(walker.struct_size, offsetof(cm_walker, passes_team));
    CHECK(walker.max_drop == 7 && walker.passes_team);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(what_an_earlier_struct_lacks_is_neither_written_nor_read),
                     TEST(a_later_struct_will_do_until_a_new_member_is_set),
                     TEST(a_struct_that_was_never_filled_is_refused),
                     TEST(a_walker_is_copied_at_the_callers_size));
}
