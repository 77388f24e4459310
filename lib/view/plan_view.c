/* The plan view: a summary, the land shaded by height with buildings cut open, and a legend. */
#include "base/words.h"
#include "view/awareness.h"
#include "view/captions.h"
#include "view/classify_column.h"
#include "view/grid_print.h"
#include "view/plan_geography.h"
#include "view/plan_overlay.h"
#include "view/views.h"

#include <math.h>
#include <string.h>

/* From the lowest land to the highest. */
static const char *const band_texts[] = {". ", "..", "::", "++", "^^"};
static const char narrow_bands[] = ".,:;\"";
/* Pointing up the stairs, by cm_side. */
static const char *const stair_texts[] = {"/\\", ">>", "\\/", "<<"};
static const char narrow_stairs[] = "^>v<";

enum {
    BANDS = COUNT_OF(band_texts),
    NAMED_DOORWAYS = 2 /* a legend says where they are if there are no more than this */
};

static const struct feature_style {
    const char *name, *text;
    uint32_t background; /* or NO_COLOUR for the material's own, made lighter by `shade` */
    double shade, contrast;
    char narrow;
} styles[FEATURES] = {
    [FEATURE_BUILDING] = {"building", "##", NO_COLOUR, 0, 0.35, '#'},
    [FEATURE_WALL] = {"wall", "##", NO_COLOUR, -0.1, 0.3, '#'},
    [FEATURE_DOORWAY] = {"doorway", "DD", 0xFFD24A, 0, 0.9, 'd'},
    [FEATURE_WINDOW] = {"window", "[]", 0xA8DCF0, 0, 0.6, 'w'},
    [FEATURE_FLOOR] = {"floor", "__", NO_COLOUR, 0.25, 0.15, '_'},
    [FEATURE_STAIRS] = {"stairs up", ">>", NO_COLOUR, -0.1, 0.8, '>'},
    [FEATURE_LOW_WALL] = {"low wall", "oo", NO_COLOUR, 0, 0.4, 'o'},
    [FEATURE_DECK] = {"deck", "==", NO_COLOUR, 0.1, 0.35, '='},
};

/* Where a feature was drawn, for the legend. */
typedef struct feature_usage {
    size_t count;
    tile_slot first[NAMED_DOORWAYS];
    material_set materials;
} feature_usage;

typedef struct plan_view {
    const cm_map *map;
    tile_grid *grid;
    bool cut_open;    /* buildings are */
    bool has_strokes; /* whose joints the land must not look like */
    uint64_t columns, layers, pieces;
    double lowest, highest; /* of the ground; highest is below lowest if there is none */
    int32_t summit_x, summit_z;
    double built_up_to;
    double first_band, band_height;
    bool band_used[BANDS];
    feature_usage seen[FEATURES];
} plan_view;

/* ---- Downsampling ---- */

/* A tile of open country that stands for many columns chooses by a histogram of them. Point
 * sampling would break a river into dots, and show a wood or a lone tree by chance. */
typedef enum land_kind {
    LAND_BARE,
    LAND_FLUID,
    LAND_CANOPY,
    LAND_KINDS
} land_kind;

/* Of one tile. Start from {0}. */
typedef struct tile_histogram {
    uint32_t count[LAND_KINDS];
    tile_slot best[LAND_KINDS]; /* the column of each kind that is nearest to the middle */
    float lowest_fluid, highest_fluid;
} tile_histogram;

/* `all` has a histogram for each slot. Paving counts as bare land. */
static void downsample_add(tile_histogram *all, const plan_view *plan, const store_cursor *at,
                           column_class found)
{
    ASSERT(found.feature != FEATURE_BUILDING);
    const tile_grid *grid = plan->grid;
    tile_histogram *histogram = &all[tile_grid_at(grid, at->x, at->z) - grid->slots];
    land_kind kind = found.feature != FEATURE_LAND_COVER ? LAND_BARE
                     : is_solid(plan->map, found.layer)  ? LAND_CANOPY
                                                         : LAND_FLUID;
    histogram->count[kind]++;
    slot_offer(&histogram->best[kind], grid, at->x, at->z, 1);
    if (kind != LAND_FLUID)
        return;
    float level = found.layer->top[0];
    histogram->lowest_fluid =
        histogram->count[kind] > 1 ? MIN(histogram->lowest_fluid, level) : level;
    histogram->highest_fluid = MAX(histogram->highest_fluid, level);
}

static uint64_t dry_columns(const tile_histogram *histogram)
{
    return (uint64_t)histogram->count[LAND_BARE] + histogram->count[LAND_CANOPY];
}

static bool is_open_water(const tile_histogram *histogram)
{
    return histogram->count[LAND_FLUID] > dry_columns(histogram);
}

/* Enough fluid to run across the tile, and not merely the edge of open water beside it. */
static bool has_river(const tile_histogram *all, const tile_grid *grid, int32_t east, int32_t south)
{
    const tile_histogram *here = &all[south * grid->across + east];
    if (here->count[LAND_FLUID] < (uint32_t)grid->scale)
        return false;
    for (int32_t z = MAX(south - 1, 0); z <= MIN(south + 1, grid->down - 1); z++)
        for (int32_t x = MAX(east - 1, 0); x <= MIN(east + 1, grid->across - 1); x++) {
            const tile_histogram *next = &all[z * grid->across + x];
            if (is_open_water(next) && here->highest_fluid <= next->lowest_fluid)
                return false;
        }
    return true;
}

static bool is_wooded(const tile_histogram *histogram)
{
    return 4 * (uint64_t)histogram->count[LAND_CANOPY] > dry_columns(histogram);
}

/* Gives a column to each slot that has none. */
static void downsample_choose(const tile_histogram *all, tile_grid *grid)
{
    for (int32_t i = 0; i < grid->across * grid->down; i++) {
        bool wet =
            is_open_water(&all[i]) || has_river(all, grid, i % grid->across, i / grid->across);
        land_kind kind = wet ? LAND_FLUID : is_wooded(&all[i]) ? LAND_CANOPY : LAND_BARE;
        if (!grid->slots[i].priority && all[i].count[kind])
            grid->slots[i] = all[i].best[kind];
    }
}

/* ---- Measuring ---- */

static void measure_column(plan_view *plan, const store_cursor *at, column_class found)
{
    plan->columns++;
    plan->layers += at->stack.count;
    if (found.feature == FEATURE_BUILDING || found.feature == FEATURE_FLOOR)
        plan->built_up_to = fmax(plan->built_up_to, face_highest(found.layer->top));
    const cm_layer *land =
        found.feature == FEATURE_LAND ? found.layer : sheltered_land(plan->map, at->stack);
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

/* Walls outrank what is between them, so that none has a false gap. */
static int built_rank(const plan_view *plan, const store_cursor *at)
{
    if (plan->grid->scale == 1 || !plan->cut_open)
        return 2;
    plan_feature feature = classify_in_detail(plan->map, at->x, at->z).feature;
    if (feature == FEATURE_DOORWAY && plan->grid->scale == 2)
        return 5;
    return feature == FEATURE_WALL                                   ? 4
           : feature == FEATURE_DOORWAY || feature == FEATURE_WINDOW ? 3
                                                                     : 2;
}

static void measure_panels(plan_view *plan)
{
    cm_region region = plan->grid->region;
    for (pieces near = pieces_touching(plan->map, region, PANEL_PIECES); next_piece_in(&near);) {
        plan->pieces++;
        plan->built_up_to = fmax(plan->built_up_to, near.found.top);
    }
}

/* What is built outranks the land, so that a lone house shows on a map of any size. Paving does
 * not where the map has roads to draw, which it would blur. False without memory. */
static bool measure(plan_view *plan)
{
    bool scaled = plan->grid->scale > 1, has_roads = cm_map_road(plan->map, 0);
    bool is_copy = is_team_map(plan->map);
    tile_histogram *histograms =
        scaled ? cm_calloc(tile_grid_size(plan->grid), sizeof *histograms) : NULL;
    if (scaled && !histograms)
        return false;
    for (store_cursor at = cursor_over(&plan->map->store, plan->grid->region); cursor_next(&at);) {
        store_cursor shown = at;
        if (is_copy && !(shown.stack = plan_column(plan->map, at.x, at.z)).count)
            continue;
        column_class found = scaled || is_copy ? classify_from_afar(plan->map, at.x, at.z)
                                               : classify_from_above(plan->map, at.stack);
        bool building = found.feature == FEATURE_BUILDING;
        if (!scaled || building || (found.feature == FEATURE_FLOOR && !has_roads))
            tile_grid_offer(plan->grid, at.x, at.z, building ? built_rank(plan, &at) : 1);
        else
            downsample_add(histograms, plan, &at, found);
        measure_column(plan, &shown, found);
    }
    if (scaled)
        downsample_choose(histograms, plan->grid);
    cm_free(histograms);
    measure_panels(plan);
    return true;
}

/* ---- Tiles ---- */

static void choose_bands(plan_view *plan)
{
    if (plan->highest < plan->lowest)
        return;
    /* Bands begin and end on tenths of a metre. */
    plan->first_band = floor(plan->lowest * 10) / 10;
    plan->band_height = fmax(ceil((plan->highest - plan->first_band) * 10 / BANDS), 2) / 10;
}

static size_t band_of(const plan_view *plan, double height)
{
    double band = (height - plan->first_band) / plan->band_height;
    return (size_t)fmin(fmax(band, 0), BANDS - 1);
}

static text_tile band_tile(const plan_view *plan, size_t band, uint32_t colour, double light)
{
    const char *text = plan->has_strokes && *band_texts[band] == '+' ? ";;" : band_texts[band];
    if (!band && is_team_map(plan->map)) /* one character would pass for remembered */
        text = ",,";
    return with_narrow(tile_on(text, colour_shade(colour, light), 0.35), narrow_bands[band]);
}

/* Lighter with height, and on slopes that face a sun in the north-west. */
static text_tile land_tile(plan_view *plan, column_class land)
{
    const float *face = land.layer->top;
    double height = face_centre(face);
    size_t band = band_of(plan, height);
    plan->band_used[band] = true;
    double altitude = fmin(fmax((height - plan->first_band) / (BANDS * plan->band_height), 0), 1);
    double facing = ((double)face[CM_SE] - face[CM_NW]) / plan->map->rules->cell;
    double light = 0.3 * altitude - 0.1 + 0.4 * fmin(fmax(facing, -1), 0.6);
    return band_tile(plan, band, material_of(plan->map, land.layer)->colour,
                     land.sheltered ? light - 0.3 : light);
}

static text_tile built_tile(const plan_view *plan, column_class found)
{
    const struct feature_style *style = &styles[found.feature];
    const char *text = found.feature == FEATURE_STAIRS ? stair_texts[found.uphill] : style->text;
    uint32_t own = colour_shade(material_of(plan->map, found.layer)->colour, style->shade);
    text_tile tile =
        tile_on(text, style->background == NO_COLOUR ? own : style->background, style->contrast);
    if (found.feature == FEATURE_STAIRS)
        return with_narrow(tile, narrow_stairs[found.uphill]);
    return with_narrow(tile, style->narrow);
}

/* Whole woods would hide the lie of the land, so from afar they leave it half of the tile. */
static text_tile cover_tile(plan_view *plan, const tile_slot *slot, column_class cover)
{
    text_tile tile = material_tile(material_of(plan->map, cover.layer));
    const cm_layer *ground = natural_ground(plan->map, plan_column(plan->map, slot->x, slot->z));
    if (plan->grid->scale > 1 && ground && is_solid(plan->map, cover.layer))
        tile.text[1] = land_tile(plan, (column_class){.layer = ground}).text[1];
    return tile;
}

static void draw_slot(plan_view *plan, tile_slot *slot)
{
    const cm_map *map = plan->map;
    column_class found = classify_from_afar(map, slot->x, slot->z);
    if (plan->grid->scale == 1 || (plan->cut_open && found.feature == FEATURE_BUILDING))
        found = classify_in_detail(map, slot->x, slot->z);
    if (found.feature == FEATURE_LAND)
        slot->tile = land_tile(plan, found);
    else if (found.feature == FEATURE_LAND_COVER)
        slot->tile = cover_tile(plan, slot, found);
    else
        slot->tile = built_tile(plan, found);
    slot->built = plan->grid->scale == 1 && found.feature >= FEATURE_BUILDING &&
                  found.feature != FEATURE_FLOOR;
    bool ground = found.feature == FEATURE_LAND || found.feature == FEATURE_FLOOR;
    slot->marked = found.feature == FEATURE_BUILDING;
    slot->spread = ground ? SPREAD_GROUND : SPREAD_JOINS;

    feature_usage *seen = &plan->seen[found.feature];
    if (seen->count < COUNT_OF(seen->first))
        seen->first[seen->count] = *slot;
    seen->count++;
    seen->materials.used[found.layer->type] = true;
    if (is_team_map(map) &&
        is_column_remembered(map, slot->x, slot->z, column_opened(map, slot->x, slot->z, INFINITY)))
        slot->tile = remembered_tile(slot->tile, slot->built || slot->marked);
}

/* ---- Words ---- */

static void print_amount(uint64_t count, const char *noun, console *console)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%llu %s%s", (unsigned long long)count, noun, plural(count));
    console_print(console, ",");
    console_wrap(console, text);
}

static void print_size(const plan_view *plan, console *console)
{
    const cm_header *header = &plan->map->header;
    cm_region region = plan->grid->region;
    console_print(console, "%d x %d columns of %s m", header->width, header->height,
                  REAL(plan->map->rules->cell));
    if (!is_team_map(plan->map))
        console_print(console, ", seed %u", header->seed);
    if (region.width != header->width || region.height != header->height)
        console_print(console, "; region %d,%d,%d,%d", region.x, region.z, region.width,
                      region.height);
    console_print(console, ": %llu layer%s", (unsigned long long)plan->layers,
                  plural(plan->layers));
    if (plan->pieces > 0)
        print_amount(plan->pieces, "panel piece", console);
    uint64_t empty = region_area(region) - plan->columns;
    if (empty > 0)
        print_amount(empty, is_team_map(plan->map) ? "unseen column" : "empty column", console);
    console_end_line(console);
}

static void print_heights(const plan_view *plan, console *console)
{
    bool has_land = plan->highest >= plan->lowest;
    if (plan->highest > plan->lowest)
        console_print(console, "Land from %s m up to a summit of %s m at %d,%d",
                      METRES(plan->lowest), METRES(plan->highest), plan->summit_x, plan->summit_z);
    else if (has_land)
        console_print(console, "Level land at %s m", METRES(plan->lowest));
    if (plan->built_up_to > 0)
        console_print(console, "%s up to %s m", has_land ? "; built" : "Built",
                      METRES(plan->built_up_to));
    console_fresh_line(console);
}

static void print_swatch(text_tile tile, const char *text, console *console)
{
    console_make_room(console, 2, 3 + (int32_t)strlen(text));
    console_swatch(console, tile);
    console_print(console, " %s", text);
}

static void print_land(const plan_view *plan, console *console)
{
    const cm_material *const *materials = plan->map->materials;
    uint32_t grass = materials[CM_MATERIAL_GRASS]->colour;
    console_print(console, "Land height (m):");
    for (size_t band = 0; band < BANDS; band++)
        if (plan->band_used[band])
            print_swatch(band_tile(plan, band, grass, 0.06 * (double)band - 0.1),
                         METRES(plan->first_band + (double)band * plan->band_height), console);
    console_end_line(console);
    if (!console->colour) /* nothing else tells one kind of land from another */
        return;
    for (size_t type = 0; type < COUNT_OF(plan->map->materials); type++)
        if (plan->seen[FEATURE_LAND].materials.used[type])
            print_swatch(tile_on("  ", materials[type]->colour, 0), materials[type]->name, console);
    console_end_line(console);
}

static void print_feature(const plan_view *plan, plan_feature feature, console *console)
{
    const feature_usage *seen = &plan->seen[feature];
    char detail[LONGEST_PHRASE] = "";
    if (styles[feature].background == NO_COLOUR)
        (void)material_set_names(&seen->materials, plan->map, detail);
    else if (feature == FEATURE_DOORWAY && seen->count <= NAMED_DOORWAYS)
        for (size_t i = 0; i < seen->count; i++)
            text_append(detail, LONGEST_PHRASE, " %s %d,%d", i ? "and" : "at", seen->first[i].x,
                        seen->first[i].z);
    console_legend(console, seen->first[0].tile, "%s%.255s", styles[feature].name, detail);
}

static void print_legend(const plan_view *plan, console *console)
{
    if (plan->seen[FEATURE_LAND].count > 0)
        print_land(plan, console);
    for (plan_feature feature = FEATURE_BUILDING; feature < FEATURES; feature++)
        if (plan->seen[feature].count > 0)
            print_feature(plan, feature, console);
    material_set_legend(&plan->seen[FEATURE_LAND_COVER].materials, plan->map, console);
}

static void draw_plan(plan_view *plan, const view_scope *scope, const cm_overlay *overlay)
{
    choose_bands(plan);
    for (size_t i = 0; i < tile_grid_size(plan->grid); i++)
        if (plan->grid->slots[i].priority > 0)
            draw_slot(plan, &plan->grid->slots[i]);
    geography_draw(plan->map, plan->grid);
    overlay_draw_areas(overlay, plan->map, plan->grid);
    markers_draw(scope, plan->grid);
    overlay_draw_routes(overlay, plan->grid);
}

static cm_status show_plan(grid_layout *layout, const view_scope *scope, const cm_overlay *overlay,
                           console *console, cm_error *error)
{
    const cm_map *map = scope->map;
    plan_view plan = {map, &layout->grid, .lowest = INFINITY, .highest = -INFINITY,
                      .band_height = 1};
    stroke_usage strokes = {0};
    plan.has_strokes = layout->strokes.count > 0;
    plan.cut_open = scale_shows_rooms(map, layout->grid.scale);
    if (!measure(&plan))
        return fail_memory(error);
    draw_plan(&plan, scope, overlay);

    print_size(&plan, console);
    print_heights(&plan, console);
    TRY(geography_summary(map, scope->region, console, error));
    captions_summary(scope, console);
    captions_fog(map, console);
    TRY(grid_print(layout, map, &strokes, console, error));
    print_legend(&plan, console);
    strokes_legend(&strokes, map, console);
    geography_legend(map, scope->region, console);
    captions_legend(scope, console);
    overlay_legend(overlay, plan.grid, console);
    return CM_OK;
}

cm_status view_plan(const cm_map *map, const cm_view_options *view, console *console,
                    cm_error *error)
{
    view_scope scope = {map, view->region, NAN, .names_towns = true, .coloured = console->colour};
    grid_layout layout;
    TRY(overlay_check(view->overlay, map, error));
    cm_status status = grid_layout_start(&layout, &scope, console->line_width, error);
    if (status == CM_OK)
        status = show_plan(&layout, &scope, view->overlay, console, error);
    grid_layout_free(&layout);
    return status;
}
