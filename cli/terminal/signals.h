/* Ctrl-C asks the library to stop, so that it leaves no half-written file. */
#pragma once

#include <stdbool.h>

/* Also turns a closed pipe and a file size limit into write errors. */
void signals_catch(void);
/* The library's cancellation callback. */
bool signals_cancelled(void *user);
/* Dies of the signal that was caught, if any, so that a calling script stops too. */
void signals_pass_on(void);
