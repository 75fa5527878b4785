#include "cuda/routines.h"

#include "cuda/kernels.h"
#include "cuda/matrices.h"

#include <limits.h>
#include <math.h>

bool is_extreme(enum precision precision, double largest)
{
    double limit = real_bytes(precision) == sizeof(float) ? 1e15 : 1e140;
    return largest > limit || (largest > 0 && largest < 1 / limit);
}

/* cuSOLVER may hang on a NaN, or lose it. */
static struct findings require_finite(struct work *work, struct call *call, bool results)
{
    struct operands operands = operands_of(call);
    struct findings *on_device = work->handles->findings, findings = {0};
    CUDA(cudaMemsetAsync(on_device, 0, sizeof *on_device, work->stream));
    for (int i = 0; i < operands.count; i++) {
        const struct operand *operand = &operands.all[i];
        struct region region = results ? operand->written : operand->read;
        if (!is_empty(region) && operand->element != ELEMENT_INTEGER)
            CUDA(launch_find_largest(*operand->array, region, real_bytes(call->precision),
                                     element_bytes(call, operand->element), &on_device->largest[i],
                                     work->stream));
    }
    work_fetch(work, &findings, on_device, sizeof findings);
    for (int i = 0; i < operands.count; i++)
        if (!isfinite(findings.largest[i]))
            outcome_fail(work->outcome, GPULAPACK_NOT_FINITE,
                         results ? "a result overflows" : "an input holds NaN or infinity");
    return findings;
}

static void prepare_operands(struct work *work, struct call *call)
{
    struct operands operands = operands_of(call);
    for (const struct operand *operand = operands.all; operand < operands.all + operands.count;
         operand++) {
        /* Much of cuSOLVER and cuBLAS counts elements in an int. */
        if (operand->ld_name &&
            (double)operand->array->ld * (double)most(1, operand->columns) > INT_MAX)
            outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "a matrix has over 2^31 elements");
        if (operand->hermitian)
            clear_imaginary_diagonal(work, *operand->array, call->n);
    }
}

/* The largest element hides a tiny row or column, but a triangular factor's diagonal shows it. */
static void require_ordinary_factor(struct work *work, const struct call *call)
{
    int64_t n = order_of(call);
    const double *sizes = diagonal_sizes(work, call->routine == SYGVD ? call->b : call->a, n);
    for (int64_t i = 0; going(work) && i < n; i++)
        if (is_extreme(call->precision, sizes[i]))
            outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "a pivot's scale is extreme");
}

void run_routine(struct work *work, struct call *call, bool cautious)
{
    static void (*const run_family[])(struct work *, struct call *) = {
        [FAMILY_LU] = run_lu,   [FAMILY_CHOLESKY] = run_cholesky,
        [FAMILY_QR] = run_qr,   [FAMILY_SYMMETRIC] = run_symmetric,
        [FAMILY_SVD] = run_svd, [FAMILY_GEEV] = run_geev};
    prepare_operands(work, call);
    struct findings inputs = require_finite(work, call, false);
    work->largest = inputs.largest[0];
    for (int i = 0; cautious && i < MOST_OPERANDS; i++)
        if (is_extreme(call->precision, inputs.largest[i]))
            outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "an input's scale is extreme");
    enum routine routine = call->routine;
    bool inverts = routine == GETRI || routine == POTRI;
    bool ends_with_factor =
        routine == SYGVD || (routine <= GELS && !inverts && routine != ORGQR && routine != ORMQR);
    if (cautious && inverts)
        require_ordinary_factor(work, call);
    if (going(work))
        run_family[family_of(routine)](work, call);
    if (cautious && ends_with_factor)
        require_ordinary_factor(work, call);
    if (cautious)
        require_finite(work, call, true);
}
