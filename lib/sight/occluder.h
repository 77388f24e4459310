/* What is in a column, as far as a ray is concerned. */
#ifndef SIGHT_OCCLUDER_H
#define SIGHT_OCCLUDER_H

/* What a thing does to a ray, and what it is. */
enum {
    STOPS_RAY = 1,
    GIVES_COVER = 2,
    DIMS_RAY = 4,
    OCCLUDER_LEVEL = 8, /* both faces are */
    OCCLUDER_DOOR = 16,
    OCCLUDER_UNIT = 32,
    OCCLUDER_ZONE = 64,
    OCCLUDER_BOX = OCCLUDER_DOOR | OCCLUDER_UNIT | OCCLUDER_ZONE
};

/* A run of touching layers that treat a ray alike, or one column's share of a box. */
typedef struct occluder {
    float low, high;           /* none of it is outside these */
    float core_low, core_high; /* it fills the column between these, if they are in order */
    unsigned flags;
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

/* Layers from the bottom, then boxes by their bottoms. Boxes may overlap anything. */
typedef struct occluder_span {
    const occluder *first, *end;
} occluder_span;

/* What need be sought no more once these effects are met: a stopped ray cannot be dimmed. */
static inline unsigned settled_by(unsigned effects)
{
    return effects | (effects & STOPS_RAY) * DIMS_RAY;
}

#endif
