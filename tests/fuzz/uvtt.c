/* The input's size chooses the options. */
#include "importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    set_option(&uvtt_importer, "subdivide", size % 4 ? NULL : "2");
    set_option(&uvtt_importer, "open-portals", size % 3 ? NULL : "doors");
    try_import(&uvtt_importer, "crypt.uvtt", data, size);
    return 0;
}
