/* The file is a title and the key, then entries: each a head and its bytes. */
#include "resume/checkpoint.h"

#include "terminal/console.h"
#include "terminal/progress.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <nettle/base16.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#define TITLE "facespace checkpoint\n"
#define ENDING ".checkpoint"

/* Seconds of work that may be lost: before a file in the cache begins, and between syncs. */
static const double patience = 3;
/* Seconds without a write after which a file in the cache counts as abandoned. */
static const double lifetime = 30 * 24 * 60 * 60;

typedef struct file_head {
    char title[sizeof TITLE];
    uint8_t key[sizeof((fsp_tasks){0}).key];
} file_head;

typedef struct entry_head {
    uint64_t number, size, checksum;
} entry_head;

struct checkpoint {
    char path[PATH_MAX];
    file_head head;
    FILE *file;  /* NULL until it begins */
    FILE *early; /* the entries until then */
    char *early_bytes;
    size_t early_size;
    double due; /* when to begin the file, or to sync it again */
    bool given_up;
};

static uint64_t checksum(entry_head head, const void *bytes)
{
    return crc32_z(crc32_z(0, (const Bytef *)&head, offsetof(entry_head, checksum)), bytes,
                   head.size);
}

/* Gives the path of a file in the cache folder, in PATH_MAX bytes. False if there is none. */
static bool path_in_cache(const char *name, char *path)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool chosen = cache && *cache == '/';
    return (chosen || (home && *home)) &&
           snprintf(path, PATH_MAX, "%s%s/facespace/%s", chosen ? cache : home,
                    chosen ? "" : "/.cache", name) < PATH_MAX;
}

typedef struct file_name {
    char characters[BASE16_ENCODE_LENGTH(sizeof((file_head){0}).key) + sizeof ENDING];
} file_name;

static file_name name_for(const file_head *head)
{
    file_name name;
    base16_encode_update(name.characters, sizeof head->key, head->key);
    memcpy(name.characters + BASE16_ENCODE_LENGTH(sizeof head->key), ENDING, sizeof ENDING);
    return name;
}

/* Another run may have removed the file, or an output of the same name replaced it. */
static bool is_still_there(const char *path, int file)
{
    struct stat named, ours;
    return stat(path, &named) == 0 && fstat(file, &ours) == 0 && named.st_dev == ours.st_dev &&
           named.st_ino == ours.st_ino;
}

/* Whether it is old, has our title and the name of its key, and is now locked against any run. */
static bool is_abandoned(int file, const char *name)
{
    file_head head;
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
           difftime(time(NULL), status.st_mtime) > lifetime &&
           read(file, &head, sizeof head) == sizeof head &&
           memcmp(head.title, TITLE, sizeof TITLE) == 0 &&
           strcmp(name, name_for(&head).characters) == 0 && flock(file, LOCK_EX | LOCK_NB) == 0;
}

static void prune_cache(void)
{
    char path[PATH_MAX];
    DIR *folder = path_in_cache("", path) ? opendir(path) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strstr(entry->d_name, ENDING) || !path_in_cache(entry->d_name, path))
            continue;
        /* Over NFS, only a file that is open for writing can be locked. */
        int file = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0)
            continue;
        if (is_abandoned(file, entry->d_name) && is_still_there(path, file))
            unlink(path);
        close(file);
    }
    closedir(folder);
}

/* Opening the file tells whether this has worked. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* Returns where the last whole entry ends. */
static off_t read_entries(FILE *file, off_t length, entry_reader *take)
{
    off_t end = sizeof(file_head);
    for (entry_head head; fread(&head, sizeof head, 1, file) == 1; end = ftello(file)) {
        if (head.size > (uint64_t)(length - end))
            break;
        void *bytes = allocated(malloc(head.size + 1));
        bool whole =
            fread(bytes, 1, head.size, file) == head.size && checksum(head, bytes) == head.checksum;
        if (whole)
            take(head.number, bytes, head.size);
        free(bytes);
        if (!whole)
            break;
    }
    return end;
}

/* Leaves the file ready for the next entry. Returns NULL, or what is in the way. */
static const char *take_over(FILE *file, const file_head *ours, entry_reader *take)
{
    struct stat status;
    file_head found;
    /* Some clusters' file systems have no locks. */
    if (flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return "another run is using it";
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a file";
    if (status.st_nlink == 0)
        return "another run has just removed it";
    if (status.st_size == 0)
        return fwrite(ours, sizeof *ours, 1, file) == 1 && fflush(file) == 0 ? NULL
                                                                             : strerror(errno);
    if (fread(&found, sizeof found, 1, file) != 1 || memcmp(found.title, TITLE, sizeof TITLE) != 0)
        return "it exists and is not a checkpoint; choose another name";
    if (memcmp(found.key, ours->key, sizeof found.key) != 0)
        return "it is from a run with other data, pipelines, options, seed or version; delete it "
               "or choose another name";
    off_t end = take ? read_entries(file, status.st_size, take) : status.st_size;
    return fseeko(file, end, SEEK_SET) == 0 && ftruncate(fileno(file), end) == 0 ? NULL
                                                                                 : strerror(errno);
}

static const char *open_file(checkpoint *kept, int flags, entry_reader *take)
{
    int descriptor = open(kept->path, O_RDWR | O_CLOEXEC | flags, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return strerror(errno);
    FILE *file = allocated(fdopen(descriptor, "r+"));
    const char *obstacle = take_over(file, &kept->head, take);
    if (obstacle)
        fclose(file);
    else
        kept->file = file;
    return obstacle;
}

checkpoint *checkpoint_open(const char *path, const fsp_tasks *tasks, entry_reader *take)
{
    checkpoint *kept = allocated(malloc(sizeof *kept));
    *kept = (checkpoint){.head.title = TITLE, .due = clock_seconds() + patience};
    memcpy(kept->head.key, tasks->key, sizeof tasks->key);
    if (!path) {
        kept->given_up = !path_in_cache(name_for(&kept->head).characters, kept->path);
        if (!kept->given_up && open_file(kept, 0, take))
            kept->early = allocated(open_memstream(&kept->early_bytes, &kept->early_size));
        prune_cache(); /* after this run has locked its own file, however old */
        return kept;
    }
    snprintf(kept->path, PATH_MAX, "%s", path);
    const char *obstacle = open_file(kept, O_CREAT, take);
    if (!obstacle)
        return kept;
    fail(FSP_ERROR_FILE, "cannot use %s as the checkpoint: %s", path, obstacle);
    free(kept);
    return NULL;
}

const char *checkpoint_path(const checkpoint *kept)
{
    return kept->path;
}

/* Returns NULL, or why the entries are not safe. */
static const char *settle(checkpoint *kept)
{
    if (fflush(kept->file ? kept->file : kept->early) != 0)
        return strerror(errno);
    if (clock_seconds() < kept->due)
        return NULL;
    if (!kept->file) {
        make_folders(kept->path);
        const char *obstacle = open_file(kept, O_CREAT, NULL);
        if (obstacle)
            return obstacle;
        fwrite(kept->early_bytes, 1, kept->early_size, kept->file);
    }
    kept->due = clock_seconds() + patience;
    bool safe = fflush(kept->file) == 0 && !ferror(kept->file) && fsync(fileno(kept->file)) == 0;
    return safe ? NULL : strerror(errno);
}

const char *checkpoint_add(checkpoint *kept, size_t number, const void *bytes, size_t size)
{
    if (kept->given_up)
        return NULL;
    entry_head head = {number, size, 0};
    head.checksum = checksum(head, bytes);
    FILE *stream = kept->file ? kept->file : kept->early;
    bool written =
        fwrite(&head, sizeof head, 1, stream) == 1 && fwrite(bytes, 1, size, stream) == size;
    const char *obstacle = written ? settle(kept) : strerror(errno);
    kept->given_up = obstacle != NULL;
    return obstacle;
}

bool checkpoint_close(checkpoint *kept, bool needed)
{
    if (needed && !kept->given_up)
        settle(kept);
    bool remains = needed && kept->file;
    if (kept->file) {
        if (!needed && is_still_there(kept->path, fileno(kept->file)))
            unlink(kept->path);
        fclose(kept->file);
    }
    if (kept->early)
        fclose(kept->early);
    free(kept->early_bytes);
    free(kept);
    return remains;
}
