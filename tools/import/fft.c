/* Final Fantasy Tactics terrain: a column for each tile, holding both of its levels. */
#include "fft.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In metres. An h is 3/7 of a tile, and these keep every height exact. */
#define TILE 1.75
#define H 0.75F
#define ZERO 0.75F /* where the game's height 0 is */
#define BEDROCK_TOP 0.5F
#define THINNEST 0.25F

enum {
    MOST_LAYERS = 1 + 2 * FFT_LEVELS,
    NW = 1 << CM_NW,
    NE = 1 << CM_NE,
    SE = 1 << CM_SE,
    SW = 1 << CM_SW
};

/* By slope type: the inclines, the convex corners and the concave ones. */
static const uint8_t raised_corners[UINT8_MAX + 1] = {
    [0x85] = NW | NE,      [0x52] = NE | SE,      [0x25] = SE | SW,      [0x58] = SW | NW,
    [0x41] = NE,           [0x11] = SE,           [0x14] = SW,           [0x44] = NW,
    [0x96] = NW | NE | SE, [0x66] = NE | SE | SW, [0x69] = SE | SW | NW, [0x99] = SW | NW | NE,
};

typedef enum fft_loss {
    UNKNOWN_SLOPE,
    IDLE_SLOPE,
    BURIED,
    THICKNESS,
    HINTS,
    LOSSES
} fft_loss;

static const char *const loss_names[LOSSES] = {
    [UNKNOWN_SLOPE] = "slope types outside the 13, which became flat",
    [IDLE_SLOPE] = "slope types with no height, and slope heights of flat tiles",
    [BURIED] = "upper tiles that are not above the ground",
    [THICKNESS] = "the thickness of ground tiles",
    [HINTS] = "camera, shading and other marks",
};

typedef struct fft_column {
    cm_layer layers[MOST_LAYERS];
    size_t count;
    size_t surface[FFT_LEVELS]; /* the index of each level's layer; 0 if it is absent */
} fft_column;

typedef struct fft_map {
    fft_terrain terrain;
    fft_column columns[FFT_SLOTS]; /* in the order of the tiles */
    struct {
        int count;
        int32_t first; /* slot */
    } lost[LOSSES];
} fft_map;

/* The game's rows run from south to north. This turns a row into z, or z into a row. */
static int32_t flip(const fft_map *fft, int32_t row)
{
    return fft->terrain.rows - 1 - row;
}

static void lose_if(bool lost, fft_map *fft, fft_loss loss, int32_t slot)
{
    if (lost && !fft->lost[loss].count++)
        fft->lost[loss].first = slot;
}

static void tell_losses(const char *name, const fft_map *fft)
{
    for (fft_loss loss = 0; loss < LOSSES; loss++) {
        int32_t slot = fft->lost[loss].first, width = fft->terrain.width;
        if (fft->lost[loss].count)
            cli_say("%s: dropped %s: %d, from column %d,%d", name, loss_names[loss],
                    fft->lost[loss].count, slot % width, flip(fft, slot / width));
    }
}

/* False if the tile does not lie above `floor`. */
static bool shape_tile(const fft_tile *tile, const float floor[4], float thickness, cm_layer *layer)
{
    bool has_volume = false;
    for (int n = CM_NW; n <= CM_SW; n++) {
        int height = tile->height + (raised_corners[tile->slope] >> n & 1 ? tile->rise : 0);
        layer->top[n] = ZERO + H * (float)height;
        layer->bottom[n] = fmaxf(floor[n], layer->top[n] - thickness);
        if (layer->top[n] < floor[n])
            return false;
        has_volume |= layer->top[n] > floor[n];
    }
    return has_volume;
}

static void add_liquid(fft_column *column, const fft_tile *tile)
{
    const float *bed = column->layers[column->count - 1].top;
    cm_layer *liquid = &column->layers[column->count++];
    liquid->type = (uint8_t)fft_liquid(tile);
    for (int n = CM_NW; n <= CM_SW; n++) {
        liquid->bottom[n] = bed[n];
        liquid->top[n] = bed[n] + H * (float)tile->depth;
    }
}

static void add_tile(cm_map *base, fft_map *fft, int level, int32_t slot)
{
    const fft_tile *tile = &fft->terrain.tiles[level][slot];
    fft_column *column = &fft->columns[slot];
    cm_layer *layer = &column->layers[column->count];
    float thickness = level ? fmaxf(H * (float)tile->thickness, THINNEST) : INFINITY;
    bool fits = shape_tile(tile, layer[-1].top, thickness, layer);
    lose_if(!fits, fft, BURIED, slot);
    if (!fits)
        return;
    layer->type = fft_material(base, tile);
    column->surface[level] = column->count++;
    if (tile->depth)
        add_liquid(column, tile);
    bool unknown = tile->slope && !raised_corners[tile->slope];
    lose_if(unknown, fft, UNKNOWN_SLOPE, slot);
    lose_if(!unknown && !tile->slope != !tile->rise, fft, IDLE_SLOPE, slot);
    lose_if(!level && tile->thickness, fft, THICKNESS, slot);
    lose_if(tile->has_hints, fft, HINTS, slot);
}

static void stack_tiles(cm_map *base, fft_map *fft)
{
    static const cm_layer bedrock = {.top = {BEDROCK_TOP, BEDROCK_TOP, BEDROCK_TOP, BEDROCK_TOP},
                                     .type = CM_MATERIAL_BEDROCK};
    for (int32_t slot = 0; slot < fft->terrain.width * fft->terrain.rows; slot++) {
        fft->columns[slot] = (fft_column){.layers = {bedrock}, .count = 1};
        add_tile(base, fft, 0, slot);
        if (!fft->terrain.tiles[1][slot].unselectable)
            add_tile(base, fft, 1, slot);
    }
}

static size_t supply_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const fft_map *fft = context;
    const fft_column *column = &fft->columns[flip(fft, z) * fft->terrain.width + x];
    memcpy(layers, column->layers, column->count * sizeof *layers);
    return column->count;
}

/* A zone just high enough to hold a unit's feet, on the tile or on its liquid. */
static void forbid_stopping(cm_map *map, const fft_map *fft, int level, int32_t slot)
{
    const fft_tile *tile = &fft->terrain.tiles[level][slot];
    size_t layer = fft->columns[slot].surface[level];
    if (!layer || !(tile->unselectable || tile->pass_through_only) ||
        (tile->impassable && !tile->depth))
        return;
    int32_t x = slot % fft->terrain.width, z = flip(fft, slot / fft->terrain.width);
    double bed = cm_face_height(fft->columns[slot].layers[layer].top, 0.5, 0.5);
    import_apply(map,
                 "{kind: set_zone, name: no_stop_%d_%d_%d, type: NO_STOP, region: [%d,%d,1,1], "
                 "bottom: %.17g, top: %.17g, no_stop: true}",
                 x, z, (int)layer, x, z, bed, bed + (double)H * tile->depth + THINNEST / 2);
}

/* The caller frees the result. */
static char *quote_team(json_node team)
{
    const char *name = team.value ? node_text(team) : "";
    for (size_t i = 0; name[i]; i++)
        if (iscntrl((unsigned char)name[i]) || i == UINT8_MAX)
            node_fail(team, "must be at most %d bytes, with no control character", UINT8_MAX);
    char *quoted = json_dumps(*name ? team.value : json_null(), JSON_ENCODE_ANY);
    if (!quoted)
        cli_fail("out of memory");
    return quoted;
}

/* Early files give no level. A unit is then on the ground, if it can be. */
static size_t starting_layer(const fft_map *fft, json_node start, int32_t slot)
{
    const size_t *surface = fft->columns[slot].surface;
    const fft_tile *ground = &fft->terrain.tiles[0][slot];
    json_node level = node_member(start, "layer");
    bool upper = level.value ? node_truth(level) : ground->impassable || ground->unselectable;
    if (upper && level.value && !surface[1])
        cli_say("%s: %s: put on the ground, as there is no upper tile", start.file, start.path);
    return surface[upper && surface[1]];
}

static void add_spawn(cm_map *map, const fft_map *fft, json_node start)
{
    int32_t x = (int32_t)node_integer(node_member(start, "x"), 0, UINT8_MAX);
    int32_t row = (int32_t)node_integer(node_member(start, "y"), 0, UINT8_MAX);
    if (x >= fft->terrain.width || row >= fft->terrain.rows) {
        cli_say("%s: %s: dropped: it is off the map", start.file, start.path);
        return;
    }
    size_t layer = starting_layer(fft, start, row * fft->terrain.width + x);
    char *quoted = quote_team(node_member(start, "team"));
    /* In JSON throughout, as YAML would read some characters of the team otherwise. */
    import_apply(map, "{\"kind\": \"set_spawn\", \"at\": \"" PLACE "\", \"team\": %s}", x,
                 flip(fft, row), (int)layer, quoted);
    free(quoted);
}

static void add_spawns(cm_map *map, const fft_map *fft)
{
    json_node starts = node_member(fft->terrain.document, "starting_locations");
    for (size_t i = 0; i < node_count(starts); i++)
        add_spawn(map, fft, node_item(starts, i));
    if (node_count(starts))
        cli_say("%s: dropped the facing and unit of starting locations", starts.file);
}

/* The walker moves along rows and columns, jumps 3 h, wades 2 h and stands on any slope. */
static cm_map *empty_map(const fft_terrain *terrain)
{
    cm_header header = {.width = terrain->width, .height = terrain->rows, .vertical_bounds = 256};
    cm_map *map;
    cm_error error;
    cli_check(cm_map_new(&header, &map, &error), &error);
    import_apply(map,
                 "{kind: set_rules, cell: %g, walker: {neighbours: 4, step_ceiling: %g, "
                 "max_drop: %g, wade_depth: %g, max_slope: 20}}",
                 TILE, 3.0 * H, 3.0 * H, 2.0 * H);
    return map;
}

static cm_map *import_fft(const import_job *job)
{
    fft_map *fft = cli_allocate(1, sizeof *fft);
    fft_read(job, &fft->terrain);
    cm_map *base = empty_map(&fft->terrain), *map;
    cm_error error;
    stack_tiles(base, fft);
    cli_check(cm_map_build(base, supply_column, fft, &map, &error), &error);
    for (int32_t slot = 0; slot < fft->terrain.width * fft->terrain.rows; slot++)
        for (int level = 0; level < FFT_LEVELS; level++)
            forbid_stopping(map, fft, level, slot);
    add_spawns(map, fft);
    tell_losses(job->name, fft);
    json_decref(fft->terrain.document.value);
    cm_map_free(base);
    free(fft);
    return map;
}

const importer fft_importer = {"fft", {".fft"}, .json_key = "\"lower\"", .read = import_fft};
