/* Paints the layers of tiles into columns. A map has few kinds of column, so they are interned:
 * each kind is stamped once, on a map of its own, and the grid holds only their numbers. */
#include "tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_GLYPH = 0x10000, /* these are all four bytes long */
    MAX_GLYPHS = 0xFFFE
};

/* A hash table with linear probing, from keys other than 0 to numbers. */
typedef struct number_table {
    struct number_slot {
        uint64_t key;
        uint32_t value;
    } * slots;
    size_t count, capacity;
} number_table;

typedef struct layer_stack {
    cm_layer *layers;
    size_t count;
} layer_stack;

/* What a tile does to a stack. */
typedef struct tile_result {
    uint32_t stack, glyph; /* the glyph stands for the tile's things; 0 if it has none */
    bool guessed, dropped;
} tile_result;

typedef struct tile_painter {
    const tiled_map *map;
    const tiled_legend *legend;
    cm_map *blank; /* one empty column */
    uint32_t *grid;
    cm_buffer stacks, results; /* arrays of each */
    number_table stack_by_hash;
    json_t *glyphs, *storeys; /* of the template that places the tiles' things */
    json_t *glyph_by_things;
    float highest;
} tile_painter;

typedef struct layer_pass {
    const tiled_layer *layer;
    number_table result_by_tile;
    size_t guessed, dropped;
} layer_pass;

static struct number_slot *probe(const number_table *table, uint64_t key)
{
    size_t at = (size_t)(key * 0x9E3779B97F4A7C15U >> 32) & (table->capacity - 1);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

/* The value of a new key is 0. */
static uint32_t *value_of(number_table *in, uint64_t key)
{
    if (2 * in->count >= in->capacity) {
        number_table wider = {.count = in->count, .capacity = in->capacity ? 2 * in->capacity : 64};
        wider.slots = cli_allocate(wider.capacity, sizeof *wider.slots);
        for (size_t i = 0; i < in->capacity; i++)
            if (in->slots[i].key)
                *probe(&wider, in->slots[i].key) = in->slots[i];
        free(in->slots);
        *in = wider;
    }
    struct number_slot *slot = probe(in, key);
    in->count += !slot->key;
    slot->key = key;
    return &slot->value;
}

/* Gives the item's index. */
static uint32_t append(cm_buffer *array, const void *item, size_t size)
{
    cli_append(array, item, size);
    return (uint32_t)(array->size / size - 1);
}

static layer_stack *stack_at(const tile_painter *painter, size_t index)
{
    return (layer_stack *)(void *)painter->stacks.bytes + index;
}

/* ---- One tile ---- */

/* Flips act on the picture: first the diagonal one, then the others. */
static cm_column flipped(cm_column way, uint32_t gid, bool isometric)
{
    cm_column seen = isometric ? (cm_column){way.x - way.z, way.x + way.z} : way;
    if (gid >> 29 & 1)
        seen = (cm_column){seen.z, seen.x};
    seen = (cm_column){gid >> 31 ? -seen.x : seen.x, gid >> 30 & 1 ? -seen.z : seen.z};
    return isometric ? (cm_column){(seen.x + seen.z) / 2, (seen.z - seen.x) / 2} : seen;
}

static cm_stamp_options placing(const tile_painter *painter, const tiled_layer *layer, uint32_t gid)
{
    cm_column east = flipped((cm_column){1, 0}, gid, painter->map->isometric);
    cm_column south = flipped((cm_column){0, 1}, gid, painter->map->isometric);
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.mirror = east.x * south.z < east.z * south.x;
    options.rot = south.x ? 2 + south.x : 1 - south.z;
    options.replace = true;
    options.y = layer->y;
    return options;
}

/* A template with the legend's settings, which takes over `glyphs` and `storeys`. */
static json_t *template_of(const tile_painter *painter, json_t *glyphs, json_t *storeys)
{
    json_t *template = json_pack("{soso}", "legend", glyphs, "storeys", storeys);
    json_object_update(template, painter->legend->setup);
    return template;
}

static json_t *one_column(const tile_painter *painter, json_t *layers)
{
    return template_of(painter, json_pack("{so}", "#", layers), json_pack("{s[s]}", "plan", "#"));
}

static size_t supply_stack(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    (void)x, (void)z;
    const layer_stack *stack = context;
    if (stack->count)
        memcpy(layers, stack->layers, stack->count * sizeof *layers);
    return stack->count;
}

static uint32_t keep_stack(tile_painter *painter, const cm_map *column)
{
    layer_stack made;
    const cm_layer *layers = cm_map_column(column, 0, 0, &made.count);
    if (!made.count)
        return 0;
    uint32_t *known = value_of(&painter->stack_by_hash, cm_map_hash(column) | 1);
    const layer_stack *old = stack_at(painter, *known);
    size_t size = made.count * sizeof *layers;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): no padding
     */
    if (old->count == made.count && !memcmp(old->layers, layers, size))
        return *known;
    made.layers = memcpy(cli_allocate(size, 1), layers, size);
    for (int corner = 0; corner < 4; corner++)
        painter->highest = fmaxf(painter->highest, layers[made.count - 1].top[corner]);
    return *known = append(&painter->stacks, &made, sizeof made);
}

static uint32_t stamp_stack(tile_painter *painter, uint32_t under, const tiled_entry *entry,
                            cm_stamp_options options)
{
    cm_map *column;
    cm_error error;
    cli_check(cm_map_build(painter->blank, supply_stack, stack_at(painter, under), &column, &error),
              &error);
    tiled_stamp(column, one_column(painter, json_incref(entry->layers)), &options, entry->place);
    uint32_t result = keep_stack(painter, column);
    cm_map_free(column);
    return result;
}

static void encode_utf8(uint32_t glyph, char bytes[4])
{
    bytes[0] = (char)(0xF0 | glyph >> 18);
    for (int i = 1; i < 4; i++)
        bytes[i] = (char)(0x80 | (glyph >> (18 - 6 * i) & 0x3F));
}

static uint32_t glyph_for(tile_painter *painter, const tiled_entry *entry)
{
    if (!json_array_size(entry->things))
        return 0;
    char *things = json_text(json_incref(entry->things)), key[5] = "";
    uint32_t glyph =
        (uint32_t)json_integer_value(json_object_get(painter->glyph_by_things, things));
    if (!glyph) {
        if (json_object_size(painter->glyphs) == MAX_GLYPHS)
            cli_fail("%s: past the limit of %d kinds of thing", entry->place, MAX_GLYPHS);
        glyph = FIRST_GLYPH + (uint32_t)json_object_size(painter->glyphs);
        encode_utf8(glyph, key);
        json_object_set(painter->glyphs, key, entry->things);
        json_object_set_new(painter->glyph_by_things, things, json_integer(glyph));
    }
    free(things);
    return glyph;
}

/* Whether something in the metre above `y` keeps out a tile that covers so little. */
static bool keeps_out(const tile_painter *painter, const layer_stack *stack, double y,
                      tiled_cover cover)
{
    for (size_t i = 0; cover != TILED_REPLACES && i < stack->count; i++) {
        const cm_layer *layer = &stack->layers[i];
        bool fluid = cm_map_material(painter->blank, layer->type)->state == CM_STATE_FLUID;
        if (cm_face_height(layer->bottom, 0.5, 0.5) < y + 1 &&
            cm_face_height(layer->top, 0.5, 0.5) > y && !(fluid && cover == TILED_FILLS_FLUIDS))
            return true;
    }
    return false;
}

static tile_result apply_tile(tile_painter *painter, const tiled_layer *layer, uint32_t under,
                              uint32_t gid, cm_column at)
{
    tiled_entry entry = tiled_describe(painter->map, painter->legend, layer, gid, at);
    tile_result made = {under, glyph_for(painter, &entry),
                        .dropped =
                            keeps_out(painter, stack_at(painter, under), layer->y, entry.cover)};
    made.guessed = entry.guessed && !made.dropped;
    if (!made.dropped && json_array_size(entry.layers))
        made.stack = stamp_stack(painter, under, &entry, placing(painter, layer, gid));
    json_decref(entry.layers);
    json_decref(entry.things);
    return made;
}

/* ---- The grid ---- */

/* Gives the glyph of the tile's things. */
static uint32_t paint_tile(tile_painter *painter, layer_pass *pass, uint32_t gid, cm_column at)
{
    cm_region all = painter->map->region;
    uint32_t *cell = &painter->grid[(at.z - all.z) * all.width + at.x - all.x];
    uint32_t *known = value_of(&pass->result_by_tile, (uint64_t)*cell << 32 | gid);
    if (!*known) {
        tile_result made = apply_tile(painter, pass->layer, *cell, gid, at);
        *known = 1 + append(&painter->results, &made, sizeof made);
    }
    const tile_result *taken = (const tile_result *)(void *)painter->results.bytes + (*known - 1);
    pass->guessed += taken->guessed;
    pass->dropped += taken->dropped;
    *cell = taken->stack;
    return taken->glyph;
}

/* Gives the row as a line of a plan, without the spaces at its end. */
static json_t *paint_row(tile_painter *painter, layer_pass *pass, const tiled_chunk *chunk,
                         int32_t z, char *line)
{
    cm_region in = chunk->region;
    size_t length = 0, used = 0;
    for (int32_t x = 0; x < in.width; x++) {
        uint32_t gid = chunk->tiles[z * in.width + x], glyph = 0;
        if (gid & TILED_ID_BITS)
            glyph = paint_tile(painter, pass, gid, (cm_column){in.x + x, in.z + z});
        if (glyph) {
            encode_utf8(glyph, line + length);
            used = length += 4;
        } else
            line[length++] = ' ';
    }
    return json_stringn(line, used);
}

static void paint_chunk(tile_painter *painter, layer_pass *pass, const tiled_chunk *chunk)
{
    cm_region in = chunk->region, all = painter->map->region;
    char *line = cli_allocate((size_t)in.width, 4);
    json_t *plan = json_array();
    bool has_things = false;
    for (int32_t z = 0; z < in.height; z++) {
        json_t *row = paint_row(painter, pass, chunk, z, line);
        has_things |= json_string_length(row) > 0;
        json_array_append_new(plan, row);
    }
    if (has_things)
        json_array_append_new(painter->storeys,
                              json_pack("{sOs[ii]sf}", "plan", plan, "at", in.x - all.x,
                                        in.z - all.z, "y", pass->layer->y));
    json_decref(plan);
    free(line);
}

static void paint_layer(tile_painter *painter, const tiled_layer *layer)
{
    const char *file = painter->map->job->name;
    layer_pass pass = {.layer = layer};
    for (size_t i = 0; i < layer->chunk_count; i++)
        paint_chunk(painter, &pass, &layer->chunks[i]);
    if (pass.guessed)
        cli_say("%s: layer '%s': guessed at tiles that nothing describes (%zu): see --legend", file,
                layer->name, pass.guessed);
    if (pass.dropped)
        cli_say("%s: layer '%s': dropped tiles as decoration (%zu)", file, layer->name,
                pass.dropped);
    free(pass.result_by_tile.slots);
}

static uint64_t count_layers(const tile_painter *painter)
{
    cm_region all = painter->map->region;
    uint64_t count = 0;
    for (int32_t i = 0; i < all.width * all.height; i++)
        count += stack_at(painter, painter->grid[i])->count;
    return count;
}

static size_t supply_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const tile_painter *painter = context;
    return supply_stack(stack_at(painter, painter->grid[z * painter->map->region.width + x]), x, z,
                        layers);
}

/* A glyph that builds nothing, at 0,0, keeps the template's columns the same as the map's. */
static void place_things(const tile_painter *painter, cm_map *built)
{
    json_object_set_new(painter->glyphs, "+", json_array());
    json_array_append_new(painter->storeys, json_pack("{s[s]}", "plan", "+"));
    json_t *template =
        template_of(painter, json_incref(painter->glyphs), json_incref(painter->storeys));
    tiled_stamp(built, template, NULL, painter->map->job->name);
}

/* It has the legend's materials and rules, brought by a template that builds only air. */
static cm_map *blank_map(const tile_painter *painter, int32_t width, int32_t height, double bounds)
{
    cm_map *map = import_empty_map(width, height, (int32_t)fmin(bounds, CM_MAX_VERTICAL_BOUNDS));
    if (painter->legend->source) {
        json_t *air = json_pack("{ssss}", "type", "air", "shape", "FULL");
        tiled_stamp(map, one_column(painter, air), NULL, painter->legend->source);
    }
    return map;
}

static void free_painter(tile_painter *painter)
{
    for (size_t i = 0; i < painter->stacks.size / sizeof(layer_stack); i++)
        free(stack_at(painter, i)->layers);
    cm_buffer_free(&painter->stacks);
    cm_buffer_free(&painter->results);
    free(painter->stack_by_hash.slots);
    free(painter->grid);
    json_decref(painter->glyphs);
    json_decref(painter->storeys);
    json_decref(painter->glyph_by_things);
    cm_map_free(painter->blank);
}

cm_map *tiled_build(const tiled_map *map, const tiled_legend *legend)
{
    cm_region all = map->region;
    tile_painter painter = {map, legend, .glyphs = json_object(), .storeys = json_array(),
                            .glyph_by_things = json_object()};
    painter.blank = blank_map(&painter, 1, 1, CM_MAX_VERTICAL_BOUNDS);
    painter.grid = cli_allocate((size_t)all.width * (size_t)all.height, sizeof *painter.grid);
    append(&painter.stacks, &(layer_stack){0}, sizeof(layer_stack));
    for (size_t i = 0; i < map->layer_count; i++)
        paint_layer(&painter, &map->layers[i]);

    import_check_room(map->job, all.width, all.height, count_layers(&painter));
    double bounds = fmax(IMPORT_USUAL_BOUNDS, ceil((double)painter.highest) + IMPORT_HEADROOM);
    cm_map *empty = blank_map(&painter, all.width, all.height, bounds);
    cm_map *built = import_build(empty, supply_column, &painter);
    if (json_array_size(painter.storeys))
        place_things(&painter, built);
    free_painter(&painter);
    return built;
}
