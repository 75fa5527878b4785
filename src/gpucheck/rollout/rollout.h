/* One run of fleet-accept: its nodes, and how far each has come. */
#pragma once

#include "fleet/roster.h"
#include "rollout/evidence.h"
#include "rollout/folder.h"
#include "rollout/slurm_client.h"

#include <sys/types.h>

enum stage {
    STAGE_SETTLED,
    STAGE_TO_START,
    STAGE_QUEUED,
    STAGE_RUNNING,
    STAGE_ENDING,  /* its processes are being cleared away */
    STAGE_AWAITED, /* its job succeeded, but NFS does not show the report yet */
    STAGE_TOTAL
};

struct target {
    char name[NODE_NAME_SIZE], partition[NODE_NAME_SIZE];
    int gpus;
    bool chosen; /* by this run's options; the others are of earlier runs */
    bool again;  /* whatever it has reported */
    enum level from;

    enum stage stage;
    double deadline; /* of this stage */
    int job;
    bool adopted, found_ending; /* the job is an earlier run's, and was already over */
    bool direct;                /* drained, so tested by srun without a job */
    pid_t srun;
    int lifeline; /* srun's standard input; closing it ends the test */

    /* The outcome once it is settled. Before that: what it will be if it is being stopped, or
     * else why it waits. */
    bool stopping;
    enum roster_state state;
    char detail[640];
};

struct request {
    const char *partitions, *reservation, *nodelist, *rerun, *account; /* or NULL */
    char config_path[PATH_MAX];                                        /* or empty */
    bool drained;
    double wait_s;
};

struct rollout {
    struct request request;
    struct plan plan;
    const struct config *config;
    char folder[PATH_MAX], program[PATH_MAX], job_name[32];
    bool remote;            /* some node to be tested is another machine */
    bool devices_confined;  /* by cgroups, so that a step without a job can open no GPU */
    struct target *targets; /* in the order of their names */
    int count;
    bool roster_stale;
    /* A line that stays, and one that the next replaces. */
    void (*say)(const char *line);
    void (*show_progress)(const char *line);
};

/* Returns NULL if there is none. */
struct target *rollout_find(const struct rollout *rollout, const char *name);
/* Finds or adds it, which moves `targets`. */
struct target *rollout_add(struct rollout *rollout, const char *name);

struct evidence rollout_weigh(const struct rollout *rollout, const struct target *target);
void rollout_say(const struct rollout *rollout, const char *format, ...) PRINTF_LIKE(2);
void rollout_say_outcome(const struct rollout *rollout, const struct target *target);

void target_set_outcome(struct target *target, enum roster_state state, const char *format, ...)
    PRINTF_LIKE(3);
/* As down or drained, with Slurm's reason. */
void target_set_unavailable(struct target *target, const struct node_row *row);
