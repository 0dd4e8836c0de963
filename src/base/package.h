/* The Python package carries files of its own, and pip installs others beside it. */
#pragma once

#include "base/run.h"

/* The path of `name`, counted from the package's folder, in the run's scratch. It is NULL if this
 * copy of the library is not part of the package. */
FSP_MUST_USE fsp_status package_path(fsp_run *run, const char *name, const char **path);
