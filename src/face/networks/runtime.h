/* Runs pretrained networks on OpenVINO, which is loaded when the first one is opened. A network
 * lasts as long as the process. Any number of threads may run it at once; each inference takes
 * place on its caller's thread alone. */
#pragma once

#include "base/run.h"

typedef struct network network;

enum { TENSOR_MAX_RANK = 4 };

/* The last size varies fastest. */
typedef struct tensor {
    size_t rank, sizes[TENSOR_MAX_RANK];
    const float *values;
} tensor;

/* A network with one input: an ONNX file, or OpenVINO's XML with its weights. */
typedef struct network_source {
    const char *name;   /* for messages */
    const char *digest; /* optional; kept for network_digest, to spare hashing the file again */
    const void *graph, *weights;
    size_t graph_size, weights_size; /* in bytes; ONNX has no separate weights */
    tensor input;                    /* its sizes alone; 0 for one that varies from call to call */
    bool tolerates_bfloat16;         /* about twice as fast, on processors that have it */
    arena *weights_owner;            /* given to the reader: the weights are not copied */
} network_source;

/* Whether OpenVINO can be loaded; runtime_load says why not, and how to install it. */
bool runtime_available(void);
FSP_MUST_USE fsp_status runtime_load(fsp_run *run);

/* Sets the fields of `source`. All but the weights may be in the run's scratch. */
typedef fsp_status network_reader(fsp_run *run, const void *argument, network_source *source);

/* Calls `read` only if this process has not yet opened a network under `key`. */
FSP_MUST_USE fsp_status network_open(fsp_run *run, const char *key, network_reader *read,
                                     const void *argument, network **opened);

const char *network_digest(const network *net);

/* Gives the `count` outputs called `names`, or the first `count` if that is NULL. Their values
 * are in the run's scratch. */
FSP_MUST_USE fsp_status network_run(fsp_run *run, network *net, const tensor *input,
                                    const char *const *names, size_t count, tensor *outputs);

static inline size_t tensor_size(const tensor *t)
{
    size_t size = 1;
    for (size_t i = 0; i < t->rank; i++)
        size *= t->sizes[i];
    return size;
}
