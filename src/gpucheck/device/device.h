/* One open GPU, in its own worker, and the tests that run on it. */
#pragma once

#include "device/memory_kernels.h"
#include "model/channel.h"
#include "model/load.h"

enum { MAX_SPANS = 64, TIMERS = 16 };

/* All free memory, in as few allocations as it comes. */
struct arena {
    struct span spans[MAX_SPANS];
    int count;
    size_t free_bytes, total_bytes; /* before it was claimed */
};

struct gemm_tally {
    double products, wrong_exact, wrong_repeat, not_finite;
    double flops, seconds;               /* on random inputs */
    double window_flops, window_seconds; /* the same, since the last window ended */
    double early_tflops, late_tflops;
};

/* A test may be run again: rates keep their best, and errors add up. */
struct findings {
    double best[FACT_TOTAL];
    json_t *wrong_sms;
    struct gemm_tally gemm[PRECISION_TOTAL];
    double gemm_seconds;
};

struct device {
    struct channel channel;
    struct load_options options;
    double began;
    bool needs_cublas;
    char step[96];
    bool failed; /* CUDA gave an error, which has been reported */

    int compute_capability, sms;
    int shared_bytes_per_block, l2_bytes;
    bool slow_fp64;
    bool memory_is_the_hosts;
    cudaEvent_t marks[TIMERS];

    struct findings found;
    struct error_log *memory_log, *copy_log;
    struct sm_answer *sm_answers;
    struct arena arena;
    void *scratch;
    size_t scratch_bytes;
    uint64_t *pinned;
};

/* Names what is under way, for errors and progress, and starts the deadline again. */
void device_step(struct device *device, const char *format, ...) PRINTF_LIKE(2);
/* Reports the first error. False once there has been one. */
bool device_ok(struct device *device, cudaError_t status);
/* Returns from a void function on an error. */
#define DEVICE_TRY(device, call)          \
    do {                                  \
        if (!device_ok((device), (call))) \
            return;                       \
    } while (0)

/* Zeroed device memory, or NULL after reporting the error. */
void *device_allocate(struct device *device, size_t bytes);
/* Memory for one test's use, from the arena if that holds all there is. NULL after an error. */
void *device_scratch(struct device *device, size_t bytes);
/* Waits until both events have passed. */
cudaError_t time_between(cudaEvent_t began, cudaEvent_t ended, double *seconds);

/* The same from mark `from` to the next; NaN after an error. */
double device_seconds(struct device *device, int from);
void device_emit_best(struct device *device, enum fact fact, double rate);
void device_forget_findings(struct device *device);

/* A fresh seed each time, so that what an earlier pass left in memory cannot read as right. */
struct pattern fresh_pattern(enum pattern_kind kind);

static inline struct pass writing(struct pattern pattern)
{
    return (struct pass){.writes = true, .written = pattern};
}

static inline struct pass verifying(struct pattern pattern)
{
    return (struct pass){.verifies = true, .expected = pattern};
}

void device_open(struct device *device);
void test_own_address(struct device *device);
void test_memory_algorithms(struct device *device);
void test_sms(struct device *device);
void test_hot_sms(struct device *device);
void test_copies(struct device *device);
void test_duplex(struct device *device);
void test_gemm(struct device *device);
void test_swings(struct device *device);
