#include "methods/classify/trees/codes.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>

enum { WIDEST_COARSE_ROW = 512 };

typedef struct coding {
    const fsp_data *data;
    const feature_ranks *ranked;
    feature_codes coded;
    atomic_bool too_many;
} coding;

/* Returns the number of levels; if there are too many, the codes mean nothing. */
static size_t code_column(const uint32_t *order, const uint32_t *ranks, size_t rows,
                          uint8_t *column)
{
    size_t level = 0;
    for (size_t i = 1; i < rows; i++) {
        level += ranks[order[i]] != ranks[order[i - 1]];
        column[(size_t)order[i] * GINI_BLOCK] = (uint8_t)(level * GINI_STEP);
    }
    return level + 1;
}

static fsp_status code_blocks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    coding *job = shared;
    size_t rows = job->data->rows;
    for (size_t block = begin; block < end && !job->too_many; block++) {
        size_t first = block * GINI_BLOCK, levels = 1;
        uint8_t *codes = memset(job->coded.codes + first * rows, 0, rows * GINI_BLOCK);
        for (size_t j = first; j < min_size(first + GINI_BLOCK, job->data->features); j++)
            levels = max_size(levels, code_column(job->ranked->order + j * rows,
                                                  job->ranked->ranks + j * rows, rows, codes++));
        job->coded.levels[block] = (uint8_t)levels;
        if (levels > GINI_LEVELS)
            job->too_many = true;
    }
    return run_poll(run);
}

fsp_status code_features(fsp_run *run, const fsp_data *data, const feature_ranks *ranked,
                         feature_codes *coded)
{
    *coded = (feature_codes){0};
    if (data->features < GINI_BLOCK / 2 || data_is_sparse(data))
        return FSP_OK;
    size_t blocks = (data->features - 1) / GINI_BLOCK + 1;
    coding job = {.data = data, .ranked = ranked};
    arena mark = run->scratch;
    TRY_SCRATCH(run, job.coded.codes, blocks * GINI_BLOCK * data->rows);
    TRY_SCRATCH(run, job.coded.levels, blocks);
    FSP_TRY(parallel_for(run, blocks, grain_for(GINI_BLOCK * data->rows), code_blocks, &job));
    if (job.too_many)
        arena_rewind(&run->scratch, mark);
    else
        *coded = job.coded;
    return FSP_OK;
}

void sort_by_code(const uint8_t *column, const gini_row *rows, size_t count, uint32_t *sorted)
{
    uint32_t places[GINI_LEVELS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[column[(size_t)rows[i].row * GINI_BLOCK] / GINI_STEP + 1]++;
    for (size_t level = 1; level < GINI_LEVELS; level++)
        places[level] += places[level - 1];
    for (size_t i = 0; i < count; i++)
        sorted[places[column[(size_t)rows[i].row * GINI_BLOCK] / GINI_STEP]++] = rows[i].row;
}

typedef struct coarse_coding {
    const feature_ranks *ranked;
    uint8_t *codes;
} coarse_coding;

static fsp_status code_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const coarse_coding *job = shared;
    size_t rows = job->ranked->data->rows, features = job->ranked->data->features;
    uint64_t scale = coarse_scale(rows);
    for (size_t j = 0; j < features; j++)
        for (size_t row = begin; row < end; row++)
            job->codes[row * features + j] = coarse_code(job->ranked->ranks[j * rows + row], scale);
    return run_poll(run);
}

fsp_status code_coarsely(fsp_run *run, const feature_ranks *ranked, uint8_t **codes)
{
    const fsp_data *data = ranked->data;
    *codes = NULL;
    if (data->features > WIDEST_COARSE_ROW || data_is_sparse(data))
        return FSP_OK;
    TRY_SCRATCH(run, *codes, data->rows * data->features);
    return parallel_for(run, data->rows, grain_for(data->features), code_rows,
                        &(coarse_coding){ranked, *codes});
}
