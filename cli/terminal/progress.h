/* A progress bar on standard error, for work that keeps the user waiting. */
#pragma once

#include <stdbool.h>

double clock_seconds(void);

/* Starts the delay before the bar appears. False unless standard error is a capable terminal. */
bool progress_start(void);
/* The library's progress callback. */
void progress_show(void *user, const char *task, double fraction_done);
/* Clears the line for other text. */
void progress_erase(void);
