#include "checks/registry.h"

static void judge(struct inquiry *inquiry)
{
    if (!have(inquiry, FACT_INFOROM_VALID))
        return;
    if (facts_flag(inquiry->gpu, FACT_INFOROM_VALID))
        healthy(inquiry, "its checksum is right");
    else
        found(inquiry, VERDICT_WARN, REMEDY_REPLACE, ADVICE_RETURN, "its checksum is wrong");
}

const struct check check_inforom = {
    .name = "inforom",
    .level = LEVEL_ACCEPT,
    .load = LOAD_OPEN,
    .needs = NEED_INFOROM,
    .purpose = "The card's InfoROM, which keeps its error history, is intact",
    .judge_gpu = judge,
};
