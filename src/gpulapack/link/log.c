#include "link/log.h"

#include "interfaces/gpu.h"
#include "link/settings.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct tally {
    const char *name;
    long calls[2];
    double seconds[2], spared_host_seconds;
    char reason[200]; /* why the longest call on the host ran there */
    double longest_on_host;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tally tallies[ROUTINE_TOTAL * PRECISION_TOTAL];
static double overhead_s;

static void start_afresh(void)
{
    pthread_mutex_init(&lock, NULL);
    if (settings.log != LOG_NOTHING)
        memset(tallies, 0, sizeof tallies);
    overhead_s = 0;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

void log_overhead(double seconds)
{
    pthread_mutex_lock(&lock);
    overhead_s += seconds;
    pthread_mutex_unlock(&lock);
}

void log_call(const struct call *call, enum place place, const char *reason, double seconds,
              const struct forecast *forecast)
{
    if (settings.log == LOG_NOTHING)
        return;
    if (settings.log == LOG_CALLS)
        fprintf(stderr, "gpulapack: %s %lld x %lld: %s, %.3f ms: %s\n", call->name,
                (long long)(call->m ? call->m : call->n), (long long)call->n,
                place == ON_GPU ? "GPU" : "host", 1e3 * seconds, reason);
    pthread_mutex_lock(&lock);
    struct tally *tally = &tallies[call->routine * PRECISION_TOTAL + call->precision];
    tally->name = call->name;
    tally->calls[place]++;
    tally->seconds[place] += seconds;
    if (place == ON_GPU) {
        tally->spared_host_seconds += forecast->seconds[ON_HOST];
    } else if (seconds >= tally->longest_on_host) {
        tally->longest_on_host = seconds;
        snprintf(tally->reason, sizeof tally->reason, "%s", reason);
    }
    pthread_mutex_unlock(&lock);
}

/* A process that made no call of any size says nothing: gpulapack-run reaches every child. */
__attribute__((destructor)) static void print_summary(void)
{
    bool any = false;
    double spared = 0, spent = overhead_s;
    for (const struct tally *tally = tallies;
         settings.log != LOG_NOTHING && tally < tallies + COUNT_OF(tallies); tally++) {
        if (!tally->name)
            continue;
        if (!any)
            fprintf(stderr, "gpulapack: %-7s %9s %9s %9s %9s  %s\n", "routine", "on GPU", "seconds",
                    "on host", "seconds", "why the host");
        any = true;
        fprintf(stderr, "gpulapack: %-7s %9ld %9.3f %9ld %9.3f  %s\n", tally->name,
                tally->calls[ON_GPU], tally->seconds[ON_GPU], tally->calls[ON_HOST],
                tally->seconds[ON_HOST], tally->reason);
        spared += tally->spared_host_seconds;
        spent += tally->seconds[ON_GPU];
    }
    if (any && spared > 0)
        fprintf(stderr,
                "gpulapack: the %s took %.2f s, with its start, for what the host would do in "
                "about %.2f s: %s\n",
                gpu_started()->name, spent, spared,
                spent < spared ? "it helped" : "it did not help");
    else if (any)
        fprintf(stderr, "gpulapack: no call ran on a GPU%s\n",
                access("/dev/nvidiactl", F_OK) == 0 ? "" : "; this machine shows none");
}
