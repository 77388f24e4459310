/* What the lints share: the reach graph, what is known of its components, the findings and the
 * waivers. */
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
    keymap waived_at; /* by lint_key, for the surfaces that waivers name: a finding, or NO_INDEX */
    cm_error *error;
} linter;

static inline uint64_t lint_key(cm_lint lint, cm_surface at)
{
    return surface_key(at) ^ (uint64_t)lint << 16;
}

/* Adds a surface to finding `*index`. For NO_INDEX, it first starts one there, with no message. */
cm_status finding_include(linter *linter, cm_lint lint, uint32_t *index, cm_surface at);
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

/* Waivers are prepared before the lints run, to fill `waived_at`, and applied after them. The first
 * that matches a finding gives its reason. */
cm_status prepare_waivers(linter *linter);
void apply_waivers(linter *linter);
void report_unused_waivers(const linter *linter, cm_notice_fn *notice, void *context);

#endif
