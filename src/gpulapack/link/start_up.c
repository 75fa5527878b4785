#include "link/start_up.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

/* Loading the libraries, starting CUDA, and loading the first kernels. */
#define START_UP_S 0.5
/* A first forecast may be a tenth of the host's time. Far beyond that, the process was stalled. */
#define MOST_TIMES_FORECAST 20

/* What the GPU would have saved so far, had it been started. */
static _Atomic double forgone_s;
static _Atomic double counted_until;

/* A child pays for a start of its own. */
static void forget(void)
{
    forgone_s = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget);
}

/* A program that has lost the cost of the start twice over will probably go on losing. */
bool start_up_pays(const struct forecast *forecast)
{
    double gain = forecast->seconds[ON_HOST] - forecast->seconds[ON_GPU];
    return gain > START_UP_S || forgone_s + gain > 2 * START_UP_S;
}

void start_up_forgone(const struct forecast *forecast, double began, double ended)
{
    /* The GPU takes one call at a time, so what threads spend side by side counts once. */
    double seconds = fmin(ended - fmax(began, atomic_exchange(&counted_until, ended)),
                          MOST_TIMES_FORECAST * forecast->seconds[ON_HOST]);
    if (seconds > CLEAR_GAIN * forecast->seconds[ON_GPU])
        forgone_s = forgone_s + seconds - forecast->seconds[ON_GPU];
}
