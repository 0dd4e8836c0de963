#include "linalg/blas.h"

#include "base/parallel.h"

enum { LEAST_MULTIPLICATIONS = 1 << 19, LINE_MULTIPLE = 8, AMPLE_LINES = 512 };

typedef struct strips {
    strip_body body;
    const void *shared;
} strips;

static fsp_status run_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const strips *all = shared;
    all->body(all->shared, begin, end - begin);
    return FSP_OK;
}

void blas_in_strips(fsp_run *run, size_t lines, size_t multiplications, size_t strips_per_thread,
                    strip_body body, const void *shared)
{
    size_t count = (size_t)run->threads * strips_per_thread;
    count *= max_size(lines / (count * AMPLE_LINES), 1); /* lets a delayed thread do less */
    count = min_size(count, lines * multiplications / LEAST_MULTIPLICATIONS);
    if (run->threads == 1 || count <= 1) {
        body(shared, 0, lines);
        return;
    }
    size_t grain = ((lines - 1) / count / LINE_MULTIPLE + 1) * LINE_MULTIPLE;
    fsp_status never_fails = parallel_for(run, lines, grain, run_strip, &(strips){body, shared});
    (void)never_fails;
}
