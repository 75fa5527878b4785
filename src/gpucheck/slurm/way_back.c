#include "slurm/way_back.h"

#include "slurm/controller.h"
#include "slurm/fault.h"
#include "slurm/history.h"
#include "util/text.h"

/* NULL if the node may return. */
static const char *obstacle(const struct hook *hook, const struct report *report,
                            const char *reason)
{
    if (report->verdict > VERDICT_WARN)
        return "Apply the remedy above, and run gpucheck slurm retest again.";
    struct error ignored;
    json_t *history = history_read(&hook->config, &ignored);
    const json_t *fault = json_object_get(history, "drain");
    bool recorded = reason_is_unchanged(reason, row_text(fault, "reason"));
    bool cleared = fault_stays_cleared(fault, report);
    json_decref(history);
    if (!recorded)
        return "The hooks have no record of that reason, so this test may not answer it.";
    return cleared ? NULL : "What failed has not passed yet: gpucheck history says what must.";
}

void way_back_print(FILE *out, const struct hook *hook, const struct report *report)
{
    struct census census;
    struct error error;
    if (controller_census(hook, THIS_NODE, &census, &error) < 0) {
        fprintf(out, "Slurm did not say whether %s is drained: %s\n", hook->node,
                text_clean(error.text));
        return;
    }
    if (!census.drained && census.ordinary) {
        fprintf(out, "%s is in service.\n", hook->node);
        return;
    }
    const char *why_not = obstacle(hook, report, census.reason);
    fprintf(out, "%s is still out of service: %s\n", hook->node, text_clean(census.reason));
    if (why_not)
        fprintf(out, "%s\n", why_not);
    else
        fprintf(out,
                "What failed has passed. To return it: scontrol update nodename=%s state=resume\n",
                hook->node);
}
