/* The names of a face model's people. */
#pragma once

#include "data/data.h"

/* Refuses a name that is blank, is not UTF-8, or reads like the answer for strangers. */
FSP_MUST_USE fsp_status name_check(fsp_run *run, const char *name);
/* Checks each class's name, and refuses two that look alike. */
FSP_MUST_USE fsp_status names_check(fsp_run *run, const fsp_data *data);
/* Fails if there are any such people, and lists them. `path` is a photo of the first. */
FSP_MUST_USE fsp_status names_refuse_faceless(fsp_run *run, const char *const *names, size_t count,
                                              const char *path);
