/* Embankments and cuttings: the land round corners whose heights are fixed is moved to meet them. A
 * corner is named by the column whose NW corner it is. */
#ifndef GEN_BANKS_H
#define GEN_BANKS_H

#include "base/keymap.h"
#include "gen/land.h"
#include "route/heap.h"

typedef struct bank_corner {
    int32_t x, z;
    float height;
    uint32_t source; /* the fixed corner that its bank runs from */
} bank_corner;

/* Start from {land, fixed}. */
typedef struct banks {
    land *land;
    const keymap *fixed; /* has the column_key of each */
    VEC(bank_corner) corners;
    heap queue;
} banks;

static inline int corner_dx(int corner)
{
    return corner == 1 || corner == 2;
}

static inline int corner_dz(int corner)
{
    return corner >= 2;
}

/* The highest water that touches a corner; 0 for none. */
float water_at_corner(const land *land, int32_t x, int32_t z);

/* These give false when memory runs out. Only dry land is moved. */
bool banks_fix(banks *banks, int32_t x, int32_t z, float height);
bool banks_raise(banks *banks);
void banks_free(banks *banks);

#endif
