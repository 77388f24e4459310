/* An importer that gives up leaves its memory to the system. So what it allocates is listed, and
 * freed here afterwards. */
#include "importing.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_BLOCKS = 1 << 20
};

/* From clang's sanitizer/allocator_interface.h, which gcc lacks. */
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));

static jmp_buf given_up;
static _Thread_local bool listing;
static const volatile void *blocks[MOST_BLOCKS];
static size_t block_count;

static void list_block(const volatile void *block, size_t size)
{
    (void)size;
    if (listing && block_count < MOST_BLOCKS)
        blocks[block_count++] = block;
}

static void unlist_block(const volatile void *block)
{
    for (size_t i = listing ? block_count : 0; i-- > 0;)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            return;
        }
}

/* mk/fuzz.mk renames this, so that only the tools' code calls it. */
void _exit(int status) /* NOLINT: the reserved name is the point */
{
    CHECK(status == EXIT_TROUBLE || status == EXIT_NO);
    longjmp(given_up, 1);
}

/* NOLINTBEGIN: the linker's --wrap gives these names */
void __wrap_cli_note_text(const char *path);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* The tools keep these paths to the end of a run, which here would outlast the blocks. */
void __wrap_cli_note_text(const char *path)
{
    (void)path;
}

/* libc keeps blocks of a thread for the next one, so those must stay off the list. */
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
                          void *context)
{
    bool was_listing = listing;
    listing = false;
    int result = __real_pthread_create(thread, how, run, context);
    listing = was_listing;
    return result;
}
/* NOLINTEND */

void set_option(const importer *format, const char *name, const char *value)
{
    const cli_option *option = format->options;
    while (strcmp(option->name, name) != 0)
        option++;
    if (option->flag)
        *option->flag = value != NULL;
    else
        *option->value = value;
}

static void import_and_check(const importer *format, const import_job *job)
{
    if (setjmp(given_up) != 0)
        return;
    cm_map *map = format->read(job);
    check_usable(map);
    cm_map_free(map);
}

void try_import(const importer *format, const char *path, const uint8_t *data, size_t size)
{
    static bool hooked;
    static const cli_arguments arguments;
    if (!hooked)
        hooked = __sanitizer_install_malloc_and_free_hooks(list_block, unlist_block);
    if (!size)
        return;
    import_job job = {path, path, {calloc(size + 1, 1), size, size + 1}, &arguments};
    CHECK(hooked && job.input.bytes);
    memcpy(job.input.bytes, data, size);
    listing = true;
    import_and_check(format, &job);
    listing = false;
    while (block_count)
        free((void *)blocks[--block_count]);
    free(job.input.bytes);
}
