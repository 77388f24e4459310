#include "plain_route.h"

#include "check.h"
#include "map/body.h"
#include "map/clock.h"
#include "map/fixture_fit.h"
#include "plain_rules.h"

#include <math.h>
#include <stdlib.h>

/* ---- Faces ---- */

double plain_middle(const float face[4])
{
    return ((double)face[0] + face[1] + face[2] + face[3]) / 4;
}

/* The mean of the corners that lie furthest in a direction: two for a side, or one. */
double plain_toward(const float face[4], int dx, int dz)
{
    static const int east[] = {-1, 1, 1, -1}, south[] = {-1, -1, 1, 1};
    double sum = 0, count = 0;
    for (int corner = 0; corner < 4; corner++)
        if (east[corner] * dx >= 0 && south[corner] * dz >= 0) {
            sum += face[corner];
            count++;
        }
    return sum / count;
}

static const cm_layer *layer_over(const plain_graph *g, cm_surface at)
{
    at.layer++;
    return cm_map_layer(g->map, at);
}

static double ceiling(const plain_graph *g, cm_surface at, int dx, int dz)
{
    return layer_over(g, at) ? plain_toward(layer_over(g, at)->bottom, dx, dz) : INFINITY;
}

/* The climb between surfaces side by side; INFINITY if the step is not legal. */
static double climb_between(const plain_graph *g, cm_surface from, cm_surface to)
{
    int dx = to.x - from.x, dz = to.z - from.z;
    double a = plain_toward(cm_map_layer(g->map, from)->top, dx, dz),
           b = plain_toward(cm_map_layer(g->map, to)->top, -dx, -dz), rise = fmax(0, b - a),
           opening = fmin(ceiling(g, from, dx, dz), ceiling(g, to, -dx, -dz)) - fmax(a, b);
    if (rise > g->walker.step_ceiling + GIVE || a - b > g->walker.max_drop + GIVE ||
        opening < g->walker.height - GIVE)
        return INFINITY;
    return rise > g->walker.free_step + GIVE ? g->walker.climb_cost * rise : 0;
}

/* ---- Standing ---- */

static bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool plain_listed(cm_names names, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < names.count; i++)
        found |= same(names.items[i], name);
    return found;
}

bool plain_options_allow(const plain_graph *g, cm_surface at)
{
    const cm_improvement *built = cm_map_find_improvement(g->map, at.x, at.z);
    const char *wanted = g->options.require;
    const cm_layer *top = cm_map_layer(g->map, (cm_surface){at.x, at.z, -1});
    if (g->options.topmost && (is_air(at) ? top && face_lowest(top->bottom) > cm_air_height(at)
                                          : layer_over(g, at) != NULL))
        return false;
    return !wanted || (built && !built->pillaged &&
                       (same(built->id, wanted) || plain_listed(built->flags, wanted)));
}

static bool has_side(const plain_graph *g)
{
    return g->options.as_team || g->options.unit;
}

bool plain_stays_shut(const plain_graph *g, const cm_aperture *door)
{
    return door->closed &&
           (!g->walker.opens_doors || door->locked || (door->secret && has_side(g)));
}

static bool doors_allow(const plain_graph *g, cm_surface at, double feet)
{
    const cm_walker *w = &g->walker;
    const cm_aperture *door;
    for (size_t i = 0; (door = cm_map_aperture(g->map, i)); i++)
        if (!door->wall && !line_is_given(door->line) && region_holds(door->region, at.x, at.z) &&
            feet < door->y + door->height - GIVE && feet + w->height > door->y + GIVE &&
            (plain_stays_shut(g, door) || w->width > door->width + GIVE ||
             w->height > door->height + GIVE))
            return false;
    return true;
}

static bool is_under_unit(const plain_graph *g, cm_surface at)
{
    const cm_token *self = g->options.unit ? cm_map_find_token(g->map, g->options.unit) : NULL;
    pose pose;
    if (!self || self->kind != CM_TOKEN_UNIT)
        return false;
    cm_surface own = {self->at.x, self->at.z, position_layer(g->map, self->at)};
    return own.layer >= 0 &&
           pose_resting(g->map, cm_token_walker(self), own, &pose) == CM_REASON_VALID &&
           region_holds(pose.box.region, at.x, at.z) &&
           pose.layers[(at.z - own.z) * pose.box.region.width + at.x - own.x] == at.layer;
}

bool plain_zone_has(const plain_graph *g, const cm_zone *zone, int32_t x, int32_t z, double feet)
{
    const cm_token *self = g->options.unit ? cm_map_find_token(g->map, g->options.unit) : NULL;
    if (zone->teams.count && !plain_listed(zone->teams, self ? self->team : g->options.as_team))
        return false;
    return feet >= zone->bottom - GIVE && feet < zone->top && cm_zone_covers(zone, x, z);
}

plain_footing plain_footing_on(const plain_graph *g, cm_surface at)
{
    const cm_walker *w = &g->walker;
    const cm_layer *layer = cm_map_layer(g->map, at), *over = layer_over(g, at);
    const cm_material *material = cm_map_material(g->map, layer->type);
    plain_footing made = {.cost = material->cost};
    for (size_t i = 0; i < w->costs.count; i++)
        if (same(w->costs.items[i].material, material->name))
            made.cost = w->costs.items[i].cost;
    made.deep = material->state == CM_STATE_FLUID &&
                plain_middle(layer->top) - plain_middle(layer->bottom) > w->wade_depth + GIVE;
    made.swims = made.deep && w->swim.enabled && !material->hazard;
    made.cost = made.swims ? w->swim.cost : made.cost;
    made.bears = made.swims || (made.cost > 0 && !made.deep);
    for (int c = 0; c < 4; c++) {
        made.bears &= fabs((double)layer->top[c] - layer->top[(c + 1) % 4]) <=
                      w->max_slope * cm_map_rules(g->map)->cell + GIVE;
        made.low |= over && (double)over->bottom[c] - layer->top[c] < w->height - GIVE;
    }
    return made;
}

/* 0 where it cannot stand. */
static double multiplier_on(const plain_graph *g, cm_surface at, plain_place *place)
{
    const cm_layer *layer = cm_map_layer(g->map, at);
    const cm_zone *zone;
    plain_footing footing = plain_footing_on(g, at);
    double cost = footing.cost, feet = plain_middle(layer->top);
    bool stranded = !footing.bears || !doors_allow(g, at, feet);
    if (footing.low || !plain_options_allow(g, at) || (stranded && !is_under_unit(g, at)))
        return 0;
    place->no_stop |= stranded;
    place->swims |= footing.swims;
    place->hazard |= cm_map_material(g->map, layer->type)->hazard || surface_is_burning(g->map, at);
    cost = cost > 0 ? cost : 1;
    for (size_t i = 0; (zone = cm_map_zone(g->map, i)); i++)
        if (plain_zone_has(g, zone, at.x, at.z, feet)) {
            cost *= zone->cost;
            place->hazard |= zone->hazard;
        }
    return cost;
}

static bool linked(const plain_graph *g, cm_surface a, cm_surface b)
{
    return climb_between(g, a, b) + climb_between(g, b, a) < INFINITY;
}

static bool find_under(const plain_graph *g, plain_place *place, int i)
{
    int size = g->walker.size;
    cm_surface at = {place->at.x + i % size, place->at.z + i / size, i ? 0 : place->at.layer};
    for (; cm_map_layer(g->map, at); at.layer++)
        if ((i % size == 0 || linked(g, place->under[i - 1], at)) &&
            (i < size || linked(g, place->under[i - size], at))) {
            place->under[i] = at;
            return true;
        }
    return false;
}

void plain_meet_units(const plain_graph *g, plain_place *place, body_box body, double passed)
{
    const cm_token *self = g->options.unit ? cm_map_find_token(g->map, g->options.unit) : NULL;
    const cm_token *other;
    for (size_t i = 0; (other = cm_map_token(g->map, i)); i++) {
        if (other == self || other->kind != CM_TOKEN_UNIT ||
            unit_box(g->map, (const token *)other).low <= passed + GIVE ||
            (g->options.as_team && other->detection == CM_DETECTION_HIDDEN &&
             !same(other->team, g->options.as_team)) ||
            !boxes_overlap(body, unit_box(g->map, (const token *)other)))
            continue;
        if (g->walker.passes_team && self && same(self->team, other->team))
            place->no_stop = true;
        else
            place->taken = true;
    }
}

bool plain_is_barred(const plain_graph *g, const plain_place *place, body_box body)
{
    const cm_aperture *door;
    const cm_zone *zone;
    bool barred = false;
    for (size_t i = 0; (door = cm_map_aperture(g->map, i)); i++)
        barred |= door->closed && !line_is_given(door->line) &&
                  regions_meet(door->region, body.region) &&
                  body.low < door->y + door->height - GIVE && body.high > door->y + GIVE;
    for (const plain_wall *wall = g->walls.items; wall < vec_end(&g->walls); wall++)
        barred |= wall->door && wall->door->closed && body.low < wall->top - GIVE &&
                  body.high > wall->bottom + GIVE &&
                  plain_wall_is_swept(*wall, place->at, g->walker.size, 0, 0);
    for (size_t i = 0; (zone = cm_map_zone(g->map, i)); i++)
        for (int n = 0; n < g->walker.size * g->walker.size; n++)
            barred |= zone->no_stop &&
                      plain_zone_has(g, zone, place->under[n].x, place->under[n].z, body.low);
    return barred;
}

static bool is_across(const plain_graph *g, const plain_wall *wall, const plain_place *place)
{
    if (!plain_wall_is_swept(*wall, place->at, g->walker.size, 0, 0))
        return false;
    for (int i = 0; i < g->walker.size * g->walker.size; i++) {
        double feet = plain_middle(cm_map_layer(g->map, place->under[i])->top);
        if (feet < wall->top - GIVE && feet + g->walker.height > wall->bottom + GIVE &&
            plain_wall_is_in(*wall, place->under[i].x, place->under[i].z))
            return true;
    }
    return false;
}

static bool is_wall(const plain_graph *g, const plain_wall *wall)
{
    return !wall->door || plain_stays_shut(g, wall->door);
}

static void try_standing(const plain_graph *g, plain_place *place)
{
    int size = g->walker.size;
    body_box body = {{place->at.x, place->at.z, size, size}, INFINITY, 0};
    CHECK((place->under = calloc((size_t)size * (size_t)size, sizeof *place->under)));
    for (int i = 0; i < size * size; i++) {
        double multiplier = find_under(g, place, i) ? multiplier_on(g, place->under[i], place) : 0;
        if (multiplier == 0)
            return;
        double feet = plain_middle(cm_map_layer(g->map, place->under[i])->top);
        place->multiplier = fmax(place->multiplier, multiplier);
        body.low = fmin(body.low, feet);
        body.high = fmax(body.high, feet + g->walker.height);
    }
    plain_meet_units(g, place, body, -INFINITY);
    place->no_stop |= plain_is_barred(g, place, body);
    place->stands = place->passes = !place->taken;
    for (const plain_wall *wall = g->walls.items; wall < vec_end(&g->walls); wall++)
        if (is_wall(g, wall) && is_across(g, wall, place))
            place->stands = place->taken = false;
}

/* ---- Steps ---- */

static double sideways(const plain_graph *g, const plain_place *from, const plain_place *to)
{
    double climb = from->passes && to->passes ? 0 : INFINITY;
    for (int i = 0; climb < INFINITY && i < g->walker.size * g->walker.size; i++)
        climb = fmax(climb, climb_between(g, from->under[i], to->under[i]));
    return climb;
}

/* The places of one column that a side step reaches, and the climb to each. */
typedef struct side_steps {
    size_t count;
    const plain_place *places[CM_MAX_LAYERS];
    double climbs[CM_MAX_LAYERS];
} side_steps;

static void list_side_steps(const plain_graph *g, const plain_place *from, int dx, int dz,
                            side_steps *found)
{
    found->count = 0;
    for (cm_surface at = {from->at.x + dx, from->at.z + dz, 0}; cm_map_layer(g->map, at);
         at.layer++) {
        double climb = sideways(g, from, plain_at(g, at));
        if (climb < INFINITY) {
            found->places[found->count] = plain_at(g, at);
            found->climbs[found->count++] = climb;
        }
    }
}

static double through(const plain_graph *g, const side_steps *first, const plain_place *to)
{
    double least = INFINITY;
    for (size_t i = 0; i < first->count; i++)
        least = fmin(least, first->climbs[i] + sideways(g, first->places[i], to));
    return least;
}

typedef struct plain_band {
    double bottom, top;
} plain_band;

/* The heights, where the step changes column, of the walls on one column's line. */
static size_t walls_met(const plain_graph *g, const plain_place *from, cm_surface a, cm_surface b,
                        plain_band bands[64])
{
    size_t count = 0;
    for (const plain_wall *wall = g->walls.items; wall < vec_end(&g->walls); wall++) {
        bool narrow = wall->door && !wall->door->wall && g->walker.width > wall->door->width + GIVE;
        double share = plain_wall_crossing(*wall, a, b);
        if (isnan(share) || !(is_wall(g, wall) || (narrow && !is_across(g, wall, from))))
            continue;
        const float *ground = cm_map_layer(g->map, share < 0.5 ? a : b)->top;
        int way = share < 0.5 ? 1 : -1;
        double lift =
            fabs(1 - 2 * share) *
            (plain_toward(ground, way * (b.x - a.x), way * (b.z - a.z)) - plain_middle(ground));
        CHECK(count < 64);
        bands[count++] = (plain_band){wall->bottom + lift, wall->top + lift};
    }
    return count;
}

/* The climb over them; INFINITY if there is no way. */
static double climb_over(const plain_graph *g, const plain_place *from, cm_surface a, cm_surface b)
{
    const cm_walker *w = &g->walker;
    plain_band bands[64];
    size_t count = walls_met(g, from, a, b, bands);
    int dx = b.x - a.x, dz = b.z - a.z;
    double start = plain_toward(cm_map_layer(g->map, a)->top, dx, dz),
           end = plain_toward(cm_map_layer(g->map, b)->top, -dx, -dz), feet = fmax(start, end);
    for (size_t pass = 0; pass < count; pass++) {
        double was = feet;
        for (size_t i = 0; i < count; i++)
            if (was < bands[i].top - GIVE && was + w->height > bands[i].bottom + GIVE)
                feet = fmax(feet, bands[i].top);
    }
    if (feet == fmax(start, end))
        return 0;
    if (feet - start > w->step_ceiling + GIVE || feet - end > w->max_drop + GIVE ||
        fmin(ceiling(g, a, dx, dz), ceiling(g, b, -dx, -dz)) - feet < w->height - GIVE)
        return INFINITY;
    return feet - start > w->free_step + GIVE ? w->climb_cost * (feet - start) : 0;
}

double plain_length_out(const plain_graph *g, const plain_place *place, int dx, int dz)
{
    double half = cm_map_rules(g->map)->cell / 2, longest = 0;
    for (int i = 0; i < g->walker.size * g->walker.size; i++) {
        const float *top = cm_map_layer(g->map, place->under[i])->top;
        longest = fmax(longest, hypot(hypot(dx * half, dz * half),
                                      plain_toward(top, dx, dz) - plain_middle(top)));
    }
    if (g->walker.metric == CM_METRIC_ALTERNATING) /* its totals are left unrounded */
        return dx && dz ? 1.5 * half : half;
    return g->walker.metric == CM_METRIC_TILES ? half : longest;
}

double plain_toll(const plain_graph *g, const plain_place *to)
{
    return to->hazard ? g->walker.hazard_cost : 0;
}

bool plain_uses(const plain_graph *g, cm_mode mode)
{
    const cm_walker *w = &g->walker;
    const bool has[] = {
        true, w->jump.enabled, w->vault.enabled, w->climb.enabled, w->swim.enabled, w->fly.enabled};
    return has[mode] && (!g->options.mode || same(g->options.mode, cm_mode_name(mode)));
}

static void add_steps(const plain_graph *g, plain_place *from, int dx, int dz)
{
    side_steps by_x, by_z;
    if (dx && dz) {
        list_side_steps(g, from, dx, 0, &by_x);
        list_side_steps(g, from, 0, dz, &by_z);
    }
    for (cm_surface at = {from->at.x + dx, from->at.z + dz, 0}; cm_map_layer(g->map, at);
         at.layer++) {
        const plain_place *to = plain_at(g, at);
        double climb =
            dx && dz ? fmax(through(g, &by_x, to), through(g, &by_z, to)) : sideways(g, from, to);
        for (int i = 0; climb < INFINITY && i < g->walker.size * g->walker.size; i++)
            climb = fmax(climb, climb_over(g, from, from->under[i], to->under[i]));
        cm_mode mode = from->swims || to->swims ? CM_MODE_SWIM : CM_MODE_WALK;
        if (climb == INFINITY || !to->stands || !plain_uses(g, mode))
            continue;
        double out = plain_length_out(g, from, dx, dz), in = plain_length_out(g, to, -dx, -dz);
        CHECK(vec_push(&from->steps, (plain_step){(size_t)(to - g->places.items),
                                                  climb + from->multiplier * out +
                                                      to->multiplier * in + plain_toll(g, to),
                                                  out + in, .mode = mode}));
    }
}

static void add_link(const plain_graph *g, const cm_link *link, cm_position a, cm_position b)
{
    plain_place *from = plain_at(g, (cm_surface){a.x, a.z, position_layer(g->map, a)}),
                *to = plain_at(g, (cm_surface){b.x, b.z, position_layer(g->map, b)});
    double length = hypot(hypot(a.x - b.x, a.z - b.z) * cm_map_rules(g->map)->cell, a.y - b.y);
    if (from->stands && to->stands)
        CHECK(vec_push(&from->steps,
                       (plain_step){(size_t)(to - g->places.items), link->cost + plain_toll(g, to),
                                    length, .link = link}));
}

static void add_links(const plain_graph *g)
{
    cm_names tags = g->walker.links;
    const cm_link *link;
    for (size_t i = 0; (link = cm_map_link(g->map, i)); i++) {
        if (tags.count && !plain_listed(tags, link->tag) && !plain_listed(tags, "all"))
            continue;
        if (!plain_uses(g, CM_MODE_WALK) || (link->size && link->size < g->walker.size))
            continue;
        if (closed_door_across(g->map, link, &g->walker,
                               (door_keys){.team = has_side(g) ? NO_TEAM : NULL}))
            continue;
        add_link(g, link, link->from, link->to);
        if (!link->one_way && (link->from.x != link->to.x || link->from.z != link->to.z ||
                               link->from.y != link->to.y))
            add_link(g, link, link->to, link->from);
    }
}

/* ---- The graph ---- */

static void add_places(plain_graph *g)
{
    int32_t width = cm_map_header(g->map)->width, columns = width * cm_map_header(g->map)->height;
    g->first = calloc((size_t)columns, sizeof *g->first);
    CHECK(g->first);
    for (int32_t i = 0; i < columns; i++) {
        g->first[i] = g->places.count;
        for (cm_surface at = {i % width, i / width, 0}; cm_map_layer(g->map, at); at.layer++) {
            plain_place place = {.at = at};
            try_standing(g, &place);
            CHECK(vec_push(&g->places, place));
        }
        for (int32_t level = 0; level < g->levels; level++)
            CHECK(vec_push(&g->places,
                           (plain_place){.at = cm_air_place(i % width, i / width,
                                                            level * cm_map_rules(g->map)->cell)}));
    }
}

double plain_highest(const cm_map *map)
{
    const cm_layer *layer;
    double highest = 0;
    for (int32_t i = 0; i < map->header.width * map->header.height; i++)
        for (cm_surface at = {i % map->header.width, i / map->header.width, 0};
             (layer = cm_map_layer(map, at)); at.layer++)
            highest = fmax(highest, face_highest(layer->top));
    return highest;
}

plain_graph plain_build(const cm_map *map, const cm_walker *walker, const cm_route_options *options)
{
    plain_graph g = {.map = map, .walker = *walker, .walls = plain_walls_of(map)};
    CHECK(walker->size >= 1 && walker->size <= CM_MAX_FOOTPRINT);
    if (options)
        g.options = *options;
    if (plain_uses(&g, CM_MODE_FLY))
        g.levels =
            (int32_t)((plain_highest(map) + walker->fly.ceiling + GIVE) / cm_map_rules(map)->cell) +
            1 + LEVELS_OVER_CEILING;
    add_places(&g);
    for (size_t i = 0; i < g.places.count; i++)
        for (int n = 0; n < 9 && g.places.items[i].stands; n++)
            if (n != 4 && (n % 2 || walker->neighbours == 8))
                add_steps(&g, &g.places.items[i], n % 3 - 1, n / 3 - 1);
    add_links(&g);
    return g;
}

void plain_free(plain_graph *graph)
{
    for (size_t i = 0; i < graph->places.count; i++) {
        free(graph->places.items[i].under);
        free(graph->places.items[i].steps.items);
    }
    free(graph->places.items);
    free(graph->first);
    free(graph->walls.items);
}

plain_place *plain_at(const plain_graph *graph, cm_surface at)
{
    if (is_air(at)) {
        double cell = cm_map_rules(graph->map)->cell, level = round(cm_air_height(at) / cell);
        CHECK(level < graph->levels && (float)(level * cell) == cm_air_height(at));
        at.layer = (int32_t)map_column(graph->map, at.x, at.z).count + (int32_t)level;
    } else {
        CHECK(at.layer >= 0 && cm_map_layer(graph->map, at));
    }
    size_t first = graph->first[at.z * cm_map_header(graph->map)->width + at.x];
    return &graph->places.items[first + (size_t)at.layer];
}

/* Improves on the ties of the places one cheapest step away. Gives whether it did. */
static bool break_ties(plain_graph *graph, const plain_place *here)
{
    bool improved = false;
    for (size_t i = 0; here->plan < INFINITY && i < here->steps.count; i++) {
        plain_place *next = &graph->places.items[here->steps.items[i].to];
        int hazards = here->hazards + next->hazard;
        double plan = here->plan + hypot(next->at.x - here->at.x, next->at.z - here->at.z);
        if (here->cost + here->steps.items[i].cost > next->cost + 1e-12 ||
            (next->plan < INFINITY &&
             (hazards == next->hazards ? plan >= next->plan : hazards > next->hazards)))
            continue;
        next->hazards = hazards;
        next->plan = plan;
        improved = true;
    }
    return improved;
}

static void find_costs(plain_graph *graph, cm_surface from)
{
    VEC(plain_place *) open = {0};
    for (size_t i = 0; i < graph->places.count; i++)
        graph->places.items[i].cost = INFINITY;
    plain_at(graph, from)->cost = 0;
    CHECK(vec_push(&open, plain_at(graph, from)));
    while (open.count) {
        size_t best = 0;
        for (size_t i = 1; i < open.count; i++)
            best = open.items[i]->cost < open.items[best]->cost ? i : best;
        const plain_place *here = open.items[best];
        open.items[best] = open.items[--open.count];
        if (here->halts && here != plain_at(graph, from))
            continue;
        for (size_t i = 0; i < here->steps.count; i++) {
            plain_place *next = &graph->places.items[here->steps.items[i].to];
            if (next->cost == INFINITY)
                CHECK(vec_push(&open, next));
            next->cost = fmin(next->cost, here->cost + here->steps.items[i].cost);
        }
    }
    free(open.items);
}

void plain_search(plain_graph *graph, cm_surface from)
{
    find_costs(graph, from);
    for (size_t i = 0; i < graph->places.count; i++)
        graph->places.items[i].plan = INFINITY;
    plain_at(graph, from)->plan = plain_at(graph, from)->hazards = 0;
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i < graph->places.count; i++)
            if (!graph->places.items[i].halts || &graph->places.items[i] == plain_at(graph, from))
                improved |= break_ties(graph, &graph->places.items[i]);
    }
}
