#include "sight/ray_contacts.h"

#include <stdlib.h>

#define MARGIN (4 * RAY_EPSILON)
/* Metres; it stands for the top of a zone that has none. */
#define BEYOND_ALL 0x1p30

typedef struct contact_query {
    const prepared_ray *ray;
    const exact_span *part;
    unsigned effect;
    ray_contacts *found;
} contact_query;

/* ---- One contact. Each gives false once the ray is outside a bound. ---- */

static bool add_bound(ray_contact *contact, plane plane, int sign)
{
    contact->bounds[contact->count++] = (half_space){plane, sign};
    return exact_span_clip(&contact->span, contact->ray, plane, sign);
}

static bool start_contact(ray_contact *contact, const segment *ray, const exact_span *part,
                          plane bottom, plane top)
{
    contact->ray = ray;
    contact->span = *part;
    contact->sloped = NULL;
    contact->count = 0;
    return add_bound(contact, bottom, 1) && add_bound(contact, top, -1);
}

/* Between two lines across x or across z. */
static bool add_strip(ray_contact *contact, int axis, double least, double most)
{
    plane across = {(plane_kind)axis, .offset = least, .x = axis == AXIS_X, .z = axis == AXIS_Z};
    if (!add_bound(contact, across, 1))
        return false;
    across.offset = most;
    return add_bound(contact, across, -1);
}

static bool add_ends(ray_contact *contact, int axis, int32_t least, int32_t most)
{
    return least == most ||
           add_strip(contact, axis, (double)least / CM_LINE_GRID, (double)most / CM_LINE_GRID);
}

bool ray_touches_piece(const segment *ray, const exact_span *part, const piece_occluder *piece,
                       ray_contact *contact)
{
    fixed_point from = piece->line.from, to = piece->line.to;
    fixed_box box = piece->line.box;
    plane face = upright_plane(from.z - to.z, to.x - from.x, fixed_vertex(from));
    return start_contact(contact, ray, part, simple_plane(PLANE_Y, piece->low),
                         simple_plane(PLANE_Y, piece->high)) &&
           add_bound(contact, face, 1) && add_bound(contact, face, -1) &&
           add_ends(contact, AXIS_X, box.least.x, box.most.x) &&
           add_ends(contact, AXIS_Z, box.least.z, box.most.z);
}

static bool ray_touches_level(const contact_query *query, const occluder *occluder, cm_column at,
                              ray_contact *contact)
{
    medium level = level_medium(occluder);
    return start_contact(contact, &query->ray->exact, query->part,
                         simple_plane(PLANE_Y, MAX(level.bottom, -BEYOND_ALL)),
                         simple_plane(PLANE_Y, MIN(level.top, BEYOND_ALL))) &&
           add_strip(contact, AXIS_X, at.x, at.x + 1) && add_strip(contact, AXIS_Z, at.z, at.z + 1);
}

static bool ray_touches_triangle(const contact_query *query, const occluder *occluder, cm_column at,
                                 int side, ray_contact *contact)
{
    int32_t x = side_dx(side), z = side_dz(side);
    cm_vertex centre = {at.x + 0.5, at.z + 0.5}, edge = {centre.x + x / 2.0, centre.z + z / 2.0};
    bool touches = start_contact(contact, &query->ray->exact, query->part,
                                 face_plane(occluder->bottom, side, at.x, at.z),
                                 face_plane(occluder->top, side, at.x, at.z)) &&
                   add_bound(contact, upright_plane(x, z, edge), -1) &&
                   add_bound(contact, upright_plane(x - z, z + x, centre), 1) &&
                   add_bound(contact, upright_plane(x + z, z - x, centre), 1);
    contact->sloped = occluder;
    return touches;
}

unsigned bounds_through(const ray_contact *contact, const intersection *point)
{
    unsigned bits = 0;
    for (int i = 0; i < contact->count; i++) {
        exact_span only = {*point, *point};
        const half_space *bound = &contact->bounds[i];
        bits |= (unsigned)exact_span_clip(&only, contact->ray, bound->plane, -bound->sign) << i;
    }
    return bits;
}

/* ---- All of them. These give false when memory runs out. ---- */

static bool add_occluder(const contact_query *query, const occluder *occluder, cm_column at)
{
    ray_contact contact;
    if (occluder->level)
        return !ray_touches_level(query, occluder, at, &contact) || vec_push(query->found, contact);
    for (int side = 0; side < 4; side++)
        if (ray_touches_triangle(query, occluder, at, side, &contact) &&
            !vec_push(query->found, contact))
            return false;
    return true;
}

/* The least and the greatest value of a coordinate over a span, with a margin. */
static ray_span range_over(const prepared_ray *ray, int axis, ray_span span)
{
    double a = ray_at(ray, axis, span.first), b = ray_at(ray, axis, span.last);
    return (ray_span){MIN(a, b) - MARGIN, MAX(a, b) + MARGIN};
}

/* The ray is within `heights` there. */
static bool add_column(const contact_query *query, cm_column at, ray_span heights)
{
    const cached_chunk *cached = cached_chunk_at(query->ray->cache, at.x, at.z);
    if (!cached)
        return false;
    occluder_span column = cached_column(cached, at.x, at.z);
    for (const occluder *occluder = column.first; occluder != column.end; occluder++)
        if (occluder->low <= heights.last && occluder->high >= heights.first &&
            effects_on(query->ray, occluder) & query->effect && !add_occluder(query, occluder, at))
            return false;
    ray_contact contact;
    for (const piece_occluder *piece = cached_pieces(cached, at.x, at.z); piece;
         piece = piece_after(piece))
        if (piece->low <= heights.last && piece->high >= heights.first &&
            piece->effects & query->effect &&
            ray_touches_piece(&query->ray->exact, query->part, piece, &contact) &&
            !vec_push(query->found, contact))
            return false;
    return true;
}

/* The part of a span that may be over the columns with one x. */
static ray_span span_at(const prepared_ray *ray, ray_span span, int32_t x)
{
    double west = x - MARGIN - ray->start[AXIS_X], delta = ray->delta[AXIS_X];
    if (fabs(delta) < RAY_EPSILON)
        return span;
    double a = west / delta, b = (west + 1 + 2 * MARGIN) / delta;
    return (ray_span){fmin(fmax(MIN(a, b), span.first), span.last),
                      fmax(fmin(MAX(a, b), span.last), span.first)};
}

static int compare_contacts(const void *first, const void *second)
{
    const ray_contact *a = first, *b = second;
    return intersection_order(a->ray, &a->span.first, &b->span.first);
}

bool list_contacts(const prepared_ray *ray, ray_span span, const exact_span *part, unsigned effect,
                   ray_contacts *contacts)
{
    contact_query query = {ray, part, effect, contacts};
    ray_span xs = range_over(ray, AXIS_X, span);
    for (int32_t x = (int32_t)floor(xs.first); x <= xs.last; x++) {
        ray_span over = span_at(ray, span, x), zs = range_over(ray, AXIS_Z, over);
        for (int32_t z = (int32_t)floor(zs.first); z <= zs.last; z++)
            if (!add_column(&query, (cm_column){x, z}, range_over(ray, AXIS_Y, over)))
                return false;
    }
    vec_sort(contacts, compare_contacts);
    return true;
}
