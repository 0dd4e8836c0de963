/* With no "streams", OpenVINO starts no thread and infers on its caller's. But a compiled network
 * then serves one caller at a time, so we compile another whenever all of them are busy. */
#include "face/networks/runtime.h"

#include "base/text.h"
#include "face/networks/openvino.h"

#include <pthread.h>
#include <string.h>

typedef struct instance {
    ov_infer_request *request;
    struct instance *next_idle;
    arena memory;
} instance;

struct network {
    const char *key, *name, *digest;
    ov_model *model;
    bool tolerates_bfloat16;
    instance *idle;
    network *next;
    arena memory;
};

static openvino ov;
static ov_core *core;
static network *networks;

/* Shared by the threads that are inside OpenVINO. A fork waits until there are none, so that the
 * child inherits no lock that is held, be it OpenVINO's or one of the two below. */
static pthread_rwlock_t in_use = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER; /* guards ov, core and networks */
static pthread_mutex_t lending = PTHREAD_MUTEX_INITIALIZER; /* guards the idle instances */

static void before_fork(void)
{
    pthread_rwlock_wrlock(&in_use);
}

static void resume_parent(void)
{
    pthread_rwlock_unlock(&in_use);
}

static void resume_child(void)
{
    in_use = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, resume_parent, resume_child);
}

/* OpenVINO's message is a trail through its sources, whose last line gives the cause. */
static void explain_failure(fsp_run *run, const char *action)
{
    const char *message = ov.get_last_err_msg(), *cause = "";
    for (const char *c = message; c && *c; c++)
        if (*c != '\n' && (c == message || c[-1] == '\n'))
            cause = c;
    run_set_message(run, "OpenVINO cannot %s: %.*s", action, (int)strcspn(cause, "\n"), cause);
    ov.free(message);
}

#define TRY_OPENVINO(run, action, call)                                                            \
    FSP_TRY((call) == 0 ? FSP_OK : (explain_failure(run, action), FSP_ERROR_DATA))

static fsp_status start_core(fsp_run *run)
{
    if (core)
        return FSP_OK;
    FSP_TRY(openvino_load(run, &ov));
    TRY_OPENVINO(run, "start", ov.core_create(&core));
    return FSP_OK;
}

fsp_status runtime_load(fsp_run *run)
{
    pthread_rwlock_rdlock(&in_use);
    pthread_mutex_lock(&opening);
    fsp_status status = start_core(run);
    pthread_mutex_unlock(&opening);
    pthread_rwlock_unlock(&in_use);
    return status;
}

bool runtime_available(void)
{
    fsp_run quiet = {0};
    fsp_status status = runtime_load(&quiet);
    arena_free(&quiet.scratch);
    return status == FSP_OK;
}

static fsp_status read_model(fsp_run *run, const network_source *source, network *net)
{
    ov_tensor *weights = NULL;
    if (source->weights) {
        ov_shape shape = {1, &(int64_t){(int64_t)source->weights_size}};
        TRY_OPENVINO(run, "take the weights",
                     ov.tensor_create_from_host_ptr(OV_U8, shape, source->weights, &weights));
        FSP_TRY(arena_adopt(run, &net->memory, weights, ov.tensor_free));
    }
    TRY_OPENVINO(run, "read this as an ONNX network",
                 ov.core_read_model_from_memory_buffer(core, source->graph, source->graph_size,
                                                       weights, &net->model));
    FSP_TRY(arena_adopt(run, &net->memory, net->model, ov.model_free));

    ov_dimension sizes[TENSOR_MAX_RANK];
    int64_t rank = (int64_t)source->input.rank;
    for (int64_t i = 0; i < rank; i++) {
        int64_t size = source->input.sizes[i] ? (int64_t)source->input.sizes[i] : -1;
        sizes[i] = (ov_dimension){size, size};
    }
    TRY_OPENVINO(
        run, "give this network an input of that size",
        ov.model_reshape_single_input(net->model, (ov_partial_shape){{rank, rank}, sizes}));
    return FSP_OK;
}

static fsp_status read_network(fsp_run *run, const char *key, network_reader *read,
                               const void *argument, network *net)
{
    network_source source = {.weights_owner = &net->memory};
    FSP_TRY(read(run, argument, &source));
    TRY_POINTER(net->key, text_format(run, &net->memory, "%s", key));
    TRY_POINTER(net->name, text_format(run, &net->memory, "%s", source.name));
    if (source.digest)
        TRY_POINTER(net->digest, text_format(run, &net->memory, "%s", source.digest));
    net->tolerates_bfloat16 = source.tolerates_bfloat16;
    FSP_TRY(start_core(run));
    return run_locate(run, read_model(run, &source, net), net->name);
}

static fsp_status find_or_read(fsp_run *run, const char *key, network_reader *read,
                               const void *argument, network **opened)
{
    for (*opened = networks; *opened; *opened = (*opened)->next)
        if (!strcmp((*opened)->key, key))
            return FSP_OK;

    arena memory = {0};
    network *net;
    TRY_ZEROS(run, &memory, net, 1);
    net->memory = memory;
    fsp_status status = read_network(run, key, read, argument, net);
    if (status != FSP_OK) {
        arena_free(&net->memory);
        return status;
    }
    net->next = networks;
    *opened = networks = net;
    return FSP_OK;
}

fsp_status network_open(fsp_run *run, const char *key, network_reader *read, const void *argument,
                        network **opened)
{
    arena mark = run->scratch;
    pthread_rwlock_rdlock(&in_use);
    pthread_mutex_lock(&opening);
    fsp_status status = find_or_read(run, key, read, argument, opened);
    pthread_mutex_unlock(&opening);
    pthread_rwlock_unlock(&in_use);
    arena_rewind(&run->scratch, mark);
    return status;
}

const char *network_digest(const network *net)
{
    return net->digest;
}

static fsp_status compile(fsp_run *run, const network *net, instance *fresh)
{
    /* For speed, OpenVINO takes 16-bit floats where the processor has them. */
    const ov_property properties[] = {
        {"NUM_STREAMS", "0"},
        {"INFERENCE_NUM_THREADS", "1"},
        {"ENABLE_CPU_PINNING", "NO"},
        {"CPU_RUNTIME_CACHE_CAPACITY", "500"}, /* each size of input leaves megabytes of code */
        {"EXECUTION_MODE_HINT", net->tolerates_bfloat16 ? "PERFORMANCE" : "ACCURACY"},
    };
    ov_compiled_model *compiled;
    TRY_OPENVINO(run, "compile this network",
                 ov.core_compile_model_props(core, net->model, "CPU", COUNT_OF(properties),
                                             properties, &compiled));
    FSP_TRY(arena_adopt(run, &fresh->memory, compiled, ov.compiled_model_free));
    TRY_OPENVINO(run, "prepare this network",
                 ov.compiled_model_create_infer_request(compiled, &fresh->request));
    return arena_adopt(run, &fresh->memory, fresh->request, ov.infer_request_free);
}

static fsp_status borrow(fsp_run *run, network *net, instance **lent)
{
    pthread_mutex_lock(&lending);
    *lent = net->idle;
    if (*lent)
        net->idle = (*lent)->next_idle;
    pthread_mutex_unlock(&lending);
    if (*lent)
        return FSP_OK;

    arena memory = {0};
    TRY_ZEROS(run, &memory, *lent, 1);
    (*lent)->memory = memory;
    fsp_status status = compile(run, net, *lent);
    if (status != FSP_OK)
        arena_free(&(*lent)->memory);
    return status;
}

static void give_back(network *net, instance *lent)
{
    pthread_mutex_lock(&lending);
    lent->next_idle = net->idle;
    net->idle = lent;
    pthread_mutex_unlock(&lending);
}

static fsp_status copy_output(fsp_run *run, const ov_tensor *result, tensor *output)
{
    ov_element_type type;
    ov_shape shape;
    void *values;
    TRY_OPENVINO(run, "give an output",
                 ov.tensor_get_element_type(result, &type) || ov.tensor_data(result, &values) ||
                     ov.tensor_get_shape(result, &shape));
    output->rank = (size_t)shape.rank;
    for (size_t i = 0; i < min_size(output->rank, TENSOR_MAX_RANK); i++)
        output->sizes[i] = (size_t)shape.sizes[i];
    ov.shape_free(&shape);
    if (type != OV_F32 || output->rank > TENSOR_MAX_RANK)
        return run_fail(run, FSP_ERROR_DATA, "an output must be 32-bit floats on at most %d axes",
                        TENSOR_MAX_RANK);
    TRY_COPY(run, &run->scratch, output->values, values, tensor_size(output));
    return FSP_OK;
}

static fsp_status infer(fsp_run *run, ov_infer_request *request, const tensor *input,
                        const char *const *names, size_t count, tensor *outputs)
{
    int64_t sizes[TENSOR_MAX_RANK];
    for (size_t i = 0; i < input->rank; i++)
        sizes[i] = (int64_t)input->sizes[i];
    ov_shape shape = {(int64_t)input->rank, sizes};
    ov_tensor *given;
    TRY_OPENVINO(run, "take the input",
                 ov.tensor_create_from_host_ptr(OV_F32, shape, input->values, &given));
    ov_status refused = ov.infer_request_set_input_tensor(request, given);
    ov.tensor_free(given);
    TRY_OPENVINO(run, "run this network", refused || ov.infer_request_infer(request));

    for (size_t i = 0; i < count; i++) {
        ov_tensor *result;
        TRY_OPENVINO(run, "find an output",
                     names ? ov.infer_request_get_tensor(request, names[i], &result)
                           : ov.infer_request_get_output_tensor_by_index(request, i, &result));
        fsp_status status = copy_output(run, result, &outputs[i]);
        ov.tensor_free(result);
        FSP_TRY(status);
    }
    return FSP_OK;
}

fsp_status network_run(fsp_run *run, network *net, const tensor *input, const char *const *names,
                       size_t count, tensor *outputs)
{
    pthread_rwlock_rdlock(&in_use);
    instance *lent;
    fsp_status status = borrow(run, net, &lent);
    if (status == FSP_OK) {
        status = infer(run, lent->request, input, names, count, outputs);
        give_back(net, lent);
    }
    pthread_rwlock_unlock(&in_use);
    return run_locate(run, status, net->name);
}
