/* The process's environment. */
#ifndef SYSTEM_ENVIRONMENT_H
#define SYSTEM_ENVIRONMENT_H

typedef struct environment_value {
    char text[256]; /* empty if it is not set, and "..." if it is too long */
} environment_value;

environment_value environment_get(const char *name);

#endif
