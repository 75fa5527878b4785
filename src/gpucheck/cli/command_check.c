/* The commands that end in a node's verdict. */
#include "checks/judge.h"
#include "checks/registry.h"
#include "cli/burn_options.h"
#include "cli/commands.h"
#include "cli/config_file.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/gpu_names.h"
#include "report/json_read.h"
#include "run/run.h"

#include <string.h>

/* Narrows the report's checks by --only, --skip and the site's list. --only outranks the site. */
static int narrow_checks(const struct invocation *call, struct report *report)
{
    const struct options *options = call->options;
    bool only[MAX_CHECKS] = {0}, skipped[MAX_CHECKS] = {0};
    if (checks_parse_list(options->only, only, call->error) < 0 ||
        checks_parse_list(options->skip, skipped, call->error) < 0)
        return -1;
    if (!options->only[0])
        checks_skip_for_site(report, call->config);

    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        if (only[i] && !report_has_check(report, check->name))
            return report->saved
                       ? error_set(call->error, "--only: that run did not include %s", check->name)
                       : error_set(call->error, "--only: %s needs gpucheck %s", check->name,
                                   level_name(check->level));
        if (skipped[i] || (options->only[0] && !only[i]))
            checks_skip(report, check);
    }
    return 0;
}

static int give_verdict(const struct invocation *call, struct report *report)
{
    judge_report(report, call->config);
    struct output output;
    output_open(&output, call->options);
    call->options->format->write(output.stream, report, output.colour);
    return output_close(&output, call->error) < 0 ? -1 : verdict_exit_code(report->verdict);
}

static int check_node(const struct invocation *call, enum level level, struct load_options load)
{
    struct report *report = report_create();
    checks_list_level(report, level);
    struct run_options run = {
        .gpu_list = call->options->gpus[0] ? call->options->gpus : NULL,
        .load = load,
        .progress = level >= LEVEL_ACCEPT ? progress_show : NULL,
    };
    int status = config_check_paths(call->config, call->options->config, call->error);
    if (status == 0)
        status = narrow_checks(call, report);
    if (status == 0)
        status = run_node(report, call->config, &run, call->error);
    progress_end();
    if (status == 0)
        status = give_verdict(call, report);
    report_destroy(report);
    return status;
}

int command_status(const struct invocation *call)
{
    return check_node(call, LEVEL_STATUS, (struct load_options){0});
}

int command_quick(const struct invocation *call)
{
    return check_node(call, LEVEL_QUICK, (struct load_options){0});
}

int command_accept(const struct invocation *call)
{
    return check_node(call, LEVEL_ACCEPT, (struct load_options){0});
}

int command_burn(const struct invocation *call)
{
    const struct options *options = call->options;
    struct load_options load = {0};
    if (parse_duration("--duration", options->duration ? options->duration : "10m", &load.burn_s,
                       call->error) < 0 ||
        parse_precisions(options->precisions[0] ? options->precisions : "all", &load.precisions,
                         call->error) < 0)
        return -1;
    if (!(options->given & OPTION_DRY_RUN))
        return check_node(call, LEVEL_BURN, load);
    printf("Would burn for %.0f s\n", load.burn_s);
    return 0;
}

static int narrow_gpus(const struct invocation *call, struct report *report)
{
    bool named[MAX_GPUS];
    if (!call->options->gpus[0])
        return 0;
    if (find_named_gpus(report, call->options->gpus, named, call->error) < 0)
        return -1;
    report_keep_gpus(report, named);
    return 0;
}

int command_judge(const struct invocation *call)
{
    struct report *report = report_read(call->arguments[0], call->error);
    int status = -1;
    if (report && narrow_checks(call, report) == 0 && narrow_gpus(call, report) == 0)
        status = give_verdict(call, report);
    report_destroy(report);
    return status;
}
