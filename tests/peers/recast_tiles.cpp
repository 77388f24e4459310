// The stages are those of RecastDemo's sample of temporary obstacles. Three things are easier for
// Recast here than in a game: layers go in as spans, with no triangles to rasterise; the cache is
// not compressed; and the cells are the largest that leave a doorway of one metre open.
#include "recast_tiles.h"

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourTileCache.h>
#include <recastnavigation/DetourTileCacheBuilder.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr int CELLS = 3;        // along a column
constexpr int TILE_COLUMNS = 4; // along a tile: it is quicker than 6, 8, 12 or 16
constexpr int TILE = CELLS * TILE_COLUMNS, RADIUS = 1, BORDER = RADIUS + 3; // cells
constexpr float CELL = 1.0F / CELLS, CELL_HEIGHT = 0.125F, SKY = 256;       // metres
constexpr int MOST_LAYERS = 16, MOST_POLYGONS = 1024, MOST_NODES = 4096;

void need(bool done)
{
    if (!done) {
        std::fputs("recast_tiles: a call failed\n", stderr);
        std::exit(2);
    }
}

struct Uncompressed : dtTileCacheCompressor {
    int maxCompressedSize(int size) override
    {
        return size;
    }
    dtStatus compress(const unsigned char *from, int size, unsigned char *to, int,
                      int *made) override
    {
        std::memcpy(to, from, *made = size);
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char *from, int size, unsigned char *to, int room,
                        int *made) override
    {
        return compress(from, size, to, room, made);
    }
};

struct AllWalkable : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams *mesh, unsigned char *, unsigned short *flags) override
    {
        std::fill_n(flags, mesh->polyCount, 1);
    }
};

} // namespace

struct recast_tiles {
    const cm_map *map;
    int height, climb; // the walker's, in cells
    rcContext context{false};
    dtTileCacheAlloc allocator;
    Uncompressed compressor;
    AllWalkable flags;
    dtTileCache cache;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    cm_point corners[MOST_POLYGONS];
};

namespace
{

bool bears_walker(const cm_map *map, const cm_layer &layer)
{
    const cm_material *material = cm_map_material(map, layer.type);
    return material->cost > 0 && (material->state == CM_STATE_SOLID ||
                                  layer.top[0] - layer.bottom[0] <= cm_map_walker(map)->wade_depth);
}

// `west` and `north` are the first cells of the field, its border included.
void add_spans(recast_tiles *tiles, int west, int north, rcHeightfield &field)
{
    for (int z = std::max(north, 0); z < north + field.height; z++)
        for (int x = std::max(west, 0); x < west + field.width; x++) {
            size_t count;
            const cm_layer *layers = cm_map_column(tiles->map, x / CELLS, z / CELLS, &count);
            double east = (x % CELLS + 0.5) / CELLS, south = (z % CELLS + 0.5) / CELLS;
            for (size_t i = 0; i < count; i++) {
                double bottom = cm_face_height(layers[i].bottom, east, south),
                       top = cm_face_height(layers[i].top, east, south);
                rcAddSpan(&tiles->context, field, x - west, z - north, bottom / CELL_HEIGHT,
                          std::ceil(top / CELL_HEIGHT),
                          bears_walker(tiles->map, layers[i]) ? RC_WALKABLE_AREA : RC_NULL_AREA, 0);
            }
        }
}

void find_layers(recast_tiles *tiles, int tile_x, int tile_z, rcHeightfieldLayerSet &layers)
{
    rcContext *context = &tiles->context;
    int west = tile_x * TILE - BORDER, north = tile_z * TILE - BORDER, side = TILE + 2 * BORDER;
    float low[] = {west * CELL, 0, north * CELL},
          high[] = {(west + side) * CELL, SKY, (north + side) * CELL};
    rcHeightfield *field = rcAllocHeightfield();
    rcCompactHeightfield *compact = rcAllocCompactHeightfield();
    need(field && compact &&
         rcCreateHeightfield(context, *field, side, side, low, high, CELL, CELL_HEIGHT));
    add_spans(tiles, west, north, *field);
    rcFilterWalkableLowHeightSpans(context, tiles->height, *field);
    need(rcBuildCompactHeightfield(context, tiles->height, tiles->climb, *field, *compact) &&
         rcErodeWalkableArea(context, RADIUS, *compact) &&
         rcBuildHeightfieldLayers(context, *compact, BORDER, tiles->height, layers));
    rcFreeCompactHeightfield(compact);
    rcFreeHeightField(field);
}

void cache_layer(recast_tiles *tiles, int tile_x, int tile_z, int index,
                 const rcHeightfieldLayer &layer)
{
    dtTileCacheLayerHeader header = {};
    header.magic = DT_TILECACHE_MAGIC;
    header.version = DT_TILECACHE_VERSION;
    header.tx = tile_x, header.ty = tile_z, header.tlayer = index;
    std::copy_n(layer.bmin, 3, header.bmin);
    std::copy_n(layer.bmax, 3, header.bmax);
    header.hmin = layer.hmin, header.hmax = layer.hmax;
    header.width = layer.width, header.height = layer.height;
    header.minx = layer.minx, header.maxx = layer.maxx;
    header.miny = layer.miny, header.maxy = layer.maxy;
    unsigned char *data;
    int size;
    need(dtStatusSucceed(dtBuildTileCacheLayer(&tiles->compressor, &header, layer.heights,
                                               layer.areas, layer.cons, &data, &size)) &&
         dtStatusSucceed(tiles->cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)));
}

void build_tile(recast_tiles *tiles, int tile_x, int tile_z)
{
    dtCompressedTileRef old[MOST_LAYERS];
    for (int i = tiles->cache.getTilesAt(tile_x, tile_z, old, MOST_LAYERS); i--;) {
        tiles->mesh.removeTile(tiles->mesh.getTileRefAt(tile_x, tile_z, i), nullptr, nullptr);
        tiles->cache.removeTile(old[i], nullptr, nullptr);
    }
    rcHeightfieldLayerSet *layers = rcAllocHeightfieldLayerSet();
    need(layers);
    find_layers(tiles, tile_x, tile_z, *layers);
    for (int i = 0; i < layers->nlayers; i++)
        cache_layer(tiles, tile_x, tile_z, i, layers->layers[i]);
    rcFreeHeightfieldLayerSet(layers);
    need(dtStatusSucceed(tiles->cache.buildNavMeshTilesAt(tile_x, tile_z, &tiles->mesh)));
}

// The tile cache does not grow an obstacle by the walker's radius, so its radius is a whole width.
void add_units(recast_tiles *tiles)
{
    const cm_token *unit;
    for (size_t i = 0; (unit = cm_map_token(tiles->map, i)); i++) {
        const cm_walker *body = cm_token_walker(unit);
        float feet[] = {unit->at.x + 0.5F, float(unit->at.y) - 0.5F, unit->at.z + 0.5F};
        need(dtStatusSucceed(tiles->cache.addObstacle(feet, body->width, body->height, nullptr)));
        for (bool done = false; !done;)
            need(dtStatusSucceed(tiles->cache.update(0, &tiles->mesh, &done)));
    }
}

} // namespace

recast_tiles *recast_tiles_new(const cm_map *map)
{
    const cm_walker *walker = cm_map_walker(map);
    cm_region whole = {0, 0, cm_map_header(map)->width, cm_map_header(map)->height};
    auto *tiles = new recast_tiles;
    tiles->map = map;
    tiles->height = std::ceil(walker->height / CELL_HEIGHT);
    tiles->climb = walker->step_ceiling / CELL_HEIGHT;
    dtTileCacheParams cache = {};
    cache.cs = CELL, cache.ch = CELL_HEIGHT;
    cache.width = cache.height = TILE;
    cache.walkableHeight = walker->height;
    cache.walkableRadius = walker->width / 2;
    cache.walkableClimb = walker->step_ceiling;
    cache.maxSimplificationError = 1.3F;
    cache.maxTiles = 4 * whole.width * whole.height / (TILE_COLUMNS * TILE_COLUMNS);
    cache.maxObstacles = 128;
    dtNavMeshParams mesh = {{0, 0, 0}, TILE_COLUMNS, TILE_COLUMNS, cache.maxTiles, 256};
    need(dtStatusSucceed(
             tiles->cache.init(&cache, &tiles->allocator, &tiles->compressor, &tiles->flags)) &&
         dtStatusSucceed(tiles->mesh.init(&mesh)) &&
         dtStatusSucceed(tiles->query.init(&tiles->mesh, MOST_NODES)));
    recast_tiles_rebuild(tiles, whole);
    add_units(tiles);
    return tiles;
}

// A change alters the walkable area for no further than the walker's radius, which is in a column.
void recast_tiles_rebuild(recast_tiles *tiles, cm_region changed)
{
    const cm_header *header = cm_map_header(tiles->map);
    int east = std::min(changed.x + changed.width, header->width - 1),
        south = std::min(changed.z + changed.height, header->height - 1);
    for (int z = std::max(changed.z - 1, 0) / TILE_COLUMNS; z <= south / TILE_COLUMNS; z++)
        for (int x = std::max(changed.x - 1, 0) / TILE_COLUMNS; x <= east / TILE_COLUMNS; x++)
            build_tile(tiles, x, z);
}

size_t recast_tiles_path(recast_tiles *tiles, cm_point from, cm_point to, const cm_point **corners)
{
    const float ends[2][3] = {{float(from.x), float(from.y), float(from.z)},
                              {float(to.x), float(to.y), float(to.z)}},
                within[] = {1, 1, 1};
    float nearest[2][3], points[MOST_POLYGONS][3];
    dtQueryFilter filter;
    dtPolyRef first, last, path[MOST_POLYGONS];
    int polygons = 0, count = 0;
    tiles->query.findNearestPoly(ends[0], within, &filter, &first, nearest[0]);
    tiles->query.findNearestPoly(ends[1], within, &filter, &last, nearest[1]);
    if (tiles->query.findPath(first, last, nearest[0], nearest[1], &filter, path, &polygons,
                              MOST_POLYGONS) == DT_SUCCESS)
        tiles->query.findStraightPath(nearest[0], nearest[1], path, polygons, points[0], nullptr,
                                      nullptr, &count, MOST_POLYGONS);
    for (int i = 0; i < count; i++)
        tiles->corners[i] = {points[i][0], points[i][1], points[i][2]};
    *corners = tiles->corners;
    return count;
}

void recast_tiles_free(recast_tiles *tiles)
{
    delete tiles;
}
