/* Streams of commits, applied to the siege's field. */
#include "fuzz.h"

/* What is written can be read, and is then written alike. */
static void check_spelling(const cm_commit *commit)
{
    cm_buffer first = {0}, second = {0};
    cm_commit *again;
    CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&first), &error));
    CHECK_OK(cm_commit_parse(first.bytes, &again, &error));
    CHECK_OK(cm_commit_write(again, cm_buffer_sink(&second), &error));
    CHECK_TEXT(second.bytes, first.bytes);
    cm_commit_free(again);
    cm_buffer_free(&second);
    cm_buffer_free(&first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cm_map *map = siege_field();
    cm_history *history;
    cm_stream *stream;
    cm_commit *commit;
    bool changed = false;
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    if (succeeded(cm_stream_new((const char *)data, size, "commits", &stream, &error))) {
        while (succeeded(cm_stream_next(stream, &commit, &error)) && commit) {
            check_spelling(commit);
            changed |= check_commit(map, history, commit);
            cm_commit_free(commit);
        }
        cm_stream_free(stream);
    }
    if (changed)
        check_sound(map);
    cm_history_free(history);
    cm_map_free(map);
    return 0;
}
