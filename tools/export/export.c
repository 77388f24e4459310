#include "export.h"

#include <math.h>
#include <stdlib.h>

json_t *export_number(double value)
{
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

char *export_text(json_t *value, size_t digits)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
    if (!text)
        cli_fail("out of memory");
    json_decref(value);
    return text;
}

json_t *export_setup(const cm_map *map)
{
    cm_map *corner;
    cm_buffer text = {0};
    cm_error error;
    cli_check(cm_map_crop(map, (cm_region){0, 0, 1, 1}, &corner, &error), &error);
    cli_check(cm_map_dump(corner, CM_FORMAT_JSON, NULL, cm_buffer_sink(&text), &error), &error);
    json_error_t fault;
    json_t *dump =
        json_loadb(text.bytes, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!dump)
        cli_fail("cannot read the map's rules: %s", fault.text);
    json_t *setup = json_pack("{sO*sO*}", "rules", json_object_get(dump, "rules"), "materials",
                              json_object_get(dump, "materials"));
    json_decref(dump);
    cm_buffer_free(&text);
    cm_map_free(corner);
    return setup;
}

void say_records_dropped(const export_job *job)
{
    size_t links = 0, improvements = 0, events = 0, flames = 0;
    while (cm_map_link(job->map, links))
        links++;
    while (cm_map_improvement(job->map, improvements))
        improvements++;
    while (cm_map_event(job->map, events))
        events++;
    while (cm_map_flame(job->map, flames))
        flames++;
    cli_say_dropped(job->name, links, "link", "");
    cli_say_dropped(job->name, improvements, "improvement", "");
    cli_say_dropped(job->name, events, "timed event", "");
    cli_say_dropped(job->name, flames, "flame", "");
}
