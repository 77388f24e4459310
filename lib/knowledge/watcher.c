#include "knowledge/watcher.h"
#include "base/vectors.h"
#include "map/team.h"
#include "sight/box_shadow.h"
#include "sight/look.h"

#define OBJECT_HEIGHT 0.5 /* metres, of an object or a corpse */
/* Columns. A ray ends this short of an upright face, so light from behind does not come to it. */
#define STANDOFF 0x1p-12
#define ROUNDING 0x1p-30

cm_status optics_set_team(optics *optics, const char *team, cm_error *error)
{
    occluder_cache *cache = &optics->tracer->cache;
    occluder_cache_update(cache);
    cache->by_holds = detects_by_sight(cache->map);
    if (cache->by_holds && !cache->map->tables.held_large_units)
        team = NULL;
    return same_text(team, cache->team) ? CM_OK : cm_tracer_set_team(optics->tracer, team, error);
}

void optics_free(optics *optics)
{
    cm_tracer_free(optics->tracer);
    lighting_free(&optics->lighting);
}

/* ---- Eyes ---- */

cm_region watcher_reach(const cm_map *map, const token *unit)
{
    return columns_round(map, region_grown(token_extent(unit), 1), unit->walker.sight_range);
}

bool same_eyes(const token *a, const token *b)
{
    return same_position(a->token.at, b->token.at) && a->token.kind == b->token.kind &&
           same_text(a->token.team, b->token.team) && a->token.facing == b->token.facing &&
           form_equal(&walker_form, &a->walker, &b->walker);
}

bool watcher_stand(watcher *watcher, optics *optics, const token *unit)
{
    double angle = unit->walker.view_angle, facing = unit->token.facing;
    watcher->optics = optics;
    watcher->sweep = NULL;
    watcher->least_cosine = -2;
    if (angle < 360) {
        watcher->facing = (cm_vertex){sine(facing), -sine(facing + 90)};
        watcher->least_cosine = sine(90 - angle / 2) - ROUNDING;
    }
    return stand_token(optics->tracer->map, unit, &watcher->placed);
}

static bool faces_toward(const watcher *watcher, double x, double z)
{
    double east = x - watcher->placed.eye.x, south = z - watcher->placed.eye.z;
    return watcher->least_cosine < -1 ||
           east * watcher->facing.x + south * watcher->facing.z >=
               watcher->least_cosine * sqrt(east * east + south * south);
}

static bool is_in_range(const watcher *watcher, double distance)
{
    return distance <= watcher->placed.walker.sight_range + SLACK;
}

static bool needs_light(const watcher *watcher, double distance)
{
    const cm_map *map = watcher->optics->tracer->map;
    return distance > watcher->placed.walker.dark_sight + SLACK &&
           (map->rules->light == CM_LIGHT_DARK || map->tables.of[RECORD_ZONE]) &&
           !watcher->optics->ignores_light;
}

/* ---- Boxes ---- */

bool is_box_hidden(const watcher *watcher, body_box box, bool *hidden)
{
    ray_query ray = {watcher->placed.eye, .viewer = watcher->placed.subject.unit};
    *hidden = false;
    return !FAST_PATH(FAST_BOX_SHADOWS) ||
           find_box_hidden(&watcher->optics->tracer->cache, &ray, box, hidden);
}

cm_region region_behind(const watcher *watcher, cm_region region, cm_region reach)
{
    cm_point eye = watcher->placed.eye;
    int32_t west = eye.x <= region.x ? region.x : reach.x,
            north = eye.z <= region.z ? region.z : reach.z;
    int32_t east =
                eye.x >= region.x + region.width ? region.x + region.width : reach.x + reach.width,
            south = eye.z >= region.z + region.height ? region.z + region.height
                                                      : reach.z + reach.height;
    return (cm_region){west, north, east - west, south - north};
}

/* ---- Tokens ---- */

static void stand_target(const cm_map *map, const token *target, placed_subject *placed)
{
    token low = *target;
    cm_position at = target->token.at;
    if (target->token.kind != CM_TOKEN_UNIT) {
        int layer = position_layer(map, at);
        double room = gap_ceiling(map_column(map, at.x, at.z), (size_t)layer + 1) - at.y;
        low.walker.size = 1;
        low.walker.height = low.walker.eye = MAX(MIN(room, OBJECT_HEIGHT), SLACK);
    }
    if (stand_token(map, &low, placed))
        return;
    placed->subject = (cm_subject){.is_point = true};
    placed->feet = (cm_point){at.x + 0.5, at.y, at.z + 0.5};
    placed->eye = (cm_point){at.x + 0.5, at.y + OBJECT_HEIGHT / 2, at.z + 0.5};
}

/* Light on its head, its middle or its feet will do. */
static bool is_body_lit(optics *optics, const placed_subject *target, bool *lit)
{
    static const double shares[] = {1, 0.5, 0.0625};
    cm_point feet = target->feet;
    *lit = false;
    if (!lighting_gather(&optics->lighting, optics->tracer->map, columns_near(feet.x, feet.z)))
        return false;
    for (size_t i = 0; !*lit && i < COUNT_OF(shares) && !is_in_darkness(&optics->lighting, feet);
         i++) {
        cm_point point = {feet.x, feet.y + (target->eye.y - feet.y) * shares[i], feet.z};
        if (!light_comes_to(optics->tracer, &optics->lighting, point, feet.y, target->subject.unit,
                            lit))
            return false;
    }
    return true;
}

bool watcher_detects(const watcher *watcher, const token *target, cm_detection *state)
{
    cm_tracer *tracer = watcher->optics->tracer;
    placed_subject placed;
    cm_sight sight;
    bool lit = true;
    *state = CM_DETECTION_HIDDEN;
    stand_target(tracer->map, target, &placed);
    double distance = points_apart(tracer->map, watcher->placed.feet, placed.feet);
    if (!is_in_range(watcher, distance) || !faces_toward(watcher, placed.feet.x, placed.feet.z))
        return true;
    if (!sight_between(tracer, &watcher->placed, &placed, &sight) ||
        (sight != CM_SIGHT_BLOCKED && needs_light(watcher, distance) &&
         !is_body_lit(watcher->optics, &placed, &lit)))
        return false;
    if (lit && sight != CM_SIGHT_BLOCKED)
        *state = sight == CM_SIGHT_HEAVILY_OBSCURED ? CM_DETECTION_PARTIALLY_DETECTED
                                                    : CM_DETECTION_VISUAL_CONTACT;
    return true;
}

/* ---- Samples ---- */

/* Where a ray to it ends, but for the height of a band. */
static cm_point end_of_ray(const watcher *watcher, const fact_sample *sample)
{
    const double half = 0.5 - STANDOFF;
    cm_point eye = watcher->placed.eye;
    double y = height_looked_at(watcher, sample);
    if (sample->shape == SAMPLE_BOX)
        return (cm_point){clamped(eye.x, sample->x - half, sample->x + half), y,
                          clamped(eye.z, sample->z - half, sample->z + half)};
    double east = eye.x - sample->x, south = eye.z - sample->z,
           share = sample->shape < SAMPLE_SIDE
                       ? 0
                       : STANDOFF / MAX(MAX(fabs(east), fabs(south)), STANDOFF);
    return (cm_point){sample->x + east * share, y, sample->z + south * share};
}

static bool trace_to(const watcher *watcher, cm_point end, double *visibility)
{
    trace_result trace;
    ray_query ray = {watcher->placed.eye, end, .viewer = watcher->placed.subject.unit};
    if (!tracer_trace(watcher->optics->tracer, &ray, 0, &trace))
        return false;
    *visibility = trace.visibility;
    return true;
}

static cm_point centre_in_front(const fact_sample *sample, double y)
{
    return (cm_point){floor(sample->x + side_dx(sample->side) * 0.5) + 0.5, y,
                      floor(sample->z + side_dz(sample->side) * 0.5) + 0.5};
}

/* A floor is as far off as its feet are from the watcher's. All else is measured from the eye. */
static bool look_at(const watcher *watcher, const fact_sample *sample, cm_point end, uint32_t band,
                    sample_sight *sight)
{
    const optics *optics = watcher->optics;
    bool is_floor = sample->shape == SAMPLE_FLOOR, lit = true;
    cm_point foot = {end.x, is_floor ? sample->low : end.y, end.z};
    double distance = points_apart(optics->tracer->map,
                                   is_floor ? watcher->placed.feet : watcher->placed.eye, foot);
    double visibility = 0, in_front = 1;
    if (!is_in_range(watcher, distance))
        return true;
    if (needs_light(watcher, distance)) {
        lit = !is_in_darkness(&optics->lighting, foot);
        if (lit && sample->kind != FACT_FLAME && sample->kind != FACT_LIGHT &&
            !light_comes_to(optics->tracer, &optics->lighting, end, foot.y, NULL, &lit))
            return false;
    }
    if ((lit && !trace_to(watcher, end, &visibility)) ||
        (visibility > 0 && sample->shape == SAMPLE_SIDE &&
         !trace_to(watcher, centre_in_front(sample, end.y), &in_front)))
        return false;
    if (visibility > 0 && in_front > 0)
        *sight = (sample_sight){sight->bands | band, MAX(sight->visibility, visibility),
                                MIN(sight->distance, distance)};
    return true;
}

static bool is_within_touch(const watcher *watcher, const fact_sample *sample)
{
    body_box reach = watcher->placed.body.box;
    reach.region = region_grown(reach.region, 1);
    return boxes_overlap(
        reach,
        (body_box){{(int32_t)sample->x, (int32_t)sample->z, 1, 1}, sample->low, sample->high});
}

bool watcher_sees(const watcher *watcher, const fact_sample *sample, sample_sight *sight)
{
    cm_point eye = watcher->placed.eye, end = end_of_ray(watcher, sample);
    *sight = (sample_sight){.distance = INFINITY};
    if (sample->shape == SAMPLE_TOUCH) {
        *sight = (sample_sight){is_within_touch(watcher, sample), 1, 0};
        return true;
    }
    if (!is_in_range(watcher, ray_length(end.x - eye.x, 0, end.z - eye.z,
                                         watcher->optics->tracer->map->rules->cell)) ||
        !faces_toward(watcher, end.x, end.z))
        return true;
    if (sample->shape != SAMPLE_SIDE && sample->shape != SAMPLE_UPRIGHT)
        return look_at(watcher, sample, end, sample->bands, sight);
    cm_point front = centre_in_front(sample, 0);
    for (uint32_t left = sample->bands; left;) {
        int highest = SAMPLE_BANDS - 1 - leading_zeros(left);
        left ^= 1U << highest;
        end.y = band_middle(sample, sample->first_band + highest);
        if (watcher->sweep && sample->shape == SAMPLE_SIDE &&
            sweep_hides(watcher->sweep, (int32_t)front.x, (int32_t)front.z, end.y))
            break;
        if (!look_at(watcher, sample, end, 1U << highest, sight))
            return false;
    }
    return true;
}
