#include "device/memory/sweep.h"

#include "device/arena.h"
#include "device/plant.h"

#include <math.h>

#define HOPELESS_ERRORS 100000000

/* Pushes what the last pass left out of L2, so that the next reads DRAM. The middle of memory
 * serves, since passes begin and end at its ends. */
static bool empty_cache(struct sweep *sweep)
{
    struct span middle = sweep->arena->spans[0];
    uint64_t words =
        (uint64_t)sweep->device->l2_bytes / SPAN_GRAIN_BYTES * 4 * (SPAN_GRAIN_BYTES / 8);
    if (words < middle.count) {
        middle.words += (middle.count - words) / 2;
        middle.count = words;
    }
    return device_ok(sweep->device, launch_touch(middle));
}

static void plant_before(struct sweep *sweep, struct span span, const struct pass *pass)
{
    struct plant plant = sweep->device->options.plant;
    uint64_t index = plant.where % arena_words(sweep->arena);
    if (!pass->verifies || index < span.first_index || index >= span.first_index + span.count ||
        !pass_takes(pass, index))
        return;
    if (plant.kind == PLANT_STUCK_BIT || (plant.kind == PLANT_WRONG_WORD && !sweep->planted))
        device_ok(sweep->device, plant_in_word(plant, arena_word(sweep->arena, index)));
    sweep->planted = true;
}

static bool worth_going_on(struct device *device)
{
    unsigned long long errors = 0;
    return device_ok(device, cudaMemcpy(&errors, &device->memory_log->count, sizeof errors,
                                        cudaMemcpyDefault)) &&
           errors < HOPELESS_ERRORS;
}

bool sweep_span(struct sweep *sweep, struct span span, struct pass pass)
{
    struct device *device = sweep->device;
    plant_before(sweep, span, &pass);
    return empty_cache(sweep) && device_ok(device, launch_pass(span, pass, device->memory_log));
}

void sweep_note_rate(struct sweep *sweep, double gbs)
{
    sweep->slowest_gbs = sweep->slowest_gbs > 0 ? fmin(sweep->slowest_gbs, gbs) : gbs;
}

static void launch_timed(struct sweep *sweep, struct pass pass)
{
    struct device *device = sweep->device;
    const struct arena *arena = sweep->arena;
    DEVICE_TRY(device, cudaEventRecord(device->marks[0], 0));
    for (int i = 0; i < arena->count; i++) {
        struct span span = arena->spans[pass.descends ? arena->count - 1 - i : i];
        DEVICE_TRY(device, launch_pass(span, pass, device->memory_log));
        span.count = span.count / 9 / SPAN_GRAIN_BYTES * SPAN_GRAIN_BYTES;
        if (device->options.plant.kind == PLANT_SLOWDOWN && span.count > 0)
            DEVICE_TRY(device, launch_touch(span));
    }
    DEVICE_TRY(device, cudaEventRecord(device->marks[1], 0));
}

bool sweep_all(struct sweep *sweep, struct pass pass)
{
    struct device *device = sweep->device;
    if (!worth_going_on(device))
        return false;
    device_step(device, "memory: %s", sweep->name);
    for (int i = 0; i < sweep->arena->count; i++)
        plant_before(sweep, sweep->arena->spans[i], &pass);
    if (pass.verifies)
        empty_cache(sweep);
    launch_timed(sweep, pass);

    double bytes = 8 * (double)arena_words(sweep->arena) * (pass.verifies + pass.writes);
    double gbs = bytes / device_seconds(device, 0) / 1e9;
    if (!pass.modulus) {
        sweep_note_rate(sweep, gbs);
        if (!pass.writes)
            sweep->read_gbs = fmax(sweep->read_gbs, gbs);
        if (!pass.verifies)
            sweep->write_gbs = fmax(sweep->write_gbs, gbs);
    }
    return !device->failed;
}

void sweep_march(struct sweep *sweep, const struct pattern *patterns, int count)
{
    bool going = sweep_all(sweep, writing(patterns[0]));
    for (int i = 1; going && i < count; i++)
        going = sweep_all(sweep, (struct pass){.verifies = true,
                                               .writes = true,
                                               .descends = i % 2 == 0,
                                               .expected = patterns[i - 1],
                                               .written = patterns[i]});
    if (going)
        sweep_all(sweep, verifying(patterns[count - 1]));
}
