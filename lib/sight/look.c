#include "sight/look.h"
#include "map/crossing.h"
#include "map/zone.h"
#include "sight/ray_packet.h"
#include "sight/subject.h"

#include <math.h>

/* Visibilities are summed as whole numbers of this part of 1, so that their order cannot matter. */
#define WHOLE 0x1p40

const char *const sight_names[] = {"CLEAR", "PARTIAL", "HEAVILY_OBSCURED", "BLOCKED", NULL};

const char *cm_sight_name(cm_sight sight)
{
    return (unsigned)sight <= CM_SIGHT_BLOCKED ? sight_names[sight] : NULL;
}

const char *cm_cover_name(cm_cover cover)
{
    return (unsigned)cover <= CM_COVER_TOTAL ? cover_names[cover] : NULL;
}

/* The rays of one look, as they are counted. */
typedef struct ray_counts {
    cm_tracer *tracer;
    ray_query ray; /* all but its end are the same for each */
    bool wants_obstacle;
    int covered;
    double visible; /* in parts of WHOLE */
    cm_obstacle obstacle;
    double obstacle_distance;
} ray_counts;

/* Keeps the first hit of the ray in hand, if it is the nearest so far. */
static bool note_obstacle(ray_counts *counts)
{
    cm_obstacle hit;
    if (!tracer_first_hit(counts->tracer, &counts->ray, &hit))
        return false;
    if (!hit.what)
        return true;
    double distance = points_apart(counts->tracer->map, counts->ray.from, hit.point);
    if (!counts->obstacle.what || distance < counts->obstacle_distance) {
        counts->obstacle = hit;
        counts->obstacle_distance = distance;
    }
    return true;
}

static bool count_ray(ray_counts *counts, cm_point to, trace_result *trace)
{
    counts->ray.to = to;
    if (!tracer_trace(counts->tracer, &counts->ray, GIVES_COVER, trace))
        return false;
    counts->covered += trace->covered;
    counts->visible += ceil(trace->visibility * WHOLE);
    return !counts->wants_obstacle || note_obstacle(counts);
}

static bool count_packet(ray_counts *counts, const ray_packet *packet)
{
    packet_result result;
    trace_result trace;
    if (!packet_trace(&counts->tracer->cache, &counts->tracer->obstacles, packet, &result))
        return false;
    if (counts->wants_obstacle)
        result = (packet_result){.unsure = result.stopped | result.through_glass | result.unsure};
    counts->covered += __builtin_popcount(result.stopped | result.through_glass);
    counts->visible += WHOLE * __builtin_popcount(~(result.stopped | result.unsure));
    for (uint32_t left = result.unsure; left; left &= left - 1)
        if (!count_ray(counts, packet_ray_end(packet, __builtin_ctz(left)), &trace))
            return false;
    return true;
}

/* The map's column nearest to a place along one axis. */
static int32_t nearest_column(double place, int32_t columns)
{
    return place < 0 ? 0 : place < columns ? (int32_t)place : columns - 1;
}

static bool count_body(ray_counts *counts, const placed_subject *target)
{
    cm_tracer *tracer = counts->tracer;
    cm_region region = target->body.box.region;
    ray_packet packet = {.eye = counts->ray.from, .height = target->walker.height};
    cm_region under_eye = {nearest_column(packet.eye.x, tracer->map->header.width),
                           nearest_column(packet.eye.z, tracer->map->header.height), 1, 1};
    if (!tracer_list_obstacles(tracer, region_union(region, under_eye), counts->ray.viewer,
                               counts->ray.target))
        return false;
    const float *const *face = target->body.feet;
    for (packet.z = region.z; packet.z < region.z + region.height; packet.z++)
        for (packet.x = region.x; packet.x < region.x + region.width; packet.x++, face++) {
            /* A quarter point is halfway from the centre to a corner. */
            for (int corner = 0; corner < 4; corner++)
                packet.feet[corner] = (face_centre(*face) + (*face)[corner]) / 2;
            if (!count_packet(counts, &packet))
                return false;
        }
    return true;
}

static cm_sight sight_grade(const cm_rules *rules, double visible)
{
    return visible == 0                      ? CM_SIGHT_BLOCKED
           : visible >= rules->sight_clear   ? CM_SIGHT_CLEAR
           : visible >= rules->sight_partial ? CM_SIGHT_PARTIAL
                                             : CM_SIGHT_HEAVILY_OBSCURED;
}

static cm_cover cover_grade(const cm_rules *rules, double covered)
{
    return covered == 0                      ? CM_COVER_NONE
           : covered == 1                    ? CM_COVER_TOTAL
           : covered <= rules->cover_light   ? CM_COVER_LIGHT
           : covered <= rules->cover_partial ? CM_COVER_PARTIAL
                                             : CM_COVER_HEAVY;
}

static bool stands_in(const placed_subject *placed, const cm_zone *zone)
{
    cm_region region = placed->body.box.region;
    for (int32_t i = 0; i < region.width * region.height; i++)
        if (zone_holds(zone, region.x + i % region.width, region.z + i / region.width,
                       face_centre(placed->body.feet[i])))
            return true;
    return false;
}

static cm_cover raised_by_zones(const cm_map *map, const placed_subject *target, cm_cover cover)
{
    if (target->subject.is_point || !map->tables.of[RECORD_ZONE])
        return cover;
    nearby zones = nearby_start(map, RECORD_ZONE, target->body.box.region);
    for (const cm_zone *zone; (zone = nearby_next(&zones));)
        if (zone->cover > cover && stands_in(target, zone))
            cover = zone->cover;
    return cover;
}

/* Fills in all of a look but its distance. */
static bool look_from(cm_tracer *tracer, const placed_subject *viewer, const placed_subject *target,
                      unsigned flags, cm_look *look)
{
    const cm_rules *rules = tracer->map->rules;
    ray_counts counts = {.tracer = tracer,
                         .ray = {.from = viewer->eye,
                                 .viewer = viewer->subject.unit,
                                 .target = target->subject.unit},
                         .wants_obstacle = flags & CM_LOOK_OBSTACLE};
    trace_result only;
    bool single = target->subject.is_point;
    int rays = single ? 1 : PACKET_RAYS * target->walker.size * target->walker.size;
    if (!(single ? count_ray(&counts, target->eye, &only) : count_body(&counts, target)))
        return false;
    look->visible = single ? only.visibility : counts.visible / (WHOLE * rays);
    look->covered = (double)counts.covered / rays;
    look->sight = sight_grade(rules, look->visible);
    look->cover = raised_by_zones(tracer->map, target, cover_grade(rules, look->covered));
    look->eye = viewer->eye;
    look->obstacle = counts.obstacle;
    return true;
}

/* ---- Peeking ---- */

static bool is_occupied(const cm_tracer *tracer, const placed_subject *leaning,
                        const placed_subject *target)
{
    if (!target->subject.is_point && boxes_overlap(leaning->body.box, target->body.box))
        return true;
    obstacles near = {tracer->map, leaning->body.box.region, OBSTACLE_UNIT, tracer->cache.team,
                      .except = {leaning->subject.unit, target->subject.unit}};
    return next_obstacle_in(&near, leaning->body.box);
}

/* Stands the viewer one column to a side, on the lowest surface there that has room for it and
 * is a step both ways from its own. The opening may be too low to walk through: only the head must
 * pass, which `peek` traces. False if there is none. */
static bool lean(const cm_map *map, const placed_subject *viewer, const foothold *own, int side,
                 placed_subject *leaning)
{
    const cm_walker *walker = &viewer->walker;
    cm_surface at = {viewer->subject.at.x + side_dx(side), viewer->subject.at.z + side_dz(side), 0};
    stack stack = map_column(map, at.x, at.z);
    pose pose;
    for (; at.layer < (int32_t)stack.count; at.layer++) {
        foothold next = foothold_under(at, &stack.layers[at.layer], NULL);
        if (cross_side_both_ways(map, walker, own, &next, side) !=
                CM_REASON_INVALID_ELEVATION_TRANSITION &&
            pose_resting(map, walker, at, &pose) == CM_REASON_VALID) {
            leaning->subject = viewer->subject;
            leaning->subject.at = at;
            leaning->walker = *walker;
            stand_subject(map, leaning);
            return true;
        }
    }
    return false;
}

static bool is_unobstructed(const cm_look *look)
{
    return look->visible >= 1 && look->covered <= 0;
}

static bool is_better(const cm_look *a, const cm_look *b)
{
    if (a->sight != b->sight)
        return a->sight < b->sight;
    return a->covered != b->covered ? a->covered < b->covered : a->visible > b->visible;
}

static bool peek(cm_tracer *tracer, const placed_subject *viewer, const placed_subject *target,
                 unsigned flags, cm_look *best)
{
    placed_subject leaning;
    foothold own = foothold_on(tracer->map, viewer->subject.at);
    for (int side = 0; side < 4 && !is_unobstructed(best); side++) {
        if (!lean(tracer->map, viewer, &own, side, &leaning) ||
            is_occupied(tracer, &leaning, target))
            continue;
        ray_query head = {viewer->eye, leaning.eye, viewer->subject.unit, target->subject.unit};
        trace_result way;
        cm_look look = *best;
        if (!tracer_trace(tracer, &head, GIVES_COVER, &way) ||
            (!way.covered && !look_from(tracer, &leaning, target, flags, &look)))
            return false;
        if (is_better(&look, best)) {
            *best = look;
            tracer->viewer = leaning.subject;
        }
    }
    return true;
}

cm_status cm_tracer_look(cm_tracer *tracer, const cm_subject *viewer, const cm_subject *target,
                         unsigned flags, const cm_look **look, cm_error *error)
{
    placed_subject from, to;
    *look = NULL;
    if (flags & ~(unsigned)(CM_LOOK_OBSTACLE | CM_LOOK_PEEK))
        return fail(error, CM_INVALID, "unknown flags in %#x", flags);
    /* The two are seldom in the processor's cache, and can be waited for together. */
    if (!viewer->is_point && !target->is_point) {
        __builtin_prefetch(map_column(tracer->map, viewer->at.x, viewer->at.z).layers);
        __builtin_prefetch(map_column(tracer->map, target->at.x, target->at.z).layers);
    }
    TRY(place_subject(tracer, viewer, "the viewer", &from, error));
    TRY(place_subject(tracer, target, "the target", &to, error));
    occluder_cache_update(&tracer->cache);
    tracer->look.distance = points_apart(tracer->map, from.feet, to.feet);
    tracer->viewer = from.subject;
    tracer->target = to.subject;
    tracer->look.viewer = &tracer->viewer;
    tracer->look.target = &tracer->target;
    tracer->look.aim = to.feet;
    if (!to.subject.is_point)
        tracer->look.aim.y += to.walker.height / 2;
    bool peeks = flags & CM_LOOK_PEEK && !from.subject.is_point;
    if (!look_from(tracer, &from, &to, flags, &tracer->look) ||
        (peeks && !is_unobstructed(&tracer->look) &&
         !peek(tracer, &from, &to, flags, &tracer->look)))
        return fail_memory(error);
    *look = &tracer->look;
    return CM_OK;
}
