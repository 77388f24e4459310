#include "plain_pieces.h"

#include "check.h"
#include "map/pieces.h"

#include <math.h>

static line from_start(line base, line other)
{
    return (line){minus(other.start, base.start), minus(other.end, base.start)};
}

static rational change_of(line a)
{
    return minus(a.end, a.start);
}

line right_of(plan_track base, plan_track track)
{
    return line_minus(line_times(from_start(base.z, track.z), change_of(base.x)),
                      line_times(from_start(base.x, track.x), change_of(base.z)));
}

line share_along(plan_track base, plan_track track)
{
    rational east = change_of(base.x), south = change_of(base.z);
    rational square = plus(times(east, east), times(south, south));
    return line_plus(line_times(from_start(base.x, track.x), over(east, square)),
                     line_times(from_start(base.z, track.z), over(south, square)));
}

/* One coordinate of an end is on the grid, and so is not rounded. */
static plan_spot exact_end(plan_track whole, cm_vertex end)
{
    bool by_x = cm_snap(end.x, 1.0 / CM_LINE_GRID) == end.x && mpq_sgn(change_of(whole.x));
    line known = by_x ? whole.x : whole.z;
    rational t = over(minus(exactly(by_x ? end.x : end.z), known.start), change_of(known));
    return (plan_spot){line_at(whole.x, t), line_at(whole.z, t)};
}

static plan_track track_of(const piece *piece)
{
    cm_vertex from = fixed_vertex(piece->line.from), to = fixed_vertex(piece->line.to);
    plan_track whole = {{exactly(from.x), exactly(to.x)}, {exactly(from.z), exactly(to.z)}};
    cm_line ends = line_ends(&piece->line);
    return track_between(exact_end(whole, ends.from), exact_end(whole, ends.to));
}

static double opacity_of(const plain_scene *scene, const piece *piece)
{
    if (piece->door)
        return INFINITY;
    return !scene->cover ? piece->material->opacity : piece->material->porous ? 0 : INFINITY;
}

/* 1 between two bounds, and a half at either. */
static double weight_at(rational value, double least, double most)
{
    return mpq_equal(value, exactly(least)) || mpq_equal(value, exactly(most)) ? 0.5 : 1;
}

static void meet_piece(plain_pieces *met, const piece *piece, double opacity, plan_track ray,
                       line y)
{
    span part = {exactly(0), exactly(1)};
    if (!keep_between(&part, y, piece->bottom, piece->top))
        return;
    plan_track track = track_of(piece);
    line side = right_of(track, ray), along = share_along(track, ray);
    if (!keep_between(&part, side, 0, 0) || !keep_between(&part, along, 0, 1))
        return;
    double weight = (mpq_sgn(side.start) * mpq_sgn(side.end) < 0) *
                    weight_at(line_at(along, part.from), 0, 1) *
                    weight_at(line_at(y, part.from), piece->bottom, piece->top);
    if (isfinite(opacity)) {
        met->loss += weight * opacity * piece->thickness;
        return;
    }
    met->pierced |= weight == 1;
    CHECK(vec_push(&met->stopping, (plain_piece){track, piece->bottom, piece->top}));
}

static bool is_far_from(line coordinate, int32_t column)
{
    double a = mpq_get_d(coordinate.start), b = mpq_get_d(coordinate.end);
    return fmax(a, b) < column - 1 || fmin(a, b) > column + 2;
}

plain_pieces plain_pieces_touching(const plain_scene *scene, plan_track ray, line y)
{
    plain_pieces met = {0};
    for (pieces all = pieces_kept_in(scene->map, map_region(scene->map), SOLID_PIECES);
         next_piece(&all);) {
        double opacity = opacity_of(scene, &all.found);
        if (opacity > 0 && !is_far_from(ray.x, all.found.home.x) &&
            !is_far_from(ray.z, all.found.home.z))
            meet_piece(&met, &all.found, opacity, ray, y);
    }
    return met;
}
