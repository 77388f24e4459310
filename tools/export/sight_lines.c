/* Cuts a storey at the height of the eye, into what a virtual tabletop knows: lines that stop
 * sight, doors, and windows, which stop only bodies. */
#include "export.h"

#include <math.h>
#include <string.h>

#define CLEAR 0.3 /* an opacity under this is a window's */

typedef struct line_finder {
    const export_job *job;
    sight_lines found;
    cm_buffer glass, glazed; /* runs of all that is clear, and of the apertures that it fills */
} line_finder;

/* Tabletops may ignore the lines of objects, so nothing opaque is one unless it came in as one. */
static void add_run(line_finder *finder, wall_run run, const cm_material *material,
                    const char *name)
{
    bool is_object = isfinite(material->opacity) ||
                     (name && !strncmp(name, UVTT_OBJECT, sizeof UVTT_OBJECT - 1));
    cli_append(material->opacity < CLEAR || material->porous ? &finder->glass
               : is_object                                   ? &finder->found.objects
                                                             : &finder->found.walls,
               &run, sizeof run);
}

static void take_piece(void *context, const cm_piece *piece)
{
    line_finder *finder = context;
    if (is_at_eye(finder->job, piece->ends, piece->bottom, piece->top))
        add_run(finder, run_of_piece(finder->job->map, piece), piece->material, piece->name);
    else
        finder->found.unseen_pieces++;
}

/* ---- Walls that fill columns ---- */

static const cm_material *filling(const export_job *job, int32_t x, int32_t z)
{
    return solid_at(job->map, x, z, level_at(job, x, z).eye);
}

/* Adds the sides of a column at which someone in it faces a solid. Seen from water, a bank is no
 * wall. From within glass or leaves, only what is opaque is. */
static void outline_column(line_finder *finder, int32_t x, int32_t z)
{
    static const cm_column steps[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    static const cm_column corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const export_job *job = finder->job;
    storey_level level = level_at(job, x, z);
    const cm_material *own = solid_at(job->map, x, z, level.eye);
    size_t layers;
    (void)cm_map_column(job->map, x, z, &layers);
    if (!layers && cm_map_viewer(job->map)) /* it is unseen, and may be more of the wall */
        return;
    for (int side = 0; side < 4 && !(own && isinf(own->opacity)); side++) {
        cm_column next = {x + steps[side].x, z + steps[side].z};
        const cm_material *faced = level.wet || isnan(level.eye)
                                       ? filling(job, next.x, next.z)
                                       : solid_at(job->map, next.x, next.z, level.eye);
        if (!faced || (own && isfinite(faced->opacity)))
            continue;
        cm_line line = {{x + corners[side].x, z + corners[side].z},
                        {x + corners[side + 1].x, z + corners[side + 1].z}};
        add_run(finder, run_on(line, line), faced, NULL);
    }
}

/* ---- Apertures ---- */

/* Through the middle of its region, between the two sides that have more wall. */
static cm_line line_across(const export_job *job, const cm_aperture *aperture)
{
    cm_region in = aperture->region;
    double y = aperture->y + aperture->height / 2, x = in.x + in.width / 2.0,
           z = in.z + in.height / 2.0;
    int jambs = !!solid_at(job->map, in.x - 1, (int32_t)z, y) +
                !!solid_at(job->map, in.x + in.width, (int32_t)z, y) -
                !!solid_at(job->map, (int32_t)x, in.z - 1, y) -
                !!solid_at(job->map, (int32_t)x, in.z + in.height, y);
    return (jambs ? jambs > 0 : in.width >= in.height)
               ? (cm_line){{in.x, z}, {in.x + in.width, z}}
               : (cm_line){{x, in.z}, {x, in.z + in.height}};
}

static bool has_door(const cm_aperture *aperture)
{
    return !aperture->broken && !aperture->wall &&
           (aperture->closed || aperture->hp || aperture->locked || aperture->secret);
}

/* One with no door is a window if it is glazed, or has a sill and nothing in it. */
static void take_aperture(line_finder *finder, const cm_aperture *aperture)
{
    const export_job *job = finder->job;
    bool thin = is_a_line(aperture->line), is_door = has_door(aperture);
    cm_line ends = thin ? aperture_ends(aperture) : line_across(job, aperture);
    wall_run run = thin ? run_of_aperture(aperture) : run_on(ends, ends);
    if (!is_in_storey(job, ends, aperture->y, aperture->y + aperture->height)) {
        finder->found.other_apertures++;
        return;
    }
    if (!thin && !is_door && filling(job, aperture->region.x, aperture->region.z))
        return; /* it is outlined */
    bool at_eye = is_at_eye(job, ends, aperture->y, aperture->y + aperture->height);
    if (thin && is_door && !at_eye) {
        finder->found.unseen_doors++;
        return;
    }
    bool glazed = !is_door && runs_cover(job->map, &finder->glass, &run);
    bool has_sill = !aperture->wall && is_raised(job, ends, aperture->y) && at_eye;
    if (!is_door && !glazed && !has_sill) {
        finder->found.gaps++;
        return;
    }
    if (!is_door)
        cli_append(&finder->glazed, &run, sizeof run);
    cli_append(&finder->found.portals, &(export_portal){ends, aperture, is_door},
               sizeof(export_portal));
}

sight_lines find_sight_lines(const export_job *job)
{
    line_finder finder = {.job = job};
    const cm_header *size = cm_map_header(job->map);
    cm_map_list_pieces(job->map, NULL, take_piece, &finder);
    for (int32_t z = 0; z < size->height; z++)
        for (int32_t x = 0; x < size->width; x++)
            outline_column(&finder, x, z);
    join_runs(&finder.found.walls);
    join_runs(&finder.found.objects);
    join_runs(&finder.glass);

    const cm_aperture *aperture;
    for (size_t i = 0; (aperture = cm_map_aperture(job->map, i)); i++)
        take_aperture(&finder, aperture);
    remove_runs(&finder.glass, &finder.glazed);
    for (size_t i = 0; i < CLI_COUNT(wall_run, finder.glass); i++)
        cli_append(&finder.found.portals,
                   &(export_portal){.ends = CLI_ITEMS(wall_run, finder.glass)[i].ends},
                   sizeof(export_portal));
    cm_buffer_free(&finder.glass);
    cm_buffer_free(&finder.glazed);
    return finder.found;
}

void free_sight_lines(sight_lines *lines)
{
    cm_buffer_free(&lines->walls);
    cm_buffer_free(&lines->objects);
    cm_buffer_free(&lines->portals);
}
