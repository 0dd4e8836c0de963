/* The paragraph of methods that can be pasted into a paper. Each add_ function gives a document
 * "methods", and "warnings[]" with those of reading the data and of the work itself. */
#pragma once

#include "pipeline/fit/model.h"
#include "report/page.h"

/* To the documents of fsp_evaluate, fsp_reproduce and fsp_selection_stability, in their calls. */
FSP_MUST_USE fsp_status add_evaluation_methods(fsp_run *run, const fsp_data *data,
                                               const fsp_evaluate_options *options,
                                               json_t *document);
FSP_MUST_USE fsp_status add_reproduction_methods(fsp_run *run, const fsp_data *data,
                                                 const fsp_search_options *search,
                                                 json_t *document);
FSP_MUST_USE fsp_status add_stability_methods(fsp_run *run, const fsp_spec *spec,
                                              const fsp_data *data,
                                              const fsp_search_options *search, json_t *document);
/* To the description of a model that has its record. `stability` may be NULL. */
FSP_MUST_USE fsp_status add_model_methods(fsp_run *run, const fsp_model *model,
                                          const fsp_data *data, const json_t *stability,
                                          json_t *description);

/* Both write nothing if the document has none. */
void write_warnings(page *out, const json_t *document);
void methods_section(page *out, const json_t *document);
