/* Where things lie: Tiled's projections, the offsets of layers, and the rectangle of the map. */
#include "tiled.h"

#include <math.h>
#include <strings.h>

/* ---- Projections ---- */

static double determinant(const tiled_map *map)
{
    return map->east.x * map->south.z - map->east.z * map->south.x;
}

void tiled_read_projection(tiled_map *map)
{
    json_node root = map->root;
    const char *orientation = node_text(node_member(root, "orientation"));
    bool oblique = !strcasecmp(orientation, "oblique");
    map->isometric = !strcasecmp(orientation, "isometric");
    if (!map->isometric && !oblique && strcasecmp(orientation, "orthogonal") != 0)
        node_fail(root,
                  "a %s map cannot be imported: only orthogonal, isometric and oblique ones can",
                  orientation);
    cm_vertex size = {tiled_side(root, "tilewidth"), tiled_side(root, "tileheight")};
    map->tile_size = size;
    map->east = (cm_vertex){size.x, oblique ? tiled_real(root, "skewy") : 0};
    map->south = (cm_vertex){oblique ? tiled_real(root, "skewx") : 0, size.z};
    if (map->isometric) {
        map->east = (cm_vertex){size.x / 2, size.z / 2};
        map->south = (cm_vertex){-size.x / 2, size.z / 2};
    }
    if (!isnormal(determinant(map)))
        node_fail(root, "skewx and skewy leave the tiles no area");
}

static cm_vertex tiles_to_screen(const tiled_map *map, cm_vertex at)
{
    return (cm_vertex){at.x * map->east.x + at.z * map->south.x,
                       at.x * map->east.z + at.z * map->south.z};
}

/* An isometric map measures along its two axes, both in the pixels of a tile's height. */
cm_vertex tiled_to_screen(const tiled_map *map, cm_vertex at)
{
    double across = map->isometric ? map->tile_size.z : map->tile_size.x;
    return tiles_to_screen(map, (cm_vertex){at.x / across, at.z / map->tile_size.z});
}

cm_vertex tiled_to_tiles(const tiled_map *map, cm_vertex screen, json_node user)
{
    cm_vertex at = {(screen.x * map->south.z - screen.z * map->south.x) / determinant(map),
                    (screen.z * map->east.x - screen.x * map->east.z) / determinant(map)};
    if (!(fabs(at.x) < 1e8 && fabs(at.z) < 1e8))
        node_fail(user, "it is too far from the map");
    return (cm_vertex){round(at.x * 4096) / 4096, round(at.z * 4096) / 4096};
}

/* ---- Offsets ---- */

/* The nearest whole number, and the nearer to 0 of two. */
static int32_t whole_tiles(double tiles)
{
    return (int32_t)copysign(ceil(fabs(tiles) - 0.5), tiles);
}

/* Moves a layer by the whole tiles of its offset from `lowest`, and leaves it the rest. An upper
 * storey is drawn further up the screen, but lies over the same columns. Tells whether it moved. */
static bool shift_layer(const tiled_map *map, tiled_layer *layer, const tiled_layer *lowest)
{
    cm_vertex offset = {layer->offset.x - lowest->offset.x, layer->offset.z - lowest->offset.z};
    bool storey = offset.x == 0 && offset.z < 0 && (map->isometric || layer->y > lowest->y);
    cm_vertex tiles = storey ? (cm_vertex){0, 0} : tiled_to_tiles(map, offset, layer->node);
    cm_column shift = {whole_tiles(tiles.x), whole_tiles(tiles.z)};
    for (size_t i = 0; i < layer->chunk_count; i++) {
        layer->chunks[i].region.x += shift.x;
        layer->chunks[i].region.z += shift.z;
    }
    cm_vertex moved = tiles_to_screen(map, (cm_vertex){shift.x, shift.z});
    layer->offset = (cm_vertex){layer->offset.x - moved.x, layer->offset.z - moved.z};
    if (offset.x != moved.x || offset.z != moved.z)
        cli_say("%s: layer '%s': dropped %g,%g pixels of its offset", map->job->name, layer->name,
                offset.x - moved.x, offset.z - moved.z);
    return shift.x || shift.z;
}

static bool shift_layers(tiled_map *map)
{
    bool moved = false;
    for (tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        if (!layer->chunk_count)
            continue;
        if (map->top.lowest)
            moved |= shift_layer(map, layer, map->top.lowest);
        for (tiled_layer *group = layer->group; group && !group->lowest; group = group->group)
            group->lowest = layer;
    }
    return moved;
}

cm_vertex tiled_object_offset(const tiled_layer *layer)
{
    const tiled_layer *group = layer->group;
    while (!group->lowest)
        group = group->group;
    return (cm_vertex){layer->offset.x - group->lowest->offset.x,
                       layer->offset.z - group->lowest->offset.z};
}

/* ---- The map's rectangle ---- */

/* The least rectangle that holds every tile. */
static cm_region extent(const tiled_map *map)
{
    cm_column least = {INT32_MAX, INT32_MAX}, most = {INT32_MIN, INT32_MIN};
    for (const tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++)
        for (size_t i = 0; i < layer->chunk_count; i++) {
            cm_region in = layer->chunks[i].region;
            for (int32_t at = 0; at < in.width * in.height; at++) {
                if (!(layer->chunks[i].tiles[at] & TILED_ID_BITS))
                    continue;
                int32_t x = in.x + at % in.width, z = in.z + at / in.width;
                least = (cm_column){x < least.x ? x : least.x, z < least.z ? z : least.z};
                most = (cm_column){x > most.x ? x : most.x, z > most.z ? z : most.z};
            }
        }
    if (least.x > most.x)
        node_fail(map->root, "the map has no tiles");
    return (cm_region){least.x, least.z, most.x - least.x + 1, most.z - least.z + 1};
}

static cm_region around(cm_region a, cm_region b)
{
    int32_t x = a.x < b.x ? a.x : b.x, z = a.z < b.z ? a.z : b.z;
    int32_t east = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    int32_t south = a.z + a.height > b.z + b.height ? a.z + a.height : b.z + b.height;
    return (cm_region){x, z, east - x, south - z};
}

/* The size that a map gives itself, which must hold the tiles as they are listed. */
static cm_region stated_region(const tiled_map *map, cm_region used)
{
    cm_region stated = {0, 0, tiled_side(map->root, "width"), tiled_side(map->root, "height")};
    cm_region both = around(stated, used);
    if (both.width > stated.width || both.height > stated.height)
        node_fail(map->root, "there are tiles outside the map's %dx%d", stated.width,
                  stated.height);
    return stated;
}

void tiled_lay_out(tiled_map *map)
{
    cm_region listed = extent(map), region = shift_layers(map) ? extent(map) : listed;
    if (!tiled_is_infinite(map))
        region = around(region, stated_region(map, listed));
    if (region.width > CM_MAX_SIDE || region.height > CM_MAX_SIDE ||
        (int64_t)region.width * region.height > TILED_MAX_CELLS)
        node_fail(map->root, "%dx%d is past the limit of %d columns a side and %d in all",
                  region.width, region.height, CM_MAX_SIDE, TILED_MAX_CELLS);
    if (region.x || region.z)
        cli_say("%s: Tiled's %d,%d is column 0,0", map->job->name, region.x, region.z);
    map->region = region;
}
