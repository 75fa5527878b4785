/* gpucheck doctor: says why CUDA, or one program, will not build or run here. */
#include "cli/commands.h"
#include "cli/output.h"
#include "doctor/gather.h"
#include "doctor/judge.h"
#include "doctor/libelf.h"
#include "doctor/print.h"
#include "doctor/search_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void examine_environment(struct diagnosis *diagnosis, const struct library_facts *libraries,
                                const struct config *config, int arch)
{
    static struct toolkit_facts toolkit;
    struct node_facts node;
    gather_toolkit(&toolkit);
    gather_node(&node, config);

    struct target target = target_of(&node, libraries, arch);
    judge_toolkit(diagnosis, &toolkit, &target);
    judge_stubs(diagnosis, libraries);
    judge_allocation(diagnosis, &node);
    judge_driver(diagnosis, &node, libraries, &target, toolkit.release, "the toolkit");
    node_facts_clear(&node);
}

static void examine_binary(struct diagnosis *diagnosis, const struct library_facts *libraries,
                           const struct config *config, int arch)
{
    struct node_facts node;
    gather_node(&node, config);

    struct target target = target_of(&node, libraries, arch);
    judge_libraries(diagnosis, libraries, &target);
    judge_stubs(diagnosis, libraries);
    int release = judge_runtimes(diagnosis, libraries);
    if (libraries->driver && !arch)
        judge_silent_driver(diagnosis, &node);
    judge_driver(diagnosis, &node, libraries, &target, release, "this program");
    judge_gpu_code(diagnosis, libraries, &target);
    judge_mkl(diagnosis, libraries);
    judge_openmp(diagnosis, libraries);
    node_facts_clear(&node);
}

static int print(const struct invocation *call, const struct diagnosis *diagnosis,
                 const struct library_facts *libraries)
{
    struct output output;
    output_open(&output, call->options);
    if (call->options->format == &format_json)
        diagnosis_print_json(output.stream, diagnosis, libraries);
    else
        diagnosis_print_text(output.stream, diagnosis, output.colour);
    return output_close(&output, call->error) < 0 ? -1 : verdict_exit_code(diagnosis->verdict);
}

/* A bare name is a file here, as for ldd; or else a command, as for the shell. */
static const char *locate(const char *name, char on_path[PATH_MAX])
{
    struct stat file;
    bool here = strchr(name, '/') || (lstat(name, &file) == 0 && !S_ISDIR(file.st_mode));
    return !here && find_program(getenv("PATH"), name, on_path) ? on_path : name;
}

int command_doctor(const struct invocation *call)
{
    struct gpu_arch arch = {0};
    if (call->options->arch && !gpu_arch_parse(call->options->arch, &arch))
        return error_set(call->error, "--arch needs an architecture such as sm_80, not \"%.64s\"",
                         call->options->arch);
    char on_path[PATH_MAX];
    const char *binary = call->argument_count > 0 ? locate(call->arguments[0], on_path) : NULL;
    struct diagnosis diagnosis = {.verdict = VERDICT_PASS};
    struct library_facts libraries;
    struct error cause;
    int status = 0;
    enum elf_status file = gather_libraries(&libraries, binary, &cause);
    if (!libelf_load(&cause)) {
        remark(&diagnosis, "libelf", VERDICT_UNDETERMINED, "doctor reads programs with libelf: %s",
               cause.text);
        advise(&diagnosis, "install elfutils-libelf (RHEL) or libelf1 (Debian, Ubuntu, SUSE)");
    } else if (!binary) {
        examine_environment(&diagnosis, &libraries, call->config, arch.number);
    } else if (file == ELF_USABLE) {
        examine_binary(&diagnosis, &libraries, call->config, arch.number);
    } else if (file == ELF_FOREIGN) {
        remark(&diagnosis, "processor", VERDICT_FAIL, "%s is %s", binary, cause.text);
        advise(&diagnosis, "build it again here, or run it, and doctor, on a node of its own kind");
    } else {
        status = error_set(call->error, "%.400s: %s", binary, cause.text);
    }
    if (status == 0)
        status = print(call, &diagnosis, &libraries);
    diagnosis_clear(&diagnosis);
    library_facts_clear(&libraries);
    return status;
}
