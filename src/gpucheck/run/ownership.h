/* Which GPUs are ours to load. Pure functions of the facts and the environment. */
#pragma once

#include "model/report.h"

/* The variables' values; NULL where one is not set. */
struct allocation {
    const char *job_id;       /* SLURM_JOB_ID */
    const char *job_gpus;     /* SLURM_STEP_GPUS or SLURM_JOB_GPUS: Slurm's numbers, node-wide */
    const char *gpus_on_node; /* SLURM_GPUS_ON_NODE */
    const char *share;        /* SLURM_SHARDS_ON_NODE or CUDA_MPS_ACTIVE_THREAD_PERCENTAGE */
    const char *visible;      /* CUDA_VISIBLE_DEVICES */
    const char *order;        /* CUDA_DEVICE_ORDER */
};

struct allocation allocation_from_environment(void);

/* The GPUs that this process may open. */
int count_shown(const struct report *report);

/* The GPU's place among those shown, in the order of FACT_PCI or FACT_MINOR. */
int rank_by(const struct report *report, int gpu, enum fact fact);

/* True where CUDA's numbers cannot be worked out from NVML's, so the fact cuda_gpus is needed. */
bool only_cuda_can_tell(const struct report *report, const struct allocation *allocation);

/* Marks the GPUs that are ours. Returns NULL, or why none is. */
const char *find_our_gpus(const struct report *report, const struct allocation *allocation,
                          bool ours[MAX_GPUS]);

/* True, with the reason, if a GPU of ours must be left alone all the same. */
bool must_not_load(const struct report *report, int gpu, struct error *reason);
