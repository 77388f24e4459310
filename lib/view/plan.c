/* The default view: a summary, the land shaded by height with buildings cut open, and a legend. */
#include "view/captions.h"
#include "view/census.h"
#include "view/country.h"
#include "view/overlay.h"
#include "view/sightlines.h"
#include "view/survey.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From the lowest land to the highest. */
static const char *const band_texts[] = {". ", "..", "::", "++", "^^"};
/* Pointing up the stairs, by cm_side. */
static const char *const stair_texts[] = {"/\\", ">>", "\\/", "<<"};

enum {
    BANDS = COUNT_OF(band_texts),
    NAMED_DOORWAYS = 2, /* a legend says where they are if there are no more than this */
    NAMED_MATERIALS = 3
};

static const struct style {
    const char *name, *text;
    uint32_t paper; /* or NO_COLOUR for the material's own, made lighter by `shade` */
    double shade, contrast;
} styles[FEATURES] = {
    [FEATURE_BUILDING] = {"building", "##", NO_COLOUR, 0, 0.35},
    [FEATURE_WALL] = {"wall", "##", NO_COLOUR, -0.1, 0.3},
    [FEATURE_DOORWAY] = {"doorway", "DD", 0xFFD24A, 0, 0.9},
    [FEATURE_WINDOW] = {"window", "[]", 0xA8DCF0, 0, 0.6},
    [FEATURE_FLOOR] = {"floor", "__", NO_COLOUR, 0.25, 0.15},
    [FEATURE_STAIRS] = {"stairs up", ">>", NO_COLOUR, -0.1, 0.8},
    [FEATURE_LOW_WALL] = {"low wall", "oo", NO_COLOUR, 0, 0.4},
    [FEATURE_DECK] = {"deck", "==", NO_COLOUR, 0.1, 0.35},
};

/* Where a feature was drawn, for the legend. */
typedef struct sightings {
    size_t count;
    spot first[NAMED_DOORWAYS];
    palette materials;
} sightings;

typedef struct plan {
    const cm_map *map;
    picture picture;
    uint64_t columns, layers;
    double lowest, highest; /* of the ground; highest is below lowest if there is none */
    int32_t summit_x, summit_z;
    double built_up_to;
    double first_band, band_height;
    bool band_used[BANDS];
    sightings seen[FEATURES];
} plan;

static void measure_column(plan *plan, const walk *at, finding found)
{
    plan->columns++;
    plan->layers += at->stack.count;
    if (found.feature == FEATURE_BUILDING || found.feature == FEATURE_FLOOR)
        plan->built_up_to = fmax(plan->built_up_to, face_highest(found.layer->top));
    const cm_layer *land =
        found.feature == FEATURE_LAND ? found.layer : survey_sheltered_land(plan->map, at->stack);
    if (!land)
        return;
    double height = face_centre(land->top);
    plan->lowest = MIN(plan->lowest, height);
    if (height > plan->highest) {
        plan->highest = height;
        plan->summit_x = at->x;
        plan->summit_z = at->z;
    }
}

/* What is built outranks the land, so that a lone house shows on a map of any size. Paving does
 * not where the map has roads to draw, which it would blur. */
static void offer_column(plan *plan, census *censuses, const walk *at, finding found)
{
    bool built = found.feature == FEATURE_BUILDING || found.feature == FEATURE_FLOOR;
    if (censuses && found.feature == FEATURE_FLOOR && cm_map_road(plan->map, 0))
        census_add(censuses, &plan->picture, plan->map, at, (finding){.feature = FEATURE_LAND});
    else if (censuses && !built)
        census_add(censuses, &plan->picture, plan->map, at, found);
    else
        picture_offer(&plan->picture, at->x, at->z, 1 + (found.feature == FEATURE_BUILDING));
}

/* False without memory. */
static bool measure(plan *plan)
{
    bool scaled = plan->picture.scale > 1;
    census *censuses = scaled ? calloc(picture_size(&plan->picture), sizeof *censuses) : NULL;
    if (scaled && !censuses)
        return false;
    for (walk at = walk_region(&plan->map->store, plan->picture.region); walk_next(&at);) {
        finding found = survey_from_afar(plan->map, at.stack);
        offer_column(plan, censuses, &at, found);
        measure_column(plan, &at, found);
    }
    if (censuses)
        census_choose(censuses, &plan->picture);
    free(censuses);
    return true;
}

static void choose_bands(plan *plan)
{
    if (plan->highest < plan->lowest)
        return;
    /* Bands begin and end on tenths of a metre. */
    plan->first_band = floor(plan->lowest * 10) / 10;
    plan->band_height = fmax(ceil((plan->highest - plan->first_band) * 10 / BANDS), 2) / 10;
}

static size_t band_of(const plan *plan, double height)
{
    double band = (height - plan->first_band) / plan->band_height;
    return (size_t)fmin(fmax(band, 0), BANDS - 1);
}

static tile band_tile(size_t band, uint32_t colour, double light)
{
    return tile_on(band_texts[band], colour_shade(colour, light), 0.35);
}

/* Lighter with height, and on slopes that face a sun in the north-west. */
static tile land_tile(plan *plan, finding land)
{
    const float *face = land.layer->top;
    double height = face_centre(face);
    size_t band = band_of(plan, height);
    plan->band_used[band] = true;
    double altitude = fmin(fmax((height - plan->first_band) / (BANDS * plan->band_height), 0), 1);
    double facing = ((double)face[CM_SE] - face[CM_NW]) / plan->map->rules->cell;
    double light = 0.3 * altitude - 0.1 + 0.4 * fmin(fmax(facing, -1), 0.6);
    return band_tile(band, material_of(plan->map, land.layer)->colour,
                     land.sheltered ? light - 0.3 : light);
}

static tile built_tile(const plan *plan, finding found)
{
    const struct style *style = &styles[found.feature];
    const char *text = found.feature == FEATURE_STAIRS ? stair_texts[found.uphill] : style->text;
    uint32_t own = colour_shade(material_of(plan->map, found.layer)->colour, style->shade);
    return tile_on(text, style->paper == NO_COLOUR ? own : style->paper, style->contrast);
}

/* Whole woods would hide the lie of the land, so from afar they leave it half of the tile. */
static tile cover_tile(plan *plan, const spot *spot, finding cover)
{
    tile tile = material_tile(material_of(plan->map, cover.layer));
    const cm_layer *ground = survey_ground(plan->map, map_column(plan->map, spot->x, spot->z));
    if (plan->picture.scale > 1 && ground && is_solid(plan->map, cover.layer))
        tile.text[1] = land_tile(plan, (finding){.layer = ground}).text[1];
    return tile;
}

static void draw_spot(plan *plan, spot *spot)
{
    const cm_map *map = plan->map;
    finding found = plan->picture.scale == 1
                        ? survey_closely(map, spot->x, spot->z)
                        : survey_from_afar(map, map_column(map, spot->x, spot->z));
    if (found.feature == FEATURE_LAND)
        spot->tile = land_tile(plan, found);
    else if (found.feature == FEATURE_COVER)
        spot->tile = cover_tile(plan, spot, found);
    else
        spot->tile = built_tile(plan, found);
    spot->built = plan->picture.scale == 1 && found.feature >= FEATURE_BUILDING &&
                  found.feature != FEATURE_FLOOR;

    sightings *seen = &plan->seen[found.feature];
    if (seen->count < COUNT_OF(seen->first))
        seen->first[seen->count] = *spot;
    seen->count++;
    seen->materials.used[found.layer->type] = true;
}

static void print_size(const plan *plan, sheet *sheet)
{
    const cm_header *header = &plan->map->header;
    cm_region region = plan->picture.region;
    sheet_print(sheet, "%d x %d columns of %s m, seed %u", header->width, header->height,
                REAL(plan->map->rules->cell), header->seed);
    if (region.width != header->width || region.height != header->height)
        sheet_print(sheet, "; region %d,%d,%d,%d", region.x, region.z, region.width, region.height);
    sheet_print(sheet, ": %llu layer%s", (unsigned long long)plan->layers, plural(plan->layers));
    uint64_t empty = (uint64_t)region.width * (uint64_t)region.height - plan->columns;
    if (empty > 0)
        sheet_print(sheet, ", %llu empty column%s", (unsigned long long)empty, plural(empty));
    sheet_end_line(sheet);
}

static void print_heights(const plan *plan, sheet *sheet)
{
    bool has_land = plan->highest >= plan->lowest;
    if (plan->highest > plan->lowest)
        sheet_print(sheet, "Land from %s m up to a summit of %s m at %d,%d", METRES(plan->lowest),
                    METRES(plan->highest), plan->summit_x, plan->summit_z);
    else if (has_land)
        sheet_print(sheet, "Level land at %s m", METRES(plan->lowest));
    if (plan->built_up_to > 0)
        sheet_print(sheet, "%s up to %s m", has_land ? "; built" : "Built",
                    METRES(plan->built_up_to));
    sheet_fresh_line(sheet);
}

static void print_bands(const plan *plan, sheet *sheet)
{
    uint32_t colour = plan->map->materials[CM_MATERIAL_GRASS]->colour;
    sheet_print(sheet, "Land height (m):");
    for (size_t band = 0; band < BANDS; band++) {
        if (!plan->band_used[band])
            continue;
        number_text from = metres_text(plan->first_band + (double)band * plan->band_height);
        sheet_make_room(sheet, 2, 3 + (int32_t)strlen(from.text));
        sheet_tile(sheet, band_tile(band, colour, 0.06 * (double)band - 0.1));
        sheet_print(sheet, " %s", from.text);
    }
    sheet_end_line(sheet);
}

/* Only colour tells one kind of land from another. */
static void print_land_materials(const plan *plan, sheet *sheet)
{
    for (size_t type = 0; type < COUNT_OF(plan->map->materials); type++)
        if (plan->seen[FEATURE_LAND].materials.used[type]) {
            const cm_material *material = plan->map->materials[type];
            sheet_make_room(sheet, 2, 3 + (int32_t)strlen(material->name));
            sheet_tile(sheet, tile_on("  ", material->colour, 0));
            sheet_print(sheet, " %s", material->name);
        }
    sheet_end_line(sheet);
}

static void append(char *text, size_t size, const char *separator, const char *more)
{
    size_t used = strlen(text);
    (void)snprintf(text + used, size - used, "%s%s", separator, more);
}

static void list_materials(const cm_map *map, const palette *materials, char *text, size_t size)
{
    size_t count = 0;
    for (size_t type = 0; type < COUNT_OF(materials->used) && count <= NAMED_MATERIALS; type++)
        if (materials->used[type]) {
            count++;
            append(text, size, count == 1 ? ": " : ", ",
                   count > NAMED_MATERIALS ? "..." : map->materials[type]->name);
        }
}

static void list_places(const sightings *seen, char *text, size_t size)
{
    for (size_t i = 0; i < seen->count; i++) {
        char place[32];
        (void)snprintf(place, sizeof place, "%d,%d", seen->first[i].x, seen->first[i].z);
        append(text, size, i == 0 ? " at " : " and ", place);
    }
}

static void print_feature(const plan *plan, feature feature, sheet *sheet)
{
    const sightings *seen = &plan->seen[feature];
    char detail[256] = "";
    if (styles[feature].paper == NO_COLOUR)
        list_materials(plan->map, &seen->materials, detail, sizeof detail);
    else if (feature == FEATURE_DOORWAY && seen->count <= NAMED_DOORWAYS)
        list_places(seen, detail, sizeof detail);
    sheet_legend(sheet, seen->first[0].tile, "%s%s", styles[feature].name, detail);
}

static void print_legend(const plan *plan, sheet *sheet)
{
    if (plan->seen[FEATURE_LAND].count > 0)
        print_bands(plan, sheet);
    if (plan->seen[FEATURE_LAND].count > 0 && sheet->colour)
        print_land_materials(plan, sheet);
    for (feature feature = FEATURE_BUILDING; feature < FEATURES; feature++)
        if (plan->seen[feature].count > 0)
            print_feature(plan, feature, sheet);
    palette_print(&plan->seen[FEATURE_COVER].materials, plan->map, sheet);
}

cm_status view_plan(const cm_map *map, const cm_view_options *view, sheet *sheet, cm_error *error)
{
    plan plan = {.map = map, .lowest = INFINITY, .highest = -INFINITY, .band_height = 1};
    TRY(overlay_check(view->overlay, map, error));
    TRY(picture_start(&plan.picture, view->region, sheet->line_width, error));
    if (!measure(&plan)) {
        free(plan.picture.spots);
        return fail_memory(error);
    }
    choose_bands(&plan);
    for (size_t i = 0; i < picture_size(&plan.picture); i++)
        if (plan.picture.spots[i].claim > 0)
            draw_spot(&plan, &plan.picture.spots[i]);
    scope scope = {map, view->region, NAN, .names_towns = true};
    country_draw_roads(map, &plan.picture);
    country_draw_towns(map, &plan.picture);
    sightlines_draw(view->overlay, map, &plan.picture);
    overlay_draw(view->overlay, CM_OVERLAY_RANGE, CM_OVERLAY_RANGE, &plan.picture);
    marks_draw(&scope, &plan.picture);
    overlay_draw(view->overlay, CM_OVERLAY_PROPOSAL, CM_OVERLAY_VIEWER, &plan.picture);

    print_size(&plan, sheet);
    print_heights(&plan, sheet);
    cm_status status = country_summary(map, view->region, sheet, error);
    summary_print(&scope, sheet);
    picture_print(&plan.picture, sheet);
    print_legend(&plan, sheet);
    country_legend(map, view->region, sheet);
    captions_legend(&scope, sheet);
    sightlines_legend(&plan.picture, sheet);
    overlay_legend(view->overlay, &plan.picture, sheet);
    free(plan.picture.spots);
    return status;
}
