#include "util/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int error_set(struct error *error, const char *format, ...)
{
    FORMAT_INTO(error->text, format);
    return -1;
}

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("gpucheck: out of memory\n", stderr);
        _exit(3);
    }
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

void *xrealloc(void *old, size_t count, size_t size)
{
    return or_exit(reallocarray(old, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return or_exit(strdup(text));
}

void *xshared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return or_exit(memory == MAP_FAILED ? NULL : memory);
}

FILE *xmemstream(char **text, size_t *size)
{
    return or_exit(open_memstream(text, size));
}

char *vformatted(const char *format, va_list arguments)
{
    char *text;
    return or_exit(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    return text;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
