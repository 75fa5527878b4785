#include "cuda/matrices.h"
#include "cuda/routines.h"

/* An m x n matrix that holds R, and k reflectors below it. */
struct factors {
    struct array a;
    void *tau;
    int64_t m, n, k;
};

static void factorise(struct work *work, struct factors qr)
{
    SOLVE(geqrf, (qr.m, qr.n, work->scalar_type, qr.a.data, qr.a.ld, work->scalar_type, qr.tau),
          work->info);
}

/* c is rows x columns. */
static void apply_q(struct work *work, struct factors qr, cublasSideMode_t side,
                    cublasOperation_t operation, struct array c, int64_t rows, int64_t columns)
{
    SOLVE_TYPED(ormqr, unmqr, side, operation, (int)rows, (int)columns, (int)qr.k, qr.a.data,
                (int)qr.a.ld, qr.tau, c.data, (int)c.ld);
}

static void solve_with_r(struct work *work, struct factors qr, cublasOperation_t operation,
                         struct array b, int64_t columns)
{
    union scalar one = scalar_of(work, 1);
    BLAS(TYPED(cublas, trsm, trsm, work->handles->blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER,
               operation, CUBLAS_DIAG_NON_UNIT, (int)qr.n, (int)columns, (void *)&one, qr.a.data,
               (int)qr.a.ld, b.data, (int)b.ld));
}

/* A wide matrix's LQ factors are the adjoint of its adjoint's QR factors. */
static void least_squares(struct work *work, const struct call *call)
{
    bool wide = call->m < call->n;
    struct factors qr = {call->a, NULL, most(call->m, call->n), least(call->m, call->n),
                         least(call->m, call->n)};
    if (qr.n == 0 || call->nrhs == 0 || work->largest == 0) {
        matrix_zero(work, call->b, qr.m, call->nrhs);
        return;
    }
    qr.tau = work_allocate(work, (size_t)qr.n * scalar_bytes(call->precision));
    if (wide) {
        qr.a = work_array(work, qr.m, qr.n, scalar_bytes(call->precision));
        matrix_assign(work, qr.a, 1, adjoint(work), call->a, qr.m, qr.n);
    }
    factorise(work, qr);
    if (wide)
        matrix_assign(work, call->a, 1, adjoint(work), qr.a, call->m, call->n);
    require_nonzero_diagonal(work, qr.a, qr.n, "the matrix does not have full rank");

    bool overdetermined = (call->trans == 'N') != wide;
    if (overdetermined) {
        apply_q(work, qr, CUBLAS_SIDE_LEFT, adjoint(work), call->b, qr.m, call->nrhs);
        solve_with_r(work, qr, CUBLAS_OP_N, call->b, call->nrhs);
    } else {
        solve_with_r(work, qr, adjoint(work), call->b, call->nrhs);
        matrix_zero(work, corner(work, call->b, qr.n, 0), qr.m - qr.n, call->nrhs);
        apply_q(work, qr, CUBLAS_SIDE_LEFT, CUBLAS_OP_N, call->b, qr.m, call->nrhs);
    }
}

void run_qr(struct work *work, struct call *call)
{
    struct factors qr = {call->a, call->tau.data, call->m, call->n, call->k};
    if (call->routine == GELS)
        least_squares(work, call);
    else if (call->m == 0 || call->n == 0)
        return;
    else if (call->routine == GEQRF)
        factorise(work, qr);
    else if (call->routine == ORGQR && call->k == 0)
        matrix_identity(work, call->a, call->m, call->n);
    else if (call->routine == ORGQR)
        SOLVE_TYPED(orgqr, ungqr, (int)call->m, (int)call->n, (int)call->k, call->a.data,
                    (int)call->a.ld, call->tau.data);
    else if (call->k > 0)
        apply_q(work, qr, call->side == 'L' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                operation_of(work, call->trans), call->c, call->m, call->n);
    work_check_info(work, 0, "cuSOLVER failed");
}
