#include "model/gpu_names.h"

#include "util/pci.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

int find_gpu_by_uuid(const struct report *report, const char *prefix)
{
    int found = -1;
    for (int gpu = 0; gpu < report->gpu_count; gpu++) {
        if (strncasecmp(facts_text(&report->gpus[gpu], FACT_UUID), prefix, strlen(prefix)) != 0)
            continue;
        if (found >= 0)
            return -1;
        found = gpu;
    }
    return prefix[0] ? found : -1;
}

int find_gpu_by_pci(const struct report *report, const char *text)
{
    char address[PCI_ADDRESS_SIZE];
    const char *rest = pci_parse(text, address);
    return rest && !rest[0] ? report_find_gpu(report, FACT_PCI, address) : -1;
}

static int find_by_name(const struct report *report, const char *name)
{
    int index;
    if (!text_to_index(name, &index))
        return strchr(name, ':') ? find_gpu_by_pci(report, name) : find_gpu_by_uuid(report, name);
    for (int gpu = 0; gpu < report->gpu_count; gpu++)
        if (report_gpu_index(report, gpu) == index)
            return gpu;
    return -1;
}

int find_named_gpus(const struct report *report, const char *list, bool named[MAX_GPUS],
                    struct error *error)
{
    memset(named, 0, MAX_GPUS * sizeof *named);
    char *copy = xstrdup(list), *rest = copy;
    int status = 0;
    while (rest && status == 0) {
        const char *entry = text_trim(strsep(&rest, ","));
        int gpu = find_by_name(report, entry);
        if (gpu < 0 || gpu_is_hidden(&report->gpus[gpu]))
            status = error_set(error,
                               "--gpu: there is no GPU \"%s\" here; give an index, a UUID or a "
                               "PCI address, as nvidia-smi shows them",
                               entry);
        else
            named[gpu] = true;
    }
    free(copy);
    return status;
}
