#include "sight/look.h"
#include "map/crossing.h"
#include "map/zone.h"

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

static inline cm_grades grades_of(const cm_rules *rules, const figure *target, double visible,
                                  double covered)
{
    cm_cover cover = cover_grade(rules, covered);
    return (cm_grades){sight_grade(rules, visible), MAX(cover, target->least_cover), visible,
                       covered};
}

/* The rays of one look, as they are counted. */
typedef struct ray_counts {
    cm_tracer *tracer;
    shaft *shaft;             /* that holds them; or NULL */
    ray_query ray;            /* all but its end are the same for each */
    const cm_grades *to_beat; /* the look is of no use unless it is better; or NULL */
    cm_obstacle *obstacle;    /* the nearest so far; NULL if it is not wanted */
    int rays, left;           /* in all, and in packets that are not yet begun */
    int covered;
    double visible; /* in parts of WHOLE */
} ray_counts;

/* Keeps the first hit of the ray in hand, if it is the nearest so far. */
static bool note_obstacle(ray_counts *counts)
{
    const cm_map *map = counts->tracer->map;
    cm_point eye = counts->ray.from;
    cm_obstacle hit, *nearest = counts->obstacle;
    if (!tracer_first_obstacle(counts->tracer, &counts->ray, &hit))
        return false;
    if (hit.what && (!nearest->what ||
                     points_apart(map, eye, hit.point) < points_apart(map, eye, nearest->point)))
        *nearest = hit;
    return true;
}

static bool count_ray(ray_counts *counts, cm_point to, trace_result *trace)
{
    counts->ray.to = to;
    if (!tracer_trace(counts->tracer, &counts->ray, GIVES_COVER, trace))
        return false;
    counts->covered += trace->covered;
    counts->visible += ceil(trace->visibility * WHOLE);
    return !counts->obstacle || note_obstacle(counts);
}

/* Whether the look would be of use if `unsure` rays and all that are left were clear. If not, it is
 * of none without them either. */
static bool may_win(const ray_counts *counts, uint32_t unsure)
{
    if (!FAST_PATH(FAST_EARLY_OUTS) || !counts->to_beat)
        return true;
    double visible = (counts->visible / WHOLE + counts->left + count_bits(unsure)) / counts->rays;
    cm_grades best = {sight_grade(counts->tracer->map->rules, visible), .visible = visible,
                      (double)counts->covered / counts->rays};
    return is_better_look(&best, counts->to_beat);
}

/* With so many whole bands of the packet in hand stopped, the look is of no use. */
static int bands_to_lose(const ray_counts *counts)
{
    const cm_grades *to_beat = counts->to_beat;
    if (!to_beat || counts->rays > PACKET_RAYS)
        return BANDS;
    double bands = BANDS * MAX(to_beat->covered, 1 - to_beat->visible);
    return (int)bands + ((int)bands < bands);
}

ALWAYS_INLINE bool count_packet(ray_counts *counts, const ray_packet *packet)
{
    packet_result result;
    trace_result trace;
    if (counts->shaft)
        result = shaft_trace(counts->shaft, counts->tracer->map, packet, bands_to_lose(counts));
    else if (!packet_trace(&counts->tracer->cache, packet, &result))
        return false;
    if (counts->obstacle)
        result = (packet_result){.unsure = result.stopped | result.through_glass | result.unsure};
    if (result.stopped == UINT32_MAX) {
        counts->covered += PACKET_RAYS;
        return true;
    }
    counts->covered += count_bits(result.stopped | result.through_glass);
    counts->visible += WHOLE * count_bits(~(result.stopped | result.unsure));
    for (uint32_t unsure = result.unsure; unsure && may_win(counts, unsure); unsure &= unsure - 1)
        if (!count_ray(counts, packet_ray_end(packet, lowest_bit(unsure)), &trace))
            return false;
    return true;
}

ALWAYS_INLINE bool count_body(ray_counts *counts, const figure *target)
{
    cm_region region = target->box.region;
    const float *const *face = target->faces;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++, face++) {
            ray_packet packet = packet_to(x, z, *face, target->height);
            packet.ray = &counts->ray;
            counts->left -= PACKET_RAYS;
            if (!count_packet(counts, &packet))
                return false;
            if (counts->left && !may_win(counts, 0))
                return true;
        }
    return true;
}

/* `obstacle` is empty, or NULL if it is not wanted. `to_beat` is as for look_through. */
ALWAYS_INLINE bool look_from(cm_tracer *tracer, shaft *shaft, const figure *viewer,
                             const figure *target, const cm_grades *to_beat, cm_grades *grades,
                             cm_obstacle *obstacle)
{
    trace_result only;
    bool single = !target->faces;
    int rays = single ? 1 : PACKET_RAYS * target->box.region.width * target->box.region.height;
    ray_query ray = {viewer->eye, target->eye, viewer->unit, .target = target->unit};
    ray_counts counts = {tracer, shaft, ray, to_beat, obstacle, rays, rays, 0, 0};
    if (!(single ? count_ray(&counts, target->eye, &only) : count_body(&counts, target)))
        return false;
    *grades = grades_of(tracer->map->rules, target,
                        single ? only.visibility : counts.visible / (WHOLE * rays),
                        (double)counts.covered / rays);
    return true;
}

bool sight_between(cm_tracer *tracer, const placed_subject *from, const placed_subject *to,
                   cm_sight *sight)
{
    figure viewer = figure_of(from), target = figure_of(to);
    cm_grades grades = {0};
    bool looked = look_from(tracer, NULL, &viewer, &target, NULL, &grades, NULL);
    *sight = grades.sight;
    return looked;
}

/* ---- Groups ---- */

bool aim_shaft(cm_tracer *tracer, shaft *shaft, const figure_group *viewers,
               const figure_group *targets, int32_t *blocker)
{
    ray_query ray = {.viewer = viewers->figures->unit, .target = targets->figures->unit};
    return !FAST_PATH(FAST_SHAFTS) ||
           shaft_gather(shaft, &tracer->cache, &viewers->eyes, &targets->bodies, &ray, blocker);
}

bool look_through(cm_tracer *tracer, shaft *shaft, const figure *viewer, const figure *target,
                  const cm_grades *to_beat, cm_grades *grades)
{
    if (!FAST_PATH(FAST_SHAFTS))
        return look_from(tracer, NULL, viewer, target, to_beat, grades, NULL);
    if (!shaft_is_empty(shaft) && !shaft->blocked)
        return look_from(tracer, shaft, viewer, target, to_beat, grades, NULL);
    *grades = grades_of(tracer->map->rules, target, !shaft->blocked, shaft->blocked);
    return true;
}

/* ---- Peeking ---- */

/* One column to a side, on the lowest surface there that has room for it and is a step both ways
 * from its own, over any piece between them. The opening between their layers may be too low to
 * walk through: only the head must pass. */
static cm_surface lean_toward(const cm_map *map, const cm_walker *walker, const foothold *own,
                              cm_surface from, int side)
{
    cm_surface at = {from.x + side_dx(side), from.z + side_dz(side), 0};
    stack stack = map_column(map, at.x, at.z);
    pose pose;
    for (; at.layer < (int32_t)stack.count; at.layer++) {
        foothold next = foothold_under(at, &stack.layers[at.layer], NULL);
        cm_reason step = cross_side_both_ways(map, walker, own, &next, side);
        if (step != CM_REASON_INVALID_ELEVATION_TRANSITION && step != CM_REASON_BLOCKED_PATH &&
            pose_resting(map, walker, at, &pose) == CM_REASON_VALID)
            return at;
    }
    return (cm_surface){at.x, at.z, -1};
}

/* One column to a side at the same height, if there is room. */
static cm_surface lean_in_air(const cm_map *map, const cm_walker *walker, cm_surface from, int side)
{
    cm_surface at = {from.x + side_dx(side), from.z + side_dz(side), from.layer};
    pose pose;
    if (!map_contains(map, at.x, at.z) || pose_resting(map, walker, at, &pose) != CM_REASON_VALID)
        at.layer = -1;
    return at;
}

void find_leans(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface leans[4])
{
    foothold own = is_air(from) ? (foothold){0} : foothold_on(map, from);
    for (int side = 0; side < 4; side++)
        leans[side] = is_air(from) ? lean_in_air(map, walker, from, side)
                                   : lean_toward(map, walker, &own, from, side);
}

bool can_lean(cm_tracer *tracer, const figure *viewer, const figure *leaning, const char *target,
              bool *can)
{
    obstacles near = {tracer->map, leaning->box.region, OBSTACLE_UNIT, tracer->cache.team,
                      .except = {viewer->unit, target}};
    ray_query head = {viewer->eye, leaning->eye, viewer->unit, .target = target};
    trace_result way = {.covered = true};
    bool traced =
        next_obstacle_in(&near, leaning->box) || tracer_trace(tracer, &head, GIVES_COVER, &way);
    *can = !way.covered;
    return traced;
}

/* Leaves the tracer's look with the best lean's viewer, eye and obstacle, if that is better. */
static bool peek(cm_tracer *tracer, const placed_subject *placed, const figure *target,
                 bool wants_obstacle, cm_grades *best)
{
    placed_subject moved;
    figure viewer = figure_of(placed);
    cm_surface leans[4];
    moved.subject = placed->subject;
    moved.walker = placed->walker;
    find_leans(tracer->map, &placed->walker, viewer.at, leans);
    for (int side = 0; side < 4 && !is_unobstructed(best); side++) {
        if (leans[side].layer < 0)
            continue;
        moved.subject.at = leans[side];
        stand_subject(tracer->map, &moved);
        figure leaning = figure_of(&moved);
        cm_grades look = *best;
        cm_obstacle obstacle = {0};
        bool can = !leans_into(&leaning, target);
        if ((can && !can_lean(tracer, &viewer, &leaning, target->unit, &can)) ||
            (can && !look_from(tracer, NULL, &leaning, target, best, &look,
                               wants_obstacle ? &obstacle : NULL)))
            return false;
        if (is_better_look(&look, best)) {
            *best = look;
            tracer->viewer = moved.subject;
            tracer->look.eye = leaning.eye;
            tracer->look.obstacle = obstacle;
        }
    }
    return true;
}

/* ---- One look ---- */

static bool grade_look(cm_tracer *tracer, const placed_subject *from, const placed_subject *to,
                       unsigned flags)
{
    cm_look *look = &tracer->look;
    figure viewer = figure_of(from), target = figure_of(to);
    bool wants_obstacle = flags & CM_LOOK_OBSTACLE, peeks = flags & CM_LOOK_PEEK && viewer.faces;
    cm_grades best;
    target.least_cover = cover_from_zones(tracer->map, &target, to->allegiance);
    look->eye = viewer.eye;
    look->obstacle = (cm_obstacle){0};
    if (!look_from(tracer, NULL, &viewer, &target, NULL, &best,
                   wants_obstacle ? &look->obstacle : NULL) ||
        (peeks && !is_unobstructed(&best) && !peek(tracer, from, &target, wants_obstacle, &best)))
        return false;
    look->sight = best.sight;
    look->cover = best.cover;
    look->visible = best.visible;
    look->covered = best.covered;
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
        PREFETCH(map_column(tracer->map, viewer->at.x, viewer->at.z).layers);
        PREFETCH(map_column(tracer->map, target->at.x, target->at.z).layers);
    }
    TRY(place_subject(tracer, viewer, "the viewer", &from, error));
    TRY(place_subject(tracer, target, "the target", &to, error));
    occluder_cache_update(&tracer->cache);
    tracer->look.distance = points_apart(tracer->map, from.feet, to.feet);
    tracer->viewer = from.subject;
    tracer->target = to.subject;
    tracer->look.viewer = &tracer->viewer;
    tracer->look.target = &tracer->target;
    tracer->look.aim = subject_middle(&to);
    hitbox bodies[] = {subject_hitbox(tracer->map, &from), subject_hitbox(tracer->map, &to)};
    tracer->look.gap = hitbox_gap(tracer->map, &bodies[0], &bodies[1]);
    if (!grade_look(tracer, &from, &to, flags))
        return fail_memory(error);
    *look = &tracer->look;
    return CM_OK;
}
