#pragma once

#include "util/base.h"

#include <stdbool.h>

/* Replaces all but printable ASCII with '?'. What is left is valid UTF-8 and inert in a terminal.
 */
char *text_clean(char *text);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

bool text_starts_with(const char *text, const char *prefix);
bool text_starts_with_any(const char *text, const char *const prefixes[], int count);

/* Whether `name` is one of the names in `list`, which are set off by `separator`. */
bool text_list_has(const char *list, char separator, const char *name);

/* Both cut off what does not fit. text_join writes `separator` first unless `buffer` is empty. */
void text_copy(char *buffer, size_t size, const char *text);
void text_join(char *buffer, size_t size, const char *separator, const char *format, ...)
    PRINTF_LIKE(4);

/* True if all of `text` is a decimal number from 0 to INT_MAX. */
bool text_to_index(const char *text, int *index);

/* "s" unless `count` is 1. */
const char *plural(double count);

/* Offer each valid name in turn; `name` ends as the one most like `typed`. */
struct nearest {
    const char *typed;
    const char *name;
    int distance;
};
void nearest_offer(struct nearest *nearest, const char *name);
