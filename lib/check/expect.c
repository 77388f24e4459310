/* Judges expectations, and says what was found. */
#include "base/number.h"
#include "check/trial.h"
#include "text/answer.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    MOST_NOTES = 8, /* of single pairs */
    NOTE_SIZE = sizeof((cm_error *)0)->message
};

#define METRES(value) (fixed_text(value, 2).text)

/* What the pairs that bear on the result were found to be. */
typedef struct tally {
    size_t count;
    char notes[MOST_NOTES + 1][NOTE_SIZE]; /* the first few, and room to count the rest */
} tally;

typedef struct judge {
    trial trial;
    tally met, unmet;
} judge;

static void add_note(void *context, const char *message)
{
    tally *tally = context;
    if (tally->count < MOST_NOTES)
        (void)snprintf(tally->notes[tally->count], NOTE_SIZE, "%s", message);
    tally->count++;
}

static bool within(const cm_map *map, const bounds *bounds, double value)
{
    double inch = map->rules->inch;
    return !bounds->text ||
           (value >= bounds->low.value * (bounds->low.inches ? inch : 1) - SLACK &&
            value <= bounds->high.value * (bounds->high.inches ? inch : 1) + SLACK);
}

PRINTF_LIKE(2, 3) static void append(char text[NOTE_SIZE], const char *format, ...)
{
    size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text + used, NOTE_SIZE - used, format, values);
    va_end(values);
}

static void word_way(char text[NOTE_SIZE], const way *way)
{
    if (isinf(way->cost))
        append(text, "no route%s", way->hindrance);
    else
        append(text, "cost %s m", METRES(way->cost));
}

static void word_ends(char text[NOTE_SIZE], const way *way, const party *goal)
{
    append(text, "%s to %s: ", member_title(way->from).text,
           way->to ? member_title(way->to).text : goal->group->text);
}

static bool wants_way(const expectation *expected)
{
    return expected->route || expected->cost.text;
}

static bool wants_look(const expectation *expected)
{
    return expected->sight.text || expected->cover.text;
}

static cm_status try_look(trial *trial, const way *ends, char text[NOTE_SIZE], bool *holds)
{
    const expectation *expected = trial->expected;
    const cm_look *look;
    TRY(cm_tracer_look(trial->tracer, &ends->from->subject, &ends->to->subject,
                       expected->peek ? CM_LOOK_PEEK : 0, &look, trial->error));
    *holds = *holds && within(trial->map, &expected->sight, sight_rank(look->sight)) &&
             within(trial->map, &expected->cover, look->cover);
    append(text, "sight %s, cover %s", cm_sight_name(look->sight), cm_cover_name(look->cover));
    return CM_OK;
}

/* A NULL `to` is the nearest part of an area. */
static cm_status try_pair(judge *judge, const member *from, const party *goal, const member *to,
                          bool *holds)
{
    trial *trial = &judge->trial;
    const expectation *expected = trial->expected;
    char text[NOTE_SIZE] = "";
    way way = {from, to, 0, ""};
    if (wants_way(expected))
        TRY(trial_way(trial, from, goal, to, &way));
    *holds = expected->route == ROUTE_UNWANTED
                 ? isinf(way.cost)
                 : !isinf(way.cost) && within(trial->map, &expected->cost, way.cost);
    word_ends(text, &way, goal);
    if (wants_way(expected))
        word_way(text, &way);
    if (wants_look(expected)) {
        append(text, "%s", wants_way(expected) ? ", " : "");
        TRY(try_look(trial, &way, text, holds));
    }
    notify(add_note, *holds ? &judge->met : &judge->unmet, "%s", text);
    return CM_OK;
}

/* Goes through the members of a party, of which every one or some one must hold. */
typedef struct poll {
    bool some;
    size_t unmet_before;
    size_t held, failed;
} poll;

static poll poll_start(const judge *judge, const party *party)
{
    return (poll){party->group->some, judge->unmet.count, 0, 0};
}

/* Tells whether to go on. */
static bool poll_count(judge *judge, poll *poll, bool holds)
{
    poll->held += holds;
    poll->failed += !holds;
    if (!holds || !poll->some)
        return true;
    judge->unmet.count = poll->unmet_before;
    poll->failed = 0;
    return false;
}

static cm_status try_goal(judge *judge, const member *from, const party *goal, poll *outcome)
{
    bool whole = group_is_area(goal->group) && !wants_look(judge->trial.expected), more = true;
    *outcome = poll_start(judge, goal);
    for (size_t i = 0; more && i < (whole ? 1 : goal->members.count); i++) {
        const member *to = whole ? NULL : &goal->members.items[i];
        bool holds;
        if (to && same_member(from, to))
            continue;
        TRY(try_pair(judge, from, goal, to, &holds));
        more = poll_count(judge, outcome, holds);
    }
    return CM_OK;
}

static cm_status try_parties(judge *judge, const party *source, const party *goal)
{
    poll sources = poll_start(judge, source), goals;
    bool more = true;
    for (size_t i = 0; more && i < source->members.count; i++) {
        TRY(try_goal(judge, &source->members.items[i], goal, &goals));
        if (goals.held + goals.failed)
            more = poll_count(judge, &sources, !goals.failed);
    }
    return CM_OK;
}

/* ---- Spreads ---- */

/* The cheapest way from any of `count` members to any of a party. */
static cm_status best_way(trial *trial, const member *from, size_t count, const party *goal,
                          way *best)
{
    bool whole = group_is_area(goal->group);
    best->from = NULL;
    for (const member *end = from + count; from < end; from++)
        for (size_t i = 0; i < (whole ? 1 : goal->members.count); i++) {
            way way;
            TRY(trial_way(trial, from, goal, whole ? NULL : &goal->members.items[i], &way));
            if (!best->from || way.cost < best->cost)
                *best = way;
        }
    return CM_OK;
}

static void note_way(tally *tally, const way *way, const party *goal)
{
    char text[NOTE_SIZE] = "";
    word_ends(text, way, goal);
    word_way(text, way);
    notify(add_note, tally, "%s", text);
}

/* The rivals are the groups of `from` or, if there is only one, its members. */
static cm_status try_spread(judge *judge, const party *goal)
{
    trial *trial = &judge->trial;
    const party *sources = trial->parties.items;
    bool single = trial->expected->from.count == 1;
    size_t rivals = single ? sources->members.count : trial->expected->from.count;
    way least = {0}, most = {0}, way = {0};
    if (rivals < 2)
        return fail(trial->error, CM_INVALID, "'spread' needs two or more to compare in 'from'");
    for (size_t i = 0; i < rivals; i++) {
        TRY(single
                ? best_way(trial, &sources->members.items[i], 1, goal, &way)
                : best_way(trial, sources[i].members.items, sources[i].members.count, goal, &way));
        least = !i || way.cost < least.cost ? way : least;
        most = !i || way.cost >= most.cost ? way : most;
    }
    bool holds =
        !isinf(most.cost) && within(trial->map, &trial->expected->spread, most.cost - least.cost);
    tally *tally = holds ? &judge->met : &judge->unmet;
    note_way(tally, &least, goal);
    note_way(tally, &most, goal);
    if (!isinf(most.cost))
        notify(add_note, tally, "spread %s m", METRES(most.cost - least.cost));
    return CM_OK;
}

/* ---- Results ---- */

static cm_status try_expectation(judge *judge)
{
    trial *trial = &judge->trial;
    const expectation *it = trial->expected;
    if (trial->map->rules->inch == 0 && (it->cost.low.inches || it->cost.high.inches ||
                                         it->spread.low.inches || it->spread.high.inches))
        return fail(trial->error, CM_INVALID, "the map has no scale for inches");
    TRY(trial_gather(trial));
    const party *sources = trial->parties.items, *goals = sources + it->from.count;
    for (const party *goal = goals; goal < goals + it->to.count; goal++) {
        if (it->spread.text)
            TRY(try_spread(judge, goal));
        for (const party *source = sources; !it->spread.text && source < goals; source++)
            TRY(try_parties(judge, source, goal));
    }
    if (!judge->met.count && !judge->unmet.count)
        return fail(trial->error, CM_INVALID, "'from' and 'to' are the same place");
    return CM_OK;
}

/* "from A, B to C: cost at most 4m" */
static void word_expectation(char text[NOTE_SIZE], const expectation *it)
{
    const struct {
        const char *key, *text;
    } wishes[] = {{"route", it->route == ROUTE_UNWANTED ? "no"
                            : it->route                 ? "yes"
                                                        : NULL},
                  {"cost", it->cost.text},
                  {"spread", it->spread.text},
                  {"sight", it->sight.text},
                  {"cover", it->cover.text}};
    const char *joint = ": ";
    for (size_t i = 0; i < it->from.count; i++)
        append(text, "%s%s", i ? " and " : "from ", it->from.items[i].text);
    for (size_t i = 0; i < it->to.count; i++)
        append(text, "%s%s", i ? " and " : " to ", it->to.items[i].text);
    for (size_t i = 0; i < COUNT_OF(wishes); i++)
        if (wishes[i].text) {
            append(text, "%s%s %s", joint, wishes[i].key, wishes[i].text);
            joint = ", ";
        }
}

static void report(judge *judge, const char *file, cm_result_fn *visit, void *context)
{
    const expectation *expected = judge->trial.expected;
    tally *tally = judge->unmet.count ? &judge->unmet : &judge->met;
    const char *notes[MOST_NOTES + 1];
    char wish[NOTE_SIZE] = "";
    cm_error name, origin, wished; /* for their safe wording */
    word_expectation(wish, expected);
    error_set(&name, CM_OK, "%s", expected->name ? expected->name : wish);
    error_set(&wished, CM_OK, "%s", wish);
    error_set(&origin, CM_OK, "%s:%u", file, expected->line);
    if (tally->count > MOST_NOTES)
        (void)snprintf(tally->notes[MOST_NOTES], NOTE_SIZE, "and %zu more",
                       tally->count - MOST_NOTES);
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        notes[i] = tally->notes[i];
    visit(context, &(cm_result){.name = name.message,
                                .origin = origin.message,
                                .expected = wished.message,
                                .passed = !judge->unmet.count,
                                .found = {notes, MIN(tally->count, COUNT_OF(notes))}});
}

static cm_status judge_all(judge *judge, const cm_expectations *all, cm_result_fn *visit,
                           void *context)
{
    trial *trial = &judge->trial;
    const cm_token *token;
    TRY(cm_tracer_new(trial->map, &trial->tracer, trial->error));
    TRY(cm_map_clone(trial->map, &trial->bare, trial->error));
    for (size_t i = 0; (token = cm_map_token(trial->map, i)); i++)
        TRY(map_put_record(trial->bare, RECORD_TOKEN, named(token->label), NULL, trial->error));
    for (size_t i = 0; i < all->list.count; i++) {
        trial->expected = &all->list.items[i];
        judge->met.count = judge->unmet.count = 0;
        cm_status status = try_expectation(judge);
        trial_clear(trial);
        if (status == CM_INVALID || status == CM_REFUSED) {
            judge->unmet.count = 0;
            add_note(&judge->unmet, trial->error->message);
        } else if (status != CM_OK) {
            return status;
        }
        report(judge, all->name, visit, context);
    }
    return CM_OK;
}

cm_status cm_map_expect(const cm_map *map, const cm_expectations *expectations,
                        const cm_check_options *options, cm_result_fn *visit, void *context,
                        cm_error *error)
{
    cm_check_options chosen;
    cm_error problem;
    cm_check_options_init(&chosen, sizeof chosen);
    TRY(options_take(&chosen, options, error));
    judge judge = {.trial = {.map = map,
                             .walker = chosen.walker ? chosen.walker : cm_map_walker(map),
                             .error = &problem}};
    cm_status status = judge_all(&judge, expectations, visit, context);
    if (status != CM_OK && error)
        *error = problem;
    cm_tracer_free(judge.trial.tracer);
    cm_map_free(judge.trial.bare);
    free(judge.trial.parties.items);
    free((void *)judge.trial.profiled.items);
    return status;
}

cm_status cm_result_write(const cm_result *result, cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "result");
    put_text(&writer, "name", result->name);
    write_key(&writer, "passed");
    write_literal(&writer, result->passed ? "true" : "false");
    put_text(&writer, "origin", result->origin);
    put_text(&writer, "expected", result->expected);
    open_list(&writer, "found");
    for (size_t i = 0; i < result->found.count; i++)
        write_string(&writer, result->found.items[i]);
    write_close(&writer, ']');
    return answer_finish(&writer, error);
}
