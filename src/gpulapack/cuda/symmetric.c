#include "cuda/matrices.h"
#include "cuda/orthogonality.h"
#include "cuda/routines.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void run_syevd(struct work *work, const struct call *call, void *values)
{
    SOLVE(syevd,
          (CUSOLVER_EIG_MODE_VECTOR, fill_of(call->uplo), call->n, work->scalar_type, call->a.data,
           call->a.ld, work->real_type, values),
          work->info);
    work_check_info(work, 0, "the eigenvalues did not converge");
}

/* cuSOLVER's reflectors go wrong on a column whose squares underflow. Such a column is there from
 * the start, or arises while a matrix of low rank is reduced. Rounding away what is under epsilon
 * squared of the norm prevents the first, and adding the identity the second. */
static void diagonalise_again(struct work *work, const struct call *call, struct array original,
                              void *values)
{
    int64_t n = call->n;
    size_t real = real_bytes(call->precision), bytes = (size_t)n * real;
    void *on_host = work_allocate_on_host(work, bytes);
    work_fetch(work, on_host, values, bytes);
    if (!going(work))
        return;
    double norm =
        fmax(-read_real(on_host, call->precision, 0), read_real(on_host, call->precision, n - 1));
    double tiny = real == sizeof(float) ? (double)(FLT_MIN / FLT_EPSILON) : DBL_MIN / DBL_EPSILON;
    matrix_assign(work, call->a, 1 / norm, CUBLAS_OP_N, original, n, n);
    matrix_assign(work, original, tiny, CUBLAS_OP_N, call->a, n, n);
    matrix_identity(work, call->a, n, n);
    matrix_add(work, call->a, 1 / tiny, CUBLAS_OP_N, original, n, n);
    run_syevd(work, call, values);
    if (!is_orthonormal(work, call->a, n, n, ORTHONORMAL))
        fail_as_not_orthonormal(work);

    work_fetch(work, on_host, values, bytes);
    for (int64_t i = 0; going(work) && i < n; i++) {
        union scalar value = scalar_of(work, (read_real(on_host, call->precision, i) - 1) * norm);
        memcpy((char *)on_host + (size_t)i * real, &value, real);
    }
    CUDA(cudaMemcpyAsync(values, on_host, bytes, cudaMemcpyHostToDevice, work->stream));
}

/* The vectors replace a even if nobody wants them, since only they show that the values are right.
 */
static void diagonalise(struct work *work, const struct call *call, void *values)
{
    int64_t n = call->n;
    struct array original = work_array(work, n, n, scalar_bytes(call->precision));
    matrix_assign(work, original, 1, CUBLAS_OP_N, call->a, n, n);
    run_syevd(work, call, values);
    /* Strict, since a false alarm costs only time. */
    if (!is_orthonormal(work, call->a, n, n, 5))
        diagonalise_again(work, call, original, values);
}

/* syevr's answer, out of all the eigenvalues, in rising order, and their vectors in a. */
static void choose_subset(struct work *work, struct call *call, const void *values)
{
    int64_t first = call->range == 'I' ? call->il - 1 : 0;
    if (call->range == 'V') {
        size_t bytes = (size_t)call->n * real_bytes(call->precision);
        void *on_host = work_allocate_on_host(work, bytes);
        work_fetch(work, on_host, values, bytes);
        call->found_count = 0;
        for (int64_t i = 0; going(work) && i < call->n; i++) {
            double value = read_real(on_host, call->precision, i);
            first += value <= call->lower;
            call->found_count += value > call->lower && value <= call->upper;
        }
    }
    if (call->found_count == 0)
        return;
    reals_copy(work, call->w.data, values, first, call->found_count);
    if (call->jobz == 'V')
        matrix_assign(work, call->z, 1, CUBLAS_OP_N, corner(work, call->a, 0, first), call->n,
                      call->found_count);
}

enum factor { F, F_ADJOINT, F_INVERSE, F_INVERSE_ADJOINT };

/* Multiplies a, on one side, where b holds the factor of F adjoint(F). */
static void multiply_by(struct work *work, const struct call *call, cublasSideMode_t side,
                        enum factor factor)
{
    bool turned = (factor == F_ADJOINT || factor == F_INVERSE_ADJOINT) != (call->uplo == 'U');
    int n = (int)call->n, lda = (int)call->a.ld;
    union scalar one = scalar_of(work, 1);
#define ARGUMENTS                                                                         \
    work->handles->blas, side, fill_of(call->uplo), turned ? adjoint(work) : CUBLAS_OP_N, \
        CUBLAS_DIAG_NON_UNIT, n, n, (void *)&one, call->b.data, (int)call->b.ld, call->a.data, lda
    if (factor >= F_INVERSE)
        BLAS(TYPED(cublas, trsm, trsm, ARGUMENTS));
    else
        BLAS(TYPED(cublas, trmm, trmm, ARGUMENTS, call->a.data, lda));
}

/* The other triangle must be zero. */
static void mirror_triangle(struct work *work, struct array a, int64_t n)
{
    struct array mirror = work_array(work, n, n, scalar_bytes(work->precision));
    matrix_assign(work, mirror, 1, adjoint(work), a, n, n);
    struct array its_diagonal = {mirror.data, mirror.ld + 1};
    matrix_zero(work, its_diagonal, 1, n);
    matrix_add(work, a, 1, CUBLAS_OP_N, mirror, n, n);
}

/* Not by cuSOLVER's sygvd, whose vectors could not be found again. */
static void solve_generalised(struct work *work, const struct call *call)
{
    SOLVE(potrf, (fill_of(call->uplo), call->n, work->scalar_type, call->b.data, call->b.ld),
          work->info);
    work_check_info(work, call->n, "b is not positive definite");
    mirror_triangle(work, call->a, call->n);
    multiply_by(work, call, CUBLAS_SIDE_LEFT, call->itype == 1 ? F_INVERSE : F_ADJOINT);
    multiply_by(work, call, CUBLAS_SIDE_RIGHT, call->itype == 1 ? F_INVERSE_ADJOINT : F);
    clear_imaginary_diagonal(work, call->a, call->n);
    diagonalise(work, call, call->w.data);
    if (call->jobz == 'V')
        multiply_by(work, call, CUBLAS_SIDE_LEFT, call->itype == 3 ? F : F_INVERSE_ADJOINT);
}

void run_symmetric(struct work *work, struct call *call)
{
    if (call->n == 0)
        return;
    if (is_generalised(call->routine)) {
        solve_generalised(work, call);
    } else if (call->routine == SYEVR) {
        void *values = work_allocate(work, (size_t)call->n * real_bytes(call->precision));
        diagonalise(work, call, values);
        if (going(work))
            choose_subset(work, call, values);
    } else {
        diagonalise(work, call, call->w.data);
    }
}
