#include "program.h"
#include "resume/task_queue.h"
#include "terminal/signals.h"

#include <malloc.h>

/* glibc raises its thresholds to these values as it sees large blocks freed. Until then it returns
 * their pages at once, and each step of a solver faults them in again. */
static void reuse_freed_memory(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

static fsp_status keep_trials(session *work, const command *chosen)
{
    bool wanted = chosen->takes & CHECKPOINT_OPTIONS;
    return wanted ? task_queue_open(work, 1, NULL) : FSP_OK;
}

int main(int argc, char **argv)
{
    reuse_freed_memory();
    fsp_status status = program_run(argc, argv, keep_trials);
    signals_pass_on();
    return program_exit_status(status);
}
