#include "slurm/log.h"

#include "util/text.h"

void hook_log(const struct hook *hook, int priority, const char *format, ...)
{
    char text[1024];
    FORMAT_INTO(text, format);
    openlog("gpucheck", LOG_PERROR, LOG_DAEMON);
    syslog(priority, "%s%s%s on %s%s: %s", hook->name, hook->job[0] ? " of job " : "", hook->job,
           hook->node, hook->dry_run ? " (dry run)" : "", text_clean(text));
    closelog();
}

void hook_save_history(const struct hook *hook, struct history *history)
{
    struct error error;
    if (history_close(history, &error) < 0)
        hook_log(hook, LOG_ERR, "%s", error.text);
}
