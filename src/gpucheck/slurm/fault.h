/* The record of what took a node out, and so of what must pass before it comes back. */
#pragma once

#include "model/report.h"

json_t *fault_create(const char *reason);

/* Adds the report's failures. They count from `now_s`. */
void fault_add(json_t *fault, const struct report *report, double now_s);

/* Whether a report of the whole node, begun at `began_s`, shows that the fault is gone. */
bool fault_is_cleared_by(const json_t *fault, const struct report *report, double began_s);

/* Whether a pass is on record, and the report shows the node still fit. */
bool fault_stays_cleared(const json_t *fault, const struct report *report);
