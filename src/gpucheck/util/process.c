#include "util/process.h"

#include "util/file.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool process_read(int pid, struct process *process)
{
    /* Fields of proc(5), counted from the state, which follows the name. */
    enum { PARENT = 1, THREADS = 17, START_TIME = 19 };
    char stat[1024];
    *process = (struct process){0};
    if (!file_read_text(stat, sizeof stat, "/proc/%d/stat", pid))
        return false;
    char *name = strchr(stat, '('), *rest = strrchr(stat, ')');
    if (!name || !rest || rest[1] != ' ')
        return false;
    *rest = '\0';
    rest += 2;
    text_copy(process->name, sizeof process->name, name + 1);

    char *field[START_TIME + 1];
    for (int i = 0; i <= START_TIME; i++)
        if (!(field[i] = strsep(&rest, " ")))
            return false;
    process->parent = (int)strtol(field[PARENT], NULL, 10);
    process->start_ticks = strtoull(field[START_TIME], NULL, 10);
    /* The first thread shows as a zombie while another is still stuck in the kernel. */
    return field[0][0] != 'Z' || strtol(field[THREADS], NULL, 10) > 1;
}

void environment_drop(bool (*unwanted)(const char *entry))
{
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (!unwanted(*entry))
            *kept++ = *entry;
    *kept = NULL;
}

void short_host_name(char *name, size_t size)
{
    memset(name, 0, size);
    gethostname(name, size - 1);
    name[strcspn(name, ".")] = '\0';
}
