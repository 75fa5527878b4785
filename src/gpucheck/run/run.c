#include "run/run.h"

#include "checks/judge.h"
#include "device/cuda_worker.h"
#include "model/bus.h"
#include "model/gpu_names.h"
#include "probe/host.h"
#include "probe/kernel_log.h"
#include "probe/slurm_gpus.h"
#include "run/counters.h"
#include "run/errand.h"
#include "run/gathering.h"
#include "run/loading.h"
#include "run/ownership.h"
#include "run/programme.h"
#include "run/stuck.h"
#include "util/text.h"

#include <time.h>
#include <unistd.h>

struct run {
    struct report *report;
    const struct config *config;
    const struct run_options *options;
    struct allocation allocation;
    struct crew crew;
    struct survey survey;
    struct loading loading;
    struct errands errands;
};

static void send_errand(struct run *run, const char *doing, enum fact answer,
                        void (*work)(struct channel, const void *))
{
    errand_start(&run->errands, &run->crew, doing, answer, work, run->config,
                 SECOND_TRY_FACTOR * run->survey.timeout_s);
}

/* Waits for the survey, the loads, and the errand that brings `answer`; FACT_TOTAL means all. */
static void wait_for(struct run *run, enum fact answer)
{
    while (!run->crew.interrupted) {
        survey_advance(&run->survey);
        loading_advance(&run->loading);
        if (!errands_busy(&run->errands, answer) && !survey_busy(&run->survey) &&
            !loading_busy(&run->loading))
            return;
        const char *doing;
        int shown = run->options->progress ? loading_laggard(&run->loading, &doing) : -1;
        if (shown >= 0)
            run->options->progress(run->report, shown, doing);
        crew_wait(&run->crew);
    }
}

/* The answer is awaited here only if a GPU needs it for its name. */
static void look_up_unshown_gpus(struct run *run)
{
    struct report *report = run->report;
    bool unshown = false;
    for (int i = 0; i < facts_rows(&report->node, FACT_BUS_GPUS); i++)
        unshown |= bus_is_unshown(report, facts_row(&report->node, FACT_BUS_GPUS, i));
    if (!unshown || run->crew.interrupted || facts_known(&report->node, FACT_DRIVER_HUNG_IN) ||
        stuck_recall_look_up(&run->survey.stuck, report))
        return;
    errand_start(&run->errands, &run->crew, TASK_LOOK_UP, FACT_UNSHOWN_LOOKED_UP, unshown_worker,
                 &(struct unshown_question){report, run->config}, run->survey.timeout_s);
    if (bus_count_silent(report) > 0)
        wait_for(run, FACT_UNSHOWN_LOOKED_UP);
}

/* Marks the GPUs that may be loaded, and narrows `chosen` to them unless the user chose. */
static void choose_loads(struct run *run, bool named, bool chosen[MAX_GPUS], bool load[MAX_GPUS])
{
    struct report *report = run->report;
    if (only_cuda_can_tell(report, &run->allocation) && !run->crew.interrupted) {
        send_errand(run, "asking CUDA for its GPUs", FACT_CUDA_GPUS, cuda_list_worker);
        wait_for(run, FACT_CUDA_GPUS);
    }
    const char *why_none = find_our_gpus(report, &run->allocation, load);
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        struct facts *facts = &report->gpus[gpu];
        struct error reason;
        if (!load[gpu]) {
            /* A GPU that is lost or hung drops out of CUDA's list, and may well be ours. */
            chosen[gpu] &= named || why_none || !gpu_answers(facts);
            facts_set_text(facts, FACT_NOT_LOADED, "%s",
                           why_none ? why_none : "it is not among the GPUs that CUDA shows here");
        } else if (must_not_load(report, gpu, &reason)) {
            load[gpu] = false;
            facts_set_text(facts, FACT_NOT_LOADED, "%s", reason.text);
        }
    }
}

static void read_kernel_log(struct run *run)
{
    if (judge_needs(run->report, NEED_KERNEL_LOG))
        send_errand(run, "reading the kernel log", FACT_LOG_EVENTS, kernel_log_worker);
}

/* The checks of status then judge the state that the load has left. */
static void read_again(struct run *run, const bool loaded[MAX_GPUS])
{
    struct report *report = run->report;
    struct counters before[MAX_GPUS];
    int count = report->gpu_count;
    for (int gpu = 0; gpu < count; gpu++) {
        before[gpu] = counters_now(report, gpu);
        if (loaded[gpu])
            survey_read(&run->survey, gpu,
                        judge_needs(report, NEED_INFOROM) ? TASK_REREAD : TASK_READ);
    }
    read_kernel_log(run);
    wait_for(run, FACT_TOTAL);
    for (int gpu = 0; gpu < count; gpu++)
        if (loaded[gpu] && gpu_answers(&report->gpus[gpu]) && !run->crew.interrupted)
            counters_compare(report, gpu, before[gpu]);
}

/* What hours of burning did to the counters is worth a moment even after a signal. A second signal
 * ends that too. */
static void finish_long_load(struct run *run, const bool loaded[MAX_GPUS])
{
    bool interrupted = run->crew.interrupted;
    if (interrupted) {
        run->crew.interrupted = false;
        loading_abandon(&run->loading);
        wait_for(run, FACT_TOTAL);
    }
    if (!run->crew.interrupted)
        read_again(run, loaded);
    run->crew.interrupted |= interrupted;
}

static int measure(struct run *run, bool chosen[MAX_GPUS], struct error *error)
{
    struct report *report = run->report;
    const char *gpu_list = run->options->gpu_list;
    bool loads = judge_needs_load(report, LOAD_OPEN);
    survey_start(&run->survey, &run->crew, run->config);
    send_errand(run, "reading sysfs", FACT_BUS_GPUS, host_worker);
    read_kernel_log(run);
    if (judge_needs(report, NEED_INFINIBAND))
        send_errand(run, "reading InfiniBand ports", FACT_IB_PORTS, infiniband_worker);
    if (loads && !run->allocation.job_id && !run->options->narrow &&
        config_is(run->config, NULL, SET_ASK_SLURM, "on"))
        send_errand(run, "asking Slurm", FACT_SLURM_GPUS, slurm_gpus_worker);
    wait_for(run, FACT_SLURM_GPUS);
    wait_for(run, FACT_BUS_GPUS);
    look_up_unshown_gpus(run);
    bus_name_silent_gpus(report);

    int hidden = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        chosen[gpu] = !gpu_is_hidden(&report->gpus[gpu]);
        hidden += !chosen[gpu];
    }
    facts_set_number(&report->node, FACT_HIDDEN_GPUS, hidden);
    /* With no GPU at all, what is wrong with the node matters more than the list. */
    if (gpu_list && report->gpu_count > hidden && !run->crew.interrupted &&
        find_named_gpus(report, gpu_list, chosen, error) < 0)
        return -1;
    if (run->options->narrow)
        run->options->narrow(run->options->context, report, chosen);

    bool load[MAX_GPUS] = {0};
    if (judge_needs_load(report, LOAD_OPEN))
        choose_loads(run, gpu_list != NULL, chosen, load);
    if (run->crew.interrupted || run->options->only_chooses) {
        wait_for(run, FACT_TOTAL);
        return 0;
    }
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        if ((load[gpu] &= chosen[gpu]))
            loading_add(&run->loading, gpu);
        if (chosen[gpu])
            survey_read(&run->survey, gpu, TASK_READ);
    }
    wait_for(run, FACT_TOTAL);
    test_between_gpus(&run->crew, load, config_number(run->config, NULL, SET_LOAD_TIMEOUT));
    if (report->level >= LEVEL_ACCEPT)
        finish_long_load(run, load);
    return 0;
}

static void stamp(struct report *report)
{
    gethostname(report->host, sizeof report->host - 1);
    text_clean(report->host);
    time_t now = time(NULL);
    struct tm utc;
    strftime(report->time, sizeof report->time, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
}

int run_node(struct report *report, const struct config *config, const struct run_options *options,
             struct error *error)
{
    struct programme programme = programme_for(report, config, options->load);
    struct run run = {
        .options = options,
        .report = report,
        .config = config,
        .allocation = allocation_from_environment(),
        .loading = {.survey = &run.survey,
                    .course = options->course ? options->course : &programme.course},
    };
    stamp(report);
    crew_open(&run.crew, report);
    bool chosen[MAX_GPUS] = {0};
    int status = measure(&run, chosen, error);
    crew_stop(&run.crew);
    stuck_remember(&run.crew, config);
    crew_close(&run.crew);
    report_keep_gpus(report, chosen);
    return status;
}
