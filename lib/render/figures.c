/* Tokens, spawns, flames and towns: drawn from the furthest to the nearest. */
#include "base/hash.h"
#include "base/vec.h"
#include "base/words.h"
#include "map/token.h"
#include "render/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    TEAMLESS = 0xE8E4DA,
    CRATE = 0xB08A55,
    FLAME = 0xFF7A1F,
    TOWN = 0xFFE9A8
};

#define GHOST 0.42f /* the opacity of a figure that something hides */

/* A team that is named for one of these gets it. */
static const struct {
    const char *name;
    uint32_t rgb;
} liveries[] = {{"red", 0xE5484D},    {"blue", 0x3E8BFF},   {"yellow", 0xF5CE3E},
                {"purple", 0xA56EF5}, {"orange", 0xF58A2E}, {"green", 0x2FBF71},
                {"pink", 0xF58AC8},   {"cyan", 0x3FD4E0}};

static size_t livery_named(const char *team)
{
    size_t i = 0;
    while (i < COUNT_OF(liveries) && !same_word(liveries[i].name, team))
        i++;
    return i;
}

/* The others take the colours that are left, in the order in which the teams were met. */
static uint32_t team_colour(const scene *scene, const char *team)
{
    if (!team)
        return TEAMLESS;
    size_t own = livery_named(team), count = COUNT_OF(liveries), rank = 0;
    if (own < count)
        return liveries[own].rgb;
    bool taken[COUNT_OF(liveries) + 1] = {0}, met = false;
    for (size_t i = 0; i < scene->team_count; i++) {
        size_t named = livery_named(scene->teams[i]);
        taken[named] = true;
        met |= same_text(scene->teams[i], team);
        rank += !met && named == count;
    }
    for (size_t i = 0; i < count; i++)
        if (!taken[i] && rank-- == 0)
            return liveries[i].rgb;
    return liveries[rank % count].rgb;
}

static void meet_team(scene *scene, const char *team)
{
    for (size_t i = 0; team && i < scene->team_count; i++)
        if (same_text(scene->teams[i], team))
            return;
    if (team && scene->team_count < MOST_TEAMS)
        scene->teams[scene->team_count++] = team;
}

typedef struct figure {
    record_kind kind;
    const void *record;
    cm_point feet; /* in metres up */
    uint32_t rgb;
    double near;
    size_t order;
} figure;

static const record_kind kinds[] = {RECORD_TOWN, RECORD_TOKEN, RECORD_SPAWN, RECORD_FLAME};

/* False if it is not in the picture. */
static bool find_figure(const scene *scene, record_kind kind, size_t index, figure *found)
{
    const cm_map *map = scene->stage.map;
    const void *record = map_record(map, kind, index);
    const cm_token *token = record;
    const cm_spawn *spawn = record;
    const cm_town *town = record;
    const cm_flame *flame = record;
    cm_region at = kind == RECORD_TOKEN   ? token_extent(token)
                   : kind == RECORD_SPAWN ? (cm_region){spawn->at.x, spawn->at.z, 1, 1}
                   : kind == RECORD_TOWN  ? (cm_region){town->x, town->z, 1, 1}
                                          : (cm_region){flame->x, flame->z, 1, 1};
    *found = (figure){kind,
                      record,
                      {at.x + at.width / 2.0, column_top(map, at.x, at.z), at.z + at.height / 2.0},
                      .rgb = kind == RECORD_TOWN ? TOWN : FLAME};
    if (kind == RECORD_TOKEN) {
        found->feet.y = token->at.y;
        found->rgb = token->kind == CM_TOKEN_OBJECT && !token->team
                         ? CRATE
                         : team_colour(scene, token->team);
    } else if (kind == RECORD_SPAWN) {
        if (cm_map_layer(map, spawn->at))
            found->feet.y = surface_position(map, spawn->at).y;
        found->rgb = team_colour(scene, spawn->team);
    }
    found->near = scene_spot(scene, found->feet.x, found->feet.y, found->feet.z).near;
    return stage_meets(&scene->stage, at, found->feet.y);
}

/* A spot so many metres over its feet, brought forward so that its own floor cannot hide it. */
static spot over(const scene *scene, const figure *figure, double metres)
{
    spot at = scene_spot(scene, figure->feet.x, figure->feet.y + metres, figure->feet.z);
    at.near += scene->stage.sliced < 0 ? 0.35 : CM_MAX_FOOTPRINT;
    return at;
}

static ink tone(const figure *figure, float light, float hidden)
{
    colour own = colour_of(figure->rgb);
    return (ink){light > 1 ? mixed(own, colour_of(0xFFFFFF), light - 1) : dimmed(own, light), 1,
                 hidden, 0};
}

static void draw_base(scene *scene, const figure *figure, double radius)
{
    spot feet = over(scene, figure, 0);
    ink shadow = {colour_of(SHADE_INK), 0.4f, 0, (float)radius / 2};
    paint_disc(&scene->canvas, &scene->camera, shifted(feet, radius / 4, 0), radius * 1.2, shadow);
    paint_disc(&scene->canvas, &scene->camera, feet, radius + 1, tone(figure, 1.75f, GHOST));
    paint_disc(&scene->canvas, &scene->camera, feet, radius - 0.5, tone(figure, 0.6f, GHOST));
}

static void draw_facing(scene *scene, const figure *figure, double degrees, double radius)
{
    cm_point way = heading(degrees);
    spot feet = over(scene, figure, 0);
    double u = dot(way, scene->camera.right) * radius, v = dot(way, scene->camera.down) * radius;
    paint_taper(&scene->canvas, shifted(feet, u * 0.9, v * 0.9), radius / 4,
                shifted(feet, u * 1.5, v * 1.5), 0.4, tone(figure, 1.75f, GHOST));
}

/* A pawn: a tapering body and a round head, each with a dark edge and a highlight. */
static void draw_unit(scene *scene, const figure *figure, double radius)
{
    const cm_token *token = figure->record;
    double height = cm_token_walker(token)->height;
    double tall = height * scene->stage.rise * scene->camera.scale;
    double head = fmax(fmin(radius * 0.68, tall / 4), 2), girth = fmin(radius, fmax(tall / 3, 3));
    spot hem = over(scene, figure, height * 0.16), neck = over(scene, figure, height * 0.66);
    spot crown = over(scene, figure, height * 0.84);
    draw_facing(scene, figure, token->facing, radius * 1.3);
    draw_base(scene, figure, radius * 1.3);
    canvas *canvas = &scene->canvas;
    paint_taper(canvas, hem, girth * 0.9 + 1, neck, head * 0.8 + 1, tone(figure, 0.25f, GHOST));
    paint_taper(canvas, hem, girth * 0.9, neck, head * 0.8, tone(figure, 0.85f, GHOST));
    paint_taper(canvas, shifted(hem, -girth / 3, 0), girth * 0.4, shifted(neck, -head / 3, 0),
                head * 0.35, tone(figure, 1.1f, 0));
    paint_dot(canvas, crown, head + 1, tone(figure, 0.25f, GHOST));
    paint_dot(canvas, crown, head, tone(figure, 1, GHOST));
    paint_dot(canvas, shifted(crown, -head / 3, -head / 3), head * 0.38, tone(figure, 1.55f, 0));
}

static void draw_corpse(scene *scene, const figure *figure, double radius)
{
    spot at = over(scene, figure, 0.1);
    double v = radius * fmax(scene->camera.toward.y, 0.6);
    for (int coat = 0; coat < 2; coat++)
        for (int hand = -1; hand <= 1; hand += 2)
            paint_line(&scene->canvas, shifted(at, -radius, hand * v),
                       shifted(at, radius, -hand * v), radius / 4 + 1 - coat,
                       tone(figure, coat ? 1 : 0.25f, GHOST));
}

static double token_radius(const scene *scene, const cm_token *token)
{
    const cm_walker *walker = cm_token_walker(token);
    double columns =
        fmin(fmin(walker->width, walker->length) / scene->stage.map->rules->cell, walker->size);
    return fmax(columns * scene->camera.scale / 2, 2 * scene->lettering);
}

static void draw_token(scene *scene, const figure *figure)
{
    const cm_token *token = figure->record;
    double radius = token_radius(scene, token), half = radius / scene->camera.scale;
    if (token->kind == CM_TOKEN_UNIT)
        draw_unit(scene, figure, radius);
    else if (token->kind == CM_TOKEN_CORPSE)
        draw_corpse(scene, figure, radius);
    else
        draw_box(scene, moved(figure->feet, (cm_point){-1, 0, -1}, half),
                 moved(figure->feet, (cm_point){1, 2 / scene->stage.rise, 1}, half), figure->rgb,
                 GHOST);
}

static double pennant_size(const scene *scene)
{
    return fmax(scene->camera.scale * 0.36, 2.5 * scene->lettering);
}

static spot pennant_top(const scene *scene, const figure *figure)
{
    spot top = over(scene, figure, 1.4);
    top.v = fmin(top.v, over(scene, figure, 0).v - 2 * pennant_size(scene));
    return top;
}

/* A pennant on a ring. */
static void draw_spawn(scene *scene, const figure *figure)
{
    double size = pennant_size(scene);
    spot feet = over(scene, figure, 0), top = pennant_top(scene, figure);
    draw_base(scene, figure, size * 0.8);
    paint_line(&scene->canvas, feet, top, size / 10 + 0.3, tone(figure, 1.7f, GHOST));
    spot hoist = shifted(top, size * 0.4, size * 0.4);
    paint_taper(&scene->canvas, hoist, size * 0.4, shifted(hoist, size * 1.1, 0), 0.3,
                tone(figure, 1, GHOST));
}

static void draw_flame(scene *scene, const figure *figure)
{
    static const uint32_t heats[] = {0xE23D14, FLAME, 0xFFD84D};
    double size = fmax(scene->camera.scale * 0.26, 1.5);
    spot feet = over(scene, figure, 0.2);
    paint_disc(&scene->canvas, &scene->camera, feet, size * 2.6,
               (ink){colour_of(FLAME), 0.35f, 0, (float)size * 2});
    uint64_t hash = column_key((int32_t)figure->feet.x, (int32_t)figure->feet.z);
    for (size_t heat = 0; heat < COUNT_OF(heats); heat++)
        for (int tongue = -1; tongue <= 1; tongue++) {
            double chance = hash_fraction(hash_add(hash, (uint64_t)tongue));
            double part = size * (1 - 0.27 * (double)heat) * (tongue ? 0.65 : 1);
            spot root = shifted(feet, tongue * part, 0);
            paint_taper(
                &scene->canvas, root, part,
                shifted(root, (chance - 0.5 + tongue * 0.5) * part, -part * (2.6 + 1.6 * chance)),
                0, (ink){colour_of(heats[heat]), 0.95f, 0, 0});
        }
}

static void draw_figure(scene *scene, const figure *figure)
{
    if (figure->kind == RECORD_TOKEN) {
        draw_token(scene, figure);
    } else if (figure->kind == RECORD_SPAWN) {
        draw_spawn(scene, figure);
    } else if (figure->kind == RECORD_FLAME) {
        draw_flame(scene, figure);
    } else {
        paint_dot(&scene->canvas, over(scene, figure, 0), 3 * scene->lettering,
                  tone(figure, 0.1f, 1));
        paint_dot(&scene->canvas, over(scene, figure, 0), 2 * scene->lettering, tone(figure, 1, 1));
    }
}

static bool names_town(const cm_map *map, const char *label)
{
    return label && cm_map_find_town(map, label);
}

/* Labels keep off it, from its feet up to `top`. */
static anchor claim(scene *scene, spot feet, double top, double radius)
{
    double base = radius * fmax(scene->camera.toward.y, 0.3);
    keep_clear(scene, shifted(feet, 0, base - radius), (spot){feet.u, top + radius, 0}, radius);
    return (anchor){feet.u, top, feet.v + base, false};
}

static void label_figure(scene *scene, const figure *figure)
{
    const cm_token *token = figure->record;
    const cm_spawn *spawn = figure->record;
    const cm_town *town = figure->record;
    spot at = over(scene, figure, 0);
    if (figure->kind == RECORD_TOKEN) {
        double height = token->kind == CM_TOKEN_UNIT ? cm_token_walker(token)->height : 0.7;
        double radius = 1.3 * token_radius(scene, token);
        add_label(scene,
                  claim(scene, at, fmin(over(scene, figure, height).v, at.v - radius), radius),
                  figure->rgb, "%s%s", token->label,
                  token->detection == CM_DETECTION_HIDDEN ? " (hidden)" : "");
    } else if (figure->kind == RECORD_SPAWN && !names_town(scene->stage.map, spawn->label)) {
        anchor to = claim(scene, at, pennant_top(scene, figure).v, pennant_size(scene));
        if (spawn->label)
            add_label(scene, to, figure->rgb, "%s", spawn->label);
        else
            add_label(scene, to, figure->rgb, "spawn:%d", spawn->number);
    } else if (figure->kind == RECORD_TOWN) {
        double clear = town->radius / scene->stage.map->rules->cell * scene->camera.scale * 0.8;
        clear = clamped(clear, 3 * scene->lettering, 14 * scene->lettering);
        keep_clear(scene, at, at, 3 * scene->lettering);
        add_label(scene, (anchor){at.u, at.v - clear, at.v + clear, false}, figure->rgb, "%s",
                  town->label);
    }
}

void key_figures(scene *scene)
{
    const cm_map *map = scene->stage.map;
    for (size_t i = 0; cm_map_token(map, i); i++)
        meet_team(scene, cm_map_token(map, i)->team);
    for (size_t i = 0; cm_map_spawn(map, i); i++)
        meet_team(scene, cm_map_spawn(map, i)->team);
    figure figure;
    for (size_t i = 0; cm_map_token(map, i); i++)
        if (cm_map_token(map, i)->team && find_figure(scene, RECORD_TOKEN, i, &figure))
            add_key(scene, KEY_DOT, figure.rgb, "team %s", cm_map_token(map, i)->team);
    for (size_t i = 0; cm_map_spawn(map, i); i++)
        if (cm_map_spawn(map, i)->team && find_figure(scene, RECORD_SPAWN, i, &figure))
            add_key(scene, KEY_DOT, figure.rgb, "team %s", cm_map_spawn(map, i)->team);
    for (size_t i = 0; cm_map_flame(map, i); i++)
        if (find_figure(scene, RECORD_FLAME, i, &figure))
            add_key(scene, KEY_DOT, FLAME, "fire");
}

double figures_top(const scene *scene)
{
    double top = INFINITY;
    figure figure;
    for (const record_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < map_record_count(scene->stage.map, *kind); i++)
            if (find_figure(scene, *kind, i, &figure)) {
                double height =
                    *kind == RECORD_TOKEN ? cm_token_walker(figure.record)->height : 1.4;
                top = fmin(top, over(scene, &figure, height).v);
            }
    return top;
}

static int by_depth(const void *a, const void *b)
{
    const figure *first = a, *second = b;
    return first->near != second->near ? ORDER(first->near, second->near)
                                       : ORDER(second->order, first->order);
}

cm_status draw_figures(scene *scene, cm_error *error)
{
    VEC(figure) figures = {0};
    for (const record_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < map_record_count(scene->stage.map, *kind); i++) {
            figure figure;
            if (!find_figure(scene, *kind, i, &figure))
                continue;
            figure.order = figures.count;
            label_figure(scene, &figure);
            if (!vec_push(&figures, figure)) {
                free(figures.items);
                return fail_memory(error);
            }
        }
    vec_sort(&figures, by_depth);
    for (size_t i = 0; i < figures.count; i++)
        draw_figure(scene, &figures.items[i]);
    free(figures.items);
    return CM_OK;
}
