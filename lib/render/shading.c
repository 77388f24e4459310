#include "render/shading.h"
#include "base/hash.h"
#include "render/grain.h"

#include <math.h>

#define FINE_SCALE 5.0    /* pixels to a column from which edges and corners are drawn */
#define CORNER_REACH 0.6f /* columns from a wall that its shade reaches */
#define LEDGE 0.2         /* metres: a smaller difference in height makes no wall or rim */

static const colour sky_light = {0.57f, 0.60f, 0.68f}, sun_light = {0.58f, 0.52f, 0.38f};

static bool is_fine(const render_scene *scene)
{
    return scene->grid.stride == 1 && scene->camera.scale >= FINE_SCALE;
}

/* The top of the highest opaque layer at a corner that begins under `y`; or far below. */
static double floor_under(const lod_grid *grid, stack stack, int corner, double y)
{
    for (size_t i = stack.count; i--;)
        if (stack.layers[i].bottom[corner] < y &&
            !is_clear(material_of(grid->map, &stack.layers[i])))
            return MIN(stack.layers[i].top[corner], grid->ceiling / grid->y_scale);
    return -1e6;
}

static void find_walls_and_ledges(const lod_grid *grid, facet_shading *shading)
{
    const facet *facet = &shading->facet;
    const float *face = facet->stack.layers[facet->layer].top;
    for (int side = 0; side < 4; side++) {
        int dx = side_dx(side), dz = side_dz(side), before = (side + 3) & 3, step = 0;
        stack next = lod_stack(grid, facet->i + dx, facet->j + dz);
        for (int end = 0; end < 2; end++) {
            double y = MIN(face[(side + end) & 3], grid->ceiling / grid->y_scale);
            double other = floor_under(grid, next, (side + 3 - end) & 3, y + 2 * LEDGE) - y;
            step += (other > LEDGE) - (other < -LEDGE);
        }
        stack across =
            lod_stack(grid, facet->i + dx + side_dx(before), facet->j + dz + side_dz(before));
        bool post =
            floor_under(grid, across, side ^ 2, face[side] + 2 * LEDGE) > face[side] + LEDGE;
        shading->walls |= (uint8_t)((step == 2) << side | post << (4 + side));
        shading->ledges |= (uint8_t)((step < 0) << side);
    }
}

static void find_foot(const lod_grid *grid, facet_shading *shading)
{
    const facet *facet = &shading->facet;
    int side = facet->side;
    const cm_layer *layer = &facet->stack.layers[facet->layer];
    stack next = lod_stack(grid, facet->i + side_dx(side), facet->j + side_dz(side));
    for (int end = 0; end < 2; end++) {
        double y = (layer->bottom[(side + end) & 3] + layer->top[(side + end) & 3]) / 2;
        shading->foot[end ^ (side >= CM_SOUTH)] =
            (float)(floor_under(grid, next, (side + 3 - end) & 3, y) * grid->y_scale);
    }
}

static double height_or(const lod_grid *grid, int32_t i, int32_t j, double otherwise)
{
    stack stack = lod_stack(grid, i, j);
    return stack.count ? face_centre(stack.layers[stack.count - 1].top) : otherwise;
}

/* Blocks that stand for many columns are level, so they take the lie of the land round them. */
static void smooth_normal(const lod_grid *grid, facet *facet)
{
    int32_t i = facet->i, j = facet->j;
    stack own = facet->stack;
    if (facet->kind == FACET_SIDE &&
        lod_stack(grid, i + side_dx(facet->side), j + side_dz(facet->side)).count)
        facet->material = material_of(grid->map, &own.layers[own.count - 1]);
    else if (facet->kind != FACET_TOP || facet->layer + 1 < own.count)
        return;
    double here = height_or(grid, i, j, 0);
    facet->normal =
        unit_vector((cm_point){height_or(grid, i - 1, j, here) - height_or(grid, i + 1, j, here),
                               2 * grid->stride / grid->y_scale,
                               height_or(grid, i, j - 1, here) - height_or(grid, i, j + 1, here)});
}

static colour albedo(const facet *facet, cm_region columns)
{
    colour own = colour_of(facet->material->colour);
    if (facet->material->state == CM_STATE_FLUID)
        return own;
    /* Dark rock is lightened, to stand out from the backdrop. */
    own = mixed(own, colour_of(0xFFFFFF), 0.3f * falloff(MAX(MAX(own.r, own.g), own.b), 180));
    if (facet->kind == FACET_CUT && facet->normal.y > 0)
        return dimmed(own, is_clear(facet->material) ? 1 : 0.55f);
    const cm_layer *layer = &facet->stack.layers[facet->layer];
    double worn = facet->material->hp ? 1 - (double)layer->integrity / facet->material->hp : 0;
    double speckle = hash_fraction(hash_add(column_key(columns.x, columns.z), layer->type)) - 0.5;
    return dimmed(own, (float)(1 + 0.045 * speckle * facet->normal.y - 0.3 * clamped(worn, 0, 1)));
}

static colour lit(colour own, colour light, double strength)
{
    return dimmed((colour){own.r * light.r, own.g * light.g, own.b * light.b}, (float)strength);
}

/* The lines of marked coordinates are the stronger. */
static void set_grid_lines(const render_scene *scene, facet_shading *shading, cm_region columns)
{
    int32_t lines[4] = {columns.z, columns.x + 1, columns.z + 1, columns.x};
    for (int side = 0; shading->facet.kind == FACET_TOP && side < 4; side++)
        shading->lines[side] = shading->texture ? 0
                               : scene->tick_step > 2 && lines[side] % scene->tick_step == 0
                                   ? 0.22f
                                   : (float)MIN(0.1, scene->camera.scale / 200);
}

static void find_bed(const render_scene *scene, facet_shading *shading)
{
    const lod_grid *grid = &scene->grid;
    const facet *facet = &shading->facet;
    const cm_layer *layers = facet->stack.layers;
    size_t lowest = facet->layer;
    while (lowest && layers[lowest - 1].type == layers[lowest].type)
        lowest--;
    shading->bed =
        colour_of(lowest ? material_of(grid->map, &layers[lowest - 1])->colour : BACKDROP);
    double metres = face_centre(layers[facet->layer].top) - face_centre(layers[lowest].bottom);
    shading->thickness = (float)(metres * grid->y_scale / MAX(scene->camera.toward.y, 0.5));
}

static void prepare(render_scene *scene, facet_shading *shading)
{
    facet *facet = &shading->facet;
    cm_region columns = lod_columns(&scene->grid, facet->i, facet->j);
    shading->prepared = true;
    shading->west = (float)columns.x;
    shading->north = (float)columns.z;
    if (scene->grid.stride > 1)
        smooth_normal(&scene->grid, facet);
    else if (is_fine(scene) && facet->normal.y > 0)
        find_walls_and_ledges(&scene->grid, shading);
    else if (is_fine(scene) && facet->kind == FACET_SIDE)
        find_foot(&scene->grid, shading);
    if (facet->material->state == CM_STATE_FLUID)
        find_bed(scene, shading);
    shading->texture = is_fine(scene) ? texture_of(facet, scene->camera.scale) : NULL;
    set_grid_lines(scene, shading, columns);
    colour own = albedo(facet, columns);
    double facing = dot(facet->normal, scene->shadows.sun.toward);
    shading->sky = lit(own, sky_light, 1.1 - 0.08 * facet->normal.y + 0.12 * MIN(facing, 0));
    shading->sun = lit(own, sun_light, MAX(facing, 0));
    if ((facet->material->hazard && facet->material->state == CM_STATE_FLUID) ||
        (facet->kind == FACET_CUT && facet->normal.y == 0)) {
        shading->sky = own;
        shading->sun = (colour){0};
    }
}

/* Shade beside walls, a light line along ledges, and a faint grid. */
static float top_detail(const render_scene *scene, const facet_shading *shading, cm_point point)
{
    float east = (float)point.x - shading->west, south = (float)point.z - shading->north;
    float from[4] = {south, 1 - east, 1 - south, east}, pixels = (float)scene->camera.scale;
    int row = south < 0.5f ? CM_NORTH : CM_SOUTH, line = east < 0.5f ? CM_WEST : CM_EAST;
    float across = shading->lines[row] * falloff(from[row] * pixels, 1.6f);
    float along = shading->lines[line] * falloff(from[line] * pixels, 1.6f);
    float light = 1 - MAX(across, along);
    if (!(shading->walls | shading->ledges))
        return light;
    float shade = 0, highlight = 0;
    for (int side = 0; side < 4; side++) {
        float a = from[side], b = from[(side + 3) & 3];
        if (shading->walls >> side & 1)
            shade = MAX(shade, falloff(a, CORNER_REACH));
        else if (shading->walls >> (4 + side) & 1)
            shade = MAX(shade, falloff(sqrtf(a * a + b * b), CORNER_REACH));
        if (shading->ledges >> side & 1)
            highlight = MAX(highlight, falloff(a * pixels, 2.6f));
    }
    return light * (1 - 0.36f * shade + 0.32f * highlight);
}

static float side_detail(const facet_shading *shading, cm_point point)
{
    float along =
        shading->facet.side & 1 ? (float)point.z - shading->north : (float)point.x - shading->west;
    float foot = shading->foot[0] + (shading->foot[1] - shading->foot[0]) * along;
    return 1 - 0.24f * falloff((float)point.y - foot, 2 * CORNER_REACH);
}

colour shade(render_scene *scene, facet_shading *shading, screen_point at)
{
    if (!shading->prepared)
        prepare(scene, shading);
    const facet *facet = &shading->facet;
    cm_point point = camera_unproject(&scene->camera, at);
    colour result = shading->sky, sun = shading->sun;
    if (sun.r + sun.g + sun.b > 0) {
        cm_point lifted =
            moved(point, facet->normal, scene->grid.stride > 1 ? scene->grid.stride : 0);
        if (scene->shadows.depth)
            sun = dimmed(sun, sunlight_at(&scene->shadows, lifted, facet->normal));
        result = (colour){result.r + sun.r, result.g + sun.g, result.b + sun.b};
    }
    if (shading->texture)
        result = dimmed(result, texture_at(shading->texture, facet, point, scene->camera.scale));
    if (!is_fine(scene) || facet->material->state == CM_STATE_FLUID)
        return result;
    if (facet->normal.y > 0)
        return dimmed(result, top_detail(scene, shading, point));
    return facet->kind == FACET_SIDE ? dimmed(result, side_detail(shading, point)) : result;
}

colour shade_through(render_scene *scene, facet_shading *shading, screen_point at, colour behind,
                     float thickness)
{
    colour own = shade(scene, shading, at);
    const cm_material *material = shading->facet.material;
    if (material->state == CM_STATE_SOLID)
        return mixed(behind, (colour){own.r * 0.95f, own.g * 1.15f, own.b * 1.3f}, 0.62f);
    if (shading->facet.kind == FACET_CUT && shading->facet.normal.y == 0)
        return mixed(behind, own, 0.85f);
    if (isinf(thickness)) { /* the line of sight leaves by the far side of the grid */
        behind = shading->bed;
        thickness = shading->thickness;
    }
    double metres = MIN(thickness * MAX(scene->camera.toward.y, 0.5) / scene->grid.y_scale, 1e3);
    float murk = (float)(metres * MAX(material->opacity, 0.05) * 4);
    colour shallow = mixed(own, (colour){own.r * 1.3f, own.g * 1.55f, own.b * 1.15f}, 0.8f);
    colour water = mixed(shallow, dimmed(own, 0.62f), murk / (murk + 2.5f));
    return mixed(behind, water, 1 - 0.68f / (1 + murk + murk * murk / 2));
}
