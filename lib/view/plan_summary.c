/* The lines above a plan that tell of what is not drawn. */
#include "map/clock.h"
#include "map/token.h"
#include "text/write.h"
#include "view/captions.h"

enum {
    EVENTS_NAMED = 8
};

/* Keeps what fits of some text. */
typedef struct clipped_text {
    char text[LONGEST_PHRASE / 2];
    size_t size;
} clipped_text;

static int append_clipped(void *context, const void *bytes, size_t size)
{
    clipped_text *phrase = context;
    size_t room = sizeof phrase->text - sizeof "..." - phrase->size, kept = MIN(size, room);
    memcpy(phrase->text + phrase->size, bytes, kept);
    phrase->size += kept;
    if (kept < size)
        memcpy(phrase->text + phrase->size, "...", sizeof "...");
    return 0;
}

/* As people write it, without the quotes, and with spaces to break lines at. */
static void print_json(const char *json, console *console)
{
    clipped_text plain = {0};
    for (const char *at = json; *at; at++) {
        if (*at != '"')
            (void)append_clipped(&plain, at, 1);
        if ((*at == ':' && at > json && at[-1] == '"') || (*at == ',' && at[1] == '"'))
            (void)append_clipped(&plain, " ", 1);
    }
    console_wrap(console, plain.text);
    console_end_line(console);
}

/* Those that are not at their defaults. The size of a column is in the first line already. */
static void print_rules(const cm_map *map, console *console)
{
    rule_set others = *(const rule_set *)map->rules;
    others.rules.cell = default_rules.rules.cell;
    if (form_all_at_defaults(&rule_set_form, &others))
        return;
    clipped_text members = {0};
    writer writer;
    writer_start(&writer, (cm_sink){append_clipped, &members}, true);
    write_members(&writer, &rule_set_form, &others);
    (void)out_finish(&writer.out, NULL);
    console_print(console, "Rules:");
    console_wrap(console, members.text);
    console_end_line(console);
}

static void print_count(const view_scope *scope, const char *noun, console *console)
{
    size_t count = 0;
    for (marker_iterator all = {.scope = scope}; next_marker(&all);)
        count += record_noun(all.marker.record) == noun && !marker_repeats(&all);
    if (count == 0)
        return;
    if (console->position > 0)
        console_print(console, ",");
    console_make_room(console, 1, (int32_t)strlen(noun) + 6);
    console_print(console, "%zu %s%s", count, noun, plural(count));
}

static void print_counts(const view_scope *scope, console *console)
{
    static const record_kind others[] = {RECORD_ZONE, RECORD_APERTURE, RECORD_LINK,
                                         RECORD_IMPROVEMENT, RECORD_FLAME};
    for (int kind = CM_TOKEN_UNIT; kind <= CM_TOKEN_OBJECT; kind++)
        print_count(scope, token_kind_names[kind], console);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        print_count(scope, record_types[others[i]].singular, console);
    console_fresh_line(console);
}

static void print_time(const cm_map *map, console *console)
{
    const cm_outcome *outcome = cm_map_outcome(map);
    if (cm_map_tick(map) == 0 && !outcome && map_record_count(map, RECORD_EVENT) == 0)
        return;
    console_print(console, "Tick %lld", (long long)cm_map_tick(map));
    if (outcome)
        console_print(console, "; the match ended at tick %lld", (long long)outcome->tick);
    if (outcome && outcome->winner)
        console_print(console, ", won by %s", outcome->winner);
    if (outcome && outcome->reason)
        console_print(console, ": %s", outcome->reason);
    console_end_line(console);
}

static void print_event(const cm_event *event, console *console)
{
    console_print(console, "Event %s at tick %lld", event->name, (long long)event->tick);
    if (event->every)
        console_print(console, ", then every %lld", (long long)event->every);
    if (event->every && event->times)
        console_print(console, " (%d in all)", event->times);
    console_print(console, ":");
    print_json(event->commit, console);
}

static void print_events(const cm_map *map, console *console)
{
    size_t count = map_record_count(map, RECORD_EVENT);
    for (size_t i = 0; i < MIN(count, EVENTS_NAMED); i++)
        print_event(cm_map_event(map, i), console);
    if (count > EVENTS_NAMED)
        console_print(console, "%zu more event%s", count - EVENTS_NAMED,
                      plural(count - EVENTS_NAMED));
    console_fresh_line(console);
}

void summary_print(const view_scope *scope, console *console)
{
    print_rules(scope->map, console);
    print_counts(scope, console);
    print_time(scope->map, console);
    print_events(scope->map, console);
}
