/* For a table of n rows whose cells hold m each, n H = n log n - sum of m log m. */
#include "methods/select/entropy.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <string.h>

enum { ROWS_AT_ONCE = 4, ROWS_A_TASK = 64 };

static uint8_t *codes_at(const code_blocks *blocks, size_t block, size_t row)
{
    return blocks->codes + (block * blocks->source->rows + row) * BLOCK_COLUMNS;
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
    blocks->count = (codes->features + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
    int64_t *room;
    TRY_SCRATCH(run, room, count_terms_room(codes->rows));
    blocks->terms = count_terms_make(codes->rows, room);
    TRY_SCRATCH(run, blocks->codes, blocks->count * codes->rows * BLOCK_COLUMNS);
    TRY_SCRATCH(run, blocks->levels, blocks->count);
    TRY_SCRATCH(run, blocks->labels, codes->rows);
    TRY_SCRATCH(run, blocks->source_rows, codes->rows);
    return sort_by_class(run, blocks);
}

typedef struct filling {
    code_blocks *blocks;
    const int32_t *features;
} filling;

static void copy_codes(const uint8_t *row, const int32_t *features, size_t first, size_t width,
                       uint8_t *restrict target)
{
    if (!features && width == BLOCK_COLUMNS) {
        memcpy(target, row + first, BLOCK_COLUMNS);
        return;
    }
    memset(target, 0, BLOCK_COLUMNS);
#pragma GCC unroll 8
    for (size_t j = 0; j < width; j++)
        target[j] = row[features ? (size_t)features[first + j] : first + j];
}

/* A few rows at a time: they stay in cache, and they fill whole lines of each block. */
static fsp_status fill_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const filling *work = shared;
    const code_blocks *blocks = work->blocks;
    const fsp_data *data = blocks->source;
    for (size_t top = begin; top < end; top += ROWS_AT_ONCE)
        for (size_t block = 0, first = 0; block < blocks->count; block++, first += BLOCK_COLUMNS)
            for (size_t row = top; row < min_size(top + ROWS_AT_ONCE, end); row++)
                copy_codes(data->bytes + blocks->source_rows[row] * data->features, work->features,
                           first, min_size(BLOCK_COLUMNS, data->features - first),
                           codes_at(blocks, block, row));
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
            levels_among(codes_at(blocks, block, 0), blocks->source->rows * BLOCK_COLUMNS);
    return run_poll(run);
}

fsp_status code_blocks_fill(fsp_run *run, code_blocks *blocks, const int32_t *features)
{
    const fsp_data *data = blocks->source;
    size_t grain = max_size(ROWS_A_TASK, grain_for(data->features));
    FSP_TRY(parallel_for(run, data->rows, grain, fill_rows, &(filling){blocks, features}));
    return parallel_for(run, blocks->count, grain_for(data->rows), find_levels, blocks);
}

/* A stable counting sort, which leaves the rows of each code in the order of their classes. */
static void sort_by_code(const code_blocks *blocks, size_t place, size_t levels, uint32_t *starts,
                         uint32_t *rows)
{
    static const uint8_t constant = 0;
    size_t step = place == NO_PLACE ? 0 : BLOCK_COLUMNS, count = blocks->source->rows;
    const uint8_t *codes =
        step ? codes_at(blocks, place / BLOCK_COLUMNS, 0) + place % BLOCK_COLUMNS : &constant;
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
    size_t levels = place == NO_PLACE ? 1 : blocks->levels[place / BLOCK_COLUMNS];
    uint32_t *rows, *code_starts, *class_starts;
    TRY_SCRATCH(run, rows, data->rows);
    TRY_SCRATCH_ZEROS(run, code_starts, levels + 1);
    TRY_SCRATCH(run, class_starts, min_size(data->rows, levels * data->classes) + 1);
    sort_by_code(blocks, place, levels, code_starts, rows);
    parts->alone = (row_groups){rows, code_starts, levels};
    parts->with_class = split_by_class(parts->alone, blocks->labels, class_starts);
    return FSP_OK;
}

int64_t entropy_of_groups(const code_blocks *blocks, row_groups groups)
{
    const int64_t *terms = blocks->terms.whole.values;
    int64_t entropy = terms[blocks->source->rows];
    for (size_t g = 0; g < groups.count; g++)
        entropy -= terms[groups.starts[g + 1] - groups.starts[g]];
    return entropy;
}

void entropies_in_block(const code_blocks *blocks, size_t block, row_groups groups,
                        int64_t entropies[BLOCK_COLUMNS])
{
    int64_t sums[BLOCK_COLUMNS] = {0};
    kernels()->counting->add_cells(codes_at(blocks, block, 0), blocks->levels[block], groups,
                                   &blocks->terms, sums);
    for (size_t j = 0; j < BLOCK_COLUMNS; j++)
        entropies[j] = blocks->terms.whole.values[blocks->source->rows] - sums[j];
}
