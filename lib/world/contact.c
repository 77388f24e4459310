#include "world/contact.h"
#include "map/panel_ground.h"

#include <math.h>

static double from_column(cm_vertex at, int32_t x, int32_t z)
{
    return fmax(fabs(at.x - (x + 0.5)), fabs(at.z - (z + 0.5)));
}

/* The heights of a layer's bottom and top where one end of a line touches its column. */
static height_range heights_at_end(const clipped_line *line, const cm_layer *layer, int32_t x,
                                   int32_t z)
{
    if (face_is_level(layer->bottom) && face_is_level(layer->top))
        return (height_range){layer->bottom[0], layer->top[0]};
    cm_line ends = line_ends(line);
    cm_vertex end = from_column(ends.from, x, z) < from_column(ends.to, x, z) ? ends.from : ends.to;
    double east = end.x - (x + 0.5), south = end.z - (z + 0.5);
    return (height_range){face_height(layer->bottom, east, south),
                          face_height(layer->top, east, south)};
}

contact_kind contact_with_layer(const piece *piece, const cm_layer *layer, int32_t x, int32_t z)
{
    const clipped_line *line = &piece->line;
    bool beside = region_holds(line_columns(line), x, z);
    if (!beside && !line_meets_box(line, region_box((cm_region){x, z, 1, 1})))
        return CONTACT_NONE;
    height_range solid = beside ? (height_range){face_along(layer->bottom, x, z, line).low,
                                                 face_along(layer->top, x, z, line).high}
                                : heights_at_end(line, layer, x, z);
    if (piece->bottom > solid.high + CM_SLACK || piece->top < solid.low - CM_SLACK)
        return CONTACT_NONE;
    if (beside && piece->bottom >= solid.low)
        return CONTACT_RESTS;
    return beside && piece->top <= solid.high + CM_SLACK &&
                   piece->bottom < face_lowest(layer->bottom)
               ? CONTACT_BEARS
               : CONTACT_JOINS;
}

/* Of two that touch. */
static bool rests_on_piece(const piece *upper, const piece *lower)
{
    bool is_jamb = lower->bottom <= upper->bottom - LEAST_DOOR + CM_SLACK &&
                   lower->top >= upper->top - CM_SLACK;
    return is_jamb || (lower->bottom < upper->bottom && lines_overlap(&upper->line, &lower->line));
}

contact_kind contact_with_piece(const piece *own, const piece *other)
{
    if (own->bottom > other->top + CM_SLACK || other->bottom > own->top + CM_SLACK ||
        !lines_touch(&own->line, &other->line))
        return CONTACT_NONE;
    if (rests_on_piece(own, other))
        return CONTACT_RESTS;
    return rests_on_piece(other, own) ? CONTACT_BEARS : CONTACT_JOINS;
}
