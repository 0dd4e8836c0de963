/* An experiment is a JSON document that has passed experiment_check; docs/experiments.md has its
 * keys. A cell's pipeline is its row's followed by its column's. */
#pragma once

#include "base/document.h"
#include "pipeline/parse/spec.h"

struct fsp_experiment {
    const char *name;
    json_t *file;
    fsp_load_options loading;
    arena memory;
};

/* Fills a zeroed experiment from a built-in one, or else from a file. */
FSP_MUST_USE fsp_status experiment_read(fsp_run *run, const char *name, fsp_experiment *experiment);
/* As fsp_experiments_describe and fsp_reproduce. */
FSP_MUST_USE fsp_status experiments_describe(fsp_run *run, char **json);
FSP_MUST_USE fsp_status experiment_reproduce(fsp_run *run, const fsp_experiment *experiment,
                                             const fsp_data *data,
                                             const fsp_reproduce_options *options,
                                             json_t **document);

/* Checks keys, types, splits and pipelines, so that no mistake waits until the work is done. */
FSP_MUST_USE fsp_status experiment_check(fsp_run *run, const json_t *file);

/* NULL if the object has no such text. */
static inline const char *experiment_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline size_t experiment_count(const json_t *object, const char *key, size_t otherwise)
{
    const json_t *value = json_object_get(object, key);
    return value ? (size_t)json_integer_value(value) : otherwise;
}

/* The split of a column or an illustration: its own, or else the experiment's. */
const char *experiment_split(const json_t *file, const json_t *part);

/* In what follows, `settings` is an object with the text that stands for each $parameter. */

FSP_MUST_USE fsp_status experiment_spec(fsp_run *run, const char *pipeline, const json_t *settings,
                                        const fsp_spec **spec);
/* NULL for a cell that the row leaves out. */
FSP_MUST_USE fsp_status experiment_cell(fsp_run *run, const json_t *file, size_t row, size_t column,
                                        const json_t *settings, const fsp_spec **spec);
/* One spec per curve of the search, whose candidate i has the search's value i. */
FSP_MUST_USE fsp_status experiment_curves(fsp_run *run, const json_t *search, json_t *settings,
                                          const fsp_spec ***specs);
/* Fixes the search's parameter at one of its values. */
FSP_MUST_USE fsp_status experiment_settle(fsp_run *run, const json_t *search, size_t value,
                                          json_t *settings);

/* Runs one search on the training side of the first trial, settles its parameter and appends a
 * description of each curve to `described`. */
FSP_MUST_USE fsp_status experiment_search(fsp_run *run, const json_t *search, const fsp_data *data,
                                          const fsp_evaluate_options *options, json_t *settings,
                                          json_t *described);
