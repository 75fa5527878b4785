/* The command line. */
#pragma once

#include "report/format.h"

enum option_flag {
    OPTION_FORMAT = 1 << 0,
    OPTION_OUTPUT = 1 << 1,
    OPTION_CONFIG = 1 << 2,
    OPTION_GPU = 1 << 3,
    OPTION_ONLY = 1 << 4,
    OPTION_SKIP = 1 << 5,
    OPTION_STRICT = 1 << 6,
    OPTION_HELP = 1 << 7,
    OPTION_VERSION = 1 << 8,
    OPTION_EXPLAIN = 1 << 9,
    OPTION_DURATION = 1 << 10,
    OPTION_PRECISION = 1 << 11,
    OPTION_SEED = 1 << 12,
    OPTION_DRY_RUN = 1 << 13,
    OPTION_HTML = 1 << 16,
    OPTION_CSV = 1 << 17,
    OPTION_BASELINE = 1 << 18,
    OPTION_CALIBRATE = 1 << 19,
    OPTION_PARTITION = 1 << 21,
    OPTION_RESERVATION = 1 << 22,
    OPTION_NODELIST = 1 << 23,
    OPTION_ACCOUNT = 1 << 24,
    OPTION_LEVEL = 1 << 25,
    OPTION_DRAINED = 1 << 26,
    OPTION_WAIT = 1 << 27,
    OPTION_ARCH = 1 << 28,
    OPTION_RERUN = 1 << 29,
};

enum { OPTION_LIST_SIZE = 4096 };

struct options {
    unsigned given;
    const struct format *format;
    const char *output, *config, *explain, *duration, *seed;
    const char *html, *csv, *baseline, *calibrate;
    /* An option that is given twice adds to its list. */
    char gpus[OPTION_LIST_SIZE], only[OPTION_LIST_SIZE], skip[OPTION_LIST_SIZE],
        precisions[OPTION_LIST_SIZE];
    char partitions[OPTION_LIST_SIZE], nodelist[OPTION_LIST_SIZE], rerun[OPTION_LIST_SIZE];
    const char *reservation, *account, *level, *wait;
    const char *arch;
    char **operands; /* the command, then its arguments */
    int operand_count;
};

int options_parse(struct options *options, int argc, char **argv, struct error *error);
/* The long name of the first of these options. */
const char *option_name(unsigned flags);
void options_print_help(FILE *out, unsigned flags);
