/* Makes the commit that builds a template, by running the stages of stamp/stamper.h. Each one's
 * commits are tried on a draft of the map, so that the next sees their effect and the whole is
 * known to apply. */
#include "stamp/stamper.h"

#include <math.h>

void cm_stamp_options_init(cm_stamp_options *options, size_t size)
{
    static const cm_stamp_options defaults = {
        .struct_size = sizeof defaults, .y = NAN, .snap = NAN};
    options_init(options, size, &defaults, sizeof defaults);
}

/* Many templates may bring the same material: set_material refuses them only if they differ. */
static cm_status add_materials(stamper *stamper)
{
    for (size_t number = 0; number < stamper->building->files.count; number++) {
        const template_file *file = stamper->building->files.items[number];
        for (size_t i = 0; i < file->materials.count; i++) {
            const template_material *own = &file->materials.items[i];
            source_position where = source_of(file, own->node);
            if (cm_map_find_material(NULL, own->material.name))
                return fail_from(stamper, where, CM_INVALID,
                                 "'%s' is in the catalog, and cannot be redefined",
                                 own->material.name);
            TRY(add_commit(stamper, &set_material_kind, &own->material));
            TRY(update_draft(stamper, where));
        }
    }
    return CM_OK;
}

/* The outermost file has the last word. */
static cm_status add_rules(stamper *stamper)
{
    for (size_t number = stamper->building->files.count; number-- > 0;) {
        const template_file *file = stamper->building->files.items[number];
        if (!node_given(file->rules))
            continue;
        void *rules = arena_zeroed(&stamper->arena, 1, set_rules_kind.form->size);
        if (!rules)
            return fail_memory(stamper->error);
        length_scale scale = scale_of(stamper->draft->rules);
        TRY(read_form(&(reader){file->path, &stamper->arena, stamper->error, &scale}, file->rules,
                      set_rules_kind.form, rules));
        TRY(add_commit(stamper, &set_rules_kind, rules));
        TRY(update_draft(stamper, source_of(file, file->rules)));
    }
    return CM_OK;
}

/* After the rules, which may set the scale. */
static cm_status take_scale(stamper *stamper)
{
    if (!stamper->building->scale.was_needed)
        return CM_OK;
    TRY(template_to_scale(stamper->building, scale_of(stamper->draft->rules), &stamper->scaled,
                          stamper->error));
    stamper->building = stamper->scaled;
    return CM_OK;
}

static cm_status add_layers(stamper *stamper)
{
    TRY(seat_template(stamper));
    TRY(clear_panels(stamper));
    TRY(fit_columns(stamper));
    cm_status status = update_draft(stamper, (source_position){0});
    return error_within(stamper->error, status, "%s", outermost_file(stamper)->path);
}

static cm_status add_things(stamper *stamper)
{
    for (const thing_kind *kind = thing_kinds; kind < thing_kinds + THING_KINDS; kind++)
        for (size_t i = 0; i < stamper->things.count; i++)
            if (stamper->things.items[i].thing->kind == kind)
                TRY(place_thing(stamper, &stamper->things.items[i]));
    return stamper->replace ? CM_OK : check_panels_spare_spawns(stamper);
}

/* The commits are read anew for each placing, since moving changes them. */
static cm_status add_script(stamper *stamper, const placed_script *script)
{
    const node *list = rename_things(stamper, "", script->file->commits);
    if (!list)
        return fail_memory(stamper->error);
    length_scale scale = scale_of(stamper->draft->rules);
    reader reader = {script->file->path, &stamper->result->arena, stamper->error, &scale};
    transform transform = {{0, 0, 1, 1}, script->orientation, script->corner.x, script->corner.z};
    for (size_t i = 0; i < item_count(list); i++) {
        const node *item = item_at(list, i);
        commit read;
        TRY(commit_field.read(&reader, item, &read));
        (void)transform_commit(&transform, NULL, &read);
        read.line = read.column = 0; /* the result may bear another file's name */
        if (!vec_push(&stamper->commits, read))
            return fail_memory(stamper->error);
        TRY(update_draft(stamper, source_of(script->file, item)));
    }
    return CM_OK;
}

static cm_status take_options(stamper *stamper, const cm_stamp_options *given)
{
    const template_settings *settings = &outermost_file(stamper)->settings;
    cm_stamp_options *options = &stamper->options;
    cm_stamp_options_init(options, sizeof *options);
    TRY(options_take(options, given, stamper->error));
    if (!isnan(options->snap) && !is_snap_step(options->snap))
        return fail(stamper->error, CM_INVALID, BAD_SNAP);
    if (fabs(options->y) > CM_MAX_VERTICAL_BOUNDS)
        return fail(stamper->error, CM_INVALID, "y must be within %d of 0", CM_MAX_VERTICAL_BOUNDS);
    if ((unsigned)options->seat > CM_SEAT_ABSOLUTE)
        return fail(stamper->error, CM_INVALID, "unknown seat %u", (unsigned)options->seat);
    stamper->seat = options->seat != CM_SEAT_DEFAULT ? options->seat
                                                     : (cm_seat)(CM_SEAT_LEVEL + settings->seat);
    stamper->replace = options->replace || settings->replace;
    return CM_OK;
}

static cm_status stamper_init(stamper *stamper, const cm_stamp_options *options)
{
    TRY(take_options(stamper, options));
    TRY(commit_new(outermost_file(stamper)->path, &stamper->result, stamper->error));
    TRY(map_copy(stamper->map, &stamper->draft, stamper->error));
    TRY(add_materials(stamper));
    TRY(add_rules(stamper));
    return take_scale(stamper);
}

static cm_status build(stamper *stamper, const cm_stamp_options *options)
{
    TRY(stamper_init(stamper, options));
    TRY(lay_template(stamper));
    TRY(add_layers(stamper));
    TRY(add_things(stamper));
    for (size_t i = 0; i < stamper->scripts.count; i++)
        TRY(add_script(stamper, &stamper->scripts.items[i]));
    batch_arguments batch = {{stamper->commits.items, stamper->commits.count}};
    return commit_make(stamper->result, &batch_kind, &batch, &stamper->result->root,
                       stamper->error);
}

static void stamper_free(stamper *stamper)
{
    arena_free(&stamper->arena);
    keymap_free(&stamper->column_index);
    cm_free(stamper->layers.items);
    keymap_free(&stamper->times_placed);
    keymap_free(&stamper->renamed);
    cm_free(stamper->things.items);
    cm_free(stamper->drawn_cells.items);
    cm_free(stamper->scripts.items);
    cm_free(stamper->coverage.items);
    cm_free(stamper->columns.items);
    cm_free(stamper->commits.items);
    cm_map_free(stamper->draft);
    cm_template_free(stamper->scaled);
}

static cm_status run_stamper(stamper *stamper, const cm_stamp_options *options, cm_commit **commit)
{
    cm_status status = build(stamper, options);
    stamper_free(stamper);
    *commit = stamper->result;
    return commit_finish(status, commit);
}

cm_status template_stamp(const cm_template *building, const cm_map *map,
                         const cm_stamp_options *options, size_t serial, cm_commit **commit,
                         cm_error *error)
{
    stamper stamper = {
        .building = building, .map = map, .serial = serial, .on_lot = true, .error = error};
    return run_stamper(&stamper, options, commit);
}

cm_status cm_template_stamp(const cm_template *building, const cm_map *map,
                            const cm_stamp_options *options, cm_commit **commit, cm_error *error)
{
    stamper stamper = {.building = building, .map = map, .error = error};
    return run_stamper(&stamper, options, commit);
}

cm_status template_size(const cm_template *building, const cm_map *map, cm_region *size,
                        cm_error *error)
{
    stamper stamper = {.building = building, .map = map, .error = error};
    cm_status status = stamper_init(&stamper, NULL);
    if (status == CM_OK)
        status = measure_template(&stamper, size);
    stamper_free(&stamper);
    cm_commit_free(stamper.result);
    return status;
}
