/* What the parts of cm-path share. */
#ifndef PATH_H
#define PATH_H

#include "../cli/cli.h"

/* The options. */
extern struct given {
    const char *from, *to, *unit, *profile, *size, *allowance, *require, *team, *batch, *jobs;
    const char **via;
    size_t via_count;
    bool straight, range, topmost, alternatives, emit, json;
} given;

/* One unit, or nobody in particular, ready to be routed. */
typedef struct path_mover {
    const cm_token *unit;
    cm_walker walker;
    cm_walker *profile; /* owns what `walker` points to; or NULL */
    cm_router *router;
} path_mover;

/* What every question shares. No thread changes it. */
extern struct shared {
    const cm_map *map;
    cm_buffer profile;
    int32_t size;     /* or 0 */
    double allowance; /* metres; NAN if no rule settles it, which the gate will say */
    path_mover mover;
} shared;

/* ---- scene.c ---- */

void read_shared(const char *map_path);
/* Replaces what `mover` held. `unit` may be NULL. */
cm_status start_mover(path_mover *mover, const cm_token *unit, cm_error *error);
cli_place locate(const char *option, const char *text);
cm_status locate_goal(const char *text, cli_place *place, cm_error *error);
/* The route's own, unless it costs more than the allowance. */
cm_reason verdict_on(const cm_route *route);

/* ---- text.c ---- */

/* STATUS COST DISTANCE, as JSON unless `json_kind` is NULL. A NULL route has no figures. Gives the
 * end. */
char *put_summary(char *end, const char *status, const cm_route *route, const char *json_kind);
void print_route(cli_output *output, const char *title, const cm_route *route, cm_names doors);
void print_proposal(cli_output *output, const cm_proposal *proposal);

/* ---- question.c and batch.c ---- */

/* Whether the answer is yes. */
bool answer_once(const cm_token *unit, cli_output *output);
_Noreturn void answer_batch(const cm_token *unit, const cli_arguments *arguments);

#endif
