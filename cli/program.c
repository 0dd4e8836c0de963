#include "program.h"

#include "completion.h"
#include "help.h"
#include "resume/task_queue.h"
#include "session.h"
#include "terminal/signals.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_CALL = 2 };

static fsp_status flush_output(fsp_status status)
{
    if (status == FSP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        return fail(FSP_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
    return status;
}

static fsp_status run_session(session *work, const command *chosen, session_setup *setup)
{
    session_open(work);
    TRY(setup(work, chosen));
    fsp_status status = session_run(work, chosen);
    /* Empty unless the library failed; a command prints its own errors, as does whatever cancels
     * it without a signal. */
    if (status != FSP_CANCELLED || signals_cancelled(NULL))
        print_message("facespace: ", fsp_context_message(work->context));
    /* The checkpoint stays until the result is out. */
    status = flush_output(status);
    task_queue_close(status == FSP_OK);
    return status;
}

static fsp_status run_command(const command *chosen, int count, char **words, session_setup *setup)
{
    session work = {0};
    fsp_status status = arguments_parse(chosen, count, words, &work.given);
    if (status != FSP_OK)
        fprintf(stderr, "See 'facespace %s --help'.\n", chosen->name);
    else if (work.given.help)
        help_command(chosen);
    else
        status = run_session(&work, chosen, setup);
    session_close(&work);
    return status;
}

static bool is_one_of(const char *word, const char *first, const char *second)
{
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

static fsp_status wrong_call(void)
{
    fputs("Usage: facespace COMMAND [ARGUMENT]... [OPTION]...\nCommands:", stderr);
    for (const command *const *one = commands; *one; one++)
        fprintf(stderr, " %s", (*one)->name);
    fputs("\nSee 'facespace --help'.\n", stderr);
    return FSP_ERROR_USAGE;
}

static fsp_status dispatch(int count, char **words, session_setup *setup)
{
    if (count < 1)
        return wrong_call();
    if (is_one_of(words[0], "--version", "version")) {
        help_version();
        return FSP_OK;
    }
    if (strcmp(words[0], "--complete") == 0)
        return completion_print(count - 1, words + 1);
    bool help = is_one_of(words[0], "--help", "-h") || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        help_overview();
        return FSP_OK;
    }
    const command *chosen = command_find(words[help ? 1 : 0]);
    if (!chosen)
        return wrong_call();
    if (!help)
        return run_command(chosen, count, words, setup);
    help_command(chosen);
    return FSP_OK;
}

fsp_status program_run(int argc, char **argv, session_setup *setup)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* names are UTF-8 whatever the user's locale */
    signals_catch();
    return flush_output(dispatch(argc - 1, argv + 1, setup));
}

int program_exit_status(fsp_status status)
{
    if (status == FSP_ERROR_USAGE)
        return EXIT_WRONG_CALL;
    return status == FSP_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
