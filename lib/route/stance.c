#include "route/stance.h"
#include "map/obstacles.h"
#include "map/zone.h"

static bool blame(fault *fault, cm_reason reason, cm_surface at, const void *record)
{
    *fault = (struct fault){reason, at, record};
    return false;
}

/* ---- Occupancy ---- */

static bool check_units(const mover *mover, cm_surface at, body_box body, stance *stance,
                        fault *fault)
{
    for (size_t i = 0; i < mover->units.count; i++) {
        const token *other = mover->units.items[i];
        if (!region_holds(token_extent(other), at.x, at.z) ||
            !boxes_overlap(body, unit_box(mover->map, other)))
            continue;
        if (!mover->walker.passes_team || !mover->team ||
            !same_text(mover->team, other->token.team))
            return blame(fault, CM_REASON_COLLISION, at, other);
        fault_consider(&stance->stop, (struct fault){CM_REASON_COLLISION, at, other});
    }
    return true;
}

/* On a surface that the unit is on already, a fault only keeps it from stopping there. */
static bool blame_unless_stranded(const mover *mover, stance *stance, fault *fault,
                                  struct fault found)
{
    cm_region own = mover->own.box.region;
    if (!region_holds(own, found.at.x, found.at.z) || mover->map->version_1_rules ||
        mover->own.layers[region_cell(own, found.at.x, found.at.z)] != found.at.layer)
        return blame(fault, found.reason, found.at, found.record);
    fault_consider(&stance->stop, found);
    return true;
}

/* ---- Terrain ---- */

static bool check_apertures(const mover *mover, cm_surface at, double feet, stance *stance,
                            fault *fault)
{
    const cm_walker *walker = &mover->walker;
    body_box body = {{at.x, at.z, 1, 1}, feet, feet + MAX(walker->height, 4 * SLACK)};
    for (size_t i = 0; i < mover->apertures.count; i++) {
        const cm_aperture *aperture = mover->apertures.items[i];
        if (aperture->wall || !boxes_overlap(body, door_box(aperture)))
            continue;
        bool shut = aperture->closed && !walker->opens_doors;
        bool small =
            walker->width > aperture->width + SLACK || walker->height > aperture->height + SLACK;
        cm_reason reason = shut ? CM_REASON_BLOCKED_PATH : CM_REASON_INSUFFICIENT_CLEARANCE;
        if ((shut || small) &&
            !blame_unless_stranded(mover, stance, fault, (struct fault){reason, at, aperture}))
            return false;
    }
    return true;
}

static void check_stopping(const mover *mover, body_box body, stance *stance)
{
    const record_list *lists[] = {&mover->apertures, &mover->zones};
    for (size_t kind = 0; kind < COUNT_OF(lists); kind++)
        for (size_t i = 0; i < lists[kind]->count; i++)
            if (bars_stopping(mover->map, lists[kind]->items[i], body))
                fault_consider(&stance->stop,
                               (fault){CM_REASON_BLOCKED_PATH, stance->at, lists[kind]->items[i]});
}

bool meets_requirement(const mover *mover, cm_surface at)
{
    if (!mover->require)
        return true;
    const cm_improvement *found = cm_map_find_improvement(mover->map, at.x, at.z);
    if (!found || found->pillaged)
        return false;
    for (size_t i = 0; i < found->flags.count; i++)
        if (same_word(found->flags.items[i], mover->require))
            return true;
    return same_word(found->id, mover->require);
}

/* The cursor passes the material, any fire, and then each zone. */
static inline const char *next_hazard_in(const mover *mover, cm_surface at, stack stack,
                                         size_t *cursor)
{
    const cm_map *map = mover->map;
    const cm_layer *layer = &stack.layers[at.layer];
    if (*cursor == 0 && ++*cursor && material_of(map, layer)->hazard)
        return material_of(map, layer)->name;
    if (*cursor == 1 && ++*cursor && map->tables.of[RECORD_FLAME] &&
        !stack_above(stack, (size_t)at.layer) && cm_map_is_burning(map, at.x, at.z))
        return "fire";
    while (*cursor - 2 < mover->zones.count) {
        const cm_zone *zone = mover->zones.items[(*cursor)++ - 2];
        if (zone->hazard && zone_holds(zone, at.x, at.z, face_centre(layer->top)))
            return zone->name;
    }
    return NULL;
}

const char *next_hazard(const mover *mover, cm_surface at, size_t *cursor)
{
    return next_hazard_in(mover, at, map_column(mover->map, at.x, at.z), cursor);
}

/* Adds one column's surface to a stance. */
static bool add_surface(const mover *mover, cm_surface at, stack stack, stance *stance,
                        fault *fault)
{
    ASSERT((size_t)at.layer < stack.count);
    const cm_layer *layer = &stack.layers[at.layer], *above = stack_above(stack, (size_t)at.layer);
    double multiplier = mover->costs[layer->type], feet = face_centre(layer->top);
    cm_reason reason = footing(&mover->walker, mover->cell, material_of(mover->map, layer),
                               multiplier, layer, above);
    if (reason == CM_REASON_INSUFFICIENT_CLEARANCE)
        return blame(fault, reason, at, NULL);
    if (reason != CM_REASON_VALID &&
        !blame_unless_stranded(mover, stance, fault, (struct fault){reason, at, NULL}))
        return false;
    if (multiplier == 0)
        multiplier = 1;
    if ((mover->topmost && above) || !meets_requirement(mover, at))
        return blame(fault, CM_REASON_BLOCKED_PATH, at, NULL);
    if (!check_apertures(mover, at, feet, stance, fault))
        return false;
    for (size_t i = 0; i < mover->zones.count; i++) {
        const cm_zone *zone = mover->zones.items[i];
        if (zone->cost != 1 && zone_holds(zone, at.x, at.z, feet))
            multiplier *= zone->cost;
    }
    stance->multiplier = MAX(stance->multiplier, multiplier);
    stance->hazard |= next_hazard_in(mover, at, stack, &(size_t){0}) != NULL;
    return true;
}

/* ---- Stances ---- */

/* A large walker's surfaces are found by the rule that places a unit. */
static bool add_footprint(const mover *mover, stance *stance, fault *fault)
{
    int32_t size = mover->walker.size;
    pose pose;
    bool joined = pose_walking(mover->map, &mover->walker, stance->at, &pose) == CM_REASON_VALID;
    for (int32_t i = 0; i < size * size; i++) {
        cm_surface at = {stance->at.x + i % size, stance->at.z + i / size, -1};
        stack stack = map_column(mover->map, at.x, at.z);
        bool at_fault = !joined && at.x == pose.fault_x && at.z == pose.fault_z;
        if (!stack.count)
            return blame(fault, CM_REASON_IMPASSABLE_TERRAIN, at, NULL);
        if (at_fault && i)
            return blame(fault, CM_REASON_INSUFFICIENT_CLEARANCE, at, NULL);
        at.layer = i ? pose.layers[i] : stance->at.layer;
        stance->under[i] = &stack.layers[at.layer];
        if (!check_units(mover, at, pose.box, stance, fault) ||
            !add_surface(mover, at, stack, stance, fault))
            return false;
        if (at_fault)
            return blame(fault, CM_REASON_INSUFFICIENT_CLEARANCE, at, NULL);
    }
    check_stopping(mover, pose.box, stance);
    return true;
}

bool stance_take(const mover *mover, cm_surface at, stance *stance, fault *fault)
{
    int32_t size = mover->walker.size;
    if (!map_contains(mover->map, at.x, at.z) ||
        !map_contains(mover->map, at.x + size - 1, at.z + size - 1))
        return blame(fault, CM_REASON_OUT_OF_BOUNDS, at, NULL);
    stack stack = map_column(mover->map, at.x, at.z);
    at.layer = stack_index(stack, at.layer);
    stance->at = at;
    stance->multiplier = 0;
    stance->hazard = false;
    stance->stop = (struct fault){.reason = CM_REASON_VALID};
    if (!stack.count || at.layer < 0)
        return blame(fault, CM_REASON_IMPASSABLE_TERRAIN, at, NULL);
    if (size > 1)
        return add_footprint(mover, stance, fault);
    stance->under[0] = &stack.layers[at.layer];
    double feet = face_centre(stance->under[0]->top);
    body_box body = {{at.x, at.z, 1, 1}, feet, feet + mover->walker.height};
    check_stopping(mover, body, stance);
    return check_units(mover, at, body, stance, fault) &&
           add_surface(mover, at, stack, stance, fault);
}

cm_surface stance_surface(const mover *mover, const stance *stance, int column)
{
    int32_t x = stance->at.x + column % mover->walker.size,
            z = stance->at.z + column / mover->walker.size;
    return (cm_surface){x, z,
                        (int32_t)(stance->under[column] - map_column(mover->map, x, z).layers)};
}

double stance_half_length(const mover *mover, const stance *stance, int direction)
{
    double half = mover->cell / 2, steepest = 0;
    if (mover->walker.metric == CM_METRIC_TILES)
        return half;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++) {
        const float *top = stance->under[i]->top;
        double rise = (direction < 4 ? face_side(top, direction) : top[(direction + 1) & 3]) -
                      face_centre(top);
        steepest = MAX(steepest, rise * rise);
    }
    return sqrt((direction < 4 ? 1 : 2) * half * half + steepest);
}

bool mover_is_stranded(const mover *mover)
{
    cm_region own = mover->own.box.region;
    stance stance = {.stop.reason = CM_REASON_VALID};
    fault fault;
    for (int32_t i = 0; i < own.width * own.height; i++) {
        cm_surface at = {own.x + i % own.width, own.z + i / own.width, mover->own.layers[i]};
        (void)add_surface(mover, at, map_column(mover->map, at.x, at.z), &stance, &fault);
    }
    return stance_forbids_stopping(&stance);
}
