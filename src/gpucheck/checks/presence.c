#include "checks/registry.h"
#include "model/bus.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define ADVICE_POWER_CYCLE "power-cycle the node; if it stays away, reseat the card and its cables"

/* The run ended before it could tell a hidden GPU from a missing one, and says so elsewhere. */
static bool never_looked_up(const struct facts *node)
{
    return facts_state(node, FACT_UNSHOWN_LOOKED_UP) == STATE_ABSENT &&
           (facts_known(node, FACT_INTERRUPTED) || facts_known(node, FACT_DRIVER_HUNG_IN));
}

static void blame_unaccounted(struct inquiry *inquiry, int on_bus, double driver_sees)
{
    for (int i = 0; i < facts_rows(inquiry->node, FACT_BUS_GPUS); i++) {
        const json_t *row = facts_row(inquiry->node, FACT_BUS_GPUS, i);
        if (bus_standing(inquiry->report, row) != BUS_UNACCOUNTED)
            continue;
        if (never_looked_up(inquiry->node) && bus_is_unshown(inquiry->report, row))
            continue;
        const char *uuid = row_text(row, "uuid");
        bool nouveau = strcmp(row_text(row, "driver"), "nouveau") == 0;
        found(inquiry, VERDICT_FAIL, REMEDY_REBOOT,
              nouveau ? "after blacklisting nouveau" : ADVICE_POWER_CYCLE,
              "the GPU at %s%s%s is %s (%d on the bus, %.0f in the driver)", row_text(row, "pci"),
              uuid[0] ? ", " : "", uuid, nouveau ? "held by nouveau" : "missing from the driver",
              on_bus, driver_sees);
    }
}

static void blame_off_the_bus(struct inquiry *inquiry)
{
    const struct report *report = inquiry->report;
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        const struct facts *facts = &report->gpus[gpu];
        bool on_bus =
            !facts_known(facts, FACT_PCI) ||
            facts_find_row(inquiry->node, FACT_BUS_GPUS, "pci", facts_text(facts, FACT_PCI));
        char name[FACT_MAX_TEXT];
        report_describe_gpu(report, gpu, name, sizeof name);
        if (!on_bus)
            found(inquiry, VERDICT_FAIL, REMEDY_REBOOT, ADVICE_POWER_CYCLE,
                  "%s is no longer on the PCI bus", name);
    }
}

static void judge(struct inquiry *inquiry)
{
    const struct report *report = inquiry->report;
    bool bus_read = have(inquiry, FACT_BUS_GPUS);
    int hidden = bus_count_hidden(report);
    int on_bus = bus_count(report, BUS_SHOWN) + hidden + bus_count(report, BUS_UNACCOUNTED);
    /* Where the driver did not start, the driver check says why. */
    double driver_sees = facts_number(inquiry->node, FACT_DRIVER_GPUS);
    double refused = number_or(facts_number(inquiry->node, FACT_HIDDEN_GPUS), 0);
    if (driver_sees - refused + fmax(refused, hidden) < on_bus)
        blame_unaccounted(inquiry, on_bus, driver_sees);
    else if (on_bus > 0 && driver_sees > on_bus)
        blame_off_the_bus(inquiry);

    /* A sick GPU blocks the look-up, which leaves nothing to presume from. */
    if (bus_count(report, BUS_PRESUMED_HIDDEN) > 0 &&
        facts_state(inquiry->node, FACT_UNSHOWN_LOOKED_UP) == STATE_ERROR)
        have(inquiry, FACT_UNSHOWN_LOOKED_UP);

    /* Some sandboxes show no bus, and then a job's or a container's count is only a part. */
    double present = fmax(fmax(on_bus, driver_sees), report->gpu_count);
    bool whole =
        on_bus > 0 || (present == 0 ? bus_read : !facts_flag(inquiry->node, FACT_CONFINED));
    double expected = limit_of(inquiry, SET_GPUS);
    if (whole && present < expected)
        found_by(inquiry, BASIS_LIMIT, VERDICT_FAIL, REMEDY_RESEAT,
                 "power-cycle the node; if a GPU stays away, reseat it and its cables",
                 "%.0f GPU%s found, but the node should have %.0f", present, plural(present),
                 expected);
    else if (present > expected)
        found(inquiry, VERDICT_WARN, REMEDY_RERUN, "after correcting [node] gpus",
              "%.0f GPU%s found, but the node should have %.0f", present, plural(present),
              expected);

    if (present == 0) {
        not_applicable(inquiry, "no GPU on the PCI bus");
        return;
    }
    if (on_bus > 0)
        healthy(inquiry, "%d on the PCI bus", on_bus);
    if (!isnan(driver_sees))
        healthy(inquiry, "%.0f in the driver", driver_sees - refused);
    if (hidden > 0 || refused > 0)
        healthy(inquiry, "%.0f hidden from this process", fmax(hidden, refused));
    if (!isnan(expected))
        healthy(inquiry, "%.0f expected", expected);
}

const struct check check_presence = {
    .name = "presence",
    .level = LEVEL_STATUS,
    .purpose = "The PCI bus, the driver and the site agree on the GPUs",
    .limits = "gpus",
    .judge_node = judge,
};
