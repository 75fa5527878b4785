/* Pinned copies to the host and back, timed, with what arrives verified. */
#include "device/device.h"
#include "device/plant.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Long enough that starting a copy costs under 1%, and short enough to pin in a few ms. */
enum { COPY_BYTES = 32 << 20, COPIES = 8, ACCEPT_ROUNDS = 8 };
_Static_assert((int)COPIES < (int)TIMERS, "each copy needs a mark before and after it");

/* Returns the buffer on the GPU. */
static struct span prepare_buffers(struct device *device)
{
    if (!device->pinned) {
        /* Huge pages pin in half the time that cudaMallocHost takes. */
        device->pinned = aligned_alloc(ALLOCATION_GRAIN_BYTES, COPY_BYTES);
        madvise(device->pinned, COPY_BYTES, MADV_HUGEPAGE);
        device_ok(device, device->pinned ? cudaHostRegister(device->pinned, COPY_BYTES, 0)
                                         : cudaErrorMemoryAllocation);
    }
    return (struct span){.words = device_scratch(device, COPY_BYTES), .count = COPY_BYTES / 8};
}

static void fill(struct device *device, struct span span, struct pattern pattern)
{
    DEVICE_TRY(device, launch_pass(span, writing(pattern), NULL));
}

static void verify(struct device *device, struct span span, struct pattern pattern)
{
    DEVICE_TRY(device, launch_pass(span, verifying(pattern), device->copy_log));
    unsigned long long errors;
    DEVICE_TRY(device,
               cudaMemcpy(&errors, &device->copy_log->count, sizeof errors, cudaMemcpyDefault));
    emit_number(device->channel, FACT_COPY_ERRORS, (double)errors);
}

static void plant_on_host(struct device *device, uint64_t *words, uint64_t count)
{
    struct plant plant = device->options.plant;
    if (plant.kind == PLANT_WRONG_COPY)
        device_ok(device, plant_in_word(plant, words + plant.where % count));
}

/* The best of several, since the host's other work only ever slows a copy. */
static void time_copies(struct device *device, enum fact rate, void *to, const void *from)
{
    DEVICE_TRY(device, cudaEventRecord(device->marks[0], 0));
    for (int i = 0; i < COPIES; i++) {
        DEVICE_TRY(device, cudaMemcpyAsync(to, from, COPY_BYTES, cudaMemcpyDefault, 0));
        DEVICE_TRY(device, cudaEventRecord(device->marks[i + 1], 0));
    }
    double shortest = HUGE_VAL;
    for (int i = 0; i < COPIES; i++)
        shortest = fmin(shortest, device_seconds(device, i));
    device_emit_best(device, rate, COPY_BYTES / shortest / 1e9);
}

static void one_way_at_a_time(struct device *device, struct span span)
{
    struct pattern pattern = fresh_pattern(PATTERN_RANDOM);
    fill(device, span, pattern);
    time_copies(device, FACT_DEVICE_TO_HOST_GBS, device->pinned, span.words);
    plant_on_host(device, device->pinned, span.count);
    /* So that a copy that does nothing is seen. */
    fill(device, span, pattern_complement(pattern));
    time_copies(device, FACT_HOST_TO_DEVICE_GBS, span.words, device->pinned);
    verify(device, span, pattern);
}

void test_copies(struct device *device)
{
    struct span span = prepare_buffers(device);
    if (!device->failed)
        one_way_at_a_time(device, span);
}

/* One half of the buffer goes to the host while the other comes from it. The default stream waits
 * for both streams, and they for it. */
static void both_ways_at_once(struct device *device, struct span span,
                              const cudaStream_t streams[2])
{
    enum { HALF_BYTES = COPY_BYTES / 2, HALF_WORDS = HALF_BYTES / 8 };
    uint64_t *out = span.words, *in = out + HALF_WORDS;
    uint64_t *host_out = device->pinned, *host_in = host_out + HALF_WORDS;
    struct pattern pattern = fresh_pattern(PATTERN_RANDOM);
    fill(device, span, pattern);
    DEVICE_TRY(device, cudaMemcpy(host_in, in, HALF_BYTES, cudaMemcpyDefault));
    fill(device, (struct span){in, HALF_WORDS, HALF_WORDS}, pattern_complement(pattern));

    DEVICE_TRY(device, cudaEventRecord(device->marks[0], 0));
    for (int i = 0; i < COPIES; i++) {
        DEVICE_TRY(device,
                   cudaMemcpyAsync(host_out, out, HALF_BYTES, cudaMemcpyDefault, streams[0]));
        DEVICE_TRY(device, cudaMemcpyAsync(in, host_in, HALF_BYTES, cudaMemcpyDefault, streams[1]));
    }
    DEVICE_TRY(device, cudaEventRecord(device->marks[1], 0));
    device_emit_best(device, FACT_DUPLEX_GBS,
                     COPIES * HALF_BYTES / device_seconds(device, 0) / 1e9);

    plant_on_host(device, host_out, HALF_WORDS);
    fill(device, (struct span){out, HALF_WORDS, 0}, pattern_complement(pattern));
    DEVICE_TRY(device, cudaMemcpy(out, host_out, HALF_BYTES, cudaMemcpyDefault));
    verify(device, span, pattern);
}

void test_duplex(struct device *device)
{
    struct span span = prepare_buffers(device);
    cudaStream_t streams[2];
    for (int i = 0; i < COUNT_OF(streams); i++)
        DEVICE_TRY(device, cudaStreamCreate(&streams[i]));

    /* More tries than quick has time for find the link's own rate on a busy host. */
    double began = seconds_now();
    for (int i = 0; i < ACCEPT_ROUNDS && !device->options.brief; i++)
        one_way_at_a_time(device, span);
    emit_number(device->channel, FACT_COPY_TIME, round((seconds_now() - began) * 1e4) / 1e4);
    for (int i = 0; i < (device->options.brief ? 1 : ACCEPT_ROUNDS); i++)
        both_ways_at_once(device, span, streams);

    for (int i = 0; i < COUNT_OF(streams); i++)
        device_ok(device, cudaStreamDestroy(streams[i]));
}
