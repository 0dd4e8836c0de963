/* Rewrites dlib's face network, dlib_face_recognition_resnet_model_v1.dat, for OpenVINO. */
#pragma once

#include "face/networks/runtime.h"

/* Sets the graph and the weights of `source`. `file` must have been checked against the makers'
 * SHA-256: this reads that one file, not dlib's format at large. */
FSP_MUST_USE fsp_status dlib_resnet_convert(fsp_run *run, const uint8_t *file, size_t size,
                                            network_source *source);
