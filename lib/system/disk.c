#include "system/posix.h"

#include "system/disk.h"

#include <errno.h>
#include <string.h>

#ifdef _WIN32
#include <wchar.h>
#include <windows.h>

static int last_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return EACCES;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

static bool starts_with(const wchar_t *path, const wchar_t *start)
{
    return wcsncmp(path, start, wcslen(start)) == 0;
}

/* A device, such as NUL or a pipe, comes out as \\.\NAME, and a file as \\?\C:\... or
 * \\?\UNC\..., in which form it may be longer than MAX_PATH. */
static int make_full(const wchar_t *path, wchar_t **full)
{
    enum {
        LEAD = 8, /* room for the prefix */
        TAIL = 2  /* and for what disk_list adds */
    };
    DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
    if (!size)
        return last_errno();
    if (!(*full = cm_calloc(LEAD + size + TAIL, sizeof **full)))
        return ENOMEM;
    wchar_t *rest = *full + LEAD;
    if (GetFullPathNameW(path, size, rest, NULL) >= size)
        return EAGAIN; /* another thread has changed the working folder */
    if (starts_with(rest, L"\\\\?\\") || starts_with(rest, L"\\\\.\\")) {
        wmemmove(*full, rest, wcslen(rest) + 1);
        return 0;
    }
    bool is_shared = starts_with(rest, L"\\\\");
    size_t prefix = is_shared ? 7 : 4;
    wmemcpy(*full, L"\\\\?\\UNC", prefix);
    wmemmove(*full + prefix, rest + is_shared, wcslen(rest + is_shared) + 1);
    return 0;
}

/* Free `*native` whether or not it succeeds. */
static int native_path(const char *path, wchar_t **native)
{
    *native = NULL;
    if (!*path)
        return ENOENT;
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (!size)
        return last_errno();
    wchar_t *wide = cm_calloc((size_t)size, sizeof *wide);
    if (!wide)
        return ENOMEM;
    (void)MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, size);
    int problem = make_full(wide, native);
    cm_free(wide);
    return problem;
}

static int get_attributes(const wchar_t *native, DWORD *attributes)
{
    *attributes =
        starts_with(native, L"\\\\.\\") ? FILE_ATTRIBUTE_DEVICE : GetFileAttributesW(native);
    return *attributes == INVALID_FILE_ATTRIBUTES ? last_errno() : 0;
}

/* Files are not numbered, since some of Windows' file systems give several the same index. */
int disk_look_up(const char *path, disk_entry *entry)
{
    wchar_t *native;
    DWORD attributes = 0;
    int problem = native_path(path, &native);
    if (!problem)
        problem = get_attributes(native, &attributes);
    *entry = (disk_entry){.is_ordinary =
                              !(attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE))};
    cm_free(native);
    return problem;
}

int disk_open(const char *path, FILE **file)
{
    wchar_t *native;
    DWORD attributes;
    int problem = native_path(path, &native);
    if (!problem)
        problem = get_attributes(native, &attributes);
    if (!problem && attributes & FILE_ATTRIBUTE_DIRECTORY)
        problem = EISDIR;
    if (!problem && !(*file = _wfopen(native, L"rb")))
        problem = errno;
    cm_free(native);
    return problem;
}

static int list_matches(const wchar_t *pattern, cm_sink names)
{
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_errno();
    int problem;
    do {
        char name[3 * MAX_PATH];
        int size =
            WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, name, sizeof name, NULL, NULL);
        problem = size ? names.write(names.context, name, (size_t)size - 1) : last_errno();
    } while (!problem && FindNextFileW(search, &found));
    if (!problem && GetLastError() != ERROR_NO_MORE_FILES)
        problem = last_errno();
    (void)FindClose(search);
    return problem;
}

int disk_list(const char *folder, cm_sink names)
{
    wchar_t *native;
    DWORD attributes;
    int problem = native_path(folder, &native);
    if (!problem)
        problem = get_attributes(native, &attributes);
    if (!problem && !(attributes & FILE_ATTRIBUTE_DIRECTORY))
        problem = ENOTDIR;
    if (!problem) {
        wchar_t *end = native + wcslen(native);
        wmemcpy(end - (end[-1] == L'\\'), L"\\*", 3);
        problem = list_matches(native, names);
    }
    cm_free(native);
    return problem;
}
#else
#include <dirent.h>
#include <sys/stat.h>

int disk_look_up(const char *path, disk_entry *entry)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return errno;
    *entry =
        (disk_entry){S_ISREG(info.st_mode), true, (uint64_t)info.st_dev, (uint64_t)info.st_ino};
    return 0;
}

int disk_open(const char *path, FILE **file)
{
    *file = fopen(path, "rb");
    return *file ? 0 : errno;
}

int disk_list(const char *folder, cm_sink names)
{
    DIR *open = opendir(folder);
    if (!open)
        return errno;
    int problem;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(open); /* NOLINT(concurrency-mt-unsafe): no other thread has `open` */
        problem = entry ? names.write(names.context, entry->d_name, strlen(entry->d_name)) : errno;
    } while (entry && !problem);
    (void)closedir(open);
    return problem;
}
#endif
