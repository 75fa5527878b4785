#pragma once

#include "util/base.h"

#include <stdio.h>

/* Prints the table that a marker names. Fails if there is none of that name. */
int print_table(FILE *out, const char *name, struct error *error);

/* The same tables in roff. */
void print_man_checks(FILE *out);
void print_man_settings(FILE *out);
void print_man_models(FILE *out);

/* Prints the JSON Schema `text`, with the parts that follow from gpucheck's tables made anew. */
int print_schema(FILE *out, const char *text, struct error *error);
