#include "cli/options.h"

#include "util/text.h"

#include <getopt.h>
#include <string.h>

static const struct {
    const char *name, *argument;
    enum option_flag flag;
    const char *help;
} known[] = {
    {"format", "FORMAT", OPTION_FORMAT, "text (the default), json, prometheus or junit"},
    {"json", NULL, OPTION_FORMAT, "short for --format json"},
    {"output", "FILE", OPTION_OUTPUT, "replace FILE, atomically, instead of printing"},
    {"config", "FILE", OPTION_CONFIG, "the site's settings; by default /etc/gpucheck.conf"},
    {"gpu", "LIST", OPTION_GPU, "only these GPUs: indexes, UUIDs or PCI addresses"},
    {"only", "LIST", OPTION_ONLY, "only these checks"},
    {"skip", "LIST", OPTION_SKIP, "all but these checks"},
    {"strict", NULL, OPTION_STRICT, "a skip for want of permission is undetermined"},
    {"duration", "TIME", OPTION_DURATION, "how long to burn, such as 90s, 10m (the default) or 8h"},
    {"precision", "LIST", OPTION_PRECISION,
     "burn only at these: fp64, fp32, tf32, fp16, bf16, fp8, int8"},
    {"dry-run", NULL, OPTION_DRY_RUN, "say what would be done, and do not do it"},
    {"partition", "LIST", OPTION_PARTITION, "test the nodes of these Slurm partitions"},
    {"reservation", "NAME", OPTION_RESERVATION, "test the nodes of this reservation, within it"},
    {"nodelist", "LIST", OPTION_NODELIST, "test these nodes, such as acn[01-72]"},
    {"rerun", "LIST", OPTION_RERUN, "test these nodes again, although they have reported"},
    {"account", "NAME", OPTION_ACCOUNT, "charge the jobs to this account"},
    {"level", "LEVEL", OPTION_LEVEL, "what each node runs: quick, or accept (the default)"},
    {"drained", NULL, OPTION_DRAINED, "as root, test drained nodes too; they stay drained"},
    {"wait", "TIME", OPTION_WAIT, "how long a job may wait to start; by default 1h"},
    {"seed", "NUMBER", OPTION_SEED, "plant the same faults as the selftest that printed this seed"},
    {"baseline", "PATH", OPTION_BASELINE, "say what has changed since the reports in PATH"},
    {"html", "FILE", OPTION_HTML, "also write the fleet as one offline page"},
    {"csv", "FILE", OPTION_CSV, "also write a row for each GPU"},
    {"calibrate", "FILE", OPTION_CALIBRATE, "also write the fleet's rates as a configuration file"},
    {"explain", "CODE", OPTION_EXPLAIN, "say what an Xid means"},
    {"arch", "ARCH", OPTION_ARCH, "judge for this kind of GPU, such as sm_80, not for those here"},
    {"help", NULL, OPTION_HELP, "show this"},
    {"version", NULL, OPTION_VERSION, "show the version"},
};

/* getopt_long returns this plus the option's place in `known`. */
enum { FIRST_VALUE = 256 };

const char *option_name(unsigned flags)
{
    for (int i = 0; i < COUNT_OF(known); i++)
        if (flags & known[i].flag)
            return known[i].name;
    return "";
}

void options_print_help(FILE *out, unsigned flags)
{
    for (int i = 0; i < COUNT_OF(known); i++) {
        char usage[32];
        snprintf(usage, sizeof usage, "--%s %s", known[i].name,
                 known[i].argument ? known[i].argument : "");
        if (flags & known[i].flag)
            fprintf(out, "  %-18s %s\n", usage, known[i].help);
    }
}

static int add_to_list(char list[OPTION_LIST_SIZE], const char *name, const char *more,
                       struct error *error)
{
    if (strlen(list) + strlen(more) + 2 > OPTION_LIST_SIZE)
        return error_set(error, "--%s is limited to %d characters", name, OPTION_LIST_SIZE - 2);
    text_join(list, OPTION_LIST_SIZE, ",", "%s", more);
    return 0;
}

static int take(struct options *options, int place, const char *argument, struct error *error)
{
    const char *name = known[place].name;
    if (known[place].argument && !argument[strspn(argument, ", \t")])
        return error_set(error, "--%s needs a %s", name, known[place].argument);
    options->given |= known[place].flag;
    switch (known[place].flag) {
    case OPTION_FORMAT:
        options->format = format_find(known[place].argument ? argument : name, error);
        return options->format ? 0 : -1;
    case OPTION_OUTPUT:
        options->output = strcmp(argument, "-") == 0 ? NULL : argument;
        return 0;
    case OPTION_CONFIG:
        options->config = argument;
        return 0;
    case OPTION_EXPLAIN:
        options->explain = argument;
        return 0;
    case OPTION_ARCH:
        options->arch = argument;
        return 0;
    case OPTION_BASELINE:
        options->baseline = argument;
        return 0;
    case OPTION_HTML:
        options->html = argument;
        return 0;
    case OPTION_CSV:
        options->csv = argument;
        return 0;
    case OPTION_CALIBRATE:
        options->calibrate = argument;
        return 0;
    case OPTION_DURATION:
        options->duration = argument;
        return 0;
    case OPTION_SEED:
        options->seed = argument;
        return 0;
    case OPTION_RESERVATION:
        options->reservation = argument;
        return 0;
    case OPTION_ACCOUNT:
        options->account = argument;
        return 0;
    case OPTION_LEVEL:
        options->level = argument;
        return 0;
    case OPTION_WAIT:
        options->wait = argument;
        return 0;
    case OPTION_PARTITION:
        return add_to_list(options->partitions, name, argument, error);
    case OPTION_NODELIST:
        return add_to_list(options->nodelist, name, argument, error);
    case OPTION_RERUN:
        return add_to_list(options->rerun, name, argument, error);
    case OPTION_PRECISION:
        return add_to_list(options->precisions, name, argument, error);
    case OPTION_GPU:
        return add_to_list(options->gpus, name, argument, error);
    case OPTION_ONLY:
        return add_to_list(options->only, name, argument, error);
    case OPTION_SKIP:
        return add_to_list(options->skip, name, argument, error);
    default:
        return 0;
    }
}

static int refuse_unknown(const char *word, struct error *error)
{
    if (optopt >= FIRST_VALUE)
        return error_set(error, "--%s takes no value", known[optopt - FIRST_VALUE].name);
    if (optopt)
        return error_set(error, "there is no option -%c; see gpucheck --help", optopt);
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    struct nearest nearest = {.typed = typed};
    for (int i = 0; i < COUNT_OF(known); i++)
        nearest_offer(&nearest, known[i].name);
    return error_set(error, "there is no option --%s; did you mean --%s?", typed, nearest.name);
}

int options_parse(struct options *options, int argc, char **argv, struct error *error)
{
    struct option table[COUNT_OF(known) + 1] = {{0}};
    for (int i = 0; i < COUNT_OF(known); i++)
        table[i] =
            (struct option){known[i].name, known[i].argument ? required_argument : no_argument,
                            NULL, FIRST_VALUE + i};

    *options = (struct options){.format = &format_text};
    for (int value; (value = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (value == 'h')
            options->given |= OPTION_HELP;
        else if (value == '?')
            return refuse_unknown(argv[optind - 1], error);
        else if (take(options, (value == ':' ? optopt : value) - FIRST_VALUE,
                      value == ':' || !optarg ? "" : optarg, error) < 0)
            return -1;
    }
    options->operands = argv + optind;
    options->operand_count = argc - optind;
    return 0;
}
