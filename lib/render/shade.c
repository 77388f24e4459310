#include "render/shade.h"
#include "base/hash.h"
#include "render/grain.h"

#include <math.h>

#define FINE_SCALE 5.0    /* pixels to a column from which edges and corners are drawn */
#define CORNER_REACH 0.6f /* columns from a wall that its shade reaches */
#define LEDGE 0.2         /* metres: a smaller difference in height makes no wall or rim */

static const colour sky_light = {0.57f, 0.60f, 0.68f}, sun_light = {0.58f, 0.52f, 0.38f};

static bool is_fine(const scene *scene)
{
    return scene->stage.stride == 1 && scene->camera.scale >= FINE_SCALE;
}

/* The top of the highest opaque layer at a corner that begins under `y`; or far below. */
static double floor_under(const stage *stage, stack stack, int corner, double y)
{
    for (size_t i = stack.count; i--;)
        if (stack.layers[i].bottom[corner] < y &&
            !is_clear(material_of(stage->map, &stack.layers[i])))
            return MIN(stack.layers[i].top[corner], stage->ceiling / stage->rise);
    return -1e6;
}

static void survey_top(const stage *stage, finish *finish)
{
    const facet *facet = &finish->facet;
    const float *face = facet->stack.layers[facet->layer].top;
    for (int side = 0; side < 4; side++) {
        int dx = side_dx(side), dz = side_dz(side), before = (side + 3) & 3, step = 0;
        stack next = stage_stack(stage, facet->i + dx, facet->j + dz);
        for (int end = 0; end < 2; end++) {
            double y = MIN(face[(side + end) & 3], stage->ceiling / stage->rise);
            double other = floor_under(stage, next, (side + 3 - end) & 3, y + 2 * LEDGE) - y;
            step += (other > LEDGE) - (other < -LEDGE);
        }
        stack across =
            stage_stack(stage, facet->i + dx + side_dx(before), facet->j + dz + side_dz(before));
        bool post =
            floor_under(stage, across, side ^ 2, face[side] + 2 * LEDGE) > face[side] + LEDGE;
        finish->walls |= (uint8_t)((step == 2) << side | post << (4 + side));
        finish->rims |= (uint8_t)((step < 0) << side);
    }
}

static void survey_side(const stage *stage, finish *finish)
{
    const facet *facet = &finish->facet;
    int side = facet->side;
    const cm_layer *layer = &facet->stack.layers[facet->layer];
    stack next = stage_stack(stage, facet->i + side_dx(side), facet->j + side_dz(side));
    for (int end = 0; end < 2; end++) {
        double y = (layer->bottom[(side + end) & 3] + layer->top[(side + end) & 3]) / 2;
        finish->foot[end ^ (side >= CM_SOUTH)] =
            (float)(floor_under(stage, next, (side + 3 - end) & 3, y) * stage->rise);
    }
}

static double height_or(const stage *stage, int32_t i, int32_t j, double otherwise)
{
    stack stack = stage_stack(stage, i, j);
    return stack.count ? face_centre(stack.layers[stack.count - 1].top) : otherwise;
}

/* Plots that stand for many columns are level, so they take the lie of the land round them. */
static void smooth_over(const stage *stage, facet *facet)
{
    int32_t i = facet->i, j = facet->j;
    stack own = facet->stack;
    if (facet->kind == FACET_SIDE &&
        stage_stack(stage, i + side_dx(facet->side), j + side_dz(facet->side)).count)
        facet->material = material_of(stage->map, &own.layers[own.count - 1]);
    else if (facet->kind != FACET_TOP || facet->layer + 1 < own.count)
        return;
    double here = height_or(stage, i, j, 0);
    facet->normal = unit_vector(
        (cm_point){height_or(stage, i - 1, j, here) - height_or(stage, i + 1, j, here),
                   2 * stage->stride / stage->rise,
                   height_or(stage, i, j - 1, here) - height_or(stage, i, j + 1, here)});
}

static colour own_colour(const facet *facet, cm_region columns)
{
    colour own = colour_of(facet->material->colour);
    if (facet->material->state == CM_STATE_FLUID)
        return own;
    /* Dark rock is lightened, to stand out from the backdrop. */
    own = mixed(own, colour_of(0xFFFFFF), 0.3f * closeness(MAX(MAX(own.r, own.g), own.b), 180));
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
static void rule_grid(const scene *scene, finish *finish, cm_region columns)
{
    int32_t lines[4] = {columns.z, columns.x + 1, columns.z + 1, columns.x};
    for (int side = 0; finish->facet.kind == FACET_TOP && side < 4; side++)
        finish->lines[side] = finish->grain ? 0
                              : scene->grid_step > 2 && lines[side] % scene->grid_step == 0
                                  ? 0.22f
                                  : (float)MIN(0.1, scene->camera.scale / 200);
}

static void sound(const scene *scene, finish *finish)
{
    const stage *stage = &scene->stage;
    const facet *facet = &finish->facet;
    const cm_layer *layers = facet->stack.layers;
    size_t lowest = facet->layer;
    while (lowest && layers[lowest - 1].type == layers[lowest].type)
        lowest--;
    finish->bed =
        colour_of(lowest ? material_of(stage->map, &layers[lowest - 1])->colour : BACKDROP);
    double metres = face_centre(layers[facet->layer].top) - face_centre(layers[lowest].bottom);
    finish->depth = (float)(metres * stage->rise / MAX(scene->camera.toward.y, 0.5));
}

static void prepare(scene *scene, finish *finish)
{
    facet *facet = &finish->facet;
    cm_region columns = stage_columns(&scene->stage, facet->i, facet->j);
    finish->prepared = true;
    finish->west = (float)columns.x;
    finish->north = (float)columns.z;
    if (scene->stage.stride > 1)
        smooth_over(&scene->stage, facet);
    else if (is_fine(scene) && facet->normal.y > 0)
        survey_top(&scene->stage, finish);
    else if (is_fine(scene) && facet->kind == FACET_SIDE)
        survey_side(&scene->stage, finish);
    if (facet->material->state == CM_STATE_FLUID)
        sound(scene, finish);
    finish->grain = is_fine(scene) ? grain_of(facet, scene->camera.scale) : NULL;
    rule_grid(scene, finish, columns);
    colour own = own_colour(facet, columns);
    double facing = dot(facet->normal, scene->shadows.sun.toward);
    finish->sky = lit(own, sky_light, 1.1 - 0.08 * facet->normal.y + 0.12 * MIN(facing, 0));
    finish->sun = lit(own, sun_light, MAX(facing, 0));
    if ((facet->material->hazard && facet->material->state == CM_STATE_FLUID) ||
        (facet->kind == FACET_CUT && facet->normal.y == 0)) {
        finish->sky = own;
        finish->sun = (colour){0};
    }
}

/* Shade beside walls, a light line along ledges, and a faint grid. */
static float top_detail(const scene *scene, const finish *finish, cm_point point)
{
    float east = (float)point.x - finish->west, south = (float)point.z - finish->north;
    float from[4] = {south, 1 - east, 1 - south, east}, pixels = (float)scene->camera.scale;
    int row = south < 0.5f ? CM_NORTH : CM_SOUTH, line = east < 0.5f ? CM_WEST : CM_EAST;
    float across = finish->lines[row] * closeness(from[row] * pixels, 1.6f);
    float along = finish->lines[line] * closeness(from[line] * pixels, 1.6f);
    float light = 1 - MAX(across, along);
    if (!(finish->walls | finish->rims))
        return light;
    float shade = 0, rim = 0;
    for (int side = 0; side < 4; side++) {
        float a = from[side], b = from[(side + 3) & 3];
        if (finish->walls >> side & 1)
            shade = MAX(shade, closeness(a, CORNER_REACH));
        else if (finish->walls >> (4 + side) & 1)
            shade = MAX(shade, closeness(sqrtf(a * a + b * b), CORNER_REACH));
        if (finish->rims >> side & 1)
            rim = MAX(rim, closeness(a * pixels, 2.6f));
    }
    return light * (1 - 0.36f * shade + 0.32f * rim);
}

static float side_detail(const finish *finish, cm_point point)
{
    float along =
        finish->facet.side & 1 ? (float)point.z - finish->north : (float)point.x - finish->west;
    float foot = finish->foot[0] + (finish->foot[1] - finish->foot[0]) * along;
    return 1 - 0.24f * closeness((float)point.y - foot, 2 * CORNER_REACH);
}

colour shade(scene *scene, finish *finish, spot at)
{
    if (!finish->prepared)
        prepare(scene, finish);
    const facet *facet = &finish->facet;
    cm_point point = camera_point(&scene->camera, at);
    colour result = finish->sky, sun = finish->sun;
    if (sun.r + sun.g + sun.b > 0) {
        cm_point lifted =
            moved(point, facet->normal, scene->stage.stride > 1 ? scene->stage.stride : 0);
        if (scene->shadows.near)
            sun = dimmed(sun, sunlight_at(&scene->shadows, lifted, facet->normal));
        result = (colour){result.r + sun.r, result.g + sun.g, result.b + sun.b};
    }
    if (finish->grain)
        result = dimmed(result, grain_at(finish->grain, facet, point, scene->camera.scale));
    if (!is_fine(scene) || facet->material->state == CM_STATE_FLUID)
        return result;
    if (facet->normal.y > 0)
        return dimmed(result, top_detail(scene, finish, point));
    return facet->kind == FACET_SIDE ? dimmed(result, side_detail(finish, point)) : result;
}

colour shade_through(scene *scene, finish *finish, spot at, colour behind, float depth)
{
    colour own = shade(scene, finish, at);
    const cm_material *material = finish->facet.material;
    if (material->state == CM_STATE_SOLID)
        return mixed(behind, (colour){own.r * 0.95f, own.g * 1.15f, own.b * 1.3f}, 0.62f);
    if (finish->facet.kind == FACET_CUT && finish->facet.normal.y == 0)
        return mixed(behind, own, 0.85f);
    if (isinf(depth)) { /* the line of sight leaves by the far side of the stage */
        behind = finish->bed;
        depth = finish->depth;
    }
    double metres = MIN(depth * MAX(scene->camera.toward.y, 0.5) / scene->stage.rise, 1e3);
    float murk = (float)(metres * MAX(material->opacity, 0.05) * 4);
    colour shallow = mixed(own, (colour){own.r * 1.3f, own.g * 1.55f, own.b * 1.15f}, 0.8f);
    colour water = mixed(shallow, dimmed(own, 0.62f), murk / (murk + 2.5f));
    return mixed(behind, water, 1 - 0.68f / (1 + murk + murk * murk / 2));
}
