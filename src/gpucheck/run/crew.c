#include "run/crew.h"

#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MS = 50, WORKER_FD = 3 };
#define LONGEST_TICK_S 0.5
#define DYING_TIME_S 2.0

void crew_open(struct crew *crew, struct report *report)
{
    *crew = (struct crew){.report = report, .last_look = seconds_now()};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    /* A blocked signal arrives even if it is ignored, as this one is under nohup. */
    struct sigaction on_hangup;
    if (sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, &crew->old_mask);
    crew->signal_fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* A stuck worker must not hold the caller's pipes or locks, nor another worker's socket. */
static void keep_only(int socket)
{
    dup2(socket, WORKER_FD);
    fcntl(WORKER_FD, F_SETFD, FD_CLOEXEC);
    int null = open("/dev/null", O_RDWR);
    for (int fd = 0; fd < WORKER_FD; fd++)
        dup2(null, fd);
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files)
        return;
    int fd;
    for (struct dirent *entry; (entry = readdir(open_files));)
        if (text_to_index(entry->d_name, &fd) && fd > WORKER_FD && fd != dirfd(open_files))
            close(fd);
    closedir(open_files);
}

static void become_worker(const struct crew *crew, pid_t parent, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    prctl(PR_SET_NAME, WORKER_NAME);
    /* Ctrl-C is then the parent's alone, and one kill reaches whatever the worker started. */
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &crew->old_mask, NULL);
    keep_only(socket);
}

struct worker *worker_start(struct crew *crew, int gpu, void (*work)(struct channel, const void *),
                            const void *argument)
{
    struct worker *worker = xcalloc(1, sizeof *worker);
    worker->crew = crew;
    worker->next = crew->workers;
    crew->workers = worker;

    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    worker->pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (worker->pid == 0) {
        become_worker(crew, parent, ends[1]);
        work((struct channel){WORKER_FD, gpu}, argument);
        _exit(0);
    }
    if (worker->pid < 0) {
        worker->ended = true;
        snprintf(worker->ending, sizeof worker->ending, "not started: %s", strerror(errno));
    }
    close(ends[1]);
    worker->fd = ends[0];
    return worker;
}

struct lane *worker_lane(struct worker *worker, int gpu)
{
    return &worker->lanes[gpu + 1];
}

static void note_doing(struct crew *crew, struct lane *lane, const char *doing)
{
    lane->last_call = crew->clock;
    lane->call_order = ++crew->calls;
    text_copy(lane->doing, sizeof lane->doing, doing);
}

static void expect(struct worker *worker, int gpu, const char *doing, double timeout_s)
{
    struct lane *lane = worker_lane(worker, gpu);
    lane->busy = true;
    lane->timeout_s = timeout_s;
    lane->deadline = worker->crew->clock + timeout_s;
    lane->began = worker->crew->clock;
    note_doing(worker->crew, lane, doing);
}

void worker_tell(struct worker *worker, int gpu, const char *task)
{
    channel_say((struct channel){worker->fd, gpu}, MESSAGE_TASK, task);
}

void worker_assign_with(struct worker *worker, int gpu, const char *task, json_t *details,
                        double timeout_s)
{
    expect(worker, gpu, task, timeout_s);
    channel_send_task((struct channel){worker->fd, gpu}, task, details);
}

void worker_assign(struct worker *worker, int gpu, const char *task, double timeout_s)
{
    worker_assign_with(worker, gpu, task, NULL, timeout_s);
}

static void hang_up(struct worker *worker)
{
    if (worker->fd >= 0)
        close(worker->fd);
    worker->fd = -1;
}

void worker_release(struct worker *worker, int gpu, const char *doing, double timeout_s)
{
    expect(worker, gpu, doing, timeout_s);
    hang_up(worker);
}

void worker_dismiss(struct worker *worker)
{
    if (!worker->ended && !worker->dismissed && kill(-worker->pid, SIGKILL) < 0)
        kill(worker->pid, SIGKILL);
    worker->dismissed = true;
    hang_up(worker);
}

bool worker_overdue(struct worker *worker, int gpu)
{
    const struct lane *lane = worker_lane(worker, gpu);
    return lane->busy && !worker->ended && worker->crew->clock > lane->deadline;
}

void worker_await(struct worker *worker, int gpu)
{
    while (worker_lane(worker, gpu)->busy && !worker->ended && !worker_overdue(worker, gpu) &&
           !worker->crew->interrupted)
        crew_wait(worker->crew);
}

void worker_note_no_answer(struct worker *worker, enum fact answer)
{
    char reason[2 * FACT_MAX_TEXT];
    snprintf(reason, sizeof reason, UNREAD_ERROR ": %s: %s", worker_lane(worker, THE_NODE)->doing,
             worker->ended ? worker->ending : "no answer");
    facts_set_unread(&worker->crew->report->node, answer, reason);
}

static void take_message(struct worker *worker, const struct message *message)
{
    struct report *report = worker->crew->report;
    if (message->gpu < THE_NODE || message->gpu >= report->gpu_count)
        return;
    struct lane *lane = worker_lane(worker, message->gpu);
    struct facts *facts = report_facts(report, message->gpu);
    struct error error;
    switch (message->kind) {
    case MESSAGE_STEP:
        expect(worker, message->gpu, message->text, lane->timeout_s);
        break;
    case MESSAGE_CALL:
        note_doing(worker->crew, lane, message->text);
        break;
    case MESSAGE_DONE:
        lane->busy = false;
        break;
    case MESSAGE_FACT:
        if (facts_set(facts, message->fact, message->value, &error) < 0)
            facts_set_unread(facts, message->fact, UNREAD_ERROR ": not a valid value");
        break;
    case MESSAGE_UNREAD:
        facts_set_unread(facts, message->fact, message->text);
        break;
    case MESSAGE_TASK:
        break;
    }
}

static void take_messages(struct worker *worker)
{
    struct pollfd waiting = {.fd = worker->fd, .events = POLLIN};
    while (worker->fd >= 0 && poll(&waiting, 1, 0) > 0) {
        struct message message;
        if (!channel_receive(worker->fd, &message)) {
            hang_up(worker);
            return;
        }
        take_message(worker, &message);
        json_decref(message.value);
    }
}

static void reap(struct worker *worker)
{
    int status;
    if (worker->ended || waitpid(worker->pid, &status, WNOHANG) != worker->pid)
        return;
    take_messages(worker);
    hang_up(worker);
    worker->ended = true;
    if (WIFSIGNALED(status))
        text_copy(worker->ending, sizeof worker->ending, strsignal(WTERMSIG(status)));
    else
        snprintf(worker->ending, sizeof worker->ending, "exit %d", WEXITSTATUS(status));
}

static void take_signals(struct crew *crew)
{
    struct signalfd_siginfo received;
    while (read(crew->signal_fd, &received, sizeof received) == sizeof received) {
        if (received.ssi_signo != SIGCHLD) {
            crew->interrupted = true;
            facts_set_text(&crew->report->node, FACT_INTERRUPTED, "%s",
                           received.ssi_signo == SIGINT   ? "SIGINT"
                           : received.ssi_signo == SIGHUP ? "SIGHUP"
                                                          : "SIGTERM");
        }
        for (struct worker *worker = crew->workers; worker; worker = worker->next)
            reap(worker);
    }
}

void crew_wait(struct crew *crew)
{
    /* At any time a GPU has at most one worker for NVML and one for CUDA. */
    struct pollfd watched[2 * MAX_GPUS + 8] = {{.fd = crew->signal_fd, .events = POLLIN}};
    int count = 1;
    for (struct worker *worker = crew->workers; worker; worker = worker->next)
        if (worker->fd >= 0 && count < COUNT_OF(watched))
            watched[count++] = (struct pollfd){.fd = worker->fd, .events = POLLIN};
    poll(watched, (nfds_t)count, LOOK_MS);

    double now = seconds_now();
    crew->clock += fmin(now - crew->last_look, LONGEST_TICK_S);
    crew->last_look = now;
    for (struct worker *worker = crew->workers; worker; worker = worker->next)
        take_messages(worker);
    take_signals(crew);
}

void crew_stop(struct crew *crew)
{
    for (struct worker *worker = crew->workers; worker; worker = worker->next)
        worker_dismiss(worker);
    double give_up = crew->clock + DYING_TIME_S;
    for (struct worker *worker = crew->workers; worker; worker = worker->next)
        while (!worker->ended && crew->clock < give_up)
            crew_wait(crew);
}

void crew_close(struct crew *crew)
{
    while (crew->workers) {
        struct worker *worker = crew->workers;
        crew->workers = worker->next;
        free(worker);
    }
    close(crew->signal_fd);
    /* A second Ctrl-C must not cost the partial report. */
    if (!crew->interrupted)
        sigprocmask(SIG_SETMASK, &crew->old_mask, NULL);
}
