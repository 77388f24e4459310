/* The grids of the Moving AI Lab's pathfinding benchmarks. */
#include "import.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct movingai_reader {
    const char *name, *next, *end;
    const char *line; /* the last one read, without the white space at its end */
    size_t length, number;
} movingai_reader;

typedef struct movingai_grid {
    int32_t width, height;
    const char **rows;
    cm_layer ground, obstacle;
} movingai_grid;

/* Passes over blank lines. */
static bool read_line(movingai_reader *in)
{
    for (in->length = 0; !in->length && in->next < in->end; in->number++) {
        in->line = in->next;
        in->length = strcspn(in->line, "\r\n");
        in->next += in->length;
        if (in->next < in->end && !*in->next)
            cli_fail("%s:%zu: a NUL byte: save the grid as ASCII text", in->name, in->number + 1);
        in->next += strncmp(in->next, "\r\n", 2) ? 1 : 2;
        while (in->length && strchr(" \t", in->line[in->length - 1]))
            in->length--;
    }
    return in->length;
}

static int32_t read_side(const movingai_reader *in, const char *key, const char *value,
                         int32_t earlier)
{
    char place[1024];
    snprintf(place, sizeof place, "%.900s:%zu: %s", in->name, in->number, key);
    if (earlier)
        cli_fail("%s is given twice", place);
    return (int32_t)cli_integer(place, value, 1, CM_MAX_SIDE);
}

/* Reads one line of the header. False if it is the last. */
static bool read_setting(movingai_reader *in, movingai_grid *grid)
{
    char line[64], key[64] = "", value[64] = "";
    if (!read_line(in))
        cli_fail("%s: not a Moving AI grid: it has no line that says 'map'", in->name);
    snprintf(line, sizeof line, "%.*s", in->length < sizeof line ? (int)in->length : 60, in->line);
    sscanf(line, "%63s %63[^\n]", key, value);
    if (!strcasecmp(key, "width"))
        grid->width = read_side(in, "width", value, grid->width);
    else if (!strcasecmp(key, "height"))
        grid->height = read_side(in, "height", value, grid->height);
    else if (!strcasecmp(key, "map") && !*value)
        return false;
    else if (strcasecmp(key, "type") != 0)
        cli_fail("%s:%zu: expected type, height, width or map", in->name, in->number);
    else if (strcasecmp(value, "octile") != 0)
        cli_fail("%s:%zu: type '%s' is another format: only 'octile' grids can be imported",
                 in->name, in->number, value);
    return true;
}

static const char *read_row(movingai_reader *in, const movingai_grid *grid, int32_t z)
{
    if (!read_line(in))
        cli_fail("%s: the height is %d, but the grid ends after %d of its rows", in->name,
                 grid->height, z);
    size_t known = strspn(in->line, ".GS@OTW");
    if (known < in->length)
        cli_fail("%s:%zu:%zu: unknown terrain: a cell is one of . G S @ O T W", in->name,
                 in->number, known + 1);
    if (in->length != (size_t)grid->width)
        cli_fail("%s:%zu: the width is %d, but this row's is %zu", in->name, in->number,
                 grid->width, in->length);
    return in->line;
}

static void read_grid(const import_job *job, movingai_grid *grid)
{
    const char *text = job->input.size ? job->input.bytes : "";
    movingai_reader in = {.name = job->name, .next = text, .end = text + job->input.size};
    if (!strncmp(text, "\xEF\xBB\xBF", 3))
        in.next += 3;
    while (read_setting(&in, grid))
        continue;
    if (!grid->width || !grid->height)
        cli_fail("%s:%zu: the %s must come before 'map'", in.name, in.number,
                 grid->width ? "height" : "width");
    import_check_room(job, grid->width, grid->height,
                      (uint64_t)grid->width * (uint64_t)grid->height);
    grid->rows = cli_allocate((size_t)grid->height, sizeof *grid->rows);
    for (int32_t z = 0; z < grid->height; z++)
        grid->rows[z] = read_row(&in, grid, z);
    if (read_line(&in))
        cli_fail("%s:%zu: the height is %d, but there are more rows", in.name, in.number,
                 grid->height);
}

static size_t supply_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const movingai_grid *grid = context;
    char cell = grid->rows[z][x];
    layers[0] = cell == '.' || cell == 'G' || cell == 'S' ? grid->ground : grid->obstacle;
    return 1;
}

static cm_map *import_movingai(const import_job *job)
{
    movingai_grid grid = {0};
    read_grid(job, &grid);
    cm_map *empty = import_empty_map(grid.width, grid.height, IMPORT_USUAL_BOUNDS);
    import_apply(empty, "{kind: set_material, name: obstacle, cost: 0, glyph: '#'}");
    grid.ground = import_layer(empty, CM_MATERIAL_STONE, 0, 1);
    grid.obstacle = import_layer(empty, cm_map_find_material(empty, "obstacle")->type, 0, 5);
    cm_map *map = import_build(empty, supply_column, &grid);
    free(grid.rows);
    return map;
}

const importer movingai_importer = {"movingai", {".map"}, .read = import_movingai};
