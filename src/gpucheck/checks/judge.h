/* Runs the checks that a report lists over its facts. */
#pragma once

#include "checks/check.h"

/* Sets the results and the verdict. */
void judge_report(struct report *report, const struct config *config);

/* What one check says of one GPU, whether or not the report lists it. */
struct result judge_one(const struct report *report, const struct config *config, int gpu,
                        const char *check);

/* Whether a listed check has this need. */
bool judge_needs(const struct report *report, enum need need);

/* Whether a listed check needs this test. Any test needs LOAD_OPEN. */
bool judge_needs_load(const struct report *report, enum load load);

/* Whether a figure from this test should be measured again before it counts. */
bool judge_doubts_figure(const struct report *report, const struct config *config, int gpu,
                         enum load load);
