/* Sums are taken about the first row of each class, so data far from the origin keeps its digits.
 * Threads take strips of columns, and each column is summed in row order. */
#include "data/class_moments.h"

#include "base/parallel.h"

#include <string.h>

typedef struct summing {
    const fsp_data *data;
    const class_moments *moments;
    const size_t *first_rows; /* by class */
} summing;

/* The sums for some columns, apart from other threads' so that they share no cache line. */
typedef struct strip {
    size_t begin, width;
    matrix origins, sums, squares; /* classes x width */
} strip;

static size_t label_of(const fsp_data *data, size_t row)
{
    return data->labels ? (size_t)data->labels[row] : 0;
}

static const double *part_of_row(const fsp_data *data, size_t row, const strip *part,
                                 double *buffer)
{
    size_t start = row * data->features + part->begin;
    if (data->reals)
        return data->reals + start;
    return data_row(&(fsp_data){.features = part->width, .bytes = data->bytes + start}, 0, buffer);
}

static void add_row(const strip *part, size_t label, const double *values)
{
    const double *origin = matrix_row(part->origins, label);
    double *sums = matrix_row(part->sums, label), *squares = matrix_row(part->squares, label);
#pragma omp simd
    for (size_t j = 0; j < part->width; j++) {
        double deviation = values[j] - origin[j];
        sums[j] += deviation;
        squares[j] += deviation * deviation;
    }
}

/* Leaves in the strip's sums each class's mean less `reference`, and adds them up in `overall`. */
static void finish_class(const summing *job, const strip *part, size_t label,
                         const double *reference, double *overall)
{
    const class_moments *moments = job->moments;
    double size = (double)max_size(moments->sizes[label], 1);
    double share = (double)moments->sizes[label] / (double)job->data->rows;
    const double *origin = matrix_row(part->origins, label);
    const double *squares = matrix_row(part->squares, label);
    double *sums = matrix_row(part->sums, label), *within = moments->within + part->begin;
    double *means = matrix_row(moments->means, label) + part->begin;
    double *variances = matrix_row(moments->variances, label) + part->begin;
#pragma omp simd
    for (size_t j = 0; j < part->width; j++) {
        double offset = sums[j] / size, variance = squares[j] / size - offset * offset;
        means[j] = origin[j] + offset;
        variances[j] = variance > 0 ? variance : 0;
        within[j] += share * variances[j];
        sums[j] = (origin[j] - reference[j]) + offset;
        overall[j] += share * sums[j];
    }
}

static void finish_strip(const summing *job, const strip *part, double *overall)
{
    const class_moments *moments = job->moments;
    const double *reference = matrix_row(part->origins, label_of(job->data, 0));
    memset(overall, 0, part->width * sizeof *overall);
    for (size_t label = 0; label < part->sums.rows; label++)
        finish_class(job, part, label, reference, overall);
    for (size_t label = 0; label < part->sums.rows; label++) {
        double share = (double)moments->sizes[label] / (double)job->data->rows;
        const double *means = matrix_row(part->sums, label);
        for (size_t j = 0; j < part->width; j++)
            moments->between[part->begin + j] +=
                share * (means[j] - overall[j]) * (means[j] - overall[j]);
    }
}

static fsp_status sum_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const summing *job = shared;
    size_t classes = job->moments->means.rows, width = end - begin, size = classes * width;
    double *memory;
    TRY_SCRATCH_ZEROS(run, memory, 3 * size + width);
    strip part = {begin, width, matrix_of(memory, classes, width),
                  matrix_of(memory + size, classes, width),
                  matrix_of(memory + 2 * size, classes, width)};
    double *buffer = memory + 3 * size;
    for (size_t i = 0; i < job->data->rows; i++) {
        size_t label = label_of(job->data, i);
        const double *values = part_of_row(job->data, i, &part, buffer);
        if (i == job->first_rows[label])
            memcpy(matrix_row(part.origins, label), values, width * sizeof *values);
        add_row(&part, label, values);
    }
    finish_strip(job, &part, buffer);
    return FSP_OK;
}

/* Wide strips read memory fastest, as long as every thread has one and its sums stay in cache. */
static size_t strip_width(const fsp_run *run, const fsp_data *data)
{
    enum { NARROWEST = 16, WIDEST = 1024 };
    size_t threads = (size_t)run->threads;
    size_t strips = threads * (data->features / (threads * WIDEST) + 1);
    return max_size(data->features / strips + 1, max_size(NARROWEST, grain_for(data->rows)));
}

fsp_status class_moments_of(fsp_run *run, const fsp_data *data, class_moments *moments)
{
    size_t classes = data->labels ? data->classes : 1, *first_rows;
    FSP_TRY(matrix_new(run, classes, data->features, &moments->means));
    FSP_TRY(matrix_new(run, classes, data->features, &moments->variances));
    TRY_SCRATCH_ZEROS(run, moments->between, data->features);
    TRY_SCRATCH_ZEROS(run, moments->within, data->features);
    TRY_SCRATCH_ZEROS(run, moments->sizes, classes);
    TRY_SCRATCH(run, first_rows, classes);
    for (size_t i = 0; i < data->rows; i++)
        if (moments->sizes[label_of(data, i)]++ == 0)
            first_rows[label_of(data, i)] = i;
    summing job = {data, moments, first_rows};
    return parallel_for(run, data->features, strip_width(run, data), sum_strip, &job);
}
