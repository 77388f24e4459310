/* The commit that drops all that nothing holds, and the calls that list or plan that. */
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
    loose_parts loose = {0};
    TRY(take_options(options, &ours, error));
    TRY(map_take_region(map, &ours.region, CM_REFUSED, error));
    cm_status status = find_unheld(map, ours.region, ours.no_span, &loose, error);
    for (size_t i = 0; status == CM_OK && i < loose.layers.count; i++)
        visit(context, key_surface(loose.layers.items[i]));
    loose_parts_free(&loose);
    return status;
}

/* ---- The collapse commit ---- */

typedef struct planned_fall {
    int32_t x, z, layer;
    word type;
    double drop;
    bool leaves;
} planned_fall;

typedef struct planned_piece {
    int32_t x, z, piece;
    word type;
} planned_piece;

typedef struct collapse_arguments {
    cm_region region;
    bool no_span;
    LIST_OF(planned_fall) falls;
    LIST_OF(planned_piece) pieces;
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

/* Brings down all that is not held in the region of a commit, and lists that in it. */
static cm_status drop_unheld(edit *edit, collapse_arguments *done)
{
    loose_parts loose = {0};
    cm_status status = find_unheld(edit->map, done->region, done->no_span, &loose, edit->error);
    planned_piece *gone =
        loose.pieces.count ? arena_zeroed(&edit->scratch, loose.pieces.count, sizeof *gone) : NULL;
    if (status == CM_OK && loose.pieces.count && !gone)
        status = fail_memory(edit->error);
    for (size_t i = 0; gone && i < loose.pieces.count; i++) {
        cm_surface at = key_surface(loose.pieces.items[i]);
        gone[i] = (planned_piece){
            at.x,
            at.z,
            at.layer,
            {.text = piece_with_key(edit->map, loose.pieces.items[i]).material->name}};
    }
    done->pieces.items = gone;
    done->pieces.count = loose.pieces.count;
    if (status == CM_OK)
        status = bring_down(edit, &loose);
    loose_parts_free(&loose);
    return status;
}

static cm_status check_pieces(edit *edit, const collapse_arguments *plan,
                              const collapse_arguments *done)
{
    if (plan->pieces.count != done->pieces.count)
        return refuse(edit, "'pieces' lists %zu, but on this map %zu would be destroyed",
                      plan->pieces.count, done->pieces.count);
    for (size_t i = 0; i < done->pieces.count; i++) {
        planned_piece said = plan->pieces.items[i], is = done->pieces.items[i];
        const cm_material *material;
        TRY(read_material(&edit->reader, edit->map, &said.type, &material));
        if (said.x != is.x || said.z != is.z || said.piece != is.piece ||
            !same_text(material->name, is.type.text))
            return refuse(
                edit, "column %d,%d, piece %d: it would be destroyed, and 'pieces' does not say so",
                is.x, is.z, is.piece);
    }
    return CM_OK;
}

static cm_status check_falls(edit *edit, const collapse_arguments *collapse)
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
    collapse_arguments done = {collapse->region,
                               .no_span = collapse->no_span || edit->options.no_span};
    TRY(map_take_region(edit->map, &done.region, CM_REFUSED, edit->error));
    TRY(edit_settle(edit)); /* what came before it in a batch */
    edit_count_scan(edit, done.region);
    TRY(drop_unheld(edit, &done));
    if (collapse->falls.count || collapse->pieces.count) {
        TRY(check_falls(edit, collapse));
        TRY(check_pieces(edit, collapse, &done));
    }
    /* A sinking solid can squeeze out a fluid on which another lay, so look again. */
    while (edit->falls.count) {
        done.region = (cm_region){0};
        for (const fall *fall = edit->falls.items; fall < vec_end(&edit->falls); fall++)
            done.region = region_union(done.region, (cm_region){fall->x, fall->z, 1, 1});
        TRY(edit_settle(edit));
        TRY(drop_unheld(edit, &done));
    }
    return edit->has_collapsed ? edit_settle(edit) : CM_OK;
}

static const field fall_fields[] = {
    FIELD(planned_fall, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_fall, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_fall, layer, FIELD_INT, REQUIRED, .max = CM_MAX_LAYERS),
    FIELD(planned_fall, type, FIELD_WORD, REQUIRED),
    FIELD(planned_fall, drop, FIELD_REAL, REQUIRED | IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(planned_fall, leaves, FIELD_BOOL),
};
static const form fall_form = {FORM("a fall", planned_fall, fall_fields)};
static const field planned_piece_fields[] = {
    FIELD(planned_piece, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_piece, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(planned_piece, piece, FIELD_INT, REQUIRED, .max = CM_MAX_PIECES),
    FIELD(planned_piece, type, FIELD_WORD, REQUIRED),
};
static const form planned_piece_form = {FORM("a piece", planned_piece, planned_piece_fields)};
static const field collapse_fields[] = {
    FIELD(collapse_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]; the whole map if left out"),
    FIELD(collapse_arguments, no_span, FIELD_BOOL, .help = "take every span as 0"),
    FIELD(collapse_arguments, falls, FIELD_LIST,
          .item = ITEM(planned_fall, FIELD_STRUCT, .form = &fall_form),
          .help = "what must fall, as a planned collapse lists it"),
    FIELD(collapse_arguments, pieces, FIELD_LIST,
          .item = ITEM(planned_piece, FIELD_STRUCT, .form = &planned_piece_form),
          .help = "and which pieces of panels must go"),
};
const commit_kind collapse_kind = {
    .name = "collapse",
    .form = &(const form){FORM("collapse", collapse_arguments, collapse_fields)},
    .apply = apply_collapse,
    .summary = "bring down every layer and panel that nothing holds",
    .example = "{kind: collapse, region: [0,0,8,8]}",
};

/* ---- Planning ---- */

/* Makes the commit that lists the falls in an edit. */
static cm_status make_plan(edit *edit, collapse_arguments arguments, cm_commit **commit)
{
    planned_fall *falls = arena_zeroed(&edit->scratch, edit->falls.count + 1, sizeof *falls);
    if (!falls)
        return fail_memory(edit->error);
    for (size_t i = 0; i < edit->falls.count; i++)
        falls[i] = plan_fall(edit->map, &edit->falls.items[i]);
    arguments.falls.items = falls;
    arguments.falls.count = edit->falls.count;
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
    collapse_arguments plan = {ours.region, .no_span = ours.no_span};
    TRY(map_take_region(map, &plan.region, CM_REFUSED, error));
    TRY(map_copy(map, &trial, error));
    edit_begin(&edit, trial, NULL, error);
    cm_status status = drop_unheld(&edit, &plan);
    plan.region = ours.region;
    if (status == CM_OK && edit.has_collapsed)
        status = make_plan(&edit, plan, commit);
    (void)edit_end(&edit, CM_REFUSED); /* it was only a trial */
    cm_map_free(trial);
    return status;
}
