/* Rivers, along the lines of greatest flow accumulation (gen/drainage.h). Each is traced up from
 * its mouth, or from the river that it joins, to where it grows too small or too steep. */
#ifndef GEN_RIVERS_H
#define GEN_RIVERS_H

#include "gen/float_grid.h"

/* Makes up to `count`: sets the water of their cells, and lowers `corners` into valleys. */
cm_status carve_rivers(const land *land, int32_t count, const float_grid *corners, cm_error *error);

#endif
