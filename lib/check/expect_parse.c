/* Reads a file of expectations. */
#include "check/expect_parse.h"
#include "base/in.h"
#include "map/walker.h"
#include "text/read.h"

#include <stdlib.h>

/* The file is looked for beside the one that names it. */
static cm_status load_profile(const reader *reader, const char *name, profile_text *profile)
{
    const char *slash = *name == '/' ? NULL : strrchr(reader->name, '/');
    int folder = slash ? (int)(slash + 1 - reader->name) : 0;
    size_t size = (size_t)folder + strlen(name) + 1;
    char *path = arena_zeroed(reader->arena, size, 1);
    cm_buffer text = {0};
    cm_walker *walker = NULL;
    if (!path)
        return fail_memory(reader->error);
    (void)snprintf(path, size, "%.*s%s", folder, reader->name, name);
    cm_status status = read_file(path, &text, reader->error);
    if (status == CM_OK)
        status = cm_walker_parse(text.bytes, text.size, path, NULL, &walker, reader->error);
    profile->size = text.size;
    profile->path = path;
    if (status == CM_OK && !(profile->text = arena_copy(reader->arena, text.bytes, text.size)))
        status = fail_memory(reader->error);
    cm_walker_free(walker);
    cm_buffer_free(&text);
    return status;
}

static cm_status read_profile(const reader *reader, const node *node, void *value)
{
    profile_text *profile = value;
    walker_patch checked;
    if (node->kind == NODE_SCALAR) {
        cm_status status = load_profile(reader, node->text, profile);
        if (status != CM_OK)
            blame(reader, node->line, node->column);
        return status;
    }
    TRY(read_form(reader, node, &walker_patch_form, &checked));
    TRY(read_field(reader, node, &(field){.type = FIELD_JSON}, (void *)&profile->text));
    profile->size = strlen(profile->text);
    return CM_OK;
}

static const custom_field profile_field = {read_profile, NULL};

static const char *check_expectation(const void *value)
{
    const expectation *it = value;
    bool costs = it->cost.text || it->spread.text, looks = it->sight.text || it->cover.text;
    if (!it->from.count || !it->to.count)
        return "'from' and 'to' each need a place";
    if (!it->route && !costs && !looks)
        return "an expectation needs 'route', 'cost', 'spread', 'sight' or 'cover'";
    if (it->route == ROUTE_UNWANTED && costs)
        return "where there is no route there is no 'cost' or 'spread'";
    if (it->spread.text && (looks || it->cost.text))
        return "'spread' needs an expectation of its own";
    return it->peek && !looks ? "'peek' goes with 'sight' or 'cover'" : NULL;
}

#define GROUPS .flags = REQUIRED, .item = ITEM(group_spec, FIELD_CUSTOM, .custom = &group_field)

static const field expectation_fields[] = {
    FIELD(expectation, name, FIELD_TEXT),
    FIELD(expectation, from, FIELD_LIST, GROUPS),
    FIELD(expectation, to, FIELD_LIST, GROUPS),
    FIELD(expectation, route, FIELD_CUSTOM, .custom = &route_field),
    FIELD(expectation, cost, FIELD_CUSTOM, .custom = &cost_field),
    FIELD(expectation, spread, FIELD_CUSTOM, .custom = &spread_field),
    FIELD(expectation, sight, FIELD_CUSTOM, .custom = &sight_field),
    FIELD(expectation, cover, FIELD_CUSTOM, .custom = &cover_field),
    FIELD(expectation, peek, FIELD_BOOL),
    FIELD(expectation, profile, FIELD_CUSTOM, .custom = &profile_field),
};

static const form expectation_form = {FORM("an expectation", expectation, expectation_fields),
                                      .check = check_expectation};

static cm_status read_expectations(cm_expectations *all, document *document, cm_error *error)
{
    reader reader = {all->name, &all->arena, error};
    const node *node;
    TRY(document_next(document, &node, error));
    if (!node)
        return fail(error, CM_INVALID, "%s: there are no expectations", all->name);
    while (node) {
        expectation one;
        TRY(read_form(&reader, node, &expectation_form, &one));
        one.line = node->line;
        if (!vec_push(&all->list, one) ||
            (one.profile.path && !vec_push(&all->files, one.profile.path)))
            return fail_memory(error);
        TRY(document_next(document, &node, error));
    }
    return CM_OK;
}

cm_status cm_expectations_parse(const char *text, size_t size, const char *name,
                                cm_expectations **parsed, cm_error *error)
{
    cm_expectations *all = calloc(1, sizeof *all);
    document *document = NULL;
    if (all)
        all->name = arena_text(&all->arena, name ? name : "expectations");
    cm_status status = all && all->name ? document_open(text, size, all->name, &document, error)
                                        : fail_memory(error);
    if (status == CM_OK) {
        status = read_expectations(all, document, error);
        document_close(document);
    }
    if (status != CM_OK)
        cm_expectations_free(all);
    *parsed = status == CM_OK ? all : NULL;
    return status;
}

const char *cm_expectations_file(const cm_expectations *expectations, size_t index)
{
    return index < expectations->files.count ? expectations->files.items[index] : NULL;
}

void cm_expectations_free(cm_expectations *expectations)
{
    if (!expectations)
        return;
    free(expectations->list.items);
    free((void *)expectations->files.items);
    arena_free(&expectations->arena);
    free(expectations);
}
