/* Moving AI scenario files against libtcod's A*, in processor time for each query. Ours is the
 * whole file, with loading and preparation: on a still map, and in play, where the commits are
 * timed too. libtcod's is an even sample of the rows, on a map that is ready and still; it cuts
 * corners, so its lengths are not compared. DATA names the folder of data. */
#include "../support/text_commits.h"

#include <colmap.h>
#include <libtcod/fov.h>
#include <libtcod/path.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_ROWS = 8192,
    PEER_ROWS = 200,
    UNITS = 24
};

typedef struct scenario {
    struct {
        cm_surface from, to;
        double length;
    } rows[MOST_ROWS];
    int count;
} scenario;

typedef cm_status route_query(cm_router *router, cm_surface from, cm_surface to,
                              const cm_route **route, cm_error *error);

/* A way to ask for a scenario's routes. */
typedef struct workload {
    const char *name;
    route_query *query;
    bool in_play, razes;
    const char *target; /* for the geometric mean */
} workload;

static cm_error error;

static void must(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "grids: %s\n", otherwise);
        exit(2);
    }
}

static void read_scenario(const char *data, const char *name, scenario *scenario)
{
    char path[4096], line[512];
    (void)snprintf(path, sizeof path, "%s/movingai/%s.map.scen", data, name);
    FILE *file = fopen(path, "r");
    must(file && fgets(line, sizeof line, file), path);
    scenario->count = 0;
    for (int skipped = 0; fgets(line, sizeof line, file); scenario->count++) {
        double numbers[5];
        must(scenario->count < MOST_ROWS, "too many rows");
        (void)sscanf(line, "%*s %*s %*s %*s%n", &skipped);
        char *next = line + skipped;
        for (int i = 0; i < 5; i++)
            numbers[i] = strtod(next, &next);
        scenario->rows[scenario->count].from = (cm_surface){(int)numbers[0], (int)numbers[1], 0};
        scenario->rows[scenario->count].to = (cm_surface){(int)numbers[2], (int)numbers[3], 0};
        scenario->rows[scenario->count].length = numbers[4];
    }
    (void)fclose(file);
}

static void import(const char *name)
{
    char command[256];
    (void)snprintf(command, sizeof command, "cm-import \"$DATA/movingai/%s.map\" -o grid.cmap",
                   name);
    must(system(command) == 0, command); /* NOLINT(cert-env33-c): the importer is a tool */
}

static cm_map *load(void)
{
    cm_map *map;
    FILE *file = fopen("grid.cmap", "rb");
    must(file, "cannot open grid.cmap");
    must(cm_map_read(cm_file_source(file), &map, &error) == CM_OK, error.message);
    (void)fclose(file);
    return map;
}

static double microseconds_each(clock_t start, int count)
{
    return (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / count;
}

/* Puts the turn's unit at the start, and routes for that. False if another is there. */
static bool begin_turn(cm_map *map, cm_router *router, int turn, cm_surface start)
{
    char unit[16];
    cm_route_options options;
    (void)snprintf(unit, sizeof unit, "u%d", turn % UNITS);
    if (!try_commit(map, "{kind: place_unit, unit: %s, at: '%d,%d', hp: 999, relocate: %s}", unit,
                    start.x, start.z, cm_map_find_token(map, unit) ? "true" : "false"))
        return false;
    cm_route_options_init(&options, sizeof options);
    options.unit = unit;
    must(cm_router_set_options(router, &options, &error) == CM_OK, error.message);
    return true;
}

/* Refused at the edge of the map. */
static void rebuild(cm_map *map, cm_region region, const char *layer)
{
    char where[64];
    (void)snprintf(where, sizeof where, "region: [%d,%d,%d,%d]", region.x, region.z, region.width,
                   region.height);
    (void)try_commit(map,
                     "{kind: batch, commits: [{kind: remove_layer, %s}, "
                     "{kind: set_layer, %s, layer: {bottom: 0, %s}}]}",
                     where, where, layer);
}

/* A blast leaves these maps' walls standing. So to `raze` is also to level the first wall east of
 * it, and to raise one just west of it. */
static void blast(cm_map *map, cm_surface at, bool raze)
{
    must_commit(map,
                "{kind: apply_damage, at: [%d.5, 3.5, %d.5], radius: 1.5, amount: 80, "
                "element: blast}",
                at.x, at.z);
    if (!raze)
        return;
    cm_surface wall = at;
    while (cm_map_layer(map, wall) && cm_map_layer(map, wall)->type == CM_MATERIAL_STONE)
        wall.x++;
    rebuild(map, (cm_region){wall.x, wall.z, 2, 2}, "type: stone, top: 1");
    rebuild(map, (cm_region){at.x - 1, at.z, 1, 2}, "type: obstacle, top: 5");
}

static double time_ours(const scenario *scenario, const workload *work)
{
    clock_t start = clock();
    cm_map *map = load();
    cm_router *router;
    const cm_route *route;
    int found = 0;
    must(cm_router_new(map, NULL, &router, &error) == CM_OK, error.message);
    for (int i = 0; i < scenario->count; i++) {
        cm_surface from = scenario->rows[i].from, to = scenario->rows[i].to;
        if ((!work->in_play || begin_turn(map, router, i, from)) &&
            work->query(router, from, to, &route, &error) == CM_OK &&
            route->reason == CM_REASON_VALID) {
            double excess = route->cost - scenario->rows[i].length;
            must(work->razes || (excess >= -0.006 && (work->in_play || excess <= 0.006)),
                 "a length is wrong");
            found++;
        }
        if (work->in_play && i % 4 == 3)
            blast(map, to, work->razes);
    }
    must(found >= (work->in_play ? 0.8 : 1) * scenario->count, "too few routes were found");
    cm_router_free(router);
    cm_map_free(map);
    return microseconds_each(start, found);
}

static TCOD_map_t peer_map(void)
{
    cm_map *map = load();
    const cm_header *header = cm_map_header(map);
    TCOD_map_t grid = TCOD_map_new(header->width, header->height);
    for (int32_t z = 0; z < header->height; z++)
        for (int32_t x = 0; x < header->width; x++) {
            bool open = cm_map_layer(map, (cm_surface){x, z, 0})->type == CM_MATERIAL_STONE;
            TCOD_map_set_properties(grid, x, z, open, open);
        }
    cm_map_free(map);
    return grid;
}

static double time_peer(const scenario *scenario)
{
    TCOD_map_t grid = peer_map();
    TCOD_path_t path = TCOD_path_new_using_map(grid, (float)M_SQRT2);
    clock_t start = clock();
    for (int i = 0; i < PEER_ROWS; i++) {
        int row = (2 * i + 1) * scenario->count / (2 * PEER_ROWS);
        cm_surface from = scenario->rows[row].from, to = scenario->rows[row].to;
        must(TCOD_path_compute(path, from.x, from.z, to.x, to.z), "libtcod found no route");
    }
    double each = microseconds_each(start, PEER_ROWS);
    TCOD_path_delete(path);
    TCOD_map_delete(grid);
    return each;
}

static void print_row(const char *name, const workload *work, double ours, double peer,
                      const char *target)
{
    printf("%s, %s : libtcod, %.0f times\t%f\t%f\tus\t%s\n", name, work->name, peer / ours, ours,
           peer, target);
}

int main(void)
{
    static const char *const names[] = {"den520d",      "brc202d",   "Aftershock",    "Paris_1_512",
                                        "maze512-32-0", "8room_000", "random512-10-0"};
    static const workload works[] = {
        {"in play", cm_router_measure, .in_play = true, .target = "0.05"},
        {"in play, with waypoints", cm_router_find, .in_play = true, .target = "0.05"},
        {"in play, with walls razed", cm_router_measure, true, true, "0.05"},
        {"still", cm_router_measure, .target = "0.01"}};
    enum {
        MAPS = sizeof names / sizeof *names,
        WORKS = sizeof works / sizeof *works
    };
    static scenario scenario;
    const char *data = getenv("DATA");
    if (!data || !*data)
        return fputs("grids: skipped, for want of DATA=folder\n", stderr) < 0;
    double ours[WORKS][MAPS], peer[MAPS];
    for (int i = 0; i < MAPS; i++) {
        read_scenario(data, names[i], &scenario);
        import(names[i]);
        for (int work = 0; work < WORKS; work++)
            ours[work][i] = time_ours(&scenario, &works[work]);
        peer[i] = time_peer(&scenario);
    }
    for (int work = 0; work < WORKS; work++) {
        double our_mean = 1, peer_mean = 1;
        for (int i = 0; i < MAPS; i++) {
            our_mean *= pow(ours[work][i], 1.0 / MAPS);
            peer_mean *= pow(peer[i], 1.0 / MAPS);
            print_row(names[i], &works[work], ours[work][i], peer[i], "1");
        }
        print_row("geometric mean", &works[work], our_mean, peer_mean, works[work].target);
    }
    return 0;
}
