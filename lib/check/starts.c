/* The lints of starts, which are spawns and towns: bad-spawn and unreachable. */
#include "check/lint.h"

#include <stdlib.h>

typedef struct start {
    const char *kind, *label; /* the label may be NULL */
    int32_t number;
    cm_surface at;
    uint32_t area;
} start;

/* What an area holds. */
typedef struct tenancy {
    uint32_t starts, first;
    uint32_t finding;
} tenancy;

typedef struct census {
    linter *linter;
    VEC(start) starts;
    tenancy *tenancies;
    keymap bad; /* the finding on each surface that cannot be stood on */
} census;

static title start_title(const start *start)
{
    title title;
    if (start->label)
        (void)snprintf(title.text, sizeof title.text, "%s '%s'", start->kind, start->label);
    else
        (void)snprintf(title.text, sizeof title.text, "spawn:%d", start->number);
    return title;
}

static bool list_starts(census *census)
{
    const cm_map *map = census->linter->map;
    const cm_spawn *spawn;
    for (size_t i = 0; (spawn = cm_map_spawn(map, i)); i++)
        if (!vec_push(&census->starts, (start){"spawn", spawn->label, spawn->number, spawn->at, 0}))
            return false;
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++) {
        cm_surface at = {town->x, town->z, ground_layer(map, map_column(map, town->x, town->z))};
        if (!vec_push(&census->starts, (start){"town", town->label, 0, at, 0}))
            return false;
    }
    for (size_t i = 0; i < census->starts.count; i++) {
        start *start = &census->starts.items[i];
        int index = stack_index(map_column(map, start->at.x, start->at.z), start->at.layer);
        start->at.layer = index < 0 ? start->at.layer : index;
        start->area = areas_area_on(&census->linter->areas, start->at);
    }
    return true;
}

static const char *why_not(const linter *linter, const fault *fault)
{
    const cm_layer *layer = fault->at.layer < 0 ? NULL : cm_map_layer(linter->map, fault->at);
    if (fault->reason == CM_REASON_OUT_OF_BOUNDS)
        return "the walker would overhang the edge of the map";
    if (fault->reason != CM_REASON_IMPASSABLE_TERRAIN)
        return "there is too little room";
    if (!layer)
        return "there is no layer";
    if (linter->mover.costs[layer->type] == 0)
        return "its material bears no walker";
    return is_solid(linter->map, layer) ? "it is too steep" : "it is too deep to wade";
}

static uint32_t bad_start_at(const void *context, cm_surface at)
{
    size_t found = keymap_get(&((const census *)context)->bad, surface_key(at));
    return found == KEYMAP_ABSENT ? NOWHERE : (uint32_t)found;
}

static cm_status report_bad_start(census *census, const start *start)
{
    linter *linter = census->linter;
    stance stance;
    fault fault = {0};
    if (bad_start_at(census, start->at) != NOWHERE)
        return CM_OK;
    cm_finding *finding = finding_add(linter, CM_LINT_BAD_SPAWN, start->at);
    if (!finding || !mover_look_round(&linter->mover, start->at.x, start->at.z) ||
        !keymap_put(&census->bad, surface_key(start->at), linter->findings.count - 1))
        return fail_memory(linter->error);
    (void)stance_take(&linter->mover, start->at, &stance, &fault);
    finding_include(finding, start->at);
    return finding_word(linter, finding, "%s cannot be stood on: %s", start_title(start).text,
                        why_not(linter, &fault));
}

/* Home is the area with the most starts; of those, the largest. */
static uint32_t find_home(census *census)
{
    linter *linter = census->linter;
    uint32_t home = NOWHERE;
    uint64_t best = 0;
    for (uint32_t i = 0; i < census->starts.count; i++) {
        uint32_t area = census->starts.items[i].area;
        if (area == NOWHERE)
            continue;
        tenancy *tenancy = &census->tenancies[area];
        if (!tenancy->starts++)
            *tenancy = (struct tenancy){1, i, NOWHERE};
        linter->marks[area] |= REACHED | RETURNS;
        uint64_t claim = (uint64_t)tenancy->starts << 32 | area_size(&linter->areas, area);
        home = claim > best ? area : home;
        best = MAX(best, claim);
    }
    return home;
}

static cm_status report_cut_off(census *census, const start *own, const start *home)
{
    linter *linter = census->linter;
    tenancy *tenancy = &census->tenancies[own->area];
    unsigned marks = linter->marks[own->area];
    char others[64] = "";
    tenancy->finding = (uint32_t)linter->findings.count;
    cm_finding *finding = finding_add(linter, CM_LINT_UNREACHABLE, own->at);
    if (!finding)
        return fail_memory(linter->error);
    for (uint32_t i = 0; i < area_size(&linter->areas, own->area); i++)
        finding_include(finding, print_surface(area_member(&linter->areas, own->area, i)));
    if (tenancy->starts > 1)
        (void)snprintf(others, sizeof others, " and %u more", tenancy->starts - 1);
    return finding_word(linter, finding, "%s%s %s %s at " SURFACE, start_title(own).text, others,
                        marks & FROM_HOME ? "cannot reach"
                        : marks & TO_HOME ? "cannot be reached from"
                                          : "can neither reach nor be reached from",
                        start_title(home).text, SURFACE_OF(home->at));
}

static uint32_t cut_off_at(const void *context, cm_surface at)
{
    const census *census = context;
    uint32_t area = areas_area_on(&census->linter->areas, at);
    return area == NOWHERE || !census->tenancies[area].starts ? NOWHERE
                                                              : census->tenancies[area].finding;
}

static cm_status lint_reach(census *census)
{
    linter *linter = census->linter;
    const start *starts = census->starts.items;
    size_t first = linter->findings.count;
    uint32_t home = find_home(census);
    linter->has_starts = home != NOWHERE;
    if (!linter->has_starts)
        return CM_OK;
    linter->marks[home] |= FROM_HOME | TO_HOME;
    areas_spread_onward(&linter->areas, linter->marks, REACHED);
    areas_spread_onward(&linter->areas, linter->marks, FROM_HOME);
    areas_spread_back(&linter->areas, linter->marks, RETURNS);
    areas_spread_back(&linter->areas, linter->marks, TO_HOME);
    for (size_t i = 0; i < census->starts.count; i++) {
        uint32_t area = starts[i].area;
        if (area != NOWHERE && area != home && census->tenancies[area].first == i)
            TRY(report_cut_off(census, &starts[i], &starts[census->tenancies[home].first]));
    }
    waive(linter, CM_LINT_UNREACHABLE, first, cut_off_at, census);
    return CM_OK;
}

static cm_status lint_census(census *census)
{
    linter *linter = census->linter;
    size_t first = linter->findings.count;
    if (!census->tenancies || !list_starts(census))
        return fail_memory(linter->error);
    for (size_t i = 0; i < census->starts.count; i++)
        if (census->starts.items[i].area == NOWHERE)
            TRY(report_bad_start(census, &census->starts.items[i]));
    waive(linter, CM_LINT_BAD_SPAWN, first, bad_start_at, census);
    return lint_reach(census);
}

cm_status lint_starts(linter *linter)
{
    census census = {linter, .tenancies = calloc((size_t)linter->areas.count + 1, sizeof(tenancy))};
    cm_status status = lint_census(&census);
    free(census.starts.items);
    free(census.tenancies);
    keymap_free(&census.bad);
    return status;
}
