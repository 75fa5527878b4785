#include "fleet/setup.h"

#include "model/gpu_models.h"

#include <math.h>

#define NOT_A_FACT FACT_TOTAL
#define NOT_STATED SETTING_TOTAL

static const struct {
    enum fact fact;
    enum setting stated;
} items[SETUP_TOTAL] = {
    [SETUP_DRIVER] = {FACT_DRIVER_VERSION, NOT_STATED},
    [SETUP_GPU_COUNT] = {NOT_A_FACT, SET_GPUS},
    [SETUP_VBIOS] = {FACT_VBIOS, NOT_STATED},
    [SETUP_POWER_LIMIT] = {FACT_POWER_LIMIT, SET_POWER_LIMIT},
    [SETUP_SM_CLOCK] = {FACT_SM_CLOCK_SET, NOT_STATED},
    [SETUP_MEMORY_CLOCK] = {FACT_MEMORY_CLOCK_SET, NOT_STATED},
    [SETUP_ECC] = {FACT_ECC, NOT_STATED},
    [SETUP_PCIE_GENERATION] = {FACT_PCIE_GENERATION_MAX, NOT_STATED},
    [SETUP_NVLINKS] = {FACT_NVLINKS_UP, SET_NVLINKS},
};

const char *setup_name(enum setup_item item)
{
    return item == SETUP_GPU_COUNT ? "gpu_count" : fact_table[items[item].fact].name;
}

bool setup_is_number(enum setup_item item)
{
    return item == SETUP_GPU_COUNT || fact_table[items[item].fact].kind >= KIND_CODE;
}

double setup_power_limit(const struct facts *gpu)
{
    /* A Grace module moves power between its CPU and its GPU. */
    return gpu_has_trait(gpu, TRAIT_C2C) ? (double)NAN : round(facts_number(gpu, FACT_POWER_LIMIT));
}

static char *value_of(const struct facts *facts, enum fact fact)
{
    if (!facts_known(facts, fact))
        return NULL;
    if (fact_table[fact].kind == KIND_TEXT)
        return xstrdup(facts_text(facts, fact));
    if (fact_table[fact].kind == KIND_FLAG)
        return xstrdup(facts_flag(facts, fact) ? "on" : "off");
    double number = fact == FACT_POWER_LIMIT ? setup_power_limit(facts) : facts_number(facts, fact);
    return isnan(number) ? NULL : formatted("%ld", lround(number));
}

void setup_read(struct setup setup[SETUP_TOTAL], const struct report *report,
                const struct config *config, int gpu)
{
    const struct facts *facts = gpu == THE_NODE ? &report->node : &report->gpus[gpu];
    for (enum setup_item item = 0; item < SETUP_TOTAL; item++) {
        enum setting stated = items[item].stated;
        setup[item] = (struct setup){
            item == SETUP_GPU_COUNT ? NULL : value_of(facts, items[item].fact),
            stated == NOT_STATED ? (double)NAN : config_number(config, facts, stated),
        };
    }
    if (gpu == THE_NODE)
        setup[SETUP_GPU_COUNT].value =
            formatted("%d", report->gpu_count + facts_rows(facts, FACT_LEFT_OUT));
}
