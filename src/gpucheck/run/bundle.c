#include "run/bundle.h"

#include "report/gpu_summary.h"
#include "run/bundle_parts.h"
#include "run/crew.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 3 * PATH_MAX, NAME_WIDTH = 24 };

struct packing {
    struct bundle *bundle;
    struct crew crew;
    char temporary[PATH_MAX];
    char folder[2 * PATH_MAX];
};

static const struct {
    const char *name, *about;
    const struct format *format;
} reports[] = {
    {"gpus.txt", "each GPU's serial number, UUID and VBIOS, and the driver", &format_gpu_summary},
    {"status.txt", "the report of gpucheck status", &format_text},
    {"status.json", "the same with every reading, for gpucheck judge", &format_json},
};

static const char *path_of(const struct packing *packing, const char *name, char path[PATH_SIZE])
{
    snprintf(path, PATH_SIZE, "%s/%s", packing->folder, name);
    return path;
}

static int write_reports(const struct packing *packing, struct error *error)
{
    for (int i = 0; i < COUNT_OF(reports); i++) {
        char path[PATH_SIZE];
        FILE *out = fopen(path_of(packing, reports[i].name, path), "we");
        if (out)
            reports[i].format->write(out, packing->bundle->report, false);
        if (!out || (ferror(out) | fclose(out)) != 0)
            return error_set(error, "cannot write %s: %s", path, strerror(errno));
    }
    return 0;
}

static struct worker *start(struct packing *packing, const struct bundle_part *part,
                            const char *output)
{
    const struct bundle *bundle = packing->bundle;
    struct bundle_job job = {part, bundle->config, bundle->config_path, packing->folder, output};
    struct worker *worker = worker_start(&packing->crew, THE_NODE, bundle_worker, &job);
    worker_assign(worker, THE_NODE, "",
                  part->patience * config_number(bundle->config, NULL, SET_STATUS_TIMEOUT));
    return worker;
}

/* Waits for the worker. Fails with what went wrong with it. */
static int await(struct worker *worker, struct error *error)
{
    worker_await(worker, THE_NODE);
    const struct lane *lane = worker_lane(worker, THE_NODE);
    if (!worker->ended) {
        worker_dismiss(worker);
        return error_set(error, "no answer in %g s", lane->timeout_s);
    }
    if (lane->doing[0])
        return error_set(error, "%s", lane->doing);
    return strcmp(worker->ending, "exit 0") == 0
               ? 0
               : error_set(error, "it ended with %s", worker->ending);
}

/* Whatever a part gave before it failed is kept: a lost GPU makes nvidia-smi fail. */
static void gather(struct packing *packing, FILE *contents)
{
    char path[PATH_SIZE];
    struct worker *workers[BUNDLE_PARTS];
    for (int i = 0; i < BUNDLE_PARTS; i++)
        workers[i] = start(packing, &bundle_parts[i], path_of(packing, bundle_parts[i].name, path));

    fputs("Contains:\n", contents);
    for (int i = 0; i < COUNT_OF(reports); i++)
        fprintf(contents, "  %-*s %s\n", NAME_WIDTH, reports[i].name, reports[i].about);
    char lacks[BUNDLE_PARTS * (sizeof(struct error) + 64)] = "";
    for (int i = 0; i < BUNDLE_PARTS; i++) {
        const struct bundle_part *part = &bundle_parts[i];
        struct error cause;
        struct stat file;
        bool whole = await(workers[i], &cause) == 0;
        bool kept =
            stat(path_of(packing, part->name, path), &file) == 0 && (whole || file.st_size > 0);
        if (kept)
            fprintf(contents, "  %-*s %s\n", NAME_WIDTH, part->name, part->about);
        else
            unlink(path);
        if (!whole)
            text_join(lacks, sizeof lacks, "", "  %-*s %s%s\n", NAME_WIDTH, part->name,
                      kept ? "incomplete: " : "", text_clean(cause.text));
    }
    if (lacks[0])
        fprintf(contents, "Could not be gathered:\n%s", lacks);
}

static int gather_and_list(struct packing *packing, struct error *error)
{
    size_t size;
    FILE *contents = open_memstream(&packing->bundle->contents, &size);
    if (!contents)
        return error_set(error, "out of memory");
    gather(packing, contents);
    fclose(contents);
    char path[PATH_SIZE];
    return file_replace(path_of(packing, "contents.txt", path), packing->bundle->contents, size,
                        error);
}

/* Not by file_replace, which would keep an old file's mode, and follow a link. */
static int pack(struct packing *packing, struct error *error)
{
    enum { PATIENCE = 75 };
    const struct bundle *bundle = packing->bundle;
    char partial[PATH_SIZE], said_path[PATH_SIZE], said[FACT_MAX_TEXT];
    /* To tar, a relative name with a colon is on another host. */
    snprintf(partial, sizeof partial, "%s%s.tmp-XXXXXX", bundle->archive[0] == '/' ? "" : "./",
             bundle->archive);
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd < 0)
        return error_set(error, "cannot write %s: %s", bundle->archive, strerror(errno));

    struct bundle_part tar = {
        .gather = bundle_run_program,
        .program = {"tar", "-czf", partial, "-C", packing->temporary, bundle->name},
        .patience = PATIENCE,
    };
    snprintf(said_path, sizeof said_path, "%s/tar.txt", packing->temporary);
    struct error cause;
    int status = await(start(packing, &tar, said_path), &cause);
    if (status < 0) {
        file_read_text(said, sizeof said, "%s", said_path);
        said[strcspn(said, "\n")] = '\0';
        error_set(error, "tar could not write %s: %s", bundle->archive,
                  said[0] ? said : cause.text);
    } else if (fsync(fd) < 0 || rename(partial, bundle->archive) < 0) {
        status = error_set(error, "cannot write %s: %s", bundle->archive, strerror(errno));
    }
    close(fd);
    if (status < 0)
        unlink(partial);
    return status;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file, (void)type, (void)place;
    remove(path);
    return 0;
}

static int fill_and_pack(struct packing *packing, struct error *error)
{
    snprintf(packing->folder, sizeof packing->folder, "%s/%s", packing->temporary,
             packing->bundle->name);
    if (mkdir(packing->folder, 0700) < 0)
        return error_set(error, "cannot create %s: %s", packing->folder, strerror(errno));
    if (write_reports(packing, error) < 0 || gather_and_list(packing, error) < 0 ||
        packing->crew.interrupted)
        return -1;
    return pack(packing, error);
}

int bundle_write(struct bundle *bundle, struct error *error)
{
    enum { OPEN_FOLDERS = 8 };
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] ? parent : "/tmp";
    struct packing packing = {.bundle = bundle};
    snprintf(packing.temporary, sizeof packing.temporary, "%s/gpucheck-XXXXXX", parent);

    struct report *notes = report_create();
    mode_t mask = umask(077);
    crew_open(&packing.crew, notes);
    bool made = mkdtemp(packing.temporary) != NULL;
    int status =
        made ? fill_and_pack(&packing, error)
             : error_set(error, "cannot create a folder in %s: %s", parent, strerror(errno));
    crew_stop(&packing.crew);
    if (made)
        nftw(packing.temporary, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    crew_close(&packing.crew);
    umask(mask);
    bundle->interrupted = packing.crew.interrupted;
    report_destroy(notes);
    return status;
}
