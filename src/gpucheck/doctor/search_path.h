/* Lists of folders, such as PATH and a RUNPATH. */
#pragma once

#include <limits.h>
#include <stdbool.h>

struct search_path {
    const char *rest;       /* the list; NULL or "" for none */
    const char *separators; /* ":" if NULL */
    const char *origin;     /* if set, the loader's $ORIGIN, $LIB and $PLATFORM are expanded */
    char entry[PATH_MAX];   /* as written */
    char folder[PATH_MAX];  /* what it means; an empty entry is "." */
    bool started;
};

/* Moves to the next entry, passing over those that are too long to be a path. */
bool search_path_next(struct search_path *path);

/* False if the result is too long to be a path. */
bool path_join(char path[PATH_MAX], const char *folder, const char *name);
/* Cuts off the last part. */
void path_to_folder(char *path);

/* The first file of this name, in the folders of `list`, that this user may execute; or "". */
bool find_program(const char *list, const char *name, char path[PATH_MAX]);
