/* Lays flat and gabled roofs as strips of layers, over what has been laid so far. */
#include "stamp/stamper.h"

#include <math.h>

#define DEFAULT_ROOF_THICKNESS 0.25

/* A roof with every default settled. */
typedef struct roof_geometry {
    placed_layer cover, wall;
    cm_region walls;
    int32_t overhang;
    double eaves, thickness;
    double rise; /* across one column */
    bool along_x;
} roof_geometry;

/* Finds the region and height that a roof leaves out, from what it is to cover. */
static void measure_walls(const stamper *stamper, const roof_spec *roof, const layout_group *laid,
                          roof_geometry *geometry)
{
    bool whole = roof->region.width == 0;
    geometry->walls = roof->region;
    geometry->eaves = -INFINITY;
    for (size_t i = laid->first_layer; (whole || isnan(roof->y)) && i < stamper->layers.count;
         i++) {
        const placed_layer *beneath = &stamper->layers.items[i];
        if (beneath->air || beneath->ground ||
            !(whole || regions_meet(roof->region, beneath->region)))
            continue;
        if (whole)
            geometry->walls = region_union(geometry->walls, beneath->region);
        for (int corner = 0; corner < 4; corner++)
            geometry->eaves = MAX(geometry->eaves, beneath->top[corner]);
    }
    if (whole)
        geometry->walls = bounds_with_lines(stamper, laid->first_thing, geometry->walls);
    for (size_t i = laid->first_thing; isnan(roof->y) && i < stamper->things.count; i++) {
        const placed_thing *beneath = &stamper->things.items[i];
        polyline line = line_of(beneath);
        if (is_panel(beneath) && (whole || polyline_meets(&line, roof->region)))
            geometry->eaves = MAX(geometry->eaves, panel_heights(beneath).high);
    }
}

static cm_status blank_layer(const stamper *stamper, const template_file *file,
                             const roof_spec *roof, const word *type, placed_layer *blank)
{
    const cm_material *material;
    reader reader = {.name = file->path, .error = stamper->error};
    TRY(read_material(&reader, stamper->draft, type, &material));
    *blank = (placed_layer){.type = (uint8_t)material->type,
                            .integrity = (uint8_t)material->hp,
                            .replace = roof->replace,
                            .source = source_of(file, roof->node)};
    return CM_OK;
}

static cm_status resolve_roof(const stamper *stamper, const template_file *file,
                              const roof_spec *roof, const layout_group *laid,
                              roof_geometry *geometry)
{
    double step = snap_step(stamper, file);
    TRY(blank_layer(stamper, file, roof, &roof->type, &geometry->cover));
    TRY(blank_layer(stamper, file, roof, roof->ends.text ? &roof->ends : &roof->type,
                    &geometry->wall));
    measure_walls(stamper, roof, laid, geometry);
    if (!isnan(roof->y))
        geometry->eaves = cm_snap(roof->y, step);
    if (region_is_empty(geometry->walls) || isinf(geometry->eaves))
        return fail_from(stamper, geometry->cover.source, CM_INVALID,
                         "the roof has nothing beneath it: give it a region and a y");
    geometry->thickness =
        isnan(roof->thickness) ? DEFAULT_ROOF_THICKNESS : cm_snap(roof->thickness, step);
    if (geometry->thickness == 0)
        return fail_from(stamper, geometry->cover.source, CM_INVALID,
                         "the roof has no thickness (snap: none keeps thin layers)");
    geometry->overhang = roof->overhang;
    geometry->rise =
        roof->style == ROOF_GABLE ? roof->pitch * cm_map_rules(stamper->draft)->cell : 0;
    geometry->along_x = roof->ridge == RIDGE_LONGER
                            ? geometry->walls.width >= geometry->walls.height
                            : roof->ridge == RIDGE_X;
    return CM_OK;
}

static int32_t breadth_of(const roof_geometry *geometry)
{
    return geometry->along_x ? geometry->walls.height : geometry->walls.width;
}

/* Columns of the strip that lies `across` from the north or west wall, parallel to the ridge. */
static cm_region strip(const roof_geometry *geometry, int32_t across, int32_t along, int32_t length)
{
    cm_region walls = geometry->walls;
    return geometry->along_x ? (cm_region){walls.x + along, walls.z + across, length, 1}
                             : (cm_region){walls.x + across, walls.z + along, 1, length};
}

static double underside(const roof_geometry *geometry, int32_t across, int corner)
{
    bool far = corner == CM_SE || corner == (geometry->along_x ? CM_SW : CM_NE);
    int32_t edge = across + far;
    return geometry->eaves + geometry->rise * MIN(edge, breadth_of(geometry) - edge);
}

/* Lays a strip of roof, and closes the gap between it and the outer walls. */
static cm_status lay_strip(stamper *stamper, const roof_geometry *geometry, int32_t across)
{
    int32_t length = geometry->along_x ? geometry->walls.width : geometry->walls.height;
    int32_t breadth = breadth_of(geometry);
    placed_layer cover = geometry->cover, wall = geometry->wall;
    bool gap = false;
    for (int corner = 0; corner < 4; corner++) {
        wall.bottom[corner] = geometry->eaves;
        wall.top[corner] = cover.bottom[corner] = underside(geometry, across, corner);
        cover.top[corner] = cover.bottom[corner] + geometry->thickness;
        gap |= wall.top[corner] > geometry->eaves;
    }
    cover.region = strip(geometry, across, -geometry->overhang, length + 2 * geometry->overhang);
    TRY(add_placed_layer(stamper, &cover));
    if (!gap)
        return CM_OK;

    bool whole = across == 0 || across == breadth - 1 || length <= 2;
    wall.region = strip(geometry, across, 0, whole ? length : 1);
    TRY(add_placed_layer(stamper, &wall));
    wall.region = strip(geometry, across, length - 1, 1);
    return whole ? CM_OK : add_placed_layer(stamper, &wall);
}

cm_status lay_roof(stamper *stamper, const template_file *file, const roof_spec *roof,
                   const layout_group *laid)
{
    roof_geometry geometry;
    TRY(resolve_roof(stamper, file, roof, laid, &geometry));
    for (int32_t across = -geometry.overhang; across < breadth_of(&geometry) + geometry.overhang;
         across++)
        TRY(lay_strip(stamper, &geometry, across));
    return CM_OK;
}
