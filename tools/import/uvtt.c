/* Universal VTT: a picture of a battle map, with the lines of its walls and doors in squares. */
#include "../cli/wall_runs.h"
#include "joints.h"
#include "json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FARTHEST 1e6        /* squares */
#define JOINT (1.0 / 128)   /* squares: lines that come this near are meant to meet */
#define ON_WALL (2 * JOINT) /* squares: a wall may be snapped past a light that is this near */

enum {
    FLOOR_TOP = 1,
    WALL_HEIGHT = 3,
    LAMP_HEIGHT = 2,
    MAX_COLUMNS = 8192 * 8192,
    MAX_JOINTS_MET = 1000000 /* which grows as the square of the lines in one place */
};

static const char *subdivide_option, *square_option, *open_option, *image_option;

static const cli_option options[] = {
    {"subdivide", 0, "N", "uvtt: columns along the side of a square (1)",
     .value = &subdivide_option},
    {"square", 0, "LENGTH", "uvtt: the side of a square, in ft or m (5ft)",
     .value = &square_option},
    {"open-portals", 0, "KIND", "uvtt: take them for windows or doors (windows)",
     .value = &open_option},
    {"image-out", 0, "FILE", "uvtt: save the artwork", .value = &image_option},
    {0},
};

/* How many things one remark is about. */
typedef struct node_tally {
    size_t count;
    json_node first;
} node_tally;

typedef struct uvtt_portal {
    size_t index;
    cm_line line;
    bool closed;
    bool repeats; /* an earlier one */
} uvtt_portal;

/* A line as the file has it. */
typedef struct drawn_line {
    cm_line line;
    cm_vertex middle; /* of all the points of its wall */
} drawn_line;

typedef struct uvtt_map {
    const char *name;
    json_node root;
    cm_vertex origin; /* in squares */
    cm_vertex size;   /* in columns */
    int32_t subdivision;
    double square;
    bool open_doors; /* a portal that is not closed is a door, and not a window */
    joint_index joints;
    cm_buffer portals, drawn_lines;
    cm_map *map;
    node_tally far_walls, short_walls, far_doors, short_doors, repeated_doors;
    node_tally far_lights, short_lights;
    node_tally offset_doors; /* which are kept */
} uvtt_map;

/* ---- Scale and points ---- */

static double read_square(const char *text)
{
    double metres = 0;
    if (text[strspn(text, " .0123456789")]) /* a bare 5 could be feet or metres */
        (void)cm_length_parse(text, 0, 0, &metres, NULL);
    if (!(metres >= 0.1 && metres <= 100))
        cli_fail("--square: expected a length from 0.1m to 100m, such as 5ft or 1.5m, not '%s'",
                 text);
    return metres;
}

static void read_options(uvtt_map *uvtt)
{
    static const char *const kinds[] = {"windows", "doors", NULL};
    cm_walker walker;
    cm_walker_init(&walker, sizeof walker);
    uvtt->square = read_square(square_option ? square_option : "5ft");
    uvtt->open_doors = open_option && cli_choice("--open-portals", open_option, kinds);
    uvtt->subdivision = 1;
    if (subdivide_option)
        uvtt->subdivision =
            (int32_t)cli_integer("--subdivide", subdivide_option, 1, UVTT_MAX_SUBDIVISION);
    double footprint = ceil((walker.width - CM_SLACK) * uvtt->subdivision / uvtt->square);
    if (footprint > CM_MAX_FOOTPRINT)
        cli_fail("a walker would be %.0f columns wide, and the limit is %d: lower --subdivide",
                 footprint, CM_MAX_FOOTPRINT);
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

static cm_vertex read_point(const uvtt_map *uvtt, json_node pair)
{
    cm_vertex point = read_pair(pair);
    return (cm_vertex){(point.x - uvtt->origin.x) * uvtt->subdivision,
                       (point.z - uvtt->origin.z) * uvtt->subdivision};
}

/* Rounded a little first, so that 2.2 squares of 5 columns are 11 and not just over. */
static double whole_columns(const uvtt_map *uvtt, double squares)
{
    return ceil(round(squares * uvtt->subdivision * 4096) / 4096);
}

static void read_extent(uvtt_map *uvtt)
{
    json_node resolution = node_required(node_member(uvtt->root, "resolution"));
    json_node origin = node_member(resolution, "map_origin");
    json_node size = node_member(resolution, "map_size");
    if (origin.value)
        uvtt->origin = read_pair(origin);
    cm_vertex squares = read_pair(size);
    double width = whole_columns(uvtt, squares.x), height = whole_columns(uvtt, squares.z);
    if (width < 1 || height < 1)
        node_fail(size, "a map of %g by %g squares has no area", squares.x, squares.z);
    if (width > CM_MAX_SIDE || height > CM_MAX_SIDE || width * height > MAX_COLUMNS)
        node_fail(size, "%.0f by %.0f columns is past the limit of %d a side or %d in all%s", width,
                  height, CM_MAX_SIDE, MAX_COLUMNS,
                  uvtt->subdivision > 1 ? ": lower --subdivide" : "");
    uvtt->size = (cm_vertex){width, height};
    uvtt->joints = (joint_index){JOINT * uvtt->subdivision, .area = uvtt->size};
}

/* Snaps a line, after cutting off what is too far out for a commit. False if nothing is left. */
static bool snap_line(cm_line line, joint_kind kind, wall_joint ends[2])
{
    bool left = cut_line(&line, (cm_vertex){-CM_MAX_SIDE, -CM_MAX_SIDE},
                         (cm_vertex){CM_MAX_SIDE, CM_MAX_SIDE});
    ends[0] = joint_at(line.from, kind);
    ends[1] = joint_at(line.to, kind);
    return left;
}

static int vertex_order(cm_vertex a, cm_vertex b)
{
    return a.x != b.x ? CLI_ORDER(a.x, b.x) : CLI_ORDER(a.z, b.z);
}

static bool is_on_map(const uvtt_map *uvtt, cm_line line)
{
    return cut_line(&line, (cm_vertex){0, 0}, uvtt->size);
}

static void count_node(node_tally *tally, json_node node)
{
    if (!tally->count++)
        tally->first = node;
}

/* `keys` are its material and any name. The commit is printed, which is quicker than jansson. */
static void set_panel(const uvtt_map *uvtt, json_node node, cm_line line, const char *keys)
{
    char commit[256];
    snprintf(commit, sizeof commit,
             "{\"kind\":\"set_panel\",\"line\":[[%.14g,%.14g],[%.14g,%.14g]],\"clip\":true,"
             "\"bottom\":%d,\"height\":%d,%s}",
             line.from.x, line.from.z, line.to.x, line.to.z, FLOOR_TOP, WALL_HEIGHT, keys);
    node_apply_text(node, uvtt->map, commit);
}

/* ---- Walls ---- */

static void note_joints(uvtt_map *uvtt, json_node lines)
{
    for (size_t i = 0; i < node_count(lines); i++) {
        json_node points = node_required(node_item(lines, i));
        for (size_t n = 0, count = node_count(points); n < count; n++) {
            joint_kind kind = n && n + 1 < count ? JOINT_BEND : JOINT_END;
            wall_joint joint = joint_at(read_point(uvtt, node_item(points, n)), kind);
            if (count > 1)
                joints_add(&uvtt->joints, joint);
        }
    }
}

static void add_run(void *runs, cm_line part)
{
    wall_run run = run_on(part, part);
    cli_append(runs, &run, sizeof run);
}

static void trace_wall(uvtt_map *uvtt, json_node points, cm_buffer *runs)
{
    bool has_length = false, on_map = false;
    cm_line line = {0};
    cm_vertex middle = {0};
    size_t first = CLI_COUNT(drawn_line, uvtt->drawn_lines), count = node_count(points);
    for (size_t i = 0; i < count; i++) {
        wall_joint ends[2];
        line = (cm_line){line.to, read_point(uvtt, node_item(points, i))};
        middle.x += line.to.x / (double)count;
        middle.z += line.to.z / (double)count;
        if (!i)
            continue;
        cli_append(&uvtt->drawn_lines, &(drawn_line){.line = line}, sizeof(drawn_line));
        bool near = snap_line(line, JOINT_BEND, ends);
        has_length |= !same_vertex(ends[0].at, ends[1].at);
        if (!near || !is_on_map(uvtt, (cm_line){ends[0].at, ends[1].at}))
            continue;
        on_map = true;
        joints_trace(&uvtt->joints, ends[0], ends[1], add_run, runs);
        if (uvtt->joints.met > MAX_JOINTS_MET)
            node_fail(node_item(points, i),
                      "the lines are too crowded: they pass through each other's points more than "
                      "the limit of %d times",
                      MAX_JOINTS_MET);
    }
    for (size_t i = first; i < CLI_COUNT(drawn_line, uvtt->drawn_lines); i++)
        CLI_ITEMS(drawn_line, uvtt->drawn_lines)[i].middle = middle;
    if (!on_map)
        count_node(has_length ? &uvtt->far_walls : &uvtt->short_walls, points);
}

static cm_buffer trace_walls(uvtt_map *uvtt, json_node lines)
{
    cm_buffer runs = {0};
    for (size_t i = 0; i < node_count(lines); i++)
        trace_wall(uvtt, node_item(lines, i), &runs);
    join_runs(&runs);
    return runs;
}

typedef struct numbered_wall {
    cm_line ends;
    size_t number;
} numbered_wall;

static int by_row(const void *first, const void *second)
{
    const numbered_wall *a = first, *b = second;
    int order = vertex_order((cm_vertex){floor(a->ends.from.z), a->ends.from.x},
                             (cm_vertex){floor(b->ends.from.z), b->ends.from.x});
    return order ? order : CLI_ORDER(a->number, b->number);
}

/* Each is named, so that its breaches are recorded. They are built row by row, which keeps the
 * map's tables in the cache. Frees the runs. */
static void build_runs(const uvtt_map *uvtt, json_node lines, cm_buffer *runs, const char *prefix,
                       const char *material)
{
    cm_buffer walls = {0};
    for (size_t i = 0; i < CLI_COUNT(wall_run, *runs); i++) {
        numbered_wall wall = {CLI_ITEMS(wall_run, *runs)[i].ends,
                              CLI_COUNT(numbered_wall, walls) + 1};
        if (is_on_map(uvtt, wall.ends))
            cli_append(&walls, &wall, sizeof wall);
    }
    cm_buffer_free(runs);
    for (size_t i = 0, count = cli_sort(&walls, sizeof(numbered_wall), by_row); i < count; i++) {
        numbered_wall wall = CLI_ITEMS(numbered_wall, walls)[i];
        char keys[64];
        snprintf(keys, sizeof keys, "\"type\":\"%s\",\"name\":\"%s%zu\"", material, prefix,
                 wall.number);
        set_panel(uvtt, lines, wall.ends, keys);
    }
    cm_buffer_free(&walls);
}

static void build_walls(uvtt_map *uvtt, json_node walls, json_node objects)
{
    cm_buffer wall_runs = trace_walls(uvtt, walls), object_runs = trace_walls(uvtt, objects);
    remove_runs(&object_runs, &wall_runs);
    build_runs(uvtt, walls, &wall_runs, "wall-", "brick");
    build_runs(uvtt, objects, &object_runs, UVTT_OBJECT, "timber");
}

/* ---- Portals ---- */

static bool has_truth(json_node node, const char *key, bool otherwise)
{
    json_node member = node_member(node, key);
    return member.value ? node_truth(member) : otherwise;
}

static void read_portal(uvtt_map *uvtt, json_node list, size_t index)
{
    json_node node = node_required(node_item(list, index));
    json_node bounds = node_required(node_member(node, "bounds"));
    if (node_count(bounds) != 2)
        node_fail(bounds, "expected the door's 2 ends, but found %zu", node_count(bounds));
    cm_vertex from = read_point(uvtt, node_item(bounds, 0));
    drawn_line drawn = {{from, read_point(uvtt, node_item(bounds, 1))}, from};
    wall_joint ends[2];
    bool near = snap_line(drawn.line, JOINT_JAMB, ends);
    cli_append(&uvtt->drawn_lines, &drawn, sizeof drawn);
    uvtt_portal portal = {
        index, {ends[0].at, ends[1].at}, .closed = has_truth(node, "closed", true)};
    if (!near || !is_on_map(uvtt, portal.line)) {
        count_node(same_vertex(ends[0].at, ends[1].at) ? &uvtt->short_doors : &uvtt->far_doors,
                   node);
        return;
    }
    for (int end = 0; end < 2; end++) {
        ends[end].other_jamb = ends[!end].at;
        joints_add(&uvtt->joints, ends[end]);
    }
    cli_append(&uvtt->portals, &portal, sizeof portal);
}

/* Whichever way they run. */
static int portal_order(cm_line a, cm_line b)
{
    a = vertex_order(a.from, a.to) < 0 ? a : (cm_line){a.to, a.from};
    b = vertex_order(b.from, b.to) < 0 ? b : (cm_line){b.to, b.from};
    return same_vertex(a.from, b.from) ? vertex_order(a.to, b.to) : vertex_order(a.from, b.from);
}

static int by_index(const void *first, const void *second)
{
    const uvtt_portal *a = first, *b = second;
    return CLI_ORDER(a->index, b->index);
}

static int by_line(const void *first, const void *second)
{
    const uvtt_portal *a = first, *b = second;
    int order = portal_order(a->line, b->line);
    return order ? order : by_index(a, b);
}

static void read_portals(uvtt_map *uvtt, json_node list)
{
    for (size_t i = 0; i < node_count(list); i++)
        read_portal(uvtt, list, i);
    size_t count = cli_sort(&uvtt->portals, sizeof(uvtt_portal), by_line);
    uvtt_portal *portals = CLI_ITEMS(uvtt_portal, uvtt->portals);
    for (size_t i = count; i-- > 1;) {
        portals[i].repeats = !portal_order(portals[i - 1].line, portals[i].line);
        portals[i - 1].closed |= portals[i].repeats && portals[i].closed;
    }
    cli_sort(&uvtt->portals, sizeof *portals, by_index);
}

/* `own` holds what cm-export adds to a portal. */
static json_t *portal_name(const uvtt_map *uvtt, json_node own, size_t index)
{
    json_node given = node_member(own, "name");
    json_t *name =
        given.value ? json_string(node_text(given)) : json_sprintf("door-%zu", index + 1);
    if (cm_map_find_aperture(uvtt->map, json_string_value(name)))
        node_fail(given.value ? given : own, "an earlier portal is named '%s'",
                  json_string_value(name));
    return name;
}

/* Whether it runs along the grid, and yet no row of centres runs between its jambs. */
static bool is_between_centres(cm_line door)
{
    cm_line ends = run_on(door, door).ends;
    return ends.from.x == ends.to.x
               ? floor(ends.from.z + 0.5) + 0.5 >= ends.to.z
               : ends.from.z == ends.to.z && floor(ends.from.x + 0.5) + 0.5 >= ends.to.x;
}

static void hang_portal(uvtt_map *uvtt, json_node node, const uvtt_portal *portal)
{
    json_node own = node_member(node, "colmap");
    cm_line line = portal->line;
    json_t *commit =
        json_pack("{sssos[[ff][ff]]sbsisi}", "kind", "set_aperture", "name",
                  portal_name(uvtt, own, portal->index), "line", line.from.x, line.from.z,
                  line.to.x, line.to.z, "clip", true, "y", FLOOR_TOP, "height", WALL_HEIGHT);
    bool is_door = portal->closed || uvtt->open_doors;
    if (is_door)
        json_object_update_new(commit, json_pack("{sbsbsb}", "closed", portal->closed, "locked",
                                                 has_truth(own, "locked", false), "secret",
                                                 has_truth(own, "secret", false)));
    node_apply(node, uvtt->map, commit);
    if (is_door && is_between_centres(line))
        count_node(&uvtt->offset_doors, node);
    if (!is_door)
        set_panel(uvtt, node, line, "\"type\":\"glass\"");
}

static void hang_portals(uvtt_map *uvtt, json_node list)
{
    for (size_t i = 0; i < CLI_COUNT(uvtt_portal, uvtt->portals); i++) {
        const uvtt_portal *portal = &CLI_ITEMS(uvtt_portal, uvtt->portals)[i];
        if (portal->repeats)
            count_node(&uvtt->repeated_doors, node_item(list, portal->index));
        else
            hang_portal(uvtt, node_item(list, portal->index), portal);
    }
}

/* ---- Lights ---- */

/* 0xRRGGBB, from AARRGGBB or RRGGBB; -1 if it is neither. */
static long colour_of(const char *text)
{
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    return text[digits] || (digits != 6 && digits != 8) ? -1 : strtol(text + digits - 6, NULL, 16);
}

/* Moves a light off a line that it is on, or nearly: to its own side, or else toward the middle of
 * the wall, or of the map. */
static cm_vertex clear_of_line(const uvtt_map *uvtt, const drawn_line *drawn, cm_vertex light)
{
    cm_vertex from = drawn->line.from, to = drawn->line.to;
    double near = ON_WALL * uvtt->subdivision, east = to.x - from.x, south = to.z - from.z;
    if (fabs(2 * light.x - from.x - to.x) > fabs(east) + 2 * near ||
        fabs(2 * light.z - from.z - to.z) > fabs(south) + 2 * near || same_vertex(from, to))
        return light;
    const cm_vertex points[] = {light, drawn->middle, {uvtt->size.x / 2, uvtt->size.z / 2}};
    double length = sqrt(east * east + south * south), offsets[3], side = 1;
    for (int i = 3; i--;) {
        offsets[i] = (east * (points[i].z - from.z) - south * (points[i].x - from.x)) / length;
        if (fabs(offsets[i]) > 1e-9)
            side = copysign(1, offsets[i]);
    }
    double move = fabs(offsets[0]) < near ? (2 * near * side - offsets[0]) / length : 0;
    return (cm_vertex){light.x - move * south, light.z + move * east};
}

/* Within the map, and rounded as cm-export writes it. */
static double light_coordinate(const uvtt_map *uvtt, double columns, double size)
{
    double squares = fmin(columns / uvtt->subdivision, size / uvtt->subdivision - 1e-6);
    return uvtt_rounded(fmax(squares, 0)) * uvtt->subdivision;
}

/* One that cm-export has named is just where it should be. */
static void hang_light(uvtt_map *uvtt, json_node node, size_t index)
{
    json_node range = node_member(node, "range"), colour = node_member(node, "color");
    json_node given = node_member(node_member(node, "colmap"), "name");
    cm_vertex at = read_point(uvtt, node_member(node, "position"));
    double radius = range.value ? uvtt_rounded(node_real(range)) * uvtt->square : 0;
    bool is_far = at.x < 0 || at.z < 0 || at.x > uvtt->size.x || at.z > uvtt->size.z;
    if (is_far || radius < 0.001) {
        count_node(is_far ? &uvtt->far_lights : &uvtt->short_lights, node);
        return;
    }
    for (size_t i = 0; !given.value && i < CLI_COUNT(drawn_line, uvtt->drawn_lines); i++)
        at = clear_of_line(uvtt, &CLI_ITEMS(drawn_line, uvtt->drawn_lines)[i], at);
    json_t *name =
        given.value ? json_string(node_text(given)) : json_sprintf("light-%zu", index + 1);
    if (cm_map_find_light(uvtt->map, json_string_value(name)))
        node_fail(node, "an earlier light is named '%s'", json_string_value(name));
    json_t *commit =
        json_pack("{sssosos[fif]}", "kind", "set_light", "name", name, "radius",
                  json_sprintf("%.12gm", radius), "at", light_coordinate(uvtt, at.x, uvtt->size.x),
                  FLOOR_TOP + LAMP_HEIGHT, light_coordinate(uvtt, at.z, uvtt->size.z));
    if (colour.value) {
        long rgb = colour_of(node_text(colour));
        if (rgb < 0)
            node_fail(colour, "expected a colour such as ffeccd8b, but found '%.40s'",
                      node_text(colour));
        json_object_set_new(commit, "colour", json_sprintf("#%06lx", rgb));
    }
    node_apply(node, uvtt->map, commit);
}

static void hang_lights(uvtt_map *uvtt, json_node list)
{
    if (node_count(list) > CM_MAX_LIGHTS)
        node_fail(list, "%zu lights are past the limit of %d", node_count(list), CM_MAX_LIGHTS);
    for (size_t i = 0; i < node_count(list); i++)
        hang_light(uvtt, node_required(node_item(list, i)), i);
}

/* Whether the ambient light is under half in red, green and blue. */
static bool is_dark(const uvtt_map *uvtt)
{
    const char *ambient = json_string_value(
        json_object_get(json_object_get(uvtt->root.value, "environment"), "ambient_light"));
    return ambient && !(colour_of(ambient) & 0x808080);
}

/* ---- The map ---- */

static size_t supply_floor(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    (void)x, (void)z;
    *layers = *(const cm_layer *)context;
    return 1;
}

static cm_map *build_floor(const uvtt_map *uvtt)
{
    cm_layer floor = import_layer(NULL, CM_MATERIAL_STONE, 0, FLOOR_TOP);
    cm_map *empty =
        import_empty_map((int32_t)uvtt->size.x, (int32_t)uvtt->size.z, IMPORT_USUAL_BOUNDS);
    import_apply(empty, "{kind: set_rules, cell: %.12g, inch: %.12g}",
                 uvtt->square / uvtt->subdivision, uvtt->square);
    return import_build(empty, supply_floor, &floor);
}

static void say_dropped(const uvtt_map *uvtt, const node_tally *dropped, const char *noun,
                        const char *why)
{
    char rest[256];
    snprintf(rest, sizeof rest, " %s (%s%s)", why, dropped->count > 1 ? "first " : "",
             dropped->first.path);
    cli_say_dropped(uvtt->name, dropped->count, noun, rest);
}

static void say_losses(const uvtt_map *uvtt)
{
    say_dropped(uvtt, &uvtt->far_walls, "wall", "beyond the edge");
    say_dropped(uvtt, &uvtt->short_walls, "wall", "of no length");
    say_dropped(uvtt, &uvtt->far_doors, "door", "beyond the edge");
    say_dropped(uvtt, &uvtt->short_doors, "door", "of no length");
    say_dropped(uvtt, &uvtt->repeated_doors, "door", "listed before");
    say_dropped(uvtt, &uvtt->far_lights, "light", "beyond the edge");
    say_dropped(uvtt, &uvtt->short_lights, "light", "of no range");
    if (is_dark(uvtt))
        cli_say("%s: it is dark there: for that, commit {kind: set_rules, light: dark}",
                uvtt->name);
    if (uvtt->offset_doors.count)
        cli_say("%s: doors that no straight step goes through (%zu, first %s): see --subdivide",
                uvtt->name, uvtt->offset_doors.count, uvtt->offset_doors.first.path);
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
    cli_output *output = cli_open_beside(
        "--image-out", image_option, cli_picture_format(bytes.bytes, bytes.size), arguments, true);
    cli_write(output, bytes.bytes, bytes.size);
    cli_close(output);
    cm_buffer_free(&bytes);
}

/* Doors come before walls, since an aperture is refused where a wall stands already. */
static cm_map *import_uvtt(const import_job *job)
{
    uvtt_map uvtt = {.name = job->name};
    read_options(&uvtt);
    uvtt.root = node_parse(job->name, &job->input);
    read_extent(&uvtt);
    json_node walls = node_required(node_member(uvtt.root, "line_of_sight"));
    json_node objects = node_member(uvtt.root, "objects_line_of_sight");
    json_node portals = node_member(uvtt.root, "portals");
    note_joints(&uvtt, walls);
    note_joints(&uvtt, objects);
    read_portals(&uvtt, portals);
    joints_sort(&uvtt.joints);
    uvtt.map = build_floor(&uvtt);
    hang_portals(&uvtt, portals);
    build_walls(&uvtt, walls, objects);
    hang_lights(&uvtt, node_member(uvtt.root, "lights"));
    say_losses(&uvtt);
    keep_image(&uvtt, job->arguments);
    joints_free(&uvtt.joints);
    cm_buffer_free(&uvtt.portals);
    cm_buffer_free(&uvtt.drawn_lines);
    json_decref(uvtt.root.value);
    return uvtt.map;
}

const importer uvtt_importer = {
    "uvtt", {".dd2vtt", ".uvtt", ".df2vtt"}, options, "\"map_size\"", import_uvtt};
