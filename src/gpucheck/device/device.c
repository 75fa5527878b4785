#include "device/device.h"

#include "device/gemm/cublas.h"

#include <math.h>
#include <stdio.h>

void device_step(struct device *device, const char *format, ...)
{
    FORMAT_INTO(device->step, format);
    channel_say(device->channel, MESSAGE_STEP, device->step);
}

bool device_ok(struct device *device, cudaError_t status)
{
    if (status != cudaSuccess && !device->failed) {
        device->failed = true;
        emit_number(device->channel, FACT_CUDA_ERROR, status);
        emit_text(device->channel, FACT_CUDA_ERROR_TEXT, "%s (%s)", cudaGetErrorString(status),
                  device->step);
    }
    return !device->failed;
}

void *device_allocate(struct device *device, size_t bytes)
{
    void *memory = NULL;
    bool ready = device_ok(device, cudaMalloc(&memory, bytes)) &&
                 device_ok(device, cudaMemset(memory, 0, bytes));
    return ready ? memory : NULL;
}

cudaError_t time_between(cudaEvent_t began, cudaEvent_t ended, double *seconds)
{
    float milliseconds = NAN;
    cudaError_t status = cudaEventSynchronize(ended);
    if (status == cudaSuccess)
        status = cudaEventElapsedTime(&milliseconds, began, ended);
    *seconds = (double)milliseconds / 1000;
    return status;
}

double device_seconds(struct device *device, int from)
{
    double seconds;
    cudaError_t status = time_between(device->marks[from], device->marks[from + 1], &seconds);
    return device_ok(device, status) ? seconds : (double)NAN;
}

void device_emit_best(struct device *device, enum fact fact, double rate)
{
    if (device->failed)
        return;
    device->found.best[fact] = fmax(device->found.best[fact], rate);
    emit_number(device->channel, fact, round(device->found.best[fact] * 1000) / 1000);
}

void *device_scratch(struct device *device, size_t bytes)
{
    if (device->arena.count > 0 && device->arena.spans[0].count * 8 >= bytes)
        return device->arena.spans[0].words;
    if (bytes > device->scratch_bytes && device_ok(device, cudaFree(device->scratch))) {
        device->scratch = device_allocate(device, bytes);
        device->scratch_bytes = bytes;
    }
    return device->failed ? NULL : device->scratch;
}

void device_forget_findings(struct device *device)
{
    json_decref(device->found.wrong_sms);
    device->found = (struct findings){.wrong_sms = json_array()};
    DEVICE_TRY(device, cudaMemset(device->memory_log, 0, sizeof(struct error_log)));
    DEVICE_TRY(device, cudaMemset(device->copy_log, 0, sizeof(struct error_log)));
}

struct pattern fresh_pattern(enum pattern_kind kind)
{
    return (struct pattern){.kind = kind, .seed = (uint64_t)(seconds_now() * 1e9)};
}

static int attribute(struct device *device, enum cudaDeviceAttr which)
{
    int value = 0;
    device_ok(device, cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

void device_open(struct device *device)
{
    struct channel channel = device->channel;
    /* After the driver's library, since only one library loads at a time. */
    int count;
    DEVICE_TRY(device, cudaGetDeviceCount(&count));
    if (device->needs_cublas)
        cublas_preload();
    DEVICE_TRY(device, cudaFree(NULL));
    for (int i = 0; i < TIMERS; i++)
        DEVICE_TRY(device, cudaEventCreate(&device->marks[i]));
    DEVICE_TRY(device, memory_kernels_prepare());

    device->sms = attribute(device, cudaDevAttrMultiProcessorCount);
    device->shared_bytes_per_block = attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    device->l2_bytes = attribute(device, cudaDevAttrL2CacheSize);
    device->slow_fp64 = attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio) > 2;
    device->memory_is_the_hosts = attribute(device, cudaDevAttrIntegrated);
    device->compute_capability = 10 * attribute(device, cudaDevAttrComputeCapabilityMajor) +
                                 attribute(device, cudaDevAttrComputeCapabilityMinor);
    device->memory_log = device_allocate(device, sizeof(struct error_log));
    device->copy_log = device_allocate(device, sizeof(struct error_log));
    device->found.wrong_sms = json_array();

    emit_number(channel, FACT_COMPUTE_CAPABILITY, device->compute_capability);
    emit_number(channel, FACT_SMS, device->sms);
    emit_number(channel, FACT_SM_CLOCK_RATED, attribute(device, cudaDevAttrClockRate) / 1000.0);
    emit_number(channel, FACT_MEMORY_CLOCK_RATED,
                attribute(device, cudaDevAttrMemoryClockRate) / 1000.0);
    emit_number(channel, FACT_MEMORY_BUS, attribute(device, cudaDevAttrGlobalMemoryBusWidth));
    emit_flag(channel, FACT_MEMORY_SHARED, device->memory_is_the_hosts);
    if (!device->failed)
        emit_number(channel, FACT_CUDA_ERROR, cudaSuccess);
}
