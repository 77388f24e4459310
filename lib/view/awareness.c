#include "view/awareness.h"
#include "map/detection.h"
#include "map/level_cut.h"

/* ---- Layers ---- */

static bool rests_on_another(stack stack, size_t index)
{
    ASSERT(!index || stack.layers);
    return index && faces_equal(stack.layers[index - 1].top, stack.layers[index].bottom);
}

const cm_layer *layer_shown(const cm_map *map, stack stack, const cm_layer *layer)
{
    if (!layer || layer->type != UNSEEN_MATERIAL || !is_team_map(map))
        return layer;
    return rests_on_another(stack, (size_t)(layer - stack.layers)) ? layer - 1 : NULL;
}

bool is_layer_remembered(const cm_map *map, cm_surface at)
{
    if (!is_team_map(map))
        return false;
    stack stack = map_column(map, at.x, at.z);
    const cm_layer *layer = layer_shown(map, stack, cm_map_layer(map, at));
    return !layer ||
           cm_map_awareness(map, (cm_surface){at.x, at.z, (int32_t)(layer - stack.layers)}) !=
               CM_IN_SIGHT;
}

/* The lowest of the layers that are joined, without a gap, to that at `index`. */
static size_t foot_of(stack stack, size_t index)
{
    while (rests_on_another(stack, index))
        index--;
    return index;
}

/* Of those under the layer at `end`, the best that the team knows a floor. */
static cm_awareness floor_beneath(const cm_map *map, int32_t x, int32_t z, stack stack, size_t end)
{
    cm_awareness best = CM_UNSEEN;
    for (; end; end = foot_of(stack, end - 1))
        best = MAX(best, cm_map_awareness(map, (cm_surface){x, z, (int32_t)end - 1}));
    return best;
}

/* Of the joined layers at the top of a stack. Less than a band of wall is a ceiling or an edge. */
static bool is_lid(const cm_map *map, int32_t x, int32_t z, stack stack, size_t foot)
{
    const cm_layer *top = top_layer(stack);
    cm_awareness floor = floor_beneath(map, x, z, stack, foot);
    if (top->type != UNSEEN_MATERIAL)
        return floor == CM_IN_SIGHT &&
               is_layer_remembered(map, (cm_surface){x, z, (int32_t)stack.count - 1});
    return floor != CM_UNSEEN || foot + 1 == stack.count ||
           face_centre(top->top) - face_centre(stack.layers[foot].bottom) < BAND_HEIGHT - SLACK;
}

open_column column_opened(const cm_map *map, int32_t x, int32_t z, double below)
{
    stack stack = map_column(map, x, z);
    while (stack.count && is_team_map(map)) {
        size_t foot = foot_of(stack, stack.count - 1);
        if (face_lowest(stack.layers[foot].bottom) < below && !is_lid(map, x, z, stack, foot)) {
            bool is_wall = top_layer(stack)->type == UNSEEN_MATERIAL;
            stack.count -= is_wall;
            return (open_column){stack, is_wall};
        }
        stack.count = foot;
    }
    return (open_column){stack, false};
}

/* A wall is in sight if any course of it is. */
bool is_column_remembered(const cm_map *map, int32_t x, int32_t z, open_column column)
{
    size_t end = column.stack.count;
    for (size_t i = column.is_wall || !end ? 0 : end - 1; i < end; i++)
        if (!is_layer_remembered(map, (cm_surface){x, z, (int32_t)i}))
            return false;
    return is_team_map(map);
}

/* ---- Records ---- */

bool is_door_remembered(const cm_map *map, const cm_aperture *door)
{
    cm_region at = region_overlap(door->region, map_region(map));
    if (!is_team_map(map))
        return false;
    for (int32_t z = at.z; z < at.z + at.height; z++)
        for (int32_t x = at.x; x < at.x + at.width; x++)
            if (is_in_sight(map, FACT_DOOR, (cm_surface){x, z, 0}))
                return false;
    return true;
}

bool is_piece_remembered(const pieces *near)
{
    const piece *found = &near->found;
    if (found->door)
        return is_door_remembered(near->map, found->door);
    return is_team_map(near->map) &&
           !is_in_sight(near->map, FACT_PIECE,
                        (cm_surface){found->home.x, found->home.z, (int32_t)near->index - 1});
}

bool is_token_remembered(const cm_map *map, const cm_token *token)
{
    return token->kind != CM_TOKEN_UNIT && is_team_map(map) &&
           map_find(map, RECORD_LAST_SEEN, (record_key){0, token->label});
}

bool is_token_only_heard(const cm_map *map, const cm_token *token)
{
    return is_team_map(map) && is_only_heard_by(token, cm_map_viewer(map));
}

bool find_light_place(const cm_map *map, const cm_light *light, cm_point *at)
{
    const cm_token *carrier = light->unit ? cm_map_find_token(map, light->unit) : NULL;
    *at = light->at;
    if (carrier) {
        cm_region under = token_extent(carrier);
        *at = (cm_point){under.x + under.width / 2.0, carrier->at.y, under.z + under.height / 2.0};
    }
    return carrier || !light->unit;
}

bool say_who_knows(const cm_map *map, const cm_token *token, char *text, size_t size)
{
    static const char *const verbs[] = {[CM_DETECTION_SOUND_DETECTED] = "heard",
                                        [CM_DETECTION_PARTIALLY_DETECTED] = "glimpsed",
                                        [CM_DETECTION_VISUAL_CONTACT] = "seen"};
    const char *team = cm_map_viewer(map);
    size_t start = strlen(text);
    if (is_token_remembered(map, token)) {
        text_append(text, size, "remembered");
    } else if (team) {
        cm_detection state = detection_by(token, team);
        if (verbs[state] && state != CM_DETECTION_VISUAL_CONTACT)
            text_append(text, size, "%s", verbs[state]);
    } else if (detects_by_sight(map)) {
        for (cm_detection state = CM_DETECTION_VISUAL_CONTACT; verbs[state]; state--)
            for (size_t i = 0, named = 0; (team = cm_map_team(map, i)); i++) {
                if (same_text(token->team, team) || detection_by(token, team) != state)
                    continue;
                if (named++)
                    text_append(text, size, " and %s", team);
                else
                    text_append(text, size, "%s%s by %s", text[start] ? ", " : "", verbs[state],
                                team);
            }
    }
    return text[start] != '\0';
}
