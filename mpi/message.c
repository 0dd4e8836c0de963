#include "ranks.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What travels is the struct from its number on. */
enum { NUMBER_SIZE = offsetof(message, bytes) - offsetof(message, number) };

void message_pause(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

void message_send(int rank, message_tag tag, size_t number, const void *bytes, size_t size)
{
    message *sent = allocated(size < INT_MAX - NUMBER_SIZE ? malloc(sizeof *sent + size) : NULL);
    sent->number = number;
    memcpy(sent->bytes, bytes, size);
    MPI_Request request;
    MPI_Isend(&sent->number, (int)(NUMBER_SIZE + size), MPI_BYTE, rank, (int)tag, MPI_COMM_WORLD,
              &request);
    for (int done; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done;)
        message_pause();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(sent);
}

message *message_poll(int rank, int tag)
{
    int arrived, length;
    MPI_Status status;
    MPI_Iprobe(rank, tag, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return NULL;
    MPI_Get_count(&status, MPI_BYTE, &length);
    message *received = allocated(calloc(1, sizeof *received + (size_t)length));
    received->source = status.MPI_SOURCE;
    received->tag = (message_tag)status.MPI_TAG;
    received->size = (size_t)length - NUMBER_SIZE;
    MPI_Recv(&received->number, length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return received;
}

message *message_await(int rank, int tag)
{
    message *received;
    while (!(received = message_poll(rank, tag)))
        message_pause();
    return received;
}
