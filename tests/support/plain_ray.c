#include "plain_ray.h"

#include "base/vec.h"
#include "base/words.h"
#include "check.h"
#include "map/body.h"
#include "plain_pieces.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_THINGS = 32,  /* in one column */
    MOST_CORNERS = 16, /* of a prism's outline */
    CENTRE = 4         /* a face's heights are those of its corners, and then this */
};

typedef struct face {
    rational at[5];
} face;

typedef struct thing {
    face bottom, top;
    double opacity;
} thing;

/* The quarter of a column between one side and the centre, or a part that pieces cut from it. */
typedef struct prism {
    int32_t x, z;
    int side;
    span span;
    size_t corner_count;             /* 0 if the ray touches no piece */
    plan_spot corners[MOST_CORNERS]; /* clockwise */
    size_t count;
    thing things[MOST_THINGS];
    line above_bottom[MOST_THINGS], below_top[MOST_THINGS]; /* how far the ray is */
} prism;

/* The points of a prism that are over some of its solids and under all the rest. */
typedef struct room {
    const prism *prism;
    uint32_t is_over; /* a bit for each thing */
    span span;        /* where the ray is in it or on its boundary */
    rational arrival; /* the soonest that a curve from the start gets in; NULL if none does */
} room;

typedef struct survey {
    const plain_scene *scene;
    line x, y, z;
    span whole; /* the part that is over the map or near it */
    rational zero, one;
    plain_pieces pieces;
    VEC(prism) prisms;
    VEC(room) rooms;
} survey;

/* ---- What is in a column ---- */

static face face_of(const float corners[4])
{
    face face = {.at[CENTRE] = exactly(0)};
    for (int corner = 0; corner < 4; corner++) {
        face.at[corner] = exactly(corners[corner]);
        face.at[CENTRE] = plus(face.at[CENTRE], exactly(corners[corner] / 4.0));
    }
    return face;
}

static face level_face(double height)
{
    rational y = exactly(height);
    return (face){{y, y, y, y, y}};
}

static void add(prism *column, face bottom, face top, double opacity)
{
    CHECK(column->count < MOST_THINGS);
    if (opacity > 0)
        column->things[column->count++] = (thing){bottom, top, opacity};
}

static bool is_in_the_way(const plain_scene *scene, const cm_token *unit)
{
    bool hidden = scene->team && unit->detection == CM_DETECTION_HIDDEN &&
                  !same_text(unit->team, scene->team);
    const cm_rules *rules = cm_map_rules(scene->map);
    bool counts = (rules->units_block && cm_token_walker(unit)->size > 1) ||
                  (rules->units_cover && scene->cover);
    return unit->kind == CM_TOKEN_UNIT && counts && !hidden &&
           !same_text(unit->label, scene->ignored[0]) && !same_text(unit->label, scene->ignored[1]);
}

const float *plain_feet(const cm_map *map, const cm_walker *walker, cm_surface at)
{
    const cm_layer *layer = cm_map_layer(map, at);
    const cm_material *material = cm_map_material(map, layer->type);
    double cost = material->cost, depth = 0;
    for (size_t i = 0; i < walker->costs.count; i++)
        if (same_text(walker->costs.items[i].material, material->name))
            cost = walker->costs.items[i].cost;
    for (int corner = 0; corner < 4; corner++)
        depth += ((double)layer->top[corner] - layer->bottom[corner]) / 4;
    bool wades =
        material->state == CM_STATE_FLUID && cost > 0 && depth <= walker->wade_depth + 1e-4;
    return wades ? layer->bottom : layer->top;
}

static void add_layers(const plain_scene *scene, prism *column)
{
    size_t count;
    const cm_layer *layers = cm_map_column(scene->map, column->x, column->z, &count);
    for (size_t i = 0; i < count; i++) {
        const cm_material *material = cm_map_material(scene->map, layers[i].type);
        double as_cover = material->state == CM_STATE_SOLID && !material->porous ? INFINITY : 0;
        add(column, face_of(layers[i].bottom), face_of(layers[i].top),
            scene->cover ? as_cover : material->opacity);
    }
}

static void add_records(const plain_scene *scene, prism *column)
{
    const cm_map *map = scene->map;
    cm_region here = {column->x, column->z, 1, 1};
    const cm_aperture *door;
    const cm_token *unit;
    const cm_zone *zone;
    /* A door's heights are rounded as the layers round it were, so that it fits them. */
    for (size_t i = 0; (door = cm_map_aperture(map, i)); i++)
        if (door->closed && !line_is_given(door->line) && regions_meet(door->region, here))
            add(column, level_face((float)door->y), level_face((float)(door->y + door->height)),
                INFINITY);
    for (size_t i = 0; (unit = cm_map_token(map, i)); i++) {
        body_box box =
            is_in_the_way(scene, unit) ? unit_body_box(map, (const token *)unit) : (body_box){0};
        if (box.region.width && regions_meet(box.region, here))
            add(column, level_face(box.low), level_face(box.high), INFINITY);
    }
    for (size_t i = 0; !scene->cover && (zone = cm_map_zone(map, i)); i++)
        if (map_contains(map, here.x, here.z) && cm_zone_covers(zone, here.x, here.z))
            add(column, level_face(zone->bottom), level_face(zone->top), zone->opacity);
}

/* ---- Prisms ---- */

static line height_along(const face *face, const int corners[3], const line weights[3])
{
    line height = line_times(weights[0], face->at[corners[0]]);
    for (int i = 1; i < 3; i++)
        height = line_plus(height, line_times(weights[i], face->at[corners[i]]));
    return height;
}

/* A track's distance from each side of a column. */
static void find_inward(int32_t x, int32_t z, plan_track track, line inward[4])
{
    inward[CM_NORTH] = line_minus(track.z, constant(z));
    inward[CM_EAST] = line_minus(constant(x + 1), track.x);
    inward[CM_SOUTH] = line_minus(constant(z + 1), track.z);
    inward[CM_WEST] = line_minus(track.x, constant(x));
}

/* The same track as a mean of the three corners of a quarter. */
static void find_weights(int side, const line inward[4], line weights[3])
{
    weights[0] = line_minus(inward[(side + 1) % 4], inward[side]);
    weights[1] = line_minus(inward[(side + 3) % 4], inward[side]);
    weights[2] = line_plus(inward[side], inward[side]);
}

static plan_spot spot_of(const prism *prism, int corner)
{
    double east = corner == CENTRE ? 0.5 : corner == CM_NE || corner == CM_SE;
    double south = corner == CENTRE ? 0.5 : corner >= CM_SE;
    return (plan_spot){exactly(prism->x + east), exactly(prism->z + south)};
}

static plan_spot spot_at(plan_track track, rational t)
{
    return (plan_spot){line_at(track.x, t), line_at(track.z, t)};
}

static plan_track edge_of(const prism *prism, size_t i)
{
    return track_between(prism->corners[i], prism->corners[(i + 1) % prism->corner_count]);
}

/* The part of a prism on one side of a line. False if that has no area. */
static bool cut_prism(const prism *whole, plan_track cut, int sign, prism *part)
{
    bool has_area = false;
    *part = *whole;
    part->corner_count = 0;
    for (size_t i = 0; i < whole->corner_count; i++) {
        plan_track edge = edge_of(whole, i);
        line side = right_of(cut, edge);
        CHECK(part->corner_count + 2 <= MOST_CORNERS);
        has_area |= sign * mpq_sgn(side.start) > 0;
        if (sign * mpq_sgn(side.start) >= 0)
            part->corners[part->corner_count++] = whole->corners[i];
        if (mpq_sgn(side.start) * mpq_sgn(side.end) < 0)
            part->corners[part->corner_count++] =
                spot_at(edge, over(side.start, minus(side.start, side.end)));
    }
    return has_area;
}

/* Cuts it along the lines of the pieces, from number `i` on. */
static void add_parts(survey *survey, const prism *whole, size_t i)
{
    if (i == survey->pieces.stopping.count) {
        CHECK(vec_push(&survey->prisms, *whole));
        return;
    }
    plan_track cut = survey->pieces.stopping.items[i].track;
    prism part;
    for (int sign = -1; sign <= 1; sign += 2)
        if (cut_prism(whole, cut, sign, &part) &&
            keep(&part.span, sign, right_of(cut, (plan_track){survey->x, survey->z})))
            add_parts(survey, &part, i + 1);
}

static void add_prism(survey *survey, prism *prism, const line inward[4])
{
    const int corners[3] = {prism->side, (prism->side + 1) % 4, CENTRE};
    line weights[3];
    find_weights(prism->side, inward, weights);
    prism->span = survey->whole;
    for (int i = 0; i < 3; i++)
        if (!keep(&prism->span, 1, weights[i]))
            return;
    for (size_t i = 0; i < prism->count; i++) {
        const thing *thing = &prism->things[i];
        prism->above_bottom[i] =
            line_minus(survey->y, height_along(&thing->bottom, corners, weights));
        prism->below_top[i] = line_minus(height_along(&thing->top, corners, weights), survey->y);
    }
    prism->corner_count = survey->pieces.stopping.count ? 3 : 0;
    for (size_t i = 0; i < prism->corner_count; i++)
        prism->corners[i] = spot_of(prism, corners[i]);
    add_parts(survey, prism, 0);
}

static void add_column(survey *survey, int32_t x, int32_t z)
{
    line inward[4];
    find_inward(x, z, (plan_track){survey->x, survey->z}, inward);
    prism prism = {.x = x, .z = z};
    add_layers(survey->scene, &prism);
    add_records(survey->scene, &prism);
    for (prism.side = 0; prism.side < 4; prism.side++)
        add_prism(survey, &prism, inward);
}

/* A range of columns that holds all that a coordinate touches. */
static void columns_of(line a, span span, int32_t *first, int32_t *last)
{
    rational from = line_at(a, span.from), to = line_at(a, span.to);
    *first = (int32_t)ceil(mpq_get_d(lesser(from, to)) - 1.001);
    *last = (int32_t)floor(mpq_get_d(greater(from, to)) + 0.001);
}

static void find_prisms(survey *survey)
{
    int32_t x, z, last_x, last_z;
    for (columns_of(survey->z, survey->whole, &z, &last_z); z <= last_z; z++) {
        span row = survey->whole;
        if (keep_between(&row, survey->z, z, z + 1))
            for (columns_of(survey->x, row, &x, &last_x); x <= last_x; x++)
                add_column(survey, x, z);
    }
}

/* ---- Rooms ---- */

/* Goes over and under each solid, from thing `i` on. */
static void find_rooms(survey *survey, room room, size_t i)
{
    const prism *prism = room.prism;
    while (i < prism->count && isfinite(prism->things[i].opacity))
        i++;
    if (i == prism->count) {
        CHECK(vec_push(&survey->rooms, room));
        return;
    }
    struct room upper = room;
    upper.is_over |= 1U << i;
    if (keep(&room.span, -1, prism->above_bottom[i]))
        find_rooms(survey, room, i + 1);
    if (keep(&upper.span, -1, prism->below_top[i]))
        find_rooms(survey, upper, i + 1);
}

/* A room's floors and ceilings where they meet one upright wall of its prism. */
typedef struct profile {
    size_t floor_count, ceiling_count;
    line floors[3 * MOST_THINGS], ceilings[3 * MOST_THINGS];
} profile;

static void add_height(profile *profile, bool is_floor, line height)
{
    size_t *count = is_floor ? &profile->floor_count : &profile->ceiling_count;
    CHECK(*count < COUNT_OF(profile->floors));
    (is_floor ? profile->floors : profile->ceilings)[(*count)++] = height;
}

/* Between two corners of a whole quarter. */
static void add_profile(profile *profile, const room *room, int from, int to)
{
    for (size_t i = 0; i < room->prism->count; i++) {
        const thing *thing = &room->prism->things[i];
        const face *face = room->is_over >> i & 1 ? &thing->top : &thing->bottom;
        if (isinf(thing->opacity))
            add_height(profile, face == &thing->top, (line){face->at[from], face->at[to]});
    }
}

static void add_profile_along(profile *profile, const room *room, plan_track wall)
{
    const prism *prism = room->prism;
    const int corners[3] = {prism->side, (prism->side + 1) % 4, CENTRE};
    line inward[4], weights[3];
    find_inward(prism->x, prism->z, wall, inward);
    find_weights(prism->side, inward, weights);
    for (size_t i = 0; i < prism->count; i++) {
        const thing *thing = &prism->things[i];
        const face *face = room->is_over >> i & 1 ? &thing->top : &thing->bottom;
        if (isinf(thing->opacity))
            add_height(profile, face == &thing->top, height_along(face, corners, weights));
    }
}

/* Whether there is a place along part of the wall where every ceiling is strictly above every
 * floor. */
static bool has_opening(const profile *profile, span along)
{
    for (size_t f = 0; f < profile->floor_count; f++)
        for (size_t c = 0; c < profile->ceiling_count; c++) {
            line gap = line_minus(profile->ceilings[c], profile->floors[f]);
            if (is_zero(gap) || !keep(&along, 1, gap))
                return false;
        }
    return has_length(along);
}

static bool has_volume(const survey *survey, const room *room)
{
    const prism *prism = room->prism;
    const int corners[3] = {prism->side, (prism->side + 1) % 4, CENTRE};
    for (size_t wall = 0; wall < MAX(prism->corner_count, 3); wall++) {
        profile profile = {0};
        if (prism->corner_count)
            add_profile_along(&profile, room, edge_of(prism, wall));
        else
            add_profile(&profile, room, corners[wall], corners[(wall + 1) % 3]);
        if (has_opening(&profile, (span){survey->zero, survey->one}))
            return true;
    }
    return false;
}

static bool quarters_are_joined(const survey *survey, const room *a, const room *b)
{
    const prism *p = a->prism, *q = b->prism;
    int turn = (q->side - p->side + 4) % 4;
    profile profile = {0};
    if (turn == 2 && q->x == p->x + side_dx(p->side) && q->z == p->z + side_dz(p->side)) {
        add_profile(&profile, a, p->side, (p->side + 1) % 4);
        add_profile(&profile, b, (q->side + 1) % 4, q->side);
    } else if (turn % 2 && q->x == p->x && q->z == p->z) {
        int corner = turn == 1 ? q->side : p->side;
        add_profile(&profile, a, corner, CENTRE);
        add_profile(&profile, b, corner, CENTRE);
    } else {
        return false;
    }
    return has_opening(&profile, (span){survey->zero, survey->one});
}

/* A convex part of the wall between two rooms, and when the ray is in it or on its boundary. */
typedef struct doorway {
    plan_track wall;
    span along, time;
    profile profile;
} doorway;

/* Keeps what is under a piece, over it, before it or after it, for a `way` from 0 to 3. */
static bool go_round(const survey *survey, doorway *door, const plain_piece *piece, int way)
{
    int sign = way % 2 ? 1 : -1;
    if (way < 2) {
        line level = constant(way ? piece->top : piece->bottom);
        add_height(&door->profile, way, level);
        return keep(&door->time, sign, line_minus(survey->y, level));
    }
    line end = constant(way % 2);
    line ray = share_along(piece->track, (plan_track){survey->x, survey->z});
    return keep(&door->time, sign, line_minus(ray, end)) &&
           keep(&door->along, sign, line_minus(share_along(piece->track, door->wall), end));
}

static rational sooner(rational a, rational b)
{
    return a && b ? lesser(a, b) : a ? a : b;
}

/* The soonest that a curve gets through, round the pieces from number `i` on; or NULL. */
static rational soonest_through(const survey *survey, const doorway *door, size_t i)
{
    if (!has_opening(&door->profile, door->along))
        return NULL;
    const plain_piece *pieces = survey->pieces.stopping.items;
    while (i < survey->pieces.stopping.count && !is_zero(right_of(pieces[i].track, door->wall)))
        i++;
    if (i == survey->pieces.stopping.count)
        return door->time.from;
    rational soonest = NULL;
    for (int way = 0; way < 4; way++) {
        doorway part = *door;
        if (go_round(survey, &part, &pieces[i], way))
            soonest = sooner(soonest, soonest_through(survey, &part, i + 1));
    }
    return soonest;
}

static bool quarters_meet(const prism *p, const prism *q)
{
    return (p->x == q->x && p->z == q->z) ||
           (q->x == p->x + side_dx(p->side) && q->z == p->z + side_dz(p->side) &&
            q->side == side_opposite(p->side));
}

/* The soonest within `time` that a curve gets from one room to another; NULL if none does. */
static rational soonest_between(const survey *survey, const room *a, const room *b, span time)
{
    const prism *p = a->prism, *q = b->prism;
    if (!p->corner_count)
        return quarters_are_joined(survey, a, b) ? time.from : NULL;
    for (size_t i = 0; p != q && quarters_meet(p, q) && i < p->corner_count; i++) {
        doorway door = {edge_of(p, i), {survey->zero, survey->one}, time, {0}};
        bool shared = true;
        for (size_t j = 0; shared && j < q->corner_count; j++)
            shared = keep(&door.along, 1, right_of(edge_of(q, j), door.wall));
        if (!shared || !has_length(door.along))
            continue;
        add_profile_along(&door.profile, a, door.wall);
        add_profile_along(&door.profile, b, door.wall);
        return soonest_through(survey, &door, 0);
    }
    return NULL;
}

/* Whether the end can be reached by way of a room, entered at `when`. */
static bool leads_through(survey *survey, room *here, rational when)
{
    here->arrival = when;
    if (mpq_equal(here->span.to, survey->whole.to))
        return true;
    for (size_t i = 0; i < survey->rooms.count; i++) {
        room *next = &survey->rooms.items[i];
        span time = {greater(when, next->span.from), lesser(here->span.to, next->span.to)};
        if (mpq_cmp(time.from, time.to) > 0 ||
            (next->arrival && mpq_cmp(time.from, next->arrival) >= 0))
            continue;
        size_t mark = rational_mark();
        rational then = rational_forget_since(mark, soonest_between(survey, here, next, time));
        if (then && (!next->arrival || mpq_cmp(then, next->arrival) < 0) &&
            leads_through(survey, next, then))
            return true;
    }
    return false;
}

static bool gets_through(survey *survey)
{
    for (size_t i = 0; i < survey->prisms.count; i++) {
        const prism *prism = &survey->prisms.items[i];
        find_rooms(survey, (room){.prism = prism, .span = prism->span}, 0);
    }
    for (size_t i = 0; i < survey->rooms.count; i++) {
        room *first = &survey->rooms.items[i];
        if (mpq_equal(first->span.from, survey->whole.from) && has_volume(survey, first) &&
            leads_through(survey, first, first->span.from))
            return true;
    }
    return false;
}

/* ---- Contact and dimming ---- */

typedef VEC(rational) cuts;

/* Says how the ray meets solids, and lists where it goes into or out of anything. */
static void find_contacts(const survey *survey, plain_answer *answer, cuts *cuts)
{
    for (size_t p = 0; p < survey->prisms.count; p++) {
        const prism *prism = &survey->prisms.items[p];
        CHECK(vec_push(cuts, prism->span.from) && vec_push(cuts, prism->span.to));
        for (size_t i = 0; i < prism->count; i++) {
            span met = prism->span;
            if (!keep(&met, 1, prism->above_bottom[i]) || !keep(&met, 1, prism->below_top[i]))
                continue;
            CHECK(vec_push(cuts, met.from) && vec_push(cuts, met.to));
            if (isfinite(prism->things[i].opacity))
                continue;
            rational t = middle(met), x = line_at(survey->x, t), z = line_at(survey->z, t);
            bool on_a_side = !mpz_cmp_ui(mpq_denref(x), 1) || !mpz_cmp_ui(mpq_denref(z), 1);
            answer->touches |= mpq_sgn(t) && !mpq_equal(t, survey->one);
            answer->enters |= !on_a_side && mpq_sgn(line_at(prism->above_bottom[i], t)) &&
                              mpq_sgn(line_at(prism->below_top[i], t));
        }
    }
}

/* Just over the ray, if `up`, or else just under it. Each solid there counts as `solid`. */
static double opacity_beside(const prism *prism, rational t, bool up, double solid)
{
    double sum = 0;
    for (size_t i = 0; i < prism->count; i++) {
        int above = mpq_sgn(line_at(prism->above_bottom[i], t));
        int below = mpq_sgn(line_at(prism->below_top[i], t));
        if (above + up > 0 && below + !up > 0)
            sum += isinf(prism->things[i].opacity) ? solid : prism->things[i].opacity;
    }
    return sum;
}

/* A ray that runs between things is dimmed by the clearest of them. */
static double opacity_at(const survey *survey, rational t, double solid)
{
    double least = INFINITY;
    for (size_t p = 0; p < survey->prisms.count; p++) {
        const prism *prism = &survey->prisms.items[p];
        if (mpq_cmp(prism->span.from, t) < 0 && mpq_cmp(t, prism->span.to) < 0)
            least = fmin(least, fmin(opacity_beside(prism, t, true, solid),
                                     opacity_beside(prism, t, false, solid)));
    }
    /* In a crease there are solids both over and under it. */
    return isinf(least) && isinf(solid) ? opacity_at(survey, t, 0) : least;
}

static int by_size(const void *a, const void *b)
{
    return mpq_cmp(*(const rational *)a, *(const rational *)b);
}

static double metres(const survey *survey, span span)
{
    rational share = minus(span.to, span.from);
    double east = mpq_get_d(times(share, minus(survey->x.end, survey->x.start)));
    double up = mpq_get_d(times(share, minus(survey->y.end, survey->y.start)));
    double south = mpq_get_d(times(share, minus(survey->z.end, survey->z.start)));
    return hypot(hypot(east, south) * cm_map_rules(survey->scene->map)->cell, up);
}

static double loss(const survey *survey, cuts *cuts)
{
    double sum = 0;
    vec_sort(cuts, by_size); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    for (size_t i = 1; i < cuts->count; i++) {
        span piece = {cuts->items[i - 1], cuts->items[i]};
        double opacity = has_length(piece) ? opacity_at(survey, middle(piece), INFINITY) : 0;
        if (opacity > 0)
            sum += opacity * metres(survey, piece);
    }
    return sum;
}

plain_answer plain_ray(const plain_scene *scene, cm_point from, cm_point to)
{
    const cm_header *header = cm_map_header(scene->map);
    plain_answer answer = {.visibility = 1};
    cuts cuts = {0};
    rational_forget();
    survey survey = {scene,
                     {exactly(from.x), exactly(to.x)},
                     {exactly(from.y), exactly(to.y)},
                     {exactly(from.z), exactly(to.z)},
                     .zero = exactly(0),
                     .one = exactly(1)};
    survey.whole = (span){survey.zero, survey.one};
    if (!keep_between(&survey.whole, survey.x, -0.5, header->width + 0.5) ||
        !keep_between(&survey.whole, survey.z, -0.5, header->height + 0.5))
        return answer;
    survey.pieces = plain_pieces_touching(scene, (plan_track){survey.x, survey.z}, survey.y);
    answer.enters = survey.pieces.pierced;
    answer.touches = answer.touches_piece = survey.pieces.stopping.count;
    find_prisms(&survey);
    find_contacts(&survey, &answer, &cuts);
    answer.stopped = !gets_through(&survey);
    answer.visibility = answer.stopped ? 0 : fmax(0, 1 - loss(&survey, &cuts) - survey.pieces.loss);
    free(survey.pieces.stopping.items);
    free(cuts.items);
    free(survey.prisms.items);
    free(survey.rooms.items);
    return answer;
}
