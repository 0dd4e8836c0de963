/* A stream whose content replaces a path whole or not at all. The run's scratch owns it, so any
 * return before output_commit discards what was written. */
#pragma once

#include "base/run.h"

#include <stdio.h>

/* Who may read a new file. One that exists keeps its permissions, unless it is private. */
typedef enum output_access { OUTPUT_SHARED, OUTPUT_OWNER_ONLY, OUTPUT_PRIVATE } output_access;

typedef struct output_file {
    FILE *stream;
    const char *path; /* as the caller gave it */
    bool direct;      /* a pipe, a device or standard output: written at once, and not seekable */

    const char *target; /* the path after symbolic links */
    const char *folder; /* of the target: empty, or ending with a slash */
    char *draft;        /* the content's name until the commit; empty while it has none */
} output_file;

/* Whether the path has an ending such as ".csv", in any letter case. */
bool path_ends_in(const char *path, const char *ending);

FSP_MUST_USE fsp_status output_open(fsp_run *run, const char *path, output_access readers,
                                    output_file **output);
/* Reports any write that has failed so far, so single writes need no check. */
FSP_MUST_USE fsp_status output_check(fsp_run *run, const output_file *output);
FSP_MUST_USE fsp_status output_commit(fsp_run *run, output_file *output);
/* FSP_ERROR_FILE, with a message made from errno. */
FSP_MUST_USE fsp_status output_failure(fsp_run *run, const output_file *output);
