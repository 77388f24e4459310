#include "commit/area_arguments.h"
#include "text/write.h"
#include "world/area_damage.h"
#include "world/blast.h"

#define SIZE_FIELD(key, member, flags, most) \
    FIELD_AS(key, area_size, member, FIELD_REAL, REQUIRED | (flags), .max = (most))

static const area_size no_size = {NAN, NAN};
static const field cone_fields[] = {SIZE_FIELD("length", length, IN_METRES, LONGEST_AREA),
                                    SIZE_FIELD("degrees", across, 0, 360)};
static const form cone_form = {FORM("a cone", area_size, cone_fields), &no_size, .tuple = true};
static const field beam_fields[] = {SIZE_FIELD("length", length, IN_METRES, LONGEST_AREA),
                                    SIZE_FIELD("width", across, IN_METRES, LONGEST_AREA)};
static const form beam_form = {FORM("a beam", area_size, beam_fields), &no_size, .tuple = true};

static const char *check_area_arguments(const void *value)
{
    const area_arguments *given = value;
    bool is_aimed = !isnan(given->cone.length) || !isnan(given->beam.length);
    if ((given->at.kind != GIVEN_NEITHER) == (bool)isnan(given->radius))
        return "'at' and 'radius' go together";
    if (is_aimed != (given->from.kind != GIVEN_NEITHER) ||
        is_aimed != (given->to.kind != GIVEN_NEITHER))
        return "'from' and 'to' go with 'cone' or 'beam'";
    if (given->cone.across == 0)
        return "a cone's 'degrees' must be above 0";
    if (count_areas(given))
        return NULL;
    if (!given->shielded)
        return "'shielded' goes with 'at', 'cone' or 'beam'";
    return given->falloff || given->unit_amount >= 0
               ? "'falloff' and 'unit_amount' go with 'at', 'cone' or 'beam'"
               : NULL;
}

#define POINT_FIELD(member, text) \
    FIELD(area_arguments, member, FIELD_CUSTOM, .custom = &point_or_place_field, .help = (text))

static const char *const falloff_names[] = {"none", "linear", NULL};
static const field area_argument_fields[] = {
    POINT_FIELD(at, "or a point [x, y, z] or a place, with"),
    FIELD(area_arguments, radius, FIELD_REAL, IN_METRES, .max = LONGEST_AREA,
          .help = "all that a straight line reaches within this"),
    POINT_FIELD(from, "or a unit, a place or a point, with 'to' and"),
    POINT_FIELD(to, NULL),
    FIELD(area_arguments, cone, FIELD_STRUCT, .form = &cone_form,
          .help = "[length, degrees]; or beam: [length, width]"),
    FIELD(area_arguments, beam, FIELD_STRUCT, .form = &beam_form),
    FIELD(area_arguments, unit_amount, FIELD_INT, .max = INT32_MAX,
          .help = "what units in an area take (the amount)"),
    FIELD(area_arguments, falloff, FIELD_ENUM, .names = falloff_names,
          .help = "linear: it fades to nothing at the edge"),
    FIELD(area_arguments, shielded, FIELD_BOOL,
          .help = "false: through solids too, as an earthquake"),
};
const form area_arguments_form = {FORM("an area", area_arguments, area_argument_fields),
                                  .check = check_area_arguments,
                                  .defaults = &(const area_arguments){.radius = NAN,
                                                                      .cone = {NAN, NAN},
                                                                      .beam = {NAN, NAN},
                                                                      .unit_amount = -1,
                                                                      .shielded = true}};

static cm_status name_materials(edit *edit, const struct layer_filter *where, cm_names *names)
{
    const char **items = arena_zeroed(&edit->scratch, where->types.count, sizeof *items);
    if (!items)
        return fail_memory(edit->error);
    for (size_t i = 0; i < where->types.count; i++) {
        const cm_material *material;
        TRY(read_material(&edit->reader, edit->map, &where->types.items[i], &material));
        items[i] = material->name;
    }
    *names = (cm_names){items, where->types.count};
    return CM_OK;
}

cm_status damage_area(edit *edit, const area_arguments *given, const damage *damage,
                      const struct layer_filter *where)
{
    cm_subject from, to;
    bool is_cone = !isnan(given->cone.length);
    area_size size = is_cone ? given->cone : given->beam;
    cm_area area = {sizeof area,
                    is_cone ? CM_AREA_CONE : CM_AREA_LINE,
                    &from,
                    &to,
                    size.length,
                    size.across,
                    size.across,
                    damage->amount,
                    given->unit_amount,
                    damage->element,
                    .fades = given->falloff,
                    .shielded = given->shielded};
    if (where->types.count)
        TRY(name_materials(edit, where, &area.where));
    if (given->at.kind != GIVEN_NEITHER) {
        area.shape = CM_AREA_SPHERE;
        area.length = given->radius;
        area.from = NULL;
        TRY(locate_subject(edit, &given->at, &to));
    } else {
        TRY(locate_subject(edit, &given->from, &from));
        TRY(locate_subject(edit, &given->to, &to));
    }
    return blast(edit, &area);
}

/* ---- From a caller's area ---- */

static point_or_place as_given(cm_point point)
{
    return (point_or_place){GIVEN_POINT, {point.x, point.z}, {.y = point.y}};
}

static area_arguments arguments_of(const area_damage *harm)
{
    const cm_area *area = &harm->given;
    area_arguments made;
    form_init(&area_arguments_form, &made);
    made.unit_amount = area->unit_amount;
    made.falloff = area->fades;
    made.shielded = area->shielded;
    if (area->shape == CM_AREA_SPHERE) {
        made.at = as_given(harm->to);
        made.radius = area->length;
        return made;
    }
    made.from = as_given(harm->from);
    made.to = as_given(harm->to);
    if (area->shape == CM_AREA_CONE)
        made.cone = (area_size){area->length, area->degrees};
    else
        made.beam = (area_size){area->length, area->width};
    return made;
}

static void write_area_commit(writer *writer, const area_damage *harm)
{
    area_arguments arguments = arguments_of(harm);
    put_text(writer, "kind", apply_damage_kind.name);
    put_real(writer, "amount", MAX(harm->given.amount, 0));
    put_text(writer, "element", harm->given.element);
    write_members(writer, &area_arguments_form, &arguments);
    if (!harm->given.where.count)
        return;
    open_object(writer, "where");
    open_list(writer, "type");
    for (size_t i = 0; i < harm->given.where.count; i++)
        write_string(writer, harm->given.where.items[i]);
    write_close(writer, ']');
    write_close(writer, '}');
}

cm_status cm_tracer_area_commit(cm_tracer *tracer, const cm_area *area, cm_commit **commit,
                                cm_error *error)
{
    area_damage harm;
    writer writer;
    cm_buffer text = {0};
    *commit = NULL;
    TRY(area_damage_init(&harm, tracer, area, error));
    if (harm.given.amount < 0 && harm.given.unit_amount < 0)
        return fail(error, CM_INVALID, "an apply_damage needs an amount");
    answer_start(&writer, cm_buffer_sink(&text));
    write_area_commit(&writer, &harm);
    cm_status status = answer_finish(&writer, error);
    if (status == CM_OK)
        status = cm_commit_parse(text.bytes, commit, error);
    cm_buffer_free(&text);
    return status;
}
