/* The teams stage: spawns for two teams at opposite ends. It samples starts at each end of the
 * finished map, and takes the pair out of each other's sight that is most alike in height and in
 * the cost of a route to the middle. */
#include "base/number.h"
#include "gen/random.h"
#include "gen/recipe.h"
#include "gen/walkability.h"

#include <stdlib.h>

#define END_SHARE 0.15  /* of the land's length, in which a team starts */
#define END_GROWTH 0.02 /* what each round that fails adds to that */

enum {
    MOST_MEMBERS = 16,
    STARTS = 24,      /* compared at each end, in one round */
    ROUNDS = 12,      /* before giving up */
    TRIES = 20,       /* for each start */
    LONGEST_NAME = 32 /* bytes */
};

typedef struct team_settings {
    LIST_OF(const char *) names;
    int32_t size;
    double fairness;
    bool hidden;
} team_settings;

static const char *check_teams(const void *value)
{
    const team_settings *settings = value;
    if (!settings->names.count)
        return NULL;
    if (settings->names.count != 2 || !strcmp(settings->names.items[0], settings->names.items[1]))
        return "names must hold two different names";
    bool fit = strlen(settings->names.items[0]) <= LONGEST_NAME &&
               strlen(settings->names.items[1]) <= LONGEST_NAME;
    return fit ? NULL : "a team's name has 32 bytes at most";
}

static const field team_fields[] = {
    FIELD(team_settings, names, FIELD_LIST, .item = ITEM(char *, FIELD_LABEL)),
    FIELD(team_settings, size, FIELD_INT, .min = 1, .max = MOST_MEMBERS),
    FIELD(team_settings, fairness, FIELD_REAL, IN_METRES, .max = 1e6),
    FIELD(team_settings, hidden, FIELD_BOOL),
};
static const team_settings default_teams = {.size = 4, .fairness = 1, .hidden = true};
static const form team_form = {FORM("teams", team_settings, team_fields),
                               .defaults = &default_teams, .check = check_teams};

/* Where one team might start. The first member leads. */
typedef struct team_start {
    cm_surface members[MOST_MEMBERS];
    double cost; /* of the leader's route to the middle */
    double y;
} team_start;

typedef struct spawn_search {
    const land *land;
    const team_settings *settings;
    rng rng;
    cm_router *router;
    cm_tracer *tracer;
    cm_error *error;
    cm_region dry; /* holds all the open ground */
    cm_surface middle;
    team_start starts[2][STARTS];
    size_t counts[2];
    bool found[2], fair; /* what any round has found, to explain a failure */
    const team_start *chosen[2];
} spawn_search;

/* Dry, and with room for the default walker. */
static bool find_open_ground(const land *land, int32_t x, int32_t z, cm_surface *at)
{
    if (!cell_is_walkable(land, x, z) || land_at(land, x, z)->water > 0)
        return false;
    stack stack = map_column(land->map, x, z);
    *at = (cm_surface){x, z, stack_layer_at(stack, face_centre(land_at(land, x, z)->top))};
    return at->layer >= 0 && footing_on(land->map, cm_map_walker(land->map), stack,
                                        (size_t)at->layer) == CM_REASON_VALID;
}

static cm_status find_middle(spawn_search *search)
{
    const land *land = search->land;
    int64_t nearest = INT64_MAX;
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++) {
            int64_t dx = 2 * x + 1 - land->width, dz = 2 * z + 1 - land->height;
            cm_surface at;
            if (!find_open_ground(land, x, z, &at))
                continue;
            search->dry = region_union(search->dry, (cm_region){x, z, 1, 1});
            if (dx * dx + dz * dz < nearest) {
                nearest = dx * dx + dz * dz;
                search->middle = at;
            }
        }
    return nearest < INT64_MAX ? CM_OK
                               : fail(search->error, CM_REFUSED, "there is no dry, open ground");
}

/* INFINITY if there is no route, or a wide walker does not fit at one end. */
static cm_status route_cost(const spawn_search *search, cm_surface from, cm_surface to,
                            double *cost)
{
    const cm_route *route;
    cm_status status = cm_router_measure(search->router, from, to, &route, search->error);
    *cost = status == CM_OK && route->reason == CM_REASON_VALID ? route->cost : INFINITY;
    return status == CM_INVALID ? CM_OK : status;
}

/* The cost of the way there, if both that and the way back are under `limit`; or INFINITY. */
static cm_status two_way_cost(const spawn_search *search, cm_surface from, cm_surface to,
                              double limit, double *cost)
{
    double back = INFINITY;
    TRY(route_cost(search, from, to, cost));
    if (*cost < limit)
        TRY(route_cost(search, to, from, &back));
    *cost = back < limit ? *cost : INFINITY;
    return CM_OK;
}

/* Members stand a body's width apart, in rings round the leader and a short walk from it. */
static cm_status place_members(const spawn_search *search, team_start *start, bool *complete)
{
    const cm_map *map = search->land->map;
    int32_t count = 1, size = search->settings->size, rings = size > 6 ? 3 : 2;
    int32_t pitch = MAX(cm_map_walker(map)->size, walker_least_size(map, cm_map_walker(map)));
    for (int32_t ring = 1; ring <= rings; ring++)
        for (int32_t i = 0; i < (2 * ring + 1) * (2 * ring + 1) && count < size; i++) {
            int32_t dx = i % (2 * ring + 1) - ring, dz = i / (2 * ring + 1) - ring;
            cm_surface *at = &start->members[count];
            double cost;
            if (MAX(abs(dx), abs(dz)) < ring || (dx + dz) % 2 ||
                !find_open_ground(search->land, start->members[0].x + dx * pitch,
                                  start->members[0].z + dz * pitch, at))
                continue;
            TRY(two_way_cost(search, *at, start->members[0], 3 * ring * pitch * map->rules->cell,
                             &cost));
            count += cost < INFINITY;
        }
    *complete = count == size;
    return CM_OK;
}

/* Tries a place at one end of the land's length, away from its sides. */
static cm_status try_start(spawn_search *search, int end, double share)
{
    cm_region dry = search->dry;
    bool along_x = search->land->width >= search->land->height, complete;
    int32_t length = along_x ? dry.width : dry.height, breadth = along_x ? dry.height : dry.width;
    int32_t along =
        rng_between(&search->rng, length > 12, MAX(length > 12, (int32_t)(length * share)));
    int32_t across = rng_between(&search->rng, breadth / 6, breadth - 1 - breadth / 6);
    along = end ? length - 1 - along : along;
    team_start *start = &search->starts[end][search->counts[end]];
    if (!find_open_ground(search->land, dry.x + (along_x ? along : across),
                          dry.z + (along_x ? across : along), start->members))
        return CM_OK;
    start->y = surface_position(search->land->map, start->members[0]).y;
    TRY(place_members(search, start, &complete));
    if (!complete)
        return CM_OK;
    TRY(two_way_cost(search, start->members[0], search->middle, INFINITY, &start->cost));
    search->counts[end] += start->cost < INFINITY;
    search->found[end] |= start->cost < INFINITY;
    return CM_OK;
}

/* Whether no member of one start has better than a glimpse of any member of the other. */
static cm_status is_out_of_sight(const spawn_search *search, const team_start *from,
                                 const team_start *to, bool *hidden)
{
    cm_subject viewer, target;
    cm_subject_init(&viewer, sizeof viewer);
    target = viewer;
    int32_t size = search->settings->size;
    for (int32_t i = 0; *hidden && i < size * size; i++) {
        const cm_look *look;
        viewer.at = from->members[i / size];
        target.at = to->members[i % size];
        TRY(cm_tracer_look(search->tracer, &viewer, &target, 0, &look, search->error));
        *hidden = look->sight >= CM_SIGHT_HEAVILY_OBSCURED;
    }
    return CM_OK;
}

static bool starts_overlap(const spawn_search *search, const team_start *a, const team_start *b)
{
    int32_t size = search->settings->size;
    for (int32_t i = 0; i < size * size; i++)
        if (a->members[i / size].x == b->members[i % size].x &&
            a->members[i / size].z == b->members[i % size].z)
            return true;
    return false;
}

/* Of the pairs that will do, chooses the most alike in cost and height. */
static cm_status choose_pair(spawn_search *search)
{
    double best = INFINITY;
    for (const team_start *a = search->starts[0]; a < search->starts[0] + search->counts[0]; a++)
        for (const team_start *b = search->starts[1]; b < search->starts[1] + search->counts[1];
             b++) {
            double cost_gap = fabs(a->cost - b->cost), difference = cost_gap + fabs(a->y - b->y);
            bool hidden = true;
            if (cost_gap > search->settings->fairness || difference >= best ||
                starts_overlap(search, a, b))
                continue;
            search->fair = true;
            if (search->settings->hidden) {
                TRY(is_out_of_sight(search, a, b, &hidden));
                TRY(is_out_of_sight(search, b, a, &hidden));
            }
            if (hidden) {
                best = difference;
                search->chosen[0] = a;
                search->chosen[1] = b;
            }
        }
    return CM_OK;
}

static cm_status explain_failure(const spawn_search *search)
{
    if (!search->found[0] || !search->found[1])
        return fail(search->error, CM_REFUSED,
                    "one end of the map has no open ground for a team of %d with a way to the "
                    "middle, %d,%d, and back",
                    search->settings->size, search->middle.x, search->middle.z);
    if (!search->fair)
        return fail(search->error, CM_REFUSED,
                    "no starts at the two ends are within %s m of each other in cost to the "
                    "middle; raise fairness, or the map's size",
                    REAL(search->settings->fairness));
    return fail(search->error, CM_REFUSED,
                "every fair pair of starts is in plain sight; the map needs more size, height or "
                "cover, or hidden: false");
}

/* The very centre may lie on one team's side of a cliff. */
static void move_middle(spawn_search *search)
{
    const land *land = search->land;
    int32_t x = land->width / 2 + rng_between(&search->rng, -land->width / 8, land->width / 8);
    int32_t z = land->height / 2 + rng_between(&search->rng, -land->height / 8, land->height / 8);
    cm_surface at;
    if (find_open_ground(land, x, z, &at))
        search->middle = at;
}

static cm_status choose_starts(spawn_search *search)
{
    TRY(cm_router_new(search->land->map, NULL, &search->router, search->error));
    TRY(cm_tracer_new(search->land->map, &search->tracer, search->error));
    TRY(find_middle(search));
    for (int round = 0; round < ROUNDS && !search->chosen[0]; round++) {
        if (round > 1)
            move_middle(search);
        for (int end = 0; end < 2; end++) {
            search->counts[end] = 0;
            for (int i = 0; i < STARTS * TRIES && search->counts[end] < STARTS; i++)
                TRY(try_start(search, end, END_SHARE + round * END_GROWTH));
        }
        TRY(choose_pair(search));
    }
    return search->chosen[0] ? CM_OK : explain_failure(search);
}

/* The teams take turns, so that any even number of the first spawns is a match. */
static cm_status add_spawns(const spawn_search *search)
{
    static const char *const usual_names[] = {"red", "blue"};
    const team_settings *settings = search->settings;
    for (int32_t i = 0; i < 2 * settings->size; i++) {
        const char *team = (settings->names.count ? settings->names.items : usual_names)[i % 2];
        char label[LONGEST_NAME + 16];
        (void)snprintf(label, sizeof label, "%s-%d", team, i / 2 + 1);
        TRY(land_add_spawn(search->land, search->chosen[i % 2]->members[i / 2], label, team,
                           search->error));
    }
    return land_add_spawn(search->land, search->middle, "middle", NULL, search->error);
}

static cm_status build_teams(land *land, const void *settings, cm_error *error)
{
    spawn_search search = {land, settings, {land->seed}, .error = error};
    cm_status status = choose_starts(&search);
    cm_router_free(search.router);
    cm_tracer_free(search.tracer);
    return status == CM_OK ? add_spawns(&search) : status;
}

const recipe_stage teams_stage = {"teams", ITEM(team_settings, FIELD_STRUCT, .form = &team_form),
                                  .build = build_teams};
