#include "face/embed/descriptors.h"

#include "base/parallel.h"
#include "data/pixels.h"
#include "face/align/region.h"
#include "pipeline/fit/chain.h"

/* Every parameter is written out, as saved galleries hold descriptors made with these. */
#define DESCRIPTOR_PIPELINE                                                                        \
    "resize(width=48, height=48) | illumination(method=log, offset=0.01) | "                       \
    "sift(orientations=8, sigma=1.75, step=4, softness=2, threshold=0.75)"

enum { CELLS = 12, DIRECTIONS = 8, ROWS_IN_CACHE = 8 };

extern const fsp_stage resize_stage, illumination_stage, sift_stage;

/* A mirror reverses the cells of a line, and turns the angle a into pi - a. */
static void fold_in_half(const double *cells, uint8_t *descriptor)
{
    double sums[DESCRIPTOR_SIZE], largest = 0;
    for (size_t j = 0; j < DESCRIPTOR_SIZE; j++) {
        size_t k = j % DIRECTIONS, x = j / DIRECTIONS % (CELLS / 2);
        const double *line = cells + j / DIRECTIONS / (CELLS / 2) * CELLS * DIRECTIONS;
        sums[j] = line[x * DIRECTIONS + k] +
                  line[(CELLS - 1 - x) * DIRECTIONS + (DIRECTIONS * 3 / 2 - k) % DIRECTIONS];
        largest = sums[j] > largest ? sums[j] : largest;
    }
    double scale = largest > 0 ? UINT8_MAX / largest : 0;
    for (size_t j = 0; j < DESCRIPTOR_SIZE; j++)
        descriptor[j] = (uint8_t)lrint(sums[j] * scale);
}

typedef struct describing {
    const fsp_data *images;
    const size_t *rows;
    uint8_t *descriptors;
    chain stages;
} describing;

static fsp_status describe(fsp_run *run, const describing *job, const fsp_data *images,
                           size_t place)
{
    fsp_data cells;
    FSP_TRY(chain_apply(run, &job->stages, job->stages.length, images, NULL, &cells));
    for (size_t i = 0; i < cells.rows; i++)
        fold_in_half(cells.reals + i * cells.features,
                     job->descriptors + (place + i) * DESCRIPTOR_SIZE);
    return run_poll(run);
}

static fsp_status describe_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const describing *job = shared;
    fsp_data images = data_slice(job->images, begin, end - begin);
    return describe(run, job, &images, begin);
}

static fsp_status describe_copies(fsp_run *run, void *shared, size_t index, size_t end)
{
    (void)end;
    static const double shift = 1.0 / 24, tilt = 0.44;
    static const double moves[DISTORTED_COPIES][2] = {{shift}, {-shift}, {0, shift}, {0, -shift}};
    const describing *job = shared;
    fsp_data row = data_slice(job->images, job->rows[index], 1), original;
    FSP_TRY(data_as_pixels(run, &row, &original));
    raster image = {{row.width, row.height}, false, original.bytes};
    fsp_data copies = {.rows = DISTORTED_COPIES,
                       .features = row.features,
                       .width = row.width,
                       .height = row.height};
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, copies.rows * copies.features);
    copies.bytes = pixels;
    for (size_t k = 0; k < DISTORTED_COPIES; k++) {
        region area = region_within(region_of(image.size), moves[k][0], moves[k][1], 1, 1);
        area.angle = k == TILTED_COPY ? tilt : 0;
        FSP_TRY(region_cut(run, &image, area, image.size, pixels + k * copies.features));
    }
    return describe(run, job, &copies, index * DISTORTED_COPIES);
}

static fsp_status describe_all(fsp_run *run, describing job, size_t count, size_t grain,
                               range_body body)
{
    static const fsp_stage *const stages[] = {&resize_stage, &illumination_stage, &sift_stage,
                                              NULL};
    arena mark = run->scratch;
    fsp_data sample = data_slice(job.images, 0, 1); /* the stages learn nothing but its form */
    sample.weights = NULL;
    FSP_TRY(chain_create(run, stages, &run->scratch, DESCRIPTOR_PIPELINE, &job.stages));
    progress_scope outer = progress_enter(run, 0);
    FSP_TRY(chain_fit(run, &sample, &job.stages));
    FSP_TRY(progress_leave(run, outer));
    FSP_TRY(parallel_for(run, count, grain, body, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status descriptors_compute(fsp_run *run, const fsp_data *images, uint8_t *descriptors)
{
    return describe_all(run, (describing){.images = images, .descriptors = descriptors},
                        images->rows, ROWS_IN_CACHE, describe_rows);
}

fsp_status descriptors_of_copies(fsp_run *run, const fsp_data *images, const size_t *rows,
                                 size_t count, uint8_t *descriptors)
{
    describing job = {.images = images, .rows = rows, .descriptors = descriptors};
    return describe_all(run, job, count, 1, describe_copies);
}
