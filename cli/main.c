#include "program.h"
#include "resume/task_queue.h"
#include "terminal/signals.h"

static fsp_status keep_trials(session *work, const command *chosen)
{
    bool wanted = chosen->takes & CHECKPOINT_OPTIONS;
    return wanted ? task_queue_open(work, 1, NULL) : FSP_OK;
}

int main(int argc, char **argv)
{
    fsp_status status = program_run(argc, argv, keep_trials);
    signals_pass_on();
    return program_exit_status(status);
}
