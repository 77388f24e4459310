/* ASCII grids, PGM and PNG. The input's size chooses the options. In a grid, what follows a form
 * feed is its .prj. */
#include "importing.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    set_option(&heightmap_importer, "stepped", size % 4 == 1 ? "" : NULL);
    set_option(&heightmap_importer, "biomes", size % 4 == 2 ? "" : NULL);
    set_option(&heightmap_importer, "sea-level", size % 3 ? NULL : "5");
    const uint8_t *feed = size && *data == 'n' ? memchr(data, '\f', size) : NULL;
    if (!feed) {
        try_import(&heightmap_importer, "land.asc", data, size);
        return 0;
    }
    char folder[] = "/tmp/colmap-fuzz-XXXXXX", prj[sizeof folder + sizeof "/land.prj"];
    CHECK(mkdtemp(folder));
    snprintf(prj, sizeof prj, "%s/land.prj", folder);
    FILE *file = fopen(prj, "wb");
    size_t length = (size_t)(feed - data);
    CHECK(file && fwrite(feed + 1, 1, size - length - 1, file) == size - length - 1 &&
          !fclose(file));
    try_import(&heightmap_importer, prj, data, length); /* the grid's path only leads to the .prj */
    CHECK(!unlink(prj) && !rmdir(folder));
    return 0;
}
