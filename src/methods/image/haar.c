/* Haar-like features (Viola and Jones, 2001). The image is cut into grid x grid cells, so the
 * number of features does not grow with it. Cells are tiled into blocks of 1, 2, 4... cells across
 * and, independently, down. For each tiling, a feature is a contrast of neighbouring blocks' means:
 *     edges   a - b             across and down
 *     lines   b - (a + c) / 2   across and down
 *     corner  (a - b - c + d) / 2, where a and d lie diagonally
 * at every position. Means come from an integral image, kept at the cells' corners alone.
 *
 * The default gives at most 3,652 features, for a selector or `adaboost` to choose from. */
#include "methods/blocks.h"

#include <string.h>

enum { MOST_CELLS = 64, MOST_PARTS = 3 };

typedef struct haar_params {
    size_t grid;
} haar_params;

static const param entries[] = {
    {PARAM(haar_params, grid, PARAM_COUNT), .default_text = "16", .min = 2, .max = MOST_CELLS,
     .help = "Cells across and down; a cell is the smallest rectangle"},
    {0},
};

typedef struct contrast {
    size_t across, down;
    double weights[MOST_PARTS][MOST_PARTS];
} contrast;

static const contrast contrasts[] = {
    {2, 1, {{1, -1}}},
    {1, 2, {{1}, {-1}}},
    {3, 1, {{-0.5, 1, -0.5}}},
    {1, 3, {{-0.5}, {1}, {-0.5}}},
    {2, 2, {{0.5, -0.5}, {-0.5, 0.5}}},
};

/* Cell i covers the pixels from edges[i] to before edges[i + 1]. */
typedef struct cell_axis {
    size_t cells, edges[MOST_CELLS + 1];
} cell_axis;

static cell_axis cut_axis(size_t pixels, size_t grid)
{
    cell_axis axis = {.cells = min_size(pixels, grid)};
    for (size_t i = 1; i <= axis.cells; i++)
        axis.edges[i] = i * pixels / axis.cells;
    return axis;
}

static size_t positions(size_t cells, size_t parts)
{
    size_t count = 0;
    for (size_t blocks = cells; blocks >= parts; blocks /= 2)
        count += blocks - parts + 1;
    return count;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    const haar_params *settings = params;
    size_t across = min_size(state->input.width, settings->grid);
    size_t down = min_size(state->input.height, settings->grid), count = 0;
    for (const contrast *kind = contrasts; kind < contrasts + COUNT_OF(contrasts); kind++)
        count += positions(across, kind->across) * positions(down, kind->down);
    if (count == 0)
        return run_fail(run, FSP_ERROR_DATA, "it needs images of at least two pixels");
    state->output = (data_form){.features = count};
    return FSP_OK;
}

typedef struct extraction {
    const fsp_data *input;
    cell_axis x, y;
} extraction;

/* The first line and column of `integral` stay 0. `columns` is room for a line of the image. */
static void integrate(const extraction *job, const double *image, double *restrict columns,
                      double *integral)
{
    size_t width = job->input->width;
    memset(columns, 0, width * sizeof *columns);
    for (size_t i = 1, y = 0; i <= job->y.cells; i++) {
        for (; y < job->y.edges[i]; y++)
            for (size_t x = 0; x < width; x++)
                columns[x] += image[y * width + x];
        double sum = 0;
        for (size_t j = 1, x = 0; j <= job->x.cells; j++) {
            for (; x < job->x.edges[j]; x++)
                sum += columns[x];
            integral[i * (job->x.cells + 1) + j] = sum;
        }
    }
}

/* Of blocks of `wide` x `high` cells, in lines of MOST_CELLS. */
static void block_means(const extraction *job, const double *integral, size_t wide, size_t high,
                        double *means)
{
    size_t stride = job->x.cells + 1;
    for (size_t i = 0; i + high <= job->y.cells; i += high, means += MOST_CELLS) {
        const double *top = integral + i * stride, *bottom = top + high * stride;
        size_t height = job->y.edges[i + high] - job->y.edges[i];
        for (size_t j = 0, block = 0; j + wide <= job->x.cells; j += wide) {
            size_t area = height * (job->x.edges[j + wide] - job->x.edges[j]);
            means[block++] = (bottom[j + wide] - bottom[j] - top[j + wide] + top[j]) / (double)area;
        }
    }
}

/* Returns the end of what it wrote. */
static double *add_contrasts(const contrast *kind, const double *means, size_t across, size_t down,
                             double *restrict output)
{
    if (across < kind->across)
        return output;
    size_t count = across - kind->across + 1;
    for (size_t y = 0; y + kind->down <= down; y++, output += count) {
        memset(output, 0, count * sizeof *output);
        for (size_t i = 0; i < kind->down; i++)
            for (size_t j = 0; j < kind->across; j++)
                for (size_t x = 0; x < count; x++)
                    output[x] += kind->weights[i][j] * means[(y + i) * MOST_CELLS + x + j];
    }
    return output;
}

static fsp_status extract_rows(fsp_run *run, const void *shared, const fsp_data *block,
                               double *output)
{
    const extraction *job = shared;
    size_t across = job->x.cells, down = job->y.cells;
    double *widened, *columns, *integral, *means;
    TRY_SCRATCH(run, widened, job->input->features);
    TRY_SCRATCH(run, columns, job->input->width);
    TRY_SCRATCH_ZEROS(run, integral, (across + 1) * (down + 1));
    TRY_SCRATCH(run, means, down * MOST_CELLS);
    for (size_t row = 0; row < block->rows; row++) {
        integrate(job, data_row(block, row, widened), columns, integral);
        for (size_t high = 1; high <= down; high *= 2)
            for (size_t wide = 1; wide <= across; wide *= 2) {
                block_means(job, integral, wide, high, means);
                for (size_t k = 0; k < COUNT_OF(contrasts); k++)
                    output =
                        add_contrasts(&contrasts[k], means, across / wide, down / high, output);
            }
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)state;
    const haar_params *settings = params;
    extraction job = {.input = input,
                      .x = cut_axis(input->width, settings->grid),
                      .y = cut_axis(input->height, settings->grid)};
    return map_blocks(run, input, grain_for(input->features + output->features), extract_rows, &job,
                      output);
}

const fsp_stage haar_stage = {
    .name = "haar",
    .summary = "Describe an image by contrasts between neighbouring rectangles",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &(const param_table){sizeof(haar_params), entries},
    .validate = validate,
    .apply = apply,
};
