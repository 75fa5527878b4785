#include "link/host.h"

#include "interfaces/surroundings.h"
#include "link/settings.h"
#include "model/anchor.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only the linker uses it. */
__attribute__((used)) static int64_t (*const anchor)(char, char) = LAPACKE_lsame;

static void *open_holder(const void *address)
{
    Dl_info holder;
    return dladdr(address, &holder) ? dlopen(holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* Searches the library and those that it needs, where we may come first ourselves. */
static void *look_in(void *library, const char *name)
{
    Dl_info ours, theirs;
    void *found = library ? dlsym(library, name) : NULL;
    return found && dladdr(found, &theirs) && dladdr(&anchor, &ours) &&
                   theirs.dli_fbase != ours.dli_fbase
               ? found
               : NULL;
}

static int list_library(struct dl_phdr_info *library, size_t size, void *list)
{
    (void)size;
    fwrite(library->dlpi_name, 1, strlen(library->dlpi_name) + 1, list);
    return 0;
}

static _Noreturn void give_up(const char *name, const char *detail)
{
    fprintf(stderr,
            "gpulapack: found no host LAPACK with %s%s%s. Name one, as in "
            "GPULAPACK_HOST=/path/liblapack.so.3, "
            "or link with -Wl,--no-as-needed before it.\n",
            name, detail ? ": " : "", detail ? detail : "");
    exit(127);
}

/* For a program that was linked with no LAPACK, or by a linker that dropped it all the same. */
static void *load_a_lapack(const char *name)
{
    static const char *const usual[] = {"libflexiblas.so.3", "libmkl_rt.so.2",
                                        "libopenblas.so.0",  "liblapack.so.3",
                                        "liblapacke.so.3",   "libopenblas64_.so.0"};
    /* The linker took iladiag_ from a static LAPACK, and none of the routines that we have. */
    if (iladiag_("?", 1) == -1 && !strstr(name, "64"))
        give_up(name, "the program's own has 64-bit integers, and is static or lacks it");
    for (int i = 0; i < COUNT_OF(usual); i++) {
        void *found = look_in(dlopen(usual[i], RTLD_LAZY), name);
        if (!found)
            continue;
        if (settings.log != LOG_NOTHING)
            fprintf(stderr, "gpulapack: the program has no shared LAPACK with %s; using %s\n", name,
                    usual[i]);
        return found;
    }
    return NULL;
}

void (*host_routine(const struct host *host, const char *name))(void)
{
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s%s%s", host->symbol->prefix, name,
             host->symbol->suffix);
    void (*routine)(void);
    *(void **)&routine = host->library ? dlsym(host->library, full_name) : NULL;
    return routine;
}

/* MKL's ILP64 interface and some builds of OpenBLAS have 64-bit integers under the plain names. An
 * integer that LAPACK writes shows its width. */
static bool has_wide_integers(const struct host *host)
{
    if (strstr(host->symbol->suffix, "64"))
        return true;
    void (*version)(void *, void *, void *) = (__typeof__(version))host_routine(host, "ilaver");
    int64_t major = -1, minor, patch;
    if (version)
        version(&major, &minor, &patch);
    return major >= 0;
}

static struct host host_at(const struct symbol *symbol, void *function)
{
    struct host host = {.symbol = symbol, .library = open_holder(function)};
    *(void **)&host.function = function;
    host.wide_integers = has_wide_integers(&host);
    /* The second is all that a library with MKL inside it may show. */
    host.is_mkl = host.library && (dlsym(host.library, "MKL_Get_Max_Threads") ||
                                   dlsym(host.library, "mkl_serv_get_max_threads"));
    return host;
}

/* For a caller that came through a tail call or a foreign-function library. */
static void *look_in_every_library(const struct symbol *symbol)
{
    char *names = NULL;
    size_t size = 0;
    FILE *list = open_memstream(&names, &size);
    if (!list)
        return NULL;
    /* dlopen inside the callback could deadlock. */
    dl_iterate_phdr(list_library, list);
    fclose(list);
    void *found = NULL;
    for (char *path = names; path < names + size; path += strlen(path) + 1) {
        void *other = path[0] ? look_in(dlopen(path, RTLD_LAZY | RTLD_NOLOAD), symbol->name) : NULL;
        found = found ? found : other;
        if (other && host_at(symbol, other).wide_integers != host_at(symbol, found).wide_integers)
            give_up(symbol->name, "the program has loaded one with 32-bit and one with 64-bit "
                                  "integers, and the caller is linked to neither");
    }
    free(names);
    return found;
}

const struct host *host_find(struct symbol *symbol, const void *caller)
{
    struct surroundings surroundings = surroundings_set_aside();
    settings_read();
    const char *name = symbol->name, *named = settings.host;
    void *found = dlsym(RTLD_NEXT, name);
    bool for_all = found != NULL;
    /* Python and R load their LAPACK privately, and one process may hold several. */
    if (!found)
        found = look_in(open_holder(caller), name);
    if (!found && named && !(found = look_in(dlopen(named, RTLD_LAZY), name)) &&
        !dlopen(named, RTLD_LAZY))
        give_up(name, dlerror());
    if (!found && !(found = look_in_every_library(symbol)) && !(found = load_a_lapack(name)))
        give_up(name, NULL);

    struct host *host = calloc(1, sizeof *host);
    if (!host)
        give_up(name, "out of memory");
    *host = host_at(symbol, found);
    host->caller = for_all ? NULL : caller;
    host->next = symbol->hosts;
    while (!atomic_compare_exchange_weak(&symbol->hosts, &host->next, host))
        continue;
    surroundings_restore(&surroundings);
    return host;
}
