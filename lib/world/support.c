/* The map stores no reaches. One is found on demand, by a depth-first search with memoisation,
 * towards the ground. The question is always "has it a reach of at most `budget`?". A step down is
 * free. A step sideways leaves a budget of one less than both the old one and the span, so the
 * search cannot circle.
 *
 * Each answer narrows a load's bounds: a yes lowers `most`, and a no raises `least`. So none is
 * searched twice with one budget. */
#include "world/support.h"

#include <math.h>

enum {
    NO_REACH = CM_MAX_SPAN + 1
};

/* One level of the search, which has its own stack since a pile may be of any height. */
typedef struct reach_question {
    uint32_t load, next_contact;
    int budget;
} reach_question;

static inline bool holds_itself(const cm_map *map, const cm_layer *layer)
{
    return face_lowest(layer->bottom) == 0 || material_of(map, layer)->anchored;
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

/* ---- Loads ---- */

void support_clear(support *support)
{
    if (!support->columns.items)
        return;
    keymap_free(&support->places);
    cm_free(support->columns.items);
    cm_free(support->loads.items);
    cm_free(support->contacts.items);
    cm_free(support->pieces.items);
    cm_free(support->questions.items);
    *support = (struct support){support->map, support->before, support->spans, support->has_pieces,
                                .out_of_memory = support->out_of_memory};
}

static void add_load(support *support, const cm_material *material, bool grounded)
{
    bool solid = material->state == CM_STATE_SOLID;
    support->loads.items[support->loads.count++] =
        (load){(uint32_t)support->columns.count - 1, .least = solid ? 0 : NO_REACH,
               .most = solid && grounded ? 0 : NO_REACH,
               .span = support->spans ? (uint8_t)material->span : 0};
}

/* Their first bounds are all that their own column tells. */
static void add_layer_loads(support *support, stack stack)
{
    const cm_layer *base = NULL; /* the last solid, if that is grounded */
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        bool grounded =
            (base && rests_on(layer->bottom, base->top)) || holds_itself(support->map, layer);
        add_load(support, material_of(support->map, layer), grounded);
        if (is_solid(support->map, layer))
            base = grounded ? layer : NULL;
    }
}

static const column_pieces *record_in(const support *support, cm_column home)
{
    return pieces_before(support->before ? &support->before->tracking : NULL, support->map, home);
}

/* Whether a piece rests on a layer that its own column holds up. */
static bool is_on_ground(const support *support, const support_column *column, const piece *piece)
{
    for (size_t i = 0; i < column->stack.count; i++) {
        const cm_layer *layer = &column->stack.layers[i];
        if (!support->loads.items[column->first_load + i].most &&
            face_highest(layer->top) >= piece->bottom &&
            contact_with_layer(piece, layer, column->x, column->z) == CONTACT_RESTS)
            return true;
    }
    return false;
}

/* A piece that lies on the head of an aperture, but for a breach, is built to span it. */
static void strengthen_lintels(support *support, const support_column *column)
{
    for (pieces near = pieces_kept_in(support->map, (cm_region){column->x, column->z, 1, 1},
                                      CLOSED_DOOR_PIECES | OPEN_DOOR_PIECES);
         next_piece(&near);)
        for (size_t i = 0; !near.found.door->wall && i < column->piece_count; i++) {
            const piece *over = &support->pieces.items[column->first_piece + i];
            if (fabsf(over->bottom - near.found.top) <= CM_SLACK &&
                lines_overlap(&over->line, &near.found.line))
                support->loads.items[piece_load(column, i)].span = CM_MAX_SPAN;
        }
}

static bool add_column(support *support, int32_t x, int32_t z)
{
    const cm_map *map = support->map;
    const edit *before = support->before;
    const column_pieces *record =
        support->has_pieces ? record_in(support, (cm_column){x, z}) : NULL;
    support_column column = {x,
                             z,
                             before ? edit_column_before(before, x, z) : map_column(map, x, z),
                             (uint32_t)support->loads.count,
                             (uint32_t)support->pieces.count,
                             record ? (uint32_t)record->pieces.count : 0,
                             .last_held = -1};
    if (!vec_push(&support->columns, column) || support->loads.count > INT32_MAX ||
        !vec_reserve(&support->loads, column.stack.count + column.piece_count + 1) ||
        (record && !vec_reserve(&support->pieces, column.piece_count)))
        return false;
    add_layer_loads(support, column.stack);
    bool any_aloft = false;
    for (size_t i = 0; i < column.piece_count; i++) {
        piece found = support->pieces.items[support->pieces.count++] =
            piece_from_record(map, record, i);
        add_load(support, found.material,
                 found.bottom == 0 || found.material->anchored ||
                     (FAST_PATH(FAST_EARLY_OUTS) && is_on_ground(support, &column, &found)));
        any_aloft |= vec_end(&support->loads)[-1].most != 0;
    }
    if (any_aloft && support->spans && map->tables.line_apertures)
        strengthen_lintels(support, &column);
    return keymap_put(&support->places, column_key(x, z), support->columns.count - 1);
}

/* It lasts until the next call. */
static const support_column *column_of_loads(support *support, int32_t x, int32_t z)
{
    static const support_column none;
    if (support->out_of_memory || !map_contains(support->map, x, z))
        return &none;
    size_t place = keymap_get(&support->places, column_key(x, z));
    if (place != KEYMAP_ABSENT)
        return &support->columns.items[place];
    support->out_of_memory = !add_column(support, x, z);
    return support->out_of_memory ? &none : vec_end(&support->columns) - 1;
}

support_column support_column_at(support *support, int32_t x, int32_t z)
{
    return *column_of_loads(support, x, z);
}

/* ---- Contacts ---- */

static inline void add_contact(support *support, uint32_t other, contact_kind kind)
{
    if (kind != CONTACT_NONE)
        support->out_of_memory |= support->contacts.count > INT32_MAX ||
                                  !vec_push(&support->contacts, (contact){other, kind});
}

static void list_pieces_at_layer(support *support, const cm_layer *layer, int32_t x, int32_t z)
{
    double low = face_lowest(layer->bottom) - CM_SLACK, high = face_highest(layer->top) + CM_SLACK;
    for (int cell = 0; cell < 9; cell++) {
        cm_column home = {x + cell % 3 - 1, z + cell / 3 - 1};
        if (!map_contains(support->map, home.x, home.z) || !record_in(support, home))
            continue;
        const support_column *next = column_of_loads(support, home.x, home.z);
        for (size_t i = 0; i < next->piece_count; i++) {
            const piece *other = &support->pieces.items[next->first_piece + i];
            if (other->top >= low && other->bottom <= high)
                add_contact(support, piece_load(next, i),
                            contact_reversed(contact_with_layer(other, layer, x, z)));
        }
    }
}

static void list_for_layer(support *support, const support_column *own, int index)
{
    const cm_layer *layer = &own->stack.layers[index];
    int base = base_of(support->map, own->stack, index);
    if (base >= 0)
        add_contact(support, own->first_load + (uint32_t)base, CONTACT_RESTS);
    if (support->has_pieces)
        list_pieces_at_layer(support, layer, own->x, own->z);
    for (int side = 0; support->spans && side < 4; side++) {
        const support_column *next =
            column_of_loads(support, own->x + side_dx(side), own->z + side_dz(side));
        layer_range near = stack_layers_beside(next->stack, layer, index);
        for (int32_t i = near.first; i < near.end; i++) {
            ASSERT(next->stack.layers);
            if (layers_join(layer, side, &next->stack.layers[i]))
                add_contact(support, next->first_load + (uint32_t)i, CONTACT_JOINS);
        }
    }
}

static void list_for_piece(support *support, uint32_t load, piece own)
{
    for (int cell = 4; cell < 4 + 9; cell++) { /* its own column first */
        int32_t x = own.home.x + cell % 3 - 1, z = own.home.z + cell % 9 / 3 - 1;
        if (!line_meets_box(&own.line, region_box((cm_region){x, z, 1, 1})))
            continue;
        const support_column *next = column_of_loads(support, x, z);
        layer_range near =
            stack_layers_between(next->stack, own.bottom - CM_SLACK, own.top + CM_SLACK);
        for (int32_t i = near.first; i < near.end; i++)
            if (is_solid(support->map, &next->stack.layers[i]))
                add_contact(support, next->first_load + (uint32_t)i,
                            contact_with_layer(&own, &next->stack.layers[i], x, z));
        for (size_t i = 0; i < next->piece_count; i++)
            if (piece_load(next, i) != load)
                add_contact(
                    support, piece_load(next, i),
                    contact_with_piece(&own, &support->pieces.items[next->first_piece + i]));
    }
}

load support_contacts(support *support, uint32_t load)
{
    if (support->loads.items[load].listed)
        return support->loads.items[load];
    support_column own = support->columns.items[support->loads.items[load].column];
    size_t index = load - own.first_load, first = support->contacts.count;
    if (index >= own.stack.count)
        list_for_piece(support, load,
                       support->pieces.items[own.first_piece + index - own.stack.count]);
    else if (is_solid(support->map, &own.stack.layers[index]))
        list_for_layer(support, &own, (int)index);
    support->loads.items[load].listed = true;
    support->loads.items[load].first_contact = (uint32_t)first;
    support->loads.items[load].end_of_contacts = (uint32_t)support->contacts.count;
    return support->loads.items[load];
}

/* ---- Reaches ---- */

static void ask(support *support, uint32_t load, int budget)
{
    ASSERT(budget >= 0 && budget <= CM_MAX_SPAN);
    uint32_t first = support_contacts(support, load).first_contact;
    support->out_of_memory |= !vec_push(&support->questions, (reach_question){load, first, budget});
}

/* Answers the last question, unless it must first ask another. */
static void answer(support *support)
{
    reach_question *question = vec_end(&support->questions) - 1;
    load *own = &support->loads.items[question->load];
    int sideways = MIN(question->budget, own->span) - 1;
    for (uint32_t next = question->next_contact; next < own->end_of_contacts; next++) {
        contact contact = support->contacts.items[next];
        const load *other = &support->loads.items[contact.other];
        int budget = contact.kind == CONTACT_RESTS ? question->budget : sideways;
        if (other->least > budget)
            continue;
        if (other->most <= budget) {
            own->most = (uint8_t)MIN(own->most, other->most + (contact.kind != CONTACT_RESTS));
            support->questions.count--;
        } else {
            question->next_contact = next;
            ask(support, contact.other, budget);
        }
        return;
    }
    own->least = (uint8_t)(question->budget + 1);
    support->questions.count--;
}

bool has_reach_within(support *support, uint32_t load, int budget)
{
    if (support->loads.items[load].most > budget && support->loads.items[load].least <= budget)
        for (ask(support, load, budget); support->questions.count && !support->out_of_memory;)
            answer(support);
    return support->loads.items[load].most <= budget;
}

/* Goes up the column from where it last left off, since a fluid may lie on other fluids. */
static void settle_fluids(support *support, uint32_t place, int index)
{
    support_column column = support->columns.items[place];
    const cm_layer *layers = column.stack.layers;
    for (; column.settled <= index; column.settled++) {
        const cm_layer *layer = &layers[column.settled];
        uint32_t load = column.first_load + (uint16_t)column.settled;
        bool solid = is_solid(support->map, layer),
             held = solid ? has_reach_within(support, load, CM_MAX_SPAN)
                          : holds_itself(support->map, layer) ||
                                (column.last_held >= 0 &&
                                 rests_on(layer->bottom, layers[column.last_held].top));
        if (held)
            column.last_held = column.settled;
        if (held && !solid) /* its `least` keeps anything from leaning on it */
            support->loads.items[load].most = 0;
    }
    support->columns.items[place] = column;
}

bool support_holds(support *support, uint32_t load)
{
    uint32_t place = support->loads.items[load].column;
    const support_column *column = &support->columns.items[place];
    size_t index = load - column->first_load;
    if (index < column->stack.count && !is_solid(support->map, &column->stack.layers[index]))
        settle_fluids(support, place, (int)index);
    return has_reach_within(support, load, CM_MAX_SPAN);
}
