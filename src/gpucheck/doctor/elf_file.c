#include "doctor/elf_file.h"

#include "doctor/libelf.h"
#include "doctor/native.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CUT_SHORT "a truncated or damaged ELF file; copy it again, or rebuild it"

static enum elf_status refuse(enum elf_status status, const char *why, struct error *error)
{
    error_set(error, "%s", why);
    return status;
}

static const char *machine_name(int machine)
{
    static const char *const names[] = {
        [EM_386] = "x86",         [EM_X86_64] = "x86-64",   [EM_ARM] = "Arm",
        [EM_AARCH64] = "AArch64", [EM_PPC64] = "POWER",     [EM_RISCV] = "RISC-V",
        [EM_S390] = "IBM Z",      [EM_CUDA] = "a GPU alone"};
    return machine < COUNT_OF(names) && names[machine] ? names[machine] : "another processor";
}

static bool find_segment(const struct elf_file *file, int *next, GElf_Phdr *segment)
{
    return libelf.gelf_getphdr(file->elf, (*next)++, segment) != NULL;
}

/* libelf takes a table that lies past the end of the file for an empty one. */
static bool is_whole(const struct elf_file *file, const GElf_Ehdr *header)
{
    struct bytes image = file->image;
    if (!bytes_part(image, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize).data ||
        !bytes_part(image, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize).data)
        return false;
    GElf_Phdr segment;
    for (int next = 0; find_segment(file, &next, &segment);)
        if (segment.p_filesz > 0 && !bytes_part(image, segment.p_offset, segment.p_filesz).data)
            return false;
    GElf_Shdr section;
    for (Elf_Scn *at = NULL; (at = libelf.elf_nextscn(file->elf, at));)
        if (!libelf.gelf_getshdr(at, &section) ||
            (section.sh_type != SHT_NOBITS &&
             !bytes_part(image, section.sh_offset, section.sh_size).data))
            return false;
    return true;
}

static struct bytes segment_of_type(const struct elf_file *file, GElf_Word type)
{
    GElf_Phdr segment;
    for (int next = 0; find_segment(file, &next, &segment);)
        if (segment.p_type == type)
            return bytes_part(file->image, segment.p_offset, segment.p_filesz);
    return (struct bytes){0};
}

/* From a run-time address to the end of its segment. */
static struct bytes at_address(const struct elf_file *file, GElf_Addr address)
{
    GElf_Phdr segment;
    for (int next = 0; find_segment(file, &next, &segment);)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return bytes_from(bytes_part(file->image, segment.p_offset, segment.p_filesz),
                              address - segment.p_vaddr);
    return (struct bytes){0};
}

static bool find_tag(Elf_Data *tags, int *next, GElf_Dyn *tag)
{
    return libelf.gelf_getdyn(tags, (*next)++, tag) && tag->d_tag != DT_NULL;
}

/* Through the segments, as the loader does: a file need not have sections. */
static bool read_dynamic(struct elf_file *file)
{
    struct bytes dynamic = segment_of_type(file, PT_DYNAMIC), strings = {0};
    if (dynamic.size == 0)
        return true;
    Elf_Data *tags = libelf.elf_getdata_rawchunk(file->elf, dynamic.data - file->image.data,
                                                 dynamic.size, ELF_T_DYN);
    GElf_Dyn tag;
    for (int next = 0; find_tag(tags, &next, &tag);)
        if (tag.d_tag == DT_STRTAB)
            strings = at_address(file, tag.d_un.d_ptr);

    for (int next = 0; find_tag(tags, &next, &tag);) {
        const char **string = NULL;
        if (tag.d_tag == DT_NEEDED) {
            string = &APPENDED(file->needed, file->needed_count);
        } else if (tag.d_tag == DT_SONAME) {
            string = &file->soname;
        } else if (tag.d_tag == DT_RPATH) {
            string = &file->rpath;
        } else if (tag.d_tag == DT_RUNPATH) {
            string = &file->runpath;
        } else if (tag.d_tag == DT_FLAGS_1) {
            file->no_default_folders = tag.d_un.d_val & DF_1_NODEFLIB;
        }
        if (string && !(*string = bytes_string(strings, tag.d_un.d_val)))
            return false;
    }
    if (file->runpath)
        file->rpath = NULL; /* the loader then ignores it */
    return tags != NULL;
}

/* `strings` is set to the table that the section's names are in. */
static Elf_Data *versions_of_type(const struct elf_file *file, GElf_Word type,
                                  struct bytes *strings)
{
    GElf_Shdr section;
    *strings = elf_file_section(file, ".dynstr");
    for (Elf_Scn *at = NULL; (at = libelf.elf_nextscn(file->elf, at));)
        if (libelf.gelf_getshdr(at, &section) && section.sh_type == type)
            return libelf.elf_getdata(at, NULL);
    return NULL;
}

/* Records of versions are chained by their distances. Gives -1 at the end, or for a wild one. */
static int chained(int offset, GElf_Word distance)
{
    bool sane = distance > 0 && distance % sizeof(GElf_Word) == 0 &&
                distance <= (GElf_Word)(INT_MAX - offset);
    return sane ? offset + (int)distance : -1;
}

static void read_version_needs(struct elf_file *file)
{
    enum { MOST_NEEDS = 4096 };
    struct bytes strings;
    Elf_Data *data = versions_of_type(file, SHT_GNU_verneed, &strings);
    GElf_Verneed library;
    GElf_Vernaux version;
    for (int at = 0; at >= 0 && libelf.gelf_getverneed(data, at, &library);
         at = chained(at, library.vn_next)) {
        for (int aux = chained(at, library.vn_aux);
             aux >= 0 && libelf.gelf_getvernaux(data, aux, &version);
             aux = chained(aux, version.vna_next)) {
            struct version_need need = {bytes_string(strings, library.vn_file),
                                        bytes_string(strings, version.vna_name)};
            if (!need.library || !need.version || file->version_need_count == MOST_NEEDS)
                return;
            if (version.vna_flags & VER_FLG_WEAK)
                continue;
            APPENDED(file->version_needs, file->version_need_count) = need;
        }
    }
}

bool elf_file_lacks_version(const struct elf_file *file, const char *version)
{
    struct bytes strings;
    Elf_Data *data = versions_of_type(file, SHT_GNU_verdef, &strings);
    GElf_Verdef defined;
    GElf_Verdaux name;
    for (int at = 0; at >= 0 && libelf.gelf_getverdef(data, at, &defined);
         at = chained(at, defined.vd_next)) {
        int aux = chained(at, defined.vd_aux);
        const char *text = aux >= 0 && libelf.gelf_getverdaux(data, aux, &name)
                               ? bytes_string(strings, name.vda_name)
                               : NULL;
        if (text && strcmp(text, version) == 0)
            return false;
    }
    return data != NULL;
}

static enum elf_status read_headers(struct elf_file *file, struct error *error)
{
    GElf_Ehdr header;
    if (!libelf.gelf_getehdr(file->elf, &header) || !is_whole(file, &header))
        return refuse(ELF_BROKEN, CUT_SHORT, error);
    bool narrow = libelf.gelf_getclass(file->elf) != ELFCLASS64;
    if (narrow || header.e_machine != NATIVE_MACHINE || header.e_ident[EI_DATA] != ELFDATA2LSB) {
        error_set(error, "built for %s%s%s, but this machine is %s", narrow ? "32-bit " : "",
                  header.e_ident[EI_DATA] == ELFDATA2LSB ? "" : "big-endian ",
                  machine_name(header.e_machine), machine_name(NATIVE_MACHINE));
        return ELF_FOREIGN;
    }
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return refuse(ELF_BROKEN, "an object file or a core dump, not a linked program or library",
                      error);
    if (!read_dynamic(file))
        return refuse(ELF_BROKEN, CUT_SHORT, error);
    file->has_sections = libelf.elf_nextscn(file->elf, NULL) != NULL;
    file->interpreter = bytes_string(segment_of_type(file, PT_INTERP), 0);
    read_version_needs(file);
    return ELF_USABLE;
}

static const char *why_not_elf(struct bytes start)
{
    if (bytes_start_with(start, "#!"))
        return "a script, not an ELF file; name the program that it runs";
    if (bytes_start_with(start, "!<arch>"))
        return "a static library; name the program that is linked with it";
    return start.size == 0 ? "an empty file, not an ELF file" : "not an ELF file";
}

/* `start` is the file's first bytes, since libelf does not say why it refuses one. */
static enum elf_status adopt(struct elf_file *file, Elf *elf, struct bytes start,
                             struct error *error)
{
    file->elf = elf;
    file->image.data = libelf.elf_rawfile(elf, &file->image.size);
    enum elf_status status = bytes_start_with(start, ELFMAG)
                                 ? read_headers(file, error)
                                 : refuse(ELF_BROKEN, why_not_elf(start), error);
    if (status != ELF_USABLE)
        elf_file_close(file);
    return status;
}

enum elf_status elf_file_parse(struct elf_file *file, char *image, size_t size, struct error *error)
{
    *file = (struct elf_file){0};
    if (!libelf_load(error))
        return ELF_ABSENT;
    return adopt(file, libelf.elf_memory(image, size), (struct bytes){image, size}, error);
}

static enum elf_status read_descriptor(struct elf_file *file, int fd, struct error *error)
{
    struct stat about;
    if (fstat(fd, &about) < 0 || !S_ISREG(about.st_mode))
        return refuse(ELF_BROKEN, "a folder, a pipe or a device, not an ELF file", error);
    char start[EI_NIDENT];
    ssize_t length = pread(fd, start, sizeof start, 0);
    if (length < 0)
        return refuse(ELF_BROKEN, strerror(errno), error);
    file->device = about.st_dev;
    file->inode = about.st_ino;
    if (!libelf_load(error))
        return ELF_ABSENT;
    /* adopt has libelf map or read all of it, so the descriptor is not needed afterwards. */
    return adopt(file, libelf.elf_begin(fd, ELF_C_READ_MMAP, NULL),
                 (struct bytes){start, (size_t)length}, error);
}

enum elf_status elf_file_open(struct elf_file *file, const char *path, struct error *error)
{
    *file = (struct elf_file){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block */
    if (fd < 0)
        return refuse(ELF_ABSENT, strerror(errno), error);
    enum elf_status status = read_descriptor(file, fd, error);
    close(fd);
    return status;
}

void elf_file_close(struct elf_file *file)
{
    if (file->elf)
        libelf.elf_end(file->elf);
    free(file->needed);
    free(file->version_needs);
    *file = (struct elf_file){0};
}

struct bytes elf_file_section(const struct elf_file *file, const char *name)
{
    size_t names_index;
    GElf_Shdr section;
    if (libelf.elf_getshdrstrndx(file->elf, &names_index) < 0 ||
        !libelf.gelf_getshdr(libelf.elf_getscn(file->elf, names_index), &section))
        return (struct bytes){0};
    struct bytes names = bytes_part(file->image, section.sh_offset, section.sh_size);
    for (Elf_Scn *at = NULL;
         (at = libelf.elf_nextscn(file->elf, at)) && libelf.gelf_getshdr(at, &section);) {
        const char *its_name = bytes_string(names, section.sh_name);
        if (its_name && strcmp(its_name, name) == 0 && section.sh_type != SHT_NOBITS)
            return bytes_part(file->image, section.sh_offset, section.sh_size);
    }
    return (struct bytes){0};
}
