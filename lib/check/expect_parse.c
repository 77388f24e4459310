#include "check/expect_parse.h"
#include "base/files.h"
#include "base/number.h"
#include "map/walker.h"
#include "text/notation.h"
#include "text/walker_profile.h"

#include <math.h>

/* ---- Phrases: "some team:red", "at most 40m", "at least partial" ---- */

/* What follows `start`, in any letter case, and the spaces after it; NULL if it is not there. */
static const char *after(const char *text, const char *start)
{
    char head[32];
    size_t length = strlen(start);
    (void)snprintf(head, sizeof head, "%.*s", (int)length, text);
    return same_word(head, start) ? text + length + strspn(text + length, " ") : NULL;
}

static cm_status read_phrase(const reader *reader, const node *node, const char *wanted,
                             const char **text)
{
    if (node->kind != NODE_SCALAR)
        return fail_at(reader, node, "give %s, not %s", wanted, describe(node).text);
    return read_field(reader, node, &(field){.type = FIELD_NAME}, (void *)text);
}

static void classify(const char *text, group_spec *group)
{
    if ((group->name = after(text, "team:")))
        group->kind = GROUP_TEAM;
    else if ((group->name = after(text, "zone:")))
        group->kind = GROUP_ZONE;
    else if (same_word(text, "spawn:*"))
        group->kind = GROUP_SPAWNS;
    else if (same_word(text, "town:*"))
        group->kind = GROUP_TOWNS;
    else if (parse_region(text, &group->region))
        group->kind = GROUP_REGION;
    else
        group->name = text;
}

static cm_status read_group(const reader *reader, const node *node, void *value)
{
    group_spec *group = value;
    double number;
    TRY(read_phrase(reader, node, "a place, team:NAME or zone:NAME", &group->text));
    if (!node->quoted && parse_real(group->text, &number))
        return fail_at(reader, node,
                       "a comma within [] or {} ends a value: put quotes round a "
                       "place, as in \"3,4\"");
    const char *rest = after(group->text, "some ");
    group->some = rest != NULL;
    rest = rest ? rest : after(group->text, "every ");
    classify(rest ? rest : group->text, group);
    return CM_OK;
}

static cm_status read_route(const reader *reader, const node *node, void *value)
{
    bool wanted;
    TRY(read_field(reader, node, &(field){.key = "route", .type = FIELD_BOOL}, &wanted));
    *(expected_route *)value = wanted ? ROUTE_WANTED : ROUTE_UNWANTED;
    return CM_OK;
}

/* Each reads a limit at the start of `text`, and gives the rest; NULL if there is none. */
typedef const char *scan_limit_fn(const char *text, range_limit *limit);

static const char *scan_cost(const char *text, range_limit *limit)
{
    return scan_length(&text, limit) && limit->amount >= 0 ? text : NULL;
}

static const char *scan_sight(const char *text, range_limit *limit)
{
    const char *rest = NULL;
    for (cm_sight sight = 0; !rest && cm_sight_name(sight); sight++) {
        rest = after(text, cm_sight_name(sight));
        limit->amount = sight_rank(sight);
    }
    return rest;
}

static const char *scan_cover(const char *text, range_limit *limit)
{
    const char *rest = NULL;
    for (cm_cover cover = 0; !rest && cm_cover_name(cover); cover++) {
        rest = after(text, cm_cover_name(cover));
        limit->amount = cover;
    }
    return rest;
}

static bool parse_range(const char *text, scan_limit_fn *scan, expected_range *range)
{
    const char *rest;
    range->low = (range_limit){0, LENGTH_BARE};
    range->high = (range_limit){INFINITY, LENGTH_BARE};
    if ((rest = after(text, "at least "))) {
        rest = scan(rest, &range->low);
    } else if ((rest = after(text, "at most "))) {
        rest = scan(rest, &range->high);
    } else if ((rest = scan(text, &range->low))) {
        const char *second = after(rest, "to ");
        range->high = range->low;
        rest = second ? scan(second, &range->high) : rest;
        /* In "3 to 5in" the unit is of both. */
        if (range->low.unit == LENGTH_BARE)
            range->low.unit = range->high.unit;
    }
    return rest && !*rest;
}

static cm_status read_range(const reader *reader, const node *node, scan_limit_fn *scan,
                            const char *wanted, expected_range *range)
{
    TRY(read_phrase(reader, node, wanted, &range->text));
    if (!parse_range(range->text, scan, range))
        return fail_at(reader, node, "give %s, not '%s'", wanted, range->text);
    return CM_OK;
}

static cm_status read_cost(const reader *reader, const node *node, void *value)
{
    return read_range(reader, node, scan_cost,
                      "a length such as 12m, 'at most 7in', 'at least 5m' or '5m to 9m'", value);
}

/* A bare length is the most that is allowed. */
static cm_status read_spread(const reader *reader, const node *node, void *value)
{
    expected_range *range = value;
    range_limit only;
    TRY(read_cost(reader, node, range));
    const char *rest = scan_cost(range->text, &only);
    if (rest && !*rest)
        range->low.amount = 0;
    return CM_OK;
}

static cm_status read_sight(const reader *reader, const node *node, void *value)
{
    return read_range(reader, node, scan_sight,
                      "blocked, heavily_obscured, partial or clear, perhaps after 'at least' or "
                      "'at most'",
                      value);
}

static cm_status read_cover(const reader *reader, const node *node, void *value)
{
    return read_range(reader, node, scan_cover,
                      "none, light, partial, heavy or total, perhaps after 'at least' or "
                      "'at most'",
                      value);
}

/* ---- Profiles ---- */

static cm_status load_profile(const cm_files *host, const reader *reader, profile_text *profile)
{
    const char *path = file_path(host, reader->arena, reader->name, profile->file.text);
    cm_buffer text = {0};
    cm_walker *walker = NULL;
    if (!path)
        return fail_memory(reader->error);
    cm_status status = file_read_ordinary(host, path, &text, reader->error);
    if (status == CM_OK)
        status = walker_parse((length_scale){.awaited = true}, text.bytes, text.size, path, NULL,
                              &walker, reader->error);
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
    if (node->kind == NODE_SCALAR)
        return read_field(reader, node, &(field){.type = FIELD_WORD}, &profile->file);
    length_scale scale = {.awaited = true};
    TRY(read_form(&(struct reader){reader->name, reader->arena, reader->error, &scale}, node,
                  &walker_patch_form, &checked));
    TRY(read_field(reader, node, &(field){.type = FIELD_JSON}, (void *)&profile->text));
    profile->size = strlen(profile->text);
    return CM_OK;
}

/* ---- Expectations ---- */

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

#define READ_BY(function) FIELD_CUSTOM, .custom = (&(const custom_field){function, NULL})
#define GROUPS .flags = REQUIRED, .item = ITEM(group_spec, READ_BY(read_group))

static const field expectation_fields[] = {
    FIELD(expectation, name, FIELD_TEXT),
    FIELD(expectation, from, FIELD_LIST, GROUPS),
    FIELD(expectation, to, FIELD_LIST, GROUPS),
    FIELD(expectation, route, READ_BY(read_route)),
    FIELD(expectation, cost, READ_BY(read_cost)),
    FIELD(expectation, spread, READ_BY(read_spread)),
    FIELD(expectation, sight, READ_BY(read_sight)),
    FIELD(expectation, cover, READ_BY(read_cover)),
    FIELD(expectation, peek, FIELD_BOOL),
    FIELD(expectation, profile, READ_BY(read_profile)),
};

static const form expectation_form = {FORM("an expectation", expectation, expectation_fields),
                                      .check = check_expectation};

static cm_status read_expectation(void *context, const reader *reader, const node *node)
{
    cm_expectations *all = context;
    expectation one;
    TRY(read_form(reader, node, &expectation_form, &one));
    if (one.profile.file.text)
        TRY(error_at(reader, &one.profile.file, load_profile(all->host, reader, &one.profile)));
    one.line = node->line;
    if (!vec_push(&all->list, one) ||
        (one.profile.path && !vec_push(&all->files, one.profile.path)))
        return fail_memory(reader->error);
    return CM_OK;
}

static cm_status parse_expectations(const cm_files *host, const char *text, size_t size,
                                    const char *name, cm_expectations **parsed, cm_error *error)
{
    cm_expectations *all = cm_calloc(1, sizeof *all);
    if (all) {
        all->name = arena_text(&all->arena, name ? name : "expectations");
        all->host = host;
    }
    cm_status status = all && all->name
                           ? read_values(&(reader){all->name, &all->arena, .error = error}, text,
                                         size, ": there are no expectations", read_expectation, all)
                           : fail_memory(error);
    if (status != CM_OK)
        cm_expectations_free(all);
    *parsed = status == CM_OK ? all : NULL;
    return status;
}

cm_status cm_expectations_parse(const char *text, size_t size, const char *name,
                                cm_expectations **parsed, cm_error *error)
{
    return parse_expectations(NULL, text, size, name, parsed, error);
}

cm_status cm_expectations_load_from(const cm_files *files, const char *path,
                                    cm_expectations **loaded, cm_error *error)
{
    loaded_file file;
    *loaded = NULL;
    cm_status status = file_load(files, path, &file, error);
    if (status == CM_OK)
        status =
            parse_expectations(files, file.text.bytes, file.text.size, file.path, loaded, error);
    loaded_file_free(&file);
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
    cm_free(expectations->list.items);
    cm_free((void *)expectations->files.items);
    arena_free(&expectations->arena);
    cm_free(expectations);
}
