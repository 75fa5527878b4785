/* Every kernel, error paths included, at a small size and in one process, for compute-sanitizer. */
#include "device/gemm/kernels.h"
#include "device/between/kernels.h"
#include "device/device.h"

#include <stdio.h>

/* Ours alone: cuBLAS's would take hours under the sanitizer. */
static void run_gemm_kernels(struct device *device)
{
    char *result = device_allocate(device, (size_t)GEMM_N * GEMM_N * sizeof(double));
    struct checksum *sums = device_allocate(device, 2 * sizeof *sums);
    for (enum precision precision = 0; precision < PRECISION_TOTAL; precision++) {
        struct gemm_inputs inputs = {precision, 256, precision % 2 ? 0 : 4, 1};
        DEVICE_TRY(device, launch_gemm_inputs(inputs, result));
        if (precision == PRECISION_INT8)
            DEVICE_TRY(device, launch_gemm_truth(inputs, sums));
        if (precision <= PRECISION_FP32 || precision == PRECISION_INT8)
            DEVICE_TRY(device, launch_gemm_checksum(inputs, result, sums));
    }
    DEVICE_TRY(device, cudaDeviceSynchronize());
}

/* Terms that are right, and then terms that are wrong. */
static void run_all_reduce_kernels(struct device *device)
{
    struct span span = {device_allocate(device, SPAN_GRAIN_BYTES), SPAN_GRAIN_BYTES / 8, 0};
    struct error_log *log = device_allocate(device, sizeof *log);
    DEVICE_TRY(device, launch_write_terms(span, (struct terms){1, 1, 0}));
    for (uint32_t wrong = 0; wrong <= 1; wrong++) {
        unsigned long long errors;
        DEVICE_TRY(device, launch_verify_terms(span, (struct terms){1, 1, wrong}, log));
        DEVICE_TRY(device, cudaMemcpy(&errors, &log->count, sizeof errors, cudaMemcpyDefault));
        if ((errors > 0) != wrong) {
            fprintf(stderr, "%llu errors in %s terms\n", errors, wrong ? "wrong" : "right");
            device->failed = true;
        }
    }
}

int main(void)
{
    static struct device device = {
        .channel = {.fd = -1},
        .options = {.plant = {.kind = PLANT_WRONG_WORD, .where = 12345, .bit = 7},
                    .memory_cap_bytes = 2 << 20,
                    .algorithms = (1 << ALGORITHM_RETENTION) - 1,
                    .sm_rounds = 1,
                    .brief = true},
    };
    device_open(&device);
    void (*const tests[])(struct device *) = {
        test_own_address, test_memory_algorithms, test_sms, test_copies, test_duplex,
        run_gemm_kernels, run_all_reduce_kernels};
    for (int i = 0; i < COUNT_OF(tests) && !device.failed; i++)
        tests[i](&device);
    if (device.failed)
        fprintf(stderr, "CUDA failed while %s\n", device.step);
    return device.failed;
}
