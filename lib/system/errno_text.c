#include "system/posix.h"

#include "system/errno_text.h"

#include <string.h>

bool errno_text(int code, char *text, size_t size)
{
#ifdef _WIN32
    return strerror_s(text, size, code) == 0 && strcmp(text, "Unknown error") != 0;
#else
    return strerror_r(code, text, size) == 0;
#endif
}
