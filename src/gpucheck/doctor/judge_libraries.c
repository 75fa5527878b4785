/* Whether the program can be loaded, with every library, and the right ones. */
#include "doctor/judge.h"
#include "doctor/library_kinds.h"
#include "doctor/releases.h"
#include "util/text.h"

#define PUT_FIRST "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

/* The newest major version of CUDA among the program's runtimes and libraries, or 0. */
static int newest_cuda_in(const struct library_facts *libraries)
{
    int newest = 0;
    for (int i = 0; i < libraries->count; i++) {
        int major = cuda_major_of(library_name(libraries->all[i].loaded));
        int needed = major ? major : libraries->all[i].static_runtime;
        newest = needed > newest ? needed : newest;
    }
    return newest;
}

static void judge_missing(struct diagnosis *diagnosis, const struct library *library,
                          int program_cuda)
{
    const struct loaded *loaded = library->loaded;
    const char *name = loaded->name;
    remark(diagnosis, "libraries", VERDICT_FAIL, "%s will not be found; %s needs it", name,
           loaded->needed_by->path);
    if (strchr(name, '/')) {
        advise(diagnosis, "it is named by its path, so put it there, or link again on this system");
    } else if (library->found_nearby) {
        advise(diagnosis, "it is in %s, where the loader does not look for it",
               library->found_nearby);
        prescribe(diagnosis, PUT_FIRST, quoted(library->found_nearby).text);
    } else if (is_driver_library(name)) {
        advise(diagnosis, "it comes with the driver. In a container, pass the driver in (apptainer "
                          "--nv); otherwise ask an admin");
    } else if (nvidia_add_on(name)) {
        advise(diagnosis, "it is not part of the CUDA toolkit, so load its own module");
        prescribe(diagnosis, "ml spider %s", nvidia_add_on(name));
    } else if (is_nvidia_library(name) && program_cuda) {
        /* Most are numbered in their own way: libcufft.so.11 is CUDA 12's. */
        advise(diagnosis, "load the toolkit that the program was built with");
        prescribe(diagnosis, "ml CUDA/%d",
                  cuda_major_of(name) ? cuda_major_of(name) : program_cuda);
    } else if (library_is(name, "libgpulapack")) {
        advise(diagnosis, "load its module");
        prescribe(diagnosis, "ml gpulapack");
    } else if (is_nvidia_library(name) || is_intel_library(name)) {
        advise(diagnosis, "load the module that the program was built with");
        prescribe(diagnosis, "ml %s", is_intel_library(name) ? "intel" : "CUDA");
    } else {
        advise(diagnosis, "load the module that the program was built with, or name the library's "
                          "folder");
        prescribe(diagnosis, PUT_FIRST, "FOLDER");
    }
}

/* `entry` is the folder of stubs, on a search path that belongs to `owner` or the environment. */
static void advise_against(struct diagnosis *diagnosis, enum route route, const char *entry,
                           const struct loaded *owner)
{
    if (route == ROUTE_LIBRARY_PATH) {
        advise(diagnosis, "take that folder off LD_LIBRARY_PATH");
        prescribe_removal(diagnosis, "LD_LIBRARY_PATH", entry);
    } else if (route == ROUTE_PRELOAD) {
        advise(diagnosis, "do not preload it");
        prescribe(diagnosis, "unset LD_PRELOAD");
    } else if (route == ROUTE_RPATH || route == ROUTE_RUNPATH) {
        advise(diagnosis, "link again with -L for that folder but no -rpath; or drop the file's "
                          "whole run path, and leave its libraries to the modules");
        prescribe(diagnosis, "patchelf --remove-rpath %s", quoted(owner->path).text);
    } else if (route == ROUTE_NAMED) {
        advise(diagnosis, "use the real library in its place; no search path overrides a path");
    } else {
        advise(diagnosis, "put the folder of a good copy first, or ask an admin to mend this one");
        prescribe(diagnosis, PUT_FIRST, "FOLDER");
    }
}

static void judge_unmet_version(struct diagnosis *diagnosis, const struct library *library)
{
    remark(diagnosis, "libraries", VERDICT_FAIL, "%s needs version %s, which %s lacks",
           library->loaded->path, library->unmet.version, library->unmet_by->path);
    if (text_starts_with(library->unmet.version, "GLIBC_")) {
        advise(diagnosis, "it was built on a newer system; build it again on this one");
    } else {
        advise(diagnosis, "load the module that it was built with, or put a newer %s first",
               library->unmet.library);
        prescribe(diagnosis, PUT_FIRST, "FOLDER");
    }
}

static void judge_permission(struct diagnosis *diagnosis, const struct library_facts *libraries)
{
    if (!libraries->may_not_execute)
        return;
    const char *path = libraries->loader.program->path;
    remark(diagnosis, "permission", VERDICT_FAIL, "you may not execute %s", path);
    advise(diagnosis, "allow it; if it is another's, or on a noexec file system, copy it first");
    prescribe(diagnosis, "chmod +x %s", quoted(path).text);
}

void judge_libraries(struct diagnosis *diagnosis, const struct library_facts *libraries,
                     const struct target *target)
{
    judge_permission(diagnosis, libraries);
    int remarks_before = diagnosis->count, found = 0;
    const char *left_to_gpu_nodes = NULL;
    for (int i = 0; i < libraries->count; i++) {
        const struct library *library = &libraries->all[i];
        const struct loaded *loaded = library->loaded;
        if (loaded->optional && !is_usable(loaded))
            continue;
        if (!loaded->path && is_driver_library(loaded->name) && !target->here) {
            left_to_gpu_nodes = loaded->name;
        } else if (!loaded->path) {
            judge_missing(diagnosis, library, newest_cuda_in(libraries));
        } else if (loaded->problem) {
            remark(diagnosis, "libraries", VERDICT_FAIL, "the loader will stop at %s: %s",
                   loaded->path, loaded->problem);
            advise(diagnosis, "replace or remove that file");
        } else if (library->unmet_by) {
            judge_unmet_version(diagnosis, library);
        }
        found += i > 0 && is_usable(loaded);
    }
    if (diagnosis->count == remarks_before)
        remark(diagnosis, "libraries", VERDICT_PASS, "%d found, none missing%s%s%s", found,
               left_to_gpu_nodes ? " but " : "", left_to_gpu_nodes ? left_to_gpu_nodes : "",
               left_to_gpu_nodes ? ", which GPU nodes have" : "");
}

void judge_stubs(struct diagnosis *diagnosis, const struct library_facts *libraries)
{
    for (int i = 0; i < libraries->count; i++) {
        const struct loaded *loaded = libraries->all[i].loaded;
        if (!libraries->all[i].stub)
            continue;
        remark(diagnosis, "stubs", VERDICT_FAIL,
               "%s is a stub, which is only for linking, and it would be loaded through %s%s",
               loaded->path, route_name(loaded->route),
               &libraries->all[i] == libraries->driver ? " (CUDA error 34)" : "");
        advise_against(diagnosis, loaded->route, loaded->entry, loaded->entry_owner);
        return;
    }
    const struct stub_folder *folder = &libraries->stub_folder;
    if (!folder->entry)
        return;
    remark(diagnosis, "stubs", VERDICT_WARN,
           "%s has a folder of stubs, %s. They are only for linking, and hide the real libraries "
           "from whatever asks for them by these names",
           route_name(folder->route), folder->entry);
    advise_against(diagnosis, folder->route, folder->entry, libraries->loader.program);
}

int judge_runtimes(struct diagnosis *diagnosis, const struct library_facts *libraries)
{
    /* Another file's static runtime is private to it, so it clashes with none. */
    int first = libraries->all[0].static_runtime, newest = newest_cuda_in(libraries);
    const char *first_name = "the one linked into it";
    bool reported = false;
    for (int i = 0; i < libraries->count; i++) {
        const struct loaded *loaded = libraries->all[i].loaded;
        const char *name = library_name(loaded);
        int major = cuda_major_of(name);
        if (!major || !library_is(name, "libcudart"))
            continue;
        if (!first) {
            first = major;
            first_name = name;
        } else if (major != first && !reported) {
            reported = true;
            remark(diagnosis, "runtimes", VERDICT_WARN,
                   "two CUDA runtimes: %s (CUDA %d), and %s (CUDA %d), which %s brings in. Calls "
                   "meant for one may reach the other, whose structures differ",
                   first_name, first, name, major, loaded->needed_by->path);
            advise(diagnosis, "build the program and its libraries again, under one toolkit");
            prescribe(diagnosis, "ml CUDA/%d", newest);
        }
    }
    return CUDA_RELEASE(newest, 0);
}
