/* Allocation, error text and time: what every other part needs. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* In a function whose last named parameter is `format`: formats into the array `buffer`. */
#define FORMAT_INTO(buffer, format)                           \
    do {                                                      \
        va_list arguments;                                    \
        va_start(arguments, format);                          \
        vsnprintf(buffer, sizeof(buffer), format, arguments); \
        va_end(arguments);                                    \
    } while (0)

/* Owned by the caller, filled by the function that fails. */
struct error {
    char text[640];
};

/* Returns -1, so that a failure is one statement. */
int error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* These exit as "undetermined" when memory runs out, so they never return NULL. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
/* Zeroed memory that later forks share. munmap frees it. */
void *xshared(size_t size) __attribute__((returns_nonnull));
FILE *xmemstream(char **text, size_t *size) __attribute__((returns_nonnull));

/* Malloc'ed. */
char *formatted(const char *format, ...) PRINTF_LIKE(1);
char *vformatted(const char *format, va_list arguments);

/* The new last element of `array`, to be assigned to. */
#define APPENDED(array, count)                                                       \
    (*((array) = xrealloc(array, (size_t)(count) + 1, sizeof(__typeof__(*(array)))), \
       &(array)[(count)++]))

/* Monotonic. */
double seconds_now(void);
