/* Draws a storey for the players. It is drawn from a map of its own, which has no roofs, tokens or
 * marks, and has walls for its secret doors. */
#include "export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_SQUARE = 70, /* pixels */
    USUAL_SIDE = 4096  /* which a larger map is kept within */
};

static size_t supply_storey(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const export_job *job = context;
    size_t all, count = layers_in_sight(job, x, z);
    if (count)
        memcpy(layers, cm_map_column(job->map, x, z, &all), count * sizeof *layers);
    return count;
}

static cm_map *build_floors(export_job *job)
{
    const cm_header *header = cm_map_header(job->map);
    json_t *dump = json_pack("{sisis[ii]sis[]}", "colmap", 1, "catalog_version",
                             (int)header->catalog_version, "size", header->width, header->height,
                             "vertical_bounds", header->vertical_bounds, "columns");
    json_object_update_new(dump, export_setup(job->map));
    char *text = export_text(dump, 15);
    cm_map *empty, *floors;
    cm_error error;
    cli_check(cm_map_rebuild(text, strlen(text), job->name, &empty, &error), &error);
    cli_check(cm_map_build(empty, supply_storey, job, &floors, &error), &error);
    cm_map_free(empty);
    free(text);
    return floors;
}

/* One that is refused is too short to be seen. */
static void add_panel(cm_map *map, const wall_run *run)
{
    cm_line ends = run->ends;
    char *text = export_text(json_pack("{sss[[ff][ff]]sbsssfsfsf}", "kind", "set_panel", "line",
                                       ends.from.x, ends.from.z, ends.to.x, ends.to.z, "clip", true,
                                       "type", run->material->name, "bottom", run->bottom, "top",
                                       run->top, "thickness", run->thickness),
                             15);
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = true;
    cm_commit *commit;
    cm_error error;
    cli_check(cm_commit_parse(text, &commit, &error), &error);
    cm_status status = cm_map_apply(map, commit, &options, &error);
    cli_check(status == CM_REFUSED ? CM_OK : status, &error);
    cm_commit_free(commit);
    free(text);
}

static void add_walls(const export_job *job, const sight_lines *lines, cm_map *map)
{
    cm_buffer runs = list_panel_runs(job, false);
    for (size_t i = 0; i < CLI_COUNT(wall_run, runs); i++)
        add_panel(map, &CLI_ITEMS(wall_run, runs)[i]);
    cm_buffer_free(&runs);
    for (size_t i = 0; i < CLI_COUNT(export_portal, lines->portals); i++) {
        const export_portal *portal = &CLI_ITEMS(export_portal, lines->portals)[i];
        const cm_aperture *door = portal->aperture;
        if (portal->is_door && cm_map_find_aperture(job->map, door->name))
            add_panel(map, &(wall_run){.ends = portal->ends,
                                       cm_map_material(NULL, CM_MATERIAL_PLANKS),
                                       door->y,
                                       door->y + door->height,
                                       USUAL_THICKNESS});
    }
}

static int32_t choose_scale(const export_job *job, int32_t subdivision)
{
    const cm_header *size = cm_map_header(job->map);
    int32_t side = size->width > size->height ? size->width : size->height;
    int32_t usual =
        (int32_t)fmax(fmin(ceil((double)USUAL_SQUARE / subdivision), USUAL_SIDE / (double)side), 1);
    int32_t scale = job->scale ? job->scale : usual;
    if ((int64_t)scale * side > CM_MAX_IMAGE_SIDE)
        cli_fail("the picture would be %lld pixels long, and the limit is %d: %s",
                 (long long)scale * side, CM_MAX_IMAGE_SIDE,
                 scale > 1 ? "lower --scale" : "crop the map with cm-dump --region --format map");
    return scale;
}

/* All of a map, fog or not, with its secret doors walled up. */
static cm_map *without_secrets(const cm_map *map)
{
    cm_map *clear, *known;
    cm_commit *no_fog;
    cm_error error;
    cli_check(cm_map_clone(map, &clear, &error), &error);
    cli_check(cm_commit_parse("{kind: set_rules, detection: manual}", &no_fog, &error), &error);
    cli_check(cm_map_apply(clear, no_fog, NULL, &error), &error);
    cli_check(cm_map_known_to(clear, "-", &known, &error), &error);
    cm_commit_free(no_fog);
    cm_map_free(clear);
    return known;
}

export_picture draw_storey(const export_job *job, const sight_lines *lines, int32_t subdivision)
{
    const cm_header *size = cm_map_header(job->map);
    export_picture picture = {.size = {size->width, size->height}, choose_scale(job, subdivision)};
    cm_map *known = without_secrets(job->map);
    cm_error error;
    export_job shown = *job;
    shown.map = known;
    cm_map *storey = build_floors(&shown);
    add_walls(&shown, lines, storey);
    cm_map_free(known);
    cm_render_options options;
    cm_render_options_init(&options, sizeof options);
    options.kind = CM_RENDER_PLAN;
    options.bare = true;
    options.scale = picture.scale;
    cm_image *image;
    cli_check(cm_map_render(storey, &options, &image, &error), &error);
    mask_unseen(job, image, picture.size, size->vertical_bounds);
    picture_append_png(image, 0, &picture.bytes);
    cm_image_free(image);
    cm_map_free(storey);
    return picture;
}
