#include "base/paths.h"

#include <string.h>

static const char *separators(path_syntax syntax)
{
    return syntax == PORTABLE_PATHS ? "/\\" : "/";
}

/* 0 if the path is relative. */
static size_t root_length(path_syntax syntax, const char *path)
{
    size_t letters = strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (syntax == PORTABLE_PATHS && letters && path[letters] == ':') {
        size_t slashes = strspn(path + letters + 1, separators(syntax));
        return letters == 1 || slashes ? letters + 1 + slashes : 0;
    }
    return strspn(path, separators(syntax));
}

const char *path_last_name(path_syntax syntax, const char *path)
{
    path += root_length(syntax, path);
    for (const char *slash; (slash = strpbrk(path, separators(syntax)));)
        path = slash + 1;
    return path;
}

static const char *join(arena *arena, const char *folder, size_t length, bool adds_slash,
                        const char *name, size_t size)
{
    char *path = arena_zeroed(arena, length + adds_slash + size + 1, 1);
    if (path) {
        memcpy(path, folder, length);
        memset(path + length, '/', adds_slash);
        memcpy(path + length + adds_slash, name, size);
    }
    return path;
}

const char *path_beside(arena *arena, path_syntax syntax, const char *neighbour, const char *name)
{
    const char *end = root_length(syntax, name) ? neighbour : path_last_name(syntax, neighbour);
    return join(arena, neighbour, (size_t)(end - neighbour), false, name, strlen(name));
}

const char *path_within(arena *arena, path_syntax syntax, const char *folder, const char *name,
                        size_t size)
{
    return join(arena, folder, strlen(folder), *path_last_name(syntax, folder) != '\0', name, size);
}

const char *path_tidy(arena *arena, const char *path)
{
    char *tidy = path ? arena_zeroed(arena, strlen(path) + 2, 1) : NULL;
    if (!tidy)
        return NULL;
    size_t root = root_length(PORTABLE_PATHS, path), end = 0, names = 0;
    for (; end < root; end++)
        tidy[end] = (char)(path[end] == '\\' ? '/' : path[end]);
    bool is_rooted = root && tidy[root - 1] == '/';
    for (path += root; *path; path += strspn(path, separators(PORTABLE_PATHS))) {
        size_t length = strcspn(path, separators(PORTABLE_PATHS));
        bool stays = length == 1 && *path == '.', rises = length == 2 && !memcmp(path, "..", 2);
        if (rises && names) {
            names--;
            while (end > root && tidy[--end] != '/')
                continue;
        } else if (!stays && !(rises && is_rooted)) {
            names += !rises;
            if (end > root)
                tidy[end++] = '/';
            memcpy(tidy + end, path, length);
            end += length;
        }
        path += length;
    }
    if (!end)
        tidy[end++] = '.';
    tidy[end] = '\0';
    return tidy;
}
