#include "util/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_clean(char *text)
{
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || (unsigned char)*c > '~')
            *c = '?';
    return text;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_starts_with_any(const char *text, const char *const prefixes[], int count)
{
    for (int i = 0; i < count; i++)
        if (text_starts_with(text, prefixes[i]))
            return true;
    return false;
}

bool text_list_has(const char *list, char separator, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; length && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == separator) && (!at[length] || at[length] == separator))
            return true;
    return false;
}

void text_copy(char *buffer, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    memmove(buffer, text, length);
    buffer[length] = '\0';
}

void text_join(char *buffer, size_t size, const char *separator, const char *format, ...)
{
    size_t used = strlen(buffer);
    if (used > 0) {
        text_copy(buffer + used, size - used, separator);
        used = strlen(buffer);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

bool text_to_index(const char *text, int *index)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || number > INT_MAX)
        return false;
    *index = (int)number;
    return true;
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

/* Levenshtein's, over the first LONGEST characters, ignoring case. */
static int edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    int row[LONGEST + 1];
    int b_length = (int)strnlen(b, LONGEST);
    for (int j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= b_length; j++) {
            bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]);
            int replace = diagonal + differ;
            int shift = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < shift ? replace : shift;
        }
    }
    return row[b_length];
}

/* Someone who types part of a name means that name, however much of it is left out, and the start
 * of one most of all. */
static int unlikeness(const char *typed, const char *name)
{
    enum { AN_EDIT = 2, START_OF_NAME = 3, PART_OF_NAME = 4, NAME_AND_MORE = 9 };
    size_t typed_length = strlen(typed), name_length = strlen(name);
    int edits = AN_EDIT * edit_distance(typed, name), at_most = edits;
    if (typed_length >= 3 && strncasecmp(name, typed, typed_length) == 0)
        at_most = START_OF_NAME;
    else if (typed_length >= 4 && strcasestr(name, typed))
        at_most = PART_OF_NAME;
    else if (name_length >= 4 && strncasecmp(name, typed, name_length) == 0)
        at_most = NAME_AND_MORE;
    return edits < at_most ? edits : at_most;
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    int distance = unlikeness(nearest->typed, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
