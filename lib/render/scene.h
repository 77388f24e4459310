/* A picture in the making, and the parts that draw it. */
#ifndef RENDER_SCENE_H
#define RENDER_SCENE_H

#include "render/font.h"
#include "render/shadow_map.h"

enum {
    MOST_LEGEND_ENTRIES = 96,
    MOST_LABELS = 160,
    MOST_TEAMS = 64,
    BUSY_CELLS = 256 /* along the picture's longer side */
};

typedef enum swatch_shape {
    SWATCH_SQUARE,
    SWATCH_DOT,
    SWATCH_LINE,
    SWATCH_NORTH,
    SWATCH_NONE
} swatch_shape;

/* An entry of the legend. */
typedef struct legend_entry {
    swatch_shape shape;
    uint32_t rgb;
    const cm_material *material; /* or NULL */
    char text[LONGEST_TEXT + 1];
} legend_entry;

/* What a label points to, in pixels. */
typedef struct label_anchor {
    double u, top, bottom;
    bool hangs; /* the label is better under it than over */
} label_anchor;

typedef struct picture_label {
    label_anchor to;
    uint32_t rgb;
    char text[LONGEST_TEXT + 1];
} picture_label;

typedef struct render_scene {
    cm_render_options options;
    lod_grid grid;
    camera camera;
    shadow_map shadows;
    canvas canvas;
    double font_size;  /* pixels to a dot of the font */
    int32_t tick_step; /* columns between marked coordinates; 0 for none */
    int legend_lines;
    size_t key_count, label_count, team_count;
    legend_entry entries[MOST_LEGEND_ENTRIES];
    picture_label labels[MOST_LABELS];
    const char *teams[MOST_TEAMS];
    bool keys_lost;                             /* the legend has no room for some */
    bool showing[256];                          /* by material: it has coloured a pixel */
    uint64_t busy[BUSY_CELLS][BUSY_CELLS / 64]; /* a bit for each cell that labels avoid */
} render_scene;

/* Where a point of the map is, `metres` up. */
static inline screen_point scene_project(const render_scene *scene, double x, double metres,
                                         double z)
{
    return camera_project(&scene->camera, lod_point(&scene->grid, x, metres, z));
}

/* Fills every pixel, with the layers or the backdrop. */
cm_status draw_terrain(render_scene *scene, cm_error *error);

/* Each of these has a key_ function, which adds to the legend before the picture is framed. */
void list_fixtures(render_scene *scene);
void draw_fixtures(render_scene *scene); /* zones, doors, links and improvements */
void list_sprites(render_scene *scene);
double sprites_top(const render_scene *scene); /* how far up the picture the highest head is */
cm_status draw_sprites(render_scene *scene, cm_error *error); /* tokens, spawns, flames and towns */
void list_overlay(render_scene *scene);
void draw_overlay_areas(render_scene *scene);
void draw_overlay_lines(render_scene *scene);
void draw_overlay_ends(render_scene *scene); /* after the sprites, which often stand there */

/* Paints over the top of a layer. */
void tint_face(render_scene *scene, cm_region columns, const float face[4], ink ink);
/* An upright box between two corners, in columns and metres, as far as the cutaway. */
void draw_box(render_scene *scene, cm_point low, cm_point high, uint32_t rgb, float hidden);

/* Adds an entry unless it is there. */
void legend_add(render_scene *scene, swatch_shape shape, uint32_t rgb, const char *format, ...)
    PRINTF_LIKE(4, 5);
void legend_add_material(render_scene *scene, const cm_material *material);
int legend_lines(const render_scene *scene, double width);
double legend_height(const render_scene *scene);
void draw_legend(render_scene *scene);

/* The earlier of two labels keeps its place. */
void add_label(render_scene *scene, label_anchor to, uint32_t rgb, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Asks labels to keep off a line. */
void keep_clear(render_scene *scene, screen_point from, screen_point to, double radius);
void draw_labels(render_scene *scene);

/* 1, 2, 5, 10, 20 and so on: the least that keeps marks apart at `pixels` for each unit. */
int32_t tick_step_for(const render_scene *scene, double pixels);
/* The grid of marked coordinates, where there are no layers to carry it. */
void draw_floor(render_scene *scene);
void draw_axes(render_scene *scene);

#endif
