#include "render/rasteriser.h"

bool polygon_clip(polygon *shape, height_plane plane, double sign)
{
    double inside[MOST_CORNERS] = {0};
    bool some = false, all = true;
    for (int i = 0; i < shape->count; i++) {
        cm_point at = shape->corners[i];
        inside[i] = sign * (at.y - (plane.y + plane.east * at.x + plane.south * at.z));
        some |= inside[i] > 0;
        all &= inside[i] >= 0;
    }
    if (all || !some)
        return all;
    polygon whole = *shape;
    shape->count = 0;
    for (int i = 0; i < whole.count && shape->count < MOST_CORNERS - 1; i++) {
        int next = (i + 1) % whole.count;
        cm_point from = whole.corners[i], way = moved(whole.corners[next], from, -1);
        if (inside[i] >= 0)
            shape->corners[shape->count++] = from;
        if (inside[i] * inside[next] < 0)
            shape->corners[shape->count++] =
                moved(from, way, inside[i] / (inside[i] - inside[next]));
    }
    return true;
}

void project_polygon(screen_polygon *projected, const polygon *shape, cm_point normal,
                     const camera *camera)
{
    ASSERT(shape->count > 0 && dot(normal, camera->toward) > 0);
    screen_point last = camera_project(camera, shape->corners[shape->count - 1]);
    projected->count = 0;
    projected->bounds = EMPTY_RECT;
    for (int i = 0; i < shape->count; i++) {
        screen_point next = camera_project(camera, shape->corners[i]);
        screen_point upper = last.v < next.v ? last : next, lower = last.v < next.v ? next : last;
        if (upper.v < lower.v)
            projected->edges[projected->count++] = (struct scan_edge){
                upper.v, lower.v, upper.u, (lower.u - upper.u) / (lower.v - upper.v)};
        rect_include(&projected->bounds, next);
        last = next;
    }
    double across = -1 / (dot(normal, camera->toward) * camera->scale);
    projected->depth_du = dot(normal, camera->right) * across;
    projected->depth_dv = dot(normal, camera->down) * across;
    projected->depth = last.depth - projected->depth_du * last.u - projected->depth_dv * last.v;
}
