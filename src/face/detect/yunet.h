/* The detector YuNet (Wu, Peng and Yu, 2023): a small network that gives boxes and landmarks. */
#pragma once

#include "face/detect/interface.h"

/* Whether its file and the runtime are both there. */
FSP_MUST_USE fsp_status yunet_is_available(fsp_run *run, bool *available);
FSP_MUST_USE fsp_status yunet_detector_open(fsp_run *run, face_detector *detector);
