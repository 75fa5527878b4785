/* Findings as one line, and the text that `sinfo -R` shows. */
#pragma once

#include "model/report.h"
#include "probe/slurm_text.h"

enum { REASON_SIZE = 200, FINDING_SIZE = 600 };

/* "GPU3 ecc: 2 uncorrectable errors since the driver loaded; reset". If that is too long, the
 * evidence is cut, not the remedy. */
void finding_describe(const struct report *report, const struct result *result, char *text,
                      size_t size);

/* The result that says most about a GPU, or THE_NODE itself. NULL if none is worse than a pass. */
const struct result *finding_for(const struct report *report, int gpu);

/* The failure that says most about the whole report, or NULL. */
const struct result *finding_to_act_on(const struct report *report);

void reason_compose(const struct report *report, const struct result *failure,
                    char reason[REASON_SIZE]);

/* Whether a node's reason is gpucheck's, for a failure that counts against the cap. */
bool reason_is_for_a_limit(const char *reason);

/* Whether `shown` is the reason that was `written`, with at most Slurm's own notes after it. */
bool reason_is_unchanged(const char *shown, const char *written);
