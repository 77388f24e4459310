/* Maps as YAML and JSON. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cm_map *map;
    if (succeeded(cm_map_rebuild((const char *)data, size, "dump", &map, &error))) {
        check_usable(map);
        cm_map_free(map);
    }
    return 0;
}
