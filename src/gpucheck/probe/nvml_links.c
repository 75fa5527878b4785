/* PCIe, NVLink and the NVSwitch fabric. */
#include "probe/nvml_readings.h"
#include "util/text.h"

/* By number, since older headers lack the names. Blackwell has counters of its own. */
enum {
    FIELD_REPLAYS = 161,
    FIELD_RECOVERIES = 162,
    FIELD_CRC_ERRORS = 163,
    FIELD_BLACKWELL_RECOVERIES = 215,
    FIELD_BLACKWELL_ERRORS = 219,
};

struct total {
    nvmlReturn_t status;
    double sum;
};

static void add_counter(struct reader *reader, struct total *total, const nvmlFieldValue_t *field)
{
    double count;
    nvmlReturn_t status = nvml_field_value(reader, field, &count);
    total->sum =
        count == DEAD_COUNTER || total->sum == DEAD_COUNTER ? DEAD_COUNTER : total->sum + count;
    if (total->status != NVML_SUCCESS && status != NVML_ERROR_NOT_SUPPORTED)
        total->status = status;
}

static void read_nvlink_counters(struct reader *reader, const unsigned *links, int link_count)
{
    static const unsigned ids[] = {FIELD_CRC_ERRORS, FIELD_REPLAYS, FIELD_RECOVERIES,
                                   FIELD_BLACKWELL_ERRORS, FIELD_BLACKWELL_RECOVERIES};
    nvmlFieldValue_t fields[NVML_NVLINK_MAX_LINKS * COUNT_OF(ids)];
    int count = 0;
    for (int link = 0; link < link_count; link++)
        for (int i = 0; i < COUNT_OF(ids); i++)
            fields[count++] = (nvmlFieldValue_t){.fieldId = ids[i], .scopeId = links[link]};
    if (count > 0)
        nvml_ask_fields(reader, fields, count);

    struct total errors = {.status = NVML_ERROR_NOT_SUPPORTED}, recoveries = errors;
    for (int i = 0; i < count; i++) {
        bool recovery = fields[i].fieldId == FIELD_RECOVERIES ||
                        fields[i].fieldId == FIELD_BLACKWELL_RECOVERIES;
        add_counter(reader, recovery ? &recoveries : &errors, &fields[i]);
    }
    nvml_emit(reader, FACT_NVLINK_ERRORS, errors.status, errors.sum);
    nvml_emit(reader, FACT_NVLINK_RECOVERIES, recoveries.status, recoveries.sum);
}

static void read_nvlinks(struct reader *reader)
{
    nvmlReturn_t outcome = NVML_ERROR_NOT_SUPPORTED;
    unsigned up[NVML_NVLINK_MAX_LINKS];
    int up_count = 0;
    char down[FACT_MAX_TEXT] = "";
    for (unsigned link = 0; link < NVML_NVLINK_MAX_LINKS; link++) {
        nvmlEnableState_t state = NVML_FEATURE_DISABLED;
        nvmlReturn_t status = NVML_GPU(reader, nvmlDeviceGetNvLinkState, link, &state);
        /* Past the card's last link. */
        if (status == NVML_ERROR_NOT_SUPPORTED || status == NVML_ERROR_INVALID_ARGUMENT)
            continue;
        outcome = status;
        if (status != NVML_SUCCESS)
            break;
        if (state == NVML_FEATURE_ENABLED)
            up[up_count++] = link;
        else
            text_join(down, sizeof down, ",", "%u", link);
    }
    nvml_emit(reader, FACT_NVLINKS_UP, outcome, up_count);
    if (down[0])
        emit_text(reader->channel, FACT_NVLINKS_DOWN, "%s", down);
    read_nvlink_counters(reader, up, up_count);
}

#ifdef NVML_GPU_FABRIC_STATE_COMPLETED
struct fabric {
    unsigned state;
    nvmlReturn_t status;
    const char *health;
};

/* The older call is deprecated, and says nothing of health. */
static nvmlReturn_t query_fabric(struct reader *reader, struct fabric *fabric)
{
#ifdef nvmlGpuFabricInfo_v3
    nvmlGpuFabricInfoV_t newer = {.version = nvmlGpuFabricInfo_v3};
    nvmlReturn_t answer = NVML_GPU(reader, nvmlDeviceGetGpuFabricInfoV, &newer);
    *fabric = (struct fabric){newer.state, newer.status, "ready"};
    if (newer.healthSummary == NVML_GPU_FABRIC_HEALTH_SUMMARY_UNHEALTHY)
        fabric->health = "unhealthy";
    else if (newer.healthSummary == NVML_GPU_FABRIC_HEALTH_SUMMARY_LIMITED_CAPACITY)
        fabric->health = "limited";
    if (answer == NVML_SUCCESS || answer == NVML_ERROR_NOT_SUPPORTED)
        return answer;
#endif
    nvmlGpuFabricInfo_t older = {0};
    nvmlReturn_t status = NVML_GPU(reader, nvmlDeviceGetGpuFabricInfo, &older);
    *fabric = (struct fabric){older.state, older.status, "ready"};
    return status;
}

static void read_fabric(struct reader *reader)
{
    struct fabric fabric;
    nvmlReturn_t status = query_fabric(reader, &fabric);
    if (status == NVML_SUCCESS && fabric.state == NVML_GPU_FABRIC_STATE_NOT_SUPPORTED)
        status = NVML_ERROR_NOT_SUPPORTED;
    if (!nvml_got(reader, FACT_FABRIC_STATE, status))
        return;

    const char *state = fabric.health;
    if (fabric.state == NVML_GPU_FABRIC_STATE_NOT_STARTED)
        state = "not started";
    else if (fabric.state == NVML_GPU_FABRIC_STATE_IN_PROGRESS)
        state = "in progress";
    else if (fabric.state != NVML_GPU_FABRIC_STATE_COMPLETED) {
        emit_unread(reader->channel, FACT_FABRIC_STATE, UNREAD_ERROR ": impossible reading %u",
                    fabric.state);
        return;
    } else if (fabric.status != NVML_SUCCESS)
        state = "failed";
    emit_text(reader->channel, FACT_FABRIC_STATE, "%s", state);
}
#else
/* From Hopper on, a GPU behind a switch has a state, and a node whose fabric is down must not pass.
 */
static void read_fabric(struct reader *reader)
{
    nvmlIntNvLinkDeviceType_t far_end;
    int major, minor;
    if (NVML_GPU(reader, nvmlDeviceGetNvLinkRemoteDeviceType, 0, &far_end) == NVML_SUCCESS &&
        far_end == NVML_NVLINK_DEVICE_TYPE_SWITCH &&
        NVML_GPU(reader, nvmlDeviceGetCudaComputeCapability, &major, &minor) == NVML_SUCCESS &&
        major >= 9)
        emit_unread(reader->channel, FACT_FABRIC_STATE,
                    UNREAD_ERROR ": build gpucheck with the nvml.h of CUDA 12 or later");
    else
        emit_unread(reader->channel, FACT_FABRIC_STATE, OLD_HEADER);
}
#endif

void read_links(struct reader *reader)
{
    NVML_READ(reader, FACT_PCIE_GENERATION_MAX, unsigned, 1, nvmlDeviceGetMaxPcieLinkGeneration,
              &value);
#if NVML_API_VERSION >= 12
    NVML_READ(reader, FACT_PCIE_GENERATION_CARD, unsigned, 1, nvmlDeviceGetGpuMaxPcieLinkGeneration,
              &value);
#endif
    NVML_READ(reader, FACT_PCIE_WIDTH_MAX, unsigned, 1, nvmlDeviceGetMaxPcieLinkWidth, &value);
    NVML_READ(reader, FACT_PCIE_WIDTH, unsigned, 1, nvmlDeviceGetCurrPcieLinkWidth, &value);
    NVML_READ(reader, FACT_PCIE_REPLAYS, unsigned, 1, nvmlDeviceGetPcieReplayCounter, &value);
    read_nvlinks(reader);
    read_fabric(reader);
}
