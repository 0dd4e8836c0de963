#include "terminal/input.h"

#include "terminal/console.h"
#include "terminal/signals.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

fsp_status input_read(void *bytes, size_t capacity, size_t *count)
{
    /* A signal ends poll, whereas read would start again. */
    struct pollfd ends[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = STDOUT_FILENO}};
    while (!signals_cancelled(NULL)) {
        int ready = poll(ends, 2, -1);
        if (ready > 0 && !ends[0].revents)
            return fail(FSP_ERROR_FILE, "cannot write to standard output: %s", strerror(EPIPE));
        ssize_t got = ready > 0 ? read(STDIN_FILENO, bytes, capacity) : -1;
        if (got >= 0) {
            *count = (size_t)got;
            return FSP_OK;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail(FSP_ERROR_FILE, "cannot read standard input: %s", strerror(errno));
    }
    return FSP_CANCELLED;
}
