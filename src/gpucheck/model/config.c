#include "model/config.h"

#include "model/gpu_models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNSET NAN
#define ALL false
#define MODEL true

const struct setting_info setting_table[SETTING_TOTAL] = {
#define NUMBER(id, section, key, reach, number, lowest, highest, meaning) \
    {section, key, SETTING_NUMBER, reach, (double)(number), lowest, highest, "", NULL, meaning},
#define WHOLE(id, section, key, reach, number, lowest, highest, meaning) \
    {section, key, SETTING_WHOLE, reach, (double)(number), lowest, highest, "", NULL, meaning},
#define CHOICE(id, section, key, reach, text, choices, meaning) \
    {section, key, SETTING_CHOICE, reach, (double)UNSET, 0, 0, text, choices, meaning},
#define TEXT(id, section, key, text, meaning) \
    {section, key, SETTING_TEXT, ALL, (double)UNSET, 0, 0, text, NULL, meaning},
#include "model/settings.def"
};

void config_add(struct config *config, struct config_entry entry)
{
    APPENDED(config->entries, config->entry_count) = entry;
}

void config_clear(struct config *config)
{
    for (int i = 0; i < config->entry_count; i++)
        free(config->entries[i].text);
    free(config->entries);
    *config = (struct config){0};
}

const struct config_entry *config_find(const struct config *config, enum setting setting,
                                       const char *model)
{
    for (int i = 0; i < config->entry_count; i++)
        if (config->entries[i].setting == setting && strcmp(config->entries[i].model, model) == 0)
            return &config->entries[i];
    return NULL;
}

const struct config_entry *config_in_force(const struct config *config, enum setting setting,
                                           const char *id, const struct gpu_model *model)
{
    const struct config_entry *entry = id[0] ? config_find(config, setting, id) : NULL;
    if (!entry && model)
        entry = config_find(config, setting, model->key);
    return entry ? entry : config_find(config, setting, "");
}

static const struct config_entry *most_specific(const struct config *config,
                                                const struct facts *gpu, enum setting setting)
{
    /* Most settings are never stated, and then the GPU need not be looked at. */
    int first = 0;
    while (first < config->entry_count && config->entries[first].setting != setting)
        first++;
    if (first == config->entry_count)
        return NULL;
    return gpu ? config_in_force(config, setting, facts_text(gpu, FACT_DEVICE_ID),
                                 gpu_model_of(gpu))
               : config_find(config, setting, "");
}

double config_number(const struct config *config, const struct facts *gpu, enum setting setting)
{
    const struct config_entry *entry = most_specific(config, gpu, setting);
    return entry ? entry->number : setting_table[setting].number;
}

const char *config_text(const struct config *config, const struct facts *gpu, enum setting setting)
{
    const struct config_entry *entry = most_specific(config, gpu, setting);
    return entry ? entry->text : setting_table[setting].text;
}

bool config_stated(const struct config *config, const struct facts *gpu, enum setting setting)
{
    return most_specific(config, gpu, setting) != NULL;
}

bool config_is(const struct config *config, const struct facts *gpu, enum setting setting,
               const char *choice)
{
    return strcmp(config_text(config, gpu, setting), choice) == 0;
}

double number_or(double number, double fallback)
{
    return isnan(number) ? fallback : number;
}
