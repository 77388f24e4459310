/* Gathers the pieces round a chunk into runs, by greedy meshing: up each piece, then along its
 * line. All that is decided here follows from what is near, so that two chunks agree on a run. */
#ifndef MESH_PANEL_RUNS_H
#define MESH_PANEL_RUNS_H

#include "map/clipped_line.h"
#include "mesh/mesher.h"
#include "mesh/prism.h"

enum {
    /* Columns round a chunk whose pieces bear on it: those that meet its own, and those that shape
     * their ends. A piece along a side also looks at the layers beyond that. */
    PANEL_MARGIN = FURTHEST_REACH - 1
};

/* A rectangle of one material and thickness. */
typedef struct panel_run {
    const cm_material *material;
    cm_line ends;     /* the west or else the north one first */
    fixed_point step; /* the shortest on the grid along its line */
    int64_t offset;   /* with `step`, it tells its endless line from all others */
    double half;      /* its thickness to each side, in columns */
    float bottom, top;
    uint32_t chunk; /* the column_key of the one that shows it */
    bool embedded;  /* it passes through a layer */
} panel_run;

typedef VEC(panel_run) panel_run_list;

static inline cm_vertex run_way(const panel_run *run)
{
    return plan_unit((cm_vertex){run->step.x, run->step.z});
}

static inline bool runs_collinear(const panel_run *a, const panel_run *b)
{
    return same_fixed_point(a->step, b->step) && a->offset == b->offset;
}

/* Whether a face of `behind` is lost to sight where it touches `material`. */
static inline bool material_hides(const cm_material *material, const cm_material *behind)
{
    return material == behind || !is_translucent(material);
}

/* The chunk that shows what a column keeps, as a column_key. Those outside the region go to the
 * nearest. */
uint32_t chunk_showing(const mesh_job *job, int32_t x, int32_t z);
/* Lists first those that keep the room where two overlap: the opaque, the thicker, and the higher.
 * False if memory runs out. */
bool gather_runs(const mesh_job *job, panel_run_list *runs);

#endif
