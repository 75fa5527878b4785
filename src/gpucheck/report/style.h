/* What the outputs share. */
#pragma once

#include "model/verdict.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Prints the verdict's name, padded to `width`. */
void print_verdict(FILE *out, enum verdict verdict, int width, bool colour);

/* Prints `text` and a newline from column `at`, broken at spaces, later lines from `indent`. */
void print_wrapped(FILE *out, int at, int indent, const char *text);

enum { REMEDY_SIZE = 512 };
/* "reset: ADVICE". `advice` may be NULL. */
void remedy_words(char line[REMEDY_SIZE], enum remedy remedy, const char *advice);
/* The same after "Remedy: ", from column `indent`. */
void print_remedy(FILE *out, int indent, enum remedy remedy, const char *advice);

/* As XML or HTML text, or the inside of an attribute's double quotes. */
void print_escaped(FILE *out, const char *text);

/* Indented, with Jansson's `flags` besides. Takes the reference to `root`. */
void print_json(FILE *out, json_t *root, size_t flags);

/* OK, WARNING, CRITICAL or UNKNOWN. */
const char *nagios_state(enum verdict verdict);
