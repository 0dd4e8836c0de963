#include "program.h"
#include "ranks.h"
#include "terminal/signals.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* The cores that this rank may use, divided by the ranks of its machine that may use them too. */
static int share_of_cores(void)
{
    MPI_Comm machine;
    int neighbours, rivals = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    cpu_set_t ours = {0}, *theirs = allocated(calloc((size_t)neighbours, sizeof ours));
    sched_getaffinity(0, sizeof ours, &ours);
    MPI_Allgather(&ours, sizeof ours, MPI_BYTE, theirs, sizeof ours, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    for (int i = 0; i < neighbours; i++) {
        CPU_AND(&theirs[i], &theirs[i], &ours);
        rivals += CPU_COUNT(&theirs[i]) > 0;
    }
    free(theirs);
    fsp_context *context = allocated(fsp_context_new());
    int cores = fsp_context_threads(context);
    fsp_context_free(context);
    return rivals && cores > rivals ? cores / rivals : 1;
}

static fsp_status run_rank(int argc, char **argv)
{
    char threads[16];
    snprintf(threads, sizeof threads, "%d", share_of_cores());
    setenv("OMP_NUM_THREADS", threads, false); /* the default, unless the user has set one */
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == LEADER)
        return leader_run(argc, argv, ranks);
    worker_run(argc, argv, ranks);
    return FSP_OK; /* the job's status is the leader's */
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    fsp_status status = level < MPI_THREAD_SERIALIZED
                            ? fail(FSP_ERROR_USAGE, "this MPI library was built without threads")
                            : run_rank(argc, argv);
    MPI_Finalize();
    signals_pass_on();
    return program_exit_status(status);
}
