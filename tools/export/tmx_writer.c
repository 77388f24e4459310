/* Writes a map of the Tiled editor, as one TMX file that needs no other. */
#include "export.h"

#include <math.h>
#include <stdlib.h>

void write_tmx(const export_job *job)
{
    const cm_header *size = cm_map_header(job->map);
    cm_buffer runs = list_panel_runs(job, isnan(job->y));
    cli_print(job->output,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" "
              "width=\"%d\" height=\"%d\" tilewidth=\"%d\" tileheight=\"%d\" infinite=\"0\" "
              "nextlayerid=\"%d\" nextobjectid=\"%zu\">\n",
              size->width, size->height, TMX_TILE, TMX_TILE, TMX_LAYERS + 1,
              tmx_most_objects(job->map, &runs) + 1);
    char *setup = export_text(export_setup(job->map), 15);
    tmx_properties(job->output, json_pack("{ss}", "colmap", setup), 1);
    free(setup);
    tmx_write_tiles(job);
    tmx_write_objects(job, &runs);
    cm_buffer_free(&runs);
    cli_print(job->output, "</map>\n");
    size_t lights = 0;
    while (cm_map_light(job->map, lights))
        lights++;
    cli_say_dropped(job->name, lights, "light", "");
    say_records_dropped(job);
}
