/* Networks under callers that overlap or fork, with a stand-in that takes any size. */
#include "support/support.h"

#include "face/networks/openvino.h"
#include "face/networks/runtime.h"
#include "face/peer_vectors.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SQUARE = 28, MOST_SQUARES = 3 };

static int readings;

static fsp_status read_stand_in(fsp_run *run, const void *unused, network_source *source)
{
    (void)run, (void)unused;
    readings++;
    source->name = "stand-in";
    source->graph = stand_in_onnx;
    source->graph_size = sizeof stand_in_onnx;
    source->input = (tensor){.rank = 4, .sizes = {1, 3, 0, 0}};
    return FSP_OK;
}

static network *stand_in(void)
{
    if (!runtime_available())
        skip();
    network *net;
    assert_ok(network_open(test_run(), "stand-in", read_stand_in, NULL, &net));
    return net;
}

/* Whether a grey row of squares gets the right answer. Other threads must not use cmocka. */
static bool answers_rightly(network *net, size_t squares, float grey)
{
    float values[3 * SQUARE * SQUARE * MOST_SQUARES];
    tensor input = {4, {1, 3, SQUARE, SQUARE * squares}, values}, output;
    for (size_t i = 0; i < tensor_size(&input); i++)
        values[i] = grey;
    fsp_run run = {0};
    bool right = network_run(&run, net, &input, (const char *[]){"y"}, 1, &output) == FSP_OK &&
                 output.rank == 2 && output.sizes[1] == 2 * squares &&
                 fabsf(output.values[0] - 0.75f * grey) < 0.01f;
    arena_free(&run.scratch);
    return right;
}

static size_t thread_count(void)
{
    glob_t tasks;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

TEST(inference_starts_no_thread_and_leaves_the_callers_as_it_was)
{
    cpu_set_t before, after;
    sched_getaffinity(0, sizeof before, &before);
    size_t threads = thread_count();
    for (size_t squares = 1; squares <= MOST_SQUARES; squares++)
        assert_true(answers_rightly(stand_in(), squares, 8));
    assert_int_equal(readings, 1);
    assert_int_equal(thread_count(), threads);
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after));
    volatile double tiny = 1e-308;
    assert_true(tiny / 1000 > 0); /* not flushed to zero */
}

typedef struct caller {
    pthread_t thread;
    network *net;
    float grey;
    atomic_bool stop;
    atomic_size_t calls, wrong;
} caller;

static void *call_until_stopped(void *shared)
{
    caller *self = shared;
    while (!self->stop)
        self->wrong += !answers_rightly(self->net, 1 + self->calls++ % MOST_SQUARES, self->grey);
    return NULL;
}

TEST(callers_at_once_and_children_of_fork_get_their_own_answers)
{
    network *net = stand_in();
    caller callers[] = {
        {.net = net, .grey = 4}, {.net = net, .grey = 40}, {.net = net, .grey = 100}};
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        assert_int_equal(pthread_create(&callers[i].thread, NULL, call_until_stopped, &callers[i]),
                         0);
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        while (callers[i].calls < 100)
            usleep(1000);

    int failures = 0;
    for (int i = 0; i < 10; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(!answers_rightly(net, 2, 16));
        }
        int status = -1;
        waitpid(child, &status, 0);
        failures += status != 0;
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i].stop = true;
        pthread_join(callers[i].thread, NULL);
        failures += callers[i].wrong != 0;
    }
    assert_int_equal(failures, 0);
}

TEST(a_failed_inference_says_why_and_does_no_harm)
{
    network *net = stand_in();
    tensor input = {4,
                    {1, 3, SQUARE, SQUARE},
                    test_zeros((size_t)4 * SQUARE * SQUARE, sizeof(float))},
           output;
    assert_fails(network_run(test_run(), net, &input, (const char *[]){"z"}, 1, &output),
                 FSP_ERROR_DATA, "stand-in: OpenVINO cannot find an output");
    input.sizes[1] = 4;
    assert_fails(network_run(test_run(), net, &input, NULL, 1, &output), FSP_ERROR_DATA,
                 "cannot run");
    assert_true(answers_rightly(net, 1, 8));
}

TEST(a_missing_runtime_comes_with_the_remedy)
{
    openvino functions;
    setenv("FACESPACE_OPENVINO", temporary_path(""), true);
    assert_fails(openvino_load(test_run(), &functions), FSP_ERROR_FILE, "pip install");
    temporary_file("libopenvino_c.so.1", "no library", 10);
    assert_fails(openvino_load(test_run(), &functions), FSP_ERROR_FILE, "cannot load OpenVINO");
}

RUN_TESTS(TEST_CASE(inference_starts_no_thread_and_leaves_the_callers_as_it_was),
          TEST_CASE(callers_at_once_and_children_of_fork_get_their_own_answers),
          TEST_CASE(a_failed_inference_says_why_and_does_no_harm),
          TEST_CASE(a_missing_runtime_comes_with_the_remedy))
