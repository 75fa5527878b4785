#include "probe/log_scan.h"

#include "probe/log_encoding.h"
#include "probe/log_lines.h"
#include "probe/log_prefix.h"
#include "util/file.h"
#include "util/skip.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Stays in the processor's cache while it is searched, and holds any record of /dev/kmsg. */
enum { BEST_BLOCK_SIZE = 128 * 1024 };

bool log_is_kmsg(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && S_ISCHR(file.st_mode) && file.st_rdev == makedev(1, 11);
}

int log_open(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd >= 0 && log_is_kmsg(fd))
        fcntl(fd, F_SETFL, O_NONBLOCK);
    return fd;
}

ssize_t log_read(int fd, char *buffer, size_t size)
{
    for (;;) {
        ssize_t length = read(fd, buffer, size);
        /* EPIPE says that records were overwritten; the next read gives the oldest that is left. */
        if (length >= 0 || (errno != EAGAIN && errno != EPIPE && errno != EINTR))
            return length;
        if (errno != EAGAIN)
            continue;
        if (log_is_kmsg(fd))
            return 0;
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    }
}

/* Where the needle next stands, or `end`. memchr is several times as fast as memmem. */
static char *find_needle(const struct log_needle *needle, char *from, char *end)
{
    size_t length = needle->length, before = needle->rare_at;
    for (char *at = from; (size_t)(end - at) >= length; at++) {
        char *letter = memchr(at + before, needle->text[before], (size_t)(end - at) - length + 1);
        if (!letter)
            break;
        at = letter - before;
        if (skip_text(at, needle->text))
            return at;
    }
    return end;
}

/* Joined files have one at the start of each. */
static size_t byte_order_mark(const char *line)
{
    return skip_text(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

static void take_line(struct log_lines *lines, char *line, const char *newline, bool coloured)
{
    size_t length = (size_t)(newline - line), mark = byte_order_mark(line);
    length = (length < LONGEST_LOG_LINE ? length : LONGEST_LOG_LINE) - mark;
    line += mark;
    if (coloured)
        length = log_strip_colours(line, length);
    while (length > 0 && line[length - 1] == '\r')
        length--;
    line[length] = '\0';
    log_lines_take(lines, line, length);
}

/* From `at` to `end` there are only whole lines. */
static void search_lines(struct log_lines *lines, char *at, char *end)
{
    int needles = lines->last_boot_only ? LOG_NEEDLES : LOG_EVENT_NEEDLES;
    char *next[LOG_NEEDLES] = {0};
    /* A colour code may stand inside a needle, so every line with one is taken. */
    static const struct log_needle colour_code = {"\033[", 2, 0};
    char *colour = find_needle(&colour_code, at, end);
    while (at < end) {
        if (colour < at)
            colour = find_needle(&colour_code, at, end);
        char *hit = log_lines_want_next(lines) ? at : colour;
        for (int i = 0; i < needles; i++) {
            if (!next[i] || next[i] < at)
                next[i] = find_needle(&log_needles[i], at, end);
            if (next[i] < hit)
                hit = next[i];
        }
        if (hit == end)
            return;
        char *before = memrchr(at, '\n', (size_t)(hit - at));
        char *newline = rawmemchr(hit, '\n');
        take_line(lines, before ? before + 1 : at, newline, colour < newline);
        at = newline + 1;
    }
}

/* A crash leaves a run of NULs in a log, after which a new line starts. */
static void end_lines_at_nuls(char *at, const char *end)
{
    while ((at = memchr(at, '\0', (size_t)(end - at))))
        for (; at < end && *at == '\0'; at++)
            *at = '\n';
}

/* Takes the whole lines, and moves the rest to the front. Returns the length of that. */
static size_t take_block(struct log_lines *lines, char *block, size_t size)
{
    end_lines_at_nuls(block, block + size);
    char *last = memrchr(block, '\n', size), *rest = last ? last + 1 : block;
    search_lines(lines, block, rest);
    size_t kept = size - (size_t)(rest - block);
    if (kept > LONGEST_LOG_LINE)
        kept = LONGEST_LOG_LINE;
    memmove(block, rest, kept);
    return kept;
}

struct reader {
    int fd;
    char *buffer;
    size_t block_size, filled;
    long long bytes;
    bool ended;
};

static int read_more(struct reader *reader, struct error *error)
{
    ssize_t length = log_read(reader->fd, reader->buffer + reader->filled, reader->block_size);
    if (length < 0)
        return error_set(error, "%s", strerror(errno));
    reader->filled += (size_t)length;
    reader->bytes += length;
    reader->ended = length == 0;
    return 0;
}

/* A log that was truncated under its writer starts with NULs, which are dropped. */
static int read_head(struct reader *reader, struct error *error)
{
    while (!reader->ended && reader->filled < LOG_HEAD_SIZE) {
        if (read_more(reader, error) < 0)
            return -1;
        size_t nuls = 0;
        while (nuls < reader->filled && reader->buffer[nuls] == '\0')
            nuls++;
        memmove(reader->buffer, reader->buffer + nuls, reader->filled -= nuls);
    }
    size_t size = reader->filled < LOG_HEAD_SIZE ? reader->filled : LOG_HEAD_SIZE;
    const char *problem = reader->bytes > 0 && size == 0
                              ? "it is binary data: nothing but NUL bytes"
                              : log_encoding_problem(reader->buffer, size);
    return problem ? error_set(error, "%s", problem) : 0;
}

/* Cuts `head` to its first line. */
static bool starts_with_a_prefix(char *head)
{
    head[log_strip_colours(head, strcspn(head, "\n"))] = '\0';
    enum line_origin origin = log_prefix_read(head + byte_order_mark(head)).origin;
    return origin != ORIGIN_BARE && origin != ORIGIN_CONTINUATION;
}

int log_scan(struct log_scan *scan, int fd, struct error *error)
{
    struct reader reader = {fd,
                            .block_size = scan->block_size ? scan->block_size : BEST_BLOCK_SIZE};
    reader.buffer = xcalloc(LOG_HEAD_SIZE + LONGEST_LOG_LINE + reader.block_size, 1);
    scan->tally = log_tally_create(scan->rows);

    int status = read_head(&reader, error);
    char head[LOG_HEAD_SIZE + 1] = "";
    memcpy(head, reader.buffer, reader.filled < LOG_HEAD_SIZE ? reader.filled : LOG_HEAD_SIZE);
    /* JSON can hold an event where no search finds it: far along a line, or as a list of bytes. */
    bool json = log_starts_as_json(head + byte_order_mark(head));
    struct log_lines lines = {scan->tally, scan->last_boot_only,
                              .known_form = !json && starts_with_a_prefix(head)};
    while (status == 0 && !reader.ended) {
        reader.filled = take_block(&lines, reader.buffer, reader.filled);
        status = read_more(&reader, error);
    }
    if (status == 0) {
        reader.buffer[reader.filled] = '\n';
        take_block(&lines, reader.buffer, reader.filled + 1);
    }
    log_lines_finish(&lines);
    free(reader.buffer);
    scan->bytes = reader.bytes;
    scan->boot_ended_a_failure = lines.boot_ended_a_failure;
    scan->quoted = lines.quoted;
    scan->unknown_form = (json || lines.quoted > 0) && !lines.known_form;
    return status;
}
