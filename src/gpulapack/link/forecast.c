#include "link/forecast.h"

#include "interfaces/gpu.h"
#include "model/job.h"
#include "model/operands.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { BUCKETS = 56 };
#define CALL_OVERHEAD_S 2e-4
#define STAGING_BYTES_PER_CORE 5e9
#define LINK_BYTES 3e10
/* A core's rate in a tuned dgemm, and the rate below which a library is not tuned or threaded. */
#define TUNED_FLOPS 4e10
#define UNTUNED_FLOPS 8e9
#define WORTH_A_PROBE_FLOPS 1e9
/* Under this, a host's time goes on waking its threads, and neither the model nor one call tells
 * it. */
#define BRIEF_S 0.01

/* In double precision: an H100's, and one Xeon core's with MKL. */
struct cost {
    double flops;
    double gpu_seconds_per_column, gpu_flops, core_flops;
};

/* Of the calls whose flops lie between two powers of two. */
static struct experience {
    _Atomic float corrections[2]; /* by place */
    atomic_uint calls;
} experiences[ROUTINE_TOTAL][PRECISION_TOTAL][BUCKETS];

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct cost cost_of(const struct call *call)
{
    double m = (double)call->m, n = (double)call->n, k = (double)call->k, nrhs = (double)call->nrhs;
    double small = fmin(m, n), cube = n * n * n, solves = 2 * n * n * nrhs;
    double qr = 2 * small * small * (fmax(m, n) - small / 3);
    switch (call->routine) {
    case GETRF:
        return (struct cost){qr / 2, 2.7e-6, 3e13, 3e10};
    case GESV:
        return (struct cost){2 * cube / 3 + solves, 3e-6, 3e13, 3e10};
    case GETRS:
    case POTRS:
        return (struct cost){solves, 4e-7, 3e13, 4e10};
    case GETRI:
        return (struct cost){4 * cube / 3, 1e-6, 2e13, 2.5e10};
    case POTRF:
    case POSV:
        return (struct cost){cube / 3 + solves, 1e-6, 3e13, 3.5e10};
    case POTRI:
        return (struct cost){2 * cube / 3, 2e-6, 1e13, 3e10};
    case GEQRF:
    case GELS:
        return (struct cost){qr + 4 * m * n * nrhs, 4.6e-6, 2e13, 2.5e10};
    case ORGQR:
        return (struct cost){2 * k * n * (m - k / 3), 2e-6, 2e13, 2.5e10};
    case ORMQR:
        return (struct cost){4 * k * m * n - 2 * k * k * (call->side == 'L' ? n : m), 2e-6, 2e13,
                             3.5e10};
    case GESVD:
    case GESDD:
        return !wants_singular_vectors(call) ? (struct cost){2 * qr, 5e-5, 6e11, 8e9}
                                             : (struct cost){9 * qr, 2.5e-5, 4e12, 8e9};
    case GEEV:
        return (struct cost){(call->jobvr == 'V' ? 25 : 10) * cube, 2e-4, 8e11, 5e9};
    default:
        /* The GPU finds the vectors in any case. */
        return call->jobz == 'V' ? (struct cost){4 * cube, 1.2e-5, 4e12, 1e10}
                                 : (struct cost){2 * cube, 1.2e-5, 2e12, 1e10};
    }
}

/* Of the rotations that QR iteration applies to the vectors. Only MKL spreads them over its
 * threads. */
static double serial_flops(const struct call *call, const struct host *host)
{
    int sides = call->routine == GESVD
                    ? (call->jobu != 'N') + (call->jobvt != 'N')
                    : (call->routine == SYEV || call->routine == SYGV) && call->jobz == 'V';
    return host->is_mkl ? 0 : sides * 4 * pow((double)order_of(call), 3);
}

static double bytes_moved(struct call *call)
{
    struct operands operands = operands_of(call);
    double bytes = 0;
    for (const struct operand *operand = operands.all; operand < operands.all + operands.count;
         operand++) {
        const struct region regions[] = {operand->read, operand->written};
        for (int i = 0; i < COUNT_OF(regions); i++)
            bytes += (double)regions[i].rows * (double)regions[i].columns *
                     (double)element_bytes(call, operand->element) /
                     (regions[i].part == PART_FULL ? 1 : 2);
    }
    return bytes;
}

/* Reference LAPACK is a hundred times slower than MKL on a node, so it pays to find out which this
 * is. Returns 0 if the library cannot be timed. */
static double time_dgemm(const struct host *host)
{
    enum { N = 192 };
    void (*dgemm)(const char *, const char *, const void *, const void *, const void *,
                  const double *, const double *, const void *, const double *, const void *,
                  const double *, double *, const void *, size_t, size_t) =
        (__typeof__(dgemm))host_routine(host, "dgemm");
    double *matrices = dgemm ? malloc((size_t)2 * N * N * sizeof *matrices) : NULL, best = HUGE_VAL;
    for (int i = 0; matrices && i < N * N; i++)
        matrices[i] = 1;
    const int64_t n = N;
    const double one = 1, zero = 0;
    for (int run = 0; matrices && run < 3; run++) {
        double began = seconds_now();
        dgemm("N", "N", &n, &n, &n, &one, matrices, &n, matrices, &n, &zero, matrices + N * N, &n,
              1, 1);
        best = fmin(best, seconds_now() - began);
    }
    free(matrices);
    return 2.0 * N * N * N / best;
}

static int cores_once(void)
{
    static atomic_int cores;
    if (cores == 0)
        cores = job_cores();
    return cores;
}

/* In tuned cores. Guessed high, so that in doubt the host gets the first call. */
static double host_strength(const struct host *host, double flops)
{
    static const char *const limits[] = {"MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                         "OMP_NUM_THREADS"};
    static _Atomic double threads, dgemm_flops = -1;
    if (threads == 0) {
        int limit = -1;
        for (int i = 0; limit <= 0 && i < COUNT_OF(limits); i++)
            limit = number_from_environment(limits[i]);
        threads = limit > 0 ? limit : cores_once();
    }
    if (dgemm_flops < 0 && flops > WORTH_A_PROBE_FLOPS)
        dgemm_flops = time_dgemm(host);
    return dgemm_flops > 0 && dgemm_flops < UNTUNED_FLOPS ? dgemm_flops / TUNED_FLOPS : threads;
}

struct forecast forecast_for(struct call *call, const struct host *host)
{
    struct cost cost = cost_of(call);
    double real_flops_in_each = is_complex(call->precision) ? 4 : 1;
    double flops = fmax(1, cost.flops) * real_flops_in_each;
    double columns = (double)(call->k ? call->k : order_of(call)), bytes = bytes_moved(call);
    const struct gpu_description *gpu = gpu_started();
    enum precision on_gpu = wants_singular_vectors(call) ? PRECISION_D : call->precision;
    struct forecast forecast = {.bucket = (int)least(BUCKETS - 1, ilogb(flops))};
    double serial = serial_flops(call, host) * real_flops_in_each;
    forecast.modelled[ON_HOST] =
        fmax(flops / cost.core_flops / host_strength(host, flops), serial / UNTUNED_FLOPS) *
        (double)real_bytes(call->precision) / 8;
    forecast.modelled[ON_GPU] = CALL_OVERHEAD_S + columns * cost.gpu_seconds_per_column +
                                flops / cost.gpu_flops / (gpu ? gpu->speed[on_gpu] : 1) +
                                bytes / fmin(LINK_BYTES, cores_once() * STAGING_BYTES_PER_CORE);
    struct experience *by_bucket = experiences[call->routine][call->precision];
    unsigned calls = ++by_bucket[forecast.bucket].calls;
    /* The first four, and then ever more rarely. */
    forecast.wants_host_timed = forecast.modelled[ON_HOST] < BRIEF_S &&
                                (calls < 4 || (calls < 32 ? calls % 4 : calls & (calls - 1)) == 0);
    /* What a somewhat smaller call showed is better than nothing, unless it was brief. */
    int64_t reach = most(0, least(3, ilogb(forecast.modelled[ON_HOST] / BRIEF_S)));
    for (enum place place = ON_HOST; place <= ON_GPU; place++) {
        double correction = 0;
        for (int bucket = forecast.bucket;
             correction <= 0 && bucket >= most(0, forecast.bucket - reach); bucket--)
            correction = (double)by_bucket[bucket].corrections[place];
        forecast.seconds[place] = forecast.modelled[place] * (correction > 0 ? correction : 1);
    }
    return forecast;
}

void forecast_learn(const struct call *call, const struct forecast *forecast, enum place place,
                    double seconds)
{
    _Atomic float *correction =
        &experiences[call->routine][call->precision][forecast->bucket].corrections[place];
    float ratio = (float)(seconds / forecast->modelled[place]), known = *correction;
    /* A first call also loads kernels and takes memory, so on the GPU it does not count. A slow
     * call is more often a disturbed one than a fast call is a lucky one. */
    if (known == 0 && place == ON_GPU)
        *correction = -1;
    else
        *correction = known <= 0 || ratio < known ? ratio : fminf(ratio, 1.25F * known);
}
