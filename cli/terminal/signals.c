#include "terminal/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int caught;

static void remember(int number)
{
    caught = number;
}

void signals_catch(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    /* The handler serves once: a second Ctrl-C ends the program without waiting. */
    struct sigaction cancel = {.sa_handler = remember, .sa_flags = SA_RESETHAND | SA_RESTART};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        if (signal(stops[i], SIG_IGN) != SIG_IGN) /* what nohup ignores stays ignored */
            sigaction(stops[i], &cancel, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool signals_cancelled(void *user)
{
    (void)user;
    return caught != 0;
}

void signals_pass_on(void)
{
    if (caught)
        raise(caught);
}
