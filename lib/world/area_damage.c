#include "world/area_damage.h"
#include "base/number.h"
#include "map/catalog.h"
#include "map/fixtures.h"

void cm_area_init(cm_area *area, size_t size)
{
    static const cm_area defaults = {sizeof defaults, .amount = -1, .unit_amount = -1,
                                     .shielded = true, .surfaces = true};
    options_init(area, size, &defaults, sizeof defaults);
}

static cm_status check_size(const char *what, double metres, cm_error *error)
{
    if (metres >= 0 && metres <= LONGEST_AREA)
        return CM_OK;
    return fail(error, CM_INVALID, "%s must be from 0 to %s m, not %s", what, REAL(LONGEST_AREA),
                REAL(metres));
}

static cm_status check_area(const cm_area *given, cm_error *error)
{
    if ((unsigned)given->shape > CM_AREA_LINE)
        return fail(error, CM_INVALID, "unknown shape of area %u", (unsigned)given->shape);
    if (!given->to || (!given->from && given->shape != CM_AREA_SPHERE))
        return fail(error, CM_INVALID, "an area needs 'to' and, unless it is a sphere, 'from'");
    if (given->amount < -1 || given->unit_amount < -1)
        return fail(error, CM_INVALID, "an amount must be 0 or more");
    if (given->shape == CM_AREA_CONE && !(given->degrees > 0 && given->degrees <= 360))
        return fail(error, CM_INVALID,
                    "a cone's angle must be above 0 and at most 360 degrees, not %s",
                    REAL(given->degrees));
    if (given->shape == CM_AREA_LINE)
        TRY(check_size("a line's width", given->width, error));
    return check_size(given->shape == CM_AREA_SPHERE ? "a radius" : "a length", given->length,
                      error);
}

/* On its surface, which for a wader is not where its feet are; or amid a large unit's feet. */
static cm_point sphere_centre(const cm_map *map, const placed_subject *target)
{
    bool is_large = target->subject.unit && target->walker.size > 1 && !map->version_1_rules;
    return target->subject.is_point || is_large ? target->feet
                                                : surface_centre(map, target->subject.at);
}

/* Between two bodies it keeps to the middle of the shorter, and so is level on level ground. */
static cm_point aim_point(const placed_subject *own, const placed_subject *other)
{
    cm_point point = subject_middle(own);
    if (!own->subject.is_point && !other->subject.is_point)
        point.y = own->feet.y + MIN(own->walker.height, other->walker.height) / 2;
    return point;
}

static cm_status place_area(area_damage *made, const cm_tracer *tracer, cm_error *error)
{
    cm_area *given = &made->given;
    placed_subject *from = &made->ends[0], *to = &made->ends[1];
    TRY(place_subject(tracer, given->to, "the target", to, error));
    if (given->from)
        TRY(place_subject(tracer, given->from, "the origin", from, error));
    if (given->shape == CM_AREA_SPHERE) {
        made->from = made->to = sphere_centre(made->map, to);
        made->area = sphere_around(made->map, made->to, given->length);
        return CM_OK;
    }
    made->from = aim_point(from, to);
    made->to = aim_point(to, from);
    if (points_apart(made->map, made->from, made->to) < SLACK)
        return fail(error, CM_INVALID, "a cone or a line cannot be aimed at where it starts");
    if (!from->subject.is_point) /* the length counts from the side of its footprint */
        given->length =
            MIN(given->length + from->walker.size * made->map->rules->cell / 2, LONGEST_AREA);
    made->area = area_toward(made->map, given, made->from, made->to);
    return CM_OK;
}

cm_status area_damage_init(area_damage *made, const cm_tracer *tracer, const cm_area *given,
                           cm_error *error)
{
    *made = (area_damage){.map = tracer->map};
    cm_area_init(&made->given, sizeof made->given);
    TRY(options_take(&made->given, given, error));
    TRY(check_area(&made->given, error));
    cm_names where = made->given.where;
    memset(made->spared, where.count > 0, sizeof made->spared);
    for (size_t i = 0; i < where.count; i++) {
        const cm_material *material;
        TRY(material_named(made->map, where.items[i], &material, error));
        made->spared[material->type] = false;
    }
    return place_area(made, tracer, error);
}

/* ---- Layers, pieces and doors ---- */

/* INFINITY if it is not in the area. Only damage that fades needs more than that. */
static double solid_distance(const area_damage *harm, const flight_solid *solid)
{
    const area *area = &harm->area;
    const cm_aperture *door = solid->door;
    cm_surface at = solid->at;
    if (solid->layer && !area_holds_layer(area, solid->layer, at.x, at.z))
        return INFINITY;
    if (solid->layer)
        return harm->given.fades
                   ? distance_to_layer(area->centre, solid->layer, at.x, at.z, area->cell)
                   : 0;
    if (door && !line_is_given(door->line))
        return area_holds_box(area, door_box(door), 0.5) ? area_distance(area, door_box(door))
                                                         : INFINITY;
    clipped_line line = door ? aperture_line(door) : solid->piece->line;
    blast_sheet sheet = {line_ends(&line), door ? (float)door->y : solid->piece->bottom,
                         .top = door ? (float)(door->y + door->height) : solid->piece->top};
    return area_holds_sheet(area, &sheet) ? distance_to_sheet(area->centre, &sheet, area->cell)
                                          : INFINITY;
}

static bool is_spared(const area_damage *harm, const flight_solid *solid)
{
    return harm->given.amount <= 0 ||
           (solid->material ? harm->spared[solid->material->type] || !solid->material->hp
                            : harm->given.where.count > 0 || !solid->door->hp);
}

damage damage_to(const area_damage *harm, const flight_solid *solid)
{
    double distance = is_spared(harm, solid) ? INFINITY : solid_distance(harm, solid);
    return (damage){distance < INFINITY ? faded_amount(harm, harm->given.amount, distance) : 0,
                    harm->given.element};
}

static bool destroys_solid(const damage *damage, const flight_solid *solid)
{
    return damage->amount > 0 &&
           (solid->material ? destroys(damage, solid->material, solid->integrity)
                            : destroys_door(damage, solid->door));
}

bool is_shield(const void *context, const flight_solid *solid)
{
    const area_damage *harm = context;
    if (solid->material ? !(material_effects(solid->material) & GIVES_COVER) : !solid->door->closed)
        return false;
    if (!destroys_solid(&(damage){harm->given.amount, harm->given.element}, solid))
        return true;
    damage taken = damage_to(harm, solid);
    return !destroys_solid(&taken, solid);
}
