#include "interfaces/gpu.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static pthread_once_t loading = PTHREAD_ONCE_INIT;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static const struct engine *engine;
static struct outcome load_outcome, start_outcome;
static struct gpu_description description;
static atomic_bool started, forked, exiting;

static void note_fork(void)
{
    forked = true;
}

/* Runs before CUDA's exit handlers. The wait is bounded, since the exit may be a watchdog's, or
 * that of a signal handler inside the call. */
static void wait_at_exit(void)
{
    enum { PATIENCE_S = 5 };
    if (!atomic_exchange(&exiting, true) && !forked &&
        pthread_mutex_timedlock(&turn, &(struct timespec){.tv_sec = time(NULL) + PATIENCE_S}) == 0)
        gpu_release();
}

/* cuSOLVER adds exit handlers during its calls, and the newest run first. Only the destructors of
 * the exiting thread come before them all, so the main thread gets one, as C++ would give it. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

static void wait_as_destructor(void *unused)
{
    (void)unused;
    wait_at_exit();
}

__attribute__((constructor)) static void watch_main_thread(void)
{
    if (syscall(SYS_gettid) == getpid())
        __cxa_thread_atexit_impl(wait_as_destructor, NULL, &turn);
}

/* The engine is the one beside this library, whatever the search paths say. */
static void load_engine(void)
{
    Dl_info unused;
    void *self;
    char folder[PATH_MAX] = "", path[sizeof folder + sizeof ENGINE_LIBRARY];
    /* The origin, unlike the file's name, still holds after a chdir. */
    if (dladdr1(&loading, &unused, &self, RTLD_DL_LINKMAP))
        dlinfo(self, RTLD_DI_ORIGIN, folder);
    snprintf(path, sizeof path, "%s/" ENGINE_LIBRARY, folder);
    /* Asked first, since cuSOLVER takes long to load and is of no use without it. */
    void *library = NULL;
    if (dlopen("libcuda.so.1", RTLD_LAZY)) {
        pthread_atfork(NULL, NULL, note_fork);
        library = dlopen(path, RTLD_LAZY);
    }
    if (!library || !(engine = dlsym(library, ENGINE_SYMBOL)))
        outcome_fail(&load_outcome, GPULAPACK_NO_GPU, "no NVIDIA driver, or no CUDA: %s",
                     dlerror());
}

const struct engine *gpu_engine(struct outcome *outcome)
{
    if (forked) {
        outcome_fail(outcome, GPULAPACK_NO_GPU, "CUDA does not work in the child of a fork");
        return NULL;
    }
    pthread_once(&loading, load_engine);
    if (!engine)
        *outcome = load_outcome;
    return engine;
}

/* A GPU that was too full may have room later. Finding out is slow, so a call that the host can
 * take asks only now and then. */
static void try_to_start(bool insist)
{
    enum { RETRY_S = 60 };
    static time_t tried;
    if (tried && (start_outcome.status != GPULAPACK_OUT_OF_MEMORY ||
                  (!insist && time(NULL) < tried + RETRY_S)))
        return;
    tried = time(NULL);
    start_outcome = (struct outcome){0};
    engine->start(&description, &start_outcome);
    started = start_outcome.status == GPULAPACK_SUCCESS;
    if (started)
        atexit(wait_at_exit);
}

bool gpu_claim(bool wait, struct outcome *outcome)
{
    if (!gpu_engine(outcome))
        return false;
    if ((wait ? pthread_mutex_lock : pthread_mutex_trylock)(&turn) != 0)
        return outcome_fail(outcome, GPULAPACK_GPU_ERROR, "another thread is using the GPU");
    if (exiting) {
        gpu_release();
        return outcome_fail(outcome, GPULAPACK_NO_GPU, "the program is exiting");
    }
    if (!started)
        try_to_start(wait);
    if (started)
        return true;
    *outcome = start_outcome;
    gpu_release();
    return false;
}

void gpu_release(void)
{
    pthread_mutex_unlock(&turn);
}

const struct gpu_description *gpu_started(void)
{
    return started ? &description : NULL;
}
