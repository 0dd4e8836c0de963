/* A missing value becomes its column's "fill": the median or the mean of the values that the column
 * has in the training data, or 0 if it has none.
 *
 * It must come first, because no other stage takes missing numbers. */
#include "base/parallel.h"
#include "base/sort.h"
#include "methods/prepare/mapping.h"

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

/* The values that a column has: those listed, and `repeats` of one more that sparse rows omit. */
typedef struct present_values {
    double *listed, repeated;
    size_t count, repeats;
} present_values;

/* Summed about one of them, so that a constant column stays exactly constant. */
static double column_mean(present_values column)
{
    double origin = column.count ? column.listed[0] : column.repeated;
    double sum = (double)column.repeats * (column.repeated - origin);
    for (size_t i = 1; i < column.count; i++)
        sum += column.listed[i] - origin;
    return origin + sum / (double)(column.count + column.repeats);
}

static double value_of_rank(present_values column, size_t rank)
{
    size_t below = 0;
    for (size_t i = 0; i < column.count; i++)
        below += column.listed[i] < column.repeated;
    if (rank >= below && rank < below + column.repeats)
        return column.repeated;
    return select_value(column.listed, column.count, rank < below ? rank : rank - column.repeats);
}

static double column_median(present_values column)
{
    if (!column.repeats)
        return median_of(column.listed, column.count);
    size_t last = column.count + column.repeats - 1;
    return median_of(
        (double[]){value_of_rank(column, last / 2), value_of_rank(column, last - last / 2)}, 2);
}

typedef struct fitting {
    const fsp_data *train;
    fsp_data by_columns; /* of sparse data */
    size_t longest_column;
    fill_strategy strategy;
    double *fill;
    atomic_bool some_empty;
} fitting;

static present_values list_present(const fitting *job, size_t column, double *buffer)
{
    const fsp_data *data = job->train;
    present_values present = {.listed = buffer, .repeated = data_fill(data, column)};
    size_t place = column, end = data->rows * data->features, step = data->features;
    if (data_is_sparse(data)) {
        data = &job->by_columns;
        place = data_row_start(data, column);
        end = data_row_start(data, column + 1);
        step = 1;
        present.repeats = job->train->rows - (end - place);
    }
    for (; place < end; place += step) {
        buffer[present.count] = data_value_at(data, place);
        present.count += !isnan(buffer[present.count]);
    }
    return present;
}

static fsp_status fit_columns(fsp_run *run, void *shared, size_t begin, size_t end)
{
    fitting *job = shared;
    double *buffer;
    TRY_SCRATCH(run, buffer, job->longest_column);
    for (size_t j = begin; j < end; j++) {
        present_values column = list_present(job, j, buffer);
        if (column.count + column.repeats == 0) {
            job->fill[j] = 0;
            job->some_empty = true;
        } else {
            job->fill[j] = job->strategy == FILL_MEAN ? column_mean(column) : column_median(column);
        }
    }
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const impute_params *settings = params;
    fitting job = {.train = train, .strategy = settings->strategy};
    FSP_TRY(state_add_reals(run, state, "fill", train->features, &job.fill));
    if (data_is_sparse(train))
        FSP_TRY(data_by_columns(run, train, &job.by_columns));
    job.longest_column = data_is_sparse(train) ? data_longest_row(&job.by_columns) : train->rows;
    size_t grain = grain_for(8 * (data_stored(train) / train->features + 1));
    FSP_TRY(parallel_for(run, train->features, grain, fit_columns, &job));
    return job.some_empty
               ? state_note(run, state, "columns with no value in the training rows get 0")
               : FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    return state_expect(run, state, "fill", ARRAY_REALS, state->input.features, 1, NULL);
}

static void fill_row(const void *shared, stored_row row, double *filled)
{
    const double *fill = shared;
    for (size_t k = 0; k < row.count; k++)
        filled[k] = isnan(row.values[k]) ? fill[stored_column(row, k)] : row.values[k];
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    return map_values(run, input, fill_row, state_values(state, "fill"), output);
}

const fsp_stage impute_stage = {
    .name = "impute",
    .summary = "Fill in missing values from the training data",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .keeps_columns = true,
    .fills_missing = true,
    .params = &(const param_table){sizeof(impute_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
