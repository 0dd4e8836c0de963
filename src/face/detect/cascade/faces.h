/* The detector that needs no download: a cascade's boxes, aligned by symmetry. It works in grey,
 * and gives no landmarks. */
#pragma once

#include "face/detect/interface.h"

/* It lives in scratch. */
FSP_MUST_USE fsp_status cascade_detector_open(fsp_run *run, face_detector *detector);
