#pragma once

#include "model/report.h"
#include "slurm/hook.h"

#include <stdio.h>

/* Ends a retest: where the node stands in Slurm now, and the next step. Changes nothing. */
void way_back_print(FILE *out, const struct hook *hook, const struct report *report);
