/* libcolmap: grids of columns, each a stack of sloped, destructible layers.
 *
 * Units      x grows east, z south, y up. x and z count columns; all else is in metres.
 * Errors     A function that can fail returns a cm_status and fills `error`, which may be NULL.
 *            On failure it has made nothing and changed no map.
 * Ownership  What a function hands over through a `T **` is the caller's, to free with cm_T_free,
 *            which accepts NULL. Through a `const T **` it only lends, for as long as it says.
 *            A `const` pointer into a map lasts until that map next changes.
 * Growth     A struct that starts with `struct_size` is filled by its _init function and may gain
 *            members at its end. So may one that the library gives only singly and by pointer, such
 *            as a cm_token: never make one of those yourself. A struct that callers fill, or that
 *            comes in arrays or inside another, is fixed. Enumerations may gain values.
 * Threads    Any number of threads may read one map while none changes it. A clone is a separate
 *            map. The library has no global state, never prints and never exits.
 */
#ifndef COLMAP_H
#define COLMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define CM_VERSION "0.2.0"

/* The version of the library that is running, which may be newer than CM_VERSION. */
const char *cm_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

typedef enum cm_status {
    CM_OK = 0,
    CM_REFUSED = 1,     /* the request is well formed and the answer is no */
    CM_INVALID = 2,     /* a bad argument, or malformed or damaged input */
    CM_UNSUPPORTED = 3, /* written for a later release */
    CM_LIMIT = 4,       /* past a stated limit */
    CM_NO_MEMORY = 5,
    CM_IO = 6 /* a source, sink or file failed */
} cm_status;

/* The verdict on a move. */
typedef enum cm_reason {
    CM_REASON_VALID,
    CM_REASON_RULE_PENDING,
    CM_REASON_UNSUPPORTED_MOVEMENT_MODE,
    CM_REASON_OUT_OF_BOUNDS,
    CM_REASON_COLLISION,
    CM_REASON_INSUFFICIENT_CLEARANCE,
    CM_REASON_IMPASSABLE_TERRAIN,
    CM_REASON_INVALID_ELEVATION_TRANSITION,
    CM_REASON_BLOCKED_PATH,
    CM_REASON_INSUFFICIENT_MOVEMENT
} cm_reason;

/* "VALID", "COLLISION" and so on; NULL for any other number. */
const char *cm_reason_name(cm_reason reason);

typedef struct cm_error {
    cm_status status;
    cm_reason reason;   /* why a unit cannot go or be somewhere; otherwise CM_REASON_VALID */
    char message[1016]; /* one line of UTF-8, safe for a terminal: the place, then the cause */
} cm_error;

/* Receives remarks that are not errors, such as what snapping moved. */
typedef void cm_notice_fn(void *context, const char *message);

/* ---- Memory ------------------------------------------------------------------------------- */

/* The library takes its memory through these, which call malloc and its kin. A game that defines
 * all four itself replaces them when it is linked: see colmap(3). They must then behave as C's do,
 * on any thread, and any call may fail. */
void *cm_malloc(size_t size);
void *cm_calloc(size_t count, size_t size);
void *cm_realloc(void *block, size_t size);
void cm_free(void *block);

/* ---- Bytes in and out --------------------------------------------------------------------- */

typedef struct cm_source {
    /* Reads up to `size` bytes. Returns how many, 0 at the end, or minus an errno value. */
    ptrdiff_t (*read)(void *context, void *bytes, size_t size);
    void *context;
} cm_source;

typedef struct cm_sink {
    /* Takes all `size` bytes. Returns 0, or an errno value. */
    int (*write)(void *context, const void *bytes, size_t size);
    void *context;
} cm_sink;

/* Bytes in memory. Start from {0}. Once it holds any, a NUL that `size` omits follows them. */
typedef struct cm_buffer {
    char *bytes;
    size_t size, capacity;
} cm_buffer;

cm_source cm_file_source(FILE *file);
cm_sink cm_file_sink(FILE *file); /* the caller flushes and closes the file */
cm_sink cm_buffer_sink(cm_buffer *buffer);
/* Appends all that `source` has, decompressing it if it is gzip. */
cm_status cm_buffer_read(cm_buffer *buffer, cm_source source, cm_error *error);
void cm_buffer_free(cm_buffer *buffer);

/* A game's own files, such as those in a pack. A function that ends in _from reads these and never
 * the disk, unless it is given NULL. It calls them only on its caller's thread, before it returns.
 * They return 0, or an errno value such as ENOENT.
 *
 * They are given tidy paths, with / between names, and "." and ".." resolved. A path that leads
 * above the top starts with "../", and the top itself is ".". A root, such as "/" or "pack://", is
 * kept. On the disk, paths are as the system has them; on Windows, in UTF-8 with either slash. */
typedef struct cm_files {
    /* Writes the whole of a file, which may be gzip, in any number of pieces. */
    int (*read)(void *context, const char *path, cm_sink bytes);
    /* Writes the name of each file in a folder, in any order: one write for each, without the
     * folder or a NUL. It may be NULL, since only cm_specs_add_folder_from needs it. */
    int (*list)(void *context, const char *folder, cm_sink names);
    void *context;
} cm_files;

/* ---- Layers ------------------------------------------------------------------------------- */

enum {
    CM_MAX_SIDE = 65535,            /* columns along a side of a map */
    CM_MAX_VERTICAL_BOUNDS = 65536, /* metres */
    CM_MAX_LAYERS = 255,            /* in one column */
    CM_MAX_SPAN = 16                /* columns that a material can hold out sideways */
};

/* The corners of a face: (x,z), (x+1,z), (x+1,z+1), (x,z+1). */
enum {
    CM_NW,
    CM_NE,
    CM_SE,
    CM_SW
};

/* Side s runs from corner s to the next corner clockwise. */
typedef enum cm_side {
    CM_NORTH,
    CM_EAST,
    CM_SOUTH,
    CM_WEST
} cm_side;

typedef struct cm_layer {
    float bottom[4], top[4];
    uint8_t type; /* a material's number */
    uint8_t integrity;
    uint16_t reserved; /* 0 */
} cm_layer;

/* `width` by `height` columns from the north-west column x, z. */
typedef struct cm_region {
    int32_t x, z, width, height;
} cm_region;

/* The top face of a layer. `layer` counts from 0 at the bottom, or from -1 at the top. Wherever a
 * flyer may be, it may instead be an air place, whose `layer` is above all indices, and rises with
 * the height. */
typedef struct cm_surface {
    int32_t x, z, layer;
} cm_surface;

/* The air of column x, z at height y, which is kept as a float, and as 0 if it is less. */
cm_surface cm_air_place(int32_t x, int32_t z, double y);
/* Its height; NAN if it is not an air place. */
double cm_air_height(cm_surface at);

enum {
    CM_PLACE_SIZE = 64
};

/* Writes X,Z:INDEX, or X,Z^HEIGHT for an air place, as cm_map_locate reads it, and gives `text`. */
char *cm_place_text(cm_surface at, char text[CM_PLACE_SIZE]);

typedef enum cm_shape {
    CM_SHAPE_FULL,  /* 0 to 1 */
    CM_SHAPE_HALF,  /* 0 to 0.5 */
    CM_SHAPE_SLAB,  /* 0.8 to 1 */
    CM_SHAPE_SLOPE, /* 0 to 0,1,1,0: rises eastward */
    CM_SHAPE_WEDGE  /* 0 to 0,1,1,1 */
} cm_shape;

/* Sets the heights of `layer` to a shape, scaled by `height` and placed at `y`. */
cm_status cm_layer_shape(cm_layer *layer, cm_shape shape, double y, double height, cm_error *error);
/* Turns clockwise, seen from above. Any whole number of turns will do. */
void cm_layer_turn(cm_layer *layer, int quarter_turns);
/* Swaps east and west. */
void cm_layer_mirror(cm_layer *layer);
/* The multiple of `step` nearest to `height`, halves rounding up. A step of 0 changes nothing. */
double cm_snap(double height, double step);
/* The height of a face at a point, `east` and `south` of its NW corner as fractions of a column.
 * A face is four triangles that meet at the centre, at the mean height of the corners. */
double cm_face_height(const float face[4], double east, double south);

/* ---- Materials ---------------------------------------------------------------------------- */

enum {
    CM_CATALOG_VERSION = 1,
    CM_FIRST_OWN_MATERIAL = 128 /* a map's own materials are numbered from here to 255 */
};

/* The catalog. No release reorders, reuses or redefines a number. */
enum {
    CM_MATERIAL_BEDROCK,
    CM_MATERIAL_STONE,
    CM_MATERIAL_DIRT,
    CM_MATERIAL_GRASS,
    CM_MATERIAL_SAND,
    CM_MATERIAL_SNOW,
    CM_MATERIAL_WASTELAND,
    CM_MATERIAL_ASPHALT,
    CM_MATERIAL_GRAVEL,
    CM_MATERIAL_RUBBLE,
    CM_MATERIAL_WATER,
    CM_MATERIAL_ICE,
    CM_MATERIAL_LAVA,
    CM_MATERIAL_BRICK,
    CM_MATERIAL_PLANKS,
    CM_MATERIAL_ROOF,
    CM_MATERIAL_CONCRETE,
    CM_MATERIAL_STEEL,
    CM_MATERIAL_GLASS,
    CM_MATERIAL_FOLIAGE,
    CM_MATERIAL_SKYSTONE,
    CM_MATERIAL_DRY_GRASS,
    CM_MATERIAL_LUSH_GRASS,
    CM_MATERIAL_TIMBER,
    CM_MATERIAL_MASONRY
};

typedef enum cm_state {
    CM_STATE_SOLID,
    CM_STATE_FLUID
} cm_state;

typedef struct cm_names {
    const char *const *items;
    size_t count;
} cm_names;

typedef struct cm_material {
    int32_t type;
    const char *name;
    cm_state state;
    int32_t hp;             /* full integrity; 0 if indestructible */
    int32_t span;           /* columns that it holds out sideways */
    double cost;            /* multiplies the distance walked; 0 if it cannot be stood on */
    double opacity;         /* sight lost in a metre; INFINITY if opaque */
    cm_names weak_to;       /* elements that do double damage, sorted */
    const char *burns_to;   /* a material, "nothing" if it burns away, or NULL if it cannot burn */
    const char *freezes_to; /* a material, or NULL */
    const char *thaws_to;   /* a material, or NULL */
    bool anchored;          /* held wherever it is */
    bool hazard;
    bool natural;      /* ground that a template may level and build into */
    uint32_t colour;   /* 0xRRGGBB */
    const char *glyph; /* one printable ASCII character */
    bool porous;       /* like railings: it stops bodies, is never opaque, and gives no cover */
} cm_material;

/* ---- Maps --------------------------------------------------------------------------------- */

typedef struct cm_map cm_map;

typedef struct cm_header {
    int32_t width, height;   /* columns */
    int32_t vertical_bounds; /* the greatest height allowed */
    uint32_t seed;
    uint32_t catalog_version;
} cm_header;

typedef enum cm_floor {
    CM_FLOOR_SOLID,
    CM_FLOOR_VOID /* what falls with nothing beneath it leaves the map */
} cm_floor;

typedef enum cm_detection_rule {
    CM_DETECT_MANUALLY, /* only set_detection changes who knows of a token */
    CM_DETECT_BY_SIGHT  /* fog of war: see colmap-fog(7) */
} cm_detection_rule;

typedef enum cm_light_rule {
    CM_LIGHT_DAY,
    CM_LIGHT_DARK /* a team sees only what is lit, or within its dark_sight */
} cm_light_rule;

typedef struct cm_rules {
    double cell; /* the side of a column */
    double inch; /* metres to one tabletop inch; 0 if the map has no such scale */
    cm_floor floor;
    bool spans;          /* false makes every material's span 0 */
    int32_t fall_damage; /* hit points for each metre, or part, that a unit falls beyond max_drop */
    int32_t crush_damage;              /* for each metre, or part, that something falls onto it */
    double sight_clear, sight_partial; /* the least visibility of each grade */
    double cover_light, cover_partial; /* the greatest covered share of each grade */
    bool units_cover; /* every unit is cover, and not only those that block sight */
    bool units_block; /* units of more than one column block sight */
    cm_detection_rule detection;
    cm_light_rule light;
} cm_rules;

/* Metres from "2.5", "2.5m", "30ft", "6in" or "4tiles". `cell` and `inch` are as in the rules; a
 * length that needs one which is 0 is CM_INVALID. */
cm_status cm_length_parse(const char *text, double cell, double inch, double *metres,
                          cm_error *error);

typedef struct cm_spawn {
    int32_t number;
    cm_surface at;
    const char *label, *team; /* NULL if it has none */
} cm_spawn;

/* Makes a map with no layers. A catalog_version of 0 stands for CM_CATALOG_VERSION.
 * A map may grow to 4 GiB, or to what the environment variable COLMAP_MAX_MEMORY says. */
cm_status cm_map_new(const cm_header *header, cm_map **map, cm_error *error);
/* A copy that shares memory with `map` until either changes. */
cm_status cm_map_clone(const cm_map *map, cm_map **clone, cm_error *error);
/* A map of one region, whose corner becomes 0,0. What lies outside is left out, as are tokens
 * and links that are only partly inside. Panels along its edge are kept. */
cm_status cm_map_crop(const cm_map *map, cm_region region, cm_map **cropped, cm_error *error);
/* A clone that is safe to give to `team`. It lacks the recipe, the tokens hidden from the team, all
 * but the label, team and place of those that it only hears, and the timed events that would name
 * or place either. Secret doors are walled up, and the links through them gone.
 *
 * Under CM_DETECT_BY_SIGHT it is instead a new map of only what the team has seen or heard, as it
 * was then, and an unknown team is CM_INVALID. Its layers have indices of their own. */
cm_status cm_map_known_to(const cm_map *map, const char *team, cm_map **known, cm_error *error);
/* Frees what routers have prepared for a map, unless a clone shares it. It counts as a change, but
 * alters no answer. */
void cm_map_drop_cache(cm_map *map);
void cm_map_free(cm_map *map);

/* Writes a column's layers, lowest first, and returns how many: CM_MAX_LAYERS at most. */
typedef size_t cm_column_fn(void *context, int32_t x, int32_t z, cm_layer *layers);
/* Makes a map with the header, rules and materials of `base`, which must have no layers. `supply`
 * is asked once for each column, in no promised order. Every invariant is checked. */
cm_status cm_map_build(const cm_map *base, cm_column_fn *supply, void *context, cm_map **map,
                       cm_error *error);
/* Refuses, before any work, a number of layers that would take `map` past the memory limit. */
cm_status cm_map_check_room(const cm_map *map, uint64_t layers, cm_error *error);

const cm_header *cm_map_header(const cm_map *map);
const cm_rules *cm_map_rules(const cm_map *map);
/* Covers all that play depends on. Cheap after a small edit, and the same in every release. */
uint64_t cm_map_hash(const cm_map *map);
uint64_t cm_map_layer_count(const cm_map *map);

/* The layers of a column, lowest first. `count` is 0 for an empty column or one off the map. */
const cm_layer *cm_map_column(const cm_map *map, int32_t x, int32_t z, size_t *count);
/* NULL if there is no such layer. */
const cm_layer *cm_map_layer(const cm_map *map, cm_surface surface);
/* How much higher `to` is than `from` at the middle of the side that their columns share.
 * Negative for a drop. */
cm_status cm_map_rise(const cm_map *map, cm_surface from, cm_surface to, double *rise,
                      cm_error *error);
/* Finds the surface that `place` names: X,Z or X,Z:INDEX or X,Z@HEIGHT or spawn:N or a label.
 * The layer index that it gives counts from the bottom. X,Z^HEIGHT, and the label of a unit that
 * hovers, give an air place. */
cm_status cm_map_locate(const cm_map *map, const char *place, cm_surface *surface, cm_error *error);
/* Makes a remark if `place` is an X,Z@HEIGHT over 2 m from every surface of its column. */
void cm_map_remark_on_place(const cm_map *map, const char *place, cm_notice_fn *notice,
                            void *context);

/* These give NULL for an unknown material. With a NULL map they search the catalog alone. */
const cm_material *cm_map_material(const cm_map *map, int type);
const cm_material *cm_map_find_material(const cm_map *map, const char *name);

/* NULL past the last. */
const cm_spawn *cm_map_spawn(const cm_map *map, size_t number);

/* ---- Walkers ------------------------------------------------------------------------------ */

enum {
    CM_MAX_FOOTPRINT = 16 /* columns along a side */
};

/* Metres by which the limits of a step, and an allowance, give way. */
#define CM_SLACK 0.0001

typedef enum cm_metric {
    CM_METRIC_METRES,
    CM_METRIC_TILES, /* every step is one cell long */
    /* A diagonal is a cell and a half, and a route's total is rounded down to whole cells. */
    CM_METRIC_ALTERNATING
} cm_metric;

typedef struct cm_material_cost {
    const char *material;
    double cost; /* 0 if it cannot be stood on */
} cm_material_cost;

/* Ways of moving: see colmap-modes(7). */
typedef enum cm_mode {
    CM_MODE_WALK, /* or take a link */
    CM_MODE_JUMP,
    CM_MODE_VAULT,
    CM_MODE_CLIMB,
    CM_MODE_SWIM,
    CM_MODE_FLY
} cm_mode;

/* "walk", "jump" and so on; NULL for any other number. */
const char *cm_mode_name(cm_mode mode);

/* The modules, which give a walker the other modes. Each is off until it is `enabled`. */

typedef struct cm_jump {
    bool enabled;
    double across, up, down; /* 1, 1, 2 */
    double cost;             /* multiplies the distance; 1 */
} cm_jump;

typedef struct cm_vault {
    bool enabled;
    double up, opening; /* 1.25, 0.9 */
    double cost;        /* added to the walk; 1 */
} cm_vault;

typedef struct cm_climb {
    bool enabled;
    double height; /* 3 */
    double cost;   /* of a metre; 2 */
    cm_names on;   /* the materials that it can climb, sorted; with no items, all */
} cm_climb;

typedef struct cm_swim {
    bool enabled;
    double cost; /* in place of the fluid's; 3 */
} cm_swim;

typedef struct cm_fly {
    bool enabled;
    double ceiling; /* above the map's highest layer; 12 */
    double cost;    /* multiplies the length; 1 */
    bool hover;     /* it may stop in the air; true */
} cm_fly;

/* A body, and how it moves. */
typedef struct cm_walker {
    size_t struct_size;
    int32_t size; /* columns along a side of its footprint; 0 for the least that holds the body */
    double width, length, height, eye; /* 0.6, 0.6, 1.75, 1.5 */
    double free_step;                  /* a rise that costs nothing; 0.25 */
    double step_ceiling;               /* the highest rise; 1 */
    double max_drop;                   /* 2 */
    double climb_cost;                 /* of a metre of rise; 1 */
    double max_slope;                  /* rise over run; 1 */
    double wade_depth;                 /* 1 */
    int32_t neighbours;                /* 8, or 4 */
    cm_metric metric;
    cm_names links;   /* the tags of the links that it uses, sorted; with no items, all */
    bool opens_doors; /* closed doors let it through, unless they are locked or secret */
    bool passes_team; /* it walks through units of its own team, but never stops on one */
    struct {
        const cm_material_cost *items;
        size_t count;
    } costs;                 /* in place of the materials' own; sorted */
    bool stops_near_enemies; /* its move ends on stepping next to one that its team knows of */
    double hazard_cost;      /* added to each step onto a hazard; 0 */
    /* What it shows its team: see colmap-fog(7). */
    double sight_range; /* INFINITY */
    double view_angle;  /* degrees about its facing; 360 */
    double dark_sight;  /* how far it sees without light; 0 */
    cm_jump jump;
    cm_vault vault;
    cm_climb climb;
    cm_swim swim;
    cm_fly fly;
} cm_walker;

void cm_walker_init(cm_walker *walker, size_t size);
/* Starts from a walker that the library gave, and shares its lists. Use this and not assignment,
 * which would copy the struct_size of a library that may be newer. */
void cm_walker_copy(cm_walker *walker, size_t size, const cm_walker *original);
/* The map's default walker. */
const cm_walker *cm_map_walker(const cm_map *map);

/* Reads a profile, in YAML or JSON: see colmap-profile(5). What it leaves out is copied from
 * `base`, or is the default if that is NULL. `name` stands for the text in messages. */
cm_status cm_walker_parse(const char *text, size_t size, const char *name, const cm_walker *base,
                          cm_walker **walker, cm_error *error);
/* The same for a map, by whose scale its lengths may be in tiles or inches too. */
cm_status cm_map_parse_walker(const cm_map *map, const char *text, size_t size, const char *name,
                              const cm_walker *base, cm_walker **walker, cm_error *error);
void cm_walker_free(cm_walker *walker);

/* ---- What lives on a map ------------------------------------------------------------------ */

/* The surface of column x, z whose centre is at height y; or else the air where a unit hovers. */
typedef struct cm_position {
    int32_t x, z;
    double y;
} cm_position;

typedef enum cm_token_kind {
    CM_TOKEN_UNIT,
    CM_TOKEN_CORPSE,
    CM_TOKEN_OBJECT
} cm_token_kind;

typedef enum cm_detection {
    CM_DETECTION_HIDDEN,
    CM_DETECTION_SOUND_DETECTED,
    CM_DETECTION_PARTIALLY_DETECTED,
    CM_DETECTION_VISUAL_CONTACT
} cm_detection;

typedef struct cm_token_status {
    const char *name;
    int64_t until; /* the tick at which it ends; 0 for never */
} cm_token_status;

typedef struct cm_team_detection {
    const char *team;
    cm_detection detection;
    bool hold;  /* the game has set it, and sight and sound leave it so */
    bool heard; /* where the token now is */
} cm_team_detection;

typedef struct cm_token {
    const char *label;
    cm_token_kind kind;
    cm_position at;   /* under its north-west column */
    const char *team; /* or NULL */
    double facing;    /* degrees clockwise from north */
    int32_t hp;
    cm_detection
        detection; /* by the other teams but those in `by`; under sight, the least of all */
    struct {
        const cm_token_status *items;
        size_t count;
    } statuses;       /* sorted */
    const char *data; /* the game's own, as JSON; or NULL */
    struct {
        const cm_team_detection *items;
        size_t count;
    } by;      /* sorted */
    bool hold; /* of `detection`, for each team that has none of its own */
} cm_token;

typedef enum cm_cover {
    CM_COVER_NONE,
    CM_COVER_LIGHT,
    CM_COVER_PARTIAL,
    CM_COVER_HEAVY,
    CM_COVER_TOTAL
} cm_cover;

/* A point on the plan, in columns: 0.5, 0.5 is the middle of the first. */
typedef struct cm_vertex {
    double x, z;
} cm_vertex;

/* A point in space: 0.5, 1.5, 0.5 is a metre and a half up, in the middle of the first column. */
typedef struct cm_point {
    double x, y, z;
} cm_point;

typedef struct cm_line {
    cm_vertex from, to;
} cm_line;

typedef struct cm_zone {
    const char *name;
    const char *type; /* OPEN, ROUGH, WALL, SMOKE, WRECKAGE, DARKNESS or the game's own */
    struct {
        const cm_vertex *items;
        size_t count;
    } polygon; /* it covers the columns whose centres it holds */
    double bottom, top;
    double cost;    /* multiplies the distance walked */
    cm_cover cover; /* the least that a target in it has */
    double opacity; /* sight lost in a metre */
    bool hazard;
    int64_t until;        /* the tick at which it ends; 0 for never */
    const char *material; /* of the layers that a solid zone was built as; NULL for the others */
    bool no_stop;         /* units may pass through it, but not stop or be placed there */
    cm_names teams;       /* that it bears on, sorted; with no items, it bears on everyone */
} cm_zone;

/* An opening from height `y` up by `height`. It fills its columns, unless it has a line. */
typedef struct cm_aperture {
    const char *name;
    cm_region region;
    double y, width, height;
    bool closed;
    int32_t hp;  /* of its door; 0 if indestructible */
    bool broken; /* it has no door left to close */
    /* For a breach, the zone or panel that it is a gap in; otherwise NULL. A breach only describes:
     * the layers and pieces round it decide what fits through. */
    const char *wall;
    cm_line line; /* all zero for none; else it is as thin as a panel, and `region` is beside it */
    /* All zero, unless `line` only nearly lies in a slanting panel. It is then two points of that
     * panel's line, to which the door is held so that no gap is left. */
    cm_line along;
    bool locked;     /* while it is closed, `opens_doors` does not pass it */
    bool secret;     /* while it is closed, every team takes it for a wall */
    int32_t full_hp; /* what `hp` was before its door was damaged; 0 if that is whole or broken */
} cm_aperture;

typedef struct cm_link {
    const char *name, *tag;
    cm_position from, to;
    double cost;
    bool one_way;
    int32_t size; /* of the largest walker that uses it; 0 for any */
} cm_link;

typedef struct cm_improvement {
    int32_t x, z;
    const char *id;
    int32_t hp;
    bool severable, pillaged;
    cm_names flags; /* sorted */
} cm_improvement;

typedef struct cm_outcome {
    bool ended;
    int64_t tick;
    const char *winner, *reason; /* or NULL */
} cm_outcome;

/* These list records by name, improvements by z and then x, and give NULL past the last. */
const cm_token *cm_map_token(const cm_map *map, size_t index);
const cm_zone *cm_map_zone(const cm_map *map, size_t index);
const cm_aperture *cm_map_aperture(const cm_map *map, size_t index);
const cm_link *cm_map_link(const cm_map *map, size_t index);
const cm_improvement *cm_map_improvement(const cm_map *map, size_t index);

/* These give NULL if there is none. */
const cm_token *cm_map_find_token(const cm_map *map, const char *label);
const cm_zone *cm_map_find_zone(const cm_map *map, const char *name);
const cm_aperture *cm_map_find_aperture(const cm_map *map, const char *name);
const cm_link *cm_map_find_link(const cm_map *map, const char *name);
const cm_improvement *cm_map_find_improvement(const cm_map *map, int32_t x, int32_t z);

/* The walker of a token that a map gave. Its size is never 0. */
const cm_walker *cm_token_walker(const cm_token *token);
/* How well a team knows of a token. It sees its own, and a NULL team sees all. */
cm_detection cm_token_detection(const cm_token *token, const char *team);
bool cm_zone_covers(const cm_zone *zone, int32_t x, int32_t z);
/* NULL until the match has ended. */
const cm_outcome *cm_map_outcome(const cm_map *map);

/* ---- Panels: colmap-panel(7) -------------------------------------------------------------- */

enum {
    CM_LINE_GRID = 256,        /* the points of lines are snapped to this part of a column */
    CM_MAX_LINE_POINTS = 4096, /* of one panel */
    CM_MAX_PIECES = 1024       /* that one column keeps */
};

/* The part of a thin wall that is within one column, or along one side. */
typedef struct cm_piece {
    int32_t x, z; /* the column that keeps it: for one along a side, that to its east or south */
    cm_line ends; /* the west or else the north one first; rounded, if it slants */
    cm_line line; /* exact: the nearest points of the grid that have all of it between them */
    double bottom, top;
    double thickness; /* only for pictures, meshes and the sight lost through it */
    const cm_material *material;
    int32_t integrity;
    const char *name; /* of its panel; or NULL */
} cm_piece;

/* `piece` lasts for the call. */
typedef void cm_piece_fn(void *context, const cm_piece *piece);
/* Visits the pieces that the columns of `region` keep, by z and then x. NULL is the whole map. */
void cm_map_list_pieces(const cm_map *map, const cm_region *region, cm_piece_fn *visit,
                        void *context);

/* ---- Fog of war: colmap-fog(7) ------------------------------------------------------------ */

enum {
    CM_MAX_TEAMS = 256, /* under CM_DETECT_BY_SIGHT */
    CM_MAX_LIGHTS = 65535
};

typedef struct cm_light {
    const char *name;
    double radius;
    const char *unit; /* the token that carries it; or NULL */
    cm_point at;      /* all zero if it is carried */
    uint32_t colour;  /* 0xRRGGBB; only for pictures */
} cm_light;

/* A token that a team no longer sees. */
typedef struct cm_last_seen {
    const char *label;
    cm_token_kind kind;
    cm_position at;
    const char *team; /* the token's; or NULL */
    int64_t tick;
} cm_last_seen;

/* These list lights and tokens by name, and the teams that have knowledge in the order that they
 * came. They give NULL past the last. */
const cm_light *cm_map_light(const cm_map *map, size_t index);
const cm_last_seen *cm_map_last_seen(const cm_map *map, const char *team, size_t index);
const char *cm_map_team(const cm_map *map, size_t index);
/* NULL if there is none. */
const cm_light *cm_map_find_light(const cm_map *map, const char *name);

typedef enum cm_awareness {
    CM_UNSEEN,
    CM_REMEMBERED,
    CM_IN_SIGHT
} cm_awareness;

/* The team whose copy this is, if cm_map_known_to made it under CM_DETECT_BY_SIGHT; or NULL. */
const char *cm_map_viewer(const cm_map *map);
/* How that team knows a layer; it knows no air. On any other map, every place is in sight. */
cm_awareness cm_map_awareness(const cm_map *map, cm_surface surface);

/* Something that a team sees now. */
typedef struct cm_seen {
    /* "floor", "ledge" (a top with no room to stand), "ceiling", "wall", "panel" or "door". */
    const char *what;
    const char *name;            /* its name, or else its material */
    cm_surface at;               /* the layer is -1 for a panel or a door */
    double visibility, distance; /* the best and the least, among the team's units */
} cm_seen;

/* `seen` lasts for the call. */
typedef void cm_seen_fn(void *context, const cm_seen *seen);
/* Visits all that a team sees now, by z and then x, under either rule of detection. As in a field,
 * that includes each floor on which only a walker's eye could be seen. A team that has
 * had no token is CM_INVALID. */
cm_status cm_map_list_seen(const cm_map *map, const char *team, cm_seen_fn *visit, void *context,
                           cm_error *error);
/* Writes it as one line of JSON. */
cm_status cm_seen_write(const cm_seen *seen, cm_sink sink, cm_error *error);

/* ---- What describes a map. None of it bears on play, or counts in the hash. --------------- */

/* How a map was generated. Commits since then do not change it; a crop has none. */
typedef struct cm_origin {
    int32_t generator;  /* the generator's version */
    const char *recipe; /* whole, as JSON */
} cm_origin;

enum {
    CM_MAX_BIOMES = 255
};

typedef struct cm_biome {
    int32_t number; /* from 1 */
    const char *name;
    uint32_t colour; /* 0xRRGGBB */
} cm_biome;

typedef struct cm_town {
    const char *label; /* a place: the ground at its centre */
    int32_t rank;      /* 1 is the largest */
    int32_t x, z;      /* its centre */
    double radius;
    bool highway; /* highways join it to others like it */
} cm_town;

typedef enum cm_road_tier {
    CM_ROAD_HIGHWAY,
    CM_ROAD_BRANCH,
    CM_ROAD_RUGGED,
    CM_ROAD_TRAIL
} cm_road_tier;

typedef struct cm_column {
    int32_t x, z;
} cm_column;

typedef struct cm_road {
    int32_t number;
    cm_road_tier tier;
    const char *from, *to; /* the towns that it joins; either may be NULL */
    double width;          /* 0 if unknown */
    struct {
        const cm_column *items;
        size_t count;
    } line; /* its centre line runs straight from each to the next */
} cm_road;

/* These list biomes and roads by number, towns by label, and give NULL past the last. */
const cm_biome *cm_map_biome(const cm_map *map, size_t index);
const cm_town *cm_map_town(const cm_map *map, size_t index);
const cm_road *cm_map_road(const cm_map *map, size_t index);
/* These give NULL if there is none. */
const cm_origin *cm_map_origin(const cm_map *map);
const cm_biome *cm_map_biome_at(const cm_map *map, int32_t x, int32_t z);
const cm_town *cm_map_find_town(const cm_map *map, const char *label);
const char *cm_road_tier_name(cm_road_tier tier);
/* Of its centre line, seen from above. */
double cm_road_length(const cm_map *map, const cm_road *road);

/* ---- The clock ---------------------------------------------------------------------------- */

/* A commit that is waiting for its tick. */
typedef struct cm_event {
    const char *name;
    int64_t tick;       /* when it next runs */
    int32_t order;      /* the least runs first among those of that tick */
    int64_t every;      /* ticks from one run to the next; 0 if it runs once */
    int32_t times;      /* runs that a repeating event has left; 0 for no end */
    const char *commit; /* what it does, as JSON for cm_commit_parse */
} cm_event;

/* A column whose topmost layer is burning or, if that cannot, a piece of a panel. A fire on all
 * floors has instead a flame for each floor that burns. */
typedef struct cm_flame {
    int32_t x, z;
    const char *material; /* of what burns */
    int64_t until;        /* the tick at which it burns out */
    int32_t duration;     /* ticks for which what it lights will burn */
    double chance;        /* that a neighbour catches in one tick */
    bool all_floors;
    double y; /* with `all_floors`, the top of its layer or the foot of its piece */
} cm_flame;

int64_t cm_map_tick(const cm_map *map);
/* These list events in order of name, flames by z and then x, and give NULL past the last. Flames
 * on all floors follow the others, and then go by height. */
const cm_event *cm_map_event(const cm_map *map, size_t index);
const cm_flame *cm_map_flame(const cm_map *map, size_t index);
/* These give NULL if there is none. */
const cm_event *cm_map_find_event(const cm_map *map, const char *name);
const cm_event *cm_map_next_event(const cm_map *map);
/* Whether a column has a flame. */
bool cm_map_is_burning(const cm_map *map, int32_t x, int32_t z);

/* ---- Map files: colmap(5) ----------------------------------------------------------------- */

typedef struct cm_save_options {
    size_t struct_size;
    int schema; /* 1, or 2 (the default), which is 3 with panels, lights or fog */
    bool lossy; /* leave out what schema 1 cannot hold, instead of refusing */
    bool gzip;
} cm_save_options;

void cm_save_options_init(cm_save_options *options, size_t size);

/* Both read either schema, plain or gzip, and check every invariant. */
cm_status cm_map_load(const void *bytes, size_t size, cm_map **map, cm_error *error);
cm_status cm_map_read(cm_source source, cm_map **map, cm_error *error);
/* `options` may be NULL, here and wherever options are taken. */
cm_status cm_map_write(const cm_map *map, const cm_save_options *options, cm_sink sink,
                       cm_error *error);

/* ---- Maps as text: colmap-dump(5) --------------------------------------------------------- */

typedef enum cm_format {
    CM_FORMAT_TEXT,
    CM_FORMAT_YAML,
    CM_FORMAT_JSON,
    CM_FORMAT_TSV
} cm_format;

/* Writes a map as YAML or JSON, which lose nothing, or as TSV, a layer to a line. With a
 * `region`, only the columns in it are listed. */
cm_status cm_map_dump(const cm_map *map, cm_format format, const cm_region *region, cm_sink sink,
                      cm_error *error);
/* What goes before a name in TSV, so that a spreadsheet keeps it as text: "'" or "". */
const char *cm_tsv_guard(const char *name);
/* Makes a map from a YAML or JSON dump. `name` stands for the text in messages. */
cm_status cm_map_rebuild(const char *text, size_t size, const char *name, cm_map **map,
                         cm_error *error);
/* Writes any YAML or JSON document as JSON, with its aliases and merges resolved. */
cm_status cm_text_to_json(const char *text, size_t size, const char *name, cm_sink sink,
                          cm_error *error);
/* Lists the catalog and, unless `map` is NULL, the map's own materials. */
cm_status cm_catalog_dump(const cm_map *map, cm_format format, cm_sink sink, cm_error *error);

/* ---- Overlays: answers to draw on a map --------------------------------------------------- */

typedef struct cm_overlay cm_overlay;

typedef enum cm_overlay_kind {
    CM_OVERLAY_SEEN, /* a surface in a field of view */
    CM_OVERLAY_RANGE,
    CM_OVERLAY_PROPOSAL, /* a waypoint of a route that the gate proposes */
    CM_OVERLAY_ROUTE,
    CM_OVERLAY_START,
    CM_OVERLAY_GOAL,
    CM_OVERLAY_HALT, /* the last waypoint of a route that falls short of its goal */
    CM_OVERLAY_OBSTACLE,
    CM_OVERLAY_TARGET, /* of a look, whose viewer is the mark before it */
    CM_OVERLAY_VIEWER,
    CM_OVERLAY_DANGER, /* a place with its threats, whose value is how many enemies see it */
    CM_OVERLAY_AREA,   /* a surface in one; its value is its distance, as a share of the length */
    CM_OVERLAY_FLIGHT, /* a point on the path of a shot or a throw */
    CM_OVERLAY_SHOOTER,
    CM_OVERLAY_ORIGIN, /* of an area */
    CM_OVERLAY_CAUGHT, /* a unit in an area, whose value is the share that is exposed */
    CM_OVERLAY_HIT,    /* the end of a flight that arrives */
    CM_OVERLAY_STOPPED /* or of one that does not */
} cm_overlay_kind;

typedef struct cm_overlay_mark {
    cm_overlay_kind kind;
    cm_surface at;  /* its layer is -1 if it is on no surface, and it may then be off the map */
    double value;   /* the cost of getting there; of what is seen or a target, its visibility */
    bool joined;    /* a route or a line of sight runs to it from the mark before it */
    cm_point point; /* of the marks of a look or a flight, and of an origin; otherwise all 0 */
    cm_cover cover; /* of a danger, as in a cm_danger */
    cm_mode mode;   /* of the step to a waypoint */
} cm_overlay_mark;

cm_status cm_overlay_new(cm_overlay **overlay, cm_error *error);
/* Adds all the answers in the JSON Lines that cm-path(1), cm-los(1) and cm-aim(1) write, or none.
 * `name` stands for the text in messages. */
cm_status cm_overlay_add(cm_overlay *overlay, const char *text, size_t size, const char *name,
                         cm_error *error);
/* Marks a surface as SEEN, in RANGE or an AREA, CAUGHT or a GOAL, with that kind's `value`. Here a
 * layer counts from the bottom. */
cm_status cm_overlay_add_surface(cm_overlay *overlay, cm_overlay_kind kind, cm_surface at,
                                 double value, cm_error *error);
/* These add a router's or the gate's answer, wholly or not at all. */
struct cm_route;
struct cm_reach;
cm_status cm_overlay_add_route(cm_overlay *overlay, const struct cm_route *route, cm_error *error);
cm_status cm_overlay_add_range(cm_overlay *overlay, const struct cm_reach *places, size_t count,
                               cm_error *error);
/* In the order added, and NULL past the last. A mark lasts until the overlay next changes. */
const cm_overlay_mark *cm_overlay_at(const cm_overlay *overlay, size_t index);
void cm_overlay_free(cm_overlay *overlay);

/* ---- Pictures in text --------------------------------------------------------------------- */

typedef enum cm_view_kind {
    CM_VIEW_PLAN,      /* a summary, the map from above with buildings cut open, a legend */
    CM_VIEW_SLICE,     /* a level cut at height `y` */
    CM_VIEW_SECTION_Z, /* an upright cut along the row `z` */
    CM_VIEW_SECTION_X, /* an upright cut along the line `x` */
    CM_VIEW_COLUMN     /* the layers of column `x`, `z` */
} cm_view_kind;

typedef struct cm_view_options {
    size_t struct_size;
    cm_view_kind kind;
    cm_region region; /* all zero for the whole map */
    int32_t x, z;
    double y;
    int32_t line_width; /* 80 characters, kept within 20 to 1000; a picture that is wider, or has
                           more lines than this, is scaled down */
    bool colour;        /* use a terminal's 24-bit colour codes */
    const cm_overlay *overlay; /* drawn on a plan; or NULL */
} cm_view_options;

void cm_view_options_init(cm_view_options *view, size_t size);
/* Writes for people to read: see cm-dump(1). The layout may change in any release. */
cm_status cm_map_view(const cm_map *map, const cm_view_options *view, cm_sink sink,
                      cm_error *error);

/* ---- Pictures in pixels: cm-render(1) ----------------------------------------------------- */

enum {
    CM_MAX_IMAGE_SIDE = 16384 /* pixels */
};

typedef enum cm_render_kind {
    CM_RENDER_ISOMETRIC,
    CM_RENDER_PLAN,
    CM_RENDER_SECTION_Z, /* an upright cut along the middle of row `z`, seen from the south */
    CM_RENDER_SECTION_X  /* the same along the line `x`, seen from the west */
} cm_render_kind;

typedef struct cm_image {
    int32_t width, height;
    uint8_t *pixels; /* sRGB, three bytes each, in rows from the top with nothing between them */
} cm_image;

typedef struct cm_render_options {
    size_t struct_size;
    cm_render_kind kind;
    cm_region region; /* all zero for the whole map */
    int32_t x, z;
    double bearing; /* where an isometric view is from, in degrees clockwise from north; 135 */
    double pitch;   /* degrees that it looks down, from 5 to 90; 30 */
    double below;   /* all above this height is cut away; INFINITY */
    double relief;  /* multiplies heights; 1 */
    int32_t width, height;     /* pixels; a 0 follows the other; both 0 keep within 1200 by 900 */
    double scale;              /* pixels to a column; 0 to fit that size */
    bool bare;                 /* no margins, coordinates, labels or legend */
    const cm_overlay *overlay; /* or NULL */
    /* For a plan: a picture of the whole map, to lie under the grid, doors and tokens in place of
     * its own colours; or NULL. The caller may fill one in. Other kinds refuse it. */
    const cm_image *artwork;
} cm_render_options;

void cm_render_options_init(cm_render_options *options, size_t size);
/* One release gives the same pixels on every machine. The look may change in any release. */
cm_status cm_map_render(const cm_map *map, const cm_render_options *options, cm_image **drawn,
                        cm_error *error);
/* Where a point of the map is, in pixels from the picture's top left corner. `drawn` must be the
 * pointer that cm_map_render gave, and not a copy of the struct. It may outlive the map. */
void cm_image_locate(const cm_image *drawn, cm_point point, double *right, double *down);
void cm_image_free(cm_image *drawn);
/* In a team's map, blacks out all that a plan cut at `below` would not show of some artwork, which
 * covers `size` columns from the map's north-west corner. If `below` is INFINITY it is taken to be
 * of the lowest storey, which a roof tells nothing of. Any other map leaves it as it is. */
cm_status cm_map_mask_artwork(const cm_map *map, cm_image *artwork, cm_vertex size, double below,
                              cm_error *error);

/* ---- Meshes: cm-mesh(1) ------------------------------------------------------------------- */

enum {
    CM_MESH_CHUNK = 24, /* columns along a side; chunk 1,2 starts at column 24,48 */
    CM_MESH_MIXED = -1  /* for a material: several, told apart by their vertices' colours */
};

typedef struct cm_mesh_options {
    size_t struct_size;
    cm_region region;   /* all zero for the whole map; what lies outside counts as air */
    bool smooth;        /* rounded land, in place of the exact shape */
    double band;        /* the depth over which a smooth mesh's colours fade between strata; 0.5 */
    double bottom, top; /* an exact mesh keeps what is between these heights; 0, INFINITY */
} cm_mesh_options;

typedef struct cm_mesh_vertex {
    float position[3]; /* metres east, up and south of the map's corner: right-handed */
    float normal[3];   /* outward, of length 1 */
    float colour[4];   /* linear red, green and blue, and alpha; from 0 to 1 */
} cm_mesh_vertex;

typedef struct cm_mesh_part {
    int32_t material; /* its number, or CM_MESH_MIXED */
    bool translucent;
    size_t first, count; /* among the indices */
} cm_mesh_part;

/* It owns its arrays, and may outlive the map. */
typedef struct cm_mesh {
    const cm_mesh_vertex *vertices;
    const uint32_t *indices;   /* three to a triangle, anticlockwise from outside */
    const cm_mesh_part *parts; /* the opaque ones first, and each kind by material */
    size_t vertex_count, index_count, part_count;
    const float *uv; /* two for each vertex: metres right and down on a texture that tiles */
    cm_point origin; /* in metres, to add to every position: 0 for a chunk, and a door's hinge */
} cm_mesh;

void cm_mesh_options_init(cm_mesh_options *options, size_t size);
/* The rectangle of chunks whose meshes may differ once the columns of `changed` do, as told by
 * an effect that has `remesh`. Given the whole map, it finds every chunk. */
cm_status cm_map_mesh_chunks(const cm_map *map, const cm_mesh_options *options, cm_region changed,
                             cm_region *chunks, cm_error *error);
/* Meshes the layers and panels of one chunk, which may give no triangles. Chunks made with the same
 * options meet at identical positions, and together they are closed. One that needs more than the
 * map's memory limit is CM_LIMIT. Another release may cut the same shape into other triangles. */
cm_status cm_map_mesh(const cm_map *map, const cm_mesh_options *options, int32_t chunk_x,
                      int32_t chunk_z, cm_mesh **mesh, cm_error *error);
/* Meshes the door of an aperture, shut: to open it, turn it about the upright through its origin.
 * It has no triangles if there is no door, or if the options leave out its columns or its sill. An
 * unknown name is CM_INVALID. */
cm_status cm_map_mesh_door(const cm_map *map, const cm_mesh_options *options, const char *name,
                           cm_mesh **mesh, cm_error *error);
void cm_mesh_free(cm_mesh *mesh);
/* Finds the heights that part the storeys in the options' region, for their `bottom` and `top`: the
 * undersides of upper floors, and the eaves of roofs. It writes up to `capacity`, lowest first, and
 * sets `*count` to how many there are. */
cm_status cm_map_mesh_storeys(const cm_map *map, const cm_mesh_options *options, double *heights,
                              size_t capacity, size_t *count, cm_error *error);

/* ---- Commits: colmap-commit(5) ------------------------------------------------------------ */

typedef struct cm_commit cm_commit;
typedef struct cm_stream cm_stream;

/* Reads exactly one commit, in JSON or YAML. */
cm_status cm_commit_parse(const char *text, cm_commit **commit, cm_error *error);
/* Writes a commit as one line of JSON. */
cm_status cm_commit_write(const cm_commit *commit, cm_sink sink, cm_error *error);
void cm_commit_free(cm_commit *commit);

/* Makes commits from values, with the keys that their text has, and nothing to format or escape.
 * `key` is NULL within a list, and for the commit itself. All is copied. The first fault is kept
 * for cm_builder_finish, and the calls until then do nothing, as they do on a NULL builder. */
typedef struct cm_builder cm_builder;

cm_status cm_builder_new(cm_builder **builder, cm_error *error);
/* These open a commit, a list or keys and values, which cm_builder_end closes. */
void cm_builder_begin(cm_builder *builder, const char *key, const char *kind);
void cm_builder_list(cm_builder *builder, const char *key);
void cm_builder_mapping(cm_builder *builder, const char *key);
void cm_builder_end(cm_builder *builder);
void cm_builder_bool(cm_builder *builder, const char *key, bool value);
void cm_builder_number(cm_builder *builder, const char *key, double value);
/* A length that must have its unit, such as an allowance. INFINITY is "unlimited". */
void cm_builder_metres(cm_builder *builder, const char *key, double metres);
/* A name, a label, one of a key's choices, or any UTF-8. NULL is null, as in text.
 */
void cm_builder_text(cm_builder *builder, const char *key, const char *text);
void cm_builder_colour(cm_builder *builder, const char *key, uint32_t colour); /* 0xRRGGBB */
void cm_builder_place(cm_builder *builder, const char *key, cm_surface at);
void cm_builder_point(cm_builder *builder, const char *key, cm_point point);
void cm_builder_region(cm_builder *builder, const char *key, cm_region region);
/* A whole list, such as a vertex or the four heights of a face. */
void cm_builder_numbers(cm_builder *builder, const char *key, const double *values, size_t count);
/* Checks the commit as cm_commit_parse would. Whatever the result, the builder is then empty, and
 * ready for the next. A message numbers the commits within another from 1, as they were begun. */
cm_status cm_builder_finish(cm_builder *builder, cm_commit **commit, cm_error *error);
void cm_builder_free(cm_builder *builder);

/* The name of each kind of commit in turn; NULL past the last. */
const char *cm_commit_kind_name(size_t index);
/* Describes one kind: what it does, its keys and an example. */
cm_status cm_commit_help(const char *kind, cm_sink sink, cm_error *error);

/* Reads commits one by one from JSON Lines, YAML or a log, whose commits bring their own flags and
 * hashes. It leaves out the runs at the end of a log whose maps were never saved. `text` and `name`
 * must outlive the stream. */
cm_status cm_stream_new(const char *text, size_t size, const char *name, cm_stream **stream,
                        cm_error *error);
/* `notice` hears, at the end of a log, of what was left out. */
void cm_stream_set_notice(cm_stream *stream, cm_notice_fn *notice, void *context);
/* Sets `*commit` to NULL at the end. */
cm_status cm_stream_next(cm_stream *stream, cm_commit **commit, cm_error *error);
void cm_stream_free(cm_stream *stream);
/* Tells a log from other streams, by its first 64 bytes. */
bool cm_text_is_log(const char *text, size_t size);
/* No fewer than the undos in a stream, found without parsing it: an `undo_depth` that will do. */
size_t cm_text_most_undos(const char *text, size_t size);

typedef enum cm_effect_kind {
    CM_EFFECT_REFUSED,   /* the commit; `detail` is the message */
    CM_EFFECT_CHANGED,   /* the columns of `region`, or what is on them: see `remesh` */
    CM_EFFECT_DESTROYED, /* a layer, piece of a panel, door, link or improvement */
    CM_EFFECT_DROPPED,   /* a layer or token fell `amount` metres */
    CM_EFFECT_HURT,      /* a unit lost `amount` hit points */
    CM_EFFECT_DISPLACED, /* a unit was moved to `to` */
    CM_EFFECT_KILLED,
    CM_EFFECT_BREACHED, /* a named wall or panel; `detail` is the new aperture's name */
    CM_EFFECT_PILLAGED, /* `detail` is "severed", "destroyed" or "nothing" */
    CM_EFFECT_IGNITED,
    CM_EFFECT_EXPIRED, /* a zone, or a token's status, which is `detail` */
    /* A unit slid `amount` metres, to `to`. `detail` is what ended that: see colmap-commit(5). */
    CM_EFFECT_PUSHED,
    CM_EFFECT_HEALED,  /* a unit, layer, piece of a panel or door gained `amount` hit points */
    CM_EFFECT_SPOTTED, /* a token, by `team`; `detail` is its detection now */
    CM_EFFECT_HEARD,   /* likewise */
    CM_EFFECT_LOST,    /* likewise; `region` is where the team last knew it to be */
    CM_EFFECT_HALTED /* a unit stopped at `to`, short of an unseen one or on seeing `stopped_by` */
} cm_effect_kind;

/* One thing that a commit brought about. */
typedef struct cm_effect {
    cm_effect_kind kind;
    uint64_t commit;  /* the number in its options */
    const char *what; /* "layer", "panel", "unit", "corpse", "object", "door", "link", "zone",
                         "improvement" or NULL */
    const char *name; /* a label, a name, an id or else a material; or NULL */
    cm_region region; /* where it was; all zero for nowhere */
    double y;         /* the height of its top, or of its feet, before */
    double amount;
    cm_position to;
    const char *detail;     /* or NULL; for harm, its cause */
    const char *stopped_by; /* of a push: the label, name or material of what was in its way */
    const char *team;       /* that spotted, heard or lost it; or NULL */
    /* Of a change: chunks' meshes may differ, as they never do for a token or a door. Its `detail`
     * is what changed: "layer", "panels", "token", "aperture" or another kind of record. */
    bool remesh;
} cm_effect;

/* `effect` lasts for the call. */
typedef void cm_effect_fn(void *context, const cm_effect *effect);
/* Writes an effect as one line of JSON. */
cm_status cm_effect_write(const cm_effect *effect, cm_sink sink, cm_error *error);

typedef struct cm_apply_options {
    size_t struct_size;
    uint64_t number;      /* the commit's number in messages; 0 for none */
    bool no_collapse;     /* layers and pieces stay where they are; units still fall */
    bool no_span;         /* every span is 0 */
    cm_effect_fn *report; /* hears of each effect, in order, once the commit is kept or refused */
    void *report_context;
    cm_notice_fn *notice; /* hears at once of refused timed events and likely slips; or NULL */
    void *notice_context;
} cm_apply_options;

void cm_apply_options_init(cm_apply_options *options, size_t size);

/* Applies a commit wholly or not at all. CM_REFUSED means that it does not fit this map. */
cm_status cm_map_apply(cm_map *map, const cm_commit *commit, const cm_apply_options *options,
                       cm_error *error);

/* ---- Collapse ----------------------------------------------------------------------------- */

typedef struct cm_collapse_options {
    size_t struct_size;
    cm_region region; /* all zero for the whole map; support may come from outside it */
    bool no_span;     /* every span is 0 */
} cm_collapse_options;

typedef void cm_surface_fn(void *context, cm_surface surface);

void cm_collapse_options_init(cm_collapse_options *options, size_t size);

/* Visits each layer that nothing holds: by z, then x, then from the bottom up. Pieces of panels
 * hold layers, but are not listed. */
cm_status cm_map_list_unheld(const cm_map *map, const cm_collapse_options *options,
                             cm_surface_fn *visit, void *context, cm_error *error);
/* Works out the commit that drops those layers and destroys the pieces that nothing holds, for
 * cm_map_apply or cm_commit_write. It lists each. Sets `*commit` to NULL if all are held. */
cm_status cm_map_plan_collapse(const cm_map *map, const cm_collapse_options *options,
                               cm_commit **commit, cm_error *error);

/* ---- Improvement specs: colmap-spec(5) ---------------------------------------------------- */

/* What a kind of improvement starts as. */
typedef struct cm_spec {
    const char *id, *name;
    int32_t hp;
    bool severable;
    cm_names flags; /* sorted */
} cm_spec;

/* A registry of specs. No map refers to it. */
typedef struct cm_specs cm_specs;

cm_status cm_specs_new(cm_specs **specs, cm_error *error);
/* Adds all the specs in JSON or YAML text, or none. `name` stands for the text in messages. */
cm_status cm_specs_add(cm_specs *specs, const char *text, size_t size, const char *name,
                       cm_error *error);
/* Adds all those in a folder's .json, .yaml and .yml files, or none. */
cm_status cm_specs_add_folder(cm_specs *specs, const char *path, cm_error *error);
cm_status cm_specs_add_folder_from(cm_specs *specs, const cm_files *files, const char *path,
                                   cm_error *error);
void cm_specs_free(cm_specs *specs);

/* In order of id, and NULL past the last. A spec lasts as long as its registry. */
const cm_spec *cm_specs_at(const cm_specs *specs, size_t index);
/* NULL if there is none. */
const cm_spec *cm_specs_find(const cm_specs *specs, const char *id);

/* Fills in what each set_improvement leaves to its spec, in nested and scheduled commits too, so
 * that the commit applies and replays without specs. After a failure, some may be filled in. */
cm_status cm_commit_resolve(cm_commit *commit, const cm_specs *specs, cm_error *error);

/* ---- History: colmap-log(5) --------------------------------------------------------------- */

/* Makes the `restore` that turns `from` into `to` exactly, or sets `*commit` to NULL if they are
 * equal. What a clone still shares is passed over. Maps that differ in size or in unknown sections
 * are CM_INVALID. */
cm_status cm_map_diff(const cm_map *from, const cm_map *to, cm_commit **commit, cm_error *error);

/* Undo, redo and a log for one map. It keeps only what each commit changed. Those records count
 * against the map's memory limit, and the oldest are dropped to keep within it. */
typedef struct cm_history cm_history;

typedef struct cm_history_options {
    size_t struct_size;
    cm_sink log; /* takes the log's new lines; none if `write` is NULL */
    /* A log to go on from, which undo and redo reach into. It must end at the map's hash. It and
     * `name`, which stands for it in messages, must outlive the history. */
    const char *earlier;
    size_t earlier_size;
    const char *name;
    size_t undo_depth; /* the most commits that undo may have to take back in a row; SIZE_MAX */
} cm_history_options;

void cm_history_options_init(cm_history_options *options, size_t size);

/* `map` must outlive the history, and meanwhile change only through it. */
cm_status cm_history_new(cm_map *map, const cm_history_options *options, cm_history **history,
                         cm_error *error);
/* As cm_map_apply, and takes `undo` and `redo` too. If the log cannot be written, the commit is
 * taken back, and the log may end in a torn line. To replay a log, apply its cm_stream. */
cm_status cm_history_apply(cm_history *history, const cm_commit *commit,
                           const cm_apply_options *options, cm_error *error);
/* CM_REFUSED means that there is nothing to undo, or to redo; CM_LIMIT, that it was dropped. */
cm_status cm_history_undo(cm_history *history, const cm_apply_options *options, cm_error *error);
cm_status cm_history_redo(cm_history *history, const cm_apply_options *options, cm_error *error);
void cm_history_free(cm_history *history);

typedef enum cm_log_mark {
    CM_LOG_BEGIN = 1, /* the commits that follow count only if their map gets saved */
    CM_LOG_SAVED,     /* it was */
    CM_LOG_SENT       /* it went to a pipe, and may or may not be kept */
} cm_log_mark;

/* Writes no line for a run that has no commits. */
cm_status cm_history_mark(cm_history *history, cm_log_mark mark, cm_error *error);
/* Finds how many bytes of a log lead to `map`: all but a torn last line, and runs whose maps were
 * never saved. `notice`, which may be NULL, hears of those. Any other log is CM_INVALID. */
cm_status cm_log_recover(const char *text, size_t size, const char *name, const cm_map *map,
                         size_t *kept, cm_notice_fn *notice, void *context, cm_error *error);

/* ---- Routes: cm-path(1) ------------------------------------------------------------------- */

/* Answers one walker's questions about one map. It only reads the map, which must outlive it and
 * may change between calls. Use one for each thread. What it learns is kept with the map, mended as
 * that changes, and shared with the map's other routers, its clones and its gate. So a router is
 * cheap to make, and to turn to another unit. */
typedef struct cm_router cm_router;

typedef struct cm_route_options {
    size_t struct_size;
    const char *unit;    /* the unit that moves, which is not in its own way; or NULL */
    const char *as_team; /* to it, hidden units are not there, and secret doors walls; or NULL */
    const char *require; /* keep to columns with this improvement or flag, unpillaged; or NULL */
    bool topmost;        /* keep to each column's topmost layer */
    const char *mode;    /* keep to this one, which the walker must have; or NULL */
} cm_route_options;

void cm_route_options_init(cm_route_options *options, size_t size);

/* A NULL `walker` is that of the options' unit, or else the map's default. Both are copied. */
cm_status cm_router_new(const cm_map *map, const cm_walker *walker, cm_router **router,
                        cm_error *error);
cm_status cm_router_set_options(cm_router *router, const cm_route_options *options,
                                cm_error *error);
/* The most that its routes may cost, in metres; INFINITY at first. A search then takes time by the
 * allowance and not by the map: see colmap-movement(7). */
cm_status cm_router_set_allowance(cm_router *router, double allowance, cm_error *error);
/* Prepares now the landmarks that its searches would otherwise prepare bit by bit, unless they
 * would pass the map's limit of memory. With `done`, it does one stage, in less time than an
 * unprepared search across the map, and says whether that was the last. */
cm_status cm_router_prepare(cm_router *router, bool *done, cm_error *error);
/* A router for another thread, with the same settings. */
cm_status cm_router_clone(cm_router *router, cm_router **clone, cm_error *error);
void cm_router_free(cm_router *router);

/* A place on a route. The figures are those of the step that arrives there. */
typedef struct cm_waypoint {
    cm_surface at; /* under the walker's north-west column; the index counts from the bottom */
    double y;
    double cost, distance;
    const char *link; /* its name, if the step is by a link */
    bool hazard;
    uint8_t mode; /* a cm_mode, in one byte so that the struct keeps its size */
} cm_waypoint;

typedef struct cm_route {
    cm_reason reason;
    double cost, distance;
    const cm_waypoint *waypoints; /* from the start, one for each step */
    size_t count;
} cm_route;

typedef struct cm_route_details {
    cm_names doors;   /* for each waypoint, the door that it passes, or NULL */
    const char *what; /* "door" or "zone", if nothing else keeps it from the goal; or NULL */
    const char *name;
} cm_route_details;

/* A place within range. */
typedef struct cm_reach {
    cm_surface at;
    cm_surface before; /* on the cheapest way there; the start names itself */
    double cost;
    bool can_stop; /* false in a teammate, a shut door, a `no_stop` zone, or without `hover` */
} cm_reach;

/* What these give is the router's, and lasts until it is next used. A start or goal that does not
 * exist or cannot be stood on is CM_INVALID, with a `reason`.
 *
 * The cheapest route; of several, the one with the fewest steps onto hazards, and then the
 * shortest on the plan. If there is none, the verdict is CM_REASON_BLOCKED_PATH, or
 * CM_REASON_COLLISION if a unit is on the goal, and the waypoints lead to the nearest place that
 * can be reached. Past the router's allowance it is CM_REASON_INSUFFICIENT_MOVEMENT. If the route
 * is too dear even to be sought, its cost and distance are INFINITY, and the waypoints lead to the
 * nearest place within the allowance: see colmap-movement(7). */
cm_status cm_router_find(cm_router *router, cm_surface from, cm_surface to, const cm_route **route,
                         cm_error *error);
/* The same, with its details. */
cm_status cm_router_explain(cm_router *router, cm_surface from, cm_surface to,
                            const cm_route **route, const cm_route_details **details,
                            cm_error *error);
/* The same verdict, cost and distance, sooner: no waypoints, and no nearest place. */
cm_status cm_router_measure(cm_router *router, cm_surface from, cm_surface to,
                            const cm_route **route, cm_error *error);
/* Every place that costs `allowance` or less, which may be INFINITY, by z, x and layer. */
cm_status cm_router_range(cm_router *router, cm_surface from, double allowance,
                          const cm_reach **places, size_t *count, cm_error *error);

/* ---- Sight and cover: colmap-sight(7) ----------------------------------------------------- */

typedef enum cm_sight {
    CM_SIGHT_CLEAR,
    CM_SIGHT_PARTIAL,
    CM_SIGHT_HEAVILY_OBSCURED,
    CM_SIGHT_BLOCKED
} cm_sight;

/* "CLEAR", "LIGHT" and so on; NULL for any other number. */
const char *cm_sight_name(cm_sight sight);
const char *cm_cover_name(cm_cover cover);

enum {
    CM_MAX_COORDINATE = 1000000 /* of a point that is seen or seen from, either side of 0 */
};

/* Answers questions of sight about one map, and keeps what it learns for the next. It only reads
 * the map, which must outlive it and may change between calls. Use one for each thread. */
typedef struct cm_tracer cm_tracer;

cm_status cm_tracer_new(const cm_map *map, cm_tracer **tracer, cm_error *error);
/* Units that are hidden from `team` are not there, and secret doors are walls. NULL, as at first,
 * knows all. */
cm_status cm_tracer_set_team(cm_tracer *tracer, const char *team, cm_error *error);
void cm_tracer_free(cm_tracer *tracer);

/* From 0, if the segment between two points is stopped, to 1, in twelve decimal places. Beyond the
 * map is empty air. An end inside something opaque gives 0, even on a ray of no length; an end that
 * only touches it does not. A point that is not finite, or past the limit, is CM_INVALID. */
cm_status cm_tracer_ray(cm_tracer *tracer, cm_point from, cm_point to, double *visibility,
                        cm_error *error);

/* One who looks or is looked at: a body on a surface, or a bare point. */
typedef struct cm_subject {
    size_t struct_size;
    const char *unit;        /* its label, so that its own body is not in the way; or NULL */
    const cm_walker *walker; /* NULL for the unit's, or else the map's default */
    cm_surface at;           /* under its north-west column, wherever the unit really is */
    bool is_point;           /* it is `point`, and has no body */
    cm_point point;
} cm_subject;

void cm_subject_init(cm_subject *subject, size_t size);
/* Fills in a subject from a place as for cm_map_locate, or LABEL=PLACE, or X,Y,Z. Its `unit` is
 * the map's. A unit that is hidden from `as_team`, which may be NULL, is unknown. */
cm_status cm_map_subject(const cm_map *map, const char *text, const char *as_team,
                         cm_subject *subject, cm_error *error);

typedef struct cm_obstacle {
    const char *what; /* "layer", "panel", "door", "unit" or "zone"; NULL if there is none */
    const char *name; /* its name or label, or else its material */
    cm_surface at;    /* its column, and its layer or -1 */
    cm_point point;   /* where a ray meets it */
} cm_obstacle;

typedef struct cm_look {
    cm_sight sight;
    cm_cover cover;
    double visible, covered;  /* the mean visibility, and the share of rays that meet cover */
    double distance;          /* between the two places */
    const cm_subject *viewer; /* where it looked from, which is elsewhere if it leant out */
    const cm_subject *target;
    cm_point eye, aim;    /* the aim is the middle of the target's body */
    cm_obstacle obstacle; /* the nearest to the eye; only with CM_LOOK_OBSTACLE */
    double gap;           /* between the two bodies, as shots meet them */
} cm_look;

enum {
    CM_LOOK_OBSTACLE = 1, /* find what is in the way */
    CM_LOOK_PEEK = 2      /* the viewer may lean into a free neighbouring column */
};

/* A surface on which a walker's eye could be seen. */
typedef struct cm_glimpse {
    cm_surface at;
    double visibility; /* of the ray between the two eyes; above 0 */
    double distance;
} cm_glimpse;

/* What these give is the tracer's, and lasts until it is next used or the map changes. */
cm_status cm_tracer_look(cm_tracer *tracer, const cm_subject *viewer, const cm_subject *target,
                         unsigned flags, const cm_look **look, cm_error *error);
/* Every such surface within `radius`, which may be INFINITY, by z, x and layer. */
cm_status cm_tracer_field(cm_tracer *tracer, const cm_subject *viewer, double radius,
                          const cm_glimpse **glimpses, size_t *count, cm_error *error);

/* The height above a subject's feet of the obstacle on each cm_side of it; 0 for none. */
cm_status cm_tracer_sides(cm_tracer *tracer, const cm_subject *subject, double heights[4],
                          cm_error *error);

/* Each writes JSON Lines as cm-los(1) does. `map` gives a look its inches. */
cm_status cm_look_write(const cm_map *map, const cm_look *look, cm_sink sink, cm_error *error);
cm_status cm_field_write(const cm_subject *viewer, const cm_glimpse *glimpses, size_t count,
                         cm_sink sink, cm_error *error);
cm_status cm_sides_write(const cm_subject *subject, const double heights[4], cm_sink sink,
                         cm_error *error);

/* ---- Shots, throws and areas: cm-aim(1) --------------------------------------------------- */

typedef struct cm_hit {
    /* A "unit", "layer", "panel" or "door". If there is none, `point` is the end of the flight. */
    cm_obstacle obstacle;
    cm_point normal; /* of the face that is met, in metres and of length 1 */
    double distance; /* flown to there */
} cm_hit;

/* What a missile between two points meets first: cover, or any unit but `shooter`, which may be
 * NULL. Its texts are the map's. */
cm_status cm_tracer_hit(cm_tracer *tracer, cm_point from, cm_point to, const char *shooter,
                        cm_hit *hit, cm_error *error);

typedef enum cm_flight {
    CM_FLIGHT_STRAIGHT,
    CM_FLIGHT_ARC,       /* the parabola whose top is `arc` above the higher end */
    CM_FLIGHT_LOWEST_ARC /* that arrives, up to `max_arc`; if none does, the one with an `arc` of 0
                          */
} cm_flight;

typedef struct cm_shot_options {
    size_t struct_size;
    cm_flight flight;
    double arc, max_arc; /* 0, 10 */
    double range; /* how far a straight one flies; NAN for as far as the middle of the target */
    bool through; /* list all that it meets */
} cm_shot_options;

void cm_shot_options_init(cm_shot_options *options, size_t size);

typedef struct cm_pass {
    cm_hit hit;
    double inside; /* metres */
} cm_pass;

typedef struct cm_shot {
    const cm_subject *shooter, *target;
    cm_point eye, aim;
    double arc; /* NAN if it is straight */
    cm_hit hit;
    bool arrives;       /* nothing stops it short of the target */
    cm_point rest;      /* where a thing that it carried would come to lie */
    cm_surface rest_on; /* its layer is -1 if nothing is under it */
    struct {
        const cm_point *items;
        size_t count;
    } path; /* to draw: from the eye to the hit */
    struct {
        const cm_pass *items;
        size_t count;
    } through; /* in order */
} cm_shot;

/* From the shooter's eye to the middle of the target. What it gives lasts as a look does. */
cm_status cm_tracer_shot(cm_tracer *tracer, const cm_subject *shooter, const cm_subject *target,
                         const cm_shot_options *options, const cm_shot **shot, cm_error *error);

typedef enum cm_area_shape {
    CM_AREA_SPHERE, /* round `to`: a point, or the middle of where it stands */
    CM_AREA_CONE,   /* from `from` toward `to` */
    CM_AREA_LINE    /* likewise */
} cm_area_shape;

/* A shape, and the damage done in it, as for apply_damage. What that would destroy shields nothing.
 */
typedef struct cm_area {
    size_t struct_size;
    cm_area_shape shape;
    const cm_subject *from, *to; /* a sphere needs no `from` */
    double length;               /* or radius */
    double degrees;              /* across a cone */
    double width;                /* of a line */
    int32_t amount;              /* -1, as at first, for none: all that it reaches is then listed */
    int32_t unit_amount;         /* -1 for the same */
    const char *element;         /* or NULL */
    cm_names where; /* the only materials that are damaged; with no items, all, and doors */
    bool fades;     /* the amounts fall in a straight line, to nothing at the edge */
    bool shielded;  /* true */
    bool surfaces;  /* list those too, to draw it; true */
} cm_area;

void cm_area_init(cm_area *area, size_t size);

typedef struct cm_unit_in_area {
    const char *label;
    cm_surface at;
    double exposed;  /* the share of its body that is not shielded; above 0 */
    double distance; /* from the area's centre or apex to the nearest of its columns */
    int32_t amount;  /* that it would take; 0 if the area has none */
} cm_unit_in_area;

/* A surface on which a walker's eye would be exposed, and its body in the shape. */
typedef struct cm_surface_in_area {
    cm_surface at;
    double distance; /* as for a unit */
} cm_surface_in_area;

typedef struct cm_area_contents {
    cm_area_shape shape;
    cm_point origin; /* the centre or apex */
    double length;   /* from there */
    struct {
        const cm_unit_in_area *items;
        size_t count;
    } units; /* by label */
    struct {
        const cm_surface_in_area *items;
        size_t count;
    } surfaces; /* by z, x and layer */
} cm_area_contents;

/* Its units are just those that the area's commit would hurt. It lasts as a look does. The last
 * shot stays valid. */
cm_status cm_tracer_area(cm_tracer *tracer, const cm_area *area, const cm_area_contents **contents,
                         cm_error *error);
/* Makes the apply_damage of an area that has an amount. */
cm_status cm_tracer_area_commit(cm_tracer *tracer, const cm_area *area, cm_commit **commit,
                                cm_error *error);

/* Each writes one line of JSON. */
cm_status cm_shot_write(const cm_shot *shot, cm_sink sink, cm_error *error);
cm_status cm_area_write(const cm_area_contents *contents, cm_sink sink, cm_error *error);

/* Copies answers in JSON Lines, with their lengths in `units`: "m", "ft", "in" or "tiles". Points
 * stay as they are. Each line gains the keys `measure`, for the name, and `measure_metres`. */
cm_status cm_answers_convert(const cm_map *map, const char *units, const char *text, size_t size,
                             cm_sink sink, cm_error *error);

/* ---- Threats: the looks between each enemy and a unit, wherever it may go ------------------ */

typedef struct cm_threat_options {
    size_t struct_size;
    const char *unit;        /* its body, where it now stands, is in nobody's way */
    const cm_walker *walker; /* NULL for the unit's */
    cm_names enemies; /* with no items, each unit of another team that the tracer's team knows of */
    bool peek;        /* whoever looks may lean, as with CM_LOOK_PEEK */
} cm_threat_options;

void cm_threat_options_init(cm_threat_options *options, size_t size);

/* As in a cm_look. */
typedef struct cm_grades {
    cm_sight sight;
    cm_cover cover;
    double visible, covered;
} cm_grades;

typedef struct cm_threat {
    cm_grades outgoing; /* the unit's look at the enemy: how well it sees, and the enemy's cover */
    cm_grades incoming; /* the enemy's look at the unit: how well it is seen, and its own cover */
    double distance;
} cm_threat;

/* The threats to one place. To see is to have any sight but CM_SIGHT_BLOCKED. */
typedef struct cm_danger {
    cm_reach reach;           /* as given, but the layer of `at` counts from the bottom */
    const cm_threat *threats; /* one for each enemy */
    size_t sees, seen_by;     /* how many enemies the unit sees, and how many see it */
    cm_cover cover;           /* its least from any that sees it; CM_COVER_TOTAL if none does */
} cm_danger;

/* It owns all that it points to, so it outlasts changes to the map. */
typedef struct cm_threats {
    cm_names enemies;        /* as given, or else by label */
    const cm_danger *places; /* in the order given */
    size_t count;
} cm_threats;

/* Gives what cm_tracer_look would, both ways, for each enemy and the unit at each place. Of a place
 * only `at` matters, and the unit need not be able to reach it. A unit or enemy that the tracer's
 * team does not know of, or a surface that does not exist, is CM_INVALID. */
cm_status cm_tracer_threats(cm_tracer *tracer, const cm_threat_options *options,
                            const cm_reach *places, size_t count, cm_threats **threats,
                            cm_error *error);
void cm_threats_free(cm_threats *threats);
/* Writes a line of JSON for each place, as cm-los(1) does. */
cm_status cm_threats_write(const cm_threats *threats, cm_sink sink, cm_error *error);

/* ---- The gate ----------------------------------------------------------------------------- */

/* Metres from a length with its unit, or "unlimited", which is INFINITY. NULL, and inches on a map
 * that has no `inch`, are CM_REFUSED with the reason CM_REASON_RULE_PENDING. */
cm_status cm_allowance_parse(const cm_map *map, const char *text, double *metres, cm_error *error);

/* A request to move in straight segments. Places are written as for cm_map_locate. */
typedef struct cm_move {
    size_t struct_size;
    const char *unit; /* the unit that moves; or NULL */
    const char *from; /* NULL for where the unit is */
    cm_names via;     /* a bare X,Z here is the floor that its segment arrives on */
    const char *to;
    const char *allowance;   /* as for cm_allowance_parse, so NULL is RULE_PENDING */
    const char *mode;        /* keep to this one, such as "walk"; NULL for all the walker's */
    const char *overlap;     /* "mounted", "carried" and so on, which no rule settles; or NULL */
    const cm_walker *walker; /* NULL for the unit's, or else the map's default */
    const char *as_team;     /* whose hidden units are known; NULL for the unit's own team */
    const char *require;     /* as in cm_route_options */
    bool topmost;
    bool alternatives; /* propose more than the cheapest route */
    bool overwatch;    /* give a valid verdict its sightings, at the cost of many looks */
    bool halt;         /* its commits stop on seeing a new enemy: see colmap-fog(7) */
    /* Values in place of those texts; or NULL. To give both of a pair is CM_INVALID. */
    const cm_surface *from_surface, *to_surface;
    struct {
        const cm_surface *items;
        size_t count;
    } via_surfaces;
    const double *allowance_metres; /* which may be INFINITY */
} cm_move;

void cm_move_init(cm_move *move, size_t size);

typedef enum cm_proposal_kind {
    CM_PROPOSAL_CHEAPEST,
    CM_PROPOSAL_LEAST_HAZARDOUS, /* the fewest steps onto hazards, and then the cheapest */
    CM_PROPOSAL_LEAST_EXPOSED    /* the fewest metres seen by enemies, and then the cheapest */
} cm_proposal_kind;

typedef struct cm_exposure {
    const char *enemy;
    double metres; /* of the route that it would see */
} cm_exposure;

/* Where an enemy first sees a mover, for overwatch. */
typedef struct cm_sighting {
    const char *enemy;
    size_t waypoint; /* its index in the route; 0 if it is seen where it starts */
} cm_sighting;

typedef struct cm_sightings {
    const cm_sighting *items; /* by waypoint, and then by label */
    size_t count;
} cm_sightings;

/* A legal route to the same end, within the allowance, as far as the mover's team can know. */
typedef struct cm_proposal {
    cm_proposal_kind kind;
    cm_route route;
    cm_names hazards; /* the zones, materials and "fire" that it crosses, sorted */
    struct {
        const cm_exposure *items;
        size_t count;
    } seen_by;              /* the known enemies that would see any of it, by label */
    const char *commit;     /* the move_unit that confirms it, as JSON; NULL if no unit was named */
    cm_names doors;         /* as in cm_route_details */
    cm_sightings sightings; /* by the known enemies */
} cm_proposal;

/* It owns all that it points to, so it outlasts changes to the map. */
typedef struct cm_verdict {
    cm_reason reason;
    const char *message; /* one line for people, which starts with the reason's name */
    bool located;        /* false if the fault has no place, or is a hidden unit */
    cm_surface at;       /* of the fault; its layer is -1 if there is none to blame */
    /* In the way: "unit", "door", "aperture", "zone", "layer", "panel", "void" or "edge"; or NULL.
     */
    const char *what;
    const char *name; /* its label, name or material; NULL for a hidden unit */
    double allowance; /* in metres; NAN if no rule settles it */
    cm_route route;   /* as far as the fault; only the start if that is a hidden unit */
    struct {
        const cm_proposal *const *items;
        size_t count;
    } proposals;        /* after a refusal, the cheapest first */
    const char *commit; /* if it is valid and a unit was named, its move_unit as JSON; or NULL */
    cm_names doors;     /* of its route, as in cm_route_details */
    cm_sightings sightings; /* along a valid route, by the known enemies */
} cm_verdict;

/* Judges a move and changes nothing. A refusal is CM_OK, with a verdict that says why. A malformed
 * request, an unknown label or layer, or a start off the map is CM_INVALID. */
cm_status cm_map_judge(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                       cm_error *error);
/* Gives the proposals for a move's two ends, whatever lies on the straight line; `via` is not used.
 * If there are any, the verdict is CM_REASON_VALID, with the route and commit of the cheapest. If
 * that costs too much it is CM_REASON_INSUFFICIENT_MOVEMENT, with that route. If there is none, the
 * reason and any route to the nearest place are those of cm_router_explain, as are `what` and
 * `name`, and no fault is located. RULE_PENDING, UNSUPPORTED_MOVEMENT_MODE and OUT_OF_BOUNDS are as
 * from cm_map_judge. */
cm_status cm_map_propose(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                         cm_error *error);
void cm_verdict_free(cm_verdict *verdict);

/* Makes the move_unit that takes `move->unit` along a route from a router or a proposal, and passes
 * the gate at the same cost. It uses the move's `walker`, `allowance` (NULL is "unlimited"),
 * `mode`, `require`, `topmost` and `halt`. For judged segments, take the verdict's `commit`
 * instead. */
cm_status cm_route_commit(const cm_map *map, const cm_move *move, const cm_route *route,
                          cm_commit **commit, cm_error *error);

/* As cm_router_range, with all that one straight move reaches too. Where that is cheaper, its cost
 * is given, and `before` is the start. CM_LIMIT if a line might get more than 100 columns. */
cm_status cm_router_range_straight(cm_router *router, cm_surface from, double allowance,
                                   const cm_reach **places, size_t *count, cm_error *error);
/* Writes a line of JSON for each place. */
cm_status cm_range_write(const cm_reach *places, size_t count, cm_sink sink, cm_error *error);

typedef struct cm_range {
    const cm_reach *places;
    size_t count;
} cm_range;

/* Reads such lines, whose surfaces must be on `map`. `name` stands for the text in messages. */
cm_status cm_range_parse(const cm_map *map, const char *text, size_t size, const char *name,
                         cm_range **range, cm_error *error);
void cm_range_free(cm_range *range);

/* Each writes one line of JSON. A verdict's holds its route and its proposals. */
cm_status cm_route_write(const cm_route *route, cm_sink sink, cm_error *error);
cm_status cm_route_write_details(const cm_route *route, const cm_route_details *details,
                                 cm_sink sink, cm_error *error);
cm_status cm_proposal_write(const cm_proposal *proposal, cm_sink sink, cm_error *error);
cm_status cm_verdict_write(const cm_verdict *verdict, cm_sink sink, cm_error *error);

/* ---- Checking a map: cm-check(1) ---------------------------------------------------------- */

typedef enum cm_lint {
    CM_LINT_BAD_SPAWN,
    CM_LINT_UNREACHABLE,
    CM_LINT_SEALED_ROOM,
    CM_LINT_TRAP,
    CM_LINT_UNHELD
} cm_lint;

/* "bad-spawn", "sealed-room" and so on; NULL for any other number. */
const char *cm_lint_name(cm_lint lint);

typedef struct cm_finding {
    cm_lint lint;
    cm_surface at;
    cm_region region;    /* the least that holds all its surfaces */
    uint64_t count;      /* of those */
    const char *message; /* one line for people */
    const char *waived;  /* the reason, which may be ""; NULL if no waiver matches */
} cm_finding;

/* `finding` lasts for the call. */
typedef void cm_finding_fn(void *context, const cm_finding *finding);
/* Writes a finding as one line of JSON. */
cm_status cm_finding_write(const cm_finding *finding, cm_sink sink, cm_error *error);

/* Findings that are to be let pass. No map refers to it. */
typedef struct cm_waivers cm_waivers;

cm_status cm_waivers_new(cm_waivers **waivers, cm_error *error);
/* Adds all the waivers in YAML or JSON text, or none. `name` stands for the text in messages. */
cm_status cm_waivers_add(cm_waivers *waivers, const char *text, size_t size, const char *name,
                         cm_error *error);
/* Adds LINT or LINT=PLACE or LINT=X,Z,W,H, which a space and a reason may follow. A PLACE that
 * holds a space goes in quotes. */
cm_status cm_waivers_add_short(cm_waivers *waivers, const char *text, cm_error *error);
void cm_waivers_free(cm_waivers *waivers);

typedef struct cm_check_options {
    size_t struct_size;
    const cm_walker *walker;   /* NULL for the map's default */
    const cm_waivers *waivers; /* or NULL */
    cm_notice_fn *notice;      /* hears of each waiver that matches nothing; may be NULL */
    void *notice_context;
} cm_check_options;

void cm_check_options_init(cm_check_options *options, size_t size);
/* Visits each finding, waived or not, lint by lint. After a failure it has visited none. */
cm_status cm_map_check(const cm_map *map, const cm_check_options *options, cm_finding_fn *visit,
                       void *context, cm_error *error);

/* What a designer expects of routes, sight and cover: colmap-expect(5). It never changes. */
typedef struct cm_expectations cm_expectations;

/* `name` stands for the text in messages, and the profiles that it names are looked for beside
 * `name`, as if that were its path. */
cm_status cm_expectations_parse(const char *text, size_t size, const char *name,
                                cm_expectations **parsed, cm_error *error);
/* Reads a file of them, and the profiles that it names. */
cm_status cm_expectations_load_from(const cm_files *files, const char *path,
                                    cm_expectations **loaded, cm_error *error);
/* The path of each profile that was read, in turn; NULL past the last. */
const char *cm_expectations_file(const cm_expectations *expectations, size_t index);
void cm_expectations_free(cm_expectations *expectations);

/* Each text is one line for people. */
typedef struct cm_result {
    bool passed;
    const char *name;
    const char *origin; /* NAME:LINE */
    const char *expected;
    cm_names found; /* after a failure, only what is at fault */
} cm_result;

/* `result` lasts for the call. */
typedef void cm_result_fn(void *context, const cm_result *result);

/* Visits the result of each expectation in turn. One that names what the map lacks has not passed,
 * and is no error. Of the options, it uses the walker. */
cm_status cm_map_expect(const cm_map *map, const cm_expectations *expectations,
                        const cm_check_options *options, cm_result_fn *visit, void *context,
                        cm_error *error);
/* Writes a result as one line of JSON. */
cm_status cm_result_write(const cm_result *result, cm_sink sink, cm_error *error);

/* ---- Making land -------------------------------------------------------------------------- */

typedef enum cm_land {
    CM_LAND_GENTLE, /* dry, walkable hills round a clearing; needs a vertical_bounds of 18 */
    CM_LAND_FLAT,   /* one layer of stone */
    CM_LAND_EMPTY   /* no layers */
} cm_land;

/* What land to make, stage by stage: see colmap-recipe(5). It never changes. */
typedef struct cm_recipe cm_recipe;

/* Hears which stage is running and how much of the whole is done, from 0 to 1. It is called on the
 * caller's thread. */
typedef void cm_progress_fn(void *context, const char *stage, double done);

#define CM_MAX_JOBS 256
/* It goes up only when a correction makes some recipe give a different map. A recipe that a map
 * holds is followed by the version that made that map. A new map names the first version that
 * makes it. */
#define CM_GENERATOR_VERSION 2

typedef struct cm_generate_options {
    size_t struct_size;
    cm_land land;
    int32_t width, height;    /* 32 by 32 */
    int32_t vertical_bounds;  /* 256 */
    uint32_t seed;            /* 1 */
    double flat_top;          /* the height of CM_LAND_FLAT's one layer of stone; 1 */
    const cm_recipe *recipe;  /* if not NULL, it takes the place of `land` */
    int32_t jobs;             /* the threads that a recipe may use, the caller's included; 1 */
    cm_progress_fn *progress; /* of a recipe; may be NULL */
    void *progress_context;
} cm_generate_options;

void cm_generate_options_init(cm_generate_options *options, size_t size);
/* The same options give the same map on every machine. A size past the memory limit is refused
 * before any work is done. CM_REFUSED means that the recipe cannot be met. */
cm_status cm_map_generate(const cm_generate_options *options, cm_map **map, cm_error *error);

/* Reads a recipe, and the files that it names. */
cm_status cm_recipe_load(const char *path, cm_recipe **recipe, cm_error *error);
cm_status cm_recipe_load_from(const cm_files *files, const char *path, cm_recipe **recipe,
                              cm_error *error);
/* The same from memory. `name` stands for the text in messages, and the files that it names are
 * looked for beside `name`, as if that were its path. */
cm_status cm_recipe_parse(const char *text, size_t size, const char *name, cm_recipe **recipe,
                          cm_error *error);
cm_status cm_recipe_preset(const char *name, cm_recipe **recipe, cm_error *error);
/* The recipe that a map holds, which makes it again as it was first made. No file is read. */
cm_status cm_recipe_from_map(const cm_map *map, cm_recipe **recipe, cm_error *error);

typedef struct cm_heights {
    int32_t width, height;
    const float *samples; /* metres, one for each column, by z and then x; NAN for a void */
    double cell;          /* the side of a column, unless a recipe's rules give it; or 0 */
} cm_heights;

/* Reads a PGM picture or rows of numbers, as a recipe's `heightmap` does, and scales nothing. */
cm_status cm_heights_parse(const void *bytes, size_t size, const char *name, cm_heights **heights,
                           cm_error *error);
void cm_heights_free(cm_heights *heights);

/* Like cm_recipe_parse, with a copy of `heights` in place of the relief's noise or heightmap. */
cm_status cm_recipe_parse_over(const cm_heights *heights, const char *text, size_t size,
                               const char *name, cm_recipe **recipe, cm_error *error);
/* Sets `options` to follow a recipe, at its own size, seed and vertical bounds. Change those
 * afterwards for another map of the same kind. */
void cm_recipe_choose(const cm_recipe *recipe, cm_generate_options *options);
/* Its text: for a preset, an example to copy and change. */
const char *cm_recipe_text(const cm_recipe *recipe);
/* The path of each file that was read, in turn; NULL past the last. */
const char *cm_recipe_file(const cm_recipe *recipe, size_t index);
void cm_recipe_free(cm_recipe *recipe);
/* The name of each preset, in turn; NULL past the last. */
const char *cm_preset_name(size_t index);
/* Tells a recipe from a dump, by its keys. */
bool cm_text_is_recipe(const char *text, size_t size);

/* ---- Templates: colmap-template(5) -------------------------------------------------------- */

/* A building, ready to be placed any number of times on any map. It never changes. */
typedef struct cm_template cm_template;

/* Reads a template, and those that it includes. */
cm_status cm_template_load(const char *path, cm_template **loaded, cm_error *error);
cm_status cm_template_load_from(const cm_files *files, const char *path, cm_template **loaded,
                                cm_error *error);
/* The same from memory. `name` stands for the text in messages, and the files that it includes
 * are looked for beside `name`, as if that were its path. */
cm_status cm_template_parse(const char *text, size_t size, const char *name, cm_template **parsed,
                            cm_error *error);
/* The path of each file that was read, in turn; NULL past the last. */
const char *cm_template_file(const cm_template *building, size_t index);
void cm_template_free(cm_template *building);

typedef enum cm_seat {
    CM_SEAT_DEFAULT, /* as the template says */
    CM_SEAT_LEVEL,   /* level the ground beneath, and grade an apron round it */
    CM_SEAT_FOLLOW,  /* measure heights from the ground at each corner */
    CM_SEAT_ABSOLUTE /* measure heights from the bottom of the map */
} cm_seat;

typedef struct cm_stamp_options {
    size_t struct_size;
    int32_t x, z; /* the NW column of the result, or its origin, if `positioned` */
    bool positioned;
    bool mirror;  /* swap east and west, before turning */
    bool replace; /* make room, even if the template does not say so */
    int32_t rot;  /* quarter turns clockwise */
    cm_seat seat;
    double y;             /* of the template's height 0; NAN for what it and its seat say */
    double snap;          /* 0.25, 0.5, 1, or 0 for none; NAN for what each file says */
    cm_notice_fn *notice; /* hears of snapping, omissions and further overlaps; may be NULL */
    void *notice_context;
    const cm_specs *specs; /* of its improvements; may be NULL */
} cm_stamp_options;

void cm_stamp_options_init(cm_stamp_options *options, size_t size);

/* Works out the one commit that builds a template on `map`, for cm_map_apply or cm_commit_write.
 * CM_REFUSED means that it does not fit there. */
cm_status cm_template_stamp(const cm_template *building, const cm_map *map,
                            const cm_stamp_options *options, cm_commit **commit, cm_error *error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
