/* One call of a LAPACK routine, whichever interface, name and precision it came by. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* By their real names. */
enum routine {
    GETRF,
    GETRS,
    GESV,
    GETRI,
    POTRF,
    POTRS,
    POSV,
    POTRI,
    GEQRF,
    ORGQR,
    ORMQR,
    GELS,
    SYEV,
    SYEVD,
    SYEVR,
    SYGV,
    SYGVD,
    GESVD,
    GESDD,
    GEEV,
    ROUTINE_TOTAL
};

enum family { FAMILY_LU, FAMILY_CHOLESKY, FAMILY_QR, FAMILY_SYMMETRIC, FAMILY_SVD, FAMILY_GEEV };

enum precision { PRECISION_S, PRECISION_D, PRECISION_C, PRECISION_Z, PRECISION_TOTAL };

struct array {
    void *data;
    int64_t ld;
};

/* The fields have LAPACK's names, but for syevr's vl, vu and m, and complex geev's w. */
struct call {
    const char *name;
    enum routine routine;
    enum precision precision;
    bool row_major, wide_integers;
    char uplo, trans, side, jobz, jobu, jobvt, jobvl, jobvr, range;
    int64_t m, n, k, nrhs, itype, il, iu;
    double lower, upper;
    struct array a, b, c, u, vt, z, vl, vr, tau, w, s, wr, wi, wc, ipiv;
    void *found, *isuppz; /* in host memory */
    int64_t lwork, lrwork, liwork;
    int64_t found_count; /* the most there can be, until syevr has run */
};

/* Puts options in upper case, and fills the fields that others imply. Returns NULL, or the name of
 * an argument that LAPACK would refuse. The workspace is not looked at. */
const char *call_prepare(struct call *call);

static inline bool is_complex(enum precision precision)
{
    return precision >= PRECISION_C;
}

static inline size_t real_bytes(enum precision precision)
{
    return precision == PRECISION_S || precision == PRECISION_C ? sizeof(float) : sizeof(double);
}

static inline size_t scalar_bytes(enum precision precision)
{
    return real_bytes(precision) * (is_complex(precision) ? 2 : 1);
}

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline enum family family_of(enum routine routine)
{
    return routine <= GETRI   ? FAMILY_LU
           : routine <= POTRI ? FAMILY_CHOLESKY
           : routine <= GELS  ? FAMILY_QR
           : routine <= SYGVD ? FAMILY_SYMMETRIC
           : routine <= GESDD ? FAMILY_SVD
                              : FAMILY_GEEV;
}

static inline bool is_generalised(enum routine routine)
{
    return routine == SYGV || routine == SYGVD;
}

static inline bool wants_singular_vectors(const struct call *call)
{
    return family_of(call->routine) == FAMILY_SVD && (call->jobu != 'N' || call->jobvt != 'N');
}

/* The shorter side of the matrix. A routine for square matrices has no m. */
static inline int64_t order_of(const struct call *call)
{
    return call->m ? least(call->m, call->n) : call->n;
}

static inline char *element_at(struct array array, int64_t row, int64_t column, size_t size)
{
    return (char *)array.data + (size_t)(row + column * array.ld) * size;
}

static inline double read_real(const void *reals, enum precision precision, int64_t i)
{
    return real_bytes(precision) == sizeof(float) ? (double)((const float *)reals)[i]
                                                  : ((const double *)reals)[i];
}

static inline int64_t read_integer(const void *integer, bool wide)
{
    return wide ? *(const int64_t *)integer : *(const int32_t *)integer;
}

static inline void write_integer(void *integers, bool wide, int64_t i, int64_t value)
{
    if (wide)
        ((int64_t *)integers)[i] = value;
    else
        ((int32_t *)integers)[i] = (int32_t)value;
}
