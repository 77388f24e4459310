#include "fuzz.h"

#include <stdlib.h>

enum {
    SMALL_SIDE = 24,
    SMALL_LAYERS = 600
};

cm_error error;

/* A low limit, so that a large map is refused quickly instead of being made slowly. */
int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT: libFuzzer fixes the types */
{
    (void)argc;
    (void)argv;
    return setenv("COLMAP_MAX_MEMORY", "2M", 1);
}

bool succeeded(cm_status status)
{
    if (status == CM_OK)
        return true;
    CHECK_INT(error.status, status);
    CHECK(error.message[0] && status != CM_NO_MEMORY);
    for (const char *at = error.message; *at; at++)
        CHECK((unsigned char)*at >= ' ' && *at != 0x7f);
    error = (cm_error){0};
    return false;
}

static int refuse_nul(void *context, const void *bytes, size_t size)
{
    (void)context;
    CHECK(!memchr(bytes, 0, size));
    return 0;
}

cm_sink nowhere(void)
{
    return (cm_sink){refuse_nul, NULL};
}

static cm_map *build_siege_field(void)
{
    cm_map *map = scene_empty(30, 14);
    FILE *file = fopen("examples/siege/field.yaml", "r");
    cm_buffer text = {0};
    cm_stream *stream;
    cm_commit *commit;
    CHECK(file);
    CHECK_OK(cm_buffer_read(&text, cm_file_source(file), &error));
    CHECK_OK(cm_stream_new(text.bytes, text.size, "field", &stream, &error));
    while (CHECK_OK(cm_stream_next(stream, &commit, &error)), commit) {
        CHECK_OK(cm_map_apply(map, commit, NULL, &error));
        cm_commit_free(commit);
    }
    scene_apply(map, "{kind: set_spawn, at: '1,1', label: camp, team: attackers}");
    scene_apply(map, "{kind: set_spawn, at: '22,2:2'}");
    cm_stream_free(stream);
    cm_buffer_free(&text);
    fclose(file);
    return map;
}

cm_map *siege_field(void)
{
    static cm_map *original;
    cm_map *copy;
    if (!original)
        original = build_siege_field();
    CHECK_OK(cm_map_clone(original, &copy, &error));
    return copy;
}

void check_sound(const cm_map *map)
{
    cm_map *loaded = scene_reload(map);
    CHECK(scene_same(map, loaded));
    cm_map_free(loaded);
}

static void check_dump(const cm_map *map, cm_format format)
{
    cm_buffer text = {0};
    cm_map *rebuilt;
    CHECK_OK(cm_map_dump(map, format, NULL, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_map_rebuild(text.bytes, text.size, "dump", &rebuilt, &error));
    CHECK(scene_same(map, rebuilt));
    cm_map_free(rebuilt);
    cm_buffer_free(&text);
}

static void write_finding(void *context, const cm_finding *finding)
{
    (void)context;
    CHECK_OK(cm_finding_write(finding, nowhere(), &error));
}

static void look_across(const cm_map *map)
{
    const cm_header *header = cm_map_header(map);
    cm_subject viewer, target;
    cm_tracer *tracer;
    const cm_look *look;
    const cm_glimpse *seen;
    size_t count;
    cm_subject_init(&viewer, sizeof viewer);
    viewer.at = (cm_surface){0, 0, -1};
    target = viewer;
    target.at = (cm_surface){header->width - 1, header->height / 2, -1};
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    if (succeeded(cm_tracer_look(tracer, &viewer, &target, CM_LOOK_OBSTACLE, &look, &error)))
        CHECK_OK(cm_look_write(map, look, nowhere(), &error));
    succeeded(cm_tracer_field(tracer, &viewer, 6, &seen, &count, &error));
    cm_tracer_free(tracer);
}

static void draw(const cm_map *map)
{
    cm_render_options options;
    cm_image *image;
    cm_mesh *mesh;
    cm_render_options_init(&options, sizeof options);
    options.width = options.height = 16;
    options.bare = true;
    CHECK_OK(cm_map_view(map, NULL, nowhere(), &error));
    if (succeeded(cm_map_mesh(map, NULL, 0, 0, &mesh, &error)))
        cm_mesh_free(mesh);
    if (cm_map_hash(map) / 8 % 8 == 0 && succeeded(cm_map_render(map, &options, &image, &error)))
        cm_image_free(image);
}

/* Knowledge that is damaged may make no map, or stop a commit. */
static void use_knowledge(const cm_map *map)
{
    cm_map *other;
    const char *team = cm_map_team(map, cm_map_hash(map) % map_record_count(map, RECORD_TEAM));
    if (succeeded(cm_map_known_to(map, team, &other, &error))) {
        check_sound(other);
        draw(other);
        cm_map_free(other);
    }
    CHECK_OK(cm_map_clone(map, &other, &error));
    if (succeeded(scene_try(other, &error, "{kind: crater, region: [0,0,4,4], bottom: 0.5}")))
        check_sound(other);
    cm_map_free(other);
}

/* The hash picks one of these for each map, which keeps a run quick and repeatable. */
void check_usable(const cm_map *map)
{
    const cm_header *header = cm_map_header(map);
    check_sound(map);
    if (MAX(header->width, header->height) > SMALL_SIDE || cm_map_layer_count(map) > SMALL_LAYERS)
        return;
    if (cm_map_team(map, 0))
        use_knowledge(map);
    uint64_t choice = cm_map_hash(map) % 8;
    if (choice < 2)
        check_dump(map, choice ? CM_FORMAT_JSON : CM_FORMAT_YAML);
    else if (choice < 4)
        succeeded(cm_map_check(map, NULL, write_finding, NULL, &error));
    else if (choice < 6)
        look_across(map);
    else if (choice < 7)
        draw(map);
}

static void write_effect(void *context, const cm_effect *effect)
{
    (void)context;
    CHECK_OK(cm_effect_write(effect, nowhere(), NULL));
}

static void check_returned(const cm_map *map, const cm_map *earlier)
{
    cm_commit *difference;
    CHECK_OK(cm_map_diff(map, earlier, &difference, &error));
    CHECK(!difference && cm_map_hash(map) == cm_map_hash(earlier));
}

bool check_commit(cm_map *map, cm_history *history, const cm_commit *commit)
{
    cm_apply_options options;
    cm_map *before, *after;
    cm_apply_options_init(&options, sizeof options);
    options.report = write_effect;
    CHECK_OK(cm_map_clone(map, &before, &error));
    bool accepted = succeeded(cm_history_apply(history, commit, &options, &error));
    CHECK_OK(cm_map_clone(map, &after, &error));
    cm_buffer text = {0};
    CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&text), &error));
    bool undid = strstr(text.bytes, "{\"kind\":\"undo\"") == text.bytes;
    if (accepted)
        CHECK_OK((undid ? cm_history_redo : cm_history_undo)(history, NULL, &error));
    check_returned(map, before);
    if (accepted)
        CHECK_OK((undid ? cm_history_undo : cm_history_redo)(history, NULL, &error));
    check_returned(map, after);
    cm_buffer_free(&text);
    cm_map_free(after);
    cm_map_free(before);
    return accepted;
}
