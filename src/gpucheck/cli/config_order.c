#include "cli/config_order.h"

#include "model/gpu_models.h"

static const struct pair {
    enum setting lower, higher;
} pairs[] = {
    {SET_RATE_FAIL, SET_RATE_WARN},
    {SET_GEMM_FAIL, SET_GEMM_WARN},
    {SET_PEER_FAIL, SET_PEER_WARN},
    {SET_COPY_FAIL, SET_COPY_WARN},
    {SET_TEMPERATURE_WARN, SET_TEMPERATURE_FAIL},
};

/* `model` is that of a section, so it may be a device id. */
static int check_pair(const struct config *config, struct pair pair, const char *model, int *line,
                      struct error *error)
{
    const struct gpu_model *family = gpu_model_with_id(model);
    const struct config_entry *lower = config_in_force(config, pair.lower, model, family);
    const struct config_entry *higher = config_in_force(config, pair.higher, model, family);
    if (!lower || !higher || lower->number <= higher->number)
        return 0;
    *line = lower->line > higher->line ? lower->line : higher->line;
    return error_set(error, "\"%s\" (%g, line %d) must not be above \"%s\" (%g, line %d)",
                     setting_table[pair.lower].key, lower->number, lower->line,
                     setting_table[pair.higher].key, higher->number, higher->line);
}

int config_check_order(const struct config *config, int *line, struct error *error)
{
    for (int i = 0; i < config->entry_count; i++) {
        const struct config_entry *entry = &config->entries[i];
        for (const struct pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++)
            if ((entry->setting == pair->lower || entry->setting == pair->higher) &&
                check_pair(config, *pair, entry->model, line, error) < 0)
                return -1;
    }
    return 0;
}
