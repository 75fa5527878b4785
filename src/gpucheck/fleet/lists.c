#include "fleet/lists.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void hosts_add(struct hosts *hosts, const char *name)
{
    if (hosts->count == 0 || strcmp(hosts->names[hosts->count - 1], name) != 0)
        APPENDED(hosts->names, hosts->count) = name;
}

/* The length of what comes before the name's last digits, of which few enough count to fit a long.
 */
static int stem_length(const char *name)
{
    enum { MOST_DIGITS = 9 };
    int length = (int)strlen(name), stem = length;
    while (stem > 0 && length - stem < MOST_DIGITS && isdigit((unsigned char)name[stem - 1]))
        stem--;
    return stem;
}

static bool same_stem(const char *name, const char *other)
{
    int stem = stem_length(name);
    return stem == stem_length(other) && strncmp(name, other, (size_t)stem) == 0 && name[stem] &&
           other[stem];
}

/* A range keeps the width of its first number, as in Slurm. */
static bool is_next(const char *digits, const char *next)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%0*ld", (int)strlen(digits), strtol(digits, NULL, 10) + 1);
    return strcmp(expected, next) == 0;
}

static void print_ranges(FILE *out, const char *const *names, int count)
{
    int stem = stem_length(names[0]);
    fprintf(out, "%.*s[", stem, names[0]);
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count; last++)
            if (!is_next(names[last] + stem, names[last + 1] + stem))
                break;
        fprintf(out, "%s%s", first ? "," : "", names[first] + stem);
        if (last > first)
            fprintf(out, "-%s", names[last] + stem);
    }
    fputc(']', out);
}

char *hosts_text(const struct hosts *hosts)
{
    char *text;
    size_t size;
    FILE *out = xmemstream(&text, &size);
    for (int first = 0, end; first < hosts->count; first = end) {
        for (end = first + 1; end < hosts->count; end++)
            if (!same_stem(hosts->names[first], hosts->names[end]))
                break;
        fputs(first ? ", " : "", out);
        if (end - first > 1)
            print_ranges(out, hosts->names + first, end - first);
        else
            fputs(hosts->names[first], out);
    }
    fclose(out);
    return text;
}

int tally_find(const struct tally *tally, const char *key)
{
    const json_t *place = json_object_get(tally->places, key);
    return place ? (int)json_integer_value(place) : -1;
}

const void *tally_item(const struct tally *tally, const char *key)
{
    int place = tally_find(tally, key);
    return place < 0 ? NULL : tally->rows[place].item;
}

int tally_add(struct tally *tally, const char *key, const char *host)
{
    int place = tally_find(tally, key);
    if (place < 0) {
        place = tally->row_count;
        APPENDED(tally->rows, tally->row_count) = (struct tally_row){.key = xstrdup(key)};
        if (!tally->places)
            tally->places = json_object();
        json_object_set_new_nocheck(tally->places, key, json_integer(place));
    }
    tally->rows[place].count++;
    if (host)
        hosts_add(&tally->rows[place].hosts, host);
    return place;
}

void tally_clear(struct tally *tally)
{
    for (int i = 0; i < tally->row_count; i++) {
        free(tally->rows[i].key);
        free(tally->rows[i].hosts.names);
    }
    free(tally->rows);
    json_decref(tally->places);
    *tally = (struct tally){0};
}
