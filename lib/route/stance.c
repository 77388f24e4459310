/* Standing, and crossing one side. */
#include "base/words.h"
#include "map/obstacles.h"
#include "map/zone.h"
#include "route/crossing.h"

#include <math.h>

static bool blame(fault *fault, cm_reason reason, cm_surface at, const void *record)
{
    *fault = (struct fault){reason, at, record};
    return false;
}

static bool heights_overlap(double feet, double height, double other_feet, double other_height)
{
    return feet < other_feet + other_height - SLACK && other_feet < feet + height - SLACK;
}

static bool meet_units(const mover *mover, cm_surface at, body_box body, stance *stance,
                       fault *fault)
{
    for (size_t i = 0; i < mover->units.count; i++) {
        const token *other = mover->units.items[i];
        cm_region extent = {other->token.at.x, other->token.at.z, other->walker.size,
                            other->walker.size};
        if (!region_holds(extent, at.x, at.z) || !boxes_overlap(body, unit_box(mover->map, other)))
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
    if (!mover_rests_on(mover, found.at) || mover->map->version_1_rules)
        return blame(fault, found.reason, found.at, found.record);
    fault_consider(&stance->stop, found);
    return true;
}

static bool pass_apertures(const mover *mover, cm_surface at, double feet, stance *stance,
                           fault *fault)
{
    const cm_walker *walker = &mover->walker;
    for (size_t i = 0; i < mover->apertures.count; i++) {
        const cm_aperture *aperture = mover->apertures.items[i];
        if (aperture->wall || !region_holds(aperture->region, at.x, at.z) ||
            !heights_overlap(feet, MAX(walker->height, 4 * SLACK), aperture->y, aperture->height))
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

static void meet_bars(const mover *mover, body_box body, stance *stance)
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

/* Adds one column's surface to a stance. */
static bool tread(const mover *mover, cm_surface at, spot spot, stance *stance, fault *fault)
{
    const cm_material *material = material_of(mover->map, spot.layer);
    double multiplier = mover->costs[spot.layer->type], feet = face_centre(spot.layer->top);
    cm_reason reason =
        footing(&mover->walker, mover->cell, material, multiplier, spot.layer, spot.above);
    if (reason == CM_REASON_INSUFFICIENT_CLEARANCE)
        return blame(fault, reason, at, NULL);
    if (reason != CM_REASON_VALID &&
        !blame_unless_stranded(mover, stance, fault, (struct fault){reason, at, NULL}))
        return false;
    if (multiplier == 0)
        multiplier = 1;
    if ((mover->topmost && spot.above) || !meets_requirement(mover, at))
        return blame(fault, CM_REASON_BLOCKED_PATH, at, NULL);
    if (!pass_apertures(mover, at, feet, stance, fault))
        return false;
    for (size_t i = 0; i < mover->zones.count; i++) {
        const cm_zone *zone = mover->zones.items[i];
        if ((zone->cost != 1 || zone->hazard) && zone_holds(zone, at.x, at.z, feet)) {
            multiplier *= zone->cost;
            stance->hazard |= zone->hazard;
        }
    }
    stance->multiplier = MAX(stance->multiplier, multiplier);
    stance->hazard |= material->hazard || (!spot.above && mover->map->tables.of[RECORD_FLAME] &&
                                           cm_map_is_burning(mover->map, at.x, at.z));
    return true;
}

/* Finds its surfaces by the rule that places a unit. */
static bool spread_out(const mover *mover, stance *stance, fault *fault)
{
    int32_t size = mover->walker.size;
    pose pose;
    bool joined = pose_walking(mover->map, &mover->walker, stance->at, &pose) == CM_REASON_VALID;
    for (int32_t i = 0; i < size * size; i++) {
        cm_surface at = {stance->at.x + i % size, stance->at.z + i / size, -1};
        stack stack = map_column(mover->map, at.x, at.z);
        if (!stack.count || (!joined && i && at.x == pose.fault_x && at.z == pose.fault_z))
            return blame(fault,
                         stack.count ? CM_REASON_INSUFFICIENT_CLEARANCE
                                     : CM_REASON_IMPASSABLE_TERRAIN,
                         at, NULL);
        at.layer = i ? pose.layers[i] : stance->at.layer;
        stance->spots[i] = spot_in(stack, (size_t)at.layer);
        if (!meet_units(mover, at, pose.box, stance, fault) ||
            !tread(mover, at, stance->spots[i], stance, fault))
            return false;
        if (!joined && at.x == pose.fault_x && at.z == pose.fault_z)
            return blame(fault, CM_REASON_INSUFFICIENT_CLEARANCE, at, NULL);
    }
    meet_bars(mover, pose.box, stance);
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
        return spread_out(mover, stance, fault);
    stance->spots[0] = spot_in(stack, (size_t)at.layer);
    double feet = face_centre(stance->spots[0].layer->top);
    body_box body = {{at.x, at.z, 1, 1}, feet, feet + mover->walker.height};
    meet_bars(mover, body, stance);
    return meet_units(mover, at, body, stance, fault) &&
           tread(mover, at, stance->spots[0], stance, fault);
}

cm_reason stance_cross(const mover *mover, const stance *from, const stance *to, int side,
                       double *climb)
{
    *climb = 0;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++) {
        double one;
        cm_reason reason = spot_cross(&mover->walker, from->spots[i], to->spots[i], side, &one);
        if (reason != CM_REASON_VALID)
            return reason;
        *climb = MAX(*climb, one);
    }
    return CM_REASON_VALID;
}

double stance_half_length(const mover *mover, const stance *stance, int direction)
{
    double half = mover->cell / 2, steepest = 0;
    if (mover->walker.metric == CM_METRIC_TILES)
        return half;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++) {
        const float *top = stance->spots[i].layer->top;
        double rise = (direction < 4 ? face_side(top, direction) : top[(direction + 1) & 3]) -
                      face_centre(top);
        steepest = MAX(steepest, rise * rise);
    }
    return sqrt((direction < 4 ? 1 : 2) * half * half + steepest);
}
