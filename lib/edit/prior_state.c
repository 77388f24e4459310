#include "edit/prior_state.h"
#include "base/hash.h"

/* ---- Tokens ---- */

const token *current_token(const cm_map *map, const tracked_token *tracked)
{
    const token *token = tracked->size ? map_find(map, RECORD_TOKEN, named(tracked->label)) : NULL;
    return token && token->token.at.x == tracked->at.x && token->token.at.z == tracked->at.z &&
                   token->token.at.y == tracked->at.y
               ? token
               : NULL;
}

/* Gives NULL, and the key to file it under, if none has the label. */
static tracked_token *find_tracked(const tracking *tracking, const char *label, uint64_t *key)
{
    size_t place;
    for (*key = hash_text(0, label) >> 1;
         (place = keymap_get(&tracking->labels, *key)) != KEYMAP_ABSENT; ++*key)
        if (strcmp(tracking->tokens.items[place].label, label) == 0)
            return &tracking->tokens.items[place];
    return NULL;
}

bool is_at_rest(const cm_map *map, const token *unit, pose *pose)
{
    cm_position at = unit->token.at;
    int layer = position_layer(map, at);
    return layer >= 0 && pose_resting(map, &unit->walker, (cm_surface){at.x, at.z, layer}, pose) ==
                             CM_REASON_VALID;
}

foot foot_on(const float face[4])
{
    foot foot = {.level = face_centre(face)};
    memcpy(foot.start, face, sizeof foot.start);
    memcpy(foot.now, face, sizeof foot.now);
    return foot;
}

/* Notes the surfaces that a token is on. False when memory runs out. */
static bool note_feet(tracking *tracking, const cm_map *map, const token *token,
                      tracked_token *tracked)
{
    cm_position at = token->token.at;
    pose pose;
    bool is_unit = token->token.kind == CM_TOKEN_UNIT,
         rests = is_unit && is_at_rest(map, token, &pose);
    int32_t size = is_unit ? token->walker.size : 1;
    float level[4];
    face_fill(level, (float)at.y);
    *tracked = (tracked_token){token->token.label,   at,    size,
                               tracking->feet.count, rests, is_hovering(map, token)};
    for (int32_t i = 0; i < size * size; i++) {
        stack stack = map_column(map, at.x + i % size, at.z + i / size);
        int index = rests ? pose.layers[i] : stack_layer_at(stack, at.y);
        bool stands = index >= 0 && stack.count && !tracked->was_hovering;
        if (!vec_push(&tracking->feet, foot_on(stands ? stack.layers[index].top : level)))
            return false;
    }
    return true;
}

tracked_token *track_token(tracking *tracking, const cm_map *map, const token *token)
{
    uint64_t key;
    tracked_token *tracked = find_tracked(tracking, token->token.label, &key);
    if (tracked && current_token(map, tracked))
        return tracked;
    if (!tracked) {
        if (!vec_reserve(&tracking->tokens, 1) ||
            !keymap_put(&tracking->labels, key, tracking->tokens.count))
            return NULL;
        tracked = &tracking->tokens.items[tracking->tokens.count++];
    }
    return note_feet(tracking, map, token, tracked) ? tracked : NULL;
}

void untrack_token(tracking *tracking, const char *label)
{
    uint64_t key;
    tracked_token *tracked = find_tracked(tracking, label, &key);
    if (tracked)
        tracked->size = 0;
}

/* ---- Links and doors ---- */

/* The lowest bits tell links, doors and doorways apart. */
static uint64_t fixture_key(record_kind kind, const char *name)
{
    ASSERT(kind == RECORD_LINK || kind == RECORD_APERTURE);
    return hash_text(0, name) >> 3 << 2 | (kind == RECORD_APERTURE);
}

static uint64_t doorway_key(const cm_aperture *door, int32_t x, int32_t z)
{
    return hash_add(hash_text(0, door->name), column_key(x, z)) >> 3 << 2 | 2;
}

bool track_fixture(tracking *tracking, const cm_map *map, const void *record)
{
    tracked_fixture tracked = {record_kind_of(record), record_key_of(record).name,
                               .first_doorway = tracking->doorways.count};
    uint64_t key = fixture_key(tracked.kind, tracked.name);
    size_t place = keymap_get(&tracking->places, key);
    if (place != KEYMAP_ABSENT && tracking->fixtures.items[place].name)
        return true;
    if (tracked.kind == RECORD_LINK) {
        const cm_link *link = record;
        tracked.way_open = link_way_is_open(map, link);
        tracked.from_open = link_end_is_open(map, link->from);
        tracked.to_open = link_end_is_open(map, link->to);
    } else if (line_is_given(((const cm_aperture *)record)->line)) {
        tracked.frame = frame_of_door(map, record);
    } else {
        tracked.attached = door_is_attached(map, record);
    }
    return vec_push(&tracking->fixtures, tracked) &&
           keymap_put(&tracking->places, key, tracking->fixtures.count - 1);
}

void untrack_fixture(tracking *tracking, record_kind kind, const char *name)
{
    size_t place = keymap_get(&tracking->places, fixture_key(kind, name));
    if (place != KEYMAP_ABSENT)
        tracking->fixtures.items[place].name = NULL;
}

/* Those from before the door was last declared do not count. */
static size_t find_doorway(const tracking *tracking, const cm_aperture *door, int32_t x, int32_t z)
{
    size_t place = keymap_get(&tracking->places, doorway_key(door, x, z));
    size_t owner = keymap_get(&tracking->places, fixture_key(RECORD_APERTURE, door->name));
    ASSERT(owner != KEYMAP_ABSENT); /* the door is tracked */
    return place >= tracking->fixtures.items[owner].first_doorway ? place : KEYMAP_ABSENT;
}

doorway doorway_of(const tracking *tracking, const cm_map *map, const cm_aperture *door, int32_t x,
                   int32_t z)
{
    size_t place = find_doorway(tracking, door, x, z);
    if (place != KEYMAP_ABSENT)
        return tracking->doorways.items[place];
    stack stack = map_column(map, x, z);
    height_range open =
        tallest_opening(map, stack, (height_range){door->y, door->y + door->height});
    double sill = sill_at(map, stack, door->y);
    return (doorway){sill, sill, open.high - open.low};
}

doorway *track_doorway(tracking *tracking, const cm_map *map, const cm_aperture *door, int32_t x,
                       int32_t z)
{
    size_t place = find_doorway(tracking, door, x, z);
    if (place == KEYMAP_ABSENT) {
        place = tracking->doorways.count;
        doorway found = doorway_of(tracking, map, door, x, z);
        if (!vec_push(&tracking->doorways, found) ||
            !keymap_put(&tracking->places, doorway_key(door, x, z), place))
            return NULL;
    }
    return &tracking->doorways.items[place];
}

/* ---- Pieces ---- */

bool track_pieces(tracking *tracking, const cm_map *map, cm_column home)
{
    uint64_t key = column_key(home.x, home.z);
    return keymap_get(&tracking->homes, key) != KEYMAP_ABSENT ||
           (vec_push(&tracking->pieces, (saved_pieces){home, pieces_before(NULL, map, home)}) &&
            keymap_put(&tracking->homes, key, tracking->pieces.count - 1));
}

const column_pieces *pieces_before(const tracking *tracking, const cm_map *map, cm_column home)
{
    int shift;
    size_t place =
        tracking ? keymap_get(&tracking->homes, column_key(home.x, home.z)) : KEYMAP_ABSENT;
    return place == KEYMAP_ABSENT ? trie_find(map->tables.pieces_by_column, home.x, home.z, &shift)
                                  : tracking->pieces.items[place].before;
}

void tracking_free(tracking *tracking)
{
    if (tracking->pieces.items) {
        cm_free(tracking->pieces.items);
        keymap_free(&tracking->homes);
    }
    cm_free(tracking->tokens.items);
    cm_free(tracking->feet.items);
    keymap_free(&tracking->labels);
    cm_free(tracking->fixtures.items);
    cm_free(tracking->doorways.items);
    keymap_free(&tracking->places);
    *tracking = (struct tracking){0};
}
