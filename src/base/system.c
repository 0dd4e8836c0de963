#include "base/system.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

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
    double number = (double)strtoll(text, &end, 10);
    return end > text && number >= 0 ? number : otherwise;
}

/* The least that `allowance` reads in the process's control group and those above it: in a Slurm
 * job, the limit is on a parent. Version 1 has a tree per controller, and version 2 one, named "".
 */
static double tightest(const char *root, const char *tree, double (*allowance)(const char *folder))
{
    char entry[32], group[PATH_MAX], folder[PATH_MAX];
    double least = INFINITY;
    snprintf(entry, sizeof entry, "%s:%s:", *tree ? "" : "0", tree);
    if (!find_line(root, "proc/self/cgroup", entry, group))
        return least;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, tree, group) < PATH_MAX)
            least = fmin(least, allowance(folder));
    }
    return least;
}

/* Cached files are not counted as used, since they give way. */
static double memory_room(const char *folder)
{
    return number_in(folder, "memory.max", "", INFINITY) -
           number_in(folder, "memory.stat", "anon ", 0);
}

static double swap_room(const char *folder)
{
    return number_in(folder, "memory.swap.max", "", INFINITY) -
           number_in(folder, "memory.swap.current", "", 0);
}

static double memory_room_v1(const char *folder)
{
    return number_in(folder, "memory.limit_in_bytes", "", INFINITY) -
           number_in(folder, "memory.stat", "total_rss ", 0);
}

static double memory_and_swap_room_v1(const char *folder)
{
    return number_in(folder, "memory.memsw.limit_in_bytes", "", INFINITY) -
           number_in(folder, "memory.stat", "total_rss ", 0) -
           number_in(folder, "memory.stat", "total_swap ", 0);
}

double memory_available(const char *root)
{
    double memory = fmin(tightest(root, "", memory_room), tightest(root, "memory", memory_room_v1));
    memory = fmin(memory, 1024 * number_in(root, "proc/meminfo", "MemAvailable:", INFINITY));
    double swap = 1024 * number_in(root, "proc/meminfo", "SwapFree:", 0);
    swap = fmin(swap, tightest(root, "", swap_room));
    double room = fmin(memory + swap, tightest(root, "memory", memory_and_swap_room_v1));
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        room = fmin(room, (double)space.rlim_cur -
                              1024 * number_in(root, "proc/self/status", "VmSize:", 0));
    return fmax(room, 0);
}

/* The file holds the quota, or "max", and then its period. */
static double core_share(const char *folder)
{
    char text[PATH_MAX], *period;
    if (!find_line(folder, "cpu.max", "", text))
        return INFINITY;
    double quota = (double)strtoll(text, &period, 10);
    return quota > 0 ? quota / (double)strtoll(period, NULL, 10) : INFINITY;
}

static double core_share_v1(const char *folder)
{
    return number_in(folder, "cpu.cfs_quota_us", "", INFINITY) /
           number_in(folder, "cpu.cfs_period_us", "", 1);
}

double core_quota(const char *root)
{
    double v1 =
        fmin(tightest(root, "cpu,cpuacct", core_share_v1), tightest(root, "cpu", core_share_v1));
    return ceil(fmin(v1, tightest(root, "", core_share)));
}

static double our_quota;

static void read_our_quota(void)
{
    our_quota = core_quota("");
}

static double count_in_variable(const char *name, double otherwise)
{
    const char *text = getenv(name);
    long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 ? (double)count : otherwise;
}

int default_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_our_quota);
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    double threads = count_in_variable("OMP_NUM_THREADS", fmin(cores, our_quota));
    return (int)fmin(fmin(threads, count_in_variable("OMP_THREAD_LIMIT", threads)), INT_MAX);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
