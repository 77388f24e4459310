/* A map's opaque layers as triangles in Embree, and its opaque pieces as quads, for benchmarks. It
 * needs only the public interface. */
#ifndef TESTS_EMBREE_SCENE_H
#define TESTS_EMBREE_SCENE_H

#include <colmap.h>
#include <embree3/rtcore.h>

/* Builds on one thread, leaving out faces that are hidden by other layers or lie on the map's
 * floor. NULL on failure. Free it with rtcReleaseScene. */
RTCScene embree_scene(const cm_map *map, enum RTCBuildQuality quality);

static inline struct RTCRay embree_ray(cm_point from, cm_point to)
{
    return (struct RTCRay){.org_x = (float)from.x,
                           .org_y = (float)from.y,
                           .org_z = (float)from.z,
                           .dir_x = (float)(to.x - from.x),
                           .dir_y = (float)(to.y - from.y),
                           .dir_z = (float)(to.z - from.z),
                           .tfar = 1,
                           .mask = ~0U};
}

static inline bool embree_stops(RTCScene scene, cm_point from, cm_point to)
{
    struct RTCIntersectContext context;
    struct RTCRay ray = embree_ray(from, to);
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
    return ray.tfar < 0;
}

/* The share of the way at which it first hits; 1 if it does not. */
static inline double embree_share(RTCScene scene, cm_point from, cm_point to)
{
    struct RTCIntersectContext context;
    struct RTCRayHit query = {embree_ray(from, to), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
    return query.ray.tfar;
}

#endif
