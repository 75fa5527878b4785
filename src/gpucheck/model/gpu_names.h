/* Finds a report's GPUs by the names that people and CUDA give them. */
#pragma once

#include "model/report.h"

/* The place of the one GPU whose UUID starts with `prefix`, or -1. */
int find_gpu_by_uuid(const struct report *report, const char *prefix);

/* Likewise, for an address in any spelling that pci_parse reads. */
int find_gpu_by_pci(const struct report *report, const char *text);

/* Marks the GPUs in a list of indexes, UUIDs or PCI addresses. Fails on one that is not there. */
int find_named_gpus(const struct report *report, const char *list, bool named[MAX_GPUS],
                    struct error *error);
