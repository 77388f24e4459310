/* The commit that drops every layer that nothing holds, and the calls that list or plan that. */
#include "commit/commit.h"
#include "world/collapse.h"
#include "world/settle.h"

#include <stdlib.h>

/* ---- Listing ---- */

void cm_collapse_options_init(cm_collapse_options *options, size_t size)
{
    options_init(options, size, &(cm_collapse_options){0}, sizeof *options);
}

static cm_status take_options(const cm_collapse_options *given, cm_collapse_options *options,
                              cm_error *error)
{
    cm_collapse_options_init(options, sizeof *options);
    return options_take(options, given, error);
}

cm_status cm_map_list_unheld(const cm_map *map, const cm_collapse_options *options,
                             cm_surface_fn *visit, void *context, cm_error *error)
{
    cm_collapse_options ours;
    surface_keys loose = {0};
    TRY(take_options(options, &ours, error));
    TRY(map_take_region(map, &ours.region, CM_REFUSED, error));
    cm_status status = find_unheld(map, ours.region, ours.no_span, &loose, error);
    for (size_t i = 0; status == CM_OK && i < loose.count; i++)
        visit(context, key_surface(loose.items[i]));
    free(loose.items);
    return status;
}

/* ---- The collapse commit ---- */

typedef struct planned_fall {
    int32_t x, z, layer;
    word type;
    double drop;
    bool leaves;
} planned_fall;

typedef struct collapse_arguments {
    cm_region region;
    bool no_span;
    LIST_OF(planned_fall) falls;
} collapse_arguments;

/* The fall must be the first change to its column in the substep. */
static planned_fall plan_fall(const cm_map *map, const fall *fall)
{
    ASSERT(fall->layer.reserved & TAG_ORIGIN);
    return (planned_fall){fall->x,
                          fall->z,
                          (fall->layer.reserved & TAG_ORIGIN) - 1,
                          {.text = material_of(map, &fall->layer)->name},
                          fall->drop,
                          fall->left_map};
}

static cm_status check_plan(edit *edit, const collapse_arguments *collapse)
{
    if (collapse->falls.count != edit->falls.count)
        return refuse(edit, "'falls' lists %zu layers, but on this map %zu would fall",
                      collapse->falls.count, edit->falls.count);
    for (size_t i = 0; i < edit->falls.count; i++) {
        planned_fall said = collapse->falls.items[i],
                     is = plan_fall(edit->map, &edit->falls.items[i]);
        const cm_material *material;
        TRY(read_material(&edit->reader, edit->map, &said.type, &material));
        if (said.x != is.x || said.z != is.z || said.layer != is.layer || said.drop != is.drop ||
            said.leaves != is.leaves || material->type != edit->falls.items[i].layer.type)
            return refuse(edit, "column %d,%d, layer %d: it would not fall as 'falls' says", is.x,
                          is.z, is.layer);
    }
    return CM_OK;
}

static cm_status apply_collapse(edit *edit, const void *arguments)
{
    const collapse_arguments *collapse = arguments;
    bool no_span = collapse->no_span || edit->options.no_span;
    cm_region region = collapse->region;
    TRY(map_take_region(edit->map, &region, CM_REFUSED, edit->error));
    TRY(edit_settle(edit)); /* what came before it in a batch */
    edit_count_scan(edit, region);
    TRY(drop_unheld(edit, region, no_span));
    if (collapse->falls.count)
        TRY(check_plan(edit, collapse));
    /* A sinking solid can squeeze out a fluid on which another lay, so look again. */
    while (edit->falls.count) {
        region = (cm_region){0};
        for (const fall *fall = edit->falls.items; fall < vec_end(&edit->falls); fall++)
            region = region_union(region, (cm_region){fall->x, fall->z, 1, 1});
        TRY(edit_settle(edit));
        TRY(drop_unheld(edit, region, no_span));
    }
    return CM_OK;
}

static const field fall_fields[] = {
    FIELD(planned_fall, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_fall, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_fall, layer, FIELD_INT, REQUIRED, .max = CM_MAX_LAYERS),
    FIELD(planned_fall, type, FIELD_WORD, REQUIRED),
    FIELD(planned_fall, drop, FIELD_REAL, REQUIRED, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(planned_fall, leaves, FIELD_BOOL),
};
static const form fall_form = {FORM("a fall", planned_fall, fall_fields)};
static const field collapse_fields[] = {
    FIELD(collapse_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]; the whole map if left out"),
    FIELD(collapse_arguments, no_span, FIELD_BOOL, .help = "take every span as 0"),
    FIELD(collapse_arguments, falls, FIELD_LIST,
          .item = ITEM(planned_fall, FIELD_STRUCT, .form = &fall_form),
          .help = "what must fall, as cm-collapse --emit lists it"),
};
const commit_kind collapse_kind = {
    .name = "collapse",
    .form = &(const form){FORM("collapse", collapse_arguments, collapse_fields)},
    .apply = apply_collapse,
    .summary = "drop every layer that nothing holds",
    .example = "{kind: collapse, region: [0,0,8,8]}",
};

/* ---- Planning ---- */

/* Makes the commit that lists the falls in an edit. */
static cm_status make_plan(edit *edit, const cm_collapse_options *options, cm_commit **commit)
{
    planned_fall *falls = arena_zeroed(&edit->scratch, edit->falls.count, sizeof *falls);
    if (!falls)
        return fail_memory(edit->error);
    for (size_t i = 0; i < edit->falls.count; i++)
        falls[i] = plan_fall(edit->map, &edit->falls.items[i]);
    collapse_arguments arguments = {options->region, options->no_span, {falls, edit->falls.count}};
    TRY(commit_new(NULL, commit, edit->error));
    return commit_finish(
        commit_make(*commit, &collapse_kind, &arguments, &(*commit)->root, edit->error), commit);
}

cm_status cm_map_plan_collapse(const cm_map *map, const cm_collapse_options *options,
                               cm_commit **commit, cm_error *error)
{
    cm_collapse_options ours;
    cm_map *trial;
    edit edit;
    *commit = NULL;
    TRY(take_options(options, &ours, error));
    cm_region region = ours.region;
    TRY(map_take_region(map, &region, CM_REFUSED, error));
    TRY(map_copy(map, &trial, error));
    edit_begin(&edit, trial, NULL, error);
    cm_status status = drop_unheld(&edit, region, ours.no_span);
    if (status == CM_OK && edit.falls.count)
        status = make_plan(&edit, &ours, commit);
    (void)edit_end(&edit, CM_REFUSED); /* it was only a trial */
    cm_map_free(trial);
    return status;
}
