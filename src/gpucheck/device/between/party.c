#include "device/between/party.h"

#include "device/plant.h"

#include <math.h>

void party_say(struct party *party, enum message_kind kind, const char *format, ...)
{
    FORMAT_INTO(party->doing, format);
    channel_say(party->channel, kind, party->doing);
}

bool party_fail(struct party *party, const char *reason)
{
    if (!party->failed)
        emit_unread(party->channel, party->answer, UNREAD_ERROR ": %s: %s", party->doing, reason);
    party->failed = true;
    return false;
}

bool party_ok(struct party *party, cudaError_t status)
{
    return status == cudaSuccess ? !party->failed : party_fail(party, cudaGetErrorString(status));
}

double seat_seconds(struct party *party, const struct seat *seat)
{
    double seconds;
    return party_ok(party, time_between(seat->began, seat->ended, &seconds)) ? seconds
                                                                             : (double)NAN;
}

double seat_take_errors(struct party *party, const struct seat *seat)
{
    unsigned long long errors = 0;
    party_ok(party, cudaMemcpy(&errors, &seat->log->count, sizeof errors, cudaMemcpyDefault));
    party_ok(party, cudaMemset(seat->log, 0, sizeof *seat->log));
    return (double)errors;
}

void seat_plant(struct party *party, const struct seat *seat)
{
    struct plant plant = party->plan->plant;
    if (plant.kind == PLANT_WRONG_COPY)
        party_ok(party,
                 plant_in_word(plant, seat->received.words + plant.where % seat->received.count));
}
