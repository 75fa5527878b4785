/* cuSOLVER wants a tall matrix, so a wide one is taken as its adjoint, whose factors change places.
 */
#include "cuda/kernels.h"
#include "cuda/matrices.h"
#include "cuda/orthogonality.h"
#include "cuda/routines.h"

#include <limits.h>
#include <math.h>

/* tall = left x diagonal(s) x adjoint(right), with m >= n. */
struct problem {
    const struct call *call;
    bool wide;
    int64_t m, n, left_columns;
    double scale;
    struct array tall, left, right;
    bool right_is_adjoint;
};

static void load(struct work *work, const struct problem *svd)
{
    matrix_assign(work, svd->tall, svd->scale, svd->wide ? adjoint(work) : CUBLAS_OP_N,
                  svd->call->a, svd->m, svd->n);
}

static bool has_sound_vectors(struct work *work, const struct problem *svd)
{
    return is_orthonormal(work, svd->left, svd->m, svd->left_columns, ORTHONORMAL) &&
           is_orthonormal(work, svd->right, svd->n, svd->n, ORTHONORMAL);
}

/* Several times as fast as QR iteration. It perturbs a matrix that is nearly singular, and says so.
 */
static bool try_polar_method(struct work *work, const struct problem *svd)
{
    double perturbation = 0;
    cudaDataType type = work->scalar_type;
    load(work, svd);
    SOLVE(gesvdp,
          (CUSOLVER_EIG_MODE_VECTOR, svd->left_columns < svd->m, svd->m, svd->n, type,
           svd->tall.data, svd->tall.ld, work->real_type, svd->call->s.data, type, svd->left.data,
           svd->left.ld, type, svd->right.data, svd->right.ld),
          work->info, &perturbation);
    return work_fetch_info(work) == 0 && perturbation == 0 && has_sound_vectors(work, svd);
}

static void use_qr_iteration(struct work *work, struct problem *svd, bool vectors)
{
    cudaDataType type = work->scalar_type;
    signed char left_job = (signed char)(!vectors ? 'N' : svd->left_columns < svd->m ? 'S' : 'A');
    signed char right_job = vectors ? 'A' : 'N';
    /* It counts a workspace of six n x n matrices in an int, and past that gives wrong vectors. */
    if (vectors && 6 * svd->n * svd->n > INT_MAX)
        outcome_fail(work->outcome, GPULAPACK_UNSUPPORTED,
                     "cuSOLVER's workspace may pass 2^31 elements");
    load(work, svd);
    SOLVE(gesvd,
          (left_job, right_job, svd->m, svd->n, type, svd->tall.data, svd->tall.ld, work->real_type,
           svd->call->s.data, type, svd->left.data, svd->left.ld, type, svd->right.data,
           svd->right.ld),
          work->info);
    work_check_info(work, 0, "the singular values did not converge");
    if (vectors && !has_sound_vectors(work, svd))
        fail_as_not_orthonormal(work);
    svd->right_is_adjoint = true;
}

/* Writes u, or with `is_vt` the other, from a factor with these rows and columns. */
static void store(struct work *work, const struct call *call, bool is_vt, struct array factor,
                  bool is_adjoint, int64_t rows, int64_t columns)
{
    int job = is_vt ? call->jobvt : call->jobu;
    struct array to = job == 'O' ? call->a : is_vt ? call->vt : call->u;
    if (job != 'N')
        matrix_assign(work, to, 1, is_vt != is_adjoint ? adjoint(work) : CUBLAS_OP_N, factor,
                      is_vt ? columns : rows, is_vt ? rows : columns);
}

/* QR iteration is wrong near underflow. A power of two changes no digit. */
static double scale_for(const struct work *work)
{
    int limit = real_bytes(work->precision) == sizeof(float) ? 126 : 1022;
    return is_extreme(work->precision, work->largest)
               ? ldexp(1, (int)most(-limit, least(limit, -ilogb(work->largest))))
               : 1;
}

static void decompose(struct work *work, struct call *call)
{
    struct problem svd = {call, call->m < call->n, most(call->m, call->n), least(call->m, call->n),
                          .scale = scale_for(work)};
    size_t size = scalar_bytes(call->precision);
    bool vectors = wants_singular_vectors(call);
    svd.left_columns = (svd.wide ? call->jobvt : call->jobu) == 'A' ? svd.m : svd.n;
    svd.tall = work_array(work, svd.m, svd.n, size);
    svd.left = work_array(work, svd.m, vectors ? svd.left_columns : 0, size);
    svd.right = work_array(work, svd.n, vectors ? svd.n : 0, size);
    if (!vectors || work->largest == 0 || !try_polar_method(work, &svd))
        use_qr_iteration(work, &svd, vectors);

    store(work, call, svd.wide, svd.left, false, svd.m, svd.left_columns);
    store(work, call, !svd.wide, svd.right, svd.right_is_adjoint, svd.n, svd.n);
    union scalar unscale = scalar_of(work, 1 / svd.scale);
    if (svd.scale != 1)
        BLAS(cublasScalEx(work->handles->blas, (int)svd.n, &unscale, work->real_type, call->s.data,
                          work->real_type, 1, work->real_type));
}

/* To the polar method in single precision, most large matrices are nearly singular. */
static void decompose_in_double(struct work *work, struct call *call)
{
    struct call copy = *call;
    copy.precision = is_complex(call->precision) ? PRECISION_Z : PRECISION_D;
    struct operands singles = operands_of(call), doubles = operands_of(&copy);
    for (int i = 0; i < doubles.count; i++) {
        const struct operand *operand = &doubles.all[i];
        *operand->array = work_array(work, operand->rows, operand->columns,
                                     element_bytes(&copy, operand->element));
    }
    CUDA(launch_convert_region(copy.a, call->a, singles.all[0].read, scalar_bytes(call->precision),
                               true, work->stream));
    work_set_precision(work, copy.precision);
    decompose(work, &copy);
    work_set_precision(work, call->precision);
    for (int i = 0; i < singles.count; i++) {
        const struct operand *operand = &singles.all[i];
        if (!is_empty(operand->written))
            CUDA(launch_convert_region(*operand->array, *doubles.all[i].array, operand->written,
                                       element_bytes(call, operand->element), false, work->stream));
    }
}

void run_svd(struct work *work, struct call *call)
{
    if (least(call->m, call->n) == 0)
        return;
    if (wants_singular_vectors(call) && real_bytes(call->precision) == sizeof(float))
        decompose_in_double(work, call);
    else
        decompose(work, call);
}
