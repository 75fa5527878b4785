/* Runs each unit's kernel on every SM, compares the answers, and times the same launches. */
#include "device/device.h"
#include "device/sm_kernels.h"
#include "model/gpu_models.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

/* At most two milliseconds a unit on an H100. */
static const struct {
    unsigned rounds;
    enum fact rate; /* FACT_TOTAL for a unit that is not timed */
} units[UNIT_TOTAL] = {
    [UNIT_INTEGER] = {512, FACT_TOTAL},
    [UNIT_SPECIAL] = {512, FACT_TOTAL},
    [UNIT_SHARED] = {64, FACT_TOTAL},
    [UNIT_FP32] = {512, FACT_FP32_TFLOPS},
    [UNIT_FP64] = {512, FACT_FP64_TFLOPS},
    [UNIT_MMA_FP64] = {512, FACT_MMA_FP64_TFLOPS},
    [UNIT_MMA_TF32] = {512, FACT_MMA_TF32_TFLOPS},
    [UNIT_MMA_FP16] = {512, FACT_MMA_FP16_TFLOPS},
    [UNIT_MMA_BF16] = {512, FACT_MMA_BF16_TFLOPS},
    [UNIT_REGISTERS] = {64, FACT_TOTAL},
    [UNIT_L2] = {2, FACT_TOTAL},
};
_Static_assert((int)UNIT_TOTAL < (int)TIMERS, "each unit needs a mark before and after it");

enum { HOT_RUNS = 4 };

struct unit_plan {
    bool present;
    double flops_per_round;
    struct sm_work work;
};

/* What one run of all units found. */
struct sm_run {
    int fewest_sms;
    struct slowest {
        int sm;
        double excess; /* its cycles over the median SM's, less 1 */
    } slowest[UNIT_TOTAL];
};

static struct sm_work work_for(const struct device *device, enum sm_unit unit)
{
    struct plant plant = device->options.plant;
    bool slow = (unit == UNIT_FP64 || unit == UNIT_MMA_FP64) && device->slow_fp64;
    unsigned rounds = units[unit].rounds / (slow ? 32 : 1);
    bool wrong = plant.kind == PLANT_WRONG_SM && plant.variant == unit;
    return (struct sm_work){
        .rounds = device->options.sm_rounds ? device->options.sm_rounds : rounds,
        .shared_bytes = (unsigned)device->shared_bytes_per_block,
        .wrong_sm = wrong ? (int)plant.where : NO_SM,
        .slow_sm = plant.kind == PLANT_SLOW_SM    ? (int)plant.where
                   : plant.kind == PLANT_SLOWDOWN ? EVERY_SM
                                                  : NO_SM,
        .extra_rounds = (rounds + 8) / (plant.kind == PLANT_SLOW_SM ? 20 : 9),
        .answers = device->sm_answers + (size_t)unit * (size_t)device->sms,
    };
}

/* Half of L2 is all that stays there when every SM reads it: large GPUs keep a copy on each side.
 */
static void fill_l2(struct device *device, struct sm_work *work)
{
    size_t bytes = (size_t)device->l2_bytes / 2 / SPAN_GRAIN_BYTES * SPAN_GRAIN_BYTES;
    if (device->options.sm_rounds)
        bytes = SPAN_GRAIN_BYTES;
    work->cached = (struct span){device_scratch(device, bytes), bytes / 8, 0};
    work->cached_pattern = fresh_pattern(PATTERN_ADDRESS);
    if (!device->failed)
        device_ok(device, launch_pass(work->cached, writing(work->cached_pattern), NULL));
}

static void launch_all(struct device *device, struct unit_plan plans[UNIT_TOTAL])
{
    for (enum sm_unit unit = 0; unit < UNIT_TOTAL; unit++) {
        struct unit_plan *plan = &plans[unit];
        plan->work = work_for(device, unit);
        int built_for;
        DEVICE_TRY(device, sm_kernel_prepare(unit, plan->work.shared_bytes, &built_for,
                                             &plan->present, &plan->flops_per_round));
        /* An older family's code would leave units out, and run slower than the limits assume. */
        if (built_for / 10 != device->compute_capability / 10 &&
            architecture_of(device->compute_capability))
            DEVICE_TRY(device, cudaErrorNoKernelImageForDevice);
    }
    fill_l2(device, &plans[UNIT_L2].work);
    /* Back to back, with untimed units first, so that no launch delay is timed. */
    DEVICE_TRY(device, cudaEventRecord(device->marks[0], 0));
    for (enum sm_unit unit = 0; unit < UNIT_TOTAL; unit++) {
        if (plans[unit].present)
            DEVICE_TRY(device, launch_sm_kernel(unit, (unsigned)device->sms, plans[unit].work));
        DEVICE_TRY(device, cudaEventRecord(device->marks[unit + 1], 0));
    }
}

static void note_wrong_sm(json_t *rows, unsigned sm, const char *unit)
{
    json_t *row = json_pack("{siss}", "sm", (int)sm, "unit", unit);
    bool skip = json_array_size(rows) == FACT_MAX_ROWS;
    for (size_t i = 0; !skip && i < json_array_size(rows); i++)
        skip = json_equal(row, json_array_get(rows, i));
    if (!skip)
        json_array_append(rows, row);
    json_decref(row);
}

/* Returns how many SMs took part. */
static int vote_on(struct device *device, enum sm_unit unit, const struct sm_answer *answers)
{
    bool *wrong = xcalloc((size_t)device->sms, sizeof *wrong);
    int sms = sm_vote(answers, device->sms, wrong);
    for (int i = 0; i < device->sms; i++)
        if (wrong[i])
            note_wrong_sm(device->found.wrong_sms, answers[i].sm, unit_names[unit]);
    free(wrong);
    return sms;
}

static struct sm_run report_units(struct device *device, const struct unit_plan plans[UNIT_TOTAL],
                                  const struct sm_answer *answers)
{
    struct sm_run run = {.fewest_sms = device->sms};
    double slowest_clock = HUGE_VAL;
    char tested[FACT_MAX_TEXT] = "";
    for (enum sm_unit unit = 0; unit < UNIT_TOTAL; unit++, answers += device->sms) {
        const struct unit_plan *plan = &plans[unit];
        if (!plan->present) {
            emit_unread(device->channel, units[unit].rate, UNREAD_UNSUPPORTED);
            continue;
        }
        text_join(tested, sizeof tested, ", ", "%s", unit_names[unit]);
        int sms = vote_on(device, unit, answers);
        run.fewest_sms = sms < run.fewest_sms ? sms : run.fewest_sms;
        if (plan->flops_per_round == 0)
            continue;

        double seconds = device_seconds(device, (int)unit), most_cycles = 0, cycles[MOST_SMS] = {0};
        double flops = plan->flops_per_round * plan->work.rounds * device->sms;
        device_emit_best(device, units[unit].rate, flops / seconds / 1e12);
        for (int i = 0; i < device->sms; i++) {
            most_cycles = fmax(most_cycles, (double)answers[i].cycles);
            cycles[answers[i].sm % MOST_SMS] += (double)answers[i].cycles;
        }
        slowest_clock = fmin(slowest_clock, most_cycles / seconds / 1e6);
        run.slowest[unit].sm = sm_slowest(cycles, &run.slowest[unit].excess);
    }
    device_emit_best(device, FACT_LOAD_SM_CLOCK, round(slowest_clock));
    emit_text(device->channel, FACT_SM_UNITS, "%s", tested);
    emit_value(device->channel, FACT_SMS_WRONG, json_incref(device->found.wrong_sms));
    return run;
}

static struct sm_run run_units(struct device *device)
{
    size_t bytes = UNIT_TOTAL * (size_t)device->sms * sizeof(struct sm_answer);
    if (!device->sm_answers)
        device->sm_answers = device_allocate(device, bytes);
    struct sm_run run = {0};
    if (!device_ok(device, cudaMemset(device->sm_answers, 0, bytes)))
        return run;

    struct unit_plan plans[UNIT_TOTAL] = {0};
    launch_all(device, plans);
    struct sm_answer *answers = xcalloc(bytes, 1);
    if (device_ok(device, cudaMemcpy(answers, device->sm_answers, bytes, cudaMemcpyDefault)))
        run = report_units(device, plans, answers);
    free(answers);
    return run;
}

void test_sms(struct device *device)
{
    device_emit_best(device, FACT_SMS_TESTED, run_units(device).fewest_sms);
}

/* A slow unit is slow every time, so the run in which it was least slow is the one to keep. */
void test_hot_sms(struct device *device)
{
    struct slowest kept[UNIT_TOTAL] = {0};
    for (int i = 0; i < HOT_RUNS; i++) {
        struct sm_run run = run_units(device);
        device_emit_best(device, FACT_HOT_SMS_TESTED, run.fewest_sms);
        for (enum sm_unit unit = 0; unit < UNIT_TOTAL; unit++)
            if (i == 0 || run.slowest[unit].excess < kept[unit].excess)
                kept[unit] = run.slowest[unit];
    }
    if (device->failed)
        return;
    enum sm_unit worst = UNIT_FP32;
    for (enum sm_unit unit = 0; unit < UNIT_TOTAL; unit++)
        if (kept[unit].excess > kept[worst].excess)
            worst = unit;
    emit_number(device->channel, FACT_SLOWEST_SM, kept[worst].sm);
    emit_text(device->channel, FACT_SLOWEST_SM_UNIT, "%s", unit_names[worst]);
    emit_number(device->channel, FACT_SLOWEST_SM_EXCESS,
                fmin(100, round(kept[worst].excess * 1e4) / 100));
}
