/* All that give a bool give false when memory runs out, unless they say otherwise. */
#include "knowledge/samples.h"
#include "edit/edit.h"
#include "knowledge/lighting.h"
#include "knowledge/secret_doors.h"
#include "map/body.h"
#include "map/fixtures.h"
#include "map/zone.h"
#include "sight/piece_occluder.h"

enum {
    MOST_NEIGHBOURS = 16 /* pieces of its column, beside which a piece is seen */
};

typedef struct sampler {
    const cm_map *map; /* as it appears */
    const chunk_memory *memory;
    chunk_samples *chunk;
} sampler;

static bool is_opaque(const cm_map *map, const cm_layer *layer)
{
    return material_of(map, layer)->opacity == INFINITY;
}

static cm_column column_of(const sampler *job, const fact_sample *sample)
{
    return slot_column(job->chunk->square, sample->slot);
}

/* Leaves out what the memory has marked. */
static bool add(const sampler *job, fact_sample sample)
{
    const marked_faces *marks = &job->memory->marks;
    face_key key = {sample.kind, sample.index, has_bands(sample.kind) ? sample.first_band : 0};
    for (size_t i = sample.is_copy ? marks->count : rank_of_face(marks, key); i < marks->count;
         i++) {
        const marked_face *mark = &marks->items[i];
        if (mark->key.kind != key.kind || mark->key.index != key.index ||
            mark->key.band >= key.band + SAMPLE_BANDS)
            break;
        if (mark->columns >> sample.slot & 1)
            sample.bands &= has_bands(key.kind) ? ~(1U << (mark->key.band - key.band)) : 0;
    }
    return !sample.bands || vec_push(&job->chunk->samples, sample);
}

static fact_sample placed(fact_sample sample, sample_shape shape, cm_vertex at, double low,
                          double high)
{
    sample.shape = (uint8_t)shape;
    sample.x = at.x, sample.z = at.z;
    sample.low = low, sample.high = high;
    sample.bands = 1;
    return sample;
}

static cm_vertex centre_of(cm_column at)
{
    return (cm_vertex){at.x + 0.5, at.z + 0.5};
}

static cm_vertex middle_of(const clipped_line *line)
{
    cm_line ends = line_ends(line);
    return (cm_vertex){(ends.from.x + ends.to.x) / 2, (ends.from.z + ends.to.z) / 2};
}

/* ---- Upright faces ---- */

/* How high a layer of the column in front hides a side from `y` up; `y` if none does. One of the
 * same material makes no face. */
static double hidden_up_to(const cm_map *map, stack front, const fact_sample *sample, double y)
{
    int back = side_opposite(sample->side);
    layer_range near = stack_layers_between(front, y, y);
    for (int32_t i = near.first; i < near.end; i++) {
        const cm_layer *layer = &front.layers[i];
        if (face_side(layer->bottom, back) < y && y < face_side(layer->top, back) &&
            (is_opaque(map, layer) || (sample->kind == FACT_SIDE && layer->type == sample->type)))
            return face_side(layer->top, back);
    }
    return y;
}

/* A ray that ends on a side does not pass through a piece that lies along it. */
static bool add_unless_panelled(const sampler *job, fact_sample sample)
{
    cm_column at = column_of(job, &sample);
    fixed_point point = snap_to_grid((cm_vertex){sample.x, sample.z});
    for (pieces near = pieces_touching(job->map, (cm_region){at.x, at.z, 1, 1}, SOLID_PIECES);
         sample.bands && next_piece(&near);) {
        const piece *found = &near.found;
        if (!(piece_effects(found) & STOPS_RAY) || !line_on_side(&found->line) ||
            !line_meets_box(&found->line, (fixed_box){point, point}))
            continue;
        for (uint32_t left = sample.bands; left; left &= left - 1) {
            double y = band_middle(&sample, sample.first_band + lowest_bit(left));
            if (found->bottom <= y && y <= found->top)
                sample.bands &= ~(left & -left);
        }
    }
    return add(job, sample);
}

/* `front` is the column before a side of a solid, or NULL for a piece. */
static bool add_bands(const sampler *job, fact_sample sample, const stack *front)
{
    for (int32_t band = band_of(sample.low); band * BAND_HEIGHT < sample.high;) {
        sample.first_band = band;
        sample.bands = 0;
        for (; band < sample.first_band + SAMPLE_BANDS && band * BAND_HEIGHT < sample.high;
             band++) {
            double y = band_middle(&sample, band),
                   hidden = front ? hidden_up_to(job->map, *front, &sample, y) : y;
            if (hidden > y)
                band = MAX(band, band_of(hidden) - 1);
            else
                sample.bands |= 1U << (band - sample.first_band);
        }
        if (sample.bands && !(front ? add_unless_panelled : add)(job, sample))
            return false;
    }
    return true;
}

static bool add_side(const sampler *job, fact_sample sample, sample_shape shape, int side,
                     double low, double high)
{
    cm_column at = column_of(job, &sample), next = {at.x + side_dx(side), at.z + side_dz(side)};
    stack front = map_column(job->map, next.x, next.z);
    sample = placed(sample, shape,
                    (cm_vertex){(at.x + next.x + 1) / 2.0, (at.z + next.z + 1) / 2.0}, low, high);
    sample.side = (uint8_t)side;
    return high <= low || !map_contains(job->map, next.x, next.z) || add_bands(job, sample, &front);
}

/* ---- Floors ---- */

/* For a surface at `y`: up to the eye of the map's walker or, if there is no room for that, halfway
 * up the room that there is. A bed that can be waded is seen with its water. */
static fact_sample on_floor(const cm_map *map, fact_sample sample, cm_column at, double y)
{
    const cm_walker *walker = cm_map_walker(map);
    stack stack = map_column(map, at.x, at.z);
    size_t above = (size_t)stack_layers_between(stack, y, y).first;
    while (above < stack.count && face_centre(stack.layers[above].top) <= y)
        above++;
    if (above < stack.count && gap_ceiling(stack, above) <= y &&
        !is_opaque(map, &stack.layers[above]) &&
        feet_on(map, walker, &stack.layers[above]) == stack.layers[above].bottom)
        y = gap_floor(stack, ++above);
    double ceiling = MAX(gap_ceiling(stack, above), y), feet = y;
    if (above && gap_floor(stack, above) == y)
        feet = feet_height(map, walker, &stack.layers[above - 1]);
    return placed(sample, SAMPLE_FLOOR, centre_of(at), feet,
                  ceiling - y >= walker->height - SLACK ? feet + walker->eye : (y + ceiling) / 2);
}

static bool add_floor(const sampler *job, fact_sample sample, double y)
{
    return add(job, on_floor(job->map, sample, column_of(job, &sample), y));
}

/* Where a piece parts a column, the floor's centre may be behind it. `floor` is the centre's
 * sample.
 */
static bool add_beside_pieces(const sampler *job, fact_sample floor, int most)
{
    cm_column at = column_of(job, &floor);
    double low = floor.low;
    for (pieces near = pieces_kept_in(job->map, (cm_region){at.x, at.z, 1, 1}, SOLID_PIECES);
         most && next_piece(&near);) {
        if (line_on_side(&near.found.line) || !piece_overlaps(&near.found, low, floor.high))
            continue;
        cm_vertex middle = middle_of(&near.found.line);
        floor.shape = SAMPLE_POINT;
        floor.x = middle.x, floor.z = middle.z;
        most--;
        if (!add(job, floor))
            return false;
    }
    return true;
}

static bool add_floor_in_part(const sampler *job, fact_sample sample, double y)
{
    return add_beside_pieces(job, on_floor(job->map, sample, column_of(job, &sample), y),
                             CM_MAX_PIECES);
}

/* ---- Pieces ---- */

/* So a floor is never known without the walls that part it, up to the height of an eye. */
static bool add_with_floors(const sampler *job, fact_sample sample, const piece *piece)
{
    cm_column at = column_of(job, &sample);
    stack stack = map_column(job->map, at.x, at.z);
    for (size_t gap = 1; gap <= stack.count; gap++) {
        fact_sample floor = on_floor(job->map, sample, at, gap_floor(stack, gap));
        if (gap_ceiling(stack, gap) <= gap_floor(stack, gap) ||
            !piece_overlaps(piece, floor.low, floor.high))
            continue;
        floor.first_band = band_of(MAX(floor.low, piece->bottom));
        int32_t count = (int32_t)ceil(MIN(floor.high, piece->top) / BAND_HEIGHT) - floor.first_band;
        floor.bands = UINT32_MAX >> (SAMPLE_BANDS - MIN(count, SAMPLE_BANDS));
        if (!add(job, floor) || !add_beside_pieces(job, floor, MOST_NEIGHBOURS))
            return false;
    }
    return true;
}

static bool add_piece(const sampler *job, fact_sample sample, const piece *piece)
{
    bool on_side = line_on_side(&piece->line), has_fronts = on_side && sample.kind == FACT_PIECE;
    sample = placed(sample, has_fronts ? SAMPLE_SIDE : SAMPLE_UPRIGHT, middle_of(&piece->line),
                    piece->bottom, piece->top);
    sample.side = piece->line.from.x == piece->line.to.x ? CM_EAST : CM_NORTH;
    if (!add_bands(job, sample, NULL) || (!on_side && !add_with_floors(job, sample, piece)))
        return false;
    sample.side = (uint8_t)side_opposite(sample.side);
    return !has_fronts || add_bands(job, sample, NULL);
}

/* ---- The terrain ---- */

static fact_sample of_layer(fact_kind kind, cm_surface at, const cm_layer *layer)
{
    return (fact_sample){.index = at.layer,
                         .kind = (uint8_t)kind,
                         .slot = (uint8_t)chunk_slot(at.x, at.z),
                         .type = layer->type,
                         .integrity = layer->integrity};
}

fact_sample floor_sample(const cm_map *seen, cm_surface at)
{
    const cm_layer *layer = cm_map_layer(seen, at);
    return on_floor(seen, of_layer(FACT_TOP, at, layer), (cm_column){at.x, at.z},
                    face_centre(layer->top));
}

/* That of a clear fluid tells its depth, and is seen with its bed. */
static bool add_underside(const sampler *job, fact_sample sample, const cm_layer *layer)
{
    double y = face_centre(layer->bottom);
    return !is_solid(job->map, layer) && !is_opaque(job->map, layer)
               ? add_floor(job, sample, y)
               : add(job, placed(sample, SAMPLE_CENTRE, centre_of(column_of(job, &sample)), y, y));
}

/* The height up to which a column is opaque all the way, at one side. */
static double solid_up_to(const cm_map *map, stack stack, int side)
{
    double y = 0;
    for (size_t i = 0; i < stack.count && face_side(stack.layers[i].bottom, side) == y &&
                       is_opaque(map, &stack.layers[i]);
         i++)
        y = face_side(stack.layers[i].top, side);
    return y;
}

static bool add_sides_of_column(const sampler *job, cm_column at, stack stack)
{
    for (int side = 0; side < 4; side++) {
        double buried =
            solid_up_to(job->map, map_column(job->map, at.x + side_dx(side), at.z + side_dz(side)),
                        side_opposite(side));
        for (size_t i = stack.count; i-- && face_side(stack.layers[i].top, side) > buried;) {
            const cm_layer *layer = &stack.layers[i];
            if (!add_side(job, of_layer(FACT_SIDE, (cm_surface){at.x, at.z, (int32_t)i}, layer),
                          SAMPLE_SIDE, side, face_side(layer->bottom, side),
                          face_side(layer->top, side)))
                return false;
        }
    }
    return true;
}

static bool add_column(const sampler *job, cm_column at)
{
    const cm_map *map = job->map;
    stack stack = map_column(map, at.x, at.z);
    bool fine = !stack.count || add_sides_of_column(job, at, stack);
    for (size_t i = 0; fine && i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i], *above = stack_above(stack, i);
        cm_surface surface = {at.x, at.z, (int32_t)i};
        bool is_seated = faces_equal(layer->bottom, i ? layer[-1].top : height_zero) &&
                         (!i || is_opaque(map, layer - 1));
        if (!is_seated || (!is_solid(map, layer) && !is_opaque(map, layer)))
            fine = add_underside(job, of_layer(FACT_UNDERSIDE, surface, layer), layer);
        if (above && faces_equal(above->bottom, layer->top) && is_opaque(map, above))
            continue;
        fine = fine && add(job, floor_sample(map, surface)) &&
               (!map_has_pieces(map) ||
                add_floor_in_part(job, of_layer(FACT_TOP_IN_PART, surface, layer),
                                  face_centre(layer->top)));
    }
    return fine;
}

static bool add_terrain(const sampler *job)
{
    cm_region square = job->chunk->square;
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++)
        if (!add_column(job, slot_column(square, slot)))
            return false;
    for (pieces near = pieces_kept_in(job->map, square, PANEL_PIECES); next_piece(&near);) {
        fact_sample sample = {.index = (int32_t)near.index - 1,
                              .kind = FACT_PIECE,
                              .slot = (uint8_t)chunk_slot(near.found.home.x, near.found.home.z)};
        if (!add_piece(job, sample, &near.found))
            return false;
    }
    return true;
}

/* ---- Facts that are copies ---- */

static bool add_door(const sampler *job, fact_sample sample, const cm_aperture *door)
{
    cm_column at = column_of(job, &sample);
    double top = door->y + door->height;
    bool fine = true;
    for (int side = 0; fine && side < 4 && !line_is_given(door->line); side++)
        fine = add_side(job, sample, SAMPLE_UPRIGHT, side, door->y, top);
    if (!line_is_given(door->line))
        return fine;
    for (line_parts walk = parts_of(aperture_line(door), (cm_region){at.x, at.z, 1, 1});
         fine && next_line_part(&walk);)
        fine = add_piece(job, sample, &(piece){walk.part, (float)door->y, .top = (float)top});
    return fine;
}

/* A closed door that fills its columns is seen to stand on something. */
static bool add_sills(const sampler *job, const fact *door)
{
    for (uint64_t left = column_bits(door->columns); left;) {
        cm_column at = take_column(job->chunk->square, &left);
        cm_surface sill = {at.x, at.z,
                           stack_nearest(map_column(job->map, at.x, at.z), door->door.y)};
        const cm_layer *layer = cm_map_layer(job->map, sill);
        if (layer && fabs(face_centre(layer->top) - door->door.y) <= BAND_HEIGHT &&
            !add_door(job, of_layer(FACT_TOP_IN_PART, sill, layer), &door->door))
            return false;
    }
    return true;
}

/* It is seen with any floor that it holds or, if it dims sight and is not over a void, from
 * outside. */
static bool add_zone(const sampler *job, fact_sample sample, const cm_zone *zone)
{
    cm_column at = column_of(job, &sample);
    stack stack = map_column(job->map, at.x, at.z);
    for (size_t i = 0; i < stack.count; i++) {
        double y = gap_floor(stack, i + 1);
        if (y >= zone->bottom - SLACK && y < zone->top && gap_ceiling(stack, i + 1) > y &&
            !add_floor(job, sample, y))
            return false;
    }
    return zone->opacity <= 0 || (!stack.count && !sample.is_false) ||
           add(job, placed(sample, SAMPLE_BOX, centre_of(at), zone->bottom, zone->top));
}

static bool add_false_terrain(const sampler *job, fact_sample sample, const fact *copy)
{
    if (copy->kind == FACT_PIECE) {
        piece part = piece_from_stored(job->map, &copy->piece, column_of(job, &sample));
        return !part.material || add_piece(job, sample, &part);
    }
    cm_layer part = layer_of_part(&copy->layer);
    sample.type = part.type;
    if (copy->kind == FACT_UNDERSIDE)
        return !material_of(job->map, &part) || add_underside(job, sample, &part);
    if (is_top(copy->kind))
        return add_floor(job, sample, face_centre(part.top)) &&
               add_floor_in_part(job, sample, face_centre(part.top));
    bool fine = true;
    for (int side = 0; fine && side < 4; side++)
        fine = add_side(job, sample, SAMPLE_SIDE, side, face_side(part.bottom, side),
                        face_side(part.top, side));
    return fine;
}

static bool add_copy_in_column(const sampler *job, fact_sample sample, const fact *copy)
{
    cm_vertex centre = centre_of(column_of(job, &sample));
    const cm_aperture *door = &copy->door;
    const cm_point *light = &copy->light.at;
    switch (copy->kind) {
    case FACT_DOOR:
        return add_door(job, sample, door);
    case FACT_LOCK:
        return add(job, placed(sample, SAMPLE_TOUCH, centre, door->y, door->y + door->height));
    case FACT_ZONE:
        return add_zone(job, sample, &copy->zone);
    case FACT_FLAME:
        return add(job, placed(sample, SAMPLE_POINT, centre, copy->y + GLOW_HEIGHT,
                               copy->y + GLOW_HEIGHT));
    case FACT_LIGHT:
        return add(
            job, placed(sample, SAMPLE_POINT, (cm_vertex){light->x, light->z}, light->y, light->y));
    default:
        return copy->kind < MARKED_KINDS ? add_false_terrain(job, sample, copy)
                                         : add_floor(job, sample, copy->y);
    }
}

/* Those of one memory's facts that another lacks. */
static bool add_copies(const sampler *job, const chunk_memory *some, const chunk_memory *other,
                       bool are_false)
{
    chunk_samples *chunk = job->chunk;
    for (const kept_fact *kept = some->copies.items; kept != vec_end(&some->copies); kept++) {
        uint64_t columns = column_bits(kept->fact.columns) & ~columns_kept(other, kept);
        fact_sample sample = {.index = (int32_t)chunk->facts.count,
                              .kind = (uint8_t)kept->fact.kind,
                              .is_copy = true,
                              .is_false = are_false};
        if (!columns)
            continue;
        const fact *copy = form_copy_to_arena(&chunk->arena, &fact_forms[sample.kind], &kept->fact);
        if (!copy || !vec_push(&chunk->facts, copy))
            return false;
        for (; columns; columns &= columns - 1) {
            sample.slot = (uint8_t)lowest_bit64(columns);
            if (!add_copy_in_column(job, sample, copy))
                return false;
        }
    }
    return true;
}

static bool keep_in(void *memory, const fact *found)
{
    return keep_fact(memory, found, column_bits(found->columns));
}

static bool add_records(const sampler *job, const cm_map *world, const char *team)
{
    chunk_memory now = {.square = job->chunk->square};
    bool fine = visit_record_facts(world, job->map, &team, now.square, keep_in, &now) &&
                add_copies(job, &now, job->memory, false) &&
                add_copies(job, job->memory, &now, true);
    for (const kept_fact *kept = now.copies.items; fine && kept != vec_end(&now.copies); kept++)
        if (kept->fact.kind == FACT_DOOR && kept->fact.door.closed &&
            !line_is_given(kept->fact.door.line))
            fine = add_sills(job, &kept->fact);
    memory_free(&now);
    return fine;
}

cm_status list_samples(const cm_map *world, const char *team, const chunk_memory *memory,
                       chunk_samples *chunk, cm_error *error)
{
    appearance seen;
    chunk->samples.count = chunk->facts.count = 0;
    arena_free(&chunk->arena);
    TRY(appearance_of(world, chunk->square, &seen, error));
    sampler job = {seen.map, memory, chunk};
    bool fine = add_terrain(&job) && add_records(&job, world, team);
    cm_map_free(seen.copy);
    return fine ? CM_OK : fail_memory(error);
}

void samples_free(chunk_samples *chunk)
{
    cm_free(chunk->samples.items);
    cm_free((void *)chunk->facts.items);
    arena_free(&chunk->arena);
}
