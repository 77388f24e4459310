/* Turns layers into a shell's caps, and numbers the heights above each corner of the grid. From
 * then on hiding, crossing and welding compare whole numbers. */
#include "mesh/shell.h"

static size_t add_caps(const cm_map *map, stack stack, int volume, cap *caps)
{
    size_t count = 0;
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        if (volume_of(map, layer) != volume)
            continue;
        cap *below = count ? &caps[count - 1] : NULL;
        bool touches = below && faces_equal(below->heights, layer->bottom);
        if (touches && below->type == layer->type) {
            below->heights = layer->top;
            continue;
        }
        if (touches)
            below->done = true;
        caps[count++] = (cap){layer->bottom, .type = layer->type, .done = touches};
        caps[count++] = (cap){layer->top, .type = layer->type, .top = true};
    }
    return count;
}

static bool load_caps(shell *shell, int volume)
{
    cm_region wide = region_grown(shell->job->columns, 1);
    size_t layers = 0;
    for (int32_t z = wide.z; z < wide.z + wide.height; z++)
        for (int32_t x = wide.x; x < wide.x + wide.width; x++)
            layers += job_column(shell->job, x, z).count;
    if (!vec_reserve(&shell->caps, 2 * layers))
        return false;
    cap *next = shell->caps.items;
    for (int32_t z = wide.z; z < wide.z + wide.height; z++)
        for (int32_t x = wide.x; x < wide.x + wide.width; x++) {
            size_t count = add_caps(shell->job->map, job_column(shell->job, x, z), volume, next);
            *shell_caps(shell, x, z) = (cap_stack){next, count};
            next += count;
        }
    return vec_reserve(&shell->vertices, 8 * layers + 1);
}

/* Whether another chunk lies across grid line `at`, along one axis. */
static bool is_seam(int32_t at, int32_t region_start, int32_t region_size)
{
    return at % CM_MESH_CHUNK == 0 && at > region_start && at < region_start + region_size;
}

/* The caps of one column that have the height of a vertex, at the vertex's corner. */
typedef struct corner_caps {
    cap_stack stack;
    size_t first, end;
} corner_caps;

/* Whether the column is the same all over at that height. */
static bool is_even(corner_caps at, float height)
{
    const cap *caps = at.stack.caps;
    for (size_t i = at.first; i < at.end; i++)
        if (!face_is_level(caps[i].heights))
            return false;
    return (at.first == 0 || face_highest(caps[at.first - 1].heights) < height) &&
           (at.end == at.stack.count || face_lowest(caps[at.end].heights) > height);
}

/* The material just under cap `index`, or -1 for none. */
static int material_under(cap_stack stack, size_t index)
{
    return index % 2 ? stack.caps[index].type : -1;
}

static bool are_alike_at(corner_caps a, corner_caps b, float height)
{
    return is_even(a, height) && is_even(b, height) &&
           material_under(a.stack, a.first) == material_under(b.stack, b.first) &&
           material_under(a.stack, a.end) == material_under(b.stack, b.end);
}

/* Two chunks must agree on the vertices between them, from the four columns round each alone. They
 * keep all but those where everything is level and runs straight on along the seam. */
static void add_corner_vertex(shell *shell, int32_t x, float y, int32_t z, const corner_caps at[4])
{
    cm_region region = shell->job->options.region;
    bool across_x = is_seam(x, region.x, region.width);
    bool across_z = is_seam(z, region.z, region.height);
    ASSERT(shell->vertices.count < shell->vertices.capacity);
    shell_vertex *added = &shell->vertices.items[shell->vertices.count++];
    *added = shell_vertex_at(shell, x, y, z);
    added->on_seam = across_x || across_z;
    if (across_x && across_z)
        added->pinned = true;
    else if (added->on_seam)
        added->pinned = !are_alike_at(at[CM_NW], at[across_x ? CM_SW : CM_NE], y) ||
                        !are_alike_at(at[CM_SE], at[across_x ? CM_NE : CM_SW], y);
    added->needed = added->pinned;
}

/* Merges the heights of the four columns round a corner. The column whose corner c it is comes
 * c-th. */
static void number_corner(shell *shell, int32_t x, int32_t z)
{
    corner_caps at[4] = {{.stack = *shell_caps(shell, x, z)},
                         {.stack = *shell_caps(shell, x - 1, z)},
                         {.stack = *shell_caps(shell, x - 1, z - 1)},
                         {.stack = *shell_caps(shell, x, z - 1)}};
    for (;;) {
        float lowest = INFINITY;
        for (int c = 0; c < 4; c++)
            if (at[c].end < at[c].stack.count)
                lowest = MIN(lowest, at[c].stack.caps[at[c].end].heights[c]);
        if (lowest == INFINITY)
            return;
        for (int c = 0; c < 4; c++) {
            cap *caps = at[c].stack.caps;
            at[c].first = at[c].end;
            while (at[c].end < at[c].stack.count && caps[at[c].end].heights[c] == lowest)
                caps[at[c].end++].vertices[c] = (uint32_t)shell->vertices.count;
        }
        add_corner_vertex(shell, x, lowest, z, at);
    }
}

bool shell_load(shell *shell, int volume)
{
    shell->vertices.count = shell->points.count = 0;
    shell->polygons.count = shell->triangles.count = 0;
    shell->builder->failed = shell->builder->failed || !load_caps(shell, volume);
    if (shell->builder->failed)
        return false;
    shell->vertices.items[shell->vertices.count++] = (shell_vertex){0};
    cm_region columns = shell->job->columns;
    for (int32_t z = columns.z; z <= columns.z + columns.height; z++)
        for (int32_t x = columns.x; x <= columns.x + columns.width; x++)
            number_corner(shell, x, z);
    shell->corner_vertices = shell->vertices.count;
    return true;
}
