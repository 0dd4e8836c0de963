#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* About what the allocator may have in hand, which the system counts as taken. */
static const double small_need = 64e6;

/* ---- What is available ---- */

/* Leaves in `rest` what follows `key` on the first line that has it at its start or after a colon
 * (as in the list of control groups). */
static bool find_line(const char *folder, const char *name, const char *key, char rest[PATH_MAX])
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        const char *at = strstr(line, key);
        found = at && (at == line || *at == ':');
        if (found)
            snprintf(rest, PATH_MAX, "%.*s", (int)strcspn(at + strlen(key), "\n"),
                     at + strlen(key));
    }
    fclose(file);
    return found;
}

static double number_in(const char *folder, const char *name, const char *key, double otherwise)
{
    char text[PATH_MAX], *end;
    if (!find_line(folder, name, key, text))
        return otherwise;
    double number = (double)strtoull(text, &end, 10);
    return end > text ? number : otherwise;
}

typedef struct group_files {
    const char *entry, *mount, *limit;
    const char *used; /* in memory.stat; it leaves out cached files, which give way */
} group_files;

static const group_files group_versions[] = {
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
    {"0::", "/sys/fs/cgroup", "memory.max", "anon "},
};

/* The limit may be on any group above the process's own, as it is in a Slurm job. */
static double room_in_groups(const char *root, const group_files *files)
{
    char group[PATH_MAX], folder[PATH_MAX];
    double room = INFINITY;
    if (!find_line(root, "proc/self/cgroup", files->entry, group))
        return room;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s%s%s", root, files->mount, group) < PATH_MAX)
            room = fmin(room, number_in(folder, files->limit, "", INFINITY) -
                                  number_in(folder, "memory.stat", files->used, 0));
    }
    return room;
}

double memory_available(const char *root)
{
    double room = 1024 * number_in(root, "proc/meminfo", "MemAvailable:", INFINITY);
    for (size_t i = 0; i < COUNT_OF(group_versions); i++)
        room = fmin(room, room_in_groups(root, &group_versions[i]));
    room += 1024 * number_in(root, "proc/meminfo", "SwapFree:", 0);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        room = fmin(room, (double)space.rlim_cur -
                              1024 * number_in(root, "proc/self/status", "VmSize:", 0));
    return fmax(room, 0);
}

fsp_status memory_check(fsp_run *run, double need, const char *remedy)
{
    double available = need > small_need ? memory_available("") : INFINITY;
    if (need <= available + small_need)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_MEMORY,
                    "it needs at least %.2f GB of memory, and %.2f GB is available; %s%s",
                    need / 1e9, available / 1e9, remedy,
                    omp_in_parallel() ? "; trials run side by side, so fewer --threads leave more"
                                      : "");
}

/* ---- Claims ---- */

static atomic_size_t claimed;
static _Thread_local size_t claimed_here;

static void release_claim(void *bytes)
{
    claimed -= *(size_t *)bytes;
    claimed_here -= *(size_t *)bytes;
}

/* What others have already filled counts twice, which can only make this wait. A thread that holds
 * a claim never waits, or two could wait for each other. */
static bool try_claim(size_t bytes)
{
    size_t others = claimed;
    if (others && !claimed_here && (double)others + (double)bytes > memory_available(""))
        return false;
    return atomic_compare_exchange_strong(&claimed, &others, others + bytes);
}

fsp_status memory_claim(fsp_run *run, double need, const char *remedy)
{
    if (need <= small_need)
        return FSP_OK;
    size_t *bytes;
    TRY_COPY(run, &run->scratch, bytes, &(size_t){(size_t)need}, 1);
    while (!try_claim(*bytes)) {
        FSP_TRY(run_poll(run));
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    claimed_here += *bytes;
    FSP_TRY(arena_adopt(run, &run->scratch, bytes, release_claim));
    return memory_check(run, need, remedy);
}
