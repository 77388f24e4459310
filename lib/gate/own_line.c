#include "gate/own_line.h"
#include "route/piece_steps.h"

/* Where the line crosses the diagonal of its present column, along the axis that it runs more
 * along. That is the centre, whenever it goes through that. */
static int32_t place_on_axis(line line, int32_t start, int32_t whole)
{
    int64_t sides = abs(line.dx) + abs(line.dz), done = line.done_x + line.done_z;
    return start + (int32_t)(whole * done * CM_LINE_GRID / sides);
}

clipped_line own_line(cm_surface at, line from, line to)
{
    cm_surface start = {at.x - from.done_x * ORDER(from.dx, 0),
                        at.z - from.done_z * ORDER(from.dz, 0), 0};
    clipped_line part = step_line(start, (cm_surface){start.x + from.dx, start.z + from.dz, 0});
    bool along_x = abs(from.dx) >= abs(from.dz);
    int32_t origin = along_x ? part.from.x : part.from.z, whole = along_x ? from.dx : from.dz;
    int32_t first = place_on_axis(from, origin, whole), last = place_on_axis(to, origin, whole);
    *(along_x ? &part.box.least.x : &part.box.least.z) = MIN(first, last);
    *(along_x ? &part.box.most.x : &part.box.most.z) = MAX(first, last);
    return part;
}

void drop_pieces_behind(mover *mover, cm_surface at, line from)
{
    clipped_line start = own_line(at, from, from);
    piece_list *pieces = &mover->pieces;
    size_t count = pieces->count;
    if (mover->walker.size > 1 || (!from.done_x && !from.done_z))
        return;
    pieces->count = 0;
    mover->pieces_region = (cm_region){0};
    for (size_t i = 0; i < count; i++)
        if (!lines_touch(&pieces->items[i].line, &start) ||
            lines_collinear(&pieces->items[i].line, &start))
            pieces->items[pieces->count++] = pieces->items[i];
}

/* Whether a point comes between the centres of a footprint as that slides along part of a line. */
static bool is_swept(cm_vertex point, const clipped_line *part, int32_t size)
{
    const double places[] = {point.x * CM_LINE_GRID, point.z * CM_LINE_GRID};
    const int32_t starts[] = {part->from.x, part->from.z}, ends[] = {part->to.x, part->to.z},
                  leasts[] = {part->box.least.x, part->box.least.z},
                  mosts[] = {part->box.most.x, part->box.most.z};
    double first = 0, last = 1;
    for (int axis = 0; axis < 2; axis++) {
        double least = fmax(places[axis] - (size - 1) * CM_LINE_GRID, leasts[axis]),
               most = fmin(places[axis], mosts[axis]), whole = ends[axis] - starts[axis];
        first = fmax(first, ((whole > 0 ? least : most) - starts[axis]) / whole);
        last = fmin(last, ((whole > 0 ? most : least) - starts[axis]) / whole);
    }
    return first <= last;
}

/* Between its places a large body may be parted by no piece, however low or short. */
static fault piece_swept(const mover *mover, const stance *end, const clipped_line *part)
{
    int32_t size = mover->walker.size;
    for (const piece *next = mover->pieces.items; next < vec_end(&mover->pieces); next++) {
        int32_t x = MIN(MAX(next->home.x - end->at.x, 0), size - 1),
                z = MIN(MAX(next->home.z - end->at.z, 0), size - 1);
        double feet = face_centre(end->under[z * size + x]->top);
        if (!is_wall_to(mover, next) || !piece_overlaps(next, feet, feet + mover->walker.height))
            continue;
        cm_line ends = line_ends(&next->line);
        if (is_swept(ends.from, part, size) || is_swept(ends.to, part, size))
            return piece_fault(CM_REASON_BLOCKED_PATH, end->at, next);
    }
    return (fault){.reason = CM_REASON_VALID};
}

fault pass_own_line(const mover *mover, const stance *start, const stance *end, line from, line to,
                    double *climb)
{
    clipped_line part = own_line(start->at, from, to);
    fault found = pass_pieces(mover, start, end, &part, climb);
    if (found.reason == CM_REASON_VALID && (runs_along_grid(&part) || line_ended(to)))
        found = piece_in_stance(mover, end);
    if (found.reason == CM_REASON_VALID && !runs_along_grid(&part) && mover->walker.size > 1)
        found = piece_swept(mover, end, &part);
    return found;
}
