#include "methods/image/copies.h"

#include "base/parallel.h"

typedef struct copying {
    const fsp_data *train;
    const rearrangement *copies;
    double *reals;
    uint8_t *bytes;
} copying;

static size_t moved_from(size_t position, ptrdiff_t move, size_t size)
{
    ptrdiff_t source = (ptrdiff_t)position - move;
    return source < 0 ? 0 : min_size((size_t)source, size - 1);
}

static void copy_image(const copying *job, size_t row, rearrangement how)
{
    const fsp_data *train = job->train;
    size_t width = train->width, image = row % train->rows * train->features;
    size_t to = row * train->features;
    for (size_t y = 0; y < train->height; y++) {
        size_t line = image + moved_from(y, how.down, train->height) * width;
        for (size_t x = 0; x < width; x++, to++) {
            size_t from = line + moved_from(how.mirrored ? width - 1 - x : x, how.right, width);
            if (train->reals)
                job->reals[to] = train->reals[from];
            else
                job->bytes[to] = train->bytes[from];
        }
    }
}

static fsp_status copy_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying *job = shared;
    for (size_t row = begin; row < end; row++) {
        size_t block = row / job->train->rows;
        copy_image(job, row, block ? job->copies[block - 1] : (rearrangement){0});
    }
    return FSP_OK;
}

fsp_status add_rearranged(fsp_run *run, const fsp_data *train, const rearrangement *copies,
                          fsp_data *output)
{
    copying job = {.train = train, .copies = copies};
    FSP_TRY(train->reals ? data_add_reals(run, output, &job.reals)
                         : data_add_bytes(run, output, &job.bytes));
    return parallel_for(run, output->rows, grain_for(train->features), copy_rows, &job);
}
