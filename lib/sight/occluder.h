/* What stops a ray.
 *
 * A ray can meet layers, pieces, and what map/obstacles.h lists as RAY_OBSTACLES: closed doors,
 * units that block sight or give cover, and zones that dim. ray_effects says what each of them does
 * to it. The ray gets past those with some effect if curves as near to it as one likes avoid them
 * all. So it may graze a face, but not slip through a joint, or between two corners that touch.
 * ray_exact.h decides just that, and ray_sectors.h where there are pieces. */
#ifndef SIGHT_OCCLUDER_H
#define SIGHT_OCCLUDER_H

#include "map/obstacles.h"
#include "sight/medium.h"

enum {
    STOPS_RAY = 1,
    GIVES_COVER = 2,
    DIMS_RAY = 4 /* by its opacity for each metre; see attenuation.h */
};

/* So glass is cover and nothing else, and water only dims. */
static inline unsigned ray_effects(double opacity, bool cover)
{
    unsigned sight = opacity == INFINITY ? STOPS_RAY : opacity > 0 ? DIMS_RAY : 0;
    return sight | (cover ? GIVES_COVER : 0);
}

static inline unsigned material_effects(const cm_material *material)
{
    return ray_effects(material->opacity, material->state == CM_STATE_SOLID && !material->porous);
}

/* What need be sought no more once these effects are met: a stopped ray cannot be dimmed. */
static inline unsigned settled_by(unsigned effects)
{
    return effects | (effects & STOPS_RAY) * DIMS_RAY;
}

/* A run of touching layers that treat a ray alike, or one column's share of an obstacle's box. */
typedef struct occluder {
    float low, high;           /* none of it is outside these */
    float core_low, core_high; /* it fills the column between these, if they are in order */
    unsigned effects;
    uint8_t kind; /* an obstacle_kind; all but layers are boxes */
    bool level;   /* both faces are */
    double opacity;
    union {
        struct {
            float bottom[4], top[4];
        };
        struct {
            double bottom, top;
            const char *name;
        } box;
    };
} occluder;

/* Those of a column: layers from the bottom, then boxes by their bottoms. Boxes may overlap. */
typedef struct occluder_span {
    const occluder *first, *end;
} occluder_span;

static inline bool is_box(const occluder *occluder)
{
    return occluder->kind != OBSTACLE_LAYER;
}

/* Of an occluder whose faces are level. */
static inline medium level_medium(const occluder *occluder)
{
    return is_box(occluder) ? (medium){occluder->box.bottom, occluder->box.top, occluder->opacity}
                            : (medium){occluder->low, occluder->high, occluder->opacity};
}

#endif
