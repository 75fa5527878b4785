/* A stand-in libnvidia-ml.so.1 for tests: healthy H100s on an NVSwitch, unless the script says
 * otherwise. With OLD_DRIVER it lacks the functions that came after driver 525. */
#include "nvml_scenario.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static char devices[256];

#define ENTER(device)                                      \
    int gpu = (int)((char *)(device)-devices);             \
    nvmlReturn_t scripted = scenario_enter(gpu, __func__); \
    if (scripted != NVML_SUCCESS)                          \
    return scripted
#define READING(name, healthy) scenario_number(gpu, name, healthy)
#define SMALL(name, healthy) ((unsigned)READING(name, healthy))

#define SIMPLE(function, type, name, healthy)                           \
    nvmlReturn_t function(nvmlDevice_t device, __typeof__(type) *value) \
    {                                                                   \
        ENTER(device);                                                  \
        *value = (type)READING(name, healthy);                          \
        return NVML_SUCCESS;                                            \
    }
#define TEXT(function, name, ...)                                         \
    nvmlReturn_t function(nvmlDevice_t device, char *text, unsigned size) \
    {                                                                     \
        ENTER(device);                                                    \
        if (scenario_text(gpu, name))                                     \
            snprintf(text, size, "%s", scenario_text(gpu, name));         \
        else                                                              \
            snprintf(text, size, __VA_ARGS__);                            \
        return NVML_SUCCESS;                                              \
    }
#define CLOCK(function, sm_name, memory_name)                                            \
    nvmlReturn_t function(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz)      \
    {                                                                                    \
        ENTER(device);                                                                   \
        *mhz = type == NVML_CLOCK_MEM ? SMALL(memory_name, 2619) : SMALL(sm_name, 1980); \
        return NVML_SUCCESS;                                                             \
    }

// clang-format off
TEXT(nvmlDeviceGetUUID, "uuid", "GPU-%08x-1111-2222-3333-444444444444", 0xa0000000U + (unsigned)gpu)
TEXT(nvmlDeviceGetName, "name", "NVIDIA H100 80GB HBM3")
TEXT(nvmlDeviceGetSerial, "serial", "16500000000%02d", gpu)
TEXT(nvmlDeviceGetVbiosVersion, "vbios", "96.00.74.00.0D")
SIMPLE(nvmlDeviceGetMinorNumber, unsigned, "minor", gpu)
SIMPLE(nvmlDeviceGetComputeMode, nvmlComputeMode_t, "compute_mode", 0)
SIMPLE(nvmlDeviceGetVirtualizationMode, nvmlGpuVirtualizationMode_t, "virtualization", 0)
SIMPLE(nvmlDeviceGetPersistenceMode, nvmlEnableState_t, "persistence", 1)
SIMPLE(nvmlDeviceGetPowerUsage, unsigned, "power_mw", 71000)
SIMPLE(nvmlDeviceGetEnforcedPowerLimit, unsigned, "power_limit_mw", 700000)
SIMPLE(nvmlDeviceGetPowerManagementDefaultLimit, unsigned, "default_power_limit_mw", 700000)
SIMPLE(nvmlDeviceGetMaxPcieLinkGeneration, unsigned, "pcie_generation_max", 5)
#if NVML_API_VERSION >= 12
SIMPLE(nvmlDeviceGetGpuMaxPcieLinkGeneration, unsigned, "pcie_generation_card", 5)
#endif
SIMPLE(nvmlDeviceGetCurrPcieLinkGeneration, unsigned, "pcie_generation", 1)
SIMPLE(nvmlDeviceGetMaxPcieLinkWidth, unsigned, "pcie_width_max", 16)
SIMPLE(nvmlDeviceGetCurrPcieLinkWidth, unsigned, "pcie_width", 16)
SIMPLE(nvmlDeviceGetPcieReplayCounter, unsigned, "pcie_replays", 0)
CLOCK(nvmlDeviceGetClockInfo, "sm_clock", "memory_clock")
CLOCK(nvmlDeviceGetMaxClockInfo, "sm_clock_max", "memory_clock_max")
CLOCK(nvmlDeviceGetApplicationsClock, "sm_clock_set", "memory_clock_set")
CLOCK(nvmlDeviceGetDefaultApplicationsClock, "sm_clock_default", "memory_clock_default")
// clang-format on

nvmlReturn_t nvmlInit_v2(void)
{
    return scenario_enter(NO_GPU, __func__);
}

const char *nvmlErrorString(nvmlReturn_t status)
{
    return status == NVML_ERROR_GPU_IS_LOST ? "GPU is lost" : "Scripted error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned size)
{
    const char *scripted = scenario_text(NO_GPU, "driver");
    snprintf(version, size, "%s", scripted ? scripted : "580.95.05");
    return scenario_enter(NO_GPU, __func__);
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = (unsigned)scenario_number(NO_GPU, "gpus", 8);
    return scenario_enter(NO_GPU, __func__);
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
    *device = (nvmlDevice_t)&devices[index];
    return scenario_enter((int)index, __func__);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    ENTER(device);
    *pci = (nvmlPciInfo_t){.bus = SMALL("bus", 0x1a + 0x10 * gpu) & 0xff,
                           .pciDeviceId = SMALL("device_id", 0x2330) << 16 | 0x10de};
    snprintf(pci->busId, sizeof pci->busId, "00000000:%02X:00.0", pci->bus);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    ENTER(device);
    *major = (int)READING("capability", 90) / 10;
    *minor = (int)READING("capability", 90) % 10;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *now, unsigned *pending)
{
    ENTER(device);
    *now = SMALL("mig", 0);
    *pending = SMALL("mig_pending", *now);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *processes)
{
    ENTER(device);
    *count = READING("pid", 0) != 0;
    processes[0] = (nvmlProcessInfo_t){.pid = SMALL("pid", 0)};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                      nvmlProcessInfo_t *processes)
{
    (void)processes;
    ENTER(device);
    *count = SMALL("graphics_processes", 0);
    return *count ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    ENTER(device);
    memory->total = 81559ULL << 20;
    memory->used = (unsigned long long)READING("used_mib", 0) << 20;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t device, nvmlEnableState_t *now,
                                  nvmlEnableState_t *pending)
{
    ENTER(device);
    *now = SMALL("ecc", 1);
    *pending = SMALL("ecc_pending", *now);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type,
                                         nvmlEccCounterType_t span, unsigned long long *count)
{
    static const char *const names[2][2] = {{"corrected", "corrected_lifetime"},
                                            {"uncorrected", "uncorrected_lifetime"}};
    ENTER(device);
    *count = (unsigned long long)READING(names[type][span], 0);
    return READING("ecc", 1) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *correctable,
                                       unsigned *uncorrectable, unsigned *pending, unsigned *failed)
{
    ENTER(device);
    *correctable = 0;
    *uncorrectable = SMALL("remapped_rows", 0);
    *pending = SMALL("remap_pending", 0);
    *failed = SMALL("remap_failed", 0);
    return scenario_text(gpu, "retires_pages") ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetRetiredPagesPendingStatus(nvmlDevice_t device, nvmlEnableState_t *pending)
{
    ENTER(device);
    *pending = SMALL("retirement_pending", 0);
    return scenario_text(gpu, "retires_pages") ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned *celsius)
{
    (void)sensor;
    ENTER(device);
    *celsius = SMALL("temperature", 34 + gpu);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device,
                                               nvmlTemperatureThresholds_t which, unsigned *celsius)
{
    static const unsigned shutdown_slowdown_memory_max[] = {95, 92, 95, 87};
    ENTER(device);
    *celsius = SMALL("thresholds", shutdown_slowdown_memory_max[which % 4]);
    return NVML_SUCCESS;
}

/* "flicker" is a reason that only the first look sees. */
static unsigned long long clock_events(int gpu)
{
    static bool seen[sizeof devices];
    long long flicker = seen[gpu] ? 0 : READING("flicker", 0);
    seen[gpu] = true;
    return (unsigned long long)(READING("clock_events", 1) | flicker);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
                                                       unsigned long long *events)
{
    ENTER(device);
    *events = clock_events(gpu);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link, nvmlEnableState_t *state)
{
    ENTER(device);
    *state = !(READING("nvlinks_down_mask", 0) >> link & 1);
    return link < READING("nvlinks", 18) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned link,
                                                 nvmlIntNvLinkDeviceType_t *type)
{
    ENTER(device);
    *type = READING("nvswitch", 0) ? NVML_NVLINK_DEVICE_TYPE_SWITCH : NVML_NVLINK_DEVICE_TYPE_GPU;
    return link < READING("nvlinks", 18) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

#ifdef NVML_GPU_FABRIC_STATE_COMPLETED
nvmlReturn_t nvmlDeviceGetGpuFabricInfo(nvmlDevice_t device, nvmlGpuFabricInfo_t *fabric)
{
    ENTER(device);
    fabric->state = (unsigned char)READING("fabric_state", NVML_GPU_FABRIC_STATE_COMPLETED);
    fabric->status = SMALL("fabric_status", 0);
    return NVML_SUCCESS;
}
#endif

static void answer_field(int gpu, nvmlFieldValue_t *field)
{
    static const struct {
        unsigned id;
        const char *name;
        long long healthy; /* negative for a field that an H100 lacks */
    } fields[] = {
        {29, "retired_single", -1},     {30, "retired_double", -1},
        {82, "memory_temperature", 40}, {161, "nvlink_replays", 0},
        {162, "nvlink_recoveries", 0},  {163, "nvlink_crc_errors", 0},
        {230, "recovery_action", 0},    {270, "thermal_slowdown_ns", 0},
        {271, "power_brake_ns", 0},
    };
    long long value = -1;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i].id == field->fieldId)
            value = READING(fields[i].name, fields[i].healthy);
    field->valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
    field->value.ullVal = (unsigned long long)value;
    field->nvmlReturn = value < 0 ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
#ifdef OLD_DRIVER
    if (field->fieldId > 170)
        field->nvmlReturn = NVML_ERROR_INVALID_ARGUMENT;
#endif
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *fields)
{
    ENTER(device);
    for (int i = 0; i < count; i++)
        answer_field(gpu, &fields[i]);
    return NVML_SUCCESS;
}

#ifndef OLD_DRIVER

#ifdef nvmlClocksEventReasonAll
nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device, unsigned long long *events)
{
    ENTER(device);
    *events = clock_events(gpu);
    return NVML_SUCCESS;
}
#endif

#ifdef nvmlEccSramErrorStatus_v1
nvmlReturn_t nvmlDeviceGetSramEccErrorStatus(nvmlDevice_t device, nvmlEccSramErrorStatus_t *status)
{
    ENTER(device);
    status->bThresholdExceeded = SMALL("sram_threshold", 0);
    return NVML_SUCCESS;
}
#endif

#ifdef nvmlRepairStatus_v1
nvmlReturn_t nvmlDeviceGetRepairStatus(nvmlDevice_t device, nvmlRepairStatus_t *status)
{
    ENTER(device);
    status->bChannelRepairPending = SMALL("repair_pending", 0);
    status->bTpcRepairPending = 0;
    return NVML_SUCCESS;
}
#endif

#ifdef HAVE_NVML_UNREPAIRABLE
nvmlReturn_t nvmlDeviceGetUnrepairableMemoryFlag_v1(nvmlDevice_t device,
                                                    nvmlUnrepairableMemoryStatus_v1_t *status)
{
    ENTER(device);
    status->bUnrepairableMemory = SMALL("unrepairable", 0);
    return NVML_SUCCESS;
}
#endif

#ifdef nvmlGpuFabricInfo_v3
nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t device, nvmlGpuFabricInfoV_t *fabric)
{
    ENTER(device);
    fabric->state = (unsigned char)READING("fabric_state", NVML_GPU_FABRIC_STATE_COMPLETED);
    fabric->status = SMALL("fabric_status", 0);
    fabric->healthSummary = (unsigned char)READING("fabric_health", 1);
    return NVML_SUCCESS;
}
#endif

#endif
