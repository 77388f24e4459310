/* --units: the measure in which a tool answers. */
#include "internal.h"

#include <string.h>

/* It is set before any thread starts. */
static struct {
    const cm_map *map;
    const char *name; /* NULL without the option */
    double metres;
} chosen = {.metres = 1};

void cli_choose_units(const cm_map *map, const char *name)
{
    char one[CLI_NUMBER_SIZE];
    cm_buffer nothing = {0};
    cm_error error;
    if (!name)
        return;
    if (cm_answers_convert(map, name, "", 0, cm_buffer_sink(&nothing), &error) != CM_OK)
        cli_fail("--units: %s", error.message);
    snprintf(one, sizeof one, "1%s", name);
    chosen.map = map;
    chosen.name = name;
    chosen.metres = cli_length("--units", one, map);
}

double cli_in_units(double metres)
{
    return metres / chosen.metres;
}

const char *cli_units(void)
{
    return chosen.name ? chosen.name : "m";
}

bool cli_has_units(void)
{
    return chosen.name != NULL;
}

void cli_convert_lines(cm_buffer *held, const void *bytes, size_t size, cm_sink sink)
{
    size_t old = held->size, whole = old + size;
    cm_error error;
    cli_append(held, bytes, size);
    while (whole > old && held->bytes[whole - 1] != '\n')
        whole--;
    if (whole == old)
        return;
    cli_check(cm_answers_convert(chosen.map, chosen.name, held->bytes, whole, sink, &error),
              &error);
    memmove(held->bytes, held->bytes + whole, held->size -= whole);
}
