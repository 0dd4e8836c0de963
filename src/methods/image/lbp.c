/* Histograms of uniform local binary patterns (Ahonen, Hadid and Pietikäinen, 2006). A pixel's
 * pattern has a bit for each of 8 neighbours, clockwise from the top left of a square of the given
 * radius, which is set if the neighbour is at least as bright in single precision. The image's
 * border is repeated outwards. The 58 patterns with at most two changes around the ring have a bin
 * each, in ascending order, and the others share the last. A feature is the square root of a bin's
 * share of its cell, which makes Euclidean distance Hellinger's.
 *
 * The defaults give 2,891 features. */
#include "methods/blocks.h"

enum { NEIGHBOURS = 8, PATTERNS = 1 << NEIGHBOURS, BINS = 59 };

typedef struct lbp_params {
    size_t grid, radius;
} lbp_params;

static const param entries[] = {
    {PARAM(lbp_params, grid, PARAM_COUNT), .default_text = "7", .min = 1, .max = 64,
     .help = "Cells across and down, each with a histogram"},
    {PARAM(lbp_params, radius, PARAM_COUNT), .default_text = "2", .min = 1, .max = 16,
     .help = "Distance from a pixel to its neighbours"},
    {0},
};

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)run;
    size_t grid = ((const lbp_params *)params)->grid;
    size_t cells = min_size(state->input.width, grid) * min_size(state->input.height, grid);
    state->output = (data_form){.features = cells * BINS};
    return FSP_OK;
}

typedef struct extraction {
    const fsp_data *input;
    size_t radius, across, down;
    size_t stride; /* of a padded image */
    uint8_t bin_of[PATTERNS];
} extraction;

static void number_patterns(uint8_t *bin_of)
{
    uint8_t next = 0;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        unsigned turned = (pattern << 1 | pattern >> (NEIGHBOURS - 1)) % PATTERNS;
        bin_of[pattern] = __builtin_popcount(pattern ^ turned) <= 2 ? next++ : BINS - 1;
    }
}

static void pad(const extraction *job, const double *image, float *padded)
{
    size_t width = job->input->width, height = job->input->height, radius = job->radius;
    for (size_t y = 0; y < height + 2 * radius; y++, padded += job->stride) {
        const double *line = image + min_size(max_size(y, radius) - radius, height - 1) * width;
        for (size_t x = 0; x < width; x++)
            padded[radius + x] = (float)line[x];
        for (size_t x = 0; x < radius; x++) {
            padded[x] = (float)line[0];
            padded[radius + width + x] = (float)line[width - 1];
        }
    }
}

static void find_patterns(const extraction *job, const float *padded, int32_t *restrict patterns)
{
    size_t width = job->input->width, one = job->radius, two = 2 * one;
    for (size_t y = 0; y < job->input->height; y++, patterns += width) {
        const float *above = padded + y * job->stride, *level = above + one * job->stride;
        const float *below = level + one * job->stride;
        const float *ring[NEIGHBOURS] = {above,       above + one, above + two, level + two,
                                         below + two, below + one, below,       level};
        for (size_t x = 0; x < width; x++) {
            int32_t pattern = 0;
            for (int k = 0; k < NEIGHBOURS; k++)
                pattern |= -(ring[k][x] >= level[one + x]) & 1 << k;
            patterns[x] = pattern;
        }
    }
}

static void describe_cell(const extraction *job, const int32_t *patterns, size_t i, size_t j,
                          double *features)
{
    size_t width = job->input->width, height = job->input->height;
    size_t left = j * width / job->across, right = (j + 1) * width / job->across;
    size_t top = i * height / job->down, bottom = (i + 1) * height / job->down;
    int32_t counts[BINS] = {0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            counts[job->bin_of[patterns[y * width + x]]]++;
    double share = 1 / (double)((right - left) * (bottom - top));
    for (size_t bin = 0; bin < BINS; bin++)
        features[bin] = sqrt(share * counts[bin]);
}

static fsp_status extract_rows(fsp_run *run, const void *shared, const fsp_data *block,
                               double *features)
{
    const extraction *job = shared;
    double *widened;
    float *padded;
    int32_t *patterns;
    TRY_SCRATCH(run, widened, job->input->features);
    TRY_SCRATCH(run, padded, job->stride * (job->input->height + 2 * job->radius));
    TRY_SCRATCH(run, patterns, job->input->features);
    for (size_t row = 0; row < block->rows; row++) {
        pad(job, data_row(block, row, widened), padded);
        find_patterns(job, padded, patterns);
        for (size_t i = 0; i < job->down; i++)
            for (size_t j = 0; j < job->across; j++, features += BINS)
                describe_cell(job, patterns, i, j, features);
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)state;
    const lbp_params *settings = params;
    extraction job = {.input = input,
                      .radius = settings->radius,
                      .across = min_size(input->width, settings->grid),
                      .down = min_size(input->height, settings->grid),
                      .stride = input->width + 2 * settings->radius};
    number_patterns(job.bin_of);
    return map_blocks(run, input, grain_for(input->features + output->features), extract_rows, &job,
                      output);
}

const fsp_stage lbp_stage = {
    .name = "lbp",
    .summary = "Describe an image by histograms of local binary patterns",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &(const param_table){sizeof(lbp_params), entries},
    .validate = validate,
    .apply = apply,
};
