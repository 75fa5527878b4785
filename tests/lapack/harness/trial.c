#include "trial.h"

#include <execinfo.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THRESHOLD = 50, MOST_BLOCKS = 512 };

const char *const way_names[WAY_TOTAL] = {"fortran",   "columns",    "rows", "columns-work",
                                          "rows-work", "fortran-64", "host", "device"};
static const char *const twist_names[TWIST_TOTAL] = {
    "random",     "tiny",       "huge",       "half rank",   "rank one",      "all ones",
    "weak ends",  "zero",       "graded",     "tiny column", "NaN",           "infinity",
    "singular",   "indefinite", "bad pivot",  "bad option",  "negative size", "short ld",
    "short work", "query",      "lower case", "no memory",   "forked"};

_Thread_local struct trial trial;
struct choices choices = {.precisions = "sdcz"};

static _Thread_local void *blocks[MOST_BLOCKS];
static _Thread_local int block_count;
static _Thread_local char complaints[400];
static _Thread_local double ratio;
/* Under the lock of stdout. */
static int cases, failures;
static double worst_ratio;

void *trial_allocate(size_t bytes)
{
    /* A tuned BLAS rounds alike only on memory that is aligned alike. */
    void *block = NULL;
    if (block_count == MOST_BLOCKS || posix_memalign(&block, 64, bytes + 1) != 0) {
        puts("Bail out! Out of memory");
        exit(2);
    }
    return blocks[block_count++] = memset(block, 0, bytes);
}

bool expect(bool holds, const char *format, ...)
{
    size_t used = strlen(complaints);
    if (holds || used + 3 > sizeof complaints)
        return holds;
    used += (size_t)sprintf(complaints + used, "; ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaints + used, sizeof complaints - used, format, arguments);
    va_end(arguments);
    return false;
}

/* LAPACK's tests divide by n, not its root, which at large n would pass nearly any float. */
void expect_small(const char *what, double error, double size)
{
    double epsilon = is_single() ? (double)FLT_EPSILON : DBL_EPSILON;
    double own = error == 0 ? 0 : error / size / epsilon / sqrt(most(trial.m, trial.n));
    expect(own < THRESHOLD, "%s has ratio %.3g", what, own);
    ratio = fmax(ratio, own);
}

static void print_case(void)
{
    printf("%c%s %s [%s] %d x %d, ld + %d, %s", trial.precision, trial.routine,
           way_names[trial.way], trial.options, trial.m, trial.n, trial.padding,
           twist_names[trial.twist]);
}

void trial_end(void)
{
    bool failed = complaints[0];
    flockfile(stdout);
    cases++;
    failures += failed;
    worst_ratio = fmax(worst_ratio, ratio);
    if (failed || !choices.quiet) {
        printf("%s %d - ", failed ? "not ok" : "ok", cases);
        print_case();
        printf(failed ? "%s\n" : "%s; ratio %.2g\n", complaints, ratio);
    }
    funlockfile(stdout);
    complaints[0] = '\0';
    ratio = 0;
    while (block_count > 0)
        free(blocks[--block_count]);
}

int failures_so_far(void)
{
    return failures;
}

int conclude(void)
{
    printf("1..%d # %d failed, worst ratio %.3g\n", cases, failures, worst_ratio);
    return failures > 0 || cases == 0;
}

/* Printing is unsafe here, but the process is lost anyway. */
static void report_signal(int number)
{
    printf("Bail out! Signal %d after %d cases, in ", number, cases);
    if (trial.routine)
        print_case();
    puts("");
    void *frames[16];
    if (number != SIGTERM)
        backtrace_symbols_fd(frames, backtrace(frames, COUNT_OF(frames)), fileno(stdout));
    raise(number);
}

void report_fatal_signals(void)
{
    const int numbers[] = {SIGTERM, SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i],
                  &(struct sigaction){.sa_handler = report_signal, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}
