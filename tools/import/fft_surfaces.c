/* A material for each of Final Fantasy Tactics' surface types. The colours are colmap's own. */
#include "fft.h"

enum {
    LAVA = 0x12
};

static const struct fft_surface {
    const char *name;
    unsigned colour;
    char glyph;
} surfaces[FFT_SURFACES] = {
    {"natural_surface", 0x8A7350, ':'},
    {"sand", 0xDCC88F, '.'},
    {"stalactite", 0x9A9488, '^'},
    {"grassland", 0x6FA24C, 'g'},
    {"thicket", 0x47803C, '&'},
    {"snow", 0xF1F4F7, '*'},
    {"rocky_cliff", 0x84807A, '+'},
    {"gravel", 0xA59F93, ';'},
    {"wasteland", 0x96836B, '`'},
    {"swamp", 0x5A6B45, 's'},
    {"marsh", 0x6B7F55, 'm'},
    {"poisoned_marsh", 0x7A5A8C, 'p'},
    {"lava_rocks", 0x54403C, 'v'},
    {"ice", 0xB9E0EF, '-'},
    {"waterway", 0x5A8FB8, 'w'},
    {"river", 0x4F8CC4, 'r'},
    {"lake", 0x467FB4, 'l'},
    {"sea", 0x35689F, 'e'},
    {"lava", 0xF0601E, '!'},
    {"road", 0xB8A583, '_'},
    {"wooden_floor", 0xC49A5E, '='},
    {"stone_floor", 0xAAA394, 'f'},
    {"roof", 0x7C3F3A, 'A'},
    {"stone_wall", 0x8D8C88, 'W'},
    {"sky", 0xBFDCF2, 'y'},
    {"darkness", 0x25242B, 'd'},
    {"salt", 0xE6E2DA, 'a'},
    {"book", 0x8C4A5A, 'k'},
    {"obstacle", 0x5E5A57, 'X'},
    {"rug", 0xA8383F, 'u'},
    {"tree", 0x356F38, 'T'},
    {"box", 0xA87C48, 'x'},
    {"brick", 0xB5654A, '#'},
    {"chimney", 0x6F4A40, 'c'},
    {"mud_wall", 0x9C7B52, 'M'},
    {"bridge", 0xA67F4E, 'b'},
    {"water_plant", 0x4F9A7A, 'q'},
    {"stairs", 0xBDB6A6, 'z'},
    {"furniture", 0x7A5230, 'F'},
    {"ivy", 0x4A8A48, 'i'},
    {"deck", 0xB58A55, 'D'},
    {"machine", 0x6A7480, 'h'},
    {"iron_plate", 0x71808F, 'H'},
    {"moss", 0x6C8F4A, 'o'},
    {"tombstone", 0x9FA0A6, 't'},
    {"waterfall", 0x8FC0E4, 'j'},
    {"coffin", 0x4E3A2C, 'C'},
    [0x3F] = {"cross_section", 0x45434A, '%'},
};

/* Each is anchored, since the game does not say what holds a bridge up. */
uint8_t fft_material(cm_map *map, const fft_tile *tile)
{
    struct fft_surface surface = surfaces[tile->surface];
    char number[16], name[64];
    snprintf(number, sizeof number, "surface_%d", tile->surface);
    if (!surface.name)
        surface = (struct fft_surface){number, 0x999999, '?'};
    snprintf(name, sizeof name, "fft_%s%s", surface.name, tile->impassable ? "_impassable" : "");
    int type = CM_FIRST_OWN_MATERIAL + tile->surface + (tile->impassable ? FFT_SURFACES : 0);
    unsigned shade = tile->impassable ? surface.colour >> 2 & 0x3F3F3F : 0;
    if (!cm_map_material(map, type))
        import_apply(map,
                     "{kind: set_material, number: %d, name: %s, cost: %d, anchored: true, "
                     "colour: '#%06x', glyph: '%c'}",
                     type, name, !tile->impassable, surface.colour - shade,
                     tile->impassable ? 'X' : surface.glyph);
    return (uint8_t)type;
}

int fft_liquid(const fft_tile *tile)
{
    return tile->surface == LAVA ? CM_MATERIAL_LAVA : CM_MATERIAL_WATER;
}
