/* What the lints share. Each adds its findings, and then has them waived. */
#ifndef CHECK_RUN_LINTS_H
#define CHECK_RUN_LINTS_H

#include "base/arena.h"
#include "check/reach_graph.h"
#include "map/place.h"

/* A surface in the notation X,Z:INDEX, for printf. */
#define SURFACE "%d,%d:%d"
#define SURFACE_OF(surface) (surface).x, (surface).z, (surface).layer

static inline uint64_t surface_key(cm_surface at)
{
    return (uint64_t)column_key(at.x, at.z) << 32 | (uint32_t)at.layer;
}

/* What is known of an area. */
enum {
    REACHED = 1, /* from some start */
    RETURNS = 2, /* to some start */
    FROM_MAIN = 4,
    TO_MAIN = 8,
    AT_FAULT = 16 /* for the lint in hand */
};

typedef struct linter {
    const cm_map *map;
    mover mover;
    reach_graph graph;
    uint8_t *marks; /* for each area */
    bool has_starts;
    VEC(cm_finding) findings;
    arena messages;
    const cm_waivers *waivers; /* or NULL */
    bool *used;                /* for each waiver */
    cm_error *error;
} linter;

/* Adds a finding, as yet with no surfaces and no message. NULL when memory runs out. */
cm_finding *finding_add(linter *linter, cm_lint lint, cm_surface at);
void finding_include(cm_finding *finding, cm_surface surface);
cm_status finding_describe(linter *linter, cm_finding *finding, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The index of the finding that a surface is part of; NOWHERE if there is none. */
typedef uint32_t finding_at_fn(const void *context, cm_surface at);
/* Applies the waivers of one lint to its findings, which are those from `first` on. */
void waive(linter *linter, cm_lint lint, size_t first, finding_at_fn *finding_at,
           const void *context);
size_t waiver_count(const cm_waivers *waivers);
void report_unused_waivers(const linter *linter, cm_notice_fn *notice, void *context);

/* Sets that merge. Each is named by its least member; at first sets[i] is i. */
uint32_t union_find_root(uint32_t *parents, uint32_t member);
void union_find_merge(uint32_t *parents, uint32_t a, uint32_t b);

/* Marks what is REACHED and RETURNS, which the next two need. */
cm_status lint_starts(linter *linter);
cm_status lint_rooms(linter *linter);
cm_status lint_traps(linter *linter);
cm_status lint_unheld(linter *linter);

/* Whether an area is shaped like a room. With `built_roof`, natural ground is no roof. */
bool is_room(const linter *linter, uint32_t component, bool built_roof);

#endif
