/* Templates, stamped on small hills. The input's size chooses how it is turned. */
#include "fuzz.h"

static cm_map *hills(void)
{
    static cm_map *original;
    cm_generate_options plan;
    cm_map *copy;
    cm_generate_options_init(&plan, sizeof plan);
    plan.width = plan.height = 18;
    if (!original)
        CHECK_OK(cm_map_generate(&plan, &original, &error));
    CHECK_OK(cm_map_clone(original, &copy, &error));
    return copy;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cm_template *building;
    cm_stamp_options options;
    cm_commit *commit;
    if (!succeeded(cm_template_parse((const char *)data, size, "examples/campaign/shared/new.yaml",
                                     &building, &error)))
        return 0;
    cm_map *map = hills();
    cm_stamp_options_init(&options, sizeof options);
    options.rot = (int32_t)(size % 4);
    options.mirror = size / 4 % 2;
    if (succeeded(cm_template_stamp(building, map, &options, &commit, &error))) {
        if (succeeded(cm_map_apply(map, commit, NULL, &error)))
            check_sound(map);
        cm_commit_free(commit);
    }
    cm_map_free(map);
    cm_template_free(building);
    return 0;
}
