/* The templates that towns are built from when a recipe names none. */
#ifndef GEN_DEFAULT_BUILDINGS_H
#define GEN_DEFAULT_BUILDINGS_H

#include <stdint.h>

typedef struct default_building {
    const char *name;
    int32_t weight, most; /* as for a recipe's own */
    const char *text;     /* with its door to the south */
} default_building;

enum {
    DEFAULT_BUILDINGS = 9
};

extern const default_building default_buildings[DEFAULT_BUILDINGS];

#endif
