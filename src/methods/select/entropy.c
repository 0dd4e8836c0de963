/* For a table of n rows whose cells hold m each, n H = n log n - sum of m log m. */
#include "methods/select/entropy.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { ROWS_A_TASK = 64 };

static term_table table_of(const int64_t *values)
{
    term_table table = {.values = values};
    for (size_t plane = 0; plane < sizeof(uint32_t); plane++)
        for (size_t m = 0; m < SMALL_COUNTS; m++)
            table.planes[plane][m] = (uint8_t)(values[m] >> 8 * plane);
    return table;
}

fsp_status count_terms_make(fsp_run *run, size_t rows, count_terms *terms)
{
    int64_t *wholes, *steps;
    TRY_SCRATCH_ZEROS(run, wholes, max_size(rows, BYTE_COUNTS) + 1);
    TRY_SCRATCH(run, steps, BYTE_COUNTS);
    for (size_t m = 1; m <= rows; m++)
        wholes[m] = llrint((double)m * log((double)m) * (1 << TERM_FRACTION_BITS));
    for (size_t m = 0; m < BYTE_COUNTS; m++)
        steps[m] = wholes[m + 1] - wholes[m];
    *terms = (count_terms){table_of(wholes), table_of(steps)};
    return FSP_OK;
}

static uint8_t *codes_at(const code_blocks *blocks, size_t block, size_t row)
{
    return blocks->codes + (block * blocks->source->rows + row) * blocks->width;
}

static fsp_status sort_by_class(fsp_run *run, code_blocks *blocks)
{
    const fsp_data *data = blocks->source;
    size_t *next, present;
    FSP_TRY(data_class_sizes(run, data, &next, &present));
    for (size_t label = 1; label < data->classes; label++)
        next[label] += next[label - 1];
    for (size_t row = data->rows; row-- > 0;) {
        size_t sorted = --next[data->labels[row]];
        blocks->source_rows[sorted] = (uint32_t)row;
        blocks->labels[sorted] = data->labels[row];
    }
    return FSP_OK;
}

fsp_status code_blocks_make(fsp_run *run, const fsp_data *codes, code_blocks *blocks)
{
    blocks->source = codes;
    blocks->width = data_is_sparse(codes) ? MOST_BLOCK_COLUMNS : kernels()->contingency->columns;
    blocks->count = (codes->features + blocks->width - 1) / blocks->width;
    FSP_TRY(count_terms_make(run, codes->rows, &blocks->terms));
    TRY_SCRATCH(run, blocks->labels, codes->rows);
    TRY_SCRATCH(run, blocks->source_rows, codes->rows);
    FSP_TRY(sort_by_class(run, blocks));
    if (data_is_sparse(codes))
        return sparse_codes_make(run, codes, blocks->source_rows, blocks->labels,
                                 blocks->terms.whole.values, &blocks->sparse);
    TRY_SCRATCH(run, blocks->codes, blocks->count * codes->rows * blocks->width);
    TRY_SCRATCH(run, blocks->levels, blocks->count);
    return FSP_OK;
}

typedef struct filling {
    code_blocks *blocks;
    const int32_t *features;
} filling;

static void copy_codes(const filling *work, size_t block, size_t row)
{
    const code_blocks *blocks = work->blocks;
    const fsp_data *data = blocks->source;
    const uint8_t *source = data->bytes + blocks->source_rows[row] * data->features;
    uint8_t *restrict target = codes_at(blocks, block, row);
    size_t first = block * blocks->width, count = min_size(blocks->width, data->features - first);
    if (count < blocks->width)
        memset(target, 0, blocks->width);
    if (!work->features) {
        memcpy(target, source + first, count);
        return;
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < count; j++)
        target[j] = source[work->features[first + j]];
}

static fsp_status fill_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const filling *work = shared;
    for (size_t row = begin; row < end; row++)
        for (size_t block = 0; block < work->blocks->count; block++)
            copy_codes(work, block, row);
    return run_poll(run);
}

size_t levels_among(const uint8_t *codes, size_t count)
{
    uint8_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = codes[i] > highest ? codes[i] : highest;
    return (size_t)highest + 1;
}

static fsp_status find_levels(fsp_run *run, void *shared, size_t begin, size_t end)
{
    code_blocks *blocks = shared;
    for (size_t block = begin; block < end; block++)
        blocks->levels[block] =
            levels_among(codes_at(blocks, block, 0), blocks->source->rows * blocks->width);
    return run_poll(run);
}

fsp_status code_blocks_fill(fsp_run *run, code_blocks *blocks, const int32_t *features)
{
    const fsp_data *data = blocks->source;
    if (data_is_sparse(data))
        return features ? sparse_codes_place(run, features, &blocks->sparse) : FSP_OK;
    size_t grain = max_size(ROWS_A_TASK, grain_for(data->features));
    FSP_TRY(parallel_for(run, data->rows, grain, fill_rows, &(filling){blocks, features}));
    return parallel_for(run, blocks->count, grain_for(data->rows), find_levels, blocks);
}

/* A stable counting sort, which leaves the rows of each code in the order of their classes. */
static void sort_by_code(const code_blocks *blocks, size_t place, size_t levels, uint32_t *starts,
                         uint32_t *rows)
{
    static const uint8_t constant = 0;
    size_t step = place == NO_PLACE ? 0 : blocks->width, count = blocks->source->rows;
    const uint8_t *codes =
        step ? codes_at(blocks, place / blocks->width, 0) + place % blocks->width : &constant;
    for (size_t row = 0; row < count; row++)
        starts[codes[row * step]]++;
    for (size_t code = 0; code < levels; code++)
        starts[code + 1] += starts[code];
    for (size_t row = count; row-- > 0;)
        rows[--starts[codes[row * step]]] = (uint32_t)row;
}

static row_groups split_by_class(row_groups groups, const int32_t *labels, uint32_t *starts)
{
    size_t count = 0;
    for (size_t g = 0; g < groups.count; g++)
        for (uint32_t i = groups.starts[g]; i < groups.starts[g + 1]; i++) {
            starts[count] = i;
            count += i == groups.starts[g] || labels[groups.rows[i]] != labels[groups.rows[i - 1]];
        }
    starts[count] = groups.starts[groups.count];
    return (row_groups){groups.rows, starts, count};
}

fsp_status partition_by(fsp_run *run, const code_blocks *blocks, size_t place, partition *parts)
{
    const fsp_data *data = blocks->source;
    if (data_is_sparse(data))
        return sparse_pick_make(run, &blocks->sparse, place, &parts->sparse);
    size_t levels = place == NO_PLACE ? 1 : blocks->levels[place / blocks->width];
    uint32_t *rows, *code_starts, *class_starts;
    TRY_SCRATCH(run, rows, data->rows);
    TRY_SCRATCH_ZEROS(run, code_starts, levels + 1);
    TRY_SCRATCH(run, class_starts, min_size(data->rows, levels * data->classes) + 1);
    sort_by_code(blocks, place, levels, code_starts, rows);
    parts->alone = (row_groups){rows, code_starts, levels};
    parts->with_class = split_by_class(parts->alone, blocks->labels, class_starts);
    return FSP_OK;
}

int64_t entropy_with_class(const code_blocks *blocks, const partition *parts)
{
    const int64_t *terms = blocks->terms.whole.values;
    int64_t entropy = terms[blocks->source->rows];
    if (data_is_sparse(blocks->source))
        return entropy - parts->sparse.with_class.sum;
    row_groups groups = parts->with_class;
    for (size_t g = 0; g < groups.count; g++)
        entropy -= terms[groups.starts[g + 1] - groups.starts[g]];
    return entropy;
}

fsp_status entropy_counters(fsp_run *run, const code_blocks *blocks, uint32_t **counters)
{
    *counters = NULL;
    if (data_is_sparse(blocks->source))
        TRY_SCRATCH_ZEROS(run, *counters, (blocks->source->classes + 1) * blocks->sparse.levels);
    return FSP_OK;
}

void entropies_in_block(const code_blocks *blocks, size_t block, const partition *parts,
                        bool with_class, uint32_t *counters, int64_t entropies[MOST_BLOCK_COLUMNS])
{
    int64_t sums[MOST_BLOCK_COLUMNS] = {0};
    size_t first = block * blocks->width;
    if (data_is_sparse(blocks->source))
        sparse_cell_sums(&blocks->sparse, &parts->sparse, with_class, first,
                         min_size(blocks->width, blocks->source->features - first), counters, sums);
    else
        kernels()->contingency->add_cells(
            codes_at(blocks, block, 0), codes_at(blocks, min_size(block + 1, blocks->count - 1), 0),
            blocks->levels[block], with_class ? parts->with_class : parts->alone, &blocks->terms,
            sums);
    int64_t whole = blocks->terms.whole.values[blocks->source->rows];
    for (size_t j = 0; j < blocks->width; j++)
        entropies[j] = whole - sums[j];
}
