/* Makes updates of one model file wait for each other. */
#include "pipeline/fit/model.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool is_file_at(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* An update puts a new file at the path, so a lock counts only if its file is still the one there.
 * Waiting in short sleeps lets the user cancel. */
fsp_status model_file_lock(fsp_run *run, const char *path, int *descriptor)
{
    for (;;) {
        *descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
        bool locked = *descriptor >= 0 && flock(*descriptor, LOCK_EX | LOCK_NB) == 0;
        if (locked && is_file_at(*descriptor, path))
            return FSP_OK;
        int error = locked ? EWOULDBLOCK : errno;
        if (*descriptor >= 0)
            close(*descriptor);
        if (error != EWOULDBLOCK)
            return run_fail(run, FSP_ERROR_FILE, "%s: cannot update the model: %s", path,
                            strerror(error));
        FSP_TRY(run_poll(run));
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}
