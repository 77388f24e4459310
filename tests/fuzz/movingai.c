#include "importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_import(&movingai_importer, "grid.map", data, size);
    return 0;
}
