#include "view/strokes.h"
#include "map/fixtures.h"
#include "map/level_cut.h"
#include "map/opening_kind.h"
#include "view/classify_column.h"

#include <math.h>

/* In metres above the floor. */
#define LEAST_FENCE 0.3 /* less is a kerb or a threshold */
#define HIGHEST_LINTEL 2.75

static const cm_walker person = DEFAULT_WALKER;

static const struct stroke_style {
    const char *name;
    char letter;
    uint32_t background; /* or NO_COLOUR for the material's own */
} styles[STROKE_KINDS] = {
    [STROKE_SECRET_DOOR] = {"secret door", '$', 0x5A2A8C},
    [STROKE_LOCKED_DOOR] = {"locked door", 'L', 0xA01818},
    [STROKE_CLOSED_DOOR] = {"closed door", 'D', 0xE08A28},
    [STROKE_GLAZED_WINDOW] = {"glazed window", 'W', 0xA8DCF0},
    [STROKE_OPEN_WINDOW] = {"open window", 'w', 0xE0F2F8},
    [STROKE_OPEN_DOOR] = {"open door", 'd', 0xFFD24A},
    [STROKE_DOORWAY] = {"doorway", 'n', 0xFFD24A},
    [STROKE_WALL] = {"thin wall", '|', NO_COLOUR},
    [STROKE_RAILINGS] = {"railings", 'x', NO_COLOUR},
    [STROKE_BREACH] = {"breach", '%', 0xF0B8A0},
    [STROKE_LOW_WALL] = {"low fence", 'o', NO_COLOUR},
};

/* ---- What a piece is ---- */

static stroke_kind material_stroke(const cm_material *material)
{
    if (material_glazes(material))
        return STROKE_GLAZED_WINDOW;
    return material->porous || !material_encloses(material) ? STROKE_RAILINGS : STROKE_WALL;
}

static stroke_kind opening_stroke(const cm_map *map, const cm_aperture *door, clipped_line stretch)
{
    static const stroke_kind strokes[] = {[OPENING_CLOSED_DOOR] = STROKE_CLOSED_DOOR,
                                          [OPENING_BREACH] = STROKE_BREACH,
                                          [OPENING_GLAZED_WINDOW] = STROKE_GLAZED_WINDOW,
                                          [OPENING_OPEN_DOOR] = STROKE_OPEN_DOOR,
                                          [OPENING_DOORWAY] = STROKE_DOORWAY,
                                          [OPENING_WINDOW] = STROKE_OPEN_WINDOW};
    if (door->closed && (door->secret || door->locked))
        return door->secret ? STROKE_SECRET_DOOR : STROKE_LOCKED_DOOR;
    return strokes[classify_opening_along(map, door, stretch)];
}

stroke_kind aperture_stroke(const cm_map *map, const cm_aperture *door)
{
    return opening_stroke(map, door, aperture_line(door));
}

static bool holds_middle(const piece *piece)
{
    clipped_line line = aperture_line(piece->door);
    cm_line whole = line_ends(&line), part = line_ends(&piece->line);
    double x = (whole.from.x + whole.to.x) / 2, z = (whole.from.z + whole.to.z) / 2;
    return (x - part.from.x) * (x - part.to.x) + (z - part.from.z) * (z - part.to.z) <= SLACK;
}

stroke stroke_of(const cm_map *map, const piece *piece)
{
    return (stroke){line_ends(&piece->line),
                    piece->door ? opening_stroke(map, piece->door, piece->line)
                                : material_stroke(piece->material),
                    piece->material, piece->door && holds_middle(piece)};
}

/* ---- Which of them show ---- */

/* The floor from which a plan judges a piece: the higher ground beside it, or a deck that it
 * stands on. */
static double floor_of(const cm_map *map, const piece *piece)
{
    cm_region beside = columns_beside(map, &piece->line);
    double level = -INFINITY;
    for (store_cursor at = cursor_over(&map->store, beside); cursor_next(&at);)
        level = fmax(level, ground_floor_level(map, at.x, at.z));
    if (!isfinite(level))
        return piece->bottom;
    for (store_cursor at = cursor_over(&map->store, beside); cursor_next(&at);) {
        double top = top_height(plan_column(map, at.x, at.z), -INFINITY);
        if (piece->bottom > level + KNEE_HEIGHT && fabs(piece->bottom - top) <= KNEE_HEIGHT &&
            classify_in_detail(map, at.x, at.z).feature == FEATURE_DECK)
            return top;
    }
    return level;
}

/* A plan cuts at eye height, and looks down. False if the piece is out of its sight. */
static bool plan_stroke(const cm_map *map, const piece *piece, stroke *drawn)
{
    double level = floor_of(map, piece), cut = level + person.eye;
    if (piece->top <= level + LEAST_FENCE ||
        piece->bottom > (piece->door ? cut : level + HIGHEST_LINTEL))
        return false;
    *drawn = stroke_of(map, piece);
    if (piece->bottom > cut && drawn->kind != STROKE_WALL) /* such as a banister upstairs */
        return false;
    if (piece->bottom > cut)
        drawn->kind = STROKE_LINTEL;
    else if (piece->top <= cut && !piece->door)
        drawn->kind = STROKE_LOW_WALL;
    return true;
}

static bool slice_stroke(const cm_map *map, const piece *piece, double y, stroke *drawn)
{
    if (y < piece->bottom || y >= piece->top)
        return false;
    *drawn = stroke_of(map, piece);
    return true;
}

bool list_strokes(const cm_map *map, cm_region region, double y, stroke_list *strokes)
{
    stroke drawn;
    for (pieces near = pieces_touching(map, region, SOLID_PIECES | OPEN_DOOR_PIECES);
         next_piece_in(&near);)
        if ((isnan(y) ? plan_stroke(map, &near.found, &drawn)
                      : slice_stroke(map, &near.found, y, &drawn)) &&
            !vec_push(strokes, drawn))
            return false;
    return true;
}

/* ---- Tiles and words ---- */

text_tile stroke_tile(stroke_kind kind, const cm_material *material, char direction)
{
    const struct stroke_style *style = &styles[kind];
    uint32_t background = style->background;
    if (background == NO_COLOUR) /* a wall must stand out from a floor of its own material */
        background = colour_shade(material->colour, kind == STROKE_LOW_WALL ? -0.15 : -0.5);
    text_tile tile = tile_on((char[]){style->letter, '\0'}, background, 0.8);
    if (kind == STROKE_WALL)
        tile.text[0] = direction;
    return tile;
}

void stroke_note(stroke_usage *usage, stroke_kind kind, const cm_material *material)
{
    usage->kinds[kind] = true;
    if (styles[kind].background == NO_COLOUR)
        usage->materials[kind].used[material->type] = true;
}

static void explain_stroke(const stroke_usage *usage, stroke_kind kind, const cm_map *map,
                           console *console)
{
    char detail[LONGEST_PHRASE] = "";
    const cm_material *first = material_set_names(&usage->materials[kind], map, detail);
    text_tile tile = stroke_tile(kind, first, '|');
    console_legend(console, tile, "%s%.255s", styles[kind].name, detail);
}

void strokes_legend(const stroke_usage *usage, const cm_map *map, console *console)
{
    static const stroke_kind order[] = {
        STROKE_WALL,        STROKE_LOW_WALL,    STROKE_RAILINGS,  STROKE_GLAZED_WINDOW,
        STROKE_OPEN_WINDOW, STROKE_DOORWAY,     STROKE_OPEN_DOOR, STROKE_CLOSED_DOOR,
        STROKE_LOCKED_DOOR, STROKE_SECRET_DOOR, STROKE_BREACH};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (usage->kinds[order[i]])
            explain_stroke(usage, order[i], map, console);
}
