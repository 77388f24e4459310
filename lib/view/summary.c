/* The lines above a plan that tell of what is not drawn. */
#include "map/clock.h"
#include "map/token.h"
#include "text/write.h"
#include "view/captions.h"

enum {
    EVENTS_NAMED = 8
};

/* Keeps what fits of some text. */
typedef struct phrase {
    char text[LONGEST_PHRASE / 2];
    size_t size;
} phrase;

static int add_to_phrase(void *context, const void *bytes, size_t size)
{
    phrase *phrase = context;
    size_t room = sizeof phrase->text - sizeof "..." - phrase->size, kept = MIN(size, room);
    memcpy(phrase->text + phrase->size, bytes, kept);
    phrase->size += kept;
    if (kept < size)
        memcpy(phrase->text + phrase->size, "...", sizeof "...");
    return 0;
}

/* As people write it, without the quotes, and with spaces to break lines at. */
static void print_json(const char *json, sheet *sheet)
{
    phrase plain = {0};
    for (const char *at = json; *at; at++) {
        if (*at != '"')
            (void)add_to_phrase(&plain, at, 1);
        if ((*at == ':' && at > json && at[-1] == '"') || (*at == ',' && at[1] == '"'))
            (void)add_to_phrase(&plain, " ", 1);
    }
    sheet_clauses(sheet, plain.text);
    sheet_end_line(sheet);
}

/* Those that are not at their defaults. The size of a column is in the first line already. */
static void print_rules(const cm_map *map, sheet *sheet)
{
    rule_set others = *(const rule_set *)map->rules;
    others.rules.cell = default_rules.rules.cell;
    if (form_all_at_defaults(&rule_set_form, &others))
        return;
    phrase members = {0};
    writer writer;
    writer_start(&writer, (cm_sink){add_to_phrase, &members}, true);
    write_members(&writer, &rule_set_form, &others);
    (void)out_finish(&writer.out, NULL);
    sheet_print(sheet, "Rules:");
    sheet_clauses(sheet, members.text);
    sheet_end_line(sheet);
}

static void print_count(const scope *scope, const char *noun, sheet *sheet)
{
    size_t count = 0;
    for (marks all = {.scope = scope}; marks_next(&all);)
        count += record_noun(all.mark.record) == noun && !mark_repeats(&all);
    if (count == 0)
        return;
    if (sheet->position > 0)
        sheet_print(sheet, ",");
    sheet_make_room(sheet, 1, (int32_t)strlen(noun) + 6);
    sheet_print(sheet, "%zu %s%s", count, noun, plural(count));
}

static void print_counts(const scope *scope, sheet *sheet)
{
    static const record_kind others[] = {RECORD_ZONE, RECORD_APERTURE, RECORD_LINK,
                                         RECORD_IMPROVEMENT, RECORD_FLAME};
    for (int kind = CM_TOKEN_UNIT; kind <= CM_TOKEN_OBJECT; kind++)
        print_count(scope, token_kind_names[kind], sheet);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        print_count(scope, record_types[others[i]].singular, sheet);
    sheet_fresh_line(sheet);
}

static void print_time(const cm_map *map, sheet *sheet)
{
    const cm_outcome *outcome = cm_map_outcome(map);
    if (cm_map_tick(map) == 0 && !outcome && map_record_count(map, RECORD_EVENT) == 0)
        return;
    sheet_print(sheet, "Tick %lld", (long long)cm_map_tick(map));
    if (outcome)
        sheet_print(sheet, "; the match ended at tick %lld", (long long)outcome->tick);
    if (outcome && outcome->winner)
        sheet_print(sheet, ", won by %s", outcome->winner);
    if (outcome && outcome->reason)
        sheet_print(sheet, ": %s", outcome->reason);
    sheet_end_line(sheet);
}

static void print_event(const cm_event *event, sheet *sheet)
{
    sheet_print(sheet, "Event %s at tick %lld", event->name, (long long)event->tick);
    if (event->every)
        sheet_print(sheet, ", then every %lld", (long long)event->every);
    if (event->every && event->times)
        sheet_print(sheet, " (%d in all)", event->times);
    sheet_print(sheet, ":");
    print_json(event->commit, sheet);
}

static void print_events(const cm_map *map, sheet *sheet)
{
    size_t count = map_record_count(map, RECORD_EVENT);
    for (size_t i = 0; i < MIN(count, EVENTS_NAMED); i++)
        print_event(cm_map_event(map, i), sheet);
    if (count > EVENTS_NAMED)
        sheet_print(sheet, "%zu more event%s", count - EVENTS_NAMED, plural(count - EVENTS_NAMED));
    sheet_fresh_line(sheet);
}

void summary_print(const scope *scope, sheet *sheet)
{
    print_rules(scope->map, sheet);
    print_counts(scope, sheet);
    print_time(scope->map, sheet);
    print_events(scope->map, sheet);
}
