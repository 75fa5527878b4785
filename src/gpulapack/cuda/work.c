#include "cuda/work.h"

#include <math.h>
#include <stdlib.h>

/* Memory that stays with us between calls, since getting it anew costs as much as a transfer. */
enum { KEPT_SHARE = 16 };

bool cuda_ok(struct outcome *outcome, cudaError_t status)
{
    if (status == cudaSuccess)
        return outcome->status == GPULAPACK_SUCCESS;
    cudaGetLastError();
    return outcome_fail(outcome,
                        status == cudaErrorMemoryAllocation ? GPULAPACK_OUT_OF_MEMORY
                                                            : GPULAPACK_GPU_ERROR,
                        "CUDA: %s", cudaGetErrorString(status));
}

bool solver_ok(struct outcome *outcome, cusolverStatus_t status)
{
    if (status == CUSOLVER_STATUS_SUCCESS)
        return outcome->status == GPULAPACK_SUCCESS;
    return outcome_fail(outcome,
                        status == CUSOLVER_STATUS_ALLOC_FAILED ? GPULAPACK_OUT_OF_MEMORY
                                                               : GPULAPACK_GPU_ERROR,
                        "cuSOLVER gave status %d", status);
}

bool blas_ok(struct outcome *outcome, cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return outcome->status == GPULAPACK_SUCCESS;
    return outcome_fail(outcome,
                        status == CUBLAS_STATUS_ALLOC_FAILED ? GPULAPACK_OUT_OF_MEMORY
                                                             : GPULAPACK_GPU_ERROR,
                        "cuBLAS: %s", cublasGetStatusString(status));
}

bool handles_create(struct handles *handles, struct outcome *outcome)
{
    struct cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                    .location.type = cudaMemLocationTypeDevice};
    size_t free_bytes, total_bytes;
    return cuda_ok(outcome, cudaGetDevice(&pool.location.id)) &&
           cuda_ok(outcome, cudaMemGetInfo(&free_bytes, &total_bytes)) &&
           cuda_ok(outcome, cudaMemPoolCreate(&handles->pool, &pool)) &&
           cuda_ok(outcome, cudaMemPoolSetAttribute(handles->pool, cudaMemPoolAttrReleaseThreshold,
                                                    &(uint64_t){total_bytes / KEPT_SHARE})) &&
           cuda_ok(outcome, cudaMalloc((void **)&handles->findings, sizeof *handles->findings)) &&
           solver_ok(outcome, cusolverDnCreate(&handles->solver)) &&
           solver_ok(outcome, cusolverDnCreateParams(&handles->parameters)) &&
           blas_ok(outcome, cublasCreate(&handles->blas));
}

void work_set_precision(struct work *work, enum precision precision)
{
    static const cudaDataType types[PRECISION_TOTAL] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
                                                        CUDA_C_64F};
    work->precision = precision;
    work->scalar_type = types[precision];
    work->real_type = types[precision % 2];
}

bool work_begin(struct work *work, struct handles *handles, cudaStream_t stream,
                enum precision precision, struct outcome *outcome)
{
    *work = (struct work){
        .handles = handles, .stream = stream, .info = &handles->findings->info, .outcome = outcome};
    work_set_precision(work, precision);
    SOLVER(cusolverDnSetStream(handles->solver, stream));
    BLAS(cublasSetStream(handles->blas, stream));
    return going(work);
}

void work_end(struct work *work)
{
    for (int i = 0; i < work->allocation_count; i++)
        if (!work->allocations[i].on_host)
            cudaFreeAsync(work->allocations[i].memory, work->stream);
    cudaError_t status = cudaStreamSynchronize(work->stream);
    for (int i = 0; i < work->allocation_count; i++)
        if (work->allocations[i].on_host)
            free(work->allocations[i].memory);
    /* Whatever else wants the memory can then have it. */
    if (work->outcome->status == GPULAPACK_OUT_OF_MEMORY)
        cudaMemPoolTrimTo(work->handles->pool, 0);
    cuda_ok(work->outcome, status);
}

static void *allocate(struct work *work, size_t bytes, bool on_host)
{
    void *memory = NULL;
    if (work->allocation_count == MOST_ALLOCATIONS)
        outcome_fail(work->outcome, GPULAPACK_OUT_OF_MEMORY, "too many allocations");
    if (!going(work))
        return NULL;
    if (!on_host)
        CUDA(
            cudaMallocFromPoolAsync(&memory, bytes ? bytes : 1, work->handles->pool, work->stream));
    else if (!(memory = malloc(bytes ? bytes : 1)))
        outcome_fail(work->outcome, GPULAPACK_OUT_OF_MEMORY, "out of host memory");
    if (memory)
        work->allocations[work->allocation_count++] = (struct allocation){memory, on_host};
    return memory;
}

void *work_allocate(struct work *work, size_t bytes)
{
    return allocate(work, bytes, false);
}

void *work_allocate_on_host(struct work *work, size_t bytes)
{
    return allocate(work, bytes, true);
}

struct array work_array(struct work *work, int64_t rows, int64_t columns, size_t element_size)
{
    /* cuBLAS is much faster on columns that start at a multiple of 128 bytes. */
    enum { ALIGNED = 32 };
    int64_t ld = rows > 8 * ALIGNED ? (rows + ALIGNED - 1) / ALIGNED * ALIGNED : most(rows, 1);
    return (struct array){work_allocate(work, (size_t)ld * (size_t)columns * element_size), ld};
}

void work_fetch(struct work *work, void *to, const void *from, size_t bytes)
{
    CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, work->stream));
    CUDA(cudaStreamSynchronize(work->stream));
}

struct findings work_fetch_findings(struct work *work, const char *not_finite)
{
    struct findings findings = {0};
    work_fetch(work, &findings, work->handles->findings, sizeof findings);
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (!isfinite(findings.largest[i]))
            outcome_fail(work->outcome, GPULAPACK_NOT_FINITE, "%s", not_finite);
    return findings;
}

int work_fetch_info(struct work *work)
{
    return work_fetch_findings(work, INPUT_NOT_FINITE).info;
}

void work_fail_numerically(struct work *work, int64_t info, const char *meaning)
{
    work->outcome->info = info;
    outcome_fail(work->outcome, GPULAPACK_NUMERICAL, "%s (info = %lld)", meaning, (long long)info);
}

void work_check_info(struct work *work, int64_t offset, const char *meaning)
{
    int info = work_fetch_info(work);
    if (info > 0)
        work_fail_numerically(work, offset + info, meaning);
    else if (info < 0)
        outcome_fail(work->outcome, GPULAPACK_GPU_ERROR, "cuSOLVER refused its argument %d", -info);
}
