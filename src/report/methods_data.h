/* What a paragraph of methods says of the data. */
#pragma once

#include "data/data.h"
#include "report/prose.h"

/* Its size and classes, the columns that were set aside, categories, gaps, groups and weights. */
FSP_MUST_USE fsp_status say_data(prose *out, const fsp_data *data);
/* Without groups, each row is one. */
FSP_MUST_USE fsp_status count_groups(fsp_run *run, const fsp_data *data, size_t *count);
