#include "cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void print_words(FILE *out, const char *words, const char *format)
{
    char *copy = xstrdup(words ? words : ""), *rest = copy;
    for (const char *word; (word = strsep(&rest, " |")) && word[0];) {
        fputs(word == copy ? "" : ", ", out);
        fprintf(out, format, word);
    }
    free(copy);
}

const char *default_of(const struct setting_info *info, char buffer[CELL_SIZE])
{
    snprintf(buffer, CELL_SIZE, "%.15g", info->number);
    return isnan(info->number) ? info->text : buffer;
}

void print_values(FILE *out, const struct setting_info *info)
{
    if (info->type == SETTING_CHOICE)
        print_words(out, info->choices, "%s");
    else if (info->type == SETTING_TEXT)
        fputs("text", out);
    else
        fprintf(out, "%.15g to %.15g%s", info->lowest, info->highest,
                info->type == SETTING_WHOLE ? ", whole" : "");
}

void print_settings(FILE *out,
                    void (*print)(FILE *out, const struct setting_info *info, bool first))
{
    for (int i = 0; i < SETTING_TOTAL; i++)
        print(out, &setting_table[i],
              i == 0 || strcmp(setting_table[i].section, setting_table[i - 1].section) != 0);
}
