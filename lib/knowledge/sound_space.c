#include "knowledge/sound_space.h"
#include "base/vectors.h"
#include "map/obstacles.h"

#define CLEARANCE 0.001 /* metres from a spot to the face that it is over or under */
#define TOUCH 1e-7      /* more than any rounding, so that joints are sealed */

enum {
    HALF = CM_LINE_GRID / 2,
    PIECE_CLEARANCE = 2, /* in fixed point; rounding leaves a spot on its side of the piece */
    MAX_PIECE_SPOTS = 64 /* in one gap, since every two are tried */
};

/* A solid layer, or a column's share of a closed door. */
typedef struct sound_block {
    float bottom[4], top[4];
    const cm_aperture *door; /* or NULL */
} sound_block;

/* A column. Its layers come first among its blocks, from the bottom. */
typedef struct sound_cell {
    uint32_t first_block, end_block, first_piece, end_piece;
    int32_t spots;
    bool has_own_spots;
} sound_cell;

static bool stops_sound(const cm_material *material)
{
    return material->state == CM_STATE_SOLID && !material->porous;
}

sound_point point_of_body(const cm_map *map, const body *body, int32_t x, int32_t z)
{
    double feet = face_centre(body->feet[region_cell(body->box.region, x, z)]);
    double ceiling = INFINITY;
    stack stack = map_column(map, x, z);
    for (size_t i = stack.count; i-- && face_centre(stack.layers[i].bottom) > feet;)
        if (stops_sound(material_of(map, &stack.layers[i])))
            ceiling = face_centre(stack.layers[i].bottom);
    return (sound_point){column_centre(x, z), usual_eye_between(map, feet, ceiling)};
}

/* ---- Cells ---- */

static bool list_cell(sound_space *space, cm_region column)
{
    const cm_map *map = space->map;
    sound_cell cell = {(uint32_t)space->blocks.count, .first_piece = (uint32_t)space->pieces.count,
                       .spots = NO_SPOT};
    for (obstacles near = {.map = map, .region = column, .kinds = OBSTACLE_LAYER | OBSTACLE_DOOR};
         next_obstacle(&near);) {
        const cm_layer *layer = near.found.source;
        sound_block block = {0};
        if (near.found.kind == OBSTACLE_DOOR) {
            block.door = near.found.source;
            face_fill(block.bottom, (float)near.found.box.low);
            face_fill(block.top, (float)near.found.box.high);
        } else if (stops_sound(material_of(map, layer))) {
            memcpy(block.bottom, layer->bottom, sizeof block.bottom);
            memcpy(block.top, layer->top, sizeof block.top);
        } else {
            continue;
        }
        if (!vec_push(&space->blocks, block))
            return false;
    }
    for (pieces near = pieces_touching(map, column, SOLID_PIECES); next_piece(&near);)
        if ((near.found.door || stops_sound(near.found.material)) &&
            !vec_push(&space->pieces, near.found))
            return false;
    cell.end_block = (uint32_t)space->blocks.count;
    cell.end_piece = (uint32_t)space->pieces.count;
    return vec_push(&space->cells, cell) &&
           keymap_put(&space->index, column_key(column.x, column.z), space->cells.count - 1);
}

/* It lasts until the next call. NULL off the map, and when memory runs out. */
static sound_cell *cell_at(sound_space *space, int32_t x, int32_t z)
{
    if (!map_contains(space->map, x, z))
        return NULL;
    size_t index = keymap_get(&space->index, column_key(x, z));
    if (index != KEYMAP_ABSENT)
        return &space->cells.items[index];
    if (list_cell(space, (cm_region){x, z, 1, 1}))
        return &space->cells.items[space->cells.count - 1];
    space->out_of_memory = true;
    return NULL;
}

/* ---- Legs ---- */

/* A leg as seen from a column: in columns from its centre. */
typedef struct leg_part {
    cm_point start, way;
    double enter, leave; /* the shares of the way between which it is in the column */
} leg_part;

/* Narrows a part to where one of its coordinates is in the column. */
static void clip_part(leg_part *part, double start, double way)
{
    if (way == 0)
        return;
    double one = (-0.5 - start) / way, other = (0.5 - start) / way;
    part->enter = MAX(part->enter, MIN(one, other));
    part->leave = MIN(part->leave, MAX(one, other));
}

static bool meets_heights(const leg_part *part, double enter, double leave, double low, double high)
{
    double one = part->start.y + enter * part->way.y, other = part->start.y + leave * part->way.y;
    return MIN(one, other) <= high + TOUCH && MAX(one, other) >= low - TOUCH;
}

/* A face bends only at the column's diagonals. */
static bool meets_block(const leg_part *part, const sound_block *block)
{
    if (!meets_heights(part, part->enter, part->leave, face_lowest(block->bottom),
                       face_highest(block->top)))
        return false;
    cm_point start = part->start, way = part->way;
    const double shares[] = {part->enter, part->leave,
                             way.x == way.z ? 0 : (start.z - start.x) / (way.x - way.z),
                             way.x == -way.z ? 0 : -(start.z + start.x) / (way.x + way.z)};
    bool over = true, under = true;
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        cm_point at = moved(start, way, MIN(MAX(shares[i], part->enter), part->leave));
        over &= at.y > face_height(block->top, at.x, at.z) + TOUCH;
        under &= at.y < face_height(block->bottom, at.x, at.z) - TOUCH;
    }
    return !over && !under;
}

static bool meets_piece(const leg_part *part, const clipped_line *line, const piece *piece)
{
    if (same_fixed_point(line->from, line->to) ? !line_meets_box(&piece->line, line->box)
                                               : !lines_touch(&piece->line, line))
        return false;
    int64_t before = line_side(&piece->line, line->from), after = line_side(&piece->line, line->to);
    if (before == after)
        return meets_heights(part, part->enter, part->leave, piece->bottom, piece->top);
    double share = (double)before / (double)(before - after);
    return meets_heights(part, share, share, piece->bottom, piece->top);
}

/* Notes a door that the leg has met. False for NULL, which is anything else. */
static bool pass_through(sound_space *space, const cm_aperture *door)
{
    for (size_t i = space->doors.count; i--;)
        if (space->doors.items[i] == door)
            return true;
    if (door && !vec_push(&space->doors, door))
        space->out_of_memory = true;
    return door != NULL;
}

static bool cross_column(sound_space *space, const leg_part *part, const clipped_line *line,
                         int32_t x, int32_t z)
{
    const sound_cell *cell = cell_at(space, x, z);
    space->columns_visited++;
    if (!cell)
        return false;
    for (uint32_t i = cell->first_block; i < cell->end_block; i++)
        if (meets_block(part, &space->blocks.items[i]) &&
            !pass_through(space, space->blocks.items[i].door))
            return false;
    for (uint32_t i = cell->first_piece; i < cell->end_piece; i++)
        if (meets_piece(part, line, &space->pieces.items[i]) &&
            !pass_through(space, space->pieces.items[i].door))
            return false;
    return true;
}

/* The columns that a stretch along one axis touches, in its order. */
typedef struct touched_columns {
    int32_t first, end, step;
} touched_columns;

static touched_columns run_between(double from, double to)
{
    int32_t step = to < from ? -1 : 1;
    return (touched_columns){(int32_t)floor(from - step * TOUCH),
                             (int32_t)floor(to + step * TOUCH) + step, step};
}

/* It goes backward, since a search's legs are mostly stopped near their ends. */
int32_t doors_on_leg(sound_space *space, sound_point from, sound_point to)
{
    clipped_line line = line_between(to.at, from.at);
    cm_vertex start = fixed_vertex(to.at), end = fixed_vertex(from.at);
    cm_point way = {end.x - start.x, from.y - to.y, end.z - start.z};
    touched_columns east = run_between(start.x, end.x);
    space->doors.count = 0;
    for (int32_t x = east.first; x != east.end; x += east.step) {
        leg_part strip = {{start.x - x - 0.5, to.y, 0}, way, 0, 1};
        clip_part(&strip, strip.start.x, way.x);
        touched_columns south =
            run_between(start.z + strip.enter * way.z, start.z + strip.leave * way.z);
        for (int32_t z = south.first; z != south.end; z += south.step) {
            leg_part part = strip;
            part.start.z = start.z - z - 0.5;
            clip_part(&part, part.start.z, way.z);
            if (!cross_column(space, &part, &line, x, z))
                return LEG_STOPPED;
        }
    }
    return (int32_t)space->doors.count;
}

/* ---- Spots ---- */

static int32_t add_spot_between(sound_space *space, sound_point point, float low, float high)
{
    sound_cell *cell = cell_at(space, column_at(point.at).x, column_at(point.at).z);
    if (cell && vec_push(&space->spots,
                         (sound_spot){point, low, high, cell->spots, NO_SPOT, .offered = NO_SPOT}))
        return cell->spots = (int32_t)space->spots.count - 1;
    space->out_of_memory = true;
    return NO_SPOT;
}

int32_t add_spot(sound_space *space, sound_point point)
{
    space->lowest = space->spots.count ? MIN(space->lowest, point.y) : point.y;
    space->highest = MAX(space->highest, point.y);
    return add_spot_between(space, point, (float)point.y, (float)point.y);
}

/* The room between two solids of a column. */
typedef struct sound_gap {
    cm_column column;
    float low, high;       /* at any corner */
    double floor, ceiling; /* at the centre */
    double eye;
} sound_gap;

typedef enum filling {
    FILLED_WITH_AIR,
    FILLED_WITH_DOOR,
    FILLED_WITH_SOLID
} filling;

static double height_at(const float face[4], fixed_point at)
{
    return face_height(face, (double)(at.x % CM_LINE_GRID - HALF) / CM_LINE_GRID,
                       (double)(at.z % CM_LINE_GRID - HALF) / CM_LINE_GRID);
}

/* Pieces fill nothing. */
static filling filling_at(sound_space *space, fixed_point at, double y)
{
    const sound_cell *cell =
        at.x > 0 && at.z > 0 ? cell_at(space, column_at(at).x, column_at(at).z) : NULL;
    if (!cell)
        return FILLED_WITH_SOLID;
    for (uint32_t i = cell->first_block; i < cell->end_block; i++) {
        const sound_block *block = &space->blocks.items[i];
        if (y >= face_lowest(block->bottom) && y <= face_highest(block->top) &&
            y >= height_at(block->bottom, at) && y <= height_at(block->top, at))
            return block->door ? FILLED_WITH_DOOR : FILLED_WITH_SOLID;
    }
    return FILLED_WITH_AIR;
}

static bool is_in_gap(sound_space *space, const sound_gap *gap, fixed_point at, double y)
{
    return y > gap->low && y < gap->high && column_at(at).x == gap->column.x &&
           column_at(at).z == gap->column.z && filling_at(space, at, y) != FILLED_WITH_SOLID;
}

static void spot_in_gap(sound_space *space, const sound_gap *gap, fixed_point at, double y)
{
    if (is_in_gap(space, gap, at, y))
        (void)add_spot_between(space, (sound_point){at, y}, gap->low, gap->high);
}

static fixed_point off_centre(const sound_gap *gap, int32_t east, int32_t south)
{
    fixed_point centre = column_centre(gap->column.x, gap->column.z);
    return (fixed_point){centre.x + east, centre.z + south};
}

/* At the middle of a side: against the neighbour's blocks, which leads a search from one corner to
 * the next, and over and under them. A top below the eye is in nobody's way. */
static void spots_at_side(sound_space *space, const sound_gap *gap, int dx, int dz)
{
    const sound_cell *found = cell_at(space, gap->column.x + dx, gap->column.z + dz);
    const sound_cell beside = found ? *found : (sound_cell){0};
    fixed_point own = off_centre(gap, dx * (HALF - 1), dz * (HALF - 1)),
                other = off_centre(gap, dx * (HALF + 1), dz * (HALF + 1));
    if (found && filling_at(space, other, gap->eye) == FILLED_WITH_SOLID)
        spot_in_gap(space, gap, own, gap->eye);
    for (uint32_t i = beside.first_block; i < beside.end_block; i++) {
        const sound_block block = space->blocks.items[i];
        int side = dx ? (dx > 0 ? CM_WEST : CM_EAST) : dz > 0 ? CM_NORTH : CM_SOUTH;
        double over = MAX(face_side(block.top, side), height_at(block.top, other)) + CLEARANCE,
               under =
                   MIN(face_side(block.bottom, side), height_at(block.bottom, other)) - CLEARANCE;
        if (over > gap->eye && filling_at(space, other, over) != FILLED_WITH_SOLID)
            spot_in_gap(space, gap, own, over);
        if (under < gap->ceiling - 2 * CLEARANCE &&
            filling_at(space, other, under) != FILLED_WITH_SOLID)
            spot_in_gap(space, gap, own, under);
    }
}

/* Where the column across a corner juts out. */
static void spot_at_corner(sound_space *space, const sound_gap *gap, int dx, int dz)
{
    int32_t in = HALF - 1, out = HALF + 1;
    filling across = filling_at(space, off_centre(gap, dx * out, dz * out), gap->eye);
    if (across != FILLED_WITH_AIR &&
        across > filling_at(space, off_centre(gap, dx * out, dz * in), gap->eye) &&
        across > filling_at(space, off_centre(gap, dx * in, dz * out), gap->eye))
        spot_in_gap(space, gap, off_centre(gap, dx * in, dz * in), gap->eye);
}

static bool piece_spans(const piece *piece, double y)
{
    return piece->bottom <= y && y <= piece->top;
}

/* Whether a wall goes straight on from a piece, as far as a point. */
static bool runs_on(const sound_space *space, const sound_cell *cell, const piece *from,
                    fixed_point at, double y)
{
    fixed_box near = {{at.x - 1, at.z - 1}, {at.x + 1, at.z + 1}};
    for (uint32_t i = cell->first_piece; i < cell->end_piece; i++) {
        const piece *other = &space->pieces.items[i];
        if (other != from && (!other->door || other->door == from->door) && piece_spans(other, y) &&
            lines_collinear(&other->line, &from->line) && line_meets_box(&other->line, near))
            return true;
    }
    return false;
}

static fixed_point snap_beside(cm_vertex at, cm_point along, double forward, double aside)
{
    return snap_to_grid((cm_vertex){at.x + forward * along.x - aside * along.z,
                                    at.z + forward * along.z + aside * along.x});
}

/* On both sides: over, under and against its middle, and past its ends. */
static void spots_at_piece(sound_space *space, const sound_gap *gap, const sound_cell *cell,
                           const piece *piece)
{
    const double clear = (double)PIECE_CLEARANCE / CM_LINE_GRID;
    cm_line ends = line_ends(&piece->line);
    cm_vertex middle = {(ends.from.x + ends.to.x) / 2, (ends.from.z + ends.to.z) / 2};
    cm_point along = unit_vector((cm_point){piece->line.to.x - piece->line.from.x, 0,
                                            piece->line.to.z - piece->line.from.z});
    for (int side = -1; side <= 1; side += 2) {
        fixed_point beside = snap_beside(middle, along, 0, side * clear);
        if (piece->top + CLEARANCE > gap->eye)
            spot_in_gap(space, gap, beside, piece->top + CLEARANCE);
        spot_in_gap(space, gap, beside, piece->bottom - CLEARANCE);
        if (!piece_spans(piece, gap->eye))
            continue;
        spot_in_gap(space, gap, beside, gap->eye);
        for (int way = -1; way <= 1; way += 2) {
            cm_vertex end = way < 0 ? ends.from : ends.to;
            if (!runs_on(space, cell, piece, snap_beside(end, along, way * clear, 0), gap->eye))
                spot_in_gap(space, gap, snap_beside(end, along, way * clear, side * clear),
                            gap->eye);
        }
    }
}

static void spots_round(sound_space *space, const sound_cell *cell, const sound_gap *gap)
{
    for (int side = 0; side < 4; side++) {
        spots_at_side(space, gap, side_dx(side), side_dz(side));
        spot_at_corner(space, gap, 2 * corner_dx(side) - 1, 2 * corner_dz(side) - 1);
    }
    size_t most = space->spots.count + MAX_PIECE_SPOTS;
    for (uint32_t i = cell->first_piece; i < cell->end_piece && space->spots.count < most; i++)
        if (piece_overlaps(&space->pieces.items[i], gap->low, gap->high))
            spots_at_piece(space, gap, cell, &space->pieces.items[i]);
}

/* The height of an even slope between two ends, that bends at a point. */
static double slant_height(const sound_point ends[2], fixed_point at)
{
    double parts[2];
    for (int i = 0; i < 2; i++) {
        cm_point way = {at.x - ends[i].at.x, 0, at.z - ends[i].at.z};
        parts[i] = sqrt(dot(way, way));
    }
    return ends[0].y + (ends[1].y - ends[0].y) * parts[0] / MAX(parts[0] + parts[1], 1);
}

/* `ceiling` is NULL under the sky. The cells round it are listed already, so nothing moves. */
static void spots_in_gap(sound_space *space, const sound_cell *cell, cm_column column,
                         const float floor[4], const float *ceiling)
{
    sound_gap gap = {column, face_lowest(floor), ceiling ? face_highest(ceiling) : INFINITY,
                     face_centre(floor), .ceiling = ceiling ? face_centre(ceiling) : INFINITY};
    if (gap.ceiling <= gap.floor)
        return;
    gap.eye = usual_eye_between(space->map, gap.floor, gap.ceiling);
    spot_in_gap(space, &gap, off_centre(&gap, 0, 0), gap.eye);
    if (gap.floor > space->lowest) /* a taut way may skim it */
        spot_in_gap(space, &gap, off_centre(&gap, 0, 0), gap.floor + CLEARANCE);
    if (gap.ceiling < space->highest)
        spot_in_gap(space, &gap, off_centre(&gap, 0, 0), gap.ceiling - CLEARANCE);
    spots_round(space, cell, &gap);
    double aloft = space->slant ? slant_height(space->slant, off_centre(&gap, 0, 0)) : 0;
    if (aloft <= gap.eye || aloft >= gap.ceiling)
        return;
    gap.eye = aloft;
    spot_in_gap(space, &gap, off_centre(&gap, 0, 0), gap.eye);
    spots_round(space, cell, &gap);
}

int32_t spots_in(sound_space *space, int32_t x, int32_t z)
{
    sound_cell *cell = cell_at(space, x, z);
    if (!cell || cell->has_own_spots)
        return cell ? cell->spots : NO_SPOT;
    for (int i = 0; i < 9; i++)
        (void)cell_at(space, x + i % 3 - 1, z + i / 3 - 1);
    if (space->out_of_memory || !(cell = cell_at(space, x, z)))
        return NO_SPOT;
    const float *floor = (const float[4]){0};
    for (uint32_t i = cell->first_block; i < cell->end_block && !space->blocks.items[i].door; i++) {
        spots_in_gap(space, cell, (cm_column){x, z}, floor, space->blocks.items[i].bottom);
        floor = space->blocks.items[i].top;
    }
    spots_in_gap(space, cell, (cm_column){x, z}, floor, NULL);
    cell->has_own_spots = true;
    return cell->spots;
}

uint64_t sound_space_bytes(const sound_space *space)
{
    return space->cells.capacity * sizeof(sound_cell) +
           space->blocks.capacity * sizeof(sound_block) + space->pieces.capacity * sizeof(piece) +
           space->spots.capacity * sizeof(sound_spot) +
           space->index.capacity * 2 * sizeof(uint64_t);
}

void sound_space_free(sound_space *space)
{
    keymap_free(&space->index);
    cm_free(space->cells.items);
    cm_free(space->blocks.items);
    cm_free(space->pieces.items);
    cm_free(space->spots.items);
    cm_free((void *)space->doors.items);
}
