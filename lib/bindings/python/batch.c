#include "batch.h"

#include <math.h>

cm_status batch_rays(cm_tracer *tracer, const cm_point *from, const cm_point *to,
                     double *visibility, size_t count, size_t *done, cm_error *error)
{
    for (size_t i = 0; i < count; i++) {
        cm_status status = cm_tracer_ray(tracer, from[i], to[i], &visibility[i], error);
        if (status != CM_OK) {
            *done = i;
            return status;
        }
    }
    *done = count;
    return CM_OK;
}

bool route_arrives(const cm_route *route)
{
    return route->reason == CM_REASON_VALID ||
           (route->reason == CM_REASON_INSUFFICIENT_MOVEMENT && route->cost < INFINITY);
}

cm_status batch_routes(cm_router *router, const cm_surface *from, const cm_surface *to,
                       uint8_t *reason, double *cost, double *distance, size_t count, size_t *done,
                       cm_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const cm_route *route;
        cm_status status = cm_router_measure(router, from[i], to[i], &route, error);
        if (status != CM_OK && error->reason == CM_REASON_VALID) {
            *done = i;
            return status;
        }
        bool arrives = status == CM_OK && route_arrives(route);
        reason[i] = (uint8_t)(status == CM_OK ? route->reason : error->reason);
        cost[i] = arrives ? route->cost : INFINITY;
        distance[i] = arrives ? route->distance : INFINITY;
    }
    *done = count;
    return CM_OK;
}

void batch_heights(const cm_map *map, int32_t layer, float *heights)
{
    const cm_header *header = cm_map_header(map);
    for (int32_t z = 0; z < header->height; z++)
        for (int32_t x = 0; x < header->width; x++) {
            const cm_layer *found = cm_map_layer(map, (cm_surface){x, z, layer});
            *heights++ = found ? (float)cm_face_height(found->top, 0.5, 0.5) : NAN;
        }
}
