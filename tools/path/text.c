/* Routes and proposals as lines of text. */
#include "path.h"

#include <string.h>

char *put_summary(char *end, const char *status, const cm_route *route, const char *json_kind)
{
    bool json = json_kind != NULL;
    if (json)
        end = stpcpy(stpcpy(stpcpy(end, "{\"kind\":\""), json_kind), "\",\"verdict\":\"");
    end = stpcpy(end, status);
    if (!route)
        return stpcpy(end, json ? "\",\"cost\":null,\"distance\":null}" : "\t-\t-");
    end = cli_put_number(stpcpy(end, json ? "\",\"cost\":" : "\t"), route->cost);
    end = cli_put_number(stpcpy(end, json ? ",\"distance\":" : "\t"), route->distance);
    return stpcpy(end, json ? "}" : "");
}

static void print_waypoints(cli_output *output, const cm_route *route, cm_names doors)
{
    double total = 0;
    for (size_t i = 0; route && i < route->count; i++) {
        const cm_waypoint *step = &route->waypoints[i];
        total += step->cost;
        cli_print(output, PLACE "\t%.5f\t%.5f\t%.5f%s", PLACE_OF(step->at), step->y, step->cost,
                  total, step->hazard ? "\thazard" : "");
        if (step->link)
            cli_print(output, "\tlink=%s", step->link);
        if (doors.items[i])
            cli_print(output, "\tdoor=%s", doors.items[i]);
        cli_print(output, "\n");
    }
}

void print_route(cli_output *output, const char *title, const cm_route *route, cm_names doors)
{
    char summary[CLI_ANSWER_SIZE];
    put_summary(summary, title, route, NULL);
    cli_print(output, "%s\n", summary);
    print_waypoints(output, route, doors);
}

void print_proposal(cli_output *output, const cm_proposal *proposal)
{
    static const char *const titles[] = {[CM_PROPOSAL_CHEAPEST] = "PROPOSED_ROUTE",
                                         [CM_PROPOSAL_LEAST_HAZARDOUS] = "LEAST_HAZARDOUS",
                                         [CM_PROPOSAL_LEAST_EXPOSED] = "LEAST_EXPOSED"};
    char summary[CLI_ANSWER_SIZE];
    put_summary(summary, titles[proposal->kind], &proposal->route, NULL);
    cli_print(output, "%s", summary);
    for (size_t i = 0; i < proposal->hazards.count; i++)
        cli_print(output, "\thazard=%s", proposal->hazards.items[i]);
    for (size_t i = 0; i < proposal->seen_by.count; i++)
        cli_print(output, "\tseen_by=%s:%.5f", proposal->seen_by.items[i].enemy,
                  proposal->seen_by.items[i].metres);
    cli_print(output, "\n");
    print_waypoints(output, &proposal->route, proposal->doors);
}
