#include "report/log_report.h"

#include "probe/log_prefix.h"
#include "report/style.h"
#include "util/pci.h"
#include "util/text.h"

#include <jansson.h>

enum { MOST_SHOWN = 24, INDENT = 8 };

enum verdict log_report_verdict(const struct log_scan *scan)
{
    return scan->unknown_form ? VERDICT_UNDETERMINED : log_tally_verdict(scan->tally);
}

/* The time as the log spells it; "" if it has none. */
static const char *time_of(const struct log_quote *quote, char time[LOG_QUOTE_SIZE])
{
    struct log_prefix prefix = log_prefix_read(quote->line);
    int length = (int)(prefix.time_end - prefix.time);
    if (prefix.clock == CLOCK_MICROSECONDS && length > 6)
        snprintf(time, LOG_QUOTE_SIZE, "%.*s.%.6s", length - 6, prefix.time, prefix.time_end - 6);
    else
        snprintf(time, LOG_QUOTE_SIZE, "%.*s", length, prefix.time);
    return text_trim(time);
}

static void print_title(FILE *out, struct event_type type, const char *pci, bool colour)
{
    enum verdict verdict = event_rule(type)->verdict;
    char title[EVENT_TITLE_SIZE];
    fputs("  ", out);
    if (verdict == VERDICT_PASS)
        fputs(event_verdict_name(verdict), out);
    else
        print_verdict(out, verdict, 0, colour);
    fprintf(out, "  %s%s%s\n", pci, pci[0] ? "  " : "", event_title(type, title));
}

static void print_rule_remedy(FILE *out, const struct event_rule *rule)
{
    if (rule->remedy != REMEDY_NONE)
        print_remedy(out, INDENT, rule->remedy, rule->advice);
}

static void print_entry(FILE *out, const struct log_entry *entry, bool colour)
{
    char pci[PCI_ADDRESS_SIZE], first_buffer[LOG_QUOTE_SIZE], last_buffer[LOG_QUOTE_SIZE];
    const char *first = time_of(&entry->first, first_buffer);
    const char *last = time_of(&entry->last, last_buffer);
    pci_format(entry->pci, pci);
    print_title(out, entry->type, pci, colour);
    fprintf(out, "%*s%lld line%s", INDENT, "", entry->count, plural((double)entry->count));
    if (first[0] && last[0] && entry->count > 1)
        fprintf(out, ", from %s to %s", first, last);
    else if (first[0])
        fprintf(out, ", at %s", first);
    fprintf(out, "\n%*s%s\n", INDENT, "", log_quote_message(&entry->first));
    print_rule_remedy(out, event_rule(entry->type));
}

/* Of the gravest entries, the first with the most drastic remedy. */
static const struct log_entry *most_telling(const struct log_tally *tally)
{
    const struct log_entry *best = tally->entries;
    for (const struct log_entry *entry = best; entry < tally->entries + tally->count; entry++)
        if (entry->verdict > best->verdict ||
            (entry->verdict == best->verdict && entry->type.kind != EVENT_OVERFLOW &&
             event_rule(entry->type)->remedy > event_rule(best->type)->remedy))
            best = entry;
    return best;
}

static void print_headline(FILE *out, const struct log_scan *scan)
{
    enum verdict verdict = log_report_verdict(scan);
    fprintf(out, "GPUCHECK %s - ", nagios_state(verdict));
    if (scan->unknown_form) {
        fputs("the log's lines are not as dmesg, journalctl or syslog writes them; rerun on the "
              "output of dmesg or journalctl -k --all\n",
              out);
    } else if (verdict == VERDICT_PASS) {
        fputs(scan->bytes == 0          ? "the log is empty\n"
              : scan->tally->count == 0 ? "no GPU events in the log\n"
                                        : "only harmless GPU events in the log\n",
              out);
    } else {
        const struct log_entry *worst = most_telling(scan->tally);
        char pci[PCI_ADDRESS_SIZE], title[EVENT_TITLE_SIZE];
        pci_format(worst->pci, pci);
        fprintf(out, "%s%s%s; %s\n", pci, pci[0] ? " " : "", event_title(worst->type, title),
                remedy_name(event_rule(worst->type)->remedy));
    }
}

void log_report_text(FILE *out, const struct log_scan *scan, bool colour)
{
    const struct log_tally *tally = scan->tally;
    print_headline(out, scan);
    int shown = 0;
    for (enum verdict verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--) {
        int left_off = 0;
        for (int i = 0; i < tally->count; i++) {
            if (tally->entries[i].verdict != verdict)
                continue;
            if (shown++ < MOST_SHOWN)
                print_entry(out, &tally->entries[i], colour);
            else
                left_off++;
        }
        if (left_off > 0)
            fprintf(out, "  %s  %d more, which --json lists\n", event_verdict_name(verdict),
                    left_off);
    }
    if (scan->quoted > 0)
        fprintf(out,
                "Not counted: %lld line%s with an event that is not the kernel's own message\n",
                scan->quoted, plural((double)scan->quoted));
    fputs("Verdict: ", out);
    print_verdict(out, log_report_verdict(scan), 0, colour);
    fputc('\n', out);
}

static const char *or_null(const char *text)
{
    return text[0] ? text : NULL;
}

static json_t *code_if(struct event_type type, enum event_kind kind)
{
    return type.kind == kind ? json_integer(type.code) : json_null();
}

static json_t *type_json(struct event_type type)
{
    const struct event_rule *rule = event_rule(type);
    return json_pack("{ss so so ss? ss ss ss? ss?}", "kind", event_kind_name(type.kind), "xid",
                     code_if(type, EVENT_XID), "sxid", code_if(type, EVENT_SXID), "detail",
                     or_null(event_detail_name(type.detail)), "verdict",
                     event_verdict_name(rule->verdict), "meaning", rule->meaning, "remedy",
                     remedy_name(rule->remedy), "advice", rule->advice);
}

static json_t *entry_json(const struct log_entry *entry)
{
    char pci[PCI_ADDRESS_SIZE], first[LOG_QUOTE_SIZE], last[LOG_QUOTE_SIZE];
    pci_format(entry->pci, pci);
    json_t *event = type_json(entry->type);
    json_t *sightings =
        json_pack("{ss? sI ss? ss? ss}", "pci", or_null(pci), "count", (json_int_t)entry->count,
                  "first", or_null(time_of(&entry->first, first)), "last",
                  or_null(time_of(&entry->last, last)), "text", log_quote_message(&entry->first));
    json_object_update(event, sightings);
    json_decref(sightings);
    return event;
}

void log_report_json(FILE *out, const struct log_scan *scan)
{
    json_t *events = json_array();
    for (int i = 0; i < scan->tally->count; i++)
        json_array_append_new(events, entry_json(&scan->tally->entries[i]));
    print_json(out,
               json_pack("{ss so sI}", "verdict", verdict_name(log_report_verdict(scan)), "events",
                         events, "quoted_lines", (json_int_t)scan->quoted),
               0);
}

/* One for each rule that the code can come under. Returns how many. */
static int cases_of(int code, struct event_type cases[DETAIL_TOTAL])
{
    int count = 0;
    for (enum event_detail detail = DETAIL_NONE + 1; detail < DETAIL_TOTAL; detail++) {
        struct event_type type = {EVENT_XID, code, detail};
        if (event_rule(type)->detail == detail)
            cases[count++] = type;
    }
    cases[count++] = (struct event_type){EVENT_XID, code, DETAIL_NONE};
    return count;
}

void xid_explain_text(FILE *out, int code, bool colour)
{
    struct event_type cases[DETAIL_TOTAL];
    int count = cases_of(code, cases);
    for (int i = 0; i < count; i++) {
        print_title(out, cases[i], "", colour);
        if (cases[i].detail != DETAIL_NONE)
            fprintf(out, "%*sWhere the message says %s%s\n", INDENT, "",
                    code == XID_RECOVERY_ACTION ? "to " : "", event_detail_name(cases[i].detail));
        print_rule_remedy(out, event_rule(cases[i]));
    }
}

void xid_explain_json(FILE *out, int code)
{
    struct event_type cases[DETAIL_TOTAL];
    int count = cases_of(code, cases);
    json_t *all = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(all, type_json(cases[i]));
    print_json(out, json_pack("{si so}", "xid", code, "cases", all), 0);
}
