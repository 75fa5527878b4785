/* gpucheck's tables as roff, for its man pages. */
#include "cells.h"
#include "checks/registry.h"
#include "docgen.h"
#include "model/gpu_models.h"

/* A plain hyphen may be typeset as a character that a shell does not take for one. */
static void print_roff(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", out);
        else
            fputc(*text, out);
    }
    fputs(after, out);
}

void print_man_checks(FILE *out)
{
    for (int i = 0; i < check_count; i++) {
        const struct check *check = all_checks[i];
        print_roff(out, ".TP\n\\fB", check->name, "\\fR");
        fprintf(out, " (%s)\n", level_name(check->level));
        print_roff(out, "\\&", check->purpose, ".\n");
    }
}

static void print_setting(FILE *out, const struct setting_info *info, bool first)
{
    char buffer[CELL_SIZE];
    const char *value = default_of(info, buffer);
    if (first)
        fprintf(out, ".SS [%s]\n", info->section);
    fprintf(out, ".TP\n.B %s\n", info->key);
    print_roff(out, "\\&", info->meaning, ".\nValues: ");
    print_values(out, info);
    fputs(".\n", out);
    if (value[0])
        print_roff(out, "Default: ", value, ".\n");
    if (info->per_model)
        fputs("May be set per model.\n", out);
}

void print_man_settings(FILE *out)
{
    print_settings(out, print_setting);
}

void print_man_models(FILE *out)
{
    for (int i = 0; i < gpu_model_count; i++) {
        print_roff(out, ".TP\n.B ", gpu_models[i].key, "\n");
        print_words(out, gpu_models[i].device_ids, "0x%s");
        fputc('\n', out);
    }
}
