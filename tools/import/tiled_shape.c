/* Where Tiled draws an object, in the columns of the map. */
#include "tiled.h"

#include <math.h>
#include <string.h>

enum {
    ELLIPSE_SIDES = 24,
    QUARTER = ELLIPSE_SIDES / 4
};

/* A rectangle about an object's origin, before it turns. */
typedef struct pixel_box {
    cm_vertex corner, size;
} pixel_box;

/* Clockwise, by the Taylor series of e^(i angle), which gives the same bits everywhere, as libm
 * would not. */
static cm_vertex turned(cm_vertex point, double degrees)
{
    double quarters = floor(fmod(degrees, 360) / 90);
    double angle = (fmod(degrees, 360) - 90 * quarters) * (M_PI / 180);
    for (int i = 0; i < ((int)quarters + 4) % 4; i++)
        point = (cm_vertex){-point.z, point.x};
    cm_vertex term = point;
    for (int n = 1; n < 24; n++) {
        term = (cm_vertex){-term.z * angle / n, term.x * angle / n};
        point = (cm_vertex){point.x + term.x, point.z + term.z};
    }
    return point;
}

/* The place of a point that is `offset` on the screen from an object's origin, before it turns. */
static cm_vertex on_map(const tiled_map *map, const tiled_object *object, cm_vertex offset)
{
    json_node node = object->node;
    cm_vertex origin =
        tiled_to_screen(map, (cm_vertex){tiled_real(node, "x"), tiled_real(node, "y")});
    cm_vertex shift = tiled_object_offset(object->layer);
    offset = turned(offset, tiled_real(object->turned, "rotation"));
    cm_vertex at = tiled_to_tiles(
        map, (cm_vertex){origin.x + offset.x + shift.x, origin.z + offset.z + shift.z}, node);
    return (cm_vertex){at.x - map->region.x, at.z - map->region.z};
}

/* ---- Tile objects ---- */

/* A tile has a part of a picture, or a whole one, or else its tileset's size. */
static double picture_side(const tiled_tile *tile, const char *part, const char *whole,
                           const char *usual)
{
    double side = tiled_real(tile->node, part);
    if (side <= 0)
        side = tiled_real(tile->node, whole);
    return side > 0 ? side : tiled_real(tile->set->node, usual);
}

/* The point of a box that its origin is at, in fractions of the way across and down. */
static cm_vertex anchor_of(const tiled_map *map, json_node set)
{
    const char *anchor = tiled_text(set, "objectalignment");
    if (!*anchor || !strcmp(anchor, "unspecified"))
        anchor = map->isometric ? "bottom" : "bottomleft";
    return (cm_vertex){strstr(anchor, "left")    ? 0
                       : strstr(anchor, "right") ? 1
                                                 : 0.5,
                       strstr(anchor, "top")      ? 0
                       : strstr(anchor, "bottom") ? 1
                                                  : 0.5};
}

/* On the screen. The tileset's offset is scaled with the picture, and is not flipped with it. */
static pixel_box picture_box(const tiled_map *map, const tiled_object *object)
{
    json_node set = object->tile.set->node, offset = node_member(set, "tileoffset");
    cm_vertex own = {picture_side(&object->tile, "width", "imagewidth", "tilewidth"),
                     picture_side(&object->tile, "height", "imageheight", "tileheight")};
    cm_vertex size = {object->size.x != 0 ? object->size.x
                      : own.x > 0         ? own.x
                                          : map->tile_size.x,
                      object->size.z != 0 ? object->size.z
                      : own.z > 0         ? own.z
                                          : map->tile_size.z};
    own = (cm_vertex){own.x > 0 ? own.x : size.x, own.z > 0 ? own.z : size.z};
    cm_vertex scale = {size.x / own.x, size.z / own.z}, anchor = anchor_of(map, set);
    if (!strcmp(tiled_text(set, "fillmode"), "preserve-aspect-fit"))
        scale.x = scale.z = fmin(scale.x, scale.z);
    return (pixel_box){
        {(0.5 - anchor.x) * size.x + (tiled_real(offset, "x") - own.x / 2) * scale.x,
         (0.5 - anchor.z) * size.z + (tiled_real(offset, "y") - own.z / 2) * scale.z},
        {own.x * scale.x, own.z * scale.z}};
}

/* ---- Outlines ---- */

bool tiled_has_shape(json_node node, const char *shape)
{
    json_node member = node_member(node, shape);
    return member.value && !json_is_false(member.value);
}

static bool is_a(const tiled_object *object, const char *shape)
{
    return !object->tile.set && tiled_has_shape(object->shaped, shape);
}

/* Absent unless it is a polygon or a polyline. */
static json_node points_of(const tiled_object *object)
{
    const char *shape = is_a(object, "polygon") ? "polygon" : "polyline";
    return is_a(object, shape) ? node_member(object->shaped, shape) : (json_node){0};
}

size_t tiled_corner_count(const tiled_object *object)
{
    if (points_of(object).value)
        return node_count(points_of(object));
    return is_a(object, "ellipse")   ? ELLIPSE_SIDES
           : is_a(object, "capsule") ? ELLIPSE_SIDES + 4
                                     : 4;
}

/* A rectangle whose corners are quarters of a circle as wide as its shorter side. */
static cm_vertex capsule_point(cm_vertex size, size_t i)
{
    size_t quarter = i / (QUARTER + 1);
    double radius = fmin(size.x, size.z) / 2;
    cm_vertex rim = turned((cm_vertex){radius, 0}, 360.0 * (double)(i - quarter) / ELLIPSE_SIDES);
    return (cm_vertex){rim.x + (quarter % 3 ? radius : size.x - radius),
                       rim.z + (quarter < 2 ? size.z - radius : radius)};
}

/* In pixels along the map's axes, from the object's origin. */
static cm_vertex outline_point(const tiled_object *object, size_t i)
{
    cm_vertex size = object->size;
    if (points_of(object).value) {
        json_node point = node_item(points_of(object), i);
        return (cm_vertex){node_real(node_member(point, "x")), node_real(node_member(point, "y"))};
    }
    if (is_a(object, "capsule"))
        return capsule_point(size, i);
    if (!is_a(object, "ellipse"))
        return (cm_vertex){i == 1 || i == 2 ? size.x : 0, i >= 2 ? size.z : 0};
    cm_vertex rim = turned((cm_vertex){0.5, 0}, 360.0 * (double)i / ELLIPSE_SIDES);
    return (cm_vertex){(0.5 + rim.x) * size.x, (0.5 + rim.z) * size.z};
}

cm_vertex tiled_corner(const tiled_map *map, const tiled_object *object, size_t i)
{
    if (!object->tile.set)
        return on_map(map, object, tiled_to_screen(map, outline_point(object, i)));
    pixel_box picture = picture_box(map, object);
    return on_map(map, object,
                  (cm_vertex){picture.corner.x + (i == 1 || i == 2 ? picture.size.x : 0),
                              picture.corner.z + (i >= 2 ? picture.size.z : 0)});
}

/* On the screen. A picture that is taller than a tile stands on the tile at its foot. */
static cm_vertex middle(const tiled_map *map, const tiled_object *object)
{
    if (object->tile.set) {
        pixel_box picture = picture_box(map, object);
        return (cm_vertex){picture.corner.x + picture.size.x / 2,
                           picture.corner.z + picture.size.z -
                               fmin(picture.size.z, map->tile_size.z) / 2};
    }
    size_t count = is_a(object, "polygon") ? tiled_corner_count(object) : 0;
    cm_vertex centre =
        count ? (cm_vertex){0, 0} : (cm_vertex){object->size.x / 2, object->size.z / 2};
    for (size_t i = 0; i < count; i++) {
        cm_vertex point = outline_point(object, i);
        centre =
            (cm_vertex){centre.x + point.x / (double)count, centre.z + point.z / (double)count};
    }
    return tiled_to_screen(map, centre);
}

cm_column tiled_foot(const tiled_map *map, const tiled_object *object)
{
    cm_vertex at = on_map(map, object, middle(map, object));
    return (cm_column){(int32_t)floor(at.x), (int32_t)floor(at.z)};
}
