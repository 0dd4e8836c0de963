#include "terminal/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/time.h>

static atomic_int caught;

static void stop_waiting(int unused)
{
    (void)unused;
    raise(caught);
}

/* The library stops at its next poll, but one call of LAPACK or of a decoder can take seconds. */
static void remember(int number)
{
    static const struct itimerval patience = {.it_value.tv_usec = 600000};
    caught = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
    setitimer(ITIMER_REAL, &patience, NULL);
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
