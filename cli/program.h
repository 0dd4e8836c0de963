/* From the words of a call to its exit status, for facespace and facespace-mpi alike. */
#pragma once

#include "command.h"

/* Adapts an open session before its command runs. */
typedef fsp_status session_setup(session *work, const command *chosen);

fsp_status program_run(int argc, char **argv, session_setup *setup);
int program_exit_status(fsp_status status);
