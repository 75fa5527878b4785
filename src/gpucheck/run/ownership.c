#include "run/ownership.h"

#include "model/gpu_names.h"
#include "util/ranges.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static const char *either(const char *name, const char *other)
{
    const char *value = getenv(name);
    if (!value || !value[0])
        value = getenv(other);
    return value && value[0] ? value : NULL;
}

struct allocation allocation_from_environment(void)
{
    return (struct allocation){
        .job_id = either("SLURM_JOB_ID", "SLURM_JOBID"),
        .job_gpus = either("SLURM_STEP_GPUS", "SLURM_JOB_GPUS"),
        .gpus_on_node = getenv("SLURM_GPUS_ON_NODE"),
        .share = either("SLURM_SHARDS_ON_NODE", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"),
        .visible = getenv("CUDA_VISIBLE_DEVICES"),
        .order = getenv("CUDA_DEVICE_ORDER"),
    };
}

int count_shown(const struct report *report)
{
    int shown = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        shown += !gpu_is_hidden(&report->gpus[gpu]);
    return shown;
}

int rank_by(const struct report *report, int gpu, enum fact fact)
{
    const struct facts *mine = &report->gpus[gpu];
    int rank = 0;
    for (int other = 0; other < report->gpu_count; other++) {
        const struct facts *theirs = &report->gpus[other];
        if (!gpu_is_hidden(theirs))
            rank += fact == FACT_PCI ? strcmp(facts_text(theirs, fact), facts_text(mine, fact)) < 0
                                     : facts_number(theirs, fact) < facts_number(mine, fact);
    }
    return rank;
}

bool only_cuda_can_tell(const struct report *report, const struct allocation *allocation)
{
    const char *visible = allocation->visible;
    if (!visible || !visible[0] || text_starts_with(visible, "GPU-") ||
        text_starts_with(visible, "MIG-") || count_shown(report) <= 1 ||
        facts_known(&report->node, FACT_DRIVER_HUNG_IN))
        return false;
    /* CUDA puts the fastest first, and equals in PCI order; it leaves out what it cannot use. */
    bool by_pci = allocation->order && strcmp(allocation->order, "PCI_BUS_ID") == 0;
    const char *model = NULL;
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        const struct facts *facts = &report->gpus[gpu];
        if (gpu_is_hidden(facts))
            continue;
        model = model ? model : facts_text(facts, FACT_DEVICE_ID);
        if (!gpu_answers(facts) || !facts_known(facts, FACT_PCI) ||
            facts_known(facts, FACT_NVML_FAULT) || facts_known(facts, FACT_INFOROM_CORRUPT_IN) ||
            facts_flag(facts, FACT_MIG) ||
            (!by_pci && !facts_text_is(facts, FACT_DEVICE_ID, model)))
            return true;
    }
    return false;
}

static int find_as_cuda_would(const struct report *report, const char *entry)
{
    int number;
    if (!text_to_index(entry, &number))
        return text_starts_with(entry, "GPU-") ? find_gpu_by_uuid(report, entry) : -1;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        if (!gpu_is_hidden(&report->gpus[gpu]) && rank_by(report, gpu, FACT_PCI) == number)
            return gpu;
    return -1;
}

static void mark_visible(const struct report *report, const struct allocation *allocation,
                         bool visible[MAX_GPUS])
{
    if (!allocation->visible) {
        for (int gpu = 0; gpu < report->gpu_count; gpu++)
            visible[gpu] = !gpu_is_hidden(&report->gpus[gpu]);
    } else if (only_cuda_can_tell(report, allocation)) {
        for (int row = 0; row < facts_rows(&report->node, FACT_CUDA_GPUS); row++) {
            int gpu = find_gpu_by_pci(
                report, row_text(facts_row(&report->node, FACT_CUDA_GPUS, row), "pci"));
            if (gpu >= 0)
                visible[gpu] = true;
        }
    } else {
        /* As for CUDA, the first entry that names no GPU ends the list. */
        char *copy = xstrdup(allocation->visible), *rest = copy;
        for (int gpu = 0; gpu >= 0 && rest;)
            if ((gpu = find_as_cuda_would(report, text_trim(strsep(&rest, ",")))) >= 0)
                visible[gpu] = true;
        free(copy);
    }
}

/* Slurm numbers GPUs in the order of their device files or of their PCI addresses, as the site has
 * it set up. Where the two differ, a number may mean either GPU. */
static bool slurm_may_mean(const struct report *report, int gpu, const char *numbers)
{
    return ranges_contain(numbers, rank_by(report, gpu, FACT_PCI)) ||
           (facts_known(&report->gpus[gpu], FACT_MINOR) &&
            ranges_contain(numbers, rank_by(report, gpu, FACT_MINOR)));
}

/* A user can set CUDA_VISIBLE_DEVICES to anything, and where the site does not confine devices
 * that reaches other jobs' GPUs. */
static const char *hold_to_job(const struct report *report, const struct allocation *allocation,
                               const bool ours[MAX_GPUS], int our_count)
{
    int granted = allocation->job_gpus ? ranges_count(allocation->job_gpus) : 0;
    bool numbered = granted > 0;
    if (!numbered &&
        !(allocation->gpus_on_node && text_to_index(allocation->gpus_on_node, &granted)))
        granted = 0;

    if (allocation->share && strcmp(allocation->share, "0") != 0)
        return "this job has only a share of a GPU; ask for a whole one with --gpus";
    if (granted == 0)
        return "this job has no GPU; ask for one with --gpus, and in salloc run it through srun";
    if (our_count > granted)
        return "CUDA_VISIBLE_DEVICES shows more GPUs than this job was given";
    bool confined = count_shown(report) <= granted;
    /* Slurm gives each MIG instance a number, which shifts those of the whole GPUs. */
    bool any_mig = false;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        any_mig |= facts_flag(&report->gpus[gpu], FACT_MIG);
    if (!numbered || confined || any_mig)
        return NULL;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        if (ours[gpu] && !slurm_may_mean(report, gpu, allocation->job_gpus))
            return "CUDA_VISIBLE_DEVICES shows a GPU that this job was not given";
    return NULL;
}

const char *find_our_gpus(const struct report *report, const struct allocation *allocation,
                          bool ours[MAX_GPUS])
{
    memset(ours, 0, MAX_GPUS * sizeof *ours);
    mark_visible(report, allocation, ours);
    int count = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        count += ours[gpu];

    const char *why_none = allocation->job_id ? hold_to_job(report, allocation, ours, count) : NULL;
    if (!why_none && count == 0)
        why_none = allocation->visible && text_starts_with(allocation->visible, "MIG-")
                       ? "this is a MIG instance, whose speed depends on its neighbours and which "
                         "cannot vouch for its card; gpucheck loads only whole GPUs"
                       : "CUDA_VISIBLE_DEVICES shows no usable GPU";
    if (why_none)
        memset(ours, 0, MAX_GPUS * sizeof *ours);
    return why_none;
}

static bool given_to_a_job(const struct report *report, int gpu, struct error *reason)
{
    const struct facts *node = &report->node;
    if (node->unread[FACT_SLURM_GPUS])
        return error_set(reason,
                         "Slurm runs here and may have given it to a job (%s); run gpucheck "
                         "in a job, or set [node] ask_slurm = off",
                         node->unread[FACT_SLURM_GPUS]);
    for (int i = 0; i < facts_rows(node, FACT_SLURM_GPUS); i++) {
        const json_t *row = facts_row(node, FACT_SLURM_GPUS, i);
        const char *numbers = row_text(row, "given_away");
        if (strcmp(numbers, "some") == 0 || row_number(row, "configured") != count_shown(report))
            return error_set(reason, "busy: Slurm has given GPUs of this node to jobs, and its "
                                     "numbers do not say which");
        if (slurm_may_mean(report, gpu, numbers))
            return error_set(reason, "busy: Slurm has given it to a job");
    }
    return false;
}

static bool in_use(const struct facts *gpu, struct error *reason)
{
    bool monitored = false;
    for (int i = 0; i < facts_rows(gpu, FACT_PROCESSES); i++) {
        const json_t *process = facts_row(gpu, FACT_PROCESSES, i);
        if (!row_flag(process, "monitor"))
            return error_set(reason, "busy: in use by process %.0f (%s)",
                             row_number(process, "pid"), row_text(process, "name"));
        monitored = true;
    }
    /* Graphics jobs and other containers' processes are not in the list, but their memory shows.
     * The smallest CUDA context takes more than the first allowance, and a desktop less than the
     * second. */
    enum { IDLE_MIB = 64, DESKTOP_MIB = 2048 };
    double used_mib = facts_number(gpu, FACT_MEMORY_USED) / (1 << 20);
    bool excused = monitored || facts_number(gpu, FACT_GRAPHICS_PROCESSES) > 0;
    if (used_mib > (excused ? DESKTOP_MIB : IDLE_MIB))
        return error_set(reason, "busy: %.0f MiB of its memory is in use", used_mib);
    enum fact_state listed = facts_state(gpu, FACT_PROCESSES);
    if (listed != STATE_KNOWN && listed != STATE_UNSUPPORTED && !facts_known(gpu, FACT_MEMORY_USED))
        return error_set(reason, "there is no telling whether it is in use");
    return false;
}

bool must_not_load(const struct report *report, int gpu, struct error *reason)
{
    const struct facts *facts = &report->gpus[gpu];
    if (facts_known(&report->node, FACT_DRIVER_HUNG_IN))
        return error_set(reason, "the driver hung");
    if (!gpu_answers(facts) || !facts_known(facts, FACT_UUID))
        return error_set(reason, "it does not answer properly");
    if (facts_flag(facts, FACT_MIG))
        return error_set(
            reason,
            "MIG is on, and an instance cannot vouch for its card; turn MIG off to test it");
    if (facts_text_is(facts, FACT_COMPUTE_MODE, "prohibited"))
        return error_set(reason, "its compute mode is prohibited");
    return in_use(facts, reason) || given_to_a_job(report, gpu, reason);
}
