/* gpucheck list: every check, with its level and the limits now in force. */
#include "checks/registry.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/style.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* A limit that is derived from the device is null. */
static json_t *limits_of(const struct check *check, const struct config *config)
{
    json_t *limits = json_object();
    for (enum setting setting = 0; setting < SETTING_TOTAL; setting++) {
        const struct setting_info *info = &setting_table[setting];
        double number = config_number(config, NULL, setting);
        if (check->limits && text_list_has(check->limits, ' ', info->key))
            json_object_set_new(limits, info->key,
                                info->type == SETTING_CHOICE
                                    ? json_string(config_text(config, NULL, setting))
                                : isnan(number) ? json_null()
                                                : json_real(number));
    }
    return limits;
}

static void print_check(FILE *out, const struct check *check, json_t *limits)
{
    int column = fprintf(out, "%-17s %-7s", check->name, level_name(check->level));
    fprintf(out, "%s\n", check->purpose);

    char line[1024] = "";
    const char *key;
    json_t *value;
    json_object_foreach(limits, key, value)
    {
        if (json_is_number(value))
            text_join(line, sizeof line, " ", "%s=%g", key, json_number_value(value));
        else
            text_join(line, sizeof line, " ", "%s=%s", key,
                      json_is_string(value) ? json_string_value(value) : "auto");
    }
    if (line[0])
        print_wrapped(out, fprintf(out, "%*s", column + 2, ""), column + 2, line);
}

int command_list(const struct invocation *call)
{
    struct output output;
    output_open(&output, call->options);
    json_t *all = json_array();
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        json_t *limits = limits_of(check, call->config);
        if (call->options->format == &format_text)
            print_check(output.stream, check, limits);
        json_array_append_new(all, json_pack("{ssssssso}", "name", check->name, "level",
                                             level_name(check->level), "purpose", check->purpose,
                                             "limits", limits));
    }
    if (call->options->format == &format_json)
        print_json(output.stream, json_incref(all), JSON_REAL_PRECISION(15));
    json_decref(all);
    return output_close(&output, call->error);
}
