/* The lints of starts, which are spawns and towns: bad-spawn and unreachable. */
#include "check/linter.h"
#include "map/place.h"

typedef struct start_point {
    const char *kind, *label; /* the label may be NULL */
    int32_t number;
    cm_surface at;
    uint32_t component;
} start_point;

typedef struct component_starts {
    uint32_t starts, first; /* how many it holds, and the index of the first */
} component_starts;

typedef struct start_lint {
    linter *linter;
    VEC(start_point) starts;
    component_starts *by_component;
    keymap bad; /* the surfaces that cannot be stood on, so that each is reported once */
} start_lint;

static title start_title(const start_point *start)
{
    title title;
    if (start->label)
        (void)snprintf(title.text, sizeof title.text, "%s '%s'", start->kind, start->label);
    else
        (void)snprintf(title.text, sizeof title.text, "spawn:%d", start->number);
    return title;
}

static bool list_starts(start_lint *state)
{
    const cm_map *map = state->linter->map;
    const cm_spawn *spawn;
    for (size_t i = 0; (spawn = cm_map_spawn(map, i)); i++)
        if (!vec_push(&state->starts,
                      (start_point){"spawn", spawn->label, spawn->number, spawn->at, 0}))
            return false;
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++) {
        cm_surface at = {town->x, town->z, ground_layer(map, map_column(map, town->x, town->z))};
        if (!vec_push(&state->starts, (start_point){"town", town->label, 0, at, 0}))
            return false;
    }
    for (size_t i = 0; i < state->starts.count; i++) {
        start_point *start = &state->starts.items[i];
        int index = stack_index(map_column(map, start->at.x, start->at.z), start->at.layer);
        start->at.layer = index < 0 ? start->at.layer : index;
        start->component = component_at(&state->linter->graph, start->at);
    }
    return true;
}

static const char *why_not(const linter *linter, const fault *fault)
{
    const cm_layer *layer = fault->at.layer < 0 ? NULL : cm_map_layer(linter->map, fault->at);
    if (fault->reason == CM_REASON_OUT_OF_BOUNDS)
        return "the walker would overhang the edge of the map";
    if (fault->panel)
        return "a panel passes through it";
    if (fault->reason != CM_REASON_IMPASSABLE_TERRAIN)
        return "there is too little room";
    if (!layer)
        return "there is no layer";
    if (walker_cost(&linter->mover.walker, material_of(linter->map, layer)) == 0)
        return "its material bears no walker";
    return is_solid(linter->map, layer) ? "it is too steep" : "it is too deep to wade";
}

static cm_status report_bad_start(start_lint *state, const start_point *start)
{
    linter *linter = state->linter;
    stance stance;
    fault fault = {0};
    uint32_t index = NO_INDEX;
    if (keymap_get(&state->bad, surface_key(start->at)) != KEYMAP_ABSENT)
        return CM_OK;
    TRY(finding_include(linter, CM_LINT_BAD_SPAWN, &index, start->at));
    if (!mover_gather_round(&linter->mover, start->at.x, start->at.z) ||
        !keymap_put(&state->bad, surface_key(start->at), index))
        return fail_memory(linter->error);
    bool stands = stance_take(&linter->mover, start->at, &stance, &fault);
    ASSERT(!stands);
    return finding_describe(linter, &linter->findings.items[index], "%s cannot be stood on: %s",
                            start_title(start).text, why_not(linter, &fault));
}

/* The component with the most starts; of those, the largest. */
static uint32_t find_main_component(start_lint *state)
{
    linter *linter = state->linter;
    uint32_t main_component = NO_INDEX;
    uint64_t best = 0;
    for (uint32_t i = 0; i < state->starts.count; i++) {
        uint32_t component = state->starts.items[i].component;
        if (component == NO_INDEX)
            continue;
        component_starts *held = &state->by_component[component];
        if (!held->starts++)
            *held = (component_starts){1, i};
        linter->marks[component] |= REACHED | RETURNS;
        uint64_t rank = (uint64_t)held->starts << 32 | component_size(&linter->graph, component);
        main_component = rank > best ? component : main_component;
        best = MAX(best, rank);
    }
    return main_component;
}

static cm_status report_cut_off(start_lint *state, const start_point *own,
                                const start_point *main_start)
{
    linter *linter = state->linter;
    uint32_t index = NO_INDEX, starts = state->by_component[own->component].starts;
    unsigned marks = linter->marks[own->component];
    char others[64] = "";
    for (uint32_t i = 0; i < component_size(&linter->graph, own->component); i++)
        TRY(finding_include(linter, CM_LINT_UNREACHABLE, &index,
                            vertex_surface(component_member(&linter->graph, own->component, i))));
    cm_finding *finding = &linter->findings.items[index];
    finding->at = own->at;
    if (starts > 1)
        (void)snprintf(others, sizeof others, " and %u more", starts - 1);
    return finding_describe(linter, finding, "%s%s %s %s at %s", start_title(own).text, others,
                            marks & FROM_MAIN ? "cannot reach"
                            : marks & TO_MAIN ? "cannot be reached from"
                                              : "can neither reach nor be reached from",
                            start_title(main_start).text, PLACE_TEXT(main_start->at));
}

static cm_status lint_reach(start_lint *state)
{
    linter *linter = state->linter;
    const start_point *starts = state->starts.items;
    uint32_t main_component = find_main_component(state);
    linter->has_starts = main_component != NO_INDEX;
    if (!linter->has_starts)
        return CM_OK;
    linter->marks[main_component] |= FROM_MAIN | TO_MAIN;
    mark_descendants(&linter->graph, linter->marks, REACHED | FROM_MAIN);
    mark_ancestors(&linter->graph, linter->marks, RETURNS | TO_MAIN);
    for (size_t i = 0; i < state->starts.count; i++) {
        uint32_t component = starts[i].component;
        if (component != NO_INDEX && component != main_component &&
            state->by_component[component].first == i)
            TRY(report_cut_off(state, &starts[i],
                               &starts[state->by_component[main_component].first]));
    }
    return CM_OK;
}

static cm_status check_starts(start_lint *state)
{
    if (!state->by_component || !list_starts(state))
        return fail_memory(state->linter->error);
    for (size_t i = 0; i < state->starts.count; i++)
        if (state->starts.items[i].component == NO_INDEX)
            TRY(report_bad_start(state, &state->starts.items[i]));
    return lint_reach(state);
}

cm_status lint_starts(linter *linter)
{
    start_lint state = {linter, .by_component = cm_calloc((size_t)linter->graph.component_count + 1,
                                                          sizeof(component_starts))};
    cm_status status = check_starts(&state);
    cm_free(state.starts.items);
    cm_free(state.by_component);
    keymap_free(&state.bad);
    return status;
}
