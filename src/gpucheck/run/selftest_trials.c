#include "run/selftest_trials.h"

#include "device/pattern.h"
#include "model/gpu_models.h"

#include <stdio.h>
#include <string.h>

static void aim(struct trial *trial, enum load load, enum plant_kind kind, const char *checks)
{
    trial->order.load = load;
    trial->order.options.plant.kind = kind;
    trial->checks = checks;
}

/* Comes first, so the later trials know how much memory, and which units, there are. */
static bool nothing(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)gpu;
    static const struct {
        enum load load;
        const char *checks;
    } tests[] = {
        {LOAD_MEMORY, "memory-pattern memory-bandwidth"},
        {LOAD_SMS, "sm-results scalar-rate tensor-rate"},
        {LOAD_COPY, "host-copy"},
        {LOAD_DUPLEX, "duplex-copy"},
        {LOAD_ALGORITHMS, "memory-algorithms"},
        {LOAD_HOT_SMS, "hot-sms"},
    };
    aim(trial, tests[turn].load, PLANT_NOTHING, tests[turn].checks);
    return true;
}

static uint64_t tested_words(const struct facts *gpu)
{
    double bytes = facts_number(gpu, FACT_MEMORY_TESTED);
    return bytes >= 8 ? (uint64_t)bytes / 8 : 1;
}

static void expect_word(struct trial *trial, const struct facts *gpu)
{
    struct plant *plant = &trial->order.options.plant;
    plant->where %= tested_words(gpu);
    snprintf(trial->evidence, sizeof trial->evidence, "1 wrong word at 0x%llx, in bit %u",
             (unsigned long long)plant->where * 8, plant->bit);
}

static bool flipped_bit(struct trial *trial, const struct facts *gpu, int turn)
{
    aim(trial, LOAD_MEMORY, PLANT_WRONG_WORD, "memory-pattern");
    if (turn < 2)
        trial->order.options.plant.where = turn == 0 ? 0 : tested_words(gpu) - 1;
    expect_word(trial, gpu);
    return true;
}

static bool flipped_in_algorithm(struct trial *trial, const struct facts *gpu, int turn)
{
    aim(trial, LOAD_ALGORITHMS, PLANT_WRONG_WORD, "memory-pattern");
    trial->order.options.algorithms = 1U << turn;
    expect_word(trial, gpu);
    return true;
}

static bool stuck_bit(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)gpu;
    struct plant *plant = &trial->order.options.plant;
    aim(trial, LOAD_ALGORITHMS, PLANT_STUCK_BIT, "memory-pattern");
    trial->order.options.algorithms = 1U << ALGORITHM_ZEROS_ONES;
    plant->variant = (unsigned)turn % 2;
    snprintf(trial->evidence, sizeof trial->evidence, "bit %u is stuck at %u", plant->bit,
             plant->variant);
    return true;
}

static bool alias(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)gpu, (void)turn;
    aim(trial, LOAD_MEMORY, PLANT_ALIAS, "memory-pattern");
    snprintf(trial->evidence, sizeof trial->evidence, "an address fault");
    return true;
}

static bool corrupted_copy(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)gpu;
    aim(trial, turn % 2 ? LOAD_DUPLEX : LOAD_COPY, PLANT_WRONG_COPY,
        turn % 2 ? "duplex-copy" : "host-copy");
    snprintf(trial->evidence, sizeof trial->evidence, "1 word changed");
    return true;
}

static unsigned pick_sm(struct trial *trial, const struct facts *gpu)
{
    int sms = facts_code(gpu, FACT_SMS, 0);
    return (unsigned)(trial->order.options.plant.where %= (uint64_t)(sms > 0 ? sms : 1));
}

static bool wrong_sm(struct trial *trial, const struct facts *gpu, int turn)
{
    unsigned unit = (unsigned)turn % UNIT_TOTAL;
    aim(trial, LOAD_SMS, PLANT_WRONG_SM, "sm-results");
    trial->order.options.plant.variant = unit;
    snprintf(trial->evidence, sizeof trial->evidence, "wrong answer from SM %u (%s)",
             pick_sm(trial, gpu), unit_names[unit]);
    return strstr(facts_text(gpu, FACT_SM_UNITS), unit_names[unit]) != NULL;
}

static bool slow_sm(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)turn;
    aim(trial, LOAD_HOT_SMS, PLANT_SLOW_SM, "hot-sms");
    snprintf(trial->evidence, sizeof trial->evidence, "SM %u takes", pick_sm(trial, gpu));
    return true;
}

static bool slowdown(struct trial *trial, const struct facts *gpu, int turn)
{
    static const char *const checks[] = {"memory-bandwidth", "scalar-rate", "tensor-rate"};
    aim(trial, turn % 3 ? LOAD_SMS : LOAD_MEMORY, PLANT_SLOWDOWN, checks[turn % 3]);
    snprintf(trial->evidence, sizeof trial->evidence, "expected");
    return gpu_is_calibrated(gpu);
}

/* Turns go through the precisions, and then through the plant's two variants. */
static bool in_product(struct trial *trial, const struct facts *gpu, int turn, enum plant_kind kind,
                       const char *evidence)
{
    enum precision precision = (enum precision)(turn % PRECISION_TOTAL);
    aim(trial, LOAD_GEMM, kind, "gemm-results");
    trial->order.options.precisions = 1U << precision;
    trial->order.options.plant.variant = (unsigned)turn / PRECISION_TOTAL % 2;
    snprintf(trial->evidence, sizeof trial->evidence, "%s: %s", precision_names[precision],
             evidence);
    return precision_exists(precision, facts_code(gpu, FACT_COMPUTE_CAPABILITY, 0));
}

static bool wrong_once(struct trial *trial, const struct facts *gpu, int turn)
{
    return in_product(trial, gpu, turn, PLANT_WRONG_ONCE, "1 of");
}

static bool wrong_always(struct trial *trial, const struct facts *gpu, int turn)
{
    return in_product(trial, gpu, turn, PLANT_WRONG_ALWAYS, "");
}

static bool not_finite(struct trial *trial, const struct facts *gpu, int turn)
{
    bool applies = in_product(trial, gpu, turn, PLANT_NOT_FINITE, "");
    snprintf(trial->evidence, sizeof trial->evidence, "NaN or infinity");
    return applies && turn % PRECISION_TOTAL != PRECISION_INT8;
}

/* Products give up the memory that the trials before them use, so they come last. */
static bool nothing_in_products(struct trial *trial, const struct facts *gpu, int turn)
{
    (void)gpu, (void)turn;
    aim(trial, LOAD_GEMM, PLANT_NOTHING, "gemm-results");
    return true;
}

const struct fault faults[FAULT_KINDS] = {
    {"nothing: memory, SMs and copies", 6, nothing},
    {"one flipped bit; the first and last word too", 40, flipped_bit},
    {"one flipped bit, in each further algorithm", ALGORITHM_TOTAL, flipped_in_algorithm},
    {"a stuck bit", 6, stuck_bit},
    {"two addresses that alias", 12, alias},
    {"a corrupted copy", 16, corrupted_copy},
    {"one wrong SM, in each unit", 5 * UNIT_TOTAL, wrong_sm},
    {"one SM 5% slow", 12, slow_sm},
    {"a 10% slowdown of memory, scalar or tensor work", 6, slowdown},
    {"nothing: products", 1, nothing_in_products},
    {"one wrong element, once, at each precision", 6 * PRECISION_TOTAL, wrong_once},
    {"the same wrong element every time", 2 * PRECISION_TOTAL, wrong_always},
    {"a NaN, or an infinity", 2 * PRECISION_TOTAL, not_finite},
};

bool trial_prepare(struct trial *trial, const struct facts *gpu, int fault, int turn, uint64_t seed)
{
    uint64_t random = scramble(scramble(seed + 1) + (uint64_t)(1000 * fault + turn));
    *trial = (struct trial){
        .order.options = {.forget = true,
                          .brief = true,
                          .plant = {.where = random >> 6, .bit = (unsigned)(random % 64)}},
    };
    return faults[fault].prepare(trial, gpu, turn);
}
