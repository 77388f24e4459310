/* Runs an importer within a fuzzer, though it ends the run on bad input. */
#ifndef TESTS_IMPORTING_H
#define TESTS_IMPORTING_H

#include "../../tools/import/import.h"
#include "fuzz.h"

/* Gives an option as the command line would. A NULL `value` takes it away. */
void set_option(const importer *format, const char *name, const char *value);
/* Imports the bytes as if they were the file at `path`, and checks any map that comes of it. */
void try_import(const importer *format, const char *path, const uint8_t *data, size_t size);

#endif
