#include "terminal/progress.h"

#include "terminal/duration.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static const double first_delay = 0.5, redraw_delay = 0.1, estimate_delay = 0.3; /* seconds */
static const char filled[] = "########################", empty[] = "------------------------";

/* There is one terminal, and the library makes one call at a time. */
static struct {
    const char *task;
    double began, first_fraction, fraction, next_draw;
    bool visible;
} bar;

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool progress_start(void)
{
    const char *terminal = getenv("TERM");
    bar.next_draw = clock_seconds() + first_delay;
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static int terminal_columns(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

static void draw(double elapsed)
{
    char line[160], left[40] = "";
    double gained = bar.fraction - bar.first_fraction;
    if (elapsed >= estimate_delay && gained > 0)
        snprintf(left, sizeof left, "  %s left",
                 duration(ceil(elapsed * (1 - bar.fraction) / gained)).text);
    int cells = (int)(bar.fraction * (sizeof filled - 1));
    snprintf(line, sizeof line, "%s [%.*s%s] %2d%%%s", bar.task, cells, filled, empty + cells,
             (int)(100 * bar.fraction), left);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
    bar.visible = true;
}

void progress_show(void *user, const char *task, double fraction_done)
{
    (void)user;
    double now = clock_seconds();
    if (task != bar.task || fraction_done < bar.fraction) {
        bar.task = task;
        bar.began = now;
        bar.first_fraction = fraction_done;
    }
    bar.fraction = fraction_done;
    if (fraction_done >= 1) {
        progress_erase();
    } else if (now >= bar.next_draw) {
        draw(now - bar.began);
        bar.next_draw = now + redraw_delay;
    }
}

void progress_erase(void)
{
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = false;
}
