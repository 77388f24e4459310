/* Draws lights and, in a team's map, the places where it last saw units. */
#include "map/light.h"
#include "render/passes.h"

enum {
    TRACKS = 0xB9C0CC
};

static bool shows_light(const render_scene *scene, const cm_light *light, cm_point *at)
{
    return find_light_place(scene->grid.map, light, at) &&
           lod_shows_column(&scene->grid, (int32_t)at->x, (int32_t)at->z, at->y);
}

/* The next that is in the picture, from `index` on; or NULL. */
static const cm_last_seen *next_sighting(const render_scene *scene, size_t *index)
{
    const cm_map *map = scene->grid.map;
    const cm_last_seen *seen;
    while (is_team_map(map) && (seen = cm_map_last_seen(map, cm_map_viewer(map), (*index)++)))
        if (seen->kind == CM_TOKEN_UNIT &&
            lod_shows_column(&scene->grid, seen->at.x, seen->at.z, seen->at.y))
            return seen;
    return NULL;
}

void list_lights_and_sightings(render_scene *scene)
{
    const cm_light *light;
    cm_point at;
    for (size_t i = 0; (light = cm_map_light(scene->grid.map, i)); i++)
        if (shows_light(scene, light, &at))
            legend_add(&scene->legend, SWATCH_LIGHT, TORCH_COLOUR, "light");
    if (next_sighting(scene, &(size_t){0}))
        legend_add(&scene->legend, SWATCH_TRACKS, TRACKS, "last seen here");
}

static double symbol_radius(const render_scene *scene)
{
    return fmax(scene->camera.scale * 0.24, 3.5 * scene->canvas.font_size);
}

void draw_last_sightings(render_scene *scene)
{
    const cm_last_seen *seen;
    for (size_t i = 0; (seen = next_sighting(scene, &i));) {
        screen_point at = scene_project(scene, seen->at.x + 0.5, seen->at.y, seen->at.z + 0.5);
        at.depth += 1;
        paint_tracks(&scene->canvas, at, symbol_radius(scene),
                     (ink){colour_of(TRACKS), 0.85f, 0.4f, 0});
    }
}

/* One that is carried is at its carrier's shoulder. */
void draw_lights(render_scene *scene)
{
    const cm_light *light;
    cm_point place;
    for (size_t i = 0; (light = cm_map_light(scene->grid.map, i)); i++) {
        if (!shows_light(scene, light, &place))
            continue;
        double radius = symbol_radius(scene), aside = light->unit ? scene->camera.scale * 0.36 : 0;
        screen_point at = scene_project(scene, place.x, place.y + (light->unit ? 1 : 0), place.z);
        at = shifted(at, aside, -aside);
        at.depth += 1;
        paint_star(&scene->canvas, at, radius,
                   (ink){mixed(colour_of(light->colour), colour_of(0xFFFFFF), 0.3f), 1, 0.5f, 0});
    }
}
