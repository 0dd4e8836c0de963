#include "base/output.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, DRAFT_NAME_SIZE = 64, BUFFER_SIZE = 1 << 16 };

bool path_ends_in(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

fsp_status output_failure(fsp_run *run, const output_file *output)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot write '%s': %s", output->path, strerror(errno));
}

static void discard(void *handle)
{
    output_file *output = handle;
    if (output->stream)
        fclose(output->stream);
    if (output->draft && *output->draft)
        unlink(output->draft);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static fsp_status find_target(fsp_run *run, output_file *output)
{
    output->target = output->path;
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *slash = strrchr(output->target, '/');
        int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
        TRY_TEXT(run, output->folder, "%.*s", folder_length, output->target);
        char link[PATH_MAX];
        ssize_t length = readlink(output->target, link, sizeof link);
        if (length <= 0)
            return FSP_OK;
        TRY_TEXT(run, output->target, "%s%.*s", *link == '/' ? "" : output->folder, (int)length,
                 link);
    }
    errno = ELOOP;
    return output_failure(run, output);
}

/* Gives a free name beside the target to the nameless file `descriptor`, or to a new file if that
 * is negative. Returns the file's descriptor, or -1. */
static int name_draft(output_file *output, int descriptor, mode_t mode)
{
    static atomic_uint drafts;
    char nameless[DRAFT_NAME_SIZE];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", descriptor);
    do {
        snprintf(output->draft, strlen(output->folder) + DRAFT_NAME_SIZE, "%s.facespace-%d-%u",
                 output->folder, getpid(), drafts++);
        if (descriptor < 0) {
            int created = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            if (created >= 0)
                return created;
        } else if (linkat(AT_FDCWD, nameless, AT_FDCWD, output->draft, AT_SYMLINK_FOLLOW) == 0) {
            return descriptor;
        }
    } while (errno == EEXIST);
    *output->draft = '\0';
    return -1;
}

static const char *folder_path(const output_file *output)
{
    return *output->folder ? output->folder : ".";
}

/* A nameless file vanishes even if the process is killed. Naming it later takes /proc. */
static int create_draft(output_file *output, mode_t mode)
{
    if (access("/proc/self/fd", F_OK) == 0) {
        int nameless = open(folder_path(output), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
        if (nameless >= 0)
            return nameless;
    }
    return name_draft(output, -1, mode);
}

static fsp_status attach_stream(fsp_run *run, output_file *output, int descriptor)
{
    if (descriptor < 0)
        return output_failure(run, output);
    output->stream = fdopen(descriptor, "wb");
    if (output->stream)
        return FSP_OK;
    close(descriptor);
    return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
}

/* The old group's rights must not pass to another group. Where the file system has no permissions
 * these calls fail, and nothing is lost. */
static void inherit_permissions(int descriptor, const struct stat *old, mode_t allowed)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & allowed & (same_group ? 0777 : 0707));
}

static fsp_status open_draft(fsp_run *run, output_file *output, output_access readers,
                             const struct stat *old)
{
    /* A rename would get past a file's write protection. */
    if (old && access(output->path, W_OK) != 0)
        return output_failure(run, output);
    mode_t mode = old || readers != OUTPUT_SHARED ? 0600 : 0666;
    FSP_TRY(attach_stream(run, output, create_draft(output, mode)));
    if (old)
        inherit_permissions(fileno(output->stream), old, readers == OUTPUT_PRIVATE ? 0600 : 0777);
    return FSP_OK;
}

/* Standard output may be a file that the shell appends to, which must not be replaced. */
static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static fsp_status open_stream(fsp_run *run, output_file *output, output_access readers)
{
    struct stat old;
    if (stat(output->path, &old) != 0)
        return errno == ENOENT && *output->path ? open_draft(run, output, readers, NULL)
                                                : output_failure(run, output);
    bool standard = is_standard_output(&old);
    output->direct = standard || !S_ISREG(old.st_mode);
    if (!output->direct)
        return open_draft(run, output, readers, &old);
    return attach_stream(run, output,
                         standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(output->path, O_WRONLY | O_CLOEXEC | O_NOCTTY));
}

fsp_status output_open(fsp_run *run, const char *path, output_access readers, output_file **output)
{
    output_file *opened;
    char *buffer;
    TRY_SCRATCH_ZEROS(run, opened, 1);
    opened->path = path;
    FSP_TRY(find_target(run, opened));
    TRY_SCRATCH_ZEROS(run, opened->draft, strlen(opened->folder) + DRAFT_NAME_SIZE);
    TRY_SCRATCH(run, buffer, BUFFER_SIZE);
    FSP_TRY(arena_adopt(run, &run->scratch, opened, discard));
    FSP_TRY(open_stream(run, opened, readers));
    setvbuf(opened->stream, buffer, _IOFBF, BUFFER_SIZE);
    *output = opened;
    return FSP_OK;
}

fsp_status output_check(fsp_run *run, const output_file *output)
{
    return ferror(output->stream) ? output_failure(run, output) : FSP_OK;
}

/* Makes the rename last. The file is in place by now, so a failure here is not reported. */
static void sync_folder(const output_file *output)
{
    int folder = open(folder_path(output), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

fsp_status output_commit(fsp_run *run, output_file *output)
{
    fflush(output->stream);
    FSP_TRY(output_check(run, output));
    if (output->direct)
        return FSP_OK;
    int descriptor = fileno(output->stream);
    if (fsync(descriptor) != 0 || (!*output->draft && name_draft(output, descriptor, 0) < 0) ||
        rename(output->draft, output->target) != 0)
        return output_failure(run, output);
    *output->draft = '\0';
    sync_folder(output);
    return FSP_OK;
}
