#include "sight/piece_bins.h"

#include <stdlib.h>

/* Columns. A point that is nearer than this to the eye has no bearing to trust. */
#define TOO_NEAR 0x1p-8
/* Quarter turns; more than any rounding of the others. */
#define BEARING_ERROR 0x1p-16

enum {
    BINS_A_COLUMN = 2 /* in a quarter turn, for each along the region's longer side */
};

/* From 0 to 4, clockwise from north. It grows with the angle, and by 2 in a half turn. */
static inline double bearing_of(double east, double south)
{
    double part = south / (fabs(east) + fabs(south));
    return east < 0 ? 3 - part : 1 + part;
}

static bool affects_sight(const piece_occluder *stack)
{
    unsigned effects = 0;
    for (size_t i = 0; i < stack->stacked; i++)
        effects |= stack[i].effects;
    return effects & (STOPS_RAY | DIMS_RAY);
}

/* The bins that a piece is in. The last is past the end if they go round through north. */
static void find_bins(const piece_bins *bins, const piece_occluder *piece, size_t range[2])
{
    double x = piece->x - bins->eye.x, z = piece->z - bins->eye.z;
    double far_x = x + piece->east, far_z = z + piece->south;
    range[0] = 0;
    range[1] = bins->heads.count - 1;
    if (MIN(fabs(x) + fabs(z), fabs(far_x) + fabs(far_z)) < TOO_NEAR)
        return;
    double a = bearing_of(x, z), b = bearing_of(far_x, far_z), apart = fabs(a - b);
    if (fabs(apart - 2) < BEARING_ERROR)
        return;
    double first = (apart < 2 ? MIN(a, b) : MAX(a, b)) - BEARING_ERROR;
    first += first < 0 ? 4 : 0;
    range[0] = (size_t)(first * bins->per_quarter);
    range[1] = (size_t)((first + MIN(apart, 4 - apart) + 2 * BEARING_ERROR) * bins->per_quarter);
}

static bool add_stack(piece_bins *bins, const piece_occluder *stack)
{
    size_t range[2], count = bins->heads.count;
    find_bins(bins, stack, range);
    if (bins->entries.count > UINT32_MAX - count ||
        !vec_reserve(&bins->entries, range[1] - range[0] + 1))
        return false;
    double x = fabs(stack->x + stack->east / 2 - bins->eye.x) - fabs(stack->east) / 2;
    double z = fabs(stack->z + stack->south / 2 - bins->eye.z) - fabs(stack->south) / 2;
    float nearest = (float)(MAX(x, z) - TOO_NEAR);
    for (size_t bin = range[0]; bin <= range[1]; bin++) {
        uint32_t *head = &bins->heads.items[bin < count ? bin : bin - count];
        bins->entries.items[bins->entries.count++] = (bin_entry){stack, nearest, *head};
        *head = (uint32_t)bins->entries.count;
    }
    return true;
}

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
    for (size_t i = 0; own && i < own->count; i += own->all[i].stacked)
        if (affects_sight(&own->all[i]) && !add_stack(bins, &own->all[i]))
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
    size_t count = 4 * (size_t)BINS_A_COLUMN * (size_t)side;
    bins->entries.count = bins->heads.count = 0;
    if (!map_has_pieces(cache->map))
        return true;
    if (!vec_reserve(&bins->heads, count))
        return false;
    bins->eye = eye;
    bins->per_quarter = BINS_A_COLUMN * side;
    bins->heads.count = count;
    memset(bins->heads.items, 0, count * sizeof *bins->heads.items);
    for (int32_t ring = side / CHUNK_SIDE + 1; ring >= 0; ring--)
        if (!add_ring(bins, cache, region, ring))
            return false;
    return true;
}

piece_findings piece_bins_probe(const piece_bins *bins, double x, double y, double z)
{
    cm_point eye = bins->eye;
    double east = x - eye.x, south = z - eye.z, reach = MAX(fabs(east), fabs(south));
    piece_findings found = {0};
    if (reach < TOO_NEAR)
        return (piece_findings){.near = STOPS_RAY};
    size_t bin = (size_t)(bearing_of(east, south) * bins->per_quarter);
    uint32_t number = bins->heads.items[bin < bins->heads.count ? bin : 0];
    if (!number)
        return found;
    piece_probe ray = probe_of((double[]){eye.x, eye.y, eye.z}, (double[]){east, y - eye.y, south});
    for (const bin_entry *entry; number && !(found.pierced & STOPS_RAY); number = entry->next) {
        entry = &bins->entries.items[number - 1];
        if (entry->nearest <= reach)
            probe_stack(&ray, entry->stack, &found);
        else if (entry->nearest > reach + 2 * CHUNK_SIDE) /* and so is every ring from here on */
            break;
    }
    return found;
}

void piece_bins_free(piece_bins *bins)
{
    free(bins->heads.items);
    free(bins->entries.items);
}
