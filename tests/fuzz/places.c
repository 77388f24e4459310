/* Places and allowances. The lines are a move's start, its end, its allowance and a place by the
 * way, and each is used in every query that takes one. */
#include "fuzz.h"

#include <stdlib.h>

enum {
    LINES = 4
};

static void judge(const cm_map *map, const char *const lines[LINES])
{
    cm_move move;
    cm_verdict *verdict;
    cm_move_init(&move, sizeof move);
    *(cm_map_find_token(map, lines[0]) ? &move.unit : &move.from) = lines[0];
    move.to = lines[1];
    move.allowance = lines[2];
    move.via = (cm_names){lines + 3, lines[3] != NULL};
    if (succeeded(cm_map_judge(map, &move, &verdict, &error))) {
        CHECK_OK(cm_verdict_write(verdict, nowhere(), &error));
        cm_verdict_free(verdict);
    }
}

static void look(const cm_map *map, const char *from, const char *to)
{
    cm_subject viewer, target;
    cm_tracer *tracer;
    const cm_look *seen;
    cm_subject_init(&viewer, sizeof viewer);
    cm_subject_init(&target, sizeof target);
    if (!succeeded(cm_map_subject(map, from, NULL, &viewer, &error)) ||
        !succeeded(cm_map_subject(map, to, "attackers", &target, &error)))
        return;
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    if (succeeded(cm_tracer_look(tracer, &viewer, &target, CM_LOOK_OBSTACLE, &seen, &error)))
        CHECK(seen->visible >= 0 && seen->visible <= 1);
    cm_tracer_free(tracer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest;
    const char *lines[LINES];
    cm_map *map = siege_field();
    CHECK(text);
    for (size_t i = 0; i < LINES; i++) {
        cm_surface at;
        double metres;
        if (!(lines[i] = strtok_r(i ? NULL : text, "\n", &rest)))
            continue;
        if (succeeded(cm_map_locate(map, lines[i], &at, &error)))
            CHECK(at.layer >= 0 && cm_map_layer(map, at));
        if (succeeded(cm_allowance_parse(map, lines[i], &metres, &error)))
            CHECK(metres >= 0);
    }
    if (lines[1]) {
        judge(map, lines);
        look(map, lines[0], lines[1]);
    }
    cm_map_free(map);
    free(text);
    return 0;
}
