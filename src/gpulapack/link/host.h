/* Finds the LAPACK function that the program would have called without gpulapack. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* One of our exported names. The affixes are those of its library's Fortran routines. */
struct symbol {
    const char *name, *prefix, *suffix;
    _Atomic(const struct host *) hosts;
};

struct host {
    void (*function)(void);
    bool wide_integers, is_mkl;
    const void *caller; /* NULL if it serves all callers */
    const struct host *next;
    const struct symbol *symbol;
    void *library;
};

/* Ends the program, with advice, if there is none. */
const struct host *host_find(struct symbol *symbol, const void *caller);

static inline const struct host *host_for(struct symbol *symbol, const void *caller)
{
    for (const struct host *host = symbol->hosts; host; host = host->next)
        if (!host->caller || host->caller == caller)
            return host;
    return host_find(symbol, caller);
}

/* Another Fortran routine of the host's library, such as "dgemm"; or NULL. */
void (*host_routine(const struct host *host, const char *name))(void);
