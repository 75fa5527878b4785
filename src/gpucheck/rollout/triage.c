#include "rollout/triage.h"

#include "rollout/roster_file.h"
#include "rollout/selection.h"
#include "util/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The name is what ties a job to its folder, so none is lost between sbatch and a note of it. */
static void name_jobs(struct rollout *rollout)
{
    uint64_t hash = 14695981039346656037U; /* FNV-1a */
    for (const char *c = rollout->folder; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 1099511628211U;
    snprintf(rollout->job_name, sizeof rollout->job_name, "gpucheck-%016llx",
             (unsigned long long)hash);
}

static void adopt_jobs(struct rollout *rollout, const struct job_table *jobs)
{
    for (const struct job_row *job = jobs->rows; job < jobs->rows + jobs->count; job++) {
        if (job->phase == JOB_ENDED || !node_name_is_valid(job->node))
            continue;
        struct target *target = rollout_add(rollout, job->node);
        if (target->job && job->phase == JOB_ENDING)
            continue;
        target->job = job->id;
        target->adopted = true;
        target->found_ending = job->phase == JOB_ENDING;
        target->stage = STAGE_QUEUED;
        target->deadline = seconds_now() + rollout->request.wait_s;
        target->detail[0] = '\0';
    }
}

static void find_way(struct rollout *rollout, struct target *target, const struct node_row *row)
{
    if (!row || !target->partition[0]) {
        target_set_outcome(target, ROSTER_NEVER_RAN, "it is in no partition that a job could use");
    } else if (row->condition != NODE_IN_SERVICE &&
               !(row->condition == NODE_DRAINED && rollout->request.drained)) {
        target_set_unavailable(target, row);
    } else if (row->gpus == 0) {
        target_set_outcome(target, ROSTER_NEVER_RAN, "Slurm knows of no GPU on it");
    } else {
        target->stage = STAGE_TO_START;
        target->direct = row->condition == NODE_DRAINED;
        target->detail[0] = '\0';
        rollout->remote |= !row->this_machine;
    }
}

static void triage_node(struct rollout *rollout, struct target *target, const struct node_row *row)
{
    target->gpus = row ? row->gpus : 0;
    if (target->adopted)
        return;
    if (target->again) {
        target->from = rollout->plan.level;
        find_way(rollout, target, row);
        return;
    }
    struct evidence evidence = rollout_weigh(rollout, target);
    target->from = evidence.level;
    if (evidence.kind == EVIDENCE_FINAL ||
        (evidence.kind == EVIDENCE_UNDETERMINED && !target->chosen))
        target_set_outcome(target, ROSTER_REPORTED, "%s", verdict_name(evidence.verdict));
    else if (target->chosen)
        find_way(rollout, target, row);
    else if (target->state == ROSTER_REPORTED || target->state == ROSTER_PENDING)
        target_set_outcome(target, ROSTER_NEVER_RAN, "%s, and the last run did not ask for it",
                           evidence.flaw.text);
}

static bool devices_are_confined(void)
{
    struct error ignored;
    char *config = slurm_show("config", NULL, &ignored);
    char *value = config ? find_in_reply(config, "ConstrainDevices") : NULL;
    bool confined = value && strcasecmp(value, "yes") == 0;
    free(value);
    free(config);
    return confined;
}

int triage_nodes(struct rollout *rollout, struct error *error)
{
    struct node_table nodes = {0};
    struct job_table jobs = {0};
    name_jobs(rollout);
    /* The queue is read before the reports, so that a job which ends in between is not repeated. */
    bool ready = rollout_read_roster(rollout, error) == 0 && slurm_list_nodes(&nodes, error) == 0 &&
                 selection_choose(rollout, &nodes, error) == 0 &&
                 slurm_list_jobs(rollout->job_name, &jobs, error) == 0;
    if (ready) {
        adopt_jobs(rollout, &jobs);
        for (int i = 0; i < rollout->count; i++)
            triage_node(rollout, &rollout->targets[i],
                        node_table_find(&nodes, rollout->targets[i].name));
        rollout->devices_confined = rollout->request.drained && devices_are_confined();
    }
    job_table_free(&jobs);
    node_table_free(&nodes);
    return ready ? 0 : -1;
}
