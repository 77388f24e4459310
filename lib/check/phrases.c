/* The phrases of an expectation: "some team:red", "at most 40m", "at least partial". */
#include "base/number.h"
#include "check/expect_parse.h"
#include "check/run_lints.h"
#include "text/notation.h"

#include <math.h>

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

static const char *scan_length(const char *text, range_limit *limit)
{
    if (!scan_real(&text, &limit->value) || limit->value < 0)
        return NULL;
    const char *inches = after(text, "in"), *metres = after(text, "m");
    limit->inches = inches != NULL;
    return inches ? inches : metres ? metres : text;
}

static const char *scan_sight(const char *text, range_limit *limit)
{
    const char *rest = NULL;
    for (cm_sight sight = 0; !rest && cm_sight_name(sight); sight++) {
        rest = after(text, cm_sight_name(sight));
        limit->value = sight_rank(sight);
    }
    return rest;
}

static const char *scan_cover(const char *text, range_limit *limit)
{
    const char *rest = NULL;
    for (cm_cover cover = 0; !rest && cm_cover_name(cover); cover++) {
        rest = after(text, cm_cover_name(cover));
        limit->value = cover;
    }
    return rest;
}

static bool parse_range(const char *text, scan_limit_fn *scan, expected_range *range)
{
    const char *rest;
    range->low = (range_limit){0, false};
    range->high = (range_limit){INFINITY, false};
    if ((rest = after(text, "at least "))) {
        rest = scan(rest, &range->low);
    } else if ((rest = after(text, "at most "))) {
        rest = scan(rest, &range->high);
    } else if ((rest = scan(text, &range->low))) {
        const char *second = after(rest, "to ");
        range->high = range->low;
        rest = second ? scan(second, &range->high) : rest;
        /* In "3 to 5in" the unit is of both. */
        range->low.inches |= range->high.inches && !strpbrk(text, "mM");
    }
    if (range->low.inches == range->high.inches && range->low.value > range->high.value)
        *range = (struct expected_range){range->text, range->high, range->low};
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
    return read_range(reader, node, scan_length,
                      "a length such as 12m, 'at most 7in', 'at least 5m' or '5m to 9m'", value);
}

/* A bare length is the most that is allowed. */
static cm_status read_spread(const reader *reader, const node *node, void *value)
{
    expected_range *range = value;
    range_limit only;
    TRY(read_cost(reader, node, range));
    const char *rest = scan_length(range->text, &only);
    if (rest && !*rest)
        range->low.value = 0;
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

const custom_field group_field = {read_group, NULL}, route_field = {read_route, NULL},
                   cost_field = {read_cost, NULL}, spread_field = {read_spread, NULL},
                   sight_field = {read_sight, NULL}, cover_field = {read_cover, NULL};
