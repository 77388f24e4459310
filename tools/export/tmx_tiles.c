/* Each kind of column is a tile. Its property `layers` holds all of it, and its picture, which is
 * within the file, shows the material of the floor or wall that the storey has there. */
#include "export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEP 0.25 /* metres, to which heights are rounded if there are too many kinds */

enum {
    MOST_EXACT_TILES = 4096
};

typedef struct column_kind {
    size_t count, shown; /* layers; and how many of them the picture is of */
    cm_layer layers[CM_MAX_LAYERS];
} column_kind;

typedef struct tile_list {
    const export_job *job;
    bool levelled;
    json_t *numbers;  /* of tiles, from 1, by the bytes of their kinds */
    cm_buffer firsts; /* the first column of each */
    uint32_t *grid;
} tile_list;

static void level_face(float face[4])
{
    float height = (float)cm_snap(cm_face_height(face, 0.5, 0.5), STEP);
    for (int corner = 0; corner < 4; corner++)
        face[corner] = height;
}

/* A layer that would vanish takes its room from the one beneath, if it can. */
static void level_column(column_kind *kind)
{
    size_t kept = 0, shown = 0;
    for (size_t i = 0; i < kind->count; i++) {
        cm_layer layer = kind->layers[i], *under = kept ? &kind->layers[kept - 1] : NULL;
        level_face(layer.bottom);
        level_face(layer.top);
        bool borrows = layer.top[0] == layer.bottom[0] && under && under->top[0] == layer.top[0];
        for (int corner = 0; borrows && corner < 4; corner++)
            under->top[corner] = layer.bottom[corner] -= (float)STEP;
        kept -= borrows && under->top[0] == under->bottom[0];
        if (layer.top[0] > layer.bottom[0])
            kind->layers[kept++] = layer;
        shown = i < kind->shown ? kept : shown;
    }
    kind->count = kept;
    kind->shown = shown;
}

static void read_kind(const tile_list *tiles, cm_column at, column_kind *kind)
{
    const cm_layer *layers = cm_map_column(tiles->job->map, at.x, at.z, &kind->count);
    kind->shown = layers_in_sight(tiles->job, at.x, at.z);
    kind->count = isnan(tiles->job->y) ? kind->count : kind->shown;
    if (kind->count)
        memcpy(kind->layers, layers, kind->count * sizeof *layers);
    if (tiles->levelled)
        level_column(kind);
}

static uint32_t tile_of(tile_list *tiles, cm_column at)
{
    column_kind kind;
    read_kind(tiles, at, &kind);
    if (!kind.count)
        return 0;
    char *key = cli_to_base64(&kind, offsetof(column_kind, layers) + kind.count * sizeof(cm_layer));
    size_t number = (size_t)json_integer_value(json_object_get(tiles->numbers, key));
    if (!number) {
        cli_append(&tiles->firsts, &at, sizeof at);
        number = CLI_COUNT(cm_column, tiles->firsts);
        json_object_set_new(tiles->numbers, key, json_integer((json_int_t)number));
    }
    free(key);
    return (uint32_t)number;
}

/* False if there are too many. */
static bool find_tiles(tile_list *tiles)
{
    const cm_header *size = cm_map_header(tiles->job->map);
    uint32_t *next = tiles->grid;
    json_object_clear(tiles->numbers);
    tiles->firsts.size = 0;
    for (int32_t z = 0; z < size->height; z++)
        for (int32_t x = 0; x < size->width; x++)
            if ((*next++ = tile_of(tiles, (cm_column){x, z})) > MOST_EXACT_TILES &&
                !tiles->levelled)
                return false;
    return true;
}

/* ---- The tileset ---- */

static json_t *face_json(const float face[4])
{
    if (face[0] == face[1] && face[0] == face[2] && face[0] == face[3])
        return json_real(face[0]);
    return json_pack("[ffff]", (double)face[0], (double)face[1], (double)face[2], (double)face[3]);
}

static json_t *layers_property(const cm_map *map, const column_kind *kind)
{
    json_t *list = json_array();
    for (const cm_layer *layer = kind->layers; layer < kind->layers + kind->count; layer++) {
        const cm_material *material = cm_map_material(map, layer->type);
        json_array_append_new(
            list,
            json_pack("{sssososo*}", "type", material->name, "bottom", face_json(layer->bottom),
                      "top", face_json(layer->top), "integrity",
                      layer->integrity < material->hp ? json_integer(layer->integrity) : NULL));
    }
    char *text = export_text(list, 9);
    json_t *properties = json_pack("{ss}", "layers", text);
    free(text);
    return properties;
}

/* A wall is darker than a floor of its material. The caller frees the result. */
static char *draw_tile(const cm_material *material, bool is_wall)
{
    uint8_t pixels[TMX_TILE * TMX_TILE * 3];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)((material->colour >> (16 - i % 3 * 8) & 255) * (is_wall ? 3 : 4) / 4);
    cm_buffer png = {0};
    picture_append_png(&(cm_image){TMX_TILE, TMX_TILE, pixels}, 0, &png);
    char *text = cli_to_base64(png.bytes, png.size);
    cm_buffer_free(&png);
    return text;
}

static void write_tile(const tile_list *tiles, size_t id, char *pictures[][2])
{
    const export_job *job = tiles->job;
    cm_column at = CLI_ITEMS(cm_column, tiles->firsts)[id];
    column_kind kind;
    read_kind(tiles, at, &kind);
    uint8_t type = kind.layers[kind.shown ? kind.shown - 1 : 0].type;
    const cm_material *material = cm_map_material(job->map, type);
    bool is_wall = solid_at(job->map, at.x, at.z, level_at(job, at.x, at.z).eye);
    char **picture = &pictures[type][is_wall];
    *picture = *picture ? *picture : draw_tile(material, is_wall);
    cli_print(job->output, "  <tile id=\"%zu\"", id);
    tmx_attribute(job->output, "type", material->name);
    cli_print(job->output, ">\n");
    tmx_properties(job->output, layers_property(job->map, &kind), 3);
    cli_print(job->output,
              "   <image format=\"png\" width=\"%d\" height=\"%d\">"
              "<data encoding=\"base64\">%s</data></image>\n  </tile>\n",
              TMX_TILE, TMX_TILE, *picture);
}

static void write_tileset(const tile_list *tiles)
{
    char *pictures[UINT8_MAX + 1][2] = {{NULL}};
    size_t count = CLI_COUNT(cm_column, tiles->firsts);
    cli_print(tiles->job->output,
              " <tileset firstgid=\"1\" name=\"columns\" tilewidth=\"%d\" tileheight=\"%d\" "
              "tilecount=\"%zu\" columns=\"0\">\n",
              TMX_TILE, TMX_TILE, count);
    for (size_t id = 0; id < count; id++)
        write_tile(tiles, id, pictures);
    cli_print(tiles->job->output, " </tileset>\n");
    for (size_t type = 0; type <= UINT8_MAX; type++) {
        free(pictures[type][0]);
        free(pictures[type][1]);
    }
}

static void write_layer(const tile_list *tiles)
{
    cli_output *output = tiles->job->output;
    const cm_header *size = cm_map_header(tiles->job->map);
    size_t width = (size_t)size->width, count = width * (size_t)size->height;
    cli_print(output,
              " <layer id=\"1\" name=\"Columns\" width=\"%d\" height=\"%d\">\n"
              "  <data encoding=\"csv\">\n",
              size->width, size->height);
    for (size_t i = 1; i <= count; i++) {
        char text[16];
        int length = snprintf(text, sizeof text, "%u%s%s", tiles->grid[i - 1], i < count ? "," : "",
                              i % width ? "" : "\n");
        cli_write(output, text, (size_t)length);
    }
    cli_print(output, "</data>\n </layer>\n");
}

void tmx_write_tiles(const export_job *job)
{
    const cm_header *size = cm_map_header(job->map);
    tile_list tiles = {job, .numbers = json_object()};
    tiles.grid = cli_allocate((size_t)size->width * (size_t)size->height, sizeof *tiles.grid);
    if (!find_tiles(&tiles)) {
        cli_say("%s: dropped the slopes, and rounded heights to %g m: there are more than %d kinds "
                "of column",
                job->name, STEP, MOST_EXACT_TILES);
        tiles.levelled = true;
        find_tiles(&tiles);
    }
    write_tileset(&tiles);
    write_layer(&tiles);
    free(tiles.grid);
    cm_buffer_free(&tiles.firsts);
    json_decref(tiles.numbers);
}
