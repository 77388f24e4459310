#include "world/push.h"
#include "world/settle.h"
#include "world/slide.h"

#include <math.h>
#include <stdlib.h>

/* From the start. Halves go away from 0, so that a mirror image takes the same columns. */
static cm_column offset_after(fixed_point heading, int64_t steps)
{
    int64_t east = llabs(heading.x), south = llabs(heading.z), most = MAX(east, south);
    int32_t x = (int32_t)((2 * steps * east + most) / (2 * most)),
            z = (int32_t)((2 * steps * south + most) / (2 * most));
    return (cm_column){heading.x < 0 ? -x : x, heading.z < 0 ? -z : z};
}

/* On the plan, in the walker's metric. */
static double metres_to(const cm_map *map, const cm_walker *walker, cm_column offset)
{
    double east = offset.x, south = offset.z;
    return map->rules->cell * (counts_tiles(walker) ? tiles_between(walker, east, south)
                                                    : sqrt(east * east + south * south));
}

/* Fills in the effect. True if the body ends over a drop. */
static bool slide_along(edit *edit, sliding_body *body, fixed_point heading, double distance,
                        cm_effect *pushed)
{
    const cm_map *map = edit->map;
    const cm_walker *walker = &body->unit->walker;
    cm_column last = {0};
    slide_stop stop = {"distance", NULL};
    bool falls = false;
    for (int64_t steps = 1; !falls; steps++) {
        cm_column next = offset_after(heading, steps);
        double metres = metres_to(map, walker, next);
        if ((metres_to(map, walker, last) + metres) / 2 >= distance - SLACK ||
            !slide_step(map, body, next.x - last.x, next.z - last.z, &stop))
            break;
        edit->columns_visited += (uint64_t)walker->size * (uint64_t)walker->size;
        last = next;
        falls = !body->hovers && slide_is_airborne(body);
        bool may_end = falls || slide_can_rest(map, body);
        stop.cause = falls ? "fall" : may_end ? "distance" : "footing";
        if (may_end) {
            pushed->amount = metres;
            pushed->to = slide_position(map, body);
        }
    }
    pushed->detail = stop.cause;
    pushed->stopped_by = stop.name;
    return falls;
}

cm_status push_unit(edit *edit, const token *unit, fixed_point heading, double distance)
{
    sliding_body body;
    foot feet[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT];
    token moved = *unit;
    cm_effect pushed = token_effect(unit, CM_EFFECT_PUSHED, NULL);
    pushed.to = unit->token.at;
    slide_start(edit->map, unit, &body);
    bool falls = slide_along(edit, &body, heading, distance, &pushed);
    moved.token.at = pushed.to;
    TRY(edit_report(edit, pushed));
    if (!falls)
        return pushed.amount > 0 ? edit_place_token(edit, &moved) : CM_OK;
    for (int i = 0; i < unit->walker.size * unit->walker.size; i++)
        feet[i] = foot_on(body.feet[i].face);
    TRY(edit_remove_record(edit, unit));
    return drop_unit(edit, &moved, feet);
}
