#include "sight/flight_contacts.h"
#include "sight/obstacle_name.h"

enum {
    RANK_PIECE,
    RANK_UNIT,
    RANK_DOOR,
    RANK_LAYER
};

/* The flight over a square of the plan: a column, or a unit. */
typedef struct square_visit {
    cm_vertex centre;
    ray_span span;
    double low, high; /* the flight's heights there, or a little beyond */
    contact_side side;
    bool unsure;     /* of its side */
    cm_point normal; /* of the side that it comes in by */
} square_visit;

/* Only an end that is inside something counts, not one that touches it. */
static bool is_at_an_end(const flight_probe *probe, ray_span span)
{
    double margin = MIN(0x1p-12 / probe->extent, 0x1p-16);
    return span.last <= margin || span.first >= 1 - margin;
}

/* ---- The plan ---- */

static bool has_exact_plan(const flight_probe *probe)
{
    return has_coarse_plan(&probe->flight->from, &probe->flight->to);
}

/* It has no left or right, so all that it touches is across it. */
static bool visit_upright(const flight_probe *probe, cm_vertex centre, double half,
                          square_visit *visit)
{
    double beyond = MAX(fabs(centre.x - probe->start[0]), fabs(centre.z - probe->start[1])) - half;
    *visit = (square_visit){centre,   {0, 1},        -INFINITY,
                            INFINITY, ACROSS_FLIGHT, .unsure = beyond > -2 * UPRIGHT};
    return beyond < 2 * UPRIGHT;
}

/* False if the flight is not over it. */
ALWAYS_INLINE bool visit_square(const flight_probe *probe, cm_vertex centre, double half,
                                square_visit *visit)
{
    double offset = probe_offset(probe, centre.x, centre.z);
    double beyond = fabs(offset) - half * probe->extent, margin = PLAN_EPSILON * probe->extent;
    if (beyond > margin)
        return false;
    if (probe->extent == 0)
        return visit_upright(probe, centre, half, visit);
    bool across = beyond < -margin;
    half += across ? 0 : 2 * PLAN_EPSILON;
    ray_span x = probe_slab(probe, 0, centre.x, half), z = probe_slab(probe, 1, centre.z, half);
    double entry = MAX(x.first, z.first), exit = MIN(x.last, z.last);
    ray_span span = {MAX(entry, 0), MIN(exit, 1)};
    if (span.first > span.last)
        return false;
    double a = flight_height(probe->flight, span.first),
           b = flight_height(probe->flight, span.last);
    double length = span.last - span.first, tie = margin * probe->inverse[0] * probe->inverse[1];
    *visit = (square_visit){centre,
                            span,
                            MIN(a, b) - probe->epsilon,
                            MAX(a, b) + probe->flight->bulge * length * length / 4 + probe->epsilon,
                            across       ? ACROSS_FLIGHT
                            : offset > 0 ? ON_RIGHT
                                         : ON_LEFT,
                            !across && (beyond != 0 || !has_exact_plan(probe)),
                            {x.first >= entry - fabs(tie) ? -copysign(1, probe->way[0]) : 0, 0,
                             z.first >= entry - fabs(tie) ? -copysign(1, probe->way[1]) : 0}};
    return true;
}

/* ---- Heights ---- */

/* The part of a span in which the flight is at or above a line. It is in one piece, as the flight
 * is concave. False if there is none. */
ALWAYS_INLINE bool part_above(const flight *flight, ray_span span, face_line line, ray_span *part)
{
    double a = flight_height(flight, span.first) - line.first;
    double b = flight_height(flight, span.last) - line.last;
    double length = span.last - span.first, curve = flight->bulge * length * length;
    *part = span;
    if (a >= 0 && b >= 0)
        return true;
    /* The roots of a + (b - a)u + curve * u(1 - u), for u from 0 to 1. */
    double rises, falls;
    if (curve < 0x1p-60) {
        if (a < 0 && b < 0)
            return false;
        rises = falls = a / (a - b);
    } else {
        double slope = b - a + curve, square = slope * slope + 4 * curve * a;
        if (a < 0 && b < 0 && (square <= 0 || slope <= 0 || slope >= 2 * curve))
            return false;
        double stable = (slope + copysign(sqrt(MAX(square, 0)), slope)) / 2;
        double one = stable / curve, other = stable == 0 ? 0 : -a / stable;
        rises = MIN(one, other), falls = MAX(one, other);
    }
    if (a < 0)
        part->first = MIN(span.first + MAX(rises, 0) * length, span.last);
    if (b < 0)
        part->last = MIN(span.first + MAX(falls, 0) * length, span.last);
    return true;
}

/* The parts of a span that are between two lines: on the way up, and on the way down. */
ALWAYS_INLINE int parts_between(const flight *flight, ray_span span, face_line bottom,
                                face_line top, ray_span parts[2])
{
    ray_span over;
    if (!part_above(flight, span, bottom, &parts[0]))
        return 0;
    if (!part_above(flight, span, top, &over))
        return 1;
    double last = parts[0].last;
    int count = parts[0].first < over.first;
    parts[0].last = over.first;
    parts[count] = (ray_span){over.last, last};
    return count + (over.last < last);
}

static face_line raised(face_line line, double by)
{
    return (face_line){line.first + by, line.last + by};
}

/* ---- Layers and boxes ---- */

/* What fills a square between two faces. Those are NULL if they are level. */
typedef struct square_solid {
    const float *bottom, *top;
    double low, high;
    flight_contact contact; /* what names it */
} square_solid;

static double face_under_flight(const flight_probe *probe, const square_visit *visit,
                                const float face[4], double t, double east, double south)
{
    return face_height(face, probe->start[0] - visit->centre.x + t * probe->way[0] + east,
                       probe->start[1] - visit->centre.z + t * probe->way[1] + south);
}

/* Upward. On a crease it is the mean of the triangles that meet there. */
static cm_point face_normal(const flight_probe *probe, const square_visit *visit,
                            const float face[4], double t)
{
    const double step = 0x1p-20;
    if (!face)
        return (cm_point){0, 1, 0};
    return (cm_point){face_under_flight(probe, visit, face, t, -step, 0) -
                          face_under_flight(probe, visit, face, t, step, 0),
                      2 * step * probe->cache->map->rules->cell,
                      face_under_flight(probe, visit, face, t, 0, -step) -
                          face_under_flight(probe, visit, face, t, 0, step)};
}

/* Whether a ray that is between two lines for a span is surely so. */
ALWAYS_INLINE bool is_well_inside(const flight_probe *probe, ray_span span, face_line bottom,
                                  face_line top, double epsilon)
{
    double a = flight_height(probe->flight, span.first),
           b = flight_height(probe->flight, span.last);
    return MIN(a - top.first, b - top.last) < -epsilon &&
           MAX(a - bottom.first, b - bottom.last) > epsilon &&
           MAX(top.first - bottom.first, top.last - bottom.last) > epsilon;
}

/* Over a span in which both faces are straight. */
ALWAYS_INLINE void meet_between(flight_probe *probe, const square_visit *visit, square_solid *solid,
                                ray_span span, face_line bottom, face_line top)
{
    const flight *flight = probe->flight;
    flight_contact *contact = &solid->contact;
    double epsilon = probe->epsilon * (solid->top ? 1 + solid->high - solid->low : 1);
    ray_span parts[2];
    bool is_ray = flight_is_ray(flight);
    contact->grazes = is_ray && !is_well_inside(probe, span, bottom, top, epsilon);
    int count = contact->grazes ? 0 : parts_between(flight, span, bottom, top, parts);
    if (!count)
        count = parts_between(flight, span, raised(bottom, -epsilon), raised(top, epsilon), parts);
    for (int i = 0; i < count; i++) {
        double t = parts[i].first;
        if (is_at_an_end(probe, parts[i]) && !is_ray)
            continue;
        contact->span = parts[i];
        contact->side = visit->side;
        contact->grazes |= is_ray && (visit->unsure || is_at_an_end(probe, parts[i]));
        contact->over = span;
        contact->top = top;
        if (t == visit->span.first) {
            contact->normal = t > 0 ? visit->normal : (cm_point){0};
        } else {
            bool from_above =
                2 * flight_height(flight, t) > line_at(top, span, t) + line_at(bottom, span, t);
            contact->normal =
                moved((cm_point){0},
                      face_normal(probe, visit, from_above ? solid->top : solid->bottom, t),
                      from_above ? 1 : -1);
        }
        add_contact(probe, contact);
    }
}

/* A face is four triangles, so it bends where the flight crosses the column's diagonals. */
static void meet_sloped(flight_probe *probe, const square_visit *visit, square_solid *solid)
{
    double east = probe->start[0] - visit->centre.x, south = probe->start[1] - visit->centre.z;
    double one = (south - east) / (probe->way[0] - probe->way[1]);
    double other = -(south + east) / (probe->way[0] + probe->way[1]);
    const double bends[] = {fmin(one, other), fmax(one, other), visit->span.last};
    ray_span span = {.last = visit->span.first};
    face_line bottom = {.last = face_under_flight(probe, visit, solid->bottom, span.last, 0, 0)};
    face_line top = {.last = face_under_flight(probe, visit, solid->top, span.last, 0, 0)};
    for (int i = 0; i < 3; i++) {
        if (i < 2 && !(bends[i] > span.last + 0x1p-40 && bends[i] < visit->span.last - 0x1p-40))
            continue;
        span = (ray_span){span.last, bends[i]};
        bottom = (face_line){bottom.last,
                             face_under_flight(probe, visit, solid->bottom, span.last, 0, 0)};
        top = (face_line){top.last, face_under_flight(probe, visit, solid->top, span.last, 0, 0)};
        meet_between(probe, visit, solid, span, bottom, top);
    }
}

static void meet_level(flight_probe *probe, const square_visit *visit, square_solid *solid)
{
    meet_between(probe, visit, solid, visit->span, (face_line){solid->low, solid->low},
                 (face_line){solid->high, solid->high});
}

static bool is_in_way(const flight_probe *probe, const flight_solid *solid)
{
    return !probe->flight->filter || probe->flight->filter(probe->flight->context, solid);
}

ALWAYS_INLINE void meet_layers(flight_probe *probe, const square_visit *visit, int32_t x, int32_t z)
{
    const cm_map *map = probe->cache->map;
    stack stack = map_column(map, x, z);
    for (int32_t i = 0; i < (int32_t)stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        double high = face_highest(layer->top), low = face_lowest(layer->bottom);
        if (visit->high < low)
            break;
        flight_solid whole = layer_solid(map, (cm_surface){x, z, i}, layer);
        if (visit->low > high || !(material_effects(whole.material) & GIVES_COVER) ||
            !is_in_way(probe, &whole))
            continue;
        square_solid solid = {.low = low, .high = high};
        solid.contact =
            (flight_contact){.rank = RANK_LAYER, "layer", whole.material->name, whole.at};
        /* A slope that the flight is nowhere near is as good as level. */
        if ((face_is_level(layer->top) || visit->high < face_lowest(layer->top)) &&
            (face_is_level(layer->bottom) || visit->low > face_highest(layer->bottom))) {
            solid.low = face_highest(layer->bottom);
            solid.high = face_lowest(layer->top);
            meet_level(probe, visit, &solid);
        } else {
            solid.bottom = layer->bottom;
            solid.top = layer->top;
            meet_sloped(probe, visit, &solid);
        }
    }
}

static void meet_doors(flight_probe *probe, const square_visit *visit, occluder_span column,
                       int32_t x, int32_t z)
{
    const cm_map *map = probe->cache->map;
    for (const occluder *box = column.first; box < column.end; box++) {
        if (box->kind != OBSTACLE_DOOR || visit->low > box->high || visit->high < box->low)
            continue;
        cm_obstacle named = name_box(probe->cache, box, x, z);
        flight_solid door =
            door_solid(map, cm_map_find_aperture(map, box->box.name), probe->cache->team);
        square_solid solid = {.low = box->box.bottom, .high = box->box.top};
        solid.contact = (flight_contact){
            .rank = door.material ? RANK_LAYER : RANK_DOOR, named.what, named.name, named.at};
        if (is_in_way(probe, &door))
            meet_level(probe, visit, &solid);
    }
}

/* ---- Pieces ---- */

/* The flight and a line, on the plan. */
typedef struct line_meeting {
    ray_span span;
    contact_side side;
    bool unsure;
} line_meeting;

static double share_nearest(const flight_probe *probe, cm_vertex at)
{
    const double *way = probe->way;
    return ((at.x - probe->start[0]) * way[0] + (at.z - probe->start[1]) * way[1]) /
           (way[0] * way[0] + way[1] * way[1]);
}

/* False if they do not meet. A crossing is told by a narrower margin than a touch, so that two
 * pieces whose shared end was rounded differently leave no gap. */
static bool meet_line(const flight_probe *probe, cm_line ends, line_meeting *met)
{
    if (probe->extent == 0) {
        double east = ends.to.x - ends.from.x, south = ends.to.z - ends.from.z;
        *met = (line_meeting){{0, 1}, ALONG_FLIGHT, true};
        return fabs(east * (probe->start[1] - ends.from.z) -
                    south * (probe->start[0] - ends.from.x)) < 4 * UPRIGHT;
    }
    double a = probe_offset(probe, ends.from.x, ends.from.z);
    double b = probe_offset(probe, ends.to.x, ends.to.z), margin = PLAN_EPSILON * probe->extent;
    if (MIN(a, b) > 2 * margin || MAX(a, b) < -2 * margin)
        return false;
    double one = share_nearest(probe, ends.from), other = share_nearest(probe, ends.to);
    bool along = MAX(fabs(a), fabs(b)) <= 2 * margin, first_is_nearer = fabs(a) < fabs(b);
    if (along) {
        *met = (line_meeting){{MIN(one, other), MAX(one, other)}, ALONG_FLIGHT, a != 0 || b != 0};
    } else if (MIN(a, b) < -margin && MAX(a, b) > margin) {
        double t = (one * b - other * a) / (b - a);
        *met = (line_meeting){{t, t}, ACROSS_FLIGHT, false};
    } else {
        double t = first_is_nearer ? one : other;
        cm_vertex end = first_is_nearer ? ends.from : ends.to;
        *met = (line_meeting){{t, t},
                              a + b > 0 ? ON_RIGHT : ON_LEFT,
                              (first_is_nearer ? a : b) != 0 || !is_coarse(end.x) ||
                                  !is_coarse(end.z)};
    }
    met->unsure |= met->side != ACROSS_FLIGHT && !has_exact_plan(probe);
    if (met->span.first > 1 + RAY_EPSILON || met->span.last < -RAY_EPSILON)
        return false;
    met->span = (ray_span){MIN(MAX(met->span.first, 0), 1), MAX(MIN(met->span.last, 1), 0)};
    return true;
}

static void meet_piece(flight_probe *probe, const piece *piece)
{
    const flight *flight = probe->flight;
    cm_line ends = line_ends(&piece->line);
    flight_solid whole = piece_solid(piece);
    line_meeting met;
    ray_span parts[2];
    if (!(piece_effects(piece) & GIVES_COVER) || !meet_line(probe, ends, &met))
        return;
    face_line bottom = {piece->bottom, piece->bottom}, top = {piece->top, piece->top};
    bool is_ray = flight_is_ray(flight), at_end = is_at_an_end(probe, met.span);
    int count = parts_between(flight, met.span, raised(bottom, -probe->epsilon),
                              raised(top, probe->epsilon), parts);
    if (!count || (at_end && !is_ray) || !is_in_way(probe, &whole))
        return;
    cm_point normal = unit_vector((cm_point){ends.from.z - ends.to.z, 0, ends.to.x - ends.from.x});
    double facing = normal.x * probe->way[0] + normal.z * probe->way[1];
    for (int i = 0; i < count; i++)
        add_contact(
            probe,
            &(flight_contact){
                parts[i], met.side,
                is_ray && (met.unsure || at_end ||
                           !is_well_inside(probe, met.span, bottom, top, probe->epsilon)),
                RANK_PIECE, piece->door ? "door" : "panel", piece_title(piece), whole.at,
                moved((cm_point){0}, normal, met.side == ALONG_FLIGHT ? 0 : -copysign(1, facing)),
                piece->thickness, met.span, top});
}

/* The cache's pieces are merged and nameless, but quick to rule out. */
static bool is_near_pieces(const flight_probe *probe, const piece_occluder *stack)
{
    for (; stack; stack = stack_after(stack)) {
        line_meeting met;
        cm_line ends = {{stack->x, stack->z}, {stack->x + stack->east, stack->z + stack->south}};
        if (!meet_line(probe, ends, &met))
            continue;
        double y = flight_height(probe->flight, met.span.first);
        for (const piece_occluder *piece = stack; piece != stack + stack->stacked; piece++)
            if (met.side == ALONG_FLIGHT ||
                (y > piece->low - 2 * probe->epsilon && y < piece->high + 2 * probe->epsilon))
                return true;
    }
    return false;
}

static void meet_pieces(flight_probe *probe, const piece_occluder *first, int32_t x, int32_t z)
{
    if (!is_near_pieces(probe, first))
        return;
    pieces near = pieces_kept_in(probe->cache->map, (cm_region){x, z, 1, 1}, SOLID_PIECES);
    for (near.team = probe->cache->team; next_piece(&near);)
        meet_piece(probe, &near.found);
}

/* ---- Columns and units ---- */

static int64_t level_of(const occluder_grid *grid, double y)
{
    return (int64_t)MIN(MAX(y * grid->scale, 0), SKY_LEVEL - 1);
}

void meet_column(flight_probe *probe, int32_t x, int32_t z)
{
    const occluder_grid *grid = &probe->cache->grid;
    ptrdiff_t cell = z * grid->row + x;
    square_visit visit;
    bool over = visit_square(probe, (cm_vertex){x + 0.5, z + 0.5}, 0.5, &visit);
    /* A column that has a profile is cached, and has no door. */
    if (grid->air && grid->profiles[cell].words[1]) {
        const column_profile *profile = &grid->profiles[cell];
        if (grid->piece_places && grid->piece_places[cell])
            meet_pieces(probe, grid->pieces[cell], x, z);
        if (over &&
            GIVES_COVER & profile_possibly(profile, profile_near(profile, level_of(grid, visit.low),
                                                                 level_of(grid, visit.high))))
            meet_layers(probe, &visit, x, z);
        return;
    }
    const cached_chunk *cached = cached_chunk_at(probe->cache, x, z);
    probe->failed |= !cached;
    if (cached && cached_pieces(cached, x, z))
        meet_pieces(probe, cached_pieces(cached, x, z), x, z);
    if (cached && over) {
        meet_doors(probe, &visit, cached_column(cached, x, z), x, z);
        meet_layers(probe, &visit, x, z);
    }
}

/* Nothing joins a unit, so what only grazes one passes it. */
void meet_hitbox(flight_probe *probe, const hitbox *box)
{
    square_visit visit;
    if (!visit_square(probe, box->centre, box->half, &visit) || visit.side != ACROSS_FLIGHT ||
        visit.low > box->high || visit.high < box->low)
        return;
    square_solid solid = {.low = box->low, .high = box->high};
    solid.contact = (flight_contact){.rank = RANK_UNIT, "unit", box->label, box->at};
    size_t before = probe->contacts->count;
    meet_level(probe, &visit, &solid);
    if (solid.contact.grazes)
        probe->contacts->count = before;
}
