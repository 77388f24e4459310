/* Map files in schema 1, plain or gzip. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cm_map *map, *again;
    cm_buffer bytes = {0};
    if (!succeeded(cm_map_load(data, size, &map, &error)))
        return 0;
    check_usable(map);
    cm_save_options options = {sizeof options, .schema = 1, .lossy = true};
    CHECK_OK(cm_map_write(map, &options, cm_buffer_sink(&bytes), &error));
    CHECK_OK(cm_map_load(bytes.bytes, bytes.size, &again, &error));
    CHECK(data[4] != 1 || scene_same(map, again));
    cm_buffer_free(&bytes);
    cm_map_free(again);
    cm_map_free(map);
    return 0;
}
