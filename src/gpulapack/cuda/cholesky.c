#include "cuda/matrices.h"
#include "cuda/routines.h"

void run_cholesky(struct work *work, struct call *call)
{
    cublasFillMode_t fill = fill_of(call->uplo);
    if (call->n == 0)
        return;
    if (call->routine == POTRI) {
        require_nonzero_diagonal(work, call->a, call->n, "the factor is singular");
        SOLVE_TYPED(potri, potri, fill, (int)call->n, call->a.data, (int)call->a.ld);
        work_check_info(work, 0, "the factor is singular");
        return;
    }
    if (call->routine != POTRS) {
        SOLVE(potrf, (fill, call->n, work->scalar_type, call->a.data, call->a.ld), work->info);
        work_check_info(work, 0, "the matrix is not positive definite");
    }
    if (call->nrhs > 0)
        SOLVER(cusolverDnXpotrs(work->handles->solver, work->handles->parameters, fill, call->n,
                                call->nrhs, work->scalar_type, call->a.data, call->a.ld,
                                work->scalar_type, call->b.data, call->b.ld, work->info));
}
