/* Finds what a program would load, and looks inside each file. */
#include "doctor/gather.h"
#include "doctor/library_kinds.h"
#include "doctor/search_path.h"
#include "util/skip.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

/* Whether the folder has a usable library of this name, and if so whether that is a stub. */
static bool folder_has(const char *folder, const char *name, bool *stub)
{
    char path[PATH_MAX];
    struct elf_file file;
    struct error ignored;
    if (!path_join(path, folder, name) || elf_file_open(&file, path, &ignored) != ELF_USABLE)
        return false;
    *stub = is_stub(&file, path);
    elf_file_close(&file);
    return true;
}

static char *find_in(const char *list, const char *origin, const char *name)
{
    bool stub;
    for (struct search_path folders = {.rest = list, .origin = origin}; search_path_next(&folders);)
        if (folder_has(folders.folder, name, &stub) && !stub)
            return realpath(folders.folder, NULL);
    return NULL;
}

/* Where a library usually is when the loader misses it. */
static char *find_nearby(const struct loaded *missing)
{
    char *folder = NULL;
    for (const struct loaded *asker = missing->needed_by; asker && !folder;
         asker = asker->needed_by) {
        const char *lists[] = {asker->file.runpath, asker->file.rpath,
                               "$ORIGIN:$ORIGIN/lib:$ORIGIN/../lib:$ORIGIN/../lib64"};
        for (int i = 0; i < COUNT_OF(lists) && !folder; i++)
            folder = find_in(lists[i], asker->origin, missing->name);
    }
    static const char *const roots[] = {"CUDA_HOME", "MKLROOT", "CONDA_PREFIX"};
    if (!folder)
        folder = find_in(getenv("LIBRARY_PATH"), NULL, missing->name);
    for (int i = 0; i < COUNT_OF(roots) && !folder; i++) {
        const char *root = getenv(roots[i]);
        if (root && root[0])
            folder = find_in("$ORIGIN/lib64:$ORIGIN/lib", root, missing->name);
    }
    return folder;
}

static void find_unmet_version(const struct loader *loader, struct library *library)
{
    const struct elf_file *file = &library->loaded->file;
    for (int i = 0; i < file->version_need_count && !library->unmet_by; i++) {
        const struct loaded *giver = loader_find(loader, file->version_needs[i].library);
        if (giver && is_usable(giver) &&
            elf_file_lacks_version(&giver->file, file->version_needs[i].version)) {
            library->unmet = file->version_needs[i];
            library->unmet_by = giver;
        }
    }
}

static struct library examine(const struct loader *loader, const struct loaded *loaded)
{
    struct library library = {.loaded = loaded};
    if (!loaded->path)
        library.found_nearby = find_nearby(loaded);
    if (!is_usable(loaded))
        return library;
    const struct elf_file *file = &loaded->file;
    library.stub = is_stub(file, loaded->path);
    find_unmet_version(loader, &library);

    /* The vendors' libraries are huge, and see to their own kernels, runtimes and threads. */
    const char *name = library_name(loaded);
    bool vendors = is_nvidia_library(name) || is_intel_library(name);
    if (!vendors || loaded == loader->program) {
        library.code = fatbin_read(elf_file_section(file, ".nv_fatbin"));
        library.relocatable = fatbin_read(elf_file_section(file, "__nv_relfatbin"));
    }
    if (!vendors) {
        library.static_runtime = static_runtime_in(file);
        library.mkl = static_mkl_in(file);
    }
    return library;
}

static void examine_new(struct library_facts *facts)
{
    const struct loaded *loaded =
        facts->count > 0 ? facts->all[facts->count - 1].loaded->next : facts->loader.first;
    for (; loaded; loaded = loaded->next)
        APPENDED(facts->all, facts->count) = examine(&facts->loader, loaded);
}

/* A CUDA runtime opens the driver's library itself, through the run path of the file it is in. */
static const struct loaded *first_user_of_cuda(const struct library_facts *facts)
{
    for (const struct library *library = facts->all; library < facts->all + facts->count;
         library++) {
        const char *name = library_name(library->loaded);
        if (library->static_runtime || (is_nvidia_library(name) && !library_is(name, "libnvidia")))
            return library->loaded;
    }
    return NULL;
}

/* libcuda.so.1 is a link to a file such as libcuda.so.580.95.05. */
static void read_driver_version(struct library_facts *facts)
{
    char real[PATH_MAX];
    const struct loaded *driver = facts->driver->loaded;
    const char *version = is_usable(driver) && realpath(driver->path, real)
                              ? skip_text(basename(real), "libcuda.so.")
                              : NULL;
    if (skip_shape(version, "999.9"))
        text_copy(facts->driver_version, sizeof facts->driver_version, version);
}

static void find_driver(struct library_facts *facts)
{
    const struct loaded *caller = first_user_of_cuda(facts);
    if (facts->loader.program && !caller)
        return;
    const struct loaded *driver = loader_dlopen(&facts->loader, caller, DRIVER_LIBRARY);
    if (!facts->loader.program)
        loader_dlopen(&facts->loader, NULL, NVML_LIBRARY);
    examine_new(facts);
    for (int i = 0; i < facts->count; i++)
        if (facts->all[i].loaded == driver) {
            facts->driver = &facts->all[i];
            read_driver_version(facts);
        }
}

static void look_for_stubs(struct library_facts *facts, const char *list, const char *origin,
                           enum route route)
{
    static const char *const names[] = {"libcuda.so", DRIVER_LIBRARY, "libnvidia-ml.so",
                                        "libcublas.so"};
    struct search_path folders = {.rest = list, .origin = origin};
    bool stub;
    while (!facts->stub_folder.entry && search_path_next(&folders))
        for (int i = 0; i < COUNT_OF(names) && !facts->stub_folder.entry; i++)
            if (folder_has(folders.folder, names[i], &stub) && stub)
                facts->stub_folder = (struct stub_folder){xstrdup(folders.entry), route};
}

enum elf_status gather_libraries(struct library_facts *facts, const char *binary,
                                 struct error *error)
{
    *facts = (struct library_facts){.mkl_threading_layer = getenv("MKL_THREADING_LAYER")};
    loader_open(&facts->loader);
    enum elf_status status = loader_start(&facts->loader, binary, error);
    if (status != ELF_USABLE)
        return status;
    examine_new(facts);
    find_driver(facts);

    const struct loaded *program = facts->loader.program;
    if (program) {
        /* Some libraries, such as libc, name an interpreter too. */
        facts->may_not_execute =
            program->file.interpreter && !program->file.soname && access(binary, X_OK) != 0;
        look_for_stubs(facts, program->file.rpath, program->origin, ROUTE_RPATH);
        look_for_stubs(facts, program->file.runpath, program->origin, ROUTE_RUNPATH);
    } else {
        look_for_stubs(facts, facts->loader.library_path, NULL, ROUTE_LIBRARY_PATH);
    }
    return ELF_USABLE;
}

void library_facts_clear(struct library_facts *facts)
{
    for (int i = 0; i < facts->count; i++) {
        free(facts->all[i].found_nearby);
        fatbin_clear(&facts->all[i].code);
        fatbin_clear(&facts->all[i].relocatable);
    }
    free(facts->all);
    free(facts->stub_folder.entry);
    loader_close(&facts->loader);
}
