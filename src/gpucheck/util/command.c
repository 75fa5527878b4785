#include "util/command.h"

#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t command_start(const char *const argv[], const int streams[3], bool own_group,
                    struct error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++)
        if (streams[fd] < 0)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, own_group ? POSIX_SPAWN_SETPGROUP : 0);
    pid_t pid;
    /* posix_spawnp does not write to the arguments, whatever its prototype says. */
    int cause = posix_spawnp(&pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause ? error_set(error, "%s: %s", argv[0], strerror(cause)) : pid;
}

static void quote_complaints(const char *program, int complaints, struct error *error)
{
    char text[400] = "", *rest = text;
    (void)!pread(complaints, text, sizeof text - 1, 0);
    error_set(error, "%s failed", program);
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *cause = strstr(line, "error: ");
        if (line[0])
            text_join(error->text, sizeof error->text, ": ", "%s",
                      text_clean(cause ? cause + strlen("error: ") : line));
    }
}

/* True if the end came in time. */
static bool copy_until(int fd, FILE *to, double deadline)
{
    for (;;) {
        struct pollfd ready = {.fd = fd, .events = POLLIN};
        double left = deadline - seconds_now();
        if (left <= 0 || poll(&ready, 1, (int)(left * 1000) + 1) <= 0)
            return false;
        char block[16384];
        ssize_t length = read(fd, block, sizeof block);
        if (length <= 0)
            return length == 0;
        fwrite(block, 1, (size_t)length, to);
    }
}

static char *collect(const char *const argv[], int complaints, double timeout_s,
                     struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) {
        error_set(error, "%s: %s", argv[0], strerror(errno));
        return NULL;
    }
    pid_t pid = command_start(argv, (int[]){-1, ends[1], complaints}, false, error);
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return NULL;
    }

    char *output = NULL;
    size_t size;
    FILE *collected = xmemstream(&output, &size);
    bool finished = copy_until(ends[0], collected, seconds_now() + timeout_s);
    fclose(collected);
    close(ends[0]);

    int status = 0;
    if (!finished) {
        /* Not waited for: a program stuck in the driver may never die. */
        kill(pid, SIGKILL);
        error_set(error, "%s gave no answer in %g s", argv[0], timeout_s);
    } else if (waitpid(pid, &status, 0) < 0 || status != 0) {
        quote_complaints(argv[0], complaints, error);
    } else {
        return output;
    }
    free(output);
    return NULL;
}

char *command_output(const char *const argv[], double timeout_s, struct error *error)
{
    int complaints = memfd_create("stderr", MFD_CLOEXEC);
    char *output = collect(argv, complaints, timeout_s, error);
    if (complaints >= 0)
        close(complaints);
    return output;
}
