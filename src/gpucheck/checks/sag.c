#include "checks/registry.h"

#include <math.h>

static void judge(struct inquiry *inquiry)
{
    if (!have(inquiry, FACT_GEMM_RESULTS))
        return;
    const json_t *worst = NULL;
    double lowest_share = HUGE_VAL;
    for (int i = 0; i < facts_rows(inquiry->gpu, FACT_GEMM_RESULTS); i++) {
        const json_t *row = facts_row(inquiry->gpu, FACT_GEMM_RESULTS, i);
        double share = row_number(row, "late_tflops") / row_number(row, "early_tflops");
        if (share > 0 && share < lowest_share) {
            lowest_share = share;
            worst = row;
        }
    }
    double loss = 100 * (1 - lowest_share), allowed = limit_of(inquiry, SET_SAG);
    inquiry->result.margin = lowest_share;
    if (!worst)
        not_applicable(inquiry, "no precision ran long enough");
    else if (loss <= allowed)
        healthy(inquiry, "%.1f%% slower at the end (at most %g%%)", fmax(0, loss), allowed);
    else if (facts_number(inquiry->gpu, FACT_LOAD_INTRUDERS) > 0)
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "it slowed by %.0f%%, but another process began to use the GPU", loss);
    else
        found(inquiry, VERDICT_WARN, REMEDY_COOLING, ADVICE_COOLING,
              "%s sagged by %.0f%%, from %.4g to %.4g TFLOP/s", row_text(worst, "precision"), loss,
              row_number(worst, "early_tflops"), row_number(worst, "late_tflops"));
}

const struct check check_sag = {
    .name = "sag",
    .level = LEVEL_ACCEPT,
    .in_burn = true,
    .load = LOAD_GEMM,
    .purpose = "Throughput holds as the card heats",
    .limits = "sag_percent",
    .judge_gpu = judge,
};
