#include "checks/registry.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* Beyond both of these, more than our own context and a desktop hold memory out of the test's
 * reach. */
#define MOSTLY_FREE_PERCENT 90
#define EXCUSED_BYTES 3e9
/* An acceptance is about all of the memory, and excuses only our own context. */
#define CONTEXT_BYTES 1e9
/* The test takes half of what a GPU shares with its host. */
#define SHARED_TESTED_PERCENT 45

static void describe_errors(struct inquiry *inquiry, double errors)
{
    const struct facts *gpu = inquiry->gpu;
    char where[3 * FACT_MAX_TEXT] = "", bits[FACT_MAX_TEXT] = "";
    unsigned long long mask = strtoull(facts_text(gpu, FACT_MEMORY_ERROR_BITS), NULL, 16);
    int bit_count = __builtin_popcountll(mask);
    for (int bit = 0; bit < 64 && bit_count <= 8; bit++)
        if (mask >> bit & 1)
            text_join(bits, sizeof bits, ", ", "%d", bit);

    int shown = facts_rows(gpu, FACT_MEMORY_FIRST_ERRORS);
    for (int i = 0; i < shown && errors <= 3; i++)
        text_join(where, sizeof where, ",", " at %s",
                  row_text(facts_row(gpu, FACT_MEMORY_FIRST_ERRORS, i), "address"));
    if (!where[0] && facts_known(gpu, FACT_MEMORY_ERROR_RANGE))
        text_join(where, sizeof where, "", " from %s", facts_text(gpu, FACT_MEMORY_ERROR_RANGE));
    if (bits[0])
        text_join(where, sizeof where, ",", " in bit%s %s", plural(bit_count), bits);
    else if (mask)
        text_join(where, sizeof where, ",", " in bits 0x%016llx", mask);
    if (facts_known(gpu, FACT_MEMORY_ALIAS))
        text_join(where, sizeof where, ";", " an address fault: %s",
                  facts_text(gpu, FACT_MEMORY_ALIAS));
    else if (errors > 1 && bit_count == 1 && strlen(facts_text(gpu, FACT_MEMORY_ERROR_READS)) == 1)
        text_join(where, sizeof where, ";", " bit %s is stuck at %s", bits,
                  facts_text(gpu, FACT_MEMORY_ERROR_READS));
    found(inquiry, VERDICT_FAIL, REMEDY_REPLACE, ADVICE_RETURN, "%.0f wrong word%s%s", errors,
          plural(errors), where);
}

static void judge(struct inquiry *inquiry)
{
    double errors = number_of(inquiry, FACT_MEMORY_ERRORS);
    double percent = number_of(inquiry, FACT_MEMORY_TESTED_PERCENT);
    bool shared = facts_flag(inquiry->gpu, FACT_MEMORY_SHARED);
    double needed = shared ? SHARED_TESTED_PERCENT : limit_of(inquiry, SET_MEMORY_TESTED);
    double free_percent = facts_number(inquiry->gpu, FACT_MEMORY_FREE_PERCENT);
    double held_bytes = facts_number(inquiry->gpu, FACT_MEMORY_TOTAL) * (1 - free_percent / 100);
    bool accepting = inquiry->report->level == LEVEL_ACCEPT;
    double least_free = accepting ? 100 * needed / percent : MOSTLY_FREE_PERCENT;
    double excused_bytes = accepting ? CONTEXT_BYTES : EXCUSED_BYTES;
    inquiry->result.margin = percent;

    if (errors > 0)
        describe_errors(inquiry, errors);
    else if (percent < needed)
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "only %.1f%% of free memory was tested; %g%% is needed", percent, needed);
    else if (!shared && free_percent < least_free && !(held_bytes <= excused_bytes))
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, ADVICE_ALONE,
              "only %.1f%% of memory was free to test", free_percent);
    else if (errors == 0 && percent >= needed)
        healthy(inquiry, "no errors in %.1f GB, %.1f%% of free memory (at least %g%%)",
                number_of(inquiry, FACT_MEMORY_TESTED) / 1e9, percent, needed);
}

const struct check check_memory_pattern = {
    .name = "memory-pattern",
    .level = LEVEL_QUICK,
    .load = LOAD_MEMORY,
    .purpose = "Memory returns an address pattern and its complement",
    .limits = "memory_tested_percent",
    .judge_gpu = judge,
};
