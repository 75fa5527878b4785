#include "checks/registry.h"
#include "model/bus.h"
#include "model/log_event.h"
#include "util/text.h"

#include <stdio.h>
#include <string.h>

/* Events that do not count against the node, by why not. */
struct set_aside {
    double harmless, old, acknowledged;
};

static bool only_saved(const struct facts *node, const json_t *event)
{
    static const char *const columns[] = {"kind", "code", "detail", "pci"};
    for (int i = 0; i < facts_rows(node, FACT_LOG_SAVED_EVENTS); i++) {
        const json_t *saved = facts_row(node, FACT_LOG_SAVED_EVENTS, i);
        bool same = true;
        for (int c = 0; c < COUNT_OF(columns) && same; c++)
            same =
                json_equal(json_object_get(saved, columns[c]), json_object_get(event, columns[c]));
        if (same)
            return true;
    }
    return false;
}

/* Then kernel_events can fail the node, but cannot pass it. */
static bool log_unread(const struct facts *node)
{
    return facts_state(node, FACT_LOG_READ) > STATE_KNOWN;
}

/* An event that would itself explain a GPU's absence outweighs the presumption that it is hidden.
 */
static bool hidden_from_us(const struct report *report, const json_t *event)
{
    enum { XID_OFF_THE_BUS = 79 };
    const json_t *on_bus =
        facts_find_row(&report->node, FACT_BUS_GPUS, "pci", row_text(event, "pci"));
    enum bus_standing standing = on_bus ? bus_standing(report, on_bus) : BUS_UNACCOUNTED;
    struct event_type type = event_type_of_row(event);
    bool gone = type.kind == EVENT_OFF_BUS || type.kind == EVENT_INIT_FAILED ||
                (type.kind == EVENT_XID && type.code == XID_OFF_THE_BUS);
    return standing == BUS_REFUSED || (standing == BUS_PRESUMED_HIDDEN && !gone);
}

static bool concerns(const struct inquiry *inquiry, const json_t *event)
{
    const char *pci = row_text(event, "pci");
    if (inquiry->gpu)
        return facts_text_is(inquiry->gpu, FACT_PCI, pci);
    return !pci[0] || (report_find_gpu(inquiry->report, FACT_PCI, pci) < 0 &&
                       !facts_find_row(inquiry->node, FACT_LEFT_OUT, "pci", pci) &&
                       !hidden_from_us(inquiry->report, event));
}

/* Xid 154 only repeats what another event has led to, and often does so for every GPU. */
static bool is_echo(const json_t *event)
{
    return event_type_of_row(event).kind == EVENT_XID &&
           event_type_of_row(event).code == XID_RECOVERY_ACTION;
}

static void report_event(struct inquiry *inquiry, const json_t *event,
                         const struct event_rule *rule)
{
    double count = row_number(event, "count"), age_s = row_number(event, "age_s");
    char title[EVENT_TITLE_SIZE], notes[2 * FACT_MAX_TEXT] = "";
    if (!inquiry->gpu)
        text_copy(notes, sizeof notes, row_text(event, "pci"));
    if (count > 1)
        text_join(notes, sizeof notes, ", ", "%.0f lines", count);
    if (age_s >= 0)
        text_join(notes, sizeof notes, ", ", "%s%.0f %s ago", count > 1 ? "the last " : "",
                  age_s / (age_s < 7200 ? 60 : 3600), age_s < 7200 ? "min" : "h");
    if (only_saved(inquiry->node, event))
        text_join(notes, sizeof notes, ", ", "saved by an earlier run");
    struct result *result = &inquiry->result;
    if (!is_echo(event) && rule->verdict >= result->verdict)
        result->margin = 0;
    /* An echo's remedy counts, but its words stay behind those of the cause. */
    if (is_echo(event) && rule->verdict == result->verdict && rule->remedy > result->remedy) {
        result->remedy = rule->remedy;
        result->advice = rule->advice;
    }
    found(inquiry, rule->verdict, rule->remedy, rule->advice, notes[0] ? "%s (%s)" : "%s%s",
          event_title(event_type_of_row(event), title), notes);
}

static void weigh_event(struct inquiry *inquiry, const json_t *event, struct set_aside *aside)
{
    const struct event_rule *rule = event_rule(event_type_of_row(event));
    double count = row_number(event, "count");
    if (rule->verdict == VERDICT_PASS)
        aside->harmless += count;
    else if (row_flag(event, "acknowledged"))
        aside->acknowledged += count;
    else if (rule->verdict == VERDICT_WARN &&
             row_number(event, "age_s") >= 3600 * limit_of(inquiry, SET_LOG_WINDOW))
        aside->old += count;
    else
        report_event(inquiry, event, rule);
}

static void judge_events(struct inquiry *inquiry)
{
    const struct facts *node = inquiry->node;
    struct set_aside aside = {0};
    /* The gravest first, since a summary is cut off when it is full. */
    for (enum verdict verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--) {
        for (int echoes = 0; echoes <= 1; echoes++) {
            for (int i = 0; i < facts_rows(node, FACT_LOG_EVENTS); i++) {
                const json_t *event = facts_row(node, FACT_LOG_EVENTS, i);
                if (is_echo(event) == echoes && concerns(inquiry, event) &&
                    event_rule(event_type_of_row(event))->verdict == verdict)
                    weigh_event(inquiry, event, &aside);
            }
        }
    }
    if (inquiry->result.verdict > VERDICT_PASS && facts_known(node, FACT_LOG_ACKS_IGNORED))
        found(inquiry, VERDICT_PASS, REMEDY_NONE, NULL, "acknowledgements were ignored: %s",
              facts_text(node, FACT_LOG_ACKS_IGNORED));
    if (log_unread(node))
        return;

    if (aside.acknowledged > 0)
        healthy(inquiry, "%.0f acknowledged event%s", aside.acknowledged,
                plural(aside.acknowledged));
    if (aside.old > 0)
        healthy(inquiry, "%.0f warning%s older than %g h", aside.old, plural(aside.old),
                limit_of(inquiry, SET_LOG_WINDOW));
    if (aside.harmless > 0)
        healthy(inquiry, "%.0f harmless event%s", aside.harmless, plural(aside.harmless));
    if (inquiry->result.verdict <= VERDICT_PASS)
        inquiry->result.margin = -(aside.acknowledged + aside.old + aside.harmless);
    if (!inquiry->healthy[0] && (inquiry->gpu || inquiry->report->gpu_count == 0))
        healthy(inquiry, "no events");
}

static void judge_node(struct inquiry *inquiry)
{
    if (facts_known(inquiry->node, FACT_LOG_SAVED_IGNORED))
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN,
              "after gpucheck ack, as root, which gives the saved events up",
              "fatal events that have left the log may be missed: %s",
              facts_text(inquiry->node, FACT_LOG_SAVED_IGNORED));
    if (have(inquiry, FACT_LOG_EVENTS))
        judge_events(inquiry);
    if (log_unread(inquiry->node))
        have(inquiry, FACT_LOG_READ);
}

/* A log that could not be read is the node's news, told once. */
static void judge_gpu(struct inquiry *inquiry)
{
    if (!facts_known(inquiry->node, FACT_LOG_EVENTS))
        return;
    if (facts_text(inquiry->gpu, FACT_PCI)[0])
        judge_events(inquiry);
    else
        not_applicable(inquiry, "its PCI address is unknown, so its events count for the node");
}

const struct check check_kernel_log = {
    .name = "kernel-log",
    .level = LEVEL_STATUS,
    .needs = NEED_KERNEL_LOG,
    .purpose = "The kernel log holds no fatal Xid or SXid, no lost GPU, and no recent warning",
    .limits = "log_window_hours",
    .judge_node = judge_node,
    .judge_gpu = judge_gpu,
};
