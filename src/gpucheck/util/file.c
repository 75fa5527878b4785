#include "util/file.h"

#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_text(char *buffer, size_t size, const char *path_format, ...)
{
    char path[PATH_MAX];
    FORMAT_INTO(path, path_format);

    buffer[0] = '\0';
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, buffer, size - 1);
    int cause = errno;
    close(fd);
    errno = cause;
    if (length < 0)
        return false;
    buffer[length] = '\0';
    text_copy(buffer, size, text_trim(buffer));
    return true;
}

char *file_read_all(const char *path, size_t limit, size_t *size, struct error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file) {
        error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    /* Pages that are never written cost nothing. */
    char *data = xrealloc(NULL, limit + 2, 1);
    *size = fread(data, 1, limit + 1, file);
    data[*size] = '\0';
    int status = 0;
    if (ferror(file))
        status = error_set(error, "%s: %s", path, strerror(errno));
    else if (*size > limit)
        status = error_set(error, "%s: too large: the limit is %zu MiB", path, limit >> 20);
    if (file != stdin)
        fclose(file);
    if (status < 0) {
        free(data);
        return NULL;
    }
    return data;
}

/* Closes `fd`. Returns an errno. */
static int write_and_close(int fd, const char *data, size_t size, bool sync)
{
    int cause = 0;
    while (size > 0 && !cause) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, data, size));
        if (written < 0) {
            cause = errno;
        } else {
            data += written;
            size -= (size_t)written;
        }
    }
    if (!cause && sync && fsync(fd) < 0)
        cause = errno;
    if (close(fd) < 0 && !cause)
        cause = errno;
    return cause;
}

/* Where a path leads. */
struct target {
    char path[PATH_MAX], folder[PATH_MAX];
    int descriptor; /* one of this process's, or -1 */
    bool exists;
    struct stat old;
};

/* /dev/stdout is a link to one of these. */
static bool names_descriptor(const char *path, int *descriptor)
{
    return (text_starts_with(path, "/dev/fd/") || text_starts_with(path, "/proc/self/fd/")) &&
           text_to_index(strstr(path, "/fd/") + strlen("/fd/"), descriptor);
}

/* Returns an errno. Not realpath, which fails on a link to a file that is yet to be made, and
 * looks through /dev/stdout to the log that it is appended to. */
static int find_target(const char *path, struct target *target)
{
    enum { MOST_LINKS = 40 };
    *target = (struct target){.descriptor = -1};
    /* The kernel also refuses here to follow a link that another user planted in /tmp. */
    target->exists = stat(path, &target->old) == 0;
    if (!target->exists && errno != ENOENT)
        return errno;
    if (target->exists && S_ISDIR(target->old.st_mode))
        return EISDIR;

    text_copy(target->path, PATH_MAX, path);
    for (int links = 0; links <= MOST_LINKS; links++) {
        char copy[PATH_MAX], next[PATH_MAX] = "";
        text_copy(copy, PATH_MAX, target->path);
        text_copy(target->folder, PATH_MAX, dirname(copy));
        if (names_descriptor(target->path, &target->descriptor))
            return target->exists ? 0 : EBADF;
        if (readlink(target->path, next, PATH_MAX - 1) < 0)
            return 0;
        text_copy(target->path, PATH_MAX, next[0] == '/' ? "" : target->folder);
        if (strlen(target->path) + strlen(next) + 2 > PATH_MAX)
            return ENAMETOOLONG;
        text_join(target->path, PATH_MAX, "/", "%s", next);
    }
    return ELOOP;
}

static bool is_stream(const struct target *target)
{
    return target->descriptor >= 0 || (target->exists && !S_ISREG(target->old.st_mode));
}

static int write_stream(const struct target *target, const void *data, size_t size)
{
    int fd = target->descriptor >= 0 ? fcntl(target->descriptor, F_DUPFD_CLOEXEC, 0)
                                     : open(target->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return fd < 0 ? errno : write_and_close(fd, data, size, false);
}

/* Whoever could read the old file can read the new one, as far as this user may arrange that. */
static void inherit_access(int fd, const struct target *target)
{
    mode_t mask = umask(0);
    umask(mask);
    if (target->exists && fchown(fd, target->old.st_uid, target->old.st_gid) < 0)
        (void)!fchown(fd, (uid_t)-1, target->old.st_gid);
    fchmod(fd, target->exists ? target->old.st_mode & 0777 : 0666 & ~mask);
}

static int replace_regular(const struct target *target, const void *data, size_t size)
{
    /* Not "*.prom", which node_exporter would read half written. */
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s/.gpucheck-XXXXXX", target->folder);
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return errno;
    inherit_access(fd, target);
    int cause = write_and_close(fd, data, size, true);
    if (!cause && rename(temporary, target->path) < 0)
        cause = errno;
    if (cause)
        unlink(temporary);
    return cause;
}

static int explain(const char *path, int cause, struct error *error)
{
    return cause ? error_set(error, "cannot write %.400s: %s", path, strerror(cause)) : 0;
}

int file_replace(const char *path, const void *data, size_t size, struct error *error)
{
    struct target target;
    int cause = find_target(path, &target);
    if (!cause)
        cause = (is_stream(&target) ? write_stream : replace_regular)(&target, data, size);
    return explain(path, cause, error);
}

int file_check_replaceable(const char *path, struct error *error)
{
    struct target target;
    int cause = find_target(path, &target);
    if (!cause && !is_stream(&target) && access(target.folder, W_OK | X_OK) < 0)
        cause = errno;
    return explain(path, cause, error);
}
