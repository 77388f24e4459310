/* Working with callers that were built against another release's header. */
#include "base/base.h"

#include <string.h>

enum {
    LARGEST_STRUCT = 4096 /* bytes; a struct_size past this was never set */
};

const char *cm_version(void)
{
    return CM_VERSION;
}

void options_init(void *options, size_t size, const void *defaults, size_t defaults_size)
{
    memset(options, 0, size);
    memcpy(options, defaults, MIN(size, defaults_size));
    memcpy(options, &size, sizeof size);
}

cm_status options_check(const void *given, cm_error *error)
{
    size_t size = *(const size_t *)given;
    if (size < sizeof size || size > LARGEST_STRUCT)
        return fail(error, CM_INVALID,
                    "a struct_size is %zu: fill the struct with its _init function first", size);
    return CM_OK;
}

cm_status options_take(void *ours, const void *given, cm_error *error)
{
    if (!given)
        return CM_OK;
    TRY(options_check(given, error));
    size_t our_size = *(const size_t *)ours, given_size = *(const size_t *)given;
    for (size_t i = our_size; i < given_size; i++)
        if (((const char *)given)[i])
            return fail(error, CM_UNSUPPORTED,
                        "an option is set that needs a later libcolmap than " CM_VERSION);
    memcpy(ours, given, MIN(our_size, given_size));
    *(size_t *)ours = our_size;
    return CM_OK;
}
