#include "slurm/reason.h"

#include "checks/registry.h"
#include "util/text.h"

#include <string.h>

#define LIMIT_MARK " [limit]"

/* The log names a cause, where other checks see only its effects. */
static bool is_from_the_log(const struct result *result)
{
    return result->check == check_kernel_log.name;
}

void finding_describe(const struct report *report, const struct result *result, char *text,
                      size_t size)
{
    const char *remedy = remedy_name(result->remedy);
    size_t room = size - (remedy ? strlen("; ") + strlen(remedy) : 0);
    text[0] = '\0';
    if (result->gpu != THE_NODE)
        text_join(text, room, "", "GPU%d", report_gpu_index(report, result->gpu));
    if (!is_from_the_log(result))
        text_join(text, room, " ", "%s:", result->check);
    text_join(text, room, " ", "%s", result->summary);
    if (remedy)
        text_join(text, size, "; ", "%s", remedy);
    text_clean(text);
}

static bool says_more(const struct result *result, const struct result *than)
{
    if (!than || result->verdict != than->verdict)
        return result->verdict > (than ? than->verdict : VERDICT_PASS);
    if (result->basis != than->basis)
        return result->basis > than->basis;
    if (result->follows != than->follows)
        return than->follows;
    return result->check == than->check ? result->margin < than->margin : is_from_the_log(result);
}

const struct result *finding_for(const struct report *report, int gpu)
{
    const struct result *best = NULL;
    for (int i = 0; i < report->result_count; i++)
        if (report->results[i].gpu == gpu && says_more(&report->results[i], best))
            best = &report->results[i];
    return best;
}

const struct result *finding_to_act_on(const struct report *report)
{
    const struct result *best = NULL;
    for (int i = 0; i < report->result_count; i++)
        if (report->results[i].verdict == VERDICT_FAIL && says_more(&report->results[i], best))
            best = &report->results[i];
    return best;
}

void reason_compose(const struct report *report, const struct result *failure,
                    char reason[REASON_SIZE])
{
    char finding[REASON_SIZE - sizeof REASON_PREFIX - sizeof LIMIT_MARK];
    finding_describe(report, failure, finding, sizeof finding);
    /* scontrol strips quotes, and sites' scripts pass reasons to a shell or split them
     * at bars. Without brackets no evidence can pass for the mark. */
    for (char *odd = finding; (odd = strpbrk(odd, "\"'`\\|$[]"));)
        *odd = '_';
    snprintf(reason, REASON_SIZE, REASON_PREFIX "%s%s", finding,
             failure->basis == BASIS_HARD_FAULT ? "" : LIMIT_MARK);
}

bool reason_is_for_a_limit(const char *reason)
{
    return reason_is_gpuchecks(reason) && strstr(reason, LIMIT_MARK);
}

bool reason_is_unchanged(const char *shown, const char *written)
{
    if (!written[0] || !text_starts_with(shown, written))
        return false;
    const char *added = shown + strlen(written);
    return !added[0] || text_starts_with(added, " : reboot ");
}
