#include "route/piece_steps.h"

static const fault no_fault = {.reason = CM_REASON_VALID};

fault piece_in_stance(const mover *mover, const stance *stance)
{
    fixed_box centres = centres_box(mover_footprint(mover, stance->at));
    for (const piece *next = mover->pieces.items; next < vec_end(&mover->pieces); next++)
        if (fixed_boxes_meet(next->line.box, centres) && is_wall_to(mover, next) &&
            stance_meets_piece(mover, stance, next))
            return piece_fault(CM_REASON_BLOCKED_PATH, stance->at, next);
    return no_fault;
}

/* At an odd angle, a line is at the centre of `from` only where it starts. */
static bool is_solid_on_line(const mover *mover, const stance *from, const clipped_line *line,
                             const piece *piece)
{
    if (is_wall_to(mover, piece))
        return true;
    bool centred = runs_along_grid(line) ||
                   same_fixed_point(line->from, column_centre(from->at.x, from->at.z));
    return is_too_narrow(piece->door, &mover->walker) &&
           !(centred && stance_meets_piece(mover, from, piece));
}

/* At the middle of the side, or at the corner, that is to the east and south by -1, 0 or 1. */
static double face_towards(const float face[4], int32_t east, int32_t south)
{
    if (east && south)
        return face[south < 0 ? east > 0 : 2 + (east < 0)];
    return face_side(face,
                     east ? (east > 0 ? CM_EAST : CM_WEST) : (south > 0 ? CM_SOUTH : CM_NORTH));
}

static threshold threshold_of_step(const cm_map *map, cm_surface from, cm_surface to)
{
    double floors[2], ceiling = INFINITY;
    for (int end = 0; end < 2; end++) {
        cm_surface own = end ? to : from, other = end ? from : to;
        stack column = map_column(map, own.x, own.z);
        const cm_layer *above = stack_above(column, (size_t)own.layer);
        floors[end] = face_towards(column.layers[own.layer].top, other.x - own.x, other.z - own.z);
        if (above)
            ceiling = fmin(ceiling, face_towards(above->bottom, other.x - own.x, other.z - own.z));
    }
    return (threshold){floors[0], floors[1], ceiling};
}

static fault pass_in_column(const mover *mover, const stance *from, const stance *to, int column,
                            const clipped_line *lead, double *climb)
{
    clipped_line line = line_moved(*lead, column % mover->walker.size, column / mover->walker.size);
    cm_surface start = stance_surface(mover, from, column), end = stance_surface(mover, to, column);
    hurdle over =
        hurdle_at(mover->map, start, end, line, threshold_of_step(mover->map, start, end));
    const piece *highest = NULL;
    do {
        for (const piece *next = mover->pieces.items; next < vec_end(&mover->pieces); next++)
            if (fixed_boxes_meet(next->line.box, line.box) &&
                is_solid_on_line(mover, from, lead, next) &&
                hurdle_meet(&over, &mover->walker, next))
                highest = next;
    } while (hurdle_rise(&over, &mover->walker));
    *climb = MAX(*climb, over.climb);
    if (over.reason == CM_REASON_VALID)
        return no_fault;
    ASSERT(highest);
    return piece_fault(is_wall_to(mover, highest) ? over.reason : CM_REASON_INSUFFICIENT_CLEARANCE,
                       end, highest);
}

/* Only the lines of the columns near a piece can touch it. Each of those is tried once. */
fault pass_pieces(const mover *mover, const stance *from, const stance *to,
                  const clipped_line *line, double *climb)
{
    cm_region footprint = mover_footprint(mover, from->at);
    uint32_t tried[CM_MAX_FOOTPRINT]; /* a bit for each column, by row */
    memset(tried, 0, (size_t)footprint.height * sizeof *tried);
    for (const piece *next = mover->pieces.items; next < vec_end(&mover->pieces); next++) {
        int32_t west = next->home.x - footprint.x, north = next->home.z - footprint.z;
        for (int32_t z = MAX(north - 2, 0); z < MIN(north + 3, footprint.height); z++)
            for (int32_t x = MAX(west - 2, 0); x < MIN(west + 3, footprint.width); x++) {
                clipped_line own = line_moved(*line, x, z);
                if (tried[z] >> x & 1 || !fixed_boxes_meet(next->line.box, own.box))
                    continue;
                tried[z] |= UINT32_C(1) << x;
                fault found = pass_in_column(mover, from, to, z * footprint.width + x, line, climb);
                if (found.reason != CM_REASON_VALID)
                    return found;
            }
    }
    return no_fault;
}
