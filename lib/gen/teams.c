/* The teams stage: spawns for two teams at opposite ends, chosen by routes and sight on the
 * finished map. */
#include "base/number.h"
#include "gen/dice.h"
#include "gen/footing.h"
#include "gen/stage.h"

#include <math.h>
#include <stdlib.h>

#define END_SHARE 0.15  /* of the land's length, in which a team starts */
#define END_GROWTH 0.02 /* what each round that fails adds to that */

enum {
    MOST_MEMBERS = 16,
    CAMPS = 24,       /* compared at each end, in one round */
    ROUNDS = 12,      /* before giving up */
    TRIES = 20,       /* for each camp */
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
    FIELD(team_settings, fairness, FIELD_REAL, .max = 1e6),
    FIELD(team_settings, hidden, FIELD_BOOL),
};
static const team_settings default_teams = {.size = 4, .fairness = 1, .hidden = true};
static const form team_form = {FORM("teams", team_settings, team_fields),
                               .defaults = &default_teams, .check = check_teams};

/* Where one team might start. The first member leads. */
typedef struct camp {
    cm_surface members[MOST_MEMBERS];
    double cost; /* of the leader's route to the middle */
    double y;
} camp;

typedef struct muster {
    const land *land;
    const team_settings *settings;
    dice dice;
    cm_router *router;
    cm_tracer *tracer;
    cm_error *error;
    cm_region dry; /* holds all the open ground */
    cm_surface middle;
    camp camps[2][CAMPS];
    size_t counts[2];
    bool camped[2], fair; /* what any round has found, to explain a failure */
    const camp *chosen[2];
} muster;

/* Dry, and with room for the default walker. */
static bool find_open_ground(const land *land, int32_t x, int32_t z, cm_surface *at)
{
    if (!plot_bears(land, x, z) || land_plot(land, x, z)->water > 0)
        return false;
    stack stack = map_column(land->map, x, z);
    *at = (cm_surface){x, z, stack_layer_at(stack, face_centre(land_plot(land, x, z)->top))};
    return at->layer >= 0 && footing_on(land->map, cm_map_walker(land->map), stack,
                                        (size_t)at->layer) == CM_REASON_VALID;
}

static cm_status find_middle(muster *muster)
{
    const land *land = muster->land;
    int64_t nearest = INT64_MAX;
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++) {
            int64_t dx = 2 * x + 1 - land->width, dz = 2 * z + 1 - land->height;
            cm_surface at;
            if (!find_open_ground(land, x, z, &at))
                continue;
            muster->dry = region_union(muster->dry, (cm_region){x, z, 1, 1});
            if (dx * dx + dz * dz < nearest) {
                nearest = dx * dx + dz * dz;
                muster->middle = at;
            }
        }
    return nearest < INT64_MAX ? CM_OK
                               : fail(muster->error, CM_REFUSED, "there is no dry, open ground");
}

/* INFINITY if there is no route, or a wide walker does not fit at one end. */
static cm_status measure(const muster *muster, cm_surface from, cm_surface to, double *cost)
{
    const cm_route *route;
    cm_status status = cm_router_measure(muster->router, from, to, &route, muster->error);
    *cost = status == CM_OK && route->reason == CM_REASON_VALID ? route->cost : INFINITY;
    return status == CM_INVALID ? CM_OK : status;
}

/* Whether a place is within `limit` of another, both ways. `cost` is that of the way there. */
static cm_status is_within(const muster *muster, cm_surface from, cm_surface to, double limit,
                           double *cost, bool *within)
{
    double back = INFINITY;
    TRY(measure(muster, from, to, cost));
    if (*cost < limit)
        TRY(measure(muster, to, from, &back));
    *within = back < limit;
    return CM_OK;
}

/* Members stand a body's width apart, in rings round the leader and a short walk from it. */
static cm_status gather(const muster *muster, camp *camp, bool *complete)
{
    const cm_map *map = muster->land->map;
    int32_t count = 1, size = muster->settings->size, rings = size > 6 ? 3 : 2;
    int32_t pitch = MAX(cm_map_walker(map)->size, walker_least_size(map, cm_map_walker(map)));
    for (int32_t ring = 1; ring <= rings; ring++)
        for (int32_t i = 0; i < (2 * ring + 1) * (2 * ring + 1) && count < size; i++) {
            int32_t dx = i % (2 * ring + 1) - ring, dz = i / (2 * ring + 1) - ring;
            cm_surface *at = &camp->members[count];
            double cost;
            bool near;
            if (MAX(abs(dx), abs(dz)) < ring || (dx + dz) % 2 ||
                !find_open_ground(muster->land, camp->members[0].x + dx * pitch,
                                  camp->members[0].z + dz * pitch, at))
                continue;
            TRY(is_within(muster, *at, camp->members[0], 3 * ring * pitch * map->rules->cell, &cost,
                          &near));
            count += near;
        }
    *complete = count == size;
    return CM_OK;
}

/* Tries a place at one end of the land's length, away from its sides. */
static cm_status try_camp(muster *muster, int end, double share)
{
    cm_region dry = muster->dry;
    bool along_x = muster->land->width >= muster->land->height, suits;
    int32_t length = along_x ? dry.width : dry.height, breadth = along_x ? dry.height : dry.width;
    int32_t along =
        dice_between(&muster->dice, length > 12, MAX(length > 12, (int32_t)(length * share)));
    int32_t across = dice_between(&muster->dice, breadth / 6, breadth - 1 - breadth / 6);
    along = end ? length - 1 - along : along;
    camp *camp = &muster->camps[end][muster->counts[end]];
    if (!find_open_ground(muster->land, dry.x + (along_x ? along : across),
                          dry.z + (along_x ? across : along), camp->members))
        return CM_OK;
    camp->y = surface_position(muster->land->map, camp->members[0]).y;
    TRY(gather(muster, camp, &suits));
    if (suits)
        TRY(is_within(muster, camp->members[0], muster->middle, INFINITY, &camp->cost, &suits));
    muster->counts[end] += suits;
    muster->camped[end] |= suits;
    return CM_OK;
}

/* Whether no member of one camp has better than a glimpse of any member of the other. */
static cm_status is_hidden(const muster *muster, const camp *from, const camp *to, bool *hidden)
{
    cm_subject viewer, target;
    cm_subject_init(&viewer, sizeof viewer);
    target = viewer;
    int32_t size = muster->settings->size;
    for (int32_t i = 0; *hidden && i < size * size; i++) {
        const cm_look *look;
        viewer.at = from->members[i / size];
        target.at = to->members[i % size];
        TRY(cm_tracer_look(muster->tracer, &viewer, &target, 0, &look, muster->error));
        *hidden = look->sight >= CM_SIGHT_HEAVILY_OBSCURED;
    }
    return CM_OK;
}

static bool camps_overlap(const muster *muster, const camp *a, const camp *b)
{
    int32_t size = muster->settings->size;
    for (int32_t i = 0; i < size * size; i++)
        if (a->members[i / size].x == b->members[i % size].x &&
            a->members[i / size].z == b->members[i % size].z)
            return true;
    return false;
}

/* Of the pairs that will do, chooses the most alike in cost and height. */
static cm_status choose_pair(muster *muster)
{
    double best = INFINITY;
    for (const camp *a = muster->camps[0]; a < muster->camps[0] + muster->counts[0]; a++)
        for (const camp *b = muster->camps[1]; b < muster->camps[1] + muster->counts[1]; b++) {
            double odds = fabs(a->cost - b->cost), unlike = odds + fabs(a->y - b->y);
            bool hidden = true;
            if (odds > muster->settings->fairness || unlike >= best || camps_overlap(muster, a, b))
                continue;
            muster->fair = true;
            if (muster->settings->hidden) {
                TRY(is_hidden(muster, a, b, &hidden));
                TRY(is_hidden(muster, b, a, &hidden));
            }
            if (hidden) {
                best = unlike;
                muster->chosen[0] = a;
                muster->chosen[1] = b;
            }
        }
    return CM_OK;
}

static cm_status explain_failure(const muster *muster)
{
    if (!muster->camped[0] || !muster->camped[1])
        return fail(muster->error, CM_REFUSED,
                    "one end of the map has no open ground for a team of %d with a way to the "
                    "middle, %d,%d, and back",
                    muster->settings->size, muster->middle.x, muster->middle.z);
    if (!muster->fair)
        return fail(muster->error, CM_REFUSED,
                    "no starts at the two ends are within %s of each other in cost to the middle; "
                    "raise fairness, or the map's size",
                    REAL(muster->settings->fairness));
    return fail(muster->error, CM_REFUSED,
                "every fair pair of starts is in plain sight; the map needs more size, height or "
                "cover, or hidden: false");
}

/* The very centre may lie on one team's side of a cliff. */
static void move_middle(muster *muster)
{
    const land *land = muster->land;
    int32_t x = land->width / 2 + dice_between(&muster->dice, -land->width / 8, land->width / 8);
    int32_t z = land->height / 2 + dice_between(&muster->dice, -land->height / 8, land->height / 8);
    cm_surface at;
    if (find_open_ground(land, x, z, &at))
        muster->middle = at;
}

static cm_status choose_camps(muster *muster)
{
    TRY(cm_router_new(muster->land->map, NULL, &muster->router, muster->error));
    TRY(cm_tracer_new(muster->land->map, &muster->tracer, muster->error));
    TRY(find_middle(muster));
    for (int round = 0; round < ROUNDS && !muster->chosen[0]; round++) {
        if (round > 1)
            move_middle(muster);
        for (int end = 0; end < 2; end++) {
            muster->counts[end] = 0;
            for (int i = 0; i < CAMPS * TRIES && muster->counts[end] < CAMPS; i++)
                TRY(try_camp(muster, end, END_SHARE + round * END_GROWTH));
        }
        TRY(choose_pair(muster));
    }
    return muster->chosen[0] ? CM_OK : explain_failure(muster);
}

static cm_status add_spawn(const muster *muster, cm_surface at, const char *label, const char *team)
{
    cm_map *map = muster->land->map;
    cm_spawn spawn = {(int32_t)map_record_count(map, RECORD_SPAWN), at, label, team};
    return map_add_record(map, RECORD_SPAWN, &spawn, muster->error);
}

/* The teams take turns, so that any even number of the first spawns is a match. */
static cm_status add_spawns(const muster *muster)
{
    static const char *const usual_names[] = {"red", "blue"};
    const team_settings *settings = muster->settings;
    for (int32_t i = 0; i < 2 * settings->size; i++) {
        const char *team = (settings->names.count ? settings->names.items : usual_names)[i % 2];
        char label[LONGEST_NAME + 16];
        (void)snprintf(label, sizeof label, "%s-%d", team, i / 2 + 1);
        TRY(add_spawn(muster, muster->chosen[i % 2]->members[i / 2], label, team));
    }
    return add_spawn(muster, muster->middle, "middle", NULL);
}

static cm_status build_teams(land *land, const void *settings, cm_error *error)
{
    muster muster = {land, settings, {land->seed}, .error = error};
    cm_status status = choose_camps(&muster);
    cm_router_free(muster.router);
    cm_tracer_free(muster.tracer);
    return status == CM_OK ? add_spawns(&muster) : status;
}

const stage teams_stage = {"teams", ITEM(team_settings, FIELD_STRUCT, .form = &team_form),
                           .build = build_teams};
