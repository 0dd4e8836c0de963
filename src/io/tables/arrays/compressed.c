#include "io/tables/arrays/compressed.h"

#include "base/limits.h"
#include "io/tables/sparse/sparse_builder.h"

enum { BLOCK = 256 };

static fsp_status damaged(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "the lists of the sparse matrix do not fit together; save the file again");
}

fsp_status compressed_check(fsp_run *run, const compressed_matrix *matrix, const fsp_data *data)
{
    size_t stored = matrix->values.count;
    size_t lines = matrix->lines_are_samples ? data->rows : data->features;
    FSP_TRY(data_check_sparse_size(run, data->rows, data->features, stored));
    bool fits = matrix->indices.count == stored &&
                matrix->lines.count == (matrix->coordinates ? stored : lines + 1);
    return fits ? FSP_OK : damaged(run);
}

/* What is no index becomes one past every size. */
static size_t as_index(double number)
{
    bool valid = number >= 0 && number <= LIMIT_VALUES && number == (double)(int64_t)number;
    return valid ? (size_t)number : SIZE_MAX;
}

static size_t index_at(numbers list, size_t place)
{
    double number;
    numbers_widen(list, place, 1, &number);
    return as_index(number);
}

/* Unless the matrix has coordinates, the entries lie in the given line. */
static fsp_status add_entries(fsp_run *run, const compressed_matrix *matrix, size_t line,
                              size_t begin, size_t end, sparse_builder *builder)
{
    double values[BLOCK], indices[BLOCK];
    for (size_t first = begin; first < end; first += BLOCK) {
        size_t count = min_size(BLOCK, end - first);
        numbers_widen(matrix->values, first, count, values);
        numbers_widen(matrix->indices, first, count, indices);
        for (size_t k = 0; k < count; k++) {
            size_t index = as_index(indices[k]);
            if (matrix->coordinates)
                line = index_at(matrix->lines, first + k);
            FSP_TRY(matrix->lines_are_samples ? sparse_add(run, builder, line, index, values[k])
                                              : sparse_add(run, builder, index, line, values[k]));
        }
    }
    return FSP_OK;
}

static fsp_status add_lines(fsp_run *run, const compressed_matrix *matrix, sparse_builder *builder)
{
    size_t begin = 0;
    if (index_at(matrix->lines, 0) != 0)
        return damaged(run);
    for (size_t line = 0; line + 1 < matrix->lines.count; line++) {
        size_t end = index_at(matrix->lines, line + 1);
        if (end < begin || end > matrix->values.count)
            return damaged(run);
        FSP_TRY(add_entries(run, matrix, line, begin, end, builder));
        begin = end;
    }
    return FSP_OK;
}

fsp_status compressed_take(fsp_run *run, const compressed_matrix *matrix, fsp_data *data)
{
    FSP_TRY(compressed_check(run, matrix, data));
    size_t stored = matrix->values.count;
    bool floats = matrix->values.type == MAT_T_SINGLE;
    sparse_builder *builder;
    FSP_TRY(sparse_begin(run, data, floats ? VALUES_FLOATS : VALUES_REALS, stored, &builder));
    FSP_TRY(matrix->coordinates ? add_entries(run, matrix, 0, 0, stored, builder)
                                : add_lines(run, matrix, builder));
    return sparse_finish(run, builder, !floats);
}
