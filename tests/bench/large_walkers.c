/* Routes for a walker of size 16 against the same for size 1, in processor time. Each is asked of a
 * fresh router, among units, on a map for which nothing is prepared. */
#include "../support/random.h"
#include "../support/text_commits.h"

#include <colmap.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    LARGE = 16,
    UNITS = 24,
    ROUTES = 8,
    ROUNDS = 3
};

typedef enum land {
    LEVEL,
    PAVED, /* and level. The heuristic is exact, so a straight route's search is narrow. */
    HILLS
} land;

static cm_error error;

static void must(bool done)
{
    if (!done) {
        (void)fprintf(stderr, "large_walkers: no route, or %s\n", error.message);
        exit(2);
    }
}

static float hill_height(int32_t x, int32_t z)
{
    return (float)(12 + 6 * sin(x / 19.0) * cos(z / 23.0) + sin(x / 5.0 + z / 7.0));
}

/* Stone under soil. Hills have patches of sand, where the stone does not reach. */
static size_t lay_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    land land = *(enum land *)context;
    bool sandy = land == HILLS && sin(x / 13.0) * sin(z / 11.0) > 0.7;
    uint8_t cover = land == PAVED ? CM_MATERIAL_ASPHALT : CM_MATERIAL_GRASS;
    cm_layer *soil = &layers[!sandy];
    layers[0] = (cm_layer){{0}, {2, 2, 2, 2}, CM_MATERIAL_STONE, 1, 0};
    *soil = (cm_layer){.type = sandy ? CM_MATERIAL_SAND : cover, .integrity = 1};
    for (int corner = 0; corner < 4; corner++) {
        soil->bottom[corner] = sandy ? 0 : 2;
        soil->top[corner] =
            land == HILLS ? hill_height(x + (corner == 1 || corner == 2), z + (corner >= 2)) : 3;
    }
    return sandy ? 1 : 2;
}

static cm_map *land_with_units(land land)
{
    cm_header header = {.width = SIDE, .height = SIDE, .vertical_bounds = 256};
    cm_map *base, *map;
    dice d = {1};
    must(cm_map_new(&header, &base, &error) == CM_OK &&
         cm_map_build(base, lay_column, &land, &map, &error) == CM_OK);
    cm_map_free(base);
    for (int i = 0; i < UNITS; i++)
        must_commit(map, "{kind: place_unit, unit: u%d, at: '%d,%d'}", i, 30 + 8 * i,
                    dice_int(&d, 0, SIDE - 1));
    return map;
}

/* Milliseconds for a route from the west of the map to the east: straight across, or `slanting`. */
static double time_routes(const cm_map *unasked, int32_t size, bool slanting)
{
    cm_walker walker = *cm_map_walker(unasked);
    dice d = {2};
    walker.size = size;
    clock_t start = clock();
    for (int i = 0; i < ROUTES; i++) {
        cm_surface from = {5, dice_int(&d, 0, SIDE - LARGE), -1}, to = {230, from.z, -1};
        cm_map *map;
        cm_router *router = NULL;
        const cm_route *route;
        if (slanting)
            to.z = dice_int(&d, 0, SIDE - LARGE);
        must(cm_map_clone(unasked, &map, &error) == CM_OK &&
             cm_router_new(map, &walker, &router, &error) == CM_OK &&
             cm_router_find(router, from, to, &route, &error) == CM_OK &&
             route->reason == CM_REASON_VALID);
        cm_router_free(router);
        cm_map_free(map);
    }
    return (double)(clock() - start) * 1e3 / CLOCKS_PER_SEC / ROUTES;
}

static void race(const char *name, land land, bool slanting)
{
    cm_map *map = land_with_units(land);
    double large = INFINITY, small = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        large = fmin(large, time_routes(map, LARGE, slanting));
        small = fmin(small, time_routes(map, 1, slanting));
    }
    printf("route for size 16 : size 1, %s\t%f\t%f\tms\t16\n", name, large, small);
    cm_map_free(map);
}

int main(void)
{
    race("level", LEVEL, true);
    race("hills", HILLS, true);
    race("straight road", PAVED, false);
    return 0;
}
