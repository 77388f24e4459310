#include "panel_site.h"
#include "check.h"

#include <math.h>

static char text[512];

#define SAY(...) (CHECK(snprintf(text, sizeof text, __VA_ARGS__) < (int)sizeof text), text)

typedef struct site_words {
    char text[120];
} site_words;

cm_vertex site_point(const panel_site *site, double x, double z)
{
    x = site->view & 1 ? SITE_SIDE - x : x;
    z = site->view & 2 ? SITE_SIDE - z : z;
    return site->view & 4 ? (cm_vertex){z, x} : (cm_vertex){x, z};
}

static site_words region_words(const panel_site *site, cm_region region)
{
    cm_vertex a = site_point(site, region.x, region.z),
              b = site_point(site, region.x + region.width, region.z + region.height);
    site_words words;
    (void)snprintf(words.text, sizeof words.text, "region: [%g,%g,%g,%g]", fmin(a.x, b.x),
                   fmin(a.z, b.z), fabs(a.x - b.x), fabs(a.z - b.z));
    return words;
}

static site_words any_region(panel_site *site, int32_t most)
{
    cm_region region;
    region.width = dice_int(&site->d, 1, most);
    region.height = dice_int(&site->d, 1, most);
    region.x = dice_int(&site->d, 0, SITE_SIDE - region.width);
    region.z = dice_int(&site->d, 0, SITE_SIDE - region.height);
    return region_words(site, region);
}

static double any_place(panel_site *site, int32_t grid)
{
    return dice_int(&site->d, 0, SITE_SIDE * grid) / (double)grid;
}

/* Most are along a few sides, so that they meet and stand on each other. */
static site_words any_line(panel_site *site)
{
    int32_t kind = dice_int(&site->d, 0, 5), grid = kind == 5 ? 4 : 1;
    double at[4], side = 2 * dice_int(&site->d, 0, SITE_SIDE / 2) + 1;
    for (int i = 0; i < 4; i++)
        at[i] = any_place(site, grid);
    if (kind < 4)
        at[kind % 2] = at[2 + kind % 2] = side;
    cm_vertex a = site_point(site, at[0], at[1]), b = site_point(site, at[2], at[3]);
    site_words words;
    (void)snprintf(words.text, sizeof words.text, "line: [[%g,%g], [%g,%g]]", a.x, a.z, b.x, b.z);
    return words;
}

static const char *any_stuff(panel_site *site)
{
    return site->materials.items[dice_int(&site->d, 0, (int32_t)site->materials.count - 1)];
}

const char *site_addition(panel_site *site)
{
    const char *type = any_stuff(site);
    int32_t kind = dice_int(&site->d, 0, 5), name = dice_int(&site->d, 0, 30);
    double bottom = dice_int(&site->d, 2, 10) / 2.0, height = dice_int(&site->d, 1, 6) / 2.0;
    if (kind == 0)
        return SAY("{kind: set_layer, replace: true, %s, layer: {type: %s, bottom: %g, top: %g}}",
                   any_region(site, 5).text, type, bottom + 1.5, bottom + 2);
    if (kind < 3)
        return SAY("{kind: set_panel, name: p%d, %s, type: %s, top: %g}", name, any_line(site).text,
                   type, height + 2);
    return SAY("{kind: set_panel, %s, type: %s, bottom: %g, height: %g}", any_line(site).text, type,
               bottom, height);
}

const char *site_harm(panel_site *site)
{
    double x = any_place(site, 4), z = any_place(site, 4),
           y = dice_int(&site->d, 1, 20) / 4.0 + 0.1;
    int32_t few = dice_int(&site->d, 0, 3);
    cm_vertex at = site_point(site, x, z);
    switch (dice_int(&site->d, 0, 6)) {
    case 0:
        return SAY("{kind: remove_layer, %s, surface: %d}", any_region(site, 3).text, few / 2 - 1);
    case 1:
        return SAY("{kind: remove_panel, %s, top: %g}", any_line(site).text, y);
    case 2:
        return SAY("{kind: crater, %s, bottom: %g, top: %g}", any_region(site, 3).text, y - 0.25,
                   y + few);
    case 3:
        return SAY("{kind: apply_damage, %s, amount: 100}", any_line(site).text);
    case 4:
        return SAY("{kind: batch, commits: [{kind: field_event, event: fire, %s, chance: 1, "
                   "duration: 1}, {kind: wait}, {kind: field_event, event: douse}]}",
                   any_region(site, 2).text);
    default:
        return SAY("{kind: apply_damage, at: [%g,%g,%g], radius: %g, amount: 100}", at.x, y, at.z,
                   0.6 + few / 2.0);
    }
}

static void add_ground(panel_site *site, cm_map *map, int32_t x, int32_t z)
{
    cm_vertex middle = site_point(site, x + 0.5, z + 0.5);
    bool sloped = dice_chance(&site->d, 0.4);
    double top[4];
    for (int corner = 0; corner < 4; corner++) {
        cm_vertex at = site_point(site, x + corner_dx(corner), z + corner_dz(corner));
        int turned = at.z > middle.z ? 3 - (at.x > middle.x) : at.x > middle.x;
        top[turned] = sloped ? dice_int(&site->d, 2, 8) / 4.0 : 1;
    }
    if (dice_chance(&site->d, 0.85))
        scene_apply(
            map, "{kind: set_layer, %s, layer: {type: stone, bottom: 0, top: [%g,%g,%g,%g]}}",
            region_words(site, (cm_region){x, z, 1, 1}).text, top[0], top[1], top[2], top[3]);
}

cm_map *site_build(panel_site *site)
{
    cm_map *map = scene_empty(SITE_SIDE, SITE_SIDE);
    cm_error error;
    for (int32_t i = 0; i < SITE_SIDE * SITE_SIDE; i++)
        add_ground(site, map, i % SITE_SIDE, i / SITE_SIDE);
    for (int32_t i = dice_int(&site->d, 8, 24); i > 0; i--)
        (void)scene_try_afloat(map, &error, "%s", site_addition(site));
    return map;
}

static void keep_piece(void *context, const cm_piece *piece)
{
    listed_pieces *list = context;
    CHECK(list->count < SITE_PIECES);
    list->items[list->count++] = *piece;
}

void list_all_pieces(const cm_map *map, listed_pieces *list)
{
    list->count = 0;
    cm_map_list_pieces(map, NULL, keep_piece, list);
}
