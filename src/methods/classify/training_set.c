#include "methods/classify/training_set.h"

#include "data/values.h"

static fsp_status store_vector(fsp_run *run, fsp_state *state, const char *name, array_type type,
                               size_t count, const void *values)
{
    return state_add_copy(run, state, (state_array){name, type, 1, count, 1, (void *)values});
}

static fsp_status store_sparse(fsp_run *run, const fsp_data *samples, array_type type,
                               fsp_state *state)
{
    size_t first = data_row_start(samples, 0), stored = data_stored(samples);
    if (stored > INT32_MAX)
        return run_fail(run, FSP_ERROR_DATA,
                        "the samples have too many values to keep; put a selector before it");
    int32_t *starts;
    FSP_TRY(state_add_integers(run, state, "row_starts", samples->rows + 1, &starts));
    for (size_t row = 0; row <= samples->rows; row++)
        starts[row] = (int32_t)(data_row_start(samples, row) - first);
    FSP_TRY(store_vector(run, state, "columns", ARRAY_INTEGERS, stored, samples->columns + first));
    FSP_TRY(store_vector(run, state, "values", type, stored, data_address_of(samples, first)));
    return samples->fill
               ? store_vector(run, state, "fill", ARRAY_REALS, samples->features, samples->fill)
               : FSP_OK;
}

fsp_status training_set_store(fsp_run *run, const fsp_data *samples, fsp_state *state)
{
    array_type type = samples->floats ? ARRAY_FLOATS : samples->bytes ? ARRAY_BYTES : ARRAY_REALS;
    if (data_is_sparse(samples))
        FSP_TRY(store_sparse(run, samples, type, state));
    else
        FSP_TRY(state_add_copy(run, state,
                               (state_array){"rows", type, 2, samples->rows, samples->features,
                                             (void *)data_address_of(samples, 0)}));
    return store_vector(run, state, "labels", ARRAY_INTEGERS, samples->rows, samples->labels);
}

/* Of any type that values can have. */
static fsp_status expect_values(fsp_run *run, const fsp_state *state, const char *name, size_t rows,
                                size_t columns)
{
    const state_array *array = state_find(state, name);
    array_type type = array && array->type != ARRAY_INTEGERS ? array->type : ARRAY_REALS;
    return state_expect(run, state, name, type, rows, columns, NULL);
}

static fsp_status validate_sparse(fsp_run *run, const fsp_state *state, size_t rows)
{
    FSP_TRY(state_expect_indices(run, state, "row_starts", rows + 1, (size_t)INT32_MAX + 1, NULL));
    const int32_t *starts = state_values(state, "row_starts");
    size_t stored = (size_t)starts[rows], features = state->input.features;
    FSP_TRY(state_expect_indices(run, state, "columns", stored, features, NULL));
    FSP_TRY(expect_values(run, state, "values", stored, 1));
    const int32_t *columns = state_values(state, "columns");
    for (size_t row = 0; row < rows; row++) {
        bool rising = starts[row] <= starts[row + 1] && starts[row + 1] <= starts[rows];
        for (int32_t k = starts[row]; rising && k < starts[row + 1] - 1; k++)
            rising = columns[k] < columns[k + 1];
        if (!rising)
            return run_fail(run, FSP_ERROR_DATA, "sparse row %zu is out of order", row + 1);
    }
    return state_find(state, "fill")
               ? state_expect(run, state, "fill", ARRAY_REALS, features, 1, NULL)
               : FSP_OK;
}

fsp_status training_set_validate(fsp_run *run, const fsp_state *state)
{
    const state_array *labels;
    FSP_TRY(state_expect_indices(run, state, "labels", ANY_SIZE, state->classes, &labels));
    return state_find(state, "row_starts")
               ? validate_sparse(run, state, labels->rows)
               : expect_values(run, state, "rows", labels->rows, state->input.features);
}

fsp_status training_set_of(fsp_run *run, const fsp_state *state, fsp_data *samples)
{
    const state_array *starts = state_find(state, "row_starts"), *fill = state_find(state, "fill");
    const state_array *values = state_find(state, starts ? "values" : "rows");
    *samples = (fsp_data){.rows = state_find(state, "labels")->rows,
                          .features = state->input.features,
                          .reals = values->type == ARRAY_REALS ? values->values : NULL,
                          .floats = values->type == ARRAY_FLOATS ? values->values : NULL,
                          .bytes = values->type == ARRAY_BYTES ? values->values : NULL,
                          .labels = state_values(state, "labels"),
                          .classes = state->classes};
    if (!starts)
        return FSP_OK;
    int64_t *row_starts;
    TRY_SCRATCH(run, row_starts, starts->rows);
    for (size_t row = 0; row < starts->rows; row++)
        row_starts[row] = ((const int32_t *)starts->values)[row];
    samples->row_starts = row_starts;
    samples->columns = state_values(state, "columns");
    samples->fill = fill ? fill->values : NULL;
    return FSP_OK;
}
