/* A blast opens the east wall of a house in the town, and a unit on the next road east is routed
 * into the room; for 24 houses and units in turn. colmap's time is the commit's and the route's.
 * Recast's is for rebuilding the tiles that the commit changed, and finding a path with Detour.
 * Its mesh is built beforehand, as are colmap's landmarks in one row, which then repairs them. Both
 * routes must go through the hole, as neither did before. */
#include "../peers/recast_tiles.h"
#include "../support/town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    UNITS = 24,
    ROUNDS = 3,
    /* As tests/support/town.c lays them out, in columns. */
    BLOCK = 32,
    PLOT = 16,
    EAST_WALL = 13,
    MID_WALL = 9
};

typedef struct raid {
    char unit[8];
    cm_surface from, to;
    cm_point hole; /* the middle of its sill */
} raid;

typedef struct battle {
    cm_map *map;
    cm_router *router;
    recast_tiles *peer;
    raid raids[UNITS];
    cm_region changed; /* by the last commit */
} battle;

static cm_error error;

static void must(bool done, const char *what)
{
    if (!done) {
        (void)fprintf(stderr, "breach_routes: %s failed. %s\n", what, error.message);
        exit(2);
    }
}

static double microseconds(void)
{
    struct timespec now;
    must(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now) == 0, "the clock");
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void note_change(void *context, const cm_effect *effect)
{
    cm_region *all = context, more = effect->region;
    if (!effect->remesh)
        return;
    if (!all->width)
        *all = more;
    double east = fmax(all->x + all->width, more.x + more.width),
           south = fmax(all->z + all->height, more.z + more.height);
    int32_t x = (int32_t)fmin(all->x, more.x), z = (int32_t)fmin(all->z, more.z);
    *all = (cm_region){x, z, (int32_t)east - x, (int32_t)south - z};
}

static void apply(battle *battle, const char *text)
{
    cm_commit *commit;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.report = note_change;
    options.report_context = &battle->changed;
    battle->changed = (cm_region){0};
    must(cm_commit_parse(text, &commit, &error) == CM_OK &&
             cm_map_apply(battle->map, commit, &options, &error) == CM_OK,
         text);
    cm_commit_free(commit);
}

static cm_point middle_of(const cm_map *map, cm_surface at)
{
    return (cm_point){at.x + 0.5, cm_face_height(cm_map_layer(map, at)->top, 0.5, 0.5), at.z + 0.5};
}

/* Takes the first houses whose floors are about level with the ground to their east. */
static void plan_raids(battle *battle)
{
    int count = 0;
    for (int32_t z = MID_WALL; z < SIDE; z += PLOT)
        for (int32_t x = EAST_WALL; x < SIDE - BLOCK && count < UNITS; x += PLOT) {
            const cm_layer *wall = cm_map_layer(battle->map, (cm_surface){x, z, 1});
            cm_point sill = middle_of(battle->map, (cm_surface){x, z, 0}),
                     outside = middle_of(battle->map, (cm_surface){x + 1, z, 0});
            if (!wall || wall->type != CM_MATERIAL_BRICK || fabs(sill.y - outside.y) > 0.5)
                continue;
            raid *next = &battle->raids[count];
            char text[96];
            *next = (raid){.from = {(x / BLOCK + 1) * BLOCK + 1 + x / PLOT % 2, z, 0},
                           .to = {x - 3, z, 0},
                           .hole = sill};
            (void)snprintf(next->unit, sizeof next->unit, "u%d", count++);
            (void)snprintf(text, sizeof text, "{kind: place_unit, unit: %s, at: '%d,%d'}",
                           next->unit, next->from.x, z);
            apply(battle, text);
        }
    must(count == UNITS, "finding houses");
}

/* Whether a line goes westward through the three columns of the hole. */
static bool passes_hole(cm_point hole, cm_point a, cm_point b)
{
    double share = (a.x - hole.x) / (a.x - b.x);
    return a.x > hole.x && b.x <= hole.x && fabs(a.z + share * (b.z - a.z) - hole.z) < 1.5;
}

/* These two give whether the route goes through the hole. */

static bool our_route(battle *battle, const raid *raid)
{
    cm_route_options options;
    const cm_route *route = NULL;
    bool through = false;
    cm_route_options_init(&options, sizeof options);
    options.unit = raid->unit;
    must(cm_router_set_options(battle->router, &options, &error) == CM_OK &&
             cm_router_find(battle->router, raid->from, raid->to, &route, &error) == CM_OK &&
             route->reason == CM_REASON_VALID,
         "a route");
    for (size_t i = 1; i < route->count; i++) {
        cm_surface a = route->waypoints[i - 1].at, b = route->waypoints[i].at;
        through |= passes_hole(raid->hole, (cm_point){a.x + 0.5, 0, a.z + 0.5},
                               (cm_point){b.x + 0.5, 0, b.z + 0.5});
    }
    return through;
}

static bool peer_route(battle *battle, const raid *raid)
{
    const cm_point *corners;
    size_t count = recast_tiles_path(battle->peer, middle_of(battle->map, raid->from),
                                     middle_of(battle->map, raid->to), &corners);
    bool through = false;
    must(count > 0, "Detour's path");
    for (size_t i = 1; i < count; i++)
        through |= passes_hole(raid->hole, corners[i - 1], corners[i]);
    return through;
}

/* Microseconds for each raid. */
static void fight(bool prepared, double *ours, double *theirs)
{
    battle battle = {0};
    must(town_build(SIDE, &battle.map, &error) == CM_OK, "the town");
    plan_raids(&battle);
    must(cm_router_new(battle.map, NULL, &battle.router, &error) == CM_OK &&
             (!prepared || cm_router_prepare(battle.router, NULL, &error) == CM_OK),
         "preparing");
    battle.peer = recast_tiles_new(battle.map);
    for (const raid *raid = battle.raids; raid < battle.raids + UNITS; raid++)
        must(!our_route(&battle, raid) && !peer_route(&battle, raid), "going by the door");
    *ours = *theirs = 0;
    for (const raid *raid = battle.raids; raid < battle.raids + UNITS; raid++) {
        char text[128];
        (void)snprintf(
            text, sizeof text,
            "{kind: apply_damage, at: [%g,%g,%g], radius: 0.9, amount: 300, element: blast}",
            raid->hole.x + 0.7, raid->hole.y + 1.7, raid->hole.z);
        double start = microseconds();
        apply(&battle, text);
        must(our_route(&battle, raid), "our going through the hole");
        double middle = microseconds();
        recast_tiles_rebuild(battle.peer, battle.changed);
        must(peer_route(&battle, raid), "Detour's going through the hole");
        *theirs += (microseconds() - middle) / UNITS;
        *ours += (middle - start) / UNITS;
    }
    recast_tiles_free(battle.peer);
    cm_router_free(battle.router);
    cm_map_free(battle.map);
}

static void race(const char *name, bool prepared)
{
    double best_ours = INFINITY, best_theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double ours, theirs;
        fight(prepared, &ours, &theirs);
        best_ours = fmin(best_ours, ours);
        best_theirs = fmin(best_theirs, theirs);
    }
    printf("blast and route, %s : Recast\t%f\t%f\tus\t-\n", name, best_ours, best_theirs);
}

int main(void)
{
    race("with landmarks", true);
    race("without", false);
    return 0;
}
