#include "view/stroke_raster.h"

#include <math.h>

#define SLANT 0.45 /* the least slope that is drawn as a diagonal */

enum {
    LEVEL = 1,
    UPRIGHT = 2,
    FALLING = 4,
    RISING = 8
};

static unsigned direction_of(cm_line line)
{
    double east = line.to.x - line.from.x, south = line.to.z - line.from.z;
    if (fabs(south) < SLANT * fabs(east))
        return LEVEL;
    if (fabs(east) < SLANT * fabs(south))
        return UPRIGHT;
    return (east < 0) == (south < 0) ? FALLING : RISING;
}

static raster_cell *cell_at(const stroke_raster *raster, int32_t x, int32_t z)
{
    x = MIN(MAX(x, 0), raster->width - 1);
    z = MIN(MAX(z, 0), raster->height - 1);
    return &raster->cells[z * raster->width + x];
}

/* ---- Drawing ---- */

static void touch(stroke_raster *raster, cm_vertex at, const stroke *drawn, stroke_contact contact)
{
    raster_cell *cell = cell_at(raster, (int32_t)at.x, (int32_t)at.z);
    cell->kinds[contact] |= (uint16_t)(1U << drawn->kind);
    cell->arms |= (uint8_t)direction_of(drawn->ends);
    if (drawn->kind == STROKE_WALL) {
        cell->directions[contact] |= (uint8_t)direction_of(drawn->ends);
        if (contact == CONTACT_THROUGH || !cell->directions[CONTACT_THROUGH])
            cell->wall = (uint8_t)drawn->material->type;
    } else if (drawn->kind == STROKE_RAILINGS) {
        cell->railings = (uint8_t)drawn->material->type;
    } else if (drawn->kind == STROKE_LOW_WALL) {
        cell->low = (uint8_t)drawn->material->type;
    }
}

static cm_vertex part_way(cm_line line, double share)
{
    return (cm_vertex){line.from.x + share * (line.to.x - line.from.x),
                       line.from.z + share * (line.to.z - line.from.z)};
}

/* A digital differential analyser: one character in each column or line, whichever are more. */
static void draw_stroke(stroke_raster *raster, const stroke *drawn, cm_line line)
{
    bool eastward = fabs(line.to.x - line.from.x) >= fabs(line.to.z - line.from.z);
    double start = eastward ? line.from.x : line.from.z, end = eastward ? line.to.x : line.to.z;
    bool passes = false;
    for (int32_t i = (int32_t)ceil(MIN(start, end) - 0.5); i + 0.5 <= MAX(start, end); i++) {
        double share = start == end ? 0 : (i + 0.5 - start) / (end - start);
        bool through = share > 0 && share < 1;
        touch(raster, part_way(line, share), drawn, through ? CONTACT_THROUGH : CONTACT_END);
        passes |= through;
    }
    touch(raster, line.from, drawn, CONTACT_NEAR);
    touch(raster, line.to, drawn, CONTACT_NEAR);
    if (!passes && drawn->is_middle) /* no door is too small to show */
        touch(raster, part_way(line, 0.5), drawn, CONTACT_THROUGH);
}

static cm_vertex place_of(const grid_layout *layout, cm_vertex vertex)
{
    return (cm_vertex){axis_position(&layout->x, vertex.x), axis_position(&layout->z, vertex.z)};
}

bool rasterise_strokes(stroke_raster *raster, const grid_layout *layout, const cm_map *map)
{
    *raster = (stroke_raster){map, axis_length(&layout->x), axis_length(&layout->z), NULL};
    if (layout->strokes.count == 0)
        return true;
    raster->cells =
        cm_calloc((size_t)raster->width * (size_t)raster->height, sizeof *raster->cells);
    for (size_t i = 0; raster->cells && i < layout->strokes.count; i++) {
        const stroke *drawn = &layout->strokes.items[i];
        draw_stroke(
            raster, drawn,
            (cm_line){place_of(layout, drawn->ends.from), place_of(layout, drawn->ends.to)});
    }
    return raster->cells != NULL;
}

/* ---- Reading ---- */

/* STROKE_KINDS if nothing shows. */
static stroke_kind kind_shown(unsigned kinds)
{
    stroke_kind kind = 0;
    while (kind < STROKE_KINDS && !(kinds >> kind & 1))
        kind++;
    if (kind == STROKE_LOW_WALL && kinds >> STROKE_LINTEL & 1)
        return STROKE_OPEN_WINDOW;
    return kind == STROKE_LINTEL ? STROKE_DOORWAY : kind;
}

static stroke_kind kind_in(const raster_cell *cell)
{
    stroke_kind through = kind_shown(cell->kinds[CONTACT_THROUGH]);
    if (through < STROKE_KINDS)
        return through;
    return cell->kinds[CONTACT_END] >> STROKE_WALL & 1 ? STROKE_WALL
                                                       : kind_shown(cell->kinds[CONTACT_END]);
}

static bool is_alone(const stroke_raster *raster, int32_t x, int32_t z)
{
    for (int32_t i = 0; i < 9; i++)
        if (kind_in(cell_at(raster, x + i % 3 - 1, z + i / 3 - 1)) < STROKE_KINDS)
            return false;
    return true;
}

/* A curve bends within a character, so only walls that end in it or are square make a joint. */
static char wall_character(const raster_cell *cell)
{
    unsigned through = cell->directions[CONTACT_THROUGH], ends = cell->directions[CONTACT_END];
    unsigned shown = through ? through : ends ? ends : cell->directions[CONTACT_NEAR];
    if ((cell->arms & LEVEL && cell->arms & UPRIGHT) || (shown & RISING && shown & FALLING) ||
        (!through && ends & (ends - 1)))
        return '+';
    return (char)(shown & RISING ? '/' : shown & FALLING ? '\\' : shown & LEVEL ? '-' : '|');
}

bool raster_tile(const stroke_raster *raster, int32_t x, int32_t z, text_tile *tile,
                 stroke_usage *usage)
{
    if (!raster->cells)
        return false;
    const raster_cell *cell = cell_at(raster, x, z);
    stroke_kind kind = kind_in(cell);
    unsigned near = cell->directions[CONTACT_NEAR];
    bool corner = near & LEVEL && near & UPRIGHT;
    if (corner &&
        (kind == STROKE_KINDS || kind == STROKE_GLAZED_WINDOW || kind == STROKE_OPEN_WINDOW))
        kind = STROKE_WALL;
    if (kind == STROKE_KINDS && cell->kinds[CONTACT_NEAR] && is_alone(raster, x, z))
        kind = kind_shown(cell->kinds[CONTACT_NEAR]);
    if (kind == STROKE_KINDS)
        return false;
    const cm_material *material = raster->map->materials[kind == STROKE_WALL       ? cell->wall
                                                         : kind == STROKE_RAILINGS ? cell->railings
                                                                                   : cell->low];
    *tile = stroke_tile(kind, material, wall_character(cell));
    stroke_note(usage, kind, material);
    return true;
}
