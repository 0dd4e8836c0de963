/* Loading a model with its gallery, and changing one in its file. */
#include "face/gallery.h"
#include "pipeline/file/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static fsp_status load(fsp_run *run, model_source source, fsp_model **model)
{
    FSP_TRY(model_load(run, source, model));
    if (!(*model)->recipe)
        return FSP_OK;
    return archive_blame(run, run_locate(run, gallery_validate(run, *model), "gallery"));
}

fsp_status fsp_model_load(fsp_context *context, const char *path, fsp_model **model)
{
    fsp_run run = run_begin(context, "loading");
    *model = NULL;
    fsp_status status = run_locate(&run, load(&run, (model_source){.path = path}, model), path);
    return run_end(&run, model_finish(status, model));
}

fsp_status fsp_model_from_bytes(fsp_context *context, const char *bytes, size_t size,
                                fsp_model **model)
{
    fsp_run run = run_begin(context, "loading");
    *model = NULL;
    model_source source = {.bytes = bytes, .size = size};
    return run_end(&run, model_finish(load(&run, source, model), model));
}

static bool is_file_at(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* An update puts a new file at the path, so a lock counts only if its file is still the one there.
 * Waiting in short sleeps lets the user cancel. */
static fsp_status lock(fsp_run *run, const char *path, int *descriptor)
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

fsp_status fsp_model_update(fsp_context *context, const char *path, fsp_model_change change,
                            void *user)
{
    fsp_run run = run_begin(context, "waiting");
    int descriptor = -1;
    FSP_TRY(run_end(&run, lock(&run, path, &descriptor)));
    fsp_model *model, *changed = NULL;
    fsp_status status = fsp_model_load(context, path, &model);
    if (status == FSP_OK)
        status = change(context, model, user, &changed);
    if (status == FSP_OK)
        status = fsp_model_save(context, changed, path);
    fsp_model_free(changed);
    fsp_model_free(model);
    close(descriptor);
    return status;
}
