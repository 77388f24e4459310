/* Draws tokens, spawns, flames and towns as flat sprites, back to front (painter's algorithm). */
#include "base/hash.h"
#include "base/vec.h"
#include "base/words.h"
#include "map/clock.h"
#include "map/level_cut.h"
#include "map/token.h"
#include "render/aloft.h"
#include "render/passes.h"
#include "view/altitude.h"
#include "view/console.h"
#include "view/mode_style.h"

#include <math.h>
#include <stdlib.h>

enum {
    TEAMLESS = 0xE8E4DA,
    CRATE = 0xB08A55,
    FLAME = 0xFF7A1F,
    TOWN = 0xFFE9A8
};

#define FAINT 0.42f        /* the opacity of a sprite that something hides */
#define BASE_RADIUS 1.3    /* times the token's own */
#define COUNTER_WIDTH 0.92 /* of its columns */
#define ALOOF_WIDTH 0.62   /* of a counter within rings; one beneath it then shows */
#define PENNANT_HEIGHT 1.4 /* metres */

/* A team that is named for one of these gets it. */
static const struct {
    const char *name;
    uint32_t rgb;
} team_colours[] = {{"red", 0xE5484D},    {"blue", 0x3E8BFF},   {"yellow", 0xF5CE3E},
                    {"purple", 0xA56EF5}, {"orange", 0xF58A2E}, {"green", 0x2FBF71},
                    {"pink", 0xF58AC8},   {"cyan", 0x3FD4E0}};

static size_t colour_named(const char *team)
{
    size_t i = 0;
    while (i < COUNT_OF(team_colours) && !same_word(team_colours[i].name, team))
        i++;
    return i;
}

/* The team whose copy it is keeps one colour, whomever it meets: blue, unless that is taken. */
static size_t colour_kept(const render_scene *scene, const char *team)
{
    size_t own = colour_named(team), blue = colour_named("blue");
    if (own < COUNT_OF(team_colours) || !same_text(team, cm_map_viewer(scene->grid.map)))
        return own;
    for (size_t i = 0; i < scene->team_count; i++)
        if (colour_named(scene->teams[i]) == blue)
            return own;
    return blue;
}

/* The others take the colours that are left, in the order in which the teams were met. */
static uint32_t team_colour(const render_scene *scene, const char *team)
{
    if (!team)
        return TEAMLESS;
    size_t own = colour_kept(scene, team), count = COUNT_OF(team_colours), rank = 0;
    if (own < count)
        return team_colours[own].rgb;
    bool taken[COUNT_OF(team_colours) + 1] = {0}, met = false;
    for (size_t i = 0; i < scene->team_count; i++) {
        size_t theirs = colour_kept(scene, scene->teams[i]);
        taken[theirs] = true;
        met |= same_text(scene->teams[i], team);
        rank += !met && theirs == count;
    }
    for (size_t i = 0; i < count; i++)
        if (!taken[i] && rank-- == 0)
            return team_colours[i].rgb;
    return team_colours[rank % count].rgb;
}

static void add_team(render_scene *scene, const char *team)
{
    for (size_t i = 0; team && i < scene->team_count; i++)
        if (same_text(scene->teams[i], team))
            return;
    if (team && scene->team_count < MOST_TEAMS)
        scene->teams[scene->team_count++] = team;
}

/* Start from {0} to visit them with next_sprite. */
typedef struct sprite {
    size_t order; /* in which they are found */
    size_t kinds_done, index;
    record_kind kind;
    const void *record;
    const char *team;
    cm_point feet; /* in metres up */
    uint32_t rgb;
    double depth;
    bool is_walled; /* a flame within its layer, which shows on the near face */
    bool hovers, swims;
    double floor; /* the height of what it is on or over; -INFINITY for void */
} sprite;

/* Only a flyer's feet and a swimmer's are not on their floor. */
static void settle_sprite(const cm_map *map, sprite *sprite, cm_region at)
{
    bool is_token = sprite->kind == RECORD_TOKEN;
    sprite->hovers = is_token && is_hovering(map, sprite->record);
    sprite->swims = is_token && is_swimming(map, sprite->record);
    sprite->floor = sprite->hovers ? height_beneath(map, at, sprite->feet.y) : sprite->feet.y;
    if (is_token)
        sprite->feet.y = drawn_feet(map, sprite->record);
}

/* Fills in a sprite from its record. False if it is not in the picture. */
static bool place_sprite(const render_scene *scene, sprite *sprite)
{
    const cm_map *map = scene->grid.map;
    record_kind kind = sprite->kind = record_kind_of(sprite->record);
    const cm_token *token = sprite->record;
    const cm_spawn *spawn = sprite->record;
    const cm_town *town = sprite->record;
    const cm_flame *flame = sprite->record;
    cm_region at = kind == RECORD_TOKEN   ? token_extent(token)
                   : kind == RECORD_SPAWN ? (cm_region){spawn->at.x, spawn->at.z, 1, 1}
                   : kind == RECORD_TOWN  ? (cm_region){town->x, town->z, 1, 1}
                                          : (cm_region){flame->x, flame->z, 1, 1};
    double y =
        kind == RECORD_TOKEN ? token->at.y : top_height(lod_column(&scene->grid, at.x, at.z), 0);
    if (kind == RECORD_SPAWN && cm_map_layer(map, spawn->at))
        y = surface_position(map, spawn->at).y;
    fire_seat seat;
    sprite->is_walled =
        kind == RECORD_FLAME && find_seat_of(map, flame, &seat) && seat_is_covered(&seat);
    if (kind == RECORD_FLAME && flame->all_floors)
        y = sprite->is_walled ? seat.low : flame->y;
    sprite->team = kind == RECORD_TOKEN ? token->team : kind == RECORD_SPAWN ? spawn->team : NULL;
    bool crate = kind == RECORD_TOKEN && token->kind == CM_TOKEN_OBJECT && !token->team;
    sprite->rgb = kind == RECORD_TOWN    ? TOWN
                  : kind == RECORD_FLAME ? FLAME
                  : crate                ? CRATE
                                         : team_colour(scene, sprite->team);
    if (kind == RECORD_TOKEN && is_token_remembered(map, token))
        sprite->rgb = rgb_of(recalled(colour_of(sprite->rgb)));
    sprite->feet = (cm_point){at.x + at.width / 2.0, y, at.z + at.height / 2.0};
    sprite->depth = scene_project(scene, sprite->feet.x, y, sprite->feet.z).depth;
    settle_sprite(map, sprite, at);
    return lod_shows(&scene->grid, at, sprite->floor);
}

static bool next_sprite(const render_scene *scene, sprite *at)
{
    static const record_kind kinds[] = {RECORD_TOWN, RECORD_TOKEN, RECORD_SPAWN, RECORD_FLAME};
    at->order++;
    for (; at->kinds_done < COUNT_OF(kinds); at->kinds_done++, at->index = 0)
        while ((at->record = map_record(scene->grid.map, kinds[at->kinds_done], at->index++)))
            if (place_sprite(scene, at))
                return true;
    return false;
}

/* A point so many metres over its feet, brought forward so that its own floor cannot hide it. */
static screen_point point_over(const render_scene *scene, const sprite *sprite, double metres)
{
    screen_point at = scene_project(scene, sprite->feet.x, sprite->feet.y + metres, sprite->feet.z);
    at.depth += scene->grid.cut_side >= 0 ? CM_MAX_FOOTPRINT : sprite->is_walled ? 1.5 : 0.35;
    return at;
}

static ink ink_of(const sprite *sprite, float light, float hidden)
{
    colour own = colour_of(sprite->rgb);
    return (ink){light > 1 ? mixed(own, colour_of(0xFFFFFF), light - 1) : dimmed(own, light), 1,
                 hidden, 0};
}

/* Faint under water. */
static ink body_ink(const sprite *sprite, float light, float hidden)
{
    ink ink = ink_of(sprite, light, hidden);
    ink.shown = sprite->swims ? 0.33f : 1;
    ink.hidden *= ink.shown;
    return ink;
}

static void draw_base(render_scene *scene, const sprite *sprite, double radius)
{
    screen_point feet = point_over(scene, sprite, 0);
    ink shadow = {colour_of(SHADE_INK), 0.4f, 0, (float)radius / 2};
    paint_disc(&scene->canvas, &scene->camera, shifted(feet, radius / 4, 0), radius * 1.2, shadow);
    paint_disc(&scene->canvas, &scene->camera, feet, radius + 1, ink_of(sprite, 1.75f, FAINT));
    paint_disc(&scene->canvas, &scene->camera, feet, radius - 0.5, ink_of(sprite, 0.6f, FAINT));
}

/* Where its base is: on the water, if it swims. */
static screen_point base_point(const render_scene *scene, const sprite *sprite)
{
    return point_over(scene, sprite, sprite->swims ? sprite->floor - sprite->feet.y : 0);
}

/* In place of a base: a ring in the air, or two ripples. */
static void draw_rings(render_scene *scene, const sprite *sprite, double radius)
{
    screen_point at = base_point(scene, sprite);
    double squash = fmax(scene->camera.toward.y, 0.1), pen = fmax(radius / 16, 0.6);
    ink ink = {colour_of(sprite->swims ? SWIM_COLOUR : AIR_COLOUR), 0.95f, FAINT, 0};
    at.depth += radius / scene->camera.scale;
    paint_ring(&scene->canvas, at, radius, squash, pen + 0.7,
               (struct ink){colour_of(SHADE_INK), 0.4f, 0, 0});
    paint_ring(&scene->canvas, at, radius, squash, pen, ink);
    ink.shown /= 2;
    if (sprite->swims)
        paint_ring(&scene->canvas, at, radius * 1.35, squash, pen, ink);
}

static void draw_facing(render_scene *scene, const sprite *sprite, double degrees, double radius)
{
    cm_point way = compass_vector(degrees);
    screen_point feet = base_point(scene, sprite);
    double u = dot(way, scene->camera.right) * radius, v = dot(way, scene->camera.down) * radius;
    paint_capsule(&scene->canvas, shifted(feet, u * 0.9, v * 0.9), radius / 4,
                  shifted(feet, u * 1.5, v * 1.5), 0.4, ink_of(sprite, 1.75f, FAINT));
}

/* A pawn: a tapering body and a round head, each with a dark edge and a highlight. */
static void draw_unit(render_scene *scene, const sprite *sprite, double radius)
{
    const cm_token *token = sprite->record;
    double height = cm_token_walker(token)->height;
    double tall = height * scene->grid.y_scale * scene->camera.scale;
    double head = fmax(fmin(radius * 0.68, tall / 4), 2), girth = fmin(radius, fmax(tall / 3, 3));
    screen_point hem = point_over(scene, sprite, height * 0.16);
    screen_point neck = point_over(scene, sprite, height * 0.66);
    screen_point crown = point_over(scene, sprite, height * 0.84);
    draw_facing(scene, sprite, token->facing, radius * BASE_RADIUS);
    (sprite->hovers || sprite->swims ? draw_rings : draw_base)(scene, sprite, radius * BASE_RADIUS);
    canvas *canvas = &scene->canvas;
    paint_capsule(canvas, hem, girth * 0.9 + 1, neck, head * 0.8 + 1,
                  body_ink(sprite, 0.25f, FAINT));
    paint_capsule(canvas, hem, girth * 0.9, neck, head * 0.8, body_ink(sprite, 0.85f, FAINT));
    paint_capsule(canvas, shifted(hem, -girth / 3, 0), girth * 0.4, shifted(neck, -head / 3, 0),
                  head * 0.35, body_ink(sprite, 1.1f, 0));
    paint_dot(canvas, crown, head + 1, ink_of(sprite, 0.25f, FAINT));
    paint_dot(canvas, crown, head, ink_of(sprite, 1, FAINT));
    paint_dot(canvas, shifted(crown, -head / 3, -head / 3), head * 0.38, ink_of(sprite, 1.55f, 0));
}

/* From straight above: a counter, with a point that shows the way it faces. */
static void draw_counter(render_scene *scene, const sprite *sprite, double radius)
{
    const cm_token *token = sprite->record;
    screen_point at = point_over(scene, sprite, cm_token_walker(token)->height * 0.84);
    cm_point way = compass_vector(token->facing);
    if (sprite->hovers || sprite->swims) {
        draw_rings(scene, sprite, radius * 0.8);
        radius *= ALOOF_WIDTH;
    }
    double u = dot(way, scene->camera.right) * radius, v = dot(way, scene->camera.down) * radius;
    double rim = fmax(radius / 14, 0.6);
    paint_dot(&scene->canvas, at, radius, ink_of(sprite, 0.25f, FAINT));
    paint_dot(&scene->canvas, at, radius - rim, ink_of(sprite, 1.75f, 0));
    paint_dot(&scene->canvas, at, radius - 2 * rim, ink_of(sprite, 1, FAINT));
    paint_capsule(&scene->canvas, shifted(at, u * 0.5, v * 0.5), radius / 6,
                  shifted(at, u * 0.88, v * 0.88), 0.2, ink_of(sprite, 1.75f, FAINT));
}

static void draw_corpse(render_scene *scene, const sprite *sprite, double radius)
{
    screen_point at = point_over(scene, sprite, 0.1);
    double v = radius * fmax(scene->camera.toward.y, 0.6);
    for (int coat = 0; coat < 2; coat++)
        for (int hand = -1; hand <= 1; hand += 2)
            paint_line(&scene->canvas, shifted(at, -radius, hand * v),
                       shifted(at, radius, -hand * v), radius / 4 + 1 - coat,
                       ink_of(sprite, coat ? 1 : 0.25f, FAINT));
}

/* A question mark in a ring, which has no body and faces no way. */
static void draw_heard(render_scene *scene, const sprite *sprite, double radius)
{
    screen_point at = point_over(scene, sprite, 0.5);
    at.depth = INFINITY;
    paint_dot(&scene->canvas, at, radius * 1.1,
              (ink){colour_of(sprite->rgb), 0.3f, 0.3f, (float)radius});
    paint_query(&scene->canvas, at, radius, ink_of(sprite, 1.25f, 1));
}

static bool is_counter(const render_scene *scene, const cm_token *token)
{
    return scene->options.kind == CM_RENDER_PLAN && token->kind == CM_TOKEN_UNIT;
}

/* A counter fills its columns, and all else is as wide as its body. */
static double token_radius(const render_scene *scene, const cm_token *token)
{
    const cm_walker *walker = cm_token_walker(token);
    double columns =
        fmin(fmin(walker->width, walker->length) / scene->grid.map->rules->cell, walker->size);
    if (is_counter(scene, token))
        columns = COUNTER_WIDTH * walker->size;
    return fmax(columns * scene->camera.scale / 2, 2 * scene->canvas.font_size);
}

static void draw_token(render_scene *scene, const sprite *sprite)
{
    const cm_token *token = sprite->record;
    double radius = token_radius(scene, token), half = radius / scene->camera.scale;
    if (is_token_only_heard(scene->grid.map, token))
        draw_heard(scene, sprite, fmax(radius * 0.9, 5 * scene->canvas.font_size));
    else if (is_counter(scene, token))
        draw_counter(scene, sprite, radius);
    else if (token->kind == CM_TOKEN_UNIT)
        draw_unit(scene, sprite, radius);
    else if (token->kind == CM_TOKEN_CORPSE)
        draw_corpse(scene, sprite, radius);
    else
        draw_box(scene, moved(sprite->feet, (cm_point){-1, 0, -1}, half),
                 moved(sprite->feet, (cm_point){1, 2 / scene->grid.y_scale, 1}, half), sprite->rgb,
                 FAINT);
}

static double pennant_size(const render_scene *scene)
{
    return fmax(scene->camera.scale * 0.36, 2.5 * scene->canvas.font_size);
}

static screen_point pennant_top(const render_scene *scene, const sprite *sprite)
{
    screen_point top = point_over(scene, sprite, PENNANT_HEIGHT);
    top.v = fmin(top.v, point_over(scene, sprite, 0).v - 2 * pennant_size(scene));
    return top;
}

/* A pennant on a ring. */
static void draw_spawn(render_scene *scene, const sprite *sprite)
{
    double size = pennant_size(scene);
    screen_point feet = point_over(scene, sprite, 0), top = pennant_top(scene, sprite);
    draw_base(scene, sprite, size * 0.8);
    paint_line(&scene->canvas, feet, top, size / 10 + 0.3, ink_of(sprite, 1.7f, FAINT));
    screen_point hoist = shifted(top, size * 0.4, size * 0.4);
    paint_capsule(&scene->canvas, hoist, size * 0.4, shifted(hoist, size * 1.1, 0), 0.3,
                  ink_of(sprite, 1, FAINT));
}

static void draw_flame(render_scene *scene, const sprite *sprite)
{
    static const uint32_t heats[] = {0xE23D14, FLAME, 0xFFD84D};
    double size = fmax(scene->camera.scale * 0.26, 1.5);
    screen_point feet = point_over(scene, sprite, 0.2);
    paint_disc(&scene->canvas, &scene->camera, feet, size * 2.6,
               (ink){colour_of(FLAME), 0.35f, 0, (float)size * 2});
    uint64_t hash = column_key((int32_t)sprite->feet.x, (int32_t)sprite->feet.z);
    for (size_t heat = 0; heat < COUNT_OF(heats); heat++)
        for (int tongue = -1; tongue <= 1; tongue++) {
            double chance = hash_fraction(hash_add(hash, (uint64_t)tongue));
            double part = size * (1 - 0.27 * (double)heat) * (tongue ? 0.65 : 1);
            screen_point root = shifted(feet, tongue * part, 0);
            double lean = (chance - 0.5 + tongue * 0.5) * part, tall = part * (2.6 + 1.6 * chance);
            paint_capsule(&scene->canvas, root, part, shifted(root, lean, -tall), 0,
                          (ink){colour_of(heats[heat]), 0.95f, 0, 0});
        }
}

static void draw_town(render_scene *scene, const sprite *sprite)
{
    screen_point at = point_over(scene, sprite, 0);
    paint_dot(&scene->canvas, at, 3 * scene->canvas.font_size, ink_of(sprite, 0.1f, 1));
    paint_dot(&scene->canvas, at, 2 * scene->canvas.font_size, ink_of(sprite, 1, 1));
}

static void (*const painters[RECORD_KINDS])(render_scene *scene, const sprite *sprite) = {
    [RECORD_TOKEN] = draw_token,
    [RECORD_SPAWN] = draw_spawn,
    [RECORD_FLAME] = draw_flame,
    [RECORD_TOWN] = draw_town,
};

/* Labels keep off it, from its feet up to `top`. */
static label_anchor reserve_room(render_scene *scene, screen_point feet, double top, double radius)
{
    double base = radius * fmax(scene->camera.toward.y, 0.3);
    keep_clear(&scene->labels, shifted(feet, 0, base - radius),
               (screen_point){feet.u, top + radius, 0}, radius);
    return (label_anchor){feet.u, top, feet.v + base, false};
}

static void say_height(const sprite *sprite, char *text, size_t size)
{
    if (sprite->hovers && isfinite(sprite->floor))
        text_append(text, size, ", %s m up", METRES(sprite->feet.y - sprite->floor));
    else if (sprite->hovers)
        text_append(text, size, ", at y=%s", METRES(sprite->feet.y));
}

static void label_sprite(render_scene *scene, const sprite *sprite)
{
    const cm_map *map = scene->grid.map;
    const cm_token *token = sprite->record;
    const cm_spawn *spawn = sprite->record;
    const cm_town *town = sprite->record;
    screen_point at = point_over(scene, sprite, 0);
    if (sprite->kind == RECORD_TOKEN) {
        double height = token->kind == CM_TOKEN_UNIT ? cm_token_walker(token)->height : 0.7;
        double radius = (is_counter(scene, token) ? 1 : BASE_RADIUS) * token_radius(scene, token);
        double top = fmin(point_over(scene, sprite, height).v, at.v - radius);
        char note[LONGEST_TEXT + 1] = "", up[LONGEST_TEXT] = "";
        say_height(sprite, up, sizeof up);
        if (!detects_by_sight(map) && token->detection == CM_DETECTION_HIDDEN)
            strcpy(note, "hidden");
        bool noted = say_who_knows(map, token, note, sizeof note) || *note;
        add_label(&scene->labels, reserve_room(scene, at, top, radius), sprite->rgb,
                  noted ? "%s%s (%s)" : "%s%s%s", token->label, up, note);
    } else if (sprite->kind == RECORD_SPAWN &&
               !(spawn->label && cm_map_find_town(map, spawn->label))) {
        label_anchor to =
            reserve_room(scene, at, pennant_top(scene, sprite).v, pennant_size(scene));
        if (spawn->label)
            add_label(&scene->labels, to, sprite->rgb, "%s", spawn->label);
        else
            add_label(&scene->labels, to, sprite->rgb, "spawn:%d", spawn->number);
    } else if (sprite->kind == RECORD_TOWN) {
        double dots = scene->canvas.font_size, columns = town->radius / map->rules->cell;
        double clear = clamped(columns * scene->camera.scale * 0.8, 3 * dots, 14 * dots);
        keep_clear(&scene->labels, at, at, 3 * dots);
        add_label(&scene->labels, (label_anchor){at.u, at.v - clear, at.v + clear, false},
                  sprite->rgb, "%s", town->label);
    }
}

void list_sprites(render_scene *scene)
{
    const cm_map *map = scene->grid.map;
    for (size_t i = 0; cm_map_token(map, i); i++)
        add_team(scene, cm_map_token(map, i)->team);
    for (size_t i = 0; cm_map_spawn(map, i); i++)
        add_team(scene, cm_map_spawn(map, i)->team);
    for (sprite at = {0}; next_sprite(scene, &at);)
        if (at.hovers)
            frame_aloft(scene, at.feet);
    for (sprite at = {0}; next_sprite(scene, &at);)
        if (at.kind == RECORD_TOKEN && is_token_only_heard(map, at.record))
            legend_add(&scene->legend, SWATCH_QUERY, INK, "heard");
        else if (at.team)
            legend_add(&scene->legend, SWATCH_DOT, team_colour(scene, at.team), "team %s", at.team);
        else if (at.kind == RECORD_FLAME)
            legend_add(&scene->legend, SWATCH_DOT, FLAME, "fire");
}

double sprites_top(const render_scene *scene)
{
    double top = INFINITY;
    for (sprite at = {0}; next_sprite(scene, &at);) {
        double height =
            at.kind == RECORD_TOKEN ? cm_token_walker(at.record)->height : PENNANT_HEIGHT;
        top = fmin(top, point_over(scene, &at, height).v);
    }
    return top;
}

/* Before any sprite, since others may stand in its shadow. */
static void draw_stalk(render_scene *scene, const sprite *sprite)
{
    double radius = token_radius(scene, sprite->record);
    draw_plumb_line(scene, sprite->feet, sprite->floor,
                    is_counter(scene, sprite->record) ? radius * 0.8 : radius * BASE_RADIUS,
                    ink_of(sprite, 1.6f, FAINT));
}

static int by_depth(const void *a, const void *b)
{
    const sprite *first = a, *second = b;
    return first->depth != second->depth ? ORDER(first->depth, second->depth)
                                         : ORDER(second->order, first->order);
}

cm_status draw_sprites(render_scene *scene, cm_error *error)
{
    VEC(sprite) sprites = {0};
    for (sprite at = {0}; next_sprite(scene, &at);) {
        label_sprite(scene, &at);
        if (at.hovers)
            draw_stalk(scene, &at);
        if (!vec_push(&sprites, at)) {
            cm_free(sprites.items);
            return fail_memory(error);
        }
    }
    vec_sort(&sprites, by_depth);
    for (size_t i = 0; i < sprites.count; i++)
        painters[sprites.items[i].kind](scene, &sprites.items[i]);
    cm_free(sprites.items);
    return CM_OK;
}
