/* A dense descriptor in the spirit of SIFT (Lowe, 2004) and DAISY (Tola, Lepetit and Fua, 2010).
 * Each direction u has a channel max(0, u . g - threshold |g|), where g is the gradient by central
 * differences. A cell is the channels' Gaussian average h around a point of a grid, and its
 * features are sqrt(h / (s + softness S)), where s is the sum of h, and S the mean of s over the
 * image's cells. They are ordered by line, cell and direction.
 *
 * The defaults give 1,152 features for 48 x 48 pixels. For badly aligned faces, raise `sigma`
 * and the `pixels` of `shift` to 3. For well-aligned ones under harsh light, try
 * `sift(sigma=1.4, step=3)`. */
#include "methods/blocks.h"
#include "methods/image/pooling.h"

enum { MOST_ORIENTATIONS = 32 };

typedef struct sift_params {
    size_t orientations, step;
    double sigma, softness, threshold;
} sift_params;

static const param entries[] = {
    {PARAM(sift_params, orientations, PARAM_COUNT), .default_text = "8", .min = 2,
     .max = MOST_ORIENTATIONS, .help = "Directions of the gradient, around the full circle"},
    {PARAM(sift_params, sigma, PARAM_REAL), .default_text = "1.75", .min = 0.25, .max = 1000,
     .help = "Standard deviation of a cell's Gaussian window, in pixels"},
    {PARAM(sift_params, step, PARAM_COUNT), .default_text = "4", .min = 1, .max = 1000,
     .help = "Pixels from one cell to the next"},
    {PARAM(sift_params, softness, PARAM_REAL), .default_text = "2", .max = 1000,
     .help = "0 gives all cells the same weight; more favours those of high contrast"},
    {PARAM(sift_params, threshold, PARAM_REAL), .default_text = "0.75", .max = 0.99,
     .help = "Cosine of the widest angle at which a gradient counts for a direction"},
    {0},
};

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    const sift_params *sift = params;
    size_t cells = pooling_points(state->input.width, sift->step) *
                   pooling_points(state->input.height, sift->step);
    state->output = (data_form){.features = cells * sift->orientations};
    return data_check_size(run, 1, state->output.features);
}

typedef struct describing {
    const sift_params *params;
    const fsp_data *input;
    pooling cells;
    float cosines[MOST_ORIENTATIONS], sines[MOST_ORIENTATIONS];
    size_t features;
} describing;

/* Fills one line of every channel. Pixels on the border stand in for those beyond it. */
static void split_gradient(const describing *job, const double *image, size_t y, float *room,
                           float *channels)
{
    size_t width = job->input->width;
    const double *line = image + y * width, *above = y ? line - width : line;
    const double *below = y + 1 < job->input->height ? line + width : line;
    float *across = room, *down = room + width, *floors = room + 2 * width;
    float threshold = (float)job->params->threshold;
    across[0] = (float)(line[min_size(1, width - 1)] - line[0]);
    for (size_t x = 1; x + 1 < width; x++)
        across[x] = (float)(line[x + 1] - line[x - 1]);
    across[width - 1] = (float)(line[width - 1] - line[max_size(width, 2) - 2]);
    for (size_t x = 0; x < width; x++) {
        down[x] = (float)(below[x] - above[x]);
        floors[x] = threshold * sqrtf(across[x] * across[x] + down[x] * down[x]);
    }
    for (size_t k = 0; k < job->params->orientations; k++, channels += width) {
        float cosine = job->cosines[k], sine = job->sines[k];
#pragma omp simd
        for (size_t x = 0; x < width; x++) {
            float along = cosine * across[x] + sine * down[x] - floors[x];
            channels[x] = along > 0 ? along : 0;
        }
    }
}

static float sum_of(const float *values, size_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < count; j++)
        sum += values[j];
    return sum;
}

static void normalise_cells(const describing *job, const float *cells, double *features)
{
    size_t size = job->params->orientations;
    float damping = (float)(job->params->softness * (double)size / (double)job->features) *
                    sum_of(cells, job->features);
    for (size_t first = 0; first < job->features; first += size) {
        float divisor = sum_of(cells + first, size) + damping;
        float factor = isnormal(divisor) ? 1 / divisor : 0;
        for (size_t j = first; j < first + size; j++)
            features[j] = sqrtf(cells[j] * factor);
    }
}

static fsp_status describe_rows(fsp_run *run, const void *shared, const fsp_data *block,
                                double *result)
{
    const describing *job = shared;
    size_t orientations = job->params->orientations, line = orientations * job->input->width;
    double *buffer;
    float *channels, *room, *cells;
    TRY_SCRATCH(run, buffer, job->input->features);
    TRY_SCRATCH(run, channels, line * job->input->height);
    TRY_SCRATCH(run, room, 2 * line);
    TRY_SCRATCH(run, cells, job->features);
    for (size_t i = 0; i < block->rows; i++) {
        const double *image = data_row(block, i, buffer);
        for (size_t y = 0; y < job->input->height; y++)
            split_gradient(job, image, y, room, channels + y * line);
        pool_channels(&job->cells, channels, orientations, room, cells);
        normalise_cells(job, cells, result + i * job->features);
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)state;
    const sift_params *sift = params;
    describing job = {.params = sift, .input = input, .features = output->features};
    for (size_t k = 0; k < sift->orientations; k++) {
        double angle = 2 * M_PI * (double)k / (double)sift->orientations;
        job.cosines[k] = (float)cos(angle);
        job.sines[k] = (float)sin(angle);
    }
    FSP_TRY(pooling_make(run, input, sift->sigma, sift->step, &job.cells));
    return map_blocks(run, input, grain_for(4 * input->features), describe_rows, &job, output);
}

const fsp_stage sift_stage = {
    .name = "sift",
    .summary = "Describe images by the directions of their gradients, on a dense grid",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &(const param_table){sizeof(sift_params), entries},
    .validate = validate,
    .apply = apply,
};
