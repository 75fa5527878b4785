#include "fabric/agents.h"

#include "fabric/protocol.h"
#include "util/command.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MS = 200, PARTING_S = 10 };

static volatile sig_atomic_t signalled;

static void note_signal(int number)
{
    signalled = number;
}

int agents_start(struct agents *agents, int count, const char *config_path, struct error *error)
{
    char program[PATH_MAX], nodes[32], tasks[32];
    int ends[2];
    if (!realpath("/proc/self/exe", program) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return error_set(error, "fabric: %s", strerror(errno));
    snprintf(nodes, sizeof nodes, "--nodes=%d", count);
    snprintf(tasks, sizeof tasks, "--ntasks=%d", count);
    const char *const argv[] = {"srun",
                                nodes,
                                tasks,
                                "--ntasks-per-node=1",
                                "--export=ALL",
                                "--input=all",
                                "--mpi=none",
                                "--cpu-bind=none",
                                "--no-kill",
                                "--kill-on-bad-exit=0",
                                "--wait=0",
                                program,
                                FABRIC_NODE_COMMAND,
                                config_path ? "--config" : NULL,
                                config_path,
                                NULL};
    unsetenv("SLURM_LABELIO");
    unsetenv("SLURM_UNBUFFEREDIO");

    pid_t srun = command_start(argv, (int[]){ends[1], ends[1], STDERR_FILENO}, false, error);
    close(ends[1]);
    if (srun < 0) {
        close(ends[0]);
        return -1;
    }
    *agents = (struct agents){.count = count, .srun = srun, .fd = ends[0]};
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    return 0;
}

/* Returns 1 if it is an answer that was awaited. */
static int take_line(const struct agents *agents, const bool *awaited, json_t *answers)
{
    json_t *answer = json_loadb(agents->line, agents->length, 0, NULL);
    double task = row_number(answer, "task");
    bool wanted = json_is_integer(json_object_get(answer, "task")) && task >= 0 &&
                  task < agents->count && row_number(answer, "step") == agents->step &&
                  awaited[(int)task] && json_is_null(json_array_get(answers, (size_t)task));
    if (wanted)
        json_array_set(answers, (size_t)task, answer);
    json_decref(answer);
    return wanted;
}

static int take_answers(struct agents *agents, const bool *awaited, json_t *answers)
{
    char block[16384];
    ssize_t length = recv(agents->fd, block, sizeof block, 0);
    agents->cut |= length <= 0;
    int taken = 0;
    for (ssize_t i = 0; i < length; i++) {
        if (block[i] == '\n') {
            taken += take_line(agents, awaited, answers);
            agents->length = 0;
        } else if (agents->length < sizeof agents->line) {
            agents->line[agents->length++] = block[i];
        }
    }
    return taken;
}

json_t *agents_ask(struct agents *agents, json_t *order, const bool *awaited, double timeout_s)
{
    char *text = NULL;
    size_t size = 0, sent = 0;
    if (order) {
        json_object_set_new(order, "step", json_integer(++agents->step));
        FILE *line = xmemstream(&text, &size);
        json_dumpf(order, line, JSON_COMPACT);
        fputc('\n', line);
        fclose(line);
        json_decref(order);
    }
    json_t *answers = json_array();
    int missing = 0;
    for (int task = 0; task < agents->count; task++) {
        json_array_append_new(answers, json_null());
        missing += awaited[task];
    }
    for (double deadline = seconds_now() + timeout_s;
         (missing > 0 || sent < size) && !agents->cut && seconds_now() < deadline;) {
        struct pollfd link = {.fd = agents->fd, .events = POLLIN | (sent < size ? POLLOUT : 0)};
        poll(&link, 1, LOOK_MS);
        ssize_t more = link.revents & POLLOUT
                           ? send(agents->fd, text + sent, size - sent, MSG_DONTWAIT | MSG_NOSIGNAL)
                           : 0;
        sent += more > 0 ? (size_t)more : 0;
        if (link.revents & ~POLLOUT)
            missing -= take_answers(agents, awaited, answers);
        agents->cut |= signalled != 0;
    }
    agents->cut |= sent < size;
    free(text);
    return answers;
}

void agents_stop(struct agents *agents)
{
    shutdown(agents->fd, SHUT_WR);
    bool ended = false;
    for (double give_up = seconds_now() + (signalled ? 0 : PARTING_S);
         !ended && seconds_now() < give_up; usleep(20000))
        ended = waitpid(agents->srun, NULL, WNOHANG) != 0;
    if (!ended)
        kill(agents->srun, SIGTERM);
    close(agents->fd);
}
