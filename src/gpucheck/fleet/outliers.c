/* Names the figures that are beyond their bounds, and says what to do about them. */
#include "checks/between.h"
#include "fleet/fleet.h"
#include "util/text.h"

#include <stdlib.h>

enum trouble { SLOW_CARD, SLOW_LINK, SLOW_BETWEEN, HOT, LINK_ERRORS, MEMORY_ERRORS, TROUBLE_TOTAL };

static const struct {
    const char *words;
    enum remedy remedy;
    const char *advice;
} troubles[TROUBLE_TOTAL] = {
    [SLOW_CARD] = {"slower", REMEDY_RERUN,
                   "on this node; if it stays slow, reset the GPU, check its cooling, and then ask "
                   "the vendor for a replacement"},
    [SLOW_LINK] = {"slower", REMEDY_RERUN, "on an idle node; if it stays slow, " ADVICE_RESEAT},
    [SLOW_BETWEEN] = {"slower", REMEDY_RERUN, "on an idle node; if it stays slow, " ADVICE_LINK},
    [HOT] = {"hotter", REMEDY_COOLING, ADVICE_COOLING},
    [LINK_ERRORS] = {"more errors", REMEDY_RESEAT, ADVICE_RESEAT},
    [MEMORY_ERRORS] = {"more errors", REMEDY_RERUN,
                       "gpucheck accept on this node; if the count grows, " ADVICE_RETURN},
};

static enum trouble trouble_of(const struct measure *measure)
{
    if (measure->fact == FACT_PEER_COPIES || measure->fact == FACT_ALL_REDUCE_GBS)
        return SLOW_BETWEEN;
    if (measure->symptom == SYMPTOM_SLOW)
        return measure->by_slot ? SLOW_LINK : SLOW_CARD;
    if (measure->symptom == SYMPTOM_HOT)
        return HOT;
    return measure->fact == FACT_PCIE_REPLAYS || measure->fact == FACT_NVLINK_ERRORS ||
                   measure->fact == FACT_NVLINK_RECOVERIES
               ? LINK_ERRORS
               : MEMORY_ERRORS;
}

static char *describe(const struct measure *measure, const struct figure *figure, bool regressed)
{
    int decimals = measure_decimals(measure, figure->usual);
    if (measure->symptom == SYMPTOM_ERRORS)
        return formatted("%s is %.0f, and the usual count is %.0f", measure_name(measure),
                         figure->value, figure->usual);
    bool slow = measure->symptom == SYMPTOM_SLOW;
    return formatted("%s is %.*f %s, %.*f%s %s %s %.*f", measure_name(measure), decimals,
                     figure->value, measure->unit, slow ? 1 : 0,
                     measure_gap(measure, figure->value, figure->usual), measure_gap_unit(measure),
                     slow ? "below" : "above", regressed ? "its earlier" : "the usual", decimals,
                     figure->usual);
}

static bool is_beyond(const struct figure *figure)
{
    return figure_standing(figure) > 1;
}

static bool is_slow_card(const struct member *member)
{
    for (int m = 0; m < measure_count; m++)
        if (is_beyond(&member->figures[m]) && trouble_of(&measures[m]) == SLOW_CARD)
            return true;
    return false;
}

/* Cards do not all go bad together, so replacing them would mend nothing. */
static const char *advice_for(const struct node *node, enum trouble trouble)
{
    bool all_slow = trouble == SLOW_CARD && node->member_count - 1 > 1;
    for (int place = 1; all_slow && place < node->member_count; place++)
        all_slow = is_slow_card(&node->members[place]);
    return all_slow ? "on this node; all its GPUs are slow, so before you replace any, check what "
                      "they share: cooling, power supplies, clock settings and firmware"
                    : troubles[trouble].advice;
}

/* One finding for a trouble, however many measures show it. */
static void add_finding(struct member *member, const struct figure *figures, enum trouble trouble,
                        int worst, bool regressed)
{
    char others[1024] = "";
    for (int m = 0; m < measure_count; m++)
        if (m != worst && is_beyond(&figures[m]) && trouble_of(&measures[m]) == trouble)
            text_join(others, sizeof others, ", ", "%s", measure_name(&measures[m]));
    char *evidence = describe(&measures[worst], &figures[worst], regressed);
    char *summary = formatted("%s than %s: %s%s%s", troubles[trouble].words,
                              regressed ? "in the baseline" : "its peers", evidence,
                              others[0] ? "; also " : "", others);
    free(evidence);
    member_add_finding(member,
                       (struct finding){NULL, FLEET_CHECK, VERDICT_WARN, troubles[trouble].remedy,
                                        advice_for(member->node, trouble), summary});
}

void name_outliers(struct fleet *fleet, struct member *member, const struct figure *figures,
                   bool regressed)
{
    int worst[TROUBLE_TOTAL];
    for (enum trouble trouble = 0; trouble < TROUBLE_TOTAL; trouble++)
        worst[trouble] = -1;
    for (int m = 0; m < measure_count; m++) {
        if (!is_beyond(&figures[m]))
            continue;
        APPENDED(fleet->outliers, fleet->outlier_count) = (struct outlier){
            .member = member,
            .whole_node = member->index == THE_NODE,
            .symptom = regressed ? SYMPTOM_REGRESSED : measures[m].symptom,
            .fact = measure_name(&measures[m]),
            .value = figures[m].value,
            .usual = figures[m].usual,
            .summary = describe(&measures[m], &figures[m], regressed),
        };
        int *so_far = &worst[trouble_of(&measures[m])];
        if (*so_far < 0 || figure_standing(&figures[m]) > figure_standing(&figures[*so_far]))
            *so_far = m;
    }
    /* Where its peers have already shown a trouble, the baseline adds nothing to do. */
    for (enum trouble trouble = 0; trouble < TROUBLE_TOTAL; trouble++)
        if (worst[trouble] >= 0 && !(regressed && is_beyond(&member->figures[worst[trouble]])))
            add_finding(member, figures, trouble, worst[trouble], regressed);
}

void find_outliers(struct fleet *fleet)
{
    for (int i = 0; i < fleet->node_count; i++) {
        struct member *members = fleet->nodes[i]->members;
        for (int place = 0; place < fleet->nodes[i]->member_count; place++)
            name_outliers(fleet, &members[place], members[place].figures, false);
    }
}
