#include "edit/carry.h"
#include "base/hash.h"
#include "edit/edit.h"
#include "map/body.h"

#include <math.h>
#include <stdlib.h>

/* A column, and what is about to replace it. */
typedef struct column_change {
    int32_t x, z;
    stack old, next;
    bool tagged; /* `old` has been stored in this step */
} column_change;

/* Where a layer's top went: to a new layer that ends at the same height, or else to the topmost of
 * its parts. -1 if it is gone. */
static int successor(const column_change *column, int index)
{
    const cm_layer *was = &column->old.layers[index];
    int tag = column->tagged ? was->reserved & ~TAG_LIFTED : index + 1, part = -1;
    for (int i = 0; i < (int)column->next.count; i++) {
        const cm_layer *is = &column->next.layers[i];
        if (!is->reserved && face_centre(is->top) == face_centre(was->top))
            return i;
        if ((is->reserved & ~TAG_LIFTED) == tag)
            part = i;
    }
    return part;
}

/* ---- Tokens ---- */

const token *current_token(const cm_map *map, const tracked_token *tracked)
{
    const token *token = tracked->size ? map_find(map, RECORD_TOKEN, named(tracked->label)) : NULL;
    return token && token->token.at.x == tracked->at.x && token->token.at.z == tracked->at.z &&
                   token->token.at.y == tracked->at.y
               ? token
               : NULL;
}

/* Gives NULL, and the key to file it under, if no rider has the label. */
static tracked_token *find_tracked(const riders *riders, const char *label, uint64_t *key)
{
    size_t place;
    for (*key = hash_text(0, label) >> 1;
         (place = keymap_get(&riders->labels, *key)) != KEYMAP_ABSENT; ++*key)
        if (strcmp(riders->list.items[place].label, label) == 0)
            return &riders->list.items[place];
    return NULL;
}

cm_status edit_place_token(edit *edit, const token *token)
{
    uint64_t key;
    tracked_token *tracked = find_tracked(&edit->riders, token->token.label, &key);
    if (tracked)
        tracked->size = 0;
    return edit_put_record(edit, RECORD_TOKEN, token);
}

/* Notes the surfaces that a token is on. False when memory runs out. */
static bool note_feet(edit *edit, const token *token, tracked_token *tracked)
{
    cm_position at = token->token.at;
    bool is_unit = token->token.kind == CM_TOKEN_UNIT;
    int32_t size = is_unit ? token->walker.size : 1, layer = position_layer(edit->map, at);
    pose pose;
    bool rests = is_unit && layer >= 0 &&
                 pose_resting(edit->map, &token->walker, (cm_surface){at.x, at.z, layer}, &pose) ==
                     CM_REASON_VALID;
    *tracked = (struct tracked_token){token->token.label, at, size, edit->riders.feet.count, rests};
    for (int32_t i = 0; i < size * size; i++) {
        stack stack = map_column(edit->map, at.x + i % size, at.z + i / size);
        int index = rests ? pose.layers[i] : stack_layer_at(stack, at.y);
        foot foot;
        face_fill(foot.start, (float)at.y);
        if (index >= 0)
            memcpy(foot.start, stack.layers[index].top, sizeof foot.start);
        memcpy(foot.now, foot.start, sizeof foot.now);
        foot.level = face_centre(foot.now);
        if (!vec_push(&edit->riders.feet, foot))
            return false;
    }
    return true;
}

/* NULL when memory runs out. */
static tracked_token *track_token(edit *edit, const token *token)
{
    riders *riders = &edit->riders;
    uint64_t key;
    tracked_token *tracked = find_tracked(riders, token->token.label, &key);
    if (tracked && current_token(edit->map, tracked))
        return tracked;
    if (!tracked) {
        if (!vec_reserve(&riders->list, 1) || !keymap_put(&riders->labels, key, riders->list.count))
            return NULL;
        tracked = &riders->list.items[riders->list.count++];
    }
    return note_feet(edit, token, tracked) ? tracked : NULL;
}

static cm_status carry_token(edit *edit, const column_change *column, const void *record)
{
    token token = *(const struct token *)record;
    int32_t east = column->x - token.token.at.x, south = column->z - token.token.at.z;
    if (token.token.kind != CM_TOKEN_UNIT && (east || south))
        return CM_OK;
    tracked_token *tracked = track_token(edit, record);
    if (!tracked)
        return fail_memory(edit->error);
    foot *foot =
        &edit->riders.feet.items[tracked->first_foot + (size_t)(south * tracked->size + east)];
    int index = stack_layer_at(column->old, face_centre(foot->now));
    if (index < 0 || (index = successor(column, index)) < 0)
        return CM_OK;
    memcpy(foot->now, column->next.layers[index].top, sizeof foot->now);
    if (east || south || face_centre(foot->now) == tracked->at.y)
        return CM_OK;
    token.token.at.y = tracked->at.y = face_centre(foot->now);
    return edit_put_record(edit, RECORD_TOKEN, &token);
}

/* ---- Links, doors and spawns ---- */

/* False if its layer is gone. */
static bool carry_end(const column_change *column, cm_position *end)
{
    int index =
        end->x == column->x && end->z == column->z ? stack_layer_at(column->old, end->y) : -1;
    if (index < 0)
        return true;
    index = successor(column, index);
    if (index >= 0)
        end->y = face_centre(column->next.layers[index].top);
    return index >= 0;
}

static cm_status carry_link(edit *edit, const column_change *column, const void *record)
{
    const cm_link *old = record;
    cm_link link = *old;
    if (!edit->map->version_1_rules && !track_link(&edit->fittings, edit->map, old))
        return fail_memory(edit->error);
    bool from_stands = carry_end(column, &link.from);
    if (from_stands && carry_end(column, &link.to))
        return link.from.y == old->from.y && link.to.y == old->to.y
                   ? CM_OK
                   : edit_put_record(edit, RECORD_LINK, &link);
    TRY(edit_report(edit, (cm_effect){.kind = CM_EFFECT_DESTROYED,
                                      .what = "link",
                                      .name = old->name,
                                      .region = {column->x, column->z, 1, 1},
                                      .y = from_stands ? old->to.y : old->from.y}));
    return edit_remove_record(edit, old);
}

/* A door stays where it is until the step ends, and only its sills are followed. */
static cm_status carry_door(edit *edit, const column_change *column, const void *record)
{
    const cm_aperture *door = record;
    if (door->broken || edit->map->version_1_rules)
        return CM_OK;
    if (!track_door(&edit->fittings, edit->map, door))
        return fail_memory(edit->error);
    if (!region_holds(door->region, column->x, column->z))
        return CM_OK;
    doorway *way = track_doorway(&edit->fittings, edit->map, door, column->x, column->z);
    if (!way)
        return fail_memory(edit->error);
    int index = stack_layer_at(column->old, way->sill_now);
    index = index < 0 ? index : successor(column, index);
    bool bears = index >= 0 && is_solid(edit->map, &column->next.layers[index]);
    way->sill_now = bears ? face_centre(column->next.layers[index].top) : NAN;
    return CM_OK;
}

/* A spawn whose layer is gone goes to the one that was beneath. */
static cm_status carry_spawn(edit *edit, const column_change *column, const void *record)
{
    cm_spawn spawn = *(const cm_spawn *)record;
    int index = -1;
    if (!column->old.count || spawn.at.layer < 0 || spawn.at.layer >= (int)column->old.count)
        return CM_OK;
    for (int old = spawn.at.layer; index < 0 && old >= 0; old--)
        index = successor(column, old);
    if (MAX(index, 0) == spawn.at.layer)
        return CM_OK;
    spawn.at.layer = MAX(index, 0);
    return edit_put_record(edit, RECORD_SPAWN, &spawn);
}

/* ---- Columns ---- */

static cm_status carry_kind(edit *edit, const column_change *column, record_kind kind,
                            cm_status (*carry)(struct edit *, const column_change *, const void *))
{
    if (!edit->map->tables.of[kind])
        return CM_OK;
    cm_region own = {column->x, column->z, 1, 1}; /* a door may also hang from a neighbour */
    nearby nearby = nearby_start(edit->map, kind, region_grown(own, kind == RECORD_APERTURE));
    edit->riders.found.count = 0;
    for (const void *record; (record = nearby_next(&nearby));)
        if (!vec_push(&edit->riders.found, record))
            return fail_memory(edit->error);
    for (size_t i = 0; i < edit->riders.found.count; i++)
        TRY(carry(edit, column, edit->riders.found.items[i]));
    return CM_OK;
}

/* Whether any of the first `count` layers has this tag. */
static bool tag_in_use(const column *column, size_t count, int tag)
{
    for (size_t i = 0; i < count; i++)
        if ((column->layers[i].reserved & ~TAG_LIFTED) == tag)
            return true;
    return false;
}

/* Past 127 layers of one origin in a column, the rest share a tag. */
static void make_tags_unique(column *column)
{
    bool seen[TAG_ORIGIN + 1] = {true};
    for (size_t i = 0; i < column->count; i++) {
        uint16_t *tag = &column->layers[i].reserved;
        int origin = *tag & TAG_ORIGIN, own = *tag & ~TAG_LIFTED, part = TAG_FIRST_PART;
        if (seen[origin] && (!own || tag_in_use(column, i, own))) {
            while (part < TAG_PART && tag_in_use(column, column->count, origin | part))
                part += TAG_FIRST_PART;
            *tag = (uint16_t)((*tag & ~TAG_PART) | part);
        }
        seen[origin] = true;
    }
}

cm_status carry_records(edit *edit, int32_t x, int32_t z, column *next)
{
    column_change column = {x, z, map_column(edit->map, x, z), column_stack(next),
                            journal_find(&edit->step, x, z) != NULL};
    TRY(carry_kind(edit, &column, RECORD_TOKEN, carry_token));
    TRY(carry_kind(edit, &column, RECORD_LINK, carry_link));
    TRY(carry_kind(edit, &column, RECORD_APERTURE, carry_door));
    TRY(carry_kind(edit, &column, RECORD_SPAWN, carry_spawn));
    make_tags_unique(next);
    return CM_OK;
}

void riders_free(riders *riders)
{
    free(riders->list.items);
    free(riders->feet.items);
    free(riders->found.items);
    keymap_free(&riders->labels);
    *riders = (struct riders){0};
}
