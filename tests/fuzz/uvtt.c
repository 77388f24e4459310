/* The input's size chooses the options. */
#include "importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    set_option(&uvtt_importer, "subdivide", size % 8 ? "2" : NULL);
    try_import(&uvtt_importer, "crypt.uvtt", data, size);
    return 0;
}
