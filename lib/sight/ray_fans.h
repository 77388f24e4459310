/* The rays of a packet against one occluder at a time. ray_packet.c and shaft.c choose which.
 * Positions count from the eye, and `t` runs along a line from 0 to 1. */
#ifndef SIGHT_RAY_FANS_H
#define SIGHT_RAY_FANS_H

#include "sight/ray_packet.h"

/* Far more than the relative error that the few steps of a packet's sums can gather in floats. */
#define FLOAT_EPSILON 0x1p-18F
/* Stands for no way along a ray, to divide by. */
#define TINY_T 0x1p-24F
/* Metres; a packet that reaches further up or down is left unsure. */
#define HIGHEST 0x1p20

enum {
    OPAQUE_COVER = STOPS_RAY | GIVES_COVER,
    WHOLE_FAN = (1 << BANDS) - 1
};

/* The plane that fits a face best. */
typedef struct fitted_plane {
    float centre, per_east, per_south;
    float twist;     /* no point of the face is further from it */
    float steepness; /* nor does it rise by more in a column, along both axes at once */
} fitted_plane;

static inline fitted_plane plane_of(const float face[4])
{
    float down = face[CM_SE] - face[CM_NW], across = face[CM_NE] - face[CM_SW];
    float even = face[CM_NW] + face[CM_SE], odd = face[CM_NE] + face[CM_SW];
    return (fitted_plane){(even + odd) / 4, (down + across) / 2, (down - across) / 2,
                          fabsf(even - odd) * (0.25F + FLOAT_EPSILON), fabsf(down) + fabsf(across)};
}

#if GNU_EXTENSIONS

typedef struct packet_state {
    cm_point eye;
    float4 east, south;         /* the length of each line */
    float4 per_east, per_south; /* and 1 over that */
    float4 lowest;              /* the rise of its lowest ray, less one spacing */
    float per_spacing;          /* 1 over the height between the ends of two rays */
    float least_rise, most_rise;
    float height_error, place_error;
    int4 stopped, through_glass, unsure; /* a bit for each ray of a fan */
} packet_state;

/* Where the lines enter and leave a column. */
typedef struct fan_transit {
    float4 t[2], bands_per_metre[2];
    float4 east[2], south[2]; /* from the middle of the column */
    int4 maybe, surely;       /* all bits for each line that passes through */
} fan_transit;

/* Bounds on how far up its fan a face is, in bands, at the end of a transit where that is least
 * and at the end where it is most. */
typedef struct face_bands {
    float4 least[2], most[2]; /* a lower bound and an upper */
} face_bands;

ALWAYS_INLINE fan_transit transit_through(const packet_state *state, int32_t x, int32_t z)
{
    float west = (float)(x - state->eye.x), north = (float)(z - state->eye.z);
    float4 x0 = west * state->per_east, z0 = north * state->per_south;
    float4 x1 = (float)(x + 1 - state->eye.x) * state->per_east;
    float4 z1 = (float)(z + 1 - state->eye.z) * state->per_south;
    float4 enter =
        float4_max(float4_max(float4_min(x0, x1), float4_min(z0, z1)), float4_splat(TINY_T));
    float4 leave = float4_min(float4_min(float4_max(x0, x1), float4_max(z0, z1)), float4_splat(1));
    fan_transit transit = {.t = {enter, float4_max(leave, float4_splat(TINY_T))},
                           .maybe = leave - enter > -FLOAT_EPSILON,
                           .surely = leave - enter > FLOAT_EPSILON};
    for (int end = 0; end < 2; end++) {
        transit.bands_per_metre[end] = state->per_spacing / transit.t[end];
        transit.east[end] = state->east * transit.t[end] - (west + 0.5F);
        transit.south[end] = state->south * transit.t[end] - (north + 0.5F);
    }
    return transit;
}

/* A face is taken for its plane, and its twist for one more error. */
ALWAYS_INLINE face_bands bands_of(const packet_state *state, const fan_transit *transit,
                                  const float face[4])
{
    fitted_plane plane = plane_of(face);
    float centre = plane.centre - (float)state->eye.y;
    float error = plane.twist + state->height_error + plane.steepness * state->place_error;
    float4 low[2], high[2];
    for (int end = 0; end < 2; end++) {
        float4 y =
            centre + plane.per_east * transit->east[end] + plane.per_south * transit->south[end];
        low[end] = (y - error) * transit->bands_per_metre[end];
        high[end] = (y + error) * transit->bands_per_metre[end];
    }
    return (face_bands){{float4_min(low[0], low[1]), float4_min(high[0], high[1])},
                        {float4_max(low[0], low[1]), float4_max(high[0], high[1])}};
}

/* The bits of the rays beneath a number of bands. A float's exponent does the shifting. */
static inline int4 rays_under(const packet_state *state, float4 bands)
{
    int4 count = float4_truncate(bands - state->lowest * state->per_spacing, 0, BANDS);
    return int4_from_float4((float4)((count + 127) << 23)) - 1;
}

/* Those that are dimmed must be traced, however surely. */
ALWAYS_INLINE void note_rays(packet_state *state, int4 maybe, int4 surely, unsigned effects)
{
    if (effects == OPAQUE_COVER || effects == GIVES_COVER) {
        *(effects == OPAQUE_COVER ? &state->stopped : &state->through_glass) |= surely;
        maybe &= ~surely;
    }
    state->unsure |= maybe;
}

typedef struct fan_rays {
    int4 maybe, surely;
} fan_rays;

/* A ray that is somewhere under the top and somewhere over the bottom is somewhere inside. `bottom`
 * is NULL if all are over it. */
ALWAYS_INLINE fan_rays rays_between(const packet_state *state, const fan_transit *transit,
                                    const float bottom[4], const float top[4])
{
    face_bands bands = bands_of(state, transit, top);
    fan_rays rays = {transit->maybe & rays_under(state, bands.most[1]),
                     transit->surely & rays_under(state, bands.most[0])};
    if (bottom) {
        bands = bands_of(state, transit, bottom);
        rays.maybe &= ~rays_under(state, bands.least[0]);
        rays.surely &= ~rays_under(state, bands.least[1]);
    }
    return rays;
}

ALWAYS_INLINE void test_between(packet_state *state, const fan_transit *transit,
                                const float bottom[4], const float top[4], unsigned effects)
{
    fan_rays rays = rays_between(state, transit, bottom, top);
    note_rays(state, rays.maybe, rays.surely, effects);
}

static inline uint32_t all_lanes(int4 fans)
{
    return (uint32_t)fans[0] | (uint32_t)fans[1] << BANDS | (uint32_t)fans[2] << 2 * BANDS |
           (uint32_t)fans[3] << 3 * BANDS;
}

/* `effects` are the occluder's on these rays, which keep above `low` in its column. */
ALWAYS_INLINE void test_occluder(packet_state *state, const fan_transit *transit,
                                 const occluder *occluder, unsigned effects, float low)
{
    const float *bottom = occluder->bottom, *top = occluder->top;
    float level[2][4];
    if (is_box(occluder)) {
        face_fill(level[0], (float)MAX(occluder->box.bottom, -4 * HIGHEST));
        face_fill(level[1], (float)MIN(occluder->box.top, 4 * HIGHEST));
        bottom = level[0];
        top = level[1];
    }
    test_between(state, transit, occluder->core_low < low ? NULL : bottom, top, effects);
}

/* The rays that are surely under a height where they cross a piece, for a `sign` of -1, or that may
 * be, for 1. `per_metre` has the bands in a metre, at the nearest and furthest that this can be. */
static inline int4 rays_under_level(const packet_state *state, const float4 per_metre[2],
                                    float height, float sign)
{
    float rise = height - (float)state->eye.y + sign * state->height_error;
    return rays_under(state, rise * per_metre[rise * sign < 0]);
}

/* As piece_probe.h has it for one ray. */
static inline void test_piece_fans(packet_state *state, const piece_occluder *piece,
                                   unsigned effects)
{
    double x = piece->x - state->eye.x, z = piece->z - state->eye.z;
    float4 across = state->east * (float)piece->south - state->south * (float)piece->east;
    float4 per = 1 / (across + (float4)((across == 0) & (int4)float4_splat(TINY_T)));
    float4 t = (float)(x * piece->south - z * piece->east) * per;
    float4 share = ((float)x * state->south - (float)z * state->east) * per;
    float4 t_error = 2 * state->place_error * float4_abs(per);
    float4 share_error = t_error * (float)((fabs(x) + fabs(z)) / 2 + 1);
    float4 beyond = float4_abs(t - 0.5F) - 0.5F;
    int4 maybe = (beyond <= t_error) & (float4_abs(share - 0.5F) - 0.5F <= share_error);
    if (!int4_mask(maybe))
        return;
    int4 surely = (beyond < -t_error) & (share - share_error > piece->sure[0]) &
                  (share + share_error < piece->sure[1]);
    float4 per_metre[2] = {state->per_spacing / float4_max(t - t_error, float4_splat(TINY_T)),
                           state->per_spacing / float4_max(t + t_error, float4_splat(TINY_T))};
    maybe &= rays_under_level(state, per_metre, piece->high, 1) &
             ~rays_under_level(state, per_metre, piece->low, -1);
    surely &= rays_under_level(state, per_metre, piece->high, -1) &
              ~rays_under_level(state, per_metre, piece->low, 1);
    note_rays(state, maybe, surely, effects);
}

/* The eye must be over the map, and no line may run along an axis. */
static inline bool can_trace(const cm_map *map, const ray_packet *packet)
{
    cm_point eye = packet->ray->from;
    return eye.x >= 0 && eye.x < map->header.width && eye.z >= 0 && eye.z < map->header.height &&
           fabs(eye.y) + packet->height < HIGHEST &&
           fabs(fabs(packet->x + 0.5 - eye.x) - 0.25) > FLOAT_EPSILON &&
           fabs(fabs(packet->z + 0.5 - eye.z) - 0.25) > FLOAT_EPSILON;
}

static inline void start_packet(packet_state *state, const ray_packet *packet)
{
    cm_point eye = packet->ray->from;
    float west = (float)(packet->x + 0.25 - eye.x), east = (float)(packet->x + 0.75 - eye.x);
    float north = (float)(packet->z + 0.25 - eye.z), south = (float)(packet->z + 0.75 - eye.z);
    float height = (float)packet->height, spacing = height / BANDS;
    const double *feet = packet->feet;
    float4 rise = {(float)(feet[0] - eye.y), (float)(feet[1] - eye.y), (float)(feet[2] - eye.y),
                   (float)(feet[3] - eye.y)};
    float4 extremes = float4_greatest(rise, -rise);
    state->eye = eye;
    state->east = (float4){west, east, east, west};
    state->south = (float4){north, north, south, south};
    state->per_east = 1 / state->east;
    state->per_south = 1 / state->south;
    state->lowest = rise - spacing / 2;
    state->per_spacing = 1 / spacing;
    state->least_rise = spacing / 2 - extremes[1];
    state->most_rise = extremes[0] + height - spacing / 2;
    state->height_error =
        FLOAT_EPSILON * (fabsf((float)eye.y) + MAX(extremes[0], extremes[1]) + height + 1);
    state->place_error = FLOAT_EPSILON * (fabsf(west) + fabsf(north) + 2);
    state->stopped = state->through_glass = state->unsure = (int4){0};
}

static inline packet_result finish_packet(const packet_state *state)
{
    uint32_t stopped = all_lanes(state->stopped), unsure = all_lanes(state->unsure) & ~stopped;
    return (packet_result){stopped, all_lanes(state->through_glass) & ~stopped & ~unsure, unsure};
}

#endif
#endif
