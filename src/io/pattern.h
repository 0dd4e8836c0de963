/* Takes a part out of a name with a POSIX extended regular expression. */
#pragma once

#include "base/run.h"

#include <regex.h>

typedef struct name_pattern {
    const char *option, *text; /* for messages */
    regex_t *compiled;         /* in scratch */
} name_pattern;

/* `option` is what the user knows the pattern by. */
FSP_MUST_USE fsp_status pattern_compile(fsp_run *run, const char *option, const char *text,
                                        name_pattern *pattern);
/* What the first parentheses match, or without any the whole pattern, in scratch. Fails if that is
 * nothing. */
FSP_MUST_USE fsp_status pattern_capture(fsp_run *run, const name_pattern *pattern, const char *name,
                                        const char **captured);
