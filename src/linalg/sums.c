#include "linalg/sums.h"

#include "base/parallel.h"
#include "kernels/vector.h"

#include <string.h>

enum { MOST_PARTS = 16, MOST_VALUES = 1 << 21 };

typedef struct summing {
    term_adder add;
    const void *shared;
    size_t block, part_size;
    matrix sums[MOST_PARTS];
} summing;

static fsp_status sum_part(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const summing *job = shared;
    matrix sum = job->sums[begin / job->part_size];
    for (size_t i = 0; i < sum.rows; i++)
        memset(matrix_row(sum, i), 0, sum.columns * sizeof *sum.values);
    arena mark = run->scratch;
    for (size_t first = begin; first < end; first += job->block) {
        FSP_TRY(job->add(run, job->shared, first, min_size(first + job->block, end), sum));
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

/* One or an even number, and few enough that their sums cost little time and memory. */
static size_t count_parts(size_t count, size_t block, matrix result)
{
    size_t parts = count / max_size(block, 2 * min_size(result.rows, result.columns));
    parts = min_size(parts, MOST_VALUES / max_size(1, result.rows * result.columns));
    return max_size(1, min_size(parts, MOST_PARTS) / 2 * 2);
}

fsp_status matrix_sum(fsp_run *run, size_t count, size_t block, term_adder add, const void *shared,
                      matrix result)
{
    size_t parts = count_parts(count, block, result);
    summing job = {add, shared, block, (count + parts - 1) / parts, {result}};
    arena mark = run->scratch;
    for (size_t part = 1; part < parts; part++)
        FSP_TRY(matrix_new(run, result.rows, result.columns, &job.sums[part]));
    FSP_TRY(parallel_for(run, count, job.part_size, sum_part, &job));
    for (size_t part = 1; part * job.part_size < count; part++)
        for (size_t i = 0; i < result.rows; i++)
            add_multiple(1, matrix_row(job.sums[part], i), result.columns, matrix_row(result, i));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
