/* Lays blueprints out as pieces and things: snapped, mirrored, turned and moved into place. */
#include "base/number.h"
#include "base/words.h"
#include "stamp/site.h"

#include <math.h>

/* ---- Layers as typed ---- */

double snap_step(const site *site, const blueprint *blueprint)
{
    return isnan(site->options.snap) ? blueprint->settings.snap : site->options.snap;
}

static void report_snapping(const site *site, const blueprint *blueprint)
{
    double step = snap_step(site, blueprint), typed;
    for (size_t i = 0; i < blueprint->heights.count; i++) {
        const word *height = &blueprint->heights.items[i];
        if (parse_real(height->text, &typed) && cm_snap(typed, step) != typed)
            site_notify(site, "%s:%u:%u: snapped %s to %s", blueprint->path, height->line,
                        height->column, REAL(typed), REAL(cm_snap(typed, step) + 0.0));
    }
}

/* Any number of turns is allowed, but a multiple of 90 was surely meant as degrees. */
static void report_degrees(const site *site, const char *path, int32_t rot)
{
    if (rot != 0 && rot % 90 == 0)
        site_notify(site, "%s: rot counts quarter turns: for %d degrees, give %d", path, rot,
                    rot / 90);
}

static void report_turns(const site *site, const blueprint *blueprint)
{
    report_degrees(site, blueprint->path, blueprint->settings.rot);
    for (size_t i = 0; i < blueprint->inclusions.count; i++)
        report_degrees(site, blueprint->path, blueprint->inclusions.items[i].rot);
    for (size_t i = 0; i < blueprint->courses.count; i++)
        report_degrees(site, blueprint->path, blueprint->courses.items[i].layer.rot);
}

/* The decimal that a float was read from, so that 2.1 + 2.1 meets 4.2. */
static double as_typed(float height)
{
    double typed;
    return parse_real(FLOAT(height), &typed) ? typed : height;
}

static cm_status check_volume(const site *site, const piece *piece, double step)
{
    bool volume = false;
    for (int corner = 0; corner < 4; corner++) {
        if (piece->top[corner] < piece->bottom[corner])
            return fail_from(site, piece->origin, CM_INVALID,
                             "the top (%s) is below the bottom (%s) at the %s corner",
                             REAL(piece->top[corner]), REAL(piece->bottom[corner]),
                             corner_names[corner]);
        volume |= piece->top[corner] > piece->bottom[corner];
    }
    if (volume)
        return CM_OK;
    if (step == 0)
        return fail_from(site, piece->origin, CM_INVALID, "the layer has no volume");
    return fail_from(site, piece->origin, CM_INVALID,
                     "the layer has no volume once snapped to %s (snap: none keeps thin layers)",
                     REAL(step));
}

static cm_status check_integrity(const site *site, const piece *piece, int32_t typed)
{
    const cm_material *material = cm_map_material(site->draft, piece->type);
    if (typed == INT_UNSET || material->hp == 0 || (typed >= 1 && typed <= material->hp))
        return CM_OK;
    return fail_from(site, piece->origin, CM_INVALID, "the integrity of %s must be 1 to %d, not %d",
                     material->name, material->hp, typed);
}

/* A shape is made at unit size, so that its own offsets escape snapping. */
static cm_status make_course(const site *site, const blueprint *blueprint, const course *course,
                             piece *made)
{
    layer_spec spec = course->layer;
    double step = snap_step(site, blueprint);
    double y = isnan(spec.y) ? 0 : cm_snap(spec.y, step);
    double scale = isnan(spec.height) ? 1 : cm_snap(spec.height, step);
    double face_step = spec.shape == NO_SHAPE ? step : 0;
    bool air = same_word(spec.type.text, AIR);
    spec.y = spec.height = NAN;
    if (air)
        spec.type.text = cm_map_material(NULL, CM_MATERIAL_BEDROCK)->name;

    cm_layer unit;
    reader reader = {.name = blueprint->path, .error = site->error};
    TRY(layer_from_spec(&reader, site->draft, &spec, &unit));
    *made = (piece){.type = unit.type,
                    .integrity = unit.integrity,
                    .air = air,
                    .replace = course->replace,
                    .origin = origin_of(blueprint, course->node)};
    for (int corner = 0; corner < 4; corner++) {
        made->bottom[corner] = y + scale * cm_snap(as_typed(unit.bottom[corner]), face_step);
        made->top[corner] = y + scale * cm_snap(as_typed(unit.top[corner]), face_step);
    }
    TRY(check_integrity(site, made, spec.integrity));
    return check_volume(site, made, step);
}

static cm_status make_courses(site *site, const blueprint *blueprint)
{
    piece *made = arena_zeroed(&site->arena, blueprint->courses.count + 1, sizeof *made);
    if (!made)
        return fail_memory(site->error);
    site->courses[blueprint->number] = made;
    report_snapping(site, blueprint);
    report_turns(site, blueprint);
    for (size_t i = 0; i < blueprint->courses.count; i++)
        TRY(make_course(site, blueprint, &blueprint->courses.items[i], &made[i]));
    return CM_OK;
}

/* ---- Moving what is laid ---- */

/* All that was laid since some moment. */
typedef struct group {
    size_t first_piece, first_thing, first_script;
    cm_region bounds;
} group;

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
static void move_group(site *site, group *group, bearing bearing, offset to, double y)
{
    motion motion = {group->bounds, bearing, to.x, to.z};
    for (size_t i = group->first_piece; i < site->pieces.count; i++) {
        piece *piece = &site->pieces.items[i];
        piece->region = move_region(&motion, piece->region);
        piece->bearing = bearing_then(piece->bearing, bearing);
        move_face(piece->bottom, bearing, y);
        move_face(piece->top, bearing, y);
    }
    for (size_t i = group->first_thing; i < site->things.count; i++) {
        placed_thing *placed = &site->things.items[i];
        placed->region = move_region(&motion, placed->region);
        placed->bearing = bearing_then(placed->bearing, bearing);
        placed->y += y;
    }
    for (size_t i = group->first_script; i < site->scripts.count; i++) {
        placed_script *script = &site->scripts.items[i];
        script->corner = move_region(&motion, script->corner);
        script->bearing = bearing_then(script->bearing, bearing);
    }
    group->bounds = move_region(&motion, group->bounds);
}

/* A file's own `mirror` and `rot` come before those of whoever places it. */
static bearing bearing_for(const blueprint *blueprint, bool mirror, int32_t rot)
{
    return bearing_then(bearing_of(blueprint->settings.mirror, blueprint->settings.rot),
                        bearing_of(mirror, rot));
}

/* ---- Laying ---- */

static cm_status lay_blueprint(site *site, const blueprint *blueprint, group *laid);

cm_status add_piece(site *site, const piece *piece)
{
    if (site->pieces.count >= MAX_EXPANSION)
        return fail_from(site, piece->origin, CM_LIMIT,
                         "the template expands past the limit of %d nodes", MAX_EXPANSION);
    return vec_push(&site->pieces, *piece) ? CM_OK : fail_memory(site->error);
}

static placed_thing thing_at(const thing *thing, cm_region region, double y, double step,
                             origin origin)
{
    return (placed_thing){thing, region, y + cm_snap(thing->where.y, step), step, .origin = origin};
}

static cm_status add_thing(site *site, placed_thing placed)
{
    bool spreads = placed.origin.drawn && placed.thing->kind->shape & THING_SPREADS;
    return (spreads ? vec_push(&site->spreading, placed) : vec_push(&site->things, placed))
               ? CM_OK
               : fail_memory(site->error);
}

static cm_status lay_run(site *site, const blueprint *blueprint, const glyph_run *run)
{
    const glyph *glyph = &blueprint->glyphs.items[run->glyph];
    double step = snap_step(site, blueprint), y = cm_snap(run->y, step);
    origin drawn = {blueprint->path, run->line, run->column, true};
    for (size_t i = 0; i < glyph->course_count; i++) {
        piece laid = site->courses[blueprint->number][glyph->first_course + i];
        laid.region = run->region;
        laid.origin = drawn;
        move_face(laid.bottom, laid.bearing, y);
        move_face(laid.top, laid.bearing, y);
        TRY(add_piece(site, &laid));
    }
    for (size_t i = 0; i < glyph->thing_count; i++) {
        const thing *thing = &blueprint->glyph_things.items[glyph->first_thing + i];
        TRY(add_thing(site, thing_at(thing, run->region, y, step, drawn)));
    }
    return CM_OK;
}

static cm_status lay_box(site *site, const blueprint *blueprint, const box *box)
{
    piece laid = site->courses[blueprint->number][box->course];
    laid.region = box->region;
    return add_piece(site, &laid);
}

static cm_status lay_inclusion(site *site, const inclusion *inclusion, double step, group *outer)
{
    group inner;
    TRY(lay_blueprint(site, inclusion->blueprint, &inner));
    move_group(site, &inner, bearing_for(inclusion->blueprint, inclusion->mirror, inclusion->rot),
               inclusion->at, cm_snap(inclusion->y, step));
    outer->bounds = region_union(outer->bounds, inner.bounds);
    return CM_OK;
}

static cm_status lay_listed(site *site, const blueprint *blueprint, group *laid)
{
    for (size_t i = 0; i < blueprint->things.count; i++) {
        const thing *thing = &blueprint->things.items[i];
        laid->bounds = region_union(laid->bounds, thing->where.region);
        if (thing->kind->shape & THING_REACHES)
            laid->bounds =
                region_union(laid->bounds, (cm_region){thing->where.to.x, thing->where.to.z, 1, 1});
        TRY(add_thing(site, thing_at(thing, thing->where.region, 0, snap_step(site, blueprint),
                                     origin_of(blueprint, thing->node))));
    }
    placed_script script = {blueprint, .corner = {0, 0, 1, 1}};
    return !node_given(blueprint->commits) || vec_push(&site->scripts, script)
               ? CM_OK
               : fail_memory(site->error);
}

static cm_status lay_blueprint(site *site, const blueprint *blueprint, group *laid)
{
    double step = snap_step(site, blueprint);
    *laid = (group){site->pieces.count, site->things.count, site->scripts.count, blueprint->frame};
    for (size_t i = 0; i < blueprint->inclusions.count; i++)
        TRY(lay_inclusion(site, &blueprint->inclusions.items[i], step, laid));
    for (size_t i = 0; i < blueprint->runs.count; i++)
        TRY(lay_run(site, blueprint, &blueprint->runs.items[i]));
    TRY(join_spreading(site));
    for (size_t i = 0; i < blueprint->boxes.count; i++)
        TRY(lay_box(site, blueprint, &blueprint->boxes.items[i]));
    for (size_t i = 0; i < blueprint->roofs.count; i++)
        TRY(lay_roof(site, blueprint, &blueprint->roofs.items[i], laid->first_piece));
    TRY(lay_listed(site, blueprint, laid));
    for (size_t i = laid->first_piece; i < site->pieces.count; i++)
        laid->bounds = region_union(laid->bounds, site->pieces.items[i].region);
    return CM_OK;
}

static offset choose_corner(const site *site, const blueprint *outermost, cm_region size)
{
    const cm_header *header = cm_map_header(site->map);
    if (site->options.positioned)
        return (offset){site->options.x, site->options.z};
    if (node_given(node_find(outermost->root, "at")))
        return outermost->settings.at;
    return (offset){MAX(header->width - size.width, 0) / 2,
                    MAX(header->height - size.height, 0) / 2};
}

static cm_status move_onto_map(site *site, const blueprint *outermost, group *whole)
{
    const cm_header *header = cm_map_header(site->map);
    bearing bearing = bearing_for(outermost, site->options.mirror, site->options.rot);
    cm_region size = move_region(&(motion){whole->bounds, bearing, 0, 0}, whole->bounds);
    offset to = choose_corner(site, outermost, size);
    if (to.x < 0 || to.z < 0 || to.x > header->width - size.width ||
        to.z > header->height - size.height)
        return fail(site->error, CM_REFUSED,
                    "%s: the template is %dx%d, and at %d,%d it leaves the %dx%d map",
                    outermost->path, size.width, size.height, to.x, to.z, header->width,
                    header->height);
    move_group(site, whole, bearing, to, 0);
    return CM_OK;
}

static cm_status lay_outermost(site *site, group *whole)
{
    const cm_template *building = site->building;
    const blueprint *outermost = building->blueprints.items[0];
    site->courses = arena_zeroed(&site->arena, building->blueprints.count, sizeof(piece *));
    if (!site->courses)
        return fail_memory(site->error);
    for (size_t i = 0; i < building->blueprints.count; i++)
        TRY(make_courses(site, building->blueprints.items[i]));
    report_degrees(site, outermost->path, site->options.rot);
    TRY(lay_blueprint(site, outermost, whole));
    if (site->pieces.count == 0 && site->things.count == 0 && site->scripts.count == 0 &&
        !node_given(outermost->rules))
        return fail_from(site, origin_of(outermost, outermost->root), CM_INVALID,
                         "the template places nothing: give it storeys, boxes or templates");
    return CM_OK;
}

cm_status lay_template(site *site)
{
    group whole;
    TRY(lay_outermost(site, &whole));
    return move_onto_map(site, site_outermost(site), &whole);
}

cm_status measure_template(site *site, cm_region *size)
{
    group whole;
    TRY(lay_outermost(site, &whole));
    bearing bearing = bearing_for(site_outermost(site), site->options.mirror, site->options.rot);
    *size = move_region(&(motion){whole.bounds, bearing, 0, 0}, whole.bounds);
    return CM_OK;
}
