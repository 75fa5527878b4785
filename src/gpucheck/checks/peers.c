/* Needs no calibration, so it catches a slow card of any model. */
#include "checks/rate.h"
#include "checks/registry.h"
#include "util/statistics.h"

#include <math.h>

/* The median of the other cards of the model; NaN if there are none. */
static double typical(const struct inquiry *inquiry, enum fact rate)
{
    double others[MAX_GPUS];
    int count = 0;
    for (int i = 0; i < inquiry->report->gpu_count; i++) {
        const struct facts *peer = &inquiry->report->gpus[i];
        if (peer != inquiry->gpu && gpus_alike(peer, inquiry->gpu) && facts_known(peer, rate))
            others[count++] = facts_number(peer, rate);
    }
    return count ? median(others, count) : (double)NAN;
}

static void judge(struct inquiry *inquiry)
{
    const struct facts *gpu = inquiry->gpu;
    double lowest = HUGE_VAL;
    enum fact slowest = FACT_TOTAL;
    for (enum fact rate = 0; rate < FACT_TOTAL; rate++) {
        /* Copies are left out: GPUs reach the host by different paths. */
        if (!rate_is_internal(rate))
            continue;
        double percent = 100 * facts_number(gpu, rate) / typical(inquiry, rate);
        if (percent < lowest) {
            lowest = percent;
            slowest = rate;
        }
    }
    inquiry->result.margin = lowest;
    bool fails = lowest < limit_of(inquiry, SET_PEER_FAIL);
    if (slowest == FACT_TOTAL)
        not_applicable(inquiry, "no like card");
    else if (!fails && lowest >= limit_of(inquiry, SET_PEER_WARN))
        healthy(inquiry, "at least %.0f%% of the others' rates", floor(lowest));
    else if (facts_number(gpu, FACT_LOAD_INTRUDERS) > 0)
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "slower than the others, but another process began to use the GPU");
    else
        found_by(inquiry, BASIS_SPEED, fails ? VERDICT_FAIL : VERDICT_WARN, REMEDY_COOLING,
                 "compare its power limit and clocks with the others'; replace it if it stays slow",
                 "%s is %.4g, %.0f%% of the other cards' %.4g", fact_table[slowest].name,
                 facts_number(gpu, slowest), floor(lowest), typical(inquiry, slowest));
}

const struct check check_peers = {
    .name = "peers",
    .level = LEVEL_ACCEPT,
    .in_burn = true,
    .load = LOAD_OPEN,
    .purpose = "The card is as fast as the node's others of its model",
    .limits = "peer_warn_percent peer_fail_percent",
    .judge_gpu = judge,
};
