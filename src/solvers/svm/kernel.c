#include "solvers/svm/kernel.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "data/moments.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { TILE = 256 };

void svm_point(const fsp_data *data, size_t row, const double *mean, double unit, double *point)
{
    const double *values = data_row(data, row, point);
    double factor = 1 / unit;
#pragma omp simd
    for (size_t j = 0; j < data->features; j++)
        point[j] = (values[j] - mean[j]) * factor;
}

/* Leaves each centred row's largest magnitude where its norm will be. */
static fsp_status measure_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const svm_points *points = shared;
    double *buffer;
    TRY_SCRATCH(run, buffer, points->data->features);
    for (size_t i = begin; i < end; i++) {
        const double *row = data_row(points->data, i, buffer);
        double largest = 0;
#pragma omp simd reduction(max : largest)
        for (size_t j = 0; j < points->data->features; j++) {
            double size = fabs(row[j] - points->mean[j]);
            largest = largest > size ? largest : size;
        }
        points->norms[i] = largest;
    }
    return FSP_OK;
}

static fsp_status fill_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const svm_points *points = shared;
    for (size_t i = begin; i < end; i++) {
        double *row = matrix_row(points->rows, i);
        svm_point(points->data, i, points->mean, points->unit, row);
        points->norms[i] = kernels()->vector->dot(row, row, points->rows.columns);
    }
    return FSP_OK;
}

static fsp_status keep_sparse(fsp_run *run, svm_points *points)
{
    const fsp_data *data = points->data;
    points->rows = matrix_of(NULL, data->rows, data->features);
    FSP_TRY(memory_claim(run, (double)data_stored(data) * sizeof(double), SMALLER_DATA_REMEDY));
    FSP_TRY(column_means(run, data, &points->mean));
    TRY_SCRATCH(run, points->norms, data->rows);
    return sparse_points_of(run, data, points->mean, &points->sparse, &points->unit, points->norms);
}

fsp_status svm_points_of(fsp_run *run, const fsp_data *data, svm_points *points)
{
    *points = (svm_points){.data = data};
    if (svm_points_are_sparse(points))
        return keep_sparse(run, points);
    size_t grain = grain_for(data->features);
    bool keeps_products = data->rows <= 4 * data->features;
    size_t per_row = data->features + (keeps_products ? data->rows : 0);
    FSP_TRY(
        memory_claim(run, (double)(data->rows * per_row) * sizeof(double), SMALLER_DATA_REMEDY));
    FSP_TRY(column_means(run, data, &points->mean));
    TRY_SCRATCH(run, points->norms, data->rows);
    FSP_TRY(parallel_for(run, data->rows, grain, measure_rows, points));
    for (size_t i = 0; i < data->rows; i++)
        points->unit = fmax(points->unit, points->norms[i]);
    points->unit = isnormal(points->unit) ? points->unit : 1;
    if (keeps_products)
        FSP_TRY(matrix_new(run, data->rows, data->rows, &points->products));
    points->before_rows = run->scratch;
    FSP_TRY(matrix_new(run, data->rows, data->features, &points->rows));
    FSP_TRY(parallel_for(run, data->rows, grain, fill_rows, points));
    if (keeps_products)
        matrix_gram(run, points->rows, 0, points->products);
    return run_poll(run);
}

void svm_points_drop_rows(fsp_run *run, svm_points *points)
{
    if (!points->products.values)
        return;
    arena_rewind(&run->scratch, points->before_rows);
    points->rows.values = NULL;
}

/* The variance of all values is that within the columns plus that of their means. */
double svm_usual_gamma(const svm_points *points)
{
    size_t features = points->rows.columns;
    double centre = 0, spread = 0;
    for (size_t j = 0; j < features; j++)
        centre += points->mean[j] / (double)features;
    for (size_t j = 0; j < features; j++) {
        double offset = (points->mean[j] - centre) / points->unit;
        spread += offset * offset;
    }
    for (size_t i = 0; i < points->rows.rows; i++)
        spread += points->norms[i] / (double)points->rows.rows;
    return spread > 0 ? 1 / spread : 1;
}

typedef struct copying {
    const svm_points *points;
    row_list list;
    matrix copies;
} copying;

static fsp_status copy_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying *job = shared;
    const svm_points *points = job->points;
    for (size_t i = begin; i < end; i++) {
        size_t row = job->list.rows[i];
        double *copy = matrix_row(job->copies, i);
        if (points->rows.values)
            memcpy(copy, matrix_row(points->rows, row), points->rows.columns * sizeof *copy);
        else
            svm_point(points->data, row, points->mean, points->unit, copy);
    }
    return FSP_OK;
}

fsp_status svm_copy_points(fsp_run *run, const svm_points *points, row_list list, matrix copies)
{
    copying job = {points, list, copies};
    return parallel_for(run, list.count, grain_for(copies.columns), copy_rows, &job);
}

static fsp_status gather(fsp_run *run, const svm_points *points, row_list list, matrix *some)
{
    FSP_TRY(matrix_new(run, list.count, points->rows.columns, some));
    return svm_copy_points(run, points, list, *some);
}

static void combine_sparse(const sparse_points *points, row_list list, matrix factors, matrix sums)
{
    for (size_t k = 0; k < sums.rows; k++) {
        point_sum sum = {.excess = memset(matrix_row(sums, k), 0, sums.columns * sizeof(double))};
        for (size_t i = 0; i < list.count; i++)
            if (matrix_row(factors, i)[k] != 0)
                point_sum_add(points, list.rows[i], matrix_row(factors, i)[k], &sum);
        add_multiple(-sum.factors, points->mean, sums.columns, sum.excess);
    }
}

fsp_status svm_combine_points(fsp_run *run, const svm_points *points, row_list list, matrix factors,
                              matrix sums)
{
    if (svm_points_are_sparse(points)) {
        combine_sparse(&points->sparse, list, factors, sums);
        return FSP_OK;
    }
    arena mark = run->scratch;
    for (size_t first = 0; first < list.count; first += TILE) {
        matrix some;
        row_list part = {list.rows + first, min_size(TILE, list.count - first)};
        FSP_TRY(gather(run, points, part, &some));
        matrix_multiply(run, 1, transposed(matrix_rows(factors, first, part.count)), some,
                        first > 0, sums);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* With one side by columns, only values that share a column meet. */
static fsp_status multiply_sparse(fsp_run *run, const sparse_points *points, row_list down,
                                  row_list across, matrix block)
{
    const fsp_data *e = &points->excess;
    fsp_data taken, turned;
    if (down.count == 0 || across.count == 0)
        return FSP_OK;
    FSP_TRY(data_take_rows(run, e, across.rows, across.count, &taken));
    FSP_TRY(data_by_columns(run, &taken, &turned));
    for (size_t i = 0; i < down.count; i++) {
        size_t row = down.rows[i];
        double *products = matrix_row(block, i);
        for (size_t j = 0; j < across.count; j++)
            products[j] = -points->along[row] - points->along[across.rows[j]];
        for (int64_t k = e->row_starts[row]; k < e->row_starts[row + 1]; k++) {
            const int64_t *range = turned.row_starts + e->columns[k];
            for (int64_t other = range[0]; other < range[1]; other++)
                products[turned.columns[other]] += e->reals[k] * turned.reals[other];
        }
    }
    return FSP_OK;
}

static fsp_status multiply_points(fsp_run *run, const svm_points *points, row_list down,
                                  row_list across, matrix block)
{
    if (svm_points_are_sparse(points))
        return multiply_sparse(run, &points->sparse, down, across, block);
    if (points->products.values) {
        for (size_t i = 0; i < down.count; i++) {
            const double *known = matrix_row(points->products, down.rows[i]);
            for (size_t j = 0; j < across.count; j++)
                matrix_row(block, i)[j] = known[across.rows[j]];
        }
        return FSP_OK;
    }
    matrix left, right;
    FSP_TRY(gather(run, points, down, &left));
    if (down.rows == across.rows && down.count == across.count) {
        matrix_gram(run, left, 0, block);
        return FSP_OK;
    }
    FSP_TRY(gather(run, points, across, &right));
    matrix_multiply(run, 1, left, transposed(right), 0, block);
    return FSP_OK;
}

fsp_status svm_kernel_block(fsp_run *run, svm_kernel kernel, row_list down, row_list across,
                            matrix block)
{
    arena mark = run->scratch;
    FSP_TRY(multiply_points(run, kernel.points, down, across, block));
    if (kernel.gamma > 0) {
        double *norms;
        TRY_SCRATCH(run, norms, across.count);
        for (size_t j = 0; j < across.count; j++)
            norms[j] = kernel.points->norms[across.rows[j]];
        for (size_t i = 0; i < down.count; i++)
            kernels()->vector->gaussian(matrix_row(block, i), across.count, kernel.gamma,
                                        kernel.points->norms[down.rows[i]], norms);
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct subtraction {
    svm_kernel kernel;
    row_list sources, targets;
    const double *factors;
    double *direction, *values;
} subtraction;

static fsp_status subtract_blocks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const subtraction *job = shared;
    row_list across = {job->targets.rows + begin, end - begin};
    matrix block;
    FSP_TRY(matrix_new(run, min_size(TILE, job->sources.count), across.count, &block));
    for (size_t first = 0; first < job->sources.count; first += TILE) {
        row_list down = {job->sources.rows + first, min_size(TILE, job->sources.count - first)};
        FSP_TRY(
            svm_kernel_block(run, job->kernel, down, across, matrix_rows(block, 0, down.count)));
        for (size_t i = 0; i < down.count; i++)
            add_multiple(-job->factors[first + i], matrix_row(block, i), across.count,
                         job->values + begin);
    }
    return run_poll(run);
}

static fsp_status subtract_projections(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const subtraction *job = shared;
    const vector_kernels *vector = kernels()->vector;
    matrix all = job->kernel.points->rows;
    for (size_t i = begin; i < end; i++)
        job->values[i] -=
            vector->dot(matrix_row(all, job->targets.rows[i]), job->direction, all.columns);
    return FSP_OK;
}

static fsp_status subtract_sparse(fsp_run *run, const subtraction *job)
{
    const sparse_points *points = &job->kernel.points->sparse;
    point_sum direction;
    FSP_TRY(point_sum_new(run, points, &direction));
    for (size_t i = 0; i < job->sources.count; i++)
        point_sum_add(points, job->sources.rows[i], job->factors[i], &direction);
    for (size_t i = 0; i < job->targets.count; i++)
        job->values[i] -= point_sum_dot(points, &direction, job->targets.rows[i]);
    return FSP_OK;
}

fsp_status svm_kernel_subtract(fsp_run *run, svm_kernel kernel, row_list sources,
                               const double *factors, row_list targets, double *values)
{
    subtraction job = {kernel, sources, targets, factors, NULL, values};
    if (svm_points_are_sparse(kernel.points))
        return subtract_sparse(run, &job);
    if (kernel.gamma > 0 || kernel.points->products.values)
        return parallel_for(run, targets.count, TILE, subtract_blocks, &job);
    size_t features = kernel.points->rows.columns;
    TRY_SCRATCH_ZEROS(run, job.direction, features);
    for (size_t i = 0; i < sources.count; i++)
        add_multiple(factors[i], matrix_row(kernel.points->rows, sources.rows[i]), features,
                     job.direction);
    return parallel_for(run, targets.count, grain_for(features), subtract_projections, &job);
}
