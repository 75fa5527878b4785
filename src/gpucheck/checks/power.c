#include "checks/registry.h"
#include "model/gpu_models.h"

/* Many models stay well under their limit at any load, though none stays near idle. */
#define UNCALIBRATED_PERCENT 30

static double least_percent(const struct inquiry *inquiry)
{
    if (config_stated(inquiry->config, inquiry->gpu, SET_POWER_REACHED))
        return limit_of(inquiry, SET_POWER_REACHED);
    if (config_stated(inquiry->config, inquiry->gpu, SET_SM_CLOCK))
        return 0;
    return gpu_is_calibrated(inquiry->gpu) ? limit_of(inquiry, SET_POWER_REACHED)
                                           : UNCALIBRATED_PERCENT;
}

static void judge(struct inquiry *inquiry)
{
    double swings = number_of(inquiry, FACT_POWER_SWINGS);
    if (!(swings >= 0))
        return;
    double drawn = number_of(inquiry, FACT_LOAD_POWER),
           limit = number_of(inquiry, FACT_POWER_LIMIT);
    double percent = 100 * drawn / limit;
    inquiry->result.margin = number_or(percent, 0);

    if (swings == 0)
        unfinished(inquiry, "no swing was made");
    else if (facts_known(inquiry->gpu, FACT_GEMM_FINISHED) && percent < least_percent(inquiry))
        found(inquiry, VERDICT_WARN, REMEDY_RESET,
              "undo locked clocks (nvidia-smi -rgc); otherwise " ADVICE_RESET,
              "it drew only %.0f W of its %.0f, so its supply and cooling were not proved", drawn,
              limit);
    else if (percent > 0)
        healthy(inquiry, "drew %.0f W (limit %.0f)", drawn, limit);
    healthy(inquiry, "%.0f swings between idle and full", swings);
}

const struct check check_power = {
    .name = "power",
    .level = LEVEL_ACCEPT,
    .load = LOAD_SWINGS,
    .purpose = "The card draws its power limit, and survives swings between idle and full",
    .limits = "power_reached_percent",
    .judge_gpu = judge,
};
