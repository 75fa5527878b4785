#include "slurm/actions.h"

#include "slurm/controller.h"
#include "slurm/fault.h"
#include "slurm/history.h"
#include "slurm/log.h"
#include "slurm/policy.h"
#include "slurm/recording.h"
#include "util/state_file.h"
#include "util/text.h"

#include <unistd.h>

enum { WEEK_S = 7 * 24 * 3600, MOST_RESUMES_KEPT = 100 };
enum { CLAIM_PATIENCE_S = 3, CLAIM_PAUSE_US = 200000 };

static double setting(const struct hook *hook, enum setting which)
{
    return config_number(&hook->config, NULL, which);
}

/* Hooks on one node take turns, so that none builds on a drain that another is about to undo. */
static int take_turn(const struct hook *hook)
{
    return state_file_lock(config_text(&hook->config, NULL, SET_STATE), "actions.lock",
                           setting(hook, SET_SLURM_TIMEOUT));
}

PRINTF_LIKE(2) static void announce(const struct hook *hook, const char *format, ...)
{
    char text[FINDING_SIZE];
    FORMAT_INTO(text, format);
    hook_log(hook, LOG_WARNING, "%s", text);
    struct history history = history_open(&hook->config);
    record_action(history.root, hook, text, history_now_s());
    hook_save_history(hook, &history);
}

static void forget_drain(const struct hook *hook)
{
    struct history history = history_open(&hook->config);
    json_object_del(history.root, "drain");
    hook_save_history(hook, &history);
}

/* The record comes first: a drain that has none is never resumed. */
static int drain(const struct hook *hook, const struct report *report, const char *reason,
                 bool anew, struct error *error)
{
    struct history history = history_open(&hook->config);
    if (anew)
        json_object_set_new(history.root, "drain", fault_create(reason));
    json_t *fault = json_object_get(history.root, "drain");
    json_object_set_new(fault, "reason", json_string(reason));
    fault_add(fault, report, history_now_s());
    hook_save_history(hook, &history);
    return controller_drain(hook, reason, error);
}

/* Slurm cannot count and drain in one step, so a node drains first, and then counts. */
static enum standing settle_claim(const struct hook *hook, const char *reason, struct error *error)
{
    double give_up = seconds_now() + CLAIM_PATIENCE_S;
    for (struct census census; controller_census(hook, ALL_NODES, &census, error) == 0;
         usleep(CLAIM_PAUSE_US)) {
        switch (policy_on_claim(&census, reason, setting(hook, SET_CAP), seconds_now() < give_up)) {
        case CLAIM_WAIT:
            continue;
        case CLAIM_KEEP:
            announce(hook, "drained: %s", reason);
            return NODE_OUT;
        case CLAIM_GONE:
            return census.drained ? NODE_OUT_FOR_ANOTHER : NODE_IN_SERVICE;
        case CLAIM_WITHDRAW:
            if (controller_undrain(hook, error) < 0)
                return NODE_UNKNOWN;
            forget_drain(hook);
            announce(hook, "drain taken back: other nodes filled the cap of %d at the same time",
                     policy_cap(&census, setting(hook, SET_CAP)));
            return NODE_IN_SERVICE;
        }
    }
    return NODE_UNKNOWN;
}

static enum standing respond(const struct hook *hook, const struct report *report,
                             enum response response, const struct census *census,
                             const char *reason, struct error *error)
{
    switch (response) {
    case RESPONSE_SHARED:
        announce(hook, "not drained: low speed only warns beside other jobs");
        return NODE_IN_SERVICE;
    case RESPONSE_LEAVE_ALONE:
        announce(hook,
                 "not drained: the node is down, rebooting, in maintenance or in an unknown state");
        return NODE_IN_SERVICE;
    case RESPONSE_CPU_ONLY:
        announce(hook, "not drained: Slurm has no GPU on this node");
        return NODE_IN_SERVICE;
    case RESPONSE_CAPPED:
        announce(hook, "not drained: the cap of %d for failures against a limit is reached",
                 policy_cap(census, setting(hook, SET_CAP)));
        return NODE_IN_SERVICE;
    case RESPONSE_ALREADY_OUT:
        hook_log(hook, LOG_NOTICE, "already drained: %s", census->reason);
        return reason_is_gpuchecks(census->reason) ? NODE_OUT : NODE_OUT_FOR_ANOTHER;
    default:
        break;
    }
    if (!hook->dry_run && drain(hook, report, reason, response != RESPONSE_REWORD, error) < 0)
        return NODE_UNKNOWN;
    if (!hook->dry_run && response == RESPONSE_CLAIM)
        return settle_claim(hook, reason, error);
    announce(hook, "%s: %s", hook->dry_run ? "would drain" : "drained", reason);
    return NODE_OUT;
}

static enum standing decide(const struct hook *hook, const struct report *report,
                            const struct result *failure, struct error *error)
{
    struct census census;
    int other_jobs = failure->basis == BASIS_SPEED ? controller_count_other_jobs(hook, error) : 0;
    enum reach reach = failure->basis == BASIS_HARD_FAULT ? THIS_NODE : ALL_NODES;
    if (other_jobs < 0 || controller_census(hook, reach, &census, error) < 0)
        return NODE_UNKNOWN;

    json_t *history = history_read(&hook->config, error);
    enum response response = policy_on_failure(
        &census, (struct failure_case){
                     .basis = failure->basis,
                     .our_reason = row_text(json_object_get(history, "drain"), "reason"),
                     .other_jobs = other_jobs > 0,
                     .cap_percent = setting(hook, SET_CAP),
                 });
    json_decref(history);
    char reason[REASON_SIZE];
    reason_compose(report, failure, reason);
    return respond(hook, report, response, &census, reason, error);
}

/* slurmd runs its health check as it starts, when links are still coming up. */
static bool too_early_to_tell(const struct hook *hook, const struct report *report,
                              const struct result *failure)
{
    return (hook->kind == HOOK_HEALTH || hook->kind == HOOK_NHC) &&
           failure->basis != BASIS_HARD_FAULT &&
           facts_number(&report->node, FACT_UPTIME) < setting(hook, SET_FABRIC_GRACE);
}

enum standing act_on_failure(const struct hook *hook, const struct report *report,
                             const struct result *failure)
{
    if (too_early_to_tell(hook, report, failure)) {
        announce(hook, "not drained: a limit does not count so soon after boot");
        return NODE_IN_SERVICE;
    }
    struct error error = {"there is no taking turns with this node's other hooks"};
    int turn = take_turn(hook);
    /* A hard fault drains even where the state folder is full or read-only. */
    enum standing standing = turn >= 0 || failure->basis == BASIS_HARD_FAULT
                                 ? decide(hook, report, failure, &error)
                                 : NODE_UNKNOWN;
    if (turn >= 0)
        close(turn);
    if (standing == NODE_UNKNOWN)
        announce(hook, "could not drain: %s", error.text);
    return standing;
}

/* Slurm holds a job whose prolog fails, unless the job is pending again by then. */
void act_on_job(const struct hook *hook)
{
    struct error error;
    if (hook->dry_run)
        announce(hook, "would requeue job %s", hook->job);
    else if (controller_requeue(hook, &error) == 0)
        announce(hook, "requeued job %s", hook->job);
    else
        announce(hook, "stopped job %s, which Slurm did not requeue: %s", hook->job, error.text);
}

/* Counted back from the failure, so that waiting does not end it. */
static bool keeps_failing(const struct hook *hook, const json_t *history)
{
    const json_t *resumes = json_object_get(history, "resumes_s");
    double failed_s = row_number(json_object_get(history, "drain"), "failed_s");
    int recent = 0;
    for (size_t i = 0; i < json_array_size(resumes); i++)
        recent += json_number_value(json_array_get(resumes, i)) > failed_s - WEEK_S;
    return recent >= setting(hook, SET_MOST_RESUMES);
}

/* Why the node stays out although it has passed, or NULL. */
static const char *why_kept_out(const struct hook *hook, const json_t *history)
{
    if (!config_is(&hook->config, NULL, SET_RESUME, "on"))
        return "[slurm] resume is off";
    return keeps_failing(hook, history) ? "it keeps failing" : NULL;
}

static int resume(const struct hook *hook, const char *reason, struct error *error)
{
    struct census census;
    if (controller_census(hook, THIS_NODE, &census, error) < 0)
        return -1;
    enum recovery recovery = policy_on_recovery(&census, reason);
    if (recovery == RECOVERY_LATER)
        return error_set(error,
                         "the node is down, rebooting, in maintenance or in an unknown state");
    if (recovery == RECOVERY_NOT_OURS) {
        forget_drain(hook);
        announce(hook,
                 "nothing to resume: someone else has resumed the node or changed its reason");
        return 0;
    }
    if (!hook->dry_run) {
        if (controller_undrain(hook, error) < 0)
            return -1;
        struct history history = history_open(&hook->config);
        json_object_del(history.root, "drain");
        history_append(history.root, "resumes_s", json_integer((json_int_t)history_now_s()),
                       MOST_RESUMES_KEPT);
        hook_save_history(hook, &history);
    }
    announce(hook, "%s after: %s", hook->dry_run ? "would resume" : "resumed", reason);
    return 0;
}

void act_on_recovery(const struct hook *hook, const struct report *report, double began_s)
{
    int turn = take_turn(hook);
    if (turn < 0)
        return;
    struct history history = history_open(&hook->config);
    json_t *fault = json_object_get(history.root, "drain");
    /* A pass is kept, since one that loaded the GPUs is not repeated. */
    bool passed_before = fault_stays_cleared(fault, report);
    bool passed = passed_before || fault_is_cleared_by(fault, report, began_s);
    if (passed)
        json_object_set_new(fault, "passed", json_true());
    const char *kept_out = why_kept_out(hook, history.root);
    char reason[REASON_SIZE];
    text_copy(reason, sizeof reason, row_text(fault, "reason"));
    hook_save_history(hook, &history);

    struct error error;
    if (passed && kept_out && !passed_before)
        announce(hook, "not resumed, although what failed has passed: %s", kept_out);
    else if (passed && !kept_out && resume(hook, reason, &error) < 0)
        announce(hook, "not resumed yet: %s", error.text);
    close(turn);
}
