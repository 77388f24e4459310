#include "sight/first_hit.h"
#include "sight/flight_walk.h"

#define GRAZE_LEAD 0x1.3p-16 /* the share by which a graze is taken to begin too soon */

/* Shares that are nearer than this are one point. */
static double same_point(const flight_probe *probe)
{
    return MIN(16 * PLAN_EPSILON / probe->extent, 0x1p-20);
}

/* Of two that are met at one point, by what turning the map does not change. */
static bool is_named_before(const flight_contact *a, const flight_contact *b)
{
    const int orders[] = {ORDER(a->side == ALONG_FLIGHT, b->side == ALONG_FLIGHT),
                          ORDER(a->grazes, b->grazes),
                          ORDER(b->side == ACROSS_FLIGHT, a->side == ACROSS_FLIGHT),
                          ORDER(a->rank, b->rank), strcmp(a->name, b->name)};
    return first_order(orders, COUNT_OF(orders)) < 0;
}

static int compare_contacts(const void *first, const void *second)
{
    const flight_contact *a = first, *b = second;
    return a->span.first != b->span.first ? ORDER(a->span.first, b->span.first)
                                          : is_named_before(b, a) - is_named_before(a, b);
}

/* ---- Things on both sides ---- */

/* A flight may pass a hair to its left or to its right, and change sides where nothing parts them.
 * One side is shut from when something is on it, until it can be regained. */
typedef struct shut_side {
    double until;
    flight_contact by;
} shut_side;

static bool is_brief(const flight_contact *contact, double margin)
{
    return contact->over.last - contact->over.first <= margin;
}

static double top_at(const flight_contact *contact, double t)
{
    return line_at(contact->top, contact->over, t);
}

/* What is across the flight, where a contact begins on one side while the other is shut. */
static flight_contact join_sides(const flight_contact *contact, const shut_side *other,
                                 const flight_probe *probe)
{
    const flight_contact *by = &other->by;
    double margin = same_point(probe);
    bool together = by->span.last >= contact->span.first - margin;
    flight_contact joint = together && is_named_before(by, contact) ? *by : *contact;
    double first = contact->span.first, last = MAX(MIN(contact->span.last, by->span.last), first);
    joint.side = ACROSS_FLIGHT;
    joint.span = joint.over = (ray_span){first, last};
    joint.top = together ? (face_line){MIN(top_at(contact, first), top_at(by, first)),
                                       MIN(top_at(contact, last), top_at(by, last))}
                         : (face_line){-INFINITY, -INFINITY};
    /* Two that only meet end to end may do so at an edge. */
    bool is_sure = last - first > GRAZE_LEAD ||
                   (together && is_brief(by, margin) && is_brief(contact, margin));
    joint.grazes = contact->grazes || by->grazes || (!is_sure && flight_is_ray(probe->flight));
    joint.normal = (cm_point){0};
    return joint;
}

/* Adds them to the contacts. */
static void find_joints(flight_probe *probe)
{
    contact_list *contacts = probe->contacts;
    double margin = same_point(probe);
    const shut_side open = {-1, {.name = ""}};
    shut_side shut[3] = {open, open, open}; /* the last is for what parts them */
    vec_sort(contacts, compare_contacts);
    for (size_t i = 0, count = contacts->count; i < count; i++) {
        const flight_contact *at = &contacts->items[i];
        contact_side side = at->side;
        if (side == ACROSS_FLIGHT)
            continue;
        if (at->span.last >= shut[side].until - margin &&
            (at->span.last > shut[side].until + margin || is_named_before(at, &shut[side].by)))
            shut[side] = (shut_side){MAX(at->span.last, shut[side].until), *at};
        for (int each = ON_LEFT; each <= ON_RIGHT; each++)
            if (MIN(shut[each].until, shut[ALONG_FLIGHT].until) >= at->span.first - margin &&
                shut[ALONG_FLIGHT].until > shut[each].until + margin)
                shut[each].until = shut[ALONG_FLIGHT].until;
        if (side != ALONG_FLIGHT && shut[!side].until >= at->span.first - margin) {
            flight_contact joint = join_sides(at, &shut[!side], probe);
            add_contact(probe, &joint);
        }
    }
}

/* ---- The first ---- */

/* Of those that are surely across it; NULL if there is none. */
static flight_contact *first_across(const contact_list *contacts, double margin)
{
    flight_contact *best = NULL;
    for (flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        if (is_across(at) &&
            (!best || at->span.first < best->span.first - margin ||
             (at->span.first <= best->span.first + margin && is_named_before(at, best))))
            best = at;
    return best;
}

/* Makes the contact, of the first `count`, at a share where the exact search stopped the ray into
 * one that is across it, and any before it into grazes. */
static void stop_at(contact_list *contacts, size_t count, double t, double margin)
{
    flight_contact *best = NULL;
    double least = INFINITY;
    for (flight_contact *at = contacts->items; at < contacts->items + count; at++) {
        double away = MAX(MAX(at->span.first - t, t - at->span.last), margin);
        if (!best || away < least || (away == least && is_named_before(at, best)))
            best = at, least = away;
    }
    for (flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        at->grazes |= at->span.last < t + margin;
    if (!best || t == INFINITY)
        return;
    best->normal = best->span.first < t - GRAZE_LEAD ? (cm_point){0} : best->normal;
    best->span = (ray_span){t, MAX(t, best->span.last)};
    best->side = ACROSS_FLIGHT;
    best->grazes = false;
}

/* A stop that was sure keeps its own rounding, if the search agrees with it. */
static bool settle_exactly(cm_tracer *tracer, const flight_probe *probe, size_t count,
                           bool was_sure)
{
    const flight *flight = probe->flight;
    ray_query ray = {flight->from, flight->to, .passes_units = true};
    cm_point way = moved(flight->to, flight->from, -1), point;
    bool stopped;
    if (!tracer_find_cover(tracer, &ray, &stopped, &point))
        return false;
    double t = !stopped            ? INFINITY
               : dot(way, way) > 0 ? dot(moved(point, flight->from, -1), way) / dot(way, way)
                                   : 0;
    if (!was_sure || fabs(t - probe->stop) > same_point(probe))
        stop_at(&tracer->contacts, count, stopped ? MIN(MAX(t, 0), 1) : t, same_point(probe));
    return true;
}

/* Leaves the contacts such that the first which is across the flight is what stops it. */
static bool settle_terrain(cm_tracer *tracer, flight_probe *probe)
{
    contact_list *contacts = &tracer->contacts;
    double graze = INFINITY;
    unsigned sides = 0;
    size_t count = contacts->count;
    for (const flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        sides |= 1U << at->side;
    if (sides & 1U << ON_LEFT && sides & 1U << ON_RIGHT)
        find_joints(probe);
    for (const flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        graze = at->grazes ? MIN(graze, at->span.first) : graze;
    bool is_sure =
        probe->extent > 0x1p-10 && (graze == INFINITY || graze > probe->stop + RAY_EPSILON);
    return (is_sure && FAST_PATH(FAST_RAY_NARROW_PHASE)) || !flight_is_ray(probe->flight) ||
           settle_exactly(tracer, probe, count, is_sure);
}

/* The mean of all that are first met at one point. */
static cm_point joint_normal(const contact_list *contacts, double t)
{
    cm_point sum = {0};
    for (const flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        if (fabs(at->span.first - t) <= GRAZE_LEAD)
            sum = moved(sum, unit_vector(at->normal), 1);
    return sum;
}

/* Keeps what is across the flight from the first hit on, in order. */
static const flight_contact *keep_all_across(contact_list *contacts, flight_contact *first)
{
    flight_contact hit = *first;
    size_t kept = 1;
    *first = contacts->items[0];
    contacts->items[0] = hit;
    for (size_t i = 1; i < contacts->count; i++)
        if (is_across(&contacts->items[i]))
            contacts->items[kept++] = contacts->items[i];
    contacts->count = kept;
    stable_sort(contacts->items + 1, kept - 1, sizeof hit, compare_contacts);
    return contacts->items;
}

bool find_first_hit(cm_tracer *tracer, const hit_query *query, const flight_contact **hit)
{
    ASSERT(occluder_cache_is_current(&tracer->cache));
    flight_probe probe = probe_flight(&query->flight, &tracer->cache, &tracer->contacts);
    ray_span span;
    tracer->contacts.count = 0;
    *hit = NULL;
    if (!flight_over_map(&probe, &span))
        return true;
    probe.through = query->through;
    meet_terrain(&probe, span);
    if (probe.failed || (tracer->contacts.count && !settle_terrain(tracer, &probe)))
        return false;
    if (!query->through)
        span.last = MIN(span.last, probe.stop + RAY_EPSILON);
    if (query->meets_units)
        meet_units(&probe, &tracer->hitboxes, span, query->except);
    if (query->target)
        meet_hitbox(&probe, query->target);
    double margin = tracer->contacts.count > 1 ? same_point(&probe) : 0;
    flight_contact *first = first_across(&tracer->contacts, margin);
    if (first && tracer->contacts.count > 1)
        first->normal = joint_normal(&tracer->contacts, first->span.first);
    *hit = first && query->through ? keep_all_across(&tracer->contacts, first) : first;
    return !probe.failed;
}
