#include "model/bus.h"

#include "model/gpu_models.h"

#include <string.h>

static bool is_for_display(const struct facts *node, const json_t *row)
{
    const char *id = row_text(row, "device_id");
    if (gpu_model_with_id(id) || facts_find_row(node, FACT_BUS_3D, "pci", row_text(row, "pci")))
        return false;
    for (int i = 0; i < facts_rows(node, FACT_BUS_GPUS); i++) {
        const json_t *other = facts_row(node, FACT_BUS_GPUS, i);
        if (strcmp(row_text(other, "driver"), "nvidia") == 0 &&
            strcmp(row_text(other, "device_id"), id) == 0)
            return false;
    }
    return true;
}

/* A container may mask the driver's /proc entry for a GPU, but not what it is bound to, unless it
 * shows no bindings at all. */
static bool may_be_bound(const struct facts *node, const json_t *row)
{
    for (int i = 0; i < facts_rows(node, FACT_BUS_GPUS); i++)
        if (row_text(facts_row(node, FACT_BUS_GPUS, i), "driver")[0])
            return strcmp(row_text(row, "driver"), "nvidia") == 0;
    return true;
}

static bool known_to_be_confined(const struct facts *node)
{
    return facts_flag(node, FACT_CONFINED) || facts_flag(node, FACT_PRIVATE_DEV) ||
           facts_text_is(node, FACT_CONTROL_DEVICE, "confined") ||
           facts_find_row(node, FACT_BUS_GPUS, "device_file", "confined");
}

enum bus_standing bus_standing(const struct report *report, const json_t *row)
{
    const struct facts *node = &report->node;
    const char *pci = row_text(row, "pci"), *driver = row_text(row, "driver");
    const char *device_file = row_text(row, "device_file");
    if (report_find_gpu(report, FACT_PCI, pci) >= 0 ||
        facts_find_row(node, FACT_LEFT_OUT, "pci", pci))
        return BUS_SHOWN;
    if (strstr(driver, "vfio") || strcmp(driver, "pci-stub") == 0)
        return BUS_FOR_A_GUEST;
    if (is_for_display(node, row))
        return BUS_FOR_DISPLAY;
    if (!may_be_bound(node, row) || strcmp(device_file, "open") == 0)
        return BUS_UNACCOUNTED;
    if (strcmp(device_file, "confined") == 0 || strcmp(device_file, "denied") == 0)
        return BUS_REFUSED;
    /* A GPU that the driver could not start may have no device file or /proc entry either. */
    return known_to_be_confined(node) ? BUS_PRESUMED_HIDDEN : BUS_UNACCOUNTED;
}

bool bus_is_unshown(const struct report *report, const json_t *row)
{
    enum bus_standing standing = bus_standing(report, row);
    return (standing == BUS_REFUSED || standing == BUS_PRESUMED_HIDDEN ||
            standing == BUS_UNACCOUNTED) &&
           may_be_bound(&report->node, row);
}

int bus_count(const struct report *report, enum bus_standing standing)
{
    int count = 0;
    for (int i = 0; i < facts_rows(&report->node, FACT_BUS_GPUS); i++)
        count += bus_standing(report, facts_row(&report->node, FACT_BUS_GPUS, i)) == standing;
    return count;
}

int bus_count_hidden(const struct report *report)
{
    return bus_count(report, BUS_REFUSED) + bus_count(report, BUS_PRESUMED_HIDDEN);
}

static bool is_silent(const struct facts *gpu)
{
    return !facts_known(gpu, FACT_PCI) && !gpu_is_hidden(gpu);
}

int bus_count_silent(const struct report *report)
{
    int silent = 0;
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        silent += is_silent(&report->gpus[gpu]);
    return silent;
}

void bus_name_silent_gpus(struct report *report)
{
    int silent = bus_count_silent(report);
    if (silent == 0 || silent != bus_count(report, BUS_UNACCOUNTED))
        return;
    struct facts *gpu = report->gpus;
    for (int i = 0; silent > 0 && i < facts_rows(&report->node, FACT_BUS_GPUS); i++) {
        const json_t *row = facts_row(&report->node, FACT_BUS_GPUS, i);
        if (bus_standing(report, row) != BUS_UNACCOUNTED)
            continue;
        while (!is_silent(gpu))
            gpu++;
        facts_set_text(gpu, FACT_PCI, "%s", row_text(row, "pci"));
        facts_set_text(gpu, FACT_DEVICE_ID, "%s", row_text(row, "device_id"));
        if (row_text(row, "uuid")[0] && !facts_known(gpu, FACT_UUID))
            facts_set_text(gpu, FACT_UUID, "%s", row_text(row, "uuid"));
        silent--;
    }
}
