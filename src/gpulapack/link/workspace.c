#include "link/workspace.h"

struct sizes {
    int64_t work, reals, integers;
};

static struct sizes for_divide_and_conquer(const struct call *call)
{
    int64_t n = call->n, merging = 1 + 5 * n + 2 * n * n;
    if (n == 1)
        return (struct sizes){1, is_complex(call->precision), 1};
    if (call->jobz == 'N')
        return is_complex(call->precision) ? (struct sizes){n + 1, n, 1}
                                           : (struct sizes){2 * n + 1, 0, 1};
    return is_complex(call->precision) ? (struct sizes){2 * n + n * n, merging, 3 + 5 * n}
                                       : (struct sizes){n + merging, 0, 3 + 5 * n};
}

static int64_t for_gesdd(const struct call *call)
{
    int64_t small = least(call->m, call->n), large = most(call->m, call->n), square = small * small;
    bool complex = is_complex(call->precision);
    switch (call->jobz) {
    case 'N':
        return complex ? 2 * small + large : 3 * small + most(large, 7 * small);
    case 'O':
        return complex ? 2 * square + 2 * small + large
                       : 3 * small + most(large, 5 * square + 4 * small);
    case 'S':
        return complex ? square + 3 * small : 4 * square + 7 * small;
    default:
        return complex ? square + 2 * small + large : 4 * square + 6 * small + large;
    }
}

/* From each routine's documentation. */
static struct sizes least_sizes(const struct call *call)
{
    int64_t n = call->n, small = least(call->m, n), large = most(call->m, n);
    bool complex = is_complex(call->precision);
    switch (call->routine) {
    case ORMQR:
        return (struct sizes){.work = call->side == 'L' ? n : call->m};
    case GELS:
        return (struct sizes){.work = small + most(small, call->nrhs)};
    case SYEV:
    case SYGV:
        return (struct sizes){.work = (complex ? 2 : 3) * n - 1};
    case SYEVD:
    case SYGVD:
        return for_divide_and_conquer(call);
    case SYEVR:
        return (struct sizes){(complex ? 2 : 26) * n, complex ? 24 * n : 0, 10 * n};
    case GESVD:
        return (struct sizes){.work =
                                  complex ? 2 * small + large : most(3 * small + large, 5 * small)};
    case GESDD:
        return (struct sizes){.work = for_gesdd(call)};
    case GEEV:
        return (struct sizes){.work = (complex ? 2 : call->jobvr == 'V' ? 4 : 3) * n};
    default:
        return (struct sizes){.work = n};
    }
}

bool workspace_suffices(const struct call *call, double optimal)
{
    struct sizes needed = least_sizes(call);
    return (call->lwork >= needed.work || (double)call->lwork >= optimal) &&
           call->lrwork >= needed.reals && call->liwork >= needed.integers;
}
