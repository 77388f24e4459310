/* Cuts a region out of a map, with the records that belong to it. */
#include "map/crop.h"
#include "base/vec.h"
#include "map/clock.h"
#include "map/fixtures.h"
#include "map/geography.h"
#include "map/light.h"
#include "map/pieces.h"
#include "map/token.h"
#include "map/zone.h"

#include <stdlib.h>

/* Fills the chunk of `cropped` whose NW column is x, z. */
static cm_status crop_chunk(const cm_map *map, cm_region region, cm_map *cropped, int32_t x,
                            int32_t z, cm_error *error)
{
    stack columns[CHUNK_COLUMNS] = {{0}};
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++) {
        int32_t from_x = region.x + x + slot % CHUNK_SIDE,
                from_z = region.z + z + slot / CHUNK_SIDE;
        if (region_holds(region, from_x, from_z))
            columns[slot] = map_column(map, from_x, from_z);
    }
    return map_put_chunk(cropped, x, z, columns, error);
}

static cm_status crop_columns(const cm_map *map, cm_region region, cm_map *cropped, cm_error *error)
{
    for (store_cursor cursor = cursor_over(&map->store, region); cursor_next(&cursor);) {
        int32_t x = (cursor.x - region.x) & -CHUNK_SIDE, z = (cursor.z - region.z) & -CHUNK_SIDE;
        if (!store_chunk(&cropped->store, x, z))
            TRY(crop_chunk(map, region, cropped, x, z, error));
    }
    return CM_OK;
}

/* ---- Records ---- */

typedef struct crop {
    const cm_map *map;
    cm_region region;
    cm_map *cropped;
    cm_error *error;
} crop;

/* These make a place the cropped map's own, and tell whether it is on that map. */
static bool shift(const crop *crop, int32_t *x, int32_t *z)
{
    *x -= crop->region.x;
    *z -= crop->region.z;
    return map_contains(crop->cropped, *x, *z);
}

static bool clip(const crop *crop, cm_region *region)
{
    *region = region_overlap(*region, crop->region);
    return !region_is_empty(*region) && shift(crop, &region->x, &region->z);
}

static cm_status keep_if(bool inside, const crop *crop, record_kind kind, const void *value)
{
    return inside ? map_add_record(crop->cropped, kind, value, crop->error) : CM_OK;
}

static cm_status crop_spawn(const crop *crop, const void *record)
{
    cm_spawn spawn = *(const cm_spawn *)record;
    spawn.number = (int32_t)map_record_count(crop->cropped, RECORD_SPAWN);
    return keep_if(shift(crop, &spawn.at.x, &spawn.at.z), crop, RECORD_SPAWN, &spawn);
}

static cm_status crop_token(const crop *crop, const void *record)
{
    token moved = *(const token *)record;
    cm_position *at = &moved.token.at;
    int32_t reach = moved.walker.size - 1;
    bool whole =
        shift(crop, &at->x, &at->z) && map_contains(crop->cropped, at->x + reach, at->z + reach);
    return keep_if(whole, crop, RECORD_TOKEN, &moved);
}

static bool zone_meets(const cm_zone *zone, cm_region region)
{
    zone_runs first = zone_runs_start(zone, region);
    return zone_runs_next(&first);
}

/* A polygon may pass the edge of a map. So it keeps its shape, and covers the same columns. */
static cm_status crop_zone(const crop *crop, const void *record)
{
    cm_zone zone = *(const cm_zone *)record;
    if (!zone_meets(&zone, crop->region))
        return CM_OK;
    cm_vertex *moved = cm_malloc(zone.polygon.count * sizeof *moved);
    if (!moved)
        return fail_memory(crop->error);
    for (size_t i = 0; i < zone.polygon.count; i++)
        moved[i] = (cm_vertex){zone.polygon.items[i].x - crop->region.x,
                               zone.polygon.items[i].z - crop->region.z};
    zone.polygon.items = moved;
    cm_status status = form_check(&zone_form, &zone, crop->error);
    if (status == CM_OK)
        status = map_add_record(crop->cropped, RECORD_ZONE, &zone, crop->error);
    cm_free(moved);
    return error_within(crop->error, status, "zone '%s': ", zone.name);
}

static cm_line shifted_line(const crop *crop, cm_line line)
{
    double x = line_is_given(line) ? crop->region.x : 0,
           z = line_is_given(line) ? crop->region.z : 0;
    return (cm_line){{line.from.x - x, line.from.z - z}, {line.to.x - x, line.to.z - z}};
}

static cm_status crop_aperture(const crop *crop, const void *record)
{
    cm_aperture aperture = *(const cm_aperture *)record;
    if (!line_is_given(aperture.line))
        return keep_if(clip(crop, &aperture.region), crop, RECORD_APERTURE, &aperture);
    aperture.line = shifted_line(crop, aperture.line);
    aperture.along = shifted_line(crop, aperture.along);
    aperture.region = aperture_columns(crop->cropped, &aperture);
    if (region_is_empty(aperture.region))
        return CM_OK;
    cm_status status = form_check(&aperture_form, &aperture, crop->error);
    TRY(error_within(crop->error, status, "aperture '%s': ", aperture.name));
    return map_add_record(crop->cropped, RECORD_APERTURE, &aperture, crop->error);
}

static cm_status store_pieces(const crop *crop, piece_list *list)
{
    const void *record;
    vec_sort(list, piece_order);
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && pieces_share_home(&list->items[first], &list->items[end]))
            end++;
        TRY(pieces_to_record(&list->items[first], end - first, &record, crop->error));
        cm_status status = check_record(crop->cropped, record, crop->error);
        if (status == CM_OK)
            status = map_put_record(crop->cropped, RECORD_PIECES, record_key_of(record), record,
                                    crop->error);
        record_release(record);
        TRY(status);
    }
    return CM_OK;
}

/* Those along the edge of the region are kept, whichever column had them. */
static cm_status crop_pieces(const crop *crop)
{
    piece_list list = {0};
    bool fine = true;
    for (pieces near = pieces_touching(crop->map, crop->region, PANEL_PIECES);
         fine && next_piece(&near);) {
        clipped_line *line = &near.found.line;
        *line = line_moved(*line, -crop->region.x, -crop->region.z);
        if (!line_clip(line, region_box(map_region(crop->cropped))))
            continue;
        near.found.home = piece_home(crop->cropped, line);
        fine = vec_push(&list, near.found);
    }
    cm_status status = fine ? store_pieces(crop, &list) : fail_memory(crop->error);
    cm_free(list.items);
    return status;
}

static cm_status crop_link(const crop *crop, const void *record)
{
    cm_link link = *(const cm_link *)record;
    bool whole = shift(crop, &link.from.x, &link.from.z) && shift(crop, &link.to.x, &link.to.z);
    return keep_if(whole, crop, RECORD_LINK, &link);
}

static cm_status crop_improvement(const crop *crop, const void *record)
{
    cm_improvement built = *(const cm_improvement *)record;
    return keep_if(shift(crop, &built.x, &built.z), crop, RECORD_IMPROVEMENT, &built);
}

static cm_status crop_flame(const crop *crop, const void *record)
{
    flame fire = *(const flame *)record;
    return keep_if(shift(crop, &fire.x, &fire.z), crop, RECORD_FLAME, &fire);
}

/* One that is carried goes with its token, which is cropped first. */
static cm_status crop_light(const crop *crop, const void *record)
{
    cm_light light = *(const cm_light *)record;
    cm_region column = light_extent(&light);
    if (light.unit)
        return keep_if(cm_map_find_token(crop->cropped, light.unit), crop, RECORD_LIGHT, &light);
    light.at.x -= crop->region.x;
    light.at.z -= crop->region.z;
    return keep_if(clip(crop, &column), crop, RECORD_LIGHT, &light);
}

/* A recipe would not make a part of its map. For knowledge, see knowledge/team_map.h. */
static cm_status leave_out(const crop *crop, const void *record)
{
    (void)crop;
    (void)record;
    return CM_OK;
}

static cm_status crop_biome_row(const crop *crop, const void *record)
{
    int32_t z = ((const biome_row *)record)->z;
    if (!region_holds(crop->region, crop->region.x, z))
        return CM_OK;
    uint8_t *biomes = cm_malloc((size_t)crop->region.width);
    if (!biomes)
        return fail_memory(crop->error);
    map_read_biomes(crop->map, crop->region.x, z, crop->region.width, biomes);
    cm_status status = map_add_biome_row(crop->cropped, z - crop->region.z, biomes, crop->error);
    cm_free(biomes);
    return status;
}

static cm_status crop_town(const crop *crop, const void *record)
{
    cm_town town = *(const cm_town *)record;
    return keep_if(shift(crop, &town.x, &town.z), crop, RECORD_TOWN, &town);
}

/* The part of a road that has been followed since it last came into the region. */
typedef struct road_part {
    VEC(cm_column) line;
    bool from_start;
    bool loose_end; /* the line's last column is no bend, and the next will take its place */
} road_part;

static const char *town_if_kept(const crop *crop, const char *label)
{
    return label && cm_map_find_town(crop->cropped, label) ? label : NULL;
}

static cm_status end_part(const crop *crop, cm_road road, road_part *part, bool at_end)
{
    road.from = part->from_start ? town_if_kept(crop, road.from) : NULL;
    road.to = at_end ? town_if_kept(crop, road.to) : NULL;
    road.line.items = part->line.items;
    road.line.count = part->line.count;
    part->line.count = 0;
    part->from_start = part->loose_end = false;
    return road.line.count ? map_add_road(crop->cropped, &road, crop->error) : CM_OK;
}

static cm_status follow_road(const crop *crop, const cm_road *road, road_part *part)
{
    for (size_t i = 0; i < road->line.count; i++) {
        cm_column from = road->line.items[i - (i > 0)], to = road->line.items[i];
        int32_t steps = stretch_steps(from, to);
        for (int32_t step = steps > 0; step <= steps; step++) {
            cm_column at = stretch_column(from, to, step);
            if (!shift(crop, &at.x, &at.z)) {
                TRY(end_part(crop, *road, part, false));
                continue;
            }
            part->line.count -= part->loose_end;
            part->loose_end = part->line.count > 0 && step < steps;
            if (!vec_push(&part->line, at))
                return fail_memory(crop->error);
        }
    }
    return end_part(crop, *road, part, true);
}

/* Each part that is inside becomes a road. An end that was cut names no town. */
static cm_status crop_road(const crop *crop, const void *record)
{
    road_part part = {.from_start = true};
    cm_status status = follow_road(crop, record, &part);
    cm_free(part.line.items);
    return status;
}

/* The kinds that are left out here have no place, and are kept as they are. */
static cm_status (*const croppers[RECORD_KINDS])(const crop *crop, const void *record) = {
    [RECORD_SPAWN] = crop_spawn,         [RECORD_TOKEN] = crop_token,
    [RECORD_ZONE] = crop_zone,           [RECORD_APERTURE] = crop_aperture,
    [RECORD_LINK] = crop_link,           [RECORD_IMPROVEMENT] = crop_improvement,
    [RECORD_FLAME] = crop_flame,         [RECORD_ORIGIN] = leave_out,
    [RECORD_LIGHT] = crop_light,         [RECORD_TEAM] = leave_out,
    [RECORD_LAST_SEEN] = leave_out,      [RECORD_MEMORY] = leave_out,
    [RECORD_BIOME_ROW] = crop_biome_row, [RECORD_TOWN] = crop_town,
    [RECORD_ROAD] = crop_road,
};

cm_status crop_into(const cm_map *map, cm_region region, cm_map *cropped, cm_error *error)
{
    bool whole = region.width == map->header.width && region.height == map->header.height;
    crop crop = {map, region, cropped, error};
    const void *record;
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        for (size_t i = 0;
             kind != RECORD_EVENT && kind != RECORD_PIECES && (record = map_record(map, kind, i));
             i++)
            TRY(croppers[kind] && !whole ? croppers[kind](&crop, record)
                                         : map_add_record(cropped, kind, record, error));
    TRY(crop_pieces(&crop));
    TRY(crop_columns(map, region, cropped, error));
    return map_copy_foreign(cropped, map, error);
}
