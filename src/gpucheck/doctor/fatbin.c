#include "doctor/fatbin.h"

#include "doctor/releases.h"
#include "util/base.h"

#include <elf.h>
#include <stdlib.h>

/* NVIDIA does not publish this layout. These are offsets and widths, as nvcc 12 and 13 write them.
 */
#define UNIT_MAGIC 0, 4
#define UNIT_HEADER_SIZE 6, 2
#define UNIT_BODY_SIZE 8, 8
#define ENTRY_KIND 0, 2
#define ENTRY_HEADER_SIZE 4, 4
#define ENTRY_BODY_SIZE 8, 8
#define ENTRY_MINOR 24, 2
#define ENTRY_MAJOR 26, 2
#define ENTRY_ARCH 28, 2
#define ENTRY_FLAGS 40, 8
#define ENTRY_UNPACKED_SIZE 56, 8

#define MAGIC 0xba55ed50U
enum { SHORTEST_UNIT_HEADER = 16, SHORTEST_ENTRY_HEADER = 48 };
enum { KIND_PTX = 1, KIND_MACHINE_CODE = 2 };
enum { FLAG_ARCH_ONLY = 1 << 20, FLAG_FAMILY_ONLY = 1 << 21 };
/* An empty cubin has up to 1.7 KB, and one with the smallest kernel from 2.4 KB. */
enum { LARGEST_EMPTY_CUBIN = 2048 };

/* nvcc adds an empty unit to each program that it links, for the architecture of the link command,
 * and one for each .cu file without kernels. Neither is ever launched. */
static bool cubin_has_kernels(struct bytes header, struct bytes cubin)
{
    if (bytes_start_with(cubin, ELFMAG))
        return bytes_contain(cubin, ".text.");
    uint64_t unpacked_size = bytes_number(header, ENTRY_UNPACKED_SIZE);
    return unpacked_size == 0 || unpacked_size > LARGEST_EMPTY_CUBIN;
}

static struct fatbin_entry entry_from(struct bytes header)
{
    struct fatbin_entry entry = {.arch.number = (int)bytes_number(header, ENTRY_ARCH)};
    uint64_t flags = bytes_number(header, ENTRY_FLAGS);
    if (flags & FLAG_ARCH_ONLY)
        entry.arch.suffix = 'a';
    else if (flags & FLAG_FAMILY_ONLY)
        entry.arch.suffix = 'f';
    if (bytes_number(header, ENTRY_KIND) == KIND_PTX)
        entry.ptx_release = release_of_ptx((int)bytes_number(header, ENTRY_MAJOR),
                                           (int)bytes_number(header, ENTRY_MINOR));
    return entry;
}

static bool read_unit(struct bytes rest, struct fatbin_unit *unit)
{
    bool has_cubins = false;
    while (rest.size > 0) {
        struct bytes header = bytes_part(rest, 0, bytes_number(rest, ENTRY_HEADER_SIZE));
        struct bytes body = bytes_part(rest, header.size, bytes_number(rest, ENTRY_BODY_SIZE));
        if (header.size < SHORTEST_ENTRY_HEADER || !body.data)
            return false;
        rest = bytes_from(rest, header.size + body.size);

        uint64_t kind = bytes_number(header, ENTRY_KIND);
        if (kind != KIND_PTX && kind != KIND_MACHINE_CODE)
            continue; /* such as LTO's intermediate code, which no driver runs */
        APPENDED(unit->entries, unit->count) = entry_from(header);
        if (kind == KIND_MACHINE_CODE) {
            has_cubins = true;
            unit->has_kernels = unit->has_kernels || cubin_has_kernels(header, body);
        }
    }
    /* PTX is packed, so without a cubin there is no telling. */
    unit->has_kernels |= !has_cubins && unit->count > 0;
    return true;
}

struct fatbin fatbin_read(struct bytes section)
{
    struct fatbin fatbin = {0};
    for (struct bytes rest = section; rest.size > 0;) {
        if (rest.data[0] == 0) { /* the linker's padding */
            rest = bytes_from(rest, 1);
            continue;
        }
        uint64_t header_size = bytes_number(rest, UNIT_HEADER_SIZE);
        struct bytes body = bytes_part(rest, header_size, bytes_number(rest, UNIT_BODY_SIZE));
        struct fatbin_unit unit = {0};
        if (bytes_number(rest, UNIT_MAGIC) != MAGIC || header_size < SHORTEST_UNIT_HEADER ||
            !body.data || !read_unit(body, &unit)) {
            free(unit.entries);
            fatbin.damaged = true;
            break;
        }
        APPENDED(fatbin.units, fatbin.count) = unit;
        rest = bytes_from(rest, header_size + body.size);
    }
    return fatbin;
}

void fatbin_clear(struct fatbin *fatbin)
{
    for (int i = 0; i < fatbin->count; i++)
        free(fatbin->units[i].entries);
    free(fatbin->units);
    *fatbin = (struct fatbin){0};
}
