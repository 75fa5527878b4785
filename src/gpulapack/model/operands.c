#include "model/operands.h"

static const struct region nothing;

static struct region full(int64_t rows, int64_t columns)
{
    return (struct region){rows, columns, PART_FULL};
}

static struct region triangle(const struct call *call)
{
    return (struct region){call->n, call->n, call->uplo == 'U' ? PART_UPPER : PART_LOWER};
}

static struct operand *add(struct operands *operands, struct operand operand)
{
    operand.rows = most(operand.read.rows, operand.written.rows);
    operand.columns = most(operand.read.columns, operand.written.columns);
    operands->all[operands->count] = operand;
    return &operands->all[operands->count++];
}

#define MATRIX(field, in, out) \
    add(operands,              \
        (struct operand){      \
            .array = &call->field, .ld_name = "ld" #field, .read = (in), .written = (out)})
#define VECTOR(field, kind, in, out)                          \
    add(operands, (struct operand){.array = &call->field,     \
                                   .element = ELEMENT_##kind, \
                                   .read = full((in), 1),     \
                                   .written = full((out), 1)})

static void list_lu(struct operands *operands, struct call *call)
{
    int64_t n = call->n, m = call->routine == GETRF ? call->m : n;
    bool factors = call->routine == GETRF || call->routine == GESV;
    MATRIX(a, full(m, n), call->routine == GETRS ? nothing : full(m, n));
    VECTOR(ipiv, INTEGER, factors ? 0 : n, factors ? least(m, n) : 0);
    if (call->routine == GETRS || call->routine == GESV)
        MATRIX(b, full(n, call->nrhs), full(n, call->nrhs));
}

static void list_cholesky(struct operands *operands, struct call *call)
{
    struct operand *a =
        MATRIX(a, triangle(call), call->routine == POTRS ? nothing : triangle(call));
    a->hermitian = call->routine == POTRF || call->routine == POSV;
    a->spoiled = call->routine == POTRI;
    if (call->routine == POTRS || call->routine == POSV)
        MATRIX(b, full(call->n, call->nrhs), full(call->n, call->nrhs));
}

static void list_qr(struct operands *operands, struct call *call)
{
    int64_t m = call->m, n = call->n, k = call->k;
    struct region reflectors = {call->side == 'R' ? n : m, k, PART_LOWER};
    if (call->routine == GEQRF) {
        MATRIX(a, full(m, n), full(m, n));
        VECTOR(tau, SCALAR, 0, least(m, n));
    } else if (call->routine == GELS) {
        MATRIX(a, full(m, n), full(m, n));
        MATRIX(b, full(call->trans == 'N' ? m : n, call->nrhs), full(most(m, n), call->nrhs));
    } else {
        MATRIX(a, reflectors, call->routine == ORGQR ? full(m, n) : nothing);
        VECTOR(tau, SCALAR, k, 0);
        if (call->routine == ORMQR)
            MATRIX(c, full(m, n), full(m, n));
    }
}

static void list_symmetric(struct operands *operands, struct call *call)
{
    int64_t n = call->n;
    bool vectors = call->jobz == 'V', subset = call->routine == SYEVR;
    struct operand *a = MATRIX(a, triangle(call), vectors && !subset ? full(n, n) : nothing);
    a->hermitian = true;
    a->spoiled = !vectors || subset || is_generalised(call->routine);
    VECTOR(w, REAL, 0, subset ? call->found_count : n);
    if (subset)
        MATRIX(z, nothing, vectors ? full(n, call->found_count) : nothing);
    if (is_generalised(call->routine))
        MATRIX(b, triangle(call), triangle(call))->hermitian = true;
}

static void list_svd(struct operands *operands, struct call *call)
{
    int64_t m = call->m, n = call->n, rank = least(m, n);
    MATRIX(a, full(m, n),
           call->jobu == 'O'    ? full(m, rank)
           : call->jobvt == 'O' ? full(rank, n)
                                : nothing);
    VECTOR(s, REAL, 0, rank);
    /* LAPACK returns at once from an empty matrix, though one factor would have a size. */
    if (rank == 0)
        m = n = 0;
    MATRIX(u, nothing,
           call->jobu == 'A'   ? full(m, m)
           : call->jobu == 'S' ? full(m, rank)
                               : nothing);
    MATRIX(vt, nothing,
           call->jobvt == 'A'   ? full(n, n)
           : call->jobvt == 'S' ? full(rank, n)
                                : nothing);
}

static void list_geev(struct operands *operands, struct call *call)
{
    int64_t n = call->n;
    MATRIX(a, full(n, n), nothing);
    if (is_complex(call->precision)) {
        VECTOR(wc, SCALAR, 0, n);
    } else {
        VECTOR(wr, REAL, 0, n);
        VECTOR(wi, REAL, 0, n);
    }
    MATRIX(vl, nothing, call->jobvl == 'V' ? full(n, n) : nothing);
    MATRIX(vr, nothing, call->jobvr == 'V' ? full(n, n) : nothing);
}

struct operands operands_of(struct call *call)
{
    static void (*const list[])(struct operands *, struct call *) = {
        [FAMILY_LU] = list_lu,   [FAMILY_CHOLESKY] = list_cholesky,
        [FAMILY_QR] = list_qr,   [FAMILY_SYMMETRIC] = list_symmetric,
        [FAMILY_SVD] = list_svd, [FAMILY_GEEV] = list_geev};
    struct operands operands;
    operands.count = 0;
    list[family_of(call->routine)](&operands, call);
    return operands;
}

size_t element_bytes(const struct call *call, enum element element)
{
    if (element == ELEMENT_INTEGER)
        return call->wide_integers ? sizeof(int64_t) : sizeof(int32_t);
    return (element == ELEMENT_REAL ? real_bytes : scalar_bytes)(call->precision);
}
