/* Lays blueprints out as pieces and things: snapped, mirrored, turned and moved into place. */
#include "base/number.h"
#include "base/words.h"
#include "stamp/stamper.h"

#include <math.h>

/* ---- Layers as typed ---- */

double snap_step(const stamper *stamper, const template_file *file)
{
    return isnan(stamper->options.snap) ? file->settings.snap : stamper->options.snap;
}

static void report_snapping(const stamper *stamper, const template_file *file)
{
    double step = snap_step(stamper, file), typed;
    for (size_t i = 0; i < file->heights.count; i++) {
        const word *height = &file->heights.items[i];
        if (parse_real(height->text, &typed) && cm_snap(typed, step) != typed)
            stamp_notify(stamper, "%s:%u:%u: snapped %s to %s", file->path, height->line,
                         height->column, REAL(typed), REAL(cm_snap(typed, step) + 0.0));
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

/* The decimal that a float was read from, so that 2.1 + 2.1 meets 4.2. */
static double as_typed(float height)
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
    *made = (placed_layer){.type = unit.type,
                           .integrity = unit.integrity,
                           .air = air,
                           .replace = typed->replace,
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
    stamper->layers[file->number] = made;
    report_snapping(stamper, file);
    report_turns(stamper, file);
    for (size_t i = 0; i < file->layers.count; i++)
        TRY(resolve_layer(stamper, file, &file->layers.items[i], &made[i]));
    return CM_OK;
}

/* ---- Moving what is laid ---- */

/* All that was laid since some moment. */
typedef struct layout_group {
    size_t first_layer, first_thing, first_script;
    cm_region bounds;
} layout_group;

static bearing bearing_of(bool mirror, int32_t rot)
{
    return (bearing){mirror, (uint8_t)((uint32_t)rot & 3)};
}

static bearing bearing_then(bearing first, bearing second)
{
    return bearing_of(first.mirror != second.mirror,
                      second.turns + (second.mirror ? -first.turns : first.turns));
}

static void move_face(double face[4], bearing bearing, double y)
{
    double before[4] = {face[0], face[1], face[2], face[3]};
    for (int corner = 0; corner < 4; corner++)
        face[((corner ^ bearing.mirror) + bearing.turns) & 3] = before[corner] + y;
}

/* Puts the group's NW column at `to`. */
static void move_group(stamper *stamper, layout_group *group, bearing bearing, offset to, double y)
{
    motion motion = {group->bounds, bearing, to.x, to.z};
    for (size_t i = group->first_layer; i < stamper->placed_layers.count; i++) {
        placed_layer *placed = &stamper->placed_layers.items[i];
        placed->region = move_region(&motion, placed->region);
        placed->bearing = bearing_then(placed->bearing, bearing);
        move_face(placed->bottom, bearing, y);
        move_face(placed->top, bearing, y);
    }
    for (size_t i = group->first_thing; i < stamper->things.count; i++) {
        placed_thing *placed = &stamper->things.items[i];
        placed->region = move_region(&motion, placed->region);
        placed->bearing = bearing_then(placed->bearing, bearing);
        placed->y += y;
    }
    for (size_t i = group->first_script; i < stamper->scripts.count; i++) {
        placed_script *script = &stamper->scripts.items[i];
        script->corner = move_region(&motion, script->corner);
        script->bearing = bearing_then(script->bearing, bearing);
    }
    group->bounds = move_region(&motion, group->bounds);
}

/* A file's own `mirror` and `rot` come before those of whoever places it. */
static bearing bearing_for(const template_file *file, bool mirror, int32_t rot)
{
    return bearing_then(bearing_of(file->settings.mirror, file->settings.rot),
                        bearing_of(mirror, rot));
}

/* ---- Laying ---- */

static cm_status lay_file(stamper *stamper, const template_file *file, layout_group *laid);

cm_status add_placed_layer(stamper *stamper, const placed_layer *placed)
{
    if (stamper->placed_layers.count >= MAX_EXPANSION)
        return fail_from(stamper, placed->source, CM_LIMIT,
                         "the template expands past the limit of %d nodes", MAX_EXPANSION);
    return vec_push(&stamper->placed_layers, *placed) ? CM_OK : fail_memory(stamper->error);
}

static placed_thing thing_at(const thing_spec *thing, cm_region region, double y, double step,
                             source_position source)
{
    return (placed_thing){thing, region, y + cm_snap(thing->where.y, step), step, .source = source};
}

static cm_status add_thing(stamper *stamper, placed_thing placed)
{
    bool spreads = placed.source.drawn && placed.thing->kind->shape & THING_HAS_REGION;
    return (spreads ? vec_push(&stamper->drawn_cells, placed) : vec_push(&stamper->things, placed))
               ? CM_OK
               : fail_memory(stamper->error);
}

static cm_status lay_run(stamper *stamper, const template_file *file, const glyph_run *run)
{
    const legend_entry *glyph = &file->glyphs.items[run->glyph];
    double step = snap_step(stamper, file), y = cm_snap(run->y, step);
    source_position drawn = {file->path, run->line, run->column, true};
    for (size_t i = 0; i < glyph->layer_count; i++) {
        placed_layer laid = stamper->layers[file->number][glyph->first_layer + i];
        laid.region = run->region;
        laid.source = drawn;
        move_face(laid.bottom, laid.bearing, y);
        move_face(laid.top, laid.bearing, y);
        TRY(add_placed_layer(stamper, &laid));
    }
    for (size_t i = 0; i < glyph->thing_count; i++) {
        const thing_spec *thing = &file->glyph_things.items[glyph->first_thing + i];
        TRY(add_thing(stamper, thing_at(thing, run->region, y, step, drawn)));
    }
    return CM_OK;
}

static cm_status lay_box(stamper *stamper, const template_file *file, const layer_box *box)
{
    placed_layer laid = stamper->layers[file->number][box->layer_index];
    laid.region = box->region;
    return add_placed_layer(stamper, &laid);
}

static cm_status lay_include(stamper *stamper, const include_spec *included, double step,
                             layout_group *outer)
{
    layout_group inner;
    TRY(lay_file(stamper, included->file, &inner));
    move_group(stamper, &inner, bearing_for(included->file, included->mirror, included->rot),
               included->at, cm_snap(included->y, step));
    outer->bounds = region_union(outer->bounds, inner.bounds);
    return CM_OK;
}

static cm_status lay_listed(stamper *stamper, const template_file *file, layout_group *laid)
{
    for (size_t i = 0; i < file->things.count; i++) {
        const thing_spec *thing = &file->things.items[i];
        laid->bounds = region_union(laid->bounds, thing->where.region);
        if (thing->kind->shape & THING_HAS_END)
            laid->bounds =
                region_union(laid->bounds, (cm_region){thing->where.to.x, thing->where.to.z, 1, 1});
        TRY(add_thing(stamper, thing_at(thing, thing->where.region, 0, snap_step(stamper, file),
                                        source_of(file, thing->node))));
    }
    placed_script script = {file, .corner = {0, 0, 1, 1}};
    return !node_given(file->commits) || vec_push(&stamper->scripts, script)
               ? CM_OK
               : fail_memory(stamper->error);
}

static cm_status lay_file(stamper *stamper, const template_file *file, layout_group *laid)
{
    double step = snap_step(stamper, file);
    *laid = (layout_group){stamper->placed_layers.count, stamper->things.count,
                           stamper->scripts.count, file->frame};
    for (size_t i = 0; i < file->includes.count; i++)
        TRY(lay_include(stamper, &file->includes.items[i], step, laid));
    for (size_t i = 0; i < file->runs.count; i++)
        TRY(lay_run(stamper, file, &file->runs.items[i]));
    TRY(merge_drawn_cells(stamper));
    for (size_t i = 0; i < file->boxes.count; i++)
        TRY(lay_box(stamper, file, &file->boxes.items[i]));
    for (size_t i = 0; i < file->roofs.count; i++)
        TRY(lay_roof(stamper, file, &file->roofs.items[i], laid->first_layer));
    TRY(lay_listed(stamper, file, laid));
    for (size_t i = laid->first_layer; i < stamper->placed_layers.count; i++)
        laid->bounds = region_union(laid->bounds, stamper->placed_layers.items[i].region);
    return CM_OK;
}

static offset choose_corner(const stamper *stamper, const template_file *outermost, cm_region size)
{
    const cm_header *header = cm_map_header(stamper->map);
    if (stamper->options.positioned)
        return (offset){stamper->options.x, stamper->options.z};
    if (node_given(node_find(outermost->root, "at")))
        return outermost->settings.at;
    return (offset){MAX(header->width - size.width, 0) / 2,
                    MAX(header->height - size.height, 0) / 2};
}

static cm_status move_onto_map(stamper *stamper, const template_file *outermost,
                               layout_group *whole)
{
    const cm_header *header = cm_map_header(stamper->map);
    bearing bearing = bearing_for(outermost, stamper->options.mirror, stamper->options.rot);
    cm_region size = move_region(&(motion){whole->bounds, bearing, 0, 0}, whole->bounds);
    offset to = choose_corner(stamper, outermost, size);
    if (to.x < 0 || to.z < 0 || to.x > header->width - size.width ||
        to.z > header->height - size.height)
        return fail(stamper->error, CM_REFUSED,
                    "%s: the template is %dx%d, and at %d,%d it leaves the %dx%d map",
                    outermost->path, size.width, size.height, to.x, to.z, header->width,
                    header->height);
    move_group(stamper, whole, bearing, to, 0);
    return CM_OK;
}

static cm_status lay_outermost(stamper *stamper, layout_group *whole)
{
    const cm_template *building = stamper->building;
    const template_file *outermost = building->files.items[0];
    stamper->layers = arena_zeroed(&stamper->arena, building->files.count, sizeof(placed_layer *));
    if (!stamper->layers)
        return fail_memory(stamper->error);
    for (size_t i = 0; i < building->files.count; i++)
        TRY(resolve_layers(stamper, building->files.items[i]));
    report_degrees(stamper, outermost->path, stamper->options.rot);
    TRY(lay_file(stamper, outermost, whole));
    if (stamper->placed_layers.count == 0 && stamper->things.count == 0 &&
        stamper->scripts.count == 0 && !node_given(outermost->rules))
        return fail_from(stamper, source_of(outermost, outermost->root), CM_INVALID,
                         "the template places nothing: give it storeys, boxes or templates");
    return CM_OK;
}

cm_status lay_template(stamper *stamper)
{
    layout_group whole;
    TRY(lay_outermost(stamper, &whole));
    return move_onto_map(stamper, outermost_file(stamper), &whole);
}

cm_status measure_template(stamper *stamper, cm_region *size)
{
    layout_group whole;
    TRY(lay_outermost(stamper, &whole));
    bearing bearing =
        bearing_for(outermost_file(stamper), stamper->options.mirror, stamper->options.rot);
    *size = move_region(&(motion){whole.bounds, bearing, 0, 0}, whole.bounds);
    return CM_OK;
}
