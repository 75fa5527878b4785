#include "slurm/hook.h"

#include "report/format.h"
#include "slurm/actions.h"
#include "slurm/fault.h"
#include "slurm/log.h"
#include "slurm/measure.h"
#include "slurm/nhc_latch.h"
#include "slurm/recording.h"
#include "slurm/way_back.h"

struct visit {
    struct hook *hook;
    const struct report *report;
    const struct result *failure;
    double began_s;
    bool awaits_resume;
    char nhc_reason[REASON_SIZE]; /* "" unless NHC's line must fail */
};

static void log_findings(const struct hook *hook, const struct report *report)
{
    for (int i = 0; i < report->result_count; i++) {
        const struct result *result = &report->results[i];
        if (result->verdict <= VERDICT_PASS || result->follows)
            continue;
        char finding[FINDING_SIZE];
        finding_describe(report, result, finding, sizeof finding);
        hook_log(hook, result->verdict == VERDICT_FAIL ? LOG_ERR : LOG_WARNING, "%s: %s",
                 verdict_name(result->verdict), finding);
    }
}

static void remember(struct visit *visit)
{
    const struct hook *hook = visit->hook;
    struct history history = history_open(&hook->config);
    json_t *warnings = record_run(history.root, hook, visit->report, history_now_s());
    json_t *drain = json_object_get(history.root, "drain");
    if (drain && visit->failure)
        fault_add(drain, visit->report, history_now_s());
    visit->awaits_resume = drain != NULL;
    if (visit->nhc_reason[0])
        nhc_latch_set(history.root, visit->report, visit->nhc_reason);
    else if (hook->kind == HOOK_NHC)
        nhc_latch_clear(history.root, visit->report, visit->began_s);
    hook_save_history(hook, &history);

    for (size_t i = 0; i < json_array_size(warnings); i++)
        hook_log(hook, LOG_WARNING, "%s", json_string_value(json_array_get(warnings, i)));
    json_decref(warnings);
}

/* The job is stopped only where it cannot come back here: if the controller could not be told of a
 * hard fault, Slurm itself drains the node for the failed prolog. */
static int finish_prolog(const struct visit *visit, enum standing standing)
{
    const struct hook *hook = visit->hook;
    bool left_to_slurm = standing == NODE_UNKNOWN && visit->failure->basis == BASIS_HARD_FAULT;
    bool out = standing == NODE_OUT || standing == NODE_OUT_FOR_ANOTHER;
    /* A controller that was only busy may answer now, which spares the job the hold. */
    if ((out || left_to_slurm) && hook->job[0])
        act_on_job(hook);
    if (left_to_slurm)
        hook_log(hook, LOG_ERR, "the prolog %s, so that Slurm drains the node itself",
                 hook->dry_run ? "would fail" : "fails");
    return (out || left_to_slurm) && !hook->dry_run ? EXIT_STOP : 0;
}

/* `reason` is "" if NHC's check passes. */
static int answer_nhc(const struct hook *hook, const char *reason)
{
    if (!reason[0])
        return 0;
    hook_log(hook, LOG_ERR, "NHC's check %s: %s", hook->dry_run ? "would fail" : "fails", reason);
    if (hook->dry_run)
        return 0;
    puts(reason);
    return EXIT_STOP;
}

/* A limit must not keep out a node that NHC drained for something else, since the cap would not
 * count it. */
static int finish_nhc(struct visit *visit, enum standing standing)
{
    if (standing == NODE_OUT)
        reason_compose(visit->report, visit->failure, visit->nhc_reason);
    return answer_nhc(visit->hook, visit->nhc_reason);
}

static int act(struct visit *visit)
{
    const struct hook *hook = visit->hook;
    enum standing standing = NODE_IN_SERVICE;
    /* NHC drains for a hard fault itself. It has no cap, so a limit is not left to it. */
    if (visit->failure && !visit->nhc_reason[0])
        standing = act_on_failure(hook, visit->report, visit->failure);
    else if (!visit->failure && visit->awaits_resume && !hook->job_gpus[0])
        act_on_recovery(hook, visit->report, visit->began_s);

    if (hook->kind == HOOK_PROLOG && visit->failure)
        return finish_prolog(visit, standing);
    if (hook->kind == HOOK_NHC)
        return finish_nhc(visit, standing);
    if (hook->kind != HOOK_RETEST)
        return 0;
    format_text.write(stdout, visit->report, false);
    way_back_print(stdout, hook, visit->report);
    return verdict_exit_code(visit->report->verdict);
}

int hook_run(struct hook *hook, struct error *error)
{
    double began_s = history_now_s();
    struct report *report = hook_measure(hook, error);
    if (!report)
        return -1;
    struct visit visit = {hook, report, finding_to_act_on(report), began_s, false, ""};
    log_findings(hook, report);
    if (hook->kind == HOOK_NHC && visit.failure && visit.failure->basis == BASIS_HARD_FAULT)
        reason_compose(report, visit.failure, visit.nhc_reason);
    remember(&visit);
    if (hook->kind == HOOK_NHC && !visit.nhc_reason[0])
        nhc_latch_recall(hook, visit.nhc_reason);
    int status = act(&visit);
    report_destroy(report);
    return status;
}

int hook_repeat_to_nhc(const struct hook *hook)
{
    char reason[REASON_SIZE];
    nhc_latch_recall(hook, reason);
    return answer_nhc(hook, reason);
}
