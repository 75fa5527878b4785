/* One call at work on the GPU: its handles, its memory and its first error. */
#pragma once

#include "model/operands.h"
#include "model/outcome.h"

#include <cusolverDn.h>

/* For one context, and one thread at a time. */
struct handles {
    cusolverDnHandle_t solver;
    cusolverDnParams_t parameters;
    cublasHandle_t blas;
    cudaMemPool_t pool;
    struct findings {
        double largest[MOST_OPERANDS];
        int info;
    } * findings; /* on the device */
};

enum { MOST_ALLOCATIONS = 48 };

struct work {
    struct handles *handles;
    cudaStream_t stream;
    enum precision precision;
    cudaDataType scalar_type, real_type;
    int *info;      /* on the device */
    double largest; /* the largest part of an element of a */
    struct outcome *outcome;
    struct allocation {
        void *memory;
        bool on_host;
    } allocations[MOST_ALLOCATIONS];
    int allocation_count;
};

/* In the current context. */
bool handles_create(struct handles *handles, struct outcome *outcome);

bool work_begin(struct work *work, struct handles *handles, cudaStream_t stream,
                enum precision precision, struct outcome *outcome);
void work_set_precision(struct work *work, enum precision precision);
/* Waits for the stream, and frees what the call allocated. */
void work_end(struct work *work);

/* Each notes a failure, and returns whether there has been none so far. */
bool cuda_ok(struct outcome *outcome, cudaError_t status);
bool solver_ok(struct outcome *outcome, cusolverStatus_t status);
bool blas_ok(struct outcome *outcome, cublasStatus_t status);

static inline bool going(const struct work *work)
{
    return work->outcome->status == GPULAPACK_SUCCESS;
}

/* Each makes its call only if nothing has failed, so a routine reads as a plain list of steps. */
#define CUDA(call) ((void)(going(work) && cuda_ok(work->outcome, (call))))
#define BLAS(call) ((void)(going(work) && blas_ok(work->outcome, (call))))
#define SOLVER(call) ((void)(going(work) && solver_ok(work->outcome, (call))))

/* Calls the function of the work's precision. Pointers must be void. */
#define TYPED(library, real, complex, ...)                               \
    (work->precision == PRECISION_S   ? library##S##real(__VA_ARGS__)    \
     : work->precision == PRECISION_D ? library##D##real(__VA_ARGS__)    \
     : work->precision == PRECISION_C ? library##C##complex(__VA_ARGS__) \
                                      : library##Z##complex(__VA_ARGS__))

/* Calls a function of cuSOLVER's 64-bit interface, with the workspace that it asks for. What
 * follows `arguments` goes after the workspace. */
#define SPREAD(...) __VA_ARGS__
#define SOLVE(name, arguments, ...)                                                             \
    do {                                                                                        \
        size_t on_device = 0, on_host = 0;                                                      \
        SOLVER(cusolverDnX##name##_bufferSize(work->handles->solver, work->handles->parameters, \
                                              SPREAD arguments, work->scalar_type, &on_device,  \
                                              &on_host));                                       \
        void *device_space = work_allocate(work, on_device),                                    \
             *host_space = work_allocate_on_host(work, on_host);                                \
        SOLVER(cusolverDnX##name(work->handles->solver, work->handles->parameters,              \
                                 SPREAD arguments, work->scalar_type, device_space, on_device,  \
                                 host_space, on_host, __VA_ARGS__));                            \
    } while (0)

/* The same for the older interface, which has a function for each precision and counts in ints. */
#define SOLVE_TYPED(real, complex, ...)                                                            \
    do {                                                                                           \
        int count = 0;                                                                             \
        SOLVER(TYPED(cusolverDn, real##_bufferSize, complex##_bufferSize, work->handles->solver,   \
                     __VA_ARGS__, &count));                                                        \
        void *space = work_allocate(work, (size_t)most(count, 1) * scalar_bytes(work->precision)); \
        SOLVER(TYPED(cusolverDn, real, complex, work->handles->solver, __VA_ARGS__, space, count,  \
                     work->info));                                                                 \
    } while (0)

/* These last until work_end. After a failure they give NULL. */
void *work_allocate(struct work *work, size_t bytes);
void *work_allocate_on_host(struct work *work, size_t bytes);
struct array work_array(struct work *work, int64_t rows, int64_t columns, size_t element_size);

/* Copies from the device, and waits. */
void work_fetch(struct work *work, void *to, const void *from, size_t bytes);
/* Fails the call, with this message, if an array that was scanned is not finite. */
struct findings work_fetch_findings(struct work *work, const char *not_finite);
#define INPUT_NOT_FINITE "an input holds NaN or infinity"
int work_fetch_info(struct work *work);
/* Fails the call if cuSOLVER's info is not 0. A positive one has this meaning, and LAPACK's is
 * larger by `offset`. */
void work_check_info(struct work *work, int64_t offset, const char *meaning);
void work_fail_numerically(struct work *work, int64_t info, const char *meaning);
