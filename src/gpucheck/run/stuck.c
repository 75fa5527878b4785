#include "run/stuck.h"

#include "probe/host.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A worker that was only interrupted may be slow rather than hung, until this much later. */
#define BENEFIT_OF_DOUBT_S 30.0

#define NOTE_PREFIX "stuck-"
#define STILL_STUCK "%s (an earlier run's worker, pid %d, is still stuck there)"
/* The subjects that are not a GPU. */
#define THE_DRIVER "driver"
#define THE_LOOK_UP "look-up"

enum place { SITE_FOLDER, USER_FOLDER, PLACES };
enum { FOLDER_SIZE = PATH_MAX / 2 };

/* Ordinary users cannot write to the site's folder, so each has one that nobody else may. */
static bool find_folder(const struct config *config, enum place place, bool create,
                        char path[FOLDER_SIZE])
{
    if (place == SITE_FOLDER)
        snprintf(path, FOLDER_SIZE, "%s", config_text(config, NULL, SET_STATE));
    else
        snprintf(path, FOLDER_SIZE, "/tmp/gpucheck-%u", geteuid());
    if (create)
        mkdir(path, place == SITE_FOLDER ? 0755 : 0700);
    struct stat folder;
    return place == SITE_FOLDER || (lstat(path, &folder) == 0 && S_ISDIR(folder.st_mode) &&
                                    folder.st_uid == geteuid() && !(folder.st_mode & 077));
}

/* NULL unless the note's worker is still there. */
static json_t *live_note(const char *path)
{
    json_t *note = json_load_file(path, 0, NULL);
    struct process process;
    if (note && process_read((int)json_integer_value(json_object_get(note, "pid")), &process) &&
        strcmp(process.name, WORKER_NAME) == 0 &&
        (double)process.start_ticks == row_number(note, "start_ticks"))
        return note;
    json_decref(note);
    return NULL;
}

static void load_note(struct stuck_notes *notes, const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    json_t *saved = live_note(path);
    if (saved && seconds_now() >= row_number(saved, "counts_from_s")) {
        struct stuck_note *note = &notes->all[notes->count++];
        note->index = (int)json_integer_value(json_object_get(saved, "index"));
        note->pid = (int)json_integer_value(json_object_get(saved, "pid"));
        text_copy(note->subject, sizeof note->subject, row_text(saved, "subject"));
        text_copy(note->view, sizeof note->view, row_text(saved, "view"));
        text_copy(note->doing, sizeof note->doing, row_text(saved, "doing"));
        text_copy(note->uuid, sizeof note->uuid, row_text(saved, "uuid"));
        text_copy(note->suspect, sizeof note->suspect, row_text(saved, "suspect"));
    }
    json_decref(saved);
}

void stuck_load(struct stuck_notes *notes, const struct config *config)
{
    notes->config = config;
    notes->count = 0;
    for (enum place place = 0; place < PLACES; place++) {
        char path[FOLDER_SIZE];
        DIR *folder = find_folder(config, place, false, path) ? opendir(path) : NULL;
        if (!folder)
            continue;
        for (struct dirent *entry;
             notes->count < COUNT_OF(notes->all) && (entry = readdir(folder));)
            if (text_starts_with(entry->d_name, NOTE_PREFIX))
                load_note(notes, path, entry->d_name);
        closedir(folder);
    }
}

/* NVML's count and the device files that may be opened, which between them fix its indexes. */
static void describe_view(const struct report *report, const struct config *config, char view[32])
{
    unsigned long long open = 0;
    for (int minor = 0; minor < MAX_GPUS; minor++) {
        char name[32];
        snprintf(name, sizeof name, "nvidia%d", minor);
        if (strcmp(device_file_access(config, name), "open") == 0)
            open |= 1ULL << minor;
    }
    snprintf(view, 32, "%d-%llx", report->gpu_count, open);
}

static const struct stuck_note *note_about(const struct stuck_notes *notes, const char *subject)
{
    for (int i = 0; i < notes->count; i++)
        if (strcmp(notes->all[i].subject, subject) == 0)
            return &notes->all[i];
    return NULL;
}

static const struct stuck_note *note_at_index(const struct stuck_notes *notes,
                                              const struct report *report, int gpu)
{
    for (int i = 0; i < notes->count; i++) {
        if (notes->all[i].index != gpu)
            continue;
        char view[32];
        describe_view(report, notes->config, view);
        if (strcmp(notes->all[i].view, view) == 0)
            return &notes->all[i];
    }
    return NULL;
}

bool stuck_recall_driver(const struct stuck_notes *notes, struct report *report)
{
    const struct stuck_note *note = note_about(notes, THE_DRIVER);
    if (!note)
        return false;
    facts_set_text(&report->node, FACT_DRIVER_HUNG_IN, STILL_STUCK, note->doing, note->pid);
    facts_set_flag(&report->node, FACT_DRIVER_STILL_STUCK, true);
    if (note->suspect[0])
        facts_set_text(&report->node, FACT_HANG_SUSPECT, "%s", note->suspect);
    return true;
}

bool stuck_recall_look_up(const struct stuck_notes *notes, struct report *report)
{
    if (!note_about(notes, THE_LOOK_UP))
        return false;
    facts_set_unread(&report->node, FACT_UNSHOWN_LOOKED_UP,
                     UNREAD_ERROR ": " TASK_LOOK_UP
                                  ": an earlier run's worker is still stuck there");
    return true;
}

bool stuck_recall_gpu(const struct stuck_notes *notes, struct report *report, int gpu)
{
    struct facts *facts = &report->gpus[gpu];
    const struct stuck_note *note = facts_known(facts, FACT_PCI)
                                        ? note_about(notes, facts_text(facts, FACT_PCI))
                                        : note_at_index(notes, report, gpu);
    if (!note)
        return false;
    facts_set_text(facts, FACT_HUNG_IN, STILL_STUCK, note->doing, note->pid);
    facts_set_flag(facts, FACT_STILL_STUCK, true);
    if (strchr(note->subject, ':'))
        facts_set_text(facts, FACT_PCI, "%s", note->subject);
    if (note->uuid[0])
        facts_set_text(facts, FACT_UUID, "%s", note->uuid);
    return true;
}

/* A note in doubt does not displace an earlier one, whose doubt ends sooner. */
static void write_note(const struct config *config, const struct stuck_note *note, bool certain)
{
    struct process process;
    if (!process_read(note->pid, &process))
        return;
    json_t *saved =
        json_pack("{sssssisisIsssssssf}", "subject", note->subject, "view", note->view, "index",
                  note->index, "pid", note->pid, "start_ticks", (json_int_t)process.start_ticks,
                  "doing", note->doing, "uuid", note->uuid, "suspect", note->suspect,
                  "counts_from_s", certain ? 0.0 : seconds_now() + BENEFIT_OF_DOUBT_S);
    char *text = json_dumps(saved, 0);
    bool done = !text;
    for (enum place place = 0; !done && place < PLACES; place++) {
        char folder[FOLDER_SIZE], path[PATH_MAX];
        if (!find_folder(config, place, true, folder))
            continue;
        snprintf(path, sizeof path, "%s/" NOTE_PREFIX "%s%s%s", folder, note->subject,
                 note->view[0] ? "-" : "", note->view);
        json_t *earlier = certain ? NULL : live_note(path);
        struct error ignored;
        done = earlier || file_replace(path, text, strlen(text), &ignored) == 0;
        json_decref(earlier);
    }
    free(text);
    json_decref(saved);
}

static void remember_lane(struct worker *worker, int gpu, const struct config *config)
{
    struct report *report = worker->crew->report;
    const struct facts *facts = report_facts(report, gpu);
    struct stuck_note note = {.index = THE_NODE, .pid = worker->pid};
    text_copy(note.doing, sizeof note.doing, worker_lane(worker, gpu)->doing);
    bool certain = facts_known(&report->node, FACT_DRIVER_HUNG_IN);
    if (strcmp(note.doing, TASK_LOOK_UP) == 0) {
        text_copy(note.subject, sizeof note.subject, THE_LOOK_UP);
        certain = facts_state(facts, FACT_UNSHOWN_LOOKED_UP) == STATE_ERROR;
    } else if (gpu == THE_NODE || certain) {
        text_copy(note.subject, sizeof note.subject, THE_DRIVER);
        text_copy(note.suspect, sizeof note.suspect, facts_text(&report->node, FACT_HANG_SUSPECT));
    } else {
        snprintf(note.subject, sizeof note.subject, "gpu%d", gpu);
        if (facts_known(facts, FACT_PCI))
            text_copy(note.subject, sizeof note.subject, facts_text(facts, FACT_PCI));
        text_copy(note.uuid, sizeof note.uuid, facts_text(facts, FACT_UUID));
        describe_view(report, config, note.view);
        note.index = gpu;
        certain = facts_known(facts, FACT_HUNG_IN);
    }
    if (certain || worker->crew->interrupted)
        write_note(config, &note, certain);
}

void stuck_remember(struct crew *crew, const struct config *config)
{
    for (struct worker *worker = crew->workers; worker; worker = worker->next)
        for (int gpu = THE_NODE; !worker->ended && gpu < crew->report->gpu_count; gpu++)
            if (worker_lane(worker, gpu)->busy)
                remember_lane(worker, gpu, config);
}
