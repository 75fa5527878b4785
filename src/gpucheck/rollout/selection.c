#include "rollout/selection.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>

struct filter {
    char *partitions;       /* with commas; like the others, NULL if it is open */
    char *reserved, *named; /* a node on each line */
};

static int read_reservation(const char *name, struct filter *filter, struct error *error)
{
    struct error cause;
    char *shown = slurm_show("reservation", name, &cause);
    if (!shown)
        return error_set(error, "Slurm has no reservation \"%.64s\" (%s)", name, cause.text);
    char *nodes = find_in_reply(shown, "Nodes");
    if (!filter->partitions)
        filter->partitions = find_in_reply(shown, "PartitionName");
    if (nodes)
        filter->reserved = slurm_show("hostnames", nodes, error);
    else
        error_set(error, "the reservation %.64s has no nodes", name);
    free(nodes);
    free(shown);
    return filter->reserved ? 0 : -1;
}

static int check_partitions(const char *partitions, const struct node_table *nodes,
                            struct error *error)
{
    char *copy = xstrdup(partitions), *rest = copy;
    int status = 0;
    for (const char *name; status == 0 && (name = strsep(&rest, ","));) {
        struct nearest nearest = {.typed = name};
        bool found = false;
        for (int i = 0; i < nodes->count && !found; i++) {
            found = strcmp(nodes->rows[i].partition, name) == 0;
            nearest_offer(&nearest, nodes->rows[i].partition);
        }
        if (!found)
            status = error_set(error, "no node is in a partition \"%.64s\"; did you mean \"%s\"?",
                               name, nearest.name);
    }
    free(copy);
    return status;
}

static int preference(const struct node_row *row)
{
    return 2 * row->partition_up + row->default_partition;
}

/* Of the rows of one node, from its first; NULL if the filter allows none of its partitions. */
static const struct node_row *best_row(const struct node_table *nodes, const struct node_row *first,
                                       const struct filter *filter)
{
    const struct node_row *best = NULL, *end = nodes->rows + nodes->count;
    for (const struct node_row *row = first; row && row < end && !strcmp(row->name, first->name);
         row++)
        if ((!filter->partitions || text_list_has(filter->partitions, ',', row->partition)) &&
            (!best || preference(row) > preference(best)))
            best = row;
    return best;
}

static int choose(struct rollout *rollout, const char *name, const struct node_row *row,
                  struct error *error)
{
    if (!node_name_is_valid(name))
        return error_set(error, "the node name \"%.200s\" will not do as the name of a file", name);
    struct target *target = rollout_add(rollout, name);
    target->chosen = true;
    text_copy(target->partition, sizeof target->partition, row ? row->partition : "");
    return 0;
}

static int choose_named(struct rollout *rollout, const struct node_table *nodes,
                        const struct filter *filter, struct error *error)
{
    for (char *rest = filter->named, *name; (name = strsep(&rest, "\n")) && name[0];) {
        const struct node_row *first = node_table_find(nodes, name);
        const struct node_row *row = best_row(nodes, first, filter);
        if (!first)
            return error_set(error, "--nodelist: no partition has a node \"%.200s\"", name);
        if (!row)
            return error_set(error, "--nodelist: %s is not in the partition %.200s", name,
                             filter->partitions);
        if (filter->reserved && !text_list_has(filter->reserved, '\n', name))
            return error_set(error, "--nodelist: %s is not in the reservation", name);
        if (choose(rollout, name, row, error) < 0)
            return -1;
    }
    return 0;
}

static int choose_reserved(struct rollout *rollout, const struct node_table *nodes,
                           const struct filter *filter, struct error *error)
{
    for (char *rest = filter->reserved, *name; (name = strsep(&rest, "\n")) && name[0];) {
        const struct node_row *row = best_row(nodes, node_table_find(nodes, name), filter);
        if ((row || !rollout->request.partitions) && choose(rollout, name, row, error) < 0)
            return -1;
    }
    return 0;
}

static int choose_partitions(struct rollout *rollout, const struct node_table *nodes,
                             const struct filter *filter, struct error *error)
{
    for (int i = 0; i < nodes->count; i++) {
        const char *name = nodes->rows[i].name;
        const struct node_row *row = best_row(nodes, node_table_find(nodes, name), filter);
        if (row && choose(rollout, name, row, error) < 0)
            return -1;
    }
    return 0;
}

static int apply(struct rollout *rollout, const struct node_table *nodes, struct filter *filter,
                 struct error *error)
{
    const struct request *request = &rollout->request;
    if (nodes->count == 0)
        return error_set(error, "sinfo lists no nodes");
    if ((filter->partitions && check_partitions(filter->partitions, nodes, error) < 0) ||
        (request->reservation && read_reservation(request->reservation, filter, error) < 0) ||
        (request->nodelist && !(filter->named = slurm_show("hostnames", request->nodelist, error))))
        return -1;
    if ((filter->named      ? choose_named
         : filter->reserved ? choose_reserved
                            : choose_partitions)(rollout, nodes, filter, error) < 0)
        return -1;
    for (int i = 0; i < rollout->count; i++)
        if (rollout->targets[i].chosen)
            return 0;
    return error_set(error, "these options leave no node to test");
}

static int mark_reruns(struct rollout *rollout, struct error *error)
{
    char *names = slurm_show("hostnames", rollout->request.rerun, error);
    int status = names ? 0 : -1;
    for (char *rest = names, *name; status == 0 && (name = strsep(&rest, "\n")) && name[0];) {
        struct target *target = rollout_find(rollout, name);
        if (target && target->chosen)
            target->again = true;
        else
            status = error_set(error, "--rerun: the other options do not choose \"%.200s\"", name);
    }
    free(names);
    return status;
}

int selection_choose(struct rollout *rollout, const struct node_table *nodes, struct error *error)
{
    const char *partitions = rollout->request.partitions;
    struct filter filter = {.partitions = partitions ? xstrdup(partitions) : NULL};
    int status = apply(rollout, nodes, &filter, error);
    if (status == 0 && rollout->request.rerun)
        status = mark_reruns(rollout, error);
    free(filter.partitions);
    free(filter.reserved);
    free(filter.named);
    return status;
}
