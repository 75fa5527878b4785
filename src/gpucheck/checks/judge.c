#include "checks/judge.h"

#include "checks/registry.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The check named in results about the run as a whole. */
static const char WHOLE_RUN[] = "run";

/* What kept the check's facts from being measured, or NULL if nothing is known to have. */
static const char *obstacle(const struct inquiry *inquiry, const struct check *check)
{
    const struct facts *gpu = inquiry->gpu;
    if (gpu && !gpu_answers(gpu) && !facts_known(inquiry->node, FACT_INTERRUPTED))
        return "the GPU did not answer";
    if (gpu && check->load && facts_known(gpu, FACT_NOT_LOADED))
        return facts_text(gpu, FACT_NOT_LOADED);
    if (gpu && check->load && facts_code(gpu, FACT_CUDA_ERROR, 0))
        return facts_text(gpu, FACT_CUDA_ERROR_TEXT);
    if (gpu && check->load && facts_known(gpu, FACT_STOPPED_HOT))
        return "the load was stopped, because the GPU was too hot";
    if (gpu && check->load && facts_flag(gpu, FACT_STOPPED_BLIND))
        return "the load was stopped, because the GPU's sensors went silent";
    if (gpu && check->load >= LOAD_GEMM && facts_state(gpu, FACT_CUBLAS_VERSION) == STATE_ERROR)
        return "there is no cuBLAS";
    return facts_known(inquiry->node, FACT_INTERRUPTED) ? "the run was interrupted" : NULL;
}

/* Adds what the facts that could not be read mean for the result. */
static void weigh_unread(struct inquiry *inquiry, const struct check *check)
{
    struct result *result = &inquiry->result;
    const char *absent = inquiry->unread[STATE_ABSENT], *failed = inquiry->unread[STATE_ERROR];
    const char *denied = inquiry->unread[STATE_NO_PERMISSION];
    if (result->verdict >= VERDICT_UNDETERMINED)
        return;
    if (absent[0] && obstacle(inquiry, check)) {
        result->follows = result->verdict == VERDICT_SKIP;
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, NULL, "%s", obstacle(inquiry, check));
    } else if (absent[0] || failed[0]) {
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, NULL, "%s", failed[0] ? failed : absent);
    } else if (denied[0] && inquiry->config->strict) {
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "as root", "%s", denied);
    } else if (denied[0] && inquiry->report->level == LEVEL_ACCEPT) {
        found(inquiry, VERDICT_WARN, REMEDY_RERUN, "as root, so that the acceptance has no hole",
              "%s", denied);
    }
}

static void conclude(struct inquiry *inquiry)
{
    struct result *result = &inquiry->result;
    const char *denied = inquiry->unread[STATE_NO_PERMISSION];
    if (result->verdict > VERDICT_PASS)
        return;
    if (inquiry->healthy[0]) {
        result->verdict = VERDICT_PASS;
        text_copy(result->summary, sizeof result->summary, inquiry->healthy);
        if (denied[0])
            text_join(result->summary, sizeof result->summary, " ", "(%s)", denied);
    } else {
        text_copy(result->summary, sizeof result->summary,
                  inquiry->skipped[0] ? inquiry->skipped
                  : denied[0]         ? denied
                                      : inquiry->unread[STATE_UNSUPPORTED]);
    }
}

/* Keeps `inquiry->kept`, which the caller frees. */
static void inquire(struct inquiry *inquiry, const struct report *report,
                    const struct config *config, const struct check *check, int gpu)
{
    *inquiry = (struct inquiry){
        .report = report,
        .config = config,
        .node = &report->node,
        .gpu = gpu == THE_NODE ? NULL : &report->gpus[gpu],
        .kept = inquiry->kept,
        .result = {.check = check->name, .gpu = gpu, .margin = HUGE_VAL},
    };
    (gpu == THE_NODE ? check->judge_node : check->judge_gpu)(inquiry);
    weigh_unread(inquiry, check);
    conclude(inquiry);
}

static void add_result(struct report *report, const struct result *result)
{
    APPENDED(report->results, report->result_count) = *result;
    if (result->verdict > report->verdict)
        report->verdict = result->verdict;
}

static void judge_check(struct report *report, const struct config *config,
                        const struct check *check)
{
    int first = check->judge_node ? THE_NODE : 0;
    int end = check->judge_gpu ? report->gpu_count : 0;
    struct inquiry inquiry = {0};
    for (int gpu = first; gpu < end; gpu++) {
        inquire(&inquiry, report, config, check, gpu);
        report->conservative |= inquiry.conservative;
        /* A check of both the node and the GPUs may have nothing to say of the node. */
        if (inquiry.result.summary[0])
            add_result(report, &inquiry.result);
    }
    free(inquiry.kept);
}

/* What would otherwise let a run that answered nothing pass. */
static void judge_whole_run(struct report *report)
{
    struct inquiry inquiry = {.result = {.check = WHOLE_RUN, .gpu = THE_NODE}};
    if (facts_known(&report->node, FACT_INTERRUPTED))
        found(&inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, NULL, "interrupted by %s",
              facts_text(&report->node, FACT_INTERRUPTED));
    for (int i = 0; i < report->check_count; i++)
        if (!check_find(report->checks[i]))
            found(&inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "with the gpucheck that wrote it",
                  "the report has a check that this version lacks: %s", report->checks[i]);

    bool explained = report->verdict >= VERDICT_UNDETERMINED;
    if (!explained && report->gpu_count == 0)
        found(&inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "on a node with a GPU",
              "no GPU was checked");
    else if (report->verdict == VERDICT_SKIP)
        found(&inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "with more checks",
              "none of the checks applied");
    /* Not for a check that is only newer than the report. */
    if (report->level == LEVEL_ACCEPT && facts_flag(&report->node, FACT_CHECKS_SKIPPED))
        found(&inquiry, VERDICT_WARN, REMEDY_RERUN, "with no check skipped",
              "not a whole acceptance: some checks were left out");
    double left_out = fmax(facts_rows(&report->node, FACT_LEFT_OUT),
                           facts_number(&report->node, FACT_HIDDEN_GPUS));
    if (report->level == LEVEL_ACCEPT && left_out > 0)
        found(&inquiry, VERDICT_WARN, REMEDY_RERUN, "on all of the node's GPUs at once",
              "not a whole acceptance: it left out %.0f of the node's GPUs", left_out);
    if (inquiry.result.summary[0])
        add_result(report, &inquiry.result);
}

struct result judge_one(const struct report *report, const struct config *config, int gpu,
                        const char *check)
{
    struct inquiry inquiry = {0};
    inquire(&inquiry, report, config, check_find(check), gpu);
    free(inquiry.kept);
    return inquiry.result;
}

void judge_report(struct report *report, const struct config *config)
{
    report->result_count = 0;
    report->verdict = VERDICT_SKIP;
    report->not_run[0] = '\0';
    report->conservative = false;
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        if (report_has_check(report, check->name))
            judge_check(report, config, check);
        else if (check_runs_at(check, report->level))
            text_join(report->not_run, sizeof report->not_run, ", ", "%s", check->name);
    }
    judge_whole_run(report);
}

bool judge_needs(const struct report *report, enum need need)
{
    for (int i = 0; i < check_count; i++)
        if ((all_checks[i]->needs & need) && report_has_check(report, all_checks[i]->name))
            return true;
    return false;
}

bool judge_needs_load(const struct report *report, enum load load)
{
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        if (check->load && (check->load == load || load == LOAD_OPEN) &&
            report_has_check(report, check->name))
            return true;
    }
    return false;
}

bool judge_doubts_figure(const struct report *report, const struct config *config, int gpu,
                         enum load load)
{
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        if (check->load != load || !check->judge_gpu || !report_has_check(report, check->name))
            continue;
        if (judge_one(report, config, gpu, check->name).remeasure)
            return true;
    }
    return false;
}
