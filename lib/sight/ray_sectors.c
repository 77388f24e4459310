#include "sight/ray_sectors.h"
#include "sight/ray_contacts.h"

#include <stdlib.h>

/* What is filled next to the level of the event. */
enum {
    FILLED_BELOW = 1 << CONTACT_BOTTOM,
    FILLED_ABOVE = 1 << CONTACT_TOP
};

/* A way out from an event on the plan. A sector runs from one to the next. */
typedef struct plan_direction {
    int32_t x, z;
    int side;        /* of the ray: 1, -1, or 0 along it */
    unsigned filled; /* by level things, at the event in hand */
} plan_direction;

/* A contact that the event in hand is in. */
typedef struct live_contact {
    const ray_contact *contact;
    unsigned through; /* as from bounds_through */
} live_contact;

typedef struct sector_gap {
    size_t sector;
    const plane *floor, *ceiling; /* of sloped layers; NULL for none */
    unsigned filled;
} sector_gap;

/* Names a gap that the ray is in between two events, alike at both. */
typedef struct gap_key {
    ptrdiff_t side;     /* of the ray; or the sector, if that is upright */
    const plane *floor; /* if the ray lies on one */
} gap_key;

typedef struct sector_search {
    const segment *ray;
    ray_contacts contacts;
    size_t begun;                   /* how many of those it has reached */
    VEC(plan_direction) directions; /* in order, all the way round */
    VEC(live_contact) live;
    VEC(sector_gap) gaps; /* those that are reached come first */
    size_t reached;
    VEC(gap_key) open; /* since the last event */
} sector_search;

/* ---- Directions ---- */

static int compare_directions(const void *first, const void *second)
{
    const plan_direction *a = first, *b = second;
    bool a_late = (a->z ? a->z : a->x) < 0, b_late = (b->z ? b->z : b->x) < 0;
    return a_late != b_late ? ORDER(a_late, b_late)
                            : ORDER((int64_t)a->z * b->x, (int64_t)a->x * b->z);
}

/* Both ways along a line, unless they are there. */
static bool add_line(sector_search *search, int32_t x, int32_t z)
{
    for (size_t i = 0; i < search->directions.count; i += 2)
        if ((int64_t)search->directions.items[i].x * z ==
            (int64_t)search->directions.items[i].z * x)
            return true;
    int side = plane_trend(upright_plane(-z, x, (cm_vertex){0, 0}), search->ray);
    return vec_push(&search->directions, (plan_direction){x, z, side, 0}) &&
           vec_push(&search->directions, (plan_direction){-x, -z, -side, 0});
}

/* The sides and diagonals of columns, and the line of each piece. */
static bool list_directions(sector_search *search)
{
    bool listed = add_line(search, 1, 0) && add_line(search, 1, 1) && add_line(search, 0, 1) &&
                  add_line(search, -1, 1);
    for (size_t i = 0; listed && i < search->contacts.count; i++) {
        const plane *face = &search->contacts.items[i].bounds[FIRST_UPRIGHT].plane;
        listed = add_line(search, face->z, -face->x);
    }
    vec_sort(&search->directions, compare_directions);
    return listed;
}

static plan_direction *direction_at(const sector_search *search, size_t number)
{
    return &search->directions.items[number < search->directions.count ? number : 0];
}

/* ---- The gaps round an event ---- */

static bool extends_along(const live_contact *live, const plan_direction *way)
{
    for (int i = FIRST_UPRIGHT; live->through >> i; i++) {
        const half_space *bound = &live->contact->bounds[i];
        int64_t inward = (int64_t)bound->plane.x * way->x + (int64_t)bound->plane.z * way->z;
        if (live->through >> i & 1 && bound->sign * inward < 0)
            return false;
    }
    return true;
}

/* A piece covers no sector. */
static bool covers(const sector_search *search, const live_contact *live, size_t sector)
{
    return extends_along(live, direction_at(search, sector)) &&
           extends_along(live, direction_at(search, sector + 1));
}

static unsigned filled_by(const live_contact *live)
{
    return ~live->through & (FILLED_BELOW | FILLED_ABOVE);
}

/* Whether a ceiling is above a floor along either of two directions. */
static bool parts_from(const plane *ceiling, const plane *floor, const plan_direction *a,
                       const plan_direction *b)
{
    return !ceiling || !floor || slope_order(ceiling, floor, a->x, a->z) > 0 ||
           (a != b && slope_order(ceiling, floor, b->x, b->z) > 0);
}

/* Whether the ceilings of one gap are above the floors of another, likewise. */
static bool has_room(const sector_gap *upper, const sector_gap *lower, unsigned filled,
                     const plan_direction *a, const plan_direction *b)
{
    static const plane level = {.kind = PLANE_Y};
    return filled != (FILLED_BELOW | FILLED_ABOVE) &&
           parts_from(upper->ceiling, lower->floor, a, b) &&
           (!(filled & FILLED_BELOW) || parts_from(upper->ceiling, &level, a, b)) &&
           (!(filled & FILLED_ABOVE) || parts_from(&level, lower->floor, a, b));
}

/* The lowest sloped layer in a sector that is over `under`, which may be NULL. */
static const live_contact *next_layer(const sector_search *search, size_t sector,
                                      const live_contact *under)
{
    const live_contact *lowest = NULL;
    for (const live_contact *live = search->live.items; live != vec_end(&search->live); live++) {
        const occluder *layer = live->contact->sloped;
        if (layer && covers(search, live, sector) && (!under || layer > under->contact->sloped) &&
            (!lowest || layer < lowest->contact->sloped))
            lowest = live;
    }
    return lowest;
}

static bool add_gaps(sector_search *search, size_t sector)
{
    plan_direction *first = direction_at(search, sector), *last = direction_at(search, sector + 1);
    unsigned filled = first->filled = 0;
    for (const live_contact *live = search->live.items; live != vec_end(&search->live); live++)
        if (!live->contact->sloped && extends_along(live, first)) {
            first->filled |= filled_by(live);
            filled |= extends_along(live, last) ? filled_by(live) : 0;
        }
    const live_contact *under = NULL;
    do {
        const live_contact *over = next_layer(search, sector, under);
        sector_gap gap = {sector, under ? &under->contact->bounds[CONTACT_TOP].plane : NULL,
                          over ? &over->contact->bounds[CONTACT_BOTTOM].plane : NULL, filled};
        bool at_event = !(under && filled_by(under) & FILLED_ABOVE) &&
                        !(over && filled_by(over) & FILLED_BELOW);
        if (at_event && has_room(&gap, &gap, filled, first, last) && !vec_push(&search->gaps, gap))
            return false;
        under = over;
    } while (under);
    return true;
}

static bool are_joined(const sector_search *search, const sector_gap *a, const sector_gap *b)
{
    const plan_direction *of_a = direction_at(search, a->sector),
                         *of_b = direction_at(search, b->sector);
    const plan_direction *way = direction_at(search, a->sector + 1) == of_b   ? of_b
                                : direction_at(search, b->sector + 1) == of_a ? of_a
                                                                              : NULL;
    return way && has_room(a, a, way->filled, way, way) && has_room(b, b, way->filled, way, way) &&
           has_room(a, b, 0, way, way) && has_room(b, a, 0, way, way);
}

/* ---- From event to event ---- */

/* Whether the ray is in a gap or on its edge just after the event, for a `way` of 1, or just before
 * it, for -1. */
static bool holds_ray(const sector_search *search, const sector_gap *gap, int way, gap_key *key)
{
    int first = direction_at(search, gap->sector)->side,
        last = direction_at(search, gap->sector + 1)->side;
    int rise = way * ORDER(search->ray->ends[1][AXIS_Y], search->ray->ends[0][AXIS_Y]);
    if (way * first < 0 || way * last > 0 || (rise > 0 && gap->filled & FILLED_ABOVE) ||
        (rise < 0 && gap->filled & FILLED_BELOW))
        return false;
    int over_floor = gap->floor ? way * plane_trend(*gap->floor, search->ray) : 1;
    *key = (gap_key){first || last ? first + last : (ptrdiff_t)gap->sector,
                     over_floor ? NULL : gap->floor};
    return over_floor >= 0 && (!gap->ceiling || way * plane_trend(*gap->ceiling, search->ray) <= 0);
}

static bool arrives_in(const sector_search *search, const sector_gap *gap)
{
    gap_key key;
    if (!holds_ray(search, gap, -1, &key))
        return false;
    for (size_t i = 0; i < search->open.count; i++)
        if (search->open.items[i].side == key.side && search->open.items[i].floor == key.floor)
            return true;
    return false;
}

static void reach(sector_search *search, size_t number)
{
    sector_gap *gaps = search->gaps.items, gap = gaps[number];
    gaps[number] = gaps[search->reached];
    gaps[search->reached++] = gap;
}

/* A curve may start in any gap. */
static void flood(sector_search *search, bool at_start)
{
    const sector_gap *gaps = search->gaps.items;
    search->reached = 0;
    for (size_t i = 0; i < search->gaps.count; i++)
        if (at_start || arrives_in(search, &gaps[i]))
            reach(search, i);
    for (size_t from = 0; from < search->reached; from++)
        for (size_t i = search->reached; i < search->gaps.count; i++)
            if (are_joined(search, &gaps[from], &gaps[i]))
                reach(search, i);
}

/* Leaves `open` with the gaps that the ray can go on in. False when memory runs out. */
static bool pass_event(sector_search *search, const intersection *event, bool at_start)
{
    for (; search->begun < search->contacts.count; search->begun++) {
        const ray_contact *next = &search->contacts.items[search->begun];
        if (intersection_order(search->ray, &next->span.first, event) > 0)
            break;
        if (!vec_push(&search->live, (live_contact){next, 0}))
            return false;
    }
    for (live_contact *live = search->live.items; live != vec_end(&search->live); live++)
        live->through = bounds_through(live->contact, event);
    search->gaps.count = 0;
    for (size_t sector = 0; sector < search->directions.count; sector++)
        if (!add_gaps(search, sector))
            return false;
    flood(search, at_start);
    search->open.count = 0;
    gap_key key;
    for (size_t i = 0; i < search->reached; i++)
        if (holds_ray(search, &search->gaps.items[i], 1, &key) && !vec_push(&search->open, key))
            return false;
    return true;
}

/* Drops the contacts that end at an event, and gives the next event; NULL if there is none. */
static const intersection *next_event(sector_search *search, const intersection *event)
{
    const intersection *next = search->begun < search->contacts.count
                                   ? &search->contacts.items[search->begun].span.first
                                   : NULL;
    for (size_t i = search->live.count; i-- > 0;) {
        const intersection *last = &search->live.items[i].contact->span.last;
        if (intersection_order(search->ray, last, event) <= 0)
            search->live.items[i] = search->live.items[--search->live.count];
        else if (!next || intersection_order(search->ray, last, next) < 0)
            next = last;
    }
    return next;
}

static exact_result pass_events(sector_search *search, const exact_span *whole, double point[3])
{
    const intersection *event = &whole->first;
    for (bool at_start = true; event; event = next_event(search, event), at_start = false) {
        if (!at_start && intersection_order(search->ray, event, &whole->last) == 0)
            break;
        if (!pass_event(search, event, at_start))
            return RAY_NO_MEMORY;
        if (search->open.count)
            continue;
        if (search->reached && intersection_order(search->ray, event, &whole->last) == 0)
            break;
        if (point)
            intersection_point(search->ray, event, point);
        return RAY_STOPPED;
    }
    return RAY_PASSES;
}

exact_result trace_by_sectors(const prepared_ray *ray, ray_span span, unsigned effect,
                              double point[3])
{
    exact_span whole;
    if (!exact_span_round(ray, span, &whole))
        return RAY_PASSES;
    sector_search search = {.ray = &ray->exact};
    exact_result result = RAY_NO_MEMORY;
    if (list_contacts(ray, span, &whole, effect, &search.contacts) && list_directions(&search))
        result = pass_events(&search, &whole, point);
    cm_free(search.contacts.items);
    cm_free(search.directions.items);
    cm_free(search.live.items);
    cm_free(search.gaps.items);
    cm_free(search.open.items);
    return result;
}
