/* What the tables have in common, whatever their markup. */
#pragma once

#include "model/config.h"

#include <stdio.h>

enum { CELL_SIZE = 256 };

/* Prints each of `words`, which spaces or bars separate, through `format`. */
void print_words(FILE *out, const char *words, const char *format);

/* "" where there is none. */
const char *default_of(const struct setting_info *info, char buffer[CELL_SIZE]);
void print_values(FILE *out, const struct setting_info *info);

/* `first` is true for the first setting of each section. */
void print_settings(FILE *out,
                    void (*print)(FILE *out, const struct setting_info *info, bool first));
