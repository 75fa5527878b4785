#include "doctor/search_path.h"

#include "doctor/native.h"
#include "util/skip.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Skips $NAME or ${NAME}. */
static const char *skip_token(const char *at, const char *name)
{
    const char *bare = skip_text(skip_text(at, "$"), name);
    if (bare && !isalnum((unsigned char)*bare) && *bare != '_')
        return bare;
    return skip_text(skip_text(skip_text(at, "${"), name), "}");
}

static const char *system_lib(void)
{
    return access("/usr/lib/" NATIVE_TRIPLET, F_OK) == 0 ? "lib/" NATIVE_TRIPLET : "lib64";
}

static bool expand(const char *entry, const char *origin, char folder[PATH_MAX])
{
    size_t used = 0;
    for (const char *at = entry, *after; *at; at = after) {
        const char *value = NULL;
        if (origin && (after = skip_token(at, "ORIGIN")))
            value = origin;
        else if (origin && (after = skip_token(at, "LIB")))
            value = system_lib();
        else if (origin && (after = skip_token(at, "PLATFORM")))
            value = NATIVE_PLATFORM;
        else
            after = at + 1;
        size_t length = value ? strlen(value) : 1;
        if (used + length >= PATH_MAX)
            return false;
        memcpy(folder + used, value ? value : at, length);
        used += length;
    }
    folder[used] = '\0';
    return true;
}

bool search_path_next(struct search_path *path)
{
    while (path->rest && path->rest[0]) {
        const char *entry = path->rest + path->started;
        size_t length = strcspn(entry, path->separators ? path->separators : ":");
        path->rest = entry + length;
        path->started = true;
        if (length >= PATH_MAX)
            continue;
        text_copy(path->entry, length + 1, entry);
        if (expand(length > 0 ? path->entry : ".", path->origin, path->folder))
            return true;
    }
    return false;
}

bool path_join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

void path_to_folder(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        slash[slash == path] = '\0';
    else if (path[0])
        text_copy(path, sizeof ".", ".");
}

bool find_program(const char *list, const char *name, char path[PATH_MAX])
{
    struct stat about;
    for (struct search_path folders = {.rest = list}; search_path_next(&folders);)
        if (path_join(path, folders.folder, name) && stat(path, &about) == 0 &&
            S_ISREG(about.st_mode) && access(path, X_OK) == 0)
            return true;
    path[0] = '\0';
    return false;
}
