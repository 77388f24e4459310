#include "mesh/storey_heights.h"
#include "base/keymap.h"
#include "base/vec.h"
#include "map/catalog.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_ROOM 1.5 /* metres of air under a ceiling */
#define LEAST_STOREY 2 /* metres from one parting to the next */

enum {
    LONGEST_PITCH = 64 /* columns from a ridge to its eaves */
};

typedef struct ceiling_bin {
    float height;
    uint64_t columns;
} ceiling_bin;

typedef struct ceiling_histogram {
    VEC(ceiling_bin) bins;
    keymap by_height;
} ceiling_histogram;

/* The layer of a column that carries a sloping underside on downward; or NULL. */
static const cm_layer *next_down(stack stack, const cm_layer *layer)
{
    float low = face_lowest(layer->bottom);
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *next = &stack.layers[i];
        if (next->type == layer->type && face_highest(next->bottom) == low &&
            !face_is_level(next->bottom))
            return next;
    }
    return NULL;
}

/* The height of an underside, or of the foot of the pitch that it is a part of. */
static float eaves_of(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer)
{
    for (int side = 0, steps = 0;
         side < 4 && steps < LONGEST_PITCH && !face_is_level(layer->bottom);) {
        const cm_layer *next =
            next_down(map_column(map, x + side_dx(side), z + side_dz(side)), layer);
        if (!next) {
            side++;
            continue;
        }
        layer = next;
        x += side_dx(side);
        z += side_dz(side);
        side = 0;
        steps++;
    }
    return face_lowest(layer->bottom);
}

static bool count_ceiling(ceiling_histogram *histogram, float height)
{
    uint32_t key;
    memcpy(&key, &height, sizeof key);
    size_t bin = keymap_get(&histogram->by_height, key);
    if (bin >= histogram->bins.count)
        return keymap_put(&histogram->by_height, key, histogram->bins.count) &&
               vec_push(&histogram->bins, (ceiling_bin){height, 1});
    histogram->bins.items[bin].columns++;
    return true;
}

static bool count_ceilings(const cm_map *map, cm_region region, ceiling_histogram *histogram)
{
    for (store_cursor at = cursor_over(&map->store, region); cursor_next(&at);)
        for (size_t i = 1; i < at.stack.count; i++) {
            const cm_layer *layer = &at.stack.layers[i];
            if (face_centre(layer->bottom) - face_centre(layer[-1].top) >= LEAST_ROOM &&
                material_encloses(material_of(map, layer)) &&
                !count_ceiling(histogram, eaves_of(map, at.x, at.z, layer)))
                return false;
        }
    return true;
}

static int compare_bins(const void *a, const void *b)
{
    return ORDER(((const ceiling_bin *)a)->height, ((const ceiling_bin *)b)->height);
}

/* From the bottom up, each parting is the commonest ceiling within a storey of the lowest that is
 * left. So lintels give way to the floor above them. */
static size_t choose_partings(const ceiling_bin *bins, size_t bin_count, double *heights,
                              size_t capacity)
{
    size_t count = 0;
    for (size_t first = 0; first < bin_count; count++) {
        size_t best = first;
        for (size_t i = first; i < bin_count && bins[i].height < bins[first].height + LEAST_STOREY;
             i++)
            best = bins[i].columns > bins[best].columns ? i : best;
        if (count < capacity)
            heights[count] = bins[best].height;
        while (first < bin_count && bins[first].height < bins[best].height + LEAST_STOREY)
            first++;
    }
    return count;
}

bool find_storeys(const cm_map *map, cm_region region, double *heights, size_t capacity,
                  size_t *count)
{
    ceiling_histogram histogram = {0};
    bool counted = count_ceilings(map, region, &histogram);
    if (counted) {
        vec_sort(&histogram.bins, compare_bins);
        *count = choose_partings(histogram.bins.items, histogram.bins.count, heights, capacity);
    }
    cm_free(histogram.bins.items);
    keymap_free(&histogram.by_height);
    return counted;
}
