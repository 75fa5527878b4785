/* A host LAPACK for diagonal systems, which says who it is. */
#include "names.h"

#include <stdio.h>
#include <unistd.h>

#ifndef LABEL
#define LABEL "stand-in"
#endif

void ilaver_(INTEGER *major, INTEGER *minor, INTEGER *patch);
void ilaver_(INTEGER *major, INTEGER *minor, INTEGER *patch)
{
    *major = *minor = *patch = 3;
}

void GESV(const INTEGER *n, const INTEGER *nrhs, double *a, const INTEGER *lda, INTEGER *pivots,
          double *b, const INTEGER *ldb, INTEGER *info)
{
    puts(LABEL);
#ifdef SLOW_ORDER
    if (*n == SLOW_ORDER)
        usleep(SLOW_MS * 1000);
#endif
    for (INTEGER i = 0; i < *n; i++) {
        b[i] /= a[i * (*lda + 1)];
        pivots[i] = i + 1;
    }
    *info = *nrhs != 1 || *ldb < *n;
}
