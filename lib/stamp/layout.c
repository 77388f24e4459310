/* Lays a template's files out as placed layers and things: snapped, roofed, mirrored, turned and
 * moved into place. Then lists the layers over each column. */
#include "base/number.h"
#include "base/words.h"
#include "stamp/rectangles.h"
#include "stamp/stamper.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Layers as typed ---- */

static void report_snapping(const stamper *stamper, const template_file *file)
{
    const cm_rules *rules = stamper->draft->rules;
    double step = snap_step(stamper, file), typed;
    for (size_t i = 0; i < file->heights.count; i++) {
        const word *height = &file->heights.items[i];
        if (cm_length_parse(height->text, rules->cell, rules->inch, &typed, NULL) == CM_OK &&
            cm_snap(typed, step) != typed)
            stamp_notify(stamper, "%s:%u:%u: snapped %s to %s", file->path, height->line,
                         height->column, height->text, REAL(cm_snap(typed, step) + 0.0));
    }
}

/* Any number of turns is allowed, but a multiple of 90 was surely meant as degrees. */
static void report_degrees(const stamper *stamper, const char *path, int32_t rot)
{
    if (rot != 0 && rot % 90 == 0)
        stamp_notify(stamper, "%s: rot counts quarter turns: for %d degrees, give %d", path, rot,
                     rot / 90);
}

static void report_turns(const stamper *stamper, const template_file *file)
{
    report_degrees(stamper, file->path, file->settings.rot);
    for (size_t i = 0; i < file->includes.count; i++)
        report_degrees(stamper, file->path, file->includes.items[i].rot);
    for (size_t i = 0; i < file->layers.count; i++)
        report_degrees(stamper, file->path, file->layers.items[i].layer.rot);
}

double as_typed(float height)
{
    double typed;
    return parse_real(FLOAT(height), &typed) ? typed : height;
}

static cm_status check_volume(const stamper *stamper, const placed_layer *placed, double step)
{
    bool volume = false;
    for (int corner = 0; corner < 4; corner++) {
        if (placed->top[corner] < placed->bottom[corner])
            return fail_from(stamper, placed->source, CM_INVALID,
                             "the top (%s) is below the bottom (%s) at the %s corner",
                             REAL(placed->top[corner]), REAL(placed->bottom[corner]),
                             corner_names[corner]);
        volume |= placed->top[corner] > placed->bottom[corner];
    }
    if (volume)
        return CM_OK;
    if (step == 0)
        return fail_from(stamper, placed->source, CM_INVALID, "the layer has no volume");
    return fail_from(stamper, placed->source, CM_INVALID,
                     "the layer has no volume once snapped to %s (snap: none keeps thin layers)",
                     REAL(step));
}

static cm_status check_integrity(const stamper *stamper, const placed_layer *placed, int32_t typed)
{
    const cm_material *material = cm_map_material(stamper->draft, placed->type);
    if (typed == INT_UNSET || material->hp == 0 || (typed >= 1 && typed <= material->hp))
        return CM_OK;
    return fail_from(stamper, placed->source, CM_INVALID,
                     "the integrity of %s must be 1 to %d, not %d", material->name, material->hp,
                     typed);
}

/* A shape is made at unit size, so that its own offsets escape snapping. */
static cm_status resolve_layer(const stamper *stamper, const template_file *file,
                               const template_layer *typed, placed_layer *made)
{
    layer_spec spec = typed->layer;
    double step = snap_step(stamper, file);
    double y = isnan(spec.y) ? 0 : cm_snap(spec.y, step);
    double scale = isnan(spec.height) ? 1 : cm_snap(spec.height, step);
    double face_step = spec.shape == NO_SHAPE ? step : 0;
    bool air = same_word(spec.type.text, AIR);
    spec.y = spec.height = NAN;
    if (air)
        spec.type.text = cm_map_material(NULL, CM_MATERIAL_BEDROCK)->name;

    cm_layer unit;
    reader reader = {.name = file->path, .error = stamper->error};
    TRY(layer_from_spec(&reader, stamper->draft, &spec, &unit));
    *made = (placed_layer){.region = typed->region,
                           .type = unit.type,
                           .integrity = unit.integrity,
                           .air = air,
                           .replace = typed->replace,
                           .ground = typed->ground,
                           .source = source_of(file, typed->node)};
    for (int corner = 0; corner < 4; corner++) {
        made->bottom[corner] = y + scale * cm_snap(as_typed(unit.bottom[corner]), face_step);
        made->top[corner] = y + scale * cm_snap(as_typed(unit.top[corner]), face_step);
    }
    TRY(check_integrity(stamper, made, spec.integrity));
    return check_volume(stamper, made, step);
}

static cm_status resolve_layers(stamper *stamper, const template_file *file)
{
    placed_layer *made = arena_zeroed(&stamper->arena, file->layers.count + 1, sizeof *made);
    if (!made)
        return fail_memory(stamper->error);
    stamper->resolved[file->number] = made;
    report_snapping(stamper, file);
    report_turns(stamper, file);
    for (size_t i = 0; i < file->layers.count; i++)
        TRY(resolve_layer(stamper, file, &file->layers.items[i], &made[i]));
    return CM_OK;
}

/* ---- Moving what is laid ---- */

static orientation orientation_of(bool mirror, int32_t rot)
{
    return (orientation){mirror, (uint8_t)((uint32_t)rot & 3)};
}

static orientation orientation_then(orientation first, orientation second)
{
    return orientation_of(first.mirror != second.mirror,
                          second.turns + (second.mirror ? -first.turns : first.turns));
}

static void move_face(double face[4], orientation orientation, double y)
{
    double before[4] = {face[0], face[1], face[2], face[3]};
    for (int corner = 0; corner < 4; corner++)
        face[((corner ^ orientation.mirror) + orientation.turns) & 3] = before[corner] + y;
}

/* What `at` places: a file's origin, or else all of it. */
static cm_region anchor_of(const template_file *file, const layout_group *laid)
{
    cm_column origin = file->settings.origin;
    return file_gives(file, "origin") ? (cm_region){origin.x, origin.z, 1, 1} : laid->bounds;
}

static void move_group(stamper *stamper, layout_group *group, transform transform, double y)
{
    orientation orientation = transform.orientation;
    for (size_t i = group->first_layer; i < stamper->layers.count; i++) {
        placed_layer *placed = &stamper->layers.items[i];
        placed->region = transform_region(&transform, placed->region);
        placed->orientation = orientation_then(placed->orientation, orientation);
        move_face(placed->bottom, orientation, y);
        move_face(placed->top, orientation, y);
    }
    for (size_t i = group->first_thing; i < stamper->things.count; i++) {
        placed_thing *placed = &stamper->things.items[i];
        placed->region = transform_region(&transform, placed->region);
        placed->orientation = orientation_then(placed->orientation, orientation);
        placed->y += y;
        for (size_t point = 0; point < placed->point_count; point++)
            placed->points[point] = transform_vertex(&transform, placed->points[point]);
    }
    for (size_t i = group->first_script; i < stamper->scripts.count; i++) {
        placed_script *script = &stamper->scripts.items[i];
        script->corner = transform_region(&transform, script->corner);
        script->orientation = orientation_then(script->orientation, orientation);
    }
    group->bounds = transform_region(&transform, group->bounds);
}

/* A file's own `mirror` and `rot` come before those of whoever places it. */
static orientation orientation_for(const template_file *file, bool mirror, int32_t rot)
{
    return orientation_then(orientation_of(file->settings.mirror, file->settings.rot),
                            orientation_of(mirror, rot));
}

/* ---- Laying ---- */

static cm_status lay_file(stamper *stamper, const template_file *file, layout_group *laid);

static cm_status add_thing(stamper *stamper, const thing_spec *thing, cm_region region, double y,
                           double step, source_position source)
{
    placed_thing placed = {region, thing, y + cm_snap(thing->where.y, step), step,
                           .source = source};
    bool merges = source.drawn && thing->kind->shape & THING_HAS_REGION;
    return (merges ? vec_push(&stamper->drawn_cells, placed) : vec_push(&stamper->things, placed))
               ? CM_OK
               : fail_memory(stamper->error);
}

static int compare_things(const void *first, const void *second)
{
    const placed_thing *a = first, *b = second;
    return a->thing != b->thing ? ORDER(a->thing, b->thing) : ORDER(a->y, b->y);
}

static int compare_by_rows(const void *first, const void *second)
{
    int order = compare_things(first, second);
    return order != 0 ? order : compare_corners(first, second);
}

/* Merges the glyphs of a zone or an aperture into rectangles, each of which is one thing. */
static cm_status merge_drawn_cells(stamper *stamper)
{
    stamper->drawn_cells.count =
        merge_rectangles(stamper->drawn_cells.items, stamper->drawn_cells.count,
                         sizeof(placed_thing), compare_things, compare_by_rows);
    vec_sort(&stamper->drawn_cells, compare_by_rows);
    for (size_t i = 0; i < stamper->drawn_cells.count; i++)
        if (!vec_push(&stamper->things, stamper->drawn_cells.items[i]))
            return fail_memory(stamper->error);
    stamper->drawn_cells.count = 0;
    return CM_OK;
}

static cm_status lay_run(stamper *stamper, const template_file *file, const glyph_run *run)
{
    const legend_entry *glyph = &file->glyphs.items[run->glyph];
    const storey_spec *storey = &file->storeys.items[run->storey];
    double step = snap_step(stamper, file), y = cm_snap(storey->y, step);
    source_position drawn = {file->path, run->line, run->column, true};
    for (size_t i = 0; i < glyph->layer_count; i++) {
        placed_layer laid = stamper->resolved[file->number][glyph->first_layer + i];
        laid.region = run->region;
        laid.source = drawn;
        laid.ground = storey->ground;
        laid.repeats = storey->repeats;
        move_face(laid.bottom, laid.orientation, y);
        move_face(laid.top, laid.orientation, y);
        TRY(add_placed_layer(stamper, &laid));
    }
    for (size_t i = 0; i < glyph->thing_count; i++) {
        const thing_spec *thing = &file->glyph_things.items[glyph->first_thing + i];
        if (!run->slants || !(thing->kind->shape & THING_HAS_LINE))
            TRY(add_thing(stamper, thing, run->region, y, step, drawn));
    }
    return CM_OK;
}

static cm_status lay_include(stamper *stamper, const include_spec *included, double step,
                             layout_group *outer)
{
    layout_group inner;
    const template_file *file = included->file;
    cm_column to =
        node_given(node_find(included->node, "at")) ? included->at : file->settings.origin;
    TRY(lay_file(stamper, file, &inner));
    transform transform = {anchor_of(file, &inner),
                           orientation_for(file, included->mirror, included->rot), to.x, to.z};
    move_group(stamper, &inner, transform, cm_snap(included->y, step));
    outer->bounds = region_union(outer->bounds, inner.bounds);
    return CM_OK;
}

static cm_status lay_listed_lines(stamper *stamper, const template_file *file)
{
    double step = snap_step(stamper, file);
    for (size_t i = 0; i < file->things.count; i++) {
        const thing_spec *thing = &file->things.items[i];
        placed_thing placed = {.thing = thing,
                               .y = cm_snap(thing->where.y, step),
                               .snap = step,
                               .source = source_of(file, thing->node)};
        if (thing->where.line.count)
            TRY(lay_line(stamper, placed, thing->where.line.items, thing->where.line.count));
    }
    return CM_OK;
}

static cm_status lay_boxes(stamper *stamper, const template_file *file, bool ground)
{
    for (size_t i = 0; i < file->layers.count; i++) {
        const template_layer *typed = &file->layers.items[i];
        if (ground ? typed->ground : !typed->ground && !region_is_empty(typed->region))
            TRY(add_placed_layer(stamper, &stamper->resolved[file->number][i]));
    }
    return CM_OK;
}

/* Settles the bounds, and spreads over them the ground that has no region. */
static cm_status close_group(stamper *stamper, layout_group *laid)
{
    for (size_t i = laid->first_layer; i < stamper->layers.count; i++)
        laid->bounds = region_union(laid->bounds, stamper->layers.items[i].region);
    laid->bounds = bounds_with_lines(stamper, laid->first_thing, laid->bounds);
    for (size_t i = laid->first_layer; i < stamper->layers.count; i++) {
        placed_layer *placed = &stamper->layers.items[i];
        if (region_is_empty(placed->region))
            placed->region = laid->bounds;
        if (region_is_empty(placed->region))
            return fail_from(stamper, placed->source, CM_INVALID,
                             "the ground has nothing to lie under: give it a region");
    }
    return CM_OK;
}

static cm_status lay_listed(stamper *stamper, const template_file *file, layout_group *laid)
{
    for (size_t i = 0; i < file->things.count; i++) {
        const thing_spec *thing = &file->things.items[i];
        if (thing->where.line.count)
            continue;
        laid->bounds = region_union(laid->bounds, thing->where.region);
        if (thing->kind->shape & THING_HAS_END)
            laid->bounds =
                region_union(laid->bounds, (cm_region){thing->where.to.x, thing->where.to.z, 1, 1});
        TRY(add_thing(stamper, thing, thing->where.region, 0, snap_step(stamper, file),
                      source_of(file, thing->node)));
    }
    placed_script script = {file, .corner = {0, 0, 1, 1}};
    return !node_given(file->commits) || vec_push(&stamper->scripts, script)
               ? CM_OK
               : fail_memory(stamper->error);
}

static cm_status lay_file(stamper *stamper, const template_file *file, layout_group *laid)
{
    double step = snap_step(stamper, file);
    *laid = (layout_group){stamper->layers.count, stamper->things.count, stamper->scripts.count,
                           file->frame};
    TRY(lay_boxes(stamper, file, true));
    for (size_t i = 0; i < file->includes.count; i++)
        TRY(lay_include(stamper, &file->includes.items[i], step, laid));
    for (size_t i = 0; i < file->runs.count; i++)
        TRY(lay_run(stamper, file, &file->runs.items[i]));
    TRY(merge_drawn_cells(stamper));
    TRY(lay_strokes(stamper, file));
    TRY(lay_listed_lines(stamper, file));
    TRY(lay_boxes(stamper, file, false));
    for (size_t i = 0; i < file->roofs.count; i++)
        TRY(lay_roof(stamper, file, &file->roofs.items[i], laid));
    TRY(lay_listed(stamper, file, laid));
    return close_group(stamper, laid);
}

/* ---- Onto the map ---- */

/* Under a panel along a side, only the columns within the template's bounds are levelled. */
static cm_status lay_footing(stamper *stamper, const placed_thing *panel, cm_region bounds)
{
    placed_layer footing = {.air = true, .footing = true, .source = panel->source};
    footing.source.drawn = false;
    for (int corner = 0; corner < 4; corner++) {
        footing.bottom[corner] = panel_heights(panel).low;
        footing.top[corner] = panel_heights(panel).high;
    }
    for (panel_parts walk = parts_of_panel(stamper, panel); next_panel_part(&walk);) {
        footing.region = region_overlap(line_columns(&walk.parts.part), bounds);
        TRY(add_placed_layer(stamper, &footing));
    }
    return CM_OK;
}

/* Panels alone follow the ground, unless they are told to level it. */
static cm_status lay_footings(stamper *stamper, cm_region bounds)
{
    const template_file *outermost = outermost_file(stamper);
    bool told = stamper->options.seat != CM_SEAT_DEFAULT || file_gives(outermost, "seat") ||
                !isnan(stamper->options.y) || !isnan(outermost->settings.y);
    if (stamper->seat != CM_SEAT_LEVEL || (stamper->layers.count == 0 && !told))
        return CM_OK;
    if (region_is_empty(bounds))
        bounds = map_region(stamper->map);
    for (size_t i = 0; i < stamper->things.count; i++)
        if (is_panel(&stamper->things.items[i]))
            TRY(lay_footing(stamper, &stamper->things.items[i], bounds));
    return CM_OK;
}

static cm_status list_coverage(stamper *stamper)
{
    uint64_t count = 0, bytes_each = sizeof(uint64_t) + sizeof(stamp_column) + 2 * sizeof(diff_op);
    for (size_t i = 0; i < stamper->layers.count; i++) {
        count += region_area(stamper->layers.items[i].region);
        TRY(memory_check(count * bytes_each, stamper->map->memory_limit, "the template",
                         stamper->error));
    }
    if (!vec_reserve(&stamper->coverage, (size_t)count + 1))
        return fail_memory(stamper->error);
    for (size_t i = 0; i < stamper->layers.count; i++) {
        cm_region region = stamper->layers.items[i].region;
        ASSERT(map_contains(stamper->map, region.x, region.z));
        for (int32_t z = region.z; z < region.z + region.height; z++)
            for (int32_t x = region.x; x < region.x + region.width; x++)
                stamper->coverage.items[stamper->coverage.count++] =
                    (uint64_t)column_key(x, z) << 32 | coverage_rank(stamper, i);
    }
    vec_sort(&stamper->coverage, compare_uint64);
    return CM_OK;
}

static cm_status list_columns(stamper *stamper)
{
    TRY(list_coverage(stamper));
    for (size_t first = 0, end = 0; first < stamper->coverage.count; first = end) {
        uint32_t key = (uint32_t)(stamper->coverage.items[first] >> 32);
        while (end < stamper->coverage.count && stamper->coverage.items[end] >> 32 == key)
            end++;
        stamp_column found = {key_x(key), key_z(key), .first = first, .count = end - first};
        if (!keymap_put(&stamper->column_index, key, stamper->columns.count) ||
            !vec_push(&stamper->columns, found))
            return fail_memory(stamper->error);
    }
    return CM_OK;
}

static cm_column choose_corner(const stamper *stamper, const template_file *outermost,
                               cm_region size)
{
    const cm_header *header = cm_map_header(stamper->map);
    if (stamper->options.positioned)
        return (cm_column){stamper->options.x, stamper->options.z};
    if (file_gives(outermost, "at"))
        return outermost->settings.at;
    if (file_gives(outermost, "origin"))
        return outermost->settings.origin;
    return (cm_column){MAX(header->width - size.width, 0) / 2,
                       MAX(header->height - size.height, 0) / 2};
}

/* Lays all out where it was typed, and gives the size that it will have once turned. */
static cm_status lay_outermost(stamper *stamper, layout_group *whole, cm_region *size)
{
    const cm_template *building = stamper->building;
    const template_file *outermost = outermost_file(stamper);
    stamper->resolved =
        arena_zeroed(&stamper->arena, building->files.count, sizeof(placed_layer *));
    if (!stamper->resolved)
        return fail_memory(stamper->error);
    for (size_t i = 0; i < building->files.count; i++)
        TRY(resolve_layers(stamper, building->files.items[i]));
    report_degrees(stamper, outermost->path, stamper->options.rot);
    TRY(lay_file(stamper, outermost, whole));
    if (stamper->layers.count == 0 && stamper->things.count == 0 && stamper->scripts.count == 0 &&
        !node_given(outermost->rules))
        return fail_from(stamper, source_of(outermost, outermost->root), CM_INVALID,
                         "the template places nothing: give it storeys, boxes or templates");
    orientation orientation =
        orientation_for(outermost, stamper->options.mirror, stamper->options.rot);
    *size = transform_region(&(transform){whole->bounds, orientation, 0, 0}, whole->bounds);
    return CM_OK;
}

cm_status measure_template(stamper *stamper, cm_region *size)
{
    layout_group whole;
    TRY(lay_outermost(stamper, &whole, size));
    *size = (cm_region){0, 0, MAX(size->width, 1), MAX(size->height, 1)};
    return CM_OK;
}

/* `at` puts the template on the columns `to`. If that is not their corner, it names a better. */
static cm_status check_on_map(const stamper *stamper, cm_column at, cm_region to)
{
    cm_region map = map_region(stamper->map);
    int32_t x = MIN(MAX(to.x, 0), map.width - to.width);
    int32_t z = MIN(MAX(to.z, 0), map.height - to.height);
    if (x >= 0 && z >= 0 && x == to.x && z == to.z)
        return CM_OK;
    char hint[80] = "";
    if (x >= 0 && z >= 0 && (at.x != to.x || at.z != to.z))
        (void)snprintf(hint, sizeof hint, " (it would be on it with its origin at %lld,%lld)",
                       (long long)at.x - to.x + x, (long long)at.z - to.z + z);
    return fail(stamper->error, CM_REFUSED,
                "%s: the template is %dx%d, and at %d,%d it leaves the %dx%d map%s",
                outermost_file(stamper)->path, to.width, to.height, to.x, to.z, map.width,
                map.height, hint);
}

cm_status lay_template(stamper *stamper)
{
    const template_file *outermost = outermost_file(stamper);
    layout_group whole;
    cm_region size;
    TRY(lay_outermost(stamper, &whole, &size));
    cm_column at = choose_corner(stamper, outermost, size);
    transform transform = {
        stamper->on_lot ? whole.bounds : anchor_of(outermost, &whole),
        orientation_for(outermost, stamper->options.mirror, stamper->options.rot), at.x, at.z};
    TRY(check_on_map(stamper, at, transform_region(&transform, whole.bounds)));
    move_group(stamper, &whole, transform, 0);
    TRY(lay_footings(stamper, whole.bounds));
    return list_columns(stamper);
}
