/* Hosts gathered under what they have in common. */
#pragma once

#include "util/base.h"

#include <jansson.h>

struct hosts {
    const char **names; /* borrowed */
    int count;
};

/* A name that repeats the last one is dropped. */
void hosts_add(struct hosts *hosts, const char *name);
/* "acn[001-003,007], login", malloc'ed. */
char *hosts_text(const struct hosts *hosts);

/* Rows are in the order in which their keys first came. All zero is empty. */
struct tally {
    struct tally_row {
        char *key;
        struct hosts hosts;
        int count;
        const void *item; /* the caller's own */
    } * rows;
    int row_count;
    json_t *places;
};

/* Returns the row's place. `host` may be NULL. */
int tally_add(struct tally *tally, const char *key, const char *host);
/* The row's place, or -1. */
int tally_find(const struct tally *tally, const char *key);
/* NULL if there is no such row. */
const void *tally_item(const struct tally *tally, const char *key);
void tally_clear(struct tally *tally);
