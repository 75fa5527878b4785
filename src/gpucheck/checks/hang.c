#include "checks/hang.h"

#include "probe/nvml_worker.h"
#include "util/text.h"

static bool is_shortened(const struct inquiry *inquiry, enum setting deadline)
{
    return limit_of(inquiry, deadline) < setting_table[deadline].number;
}

/* Without persistence mode these calls start the GPUs, which can take a healthy node long. */
static bool wakes_gpus(const char *call)
{
    return text_starts_with(call, CALL_LOAD) || text_starts_with(call, CALL_START) ||
           text_starts_with(call, "nvmlDeviceGetHandleByIndex");
}

enum basis basis_of_hang(const struct inquiry *inquiry, const char *hung_in)
{
    /* A worker that has outlasted SIGKILL and its run is past any deadline. */
    if (inquiry->gpu ? facts_flag(inquiry->gpu, FACT_STILL_STUCK)
                     : facts_flag(inquiry->node, FACT_DRIVER_STILL_STUCK))
        return BASIS_HARD_FAULT;
    /* There is a suspect only if the driver had started once already. */
    bool waking = wakes_gpus(hung_in) && !facts_known(inquiry->node, FACT_HANG_SUSPECT);
    return waking || is_shortened(inquiry, SET_STATUS_TIMEOUT) ||
                   is_shortened(inquiry, SET_LOAD_TIMEOUT)
               ? BASIS_LIMIT
               : BASIS_HARD_FAULT;
}
