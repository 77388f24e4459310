/* Shots and throws between two subjects: what they hit, and where they come to rest. */
#include "base/number.h"
#include "sight/first_hit.h"
#include "sight/subject.h"

#define ARC_STEP 1000.0  /* the lowest arc is a whole number of these parts of a metre */
#define REBOUND 0.015625 /* columns that a thing falls short of what it hits */

void cm_shot_options_init(cm_shot_options *options, size_t size)
{
    static const cm_shot_options defaults = {sizeof defaults, .max_arc = 10, .range = NAN};
    options_init(options, size, &defaults, sizeof defaults);
}

/* ---- Hits ---- */

/* Of the way, in metres for a whole flight. */
static cm_point heading(const cm_map *map, const flight *flight, double t)
{
    cm_point way = moved(flight->to, flight->from, -1);
    double cell = map->rules->cell;
    return (cm_point){way.x * cell, way.y + flight->bulge * (1 - 2 * t), way.z * cell};
}

/* In metres. For an arc, by Simpson's rule. */
static double length_flown(const cm_map *map, const flight *flight, ray_span span)
{
    enum {
        PARTS = 16
    };
    double width = span.last - span.first, sum = 0;
    if (flight->bulge == 0)
        return width * points_apart(map, flight->from, flight->to);
    for (int i = 0; i <= PARTS; i++) {
        cm_point way = heading(map, flight, span.first + width * i / PARTS);
        sum += sqrt(dot(way, way)) * (i % PARTS == 0 ? 1 : i % 2 ? 4 : 2);
    }
    return sum * width / (3 * PARTS);
}

/* A NULL contact is the end of the flight. */
ALWAYS_INLINE cm_hit hit_of(const cm_map *map, const flight *flight, const flight_contact *contact)
{
    double t = contact ? contact->span.first : 1;
    cm_hit hit = {{.at.layer = -1, .point = flight_point(flight, t)},
                  .distance = length_flown(map, flight, (ray_span){0, t})};
    if (!contact)
        return hit;
    hit.obstacle = (cm_obstacle){contact->what, contact->name, contact->at, hit.obstacle.point};
    bool has_normal = dot(contact->normal, contact->normal) > 0x1p-50;
    hit.normal = unit_vector(has_normal ? contact->normal
                                        : moved((cm_point){0}, heading(map, flight, t), -1));
    return hit;
}

cm_status cm_tracer_hit(cm_tracer *tracer, cm_point from, cm_point to, const char *shooter,
                        cm_hit *hit, cm_error *error)
{
    hit_query query = {.flight = {from, .to = to}, .meets_units = true, .except = {shooter}};
    const flight_contact *contact;
    TRY(check_point(from, error));
    TRY(check_point(to, error));
    occluder_cache_update(&tracer->cache);
    if (!find_first_hit(tracer, &query, &contact))
        return fail_memory(error);
    *hit = hit_of(tracer->map, &query.flight, contact);
    return CM_OK;
}

/* ---- All that is on the way ---- */

/* A piece counts for its thickness at the angle met, up to ten times. */
static double metres_inside(const cm_map *map, const flight *flight, const flight_contact *contact,
                            cm_point normal)
{
    if (contact->thickness == 0)
        return length_flown(map, flight, contact->span);
    double facing = fabs(dot(normal, unit_vector(heading(map, flight, contact->span.first))));
    return contact->thickness / MAX(facing, 0.1);
}

/* Whether a contact only goes on from another, as through the columns of one wall. */
static bool continues(const flight_contact *contact, const flight_contact *earlier)
{
    return same_text(contact->what, earlier->what) && same_text(contact->name, earlier->name) &&
           contact->span.first <= earlier->span.last + RAY_EPSILON;
}

static bool list_passes(cm_tracer *tracer, const flight *flight)
{
    flight_contact *contacts = tracer->contacts.items;
    size_t count = 0;
    for (size_t i = 0; i < tracer->contacts.count; i++) {
        size_t earlier = count;
        while (earlier && count - earlier < 4 && !continues(&contacts[i], &contacts[earlier - 1]))
            earlier--;
        if (earlier && count - earlier < 4)
            contacts[earlier - 1].span.last =
                MAX(contacts[earlier - 1].span.last, contacts[i].span.last);
        else
            contacts[count++] = contacts[i];
    }
    for (size_t i = 0; i < count; i++) {
        cm_pass pass = {.hit = hit_of(tracer->map, flight, &contacts[i])};
        pass.inside = metres_inside(tracer->map, flight, &contacts[i], pass.hit.normal);
        if (!vec_push(&tracer->passes, pass))
            return false;
    }
    return true;
}

/* ---- Where it ends ---- */

/* On the highest surface under a point. */
static void find_rest(const cm_map *map, cm_point point, cm_shot *shot)
{
    cm_region near = columns_near(point.x, point.z);
    shot->rest = (cm_point){point.x, -INFINITY, point.z};
    shot->rest_on = (cm_surface){near.x, near.z, -1};
    for (int32_t i = 0; i < near.width * near.height; i++) {
        cm_surface at = {near.x + i % near.width, near.z + i / near.width, 0};
        for (stack stack = map_column(map, at.x, at.z); (size_t)at.layer < stack.count;
             at.layer++) {
            double y = face_height(stack.layers[at.layer].top, point.x - (at.x + 0.5),
                                   point.z - (at.z + 0.5));
            if (y <= point.y + SLACK && y > shot->rest.y) {
                shot->rest.y = y;
                shot->rest_on = at;
            }
        }
    }
    shot->rest.y = MAX(shot->rest.y, 0);
}

static void trace_path(cm_tracer *tracer, const flight *flight, double last)
{
    int segments = flight->bulge == 0 ? 1 : ARC_SEGMENTS;
    for (int i = 0; i <= segments; i++)
        tracer->path[i] = flight_point(flight, i == segments ? last : last * i / segments);
    tracer->shot.path.items = tracer->path;
    tracer->shot.path.count = (size_t)segments + 1;
}

/* A thing that hits a face from above stays there; any other drops from just before it. */
static cm_point drop_point(const flight *flight, const cm_hit *hit, double t)
{
    double plan = ray_length(flight->to.x - flight->from.x, 0, flight->to.z - flight->from.z, 1);
    if (!hit->obstacle.what || (hit->normal.y > 0 && hit->obstacle.at.layer >= 0) || plan == 0)
        return hit->obstacle.point;
    return flight_point(flight, MAX(t - REBOUND / plan, 0));
}

/* ---- Shots ---- */

/* The unit in the way may be the target, or stand where that is. */
static bool is_target(const cm_tracer *tracer, const flight_contact *contact)
{
    const char *label = tracer->target.unit;
    return same_text(contact->what, "unit") &&
           same_text(contact->name,
                     label ? label
                           : unit_holding(tracer->map, tracer->cache.team, tracer->shot.aim));
}

/* One who stands on the place that a shot is from is the shooter. */
static const char *shooter_label(const cm_tracer *tracer, const placed_subject *from)
{
    return from->subject.unit || from->subject.is_point
               ? from->subject.unit
               : unit_holding(tracer->map, tracer->cache.team, from->eye);
}

/* The least that passes over a contact. It is a ratio that is greatest at one of the ends. */
static double bulge_to_clear(const flight *thrown, const flight_contact *contact)
{
    const flight straight = {thrown->from, .to = thrown->to};
    double most = 0;
    for (int end = 0; end < 2; end++) {
        double t = end ? contact->over.last : contact->over.first;
        double short_by =
            (end ? contact->top.last : contact->top.first) - flight_height(&straight, t);
        if (short_by > SLACK || (short_by > 0 && t > 0 && t < 1))
            most = MAX(most, t > 0 && t < 1 ? short_by / (t * (1 - t)) : INFINITY);
    }
    return most;
}

/* Each thing that stops an arc tells how much higher the next must be, so none is passed over.
 * Gives NAN if none gets there. */
static bool find_lowest_arc(cm_tracer *tracer, hit_query query, double most, double *arc)
{
    double rise = query.flight.to.y - query.flight.from.y;
    query.through = false;
    for (*arc = 0; *arc <= most + SLACK;) {
        const flight_contact *contact;
        query.flight.bulge = bulge_of_arc(rise, *arc);
        if (!find_first_hit(tracer, &query, &contact))
            return false;
        if (!contact || is_target(tracer, contact))
            return true;
        /* What stops a level ray may be an edge that it grazes. */
        double needed = flight_is_ray(&query.flight)
                            ? 0
                            : arc_of_bulge(rise, bulge_to_clear(&query.flight, contact));
        *arc = (floor(MAX(needed, *arc * (1 + 0x1p-12)) * ARC_STEP + 0.001) + 1) / ARC_STEP;
    }
    *arc = NAN;
    return true;
}

static cm_status check_shot_options(const cm_shot_options *options, cm_error *error)
{
    double arc = options->flight == CM_FLIGHT_LOWEST_ARC ? options->max_arc : options->arc;
    if ((unsigned)options->flight > CM_FLIGHT_LOWEST_ARC)
        return fail(error, CM_INVALID, "unknown kind of flight %u", (unsigned)options->flight);
    if (!(arc >= 0 && arc <= CM_MAX_VERTICAL_BOUNDS))
        return fail(error, CM_INVALID, "an arc's height must be from 0 to %d m, not %s",
                    CM_MAX_VERTICAL_BOUNDS, REAL(arc));
    if (isnan(options->range))
        return CM_OK;
    if (options->flight != CM_FLIGHT_STRAIGHT)
        return fail(error, CM_INVALID, "only a straight shot has a range");
    return options->range >= 0
               ? CM_OK
               : fail(error, CM_INVALID, "a range must be 0 or more, not %s", REAL(options->range));
}

/* Shortens or lengthens a straight flight, within the limit of coordinates. */
static void fly_for(const cm_map *map, double range, flight *flight)
{
    cm_point from = flight->from, way = moved(flight->to, from, -1);
    double length = points_apart(map, from, flight->to);
    if (length == 0)
        return;
    const double starts[] = {from.x, from.y, from.z}, ways[] = {way.x, way.y, way.z};
    double times = range / length;
    for (int axis = 0; axis < 3; axis++)
        if (ways[axis] != 0)
            times =
                MIN(times, (copysign(CM_MAX_COORDINATE, ways[axis]) - starts[axis]) / ways[axis]);
    /* Rounded so that a flight between centres stays exactly on its line. */
    flight->to = moved(from, way, round(times * 0x1p24) / 0x1p24);
}

static bool shoot(cm_tracer *tracer, const placed_subject *from, const placed_subject *to,
                  const cm_shot_options *options)
{
    const cm_map *map = tracer->map;
    cm_shot *shot = &tracer->shot;
    const char *label = to->subject.unit;
    hitbox target = subject_hitbox(map, to);
    hit_query query = {.flight = {from->eye, .to = subject_middle(to)},
                       true,
                       {shooter_label(tracer, from), label},
                       label && !same_text(label, from->subject.unit) ? &target : NULL,
                       options->through};
    flight *flight = &query.flight;
    *shot = (cm_shot){.shooter = &tracer->viewer,
                      &tracer->target,
                      flight->from,
                      flight->to,
                      .arc = options->flight == CM_FLIGHT_STRAIGHT ? NAN : options->arc};
    if (options->flight == CM_FLIGHT_LOWEST_ARC) {
        if (!find_lowest_arc(tracer, query, options->max_arc, &shot->arc))
            return false;
        shot->arc = isnan(shot->arc) ? 0 : shot->arc;
    }
    flight->bulge = isnan(shot->arc) ? 0 : bulge_of_arc(flight->to.y - flight->from.y, shot->arc);
    if (!isnan(options->range))
        fly_for(map, options->range, flight);
    const flight_contact *contact;
    if (!find_first_hit(tracer, &query, &contact))
        return false;
    double t = contact ? contact->span.first : 1;
    bool hits_target = contact && is_target(tracer, contact);
    shot->hit = hit_of(map, flight, contact);
    shot->arrives = hits_target ||
                    (isnan(options->range)
                         ? !contact
                         : shot->hit.distance >= points_apart(map, shot->eye, shot->aim) - SLACK);
    find_rest(map, hits_target ? shot->aim : drop_point(flight, &shot->hit, t), shot);
    trace_path(tracer, flight, t);
    tracer->passes.count = 0;
    if (contact && options->through && !list_passes(tracer, flight))
        return false;
    shot->through.items = tracer->passes.items;
    shot->through.count = tracer->passes.count;
    return true;
}

cm_status cm_tracer_shot(cm_tracer *tracer, const cm_subject *shooter, const cm_subject *target,
                         const cm_shot_options *options, const cm_shot **shot, cm_error *error)
{
    cm_shot_options chosen;
    placed_subject from, to;
    *shot = NULL;
    cm_shot_options_init(&chosen, sizeof chosen);
    TRY(options_take(&chosen, options, error));
    TRY(check_shot_options(&chosen, error));
    TRY(place_subject(tracer, shooter, "the shooter", &from, error));
    TRY(place_subject(tracer, target, "the target", &to, error));
    occluder_cache_update(&tracer->cache);
    tracer->viewer = from.subject;
    tracer->target = to.subject;
    if (!shoot(tracer, &from, &to, &chosen))
        return fail_memory(error);
    *shot = &tracer->shot;
    return CM_OK;
}
