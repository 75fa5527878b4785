/* What sinfo and scontrol print about GPUs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define SINFO_COLUMNS "NodeList:128,NodeHost:128,NodeAddr:128,Gres:512,GresUsed:512"

struct slurm_node {
    const char *name;
    long gpus, gpus_used, shares_used;
    char used_numbers[256]; /* sinfo gives them only for GPUs that have a type */
};

/* The GPUs in a list such as "gpu:a100:2,shard:8". */
long slurm_count_gpus(const char *resources);

/* Its shards and MPS shares. */
long slurm_count_shares(const char *resources);

/* Reads a line of SINFO_COLUMNS, and cuts it up. False unless it is about `host`. */
bool slurm_parse_node(char *line, const char *host, struct slurm_node *node);

/* Appends the GPU numbers in the output of `scontrol --details show job`: for a job of several
 * nodes, those on any of them. */
void slurm_parse_job(const char *output, char *numbers, size_t size);

/* How the reason of a node that the hooks drained begins. */
#define REASON_PREFIX "gpucheck: "
bool reason_is_gpuchecks(const char *reason);
