#include "cli/commands.h"
#include "cli/config_file.h"
#include "fabric/protocol.h"
#include "util/file.h"
#include "util/text.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    PRINTING = OPTION_FORMAT | OPTION_OUTPUT,
    JUDGING = PRINTING | OPTION_CONFIG | OPTION_GPU | OPTION_ONLY | OPTION_SKIP | OPTION_STRICT,
    COMPARING = PRINTING | OPTION_CONFIG | OPTION_STRICT | OPTION_BASELINE | OPTION_HTML |
                OPTION_CSV | OPTION_CALIBRATE,
    NODE_TESTS = OPTION_LEVEL | OPTION_DURATION | OPTION_PRECISION | OPTION_DRAINED,
    CHOOSING_NODES = OPTION_PARTITION | OPTION_RESERVATION | OPTION_NODELIST | OPTION_RERUN,
};

static const struct command {
    const char *name, *usage;
    int fewest_arguments, most_arguments;
    unsigned options;
    int (*run)(const struct invocation *call);
    const char *help; /* NULL for a command that only gpucheck itself starts */
} commands[] = {
    {"quick", "", 0, 0, JUDGING, command_quick,
     "status, then memory, SM and copy tests, in under a second (the default)"},
    {"status", "", 0, 0, JUDGING, command_status,
     "read the GPUs' state and the kernel log; safe beside running jobs"},
    {"accept", "", 0, 0, JUDGING, command_accept,
     "quick, then the full acceptance test, in under a minute"},
    {"burn", "", 0, 0, JUDGING | OPTION_DURATION | OPTION_PRECISION | OPTION_DRY_RUN, command_burn,
     "sustained, verified load"},
    {"selftest", "", 0, 0, PRINTING | OPTION_CONFIG | OPTION_GPU | OPTION_SEED, command_selftest,
     "plant faults in its own buffers, and show that each is caught"},
    {"fabric", "", 0, 0, PRINTING | OPTION_CONFIG, command_fabric,
     "in a job of several nodes: a verified all-reduce, then pairs to find a bad node"},
    {FABRIC_NODE_COMMAND, "", 0, 0, OPTION_CONFIG, command_fabric_node, NULL},
    {"fleet-accept", "FOLDER", 1, 1,
     COMPARING | NODE_TESTS | CHOOSING_NODES | OPTION_ACCOUNT | OPTION_WAIT | OPTION_DRY_RUN,
     command_fleet_accept, "test many nodes through Slurm, then compare them"},
    {"fleet-job", "FOLDER NODE", 2, 2, OPTION_CONFIG | NODE_TESTS, command_fleet_job, NULL},
    {"judge", "REPORT", 1, 1, JUDGING, command_judge,
     "judge a saved JSON report again, under today's limits"},
    {"fleet", "PATH...", 1, INT_MAX, COMPARING, command_fleet,
     "compare many reports, in files or folders, and name the outliers"},
    {"xid", "FILE|-", 0, 1, PRINTING | OPTION_CONFIG | OPTION_EXPLAIN, command_xid,
     "explain a saved kernel log, or with --explain one code; needs no GPU"},
    {"doctor", "[BINARY]", 0, 1, PRINTING | OPTION_CONFIG | OPTION_ARCH, command_doctor,
     "say why CUDA, or this program, will not build or run here"},
    {"ack", "", 0, 0, OPTION_CONFIG | OPTION_GPU, command_ack,
     "after a repair, put the events now in the kernel log to rest"},
    {"bundle", "", 0, 0, OPTION_OUTPUT | OPTION_CONFIG, command_bundle,
     "write one archive with what a vendor asks for in a return"},
    {"slurm", "HOOK", 1, 1, OPTION_CONFIG | OPTION_DRY_RUN, command_slurm,
     "Slurm's hooks: prolog, epilog, health or nhc; and retest, after a repair"},
    {"history", "", 0, 0, PRINTING | OPTION_CONFIG, command_history,
     "show what the hooks found and did here, and error counts that grow"},
    {"list", "", 0, 0, PRINTING | OPTION_CONFIG, command_list,
     "show every check, with its level and limits"},
};

static void print_help(const struct command *only)
{
    if (only) {
        printf("Usage: gpucheck %s [OPTIONS] %s\n\n  %s\n", only->name, only->usage, only->help);
    } else {
        puts("Usage: gpucheck [COMMAND] [OPTIONS]\n\nCommands:");
        for (int i = 0; i < COUNT_OF(commands); i++)
            if (commands[i].help)
                printf("  %-12s %-11s %s\n", commands[i].name, commands[i].usage, commands[i].help);
    }
    puts("\nOptions:");
    options_print_help(stdout, only ? only->options : ~0U);
    printf("\nExit: %s, 64 bad command line, setting or file\n",
           only && only->run == command_selftest
               ? "0 all caught, 1 a miss or a false alarm, 3 incomplete"
               : "0 pass, 1 warn, 2 fail, 3 undetermined");
}

static const struct command *find_command(const char *name, struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
        nearest_offer(&nearest, commands[i].name);
    }
    error_set(error, "there is no command \"%.64s\"; did you mean \"%s\"? See gpucheck --help",
              name, nearest.name);
    return NULL;
}

static int check_usage(const struct command *command, const struct invocation *call)
{
    const struct options *options = call->options;
    unsigned foreign = options->given & ~command->options;
    if (foreign)
        return error_set(call->error, "%s has no --%s", command->name, option_name(foreign));
    if (call->argument_count < command->fewest_arguments)
        return error_set(call->error, "%s needs a %s", command->name, command->usage);
    if (call->argument_count > command->most_arguments)
        return error_set(call->error, "%s does not take \"%.200s\"", command->name,
                         call->arguments[command->most_arguments]);
    if ((command->options & JUDGING) != JUDGING && options->format != &format_text &&
        options->format != &format_json)
        return error_set(call->error, "%s writes text or json only", command->name);
    return options->output ? file_check_replaceable(options->output, call->error) : 0;
}

static int dispatch(int argc, char **argv, struct error *error)
{
    static struct options options;
    if (options_parse(&options, argc, argv, error) < 0)
        return -1;
    bool named = options.operand_count > 0;
    const struct command *command = named ? find_command(options.operands[0], error) : commands;
    if (!command)
        return -1;
    if (options.given & OPTION_HELP) {
        print_help(named && command->help ? command : NULL);
        return 0;
    }
    if (options.given & OPTION_VERSION) {
        puts("gpucheck " GPUKIT_VERSION);
        return 0;
    }

    struct config config = {.strict = options.given & OPTION_STRICT};
    struct invocation call = {&options, &config, options.operands + named,
                              options.operand_count - named, error};
    int status = check_usage(command, &call);
    /* A hook reads the file itself: it must first trust it, and must not fail for a broken one. */
    if (status == 0 && (command->options & OPTION_CONFIG) && command->run != command_slurm)
        status = config_read(&config, options.config, error);
    if (status == 0)
        status = command->run(&call);
    config_clear(&config);
    return status;
}

int main(int argc, char **argv)
{
    /* A caller may have closed these, and a socket must not take their place. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return EXIT_USAGE;

    /* A caller that ignores it would leave no worker or command to wait for. */
    signal(SIGCHLD, SIG_DFL);

    struct error error;
    int status = dispatch(argc, argv, &error);
    if (status >= 0)
        return status;
    fprintf(stderr, "gpucheck: %s\n", text_clean(error.text));
    return EXIT_USAGE;
}
