#include "plain_ray.h"

#include "base/vec.h"
#include "base/words.h"
#include "check.h"
#include "map/body.h"
#include "rational.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_THINGS = 32, /* in one column */
    CENTRE = 4        /* a face's heights are those of its corners, and then this */
};

typedef struct face {
    rational at[5];
} face;

typedef struct thing {
    face bottom, top;
    double opacity;
} thing;

/* The quarter of a column between one side and the centre. */
typedef struct prism {
    int32_t x, z;
    int side;
    span span;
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
    return unit->kind == CM_TOKEN_UNIT && cm_token_walker(unit)->size > 1 && !hidden &&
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
        double as_cover = material->state == CM_STATE_SOLID ? INFINITY : 0;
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
        if (door->closed && regions_meet(door->region, here))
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

/* `inward` has the ray's distance from each side of the column. */
static void add_prism(survey *survey, prism *prism, const line inward[4])
{
    int side = prism->side, next = (side + 1) % 4;
    const int corners[3] = {side, next, CENTRE};
    const line weights[3] = {line_minus(inward[next], inward[side]),
                             line_minus(inward[(side + 3) % 4], inward[side]),
                             line_plus(inward[side], inward[side])};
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
    CHECK(vec_push(&survey->prisms, *prism));
}

static void add_column(survey *survey, int32_t x, int32_t z)
{
    const line inward[4] = {
        line_minus(survey->z, constant(z)), line_minus(constant(x + 1), survey->x),
        line_minus(constant(z + 1), survey->z), line_minus(survey->x, constant(x))};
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
    line floors[2 * MOST_THINGS], ceilings[2 * MOST_THINGS];
} profile;

static void add_profile(profile *profile, const room *room, int from, int to)
{
    for (size_t i = 0; i < room->prism->count; i++) {
        const thing *thing = &room->prism->things[i];
        if (room->is_over >> i & 1)
            profile->floors[profile->floor_count++] =
                (line){thing->top.at[from], thing->top.at[to]};
        else if (isinf(thing->opacity))
            profile->ceilings[profile->ceiling_count++] =
                (line){thing->bottom.at[from], thing->bottom.at[to]};
    }
}

/* Whether there is a place along the wall where every ceiling is strictly above every floor. */
static bool has_opening(const survey *survey, const profile *profile)
{
    span along = {survey->zero, survey->one};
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
    const int corners[3] = {room->prism->side, (room->prism->side + 1) % 4, CENTRE};
    for (int wall = 0; wall < 3; wall++) {
        profile profile = {0};
        add_profile(&profile, room, corners[wall], corners[(wall + 1) % 3]);
        if (has_opening(survey, &profile))
            return true;
    }
    return false;
}

static bool are_joined(const survey *survey, const room *a, const room *b)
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
    return has_opening(survey, &profile);
}

/* Whether the end can be reached by way of a room, entered at `when`. */
static bool leads_through(survey *survey, room *here, rational when)
{
    here->arrival = when;
    if (mpq_equal(here->span.to, survey->whole.to))
        return true;
    for (size_t i = 0; i < survey->rooms.count; i++) {
        room *next = &survey->rooms.items[i];
        rational then = greater(when, next->span.from);
        if (mpq_cmp(then, lesser(here->span.to, next->span.to)) <= 0 &&
            (!next->arrival || mpq_cmp(then, next->arrival) < 0) &&
            are_joined(survey, here, next) && leads_through(survey, next, then))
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
    find_prisms(&survey);
    find_contacts(&survey, &answer, &cuts);
    answer.stopped = !gets_through(&survey);
    answer.visibility = answer.stopped ? 0 : fmax(0, 1 - loss(&survey, &cuts));
    free(cuts.items);
    free(survey.prisms.items);
    free(survey.rooms.items);
    return answer;
}
