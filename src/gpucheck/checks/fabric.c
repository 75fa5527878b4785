#include "checks/registry.h"

#include <string.h>

static void judge(struct inquiry *inquiry)
{
    const char *state = text_of(inquiry, FACT_FABRIC_STATE);
    bool starting = strcmp(state, "not started") == 0 || strcmp(state, "in progress") == 0;
    double uptime = facts_number(inquiry->node, FACT_UPTIME);
    if (facts_state(inquiry->gpu, FACT_FABRIC_STATE) == STATE_UNSUPPORTED)
        not_applicable(inquiry, "none in sight");
    if (!state[0])
        return;
    if (strcmp(state, "ready") == 0)
        healthy(inquiry, "ready");
    else if (starting && uptime < limit_of(inquiry, SET_FABRIC_GRACE))
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "in a few minutes",
              "Fabric Manager's set-up is %s, %.0f s after boot", state, uptime);
    else if (starting)
        found(inquiry, VERDICT_FAIL, REMEDY_RERUN, ADVICE_FABRIC,
              "Fabric Manager's set-up is %s, so CUDA cannot start", state);
    else
        found(inquiry, strcmp(state, "limited") == 0 ? VERDICT_WARN : VERDICT_FAIL, REMEDY_REBOOT,
              "that resets the GPUs and switches together; see Fabric Manager's log",
              "Fabric Manager reports the fabric as %s", state);
}

const struct check check_fabric = {
    .name = "fabric",
    .level = LEVEL_STATUS,
    .purpose = "On an NVSwitch node, Fabric Manager has the fabric ready",
    .limits = "fabric_grace_s",
    .judge_gpu = judge,
};
