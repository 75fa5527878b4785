#include "cli/burn_options.h"
#include "cli/commands.h"
#include "cli/plan_options.h"
#include "cli/progress.h"
#include "rollout/briefing.h"
#include "rollout/next_steps.h"
#include "rollout/triage.h"
#include "rollout/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int read_request(const struct options *options, struct request *request, struct error *error)
{
    *request = (struct request){
        .partitions = options->partitions[0] ? options->partitions : NULL,
        .nodelist = options->nodelist[0] ? options->nodelist : NULL,
        .rerun = options->rerun[0] ? options->rerun : NULL,
        .reservation = options->reservation,
        .account = options->account,
        .drained = options->given & OPTION_DRAINED,
    };
    if (!request->partitions && !request->nodelist && !request->reservation)
        return error_set(error, "fleet-accept needs --partition, --reservation or --nodelist");
    if (request->drained && geteuid() != 0)
        return error_set(error, "--drained needs root");
    if (options->config && !realpath(options->config, request->config_path))
        return error_set(error, "--config must be a file that the nodes can read too");
    return parse_duration("--wait", options->wait ? options->wait : "1h", &request->wait_s, error);
}

static int prepare(const struct invocation *call, struct rollout *rollout, bool dry_run)
{
    struct error *error = call->error;
    if (!realpath("/proc/self/exe", rollout->program))
        return error_set(error, "cannot tell where this program is: %s", strerror(errno));
    slurm_clean_environment();
    if (read_request(call->options, &rollout->request, error) < 0 ||
        parse_plan(call->options, LEVEL_ACCEPT, &rollout->plan, error) < 0 ||
        check_fleet_baseline(call) < 0 ||
        folder_find(call->arguments[0], rollout->folder, error) < 0 ||
        (!dry_run && folder_take(rollout->folder, error) < 0) ||
        /* Before hours are spent, but after the folder that they may be in is made. */
        (!dry_run && check_fleet_outputs(call->options, error) < 0))
        return -1;
    struct plan folders;
    int found = folder_read_plan(rollout->folder, &folders, error);
    if (found < 0 || plan_continue(&rollout->plan, found ? &folders : NULL, error) < 0)
        return -1;
    return triage_nodes(rollout, error);
}

static int conclude(const struct invocation *call, const struct rollout *rollout)
{
    struct fleet fleet = {0};
    int status = compare_fleet(call, &fleet);
    if (status >= 0)
        next_steps_give(rollout, &fleet);
    fleet_clear(&fleet);
    return status;
}

int command_fleet_accept(const struct invocation *call)
{
    struct rollout rollout = {
        .config = call->config, .say = progress_say, .show_progress = progress_show_line};
    bool dry_run = call->options->given & OPTION_DRY_RUN;
    int status = prepare(call, &rollout, dry_run);
    if (status == 0)
        briefing_give(&rollout);
    if (status == 0 && !dry_run)
        status = folder_write_plan(rollout.folder, &rollout.plan, call->error);
    if (status == 0 && !dry_run)
        status = watch_rollout(&rollout, call->error);
    progress_end();
    if (status == 0 && !dry_run)
        status = conclude(call, &rollout);
    free(rollout.targets);
    return status;
}
