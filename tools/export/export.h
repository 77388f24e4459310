/* The writers of cm-export, and the steps that they share. Like the rest of a tool, they say what
 * is wrong and end the run. No file uses one that is listed after it. */
#ifndef EXPORT_H
#define EXPORT_H

#include "../cli/wall_runs.h"
#include "../picture/picture.h"

#include <jansson.h>

#define USUAL_THICKNESS 0.2 /* of a panel, in metres */

typedef struct export_job {
    const cm_map *map;
    const char *name; /* of the map, for messages */
    cli_output *output;
    double y;          /* the floor of the storey; NAN for the ground */
    const char *image; /* a path, or NULL */
    int32_t scale;     /* pixels to a column; 0 to choose */
    bool open_doors;   /* a portal that is not closed is a door, and not a window */
    bool for_team;     /* the map is what one team knows */
} export_job;

/* ---- export.c ---- */

/* A whole one has no point. */
json_t *export_number(double value);
/* Releases `value`. The caller frees the result. */
char *export_text(json_t *value, size_t digits);
/* The map's rules and materials, as in its dump. */
json_t *export_setup(const cm_map *map);
/* Says what neither format holds. */
void say_records_dropped(const export_job *job);

/* ---- storey_cut.c ---- */

/* Where someone in the storey stands in a column. */
typedef struct storey_level {
    double floor, eye;
    bool wet;
} storey_level;

storey_level level_at(const export_job *job, int32_t x, int32_t z);
/* The solid that fills a column at a height, or NULL. */
const cm_material *solid_at(const cm_map *map, int32_t x, int32_t z, double y);
/* How many of a column's layers start below the eye. */
size_t layers_in_sight(const export_job *job, int32_t x, int32_t z);
/* Whether something between two heights is in the storey, beside a line. */
bool is_in_storey(const export_job *job, cm_line line, double bottom, double top);
/* Whether it is at the eye of someone on either side. */
bool is_at_eye(const export_job *job, cm_line line, double bottom, double top);
/* Whether it starts above the knee of someone on either side. */
bool is_raised(const export_job *job, cm_line line, double bottom);
/* Whether a point is over the storey's floor, and over no other that is above the eye. */
bool holds_point(const export_job *job, cm_point point);
/* Blacks out what the team, if the map is its copy, has not seen of a picture of the storey.
 * Without --y, that is cut at `top`. */
void mask_unseen(const export_job *job, cm_image *image, cm_vertex size, double top);
/* Refuses a --y at which there is no floor. */
void check_storey(const export_job *job);

/* ---- panel_runs.c ---- */

/* False for the line of an aperture that has none. */
bool is_a_line(cm_line line);
wall_run run_of_piece(const cm_map *map, const cm_piece *piece);
/* Of an aperture that has a line. */
wall_run run_of_aperture(const cm_aperture *aperture);
/* The same ends, in the order in which the aperture has them. */
cm_line aperture_ends(const cm_aperture *aperture);
/* The joined runs of the storey's panels; or with `all`, of the map's. */
cm_buffer list_panel_runs(const export_job *job, bool all);

/* ---- sight_lines.c ---- */

typedef struct export_portal {
    cm_line ends;
    const cm_aperture *aperture; /* or NULL */
    bool is_door;
} export_portal;

/* A storey, as a virtual tabletop knows it. */
typedef struct sight_lines {
    cm_buffer walls, objects; /* of wall_run */
    cm_buffer portals;
    size_t unseen_pieces, unseen_doors, gaps, other_apertures; /* dropped */
} sight_lines;

sight_lines find_sight_lines(const export_job *job);
void free_sight_lines(sight_lines *lines);

/* ---- artwork_file.c and storey_plan.c ---- */

typedef struct export_picture {
    cm_buffer bytes;
    cm_vertex size;   /* of what it shows, in columns */
    double scale;     /* pixels to a column */
    json_t *original; /* the battle map that it came from; or NULL */
} export_picture;

export_picture read_artwork(const export_job *job, int32_t subdivision);
export_picture draw_storey(const export_job *job, const sight_lines *lines, int32_t subdivision);

/* ---- uvtt_writer.c ---- */

void write_uvtt(const export_job *job);

/* ---- tmx_text.c, tmx_tiles.c, tmx_objects.c and tmx_writer.c ---- */

enum {
    TMX_TILE = 32, /* pixels */
    TMX_LAYERS = 7
};

/* Writes ` key="text"`. */
void tmx_attribute(cli_output *output, const char *key, const char *text);
/* Writes and releases an object whose members are text, numbers and truths. */
void tmx_properties(cli_output *output, json_t *properties, int indent);
/* The tileset, and the layer of tiles. */
void tmx_write_tiles(const export_job *job);
/* The layers of objects, which are numbered from 2. */
void tmx_write_objects(const export_job *job, const cm_buffer *runs);
size_t tmx_most_objects(const cm_map *map, const cm_buffer *runs);
void write_tmx(const export_job *job);

#endif
