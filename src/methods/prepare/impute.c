/* A missing value becomes its column's "fill": the median or the mean of the values that the column
 * has in the training data, or 0 if it has none. */
#include "base/sort.h"
#include "methods/blocks.h"

#include <stdatomic.h>

typedef enum fill_strategy { FILL_MEDIAN, FILL_MEAN } fill_strategy;

typedef struct impute_params {
    fill_strategy strategy;
} impute_params;

static const char *const strategies[] = {"median", "mean", NULL};

static const param entries[] = {
    {PARAM(impute_params, strategy, PARAM_CHOICE), .default_text = "median", .choices = strategies,
     .help = "What stands in for a missing value"},
    {0},
};

/* Summed about the first value, so that a constant column stays exactly constant. */
static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 1; i < count; i++)
        sum += values[i] - values[0];
    return values[0] + sum / (double)count;
}

static size_t list_present(const fsp_data *data, size_t column, double *values)
{
    size_t count = 0;
    for (size_t at = column; at < data->rows * data->features; at += data->features) {
        values[count] = data->reals ? data->reals[at] : data->bytes[at];
        count += !isnan(values[count]);
    }
    return count;
}

typedef struct fitting {
    const fsp_data *train;
    fill_strategy strategy;
    double *fill;
    atomic_bool some_empty;
} fitting;

static fsp_status fit_columns(fsp_run *run, void *shared, size_t begin, size_t end)
{
    fitting *job = shared;
    double *values;
    TRY_SCRATCH(run, values, job->train->rows);
    for (size_t j = begin; j < end; j++) {
        size_t count = list_present(job->train, j, values);
        if (count == 0) {
            job->fill[j] = 0;
            job->some_empty = true;
        } else {
            job->fill[j] =
                job->strategy == FILL_MEAN ? mean_of(values, count) : median_of(values, count);
        }
    }
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const impute_params *settings = params;
    fitting job = {.train = train, .strategy = settings->strategy};
    FSP_TRY(state_add_reals(run, state, "fill", train->features, &job.fill));
    FSP_TRY(parallel_for(run, train->features, grain_for(8 * train->rows), fit_columns, &job));
    return job.some_empty
               ? state_note(run, state, "columns with no value in the training rows get 0")
               : FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    return state_expect(run, state, "fill", ARRAY_REALS, state->input.features, 1, NULL);
}

static fsp_status fill_rows(fsp_run *run, const void *shared, const fsp_data *block, double *filled)
{
    (void)run;
    const double *fill = state_values(shared, "fill");
    for (size_t i = 0; i < block->rows; i++, filled += block->features) {
        const double *row = data_row(block, i, filled);
        for (size_t j = 0; j < block->features; j++)
            filled[j] = isnan(row[j]) ? fill[j] : row[j];
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    return map_blocks(run, input, grain_for(input->features), fill_rows, state, output);
}

const fsp_stage impute_stage = {
    .name = "impute",
    .summary = "Fill in missing values from the training data",
    .role = STAGE_PREPARE,
    .keeps_columns = true,
    .fills_missing = true,
    .params = &(const param_table){sizeof(impute_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
