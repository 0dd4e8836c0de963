#include "data/sparsity.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SIDE = 64,
    SAMPLED_ROWS = 15,
    SPARSITY = 10, /* at most one sampled value in so many is unusual */
    CHUNK = 4,     /* values that are compared at once */
};

/* Boyer and Moore's majority vote, in each column of a few rows. */
static fsp_status find_usual(fsp_run *run, const fsp_data *data, double largest, double *buffer,
                             double *usual, bool *sparse)
{
    double *lead;
    TRY_SCRATCH_ZEROS(run, lead, data->features);
    for (size_t sample = 0; sample < SAMPLED_ROWS; sample++) {
        const double *row = data_row(data, sample * data->rows / SAMPLED_ROWS, buffer);
        for (size_t j = 0; j < data->features; j++) {
            usual[j] = lead[j] > 0 || fabs(row[j]) > largest ? usual[j] : row[j];
            lead[j] += row[j] == usual[j] ? 1 : -1;
        }
    }
    size_t unusual = 0;
    for (size_t sample = 0; sample < SAMPLED_ROWS; sample++) {
        const double *row = data_row(data, sample * data->rows / SAMPLED_ROWS, buffer);
        for (size_t j = 0; j < data->features; j++)
            unusual += row[j] != usual[j];
    }
    *sparse = unusual * SPARSITY <= SAMPLED_ROWS * data->features;
    return FSP_OK;
}

/* Returns the number of entries. */
static size_t pack_row(const double *row, const double *usual, size_t width, sparse_entry *entries)
{
    size_t count = 0;
    for (size_t first = 0; first < width; first += CHUNK) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other bits only cost time */
        if (first + CHUNK <= width && memcmp(row + first, usual + first, CHUNK * sizeof *row) == 0)
            continue;
        for (size_t j = first; j < min_size(first + CHUNK, width); j++) {
            entries[count] = (sparse_entry){j, row[j] - usual[j]};
            count += row[j] != usual[j];
        }
    }
    return count;
}

fsp_status sparse_matrix_of(fsp_run *run, const fsp_data *data, double largest,
                            sparse_matrix *result)
{
    *result = (sparse_matrix){0};
    if (min_size(data->rows, data->features) < LEAST_SIDE)
        return FSP_OK;
    arena mark = run->scratch;
    sparse_matrix found = {0};
    double *buffer;
    bool sparse;
    TRY_SCRATCH(run, buffer, data->features);
    TRY_SCRATCH_ZEROS(run, found.usual, data->features);
    FSP_TRY(find_usual(run, data, largest, buffer, found.usual, &sparse));
    if (sparse) {
        size_t most = 2 * data->rows * data->features / SPARSITY,
               count = 0; /* the sample may err */
        TRY_SCRATCH_ZEROS(run, found.starts, data->rows + 1);
        TRY_SCRATCH(run, found.entries, most + data->features);
        while (found.rows < data->rows && count <= most) {
            count += pack_row(data_row(data, found.rows, buffer), found.usual, data->features,
                              found.entries + count);
            found.starts[++found.rows] = count;
        }
    }
    if (found.rows == data->rows)
        *result = found;
    else
        arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
