/* Estimates in two ways how likely a new sample is to equal a repeated row by chance, and takes the
 * larger estimate. The first treats the columns as independent, and multiplies the shares of the
 * rows that have each of its values. The second counts the rows that differ from it in just one
 * column: where rows coincide by chance, many more nearly do. */
#include "data/coincidence.h"

#include <math.h>

/* Samples of the repeated rows, and of those that they are compared with, bound the time. */
enum { MOST_EXAMINED = 32, MOST_COMPARED = 4096 };

/* Repeats are copies only if chance explains less than this share of them. */
static const double most_by_chance = 0.05;

typedef struct comparison {
    const fsp_data *data;
    const size_t *originals;
    double *row, *other;        /* room for one each */
    double *agreeing, *one_off; /* per column: rows with its value, and that differ there alone */
} comparison;

static bool same_value(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static double chance_of_row(const comparison *job, size_t row)
{
    const fsp_data *data = job->data;
    const double *values = data_row(data, row, job->row);
    double compared = 1; /* itself */
    for (size_t j = 0; j < data->features; j++) {
        job->agreeing[j] = 1;
        job->one_off[j] = 0;
    }
    for (size_t i = 0; i < data->rows; i += data->rows / MOST_COMPARED + 1) {
        if (job->originals[i] == row)
            continue;
        const double *other = data_row(data, job->originals[i], job->other);
        size_t differences = 0, last = 0;
        for (size_t j = 0; j < data->features; j++) {
            bool same = same_value(values[j], other[j]);
            job->agreeing[j] += same;
            differences += !same;
            last = same ? last : j;
        }
        job->one_off[last] += differences == 1;
        compared++;
    }
    double independent = 1, by_neighbours = 0;
    for (size_t j = 0; j < data->features; j++) {
        independent *= job->agreeing[j] / compared;
        if (job->one_off[j] > 0)
            by_neighbours = fmax(by_neighbours, job->one_off[j] / compared * job->agreeing[j] /
                                                    (compared - job->agreeing[j]));
    }
    return fmax(independent, by_neighbours);
}

fsp_status repeats_are_chance(fsp_run *run, const fsp_data *data, const size_t *originals,
                              const bool *is_repeated, size_t draws, bool *by_chance)
{
    comparison job = {.data = data, .originals = originals};
    TRY_SCRATCH(run, job.row, data->features);
    TRY_SCRATCH(run, job.other, data->features);
    TRY_SCRATCH(run, job.agreeing, data->features);
    TRY_SCRATCH(run, job.one_off, data->features);
    size_t distinct = 0, repeated = 0;
    for (size_t row = 0; row < data->rows; row++) {
        distinct += originals[row] == row;
        repeated += is_repeated[row];
    }
    double chances = 0, examined = 0;
    for (size_t row = 0, met = 0; row < data->rows; row++) {
        if (is_repeated[row] && met++ % (repeated / MOST_EXAMINED + 1) == 0) {
            chances += fmin(1, (double)draws * chance_of_row(&job, row));
            examined++;
        }
    }
    *by_chance = chances * (double)distinct > most_by_chance * (double)repeated * examined;
    return FSP_OK;
}
