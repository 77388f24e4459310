/* Packet tracing: the 32 rays from an eye to one column of a body, in SIMD floats. A ray is settled
 * only when no rounding could change the answer, and the rest are left to be traced singly.
 *
 * Seen from above, a packet is four lines, one in each lane of a vector. Over each line is a fan of
 * eight evenly spaced rays. Projected from the eye onto the body, a face falls at some number of
 * those spacings, or bands, so one division tells which rays of the fan pass beneath it. Only the
 * columns that the packet's frustum comes near, by the occluder grid, are tested.
 *
 * This takes operators on vectors, so without GNU_EXTENSIONS every ray is left unsure. */
#ifndef SIGHT_RAY_PACKET_H
#define SIGHT_RAY_PACKET_H

#include "sight/flight.h"

enum {
    BANDS = 8, /* of a body's height */
    PACKET_RAYS = 4 * BANDS
};

typedef struct ray_packet {
    const ray_query *ray; /* gives the eye, and the units that are not in the way */
    int32_t x, z;
    double feet[4]; /* the height of the surface at the quarter point toward each corner */
    double height;  /* of the body */
    /* If there is one, only cover counts. Rays are `stopped` by the layers that it accepts, and are
     * `through_glass` if they meet a piece or a door, which it is not asked about. */
    solid_filter *filter;
    const void *context;
} ray_packet;

/* Each has a bit for each ray, and no bit is in two. The other rays meet nothing. */
typedef struct packet_result {
    uint32_t stopped;       /* by cover */
    uint32_t through_glass; /* they meet cover, and lose nothing */
    uint32_t unsure;
} packet_result;

/* To a body of some height that stands on a face. It has no `ray` yet. */
static inline ray_packet packet_to(int32_t x, int32_t z, const float face[4], double height)
{
    ray_packet packet = {.x = x, .z = z, .height = height};
    /* A quarter point is halfway from the centre to a corner. */
    for (int corner = 0; corner < 4; corner++)
        packet.feet[corner] = (face_centre(face) + face[corner]) / 2;
    return packet;
}

/* Rays are numbered by corner, and then from the lowest. */
static inline cm_point packet_ray_end(const ray_packet *packet, int ray)
{
    int corner = ray / BANDS;
    return (cm_point){packet->x + (corner == CM_NE || corner == CM_SE ? 0.75 : 0.25),
                      packet->feet[corner] + packet->height * ((ray % BANDS + 0.5) / BANDS),
                      packet->z + (corner >= CM_SE ? 0.75 : 0.25)};
}

/* False when memory runs out. */
bool packet_trace(occluder_cache *cache, const ray_packet *packet, packet_result *result);

#endif
