/* An idle link trains down to a lower generation, so the current one is host-copy's to judge. */
#include "checks/registry.h"
#include "model/expected.h"
#include "model/gpu_models.h"

static void judge_width(struct inquiry *inquiry)
{
    const struct facts *gpu = inquiry->gpu;
    double width = number_of(inquiry, FACT_PCIE_WIDTH);
    double slot = facts_number(gpu, FACT_PCIE_WIDTH_MAX);
    double expected = expected_pcie_width(inquiry->config, gpu);
    bool stated = config_stated(inquiry->config, gpu, SET_PCIE_WIDTH);
    /* A hypervisor may show any link that it likes. */
    bool believed = stated || gpu_is_calibrated(gpu) || !gpu_is_in_a_guest(gpu);

    if (width < expected && (stated || width < slot))
        found_by(inquiry, BASIS_LIMIT, believed ? VERDICT_FAIL : VERDICT_WARN, REMEDY_RESEAT,
                 ADVICE_RESEAT, "the link is x%.0f, not x%.0f", width, expected);
    else if (width < expected || (width < slot && !stated && !gpu_model_of(gpu)))
        found(inquiry, VERDICT_WARN, REMEDY_RESEAT,
              "move the card to a full slot, or state this width as [node] pcie_width",
              "the link is x%.0f, and the card can do x%.0f", width,
              width < expected ? expected : slot);
    else if (width > 0)
        healthy(inquiry, "x%.0f (expected x%.0f)", width, expected);
}

/* Cards often sit in an older host by design, but a wrong BIOS setting looks the same. A calibrated
 * model is known to come in hosts of its own generation, or at worst the one before. */
static void judge_slot(struct inquiry *inquiry)
{
    enum { OLDEST_SERVER_GENERATION = 3 };
    const struct facts *gpu = inquiry->gpu;
    bool calibrated = gpu_is_calibrated(gpu);
    double slot = facts_number(gpu, FACT_PCIE_GENERATION_MAX);
    double stated = limit_of(inquiry, SET_PCIE_GENERATION);
    double due = number_or(stated, facts_number(gpu, FACT_PCIE_GENERATION_CARD));
    if (slot < due && (calibrated || stated > 0 || slot < OLDEST_SERVER_GENERATION))
        found_by(inquiry, BASIS_LIMIT,
                 stated > 0 || (calibrated && slot < due - 1) ? VERDICT_FAIL : VERDICT_WARN,
                 REMEDY_RESEAT,
                 "check the slot's BIOS settings; if the host is older by design, state [node] "
                 "pcie_generation",
                 "the slot allows PCIe %.0f, not %.0f", slot, due);
    else if (slot > 0)
        healthy(inquiry, "generation %.0f", slot);
}

static void judge(struct inquiry *inquiry)
{
    if (gpu_has_trait(inquiry->gpu, TRAIT_C2C) ||
        facts_text_is(inquiry->gpu, FACT_VIRTUALIZATION, "vgpu")) {
        not_applicable(inquiry, "it has no PCIe link of its own");
        return;
    }
    judge_slot(inquiry);
    judge_width(inquiry);
    double replays = number_of(inquiry, FACT_PCIE_REPLAYS);
    inquiry->result.margin = -number_or(replays, 0);
    if (per_hour(inquiry, replays) > limit_of(inquiry, SET_PCIE_REPLAY_RATE))
        found(inquiry, VERDICT_WARN, REMEDY_RESEAT, ADVICE_RESEAT, "%.0f replays, %.0f %s", replays,
              per_hour(inquiry, replays), per_hour_words(inquiry));
    else if (replays >= 0)
        healthy(inquiry, "%.0f replays", replays);
}

const struct check check_pcie = {
    .name = "pcie",
    .level = LEVEL_STATUS,
    .purpose = "The PCIe link has its generation and all its lanes, and few replays",
    .limits = "pcie_generation pcie_width pcie_replays_per_hour",
    .judge_gpu = judge,
};
