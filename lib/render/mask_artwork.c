/* cm_map_mask_artwork: blacks out what a team has not seen of a picture of the map. */
#include "render/fog_mask.h"

static void mask_pixels(const fog_mask *mask, cm_image *artwork, cm_vertex size)
{
    double wide = size.x / artwork->width, tall = size.z / artwork->height;
    uint8_t *pixel = artwork->pixels;
    for (int v = 0; v < artwork->height; v++)
        for (int u = 0; u < artwork->width; u++, pixel += 3) {
            bool allowed = fog_allows(mask, (cm_vertex){u * wide, v * tall},
                                      (cm_vertex){(u + 1) * wide, (v + 1) * tall});
            float shown = allowed ? fog_shown(mask, (u + 0.5) * wide, (v + 0.5) * tall) : 0;
            colour_store(pixel, dimmed((colour){pixel[0], pixel[1], pixel[2]}, shown));
        }
}

cm_status cm_map_mask_artwork(const cm_map *map, cm_image *artwork, cm_vertex size, double below,
                              cm_error *error)
{
    if (artwork->width < 1 || artwork->height < 1 || !artwork->pixels)
        return fail(error, CM_INVALID, "the artwork has no pixels");
    if (!(size.x >= 1 && size.x <= map->header.width && size.z >= 1 &&
          size.z <= map->header.height && below >= 0))
        return fail(error, CM_INVALID, "the artwork must show a part of the map");
    if (!cm_map_viewer(map))
        return CM_OK;
    fog_mask mask = {0};
    double scale = MIN((double)artwork->width / map->header.width,
                       (double)artwork->height / map->header.height);
    cm_status status = fog_mask_make(&mask, map, map_region(map), scale, below, error);
    if (status == CM_OK)
        mask_pixels(&mask, artwork, size);
    fog_mask_free(&mask);
    return status;
}
