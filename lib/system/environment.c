#include "system/environment.h"

#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#endif

environment_value environment_get(const char *name)
{
    environment_value value = {""};
#ifdef _WIN32
    /* getenv reads a C runtime's own copy, and the host may have set it through another runtime. */
    size_t length = GetEnvironmentVariableA(name, value.text, sizeof value.text);
#else
    const char *text = getenv(name);
    size_t length = (size_t)snprintf(value.text, sizeof value.text, "%s", text ? text : "");
#endif
    return length < sizeof value.text ? value : (environment_value){"..."};
}
