#include "render/facets.h"
#include "view/awareness.h"

/* A block that is being taken apart. */
typedef struct facet_emitter {
    const lod_grid *grid;
    const facet_sink *sink;
    double west, north, east, south;
    int cut_side;     /* as in the grid, if this block is halved */
    size_t passed[4]; /* on each side, the neighbour's layers that are wholly under this one */
    facet facet;
} facet_emitter;

/* The corners of a face, and then its centre. */
typedef struct face_points {
    cm_point at[5];
} face_points;

static facet_emitter emitter_for(const lod_grid *grid, cm_region columns, const facet_sink *sink)
{
    int32_t east = columns.x + columns.width, south = columns.z + columns.height;
    facet_emitter emitter = {grid, sink, columns.x, columns.z, east, south, -1, {0}, {0}};
    if (grid->cut_side == CM_SOUTH && south == grid->region.z + grid->region.height)
        emitter.cut_side = CM_SOUTH;
    if (grid->cut_side == CM_WEST && columns.x == grid->region.x)
        emitter.cut_side = CM_WEST;
    return emitter;
}

static face_points points_of(const facet_emitter *emitter, const float face[4])
{
    double y_scale = emitter->grid->y_scale, centre = face_centre(face) * y_scale;
    face_points points = {
        {{emitter->west, face[CM_NW] * y_scale, emitter->north},
         {emitter->east, face[CM_NE] * y_scale, emitter->north},
         {emitter->east, face[CM_SE] * y_scale, emitter->south},
         {emitter->west, face[CM_SW] * y_scale, emitter->south},
         {(emitter->west + emitter->east) / 2, centre, (emitter->north + emitter->south) / 2}}};
    for (int corner = 0; emitter->grid->stride > 1 && corner < 4; corner++)
        points.at[corner].y = centre;
    for (int end = 0; emitter->cut_side >= 0 && end < 2; end++) {
        cm_point *cut = &points.at[(emitter->cut_side + end) & 3];
        *cut = moved(*cut, moved(points.at[(emitter->cut_side + 3 - end) & 3], *cut, -1), 0.5);
    }
    return points;
}

static bool is_flat(const face_points *points)
{
    return points->at[0].y + points->at[2].y == points->at[1].y + points->at[3].y;
}

/* The triangle on one side, or the whole face for -1. */
static polygon face_piece(const face_points *points, int side)
{
    if (side < 0)
        return (polygon){4, {points->at[0], points->at[1], points->at[2], points->at[3]}};
    return (polygon){3, {points->at[side], points->at[(side + 1) & 3], points->at[4]}};
}

static height_plane plane_of(const polygon *piece)
{
    cm_point from = piece->corners[0];
    cm_point a = moved(piece->corners[1], from, -1), b = moved(piece->corners[2], from, -1);
    double area = a.x * b.z - a.z * b.x;
    if (area == 0)
        return (height_plane){from.y, 0, 0};
    double east = (a.y * b.z - a.z * b.y) / area, south = (a.x * b.y - a.y * b.x) / area;
    return (height_plane){from.y - east * from.x - south * from.z, east, south};
}

static void emit(facet_emitter *emitter, facet_kind kind, cm_point normal, polygon *shape)
{
    if (dot(normal, emitter->sink->toward) <= EDGE_ON)
        return;
    if (emitter->grid->ceiling <= emitter->grid->highest &&
        !polygon_clip(shape, (height_plane){emitter->grid->ceiling, 0, 0}, -1))
        return;
    emitter->facet.kind = kind;
    emitter->facet.normal = normal;
    emitter->sink->take(emitter->sink->context, &emitter->facet, shape);
}

static void emit_face(facet_emitter *emitter, facet_kind kind, const face_points *points)
{
    double up = kind == FACET_TOP ? 1 : -1;
    for (int side = is_flat(points) ? -1 : 0, end = side < 0 ? 0 : 4; side < end; side++) {
        polygon piece = face_piece(points, side);
        height_plane plane = plane_of(&piece);
        emit(emitter, kind, unit_vector((cm_point){-up * plane.east, up, -up * plane.south}),
             &piece);
    }
}

/* The part of the ceiling that is between a layer's faces. */
static void emit_cut(facet_emitter *emitter, const face_points *bottom, const face_points *top)
{
    bool flat = is_flat(bottom) && is_flat(top);
    for (int side = flat ? -1 : 0; side < (flat ? 0 : 4); side++) {
        polygon under = face_piece(bottom, side), cut = face_piece(top, side);
        height_plane floor = plane_of(&under), roof = plane_of(&cut);
        for (int i = 0; i < cut.count; i++)
            cut.corners[i].y = emitter->grid->ceiling;
        if (!polygon_clip(&cut, floor, 1) || !polygon_clip(&cut, roof, -1))
            continue;
        for (int i = 0; i < cut.count; i++)
            cut.corners[i].y = emitter->grid->ceiling;
        emit(emitter, FACET_CUT, (cm_point){0, 1, 0}, &cut);
    }
}

static bool hides(const facet_emitter *emitter, const cm_layer *other)
{
    const cm_material *material = material_of(emitter->grid->map, other);
    return material == emitter->facet.material || !is_clear(material);
}

static double corner_height(const lod_grid *grid, const float face[4], int corner)
{
    return (grid->stride > 1 ? face_centre(face) : face[corner]) * grid->y_scale;
}

/* Raises the foot of a side, at both its ends, over the neighbour's layers that hide it. */
static void raise_foot(facet_emitter *emitter, int side, const double head[2], double foot[2])
{
    const lod_grid *grid = emitter->grid;
    stack next =
        lod_stack(grid, emitter->facet.i + side_dx(side), emitter->facet.j + side_dz(side));
    int ends[2] = {(side + 3) & 3, (side + 2) & 3};
    double start[2] = {foot[0], foot[1]};
    for (size_t i = FAST_PATH(FAST_EARLY_OUTS) ? emitter->passed[side] : 0; i < next.count; i++) {
        const cm_layer *other = &next.layers[i];
        double first = corner_height(grid, other->top, ends[0]);
        double second = corner_height(grid, other->top, ends[1]);
        if (first <= start[0] && second <= start[1])
            emitter->passed[side] = i + 1;
        if (corner_height(grid, other->bottom, ends[0]) > foot[0] ||
            corner_height(grid, other->bottom, ends[1]) > foot[1])
            return;
        if (first < foot[0] || second < foot[1] || (first == foot[0] && second == foot[1]))
            continue;
        if (!hides(emitter, other))
            return;
        foot[0] = first;
        foot[1] = second;
        if (first >= head[0] && second >= head[1])
            return;
    }
}

static void emit_side(facet_emitter *emitter, int side, const face_points *bottom,
                      const face_points *top)
{
    cm_point normal = {side_dx(side), 0, side_dz(side)};
    cm_point first = top->at[side], second = top->at[(side + 1) & 3];
    double foot[2] = {bottom->at[side].y, bottom->at[(side + 1) & 3].y};
    raise_foot(emitter, side, (double[]){first.y, second.y}, foot);
    if (foot[0] >= first.y && foot[1] >= second.y)
        return;
    polygon shape = {4,
                     {first,
                      second,
                      {second.x, MIN(foot[1], second.y), second.z},
                      {first.x, MIN(foot[0], first.y), first.z}}};
    if (foot[0] > first.y || foot[1] > second.y) { /* the neighbour's top crosses ours */
        shape.corners[2].y = bottom->at[(side + 1) & 3].y;
        shape.corners[3].y = bottom->at[side].y;
    }
    emitter->facet.side = side;
    emit(emitter, side == emitter->cut_side ? FACET_CUT : FACET_SIDE, normal, &shape);
}

static void emit_layer(facet_emitter *emitter, stack stack, size_t index)
{
    const cm_layer *layer = &stack.layers[index];
    face_points bottom = points_of(emitter, layer->bottom), top = points_of(emitter, layer->top);
    double y_scale = emitter->grid->y_scale, ceiling = emitter->grid->ceiling;
    bool cut = face_highest(layer->top) * y_scale > ceiling;
    const cm_layer *shown = layer_shown(emitter->grid->map, stack, layer);
    if (!shown)
        return;
    emitter->facet.material = material_of(emitter->grid->map, shown);
    emitter->facet.finish = finish_of(emitter->facet.material);
    emitter->facet.layer = index;
    if (index + 1 == stack.count || !faces_equal(layer->top, layer[1].bottom) ||
        !hides(emitter, layer + 1) || face_lowest(layer->top) * y_scale >= ceiling)
        emit_face(emitter, FACET_TOP, &top);
    if (cut)
        emit_cut(emitter, &bottom, &top);
    if (!face_is_level(layer->bottom) && !(index && faces_equal(layer[-1].top, layer->bottom)))
        emit_face(emitter, FACET_UNDERSIDE, &bottom);
    cm_point toward = emitter->sink->toward;
    if (fabs(toward.z) > EDGE_ON)
        emit_side(emitter, toward.z > 0 ? CM_SOUTH : CM_NORTH, &bottom, &top);
    if (fabs(toward.x) > EDGE_ON)
        emit_side(emitter, toward.x > 0 ? CM_EAST : CM_WEST, &bottom, &top);
}

void block_facets(const lod_grid *grid, int32_t i, int32_t j, const facet_sink *sink)
{
    stack stack = lod_stack(grid, i, j);
    if (!stack.count)
        return;
    facet_emitter emitter = emitter_for(grid, lod_columns(grid, i, j), sink);
    emitter.facet.stack = stack;
    emitter.facet.i = i;
    emitter.facet.j = j;
    for (size_t index = 0; index < stack.count; index++)
        if (face_lowest(stack.layers[index].bottom) * grid->y_scale < grid->ceiling)
            emit_layer(&emitter, stack, index);
}

void face_facets(const lod_grid *grid, cm_region columns, const float face[4],
                 const facet_sink *sink)
{
    facet_emitter emitter = emitter_for(grid, columns, sink);
    face_points points = points_of(&emitter, face);
    emit_face(&emitter, FACET_TOP, &points);
}
