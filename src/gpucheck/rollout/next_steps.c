#include "rollout/next_steps.h"

#include "probe/slurm_text.h"

#include <stdlib.h>

/* One word, as Slurm takes it. */
static char *slurm_list(const struct hosts *hosts)
{
    char *text = hosts_text(hosts), *to = text;
    for (const char *from = text; *from; from++)
        if (*from != ' ')
            *to++ = *from;
    *to = '\0';
    return text;
}

/* The worst of each target's reports; a skip where it has none. */
static enum verdict *verdicts_of(const struct rollout *rollout, const struct fleet *fleet)
{
    enum verdict *verdicts = xcalloc((size_t)rollout->count, sizeof *verdicts);
    for (int i = 0; i < fleet->node_count; i++) {
        const struct target *target = rollout_find(rollout, fleet->nodes[i]->host);
        if (target && fleet->nodes[i]->verdict > verdicts[target - rollout->targets])
            verdicts[target - rollout->targets] = fleet->nodes[i]->verdict;
    }
    return verdicts;
}

/* Such a finding is against no one node, so all may pass in spite of it. */
static bool baseline_objects(const struct fleet *fleet)
{
    for (int i = 0; i < fleet->shift_count; i++)
        if (fleet->shifts[i].significant && fleet->shifts[i].worse_by > 0)
            return true;
    return fleet->has_baseline && fleet->shift_count == 0;
}

static void say_of(const struct rollout *rollout, const char *before, const struct hosts *hosts,
                   const char *after)
{
    char *list = slurm_list(hosts);
    if (hosts->count > 0)
        rollout_say(rollout, "%s%s%s", before, list, after);
    free(list);
}

/* By reason, since only the admin knows which of them the test has answered. */
static void offer_release(const struct rollout *rollout, const struct tally *drained)
{
    for (int i = 0; i < drained->row_count; i++) {
        rollout_say(rollout, "To release the %d that passed and %s drained for \"%s\":",
                    drained->rows[i].count, drained->rows[i].count == 1 ? "is" : "are",
                    drained->rows[i].key);
        say_of(rollout, "  scontrol update nodename='", &drained->rows[i].hosts, "' state=resume");
    }
}

void next_steps_give(const struct rollout *rollout, const struct fleet *fleet)
{
    /* Without Slurm's answer, the steps that depend on a node's state are left out. */
    struct node_table nodes = {0};
    struct error ignored;
    slurm_list_nodes(&nodes, &ignored);

    enum verdict *verdicts = verdicts_of(rollout, fleet);
    struct hosts passed = {0}, doubted = {0}, exposed = {0};
    struct tally drained = {0};
    for (int i = 0; i < rollout->count; i++) {
        const struct target *target = &rollout->targets[i];
        const struct node_row *row = node_table_find(&nodes, target->name);
        if (verdicts[i] == VERDICT_FAIL && row && row->condition == NODE_IN_SERVICE)
            hosts_add(&exposed, target->name);
        if (target->state != ROSTER_REPORTED)
            continue;
        if (target->chosen && (verdicts[i] == VERDICT_WARN || verdicts[i] == VERDICT_FAIL))
            hosts_add(&doubted, target->name);
        if (verdicts[i] != VERDICT_PASS)
            continue;
        hosts_add(&passed, target->name);
        /* A hook may have found its fault after the report was written. */
        if (row && row->condition == NODE_DRAINED && !reason_is_gpuchecks(row->reason))
            tally_add(&drained, row->reason, target->name);
    }
    say_of(rollout, "Passed: ", &passed, "");
    if (!baseline_objects(fleet))
        offer_release(rollout, &drained);
    if (exposed.count > 0)
        rollout_say(rollout, "To keep jobs off what failed and is still in service:");
    say_of(rollout, "  scontrol update nodename='", &exposed,
           "' state=drain reason='failed acceptance'");
    say_of(rollout, "To test again, after any remedy, run this command with --rerun '", &doubted,
           "'");
    free(passed.names);
    free(doubted.names);
    free(exposed.names);
    tally_clear(&drained);
    free(verdicts);
    node_table_free(&nodes);
}
