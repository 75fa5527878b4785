#include "slurm/fault.h"

#include <math.h>
#include <string.h>

json_t *fault_create(const char *reason)
{
    return json_pack("{sss[]}", "reason", reason, "failures");
}

/* Not the UUID, since the repair may be a new card in the same slot. */
static const char *slot_of(const struct report *report, const struct result *result)
{
    return result->gpu == THE_NODE ? "" : facts_text(&report->gpus[result->gpu], FACT_PCI);
}

static double count_gpus(const struct report *report)
{
    return fmax(facts_rows(&report->node, FACT_BUS_GPUS),
                facts_number(&report->node, FACT_DRIVER_GPUS));
}

static void add_failure(json_t *failures, json_t *failure)
{
    bool wanted = json_array_size(failures) < FACT_MAX_ROWS;
    for (size_t i = 0; i < json_array_size(failures); i++)
        wanted &= !json_equal(json_array_get(failures, i), failure);
    if (wanted)
        json_array_append(failures, failure);
    json_decref(failure);
}

void fault_add(json_t *fault, const struct report *report, double now_s)
{
    for (int i = 0; i < report->result_count; i++) {
        const struct result *result = &report->results[i];
        if (result->verdict == VERDICT_FAIL)
            add_failure(json_object_get(fault, "failures"),
                        json_pack("{ssssss}", "check", result->check, "pci",
                                  slot_of(report, result), "level", level_name(report->level)));
    }
    double gpus = fmax(count_gpus(report), row_number(fault, "gpus"));
    json_object_set_new(fault, "gpus", json_real(gpus));
    json_object_set_new(fault, "failed_s", json_real(now_s));
    json_object_set_new(fault, "passed", json_false());
}

static bool reaches_level(const struct report *report, const char *name)
{
    for (enum level level = 0; level <= report->level; level++)
        if (strcmp(level_name(level), name) == 0)
            return true;
    return false;
}

/* A skip is no pass. A failure with no slot may have been any GPU's. */
static bool has_passed(const json_t *failure, const struct report *report)
{
    const char *slot = row_text(failure, "pci");
    bool passed = false;
    for (int i = 0; i < report->result_count; i++) {
        const struct result *result = &report->results[i];
        if (strcmp(result->check, row_text(failure, "check")) != 0 ||
            (slot[0] && strcmp(slot, slot_of(report, result)) != 0))
            continue;
        if (result->verdict > VERDICT_PASS)
            return false;
        passed |= result->verdict == VERDICT_PASS;
    }
    return passed && reaches_level(report, row_text(failure, "level"));
}

/* Whether the report has every GPU that the node had then, and nothing worse than a warning. */
static bool node_is_fit(const json_t *fault, const struct report *report)
{
    return report->verdict <= VERDICT_WARN && count_gpus(report) >= row_number(fault, "gpus");
}

bool fault_stays_cleared(const json_t *fault, const struct report *report)
{
    return row_flag(fault, "passed") && node_is_fit(fault, report);
}

bool fault_is_cleared_by(const json_t *fault, const struct report *report, double began_s)
{
    const json_t *failures = json_object_get(fault, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++)
        if (!has_passed(json_array_get(failures, i), report))
            return false;
    return json_array_size(failures) > 0 && node_is_fit(fault, report) &&
           began_s > row_number(fault, "failed_s");
}
