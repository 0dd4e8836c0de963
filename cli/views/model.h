/* The parts of fsp_model_describe's answer, in words. */
#pragma once

#include <jansson.h>

/* The training data, and each stage with its diagnostics. */
void model_view_stages(const json_t *model);
/* The candidates that cross-validation compared, best first, if there were any. */
void model_view_search(const json_t *model, size_t most);
