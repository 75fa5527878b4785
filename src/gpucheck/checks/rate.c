#include "checks/rate.h"

#include "model/clock_events.h"
#include "model/expected.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

/* Clocks are reported in whole MHz, and timers have a resolution. */
#define PEAK_TOLERANCE 1.01

int rate_decimals(double figure)
{
    return figure < 1 ? 2 : figure < 100 ? 1 : 0;
}

bool rate_is_sustained(enum fact rate)
{
    return rate >= FACT_GEMM_FP64_TFLOPS && rate <= FACT_GEMM_INT8_TFLOPS;
}

bool rate_is_internal(enum fact rate)
{
    return fact_table[rate].kind == KIND_TFLOPS || rate == FACT_MEMORY_GBS ||
           rate == FACT_MEMORY_WRITE_GBS;
}

static bool is_copy(enum fact rate)
{
    return rate == FACT_HOST_TO_DEVICE_GBS || rate == FACT_DEVICE_TO_HOST_GBS ||
           rate == FACT_DUPLEX_GBS;
}

struct rate_thresholds rate_thresholds(const struct config *config, const struct facts *gpu,
                                       enum fact rate)
{
    if (rate == FACT_DUPLEX_GBS)
        return (struct rate_thresholds){config_number(config, gpu, SET_DUPLEX_WARN), 0};
    if (is_copy(rate))
        return (struct rate_thresholds){config_number(config, gpu, SET_COPY_WARN),
                                        config_number(config, gpu, SET_COPY_FAIL)};
    if (rate_is_sustained(rate))
        return (struct rate_thresholds){config_number(config, gpu, SET_GEMM_WARN),
                                        config_number(config, gpu, SET_GEMM_FAIL)};
    return (struct rate_thresholds){config_number(config, gpu, SET_RATE_WARN),
                                    config_number(config, gpu, SET_RATE_FAIL)};
}

const char *rate_excuse(const struct facts *gpu)
{
    if (facts_number(gpu, FACT_LOAD_INTRUDERS) > 0)
        return "another process began to use the GPU";
    if (facts_text_is(gpu, FACT_VIRTUALIZATION, "vgpu"))
        return "a virtual GPU shares its card";
    return NULL;
}

static void blame(struct inquiry *inquiry, enum verdict verdict, bool copy, const char *evidence)
{
    const struct facts *gpu = inquiry->gpu;
    int events = facts_code(gpu, FACT_LOAD_CLOCK_EVENTS, 0);
    bool capped =
        facts_number(gpu, FACT_POWER_LIMIT) < facts_number(gpu, FACT_POWER_LIMIT_DEFAULT) ||
        facts_number(gpu, FACT_SM_CLOCK_SET) < facts_number(gpu, FACT_SM_CLOCK_DEFAULT);
    if (rate_excuse(gpu))
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE, "%s, but %s", evidence,
              rate_excuse(gpu));
    else if (copy)
        found_by(inquiry, BASIS_SPEED, verdict,
                 verdict == VERDICT_FAIL ? REMEDY_RESEAT : REMEDY_RERUN,
                 verdict == VERDICT_FAIL ? ADVICE_RESEAT
                     "; if the path is slower by design, set [node] pcie_generation"
                                         : "on an idle node, from a CPU near the GPU",
                 "%s", evidence);
    else if (events & CLOCK_ANY_THERMAL)
        found_by(inquiry, BASIS_SPEED, verdict, REMEDY_COOLING, ADVICE_COOLING,
                 "%s, slowed by heat", evidence);
    else if (events & (CLOCK_POWER_BRAKE | CLOCK_HARDWARE_SLOWDOWN))
        found_by(inquiry, BASIS_SPEED, verdict, REMEDY_RESEAT,
                 "check the power cables and the power supplies", "%s, under hardware slowdown",
                 evidence);
    else if (capped)
        found_by(inquiry, BASIS_SPEED, verdict, REMEDY_RERUN,
                 "after lifting the power or clock cap, or stating it under [node]", "%s",
                 evidence);
    else
        found_by(inquiry, BASIS_SPEED, verdict, REMEDY_RESET,
                 "undo locked clocks (nvidia-smi -rgc), or state them as [node] sm_clock_mhz; "
                 "otherwise " ADVICE_RESET "; replace it if it stays slow",
                 "%s", evidence);
}

static void judge_rate(struct inquiry *inquiry, struct rate rate, const char *unit, double measured,
                       struct expectation healthy_card)
{
    struct rate_thresholds below = rate_thresholds(inquiry->config, inquiry->gpu, rate.fact);
    double percent = 100 * measured / healthy_card.expected;
    inquiry->result.margin = fmin(inquiry->result.margin, percent);

    if (measured > healthy_card.peak * PEAK_TOLERANCE) {
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN,
              "once; if it stays so, the GPU's timer or clock is wrong",
              "%s %.*f %s is above the physical peak of %.*f", rate.label, rate_decimals(measured),
              measured, unit, rate_decimals(healthy_card.peak), healthy_card.peak);
    } else if (measured == 0) {
        found(inquiry, VERDICT_FAIL, REMEDY_RESET, ADVICE_RESET, "%s 0 %s", rate.label, unit);
    } else if (percent < fmax(below.warn, below.fail)) {
        char evidence[128];
        snprintf(evidence, sizeof evidence, "%s %.*f %s is %.0f%% of the %.*f expected", rate.label,
                 rate_decimals(measured), measured, unit, floor(percent),
                 rate_decimals(healthy_card.expected), healthy_card.expected);
        blame(inquiry, percent < below.fail ? VERDICT_FAIL : VERDICT_WARN, is_copy(rate.fact),
              evidence);
        inquiry->result.remeasure = true;
    }
}

/* With no limit because the model is unknown, a rate is skipped; because a fact is missing, not. */
static void need_basis(struct inquiry *inquiry)
{
    static const enum fact basis[] = {FACT_COMPUTE_CAPABILITY, FACT_SMS,
                                      FACT_SM_CLOCK_RATED,     FACT_MEMORY_CLOCK_RATED,
                                      FACT_MEMORY_BUS,         FACT_PCIE_GENERATION_MAX};
    for (int i = 0; i < COUNT_OF(basis) && !facts_flag(inquiry->gpu, FACT_MEMORY_SHARED); i++)
        have(inquiry, basis[i]);
}

void judge_rates(struct inquiry *inquiry, const struct rate *rates, int count)
{
    const char *unit = fact_table[rates[0].fact].kind == KIND_GBS ? "GB/s" : "TFLOP/s";
    char measured_all[160] = "", expected_all[96] = "";
    bool conservative = false, any_expected = false;
    for (int i = 0; i < count; i++) {
        if (!have(inquiry, rates[i].fact))
            continue;
        double measured = facts_number(inquiry->gpu, rates[i].fact);
        struct expectation healthy_card =
            expected_rate(inquiry->config, inquiry->gpu, rates[i].fact);
        judge_rate(inquiry, rates[i], unit, measured, healthy_card);

        text_join(measured_all, sizeof measured_all, ", ", "%s %.*f", rates[i].label,
                  rate_decimals(measured), measured);
        if (isnan(healthy_card.expected))
            text_join(expected_all, sizeof expected_all, ", ", "?");
        else
            text_join(expected_all, sizeof expected_all, ", ", "%.*f",
                      rate_decimals(healthy_card.expected), healthy_card.expected);
        any_expected |= !isnan(healthy_card.expected);
        conservative |= healthy_card.conservative;
    }
    double clock = facts_number(inquiry->gpu, FACT_LOAD_SM_CLOCK);
    if (inquiry->result.remeasure && fact_table[rates[0].fact].kind == KIND_TFLOPS &&
        !rate_is_sustained(rates[0].fact) && clock > 0)
        found(inquiry, VERDICT_WARN, REMEDY_NONE, NULL, "the SMs ran at %.0f MHz", clock);
    if (measured_all[0] && !any_expected)
        need_basis(inquiry);
    inquiry->conservative = conservative;
    if (any_expected)
        healthy(inquiry, "%s %s (%s %s)", measured_all, unit,
                conservative ? "conservative floor" : "expected", expected_all);
    else if (measured_all[0])
        not_applicable(inquiry, "%s %s, with no limit known for this GPU", measured_all, unit);
}
