#include "checks/between.h"

bool between_ran(struct inquiry *inquiry, enum fact answer)
{
    const struct facts *node = inquiry->node;
    if (inquiry->report->gpu_count < 2) {
        not_applicable(inquiry, "one GPU");
        return false;
    }
    if (answer == FACT_PEER_COPY_TIME && facts_known(node, FACT_BETWEEN_HUNG_IN))
        found(inquiry, VERDICT_FAIL, REMEDY_REBOOT,
              "then check the IOMMU and ACS settings, and Fabric Manager", "hung in %s",
              facts_text(node, FACT_BETWEEN_HUNG_IN));
    else if (facts_number(node, FACT_BETWEEN_GPUS) < 2)
        unfinished(inquiry, "fewer than two GPUs came through their own tests");
    else
        return have(inquiry, answer);
    return false;
}
