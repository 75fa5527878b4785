/* Any bytes are refused with a reason, or are a report that can be judged, written in every format
 * and read back unchanged. */
#include "../unit/made_up.h"
#include "checks/judge.h"
#include "report/json_read.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t largest, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t largest);

static const struct config defaults;

/* Changed bytes are seldom JSON, so half of the changes are to facts, which reach the checks. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t largest, unsigned seed)
{
    struct error error;
    struct report *report = pick(&seed, 2) ? report_parse((char *)data, size, &error) : NULL;
    if (!report)
        return LLVMFuzzerMutate(data, size, largest);
    if (pick(&seed, 50) == 0) {
        report_destroy(report);
        report = made_up_report(&seed);
    }
    for (int changes = pick(&seed, 8); changes >= 0; changes--)
        change_a_fact(&seed, report);
    char *text = written_as(&format_json, report);
    size = strnlen(text, largest);
    memcpy(data, text, size);
    free(text);
    report_destroy(report);
    return size;
}

static void write_every_format(const struct report *report)
{
    const struct format *formats[] = {&format_text, &format_json, &format_prometheus,
                                      &format_junit};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        char *text = written_as(formats[i], report);
        assert(text[0]);
        for (const char *c = text; *c; c++)
            assert(*c == '\n' || (*c >= ' ' && *c <= '~'));
        free(text);
    }
}

static void read_back(const struct report *report)
{
    struct error error;
    char *first = written_as(&format_json, report);
    struct report *again = report_parse(first, strlen(first), &error);
    assert(again);
    judge_report(again, &defaults);
    char *second = written_as(&format_json, again);
    assert(strcmp(first, second) == 0);
    free(first);
    free(second);
    report_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {""};
    struct report *report = report_parse((const char *)data, size, &error);
    if (!report) {
        assert(error.text[0]);
        return 0;
    }
    judge_report(report, &defaults);
    assert(report->verdict != VERDICT_SKIP);
    for (int i = 0; i < report->result_count; i++)
        assert(report->results[i].verdict <= VERDICT_PASS || report->results[i].remedy);
    write_every_format(report);
    read_back(report);
    report_destroy(report);
    return 0;
}
