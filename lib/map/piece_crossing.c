#include "map/piece_crossing.h"

cm_reason cross_pieces(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface to,
                       threshold at, double *climb)
{
    cm_region both = region_union((cm_region){from.x, from.z, 1, 1}, (cm_region){to.x, to.z, 1, 1});
    clipped_line line = step_line(from, to);
    hurdle over = hurdle_at(at);
    do {
        for (pieces near = pieces_touching(map, both, SOLID_PIECES); next_piece(&near);)
            if (lines_touch(&near.found.line, &line))
                (void)hurdle_meet(&over, walker, near.found.bottom, near.found.top);
    } while (hurdle_rise(&over, walker));
    *climb = MAX(*climb, over.climb);
    return over.reason;
}
