#include "model/channel.h"

#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Above the longest list of facts.def, and below Linux's default socket buffer. */
enum { LARGEST_PACKET = 160 * 1024 };

static void send_packet(struct channel channel, enum message_kind kind, enum fact fact,
                        const char *text, json_t *value)
{
    json_t *packet = json_pack("[iiioo?]", kind, channel.gpu, fact, json_clean_text(text), value);
    char *bytes = json_dumps(packet, JSON_COMPACT | JSON_REAL_PRECISION(15));
    /* A lost message shows as a missing fact or a missed deadline. */
    if (bytes)
        TEMP_FAILURE_RETRY(send(channel.fd, bytes, strlen(bytes), MSG_NOSIGNAL));
    free(bytes);
    json_decref(packet);
}

bool channel_receive(int fd, struct message *message)
{
    static char bytes[LARGEST_PACKET]; /* one thread of each process receives */
    ssize_t length = TEMP_FAILURE_RETRY(recv(fd, bytes, sizeof bytes, 0));
    /* A peer that dies with unread input gives this once, ahead of what it had still sent. */
    if (length < 0 && errno == ECONNRESET)
        length = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
    json_t *packet = length > 0 ? json_loadb(bytes, (size_t)length, 0, NULL) : NULL;

    int kind, fact;
    const char *text;
    json_t *value;
    bool whole = packet &&
                 json_unpack(packet, "[iiiso]", &kind, &message->gpu, &fact, &text, &value) == 0 &&
                 fact >= 0 && fact < FACT_TOTAL;
    if (whole) {
        message->kind = (enum message_kind)kind;
        message->fact = (enum fact)fact;
        message->value = json_incref(value);
        text_copy(message->text, sizeof message->text, text);
    }
    json_decref(packet);
    return whole;
}

void channel_say(struct channel channel, enum message_kind kind, const char *text)
{
    send_packet(channel, kind, 0, text, NULL);
}

void channel_send_task(struct channel channel, const char *task, json_t *value)
{
    send_packet(channel, MESSAGE_TASK, 0, task, value);
}

void emit_value(struct channel channel, enum fact fact, json_t *value)
{
    send_packet(channel, MESSAGE_FACT, fact, "", value);
}

void emit_number(struct channel channel, enum fact fact, double number)
{
    /* Jansson makes NULL of NaN and infinity, which the parent takes as an error. */
    emit_value(channel, fact, json_real(number));
}

void emit_flag(struct channel channel, enum fact fact, bool flag)
{
    emit_value(channel, fact, json_boolean(flag));
}

void emit_text(struct channel channel, enum fact fact, const char *format, ...)
{
    char text[FACT_MAX_TEXT];
    FORMAT_INTO(text, format);
    emit_value(channel, fact, json_clean_text(text));
}

void emit_unread(struct channel channel, enum fact fact, const char *format, ...)
{
    char reason[FACT_MAX_TEXT];
    FORMAT_INTO(reason, format);
    send_packet(channel, MESSAGE_UNREAD, fact, reason, NULL);
}

void emit_errno(struct channel channel, enum fact fact, const char *what, int cause)
{
    if (cause == EACCES || cause == EPERM)
        emit_unread(channel, fact, UNREAD_NO_PERMISSION ": %s", what);
    else if (cause == ENOENT)
        emit_unread(channel, fact, UNREAD_UNSUPPORTED ": no %s", what);
    else
        emit_unread(channel, fact, UNREAD_ERROR ": %s: %s", what, strerror(cause));
}
