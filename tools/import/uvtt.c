/* Universal VTT: a picture of a battle map, with the lines of its walls and doors in squares. */
#include "floor_plan.h"
#include "json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FOOT 0.3048
#define FARTHEST 1e6 /* squares */

enum {
    FLOOR_TOP = 1,
    WALL_HEIGHT = 3,
    WALL_TOP = FLOOR_TOP + WALL_HEIGHT,
    USUAL_SUBDIVISION = 5,
    MAX_SUBDIVISION = 64,
    MAX_COLUMNS = 8192 * 8192
};

static const char *subdivide_option, *square_option, *image_option;

static const cli_option options[] = {
    {"subdivide", 0, "N", "uvtt: columns along the side of a square (5)",
     .value = &subdivide_option},
    {"square", 0, "LENGTH", "uvtt: the side of a square, in ft or m (5ft)",
     .value = &square_option},
    {"image-out", 0, "FILE", "uvtt: save the artwork", .value = &image_option},
    {0},
};

typedef struct uvtt_map {
    const char *name;
    json_node root;
    cm_vertex origin; /* in squares */
    int32_t subdivision, footprint;
    double square, cell;
    floor_plan plan;
    cm_layer layers[PLAN_WALL + 1]; /* of each plan_fill */
} uvtt_map;

typedef struct uvtt_portal {
    plan_doorway doorway;
    double width;
    bool closed;
} uvtt_portal;

static double read_square(const char *text)
{
    char *unit;
    double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    double metres = number * (!strcasecmp(unit, "ft") ? FOOT : !strcasecmp(unit, "m") ? 1 : 0);
    if (!(metres >= 0.1 && metres <= 100))
        cli_fail("--square: expected a length from 0.1m to 100m, such as 5ft or 1.5m, not '%s'",
                 text);
    return metres;
}

static void read_scale(uvtt_map *uvtt)
{
    cm_walker walker;
    cm_walker_init(&walker, sizeof walker);
    uvtt->square = read_square(square_option ? square_option : "5ft");
    uvtt->subdivision = USUAL_SUBDIVISION;
    if (subdivide_option)
        uvtt->subdivision =
            (int32_t)cli_integer("--subdivide", subdivide_option, 1, MAX_SUBDIVISION);
    uvtt->cell = uvtt->square / uvtt->subdivision;
    uvtt->footprint = (int32_t)ceil((walker.width - CM_SLACK) / uvtt->cell);
    if (uvtt->footprint > CM_MAX_FOOTPRINT)
        cli_fail("a walker would be %d columns wide, and the limit is %d: lower --subdivide",
                 uvtt->footprint, CM_MAX_FOOTPRINT);
}

static double read_coordinate(json_node pair, const char *axis)
{
    json_node node = node_member(node_required(pair), axis);
    double value = node_real(node);
    if (fabs(value) > FARTHEST)
        node_fail(node, "%g is past the limit of %.0f squares", value, FARTHEST);
    return value;
}

static cm_vertex read_pair(json_node pair)
{
    double x = read_coordinate(pair, "x");
    return (cm_vertex){x, read_coordinate(pair, "y")};
}

/* Rounded a little, so that 2.3 - 0.3 is on the grid line and not just short of it. */
static double in_columns(const uvtt_map *uvtt, double squares)
{
    return round(squares * uvtt->subdivision * 4096) / 4096;
}

static cm_vertex read_point(const uvtt_map *uvtt, json_node pair)
{
    cm_vertex point = read_pair(pair);
    return (cm_vertex){in_columns(uvtt, point.x - uvtt->origin.x),
                       in_columns(uvtt, point.z - uvtt->origin.z)};
}

static void read_extent(uvtt_map *uvtt)
{
    json_node resolution = node_required(node_member(uvtt->root, "resolution"));
    json_node origin = node_member(resolution, "map_origin");
    json_node size = node_member(resolution, "map_size");
    if (origin.value)
        uvtt->origin = read_pair(origin);
    cm_vertex squares = read_pair(size);
    double width = ceil(in_columns(uvtt, squares.x)), height = ceil(in_columns(uvtt, squares.z));
    if (width < 1 || height < 1)
        node_fail(size, "a map of %g by %g squares has no area", squares.x, squares.z);
    if (width > CM_MAX_SIDE || height > CM_MAX_SIDE || width * height > MAX_COLUMNS)
        node_fail(size,
                  "%.0f by %.0f columns is past the limit of %d a side or %d in all: "
                  "lower --subdivide",
                  width, height, CM_MAX_SIDE, MAX_COLUMNS);
    uvtt->plan =
        (floor_plan){(int32_t)width, (int32_t)height, cli_allocate((size_t)(width * height), 1)};
}

/* False if it has points and none of it is on the map. */
static bool draw_outline(uvtt_map *uvtt, json_node points, plan_fill fill)
{
    size_t count = node_count(node_required(points));
    bool drawn = !count;
    cm_vertex last = {0};
    for (size_t i = 0; i < count; i++) {
        cm_vertex next = read_point(uvtt, node_item(points, i));
        drawn |= plan_draw(&uvtt->plan, (plan_line){i ? last : next, next}, fill);
        last = next;
    }
    return drawn;
}

/* Gives how many are off the map. */
static size_t draw_outlines(uvtt_map *uvtt, json_node outlines, plan_fill fill)
{
    size_t missed = 0;
    for (size_t i = 0; i < node_count(outlines); i++)
        missed += !draw_outline(uvtt, node_item(outlines, i), fill);
    return missed;
}

static uvtt_portal open_portal(uvtt_map *uvtt, json_node node)
{
    json_node bounds = node_required(node_member(node_required(node), "bounds"));
    json_node closed = node_member(node, "closed");
    if (node_count(bounds) != 2)
        node_fail(bounds, "expected the door's 2 ends, but found %zu", node_count(bounds));
    cm_vertex from = read_point(uvtt, node_item(bounds, 0));
    cm_vertex to = read_point(uvtt, node_item(bounds, 1));
    double east = to.x - from.x, south = to.z - from.z;
    return (uvtt_portal){plan_open(&uvtt->plan, (plan_line){from, to}, uvtt->footprint),
                         fmax(sqrt(east * east + south * south), uvtt->footprint) * uvtt->cell,
                         !closed.value || node_truth(closed)};
}

static size_t supply_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const uvtt_map *uvtt = context;
    uint8_t fill = uvtt->plan.fills[(size_t)z * (size_t)uvtt->plan.width + (size_t)x];
    layers[0] = uvtt->layers[PLAN_FLOOR];
    layers[1] = uvtt->layers[fill];
    return fill == PLAN_FLOOR ? 1 : 2;
}

static cm_map *build(uvtt_map *uvtt)
{
    uvtt->layers[PLAN_FLOOR] = import_layer(NULL, CM_MATERIAL_STONE, 0, FLOOR_TOP);
    uvtt->layers[PLAN_OBJECT] = import_layer(NULL, CM_MATERIAL_TIMBER, FLOOR_TOP, WALL_TOP);
    uvtt->layers[PLAN_WALL] = import_layer(NULL, CM_MATERIAL_BRICK, FLOOR_TOP, WALL_TOP);
    cm_map *empty = import_empty_map(uvtt->plan.width, uvtt->plan.height, IMPORT_USUAL_BOUNDS);
    import_apply(empty, "{kind: set_rules, cell: %.12g, inch: %.12g}", uvtt->cell, uvtt->square);
    return import_build(empty, supply_column, uvtt);
}

static void say_dropped(const uvtt_map *uvtt, size_t count, const char *noun, const char *why)
{
    if (count)
        cli_say("%s: dropped %zu %s%s%s", uvtt->name, count, noun, count == 1 ? "" : "s", why);
}

static void hang_doors(const uvtt_map *uvtt, cm_map *map, const uvtt_portal *portals, size_t count)
{
    size_t missed = 0, widened = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        cm_region at = portals[i].doorway.region;
        missed += !at.width;
        if (portals[i].doorway.widened && !widened++)
            first = i + 1;
        if (at.width)
            import_apply(map,
                         "{kind: set_aperture, name: door-%zu, region: [%d, %d, %d, %d], y: %d, "
                         "width: %.4f, height: %d, closed: %s}",
                         i + 1, at.x, at.z, at.width, at.height, FLOOR_TOP, portals[i].width,
                         WALL_HEIGHT, portals[i].closed ? "true" : "false");
    }
    say_dropped(uvtt, missed, "door", " beyond the edge");
    if (widened)
        cli_say("%s: widened %zu of the doors to let a walker through, first door-%zu", uvtt->name,
                widened, first);
}

/* By its signature. */
static cli_content picture_format(const cm_buffer *picture)
{
    const char *bytes = picture->size >= 12 ? picture->bytes : "            ";
    if (memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0)
        return CLI_WEBP;
    if (memcmp(bytes, "\xFF\xD8\xFF", 3) == 0)
        return CLI_JPEG;
    return memcmp(bytes, "\x89PNG", 4) == 0 ? CLI_PNG : CLI_UNCHECKED;
}

static void keep_image(const uvtt_map *uvtt, const cli_arguments *arguments)
{
    json_node image = node_member(uvtt->root, "image");
    if (!image_option) {
        if (json_string_length(image.value))
            cli_say("%s: dropped the artwork: --image-out FILE keeps it", uvtt->name);
        return;
    }
    cm_buffer bytes = node_base64(image);
    if (!bytes.size)
        node_fail(image, "is empty, so there is nothing for --image-out");
    cli_output *output =
        cli_open_beside("--image-out", image_option, picture_format(&bytes), arguments, true);
    cli_write(output, bytes.bytes, bytes.size);
    cli_close(output);
    cm_buffer_free(&bytes);
}

static cm_map *import_uvtt(const import_job *job)
{
    uvtt_map uvtt = {.name = job->name};
    read_scale(&uvtt);
    uvtt.root = node_parse(job->name, &job->input);
    read_extent(&uvtt);
    json_node walls = node_required(node_member(uvtt.root, "line_of_sight"));
    json_node doors = node_member(uvtt.root, "portals");
    size_t lights = node_count(node_member(uvtt.root, "lights")), count = node_count(doors);
    size_t missed =
        draw_outlines(&uvtt, node_member(uvtt.root, "objects_line_of_sight"), PLAN_OBJECT);
    missed += draw_outlines(&uvtt, walls, PLAN_WALL);
    uvtt_portal *portals = cli_allocate(count + 1, sizeof *portals);
    for (size_t i = 0; i < count; i++)
        portals[i] = open_portal(&uvtt, node_item(doors, i));
    cm_map *map = build(&uvtt);
    say_dropped(&uvtt, missed, "wall", " beyond the edge");
    hang_doors(&uvtt, map, portals, count);
    say_dropped(&uvtt, lights, "light", "");
    keep_image(&uvtt, job->arguments);
    free(portals);
    free(uvtt.plan.fills);
    json_decref(uvtt.root.value);
    return map;
}

const importer uvtt_importer = {
    "uvtt", {".dd2vtt", ".uvtt", ".df2vtt"}, options, "\"map_size\"", import_uvtt};
