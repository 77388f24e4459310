/* ASCII grids, PGM and PNG. The input's size chooses the options. */
#include "importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    set_option(&heightmap_importer, "stepped", size % 4 == 1 ? "" : NULL);
    set_option(&heightmap_importer, "biomes", size % 4 == 2 ? "" : NULL);
    set_option(&heightmap_importer, "sea-level", size % 3 ? NULL : "5");
    try_import(&heightmap_importer, "land.asc", data, size);
    return 0;
}
