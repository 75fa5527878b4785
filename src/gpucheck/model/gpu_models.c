#include "model/gpu_models.h"

#include "util/text.h"

#include <string.h>

/* From the reports in tests/recorded. */
static const struct efficiency h100_sxm = {
    .memory_read = 0.962,
    .memory_write = 0.985,
    .fp64 = 0.968,
    .fp32 = 0.928,
    .mma_fp64 = 0.978,
    .mma_tf32 = 0.554,
    .mma_fp16 = 0.524,
    .mma_bf16 = 0.553,
    .host_to_device = 0.865,
    .device_to_host = 0.872,
    .duplex = 0.79,
    .gemm = {0.795, 0.76, 0.70, 0.65, 0.685, 0.585, 0.655},
};
static const struct efficiency h200_sxm = {
    .memory_read = 0.975,
    .memory_write = 0.975,
    .fp64 = 0.968,
    .fp32 = 0.928,
    .mma_fp64 = 0.978,
    .mma_tf32 = 0.554,
    .mma_fp16 = 0.524,
    .mma_bf16 = 0.553,
    .host_to_device = 0.865,
    .device_to_host = 0.872,
    .duplex = 0.79,
    .gemm = {0.80, 0.76, 0.705, 0.65, 0.69, 0.62, 0.65},
};

/* ECC costs GDDR cards up to a quarter of their bandwidth, small cards run far below their highest
 * clock, and mma.sync gets a small share of the newest tensor cores. */
const struct efficiency conservative_efficiency = {
    .memory_read = 0.65,
    .memory_write = 0.55,
    .fp64 = 0.35,
    .fp32 = 0.35,
    .mma_fp64 = 0.15,
    .mma_tf32 = 0.12,
    .mma_fp16 = 0.12,
    .mma_bf16 = 0.12,
    .host_to_device = 0.60,
    .device_to_host = 0.60,
    .duplex = 0.50,
    .gemm = {0.30, 0.30, 0.20, 0.20, 0.20, 0.15, 0.10},
};

/* Ids are from the table of names in NVIDIA's open kernel modules; the rest from data sheets. */
// clang-format off
const struct gpu_model gpu_models[] = {
    {"v100-sxm",     "1db1 1db5 1db8",      16,  6, 0, NULL},
    {"v100-pcie",    "1db4 1db6 1df6",      16,  0, 0, NULL},
    {"t4",           "1eb8",                 8,  0, 0, NULL},
    {"a100-sxm",     "20b0 20b2 20b3",      16, 12, 0, NULL},
    {"a100-pcie",    "20f1 20b5",           16, 12, TRAIT_BRIDGE, NULL},
    {"a800-sxm",     "20bd 20f3",           16,  8, 0, NULL},
    {"a800-pcie",    "20f6 20f5",           16,  8, TRAIT_BRIDGE, NULL},
    {"a30",          "20b7",                16,  4, TRAIT_BRIDGE, NULL},
    {"a10",          "2236",                16,  0, 0, NULL},
    {"a40",          "2235",                16,  4, TRAIT_BRIDGE, NULL},
    {"l4",           "27b8",                 8,  0, 0, NULL},
    {"l40",          "26b5",                16,  0, TRAIT_WEAK_TENSOR, NULL},
    {"l40s",         "26b9",                16,  0, 0, NULL},
    {"h100-sxm",     "2330",                16, 18, 0, &h100_sxm},
    {"h100-hbm2e",   "2339",                16, 18, 0, NULL},
    {"h100-pcie",    "2331",                16, 12, TRAIT_BRIDGE, NULL},
    {"h100-nvl",     "2321",                16, 12, TRAIT_BRIDGE, NULL},
    {"h200-sxm",     "2335",                16, 18, 0, &h200_sxm},
    {"h200-nvl",     "233b",                16, 18, TRAIT_BRIDGE, NULL},
    {"h800-sxm",     "2324",                16,  8, TRAIT_WEAK_FP64, NULL},
    {"h800-pcie",    "2322 233a",           16,  8, TRAIT_BRIDGE | TRAIT_WEAK_FP64, NULL},
    {"h20",          "2329 232c",           16, 18, TRAIT_WEAK_FP64 | TRAIT_WEAK_TENSOR, NULL},
    {"gh200",        "2342 2348",            0, 18, TRAIT_C2C | TRAIT_BRIDGE, NULL},
    {"b200",         "2901",                16, 18, 0, NULL},
    {"gb200",        "2941",                 0, 18, TRAIT_C2C, NULL},
    {"b300",         "3182",                16, 18, 0, NULL},
    {"gb300",        "31c2",                 0, 18, TRAIT_C2C, NULL},
    {"rtx-pro-6000", "2bb5 2bb1 2bb4",      16,  0, 0, NULL},
    {"gb10",         "2e12",                 0,  0, TRAIT_C2C | TRAIT_WEAK_TENSOR, NULL},
};

static const struct architecture architectures[] = {
    /*     FP64 FP32 tensor FP64, TF32, FP16 */
    { 70,   64, 128,   0,    0, 1024},
    { 75,    4, 128,   0,    0, 1024},
    { 80,   64, 128, 128, 1024, 2048},
    { 86,    4, 256,   4,  512, 1024},
    { 89,    4, 256,   4,  512, 1024},
    { 90,  128, 256, 256, 2048, 4096},
    {100,  128, 256, 128, 4096, 8192},
    {103,    4, 256,   4, 4096, 8192},
    {120,    4, 256,   4,  512, 1024},
    {121,    4, 256,   4,  512, 1024},
};
// clang-format on

const int gpu_model_count = COUNT_OF(gpu_models);

const struct gpu_model *gpu_model_with_id(const char *id)
{
    for (int i = 0; strlen(id) == 4 && !strchr(id, ' ') && i < gpu_model_count; i++)
        if (strstr(gpu_models[i].device_ids, id))
            return &gpu_models[i];
    return NULL;
}

const struct gpu_model *gpu_model_of(const struct facts *gpu)
{
    /* Judging one GPU asks this thousands of times. */
    static _Thread_local char last_id[8];
    static _Thread_local const struct gpu_model *last_model;
    const char *id = facts_text(gpu, FACT_DEVICE_ID);
    if (strcmp(id, last_id) != 0) {
        text_copy(last_id, sizeof last_id, id);
        last_model = gpu_model_with_id(id);
    }
    return last_model;
}

bool gpu_has_trait(const struct facts *gpu, enum model_trait trait)
{
    const struct gpu_model *model = gpu_model_of(gpu);
    return model && (model->traits & trait);
}

bool gpu_takes_a_bridge(const struct facts *gpu)
{
    return gpu_has_trait(gpu, TRAIT_BRIDGE) && !gpu_has_trait(gpu, TRAIT_C2C);
}

bool gpu_is_calibrated(const struct facts *gpu)
{
    const struct gpu_model *model = gpu_model_of(gpu);
    return model && model->calibration;
}

bool gpu_is_on_nvswitch(const struct facts *gpu)
{
    return facts_known(gpu, FACT_FABRIC_STATE) && !gpu_takes_a_bridge(gpu);
}

const struct architecture *architecture_of(int compute_capability)
{
    for (int i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i].compute_capability == compute_capability)
            return &architectures[i];
    return NULL;
}
