/* What a data set holds, and what its reader set aside or guessed, as JSON. */
#pragma once

#include "base/document.h"
#include "data/data.h"

/* As fsp_data_describe gives it. The run's scratch owns the document. */
FSP_MUST_USE fsp_status data_describe(fsp_run *run, const fsp_data *data, json_t **document);
/* Sets "categories", which a model's manifest and description have too. */
FSP_MUST_USE fsp_status describe_categories(fsp_run *run, data_form form,
                                            const char *const *feature_names, json_t *document);
