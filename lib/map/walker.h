/* A walker's settings, and where it can stand. */
#ifndef MAP_WALKER_H
#define MAP_WALKER_H

#include "map/layer.h"
#include "map/modes.h"

#include <math.h>

/* Metres. Comparisons with a walker's settings, and with an allowance, give way by this much. */
#define SLACK CM_SLACK

#define DEFAULT_WALKER                                                                             \
    {                                                                                              \
        .struct_size = sizeof(cm_walker), .width = 0.6, .length = 0.6, .height = 1.75, .eye = 1.5, \
        .free_step = 0.25, .step_ceiling = 1, .max_drop = 2, .climb_cost = 1, .max_slope = 1,      \
        .wade_depth = 1, .neighbours = 8, .sight_range = INFINITY, .view_angle = 360,              \
        .jump = DEFAULT_JUMP, .vault = DEFAULT_VAULT, .climb = DEFAULT_CLIMB,                      \
        .swim = DEFAULT_SWIM, .fly = DEFAULT_FLY                                                   \
    }

/* Some of a walker's settings, to lay over another's with form_overlay. */
typedef struct walker_patch {
    cm_walker walker;
    uint64_t given;
} walker_patch;

extern const form walker_form, walker_patch_form;

/* The same walker with the default's eyes, which have no bearing on how it moves. */
static inline cm_walker without_eyes(cm_walker walker)
{
    const cm_walker usual = DEFAULT_WALKER;
    walker.sight_range = usual.sight_range;
    walker.view_angle = usual.view_angle;
    walker.dark_sight = usual.dark_sight;
    return walker;
}

/* Columns along a side of the least footprint that holds a body, which may be past the limit. */
int32_t walker_least_size(const cm_map *map, const cm_walker *walker);
/* Checks a walker against a map, and gives it the least size that holds it if its size is 0. */
cm_status walker_fit(const cm_map *map, cm_walker *walker, cm_error *error);
/* What multiplies the distance walked on a material; 0 if the walker cannot stand on it. */
double walker_cost(const cm_walker *walker, const cm_material *material);

/* ---- Metrics ---- */

static inline bool counts_tiles(const cm_walker *walker)
{
    return walker->metric != CM_METRIC_METRES;
}

/* The length of a level diagonal step, in cells, before any rounding. */
static inline double diagonal_length(const cm_walker *walker)
{
    return walker->metric == CM_METRIC_ALTERNATING ? 1.5 : counts_tiles(walker) ? 1 : sqrt(2);
}

/* The rounding of the alternating metric. */
static inline double whole_tiles(double length, double cell)
{
    return floor((length + SLACK) / cell);
}

/* The tiles between two columns that are so many apart each way, for a walker that counts them. */
static inline double tiles_between(const cm_walker *walker, double east, double south)
{
    double across = fabs(east), down = fabs(south),
           diagonal = walker->neighbours == 4 ? 2 : diagonal_length(walker);
    return whole_tiles(diagonal * MIN(across, down) + fabs(across - down), 1);
}

/* The most columns that it jumps over, if each is `length` cells long. */
static inline double columns_jumped(const cm_walker *walker, double cell, double length)
{
    return walker->jump.enabled ? whole_tiles(walker->jump.across, cell * length) : 0;
}

/* ---- Footing ---- */

static inline bool is_shallow(const cm_walker *walker, const cm_layer *fluid)
{
    return face_centre(fluid->top) - face_centre(fluid->bottom) <= walker->wade_depth + SLACK;
}

static inline bool swims_in(const cm_walker *walker, const cm_material *material,
                            const cm_layer *layer)
{
    return walker->swim.enabled && material->state == CM_STATE_FLUID && !material->hazard &&
           !is_shallow(walker, layer);
}

static inline bool is_too_steep(const cm_walker *walker, double cell, const float face[4])
{
    bool steep = false;
    UNROLL(4)
    for (int corner = 0; corner < 4; corner++)
        steep |=
            fabs((double)face[corner] - face[(corner + 1) & 3]) > walker->max_slope * cell + SLACK;
    return steep;
}

static inline bool fits_under(double floor, double ceiling, double height)
{
    return ceiling - floor >= height - SLACK;
}

/* The same at every corner of two faces. */
static inline bool has_headroom(const float feet[4], const float ceiling[4], double height)
{
    for (int corner = 0; corner < 4; corner++)
        if (!fits_under(feet[corner], ceiling[corner], height))
            return false;
    return true;
}

/* Why a walker cannot stand on the top of a layer of this material and cost:
 * CM_REASON_IMPASSABLE_TERRAIN, CM_REASON_INSUFFICIENT_CLEARANCE or, if it can, CM_REASON_VALID.
 * `above` is the next layer up, or NULL. */
static inline cm_reason footing(const cm_walker *walker, double cell, const cm_material *material,
                                double cost, const cm_layer *layer, const cm_layer *above)
{
    bool bears = cost > 0 && (material->state != CM_STATE_FLUID || is_shallow(walker, layer));
    if (!(bears || swims_in(walker, material, layer)) || is_too_steep(walker, cell, layer->top))
        return CM_REASON_IMPASSABLE_TERRAIN;
    return !above || has_headroom(layer->top, above->bottom, walker->height)
               ? CM_REASON_VALID
               : CM_REASON_INSUFFICIENT_CLEARANCE;
}

/* A quick test that rules out most layers: another lies on it. */
static inline bool is_plainly_buried(const cm_walker *walker, stack stack, size_t index)
{
    const cm_layer *above = stack_above(stack, index);
    return FAST_PATH(FAST_EARLY_OUTS) && above && above->bottom[0] == stack.layers[index].top[0] &&
           walker->height > 2 * SLACK;
}

/* The highest air level that a flyer rises to. */
int32_t top_air_level(const cm_map *map, const cm_walker *walker);

/* As `footing`, for layer `index` of one of a map's columns. */
cm_reason footing_on(const cm_map *map, const cm_walker *walker, stack stack, size_t index);

#endif
