#include "knowledge/sound.h"
#include "base/heap.h"
#include "base/vectors.h"
#include "knowledge/sound_space.h"

#include <stdlib.h>

enum {
    LONG_LEG = 16 * CM_LINE_GRID,
    UNTRIED = -1
};

/* A way to a spot from one that is reached. It is tried only when its turn comes. */
typedef struct sound_leg {
    int32_t from, to;
    int32_t doors; /* that it enters; or UNTRIED */
} sound_leg;

typedef struct sound_search {
    sound_space space;
    double carries;       /* with the slack */
    cm_point least, most; /* the box round all the ears, in metres */
    sound_point ends[2];  /* of the last straight way that was tried */
    VEC(sound_leg) legs;
    heap open; /* of legs */
} sound_search;

static cm_point in_metres(const cm_map *map, sound_point point)
{
    cm_vertex at = fixed_vertex(point.at);
    return (cm_point){at.x * map->rules->cell, point.y, at.z * map->rules->cell};
}

static double metres_between(cm_point a, cm_point b)
{
    cm_point way = moved(b, a, -1);
    return sqrt(dot(way, way));
}

static double leg_length(const cm_map *map, sound_point from, sound_point to)
{
    return metres_between(in_metres(map, from), in_metres(map, to));
}

/* ---- In a straight line ---- */

static cm_column nearest_column(cm_region region, cm_column to)
{
    return (cm_column){MIN(MAX(to.x, region.x), region.x + region.width - 1),
                       MIN(MAX(to.z, region.z), region.z + region.height - 1)};
}

static void find_nearest_columns(cm_region one, cm_region other, cm_column nearest[2])
{
    nearest[0] = nearest_column(one, (cm_column){other.x, other.z});
    nearest[1] = nearest_column(other, nearest[0]);
}

/* Only the plan is measured. */
bool is_in_earshot(const cm_map *map, const token *maker, const token *listener, double carries)
{
    cm_column ends[2];
    find_nearest_columns(token_extent(maker), token_extent(listener), ends);
    return sqrt(squared_distance(map, (cm_position){ends[0].x, ends[0].z, 0},
                                 (cm_position){ends[1].x, ends[1].z, 0})) <= carries + SLACK;
}

static bool reaches_straight(sound_search *search, const body *maker, const body *listener)
{
    const cm_map *map = search->space.map;
    cm_column ends[2];
    find_nearest_columns(maker->box.region, listener->box.region, ends);
    sound_point from = point_of_body(map, maker, ends[0].x, ends[0].z),
                to = point_of_body(map, listener, ends[1].x, ends[1].z);
    int32_t doors = doors_on_leg(&search->space, from, to);
    search->ends[0] = from;
    search->ends[1] = to;
    return doors != LEG_STOPPED &&
           leg_length(map, from, to) + DOOR_MUFFLING * doors <= search->carries;
}

/* ---- The search ---- */

static double length_by(const sound_search *search, sound_leg leg)
{
    const sound_spot *from = &search->space.spots.items[leg.from];
    return from->length + DOOR_MUFFLING * MAX(leg.doors, 0) +
           leg_length(search->space.map, from->point, search->space.spots.items[leg.to].point);
}

static double least_to_go(const sound_search *search, sound_point from)
{
    cm_point at = in_metres(search->space.map, from), least = search->least, most = search->most;
    return metres_between(at, (cm_point){MIN(MAX(at.x, least.x), most.x),
                                         MIN(MAX(at.y, least.y), most.y),
                                         MIN(MAX(at.z, least.z), most.z)});
}

/* A better leg may yet pass a spot by, so all but ears get some grace. */
static void offer(sound_search *search, sound_leg leg)
{
    const sound_spot *to = &search->space.spots.items[leg.to];
    double least = length_by(search, leg) + least_to_go(search, to->point);
    double grace = to->is_ear ? 0 : search->space.map->rules->cell + search->carries / 100;
    if (least <= search->carries + grace &&
        !(vec_push(&search->legs, leg) &&
          heap_push(&search->open, (float)least, (uint32_t)search->legs.count - 1)))
        search->space.out_of_memory = true;
}

static bool ends_long_leg(const sound_spot *spots, int32_t index)
{
    fixed_point end = spots[index].point.at, start = spots[spots[index].parent].point.at;
    return MAX(abs(end.x - start.x), abs(end.z - start.z)) >= LONG_LEG;
}

/* Offers legs that pass `from` by. In the open a long leg is not made longer, which bounds the work
 * for each spot. The kinks that this leaves are taken out at edges and ears. */
static void offer_shortcuts(sound_search *search, int32_t from, int32_t to)
{
    sound_spot *spots = search->space.spots.items;
    cm_column column = column_at(spots[to].point.at);
    bool is_open = !spots[to].is_ear &&
                   same_fixed_point(spots[to].point.at, column_centre(column.x, column.z));
    if (spots[from].parent == from || spots[from].parent == spots[to].offered ||
        (is_open && ends_long_leg(spots, from)))
        return;
    spots[to].offered = spots[from].parent;
    do
        offer(search, (sound_leg){from = spots[from].parent, to, UNTRIED});
    while (!is_open && ends_long_leg(spots, from));
}

static void spread_from(sound_search *search, int32_t index)
{
    sound_space *space = &search->space;
    const sound_spot from = space->spots.items[index];
    cm_column column = column_at(from.point.at);
    for (int i = 0; i < 9; i++) {
        int32_t next = spots_in(space, column.x + i % 3 - 1, column.z + i / 3 - 1);
        for (; next != NO_SPOT; next = space->spots.items[next].next) {
            const sound_spot *to = &space->spots.items[next];
            if (to->parent != NO_SPOT || to->low > from.high || to->high < from.low)
                continue;
            offer(search, (sound_leg){index, next, UNTRIED});
            offer_shortcuts(search, index, next);
        }
    }
}

/* True if it has reached an ear. A door that the leg starts in has been counted already. */
static bool take_leg(sound_search *search, sound_leg leg)
{
    sound_space *space = &search->space;
    sound_spot *to = &space->spots.items[leg.to];
    sound_point from = space->spots.items[leg.from].point;
    if (to->parent != NO_SPOT)
        return false;
    if (leg.doors == UNTRIED) {
        leg.doors = doors_on_leg(space, from, to->point);
        if (leg.doors == LEG_STOPPED)
            return false;
        if (leg.doors && leg.from != leg.to)
            leg.doors -= doors_on_leg(space, from, from);
        if (leg.doors) {
            offer(search, leg);
            return false;
        }
    }
    if (to->is_ear)
        return true;
    to->length = length_by(search, leg);
    to->parent = leg.from;
    spread_from(search, leg.to);
    return false;
}

/* Gives it a spot in each of its columns. The ears must come first. */
static void add_body(sound_search *search, const body *body, bool listens)
{
    const cm_map *map = search->space.map;
    cm_region region = body->box.region;
    for (int32_t i = 0; i < region.width * region.height; i++) {
        sound_point point =
            point_of_body(map, body, region.x + i % region.width, region.z + i / region.width);
        cm_point at = in_metres(map, point), least = search->least, most = search->most;
        int32_t spot = add_spot(&search->space, point);
        if (spot == NO_SPOT)
            return;
        if (listens) {
            search->space.spots.items[spot].is_ear = true;
            search->least = (cm_point){MIN(least.x, at.x), MIN(least.y, at.y), MIN(least.z, at.z)};
            search->most = (cm_point){MAX(most.x, at.x), MAX(most.y, at.y), MAX(most.z, at.z)};
        } else {
            offer(search, (sound_leg){spot, spot, UNTRIED});
        }
    }
}

static cm_status run_search(sound_search *search, const token *maker, const token *const *listeners,
                            size_t count, bool *reaches, cm_error *error)
{
    const cm_map *map = search->space.map;
    body source, listener;
    body_of_unit(map, maker, &source);
    for (size_t i = 0; i < count; i++) {
        body_of_unit(map, listeners[i], &listener);
        if ((*reaches = reaches_straight(search, &source, &listener)))
            return CM_OK;
        add_body(search, &listener, true);
    }
    if (is_hovering(map, maker) || is_hovering(map, listeners[0]))
        search->space.slant = search->ends;
    add_body(search, &source, false);
    while (!*reaches && search->open.count && !search->space.out_of_memory) {
        TRY(memory_check(sound_space_bytes(&search->space) +
                             search->legs.capacity * sizeof(sound_leg) +
                             search->open.capacity * sizeof *search->open.items,
                         map->memory_limit, "so loud a noise", error));
        *reaches = take_leg(search, search->legs.items[heap_pop(&search->open).item]);
    }
    return CM_OK;
}

static cm_status search_for(edit *edit, const token *maker, const token *const *listeners,
                            size_t count, double carries, bool *reaches)
{
    sound_search search = {
        {.map = edit->map}, carries + SLACK, {INFINITY, INFINITY, INFINITY}, .most = {0, 0, 0}};
    cm_status status = run_search(&search, maker, listeners, count, reaches, edit->error);
    edit->columns_visited += search.space.columns_visited;
    sound_space_free(&search.space);
    cm_free(search.legs.items);
    cm_free(search.open.items);
    return search.space.out_of_memory ? fail_memory(edit->error) : status;
}

/* A way to or from a hovering unit has its own slope, and so a search of its own. */
cm_status sound_reaches(edit *edit, const token *maker, const token *const *listeners, size_t count,
                        double carries, bool *reaches)
{
    *reaches = false;
    for (size_t first = 0, end = 1; !*reaches && end <= count; end++) {
        if (end < count && !is_hovering(edit->map, maker) &&
            !is_hovering(edit->map, listeners[first]) && !is_hovering(edit->map, listeners[end]))
            continue;
        TRY(search_for(edit, maker, listeners + first, end - first, carries, reaches));
        first = end;
    }
    return CM_OK;
}
