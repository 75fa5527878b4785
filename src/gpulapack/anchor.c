/* libgpulapack-anchor.so keeps a program's own LAPACK on its link line.
 *
 * A linker that defaults to --as-needed would drop the -llapack of `-lgpulapack -llapack`, and with
 * it the only record of which library the program meant, and how wide its integers are. GNU ld
 * keeps a library that an earlier one needs a symbol from, so libgpulapack.so asks for two trifles
 * that every LAPACK and every LAPACKE has. These serve where the line has neither. */
#include "model/anchor.h"

#include <ctype.h>

EXPORTED int64_t LAPACKE_lsame(char a, char b)
{
    return toupper((unsigned char)a) == toupper((unsigned char)b);
}

/* The last is -1 in 32 bits, so that this is never taken for a LAPACK with wider integers. */
EXPORTED int64_t iladiag_(const char *diagonal, size_t length)
{
    enum { NON_UNIT = 131, UNIT = 132 };
    (void)length;
    return LAPACKE_lsame(*diagonal, 'N')   ? NON_UNIT
           : LAPACKE_lsame(*diagonal, 'U') ? UNIT
                                           : UINT32_MAX;
}
