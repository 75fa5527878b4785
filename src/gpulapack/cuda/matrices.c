#include "cuda/matrices.h"

#include <math.h>
#include <string.h>

struct array corner(const struct work *work, struct array array, int64_t row, int64_t column)
{
    return (struct array){element_at(array, row, column, scalar_bytes(work->precision)), array.ld};
}

cublasOperation_t operation_of(const struct work *work, char trans)
{
    return trans == 'N' ? CUBLAS_OP_N : trans == 'T' ? CUBLAS_OP_T : adjoint(work);
}

cublasOperation_t adjoint(const struct work *work)
{
    return is_complex(work->precision) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

cublasFillMode_t fill_of(char uplo)
{
    return uplo == 'U' ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

union scalar scalar_of(const struct work *work, double value)
{
    return real_bytes(work->precision) == sizeof(float) ? (union scalar){.narrow = {(float)value}}
                                                        : (union scalar){.wide = {value}};
}

static void combine(struct work *work, struct array to, double kept, double scale,
                    cublasOperation_t operation, struct array from, int64_t rows, int64_t columns)
{
    union scalar alpha = scalar_of(work, scale), beta = scalar_of(work, kept);
    BLAS(TYPED(cublas, geam, geam, work->handles->blas, operation, CUBLAS_OP_N, (int)rows,
               (int)columns, (void *)&alpha, from.data, (int)from.ld, (void *)&beta, to.data,
               (int)to.ld, to.data, (int)to.ld));
}

void matrix_assign(struct work *work, struct array to, double scale, cublasOperation_t operation,
                   struct array from, int64_t rows, int64_t columns)
{
    combine(work, to, 0, scale, operation, from, rows, columns);
}

void matrix_add(struct work *work, struct array to, double scale, cublasOperation_t operation,
                struct array from, int64_t rows, int64_t columns)
{
    combine(work, to, 1, scale, operation, from, rows, columns);
}

void matrix_zero(struct work *work, struct array matrix, int64_t rows, int64_t columns)
{
    size_t size = scalar_bytes(work->precision);
    if (rows > 0 && columns > 0)
        CUDA(cudaMemset2DAsync(matrix.data, (size_t)matrix.ld * size, 0, (size_t)rows * size,
                               (size_t)columns, work->stream));
}

void matrix_identity(struct work *work, struct array matrix, int64_t rows, int64_t columns)
{
    size_t size = scalar_bytes(work->precision), n = (size_t)least(rows, columns);
    char *ones = work_allocate_on_host(work, n * size);
    union scalar one = scalar_of(work, 1);
    for (size_t i = 0; ones && i < n; i++)
        memcpy(ones + i * size, &one, size);
    matrix_zero(work, matrix, rows, columns);
    CUDA(cudaMemcpy2DAsync(matrix.data, (size_t)(matrix.ld + 1) * size, ones, size, size, n,
                           cudaMemcpyHostToDevice, work->stream));
}

void clear_imaginary_diagonal(struct work *work, struct array matrix, int64_t n)
{
    size_t real = real_bytes(work->precision);
    if (is_complex(work->precision) && n > 0)
        CUDA(cudaMemset2DAsync((char *)matrix.data + real, (size_t)(matrix.ld + 1) * 2 * real, 0,
                               real, (size_t)n, work->stream));
}

void reals_copy(struct work *work, void *to, const void *from, int64_t first, int64_t count)
{
    size_t size = real_bytes(work->precision);
    CUDA(cudaMemcpyAsync(to, (const char *)from + (size_t)first * size, (size_t)count * size,
                         cudaMemcpyDeviceToDevice, work->stream));
}

const double *diagonal_sizes(struct work *work, struct array matrix, int64_t n)
{
    size_t size = scalar_bytes(work->precision);
    int64_t parts = is_complex(work->precision) ? 2 : 1;
    void *diagonal = work_allocate_on_host(work, (size_t)n * size);
    double *sizes = work_allocate_on_host(work, (size_t)n * sizeof *sizes);
    CUDA(cudaMemcpy2DAsync(diagonal, size, matrix.data, (size_t)(matrix.ld + 1) * size, size,
                           (size_t)n, cudaMemcpyDeviceToHost, work->stream));
    CUDA(cudaStreamSynchronize(work->stream));
    for (int64_t i = 0; going(work) && i < n; i++)
        sizes[i] = fmax(fabs(read_real(diagonal, work->precision, parts * i)),
                        fabs(read_real(diagonal, work->precision, parts * (i + 1) - 1)));
    return sizes;
}

void require_nonzero_diagonal(struct work *work, struct array matrix, int64_t n,
                              const char *meaning)
{
    const double *sizes = diagonal_sizes(work, matrix, n);
    for (int64_t i = 0; going(work) && i < n; i++)
        if (sizes[i] == 0)
            work_fail_numerically(work, i + 1, meaning);
}
