#include "view/classify_column.h"
#include "map/catalog.h"
#include "map/crossing.h"
#include "map/level_cut.h"
#include "map/pieces.h"
#include "view/awareness.h"

#include <math.h>

/* Buildings are judged by the default walker, so a map's own cannot change its plan. */
static const cm_walker person = DEFAULT_WALKER;

/* In metres. */
#define STOREY 3.5
#define LEAST_STEP 0.15
#define WIDEST_OPENING 4.0
#define THICKEST_WALL 3.0
#define YARD_REACH 24.0 /* how far to look for the land outside a building */

/* In columns. */
enum {
    LONGEST_SCAN = 64,
    FOOTING_REACH = 2 /* how far to look for the floor beside a wall that stands on no ground */
};

static int columns_for(const cm_map *map, double metres)
{
    return (int)fmin(ceil(metres / map->rules->cell), LONGEST_SCAN);
}

stack plan_column(const cm_map *map, int32_t x, int32_t z)
{
    return is_team_map(map) ? column_opened(map, x, z, INFINITY).stack : map_column(map, x, z);
}

/* A team has seen only its sides. */
static bool is_known_wall(const cm_map *map, int32_t x, int32_t z)
{
    return is_team_map(map) && column_opened(map, x, z, INFINITY).is_wall;
}

static bool is_natural(const cm_map *map, const cm_layer *layer)
{
    return is_solid(map, layer) && material_of(map, layer)->natural;
}

const cm_layer *natural_ground(const cm_map *map, stack stack)
{
    const cm_layer *ground = NULL;
    for (size_t i = 0; i < stack.count && is_natural(map, &stack.layers[i]); i++)
        ground = &stack.layers[i];
    return ground;
}

const cm_layer *sheltered_land(const cm_map *map, stack stack)
{
    const cm_layer *ground = natural_ground(map, stack), *top = top_layer(stack);
    bool open = ground && ground + 1 == top && face_centre(top->bottom) > face_centre(ground->top);
    return open ? ground : NULL;
}

/* The column so many steps to one side. */
static stack column_toward(const cm_map *map, int32_t x, int32_t z, int side, int steps)
{
    return plan_column(map, x + steps * side_dx(side), z + steps * side_dz(side));
}

static cm_side face_uphill(const float face[4])
{
    int highest = CM_NORTH;
    for (int side = CM_EAST; side <= CM_WEST; side++)
        if (face_side(face, side) > face_side(face, highest))
            highest = side;
    return (cm_side)highest;
}

static double rise_toward(const float face[4], int side)
{
    return face_side(face, side) - face_side(face, side_opposite(side));
}

/* The layer of a neighbour that is no more than a step from `layer` across one side, or NULL. */
static const cm_layer *step_across(stack next, const cm_layer *layer, int side)
{
    for (size_t i = next.count; i-- > 0;)
        if (is_two_way_rise(&person, face_side(next.layers[i].top, side_opposite(side)) -
                                         face_side(layer->top, side)))
            return &next.layers[i];
    return NULL;
}

/* Whether a layer slopes down toward `side` to a drop, as a roof does and a ramp does not. */
static bool slopes_to_eaves(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer,
                            int side)
{
    for (int step = 1; step <= LONGEST_SCAN; step++) {
        if (is_natural(map, layer) || rise_toward(layer->top, side) >= 0)
            return false;
        stack next = column_toward(map, x, z, side, step);
        double edge = face_side(layer->top, side);
        layer = step_across(next, layer, side);
        if (!layer)
            return next.count > 0 && !cut_stack(next, edge).within;
    }
    return false;
}

/* A roof of any other material is known by its pitch, or as the ridge between two pitches. */
static bool is_roof(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer)
{
    if (layer->type == CM_MATERIAL_ROOF)
        return true;
    if (!face_is_level(layer->top))
        return slopes_to_eaves(map, x, z, layer, side_opposite((int)face_uphill(layer->top)));
    bool pitched[4];
    for (int side = CM_NORTH; side <= CM_WEST; side++) {
        int32_t next_x = x + side_dx(side), next_z = z + side_dz(side);
        const cm_layer *next = step_across(plan_column(map, next_x, next_z), layer, side);
        pitched[side] = next && slopes_to_eaves(map, next_x, next_z, next, side);
    }
    return (pitched[CM_NORTH] && pitched[CM_SOUTH]) || (pitched[CM_EAST] && pitched[CM_WEST]);
}

/* The height of the near edge of the first open land in one direction; NAN if none is near. */
static double yard_toward(const cm_map *map, int32_t x, int32_t z, int side)
{
    for (int step = 1; step <= columns_for(map, YARD_REACH); step++) {
        stack stack = column_toward(map, x, z, side, step);
        if (stack.count == 0 ||
            is_known_wall(map, x + step * side_dx(side), z + step * side_dz(side)))
            break;
        if (is_natural(map, top_layer(stack)) || !is_solid(map, top_layer(stack)))
            return face_side(top_layer(stack)->top, side_opposite(side));
    }
    return NAN;
}

static double lowest_floor_near(const cm_map *map, int32_t x, int32_t z)
{
    double lowest = INFINITY;
    for (int32_t south = -FOOTING_REACH; south <= FOOTING_REACH; south++)
        for (int32_t east = -FOOTING_REACH; east <= FOOTING_REACH; east++) {
            stack stack = plan_column(map, x + east, z + south);
            if (stack.count > 0)
                lowest = fmin(lowest, face_centre(stack.layers[0].top));
        }
    return lowest;
}

/* Whether there is more natural material over the ground, as there is in a stone wall's window. */
static bool has_stone_lintel(const cm_map *map, stack stack, const cm_layer *ground)
{
    for (const cm_layer *layer = top_layer(stack); layer > ground; layer--)
        if (is_natural(map, layer))
            return true;
    return false;
}

/* Where someone would stand: on the column's own ground, unless the land outside shows that to be
 * the bottom of a cellar, or the top or a sill of a stone wall. */
static double ground_level(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = plan_column(map, x, z);
    const cm_layer *ground = natural_ground(map, stack);
    double own = ground ? face_centre(ground->top) : lowest_floor_near(map, x, z);
    double lowest = NAN, highest = NAN; /* fmin and fmax pass over NAN */
    for (int side = CM_NORTH; side <= CM_WEST; side++) {
        double yard = yard_toward(map, x, z, side);
        lowest = fmin(lowest, yard);
        highest = fmax(highest, yard);
    }
    bool in_wall =
        ground && own > highest + (has_stone_lintel(map, stack, ground) ? 0 : person.eye);
    return in_wall ? highest : fmax(own, lowest);
}

double ground_floor_level(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = plan_column(map, x, z);
    if (!stack.count || is_known_wall(map, x, z))
        return -INFINITY;
    double level =
        is_natural(map, top_layer(stack)) && natural_ground(map, stack) == top_layer(stack)
            ? face_centre(top_layer(stack)->top)
            : ground_level(map, x, z);
    const cm_layer *floor = cut_stack(stack, level + KNEE_HEIGHT).below;
    return floor ? fmax(level, face_centre(floor->top)) : level;
}

static double ceiling_of(level_cut cut)
{
    return cut.above ? face_centre(cut.above->bottom) : INFINITY;
}

/* Whether a wall ends, to one side, the opening under a lintel. */
static bool meets_jamb(const cm_map *map, int32_t x, int32_t z, double y, int side)
{
    for (int step = 1; step <= columns_for(map, WIDEST_OPENING); step++) {
        level_cut next = cut_stack(column_toward(map, x, z, side, step), y);
        if (next.within || !next.above)
            return next.within != NULL;
    }
    return false;
}

/* How many more columns a lintel covers to one side before it gives way to the sky or a higher
 * ceiling; LONGEST_SCAN if it does not. */
static int lintel_depth(const cm_map *map, int32_t x, int32_t z, double y, int side)
{
    double lintel = ceiling_of(cut_stack(plan_column(map, x, z), y));
    for (int step = 1; step <= columns_for(map, THICKEST_WALL); step++) {
        level_cut next = cut_stack(column_toward(map, x, z, side, step), y);
        if (next.within || ceiling_of(next) != lintel)
            return !next.within && ceiling_of(next) > lintel ? step - 1 : LONGEST_SCAN;
    }
    return LONGEST_SCAN;
}

/* A gap in a wall, under a lintel and not over water. */
static bool is_opening(const cm_map *map, int32_t x, int32_t z, double y)
{
    level_cut cut = cut_stack(plan_column(map, x, z), y);
    if (cut.within || !cut.above || (cut.below && !is_solid(map, cut.below)))
        return false;
    for (int along = CM_NORTH; along <= CM_EAST; along++) {
        int through = along ^ 1;
        if (meets_jamb(map, x, z, y, along) && meets_jamb(map, x, z, y, side_opposite(along)) &&
            lintel_depth(map, x, z, y, through) +
                    lintel_depth(map, x, z, y, side_opposite(through)) <
                columns_for(map, THICKEST_WALL))
            return true;
    }
    return false;
}

static bool has_room_above(stack stack, const cm_layer *layer)
{
    return layer == top_layer(stack) ||
           face_centre(layer[1].bottom) - face_centre(layer->top) >= person.eye;
}

/* Whether the neighbour to one side has a level tread one step up from `y` (`sign` 1), or any floor
 * one step down (-1). */
static bool steps_to(const cm_map *map, int32_t x, int32_t z, int side, double y, int sign)
{
    stack stack = column_toward(map, x, z, side, 1);
    for (size_t i = 0; i < stack.count; i++) {
        double step = sign * (face_side(stack.layers[i].top, side_opposite(side)) - y);
        if (step >= LEAST_STEP && is_two_way_rise(&person, step) &&
            has_room_above(stack, &stack.layers[i]) &&
            (sign < 0 || face_is_level(stack.layers[i].top)))
            return true;
    }
    return false;
}

/* Whether a layer is a level tread between a lower and a higher, or a ramp that does not merely
 * follow the ground. */
static bool climbs(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer, cm_side uphill)
{
    int up = (int)uphill;
    if (face_is_level(layer->top))
        return steps_to(map, x, z, up, layer->top[0], 1) &&
               steps_to(map, x, z, side_opposite(up), layer->top[0], -1);
    const cm_layer *ground = natural_ground(map, plan_column(map, x, z));
    double rise = rise_toward(layer->top, up);
    return uphill == face_uphill(layer->top) && rise >= LEAST_STEP &&
           (!ground || fabs(rise - rise_toward(ground->top, up)) >= LEAST_STEP);
}

/* Looks for a stair that belongs to the ground floor: one that goes up from it, or down through a
 * hole in it. */
static bool find_stairs(const cm_map *map, int32_t x, int32_t z, double level, column_class *found)
{
    stack stack = plan_column(map, x, z);
    for (size_t i = stack.count; i-- > 0;) {
        const cm_layer *layer = &stack.layers[i];
        double rise = face_highest(layer->top) - level;
        if (rise <= 0 && layer != cut_stack(stack, level + person.eye).below)
            break;
        if (rise > STOREY || is_natural(map, layer) || material_of(map, layer)->cost == 0 ||
            !has_room_above(stack, layer) || is_roof(map, x, z, layer))
            continue;
        for (cm_side side = CM_NORTH; side <= CM_WEST; side++)
            if (climbs(map, x, z, layer, side)) {
                *found = (column_class){.feature = FEATURE_STAIRS, .layer = layer, .uphill = side};
                return true;
            }
    }
    return false;
}

/* Whether, to one side, a panel comes up to the ceiling before that ends. */
static bool ceiling_meets_panel(const cm_map *map, int32_t x, int32_t z, double y, int side)
{
    for (int step = 0; step <= columns_for(map, YARD_REACH); step++) {
        cm_surface here = {x + step * side_dx(side), z + step * side_dz(side), 0};
        cm_surface next = {here.x + side_dx(side), here.z + side_dz(side), 0};
        level_cut cut = cut_stack(plan_column(map, here.x, here.z), y);
        if (!cut.above)
            return false;
        clipped_line onward = step_line(here, next);
        cm_region both = step_columns(here, next);
        double ceiling = face_lowest(cut.above->bottom);
        for (pieces near = pieces_touching(map, both, SOLID_PIECES | OPEN_DOOR_PIECES);
             next_piece(&near);)
            if (piece_overlaps(&near.found, ceiling - KNEE_HEIGHT, ceiling) &&
                lines_touch(&near.found.line, &onward))
                return true;
    }
    return false;
}

/* Whether what is overhead is a roof or a floor on thin walls, of whatever material. */
static bool is_within_panels(const cm_map *map, int32_t x, int32_t z, double y)
{
    int open_sides = 0;
    for (int side = CM_NORTH; side <= CM_WEST && open_sides < 2; side++)
        open_sides += !map_has_pieces(map) || !ceiling_meets_panel(map, x, z, y, side);
    return open_sides < 2;
}

/* Whether the top of a column is a floor above knee height with air or water beneath it. */
static bool is_deck(const cm_map *map, int32_t x, int32_t z, double level)
{
    stack stack = plan_column(map, x, z);
    const cm_layer *top = top_layer(stack);
    if (stack.count < 2 || is_roof(map, x, z, top) || face_centre(top->top) - level <= KNEE_HEIGHT)
        return false;
    const cm_layer *beneath = top - 1;
    if (is_natural(map, beneath))
        return face_centre(top->bottom) > face_centre(beneath->top);
    return !is_solid(map, beneath);
}

/* Whether the top of a column goes on without a step to one side. */
static bool runs_on(const cm_map *map, int32_t x, int32_t z, int side)
{
    stack here = plan_column(map, x, z), next = column_toward(map, x, z, side, 1);
    return here.count > 0 && next.count > 0 &&
           fabs(face_side(top_layer(here)->top, side) -
                face_side(top_layer(next)->top, side_opposite(side))) < LEAST_STEP;
}

/* Whether a solid column carries a deck across its top, as a bridge's pier does. */
static bool is_pier(const cm_map *map, int32_t x, int32_t z, double level)
{
    for (int side = CM_NORTH; side <= CM_WEST; side++) {
        int32_t next_x = x + side_dx(side), next_z = z + side_dz(side);
        if (runs_on(map, x, z, side) && runs_on(map, x, z, side_opposite(side)) &&
            is_deck(map, next_x, next_z, level) &&
            !is_opening(map, next_x, next_z, level + person.eye))
            return true;
    }
    return false;
}

/* A deck, or the parapet that stands on one. */
static column_class classify_overhead(stack stack)
{
    const cm_layer *top = top_layer(stack);
    bool parapet = stack.count > 1 && faces_equal(top->bottom, top[-1].top) &&
                   face_centre(top->top) - face_centre(top->bottom) > KNEE_HEIGHT;
    return (column_class){.feature = parapet ? FEATURE_WALL : FEATURE_DECK, .layer = top};
}

static column_class classify_solid(const cm_map *map, const cm_layer *layer)
{
    if (!material_encloses(material_of(map, layer)))
        return (column_class){.feature = FEATURE_LAND_COVER, .layer = layer};
    bool clear = isfinite(material_of(map, layer)->opacity);
    return (column_class){.feature = clear ? FEATURE_WINDOW : FEATURE_WALL, .layer = layer};
}

static column_class classify_opening(level_cut cut, double level)
{
    double sill = cut.below ? face_centre(cut.below->top) : level;
    bool passable = fits_under(sill, ceiling_of(cut), person.height);
    return (column_class){.feature = passable ? FEATURE_DOORWAY : FEATURE_WINDOW,
                          .layer = cut.above};
}

/* A column that is open at eye height shows what is underfoot, or else a bridge overhead. */
static column_class classify_space(const cm_map *map, int32_t x, int32_t z, level_cut cut,
                                   double level, bool indoors)
{
    stack stack = plan_column(map, x, z);
    const cm_layer *floor = cut.below, *top = top_layer(stack);
    if (floor && (indoors || !is_natural(map, floor)) &&
        material_encloses(material_of(map, floor))) {
        bool raised = face_centre(floor->top) - level > KNEE_HEIGHT;
        return (column_class){.feature = raised ? FEATURE_LOW_WALL : FEATURE_FLOOR, .layer = floor};
    }
    if (!floor && is_team_map(map)) /* what is under it was not seen, and need not be air */
        return (column_class){.feature = FEATURE_WALL, .layer = top};
    if (!floor || (cut.above && !indoors && !is_roof(map, x, z, top)))
        return classify_overhead(stack);
    return (column_class){
        .feature = material_encloses(material_of(map, floor)) ? FEATURE_LAND : FEATURE_LAND_COVER,
        .layer = floor,
        .sheltered = cut.above != NULL};
}

column_class classify_in_detail(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = plan_column(map, x, z);
    if (is_known_wall(map, x, z))
        return classify_solid(map, top_layer(stack));
    column_class from_above = classify_from_above(map, stack);
    if (from_above.feature == FEATURE_LAND || from_above.feature == FEATURE_LAND_COVER)
        return from_above;

    double level = ground_level(map, x, z), eye = level + person.eye;
    column_class stairs;
    if (find_stairs(map, x, z, level, &stairs))
        return stairs;
    level_cut cut = cut_stack(stack, eye);
    if (is_opening(map, x, z, eye))
        return classify_opening(cut, level);
    bool indoors = !cut.within && is_within_panels(map, x, z, eye);
    if ((!indoors && is_deck(map, x, z, level)) || (cut.within && is_pier(map, x, z, level)))
        return (column_class){.feature = FEATURE_DECK, .layer = top_layer(stack)};
    return cut.within ? classify_solid(map, cut.within)
                      : classify_space(map, x, z, cut, level, indoors);
}

column_class classify_from_above(const cm_map *map, stack stack)
{
    const cm_layer *top = top_layer(stack);
    if (is_natural(map, top))
        return (column_class){.feature = FEATURE_LAND, .layer = top};
    if (!material_encloses(material_of(map, top)))
        return (column_class){.feature = FEATURE_LAND_COVER, .layer = top};
    const cm_layer *ground = natural_ground(map, stack);
    double level = face_centre(ground ? ground->top : stack.layers[0].bottom);
    bool tall = face_centre(top->top) - level > person.eye;
    return (column_class){.feature = tall ? FEATURE_BUILDING : FEATURE_FLOOR, .layer = top};
}

column_class classify_from_afar(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = plan_column(map, x, z);
    column_class found = classify_from_above(map, stack);
    if (found.feature != FEATURE_LAND_COVER && is_known_wall(map, x, z))
        return (column_class){.feature = FEATURE_BUILDING, .layer = found.layer};
    if (found.feature != FEATURE_BUILDING || stack.count > 1)
        return found;
    bool at_grade = false, amid_paving = true;
    for (int side = CM_NORTH; side <= CM_WEST; side++)
        amid_paving &= runs_on(map, x, z, side);
    for (int side = CM_NORTH; side <= CM_WEST && !amid_paving; side++)
        at_grade |= face_centre(found.layer->top) <= yard_toward(map, x, z, side) + KNEE_HEIGHT;
    found.feature = at_grade || amid_paving ? FEATURE_FLOOR : FEATURE_BUILDING;
    return found;
}
