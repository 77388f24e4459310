/* What the lints share: the reach graph, what is known of its components, and the findings. */
#ifndef CHECK_LINTER_H
#define CHECK_LINTER_H

#include "base/arena.h"
#include "check/reach_graph.h"

/* The marks of a component. The main one is that with the most starts. */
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
    uint8_t *marks; /* for each component */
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

/* Union-find, with path halving. A set's root is its least member; at first parents[i] is i. */
uint32_t union_find_root(uint32_t *parents, uint32_t member);
void union_find_merge(uint32_t *parents, uint32_t a, uint32_t b);

/* The lints, in the order in which they run. The first marks what is REACHED and RETURNS, which the
 * next two need. */
cm_status lint_starts(linter *linter);
cm_status lint_rooms(linter *linter);
cm_status lint_traps(linter *linter);
cm_status lint_unheld(linter *linter);

#endif
