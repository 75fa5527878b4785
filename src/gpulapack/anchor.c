/* libgpulapack-anchor.so keeps a program's own LAPACK on its link line.
 *
 * A linker that defaults to --as-needed would drop the -llapack of `-lgpulapack -llapack`, and with
 * it the only record of which library the program meant, and how wide its integers are. GNU ld
 * keeps a library that an earlier one needs a symbol from, so libgpulapack.so asks for iladiag_,
 * which every LAPACK has and next to nothing calls. This one serves where the line has no LAPACK.
 */
#include <ctype.h>
#include <stdint.h>

int64_t iladiag_(const char *diagonal);

__attribute__((visibility("default"))) int64_t iladiag_(const char *diagonal)
{
    enum { NON_UNIT = 131, UNIT = 132 };
    int letter = toupper((unsigned char)*diagonal);
    return letter == 'N' ? NON_UNIT : letter == 'U' ? UNIT : -1;
}
