/* What is known of each GPU model and architecture, beyond what a card says of itself. */
#pragma once

#include "model/facts.h"
#include "model/load.h"

enum model_trait {
    TRAIT_BRIDGE = 1,      /* NVLink needs an optional bridge, so no links at all is healthy */
    TRAIT_C2C = 2,         /* attached to a Grace CPU, so its PCIe figures mean nothing */
    TRAIT_WEAK_FP64 = 4,   /* FP64 is cut far below its architecture's rate */
    TRAIT_WEAK_TENSOR = 8, /* and so are the tensor cores */
};

/* The share of the physical peak that a healthy card reaches in gpucheck's own tests. */
struct efficiency {
    double memory_read, memory_write;
    double fp64, fp32;
    double mma_fp64, mma_tf32, mma_fp16, mma_bf16;
    double host_to_device, device_to_host, duplex;
    double gemm[PRECISION_TOTAL];
};

struct gpu_model {
    const char *key;        /* names it in the configuration */
    const char *device_ids; /* PCI ids, since one model's name can be part of another's */
    int pcie_width;         /* the narrowest link that it is sold for */
    int nvlinks;
    unsigned traits;
    const struct efficiency *calibration; /* NULL unless there is a recording */
};

extern const struct gpu_model gpu_models[];
extern const int gpu_model_count;

/* For a model with no calibration: shares that any healthy card reaches. */
extern const struct efficiency conservative_efficiency;

/* NULL for an unknown model. */
const struct gpu_model *gpu_model_with_id(const char *id);
const struct gpu_model *gpu_model_of(const struct facts *gpu);
bool gpu_has_trait(const struct facts *gpu, enum model_trait trait);
bool gpu_takes_a_bridge(const struct facts *gpu);

/* Only then are its limits tight. */
bool gpu_is_calibrated(const struct facts *gpu);
/* Then every link goes to a switch, whichever other GPUs a virtual machine was given. */
bool gpu_is_on_nvswitch(const struct facts *gpu);

/* Dense operations per SM per clock; a multiply-add counts as two. */
struct architecture {
    int compute_capability;
    double fp64, fp32, mma_fp64, mma_tf32, mma_fp16;
};

/* NULL for an unknown architecture. */
const struct architecture *architecture_of(int compute_capability);
