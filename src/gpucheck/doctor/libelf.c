#include "doctor/libelf.h"

#include <dlfcn.h>

struct libelf libelf;

bool libelf_load(struct error *error)
{
#define LIBELF_ROW(name) {#name, (void **)&libelf.name},
    static const struct {
        const char *name;
        void **pointer;
    } functions[] = {LIBELF_FUNCTIONS(LIBELF_ROW)};
    static bool loaded;
    if (loaded)
        return true;

    void *library = dlopen("libelf.so.1", RTLD_LAZY | RTLD_LOCAL);
    loaded = library != NULL;
    for (int i = 0; loaded && i < COUNT_OF(functions); i++)
        loaded = (*functions[i].pointer = dlsym(library, functions[i].name)) != NULL;
    if (loaded)
        libelf.elf_version(EV_CURRENT);
    else
        error_set(error, "%s", dlerror());
    return loaded;
}
