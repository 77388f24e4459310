#include "commit/kinds.h"
#include "base/words.h"
#include "text/read.h"
#include "text/write.h"

static const commit_kind *const kinds[] = {
    &set_layer_kind,
    &remove_layer_kind,
    &resize_layer_kind,
    &retype_layer_kind,
    &split_layer_kind,
    &set_material_kind,
    &set_spawn_kind,
    &remove_spawn_kind,
    &set_rules_kind,
    &set_zone_kind,
    &remove_zone_kind,
    &set_panel_kind,
    &remove_panel_kind,
    &set_aperture_kind,
    &remove_aperture_kind,
    &set_link_kind,
    &remove_link_kind,
    &place_unit_kind,
    &move_unit_kind,
    &push_unit_kind,
    &use_action_kind,
    &drop_object_kind,
    &remove_token_kind,
    &apply_status_kind,
    &remove_status_kind,
    &set_detection_kind,
    &make_noise_kind,
    &set_light_kind,
    &remove_light_kind,
    &field_event_kind,
    &wait_kind,
    &end_match_kind,
    &collapse_kind,
    &apply_damage_kind,
    &crater_kind,
    &heal_kind,
    &set_improvement_kind,
    &remove_improvement_kind,
    &pillage_improvement_kind,
    &batch_kind,
    &restore_kind,
    &undo_kind,
    &redo_kind,
};

const char *cm_commit_kind_name(size_t index)
{
    return index < COUNT_OF(kinds) ? kinds[index]->name : NULL;
}

static cm_status commit_kind_named(const char *name, const commit_kind **kind, cm_error *error)
{
    guess guess = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i];
        if (same_word(name, kinds[i]->name) ||
            (kinds[i]->alias && same_word(name, kinds[i]->alias)))
            return CM_OK;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        guess_offer(&guess, kinds[i]->name);
    return fail(error, CM_INVALID, "unknown kind of commit '%s'%s", name, guess_hint(&guess));
}

/* ---- Reading and writing ---- */

static cm_status read_commit(const reader *reader, const node *given, void *value)
{
    commit *commit = value;
    const node *kind = node_find(given, "kind");
    if (given->kind != NODE_MAPPING)
        return fail_at(reader, given, "a commit is written {kind: ..., ...}, not as %s",
                       describe(given).text);
    if (!kind || kind->kind != NODE_SCALAR)
        return fail_at(reader, given, "a commit needs a 'kind'%s",
                       given->column ? ", with a space after its colon" : "");
    TRY(error_at(reader, kind, commit_kind_named(kind->text, &commit->kind, reader->error)));
    void *arguments = arena_zeroed(reader->arena, 1, commit->kind->form->size);
    if (!arguments)
        return fail_memory(reader->error);
    *commit = (struct commit){commit->kind, arguments, given->line, .column = given->column};
    length_scale awaited = {.awaited = true};
    struct reader own = *reader;
    if (!own.scale || own.scale->awaited)
        own.scale = &awaited;
    TRY(read_form_except(&own, given, commit->kind->form, "kind", arguments));
    if (awaited.was_needed && !(commit->unscaled = node_copy(reader->arena, given)))
        return fail_memory(reader->error);
    return CM_OK;
}

static void write_commit(writer *writer, const void *value)
{
    const commit *commit = value;
    if (commit->unscaled) {
        write_node(writer, NULL, commit->unscaled);
        return;
    }
    write_open(writer, '{');
    put_text(writer, "kind", commit->kind->name);
    write_members(writer, commit->kind->form, commit->arguments);
    write_close(writer, '}');
}

const custom_field commit_field = {read_commit, write_commit};

cm_status commit_from_node(const node *given, const char *name, cm_commit **commit, cm_error *error)
{
    TRY(commit_new(name, commit, error));
    return commit_finish(
        read_commit(&(reader){name, &(*commit)->arena, .error = error}, given, &(*commit)->root),
        commit);
}

cm_status read_commit_text(const reader *reader, const char *text, commit *commit)
{
    document *document;
    const node *root;
    TRY(document_open(text, strlen(text), reader->name, &document, reader->error));
    cm_status status = document_only(document, &root, reader->error);
    if (status == CM_OK)
        status = read_commit(reader, root, commit);
    document_close(document);
    return status;
}

cm_status commit_parse(const char *text, length_scale *scale, cm_commit **commit, cm_error *error)
{
    TRY(commit_new("commit", commit, error));
    reader reader = {"commit", &(*commit)->arena, error, scale};
    return commit_finish(read_commit_text(&reader, text, &(*commit)->root), commit);
}

cm_status cm_commit_parse(const char *text, cm_commit **commit, cm_error *error)
{
    return commit_parse(text, NULL, commit, error);
}

cm_status cm_commit_write(const cm_commit *commit, cm_sink sink, cm_error *error)
{
    writer writer;
    writer_start(&writer, sink, false);
    write_commit(&writer, &commit->root);
    write_newline(&writer);
    return out_finish(&writer.out, error);
}

/* ---- Nesting ---- */

static cm_status apply_batch(struct edit *edit, const void *arguments)
{
    return commit_run_all(edit, &((const batch_arguments *)arguments)->commits);
}

static const field batch_fields[] = {
    FIELD(batch_arguments, commits, FIELD_LIST, REQUIRED,
          .item = ITEM(commit, FIELD_CUSTOM, .custom = &commit_field), .help = "a list of commits"),
};

const commit_kind batch_kind = {
    .name = "batch",
    .form = &(const form){FORM("batch", batch_arguments, batch_fields)},
    .apply = apply_batch,
    .summary = "apply several commits as one, or none of them",
    .example = "{kind: batch, commits: [{kind: remove_layer, region: [0,0,1,1]}]}",
};

static cm_status visit_field(const field *field, const void *value, commit_visitor *visit,
                             void *context)
{
    if (field->custom == &commit_field)
        return visit_commits(value, visit, context);
    for (size_t i = 0; field->type == FIELD_STRUCT && i < field->form->count; i++) {
        const struct field *member = &field->form->fields[i];
        TRY(visit_field(member, field_in(member, value), visit, context));
    }
    any_list list = field->type == FIELD_LIST ? list_of(value) : (any_list){0};
    for (size_t i = 0; i < list.count; i++)
        TRY(visit_field(field->item, list_item(field, &list, i), visit, context));
    return CM_OK;
}

cm_status visit_commits(const commit *root, commit_visitor *visit, void *context)
{
    TRY(visit(context, root));
    return visit_field(&(field){.type = FIELD_STRUCT, .form = root->kind->form}, root->arguments,
                       visit, context);
}

/* ---- Help ---- */

static void list_fields(out *out, const form *form, int indent)
{
    enum {
        HELP_COLUMN = 20
    };
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        if (field->flags & INLINE) {
            list_fields(out, field->form, indent);
        } else if (field->help) {
            out_format(out, "%*s%c%-*s%s\n", indent, "", field->flags & REQUIRED ? '*' : ' ',
                       HELP_COLUMN - indent, field->key, field->help);
            if (field->type == FIELD_STRUCT && !field->form->is_switch)
                list_fields(out, field->form, indent + 2);
        }
    }
}

cm_status cm_commit_help(const char *kind, cm_sink sink, cm_error *error)
{
    const commit_kind *found;
    out out;
    TRY(commit_kind_named(kind, &found, error));
    out_start(&out, sink);
    out_format(&out, "%s: %s\n", found->name, found->summary);
    if (found->form->count)
        out_text(&out, "\nKeys (* required):\n");
    list_fields(&out, found->form, 1);
    out_format(&out, "\nExample:\n  %s\n", found->example);
    return out_finish(&out, error);
}
