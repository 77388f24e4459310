#include "route/stance_summary.h"

enum {
    FEW_LAYERS = 4 /* which are quicker to try than to search */
};

static const stance_summary unsure_summary = {.status = STANCE_UNSURE};
static const stance_summary failed_summary = {.status = STANCE_FAILS, .blamed.layer = -1};

/* ---- Single surfaces ---- */

/* Finds the floor beyond one side. False if there are several. */
ALWAYS_INLINE bool find_crossing(const mover *mover, const foothold *from, int side,
                                 stance_summary *made)
{
    cm_surface to = {from->at.x + side_dx(side), from->at.z + side_dz(side), 0};
    stack beyond = map_column(mover->map, to.x, to.z);
    layer_range near = beyond.count <= FEW_LAYERS
                           ? (layer_range){0, (int32_t)beyond.count}
                           : layers_within_step(&mover->walker, from, side, beyond);
    int found = 0;
    made->across[side] = NO_CROSSING;
    made->climb[side] = INFINITY;
    for (to.layer = near.first; to.layer < near.end; to.layer++) {
        ASSERT(beyond.layers);
        if (is_plainly_buried(&mover->walker, beyond, (size_t)to.layer))
            continue;
        foothold end =
            foothold_under(to, &beyond.layers[to.layer], stack_above(beyond, (size_t)to.layer));
        if (cross_layers(&mover->walker, from, &end, side, &made->climb[side]) == CM_REASON_VALID) {
            made->across[side] = (int16_t)to.layer;
            found++;
        }
    }
    return found < 2;
}

static void sum_up_surface(const mover *mover, stack column, stance_summary *made)
{
    size_t index = (size_t)made->at.layer;
    surface_rating rating;
    fault fault;
    ASSERT(column.layers && index < column.count);
    made->status = STANCE_FAILS;
    made->blamed = made->at;
    if (!rate_surface(mover, made->at, column, false, &rating, &fault) ||
        (mover->walker.size > 1 &&
         room_on(mover->map, &mover->walker, column, index) != CM_REASON_VALID))
        return;
    const cm_layer layer = column.layers[index];
    foothold own = foothold_under(made->at, &layer, stack_above(column, index));
    double lengths[COUNT_OF(made->half_length)];
    bool sure = true, level = face_is_level(layer.top);
    UNROLL(8)
    for (int way = 0; way < (int)COUNT_OF(lengths); way++)
        lengths[way] =
            level && way % 4 ? lengths[way - 1] : face_half_length(mover, layer.top, way);
    memcpy(made->half_length, lengths, sizeof lengths);
    made->multiplier = rating.multiplier;
    made->hazard = rating.hazard;
    made->low = face_centre(layer.top);
    made->high = made->low + mover->walker.height;
    made->mixed = false;
    UNROLL(4)
    for (int side = 0; side < 4; side++)
        sure &= find_crossing(mover, &own, side, made);
    made->status = sure ? STANCE_FITS : STANCE_UNSURE;
}

/* ---- Squares ---- */

/* The square of the same level that is `offset` columns east or south of one, on the same floor. */
ALWAYS_INLINE const stance_summary *square_beside(const mover *mover, const stance_summary *square,
                                                  int side, int32_t offset)
{
    if (square->status != STANCE_FITS)
        return square;
    cm_surface at = {square->at.x + offset * side_dx(side), square->at.z + offset * side_dz(side),
                     offset == 1 ? square->across[side]
                                 : summary_layer_along(mover, square, square->at, side, offset)};
    if (at.layer == NO_CROSSING)
        return offset == 1 ? &failed_summary : &unsure_summary;
    return summary_of(mover, square->level, at);
}

/* Finds the four smaller squares: NW, NE, SW and SE. Gives NULL if they fit together, and otherwise
 * a summary that says why not. Those that overlap cannot disagree, but single surfaces can. */
static const stance_summary *find_quarters(const mover *mover, int level, cm_surface at,
                                           const stance_summary *parts[4])
{
    int32_t offset = mover->stances->sizes[level] - mover->stances->sizes[level - 1];
    parts[0] = summary_of(mover, level - 1, at);
    parts[1] = square_beside(mover, parts[0], CM_EAST, offset);
    parts[3] = square_beside(mover, parts[1], CM_SOUTH, offset);
    parts[2] = parts[3]->status == STANCE_FITS ? square_beside(mover, parts[0], CM_SOUTH, offset)
                                               : parts[3];
    if (parts[2]->status != STANCE_FITS)
        return parts[2];
    return level > 1 || (summaries_join(parts[0], parts[1], CM_EAST) &&
                         summaries_join(parts[2], parts[3], CM_EAST) &&
                         summaries_join(parts[0], parts[2], CM_SOUTH) &&
                         summaries_join(parts[1], parts[3], CM_SOUTH))
               ? NULL
               : &failed_summary;
}

static inline double greatest_of(double a, double b, double c, double d)
{
    double north = MAX(a, b), south = MAX(c, d);
    return MAX(north, south);
}

static void merge_quarters(const stance_summary *const parts[4], stance_summary *restrict made)
{
    const stance_summary *a = parts[0], *b = parts[1], *c = parts[2], *d = parts[3];
    UNROLL(4)
    for (size_t i = 0; i < COUNT_OF(made->half_length); i++)
        made->half_length[i] =
            greatest_of(a->half_length[i], b->half_length[i], c->half_length[i], d->half_length[i]);
    UNROLL(2)
    for (size_t i = 0; i < COUNT_OF(made->climb); i++)
        made->climb[i] = greatest_of(a->climb[i], b->climb[i], c->climb[i], d->climb[i]);
    made->multiplier = greatest_of(a->multiplier, b->multiplier, c->multiplier, d->multiplier);
    made->low = MIN(MIN(a->low, b->low), MIN(c->low, d->low));
    made->high = greatest_of(a->high, b->high, c->high, d->high);
    made->hazard = a->hazard | b->hazard | c->hazard | d->hazard;
    made->mixed = a->mixed | b->mixed | c->mixed | d->mixed | (b->at.layer != a->at.layer) |
                  (c->at.layer != a->at.layer) | (d->at.layer != a->at.layer);
    memcpy(made->across, a->across, sizeof made->across);
    made->status = STANCE_FITS;
}

/* These two give NULL if the cache is full. */

static stance_summary *make_square(const mover *mover, int level, cm_surface at)
{
    const stance_summary *parts[4], *failure = find_quarters(mover, level, at, parts);
    stance_summary *made = stance_cache_add(mover->stances, level, at);
    if (made && failure) {
        made->status = failure->status;
        made->blamed = failure->blamed;
    } else if (made) {
        merge_quarters(parts, made);
    }
    return made;
}

static stance_summary *make_surface(const mover *mover, cm_surface at)
{
    stack column = map_column(mover->map, at.x, at.z);
    stance_summary *made = stance_cache_add(mover->stances, 0, at);
    if (made && (size_t)at.layer < column.count) {
        sum_up_surface(mover, column, made);
    } else if (made) {
        made->status = failed_summary.status;
        made->blamed = failed_summary.blamed;
    }
    return made;
}

const stance_summary *summary_make(const mover *mover, int level, cm_surface at)
{
    stance_summary *made = level ? make_square(mover, level, at) : make_surface(mover, at);
    if (!made)
        return &unsure_summary;
    made->no_stop = (mover->zones.count || mover->apertures.count) &&
                    level == mover->stances->top && made->status == STANCE_FITS &&
                    gathered_bar_to_stopping(mover, summary_box(mover, made));
    return made;
}

unit_contact summary_contact(const mover *mover, const stance_summary *footprint)
{
    body_box body = summary_box(mover, footprint);
    unit_contact worst = MEETS_NO_UNIT;
    for (size_t i = 0; i < mover->units.count && worst != BLOCKED_BY_UNIT; i++) {
        unit_contact contact = contact_with(&mover->units.items[i], body);
        worst = MAX(worst, contact);
    }
    return worst;
}
