#include "knowledge/secret_doors.h"
#include "edit/carry.h"
#include "edit/piece_edits.h"
#include "map/fixture_fit.h"
#include "map/fixtures.h"

/* Takes in a sill and a lintel, but not the storeys beyond where the wall to its side ends. On
 * a slope, a low sill may reach beneath that. */
static void grow_over_frame(const cm_map *map, const piece *model, piece *filling)
{
    piece door = *filling;
    for (pieces near =
             pieces_kept_in(map, (cm_region){door.home.x, door.home.z, 1, 1}, PANEL_PIECES);
         next_piece(&near);) {
        const piece *found = &near.found;
        if (!pieces_alike(found, &door) || line_order(&found->line, &door.line) != 0)
            continue;
        if (found->bottom == door.top && model->top != door.top)
            filling->top = found->top;
        if (found->top == door.bottom &&
            (model->bottom != door.bottom || found->top - found->bottom < LEAST_DOOR))
            filling->bottom = found->bottom;
    }
}

static cm_status fill_with_pieces(edit *edit, const cm_aperture *door, piece model, float top)
{
    const cm_map *map = edit->map;
    piece_list laid = {0};
    bool fine = true;
    for (line_parts walk = parts_of(aperture_line(door), map_region(map));
         fine && next_line_part(&walk);) {
        piece filling = model;
        filling.line = walk.part;
        filling.home = piece_home(map, &walk.part);
        filling.bottom = (float)door->y;
        filling.top = top;
        grow_over_frame(map, &model, &filling);
        fine = vec_push(&laid, filling);
    }
    cm_status status = fine ? edit_lay_pieces(edit, &laid) : fail_memory(edit->error);
    cm_free(laid.items);
    return status;
}

/* Joins a layer to the one above, if they are alike and touch. */
static void join_layers(column *column, size_t lower)
{
    cm_layer *below = &column->layers[lower], *above = below + 1;
    if (lower + 1 >= column->count || below->type != above->type ||
        !faces_equal(below->top, above->bottom))
        return;
    memcpy(above->bottom, below->bottom, sizeof above->bottom);
    column_remove(column, lower);
}

static cm_status fill_with_layers(edit *edit, const cm_aperture *door, piece model, float top)
{
    cm_region region = door->region;
    cm_layer filling = {0};
    column column;
    layer_retype(&filling, model.material);
    face_fill(filling.bottom, (float)door->y);
    face_fill(filling.top, top);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            edit_take_column(edit, x, z, &column);
            column_carve(&column, &filling);
            size_t index = column_place_for(&column, &filling);
            column_insert(&column, index, &filling);
            if (model.top != top)
                join_layers(&column, index);
            if (index && model.bottom != (float)door->y)
                join_layers(&column, index - 1);
            TRY(edit_put_column(edit, x, z, &column));
        }
    return CM_OK;
}

/* It is modelled on the world, so the order in which doors are concealed does not matter. */
static cm_status conceal_door(edit *edit, const cm_map *world, const cm_aperture *door)
{
    float top = (float)MIN(door->y + door->height, edit->map->header.vertical_bounds);
    TRY(edit_remove_record(edit, door));
    if (top <= (float)door->y)
        return CM_OK;
    return (line_is_given(door->line) ? fill_with_pieces : fill_with_layers)(
        edit, door, door_disguise(world, door), top);
}

cm_status conceal_doors(cm_map *known, const char *team, cm_error *error)
{
    cm_map *world;
    edit edit;
    cm_status status = CM_OK;
    if (!known->tables.secret_doors)
        return CM_OK;
    TRY(map_copy(known, &world, error));
    edit_begin(&edit, known, NULL, error);
    for (size_t i = map_record_count(world, RECORD_LINK); status == CM_OK && i--;)
        if (link_is_secret_from(world, cm_map_link(world, i), team))
            status = edit_remove_record(&edit, cm_map_link(world, i));
    for (size_t i = map_record_count(world, RECORD_APERTURE); status == CM_OK && i--;)
        if (is_secret_from(cm_map_aperture(world, i), team))
            status = conceal_door(&edit, world, cm_map_aperture(world, i));
    status = edit_end(&edit, status == CM_OK ? edit_close_substep(&edit) : status);
    cm_map_free(world);
    return status;
}

/* ---- Appearances ---- */

enum {
    MODEL_REACH = 2 /* columns from a door to the wall that it is modelled on */
};

static const cm_aperture *next_secret_door(const cm_map *map, nearby *near)
{
    const cm_aperture *door = NULL;
    while (map->tables.secret_doors && (door = nearby_next(near)) && !is_secret_from(door, NO_TEAM))
        continue;
    return door;
}

cm_status appearance_of(const cm_map *world, cm_region square, appearance *seen, cm_error *error)
{
    nearby near = nearby_start(world, RECORD_APERTURE, region_grown(square, 1));
    const cm_aperture *door = next_secret_door(world, &near);
    cm_status status = CM_OK;
    edit edit;
    *seen = (appearance){world, NULL};
    if (!door)
        return CM_OK;
    TRY(map_copy(world, &seen->copy, error));
    edit_begin(&edit, seen->copy, NULL, error);
    for (; status == CM_OK && door; door = next_secret_door(world, &near))
        status = conceal_door(&edit, world, door);
    seen->map = seen->copy;
    return map_finish(edit_end(&edit, status == CM_OK ? edit_close_substep(&edit) : status),
                      &seen->copy);
}

cm_region apparent_reach(const cm_map *world, cm_region region)
{
    region = region_overlap(region, map_region(world));
    nearby near = nearby_start(world, RECORD_APERTURE, region_grown(region, MODEL_REACH));
    for (const cm_aperture *door; (door = next_secret_door(world, &near));)
        region = region_union(region, region_grown(door->region, 1));
    return region_overlap(region, map_region(world));
}
