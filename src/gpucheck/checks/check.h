/* A check is a pure function from facts and settings to one result for the node or for each GPU. */
#pragma once

#include "model/config.h"
#include "model/load.h"
#include "model/report.h"

/* One check's look at the node or at one GPU. */
struct inquiry {
    const struct report *report;
    const struct config *config;
    const struct facts *node;
    const struct facts *gpu; /* NULL when it is about the node */
    /* NULL at first. A check may leave here one malloc'ed block that it works out for the whole
     * node, and then finds it again when it looks at each GPU. */
    void *kept;

    struct result result;

    char healthy[sizeof((struct result){0}.summary)];
    char skipped[FACT_MAX_TEXT];
    char unread[STATE_ERROR + 1][2 * FACT_MAX_TEXT]; /* the first fact found in each state */
    bool conservative;
};

/* Facts that are slow to get, and so are got only if a listed check needs them. */
enum need {
    NEED_KERNEL_LOG = 1,
    NEED_INFINIBAND = 2,
    NEED_INFOROM = 4,     /* after a long load */
    NEED_PEER_COPIES = 8, /* these two are on the GPUs that a `load` has opened */
    NEED_ALL_REDUCE = 16,
};

struct check {
    const char *name;
    enum level level;
    bool in_burn;
    enum load load; /* the test that measures its facts */
    unsigned needs;
    const char *purpose;
    const char *limits; /* the keys of its settings, for `gpucheck list` */
    void (*judge_node)(struct inquiry *inquiry);
    void (*judge_gpu)(struct inquiry *inquiry);
};

/* True if the fact is known. If not, the result is undetermined, unless the fact is unsupported or
 * needs permission; and a check that finds nothing else to say is skipped for that reason. */
bool have(struct inquiry *inquiry, enum fact fact);
/* The fact, from the GPU or the node as its scope says, after have(). NaN, false or "" if unknown.
 */
double number_of(struct inquiry *inquiry, enum fact fact);
bool flag_of(struct inquiry *inquiry, enum fact fact);
const char *text_of(struct inquiry *inquiry, enum fact fact);

double limit_of(const struct inquiry *inquiry, enum setting setting);
bool site_expects(const struct inquiry *inquiry, enum setting setting, const char *choice);
/* A count since boot as a rate. The first hour counts as whole, so start-up noise is not a trend.
 * At most a day counts, so a long uptime hides no burst. Old counts then look new, so a finding
 * that rests on this may only warn. */
double per_hour(const struct inquiry *inquiry, double count);
/* What follows that figure in a message. */
const char *per_hour_words(const struct inquiry *inquiry);

/* What to show if nothing is found. Calls add up. */
void healthy(struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2);
/* The check does not apply here. */
void not_applicable(struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2);
/* A finding. The worst gives the verdict and the remedy; the evidence of all is kept. */
void found(struct inquiry *inquiry, enum verdict verdict, enum remedy remedy, const char *advice,
           const char *format, ...) PRINTF_LIKE(5);

/* The same, for a finding that is no hard fault if it fails. */
void found_by(struct inquiry *inquiry, enum basis basis, enum verdict verdict, enum remedy remedy,
              const char *advice, const char *format, ...) PRINTF_LIKE(6);

/* A test that did not run to its end. */
void unfinished(struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2);

/* Findings that two checks share. */
void judge_copy_errors(struct inquiry *inquiry);
bool judge_wrong_sms(struct inquiry *inquiry);

/* Advice that several checks give. */
#define ADVICE_RESET \
    "stop the GPU's jobs and run nvidia-smi --gpu-reset -i with its index, or reboot"
#define ADVICE_RETURN "run gpucheck bundle and ask the vendor for a replacement"
#define ADVICE_COOLING "look at the fans, the air or water flow, and the heat sink"
#define ADVICE_RESEAT "power off, reseat the card and its riser, and check the slot's BIOS settings"
#define ADVICE_POWER "check the power supplies, and reseat the card's power cables"
/* These two follow the word "rerun". */
#define ADVICE_ALONE "when nothing else uses the GPU"
#define ADVICE_FABRIC \
    "after starting Fabric Manager (nvidia-fabricmanager), at the driver's version"
