#include "sight/piece_bins.h"

#include <stdlib.h>

/* Quarter turns; more than any rounding of a bearing, or of the ends of an outline. */
#define BEARING_ERROR 0x1p-11

/* ---- One stack ---- */

/* The bearings of a segment, from 0 on; past 4 if they go through north. False if they are unsure.
 * Its ends count from the eye, and have those reaches. */
static inline bool find_bearings(double2 a, double2 b, double2 reaches, double range[2])
{
    if (MIN(reaches[0], reaches[1]) < TOO_NEAR)
        return false;
    double2 per = 1 / reaches;
    double one = bearing_of(a[0], a[1], per[0]), other = bearing_of(b[0], b[1], per[1]);
    double apart = fabs(one - other);
    range[0] = (apart < 2 ? MIN(one, other) : MAX(one, other)) - BEARING_ERROR;
    range[0] += range[0] < 0 ? 4 : 0;
    range[1] = range[0] + MIN(apart, 4 - apart) + 2 * BEARING_ERROR;
    return fabs(apart - 2) > 2 * BEARING_ERROR;
}

/* The least size of a coordinate between two. */
static inline double least_between(double a, double b)
{
    return (fabs(a) + fabs(b) - fabs(a - b)) / 2;
}

/* `corner` is that of its chunk, from the eye. `range` is set to its bearings. */
static inline bin_entry entry_of(const stack_outline *outline, double2 corner, double eye,
                                 double range[2])
{
    double2 a = corner + (double2){outline->ends[0][0], outline->ends[0][1]};
    double2 b = corner + (double2){outline->ends[1][0], outline->ends[1][1]};
    double2 reaches = {fabs(a[0]) + fabs(a[1]), fabs(b[0]) + fabs(b[1])};
    bin_entry entry = {float4_splat(-INFINITY), float4_splat(INFINITY), outline->stack, 0};
    if (!find_bearings(a, b, reaches, range)) {
        range[0] = 0;
        range[1] = 4;
        return entry;
    }
    double nearest = least_between(a[0], b[0]) + least_between(a[1], b[1]) - TOO_NEAR;
    double farthest = MAX(reaches[0], reaches[1]) + TOO_NEAR,
           error = 0x1p-20 * (outline->top + eye);
    entry.near = (float4){(float)range[0], (float)-range[1], (float)nearest, -INFINITY};
    if (nearest < TOO_NEAR)
        return entry;
    double2 falls = {eye - outline->top - error, eye - outline->wall + error};
    double2 early = falls / nearest, late = falls / farthest;
    entry.near[3] = (float)MIN(early[0], late[0]);
    entry.stopped =
        (float4){(float)(range[0] + 2 * BEARING_ERROR), (float)(2 * BEARING_ERROR - range[1]),
                 (float)farthest, (float)MAX(early[1], late[1])};
    return entry;
}

static void link_entry(piece_bins *bins, const bin_entry *entry, size_t first, size_t last)
{
    size_t count = bins->entries.count, *heads = bins->heads.items;
    bin_entry *entries = bins->entries.items;
    for (size_t bin = first; bin <= last; bin++) {
        entries[count] = *entry;
        entries[count].next = heads[bin];
        heads[bin] = ++count;
    }
    bins->entries.count = count;
}

/* The last bin is for a bearing of 4, which is also 0. */
static bool add_stack(piece_bins *bins, const stack_outline *outline, double2 corner)
{
    double range[2];
    bin_entry entry = entry_of(outline, corner, bins->eye.y, range);
    size_t first = (size_t)(range[0] * bins->per_quarter),
           last = (size_t)(range[1] * bins->per_quarter);
    size_t turn = bins->heads.count - 1;
    if (!vec_reserve(&bins->entries, last - first + 2))
        return false;
    link_entry(bins, &entry, first, MIN(last, turn));
    if (last >= turn) {
        entry.near += (float4){-4, 4, 0, 0};
        entry.stopped += (float4){-4, 4, 0, 0};
        link_entry(bins, &entry, 0, last - turn);
    }
    return true;
}

/* ---- All of them ---- */

/* A chunk that keeps no pieces is not cached for this. */
static bool add_chunk(piece_bins *bins, occluder_cache *cache, cm_region square)
{
    const cached_chunk *cached = chunk_if_cached(cache, square.x, square.z);
    if (!cached) {
        pieces near = pieces_kept_in(cache->map, square, SOLID_PIECES);
        if (!next_piece(&near))
            return true;
        if (!(cached = occluder_cache_fill(cache, square.x, square.z)))
            return false;
    }
    const chunk_pieces *own = cached->pieces;
    double2 corner = {square.x - bins->eye.x, square.z - bins->eye.z};
    for (size_t i = 0; own && i < own->outline_count; i++)
        if (!add_stack(bins, &own->outlines[i], corner))
            return false;
    return true;
}

/* The chunks of a region that are so many from the eye's, along one axis or the other. */
static bool add_ring(piece_bins *bins, occluder_cache *cache, cm_region region, int32_t ring)
{
    int32_t west = (int32_t)bins->eye.x & -CHUNK_SIDE, north = (int32_t)bins->eye.z & -CHUNK_SIDE;
    for (int32_t z = -ring; z <= ring; z++)
        for (int32_t x = -ring; x <= ring; x += abs(z) == ring ? 1 : 2 * ring) {
            cm_region square = {west + x * CHUNK_SIDE, north + z * CHUNK_SIDE, CHUNK_SIDE,
                                CHUNK_SIDE};
            if (regions_meet(square, region) && !add_chunk(bins, cache, square))
                return false;
        }
    return true;
}

bool piece_bins_fill(piece_bins *bins, occluder_cache *cache, cm_point eye, cm_region region)
{
    int32_t side = MAX(region.width, region.height);
    size_t count = 4 * (size_t)side + 1;
    bins->entries.count = bins->heads.count = 0;
    if (!map_has_pieces(cache->map))
        return true;
    if (!vec_reserve(&bins->heads, count))
        return false;
    bins->eye = eye;
    bins->per_quarter = side;
    bins->heads.count = count;
    memset(bins->heads.items, 0, count * sizeof *bins->heads.items);
    for (int32_t ring = side / CHUNK_SIDE + 1; ring >= 0; ring--)
        if (!add_ring(bins, cache, region, ring))
            return false;
    return true;
}

piece_outcome piece_bins_probe(const piece_bins *bins, const cm_point *to)
{
    bin_walk walk;
    if (!start_bin_walk(&walk, bins, to))
        return PIECE_GRAZED;
    piece_probe ray = probe_between(&bins->eye, to);
    piece_findings found = {0};
    for (const bin_entry *entry; (entry = next_in_bin(&walk, bins));) {
        if (!int4_mask(walk.ray <= entry->stopped))
            return PIECE_PIERCED;
        probe_stack(&found, &ray, &bins->eye, to, entry->stack);
        if (found.pierced & STOPS_RAY)
            return PIECE_PIERCED;
    }
    return effects_in_doubt(&found) & (STOPS_RAY | DIMS_RAY) ? PIECE_GRAZED : PIECE_MISSED;
}

void piece_bins_free(piece_bins *bins)
{
    free(bins->heads.items);
    free(bins->entries.items);
}
