/* What neither CUDA's copies nor cuBLAS can do. */
#pragma once

#include "model/operands.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raises *largest to the largest real or imaginary part in the region, in magnitude. NaN outranks
 * all. */
cudaError_t launch_find_largest(struct array array, struct region region, size_t real_size,
                                size_t element_size, double *largest, cudaStream_t stream);
cudaError_t launch_copy_region(struct array to, struct array from, struct region region,
                               size_t element_size, cudaStream_t stream);
/* Between single and double precision. `single_size` is that of an element in the first. */
cudaError_t launch_convert_region(struct array to, struct array from, struct region region,
                                  size_t single_size, bool to_double, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
