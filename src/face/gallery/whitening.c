/* With e the eigenvalues of the scatter within people and r a ridge, the direction of e is scaled
 * by sqrt((f + r) / (e + r)). Only the leading directions are stored; f is the next eigenvalue. */
#include "face/gallery/whitening.h"

#include "linalg/eigen.h"

#include <math.h>

enum { MOST_LEARNT_FROM = 640, MOST_DIRECTIONS = 128 };

static const double ridge_in_mean_eigenvalues = 0.25;

fsp_status image_versions(fsp_run *run, vector_rows source, const fsp_data *images,
                          const size_t *rows, size_t count, float_matrix *versions,
                          float_matrix *tilted)
{
    uint8_t *descriptors;
    TRY_SCRATCH(run, descriptors, count * DISTORTED_COPIES * DESCRIPTOR_SIZE);
    FSP_TRY(floats_new(run, count * IMAGE_VERSIONS, DESCRIPTOR_SIZE, versions));
    FSP_TRY(floats_new(run, count, DESCRIPTOR_SIZE, tilted));
    FSP_TRY(descriptors_of_copies(run, images, rows, count, descriptors));
    const space as_it_is = {0};
    vector_rows copies = {.size = DESCRIPTOR_SIZE, .bytes = descriptors};
    for (size_t i = 0; i < count; i++) {
        space_load(&as_it_is, source, rows[i], floats_row(*versions, i * IMAGE_VERSIONS));
        for (size_t k = 0; k < DISTORTED_COPIES; k++)
            space_load(&as_it_is, copies, i * DISTORTED_COPIES + k,
                       k == TILTED_COPY ? floats_row(*tilted, i)
                                        : floats_row(*versions, i * IMAGE_VERSIONS + 1 + k));
    }
    return FSP_OK;
}

fsp_status variation_gather(fsp_run *run, const space *where, vector_rows source,
                            const fsp_data *images, const gallery_sample *sample, variation *result)
{
    *result = (variation){.sample = sample, .versions = images ? IMAGE_VERSIONS : 1};
    size_t every = (sample->count - 1) / MOST_LEARNT_FROM + 1, *rows;
    TRY_SCRATCH(run, result->trials, sample->count);
    TRY_SCRATCH(run, rows, sample->count);
    for (size_t t = 0; t < sample->count; t++)
        if (sample->trials[t].person % every == 0) {
            rows[result->count] = sample->trials[t].row;
            result->trials[result->count++] = t;
        }
    if (images)
        return image_versions(run, source, images, rows, result->count, &result->vectors,
                              &result->tilted);
    FSP_TRY(floats_new(run, result->count, space_size(where, source), &result->vectors));
    for (size_t i = 0; i < result->count; i++)
        space_load(where, source, rows[i], floats_row(result->vectors, i));
    return FSP_OK;
}

static void centre_rows(matrix rows)
{
    for (size_t j = 0; j < rows.columns; j++) {
        double sum = 0;
        for (size_t i = 0; i < rows.rows; i++)
            sum += matrix_row(rows, i)[j];
        for (size_t i = 0; i < rows.rows; i++)
            matrix_row(rows, i)[j] -= sum / (double)rows.rows;
    }
}

/* Each vector less its person's mean. */
static fsp_status find_residuals(fsp_run *run, const variation *from, int held_out,
                                 matrix *residuals)
{
    FSP_TRY(matrix_new(run, from->vectors.rows, from->vectors.columns, residuals));
    const trial *trials = from->sample->trials;
    size_t filled = 0, centred = 0;
    for (size_t i = 0; i < from->count; i++) {
        size_t t = from->trials[i], values = from->versions * residuals->columns;
        if ((int)(t % WHITENING_FOLDS) != held_out) {
            for (size_t j = 0; j < values; j++)
                matrix_row(*residuals, filled)[j] = from->vectors.values[i * values + j];
            filled += from->versions;
        }
        if (i + 1 == from->count || trials[from->trials[i + 1]].person != trials[t].person) {
            centre_rows(matrix_rows(*residuals, centred, filled - centred));
            centred = filled;
        }
    }
    residuals->rows = filled;
    return FSP_OK;
}

static fsp_status find_directions(fsp_run *run, matrix residuals, float_matrix *whitening)
{
    bool wide = residuals.rows < residuals.columns;
    size_t size = min_size(residuals.rows, residuals.columns);
    matrix scatter;
    eigenpairs pairs;
    FSP_TRY(matrix_new(run, size, size, &scatter));
    matrix_gram_lower(run, 1, wide ? residuals : transposed(residuals), 0, scatter);
    FSP_TRY(dense_eigen(run, scatter, (eigen_request){.count = whitening->rows}, &pairs));
    matrix directions = pairs.vectors;
    if (wide) {
        FSP_TRY(matrix_new(run, pairs.vectors.rows, residuals.columns, &directions));
        matrix_multiply(run, 1, pairs.vectors, residuals, 0, directions);
    }
    double ridge = 0, next = directions.rows < size ? fmax(pairs.values[directions.rows], 0) : 0;
    for (size_t k = 0; k < size; k++)
        ridge += ridge_in_mean_eigenvalues * pairs.values[k] / (double)residuals.columns;
    size_t kept = 0;
    for (; kept < directions.rows && pairs.values[kept] > fmax(1e-3 * ridge, 1e-12); kept++) {
        double value = pairs.values[kept], removed = 1 - sqrt((next + ridge) / (value + ridge));
        double scale = sqrt(fmax(removed, 0) / (wide ? value : 1));
        for (size_t j = 0; j < directions.columns; j++)
            floats_row(*whitening, kept)[j] = (float)(scale * matrix_row(directions, kept)[j]);
    }
    whitening->rows = kept;
    return FSP_OK;
}

fsp_status whitening_fit(fsp_run *run, const variation *learnt_from, int held_out,
                         float_matrix *whitening)
{
    size_t most = min_size(learnt_from->vectors.rows, MOST_DIRECTIONS);
    FSP_TRY(floats_new(run, most, learnt_from->vectors.columns, whitening));
    arena mark = run->scratch;
    matrix residuals;
    FSP_TRY(find_residuals(run, learnt_from, held_out, &residuals));
    FSP_TRY(find_directions(run, residuals, whitening));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status standardizing_fit(fsp_run *run, vector_rows source, const gallery_sample *sample,
                             float_matrix *result)
{
    FSP_TRY(floats_new(run, 2, source.size, result));
    for (size_t j = 0; j < source.size; j++) {
        double sum = 0, squares = 0, count = (double)sample->count;
        for (size_t t = 0; t < sample->count; t++)
            sum += source.floats[sample->trials[t].row * source.size + j];
        for (size_t t = 0; t < sample->count; t++)
            squares += pow(source.floats[sample->trials[t].row * source.size + j] - sum / count, 2);
        /* In a column that is constant so far, only a stranger differs. */
        double deviation = squares > 0 ? sqrt(squares / count) : fmax(fabs(sum / count), 1);
        floats_row(*result, 0)[j] = (float)(sum / count);
        floats_row(*result, 1)[j] = (float)fmin(1 / deviation, 1e30);
    }
    return FSP_OK;
}
