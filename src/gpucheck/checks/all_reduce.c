#include "checks/between.h"
#include "checks/registry.h"

#include <math.h>

/* A ring runs at about the rate of its slowest link. Far below it, NCCL is not using the links. */
#define WARN_SHARE 0.2

static double slowest_copy_gbs(const struct report *report)
{
    double slowest = (double)NAN;
    for (const struct facts *gpu = report->gpus; gpu < report->gpus + report->gpu_count; gpu++)
        for (int i = 0; i < facts_rows(gpu, FACT_PEER_COPIES); i++)
            slowest = fmin(slowest, row_number(facts_row(gpu, FACT_PEER_COPIES, i), "gbs"));
    return slowest;
}

static void judge(struct inquiry *inquiry)
{
    const struct facts *node = inquiry->node;
    if (facts_state(node, FACT_NCCL_VERSION) == STATE_UNSUPPORTED) {
        found(inquiry, VERDICT_WARN, REMEDY_RERUN,
              "after ml NCCL, with a gpucheck that was built with it loaded", "no NCCL (%s)",
              node->unread[FACT_NCCL_VERSION]);
        return;
    }
    double errors = facts_number(node, FACT_ALL_REDUCE_ERRORS);
    if (errors > 0)
        found(inquiry, VERDICT_FAIL, REMEDY_RESET, ADVICE_LINK, "%.0f wrong sums", errors);
    if (!between_ran(inquiry, FACT_ALL_REDUCE_GBS) || !have(inquiry, FACT_ALL_REDUCE_ERRORS))
        return;
    double gbs = facts_number(node, FACT_ALL_REDUCE_GBS),
           slowest = slowest_copy_gbs(inquiry->report);
    if (gbs < WARN_SHARE * slowest)
        found(inquiry, VERDICT_WARN, REMEDY_RERUN,
              "with no NCCL_ variable that turns a transport off, and see NCCL_DEBUG_FILE",
              "%.1f GB/s, though the slowest pair copies at %.1f", gbs, slowest);
    healthy(inquiry, "every sum right, over %.0f GPUs, at %.1f GB/s",
            number_of(inquiry, FACT_BETWEEN_GPUS), gbs);
}

const struct check check_all_reduce = {
    .name = "all-reduce",
    .level = LEVEL_ACCEPT,
    .load = LOAD_OPEN,
    .needs = NEED_ALL_REDUCE,
    .purpose = "An NCCL all-reduce over the node's GPUs gives the right sums",
    .judge_node = judge,
};
