#include "checks/registry.h"

#include <driver_types.h>

#define RESET_OR_RETURN ADVICE_RESET "; replace it if this comes back"
#define NEWER_DRIVER "with a newer driver, or a gpucheck built by a CUDA no newer than the driver"

/* An error that is not listed blames the set-up or gpucheck, not the GPU. */
static const struct {
    enum cudaError code;
    enum verdict verdict;
    enum remedy remedy;
    const char *advice;
} errors[] = {
    {cudaErrorSystemNotReady, VERDICT_FAIL, REMEDY_RERUN, ADVICE_FABRIC},
    {cudaErrorECCUncorrectable, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorNvlinkUncorrectable, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorLaunchFailure, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorIllegalAddress, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorIllegalInstruction, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorMisalignedAddress, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorHardwareStackError, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorInvalidPc, VERDICT_FAIL, REMEDY_RESET, RESET_OR_RETURN},
    {cudaErrorUnknown, VERDICT_FAIL, REMEDY_REBOOT,
     "but first see that the nvidia_uvm module is loaded and /dev/nvidia-uvm can be opened"},
    {cudaErrorDevicesUnavailable, VERDICT_UNDETERMINED, REMEDY_RERUN, "when it is no longer busy"},
    {cudaErrorMemoryAllocation, VERDICT_UNDETERMINED, REMEDY_RERUN,
     "when it is no longer busy, and with no limit on virtual memory (ulimit -v)"},
    {cudaErrorInsufficientDriver, VERDICT_UNDETERMINED, REMEDY_RERUN,
     "with libcuda.so.1 installed, and a gpucheck built by a CUDA no newer than the driver"},
    {cudaErrorCallRequiresNewerDriver, VERDICT_UNDETERMINED, REMEDY_RERUN, NEWER_DRIVER},
    {cudaErrorUnsupportedPtxVersion, VERDICT_UNDETERMINED, REMEDY_RERUN, NEWER_DRIVER},
    {cudaErrorStubLibrary, VERDICT_UNDETERMINED, REMEDY_RERUN,
     "with CUDA's stubs folder off LD_LIBRARY_PATH"},
    {cudaErrorSystemDriverMismatch, VERDICT_UNDETERMINED, REMEDY_RERUN,
     "with no stale libcuda.so.1 on LD_LIBRARY_PATH; after a driver upgrade, reboot"},
    {cudaErrorNoKernelImageForDevice, VERDICT_UNDETERMINED, REMEDY_RERUN,
     "with a gpucheck built for this GPU's architecture; V100 needs CUDA 12"},
};

static void judge(struct inquiry *inquiry)
{
    if (facts_known(inquiry->gpu, FACT_NOT_LOADED) && !facts_known(inquiry->gpu, FACT_CUDA_ERROR)) {
        found(inquiry, VERDICT_UNDETERMINED, REMEDY_RERUN, "on a GPU that is yours and idle",
              "not loaded: %s", facts_text(inquiry->gpu, FACT_NOT_LOADED));
        return;
    }
    if (!have(inquiry, FACT_CUDA_ERROR))
        return;
    int code = facts_code(inquiry->gpu, FACT_CUDA_ERROR, 0);
    if (code == cudaSuccess) {
        int capability = facts_code(inquiry->gpu, FACT_COMPUTE_CAPABILITY, 0);
        healthy(inquiry, "no errors; compute capability %d.%d", capability / 10, capability % 10);
        return;
    }
    int i = 0;
    while (i < COUNT_OF(errors) && (int)errors[i].code != code)
        i++;
    bool listed = i < COUNT_OF(errors);
    found(inquiry, listed ? errors[i].verdict : VERDICT_UNDETERMINED,
          listed ? errors[i].remedy : REMEDY_RERUN, listed ? errors[i].advice : NULL,
          "CUDA error %d: %s%s", code, facts_text(inquiry->gpu, FACT_CUDA_ERROR_TEXT),
          code == cudaErrorSystemNotReady ? "; Fabric Manager is not ready" : "");
}

const struct check check_cuda = {
    .name = "cuda",
    .level = LEVEL_QUICK,
    .in_burn = true,
    .load = LOAD_OPEN,
    .purpose = "CUDA starts on the GPU, and runs the tests without an error",
    .limits = "ask_slurm load_timeout_s",
    .judge_gpu = judge,
};
