/* Filling the folder of networks from their makers, or from FACESPACE_MODELS_MIRROR. */
#pragma once

#include "base/run.h"

/* Gets each network that is missing or damaged. A file is written only once its SHA-256 is right,
 * and then whole or not at all. */
FSP_MUST_USE fsp_status networks_fetch(fsp_run *run);
