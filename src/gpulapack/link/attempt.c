#include "link/attempt.h"

#include "interfaces/gpu.h"
#include "interfaces/surroundings.h"
#include "link/geev.h"
#include "link/log.h"
#include "link/start_up.h"
#include "link/workspace.h"
#include "model/operands.h"

#include <stdio.h>
#include <stdlib.h>

/* The host calls its own routines through us, and they are part of the call that it was given.
 * This is where that call's attempt lies on the stack, or 0. A flag would stay set after an xerbla
 * that jumps out, as R's does. */
static _Thread_local uintptr_t in_host_below;

static const char *weigh(const struct forecast *forecast)
{
    if (forecast->seconds[ON_HOST] < CLEAR_GAIN * forecast->seconds[ON_GPU])
        return "the host is as fast";
    if (forecast->wants_host_timed)
        return "it is brief, and the host is being timed";
    if (gpu_started() || start_up_pays(forecast))
        return NULL;
    return "the gain would not yet pay for starting CUDA";
}

static const char *why_not_gpu(struct attempt *attempt)
{
    struct call *call = &attempt->call;
    struct operands operands = operands_of(call);
    if (settings.use == USE_NEVER)
        return "GPULAPACK_GPU=never";
    if (is_empty(operands.all[0].read) || (call->routine == GELS && call->nrhs == 0) ||
        (call->routine == ORMQR && least(call->m, call->n) == 0))
        return "it is empty";
    if (call->routine == GEEV && involves_left_vectors(call))
        return "cuSOLVER has no left eigenvectors";
    if (settings.use == USE_WHEN_FASTER &&
        order_of(call) < (settings.threshold < 0 ? SMALLEST_GAIN : settings.threshold))
        return settings.threshold < 0 ? "it is small" : "it is under GPULAPACK_THRESHOLD";
    attempt->forecast = forecast_for(call, attempt->host);
    attempt->is_typical = true;
    return settings.use == USE_ALWAYS || settings.threshold >= 0 ? NULL : weigh(&attempt->forecast);
}

static bool leave_to_host(struct attempt *attempt, const char *reason)
{
    attempt->reason = reason;
    attempt->began = seconds_now();
    in_host_below = (uintptr_t)attempt;
    return false;
}

bool attempt_begin(struct attempt *attempt)
{
    struct call *call = &attempt->call;
    bool query = attempt->work && (call->lwork < 1 || call->lrwork < 0 || call->liwork < 0);
    /* After a bad argument the host's xerbla may never return, so nothing may be left to undo. */
    if ((uintptr_t)attempt < in_host_below || query || call_prepare(call))
        return false;
    in_host_below = 0;
    const char *reason = why_not_gpu(attempt);
    return reason ? leave_to_host(attempt, reason) : true;
}

static void write_subset(const struct call *call)
{
    write_integer(call->found, call->wide_integers, 0, call->found_count);
    /* Each vector's nonzero elements lie in rows 1 to n. LAPACK says so only when it finds all. */
    for (int64_t i = 0;
         call->jobz == 'V' && call->range != 'V' && call->found_count == call->n && i < 2 * call->n;
         i++)
        write_integer(call->isuppz, call->wide_integers, i, i % 2 ? call->n : 1);
}

static double run_on_gpu(struct attempt *attempt)
{
    struct outcome *outcome = &attempt->outcome;
    double asked = seconds_now();
    bool claimed = gpu_claim(settings.use == USE_ALWAYS, outcome);
    double began = seconds_now();
    if (claimed) {
        gpu_engine(outcome)->run_from_host(&attempt->call, true, outcome);
        gpu_release();
    }
    double ended = seconds_now();
    log_overhead((outcome->status == GPULAPACK_SUCCESS ? began : ended) - asked);
    return ended - began;
}

static bool try_gpu(struct attempt *attempt)
{
    struct call *call = &attempt->call;
    if (call->routine == GEEV && needs_balancing(call))
        return leave_to_host(attempt, "it needs balancing");

    double seconds = run_on_gpu(attempt);
    if (attempt->outcome.half_written) {
        fprintf(stderr,
                "gpulapack: %s: the GPU failed while its results were replacing the inputs: %s\n",
                call->name, attempt->outcome.message);
        abort();
    }
    if (attempt->outcome.status != GPULAPACK_SUCCESS) {
        attempt->is_typical = false;
        return leave_to_host(attempt, attempt->outcome.message);
    }
    if (call->routine == SYEVR)
        write_subset(call);
    forecast_learn(call, &attempt->forecast, ON_GPU, seconds);
    log_call(call, ON_GPU,
             settings.use == USE_ALWAYS ? "GPULAPACK_GPU=always"
             : settings.threshold >= 0  ? "it reaches GPULAPACK_THRESHOLD"
                                        : "the GPU is faster",
             seconds, &attempt->forecast);
    return true;
}

bool attempt_run(struct attempt *attempt)
{
    const struct call *call = &attempt->call;
    if (attempt->work && !workspace_suffices(call, read_real(attempt->work, call->precision, 0)))
        return false;
    struct surroundings surroundings = surroundings_set_aside();
    bool done = try_gpu(attempt);
    surroundings_restore(&surroundings);
    return done;
}

void attempt_end(struct attempt *attempt)
{
    if (!attempt->reason)
        return;
    in_host_below = 0;
    double seconds = seconds_now() - attempt->began;
    if (attempt->is_typical) {
        forecast_learn(&attempt->call, &attempt->forecast, ON_HOST, seconds);
        start_up_forgone(&attempt->forecast, attempt->began, attempt->began + seconds);
    }
    log_call(&attempt->call, ON_HOST, attempt->reason, seconds, &attempt->forecast);
}
