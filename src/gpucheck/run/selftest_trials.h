/* The faults that selftest plants, and what a check must say of each. */
#pragma once

#include "device/cuda_worker.h"

struct trial {
    struct load_order order;
    const char *checks; /* separated by spaces */
    char evidence[64];  /* what the check's summary must hold, to have named the fault */
};

struct fault {
    const char *name;
    int trials;
    /* Sets up trial number `turn`. False if it does not apply to this GPU. */
    bool (*prepare)(struct trial *trial, const struct facts *gpu, int turn);
};

enum { FAULT_KINDS = 13 };
extern const struct fault faults[FAULT_KINDS];

/* The same seed gives the same trial. */
bool trial_prepare(struct trial *trial, const struct facts *gpu, int fault, int turn,
                   uint64_t seed);
