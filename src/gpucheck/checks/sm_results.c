#include "checks/registry.h"
#include "util/text.h"

/* With fewer, a wrong answer cannot be outvoted. */
enum { FEWEST_VOTERS = 3, MOST_NAMED = 8 };

bool judge_wrong_sms(struct inquiry *inquiry)
{
    int wrong = have(inquiry, FACT_SMS_WRONG) ? facts_rows(inquiry->gpu, FACT_SMS_WRONG) : 0;
    if (wrong > 0) {
        char names[FACT_MAX_TEXT] = "";
        for (int i = 0; i < wrong && i < MOST_NAMED; i++) {
            const json_t *row = facts_row(inquiry->gpu, FACT_SMS_WRONG, i);
            text_join(names, sizeof names, ", ", "SM %.0f (%s)", row_number(row, "sm"),
                      row_text(row, "unit"));
        }
        found(inquiry, VERDICT_FAIL, REMEDY_REPLACE, ADVICE_RETURN, "wrong answer from %s%s", names,
              wrong > MOST_NAMED ? " and more" : "");
    }
    return wrong > 0;
}

static void judge(struct inquiry *inquiry)
{
    double sms = number_of(inquiry, FACT_SMS), tested = number_of(inquiry, FACT_SMS_TESTED);
    if (judge_wrong_sms(inquiry))
        return;
    if (tested < sms || tested < FEWEST_VOTERS) {
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "only %.0f of %.0f SMs took part", tested, sms);
        inquiry->result.remeasure = true;
    } else if (tested >= sms) {
        healthy(inquiry, "%.0f of %.0f SMs took part and agree", tested, sms);
    }
}

const struct check check_sm_results = {
    .name = "sm-results",
    .level = LEVEL_QUICK,
    .in_burn = true,
    .load = LOAD_SMS,
    .purpose = "Every SM gives the same answer in every kind of unit",
    .judge_gpu = judge,
};
