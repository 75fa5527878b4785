/* gpucheck fleet: compares saved reports. */
#include "cli/commands.h"
#include "cli/output.h"
#include "fleet/write.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

struct extra {
    const char *path;
    void (*write)(FILE *out, const struct fleet *fleet);
};

static bool is_printed(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

int check_fleet_outputs(const struct options *options, struct error *error)
{
    const char *const paths[] = {options->html, options->csv, options->calibrate};
    int printed = 0;
    for (int i = 0; i < COUNT_OF(paths); i++) {
        if (is_printed(paths[i]))
            printed++;
        else if (paths[i] && file_check_replaceable(paths[i], error) < 0)
            return -1;
    }
    return printed > 1 ? error_set(error, "only one of --html, --csv and --calibrate can be -")
                       : printed;
}

static int write_extra(const struct extra *extra, const struct fleet *fleet, struct error *error)
{
    struct output output;
    output_open(&output, &(struct options){.output = is_printed(extra->path) ? NULL : extra->path});
    extra->write(output.stream, fleet);
    return output_close(&output, error);
}

static int write_summary(const struct invocation *call, const struct fleet *fleet)
{
    struct output output;
    output_open(&output, call->options);
    if (call->options->format == &format_json)
        fleet_write_json(output.stream, fleet);
    else
        fleet_write_text(output.stream, fleet, output.colour);
    return output_close(&output, call->error);
}

static int read_baseline(const struct invocation *call, struct fleet *baseline)
{
    char *path = xstrdup(call->options->baseline);
    struct error cause;
    int status = fleet_read(baseline, &path, 1, call->config, &cause);
    free(path);
    return status < 0 ? error_set(call->error, "--baseline: %s", cause.text) : 0;
}

int check_fleet_baseline(const struct invocation *call)
{
    struct fleet baseline = {0};
    int status = call->options->baseline ? read_baseline(call, &baseline) : 0;
    fleet_clear(&baseline);
    return status;
}

int compare_fleet(const struct invocation *call, struct fleet *fleet)
{
    const struct options *options = call->options;
    const struct extra extras[] = {{options->html, fleet_write_page},
                                   {options->csv, fleet_write_csv},
                                   {options->calibrate, fleet_write_config}};
    int printed = check_fleet_outputs(options, call->error);
    if (printed < 0)
        return -1;

    struct fleet baseline = {0};
    int status = options->baseline ? read_baseline(call, &baseline) : 0;
    if (status == 0)
        status =
            fleet_read(fleet, call->arguments, call->argument_count, call->config, call->error);
    if (status == 0)
        fleet_compare(fleet, options->baseline ? &baseline : NULL);
    fleet_clear(&baseline);
    if (status == 0 && (!printed || options->output))
        status = write_summary(call, fleet);
    for (int i = 0; status == 0 && i < COUNT_OF(extras); i++)
        if (extras[i].path)
            status = write_extra(&extras[i], fleet, call->error);
    if (status == 0)
        status = verdict_exit_code(fleet->verdict);
    return status;
}

int command_fleet(const struct invocation *call)
{
    struct fleet fleet = {0};
    int status = compare_fleet(call, &fleet);
    fleet_clear(&fleet);
    return status;
}
