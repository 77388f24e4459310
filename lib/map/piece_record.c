#include "map/piece_record.h"
#include "base/words.h"
#include "map/catalog.h"
#include "map/invariants.h"

static const char *check_piece_heights(const void *value)
{
    const stored_piece *stored = value;
    return stored->top > stored->bottom ? NULL : "a piece's top must be above its bottom";
}

static const field piece_fields[] = {
    FIELD(stored_piece, line, FIELD_STRUCT, REQUIRED, .form = &line_form),
    FIELD(stored_piece, within, FIELD_STRUCT, .form = &line_form),
    FIELD(stored_piece, type, FIELD_LABEL, REQUIRED),
    FIELD(stored_piece, bottom, FIELD_FLOAT, REQUIRED | IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(stored_piece, top, FIELD_FLOAT, REQUIRED | IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(stored_piece, name, FIELD_LABEL),
    FIELD(stored_piece, thickness, FIELD_REAL, IN_METRES, .min = 0.001, .max = 100),
    FIELD(stored_piece, integrity, FIELD_INT, .min = 1, .max = UINT8_MAX),
};
const form piece_form = {FORM("a piece", stored_piece, piece_fields), .check = check_piece_heights,
                         .defaults = &(const stored_piece){.thickness = PANEL_THICKNESS}};

static const char *check_piece_count(const void *value)
{
    size_t count = ((const column_pieces *)value)->pieces.count;
    return count && count <= CM_MAX_PIECES ? NULL : "a column keeps 1 to 1024 pieces of panels";
}

static const field column_pieces_fields[] = {
    FIELD(column_pieces, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(column_pieces, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(column_pieces, pieces, FIELD_LIST, REQUIRED,
          .item = ITEM(stored_piece, FIELD_STRUCT, .form = &piece_form)),
};
const form column_pieces_form = {FORM("a column's panels", column_pieces, column_pieces_fields),
                                 .check = check_piece_count};

cm_column piece_home(const cm_map *map, const clipped_line *line)
{
    return (cm_column){MIN(line->box.least.x / CM_LINE_GRID, map->header.width - 1),
                       MIN(line->box.least.z / CM_LINE_GRID, map->header.height - 1)};
}

clipped_line stored_line(const stored_piece *stored)
{
    clipped_line line = snapped_line(stored->line);
    if (line_is_given(stored->within))
        line.box = (fixed_box){snap_to_grid(stored->within.from), snap_to_grid(stored->within.to)};
    return line;
}

piece piece_from_stored(const cm_map *map, const stored_piece *stored, cm_column home)
{
    const cm_material *material = cm_map_find_material(map, stored->type);
    return (piece){
        stored_line(stored), stored->bottom, stored->top,
        stored->thickness,   material,       stored->integrity ? stored->integrity : material->hp,
        stored->name,        .home = home};
}

stored_piece piece_to_store(const piece *whole)
{
    const clipped_line *line = &whole->line;
    fixed_box usual = line_between(line->from, line->to).box;
    stored_piece stored = {.line = {fixed_vertex(line->from), fixed_vertex(line->to)},
                           .type = whole->material->name,
                           .bottom = whole->bottom,
                           .top = whole->top,
                           .name = whole->name,
                           .thickness = whole->thickness,
                           .integrity =
                               whole->integrity < whole->material->hp ? whole->integrity : 0};
    if (memcmp(&usual, &line->box, sizeof usual) != 0)
        stored.within = (cm_line){fixed_vertex(line->box.least), fixed_vertex(line->box.most)};
    return stored;
}

int piece_order(const void *first, const void *second)
{
    const piece *a = first, *b = second;
    const int orders[] = {ORDER(column_key(a->home.x, a->home.z), column_key(b->home.x, b->home.z)),
                          line_order(&a->line, &b->line),
                          ORDER(a->bottom, b->bottom),
                          ORDER(a->top, b->top),
                          ORDER(a->thickness, b->thickness),
                          ORDER(a->integrity, b->integrity)};
    int order = first_order(orders, COUNT_OF(orders));
    if (order)
        return order;
    int by_material = strcmp(a->material->name, b->material->name);
    return by_material ? by_material : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

cm_status pieces_to_record(piece *pieces, size_t count, const void **record, cm_error *error)
{
    cm_column home = pieces->home;
    if (count > CM_MAX_PIECES)
        return fail(error, CM_LIMIT,
                    "column %d,%d would have %zu pieces of panels, and keeps %d "
                    "at most",
                    home.x, home.z, count, CM_MAX_PIECES);
    stored_piece *stored = cm_malloc(count * sizeof *stored);
    if (!stored)
        return fail_memory(error);
    stable_sort(pieces, count, sizeof *pieces, piece_order);
    for (size_t i = 0; i < count; i++)
        stored[i] = piece_to_store(&pieces[i]);
    *record =
        record_new(&record_types[RECORD_PIECES], &(column_pieces){home.x, home.z, {stored, count}});
    cm_free(stored);
    return *record ? CM_OK : fail_memory(error);
}

/* ---- Checking ---- */

/* Whether it is all in that column or on its sides, and written as piece_to_store would. */
static bool is_in_normal_form(const cm_map *map, const stored_piece *stored, piece found)
{
    if (!line_clip(&found.line, region_box((cm_region){found.home.x, found.home.z, 1, 1})))
        return false;
    cm_column home = piece_home(map, &found.line);
    stored_piece normal = piece_to_store(&found);
    return home.x == found.home.x && home.z == found.home.z &&
           form_equal(&line_form, &normal.line, &stored->line) &&
           form_equal(&line_form, &normal.within, &stored->within);
}

static cm_status check_piece(const cm_map *map, const column_pieces *record, size_t index,
                             piece *last, cm_error *error)
{
    const stored_piece *stored = &record->pieces.items[index];
    const cm_material *material;
    TRY(material_named(map, stored->type, &material, error));
    if (material->state != CM_STATE_SOLID)
        return fail(error, CM_INVALID, "%s is a fluid", material->name);
    if (stored->top > (float)map->header.vertical_bounds)
        return fail(error, CM_INVALID, "the top is above the vertical bounds of %d",
                    map->header.vertical_bounds);
    if (stored->integrity && stored->integrity >= material->hp)
        return fail(error, CM_INVALID, "'integrity' is for a damaged piece, and %s is whole at %d",
                    material->name, material->hp);
    piece found = piece_from_record(map, record, index);
    if (!is_in_normal_form(map, stored, found))
        return fail(error, CM_INVALID,
                    "its line is not this column's, or not in its shortest form (set_panel cuts "
                    "any line into pieces)");
    if (index && piece_order(last, &found) > 0)
        return fail(error, CM_INVALID, "it is out of order (set_panel sorts pieces)");
    *last = found;
    return CM_OK;
}

cm_status check_column_pieces(const cm_map *map, const void *value, cm_error *error)
{
    const column_pieces *record = value;
    piece last;
    TRY(check_on_map(map, record->x, record->z, error));
    for (size_t i = 0; i < record->pieces.count; i++) {
        cm_status status = check_piece(map, record, i, &last, error);
        TRY(error_within(error, status, "piece %zu: ", i));
    }
    return CM_OK;
}
