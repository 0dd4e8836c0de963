#include "io/pattern.h"

#include "base/text.h"

static void free_compiled(void *compiled)
{
    regfree(compiled);
}

fsp_status pattern_compile(fsp_run *run, const char *option, const char *text,
                           name_pattern *pattern)
{
    *pattern = (name_pattern){.option = option, .text = text};
    TRY_SCRATCH(run, pattern->compiled, 1);
    int fault = regcomp(pattern->compiled, text, REG_EXTENDED);
    if (fault) {
        char cause[128];
        regerror(fault, pattern->compiled, cause, sizeof cause);
        return run_fail(run, FSP_ERROR_USAGE, "%s '%s' is no POSIX extended regular expression: %s",
                        option, text, cause);
    }
    return arena_adopt(run, &run->scratch, pattern->compiled, free_compiled);
}

fsp_status pattern_capture(fsp_run *run, const name_pattern *pattern, const char *name,
                           const char **captured)
{
    regmatch_t found[2];
    const regmatch_t *part = &found[pattern->compiled->re_nsub > 0];
    if (regexec(pattern->compiled, name, COUNT_OF(found), found, 0) != 0 ||
        part->rm_so == part->rm_eo)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s '%s' finds nothing in '%s'; it must fit every name (write [0-9] for a "
                        "digit)",
                        pattern->option, pattern->text, name);
    TRY_TEXT(run, *captured, "%.*s", (int)(part->rm_eo - part->rm_so), name + part->rm_so);
    return FSP_OK;
}
