#include "cuda/matrices.h"
#include "cuda/routines.h"

/* It came with CUDA 12.6.2. */
#if CUSOLVER_VERSION >= 11701
void run_geev(struct work *work, struct call *call)
{
    int64_t n = call->n;
    if (call->jobvl == 'V')
        outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "cuSOLVER has no left eigenvectors");
    if (n == 0)
        return;
    /* Real parts, and then imaginary ones. */
    bool real = !is_complex(call->precision);
    void *values =
        real ? work_allocate(work, 2 * (size_t)n * real_bytes(call->precision)) : call->wc.data;
    cudaDataType type = work->scalar_type;
    SOLVE(geev,
          (CUSOLVER_EIG_MODE_NOVECTOR,
           call->jobvr == 'V' ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR, n, type,
           call->a.data, call->a.ld, type, values, type, NULL, n, type,
           call->jobvr == 'V' ? call->vr.data : NULL, call->jobvr == 'V' ? call->vr.ld : n),
          work->info);
    work_check_info(work, 0, "the eigenvalues did not converge");
    if (real) {
        reals_copy(work, call->wr.data, values, 0, n);
        reals_copy(work, call->wi.data, values, n, n);
    }
}
#else
void run_geev(struct work *work, struct call *call)
{
    (void)call;
    outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED, "this cuSOLVER has no geev");
}
#endif
