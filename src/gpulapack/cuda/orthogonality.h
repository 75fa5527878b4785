/* cuSOLVER's syevd can return vectors that are far from orthogonal, with info = 0. So vectors are
 * tested, on one random combination of them, in O(n^2) steps. */
#pragma once

#include "cuda/work.h"

/* In units of n epsilon, sound vectors are off by about 1, and LAPACK's own tests allow 50. */
enum { ORTHONORMAL = 50 };

/* Whether the columns are off by at most `limit`. False also if the call has failed. */
bool is_orthonormal(struct work *work, struct array vectors, int64_t rows, int64_t columns,
                    double limit);
void fail_as_not_orthonormal(struct work *work);
