/* Logs: replayed on the golden log's first map, then recovered, and undone to their start. */
#include "fuzz.h"

static void replay(cm_map *map, const char *text, size_t size)
{
    cm_history *history;
    cm_stream *stream;
    cm_commit *commit;
    if (!succeeded(cm_stream_new(text, size, "log", &stream, &error)))
        return;
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    while (succeeded(cm_stream_next(stream, &commit, &error)) && commit) {
        succeeded(cm_history_apply(history, commit, NULL, &error));
        cm_commit_free(commit);
    }
    cm_history_free(history);
    cm_stream_free(stream);
}

static void rewind_and_redo(cm_map *map, const char *text, size_t size)
{
    cm_history_options options;
    cm_history *history;
    cm_history_options_init(&options, sizeof options);
    options.log = nowhere();
    options.earlier = text;
    options.earlier_size = size;
    options.name = "log";
    if (!succeeded(cm_history_new(map, &options, &history, &error)))
        return;
    while (succeeded(cm_history_undo(history, NULL, &error)))
        check_sound(map);
    while (succeeded(cm_history_redo(history, NULL, &error)))
        check_sound(map);
    cm_history_free(history);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    cm_generate_options plan;
    cm_map *map;
    size_t kept = size;
    cm_generate_options_init(&plan, sizeof plan);
    plan.land = CM_LAND_FLAT;
    plan.flat_top = 2;
    plan.width = 4;
    plan.height = 3;
    CHECK_OK(cm_map_generate(&plan, &map, &error));
    replay(map, text, size);
    if (!succeeded(cm_log_recover(text, size, "log", map, &kept, NULL, NULL, &error)))
        kept = size;
    CHECK(kept <= size);
    rewind_and_redo(map, text, kept);
    cm_map_free(map);
    return 0;
}
