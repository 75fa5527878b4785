#include "cuda/matrices.h"
#include "cuda/routines.h"

#define SINGULAR "the matrix is singular"

/* cuSOLVER's pivots have 64 bits. Their low halves come first in memory. */
static void copy_low_halves(struct work *work, void *to, size_t to_size, const void *from,
                            size_t from_size, int64_t count)
{
    CUDA(cudaMemcpy2DAsync(to, to_size, from, from_size, sizeof(int32_t), (size_t)count,
                           cudaMemcpyDeviceToDevice, work->stream));
}

/* cuSOLVER would follow any other pivot out of the matrix. */
static void require_pivots_of_getrf(struct work *work, const struct call *call)
{
    size_t size = element_bytes(call, ELEMENT_INTEGER);
    char *pivots = work_allocate_on_host(work, (size_t)call->n * size);
    work_fetch(work, pivots, call->ipiv.data, (size_t)call->n * size);
    for (int64_t i = 0; going(work) && i < call->n; i++) {
        int64_t pivot = read_integer(pivots + (size_t)i * size, call->wide_integers);
        if (pivot <= i || pivot > call->n)
            outcome_fail(work->outcome, GPULAPACK_BAD_ARGUMENT,
                         "ipiv(%lld) is %lld, which getrf never gives", (long long)i + 1,
                         (long long)pivot);
    }
}

static void solve(struct work *work, const struct call *call, cublasOperation_t operation,
                  const int64_t *pivots, struct array b, int64_t columns)
{
    if (columns > 0)
        SOLVER(cusolverDnXgetrs(work->handles->solver, work->handles->parameters, operation,
                                call->n, columns, work->scalar_type, call->a.data, call->a.ld,
                                pivots, work->scalar_type, b.data, b.ld, work->info));
}

/* Through the transpose, since getri promises that inverse x a is near the identity, not a x
 * inverse. */
static void invert(struct work *work, const struct call *call, const int64_t *pivots)
{
    require_nonzero_diagonal(work, call->a, call->n, SINGULAR);
    struct array transposed = work_array(work, call->n, call->n, scalar_bytes(call->precision));
    matrix_identity(work, transposed, call->n, call->n);
    solve(work, call, CUBLAS_OP_T, pivots, transposed, call->n);
    matrix_assign(work, call->a, 1, CUBLAS_OP_T, transposed, call->n, call->n);
}

void run_lu(struct work *work, struct call *call)
{
    int64_t n = call->n, m = call->routine == GETRF ? call->m : n, count = least(m, n);
    if (count == 0)
        return;
    bool narrow = !call->wide_integers;
    int64_t *pivots =
        narrow ? work_allocate(work, (size_t)count * sizeof *pivots) : call->ipiv.data;
    if (call->routine == GETRF || call->routine == GESV) {
        size_t on_device = 0, on_host = 0;
        SOLVER(cusolverDnXgetrf_bufferSize(work->handles->solver, work->handles->parameters, m, n,
                                           work->scalar_type, call->a.data, call->a.ld,
                                           work->scalar_type, &on_device, &on_host));
        void *device_space = work_allocate(work, on_device),
             *host_space = work_allocate_on_host(work, on_host);
        SOLVER(cusolverDnXgetrf(work->handles->solver, work->handles->parameters, m, n,
                                work->scalar_type, call->a.data, call->a.ld, pivots,
                                work->scalar_type, device_space, on_device, host_space, on_host,
                                work->info));
        if (narrow)
            copy_low_halves(work, call->ipiv.data, sizeof(int32_t), pivots, sizeof *pivots, count);
        work_check_info(work, 0, SINGULAR);
    } else {
        require_pivots_of_getrf(work, call);
        if (narrow) {
            CUDA(cudaMemsetAsync(pivots, 0, (size_t)count * sizeof *pivots, work->stream));
            copy_low_halves(work, pivots, sizeof *pivots, call->ipiv.data, sizeof(int32_t), count);
        }
    }

    if (call->routine == GETRI)
        invert(work, call, pivots);
    else if (call->routine != GETRF)
        solve(work, call, call->routine == GETRS ? operation_of(work, call->trans) : CUBLAS_OP_N,
              pivots, call->b, call->nrhs);
}
