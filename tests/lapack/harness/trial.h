/* The case that this thread is running, and its verdict. */
#pragma once

#include <gpulapack.h>

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The first six are the link interface. */
enum way { FORTRAN, COLUMNS, ROWS, COLUMNS_WORK, ROWS_WORK, FORTRAN_64, HOST, DEVICE, WAY_TOTAL };
extern const char *const way_names[WAY_TOTAL];

/* How a case differs from a proper call on a random matrix. */
enum twist {
    PLAIN,
    /* In how the matrices are made. */
    TINY,
    HUGE,
    HALF_RANK,
    RANK_ONE,
    ALL_ONES,
    WEAK_ENDS,
    ZERO,
    GRADED,
    TINY_COLUMN,
    /* In the arguments of the call under test. */
    WITH_NAN,
    WITH_INFINITY,
    SINGULAR,
    INDEFINITE,
    BAD_PIVOT,
    BAD_OPTION,
    NEGATIVE_SIZE,
    SHORT_LD,
    SHORT_WORK,
    QUERY,
    LOWER_CASE,
    /* In the process. */
    NO_MEMORY,
    FORKED,
    TWIST_TOTAL
};

extern _Thread_local struct trial {
    const char *routine, *options;
    char precision;
    enum way way;
    enum twist twist;
    int m, n, padding;
    enum gpulapack_status status; /* that the host and device interfaces must give */
    int info;                     /* with GPULAPACK_NUMERICAL */
    bool declined;                /* the link interface must give the host's very answer */
} trial;

extern struct choices {
    const char *precisions, *ways, *routines; /* the last two are lists, or NULL for all */
    int size;
    bool first_option_only, without_gpu, quiet;
} choices;

static inline bool is_complex(void)
{
    return trial.precision == 'c' || trial.precision == 'z';
}

static inline bool is_single(void)
{
    return trial.precision == 's' || trial.precision == 'c';
}

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

/* Zeroed memory that lasts until trial_end. */
void *trial_allocate(size_t bytes);
/* Returns `holds`. */
bool expect(bool holds, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Expects an error no larger than rounding gives to numbers of this size. */
void expect_small(const char *what, double error, double size);
/* Prints the case's line. */
void trial_end(void);
int failures_so_far(void);
/* Prints the totals, and returns the exit status. */
int conclude(void);
/* Says which case a signal interrupted. */
void report_fatal_signals(void);
