/* Each returns the exit code; or -1, with the error, for a bad command line, setting or file. */
#pragma once

#include "cli/options.h"
#include "model/config.h"

struct invocation {
    const struct options *options;
    const struct config *config;
    char **arguments; /* after the command's name */
    int argument_count;
    struct error *error;
};

int command_status(const struct invocation *call);
int command_quick(const struct invocation *call);
int command_accept(const struct invocation *call);
int command_burn(const struct invocation *call);
int command_fleet_accept(const struct invocation *call);
int command_fleet_job(const struct invocation *call);
int command_selftest(const struct invocation *call);
int command_fabric(const struct invocation *call);
int command_fabric_node(const struct invocation *call);
int command_judge(const struct invocation *call);
int command_fleet(const struct invocation *call);
int command_xid(const struct invocation *call);
int command_doctor(const struct invocation *call);
int command_ack(const struct invocation *call);
int command_bundle(const struct invocation *call);
int command_slurm(const struct invocation *call);
int command_history(const struct invocation *call);
int command_list(const struct invocation *call);

/* Of --html, --csv and --calibrate. Returns 1 if one is printed, 0, or -1. */
int check_fleet_outputs(const struct options *options, struct error *error);
int check_fleet_baseline(const struct invocation *call);
/* command_fleet, which leaves `fleet` for the caller to clear. */
struct fleet;
int compare_fleet(const struct invocation *call, struct fleet *fleet);
