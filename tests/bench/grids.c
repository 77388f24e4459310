/* Moving AI scenario files against libtcod's A*, in processor time for each query. Ours is the
 * whole file, with loading and preparation. libtcod's is an even sample of the rows, on a map that
 * is ready; it cuts corners, so its lengths are not compared. DATA names the folder of data. */
#include <colmap.h>
#include <libtcod/fov.h>
#include <libtcod/path.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_ROWS = 8192,
    PEER_ROWS = 200
};

typedef struct scenario {
    struct {
        cm_surface from, to;
        double length;
    } rows[MOST_ROWS];
    int count;
} scenario;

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

static double time_ours(const scenario *scenario)
{
    clock_t start = clock();
    cm_map *map = load();
    cm_router *router;
    const cm_route *route;
    must(cm_router_new(map, NULL, &router, &error) == CM_OK, error.message);
    for (int i = 0; i < scenario->count; i++) {
        must(cm_router_measure(router, scenario->rows[i].from, scenario->rows[i].to, &route,
                               &error) == CM_OK,
             error.message);
        must(fabs(route->cost - scenario->rows[i].length) <= 0.006, "a length is wrong");
    }
    cm_router_free(router);
    cm_map_free(map);
    return microseconds_each(start, scenario->count);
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

int main(void)
{
    static const char *const names[] = {"den520d",      "brc202d",   "Aftershock",    "Paris_1_512",
                                        "maze512-32-0", "8room_000", "random512-10-0"};
    static scenario scenario;
    const size_t count = sizeof names / sizeof *names;
    const char *data = getenv("DATA");
    if (!data || !*data)
        return fputs("grids: skipped, for want of DATA=folder\n", stderr) < 0;
    double our_mean = 1, peer_mean = 1;
    for (size_t i = 0; i < count; i++) {
        read_scenario(data, names[i], &scenario);
        import(names[i]);
        double ours = time_ours(&scenario), peer = time_peer(&scenario);
        our_mean *= pow(ours, 1.0 / (double)count);
        peer_mean *= pow(peer, 1.0 / (double)count);
        printf("%s : libtcod, %.0f times\t%f\t%f\tus\t1\n", names[i], peer / ours, ours, peer);
    }
    return printf("geometric mean : libtcod, %.0f times\t%f\t%f\tus\t0.01\n", peer_mean / our_mean,
                  our_mean, peer_mean) < 0;
}
