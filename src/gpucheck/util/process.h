#pragma once

#include <stdbool.h>
#include <stddef.h>

struct process {
    char name[64];
    int parent;
    unsigned long long start_ticks; /* with the pid, this tells one process from any later one */
};

/* False if there is no such process, it has exited, or /proc hides it. */
bool process_read(int pid, struct process *process);

/* Removes from this process's environment each "NAME=value" that is `unwanted`. */
void environment_drop(bool (*unwanted)(const char *entry));

/* This machine's name, up to the first dot. */
void short_host_name(char *name, size_t size);
