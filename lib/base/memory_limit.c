/* The most memory that a map or a text may take. */
#include "base/base.h"
#include "base/number.h"
#include "base/words.h"
#include "system/environment.h"

/* The bytes in a unit such as "", "K", "MB" or "GiB"; 0 if it is none of them. */
static double unit_bytes(const char *unit)
{
    static const char *const units[][3] = {{"", "B", ""},
                                           {"K", "KB", "KiB"},
                                           {"M", "MB", "MiB"},
                                           {"G", "GB", "GiB"},
                                           {"T", "TB", "TiB"}};
    for (unsigned power = 0; power < COUNT_OF(units); power++)
        for (int spelling = 0; spelling < 3; spelling++)
            if (same_word(unit, units[power][spelling]))
                return (double)((uint64_t)1 << (10 * power));
    return 0;
}

cm_status memory_limit(uint64_t *limit, cm_error *error)
{
    environment_value setting = environment_get("COLMAP_MAX_MEMORY");
    const char *cursor = setting.text;
    double amount;
    *limit = (uint64_t)4 << 30;
    if (!*cursor)
        return CM_OK;
    if (!scan_real(&cursor, &amount) || amount * unit_bytes(cursor) < 1)
        return fail(error, CM_INVALID, "COLMAP_MAX_MEMORY is '%s'; give a size such as 8G",
                    setting.text);
    *limit = (uint64_t)MIN(amount * unit_bytes(cursor), 0x1p62);
    return CM_OK;
}

cm_status memory_check(uint64_t needed, uint64_t limit, const char *what, cm_error *error)
{
    if (needed <= limit)
        return CM_OK;
    return fail(
        error, CM_LIMIT,
        "%s needs %s MiB or more, past the memory limit of %s MiB (COLMAP_MAX_MEMORY raises it)",
        what, fixed_text((double)needed * 0x1p-20, 1).text,
        fixed_text((double)limit * 0x1p-20, 1).text);
}
