#include "sight/first_hit.h"
#include "sight/flight_walk.h"

#include <stdlib.h>

/* Shares that are nearer than this are one point. */
static double same_point(const flight_probe *probe)
{
    return MIN(16 * PLAN_EPSILON / probe->extent, 0x1p-20);
}

/* Of two that are met at one point, by what turning the map does not change. */
static bool is_named_before(const flight_contact *a, const flight_contact *b)
{
    const int orders[] = {ORDER(a->grazes, b->grazes),
                          ORDER(b->side, a->side) * (MAX(a->side, b->side) >= ALONG_FLIGHT),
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

/* Makes a contact on one side into one that is across, with that which shuts the other. */
static void join_sides(flight_contact *contact, const shut_side *other)
{
    flight_contact joint = is_named_before(&other->by, contact) ? other->by : *contact;
    joint.side = ACROSS_FLIGHT;
    joint.span.first = contact->span.first;
    joint.span.last = MAX(MIN(contact->span.last, other->until), joint.span.first);
    joint.grazes = contact->grazes || other->by.grazes;
    joint.clearing = MIN(contact->clearing, other->by.clearing);
    joint.normal = moved(unit_vector(contact->normal), unit_vector(other->by.normal), 1);
    *contact = joint;
}

static void find_joints(contact_list *contacts, double margin)
{
    shut_side shut[3] = {
        {.until = -1}, {.until = -1}, {.until = -1}}; /* the last is for what parts them */
    vec_sort(contacts, compare_contacts);
    for (flight_contact *at = contacts->items; at < vec_end(contacts); at++) {
        contact_side side = at->side;
        if (side == ACROSS_FLIGHT)
            continue;
        if (at->span.last >= shut[side].until - margin &&
            (at->span.last > shut[side].until + margin || is_named_before(at, &shut[side].by)))
            shut[side] = (shut_side){MAX(at->span.last, shut[side].until), *at};
        for (int each = ON_LEFT; each <= ON_RIGHT; each++)
            if (MIN(shut[each].until, shut[ALONG_FLIGHT].until) >= at->span.first - margin &&
                shut[ALONG_FLIGHT].until > shut[each].until + margin) {
                shut[each].until = shut[ALONG_FLIGHT].until;
                shut[each].by.clearing =
                    MIN(shut[each].by.clearing, shut[ALONG_FLIGHT].by.clearing);
            }
        if (side != ALONG_FLIGHT && shut[!side].until >= at->span.first - margin)
            join_sides(at, &shut[!side]);
    }
}

/* ---- The first ---- */

static bool is_across(const flight_contact *contact)
{
    return contact->side == ACROSS_FLIGHT && !contact->grazes;
}

/* Of those that are surely across it; NULL if there is none. */
static flight_contact *first_across(const contact_list *contacts, size_t from, double margin)
{
    flight_contact *best = NULL;
    for (flight_contact *at = vec_at(contacts, from); at < vec_end(contacts); at++)
        if (is_across(at) &&
            (!best || at->span.first < best->span.first - margin ||
             (at->span.first <= best->span.first + margin && is_named_before(at, best))))
            best = at;
    return best;
}

/* Makes the contact at a share where the exact search stopped the ray into one that is across it,
 * and any before it into grazes. */
static void stop_at(contact_list *contacts, double t, double margin)
{
    flight_contact *best = NULL;
    double least = INFINITY;
    for (flight_contact *at = contacts->items; at < vec_end(contacts); at++) {
        double away = MAX(MAX(at->span.first - t, t - at->span.last), margin);
        if (away < least || (away == least && is_named_before(at, best)))
            best = at, least = away;
    }
    for (flight_contact *at = contacts->items; at < vec_end(contacts); at++)
        at->grazes |= at->span.first < t + margin && at != best && at->span.last < t + margin;
    if (!best || t == INFINITY)
        return;
    best->span = (ray_span){t, MAX(t, best->span.last)};
    best->side = ACROSS_FLIGHT;
    best->grazes = false;
}

static bool settle_exactly(cm_tracer *tracer, const flight_probe *probe)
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
    stop_at(&tracer->contacts, stopped ? MIN(MAX(t, 0), 1) : t, same_point(probe));
    return true;
}

/* Leaves the contacts such that the first which is across the flight is what stops it. */
static bool settle_terrain(cm_tracer *tracer, const flight_probe *probe)
{
    contact_list *contacts = &tracer->contacts;
    double margin = same_point(probe), graze = INFINITY;
    unsigned sides = 0;
    for (const flight_contact *at = contacts->items; at < vec_end(contacts); at++) {
        sides |= 1U << at->side;
        graze = at->grazes ? MIN(graze, at->span.first) : graze;
    }
    if (sides & 1U << ON_LEFT && sides & 1U << ON_RIGHT)
        find_joints(contacts, margin);
    bool is_sure = FAST_PATH(FAST_RAY_NARROW_PHASE) && probe->extent > 0x1p-10 &&
                   (graze == INFINITY || graze > probe->stop + RAY_EPSILON);
    return is_sure || !flight_is_ray(probe->flight) || settle_exactly(tracer, probe);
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
    qsort(contacts->items + 1, kept - 1, sizeof hit, compare_contacts);
    return contacts->items;
}

bool find_first_hit(cm_tracer *tracer, const hit_query *query, const flight_contact **hit)
{
    ASSERT(occluder_cache_is_current(&tracer->cache));
    flight_probe probe = probe_flight(&query->flight, &tracer->cache, &tracer->contacts);
    ray_span span;
    probe.wants_clearing = query->wants_clearing;
    tracer->contacts.count = 0;
    *hit = NULL;
    if (!flight_over_map(&probe, &span))
        return true;
    meet_terrain(&probe, span, query->through);
    if (probe.failed || (tracer->contacts.count && !settle_terrain(tracer, &probe)))
        return false;
    if (!query->through)
        span.last = MIN(span.last, probe.stop + RAY_EPSILON);
    if (query->meets_units)
        meet_units(&probe, &tracer->hitboxes, span, query->except);
    if (query->target)
        meet_hitbox(&probe, query->target);
    flight_contact *first =
        first_across(&tracer->contacts, 0, tracer->contacts.count > 1 ? same_point(&probe) : 0);
    *hit = first && query->through ? keep_all_across(&tracer->contacts, first) : first;
    return !probe.failed;
}
