#include "cuda/routines.h"

#include "cuda/kernels.h"
#include "cuda/matrices.h"

#include <limits.h>

bool is_extreme(enum precision precision, double largest)
{
    double limit = real_bytes(precision) == sizeof(float) ? 1e15 : 1e140;
    return largest > limit || (largest > 0 && largest < 1 / limit);
}

/* Leaves each operand's largest part among the findings. */
static void scan(struct work *work, const struct call *call, const struct operands *operands,
                 bool results)
{
    struct findings *findings = work->handles->findings;
    CUDA(cudaMemsetAsync(findings, 0, sizeof *findings, work->stream));
    for (int i = 0; i < operands->count; i++) {
        const struct operand *operand = &operands->all[i];
        struct region region = results ? operand->written : operand->read;
        if (!is_empty(region) && operand->element != ELEMENT_INTEGER)
            CUDA(launch_find_largest(*operand->array, region, real_bytes(call->precision),
                                     element_bytes(call, operand->element), &findings->largest[i],
                                     work->stream));
    }
}

/* cuSOLVER may hang on a NaN, or lose it. */
static void judge_inputs(struct work *work, bool cautious)
{
    struct findings inputs = work_fetch_findings(work, INPUT_NOT_FINITE);
    work->largest = inputs.largest[0];
    for (int i = 0; cautious && i < MOST_OPERANDS; i++)
        if (is_extreme(work->precision, inputs.largest[i]))
            outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "an input's scale is extreme");
}

static void prepare_operands(struct work *work, const struct call *call,
                             const struct operands *operands)
{
    for (const struct operand *operand = operands->all; operand < operands->all + operands->count;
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
    const double *sizes =
        diagonal_sizes(work, is_generalised(call->routine) ? call->b : call->a, n);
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
    enum routine routine = call->routine;
    struct operands operands = operands_of(call);
    prepare_operands(work, call, &operands);
    scan(work, call, &operands, false);
    /* potrf is so fast that a wait would show. It ends on any input, and its info brings the scan.
     */
    if (cautious || routine != POTRF)
        judge_inputs(work, cautious);
    bool inverts = routine == GETRI || routine == POTRI;
    bool ends_with_factor = is_generalised(routine) ||
                            (routine <= GELS && !inverts && routine != ORGQR && routine != ORMQR);
    if (cautious && inverts)
        require_ordinary_factor(work, call);
    if (going(work))
        run_family[family_of(routine)](work, call);
    if (cautious && ends_with_factor)
        require_ordinary_factor(work, call);
    if (cautious) {
        operands = operands_of(call); /* syevr has now counted its results */
        scan(work, call, &operands, true);
        work_fetch_findings(work, "a result overflows");
    }
}
