/* Finds the nvcc that the user would run, its host compiler, and other toolkits' parts. */
#include "doctor/gather.h"
#include "doctor/native.h"
#include "doctor/releases.h"
#include "doctor/search_path.h"
#include "doctor/toolkit_text.h"
#include "util/command.h"
#include "util/file.h"
#include "util/skip.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

/* A compiler on a cold network file system is slow to start. */
#define ANSWER_TIME_S 20.0
#define DEBIAN_ROOT "/usr/lib/nvidia-cuda-toolkit"
enum { LARGEST_HEADER = 4 << 20, OLDEST_GCC = 6 };

static bool has_file(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return path_join(path, folder, name) && access(path, F_OK) == 0;
}

static char *read_header(const char *folder, const char *name)
{
    char path[PATH_MAX];
    size_t size;
    struct error ignored;
    return path_join(path, folder, name) ? file_read_all(path, LARGEST_HEADER, &size, &ignored)
                                         : NULL;
}

/* The first of a toolkit's folders of headers that has CUDA's. */
static bool find_headers(const char *root, char folder[PATH_MAX])
{
    struct search_path places = {.rest = strcmp(root, DEBIAN_ROOT) == 0 ||
                                                 strcmp(root, "/usr/lib/cuda") == 0
                                             ? "/usr/include"
                                             : "$ORIGIN/targets/" NATIVE_PLATFORM "-linux/include:"
                                               "$ORIGIN/targets/sbsa-linux/include:$ORIGIN/include",
                                 .origin = root};
    while (search_path_next(&places))
        if (has_file(places.folder, "cuda_runtime_api.h")) {
            text_copy(folder, PATH_MAX, places.folder);
            return true;
        }
    return false;
}

static bool read_headers_release(const char *folder, struct toolkit_part *part)
{
    char *header = read_header(folder, "cuda_runtime_api.h");
    part->release = header ? defined_number(header, "CUDART_VERSION") : 0;
    free(header);
    return part->release > 0;
}

static bool read_runtime_release(const char *folder, struct toolkit_part *part)
{
    /* By name: listing a folder such as conda's lib would take too long. */
    enum { NEWEST_MAJOR = 16, OLDEST_MAJOR = 12 };
    char name[32] = "libcudart.so", path[PATH_MAX], real[PATH_MAX];
    for (int major = NEWEST_MAJOR; !path_join(path, folder, name) || !realpath(path, real);
         major--) {
        if (major < OLDEST_MAJOR - 1)
            return false;
        snprintf(name, sizeof name, "libcudart.so.%d%s", major, major < OLDEST_MAJOR ? ".0" : "");
    }
    const char *version = skip_text(basename(real), "libcudart.so.");
    part->release = release_parse(version);
    part->major_only = !skip_shape(skip_digits(skip_text(skip_digits(version), ".")), ".9");
    return part->release > 0;
}

static void add_root(struct toolkit_facts *toolkit, const char *variable)
{
    const char *root = getenv(variable);
    if (!root || !root[0])
        return;
    struct toolkit_part part = {.variable = variable};
    text_copy(part.entry, sizeof part.entry, root);
    char headers[PATH_MAX];
    bool known = find_headers(root, headers) && read_headers_release(headers, &part);
    /* A folder with only libraries, or the HPC SDK's top, is a fair value that tells no release. */
    if (known || !(has_file(root, "bin/nvcc") || has_file(root, "lib") || has_file(root, "lib64")))
        toolkit->parts[toolkit->part_count++] = part;
}

/* Only the first toolkit on a list counts, since it hides the others. */
static void add_first_on(struct toolkit_facts *toolkit, const char *variable,
                         bool (*read_part)(const char *, struct toolkit_part *))
{
    struct toolkit_part part = {.variable = variable, .is_list = true};
    for (struct search_path folders = {.rest = getenv(variable)}; search_path_next(&folders);)
        if (read_part(folders.folder, &part)) {
            text_copy(part.entry, sizeof part.entry, folders.entry);
            toolkit->parts[toolkit->part_count++] = part;
            return;
        }
}

/* nvcc names its folder on standard error, and then fails for want of the file. */
static void follow_wrapper(struct toolkit_facts *toolkit)
{
    struct error ignored;
    const char *argv[] = {"/bin/sh", "-c", "\"$0\" -v no-such-file 2>&1; true", toolkit->nvcc,
                          NULL};
    char *said = command_output(argv, ANSWER_TIME_S, &ignored);
    char *here = said ? strstr(said, "_HERE_=") : NULL;
    if (here) {
        here[strcspn(here, "\n")] = '\0';
        text_copy(toolkit->bin, sizeof toolkit->bin, here + strlen("_HERE_="));
    }
    free(said);
}

static void locate_nvcc(struct toolkit_facts *toolkit)
{
    char called_in[PATH_MAX];
    text_copy(called_in, sizeof called_in, toolkit->nvcc);
    path_to_folder(called_in);
    if (!realpath(toolkit->nvcc, toolkit->bin))
        return;
    path_to_folder(toolkit->bin);
    if (has_file(toolkit->bin, "nvcc.profile"))
        toolkit->through_link = !has_file(called_in, "nvcc.profile");
    else
        follow_wrapper(toolkit);
    text_copy(toolkit->root, sizeof toolkit->root, toolkit->bin);
    path_to_folder(toolkit->root);
}

static void read_limits(struct toolkit_facts *toolkit)
{
    char headers[PATH_MAX];
    char *header =
        find_headers(toolkit->root, headers) ? read_header(headers, "crt/host_config.h") : NULL;
    if (header)
        toolkit->limits = compiler_limits_parse(header);
    free(header);
}

/* In the order in which nvcc lets one override another. */
static void choose_host_compiler(struct host_compiler *compiler, const char *nvcc_bin)
{
    if (!find_program(nvcc_bin, "gcc", compiler->name))
        text_copy(compiler->name, sizeof compiler->name, "gcc");
    const char *named = getenv("NVCC_CCBIN");
    if (named && named[0]) {
        text_copy(compiler->name, sizeof compiler->name, named);
        compiler->chosen_by = "NVCC_CCBIN";
    }
    host_compiler_from_flags(compiler, "NVCC_PREPEND_FLAGS", getenv("NVCC_PREPEND_FLAGS"));
    host_compiler_from_flags(compiler, "NVCC_APPEND_FLAGS", getenv("NVCC_APPEND_FLAGS"));
    char in_folder[PATH_MAX];
    if (compiler->chosen_by && find_program(compiler->name, "gcc", in_folder))
        text_copy(compiler->name, sizeof compiler->name, in_folder);
}

static void identify_host_compiler(struct host_compiler *compiler)
{
    const char *argv[] = {compiler->name, "-dM", "-E", "-x", "c++", "/dev/null", NULL};
    char *macros = command_output(argv, ANSWER_TIME_S, &compiler->failure);
    if (macros)
        host_compiler_from_macros(compiler, macros);
    free(macros);
}

static void find_accepted_compiler(struct toolkit_facts *toolkit)
{
    for (int major = toolkit->limits.newest_gcc; major >= OLDEST_GCC; major--) {
        char name[16], toolset[64];
        snprintf(name, sizeof name, "g++-%d", major);
        snprintf(toolset, sizeof toolset, "/opt/rh/gcc-toolset-%d/root/usr/bin", major);
        if (find_program(getenv("PATH"), name, toolkit->accepted_compiler) ||
            find_program(toolset, "g++", toolkit->accepted_compiler))
            return;
    }
}

static void read_release(struct toolkit_facts *toolkit)
{
    char *said = command_output((const char *[]){toolkit->nvcc, "--version", NULL}, ANSWER_TIME_S,
                                &toolkit->failure);
    if (said &&
        !(toolkit->release = release_parse(skip_text(strstr(said, "release "), "release "))))
        error_set(&toolkit->failure, "its --version names no release");
    free(said);
}

void gather_toolkit(struct toolkit_facts *toolkit)
{
    *toolkit = (struct toolkit_facts){0};
    add_root(toolkit, "CUDA_HOME");
    add_root(toolkit, "CUDA_ROOT");
    add_root(toolkit, "CUDA_PATH");
    add_first_on(toolkit, "CPATH", read_headers_release);
    add_first_on(toolkit, "LIBRARY_PATH", read_runtime_release);
    add_first_on(toolkit, "LD_LIBRARY_PATH", read_runtime_release);
    if (!find_program(getenv("PATH"), "nvcc", toolkit->nvcc))
        return;
    read_release(toolkit);
    if (!toolkit->release)
        return;
    locate_nvcc(toolkit);
    read_limits(toolkit);
    choose_host_compiler(&toolkit->compiler, toolkit->bin);
    identify_host_compiler(&toolkit->compiler);
    find_accepted_compiler(toolkit);
}
