#include "support/support.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static const char *system_file(const char *name, const char *text)
{
    return temporary_file(test_format("root/%s", name), text, strlen(text));
}

TEST(the_tightest_limit_counts_and_cached_files_do_not)
{
    const char *root = temporary_path("root");
    system_file("proc/meminfo", "MemFree: 1 kB\nMemAvailable:   9000 kB\nSwapFree: 0 kB\n");
    assert_near(memory_available(root), 9000 * 1024, 0);

    system_file("proc/self/cgroup", "0::/job/step\n");
    system_file("sys/fs/cgroup/job/step/memory.max", "max\n");
    system_file("sys/fs/cgroup/job/memory.max", "5000\n");
    system_file("sys/fs/cgroup/job/memory.stat", "active_anon 7\nfile 3000\nanon 1000\n");
    assert_near(memory_available(root), 4000, 0);

    /* The older layout, in a container that sees its own group as the top one. */
    system_file("proc/self/cgroup", "5:cpu:/\n4:memory:/box/a\n0::/\n");
    system_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n");
    system_file("sys/fs/cgroup/memory/memory.stat", "rss 5\ntotal_rss 500\n");
    assert_near(memory_available(root), 2500, 0);

    system_file("proc/meminfo", "MemAvailable: 9000 kB\nSwapFree: 1 kB\n");
    assert_near(memory_available(root), 2500 + 1024, 0);
    system_file("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "3100\n");
    assert_near(memory_available(root), 2600, 0);

    system_file("proc/self/cgroup", "0::/job/step\n");
    assert_near(memory_available(root), 4000 + 1024, 0);
    system_file("sys/fs/cgroup/job/memory.swap.max", "0\n");
    assert_near(memory_available(root), 4000, 0);
}

TEST(a_quota_of_cores_is_rounded_up)
{
    const char *root = temporary_path("root");
    system_file("proc/self/cgroup", "0::/job/step\n");
    system_file("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    assert_true(core_quota(root) > 1e9);
    system_file("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    assert_near(core_quota(root), 3, 0);

    system_file("proc/self/cgroup", "6:cpuset:/\n5:cpu,cpuacct:/box\n");
    system_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    system_file("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_quota_us", "50000\n");
    system_file("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
    assert_near(core_quota(root), 1, 0);
}

static struct rlimit usual;

/* Lowers the limit on address space until about so many bytes are left. */
static void leave_room(double bytes)
{
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    FILE *file = fopen("/proc/self/statm", "r");
    char pages[32];
    assert_non_null(file);
    assert_non_null(fgets(pages, sizeof pages, file));
    fclose(file);
    rlim_t taken = strtoull(pages, NULL, 10) * (rlim_t)getpagesize();
    struct rlimit lowered = {taken + (rlim_t)bytes, usual.rlim_max}, set;
    assert_int_equal(setrlimit(RLIMIT_AS, &lowered), 0);
    assert_int_equal(getrlimit(RLIMIT_AS, &set), 0);
    if (set.rlim_cur != lowered.rlim_cur)
        skip(); /* an emulator ignores it */
}

static void restore_room(void)
{
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
}

static fsp_data *square_of_bytes(size_t side, size_t rows)
{
    uint8_t *bytes = test_zeros(rows, side * side);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    for (size_t i = 0; i < rows; i++)
        bytes[i * side * side] = (uint8_t)(labels[i] = (int32_t)(i % 2));
    return table_data((fsp_table){.rows = rows,
                                  .features = side * side,
                                  .bytes = bytes,
                                  .labels = labels,
                                  .classes = 2,
                                  .width = side,
                                  .height = side});
}

static void assert_refused(const char *pipeline, const fsp_data *data, const char *words)
{
    fsp_model *model;
    fsp_context_set_threads(test_context(), 1);
    leave_room(30e6);
    fsp_status status = try_fit(pipeline, data, &model);
    restore_room();
    assert_fails(status, FSP_ERROR_MEMORY, words);
    assert_contains(fsp_context_message(test_context()), "GB is available; ");
}

TEST(a_method_that_cannot_fit_says_how_much_it_needs)
{
    const fsp_data *data = square_of_bytes(64, 4096);
    assert_refused("lda", data, "lda: it needs at least 0.27 GB");
    assert_refused("ridge", data, "ridge: it needs at least 0.27 GB");
    assert_refused("pca(components=2000)", data, "pca: it needs at least 0.13 GB");
    assert_refused("svm", data, "svm: it needs at least 0.27 GB");
    assert_refused("tree", data, "tree: it needs at least 0.13 GB");
    assert_refused("forest", data, "fisher_score");
    assert_refused("mlp(hidden=5000)", data, "lower hidden");
    assert_refused("standardize | knn", data, "standardize: it needs at least 0.13 GB");
    assert_refused("shift(max_rows=50000) | knn", square_of_bytes(64, 6000), "add fewer copies");
}

TEST(a_forest_is_judged_by_its_first_tree)
{
    assert_refused("forest(trees=10000)", blob_data(2000, 2, 2, 0, 1), "raise min_leaf");
}

TEST(what_fits_is_not_refused)
{
    const fsp_data *data = square_of_bytes(64, 2400);
    fsp_model *model;
    fsp_context_set_threads(test_context(), 1);
    leave_room(110e6); /* for 79 MB of doubles */
    fsp_status status = try_fit("standardize | fisher_score(k=1)", data, &model);
    restore_room();
    assert_ok(status);
}

typedef struct crowd {
    double need;
    atomic_int inside;
    atomic_bool overlapped;
} crowd;

static fsp_status hold_claims(fsp_run *run, void *shared, size_t index)
{
    (void)index;
    crowd *all = shared;
    FSP_TRY(memory_claim(run, all->need, "no remedy"));
    FSP_TRY(memory_claim(run, all->need, "no remedy")); /* must not wait for the first */
    if (++all->inside > 1)
        all->overlapped = true;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    all->inside--;
    return FSP_OK;
}

TEST(fits_that_do_not_fit_together_take_turns)
{
    crowd all = {0};
    test_run()->threads = 2;
    assert_ok(parallel_tasks(test_run(), 2, hold_claims, &all)); /* starts the threads */
    all = (crowd){.need = 300e6};
    leave_room(500e6);
    fsp_status status = parallel_tasks(test_run(), 4, hold_claims, &all);
    restore_room();
    assert_ok(status);
    assert_false(all.overlapped);
}

RUN_TESTS(TEST_CASE(a_quota_of_cores_is_rounded_up),
          TEST_CASE(the_tightest_limit_counts_and_cached_files_do_not),
          TEST_CASE(a_method_that_cannot_fit_says_how_much_it_needs),
          TEST_CASE(a_forest_is_judged_by_its_first_tree), TEST_CASE(what_fits_is_not_refused),
          TEST_CASE(fits_that_do_not_fit_together_take_turns))
