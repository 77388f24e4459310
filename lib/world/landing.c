#include "world/landing.h"
#include "map/obstacles.h"

#include <math.h>

typedef LIST_OF(fall) fall_list;

static fall_list falls_in(const edit *edit, int32_t x, int32_t z)
{
    const fall *falls = edit->falls.items;
    size_t first = 0, end = edit->falls.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (column_key(falls[middle].x, falls[middle].z) < column_key(x, z))
            first = middle + 1;
        else
            end = middle;
    }
    while (end < edit->falls.count && falls[end].x == x && falls[end].z == z)
        end++;
    return (fall_list){end > first ? falls + first : NULL, end - first};
}

static bool was_overhead(const fall *fall, const foot *foot)
{
    return face_centre(fall->layer.top) > foot->level;
}

static bool fell_from_overhead(fall_list falls, const foot *foot, const cm_layer *layer)
{
    for (size_t i = 0; i < falls.count; i++)
        if (falls.items[i].layer.reserved == layer->reserved)
            return was_overhead(&falls.items[i], foot);
    return false;
}

/* Its own layer or the first beneath, unless the step has made one in the way; -1 for none. */
static int layer_under(stack stack, fall_list falls, const foot *foot)
{
    int index = (int)stack.count - 1;
    for (; index >= 0; index--) {
        const cm_layer *layer = &stack.layers[index];
        double top = face_centre(layer->top);
        bool is_new = layer->reserved && !(layer->reserved & TAG_ORIGIN);
        if ((top <= face_centre(foot->now) || (is_new && top <= face_centre(foot->start))) &&
            !fell_from_overhead(falls, foot, layer))
            break;
    }
    return index;
}

static double longest_fall_onto(fall_list falls, const foot *foot, const float feet[4],
                                double height)
{
    double longest = 0;
    for (size_t i = 0; i < falls.count; i++) {
        const fall *fall = &falls.items[i];
        for (int corner = 0; corner < 4 && was_overhead(fall, foot); corner++)
            if (fall->layer.bottom[corner] - fall->drop - feet[corner] < height - SLACK)
                longest = MAX(longest, fall->drop);
    }
    return longest;
}

/* Brings one foot down in column x, z, and gives the index of its layer, or -1. */
static int land_foot(const edit *edit, int32_t x, int32_t z, const foot *foot, landing *landing)
{
    static const float height_zero[4] = {0};
    stack stack = map_column(edit->map, x, z);
    fall_list falls = falls_in(edit, x, z);
    int index = stack.count ? layer_under(stack, falls, foot) : -1;
    const float *feet = index < 0 ? height_zero : stack.layers[index].top;
    if (landing->token->token.kind == CM_TOKEN_UNIT) {
        double crush = longest_fall_onto(falls, foot, feet, landing->token->walker.height);
        landing->crush = MAX(landing->crush, crush);
        while (index >= 0 && is_flooded(edit->map, stack, (size_t)index))
            feet = stack.layers[++index].top;
    }
    double start = face_centre(foot->start), y = face_centre(feet);
    if (x == landing->at.x && z == landing->at.z)
        landing->at.y = y;
    landing->start = MAX(landing->start, start);
    landing->drop = MIN(landing->drop, MAX(start - y, 0));
    landing->box.low = MAX(landing->box.low, y);
    landing->moved |= y != start;
    landing->lost &= index < 0;
    return index;
}

landing landing_of(const edit *edit, const tracked_token *tracked, const token *token)
{
    cm_position at = tracked->at;
    bool is_unit = token->token.kind == CM_TOKEN_UNIT;
    int size = is_unit ? tracked->size : 1, layers[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT] = {0};
    const foot *feet = &edit->riders.feet.items[tracked->first_foot];
    landing landing = {token, at, .drop = INFINITY, .box.region = token_extent(token),
                       .lost = edit->map->rules->floor == CM_FLOOR_VOID};
    pose pose;
    for (int i = 0; i < size * size; i++)
        layers[i] = land_foot(edit, at.x + i % size, at.z + i / size, &feet[i], &landing);
    landing.box.high = landing.box.low + token->walker.height;
    landing.rests = is_unit && layers[0] >= 0 && landing.crush == 0 &&
                    pose_resting(edit->map, &token->walker, (cm_surface){at.x, at.z, layers[0]},
                                 &pose) == CM_REASON_VALID;
    for (int i = 0; landing.rests && i < size * size; i++)
        landing.rests = pose.layers[i] == layers[i];
    landing.rests = landing.rests && !closed_door_in(edit->map, pose.box);
    if (landing.rests)
        landing.box = pose.box;
    return landing;
}
