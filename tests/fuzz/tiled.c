/* A Tiled map in XML or JSON. What follows a form feed is its legend. */
#include "importing.h"

#include <unistd.h>

static const char *as_file(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    CHECK(file && ftruncate(fileno(file), 0) == 0);
    CHECK_INT(pwrite(fileno(file), data, size, 0), size);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *feed = memchr(data, '\f', size);
    size_t length = feed ? (size_t)(feed - data) : size;
    set_option(&tiled_importer, "legend", feed ? as_file(feed + 1, size - length - 1) : NULL);
    try_import(&tiled_importer, "tests/fuzz/corpus/tiled/new.tmx", data, length);
    return 0;
}
