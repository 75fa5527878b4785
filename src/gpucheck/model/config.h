/* The site's settings, over the defaults of settings.def. */
#pragma once

#include "model/facts.h"

enum setting {
#define NUMBER(id, ...) SET_##id,
#define WHOLE NUMBER
#define CHOICE NUMBER
#define TEXT NUMBER
#include "model/settings.def"
#undef NUMBER
#undef WHOLE
#undef CHOICE
#undef TEXT
    SETTING_TOTAL
};

enum setting_type { SETTING_NUMBER, SETTING_WHOLE, SETTING_CHOICE, SETTING_TEXT };

struct setting_info {
    const char *section, *key;
    enum setting_type type;
    bool per_model;
    double number, lowest, highest; /* `number` is NaN where there is no default */
    const char *text, *choices;
    const char *meaning;
};
extern const struct setting_info setting_table[SETTING_TOTAL];

struct config_entry {
    enum setting setting;
    char model[16]; /* a model's key, a PCI device id, or "" for all */
    double number;
    char *text;
    int line;
};

/* All zero is the defaults. */
struct config {
    struct config_entry *entries;
    int entry_count;
    bool strict;
};

/* Takes `entry.text`. */
void config_add(struct config *config, struct config_entry entry);
void config_clear(struct config *config);
/* The entry made for exactly this model, or NULL. */
const struct config_entry *config_find(const struct config *config, enum setting setting,
                                       const char *model);

/* The entry for the device id, or else for the model (which may be NULL), or else for all GPUs. */
struct gpu_model;
const struct config_entry *config_in_force(const struct config *config, enum setting setting,
                                           const char *id, const struct gpu_model *model);

/* The most specific value: for the GPU's device id, its model, all GPUs, or the default.
 * `gpu` may be NULL. A number that is not set is NaN. */
double config_number(const struct config *config, const struct facts *gpu, enum setting setting);
const char *config_text(const struct config *config, const struct facts *gpu, enum setting setting);
/* Whether the site has set it, for this GPU or for all. */
bool config_stated(const struct config *config, const struct facts *gpu, enum setting setting);
bool config_is(const struct config *config, const struct facts *gpu, enum setting setting,
               const char *choice);

/* `number`, or `fallback` if it is NaN. */
double number_or(double number, double fallback);
