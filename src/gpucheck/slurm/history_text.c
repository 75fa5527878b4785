#include "slurm/history_text.h"

#include "slurm/growth.h"
#include "slurm/history.h"
#include "slurm/reason.h"
#include "util/text.h"

#include <math.h>
#include <time.h>

enum { TIME_SIZE = 32 };

void history_add_warnings(json_t *history, const struct config *config, double now_s)
{
    json_t *warnings = json_array(), *record;
    const char *uuid;
    json_object_foreach(history_object(history, "gpus"), uuid, record)
    {
        char text[FINDING_SIZE];
        growth_describe(record, config, now_s, text, sizeof text);
        if (text[0])
            json_array_append_new(warnings, json_pack("{ssss}", "gpu", uuid, "text", text));
    }
    json_object_set_new(history, "warnings", warnings);
}

/* The file's text is outside text. */
PRINTF_LIKE(2) static void print_line(FILE *out, const char *format, ...)
{
    char line[2 * FINDING_SIZE];
    FORMAT_INTO(line, format);
    fprintf(out, "%s\n", text_clean(line));
}

static const char *time_of(const json_t *entry, const char *key, char text[TIME_SIZE])
{
    time_t when = (time_t)fmin(fmax(row_number(entry, key), 0), 1e11);
    struct tm utc;
    strftime(text, TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&when, &utc));
    return text;
}

static void print_entries(FILE *out, const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        char when[TIME_SIZE], what[FINDING_SIZE + TIME_SIZE], notes[FACT_MAX_TEXT];
        text_copy(what, sizeof what, row_text(entry, "verdict"));
        if (row_text(entry, "text")[0])
            text_join(what, sizeof what, ": ", "%s", row_text(entry, "text"));
        text_copy(notes, sizeof notes, row_text(entry, "hook"));
        if (row_text(entry, "job")[0])
            text_join(notes, sizeof notes, " ", "of job %s", row_text(entry, "job"));
        if (row_number(entry, "count") > 1)
            text_join(notes, sizeof notes, ", ", "the last of %.0f since %s",
                      row_number(entry, "count"), time_of(entry, "first_s", when));
        print_line(out, "  %s  %s (%s)", time_of(entry, "last_s", when), what, notes);
    }
}

static void print_fault(FILE *out, const char *title, const json_t *fault)
{
    if (!fault)
        return;
    print_line(out, "%s: %s", title, row_text(fault, "reason"));
    const json_t *failures = json_object_get(fault, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        const char *slot = row_text(failure, "pci");
        print_line(out, "  %s %s at level %s on %s", row_text(failure, "check"),
                   row_flag(fault, "passed") ? "has since passed" : "must pass",
                   row_text(failure, "level"), slot[0] ? slot : "the node");
    }
}

static void print_gpu(FILE *out, const char *uuid, const json_t *record)
{
    print_line(out, "GPU%.0f (%s, %s) %s", row_number(record, "index"), row_text(record, "pci"),
               uuid, row_text(record, "name"));
    char counts[FINDING_SIZE] = "";
    const char *name;
    json_t *count;
    json_object_foreach(json_object_get(record, "counters"), name, count)
    {
        if (json_number_value(count) > 0)
            text_join(counts, sizeof counts, ", ", "%s %.0f", name, json_number_value(count));
    }
    if (counts[0])
        print_line(out, "  Counts: %s", counts);
    print_entries(out, json_object_get(record, "runs"));
}

void history_print(FILE *out, const json_t *history)
{
    const json_t *warnings = json_object_get(history, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        print_line(out, "Warning: error counts are growing on %s: %s",
                   row_text(json_array_get(warnings, i), "gpu"),
                   row_text(json_array_get(warnings, i), "text"));
    print_fault(out, "Last drain", json_object_get(history, "drain"));
    if (json_object_get(history, "drain"))
        fputs("  If it is still drained, gpucheck slurm retest gives the remedy or the way back.\n",
              out);
    print_fault(out, "NHC's check fails", json_object_get(history, "nhc"));
    if (json_object_get(history, "actions")) {
        fputs("Actions\n", out);
        print_entries(out, json_object_get(history, "actions"));
    }
    const json_t *node = json_object_get(history, "node");
    fputs(node ? "The node, apart from its GPUs\n" : "No hook has recorded a run here.\n", out);
    print_entries(out, json_object_get(node, "runs"));
    const char *uuid;
    json_t *record;
    json_object_foreach(json_object_get(history, "gpus"), uuid, record)
    {
        print_gpu(out, uuid, record);
    }
}
