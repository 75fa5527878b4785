/* Whether starting CUDA would pay. */
#pragma once

#include "link/forecast.h"

#include <stdbool.h>

/* Forecasts are rough, and a wrong guess for the GPU is worse than one for the host. */
#define CLEAR_GAIN 1.25

bool start_up_pays(const struct forecast *forecast);
/* Takes note of a call that ran on the host between these times of seconds_now. */
void start_up_forgone(const struct forecast *forecast, double began, double ended);
