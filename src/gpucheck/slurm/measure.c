#include "slurm/measure.h"

#include "checks/judge.h"
#include "checks/registry.h"
#include "run/run.h"
#include "slurm/controller.h"
#include "slurm/gres_conf.h"
#include "slurm/job_gpus.h"
#include "slurm/log.h"

#include <stdlib.h>

struct job {
    const struct hook *hook;
    struct gres_conf gres;
    const char *doubt; /* why the chosen GPUs may not be the job's */
};

/* NULL if the chosen GPUs are the job's, and no other's. */
static const char *why_not_its_own(const struct job *job)
{
    struct census census;
    struct error ignored;
    if (job->doubt || !job->gres.may_share)
        return job->doubt;
    if (controller_census(job->hook, THIS_NODE, &census, &ignored) < 0)
        return "Slurm did not say whether its GPUs are shared";
    return census.shares_in_use ? "jobs have shares of GPUs here" : NULL;
}

static void narrow_to_job(void *context, struct report *report, bool chosen[MAX_GPUS])
{
    struct job *job = context;
    job->doubt = job_gpus_resolve(report, &job->hook->config, job->hook->job_gpus,
                                  job->gres.may_skip_gpus, chosen);
    const char *why_not = report->level > LEVEL_STATUS ? why_not_its_own(job) : NULL;
    if (!why_not)
        return;
    hook_log(job->hook, LOG_NOTICE, "no GPU is loaded: %s", why_not);
    report->level = LEVEL_STATUS;
    for (int i = 0; i < check_count; i++)
        if (!check_runs_at(all_checks[i], LEVEL_STATUS))
            report_remove_check(report, all_checks[i]->name);
}

/* Slurm gives a job's GPUs to no other until its epilog ends, so what runs there was left behind.
 */
static void expect_no_processes(struct hook *hook, const struct job *job,
                                const struct report *report)
{
    bool any = false;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        any |= gpu_runs_a_job(&report->gpus[gpu]);
    if (any && !config_stated(&hook->config, NULL, SET_PROCESSES) && !why_not_its_own(job))
        config_add(&hook->config,
                   (struct config_entry){.setting = SET_PROCESSES, .text = xstrdup("none")});
}

static void list_checks(const struct hook *hook, struct report *report)
{
    bool loads =
        hook->kind == HOOK_RETEST ||
        (hook->kind == HOOK_PROLOG && config_is(&hook->config, NULL, SET_PROLOG_LEVEL, "quick"));
    checks_list_level(report, loads ? LEVEL_QUICK : LEVEL_STATUS);
    checks_skip_for_site(report, &hook->config);
}

/* Outside a job, a run asks the sinfo on PATH which GPUs it must not load. */
static int put_slurm_on_path(const struct hook *hook, struct error *error)
{
    char folder[PATH_MAX];
    if (controller_find_programs(&hook->config, folder, error) < 0)
        return -1;
    setenv("PATH", folder, 1);
    return 0;
}

struct report *hook_measure(struct hook *hook, struct error *error)
{
    struct job job = {.hook = hook};
    struct run_options options = {.context = &job};
    if (hook->job_gpus[0]) {
        job.gres = gres_conf_read();
        options.narrow = narrow_to_job;
    }
    struct report *report = report_create();
    list_checks(hook, report);
    if ((hook->kind == HOOK_RETEST && put_slurm_on_path(hook, error) < 0) ||
        run_node(report, &hook->config, &options, error) < 0) {
        report_destroy(report);
        return NULL;
    }
    if (hook->kind == HOOK_EPILOG)
        expect_no_processes(hook, &job, report);
    judge_report(report, &hook->config);
    return report;
}
