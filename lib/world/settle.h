/* Settling: the consequences of a substep of an edit, as stages in a fixed order. */
#ifndef WORLD_SETTLE_H
#define WORLD_SETTLE_H

#include "knowledge/observe.h"
#include "world/collapse.h"
#include "world/fire.h"
#include "world/piece_damage.h"

/* Refuses a substep that has built a solid or a piece into a unit. */
cm_status refuse_collisions(edit *edit);
/* Refits the doors, or the links, near the columns that changed. */
cm_status settle_fixtures(edit *edit, record_kind kind);
/* The layers of a column that have fallen in this substep. */
fall_list falls_in(const edit *edit, int32_t x, int32_t z);
/* Tokens come to rest, and units are hurt, displaced or killed. */
cm_status settle_tokens(edit *edit);
/* The same at once, for a unit that has been taken off a settled map and hangs in the air. */
cm_status drop_unit(edit *edit, const token *unit, const foot *feet);
/* A light goes with the token that carries it. */
cm_status drop_lights_of_gone_tokens(edit *edit);
/* Where the substep has left air in place of a solid zone's layers, renames the zone NAME_breached
 * and records each gap as an aperture, NAME_breach_N. Gaps that touch become one. */
cm_status breach_walls(edit *edit);

/* Ends a substep. */
static inline cm_status edit_settle(edit *edit)
{
    TRY(refuse_collisions(edit));
    TRY(collapse_after(edit));
    TRY(settle_fixtures(edit, RECORD_APERTURE));
    TRY(settle_fixtures(edit, RECORD_LINK));
    TRY(settle_tokens(edit));
    TRY(smother_flames(edit));
    TRY(breach_walls(edit));
    if (edit->breaches.count)
        TRY(report_panel_breaches(edit));
    TRY(drop_lights_of_gone_tokens(edit));
    TRY(observe(edit));
    return edit_close_substep(edit);
}

#endif
