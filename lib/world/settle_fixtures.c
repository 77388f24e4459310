/* What the end of a substep does to the doors and links near the columns that it changed. */
#include "map/fixtures.h"
#include "map/obstacles.h"
#include "world/settle.h"

#include <math.h>

/* ---- Doors ---- */

/* Raises `*shift` to how far a sill has moved in some columns, and gives whether they had any. A
 * top just beneath one that is gone takes its place. */
static bool add_sill_shifts(const edit *edit, const cm_aperture *door, cm_region region,
                            double *shift)
{
    bool had_sill = false;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            doorway way = doorway_of(&edit->tracking, edit->map, door, x, z);
            if (isnan(way.sill_now))
                way.sill_now = sill_at(edit->map, map_column(edit->map, x, z), door->y);
            had_sill |= !isnan(way.sill_before);
            *shift = fmax(*shift, way.sill_now - way.sill_before);
        }
    return had_sill;
}

/* How far the highest of its sills has moved: 0 if it had none, and NAN if all are gone. */
static double sill_shift(const edit *edit, const cm_aperture *door)
{
    double shift = NAN;
    bool had_sill = false;
    if (!line_is_given(door->line))
        return add_sill_shifts(edit, door, door->region, &shift) ? shift : 0;
    for (line_parts walk = parts_of(aperture_line(door), door->region); next_line_part(&walk);)
        had_sill |= add_sill_shifts(edit, door,
                                    region_overlap(line_columns(&walk.part), door->region), &shift);
    return had_sill ? shift : 0;
}

/* The least box round all that is left of a door whose sill is at `y`. Solids that were in it
 * before, as on a slope, take nothing from it. */
static body_box room_left(const edit *edit, const cm_aperture *door, double y)
{
    cm_region region = door->region;
    height_range whole = {y, y + door->height};
    body_box left = {.low = INFINITY, .high = -INFINITY};
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            height_range open = tallest_opening(edit->map, map_column(edit->map, x, z), whole);
            double room = open.high - open.low + SLACK;
            if (room >= doorway_of(&edit->tracking, edit->map, door, x, z).open_before)
                open = whole;
            else if (room < least_door_room(door->height))
                continue;
            left = (body_box){region_union(left.region, (cm_region){x, z, 1, 1}),
                              MIN(left.low, open.low), MAX(left.high, open.high)};
        }
    return left;
}

static cm_aperture fitted(const cm_map *map, cm_aperture door, double y, body_box room)
{
    if (room.region.width < door.region.width || room.region.height < door.region.height)
        door.width = MIN(door.width, MAX(room.region.width, room.region.height) * map->rules->cell);
    if (room.low > y || room.high < y + door.height)
        door.height = MAX(room.high - room.low, THINNEST_APERTURE);
    door.region = room.region;
    door.y = room.low;
    return door;
}

static cm_status destroy_door(edit *edit, const cm_aperture *door, const char *cause)
{
    TRY(edit_report(edit, door_effect(door, CM_EFFECT_DESTROYED, cause)));
    return edit_remove_record(edit, door);
}

static cm_status report_door_drop(edit *edit, const cm_aperture *door, const cm_aperture *now,
                                  double shift)
{
    cm_effect dropped = door_effect(door, CM_EFFECT_DROPPED, NULL);
    dropped.amount = -shift;
    dropped.to = (cm_position){now->region.x, now->region.z, now->y};
    return shift < 0 ? edit_report(edit, dropped) : CM_OK;
}

static bool closes_on_unit(const cm_map *map, const cm_aperture *door)
{
    const token *unit;
    for (nearby near = nearby_start(map, RECORD_TOKEN, door->region); (unit = nearby_next(&near));)
        if (door->closed && unit->token.kind == CM_TOKEN_UNIT &&
            is_in_aperture(door, unit_box(map, unit)))
            return true;
    return false;
}

/* One between jambs stays where it is, and one without moves with its sill. Neither shrinks. */
static cm_status refit_line_door(edit *edit, const cm_aperture *door, door_frame was)
{
    double shift = was.jamb ? 0 : sill_shift(edit, door);
    if (isnan(shift))
        return destroy_door(edit, door, "fall");
    cm_aperture moved = *door;
    moved.y = fmax(door->y + shift, 0);
    door_frame now = frame_of_door(edit->map, &moved);
    if ((was.room && !now.room) || moved.y > CM_MAX_VERTICAL_BOUNDS)
        return destroy_door(edit, door, "solid");
    bool loose = (was.jamb && !now.jamb) || (was.sill && !now.sill);
    bool carved = now.openings > was.openings; /* another opening has taken their place */
    if ((loose && !carved) || (shift != 0 && closes_on_unit(edit->map, &moved)))
        return destroy_door(edit, door, "fall");
    TRY(report_door_drop(edit, door, &moved, shift));
    return moved.y == door->y ? CM_OK : edit_put_record(edit, RECORD_APERTURE, &moved);
}

/* A door moves with its sill and shrinks to the room that is left, or is destroyed. */
static cm_status refit_door(edit *edit, const cm_aperture *door, const tracked_fixture *was)
{
    if (door->broken)
        return CM_OK;
    if (line_is_given(door->line))
        return refit_line_door(edit, door, was->frame);
    double shift = sill_shift(edit, door), y = fmax(door->y + shift, 0);
    if (isnan(shift))
        return destroy_door(edit, door, "fall");
    body_box room = room_left(edit, door, y);
    if (region_is_empty(room.region) || room.low > CM_MAX_VERTICAL_BOUNDS)
        return destroy_door(edit, door, "solid");
    cm_aperture now = fitted(edit->map, *door, y, room);
    if ((was->attached && !door_is_attached(edit->map, &now)) ||
        (shift != 0 && now.closed && unit_in_box(edit->map, room, NULL)))
        return destroy_door(edit, door, "fall");
    TRY(report_door_drop(edit, door, &now, shift));
    bool same = now.y == door->y && now.height == door->height &&
                now.region.width == door->region.width && now.region.height == door->region.height;
    return same ? CM_OK : edit_put_record(edit, RECORD_APERTURE, &now);
}

/* ---- Links ---- */

/* A link goes if a solid or a piece has come across its way, or onto an end. */
static cm_status refit_link(edit *edit, const cm_link *link, const tracked_fixture *was)
{
    const cm_map *map = edit->map;
    bool is_cut = (was->way_open && !link_way_is_open(map, link)) ||
                  (was->from_open && !link_end_is_open(map, link->from)) ||
                  (was->to_open && !link_end_is_open(map, link->to));
    if (!is_cut)
        return CM_OK;
    TRY(edit_report(edit, (cm_effect){.kind = CM_EFFECT_DESTROYED,
                                      .what = "link",
                                      .name = link->name,
                                      .region = link_extent(link),
                                      .y = MAX(link->from.y, link->to.y),
                                      .detail = "solid"}));
    return edit_remove_record(edit, link);
}

cm_status settle_fixtures(edit *edit, record_kind kind)
{
    for (size_t i = 0; i < edit->tracking.fixtures.count; i++) {
        const tracked_fixture *was = &edit->tracking.fixtures.items[i];
        const void *record =
            was->kind == kind && was->name ? map_find(edit->map, kind, named(was->name)) : NULL;
        if (record)
            TRY(kind == RECORD_LINK ? refit_link(edit, record, was)
                                    : refit_door(edit, record, was));
    }
    return CM_OK;
}

cm_status drop_lights_of_gone_tokens(edit *edit)
{
    const cm_light *light;
    for (size_t i = edit->earlier_changes;
         edit->map->tables.lights_by_carrier && i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        const cm_token *gone = change.before;
        if (!gone || change.after || record_kind_of(gone) != RECORD_TOKEN ||
            cm_map_find_token(edit->map, gone->label))
            continue;
        while ((light = light_carried_by(edit->map, gone->label, 0)))
            TRY(edit_remove_record(edit, light));
    }
    return CM_OK;
}
