/* The map stores no reaches. One is found on demand, by a depth-limited search with memoisation,
 * from the layer towards the ground. The question is always "has it a reach of at most `budget`?".
 * A step down is free. A step sideways leaves a budget of one less than both the old one and the
 * layer's span, so the search cannot circle, and stays within CM_MAX_SPAN columns.
 *
 * Each answer narrows the layer's bounds: a yes lowers `most`, and a no raises `least`. So no layer
 * is searched twice with one budget. */
#include "world/support.h"

#include <stdlib.h>

enum {
    NO_REACH = CM_MAX_SPAN + 1
};

typedef struct reach_bounds {
    uint8_t least, most; /* the reach lies between them */
    bool settled;        /* fluid_is_held has come this far up the column */
    int16_t last_held;   /* if so, the highest held layer as far as this one; or -1 */
} reach_bounds;

/* A column, and where its bounds are. */
typedef struct support_column {
    int32_t x, z;
    stack stack;
    size_t first;
} support_column;

static inline bool holds_itself(const cm_map *map, const cm_layer *layer)
{
    return face_lowest(layer->bottom) == 0 || material_of(map, layer)->anchored;
}

static bool meet_at(const cm_layer *a, int a_corner, const cm_layer *b, int b_corner)
{
    return a->bottom[a_corner] <= b->top[b_corner] && b->bottom[b_corner] <= a->top[a_corner];
}

/* `other` is in the column beyond `side`. */
static bool joined(const cm_layer *layer, int side, const cm_layer *other)
{
    return meet_at(layer, side, other, (side + 3) & 3) ||
           meet_at(layer, (side + 1) & 3, other, (side + 2) & 3);
}

int hanging_span(const cm_map *map, stack stack)
{
    const cm_layer *any = NULL, *solid = NULL; /* the nearest beneath, if they are grounded */
    int span = GROUNDED;
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i], *base = is_solid(map, layer) ? solid : any;
        any =
            (base && rests_on(layer->bottom, base->top)) || holds_itself(map, layer) ? layer : NULL;
        if (is_solid(map, layer))
            solid = any;
        if (!any)
            span = MAX(span, material_of(map, layer)->span);
    }
    return span;
}

/* The index of the solid that a solid rests on; -1 if there is none. */
static int base_of(const cm_map *map, stack stack, int index)
{
    int base = index - 1;
    while (base >= 0 && !is_solid(map, &stack.layers[base]))
        base--;
    return base >= 0 && rests_on(stack.layers[index].bottom, stack.layers[base].top) ? base : -1;
}

/* The first bounds of each layer: all that its own column tells. */
static bool add_bounds(support *support, stack stack)
{
    if (!vec_reserve(&support->bounds, stack.count))
        return false;
    reach_bounds *bounds = support->bounds.items + support->bounds.count;
    for (int i = 0; i < (int)stack.count; i++) {
        bool solid = is_solid(support->map, &stack.layers[i]);
        int base = solid ? base_of(support->map, stack, i) : -1;
        if (!solid)
            bounds[i] = (reach_bounds){.least = NO_REACH, .most = NO_REACH};
        else if (holds_itself(support->map, &stack.layers[i]) || (base >= 0 && !bounds[base].most))
            bounds[i] = (reach_bounds){.least = 0, .most = 0};
        else
            bounds[i] = (reach_bounds){.least = 1, .most = NO_REACH};
    }
    support->bounds.count += stack.count;
    return true;
}

/* Its stack is empty if it is off the map, or memory has run out. */
static support_column load_column(support *support, int32_t x, int32_t z)
{
    if (support->out_of_memory || !map_contains(support->map, x, z))
        return (support_column){0};
    const saved_column *saved =
        support->old_columns ? journal_find(support->old_columns, x, z) : NULL;
    support_column column = {
        x, z, saved ? journal_stack(support->old_columns, saved) : map_column(support->map, x, z),
        keymap_get(&support->columns, column_key(x, z))};
    if (column.first != KEYMAP_ABSENT || !column.stack.count)
        return column;
    column.first = support->bounds.count;
    support->out_of_memory = !add_bounds(support, column.stack) ||
                             !keymap_put(&support->columns, column_key(x, z), column.first);
    return support->out_of_memory ? (support_column){0} : column;
}

/* It lasts until the next load_column. */
static reach_bounds *bounds_of(const support *support, const support_column *column, int index)
{
    return &support->bounds.items[column->first + (size_t)index];
}

static int reach_within(support *support, const support_column *column, int index, int budget);

/* A reach, within the budget, that a neighbouring column gives; else NO_REACH. */
static int reach_sideways(support *support, const support_column *column, int index, int budget)
{
    const cm_layer *layer = &column->stack.layers[index];
    int span = support->spans ? MIN(budget, material_of(support->map, layer)->span) : 0;
    for (int side = 0; span && side < 4; side++) {
        support_column next =
            load_column(support, column->x + side_dx(side), column->z + side_dz(side));
        layer_range near = stack_layers_beside(next.stack, layer, index);
        for (int i = near.first; i < near.end; i++) {
            ASSERT(next.stack.layers);
            if (!joined(layer, side, &next.stack.layers[i]))
                continue;
            int reach = reach_within(support, &next, i, span - 1);
            if (reach != NO_REACH)
                return reach + 1;
        }
    }
    return NO_REACH;
}

/* A reach within the budget, though perhaps not the least; NO_REACH if the layer has none. */
static int reach_within(support *support, const support_column *column, int index, int budget)
{
    ASSERT(budget >= 0 && budget <= CM_MAX_SPAN);
    int reach = NO_REACH, last = index;
    for (int i = index; i >= 0 && reach == NO_REACH; i = base_of(support->map, column->stack, i)) {
        reach_bounds known = *bounds_of(support, column, i);
        if (known.least > budget)
            break;
        reach = known.most <= budget ? known.most : reach_sideways(support, column, i, budget);
        last = i;
    }
    /* The answer goes for each layer of the pile that was searched. */
    for (int i = index; i >= last; i = base_of(support->map, column->stack, i)) {
        reach_bounds *bounds = bounds_of(support, column, i);
        bounds->most = (uint8_t)MIN(bounds->most, reach);
        if (reach == NO_REACH)
            bounds->least = (uint8_t)MAX(bounds->least, budget + 1);
    }
    return reach;
}

/* Goes up the column from where it last left off, since a fluid may lie on other fluids. */
static bool fluid_is_held(support *support, const support_column *column, int index)
{
    const cm_layer *layers = column->stack.layers;
    int next = index + 1;
    while (next && !bounds_of(support, column, next - 1)->settled)
        next--;
    for (; next <= index; next++) {
        int beneath = next ? bounds_of(support, column, next - 1)->last_held : -1;
        bool held = is_solid(support->map, &layers[next])
                        ? reach_within(support, column, next, CM_MAX_SPAN) != NO_REACH
                        : holds_itself(support->map, &layers[next]) ||
                              (beneath >= 0 && rests_on(layers[next].bottom, layers[beneath].top));
        bounds_of(support, column, next)->settled = true;
        bounds_of(support, column, next)->last_held = (int16_t)(held ? next : beneath);
    }
    return bounds_of(support, column, index)->last_held == index;
}

bool support_holds(support *support, int32_t x, int32_t z, size_t index)
{
    support_column column = load_column(support, x, z);
    if (index >= column.stack.count)
        return false;
    return is_solid(support->map, &column.stack.layers[index])
               ? reach_within(support, &column, (int)index, CM_MAX_SPAN) != NO_REACH
               : fluid_is_held(support, &column, (int)index);
}

void support_clear(support *support)
{
    keymap_free(&support->columns);
    free(support->bounds.items);
    *support = (struct support){support->map, support->old_columns, support->spans,
                                .out_of_memory = support->out_of_memory};
}
