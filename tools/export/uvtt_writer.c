/* Writes Universal VTT, as Dungeondraft does: JSON, with lengths in squares. */
#include "export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIGITS = 15
};

typedef struct uvtt_writer {
    const export_job *job;
    int32_t subdivision; /* columns along the side of a square */
    size_t items;        /* in the list that is being written */
    size_t last_window;  /* of those that have had to be named */
    size_t windows, open_doors, locked_doors, secret_doors, other_lights;
} uvtt_writer;

/* A square is the map's inch, if that is a whole number of columns. */
static int32_t subdivision_of(const cm_map *map)
{
    double columns = cm_map_rules(map)->inch / cm_map_rules(map)->cell, whole = round(columns);
    return whole >= 1 && whole <= UVTT_MAX_SUBDIVISION && fabs(columns - whole) < 1e-6
               ? (int32_t)whole
               : 1;
}

/* ---- JSON, an item of a list to a line ---- */

static json_t *point(const uvtt_writer *writer, cm_vertex at)
{
    return json_pack("{soso}", "x", export_number(at.x / writer->subdivision), "y",
                     export_number(at.z / writer->subdivision));
}

static json_t *ends_of(const uvtt_writer *writer, cm_line line)
{
    return json_pack("[oo]", point(writer, line.from), point(writer, line.to));
}

static void put(const uvtt_writer *writer, const char *before, json_t *value)
{
    char *text = export_text(value, DIGITS);
    cli_print(writer->job->output, "%s%s", before, text);
    free(text);
}

static void begin_list(uvtt_writer *writer, const char *key)
{
    cli_print(writer->job->output, ",\n  \"%s\": [", key);
    writer->items = 0;
}

static void put_item(uvtt_writer *writer, json_t *item)
{
    put(writer, writer->items++ ? ",\n    " : "\n    ", item);
}

static void end_list(const uvtt_writer *writer)
{
    cli_print(writer->job->output, "%s]", writer->items ? "\n  " : "");
}

/* ---- The lists ---- */

static void write_runs(uvtt_writer *writer, const char *key, const cm_buffer *runs)
{
    begin_list(writer, key);
    for (size_t i = 0; i < CLI_COUNT(wall_run, *runs); i++)
        put_item(writer, ends_of(writer, CLI_ITEMS(wall_run, *runs)[i].ends));
    end_list(writer);
}

/* What the format has no place for, and cm-import reads back. A team gets none of it, as a gap in
 * the numbers of the doors would tell of a secret one. */
static json_t *own_keys(uvtt_writer *writer, const export_portal *portal)
{
    const cm_aperture *aperture = portal->aperture;
    if (writer->job->for_team)
        return NULL;
    if (aperture)
        return json_pack("{ssso*so*}", "name", aperture->name, "locked",
                         aperture->locked ? json_true() : NULL, "secret",
                         aperture->secret ? json_true() : NULL);
    char name[32];
    do
        snprintf(name, sizeof name, "window-%zu", ++writer->last_window);
    while (cm_map_find_aperture(writer->job->map, name));
    return json_pack("{ss}", "name", name);
}

static void write_portal(uvtt_writer *writer, const export_portal *portal)
{
    cm_vertex from = portal->ends.from, to = portal->ends.to;
    bool is_open_door = portal->is_door && !portal->aperture->closed;
    writer->windows += !portal->is_door;
    writer->open_doors += is_open_door;
    writer->locked_doors += portal->is_door && portal->aperture->locked;
    writer->secret_doors += portal->is_door && portal->aperture->secret;
    put_item(writer,
             json_pack("{sosososbsbso*}", "position",
                       point(writer, (cm_vertex){(from.x + to.x) / 2, (from.z + to.z) / 2}),
                       "bounds", ends_of(writer, portal->ends), "rotation",
                       export_number(round(atan2(to.z - from.z, to.x - from.x) * 1e6) / 1e6),
                       "closed", portal->is_door && !(is_open_door && writer->job->open_doors),
                       "freestanding", false, "colmap", own_keys(writer, portal)));
}

/* One that is carried is halfway up its token. */
static cm_point place_of_light(const cm_map *map, const cm_light *light)
{
    const cm_token *token = light->unit ? cm_map_find_token(map, light->unit) : NULL;
    if (!token)
        return light->at;
    const cm_walker *body = cm_token_walker(token);
    double half = token->kind == CM_TOKEN_UNIT ? body->size / 2.0 : 0.5;
    return (cm_point){token->at.x + half, token->at.y + body->height / 2, token->at.z + half};
}

static json_t *in_squares(const uvtt_writer *writer, double columns)
{
    return export_number(uvtt_rounded(columns / writer->subdivision));
}

/* A team gets no names, whose numbers would tell of lights that it has not seen. */
static void write_lights(uvtt_writer *writer)
{
    const export_job *job = writer->job;
    const cm_light *light;
    begin_list(writer, "lights");
    for (size_t i = 0; (light = cm_map_light(job->map, i)); i++) {
        cm_point at = place_of_light(job->map, light);
        if (!holds_point(job, at)) {
            writer->other_lights++;
            continue;
        }
        put_item(writer,
                 json_pack("{s{soso}sosisosbso*}", "position", "x", in_squares(writer, at.x), "y",
                           in_squares(writer, at.z), "range",
                           in_squares(writer, light->radius / cm_map_rules(job->map)->cell),
                           "intensity", 1, "color", json_sprintf("ff%06x", (unsigned)light->colour),
                           "shadows", true, "colmap",
                           job->for_team ? NULL : json_pack("{ss}", "name", light->name)));
    }
    end_list(writer);
}

/* ---- The file ---- */

/* Under fog of war a team gets only the keys that are known to tell of no place. */
static json_t *environment_of(const export_job *job, const export_picture *picture)
{
    json_t *given = json_object_get(picture->original, "environment");
    if (given && !cm_map_viewer(job->map))
        return json_incref(given);
    const char *ambient = json_string_value(json_object_get(given, "ambient_light"));
    return json_pack("{sbss}", "baked_lighting",
                     json_is_true(json_object_get(given, "baked_lighting")), "ambient_light",
                     ambient ? ambient : "ffffffff");
}

static void write_head(const uvtt_writer *writer, const export_picture *picture)
{
    put(writer, "{\n  \"format\": 0.3,\n  \"resolution\": ",
        json_pack("{sososo}", "map_origin", point(writer, (cm_vertex){0, 0}), "map_size",
                  point(writer, picture->size), "pixels_per_grid",
                  export_number(fmax(round(picture->scale * writer->subdivision), 1))));
    put(writer, ",\n  \"environment\": ", environment_of(writer->job, picture));
}

static void write_image(cli_output *output, const cm_buffer *bytes)
{
    char *text = cli_to_base64(bytes->bytes, bytes->size);
    cli_print(output, ",\n  \"image\": \"");
    cli_write(output, text, strlen(text));
    cli_print(output, "\"\n}\n");
    free(text);
}

static void say_changed(const export_job *job, size_t count, const char *noun, const char *rest)
{
    if (count)
        cli_say("%s: wrote %zu %s%s %s", job->name, count, noun, count == 1 ? "" : "s", rest);
}

static void say_losses(const uvtt_writer *writer, const sight_lines *lines)
{
    const export_job *job = writer->job;
    if (job->open_doors)
        say_changed(job, writer->windows, "window", "as open, like a door");
    else
        say_changed(job, writer->open_doors, "open door",
                    "as closed, since an open portal is taken for a window: see --open-portals");
    say_changed(job, writer->locked_doors, "locked door", "that a tabletop will not lock");
    say_changed(job, writer->secret_doors, "secret door", "that a tabletop will show: see --as");
    cli_say_dropped(job->name, lines->unseen_pieces, "piece", " of panel above or below the eye");
    cli_say_dropped(job->name, lines->unseen_doors, "door", " below the eye");
    cli_say_dropped(job->name, lines->other_apertures, "aperture", " on other storeys");
    cli_say_dropped(job->name, writer->other_lights, "light", " on other storeys");
    cli_say_dropped(job->name, lines->gaps, "aperture", " with no door or glass, leaving the gap");
    size_t tokens = 0, spawns = 0, zones = 0;
    while (cm_map_token(job->map, tokens))
        tokens++;
    while (cm_map_spawn(job->map, spawns))
        spawns++;
    const cm_zone *zone;
    for (size_t i = 0; (zone = cm_map_zone(job->map, i)); i++)
        zones += !zone->material;
    cli_say_dropped(job->name, tokens, "token", "");
    cli_say_dropped(job->name, spawns, "spawn", "");
    cli_say_dropped(job->name, zones, "zone", "");
    say_records_dropped(job);
}

void write_uvtt(const export_job *job)
{
    uvtt_writer writer = {job, .subdivision = subdivision_of(job->map)};
    sight_lines lines = find_sight_lines(job);
    export_picture picture = job->image ? read_artwork(job, writer.subdivision)
                                        : draw_storey(job, &lines, writer.subdivision);
    write_head(&writer, &picture);
    write_runs(&writer, "line_of_sight", &lines.walls);
    write_runs(&writer, "objects_line_of_sight", &lines.objects);
    begin_list(&writer, "portals");
    for (size_t i = 0; i < CLI_COUNT(export_portal, lines.portals); i++)
        write_portal(&writer, &CLI_ITEMS(export_portal, lines.portals)[i]);
    end_list(&writer);
    write_lights(&writer);
    write_image(job->output, &picture.bytes);
    say_losses(&writer, &lines);
    json_decref(picture.original);
    cm_buffer_free(&picture.bytes);
    free_sight_lines(&lines);
}
