/* Flat and gabled roofs. */
#include "stamp/stamper.h"

#include <math.h>

#define DEFAULT_THICKNESS 0.25

/* A roof with every default settled. */
typedef struct roof_geometry {
    placed_layer cover, wall;
    cm_region walls;
    int32_t overhang;
    double eaves, thickness;
    double rise; /* across one column */
    bool along_x;
} roof_geometry;

/* Finds the region and height that a roof leaves out, from the pieces that it is to cover. */
static void measure_walls(const stamper *stamper, const roof_spec *roof, size_t first,
                          roof_geometry *frame)
{
    bool whole = roof->region.width == 0;
    frame->walls = roof->region;
    frame->eaves = -INFINITY;
    for (size_t i = first; (whole || isnan(roof->y)) && i < stamper->placed_layers.count; i++) {
        const placed_layer *beneath = &stamper->placed_layers.items[i];
        if (beneath->air || !(whole || regions_meet(roof->region, beneath->region)))
            continue;
        if (whole)
            frame->walls = region_union(frame->walls, beneath->region);
        for (int corner = 0; corner < 4; corner++)
            frame->eaves = MAX(frame->eaves, beneath->top[corner]);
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
                              const roof_spec *roof, size_t first, roof_geometry *frame)
{
    double step = snap_step(stamper, file);
    TRY(blank_layer(stamper, file, roof, &roof->type, &frame->cover));
    TRY(blank_layer(stamper, file, roof, roof->ends.text ? &roof->ends : &roof->type,
                    &frame->wall));
    measure_walls(stamper, roof, first, frame);
    if (!isnan(roof->y))
        frame->eaves = cm_snap(roof->y, step);
    if (frame->walls.width == 0 || isinf(frame->eaves))
        return fail_from(stamper, frame->cover.source, CM_INVALID,
                         "the roof has nothing beneath it: give it a region and a y");
    frame->thickness = isnan(roof->thickness) ? DEFAULT_THICKNESS : cm_snap(roof->thickness, step);
    if (frame->thickness == 0)
        return fail_from(stamper, frame->cover.source, CM_INVALID,
                         "the roof has no thickness (snap: none keeps thin layers)");
    frame->overhang = roof->overhang;
    frame->rise = roof->style == ROOF_GABLE ? roof->pitch * cm_map_rules(stamper->draft)->cell : 0;
    frame->along_x = roof->ridge == RIDGE_LONGER ? frame->walls.width >= frame->walls.height
                                                 : roof->ridge == RIDGE_X;
    return CM_OK;
}

static int32_t breadth_of(const roof_geometry *frame)
{
    return frame->along_x ? frame->walls.height : frame->walls.width;
}

/* Columns of the strip that lies `across` from the north or west wall, parallel to the ridge. */
static cm_region strip(const roof_geometry *frame, int32_t across, int32_t along, int32_t length)
{
    cm_region walls = frame->walls;
    return frame->along_x ? (cm_region){walls.x + along, walls.z + across, length, 1}
                          : (cm_region){walls.x + across, walls.z + along, 1, length};
}

static double underside(const roof_geometry *frame, int32_t across, int corner)
{
    bool far = corner == CM_SE || corner == (frame->along_x ? CM_SW : CM_NE);
    int32_t edge = across + far;
    return frame->eaves + frame->rise * MIN(edge, breadth_of(frame) - edge);
}

/* Lays a strip of roof, and closes the gap between it and the outer walls. */
static cm_status lay_strip(stamper *stamper, const roof_geometry *frame, int32_t across)
{
    int32_t length = frame->along_x ? frame->walls.width : frame->walls.height;
    int32_t breadth = breadth_of(frame);
    placed_layer cover = frame->cover, wall = frame->wall;
    bool gap = false;
    for (int corner = 0; corner < 4; corner++) {
        wall.bottom[corner] = frame->eaves;
        wall.top[corner] = cover.bottom[corner] = underside(frame, across, corner);
        cover.top[corner] = cover.bottom[corner] + frame->thickness;
        gap |= wall.top[corner] > frame->eaves;
    }
    cover.region = strip(frame, across, -frame->overhang, length + 2 * frame->overhang);
    TRY(add_placed_layer(stamper, &cover));
    if (!gap)
        return CM_OK;

    bool whole = across == 0 || across == breadth - 1 || length <= 2;
    wall.region = strip(frame, across, 0, whole ? length : 1);
    TRY(add_placed_layer(stamper, &wall));
    wall.region = strip(frame, across, length - 1, 1);
    return whole ? CM_OK : add_placed_layer(stamper, &wall);
}

cm_status lay_roof(stamper *stamper, const template_file *file, const roof_spec *roof, size_t first)
{
    roof_geometry frame;
    TRY(resolve_roof(stamper, file, roof, first, &frame));
    for (int32_t across = -frame.overhang; across < breadth_of(&frame) + frame.overhang; across++)
        TRY(lay_strip(stamper, &frame, across));
    return CM_OK;
}
