/* The lines of a map's panels and apertures, as runs. */
#include "export.h"

#include <math.h>

/* Where a slanting line is cut by the edge, it goes on to a point of the grid. Cut there again, it
 * is then exactly what it was. */
static cm_vertex exact_end(const cm_map *map, cm_vertex end, cm_vertex on_grid)
{
    bool same = fabs(end.x - on_grid.x) + fabs(end.z - on_grid.z) < RUN_ROUNDING;
    return same || is_on_edge(map, end) ? on_grid : end;
}

wall_run run_of_piece(const cm_map *map, const cm_piece *piece)
{
    return run_on(piece->line, (cm_line){exact_end(map, piece->ends.from, piece->line.from),
                                         exact_end(map, piece->ends.to, piece->line.to)});
}

/* The point of a line that is level with another, along the axis that the line runs more along. */
static cm_vertex held_to(cm_line line, cm_vertex at)
{
    double east = line.to.x - line.from.x, south = line.to.z - line.from.z;
    return fabs(east) >= fabs(south)
               ? (cm_vertex){at.x, line.from.z + (at.x - line.from.x) * south / east}
               : (cm_vertex){line.from.x + (at.z - line.from.z) * east / south, at.z};
}

bool is_a_line(cm_line line)
{
    return line.from.x != line.to.x || line.from.z != line.to.z;
}

cm_line aperture_ends(const cm_aperture *aperture)
{
    cm_line line = aperture->line, along = aperture->along;
    return is_a_line(along) ? (cm_line){held_to(along, line.from), held_to(along, line.to)} : line;
}

wall_run run_of_aperture(const cm_aperture *aperture)
{
    return run_on(is_a_line(aperture->along) ? aperture->along : aperture->line,
                  aperture_ends(aperture));
}

typedef struct run_lister {
    const export_job *job;
    bool all;
    cm_buffer runs;
} run_lister;

static void list_piece(void *context, const cm_piece *piece)
{
    run_lister *lister = context;
    if (!lister->all && !is_in_storey(lister->job, piece->ends, piece->bottom, piece->top))
        return;
    wall_run run = run_of_piece(lister->job->map, piece);
    run.material = piece->material;
    run.bottom = piece->bottom;
    run.top = piece->top;
    run.thickness = piece->thickness;
    run.integrity = piece->integrity;
    run.name = piece->name;
    cli_append(&lister->runs, &run, sizeof run);
}

cm_buffer list_panel_runs(const export_job *job, bool all)
{
    run_lister lister = {job, .all = all};
    cm_map_list_pieces(job->map, NULL, list_piece, &lister);
    join_runs(&lister.runs);
    return lister.runs;
}
