#include "knowledge/known_columns.h"

/* Metres. A face that was seen alone is given a skin, and a top that was not seen a cap. */
#define SKIN 0.0625F
#define CAP 0.03125F
#define TOO_DEEP 0.5 /* beyond wading */

static int by_painting_order(const void *first, const void *second)
{
    const fact *a = first, *b = second;
    int order = ORDER(a->kind == FACT_SIDE, b->kind == FACT_SIDE);
    for (int corner = 0; !order && corner < 4; corner++)
        order = a->layer.bottom[corner] != b->layer.bottom[corner]
                    ? ORDER(a->layer.bottom[corner], b->layer.bottom[corner])
                    : ORDER(a->layer.top[corner], b->layer.top[corner]);
    return order ? order
                 : first_order((int[]){ORDER(a->kind, b->kind), ORDER(a->layer.type, b->layer.type),
                                       ORDER(a->layer.integrity, b->layer.integrity)},
                               3);
}

static bool are_alike(const cm_layer *a, const cm_layer *b)
{
    return a->type == b->type && a->integrity == b->integrity;
}

static void join_above(column *column, size_t lower)
{
    memcpy(column->layers[lower].top, column->layers[lower + 1].top, sizeof column->layers->top);
    column_remove(column, lower + 1);
}

/* Puts a layer in place of whatever is there. A full column takes no more. */
static void paint(column *column, const cm_layer *layer)
{
    if (!layer_has_volume(layer) || column->count + 2 > CM_MAX_LAYERS)
        return;
    column_carve(column, layer);
    size_t index = column_place_for(column, layer);
    column_insert(column, index, layer);
    for (size_t i = MIN(index + 1, column->count - 1); i > 0 && i >= index; i--)
        if (are_alike(&column->layers[i - 1], &column->layers[i]) &&
            faces_equal(column->layers[i - 1].top, column->layers[i].bottom))
            join_above(column, i - 1);
}

/* A skin stops at the next face that was seen. */
static cm_layer with_skin(const cm_map *known, const fact *seen, const fact *faces, size_t count)
{
    cm_layer layer = layer_of_part(&seen->layer);
    const float *own = seen->layer.top;
    bool goes_down = is_top(seen->kind);
    float *far = goes_down ? layer.bottom : layer.top;
    for (int corner = 0; corner < 4; corner++)
        far[corner] = goes_down ? MAX(own[corner] - SKIN, 0)
                                : MIN(own[corner] + SKIN, (float)known->header.vertical_bounds);
    for (; count--; faces++) {
        const float *other = faces->layer.top;
        if (faces_equal(other, own) ||
            !(goes_down ? face_under(other, own) : face_under(own, other)))
            continue;
        for (int corner = 0; corner < 4; corner++)
            far[corner] =
                goes_down ? MAX(far[corner], other[corner]) : MIN(far[corner], other[corner]);
    }
    return layer;
}

static bool was_seen(const fact *facts, size_t count, const cm_layer *layer, bool top)
{
    for (const fact *seen = facts; seen < facts + count; seen++)
        if ((top ? is_top(seen->kind) : seen->kind == FACT_UNDERSIDE) &&
            seen->layer.type == layer->type &&
            faces_equal(seen->layer.top, top ? layer->top : layer->bottom))
            return true;
    return false;
}

/* Natural ground is taken to go all the way down, and a fluid whose bed was not seen to be deep.
 * Gives the layer's index afterwards. */
static size_t deepen(const cm_map *known, column *column, size_t index)
{
    cm_layer *layer = &column->layers[index];
    const cm_material *material = material_of(known, layer);
    bool is_fluid = material->state == CM_STATE_FLUID;
    if (!index && (is_fluid || material->natural)) {
        face_fill(layer->bottom, 0);
    } else if (index && is_fluid && are_alike(layer - 1, layer)) {
        join_above(column, --index);
    } else if (index && is_fluid) {
        float depth = (float)(cm_map_walker(known)->wade_depth + TOO_DEEP);
        for (int corner = 0; corner < 4; corner++)
            layer->bottom[corner] =
                MAX(MIN(layer->bottom[corner], layer->top[corner] - depth), layer[-1].top[corner]);
    }
    return index;
}

/* So that nobody is routed over the cut top of a wall. It lies on the layer or, where there is no
 * room for that, is taken from it. */
static void cap(const cm_map *known, column *column, size_t index)
{
    cm_layer layer = column->layers[index], over = {.type = UNSEEN_MATERIAL}, within = over;
    for (int corner = 0; corner < 4; corner++) {
        over.bottom[corner] = within.top[corner] = layer.top[corner];
        over.top[corner] = layer.top[corner] + CAP;
        within.bottom[corner] = MAX(layer.bottom[corner], layer.top[corner] - CAP);
    }
    bool has_room = index + 1 < column->count
                        ? face_under(over.top, column->layers[index + 1].bottom)
                        : face_highest(over.top) <= (float)known->header.vertical_bounds;
    paint(column, has_room ? &over : &within);
}

void build_known_column(const cm_map *known, fact *facts, size_t count, column *built)
{
    size_t faces = 0;
    stable_sort(facts, count, sizeof *facts, by_painting_order);
    built->count = 0;
    while (faces < count && facts[faces].kind != FACT_SIDE)
        faces++;
    for (size_t i = 0; i < count; i++)
        paint(built, (cm_layer[]){i < faces ? with_skin(known, &facts[i], facts, faces)
                                            : layer_of_part(&facts[i].layer)});
    for (size_t i = built->count; i--;) {
        const cm_layer *layer = &built->layers[i];
        if (was_seen(facts, faces, layer, true)) {
            if (!was_seen(facts, faces, layer, false))
                i = deepen(known, built, i);
        } else if (i + 1 == built->count || !faces_equal(layer->top, layer[1].bottom)) {
            cap(known, built, i);
            i = MIN(i, built->count);
        }
    }
}

double suppose_floor(column *column, double y)
{
    cm_layer floor = {.type = UNSEEN_MATERIAL}, air = {0};
    int index = stack_layer_at(column_stack(column), y);
    const cm_layer *above = index < 0 ? NULL : stack_above(column_stack(column), (size_t)index);
    if (index >= 0 && !(above && above->type == UNSEEN_MATERIAL && face_centre(above->bottom) == y))
        return y;
    face_fill(floor.top, MAX((float)y, SKIN));
    face_fill(floor.bottom, floor.top[0] - SKIN);
    memcpy(air.bottom, floor.bottom, sizeof air.bottom);
    face_fill(air.top, floor.top[0] + SKIN);
    column->count = MIN(column->count, CM_MAX_LAYERS - 3);
    column_carve(column, &air);
    column_insert(column, column_place_for(column, &floor), &floor);
    return floor.top[0];
}
