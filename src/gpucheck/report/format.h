/* The forms in which a judged report can be written. */
#pragma once

#include "model/report.h"

#include <stdio.h>

struct format {
    const char *name;
    void (*write)(FILE *out, const struct report *report, bool colour);
};

extern const struct format format_text, format_json, format_prometheus, format_junit;

/* NULL, with the valid names in the error, if there is none. */
const struct format *format_find(const char *name, struct error *error);
