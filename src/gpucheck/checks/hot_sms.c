#include "checks/registry.h"

/* A slow SM holds up every kernel that fills the GPU, so this loses what rate_fail_percent does. */
#define FAILING_EXCESS_PERCENT 33

static void judge(struct inquiry *inquiry)
{
    double sms = number_of(inquiry, FACT_SMS), tested = number_of(inquiry, FACT_HOT_SMS_TESTED);
    double excess = number_of(inquiry, FACT_SLOWEST_SM_EXCESS),
           allowed = limit_of(inquiry, SET_SLOW_SM);
    inquiry->result.margin = -number_or(excess, 0);
    /* The list holds the cold run's too, which sm-results has named. */
    if (!report_has_check(inquiry->report, check_sm_results.name))
        judge_wrong_sms(inquiry);

    if (tested < sms)
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "only %.0f of %.0f SMs took part", tested, sms);
    else if (excess > allowed && facts_number(inquiry->gpu, FACT_LOAD_INTRUDERS) > 0)
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "an SM was slow, but another process began to use the GPU");
    else if (excess > allowed)
        found_by(
            inquiry, BASIS_SPEED, excess > FAILING_EXCESS_PERCENT ? VERDICT_FAIL : VERDICT_WARN,
            REMEDY_RESET, ADVICE_RESET "; replace it if it stays slow",
            "SM %.0f takes %.1f%% longer than the others (%s)", number_of(inquiry, FACT_SLOWEST_SM),
            excess, facts_text(inquiry->gpu, FACT_SLOWEST_SM_UNIT));
    else if (excess <= allowed)
        healthy(inquiry, "%.0f SMs; the slowest takes %.1f%% longer (at most %g%%)", tested, excess,
                allowed);
    inquiry->result.remeasure = tested < sms || excess > allowed;
}

const struct check check_hot_sms = {
    .name = "hot-sms",
    .level = LEVEL_ACCEPT,
    .in_burn = true,
    .load = LOAD_HOT_SMS,
    .purpose = "While the card is hot, every SM is right and none is slow",
    .limits = "slow_sm_percent",
    .judge_gpu = judge,
};
