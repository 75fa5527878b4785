/* Small steps on device matrices that several routines share. */
#pragma once

#include "cuda/work.h"

/* The part of the array from this row and column on. */
struct array corner(const struct work *work, struct array array, int64_t row, int64_t column);

cublasOperation_t operation_of(const struct work *work, char trans);
/* The conjugate transpose. cuSOLVER's real routines take only the plain one. */
cublasOperation_t adjoint(const struct work *work);
cublasFillMode_t fill_of(char uplo);

/* to = scale x operation(from), where `to` is rows x columns. */
void matrix_assign(struct work *work, struct array to, double scale, cublasOperation_t operation,
                   struct array from, int64_t rows, int64_t columns);
/* The same, but it adds to what `to` holds. */
void matrix_add(struct work *work, struct array to, double scale, cublasOperation_t operation,
                struct array from, int64_t rows, int64_t columns);
void matrix_zero(struct work *work, struct array matrix, int64_t rows, int64_t columns);
void matrix_identity(struct work *work, struct array matrix, int64_t rows, int64_t columns);
void clear_imaginary_diagonal(struct work *work, struct array matrix, int64_t n);
void reals_copy(struct work *work, void *to, const void *from, int64_t first, int64_t count);
/* The larger part of each element of the diagonal, in magnitude, in host memory. */
const double *diagonal_sizes(struct work *work, struct array matrix, int64_t n);
/* Fails the call, as LAPACK does, at the first zero on the diagonal. */
void require_nonzero_diagonal(struct work *work, struct array matrix, int64_t n,
                              const char *meaning);

/* A real number as the work's type; its first half is the matching real type. */
union scalar {
    float narrow[2];
    double wide[2];
    cuDoubleComplex alignment;
};
union scalar scalar_of(const struct work *work, double value);
