#include "destination.h"

#include "terminal/console.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static bool same_file(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool exists_inside(const char *path, const char *folder)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return false;
    for (char *slash; (slash = strrchr(resolved, '/'));) {
        *slash = '\0';
        if (same_file(resolved, folder))
            return true;
    }
    return false;
}

/* 0, or the errno that creating the file would give. */
static int obstacle(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists ? S_ISDIR(status.st_mode) : path[strlen(path) - 1] == '/')
        return EISDIR;
    if (exists && !S_ISREG(status.st_mode)) /* a device or pipe is written in place */
        return access(path, W_OK) == 0 ? 0 : errno;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno;
}

fsp_status destination_check(const char *path, bool output_ending, const text_list *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        if (same_file(path, input))
            return fail(FSP_ERROR_USAGE, "the output %s is also an input; choose another name",
                        path);
        if (!output_ending && exists_inside(path, input))
            return fail(FSP_ERROR_USAGE,
                        "the output %s would replace a file of the input %s; choose another name",
                        path, input);
    }
    if (same_file(path, "/dev/stdout") && !same_file(path, "/dev/null"))
        return fail(FSP_ERROR_USAGE, "%s is the standard output, where the report goes too", path);
    int error = obstacle(path);
    return error ? fail(FSP_ERROR_FILE, "cannot write %s: %s", path, strerror(error)) : FSP_OK;
}

fsp_status destination_check_table(const char *path, const text_list *inputs)
{
    if (!has_ending(path, ".csv") && !has_ending(path, ".npy") && !has_ending(path, ".npz"))
        return fail(FSP_ERROR_USAGE, "the output %s must end in .csv, .npy or .npz", path);
    return destination_check(path, true, inputs);
}

fsp_status destination_check_folder(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0)
        return fail(FSP_ERROR_USAGE, "%s exists already; give a new folder for the crops", path);
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (errno != ENOENT || access(dirname(copy), W_OK | X_OK) != 0)
        return fail(FSP_ERROR_FILE, "cannot create %s: %s", path, strerror(errno));
    return FSP_OK;
}

fsp_status destination_check_model(const char *path, const text_list *inputs)
{
    static const char *const endings[] = {".jpg",  ".jpeg", ".png",  ".pgm", ".ppm",  ".pbm",
                                          ".pnm",  ".gif",  ".bmp",  ".tif", ".tiff", ".webp",
                                          ".heic", ".heif", ".avif", NULL};
    TRY(destination_check(path, has_ending(path, ".fsp"), inputs));
    for (const char *const *ending = endings; *ending; ending++)
        if (has_ending(path, *ending) && access(path, F_OK) == 0)
            return fail(FSP_ERROR_USAGE,
                        "the output %s would replace an image; choose another name", path);
    return FSP_OK;
}

/* Any of the inputs may be NULL. */
static fsp_status check_outputs(const arguments *given, const char *const *inputs, size_t count)
{
    const char *const outputs[] = {given->output, given->report, given->annotate,
                                   given->predictions};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (!outputs[i] || access(outputs[i], F_OK) != 0)
            continue;
        for (size_t j = 0; j < count; j++)
            if (inputs[j] && same_file(outputs[i], inputs[j]))
                return fail(FSP_ERROR_USAGE, "the output %s is also an input; choose another name",
                            outputs[i]);
    }
    return FSP_OK;
}

fsp_status destination_check_options(const arguments *given)
{
    const char *const inputs[] = {given->labels, given->test, given->test_labels, given->embedder};
    return check_outputs(given, inputs, sizeof inputs / sizeof *inputs);
}

fsp_status destination_check_read(const arguments *given, const fsp_data *data)
{
    fsp_table rows = fsp_data_table(data);
    return check_outputs(given, rows.row_names, rows.width && rows.row_names ? rows.rows : 0);
}
