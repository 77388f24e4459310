/* A map as a tiled navigation mesh in Recast and Detour, with a tile cache, for benchmarks. It is
 * for the map's default walker, on columns of one metre. A failure ends the program. */
#ifndef TESTS_RECAST_TILES_H
#define TESTS_RECAST_TILES_H

#include <colmap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct recast_tiles recast_tiles;

/* The map's units become the tile cache's obstacles. */
recast_tiles *recast_tiles_new(const cm_map *map);
/* Builds the tiles that a change to a region bears on again, from the map as it is now. */
void recast_tiles_rebuild(recast_tiles *tiles, cm_region changed);
/* Gives the number of corners in a path, its ends included; 0 if there is none. */
size_t recast_tiles_path(recast_tiles *tiles, cm_point from, cm_point to, const cm_point **corners);
void recast_tiles_free(recast_tiles *tiles);

#ifdef __cplusplus
}
#endif
#endif
