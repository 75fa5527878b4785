/* Transposes a matrix on the GPU, with the kernels in kernel.cu, and checks every element. */
#include "../common/gpu.h"
#include "kernel.h"
#include "problem.h"

const char sample_name[] = "transpose";

/* Data passes through this buffer, so a job needs little host memory whatever the size. */
static float chunk[CHUNK];

/* A transpose moves the same bytes as a copy, so it can be no faster. */
static cudaError_t launch_copy(const float *in, float *out, size_t rows, size_t columns)
{
    return cudaMemcpyAsync(out, in, rows * columns * sizeof *in, cudaMemcpyDeviceToDevice, 0);
}

static double time_runs(cudaError_t (*launch)(const float *, float *, size_t, size_t),
                        const float *in, float *out, struct shape shape)
{
    /* The first launch also loads the kernel, so it is not timed. */
    CHECK_CUDA(launch(in, out, shape.rows, shape.columns));
    struct gpu_timer timer = gpu_timer_start();
    for (int run = 0; run < TIMED_RUNS; run++)
        CHECK_CUDA(launch(in, out, shape.rows, shape.columns));
    return gpu_timer_stop(timer) / TIMED_RUNS;
}

int main(int argc, char **argv)
{
    struct shape shape = shape_argument(argc, argv);
    size_t count = element_count(shape.rows, shape.columns);
    gpu_open();

    float *in = gpu_alloc(count, sizeof *in);
    float *out = gpu_alloc(count, sizeof *out);
    for (size_t first = 0; first < count; first += CHUNK) {
        size_t length = min_size(CHUNK, count - first);
        fill_chunk(chunk, first, length);
        CHECK_CUDA(cudaMemcpy(in + first, chunk, length * sizeof *chunk, cudaMemcpyHostToDevice));
    }

    double copy_seconds = time_runs(launch_copy, in, out, shape);
    CHECK_CUDA(cudaMemset(out, 0, count * sizeof *out));
    double seconds = time_runs(launch_transpose, in, out, shape);

    for (size_t first = 0; first < count; first += CHUNK) {
        size_t length = min_size(CHUNK, count - first);
        CHECK_CUDA(cudaMemcpy(chunk, out + first, length * sizeof *chunk, cudaMemcpyDeviceToHost));
        verify_chunk(chunk, first, length, shape);
    }
    CHECK_CUDA(cudaFree(in));
    CHECK_CUDA(cudaFree(out));
    print_pass(shape, seconds, copy_seconds);
    return EXIT_SUCCESS;
}
