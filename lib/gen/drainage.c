/* The flood starts at the outlets, and always closes the lowest point that it has reached. A point
 * that is no higher than the one from which it was reached lies in a hollow, and is raised a little
 * above that one. So every other point has a lower neighbour that was closed before it, and drains
 * to one such. The order of closing therefore runs upstream, and one pass back along it sums the
 * flow. */
#include "gen/drainage.h"

#include "base/heap.h"
#include "gen/random.h"

/* In `receiver`, until a point is closed. */
#define UNSEEN UINT32_MAX
#define QUEUED (UINT32_MAX - 1)

typedef struct priority_flood {
    const drainage *drainage;
    const float_grid *heights;
    float sea_level;
    uint64_t seed;
    heap open;
    size_t done;
} priority_flood;

static bool on_edge(const float_grid *grid, uint32_t point)
{
    int32_t i = (int32_t)point % grid->width, j = (int32_t)point / grid->width;
    return i == 0 || j == 0 || i == grid->width - 1 || j == grid->height - 1;
}

static bool open_outlet(priority_flood *flood, uint32_t point)
{
    flood->drainage->receiver[point] = point;
    return heap_push(&flood->open, MAX(flood->heights->values[point], 0), point);
}

static bool open_outlets(priority_flood *flood)
{
    const float_grid *heights = flood->heights;
    for (int seaward = 1; seaward >= 0 && !flood->open.count; seaward--)
        for (uint32_t point = 0; point < grid_count(heights); point++)
            if ((!seaward || heights->values[point] < flood->sea_level) &&
                on_edge(heights, point) && !open_outlet(flood, point))
                return false;
    return true;
}

/* Sea that is reached from the sea is an outlet too. A filled hollow slopes by about 0.012 m a
 * column, and unevenly, so that streams wander across it. `distance` is in steps of the grid. */
static bool enqueue(priority_flood *flood, uint32_t from, int32_t i, int32_t j, float distance)
{
    const float_grid *heights = flood->heights;
    uint32_t point = (uint32_t)(j * heights->width + i);
    float *height = &heights->values[point], below = heights->values[from];
    if (*height < flood->sea_level && below < flood->sea_level)
        return open_outlet(flood, point);
    double unevenness = 1.1 + noise_at(flood->seed, i / 4.0, j / 4.0);
    float least =
        MAX(below, flood->sea_level) + (float)(0.012 * unevenness * heights->step) * distance;
    *height = MAX(*height, least);
    flood->drainage->receiver[point] = QUEUED;
    return heap_push(&flood->open, *height, point);
}

/* Queues a point's neighbours, and drains it to the steepest of those that are closed. Each slope
 * is scaled at random by 1 to 2, or streams would run dead straight. */
static bool close_point(priority_flood *flood, uint32_t point)
{
    const float_grid *heights = flood->heights;
    const drainage *drainage = flood->drainage;
    uint32_t receiver = point;
    double steepest = 0;
    for (int n = 0; n < 9; n++) {
        int32_t i = (int32_t)point % heights->width + n % 3 - 1;
        int32_t j = (int32_t)point / heights->width + n / 3 - 1;
        if (n == 4 || !grid_contains(heights, i, j))
            continue;
        uint32_t other = (uint32_t)(j * heights->width + i);
        float distance = n % 2 ? 1 : 1.4142F;
        if (drainage->receiver[other] == UNSEEN && !enqueue(flood, point, i, j, distance))
            return false;
        if (!drainage->accumulation[other]) /* it is not closed yet */
            continue;
        double fall = (heights->values[point] - heights->values[other]) / distance *
                      (1 + hash_fraction(lattice_hash(flood->seed, (int32_t)point, n)));
        if (fall > steepest) {
            steepest = fall;
            receiver = other;
        }
    }
    if (drainage->receiver[point] == QUEUED)
        drainage->receiver[point] = receiver;
    drainage->accumulation[point] = 1;
    drainage->order[flood->done++] = point;
    return true;
}

bool drainage_find(drainage *drainage, const float_grid *heights, float sea_level, uint64_t seed)
{
    size_t count = grid_count(heights);
    drainage->order = cm_calloc(3 * count, sizeof *drainage->order);
    if (!drainage->order)
        return false;
    drainage->receiver = memset(drainage->order + count, 0xFF, count * sizeof *drainage->receiver);
    drainage->accumulation = drainage->receiver + count;

    priority_flood flood = {drainage, heights, sea_level, seed, {0}, 0};
    bool fits = open_outlets(&flood);
    while (fits && flood.open.count)
        fits = close_point(&flood, heap_pop(&flood.open).item);
    cm_free(flood.open.items);
    ASSERT(!fits || flood.done == count);
    for (size_t i = count; fits && i-- > 0;) {
        uint32_t point = drainage->order[i];
        if (drainage->receiver[point] != point)
            drainage->accumulation[drainage->receiver[point]] += drainage->accumulation[point];
    }
    return fits;
}

void drainage_free(const drainage *drainage)
{
    cm_free(drainage->order);
}
