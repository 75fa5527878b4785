/* Calls the roll, then runs an all-reduce over all nodes, then rounds of pairs. */
#include "fabric/agents.h"
#include "fabric/fabric.h"
#include "model/report.h"
#include "util/command.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An agent keeps its own deadlines. This is for it to end a worker and be heard. */
#define GRACE_S 10.0

struct conductor {
    struct fabric *fabric;
    struct agents agents;
    bool *awaited; /* by task */
};

/* Nodes that reduce together: `size` of them from `members`. */
struct group {
    const int *members;
    int size;
    struct reduction *outcome;
};

static int list_nodes(struct fabric *fabric, struct error *error)
{
    const char *list = getenv("SLURM_JOB_NODELIST");
    if (!list)
        return error_set(error, "fabric runs in a Slurm job: sbatch --nodes=N jobs/fabric.sbatch");
    char *names = command_output((const char *const[]){"scontrol", "show", "hostnames", list, NULL},
                                 GRACE_S, error);
    if (!names)
        return -1;
    for (char *rest = names, *name; (name = strsep(&rest, "\n")) && name[0];) {
        struct fabric_node *node = &APPENDED(fabric->nodes, fabric->node_count);
        *node =
            (struct fabric_node){.trouble = "gpucheck gave no answer there; see srun's messages"};
        text_copy(node->name, sizeof node->name, text_clean(name));
    }
    free(names);
    return fabric->node_count >= 2 ? 0
                                   : error_set(error, "fabric needs a job of at least two nodes");
}

static void take_introductions(struct fabric *fabric, const json_t *answers)
{
    json_t *by_name = json_object();
    size_t task;
    json_t *answer;
    json_array_foreach(answers, task, answer)
        json_object_set(by_name, row_text(answer, "node"), answer);
    for (struct fabric_node *node = fabric->nodes; node < fabric->nodes + fabric->node_count;
         node++) {
        if (!(answer = json_object_get(by_name, node->name)))
            continue;
        node->task = (int)row_number(answer, "task");
        node->gpus = (int)fmin(fmax(row_number(answer, "gpus"), 0), MAX_GPUS);
        node->infiniband_gbs = row_number(answer, "infiniband_gbs");
        text_copy(node->trouble, sizeof node->trouble, row_text(answer, "trouble"));
    }
    json_decref(by_name);
}

/* Only nodes with as many GPUs as most have can be compared. */
static void choose_members(struct fabric *fabric)
{
    int nodes_with[MAX_GPUS + 1] = {0}, usual = 0;
    for (int i = 0; i < fabric->node_count; i++)
        nodes_with[fabric->nodes[i].gpus] += !fabric->nodes[i].trouble[0];
    for (int gpus = 1; gpus <= MAX_GPUS; gpus++)
        usual = nodes_with[gpus] >= nodes_with[usual] ? gpus : usual;
    for (int i = 0; i < fabric->node_count; i++) {
        struct fabric_node node = fabric->nodes[i];
        if (!node.trouble[0] && node.gpus != usual)
            snprintf(node.trouble, sizeof node.trouble, "it has %d GPU%s, and most have %d",
                     node.gpus, plural(node.gpus), usual);
        int place = node.trouble[0] ? i : fabric->members++;
        memmove(&fabric->nodes[place + 1], &fabric->nodes[place],
                (size_t)(i - place) * sizeof node);
        fabric->nodes[place] = node;
    }
}

/* Notes the first trouble in the group, and gives the slowest rate and all errors. */
static void take_answers(struct conductor *conductor, struct group group, const json_t *answers)
{
    struct reduction *outcome = group.outcome;
    outcome->gbs = HUGE_VAL;
    for (int i = 0; i < group.size; i++) {
        struct fabric_node *node = &conductor->fabric->nodes[group.members[i]];
        const json_t *answer = json_array_get(answers, (size_t)node->task);
        node->silent = json_is_null(answer);
        node->lacks_nccl |= row_flag(answer, "lacks_nccl");
        const char *trouble =
            node->silent ? "gpucheck no longer answers" : row_text(answer, "trouble");
        if (trouble[0] && (!outcome->trouble[0] || node->silent))
            snprintf(outcome->trouble, sizeof outcome->trouble, "%.200s on %.200s", trouble,
                     node->name);
        outcome->gbs = fmin(outcome->gbs, row_number(answer, "gbs"));
        outcome->errors += row_number(answer, "errors");
    }
    text_clean(outcome->trouble);
}

/* Returns the group's tasks, and marks them as awaited. */
static json_t *await_group(struct conductor *conductor, struct group group)
{
    json_t *tasks = json_array();
    for (int i = 0; i < group.size; i++) {
        const struct fabric_node *node = &conductor->fabric->nodes[group.members[i]];
        conductor->awaited[node->task] = !node->silent;
        json_array_append_new(tasks, json_integer(node->task));
    }
    return tasks;
}

static json_t *ask(struct conductor *conductor, json_t *order, double timeout_s)
{
    json_t *answers =
        agents_ask(&conductor->agents, order, conductor->awaited, timeout_s + GRACE_S);
    memset(conductor->awaited, 0, (size_t)conductor->agents.count * sizeof *conductor->awaited);
    return answers;
}

/* All groups run at once. False if the line to the agents was cut, which voids the outcomes. */
static bool reduce(struct conductor *conductor, const struct group *groups, int count,
                   double timeout_s)
{
    json_t *places = json_array();
    for (int task = 0; task < conductor->agents.count; task++)
        json_array_append_new(places, json_integer(-1));
    for (const struct group *group = groups; group < groups + count; group++) {
        json_t *tasks = await_group(conductor, *group), *task;
        size_t place;
        json_array_foreach(tasks, place, task) json_array_set_new(
            places, (size_t)json_integer_value(task), json_integer((json_int_t)place));
        json_decref(tasks);
    }
    /* An agent first ends its last worker, under the same deadline. */
    json_t *answers = ask(conductor, json_pack("{sfso}", "timeout_s", timeout_s, "places", places),
                          2 * timeout_s);

    json_t *ready = json_array();
    for (const struct group *group = groups; group < groups + count; group++) {
        take_answers(conductor, *group, answers);
        const json_t *leader =
            json_array_get(answers, (size_t)conductor->fabric->nodes[group->members[0]].task);
        if (!group->outcome->trouble[0])
            json_array_append_new(ready, json_pack("{ssso}", "id", row_text(leader, "id"), "tasks",
                                                   await_group(conductor, *group)));
    }
    json_decref(answers);
    answers = ask(conductor, json_pack("{so}", "groups", ready), 2 * timeout_s);
    for (const struct group *group = groups; group < groups + count; group++)
        if (!group->outcome->trouble[0])
            take_answers(conductor, *group, answers);
    json_decref(answers);
    return !conductor->agents.cut;
}

static void reduce_whole(struct conductor *conductor, double timeout_s)
{
    struct fabric *fabric = conductor->fabric;
    fprintf(stderr, "all-reduce over %d nodes\n", fabric->members);
    int *all = xcalloc((size_t)fabric->members, sizeof *all);
    for (int i = 0; i < fabric->members; i++)
        all[i] = i;
    /* NCCL takes longer to connect more ranks. */
    fabric->whole_ran = reduce(conductor, &(struct group){all, fabric->members, &fabric->whole}, 1,
                               timeout_s * (1 + fabric->members / 200.0));
    free(all);
}

static void reduce_pairs(struct conductor *conductor, const struct config *config, int round,
                         double timeout_s)
{
    struct fabric *fabric = conductor->fabric;
    struct pair *past = fabric_weigh_pairs(fabric, config),
                *next = xcalloc((size_t)fabric->members, sizeof *next);
    int count = pairs_plan_round(past, fabric->pair_count, fabric->members, round, next);
    fabric->pairs =
        xrealloc(fabric->pairs, (size_t)fabric->pair_count + (size_t)count, sizeof *fabric->pairs);
    struct group *groups = xcalloc((size_t)count, sizeof *groups);
    int(*members)[2] = xcalloc((size_t)count, sizeof *members);
    for (int i = 0; i < count; i++) {
        struct reduction *outcome = &fabric->pairs[fabric->pair_count + i];
        *outcome =
            (struct reduction){.a = members[i][0] = next[i].a, .b = members[i][1] = next[i].b};
        groups[i] = (struct group){members[i], 2, outcome};
    }
    if (count > 0) {
        fprintf(stderr, "round %d: %d pair%s\n", round + 1, count, plural(count));
        fabric->pair_count += reduce(conductor, groups, count, timeout_s) ? count : 0;
    }
    free(members);
    free(groups);
    free(next);
    free(past);
}

int fabric_measure(struct fabric *fabric, const struct config *config, const char *config_path,
                   struct error *error)
{
    struct conductor conductor = {.fabric = fabric};
    if (list_nodes(fabric, error) < 0 ||
        agents_start(&conductor.agents, fabric->node_count, config_path, error) < 0)
        return -1;
    double timeout_s = config_number(config, NULL, SET_LOAD_TIMEOUT);
    conductor.awaited = xcalloc((size_t)fabric->node_count, sizeof *conductor.awaited);
    memset(conductor.awaited, true, (size_t)fabric->node_count);
    json_t *answers = ask(&conductor, NULL, 2 * timeout_s);
    take_introductions(fabric, answers);
    json_decref(answers);
    choose_members(fabric);

    if (fabric->members >= 2 && !conductor.agents.cut)
        reduce_whole(&conductor, timeout_s);
    for (int round = 0; fabric->members > 2 && round < MOST_ROUNDS && !conductor.agents.cut;
         round++)
        reduce_pairs(&conductor, config, round, timeout_s);
    fabric->finished = !conductor.agents.cut;
    agents_stop(&conductor.agents);
    free(conductor.awaited);
    return 0;
}
