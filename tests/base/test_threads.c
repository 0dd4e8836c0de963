/* The pool, and BLAS on it, under callers that overlap, fork or cancel. */
#include "support/support.h"

#include "base/parallel.h"
#include "linalg/blas_setup.h"
#include "linalg/eigen.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct fitting {
    const fsp_spec *spec;
    const fsp_data *data;
    int threads;
    uint64_t alone;
    size_t wrong;
} fitting;

/* A hash of the model's arrays, or 0 on failure. Other threads must not use cmocka. */
static uint64_t fit_and_hash(const fitting *job)
{
    fsp_context *context = fsp_context_new();
    fsp_context_set_threads(context, job->threads);
    fsp_model *model = NULL;
    uint64_t hash = 0;
    if (fsp_fit(context, job->spec, job->data, NULL, &model) == FSP_OK)
        for (size_t i = 0; fsp_model_array(model, 0, i).name; i++) {
            fsp_array array = fsp_model_array(model, 0, i);
            hash += hash_bytes(array.values, array.bytes);
        }
    fsp_model_free(model);
    fsp_context_free(context);
    return hash;
}

static fitting ridge_on(int threads)
{
    fitting job = {spec_of("ridge"), blob_data(600, 400, 4, 1, 1), threads, 0, 0};
    job.alone = fit_and_hash(&job);
    assert_int_not_equal(job.alone, 0);
    return job;
}

static void *fit_again_and_again(void *shared)
{
    fitting *job = shared;
    for (int i = 0; i < 25; i++)
        job->wrong += fit_and_hash(job) != job->alone;
    return NULL;
}

TEST(fits_at_once_equal_the_fits_made_alone)
{
    fitting jobs[] = {ridge_on(1), ridge_on(2), ridge_on(8)};
    pthread_t callers[COUNT_OF(jobs)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, fit_again_and_again, &jobs[i]), 0);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        pthread_join(callers[i], NULL);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        assert_int_equal(jobs[i].wrong, 0);
}

/* It returns only once as many threads as there are pieces have come. */
static fsp_status meet(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run, (void)begin, (void)end;
    atomic_int *absent = shared;
    for (--*absent; *absent > 0;)
        usleep(100);
    return FSP_OK;
}

static bool has_three_threads(void)
{
    fsp_run *run = test_run();
    atomic_int absent = run->threads = 3;
    return parallel_for(run, 3, 1, meet, &absent) == FSP_OK;
}

TEST(a_child_of_fork_has_threads_of_its_own)
{
    fitting job = ridge_on(3);
    assert_true(has_three_threads());
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!(has_three_threads() && fit_and_hash(&job) == job.alone));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool at_the_third_poll(void *polls)
{
    return ++*(int *)polls >= 3;
}

TEST(an_eigendecomposition_can_be_cancelled_midway)
{
    enum { SIZE = 200 };
    int polls = 0;
    double eigenvalues[SIZE];
    matrix a = matrix_of(blob_data(SIZE, SIZE, 1, 0, 1)->reals, SIZE, SIZE);
    fsp_context_set_callbacks(test_context(),
                              &(fsp_callbacks){.cancelled = at_the_third_poll, .user = &polls});
    assert_int_equal(symmetric_eigen(test_run(), a, eigenvalues), FSP_CANCELLED);
}

TEST(the_default_follows_the_variables_that_clusters_set)
{
    fsp_context_set_threads(test_context(), 0);
    setenv("OMP_NUM_THREADS", "7,2", true);
    unsetenv("OMP_THREAD_LIMIT");
    assert_int_equal(fsp_context_threads(test_context()), 7);
    setenv("OMP_THREAD_LIMIT", "3", true);
    assert_int_equal(fsp_context_threads(test_context()), 3);
    fsp_context_set_threads(test_context(), 5);
    assert_int_equal(fsp_context_threads(test_context()), 5);
    unsetenv("OMP_NUM_THREADS");
    unsetenv("OMP_THREAD_LIMIT");
}

static size_t mapped_bytes(void)
{
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoull(pages, NULL, 10) * (size_t)getpagesize();
}

TEST(our_buffers_are_as_large_as_those_of_openblas)
{
    void *(*their_allocator)(int) = (void *(*)(int))dlsym(RTLD_DEFAULT, "blas_memory_alloc");
    assert_non_null(their_allocator);
    size_t before = mapped_bytes();
    assert_non_null(their_allocator(0));
    assert_in_range(mapped_bytes() - before, 1 << 20, BLAS_BUFFER_BYTES);
}

RUN_TESTS(TEST_CASE(our_buffers_are_as_large_as_those_of_openblas),
          TEST_CASE(fits_at_once_equal_the_fits_made_alone),
          TEST_CASE(a_child_of_fork_has_threads_of_its_own),
          TEST_CASE(an_eigendecomposition_can_be_cancelled_midway),
          TEST_CASE(the_default_follows_the_variables_that_clusters_set))
