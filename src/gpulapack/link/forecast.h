/* How long a call will take on the host and on the GPU. A model gives the first guess, and each
 * timed call corrects it for calls of that routine and size. */
#pragma once

#include "link/host.h"
#include "model/call.h"

enum place { ON_HOST, ON_GPU };

struct forecast {
    double modelled[2], seconds[2]; /* by place; the second is corrected */
    int bucket;
    bool wants_host_timed; /* too little is known of the host to leave it */
};

struct forecast forecast_for(struct call *call, const struct host *host);
void forecast_learn(const struct call *call, const struct forecast *forecast, enum place place,
                    double seconds);

/* Monotonic. */
double seconds_now(void);
