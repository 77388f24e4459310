#include "sight/piece_bins.h"

#include <stdlib.h>

/* Quarter turns; more than any rounding of a bearing. */
#define BEARING_ERROR 0x1p-16

typedef struct bin_filler {
    piece_bins *bins;
    occluder_cache *cache;
    const height_bounds *heights;
    cm_region region;
} bin_filler;

/* ---- One stack ---- */

/* A column is solid and opaque from 0 up to this, at least. */
static double ground_of(const bin_filler *filler, int32_t x, int32_t z)
{
    const height_bounds *heights = filler->heights;
    if (!region_holds(filler->region, x, z))
        return 0;
    return -heights->summaries.items[region_cell(heights->window, x, z)].bounds[BOUND_WALL] /
           heights->scale;
}

/* Whether no ray passes under a piece: it stands on its column, or on either that it is between. */
static bool is_grounded(const bin_filler *filler, const piece_occluder *piece)
{
    double x = piece->x + piece->east / 2, z = piece->z + piece->south / 2;
    int32_t east = (int32_t)x, south = (int32_t)z;
    return piece->low <= ground_of(filler, east, south) ||
           piece->low <= ground_of(filler, east - (east == x), south - (south == z));
}

/* The bearings of a piece, from 0 on; past 4 if they go through north. False if they are unsure. */
static bool find_bearings(const piece_occluder *piece, double x, double z, double range[2],
                          double *farthest)
{
    double far_x = x + piece->east, far_z = z + piece->south;
    double one = fabs(x) + fabs(z), other = fabs(far_x) + fabs(far_z);
    *farthest = MAX(one, other) + TOO_NEAR;
    if (MIN(one, other) < TOO_NEAR)
        return false;
    double a = bearing_of(x, z, 1 / one), b = bearing_of(far_x, far_z, 1 / other),
           apart = fabs(a - b);
    range[0] = (apart < 2 ? MIN(a, b) : MAX(a, b)) - BEARING_ERROR;
    range[0] += range[0] < 0 ? 4 : 0;
    range[1] = range[0] + MIN(apart, 4 - apart) + 2 * BEARING_ERROR;
    return fabs(apart - 2) > BEARING_ERROR;
}

/* `range` is set to its bearings. `top` is that of all in the stack that stops or dims. */
static bin_entry entry_of(const bin_filler *filler, const piece_occluder *stack, double top,
                          double range[2])
{
    cm_point eye = filler->bins->eye;
    double x = stack->x - eye.x, z = stack->z - eye.z, farthest;
    bin_entry entry = {float4_splat(-INFINITY), float4_splat(INFINITY), stack, 0};
    if (!find_bearings(stack, x, z, range, &farthest)) {
        range[0] = 0;
        range[1] = 4;
        return entry;
    }
    double east = fabs(x + stack->east / 2) - fabs(stack->east) / 2;
    double south = fabs(z + stack->south / 2) - fabs(stack->south) / 2;
    double nearest = MAX(east, 0) + MAX(south, 0) - TOO_NEAR, error = 0x1p-20 * (top + eye.y);
    double fall = eye.y - top - error;
    entry.near = (float4){(float)range[0], (float)-range[1], (float)nearest, -INFINITY};
    if (nearest < TOO_NEAR)
        return entry;
    entry.near[3] = (float)(fall / (fall < 0 ? nearest : farthest));
    fall = eye.y - stack->high + error;
    if (stack->effects & STOPS_RAY && is_grounded(filler, stack))
        entry.stopped =
            (float4){(float)(range[0] + 2 * BEARING_ERROR), (float)(2 * BEARING_ERROR - range[1]),
                     (float)farthest, (float)(fall / (fall < 0 ? farthest : nearest))};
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
static bool add_stack(const bin_filler *filler, const piece_occluder *stack)
{
    piece_bins *bins = filler->bins;
    double top = -1, range[2];
    for (size_t i = 0; i < stack->stacked; i++)
        top = stack[i].effects & (STOPS_RAY | DIMS_RAY) ? MAX(top, stack[i].high) : top;
    if (top < 0)
        return true;
    bin_entry entry = entry_of(filler, stack, top, range);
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
static bool add_chunk(const bin_filler *filler, cm_region square)
{
    occluder_cache *cache = filler->cache;
    const cached_chunk *cached = chunk_if_cached(cache, square.x, square.z);
    if (!cached) {
        pieces near = pieces_kept_in(cache->map, square, SOLID_PIECES);
        if (!next_piece(&near))
            return true;
        if (!(cached = occluder_cache_fill(cache, square.x, square.z)))
            return false;
    }
    const chunk_pieces *own = cached->pieces;
    for (size_t i = 0; own && i < own->count; i += own->all[i].stacked)
        if (!add_stack(filler, &own->all[i]))
            return false;
    return true;
}

/* The chunks of a region that are so many from the eye's, along one axis or the other. */
static bool add_ring(const bin_filler *filler, int32_t ring)
{
    const piece_bins *bins = filler->bins;
    int32_t west = (int32_t)bins->eye.x & -CHUNK_SIDE, north = (int32_t)bins->eye.z & -CHUNK_SIDE;
    for (int32_t z = -ring; z <= ring; z++)
        for (int32_t x = -ring; x <= ring; x += abs(z) == ring ? 1 : 2 * ring) {
            cm_region square = {west + x * CHUNK_SIDE, north + z * CHUNK_SIDE, CHUNK_SIDE,
                                CHUNK_SIDE};
            if (regions_meet(square, filler->region) && !add_chunk(filler, square))
                return false;
        }
    return true;
}

bool piece_bins_fill(piece_bins *bins, occluder_cache *cache, const height_bounds *heights,
                     cm_point eye, cm_region region)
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
        if (!add_ring(&(bin_filler){bins, cache, heights, region}, ring))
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
