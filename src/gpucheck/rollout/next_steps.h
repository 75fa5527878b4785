#pragma once

#include "fleet/fleet.h"
#include "rollout/rollout.h"

/* After the summary: says which nodes passed, and gives the commands that release those, keep jobs
 * off the failed ones, and test the rest again. It runs none of them. */
void next_steps_give(const struct rollout *rollout, const struct fleet *fleet);
