/* Sums are taken about the first row of each class, so data far from the origin keeps its digits.
 * Threads take strips of columns, and each column is summed in row order. */
#include "data/class_moments.h"

#include "base/parallel.h"
#include "data/values.h"
#include "kernels/kernels.h"

#include <string.h>

typedef struct summing {
    const fsp_data *data;
    const class_moments *moments;
    const size_t *by_class, *class_starts; /* the rows in order of class, and where each begins */
    size_t first_label;                    /* of the first row that has weight */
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
    return data_values_from(data, row * data->features + part->begin, part->width, buffer);
}

/* Leaves in the strip's sums each class's mean less `reference`, and adds them up in `overall`. */
static void finish_class(const summing *job, const strip *part, size_t label,
                         const double *reference, double *overall)
{
    const class_moments *moments = job->moments;
    double size = moments->sizes[label] ? moments->masses[label] : 1;
    double share = moments->masses[label] / moments->mass;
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
    const double *reference = matrix_row(part->origins, job->first_label);
    memset(overall, 0, part->width * sizeof *overall);
    for (size_t label = 0; label < part->sums.rows; label++)
        finish_class(job, part, label, reference, overall);
    for (size_t label = 0; label < part->sums.rows; label++) {
        double share = moments->masses[label] / moments->mass;
        const double *means = matrix_row(part->sums, label);
        for (size_t j = 0; j < part->width; j++)
            moments->between[part->begin + j] +=
                share * (means[j] - overall[j]) * (means[j] - overall[j]);
    }
}

/* `buffer` has room for MOST_WEIGHTED_ROWS rows of the strip. */
static void add_class_rows(const fsp_data *data, const strip *part, size_t label,
                           const size_t *rows, size_t count, double *buffer)
{
    weighted_rows some = {.floats = data->floats != NULL, .count = count};
    for (size_t i = 0; i < count; i++) {
        some.weights[i] = data_weight(data, rows[i]);
        if (some.floats)
            some.values[i] = data->floats + rows[i] * data->features + part->begin;
        else
            some.values[i] = part_of_row(data, rows[i], part, buffer + i * part->width);
    }
    kernels()->columns->add_deviations(&some, matrix_row(part->origins, label), part->width,
                                       matrix_row(part->sums, label),
                                       matrix_row(part->squares, label));
}

/* A row waits for a few more of its class, with which it shares a pass over their sums. */
static fsp_status add_dense_rows(fsp_run *run, const summing *job, const strip *part)
{
    const fsp_data *data = job->data;
    size_t *seen;
    double *buffer;
    TRY_SCRATCH_ZEROS(run, seen, part->sums.rows);
    TRY_SCRATCH(run, buffer, MOST_WEIGHTED_ROWS * part->width);
    for (size_t i = 0; i < data->rows; i++) {
        size_t label = label_of(data, i);
        if (data_weight(data, i) == 0)
            continue;
        if (!seen[label])
            memcpy(matrix_row(part->origins, label), part_of_row(data, i, part, buffer),
                   part->width * sizeof *buffer);
        size_t waiting = seen[label]++ % MOST_WEIGHTED_ROWS + 1;
        if (waiting == MOST_WEIGHTED_ROWS || seen[label] == job->moments->sizes[label])
            add_class_rows(data, part, label,
                           job->by_class + job->class_starts[label] + seen[label] - waiting,
                           waiting, buffer);
    }
    return FSP_OK;
}

/* Side by side, since sparse rows reach their columns in no order. */
typedef struct column_sums {
    double origin, sum, squares, stored;
} column_sums;

static void add_stored_row(const fsp_data *data, size_t row, bool is_first, const strip *part,
                           column_sums *columns)
{
    size_t end = data_place_of(data, row, part->begin + part->width);
    double weight = data_weight(data, row);
    for (size_t k = data_place_of(data, row, part->begin); k < end; k++) {
        column_sums *column = &columns[(size_t)data->columns[k] - part->begin];
        double value = data_value_at(data, k);
        if (is_first)
            column->origin = value;
        double deviation = value - column->origin;
        column->sum += weight * deviation;
        column->squares += weight * deviation * deviation;
        column->stored += weight;
    }
}

/* What the class stores, and then each column's fill for all the other rows at once. */
static void add_sparse_class(const summing *job, const strip *part, size_t label,
                             column_sums *columns)
{
    size_t size = job->moments->sizes[label];
    for (size_t j = 0; j < part->width; j++)
        columns[j] = (column_sums){.origin = size ? data_fill(job->data, part->begin + j) : 0};
    for (size_t i = 0; i < size; i++)
        add_stored_row(job->data, job->by_class[job->class_starts[label] + i], i == 0, part,
                       columns);
    for (size_t j = 0; j < part->width; j++) {
        double deviation = data_fill(job->data, part->begin + j) - columns[j].origin;
        double unstored = (job->moments->masses[label] - columns[j].stored) * deviation;
        matrix_row(part->origins, label)[j] = columns[j].origin;
        matrix_row(part->sums, label)[j] = columns[j].sum + unstored;
        matrix_row(part->squares, label)[j] = columns[j].squares + unstored * deviation;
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
    if (data_is_sparse(job->data)) {
        column_sums *columns;
        TRY_SCRATCH(run, columns, width);
        for (size_t label = 0; label < classes; label++)
            add_sparse_class(job, &part, label, columns);
    } else {
        FSP_TRY(add_dense_rows(run, job, &part));
    }
    finish_strip(job, &part, buffer);
    return FSP_OK;
}

/* Wide strips read memory fastest, as long as every thread has one and its sums stay in cache. A
 * strip of sparse data searches each row, so it must hold more sums and values than that costs. */
static size_t strip_width(const fsp_run *run, const fsp_data *data, size_t classes)
{
    enum { NARROWEST = 16, WIDEST = 4096, WORK_A_SEARCH = 32 };
    size_t threads = (size_t)run->threads;
    size_t strips = threads * (data->features / (threads * WIDEST) + 1);
    if (!data_is_sparse(data))
        return max_size(data->features / strips + 1, max_size(NARROWEST, grain_for(data->rows)));
    size_t work = data_stored(data) + classes * data->features;
    size_t worthwhile = work / (WORK_A_SEARCH * max_size(data->rows, 1)) + 1;
    return data->features / max_size(1, min_size(max_size(threads, classes), worthwhile)) + 1;
}

static fsp_status sort_by_class(fsp_run *run, summing *job)
{
    const fsp_data *data = job->data;
    size_t classes = job->moments->means.rows, *sizes = job->moments->sizes, *rows, *starts;
    TRY_SCRATCH(run, rows, data->rows);
    TRY_SCRATCH(run, starts, classes);
    for (size_t i = 0; i < data->rows; i++) {
        sizes[label_of(data, i)] += data_weight(data, i) > 0;
        job->moments->masses[label_of(data, i)] += data_weight(data, i);
    }
    for (size_t label = 0, end = 0; label < classes; label++)
        starts[label] = end += sizes[label];
    for (size_t i = data->rows; i-- > 0;)
        if (data_weight(data, i) > 0) {
            job->first_label = label_of(data, i);
            rows[--starts[job->first_label]] = i;
        }
    job->by_class = rows;
    job->class_starts = starts;
    return FSP_OK;
}

fsp_status weighted_class_moments_of(fsp_run *run, const fsp_data *data, class_moments *moments)
{
    size_t classes = data->labels ? data->classes : 1;
    FSP_TRY(matrix_new(run, classes, data->features, &moments->means));
    FSP_TRY(matrix_new(run, classes, data->features, &moments->variances));
    TRY_SCRATCH_ZEROS(run, moments->between, data->features);
    TRY_SCRATCH_ZEROS(run, moments->within, data->features);
    TRY_SCRATCH_ZEROS(run, moments->sizes, classes);
    TRY_SCRATCH_ZEROS(run, moments->masses, classes);
    summing job = {.data = data, .moments = moments};
    FSP_TRY(sort_by_class(run, &job));
    moments->mass = 0;
    for (size_t label = 0; label < classes; label++)
        moments->mass += moments->masses[label];
    if (moments->mass == 0 && data->rows)
        return run_fail(run, FSP_ERROR_DATA, "every sample has weight zero");
    return parallel_for(run, data->features, strip_width(run, data, classes), sum_strip, &job);
}

fsp_status class_moments_of(fsp_run *run, const fsp_data *data, class_moments *moments)
{
    fsp_data unweighted = *data;
    unweighted.weights = NULL;
    return weighted_class_moments_of(run, &unweighted, moments);
}
