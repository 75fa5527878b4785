/* libelf, loaded at run time. Only doctor needs it, so the other commands start on a node that
 * lacks it; and no copy of it, which is under the LGPL, is passed on inside gpucheck. */
#pragma once

#include "util/base.h"

#include <gelf.h>
#include <stdbool.h>

#define LIBELF_FUNCTIONS(X) \
    X(elf_begin)            \
    X(elf_end)              \
    X(elf_getdata)          \
    X(elf_getdata_rawchunk) \
    X(elf_getscn)           \
    X(elf_getshdrstrndx)    \
    X(elf_memory)           \
    X(elf_nextscn)          \
    X(elf_rawfile)          \
    X(elf_version)          \
    X(gelf_getclass)        \
    X(gelf_getdyn)          \
    X(gelf_getehdr)         \
    X(gelf_getphdr)         \
    X(gelf_getshdr)         \
    X(gelf_getverdaux)      \
    X(gelf_getverdef)       \
    X(gelf_getvernaux)      \
    X(gelf_getverneed)

#define LIBELF_POINTER(name) __typeof__(name) *(name);
extern struct libelf {
    LIBELF_FUNCTIONS(LIBELF_POINTER)
} libelf;

/* Fills `libelf`. After one success, it costs nothing. */
bool libelf_load(struct error *error);
