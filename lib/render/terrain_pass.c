/* Draws the layers and prisms by deferred shading with 4x multisampling, a band of rows at a time.
 * Facets are rasterised into two depth buffers, for the opaque and the clear. Then a pixel is
 * shaded once for each facet, or pair of them, that its samples hold: Lambert lighting by the sky
 * and a shadowed sun, procedural textures, and ambient occlusion from the next columns. */
#include "base/hash.h"
#include "base/vec.h"
#include "map/level_cut.h"
#include "map/pieces.h"
#include "render/lattice_mask.h"
#include "render/passes.h"

#include <math.h>

#define LEAST_COURSE 3.0  /* pixels */
#define FINE_SCALE 5.0    /* pixels to a column from which edges and corners are drawn */
#define CORNER_REACH 0.6f /* columns from a wall that its shade reaches */
#define LEDGE 0.2         /* metres: a smaller difference in height makes no wall or ledge */
#define TIE 0.02          /* pixels of depth within which faces coincide */

static const colour sky_light = {0.57f, 0.60f, 0.68f}, sun_light = {0.58f, 0.52f, 0.38f};

/* 1 at no distance, easing to 0 at `reach`. */
static float falloff(float distance, float reach)
{
    float left = 1 - MAX(distance, 0) * (1 / reach);
    return left > 0 ? left * left : 0;
}

/* ---- Textures ---- */

/* Bricks, boards, tiles, beds of rock and ripples are all blocks in staggered courses. */
typedef struct texture {
    double courses, blocks; /* to a column */
    float joint, mottle;    /* how much darker the gaps are, and how much the blocks differ */
} texture;

static const texture bricks = {4, 2, 0.15f, 0.09f}, ashlar = {2, 1, 0.2f, 0.1f};
static const texture boards = {3, 0.5, 0.16f, 0.08f}, tiles = {2, 2, 0.18f, 0.1f};
static const texture beds = {2.3, 0.001, 0, 0.075f}, leaves = {3, 3, 0, 0.2f};
static const texture pebbles = {4, 4, 0, 0.13f}, ripples = {5, 0.9, 0, 0.05f};

static const struct {
    const texture *side, *top;
} textures[PAINT_TYPE + 1] = {
    [CM_MATERIAL_BEDROCK] = {&beds, NULL},       [CM_MATERIAL_STONE] = {&beds, NULL},
    [CM_MATERIAL_DIRT] = {&beds, NULL},          [CM_MATERIAL_SAND] = {&beds, NULL},
    [CM_MATERIAL_WASTELAND] = {&beds, NULL},     [CM_MATERIAL_SKYSTONE] = {&beds, NULL},
    [CM_MATERIAL_GRAVEL] = {&pebbles, &pebbles}, [CM_MATERIAL_RUBBLE] = {&leaves, &leaves},
    [CM_MATERIAL_WATER] = {NULL, &ripples},      [CM_MATERIAL_LAVA] = {&leaves, &leaves},
    [CM_MATERIAL_BRICK] = {&bricks, NULL},       [CM_MATERIAL_PLANKS] = {&boards, &boards},
    [CM_MATERIAL_ROOF] = {NULL, &tiles},         [CM_MATERIAL_FOLIAGE] = {&leaves, &leaves},
    [CM_MATERIAL_TIMBER] = {&boards, NULL},      [CM_MATERIAL_MASONRY] = {&ashlar, NULL},
};

/* NULL if the facet is plain, at `scale` pixels to a column. */
static const texture *texture_of(const facet *facet, double scale)
{
    int type = facet->material->type;
    const texture *found = facet->normal.y == 0       ? textures[type].side
                           : facet->kind == FACET_TOP ? textures[type].top
                                                      : NULL;
    return found && scale >= LEAST_COURSE * found->courses ? found : NULL;
}

/* Multiplies the brightness. */
static float texture_at(const texture *texture, const facet *facet, cm_point point, double scale)
{
    cm_point normal = facet->normal;
    bool faces_east = normal.x * normal.x > normal.z * normal.z;
    double up = normal.y == 0 ? point.y : faces_east ? point.x : point.z;
    up = (up + 1) * texture->courses;
    int64_t course = (int64_t)up;
    double along =
        ((faces_east ? point.z : point.x) + 1) * texture->blocks + (double)(course & 1) / 2;
    int64_t block = (int64_t)along;
    double mottle = hash_fraction(hash_add((uint64_t)course << 32, (uint64_t)block)) - 0.5;
    double gap =
        MIN((up - (double)course) / texture->courses, (along - (double)block) / texture->blocks);
    return 1 + texture->mottle * (float)mottle -
           texture->joint * falloff((float)(gap * scale), 2.4f);
}

/* ---- Shading, once for a facet ---- */

/* What is the same all over a facet. */
typedef struct facet_shading {
    facet facet;
    bool prepared;   /* the rest is filled in when it is first seen */
    colour sky, sun; /* the light that it gives back of each */
    bool remembered;
    const texture *texture; /* or NULL */
    colour bed;             /* of a fluid: what it lies on */
    float thickness;        /* likewise: columns of it along the line of sight */
    float west, north;      /* its block's corner */
    float foot[2];          /* of a side: the floor beside its west or north end, and the other */
    float lines[4];         /* of a top: how dark the grid is on each cm_side */
    uint8_t walls, ledges;  /* of a top: a bit for each cm_side, and for walls each corner too */
} facet_shading;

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

/* A side has a wall if the next floor is higher at both its ends, and a ledge if it is lower. A
 * higher floor diagonally across a corner shades just that corner. */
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

/* An opaque panel that stands on a floor, along a side of its column, shades it as a wall does. */
static void find_panels(const lod_grid *grid, facet_shading *shading, cm_region column)
{
    double y = face_centre(shading->facet.stack.layers[shading->facet.layer].top);
    for (pieces near = pieces_touching(grid->map, column, PANEL_PIECES); next_piece_in(&near);) {
        clipped_line line = near.found.line;
        if (near.found.bottom > y + LEDGE || near.found.top < y + 2 * LEDGE ||
            is_clear(near.found.material) || !line_on_side(&line))
            continue;
        cm_line ends = line_ends(&line);
        int side = ends.from.z == ends.to.z ? (ends.from.z == column.z ? CM_NORTH : CM_SOUTH)
                                            : (ends.from.x == column.x ? CM_WEST : CM_EAST);
        if (ends.to.x - ends.from.x + ends.to.z - ends.from.z > 0.5)
            shading->walls |= (uint8_t)(1 << side);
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

/* Blocks that stand for many columns are level, so they take the lie of the land round them. */
static void smooth_normal(const lod_grid *grid, facet *facet)
{
    int32_t i = facet->i, j = facet->j;
    stack own = facet->stack;
    if (facet->kind == FACET_SIDE &&
        lod_stack(grid, i + side_dx(facet->side), j + side_dz(facet->side)).count)
        facet->material = material_of(grid->map, top_layer(own));
    else if (facet->kind != FACET_TOP || facet->layer + 1 < own.count)
        return;
    double here = top_height(own, 0), next[4];
    for (int side = 0; side < 4; side++)
        next[side] = top_height(lod_stack(grid, i + side_dx(side), j + side_dz(side)), here);
    facet->normal =
        unit_vector((cm_point){next[CM_WEST] - next[CM_EAST], 2 * grid->stride / grid->y_scale,
                               next[CM_NORTH] - next[CM_SOUTH]});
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
    if (facet->prism) /* a light top shows where a wall runs */
        return dimmed(own, (facet->kind == FACET_TOP ? 1.12f : 1) - 0.3f * facet->prism->wear);
    const cm_layer *layer = &facet->stack.layers[facet->layer];
    double worn = wear_of(facet->material, layer->integrity);
    double speckle = hash_fraction(hash_add(column_key(columns.x, columns.z), layer->type)) - 0.5;
    return dimmed(own, (float)(1 + 0.045 * speckle * facet->normal.y - 0.3 * worn));
}

static colour lit(colour own, colour light, double strength)
{
    return dimmed((colour){own.r * light.r, own.g * light.g, own.b * light.b}, (float)strength);
}

/* The lines of marked coordinates are the stronger. */
static void set_grid_lines(const render_scene *scene, facet_shading *shading, cm_region columns)
{
    int32_t lines[4] = {columns.z, columns.x + 1, columns.z + 1, columns.x};
    for (int side = 0; shading->facet.kind == FACET_TOP && !shading->texture && side < 4; side++)
        shading->lines[side] = scene->tick_step > 2 && lines[side] % scene->tick_step == 0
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

/* What a layer's facet takes from the blocks round it. */
static void find_surroundings(render_scene *scene, facet_shading *shading, cm_region columns)
{
    facet *facet = &shading->facet;
    shading->west = (float)columns.x;
    shading->north = (float)columns.z;
    shading->remembered = is_layer_remembered(
        scene->grid.map, (cm_surface){columns.x + columns.width / 2, columns.z + columns.height / 2,
                                      (int32_t)facet->layer});
    if (scene->grid.stride > 1)
        smooth_normal(&scene->grid, facet);
    else if (is_fine(scene) && facet->normal.y > 0)
        find_walls_and_ledges(&scene->grid, shading);
    else if (is_fine(scene) && facet->kind == FACET_SIDE)
        find_foot(&scene->grid, shading);
    if (map_has_pieces(scene->grid.map) && is_fine(scene) && facet->kind == FACET_TOP)
        find_panels(&scene->grid, shading, columns);
    if (facet->material->state == CM_STATE_FLUID)
        find_bed(scene, shading);
    set_grid_lines(scene, shading, columns);
}

static void prepare(render_scene *scene, facet_shading *shading)
{
    facet *facet = &shading->facet;
    cm_region columns = lod_columns(&scene->grid, facet->i, facet->j);
    shading->prepared = true;
    shading->texture = is_fine(scene) ? texture_of(facet, scene->camera.scale) : NULL;
    if (facet->prism)
        shading->remembered = facet->prism->remembered;
    else
        find_surroundings(scene, shading, columns);
    colour own = albedo(facet, columns);
    double facing = dot(facet->normal, scene->sunward);
    shading->sky = lit(own, sky_light, 1.1 - 0.08 * facet->normal.y + 0.12 * MIN(facing, 0));
    shading->sun = lit(own, sun_light, MAX(facing, 0));
    if ((facet->material->hazard && facet->material->state == CM_STATE_FLUID) ||
        (facet->kind == FACET_CUT && facet->normal.y == 0)) {
        shading->sky = own;
        shading->sun = (colour){0};
    }
}

/* ---- Shading, for each point ---- */

/* Shade beside walls, a light line along ledges, and a faint grid. */
static float top_detail(const render_scene *scene, const facet_shading *shading, cm_point point)
{
    float east = (float)point.x - shading->west, south = (float)point.z - shading->north;
    float from[4] = {south, 1 - east, 1 - south, east}, pixels = (float)scene->camera.scale;
    int row = south < 0.5f ? CM_NORTH : CM_SOUTH, line = east < 0.5f ? CM_WEST : CM_EAST;
    float across = shading->lines[row] * falloff(from[row] * pixels, 1.6f);
    float along = shading->lines[line] * falloff(from[line] * pixels, 1.6f);
    float light = 1 - MAX(across, along);
    if (FAST_PATH(FAST_EARLY_OUTS) && !(shading->walls | shading->ledges))
        return light;
    float occlusion = 0, highlight = 0;
    for (int side = 0; side < 4; side++) {
        float a = from[side], b = from[(side + 3) & 3];
        if (shading->walls >> side & 1)
            occlusion = MAX(occlusion, falloff(a, CORNER_REACH));
        else if (shading->walls >> (4 + side) & 1)
            occlusion = MAX(occlusion, falloff(sqrtf(a * a + b * b), CORNER_REACH));
        if (shading->ledges >> side & 1)
            highlight = MAX(highlight, falloff(a * pixels, 2.6f));
    }
    return light * (1 - 0.36f * occlusion + 0.32f * highlight);
}

static float side_detail(const facet_shading *shading, cm_point point)
{
    float along =
        shading->facet.side & 1 ? (float)point.z - shading->north : (float)point.x - shading->west;
    float foot = shading->foot[0] + (shading->foot[1] - shading->foot[0]) * along;
    return 1 - 0.24f * falloff((float)point.y - foot, 2 * CORNER_REACH);
}

static colour shade(render_scene *scene, facet_shading *shading, screen_point at)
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
    if (!is_fine(scene) || facet->prism || facet->material->state == CM_STATE_FLUID)
        return result;
    if (facet->normal.y > 0)
        return dimmed(result, top_detail(scene, shading, point));
    return facet->kind == FACET_SIDE ? dimmed(result, side_detail(shading, point)) : result;
}

/* Lays a clear facet over what is `thickness` columns behind it. A fluid lets through a share that
 * falls roughly as e^-optical_depth (Beer-Lambert). */
static colour shade_through(render_scene *scene, facet_shading *shading, screen_point at,
                            colour behind, float thickness)
{
    colour own = shade(scene, shading, at);
    const cm_material *material = shading->facet.material;
    if (material->state == CM_STATE_SOLID)
        return mixed(behind, (colour){own.r * 0.95f, own.g * 1.15f, own.b * 1.3f},
                     shading->facet.prism ? 0.45f : 0.62f);
    if (shading->facet.kind == FACET_CUT && shading->facet.normal.y == 0)
        return mixed(behind, own, 0.85f);
    if (isinf(thickness)) { /* the line of sight leaves by the far side of the grid */
        behind = shading->bed;
        thickness = shading->thickness;
    }
    double metres = MIN(thickness * MAX(scene->camera.toward.y, 0.5) / scene->grid.y_scale, 1e3);
    float optical_depth = (float)(metres * MAX(material->opacity, 0.05) * 4);
    colour shallow = mixed(own, (colour){own.r * 1.3f, own.g * 1.55f, own.b * 1.15f}, 0.8f);
    colour water = mixed(shallow, dimmed(own, 0.62f), optical_depth / (optical_depth + 2.5f));
    return mixed(behind, water,
                 1 - 0.68f / (1 + optical_depth + optical_depth * optical_depth / 2));
}

/* ---- Bands ---- */

enum {
    BAND_ROWS = 32,
    SAMPLES = 4 /* in a pixel, each on a line of its own */
};

/* Evenly spread across upright edges, and across the 1 in 2 edges of an isometric view. */
static const double sample_u[SAMPLES] = {0.125, 0.875, 0.625, 0.375};

typedef struct depth_sample {
    float depth;
    uint32_t shading; /* counted from 1; 0 for none */
} depth_sample;

typedef struct raster_band {
    render_scene *scene;
    int top, rows, width;
    depth_sample *opaque, *clear; /* pixel by pixel */
    bool has_clear, failed;
    VEC(facet_shading) shadings;
} raster_band;

/* It must be `lead` nearer than what is there, and be on the mask if there is one. */
ALWAYS_INLINE void rasterise_masked(raster_band *band, const facet *facet, const polygon *shape,
                                    float lead, const lattice_mask *mask)
{
    const camera *camera = &band->scene->camera;
    screen_polygon projected;
    project_polygon(&projected, shape, facet->normal, camera);
    if (lead > 0)
        projected.depth -= 2 * lead * (float)facet->rank;
    int lines = band->rows * SAMPLES;
    int end = ceil_within((projected.bounds.bottom - band->top) * SAMPLES - 0.5, lines);
    bool clear = facet->finish == FINISH_CLEAR, seen = false;
    depth_sample *samples = clear ? band->clear : band->opaque;
    uint32_t number = (uint32_t)band->shadings.count + 1;
    for (int line = ceil_within((projected.bounds.top - band->top) * SAMPLES - 0.5, lines);
         line < end; line++) {
        double v = band->top + (line + 0.5) / SAMPLES, offset = sample_u[line % SAMPLES];
        scan_span span = scan_line(&projected, v, offset, band->width);
        depth_sample *at =
            samples + (line / SAMPLES * band->width + span.first) * SAMPLES + line % SAMPLES;
        for (int u = span.first; u < span.end; u++, at += SAMPLES)
            if ((!at->shading || span_depth(span, u) - lead > at->depth) &&
                (!mask || mask_covers(mask, camera_unproject(
                                                camera, (screen_point){u + offset, v,
                                                                       span_depth(span, u)})))) {
                *at = (depth_sample){span_depth(span, u), number};
                seen = true;
            }
    }
    band->has_clear |= clear && seen;
    if (seen && !vec_push(&band->shadings, (facet_shading){.facet = *facet}))
        band->failed = true;
}

/* Layers never coincide, but prisms do, with them and with each other. Then rounding must not
 * choose: the one of least rank shows, or else the first. */
static void rasterise_facet(void *context, const facet *facet, const polygon *shape)
{
    raster_band *band = context;
    const render_scene *scene = band->scene;
    if (!facet->prism && facet->finish != FINISH_LATTICE) {
        rasterise_masked(band, facet, shape, 0, NULL);
        return;
    }
    lattice_mask mask;
    if (facet->finish == FINISH_LATTICE)
        mask = mask_for(&scene->grid, facet, &scene->camera);
    rasterise_masked(band, facet, shape, (float)(TIE / scene->camera.scale),
                     facet->finish == FINISH_LATTICE ? &mask : NULL);
}

static void rasterise_band(raster_band *band)
{
    const lod_grid *grid = &band->scene->grid;
    const camera *camera = &band->scene->camera;
    float top = (float)((band->top - 1 - camera->v) / camera->scale);
    float bottom = (float)((band->top + band->rows + 1 - camera->v) / camera->scale);
    facet_sink sink = {camera->toward, rasterise_facet, band};
    const lod_block *block = grid->blocks;
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++, block++)
            if (!FAST_PATH(FAST_EARLY_OUTS) || (block->top < bottom && block->bottom > top))
                block_facets(grid, i, j, &sink);
    for (size_t i = 0; i < band->scene->prisms.all.count; i++) {
        const upright_prism *prism = &band->scene->prisms.all.items[i];
        if (!FAST_PATH(FAST_EARLY_OUTS) || (prism->shows_from < bottom && prism->shows_to > top))
            prism_facets(grid, prism, &sink);
    }
}

/* In a section, what is behind the cut fades away. */
static colour depth_cued(const render_scene *scene, colour own, double depth)
{
    if (scene->grid.cut_side < 0 || depth > -0.01)
        return own;
    return mixed(own, colour_of(scene->canvas.backdrop), (float)MIN(0.55 - depth / 80, 1));
}

static facet_shading *in_view(raster_band *band, depth_sample sample)
{
    ASSERT(band->shadings.items && sample.shading);
    facet_shading *found = &band->shadings.items[sample.shading - 1];
    band->scene->legend.showing[found->facet.material->type] = true;
    return found;
}

/* A plan of a team's map fades by its mask, and any other view a facet at a time. */
static colour fogged(const render_scene *scene, const facet_shading *shading, double u, double v,
                     colour own)
{
    if (!scene->fog.cells || shading->facet.prism)
        return recalled_if(shading->remembered, own);
    cm_point at = camera_unproject(&scene->camera, (screen_point){u, v, 0});
    return fog_colour(&scene->fog, at.x, at.z, own);
}

static colour sample_colour(raster_band *band, depth_sample opaque, depth_sample clear, double u,
                            double v)
{
    render_scene *scene = band->scene;
    colour result = colour_of(scene->canvas.backdrop);
    if (opaque.shading) {
        result = shade(scene, in_view(band, opaque), (screen_point){u, v, opaque.depth});
        result = depth_cued(scene, result, opaque.depth);
    }
    if (!clear.shading)
        return opaque.shading ? fogged(scene, in_view(band, opaque), u, v, result) : result;
    result = shade_through(scene, in_view(band, clear), (screen_point){u, v, clear.depth}, result,
                           opaque.shading ? clear.depth - opaque.depth : INFINITY);
    return fogged(scene, in_view(band, clear), u, v, depth_cued(scene, result, clear.depth));
}

static colour pixel_colour(raster_band *band, const depth_sample *opaque, depth_sample *clear,
                           int u, int v)
{
    uint64_t keys[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        bool behind_clear = band->has_clear && clear[i].shading &&
                            (!opaque[i].shading || clear[i].depth > opaque[i].depth);
        keys[i] = opaque[i].shading | (behind_clear ? (uint64_t)clear[i].shading << 32 : 0);
    }
    colour sum = {0};
    for (int i = 0, done = 0; done != (1 << SAMPLES) - 1; i++) {
        if (done >> i & 1)
            continue;
        int alike = 0;
        double mean_u = 0, mean_v = 0;
        depth_sample back = {0, (uint32_t)keys[i]}, front = {0, (uint32_t)(keys[i] >> 32)};
        for (int k = i; k < SAMPLES; k++)
            if (keys[k] == keys[i]) {
                done |= 1 << k;
                alike++;
                mean_u += sample_u[k];
                mean_v += (k + 0.5) / SAMPLES;
                back.depth += opaque[k].depth;
                front.depth += front.shading ? clear[k].depth : 0;
            }
        float each = 1 / (float)alike, share = (float)alike / SAMPLES;
        back.depth *= each;
        front.depth *= each;
        colour part = sample_colour(band, back, front, u + mean_u * each, v + mean_v * each);
        sum = (colour){sum.r + part.r * share, sum.g + part.g * share, sum.b + part.b * share};
    }
    return sum;
}

static bool is_uniform(const depth_sample *samples)
{
    uint32_t first = samples[0].shading;
    return !((samples[1].shading ^ first) | (samples[2].shading ^ first) |
             (samples[3].shading ^ first));
}

/* It rounds otherwise than pixel_colour does, so it is part of the answer, not a fast path. */
static depth_sample mean_of(const depth_sample *samples)
{
    float sum = (samples[0].depth + samples[1].depth) + (samples[2].depth + samples[3].depth);
    return (depth_sample){sum / SAMPLES, samples[0].shading};
}

/* Leaves the samples empty for the next band. */
static void shade_row(raster_band *band, int v)
{
    canvas *canvas = &band->scene->canvas;
    size_t at = (size_t)v * (size_t)band->width;
    size_t count = (size_t)band->width * SAMPLES;
    depth_sample *first = band->opaque + (size_t)(v - band->top) * count, *opaque = first;
    depth_sample *clear = band->clear + (first - band->opaque);
    uint8_t *pixel = &canvas->image->pixels[3 * at];
    for (int u = 0; u < band->width; u++, pixel += 3, opaque += SAMPLES, clear += SAMPLES) {
        canvas->depth[at++] = opaque->shading ? opaque->depth : -INFINITY;
        if (!is_uniform(opaque) || (band->has_clear && (clear->shading || !is_uniform(clear))))
            colour_store(pixel, pixel_colour(band, opaque, clear, u, v));
        else if (opaque->shading)
            colour_store(pixel,
                         sample_colour(band, mean_of(opaque), (depth_sample){0}, u + 0.5, v + 0.5));
        else
            colour_store(pixel, colour_of(canvas->backdrop));
    }
    memset(first, 0, count * sizeof *first);
    if (band->has_clear)
        memset(clear - count, 0, count * sizeof *clear);
}

cm_status draw_terrain(render_scene *scene, cm_error *error)
{
    size_t count = (size_t)scene->canvas.image->width * BAND_ROWS * SAMPLES;
    raster_band band = {scene, .width = scene->canvas.image->width,
                        .opaque = cm_calloc(2 * count, sizeof(depth_sample))};
    if (!band.opaque)
        return fail_memory(error);
    band.clear = band.opaque + count;
    for (; band.top < scene->canvas.image->height && !band.failed; band.top += BAND_ROWS) {
        band.rows = MIN(BAND_ROWS, scene->canvas.image->height - band.top);
        band.shadings.count = 0;
        band.has_clear = false;
        rasterise_band(&band);
        for (int row = 0; row < band.rows && !band.failed; row++)
            shade_row(&band, band.top + row);
    }
    cm_free(band.opaque);
    cm_free(band.shadings.items);
    return band.failed ? fail_memory(error) : CM_OK;
}
