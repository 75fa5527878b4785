#include "cuda/from_host.h"

#include "cuda/matrices.h"
#include "cuda/routines.h"
#include "cuda/staging.h"
#include "model/job.h"

#include <stdio.h>

/* Our own, so that the program's device, errors and resets and ours never meet. */
static CUcontext context;
static struct handles handles;
static cudaStream_t stream;

static void describe(struct gpu_description *gpu, int device, struct outcome *outcome)
{
    enum { H100_SMS = 132, FULL_RATE_RATIO = 2 };
    struct cudaDeviceProp properties;
    int ratio;
    if (!cuda_ok(outcome, cudaGetDeviceProperties(&properties, device)) ||
        !cuda_ok(outcome, cudaDeviceGetAttribute(
                              &ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device)))
        return;
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    /* Before Hopper, an SM with full-rate doubles does half as much in a cycle. */
    double single = (double)properties.multiProcessorCount / H100_SMS /
                    (properties.major < 9 && ratio <= FULL_RATE_RATIO ? 2 : 1);
    gpu->speed[PRECISION_S] = gpu->speed[PRECISION_C] = single;
    gpu->speed[PRECISION_D] = gpu->speed[PRECISION_Z] =
        ratio <= FULL_RATE_RATIO ? single : single / ratio;
}

void start_gpu(struct gpu_description *gpu, struct outcome *outcome)
{
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || count == 0) {
        outcome_fail(outcome, GPULAPACK_NO_GPU, "no GPU: %s", cudaGetErrorString(status));
        return;
    }
    int device = job_local_rank() % count;
    if (!context_create(&context, device, outcome) || !context_enter(context, outcome))
        return;
    describe(gpu, device, outcome);
    if (handles_create(&handles, outcome))
        cuda_ok(outcome, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    context_leave();
    if (outcome->status != GPULAPACK_SUCCESS)
        cuCtxDestroy(context);
}

/* A row-major matrix is its own transpose to the copy. */
static struct region as_stored(const struct call *call, const struct operand *operand,
                               struct region region)
{
    if (!call->row_major || !operand->ld_name)
        return region;
    return (struct region){region.columns, region.rows,
                           region.part == PART_FULL    ? PART_FULL
                           : region.part == PART_UPPER ? PART_LOWER
                                                       : PART_UPPER};
}

static void upload(struct work *work, const struct call *call, const struct operand *operand,
                   struct array host)
{
    size_t size = element_bytes(call, operand->element);
    struct array device = *operand->array = work_array(work, operand->rows, operand->columns, size);
    struct region read = operand->read, stored = as_stored(call, operand, read);
    if (is_empty(read))
        return;
    bool turned = call->row_major && operand->ld_name;
    struct array landing = turned ? work_array(work, stored.rows, stored.columns, size) : device;
    /* The memory holds an earlier call's data, and cuSOLVER may compute with what it then ignores.
     */
    if (read.part != PART_FULL || read.rows < operand->rows) {
        matrix_zero(work, device, operand->rows, operand->columns);
        if (turned)
            matrix_zero(work, landing, stored.rows, stored.columns);
    }
    CUDA(cudaStreamSynchronize(work->stream));
    staging_move(context, (struct transfer){host, landing, stored, size, true}, work->outcome);
    if (turned)
        matrix_assign(work, device, 1, CUBLAS_OP_T, landing, read.rows, read.columns);
}

static struct transfer prepare_download(struct work *work, const struct call *call,
                                        const struct operand *operand, struct array host)
{
    struct transfer transfer = {host, *operand->array, as_stored(call, operand, operand->written),
                                element_bytes(call, operand->element), false};
    if (call->row_major && operand->ld_name && !is_empty(transfer.region)) {
        transfer.device =
            work_array(work, transfer.region.rows, transfer.region.columns, transfer.element_size);
        matrix_assign(work, transfer.device, 1, CUBLAS_OP_T, *operand->array, transfer.region.rows,
                      transfer.region.columns);
    }
    return transfer;
}

static void run(struct work *work, struct call *call, bool cautious)
{
    struct call copy = *call;
    struct operands hosts = operands_of(call), operands = operands_of(&copy);
    for (int i = 0; i < operands.count; i++)
        upload(work, &copy, &operands.all[i], *hosts.all[i].array);
    run_routine(work, &copy, cautious);

    /* All that can fail for want of memory comes before the first of the caller's data changes. */
    operands = operands_of(&copy);
    struct transfer downloads[MOST_OPERANDS];
    for (int i = 0; i < operands.count; i++)
        downloads[i] = prepare_download(work, &copy, &operands.all[i], *hosts.all[i].array);
    CUDA(cudaStreamSynchronize(work->stream));
    if (!going(work))
        return;
    for (int i = 0; i < operands.count; i++)
        staging_move(context, downloads[i], work->outcome);
    work->outcome->half_written = !going(work);
    call->found_count = copy.found_count;
}

void run_from_host(struct call *call, bool cautious, struct outcome *outcome)
{
    struct work work;
    if (!context_enter(context, outcome))
        return;
    if (work_begin(&work, &handles, stream, call->precision, outcome))
        run(&work, call, cautious);
    /* With the results in place, a later error must not send the call to the host again. */
    struct outcome afterwards = *outcome;
    work.outcome = &afterwards;
    work_end(&work);
    context_leave();
}
