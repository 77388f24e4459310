/* What the two meshers, exact and smooth, are given. Each makes a closed surface round every
 * volume: all that is opaque is one volume, and each translucent material is another. */
#ifndef MESH_MESHER_H
#define MESH_MESHER_H

#include "mesh/mesh_builder.h"

enum {
    OPAQUE_VOLUME = 256, /* all that is opaque; other volumes go by their material's number */
    FURTHEST_REACH = 3   /* of the meshers, and of panels */
};

typedef struct mesh_job {
    const cm_map *map;
    cm_mesh_options options;         /* checked, and with its region filled in */
    cm_region columns;               /* the chunk's that lie in that region; never empty */
    bool present[OPAQUE_VOLUME + 1]; /* by volume: it may have a surface in the chunk */
    const stack
        *cut; /* those within FURTHEST_REACH, row by row, if the options cut them; or NULL */
} mesh_job;

typedef struct mesher {
    int32_t reach; /* how many columns beyond a chunk can bear on its mesh */
    /* Sets the builder's `failed` if its own memory runs out. */
    void (*build)(const mesh_job *job, mesh_builder *builder);
} mesher;

extern const mesher exact_mesher, smooth_mesher;

static inline int volume_of(const cm_map *map, const cm_layer *layer)
{
    return is_translucent(material_of(map, layer)) ? layer->type : OPAQUE_VOLUME;
}

static inline bool options_cut(const cm_mesh_options *options)
{
    return options->bottom > 0 || options->top < INFINITY;
}

/* Empty outside the region that is being meshed. */
static inline stack job_column(const mesh_job *job, int32_t x, int32_t z)
{
    if (job->cut)
        return job->cut[region_cell(region_grown(job->columns, FURTHEST_REACH), x, z)];
    return region_holds(job->options.region, x, z) ? map_column(job->map, x, z) : (stack){0};
}

#endif
