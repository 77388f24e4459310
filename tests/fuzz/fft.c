#include "importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_import(&fft_importer, size && data[0] == '{' ? "field.json" : "field.fft", data, size);
    return 0;
}
