#include "base/files.h"
#include "base/buffered_in.h"
#include "base/hash.h"
#include "base/paths.h"
#include "system/disk.h"

#include <errno.h>

const char *file_path(const cm_files *host, arena *arena, const char *neighbour, const char *name)
{
    const char *path = path_beside(arena, host ? PORTABLE_PATHS : DISK_PATHS, neighbour, name);
    return host ? path_tidy(arena, path) : path;
}

cm_status file_identify(const cm_files *host, const char *path, bool only_ordinary,
                        uint64_t *identity, cm_error *error)
{
    disk_entry entry = {.is_ordinary = true};
    int problem = host ? 0 : disk_look_up(path, &entry);
    if (problem)
        return error_from_errno(error, problem, path);
    if (only_ordinary && !entry.is_ordinary)
        return fail(error, CM_INVALID, "%s is not an ordinary file", path);
    if (entry.is_numbered) {
        *identity = hash_add(hash_add(0, entry.device), entry.inode);
        return CM_OK;
    }
    arena scratch = {0};
    const char *tidy = path_tidy(&scratch, path);
    *identity = tidy ? hash_text(0, tidy) : 0;
    arena_free(&scratch);
    return tidy ? CM_OK : fail_memory(error);
}

/* ---- Reading ---- */

static cm_status read_from_disk(const char *path, cm_buffer *buffer, cm_error *error)
{
    FILE *file;
    int problem = disk_open(path, &file);
    if (problem)
        return error_from_errno(error, problem, path);
    cm_status status = cm_buffer_read(buffer, cm_file_source(file), error);
    (void)fclose(file);
    return error_within(error, status, "%s: ", path);
}

/* A failure is kept here, since a host may drop what its sink returns. */
typedef struct host_delivery {
    cm_buffer bytes;
    uint64_t limit;
    cm_status status;
    cm_error *error;
} host_delivery;

static int take_bytes(void *context, const void *bytes, size_t size)
{
    host_delivery *got = context;
    cm_sink sink = cm_buffer_sink(&got->bytes);
    if (got->status == CM_OK)
        got->status = memory_check((uint64_t)got->bytes.size + MIN(size, PTRDIFF_MAX), got->limit,
                                   "the text", got->error);
    if (got->status == CM_OK && sink.write(sink.context, bytes, size) != 0)
        got->status = fail_memory(got->error);
    return got->status == CM_OK ? 0 : got->status == CM_LIMIT ? EFBIG : ENOMEM;
}

static cm_status read_from_host(const cm_files *host, const char *path, cm_buffer *buffer,
                                cm_error *error)
{
    host_delivery got = {.error = error};
    if (!host->read)
        return fail(error, CM_INVALID, "%s: the cm_files has no 'read'", path);
    TRY(memory_limit(&got.limit, error));
    int problem = host->read(host->context, path, (cm_sink){take_bytes, &got});
    cm_status status = got.status;
    if (status == CM_OK && problem) {
        status = error_from_errno(error, problem, path);
    } else {
        if (status == CM_OK)
            status = cm_buffer_read(
                buffer, memory_source(&(unread){got.bytes.bytes, got.bytes.size}), error);
        status = error_within(error, status, "%s: ", path);
    }
    cm_buffer_free(&got.bytes);
    return status;
}

cm_status file_read(const cm_files *host, const char *path, cm_buffer *buffer, cm_error *error)
{
    return host ? read_from_host(host, path, buffer, error) : read_from_disk(path, buffer, error);
}

cm_status file_read_ordinary(const cm_files *host, const char *path, cm_buffer *buffer,
                             cm_error *error)
{
    TRY(file_identify(host, path, true, &(uint64_t){0}, error));
    return file_read(host, path, buffer, error);
}

cm_status file_load(const cm_files *host, const char *name, loaded_file *file, cm_error *error)
{
    *file = (loaded_file){0};
    file->path = file_path(host, &file->arena, "", name);
    return file->path ? file_read(host, file->path, &file->text, error) : fail_memory(error);
}

void loaded_file_free(loaded_file *file)
{
    cm_buffer_free(&file->text);
    arena_free(&file->arena);
}

/* ---- Folders ---- */

typedef struct folder_lister {
    const cm_files *host;
    const char *folder;
    folder_listing *listing;
    int problem;
} folder_lister;

static int take_name(void *context, const void *name, size_t size)
{
    folder_lister *lister = context;
    arena *arena = &lister->listing->arena;
    const char *path = path_within(arena, DISK_PATHS, lister->folder, name, size);
    if (lister->host)
        path = path_tidy(arena, path);
    if (!path || !vec_push(&lister->listing->paths, path))
        lister->problem = ENOMEM;
    return lister->problem;
}

cm_status folder_list(const cm_files *host, const char *folder, folder_listing *listing,
                      cm_error *error)
{
    folder_lister lister = {host, file_path(host, &listing->arena, "", folder), listing, 0};
    cm_sink names = {take_name, &lister};
    if (!lister.folder)
        return fail_memory(error);
    if (host && !host->list)
        return fail(error, CM_INVALID, "%s: the cm_files has no 'list'", lister.folder);
    int problem = host ? host->list(host->context, lister.folder, names) : disk_list(folder, names);
    problem = lister.problem ? lister.problem : problem;
    return problem ? error_from_errno(error, problem, lister.folder) : CM_OK;
}

void folder_listing_free(folder_listing *listing)
{
    cm_free((void *)listing->paths.items);
    arena_free(&listing->arena);
}
