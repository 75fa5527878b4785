/* gpucheck's tables as Markdown, and its settings as an example file. */
#include "cells.h"
#include "checks/registry.h"
#include "docgen.h"
#include "model/gpu_models.h"

#include <string.h>

static void print_checks(FILE *out)
{
    fputs("| check | level | passes when | settings |\n| --- | --- | --- | --- |\n", out);
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        fprintf(out, "| `%s` | %s | %s | ", check->name, level_name(check->level), check->purpose);
        print_words(out, check->limits, "`%s`");
        fputs(" |\n", out);
    }
}

static void print_facts(FILE *out, enum fact_scope scope)
{
    fputs("| fact | type | meaning |\n| --- | --- | --- |\n", out);
    for (const struct fact_info *info = fact_table; info < fact_table + FACT_TOTAL; info++) {
        if (info->scope != scope)
            continue;
        fprintf(out, "| `%s` | %s", info->name,
                info->kind == KIND_LIST   ? "rows of "
                : info->kind == KIND_TEXT ? "text"
                : info->kind == KIND_FLAG ? "flag"
                                          : "number");
        print_words(out, info->columns, "`%s`");
        fprintf(out, " | %s |\n", info->meaning);
    }
}

static void print_node_facts(FILE *out)
{
    print_facts(out, SCOPE_NODE);
}

static void print_gpu_facts(FILE *out)
{
    print_facts(out, SCOPE_GPU);
}

static void print_models(FILE *out)
{
    fputs("| model | PCI device ids |\n| --- | --- |\n", out);
    for (int i = 0; i < gpu_model_count; i++) {
        fprintf(out, "| `%s` | ", gpu_models[i].key);
        print_words(out, gpu_models[i].device_ids, "0x%s");
        fputs(" |\n", out);
    }
}

static void print_setting_row(FILE *out, const struct setting_info *info, bool first)
{
    char buffer[CELL_SIZE];
    if (first)
        fprintf(out,
                "\n### [%s]\n\n| key | default | values | per model | meaning |\n"
                "| --- | --- | --- | --- | --- |\n",
                info->section);
    fprintf(out, "| `%s` | %s | ", info->key, default_of(info, buffer));
    print_values(out, info);
    fprintf(out, " | %s | %s |\n", info->per_model ? "yes" : "", info->meaning);
}

static void print_setting_example(FILE *out, const struct setting_info *info, bool first)
{
    char buffer[CELL_SIZE];
    const char *value = default_of(info, buffer);
    if (first)
        fprintf(out, "\n[%s]\n", info->section);
    fprintf(out, "\n# %s.\n", info->meaning);
    if (info->type != SETTING_TEXT) {
        fputs("# Values: ", out);
        print_values(out, info);
        fputs(info->per_model ? ". May be set per model.\n" : ".\n", out);
    }
    fprintf(out, "#%s =%s%s\n", info->key, value[0] ? " " : "", value);
}

static void print_setting_rows(FILE *out)
{
    print_settings(out, print_setting_row);
}

static void print_example(FILE *out)
{
    print_settings(out, print_setting_example);
}

int print_table(FILE *out, const char *name, struct error *error)
{
    static const struct {
        const char *name;
        void (*print)(FILE *out);
    } tables[] = {
        {"checks", print_checks},         {"node-facts", print_node_facts},
        {"gpu-facts", print_gpu_facts},   {"models", print_models},
        {"settings", print_setting_rows}, {"example", print_example},
        {"man-checks", print_man_checks}, {"man-settings", print_man_settings},
        {"man-models", print_man_models},
    };
    for (int i = 0; i < COUNT_OF(tables); i++) {
        if (strcmp(tables[i].name, name) == 0) {
            tables[i].print(out);
            /* In a man page, a blank line would be printed. */
            if (strncmp(name, "man-", strlen("man-")) != 0)
                fputc('\n', out);
            return 0;
        }
    }
    return error_set(error, "there is no table \"%s\"", name);
}
