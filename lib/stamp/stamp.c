/* Makes the commit that builds a template. Each stage's commits are tried on a draft of the map,
 * so that the next stage sees their effect and the whole is known to apply. */
#include "commit/records.h"
#include "stamp/site.h"

#include <math.h>
#include <stdlib.h>

void cm_stamp_options_init(cm_stamp_options *options, size_t size)
{
    static const cm_stamp_options defaults = {
        .struct_size = sizeof defaults, .y = NAN, .snap = NAN};
    options_init(options, size, &defaults, sizeof defaults);
}

cm_status site_add(site *site, const commit_kind *kind, const void *arguments)
{
    commit made;
    TRY(commit_make(site->result, kind, arguments, &made, site->error));
    return vec_push(&site->commits, made) ? CM_OK : fail_memory(site->error);
}

/* What the specs fill in must belong to the result. */
static cm_status resolve_specs(site *site, cm_commit *pending)
{
    pending->arena = site->result->arena;
    cm_status status = cm_commit_resolve(pending, site->options.specs, site->error);
    site->result->arena = pending->arena;
    return status;
}

/* Applies to the draft the commits that it has not had. `cause` may be all zero. */
static cm_status update_draft(site *site, origin cause)
{
    size_t count = site->commits.count - site->applied;
    if (count == 0)
        return CM_OK;
    batch_arguments batch = {{vec_at(&site->commits, site->applied), count}};
    cm_commit pending = {.name = cause.path, .root = {.kind = &batch_kind, .arguments = &batch}};
    if (count == 1)
        pending.root = batch.commits.items[0];
    pending.root.line = cause.line;
    pending.root.column = cause.column;
    site->applied = site->commits.count;
    if (site->options.specs)
        TRY(resolve_specs(site, &pending));
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = true; /* the whole batch collapses once, at its end */
    site->draft->version_1_rules = site->map->version_1_rules;
    return cm_map_apply(site->draft, &pending, &options, site->error);
}

/* Many templates may bring the same material: set_material refuses them only if they differ. */
static cm_status add_material(site *site, const cm_material *material, origin where)
{
    if (cm_map_find_material(NULL, material->name))
        return fail_from(site, where, CM_INVALID, "'%s' is in the catalog, and cannot be redefined",
                         material->name);
    TRY(site_add(site, &set_material_kind, material));
    return update_draft(site, where);
}

static cm_status add_materials(site *site)
{
    for (size_t file = 0; file < site->building->blueprints.count; file++) {
        const blueprint *blueprint = site->building->blueprints.items[file];
        for (size_t i = 0; i < blueprint->materials.count; i++) {
            const own_material *own = &blueprint->materials.items[i];
            TRY(add_material(site, &own->material, origin_of(blueprint, own->node)));
        }
    }
    return CM_OK;
}

/* The outermost file has the last word. */
static cm_status add_rules(site *site)
{
    for (size_t file = site->building->blueprints.count; file-- > 0;) {
        const blueprint *blueprint = site->building->blueprints.items[file];
        if (!node_given(blueprint->rules))
            continue;
        void *rules = arena_zeroed(&site->arena, 1, set_rules_kind.form->size);
        if (!rules)
            return fail_memory(site->error);
        TRY(read_form(&(reader){blueprint->path, &site->arena, site->error}, blueprint->rules,
                      set_rules_kind.form, rules));
        TRY(site_add(site, &set_rules_kind, rules));
        TRY(update_draft(site, origin_of(blueprint, blueprint->rules)));
    }
    return CM_OK;
}

static cm_status add_layers(site *site)
{
    TRY(find_plots(site));
    TRY(seat_site(site));
    TRY(fit_plots(site));
    TRY(commit_changes(site));
    cm_status status = update_draft(site, (origin){0});
    return error_within(site->error, status, "%s", site_outermost(site)->path);
}

static cm_status add_things(site *site)
{
    for (const thing_kind *kind = thing_kinds; kind < thing_kinds + THING_KINDS; kind++)
        for (size_t i = 0; i < site->things.count; i++) {
            const placed_thing *placed = &site->things.items[i];
            if (placed->thing->kind != kind)
                continue;
            TRY(place_thing(site, placed));
            TRY(update_draft(site, placed->origin));
        }
    return CM_OK;
}

/* The commits are read anew for each placing, since moving changes them. */
static cm_status add_script(site *site, const placed_script *script)
{
    const node *list = rename_things(site, "", script->blueprint->commits);
    if (!list)
        return fail_memory(site->error);
    reader reader = {script->blueprint->path, &site->result->arena, site->error};
    motion motion = {{0, 0, 1, 1}, script->bearing, script->corner.x, script->corner.z};
    for (size_t i = 0; i < (list->kind == NODE_LIST ? list->count : 1); i++) {
        const node *item = list->kind == NODE_LIST ? list->items[i] : list;
        commit read;
        TRY(commit_field.read(&reader, item, &read));
        (void)move_commit(&motion, NULL, &read);
        read.line = read.column = 0; /* the result may bear another file's name */
        if (!vec_push(&site->commits, read))
            return fail_memory(site->error);
        TRY(update_draft(site, origin_of(script->blueprint, item)));
    }
    return CM_OK;
}

static cm_status close_batch(site *site)
{
    arena *arena = &site->result->arena;
    size_t count = site->commits.count;
    batch_arguments *batch = arena_zeroed(arena, 1, sizeof *batch);
    if (!batch)
        return fail_memory(site->error);
    if (count > 0) {
        batch->commits.items = arena_copy(arena, site->commits.items, count * sizeof(commit));
        if (!batch->commits.items)
            return fail_memory(site->error);
    }
    batch->commits.count = count;
    site->result->root = (commit){.kind = &batch_kind, .arguments = batch};
    return CM_OK;
}

static cm_status take_options(site *site, const cm_stamp_options *given)
{
    const settings *settings = &site_outermost(site)->settings;
    cm_stamp_options *options = &site->options;
    cm_stamp_options_init(options, sizeof *options);
    TRY(options_take(options, given, site->error));
    if (!isnan(options->snap) && !is_snap_step(options->snap))
        return fail(site->error, CM_INVALID, "snap must be 0.25, 0.5, 1 or none");
    if (fabs(options->y) > CM_MAX_VERTICAL_BOUNDS)
        return fail(site->error, CM_INVALID, "y must be within %d of 0", CM_MAX_VERTICAL_BOUNDS);
    if ((unsigned)options->seat > CM_SEAT_ABSOLUTE)
        return fail(site->error, CM_INVALID, "unknown seat %u", (unsigned)options->seat);
    site->seat = options->seat != CM_SEAT_DEFAULT ? options->seat
                                                  : (cm_seat)(CM_SEAT_LEVEL + settings->seat);
    site->replace = options->replace || settings->replace;
    return CM_OK;
}

static cm_status open_site(site *site, const cm_stamp_options *options)
{
    TRY(take_options(site, options));
    TRY(commit_new(site_outermost(site)->path, &site->result, site->error));
    TRY(cm_map_clone(site->map, &site->draft, site->error));
    return add_materials(site);
}

static cm_status build(site *site, const cm_stamp_options *options)
{
    TRY(open_site(site, options));
    TRY(add_rules(site));
    TRY(lay_template(site));
    TRY(add_layers(site));
    TRY(add_things(site));
    for (size_t i = 0; i < site->scripts.count; i++)
        TRY(add_script(site, &site->scripts.items[i]));
    return close_batch(site);
}

static void site_release(site *site)
{
    arena_free(&site->arena);
    keymap_free(&site->plot_at);
    free(site->pieces.items);
    keymap_free(&site->placings);
    keymap_free(&site->renamed);
    free(site->things.items);
    free(site->spreading.items);
    free(site->scripts.items);
    free(site->cover.items);
    free(site->plots.items);
    free(site->changes.items);
    free(site->commits.items);
    cm_map_free(site->draft);
}

cm_status template_stamp(const cm_template *building, const cm_map *map,
                         const cm_stamp_options *options, size_t serial, cm_commit **commit,
                         cm_error *error)
{
    site site = {.building = building, .map = map, .serial = serial, .error = error};
    cm_status status = build(&site, options);
    site_release(&site);
    if (status != CM_OK)
        cm_commit_free(site.result);
    *commit = status == CM_OK ? site.result : NULL;
    return status;
}

cm_status cm_template_stamp(const cm_template *building, const cm_map *map,
                            const cm_stamp_options *options, cm_commit **commit, cm_error *error)
{
    return template_stamp(building, map, options, 0, commit, error);
}

cm_status template_size(const cm_template *building, const cm_map *map, cm_region *size,
                        cm_error *error)
{
    site site = {.building = building, .map = map, .error = error};
    cm_status status = open_site(&site, NULL);
    if (status == CM_OK)
        status = measure_template(&site, size);
    site_release(&site);
    cm_commit_free(site.result);
    return status;
}
