#include "checks/registry.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define ADVICE_CABLE "reseat or replace the cable; a port in INIT lacks a subnet manager"

static bool is(const json_t *port, const char *column, const char *text)
{
    return strcmp(row_text(port, column), text) == 0;
}

/* A counter that the adapter lacks is -1. */
static void judge_counters(struct inquiry *inquiry, const json_t *port)
{
    double errors =
        fmax(0, row_number(port, "symbol_errors")) + fmax(0, row_number(port, "other_errors"));
    double downs = row_number(port, "link_downs");
    if (per_hour(inquiry, errors) > limit_of(inquiry, SET_IB_ERROR_RATE))
        found(inquiry, VERDICT_WARN, REMEDY_RESEAT, ADVICE_CABLE, "%s has %.0f errors, %.0f %s",
              row_text(port, "port"), errors, per_hour(inquiry, errors), per_hour_words(inquiry));
    if (per_hour(inquiry, downs) > limit_of(inquiry, SET_IB_LINK_DOWN_RATE))
        found(inquiry, VERDICT_WARN, REMEDY_RESEAT, ADVICE_CABLE, "%s has lost its link %.0f times",
              row_text(port, "port"), downs);
}

/* A bad cable trains down to one lane. Ethernet has one by design, and a site that states the rate
 * has said what it expects. */
static void judge_width(struct inquiry *inquiry, const json_t *port)
{
    if (!is(port, "link_layer", "InfiniBand") || !isnan(limit_of(inquiry, SET_IB_GBPS)))
        return;
    for (int i = 0; i < facts_rows(inquiry->node, FACT_IB_WIDTHS); i++) {
        const json_t *width = facts_row(inquiry->node, FACT_IB_WIDTHS, i);
        if (is(width, "port", row_text(port, "port")) && row_number(width, "lanes") == 1)
            found(inquiry, VERDICT_WARN, REMEDY_RESEAT,
                  "reseat or replace the cable; if it is meant so, state [node] infiniband_gbps",
                  "%s is active on one lane (1X)", row_text(port, "port"));
    }
}

static void judge(struct inquiry *inquiry)
{
    if (!have(inquiry, FACT_IB_PORTS))
        return;
    int count = facts_rows(inquiry->node, FACT_IB_PORTS);
    /* Ethernet ports count only on a node that has no others, where they are the RoCE fabric. */
    const char *layer = facts_find_row(inquiry->node, FACT_IB_PORTS, "link_layer", "InfiniBand")
                            ? "InfiniBand"
                            : "Ethernet";

    double due = limit_of(inquiry, SET_IB_PORTS), due_gbps = limit_of(inquiry, SET_IB_GBPS);
    int ports = 0, good = 0;
    char down[FACT_MAX_TEXT] = "", slow[FACT_MAX_TEXT] = "";
    for (int i = 0; i < count; i++) {
        const json_t *port = facts_row(inquiry->node, FACT_IB_PORTS, i);
        double gbps = row_number(port, "gbps");
        if (!is(port, "link_layer", layer))
            continue;
        ports++;
        if (!is(port, "state", "ACTIVE")) {
            text_join(down, sizeof down, "", "; %s is %s", row_text(port, "port"),
                      row_text(port, "state"));
            continue;
        }
        judge_counters(inquiry, port);
        judge_width(inquiry, port);
        if (gbps >= 0 && gbps < due_gbps)
            text_join(slow, sizeof slow, "", "; %s runs at %g Gb/s", row_text(port, "port"), gbps);
        else
            good++;
    }

    if (good < due)
        found_by(inquiry, BASIS_LIMIT, VERDICT_FAIL, REMEDY_RESEAT, ADVICE_CABLE,
                 "%d of %.0f ports are active%s%s%s", good, due, slow[0] ? " at full rate" : "",
                 slow, down);
    else if (isnan(due) && slow[0])
        found(inquiry, VERDICT_WARN, REMEDY_RESEAT, ADVICE_CABLE, "%g Gb/s is expected%s", due_gbps,
              slow);
    else if (ports == 0)
        not_applicable(inquiry, "no adapter");
    else
        healthy(inquiry, "%d of %d %s ports active", good, ports, layer);
}

const struct check check_infiniband = {
    .name = "infiniband",
    .level = LEVEL_STATUS,
    .needs = NEED_INFINIBAND,
    .purpose = "The RDMA ports that the site expects are active, at speed, with few errors",
    .limits = "infiniband_ports infiniband_gbps infiniband_errors_per_hour "
              "infiniband_link_downs_per_hour",
    .judge_node = judge,
};
