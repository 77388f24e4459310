#include "map/layer.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

const char *const corner_names[4] = {"NW", "NE", "SE", "SW"};

cm_status cm_layer_shape(cm_layer *layer, cm_shape shape, double y, double height, cm_error *error)
{
    static const struct {
        double bottom, top[4];
    } shapes[] = {
        [CM_SHAPE_FULL] = {0, {1, 1, 1, 1}},   [CM_SHAPE_HALF] = {0, {0.5, 0.5, 0.5, 0.5}},
        [CM_SHAPE_SLAB] = {0.8, {1, 1, 1, 1}}, [CM_SHAPE_SLOPE] = {0, {0, 1, 1, 0}},
        [CM_SHAPE_WEDGE] = {0, {0, 1, 1, 1}},
    };
    if ((size_t)shape >= COUNT_OF(shapes))
        return fail(error, CM_INVALID, "there is no shape %d", (int)shape);
    if (!(height > 0 && height <= CM_MAX_VERTICAL_BOUNDS && fabs(y) <= CM_MAX_VERTICAL_BOUNDS))
        return fail(error, CM_INVALID, "a shape cannot be %s high at height %s", REAL(height),
                    REAL(y));
    for (int corner = 0; corner < 4; corner++) {
        layer->bottom[corner] = (float)(y + height * shapes[shape].bottom);
        layer->top[corner] = (float)(y + height * shapes[shape].top[corner]);
    }
    return CM_OK;
}

void cm_layer_turn(cm_layer *layer, int quarter_turns)
{
    cm_layer before = *layer;
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned turned = (corner + (unsigned)quarter_turns) & 3;
        layer->bottom[turned] = before.bottom[corner];
        layer->top[turned] = before.top[corner];
    }
}

void cm_layer_mirror(cm_layer *layer)
{
    cm_layer before = *layer;
    for (int corner = 0; corner < 4; corner++) {
        layer->bottom[corner ^ 1] = before.bottom[corner];
        layer->top[corner ^ 1] = before.top[corner];
    }
}

double cm_snap(double height, double step)
{
    if (!(step > 0))
        return height;
    double steps = height / step, whole = floor(steps);
    return (whole + (steps - whole >= 0.5)) * step;
}

double cm_face_height(const float face[4], double east, double south)
{
    return face_height(face, east - 0.5, south - 0.5);
}

int stack_nearest(stack stack, double y)
{
    int nearest = -1;
    double least = INFINITY;
    y = MIN(y, CM_MAX_VERTICAL_BOUNDS); /* from far above, rounding would make all layers tie */
    for (size_t i = 0; i < stack.count; i++) {
        double distance = fabs(face_centre(stack.layers[i].top) - y);
        if (distance < least) {
            least = distance;
            nearest = (int)i;
        }
    }
    return nearest;
}

bool layers_equal(const cm_layer *a, const cm_layer *b)
{
    return a->type == b->type && a->integrity == b->integrity && faces_equal(a->top, b->top) &&
           faces_equal(a->bottom, b->bottom);
}

bool stacks_equal(stack a, stack b)
{
    if (a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (!layers_equal(&a.layers[i], &b.layers[i]))
            return false;
    return true;
}

void column_copy(column *column, stack from)
{
    column->count = from.count;
    if (from.count)
        memcpy(column->layers, from.layers, from.count * sizeof *from.layers);
}

void column_insert(column *column, size_t index, const cm_layer *layer)
{
    ASSERT(index <= column->count && column->count < COUNT_OF(column->layers));
    cm_layer *at = column->layers + index;
    memmove(at + 1, at, (column->count++ - index) * sizeof *at);
    *at = *layer;
}

void column_remove(column *column, size_t index)
{
    ASSERT(index < column->count);
    cm_layer *at = column->layers + index;
    memmove(at, at + 1, (--column->count - index) * sizeof *at);
}

size_t column_place_for(const column *column, const cm_layer *layer)
{
    size_t first = 0, end = column->count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (face_under(column->layers[middle].top, layer->bottom))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* What is left of a layer beneath `room`, or above it. A corner that lay wholly on the other side
 * closes on the face of the room, which keeps the column in order. */
static cm_layer remainder_of(const cm_layer *layer, const cm_layer *room, bool beneath)
{
    cm_layer part = *layer;
    for (int corner = 0; corner < 4; corner++) {
        float limit = beneath ? room->bottom[corner] : room->top[corner];
        float bottom = layer->bottom[corner], top = layer->top[corner];
        part.bottom[corner] = beneath ? MIN(bottom, limit) : MAX(bottom, limit);
        part.top[corner] = beneath ? MIN(top, limit) : MAX(top, limit);
    }
    return part;
}

void column_carve(column *column, const cm_layer *room)
{
    cm_layer above[CM_MAX_LAYERS + 1];
    size_t kept = column_place_for(column, room), above_count = 0;
    ASSERT(column->count <= COUNT_OF(above));
    for (size_t i = kept; i < column->count; i++) {
        cm_layer upper = remainder_of(&column->layers[i], room, false);
        cm_layer lower = remainder_of(&column->layers[i], room, true);
        if (layer_has_volume(&upper))
            above[above_count++] = upper;
        if (layer_has_volume(&lower))
            column->layers[kept++] = lower;
    }
    memcpy(column->layers + kept, above, above_count * sizeof *above);
    column->count = kept + above_count;
}

void layer_cut(const cm_layer *layer, const float y[4], cm_layer *lower, cm_layer *upper)
{
    cm_layer whole = *layer;
    *lower = *upper = whole;
    for (int corner = 0; corner < 4; corner++) {
        float raised = MAX(y[corner], whole.bottom[corner]);
        lower->top[corner] = upper->bottom[corner] = MIN(raised, whole.top[corner]);
    }
}
