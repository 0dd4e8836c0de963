/* A value x becomes log(1 + x), which tames large counts and leaves 0 as it is.
 *
 * Negative values are refused. It is scanpy's log1p. */
#include "methods/prepare/mapping.h"

enum { SMALL_COUNTS = 64 };

/* Most counts are small whole numbers, and a logarithm takes much longer than looking one up. */
static void log_row(const void *shared, stored_row row, double *result)
{
    const double *of_count = shared;
    for (size_t k = 0; k < row.count; k++) {
        double value = row.values[k];
        bool listed = value < SMALL_COUNTS && value == (int)value;
        result[k] = listed ? of_count[(int)value] : log1p(value);
    }
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params, (void)state;
    double of_count[SMALL_COUNTS];
    for (int count = 0; count < SMALL_COUNTS; count++)
        of_count[count] = log1p(count);
    return map_values(run, input, log_row, of_count, output);
}

const fsp_stage log1p_stage = {
    .name = "log1p",
    .summary = "Replace each count x by log(1 + x)",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_NONNEGATIVE,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .keeps_columns = true,
    .apply = apply,
};
