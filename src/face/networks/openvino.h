/* The part of OpenVINO's C API that we call, found with dlopen. It is declared here so that the
 * library builds without OpenVINO, and a build gains the networks once that is installed. */
#pragma once

#include "base/run.h"

typedef struct ov_core ov_core;
typedef struct ov_model ov_model;
typedef struct ov_compiled_model ov_compiled_model;
typedef struct ov_infer_request ov_infer_request;
typedef struct ov_tensor ov_tensor;

typedef int ov_status; /* 0 for success */
typedef enum ov_element_type { OV_F32 = 4, OV_U8 = 16 } ov_element_type;

typedef struct ov_shape {
    int64_t rank, *sizes;
} ov_shape;

/* Both are -1 for any size. */
typedef struct ov_dimension {
    int64_t least, most;
} ov_dimension;

typedef struct ov_partial_shape {
    ov_dimension rank, *sizes;
} ov_partial_shape;

typedef struct ov_property {
    const char *key, *value;
} ov_property;

/* X(result, name without "ov_", parameters...) */
#define OPENVINO_FUNCTIONS(X)                                                                      \
    X(const char *, get_last_err_msg, void)                                                        \
    X(void, free, const char *)                                                                    \
    X(ov_status, core_create, ov_core **)                                                          \
    X(ov_status, core_read_model_from_memory_buffer, const ov_core *, const char *, size_t,        \
      const ov_tensor *, ov_model **)                                                              \
    X(ov_status, core_compile_model_props, const ov_core *, const ov_model *, const char *,        \
      size_t, const ov_property *, ov_compiled_model **)                                           \
    X(ov_status, model_reshape_single_input, const ov_model *, ov_partial_shape)                   \
    X(void, model_free, void *)                                                                    \
    X(ov_status, compiled_model_create_infer_request, const ov_compiled_model *,                   \
      ov_infer_request **)                                                                         \
    X(void, compiled_model_free, void *)                                                           \
    X(ov_status, infer_request_set_input_tensor, ov_infer_request *, const ov_tensor *)            \
    X(ov_status, infer_request_infer, ov_infer_request *)                                          \
    X(ov_status, infer_request_get_tensor, const ov_infer_request *, const char *, ov_tensor **)   \
    X(ov_status, infer_request_get_output_tensor_by_index, const ov_infer_request *, size_t,       \
      ov_tensor **)                                                                                \
    X(void, infer_request_free, void *)                                                            \
    X(ov_status, tensor_create_from_host_ptr, ov_element_type, ov_shape, const void *,             \
      ov_tensor **)                                                                                \
    X(ov_status, tensor_get_element_type, const ov_tensor *, ov_element_type *)                    \
    X(ov_status, tensor_get_shape, const ov_tensor *, ov_shape *)                                  \
    X(ov_status, tensor_data, const ov_tensor *, void **)                                          \
    X(void, tensor_free, void *)                                                                   \
    X(ov_status, shape_free, ov_shape *)

typedef struct openvino {
#define AS_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
    OPENVINO_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
} openvino;

/* The library stays loaded. */
FSP_MUST_USE fsp_status openvino_load(fsp_run *run, openvino *functions);
