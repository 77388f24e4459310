#include "render/grain.h"
#include "base/hash.h"

#define LEAST_COURSE 3.0 /* pixels */

/* Blocks in staggered courses. */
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
} textures[256] = {
    [CM_MATERIAL_BEDROCK] = {&beds, NULL},       [CM_MATERIAL_STONE] = {&beds, NULL},
    [CM_MATERIAL_DIRT] = {&beds, NULL},          [CM_MATERIAL_SAND] = {&beds, NULL},
    [CM_MATERIAL_WASTELAND] = {&beds, NULL},     [CM_MATERIAL_SKYSTONE] = {&beds, NULL},
    [CM_MATERIAL_GRAVEL] = {&pebbles, &pebbles}, [CM_MATERIAL_RUBBLE] = {&leaves, &leaves},
    [CM_MATERIAL_WATER] = {NULL, &ripples},      [CM_MATERIAL_LAVA] = {&leaves, &leaves},
    [CM_MATERIAL_BRICK] = {&bricks, NULL},       [CM_MATERIAL_PLANKS] = {&boards, &boards},
    [CM_MATERIAL_ROOF] = {NULL, &tiles},         [CM_MATERIAL_FOLIAGE] = {&leaves, &leaves},
    [CM_MATERIAL_TIMBER] = {&boards, NULL},      [CM_MATERIAL_MASONRY] = {&ashlar, NULL},
};

const texture *texture_of(const facet *facet, double scale)
{
    int type = facet->material->type;
    const texture *found = facet->normal.y == 0       ? textures[type].side
                           : facet->kind == FACET_TOP ? textures[type].top
                                                      : NULL;
    return found && scale >= LEAST_COURSE * found->courses ? found : NULL;
}

float texture_at(const texture *texture, const facet *facet, cm_point point, double scale)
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
