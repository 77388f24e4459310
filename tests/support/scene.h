/* Maps for tests. Whatever goes wrong in here fails the test; maps and buffers are the caller's. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "map/map.h"
#include "random.h"

/* A member left at 0 takes the value in brackets. */
typedef struct scene_recipe {
    int32_t width, height; /* (each from 1 to 20) */
    int32_t max_layers;    /* in a column (4) */
    int32_t steps;         /* heights are whole numbers of 1/steps metres (4 or 10) */
    double holes;          /* the share of columns left empty */
    cm_names materials;    /* to build from (all that the map knows) */
    bool furnished;        /* with every kind of record, and unknown sections */
} scene_recipe;

/* No layers, seed 0, and a vertical_bounds of 256. */
cm_map *scene_empty(int32_t width, int32_t height);
/* Level, sloped and tapering layers, some touching, some afloat and some damaged. */
cm_map *scene_random(dice *d, scene_recipe recipe);
void scene_random_column(dice *d, const cm_map *map, scene_recipe recipe, column *column);
/* From a YAML or JSON dump. */
cm_map *scene_parse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Both apply a commit in YAML or JSON. Only scene_try may fail. */
void scene_apply(cm_map *map, const char *format, ...) PRINTF_LIKE(2, 3);
cm_status scene_try(cm_map *map, cm_error *failure, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same with no collapse. */
cm_status scene_try_afloat(cm_map *map, cm_error *failure, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The map's file in schema 2. */
cm_buffer scene_bytes(const cm_map *map);
/* A map that shares nothing with `map`, made by saving and loading it. */
cm_map *scene_reload(const cm_map *map);
bool scene_saves_as(const cm_map *map, const cm_buffer *bytes);
/* The same bytes, and the same hash. */
bool scene_same(const cm_map *a, const cm_map *b);

/* A column, lowest layer first, as "stone 0..1; grass:7 1..2,3,3,2". The integrity is there only
 * if it is not full. The text lasts until the next call. */
const char *scene_column(const cm_map *map, int32_t x, int32_t z);
/* Applies a commit through a history, so that it can be undone. It may be refused. */
__attribute__((format(printf, 2, 3))) void scene_try_logged(cm_history *history, const char *format,
                                                            ...);

#endif
