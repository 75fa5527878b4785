#include "checks/check.h"

#include "util/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct facts *holder(const struct inquiry *inquiry, enum fact fact)
{
    return fact_table[fact].scope == SCOPE_NODE ? inquiry->node : inquiry->gpu;
}

bool have(struct inquiry *inquiry, enum fact fact)
{
    const struct facts *facts = holder(inquiry, fact);
    enum fact_state state = facts_state(facts, fact);
    char *first = inquiry->unread[state];
    if (state != STATE_KNOWN && !first[0])
        snprintf(first, sizeof inquiry->unread[0], "%s: %s", fact_table[fact].name,
                 state == STATE_ABSENT ? "not measured" : facts->unread[fact]);
    return state == STATE_KNOWN;
}

double number_of(struct inquiry *inquiry, enum fact fact)
{
    have(inquiry, fact);
    return facts_number(holder(inquiry, fact), fact);
}

bool flag_of(struct inquiry *inquiry, enum fact fact)
{
    have(inquiry, fact);
    return facts_flag(holder(inquiry, fact), fact);
}

const char *text_of(struct inquiry *inquiry, enum fact fact)
{
    have(inquiry, fact);
    return facts_text(holder(inquiry, fact), fact);
}

double limit_of(const struct inquiry *inquiry, enum setting setting)
{
    return config_number(inquiry->config, inquiry->gpu, setting);
}

bool site_expects(const struct inquiry *inquiry, enum setting setting, const char *choice)
{
    return config_is(inquiry->config, inquiry->gpu, setting, choice);
}

#define DAY_S 86400.0

double per_hour(const struct inquiry *inquiry, double count)
{
    return count / (fmin(fmax(facts_number(inquiry->node, FACT_UPTIME), 3600), DAY_S) / 3600);
}

const char *per_hour_words(const struct inquiry *inquiry)
{
    return facts_number(inquiry->node, FACT_UPTIME) > DAY_S ? "an hour if spread over a day"
                                                            : "an hour";
}

void healthy(struct inquiry *inquiry, const char *format, ...)
{
    char text[sizeof inquiry->healthy];
    FORMAT_INTO(text, format);
    text_join(inquiry->healthy, sizeof inquiry->healthy, ", ", "%s", text);
}

void not_applicable(struct inquiry *inquiry, const char *format, ...)
{
    FORMAT_INTO(inquiry->skipped, format);
}

void found(struct inquiry *inquiry, enum verdict verdict, enum remedy remedy, const char *advice,
           const char *format, ...)
{
    char evidence[sizeof inquiry->result.summary];
    FORMAT_INTO(evidence, format);
    found_by(inquiry, BASIS_HARD_FAULT, verdict, remedy, advice, "%s", evidence);
}

void found_by(struct inquiry *inquiry, enum basis basis, enum verdict verdict, enum remedy remedy,
              const char *advice, const char *format, ...)
{
    struct result *result = &inquiry->result;
    char evidence[sizeof result->summary];
    FORMAT_INTO(evidence, format);

    if (verdict == VERDICT_FAIL && basis > result->basis)
        result->basis = basis;
    if (verdict < result->verdict || (verdict == result->verdict && remedy <= result->remedy)) {
        text_join(result->summary, sizeof result->summary, "; ", "%s", evidence);
        return;
    }
    if (result->summary[0])
        text_join(evidence, sizeof evidence, "; ", "%s", result->summary);
    text_copy(result->summary, sizeof result->summary, evidence);
    result->verdict = verdict;
    result->remedy = remedy;
    result->advice = advice;
}

void unfinished(struct inquiry *inquiry, const char *format, ...)
{
    char evidence[sizeof inquiry->result.summary];
    FORMAT_INTO(evidence, format);
    found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, NULL, "%s", evidence);
}
