/* Every rank runs the whole command. Rank 0, the leader, also has a thread that serves the task
 * queue to the others, which stop once no task is left. MPI's own errors end the job. */
#ifndef MPI_RANKS_H
#define MPI_RANKS_H

#include "session.h"

enum { LEADER = 0 };

typedef enum message_tag {
    /* To the leader. */
    TAG_JOIN,    /* the key; answered by whether to go on */
    TAG_CLAIM,   /* answered by the first task, and their count as the number */
    TAG_RECORD,  /* the number is the task */
    TAG_WARNING, /* text */
    TAG_LEAVE,   /* a rank's last: its status as the number, and its errors as text */
    /* From the leader. */
    TAG_ANSWER,
    TAG_END /* once to each rank, which stops if it is still at work */
} message_tag;

typedef struct message {
    int source;
    message_tag tag;
    size_t size;
    size_t number;
    char bytes[]; /* followed by a zero */
} message;

/* One thread at a time may call these. Unlike MPI's own, they sleep while they wait. */
void message_send(int rank, message_tag tag, size_t number, const void *bytes, size_t size);
/* Both return a message to free; the first NULL if none has come. They take MPI's wildcards. */
message *message_poll(int rank, int tag);
message *message_await(int rank, int tag);
void message_pause(void);

/* Only evaluations can be shared. */
FSP_MUST_USE fsp_status ranks_check_command(const command *chosen);

fsp_status leader_run(int argc, char **argv, int ranks);
void worker_run(int argc, char **argv, int ranks);

#endif
