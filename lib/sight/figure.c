#include "sight/figure.h"
#include "map/zone.h"

static bool stands_in(const figure *figure, const cm_zone *zone)
{
    cm_region region = figure->box.region;
    for (int32_t i = 0; i < region.width * region.height; i++)
        if (zone_holds(zone, region.x + i % region.width, region.z + i / region.width,
                       face_centre(figure->faces[i])))
            return true;
    return false;
}

cm_cover cover_from_zones(const cm_map *map, const figure *figure, const char *allegiance)
{
    cm_cover cover = CM_COVER_NONE;
    if (!figure->faces || !map->tables.of[RECORD_ZONE])
        return cover;
    nearby zones = nearby_start(map, RECORD_ZONE, figure->box.region);
    for (const cm_zone *zone; (zone = nearby_next(&zones));)
        if (zone->cover > cover && zone_bears_on(zone, allegiance) && stands_in(figure, zone))
            cover = zone->cover;
    return cover;
}

bool stand_figure(const cm_map *map, placed_subject *placed, cm_surface at, arena *arena,
                  figure *figure)
{
    placed->subject.at = at;
    stand_subject(map, placed);
    *figure = figure_of(placed);
    figure->least_cover = cover_from_zones(map, figure, placed->allegiance);
    const body *body = &placed->body;
    size_t count = region_area(body->box.region);
    const float **faces = arena_copy(arena, body->feet, count * sizeof *faces);
    for (size_t i = 0; faces && i < count; i++)
        if (faces[i] == body->level &&
            !(faces[i] = arena_copy(arena, body->level, sizeof body->level)))
            return false;
    figure->faces = faces;
    return faces != NULL;
}

/* ---- Groups ---- */

/* A shaft's end as points are added. Its plane has a slope that is chosen first. */
typedef struct end_builder {
    double slope[2];
    cm_point least, most;
    double floor; /* at 0,0 */
} end_builder;

static inline void add_point(end_builder *end, cm_point point)
{
    end->least = (cm_point){MIN(end->least.x, point.x), MIN(end->least.y, point.y),
                            MIN(end->least.z, point.z)};
    end->most =
        (cm_point){MAX(end->most.x, point.x), MAX(end->most.y, point.y), MAX(end->most.z, point.z)};
    end->floor = MIN(end->floor, point.y - end->slope[0] * point.x - end->slope[1] * point.z);
}

static shaft_end finish_end(const end_builder *end)
{
    double x = (end->least.x + end->most.x) / 2, z = (end->least.z + end->most.z) / 2;
    return (shaft_end){{(float)x, (float)z},
                       {(float)(end->most.x - x), (float)(end->most.z - z)},
                       (float)end->least.y,
                       (float)end->most.y,
                       (float)(end->floor + end->slope[0] * x + end->slope[1] * z),
                       {(float)end->slope[0], (float)end->slope[1]}};
}

static void add_body(end_builder *end, const figure *figure)
{
    cm_region region = figure->box.region;
    for (int32_t i = 0; i < region.width * region.height; i++) {
        ray_packet packet = packet_to(region.x + i % region.width, region.z + i / region.width,
                                      figure->faces[i], figure->height);
        for (int ray = 0; ray < PACKET_RAYS; ray += BANDS) {
            add_point(end, packet_ray_end(&packet, ray));
            end->most.y = MAX(end->most.y, packet_ray_end(&packet, ray + BANDS - 1).y);
        }
    }
}

figure_group group_of(const figure *figures, size_t count)
{
    ASSERT(count > 0);
    end_builder eyes = {.least = {INFINITY, INFINITY, INFINITY},
                        .most = {-INFINITY, -INFINITY, -INFINITY},
                        .floor = INFINITY};
    /* Any slope will do, and that of the ground fits best. */
    for (size_t i = 0; i < count; i++) {
        const float *face = figures[i].faces[0];
        eyes.slope[0] += (face_side(face, CM_EAST) - face_side(face, CM_WEST)) / (double)count;
        eyes.slope[1] += (face_side(face, CM_SOUTH) - face_side(face, CM_NORTH)) / (double)count;
    }
    end_builder bodies = eyes;
    for (size_t i = 0; i < count; i++) {
        add_point(&eyes, figures[i].eye);
        add_body(&bodies, &figures[i]);
    }
    return (figure_group){figures, count, finish_end(&eyes), finish_end(&bodies)};
}
