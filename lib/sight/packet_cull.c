/* Rows lie across the longer axis of the plan, and row 0 has the eye in it. */
#include "sight/packet_cull.h"
#include "sight/simd.h"

#include <math.h>

enum {
    WIDEST = 5 /* columns of a row that a wedge can touch */
};

/* The way from the eye to the middle of the wedge's column, along one axis. */
typedef struct frustum_axis {
    float length;
    float start;          /* within the eye's column */
    int32_t origin, goal; /* that column, and the wedge's */
    ptrdiff_t stride;     /* in the sketch */
} frustum_axis;

static inline frustum_axis axis_of(double eye, int32_t goal, ptrdiff_t stride)
{
    int32_t origin = (int32_t)eye;
    return (frustum_axis){(float)(goal + 0.5 - eye), (float)(eye - origin), origin, goal, stride};
}

static inline int4 rounded_down(float4 value)
{
    int4 whole = __builtin_convertvector(value, int4);
    return whole + (__builtin_convertvector(whole, float4) > value);
}

size_t next_candidates(packet_frustum *frustum, const occluder_grid *grid,
                       candidate_column candidates[MAX_CANDIDATES])
{
    static const uint16_t unknown;
    const uint16_t *air = grid->air ? grid->air : &unknown;
    const uint16_t *ground = grid->air ? grid->ground : &unknown;
    frustum_axis both[2] = {axis_of(frustum->eye.x, frustum->x, grid->air != NULL),
                            axis_of(frustum->eye.z, frustum->z, grid->air ? grid->row : 0)};
    bool southward = fabsf(both[0].length) < fabsf(both[1].length);
    frustum_axis along = both[southward], across = both[!southward];
    int32_t way = along.length < 0 ? -1 : 1, last_row = (along.goal - along.origin) * way;
    float length = fabsf(along.length), start = way < 0 ? 1 - along.start : along.start;
    float per_near = (1 - FLOAT_EPSILON) / (length + 0.25F);
    float per_far = (1 + FLOAT_EPSILON) / MAX(length - 0.25F, TINY_T);

    /* The least place across and the greatest, then the same of the level. Greatest is negated. */
    float y = (float)frustum->eye.y, scale = (float)grid->scale;
    float4 units = {1, -1, scale, -scale};
    float4 rate = units * (float4){across.length - 0.25F, across.length + 0.25F,
                                   frustum->least_rise, frustum->most_rise};
    float4 base =
        units * (float4){across.start - frustum->place_error, across.start + frustum->place_error,
                         y - frustum->height_error, y + frustum->height_error};
    int32_t row = last_row - frustum->rows_done;
    size_t count = 0;
    for (; row >= 0 && count <= MAX_CANDIDATES - WIDEST; row--) {
        float near = ((float)row - start) * per_near, far = ((float)row + 1 - start) * per_far;
        float4 bounds = base + float4_min(rate * MAX(near, 0), rate * MIN(far, 1));
        int4 whole = rounded_down(bounds);
        int32_t line = along.origin + row * way, down = SKY_LEVEL - whole[2];
        int32_t first = across.origin + whole[0], last = across.origin - whole[1] - 1;
        ptrdiff_t at = line * along.stride,
                  ends[2] = {at + first * across.stride, at + last * across.stride};
        ptrdiff_t middle = at + ((first + last) >> 1) * across.stride;
        if ((down < air[ends[0]]) & (down < air[ends[1]]) & (down < air[middle]) &
            (last - first < 3))
            continue;
        bool buried = row > 0 && whole[2] > 0;
        for (int32_t column = first; column <= last; column++) {
            ptrdiff_t cell = at + column * across.stride;
            candidates[count] =
                (candidate_column){southward ? column : line, southward ? line : column,
                                   bounds[2] / scale, -bounds[3] / scale, grid->air && !air[cell]};
            count += down >= air[cell];
            buried &= -whole[3] < ground[cell];
        }
        if (buried) {
            frustum->buried = true;
            return 0;
        }
    }
    frustum->rows_done = last_row - row;
    return count;
}
