/* Asks the C library for POSIX, which the rest of the library does without. Include it first. */
#ifndef SYSTEM_POSIX_H
#define SYSTEM_POSIX_H

#ifndef _WIN32
#undef _GNU_SOURCE /* which has another strerror_r */
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#endif
