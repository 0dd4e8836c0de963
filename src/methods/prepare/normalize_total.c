/* Scales each row so that its absolute values sum to "total": the one given, or else the median
 * over the training rows that are not all 0. A row of zeros stays as it is.
 *
 * It is scanpy's normalize_total. Like `unit` and `tfidf`, it belongs before `standardize` and
 * `discretize`: after those, scaling whole rows makes sparse data dense. */
#include "base/sort.h"
#include "methods/prepare/mapping.h"

typedef struct total_params {
    double total;
} total_params;

static const param entries[] = {
    {PARAM(total_params, total, PARAM_REAL), .above_min = true, .max = 1e30,
     .help = "What each sample sums to; by default the median sum of the training samples"},
    {0},
};

static double total_of(stored_row row)
{
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t k = 0; k < row.count; k++)
        total += fabs(row.values[k]);
    return total;
}

static fsp_status median_total(fsp_run *run, const fsp_data *train, double *median)
{
    fsp_data rows;
    double *totals, *buffer;
    FSP_TRY(data_without_fill(run, train, &rows));
    TRY_SCRATCH(run, totals, rows.rows);
    TRY_SCRATCH(run, buffer, data_longest_row(&rows));
    size_t count = 0;
    for (size_t i = 0; i < rows.rows; i++) {
        totals[count] = total_of(data_stored_row(&rows, i, buffer));
        count += totals[count] > 0;
    }
    *median = count ? median_of(totals, count) : 1;
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    double total = ((const total_params *)params)->total;
    if (total == 0)
        FSP_TRY(median_total(run, train, &total));
    return state_add_diagnostic(run, state, "total", total);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    return state_expect(run, state, "total", ARRAY_REALS, 1, 1, NULL);
}

static void scale_row(const void *shared, stored_row row, double *scaled)
{
    double own = total_of(row), divisor = own > 0 ? own : 1, total = *(const double *)shared;
#pragma omp simd
    for (size_t k = 0; k < row.count; k++)
        scaled[k] = row.values[k] / divisor * total;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    return scale_rows(run, input, scale_row, state_values(state, "total"), output);
}

const fsp_stage normalize_total_stage = {
    .name = "normalize_total",
    .summary = "Scale each sample to the same sum",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .keeps_columns = true,
    .params = &(const param_table){sizeof(total_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
