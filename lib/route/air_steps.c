#include "route/air_steps.h"

/* In octal, a digit is a row of headings. */
enum {
    ALL_HEADINGS = (1 << PLAN_MOVES) - 1,
    DIAGONAL_HEADINGS = 0505,
    NORTH_HEADINGS = 0007,
    SOUTH_HEADINGS = 0700,
    WEST_HEADINGS = 0111,
    EAST_HEADINGS = 0444,
};

static cm_surface place_towards(cm_surface at, int move, int32_t layer)
{
    return (cm_surface){at.x + move_dx(move), at.z + move_dz(move), layer};
}

static cm_surface air_towards(const mover *mover, cm_surface at, int move, int32_t level)
{
    return air_at(at.x + move_dx(move), at.z + move_dz(move), air_level_height(mover->cell, level));
}

static double body_height(const mover *mover)
{
    return swept_height(mover->walker.height);
}

static body_box box_in_air(const mover *mover, cm_surface at)
{
    return (body_box){mover_footprint(mover, at), air_height(at),
                      air_height(at) + body_height(mover)};
}

/* ---- Places ---- */

/* The layer whose top is level with an air place; -1 if there is none. */
static int32_t layer_level_with(const mover *mover, cm_surface at)
{
    stack column = map_column(mover->map, at.x, at.z);
    int index = stack_nearest(column, air_height(at));
    ASSERT(index < 0 || column.layers);
    return index >= 0 && fabs(face_centre(column.layers[index].top) - air_height(at)) <= SLACK
               ? index
               : -1;
}

cm_surface grounded(mover *mover, cm_surface at)
{
    cm_surface surface = {at.x, at.z, is_air(at) ? layer_level_with(mover, at) : -1};
    size_t units = mover->units.count;
    stance stance;
    fault fault;
    mover->units.count = 0;
    bool stands = surface.layer >= 0 && stance_take(mover, surface, &stance, &fault);
    mover->units.count = units;
    return stands ? surface : at;
}

cm_surface air_over(const mover *mover, const stance *stance)
{
    double least = face_centre(stance->under[0]->top) + 3 * SLACK;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++)
        least = fmax(least, face_highest(stance->under[i]->top));
    return air_towards(mover, stance->at, UPRIGHT, air_level_from(mover->cell, least));
}

/* Whether the options of a route let it be there. Sets `*hazard`. */
static fault rate_air(const mover *mover, cm_surface at, bool *hazard)
{
    *hazard = false;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++) {
        cm_surface own = {at.x + i % mover->walker.size, at.z + i / mover->walker.size, at.layer};
        const cm_layer *top =
            mover->topmost ? cm_map_layer(mover->map, (cm_surface){own.x, own.z, -1}) : NULL;
        if (!meets_requirement(mover, own) || (top && face_lowest(top->bottom) > air_height(at)))
            return (fault){CM_REASON_BLOCKED_PATH, .at = {own.x, own.z, -1}};
        *hazard |= next_hazard(mover, own, &(size_t){0}) != NULL;
    }
    return (fault){.reason = CM_REASON_VALID};
}

/* One that is level with a surface would be taken to be on it. */
static fault why_not_hover(const mover *mover, cm_surface at)
{
    body_box body = box_in_air(mover, at);
    const void *bar = gathered_bar_to_stopping(mover, body);
    fault stop = {bar ? CM_REASON_BLOCKED_PATH : CM_REASON_VALID, at, .record = bar};
    int32_t layer = layer_level_with(mover, at);
    if (!mover->walker.fly.hover)
        stop = (fault){CM_REASON_BLOCKED_PATH, at, .trouble = "it cannot hover"};
    if (is_above_ceiling(mover, at))
        stop = (fault){CM_REASON_INVALID_ELEVATION_TRANSITION, at, .trouble = ABOVE_CEILING};
    if (layer >= 0)
        stop = (fault){CM_REASON_IMPASSABLE_TERRAIN, .at = {at.x, at.z, layer}};
    for (const nearby_unit *unit = mover->units.items; unit < vec_end(&mover->units); unit++)
        if (contact_with(unit, body) == PASSES_UNIT)
            fault_consider(&stop, (fault){CM_REASON_COLLISION, at, .record = unit->token});
    return stop;
}

bool stance_take_anywhere(mover *mover, cm_surface at, stance *stance, fault *fault)
{
    int32_t size = mover->walker.size;
    *fault = (struct fault){.reason = CM_REASON_VALID};
    if (!is_air(at)) {
        (void)stance_take(mover, at, stance, fault);
        return true;
    }
    body_box body = box_in_air(mover, at);
    stride spot = stride_between(mover, at, at);
    stance->at = at;
    if (!(mover->modes & FLYING) || !map_contains(mover->map, at.x, at.z) ||
        !map_contains(mover->map, at.x + size - 1, at.z + size - 1)) {
        *fault = (struct fault){mover->modes & FLYING ? CM_REASON_OUT_OF_BOUNDS
                                                      : CM_REASON_UNSUPPORTED_MOVEMENT_MODE,
                                .at = at};
        return true;
    }
    if (!mover_gather_pieces(mover, spot.region) ||
        !list_obstructions(mover, &spot, body.low, body.high))
        return false;
    for (size_t i = 0; i < mover->obstructions.count; i++) {
        struct fault found = obstruction_fault(mover, &mover->obstructions.items[i], body.low);
        if (found.reason == CM_REASON_BLOCKED_PATH && found.layer)
            found.reason = CM_REASON_COLLISION;
        fault_consider(fault, found);
    }
    fault_consider(fault, unit_fault(mover, body, -INFINITY));
    fault_consider(fault, rate_air(mover, at, &stance->hazard));
    stance->stop = why_not_hover(mover, at);
    return true;
}

/* ---- Headings ---- */

/* Lists what is round a place between two heights, and gives the headings that it could take on an
 * empty map. -1 when memory runs out. */
static int survey_round(mover *mover, cm_surface at, double low, double high)
{
    int32_t size = mover->walker.size;
    cm_region round = region_grown(mover_footprint(mover, at), 1);
    stride all = {round, step_line(at, at)};
    int headings = ALL_HEADINGS & ~(mover->takes_diagonals ? 0 : DIAGONAL_HEADINGS);
    headings &= ~(!at.x * WEST_HEADINGS | !at.z * NORTH_HEADINGS |
                  (at.x + size >= mover->map->header.width) * EAST_HEADINGS |
                  (at.z + size >= mover->map->header.height) * SOUTH_HEADINGS);
    return mover_gather_pieces(mover, round) && list_obstructions(mover, &all, low, high) ? headings
                                                                                          : -1;
}

/* Those whose strides meet some columns. */
static int headings_over(const mover *mover, cm_surface at, cm_region region)
{
    int across = 0, down = 0;
    for (int way = -1; way <= 1; way++) {
        int32_t before = MIN(way, 0), after = mover->walker.size + MAX(way, 0);
        across |= (region.x < at.x + after && at.x + before < region.x + region.width) * 0111
                  << (way + 1);
        down |= (region.z < at.z + after && at.z + before < region.z + region.height) * 0007
                << 3 * (way + 1);
    }
    return region_is_empty(region) ? 0 : across & down;
}

/* Those in which the body would meet something, with its feet anywhere between two heights. */
static int blocked_headings(const mover *mover, cm_surface at, double low, double high)
{
    int blocked = 0;
    high += body_height(mover);
    for (const obstruction *thing = mover->obstructions.items;
         thing < vec_end(&mover->obstructions); thing++) {
        if (!obstructs_heights(thing, low, high))
            continue;
        if (!thing->piece)
            blocked |= headings_over(mover, at, thing->box.region);
        for (int heading = 0; thing->piece && heading < PLAN_MOVES; heading++) {
            stride way = stride_between(mover, at, place_towards(at, heading, 0));
            blocked |= (!(blocked >> heading & 1) && obstructs_stride(mover, thing, &way))
                       << heading;
        }
    }
    for (const nearby_unit *unit = mover->units.items; unit < vec_end(&mover->units); unit++)
        if (contact_with(unit, (body_box){unit->box.region, low, high}) == BLOCKED_BY_UNIT)
            blocked |= headings_over(mover, at, unit->box.region);
    return blocked;
}

/* ---- Steps ---- */

/* Over rough ground it may go straight up by several cells. Those are costed one at a time, so that
 * it ties with as many steps. */
static step flight_between(const mover *mover, cm_surface from, cm_surface to, bool hazard)
{
    double length = fly_length(&mover->walker, mover->cell, to.x - from.x, to.z - from.z,
                               fly_rise(mover->map, from, to));
    double cells = round(length / mover->cell), toll = hazard_toll(&mover->walker, hazard);
    if (length != cells * mover->cell)
        return fly_step(&mover->walker, from, to, length, hazard);
    step made = fly_step(&mover->walker, from, to, mover->cell, hazard);
    made.cost = cells * (made.cost - toll) + toll;
    made.distance *= cells;
    return made;
}

static bool add_landing(const mover *mover, cm_surface from, const stance *to, step_list *steps)
{
    step made = flight_between(mover, from, to->at, to->hazard);
    made.no_stop = stance_forbids_stopping(to);
    return vec_push(steps, made);
}

static bool add_air_place(const mover *mover, cm_surface from, cm_surface to, step_list *steps)
{
    bool hazard;
    return rate_air(mover, to, &hazard).reason != CM_REASON_VALID ||
           vec_push(steps, flight_between(mover, from, to, hazard));
}

/* The layers of a column whose tops have their centres between two heights. */
static layer_range floors_between(const mover *mover, cm_surface at, double low, double high)
{
    stack column = map_column(mover->map, at.x, at.z);
    layer_range near = stack_layers_between(column, low - SLACK, high + SLACK);
    ASSERT(near.first == near.end || column.layers);
    while (near.first < near.end && face_centre(column.layers[near.first].top) < low - SLACK)
        near.first++;
    while (near.first < near.end && face_centre(column.layers[near.end - 1].top) > high + SLACK)
        near.end--;
    return near;
}

/* Appends the flights to the surfaces of the eight neighbours that are no lower than `low`, nor
 * higher than the start. */
static bool add_landings_round(const mover *mover, cm_surface at, int headings, double low,
                               step_list *steps)
{
    double y = surface_position(mover->map, at).y;
    stance to;
    fault fault;
    for (int heading = 0; heading < PLAN_MOVES; heading++) {
        cm_surface floor = place_towards(at, heading, 0);
        layer_range near = heading != UPRIGHT && headings >> heading & 1
                               ? floors_between(mover, floor, low, y)
                               : (layer_range){0};
        for (floor.layer = near.first; floor.layer < near.end; floor.layer++)
            if (!(blocked_headings(mover, at, surface_position(mover->map, floor).y, y) >> heading &
                  1) &&
                stance_take(mover, floor, &to, &fault) && !add_landing(mover, at, &to, steps))
                return false;
    }
    return true;
}

/* Whether the body can go straight between a stance and the air over it. It replaces the mover's
 * obstructions. False when memory runs out. */
static bool check_upright(mover *mover, const stance *stance, bool *clear)
{
    stride spot = stride_between(mover, stance->at, stance->at);
    body_box shaft = box_in_air(mover, air_over(mover, stance));
    shaft.low = stance_box(mover, stance).low;
    if (!list_obstructions(mover, &spot, shaft.low, shaft.high))
        return false;
    *clear = unit_fault(mover, shaft, -INFINITY).reason == CM_REASON_VALID;
    for (size_t i = 0; i < mover->obstructions.count; i++)
        *clear &= is_underfoot(mover, stance, &mover->obstructions.items[i]);
    return true;
}

bool add_take_offs(mover *mover, const stance *from, step_list *steps)
{
    cm_surface at = from->at, over = air_over(mover, from);
    double y = face_centre(from->under[0]->top), cell = mover->cell, height;
    int headings = survey_round(mover, at, y, y + cell + 2 * SLACK + body_height(mover));
    bool clear;
    if (headings < 0 || !add_landings_round(mover, at, headings, y, steps))
        return false;
    for (int32_t level = air_level_from(cell, y);
         level <= mover->air.top && (height = air_level_height(cell, level)) <= y + cell + SLACK;
         level++)
        for (int open = headings & ~(1 << UPRIGHT) & ~blocked_headings(mover, at, y, height); open;
             open &= open - 1) {
            cm_surface to = air_towards(mover, at, lowest_bit((unsigned)open), level);
            if (is_air(grounded(mover, to)) && !add_air_place(mover, at, to, steps))
                return false;
        }
    return is_above_ceiling(mover, over) || (check_upright(mover, from, &clear) &&
                                             (!clear || add_air_place(mover, at, over, steps)));
}

static bool add_landing_beneath(mover *mover, cm_surface at, step_list *steps)
{
    stack column = map_column(mover->map, at.x, at.z);
    cm_surface floor = {at.x, at.z,
                        stack_layers_within(column, air_height(at), INFINITY).first - 1};
    stance to;
    fault fault;
    bool clear;
    ASSERT(floor.layer < 0 || column.layers);
    if (floor.layer < 0 ||
        (FAST_PATH(FAST_EARLY_OUTS) && mover->walker.size == 1 &&
         face_highest(column.layers[floor.layer].top) + 2 * mover->cell < air_height(at)) ||
        !stance_take(mover, floor, &to, &fault) || air_over(mover, &to).layer != at.layer)
        return true;
    return check_upright(mover, &to, &clear) && (!clear || add_landing(mover, at, &to, steps));
}

/* Takes out of `moves` those that end on a surface, are not allowed, or cost more. */
static bool sift_moves(mover *mover, cm_surface at, int32_t level, air_moves *moves,
                       step_list *others)
{
    for (uint32_t left = moves->open; left; left &= left - 1) {
        int move = lowest_bit(left);
        cm_surface to = air_towards(mover, at, move, level + move_dy(move));
        bool hazard, exists = is_air(grounded(mover, to)) &&
                              rate_air(mover, to, &hazard).reason == CM_REASON_VALID;
        if (!exists || hazard)
            moves->open ^= 1U << move;
        if (exists && hazard && !vec_push(others, flight_between(mover, at, to, true)))
            return false;
    }
    return true;
}

bool find_air_moves(mover *mover, cm_surface at, air_moves *moves, step_list *others)
{
    double cell = mover->cell, y = air_height(at);
    int32_t level = air_level_near(cell, y);
    double below = air_level_height(cell, level - 1), above = air_level_height(cell, level + 1);
    int headings = survey_round(mover, at, below - 4 * SLACK, above + body_height(mover));
    uint32_t open = 0;
    others->count = 0;
    if (headings < 0)
        return false;
    if (level > 0)
        open |= (uint32_t)(headings & ~blocked_headings(mover, at, below, y));
    if (level <= mover->air.top)
        open |= (uint32_t)(headings & ~(1 << UPRIGHT) & ~blocked_headings(mover, at, y, y))
                << PLAN_MOVES;
    if (level < mover->air.top)
        open |= (uint32_t)(headings & ~blocked_headings(mover, at, y, above)) << 2 * PLAN_MOVES;
    *moves = (air_moves){open, why_not_hover(mover, at).reason != CM_REASON_VALID};
    bool is_open_sky = FAST_PATH(FAST_EARLY_OUTS) && !mover->obstructions.count &&
                       !mover->zones.count && !mover->require && !mover->topmost;
    return (is_open_sky || (sift_moves(mover, at, level, moves, others) &&
                            add_landings_round(mover, at, headings, y - cell, others))) &&
           add_landing_beneath(mover, at, others);
}

bool add_air_moves(const mover *mover, cm_surface at, air_moves moves, step_list *steps)
{
    int32_t level = air_level_near(mover->cell, air_height(at));
    for (uint32_t left = moves.open; left; left &= left - 1) {
        int move = lowest_bit(left);
        if (!vec_push(steps,
                      flight_between(mover, at, air_towards(mover, at, move, level + move_dy(move)),
                                     false)))
            return false;
    }
    return true;
}
