/* Waivers: findings that a designer means to keep. */
#include "check/linter.h"
#include "text/notation.h"

static const char *const lint_names[] = {"bad-spawn", "unreachable", "sealed-room",
                                         "trap",      "unheld",      NULL};

typedef struct waiver {
    cm_lint lint;
    place at;         /* or PLACE_NONE */
    cm_region region; /* or all zero */
    const char *reason;
    const char *origin; /* for messages: the text of a short one, or else its file */
    uint32_t line;      /* 0 for a short one */
} waiver;

struct cm_waivers {
    VEC(waiver) list;
    arena arena;
};

static const char *check_waiver(const void *value)
{
    const waiver *waiver = value;
    return waiver->at.kind != PLACE_NONE && waiver->region.width
               ? "a waiver takes 'at' or 'region', not both"
               : NULL;
}

static const field waiver_fields[] = {
    FIELD(waiver, lint, FIELD_ENUM, .flags = REQUIRED, .names = lint_names),
    FIELD(waiver, at, FIELD_CUSTOM, .custom = &place_field),
    FIELD(waiver, region, FIELD_STRUCT, .form = &region_form),
    FIELD(waiver, reason, FIELD_TEXT, .flags = REQUIRED),
};

static const form waiver_form = {FORM("a waiver", waiver, waiver_fields), .check = check_waiver};

const char *cm_lint_name(cm_lint lint)
{
    return (size_t)lint < COUNT_OF(lint_names) ? lint_names[lint] : NULL;
}

cm_status cm_waivers_new(cm_waivers **waivers, cm_error *error)
{
    *waivers = cm_calloc(1, sizeof **waivers);
    return *waivers ? CM_OK : fail_memory(error);
}

void cm_waivers_free(cm_waivers *waivers)
{
    if (!waivers)
        return;
    cm_free(waivers->list.items);
    arena_free(&waivers->arena);
    cm_free(waivers);
}

/* ---- Reading ---- */

static cm_status read_waiver(void *context, const reader *reader, const node *node)
{
    cm_waivers *waivers = context;
    waiver waiver;
    TRY(read_form(reader, node, &waiver_form, &waiver));
    waiver.origin = reader->name;
    waiver.line = node->line;
    return vec_push(&waivers->list, waiver) ? CM_OK : fail_memory(reader->error);
}

cm_status cm_waivers_add(cm_waivers *waivers, const char *text, size_t size, const char *name,
                         cm_error *error)
{
    reader reader = {arena_text(&waivers->arena, name ? name : "waivers"), &waivers->arena,
                     .error = error};
    size_t before = waivers->list.count;
    if (!reader.name)
        return fail_memory(error);
    cm_status status = read_values(&reader, text, size, NULL, read_waiver, waivers);
    if (status != CM_OK)
        waivers->list.count = before;
    return status;
}

static cm_status parse_lint(const char *name, cm_lint *lint, cm_error *error)
{
    guess guess = {.typed = name};
    for (*lint = 0; lint_names[*lint]; ++*lint) {
        if (same_word(name, lint_names[*lint]))
            return CM_OK;
        guess_offer(&guess, lint_names[*lint]);
    }
    return fail(error, CM_INVALID, "unknown lint '%s'%s", name, guess_hint(&guess));
}

/* Ends `text` at its first `mark`, and gives the rest; NULL if it has none. */
static char *split(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (found)
        *found++ = '\0';
    return found;
}

/* The same at the first space, unless that is in a place in quotes, which are taken out. */
static char *split_reason(char *text)
{
    char *open = text + strcspn(text, "= ");
    char *close = *open == '=' && *++open && strchr("\"'", *open) ? strchr(open + 1, *open) : NULL;
    if (!close)
        return split(text, ' ');
    memmove(close, close + 1, strlen(close));
    memmove(open, open + 1, strlen(open));
    return split(close - 1, ' ');
}

cm_status cm_waivers_add_short(cm_waivers *waivers, const char *text, cm_error *error)
{
    char *lint = arena_text(&waivers->arena, text);
    if (!lint)
        return fail_memory(error);
    const char *reason = split_reason(lint);
    waiver waiver = {.reason = reason ? reason : "", .origin = arena_text(&waivers->arena, lint)};
    const char *where = split(lint, '=');
    TRY(parse_lint(lint, &waiver.lint, error));
    TRY(field_check(&waiver_fields[COUNT_OF(waiver_fields) - 1], &waiver.reason, error));
    if (where && !parse_region(where, &waiver.region))
        TRY(place_parse(where, &waiver.at, error));
    return waiver.origin && vec_push(&waivers->list, waiver) ? CM_OK : fail_memory(error);
}

/* ---- Applying ---- */

static size_t waiver_count(const cm_waivers *waivers)
{
    return waivers ? waivers->list.count : 0;
}

/* How many surfaces a place names, from `*top` down. A bare X,Z stands for its whole column. */
static int32_t surfaces_named(const cm_map *map, const place *place, cm_surface *top)
{
    if (place->kind == PLACE_NONE || place_locate(map, place, CM_INVALID, top, NULL) != CM_OK)
        return 0;
    return place->kind == PLACE_COLUMN ? top->layer + 1 : 1;
}

cm_status prepare_waivers(linter *linter)
{
    for (size_t number = 0; number < waiver_count(linter->waivers); number++) {
        const waiver *waiver = &linter->waivers->list.items[number];
        cm_surface at;
        for (int32_t left = surfaces_named(linter->map, &waiver->at, &at); left--; at.layer--)
            if (!keymap_put(&linter->waived_at, lint_key(waiver->lint, at), NO_INDEX))
                return fail_memory(linter->error);
    }
    linter->used = cm_calloc(waiver_count(linter->waivers) + 1, sizeof *linter->used);
    return linter->used ? CM_OK : fail_memory(linter->error);
}

static void waive(linter *linter, size_t number, cm_finding *finding)
{
    linter->used[number] = true;
    if (!finding->waived)
        finding->waived = linter->waivers->list.items[number].reason;
}

void apply_waivers(linter *linter)
{
    for (size_t number = 0; number < waiver_count(linter->waivers); number++) {
        const waiver *waiver = &linter->waivers->list.items[number];
        cm_surface at;
        for (int32_t left = surfaces_named(linter->map, &waiver->at, &at); left--; at.layer--) {
            size_t index = keymap_get(&linter->waived_at, lint_key(waiver->lint, at));
            if (index != NO_INDEX)
                waive(linter, number, &linter->findings.items[index]);
        }
        for (size_t i = 0; waiver->at.kind == PLACE_NONE && i < linter->findings.count; i++) {
            cm_finding *finding = &linter->findings.items[i];
            if (finding->lint == waiver->lint &&
                (!waiver->region.width ||
                 region_holds(waiver->region, finding->at.x, finding->at.z)))
                waive(linter, number, finding);
        }
    }
}

void report_unused_waivers(const linter *linter, cm_notice_fn *notice, void *context)
{
    for (size_t number = 0; number < waiver_count(linter->waivers); number++) {
        const waiver *waiver = &linter->waivers->list.items[number];
        if (linter->used[number])
            continue;
        if (waiver->line)
            notify(notice, context, "%s:%u: this waiver of %s matches nothing", waiver->origin,
                   waiver->line, lint_names[waiver->lint]);
        else
            notify(notice, context, "the waiver '%s' matches nothing", waiver->origin);
    }
}
