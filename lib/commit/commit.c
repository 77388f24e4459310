/* Commits as values: reading, making and writing them. */
#include "commit/commit.h"
#include "text/read_scalar.h"
#include "text/write.h"

static cm_status read_commit(const reader *reader, const node *given, void *value)
{
    commit *commit = value;
    const node *kind = node_find(given, "kind");
    if (given->kind != NODE_MAPPING)
        return fail_at(reader, given, "a commit is written {kind: ..., ...}, not as %s",
                       describe(given).text);
    if (!kind || kind->kind != NODE_SCALAR)
        return fail_at(reader, given,
                       "a commit needs a 'kind', with a space after its colon (cm-commit --help "
                       "kinds lists them)");
    if (commit_kind_named(kind->text, &commit->kind, reader->error) != CM_OK) {
        blame(reader, kind->line, kind->column);
        return CM_INVALID;
    }
    void *arguments = arena_zeroed(reader->arena, 1, commit->kind->form->size);
    if (!arguments)
        return fail_memory(reader->error);
    commit->arguments = arguments;
    commit->line = given->line;
    commit->column = given->column;
    return read_form_except(reader, given, commit->kind->form, "kind", arguments);
}

static void write_commit(writer *writer, const void *value)
{
    const commit *commit = value;
    write_open(writer, '{');
    write_key(writer, "kind");
    write_string(writer, commit->kind->name);
    write_members(writer, commit->kind->form, commit->arguments);
    write_close(writer, '}');
}

const custom_field commit_field = {read_commit, write_commit};

cm_status commit_new(const char *name, cm_commit **commit, cm_error *error)
{
    arena arena = {0};
    const char *copy = arena_text(&arena, name ? name : "");
    *commit = copy ? arena_zeroed(&arena, 1, sizeof **commit) : NULL;
    if (!*commit) {
        arena_free(&arena);
        return fail_memory(error);
    }
    **commit = (cm_commit){.arena = arena, .name = name ? copy : NULL};
    return CM_OK;
}

void cm_commit_free(cm_commit *commit)
{
    if (commit) {
        arena arena = commit->arena; /* the commit lives in its own arena */
        arena_free(&arena);
    }
}

cm_status commit_make(cm_commit *owner, const commit_kind *kind, const void *arguments,
                      commit *made, cm_error *error)
{
    void *copy = arena_zeroed(&owner->arena, 1, form_measure(kind->form, arguments));
    if (!copy)
        return fail_memory(error);
    form_copy(kind->form, arguments, copy);
    *made = (commit){.kind = kind, .arguments = copy};
    return CM_OK;
}

cm_status commit_from_node(const node *given, const char *name, cm_commit **commit, cm_error *error)
{
    TRY(commit_new(name, commit, error));
    cm_status status =
        read_commit(&(reader){name, &(*commit)->arena, error}, given, &(*commit)->root);
    if (status != CM_OK) {
        cm_commit_free(*commit);
        *commit = NULL;
    }
    return status;
}

cm_status cm_commit_parse(const char *text, cm_commit **commit, cm_error *error)
{
    document *document;
    const node *root;
    *commit = NULL;
    TRY(document_open(text, strlen(text), "commit", &document, error));
    cm_status status = document_only(document, &root, error);
    if (status == CM_OK)
        status = commit_from_node(root, "commit", commit, error);
    document_close(document);
    return status;
}

cm_status cm_commit_write(const cm_commit *commit, cm_sink sink, cm_error *error)
{
    writer writer;
    writer_start(&writer, sink, false);
    write_commit(&writer, &commit->root);
    write_newline(&writer);
    return out_finish(&writer.out, error);
}
