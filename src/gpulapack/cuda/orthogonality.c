#include "cuda/orthogonality.h"

#include "cuda/matrices.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void multiply(struct work *work, cublasOperation_t operation, struct array matrix,
                     int64_t rows, int64_t columns, const void *in, void *out)
{
    union scalar one = scalar_of(work, 1), zero = scalar_of(work, 0);
    BLAS(TYPED(cublas, gemv, gemv, work->handles->blas, operation, (int)rows, (int)columns,
               (void *)&one, matrix.data, (int)matrix.ld, in, 1, (void *)&zero, out, 1));
}

/* x is all 1 and -1, and adjoint(vectors) vectors x should be x again. */
bool is_orthonormal(struct work *work, struct array vectors, int64_t rows, int64_t columns,
                    double limit)
{
    size_t size = scalar_bytes(work->precision), real = real_bytes(work->precision),
           bytes = (size_t)columns * size;
    char *sent = work_allocate_on_host(work, bytes), *back = work_allocate_on_host(work, bytes);
    void *x = work_allocate(work, bytes), *y = work_allocate(work, (size_t)rows * size);
    uint64_t random = 1;
    for (size_t at = 0; going(work) && at < bytes; at += size) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        union scalar sign = scalar_of(work, random >> 63 ? 1 : -1);
        memcpy(sent + at, &sign, size);
    }
    CUDA(cudaMemcpyAsync(x, sent, bytes, cudaMemcpyHostToDevice, work->stream));
    multiply(work, CUBLAS_OP_N, vectors, rows, columns, x, y);
    multiply(work, adjoint(work), vectors, rows, columns, y, x);
    work_fetch(work, back, x, bytes);

    double squares = 0, epsilon = real == sizeof(float) ? (double)FLT_EPSILON : DBL_EPSILON;
    for (int64_t i = 0; going(work) && i < (int64_t)(bytes / real); i++)
        squares +=
            pow(read_real(back, work->precision, i) - read_real(sent, work->precision, i), 2);
    return going(work) && sqrt(squares) <= limit * (double)rows * epsilon;
}

void fail_as_not_orthonormal(struct work *work)
{
    outcome_fail(work->outcome, GPULAPACK_GPU_ERROR, "cuSOLVER's vectors are not orthogonal");
}
