/* Lessens the effect of lighting. With v a pixel over its image's mean, negative pixels taken as 0:
 *   log         log(v + offset), which turns a change of lighting into an added term;
 *   tan_triggs  v^0.2, a difference of Gaussians (sigma 1 and 2), and two rounds of contrast
 *               equalisation (Tan and Triggs, 2010).
 *
 * `tan_triggs` suits well-aligned faces under harsh light. */
#include "methods/blocks.h"
#include "methods/image/pooling.h"

typedef enum illumination_method { METHOD_LOG, METHOD_TAN_TRIGGS } illumination_method;

typedef struct illumination_params {
    illumination_method method;
    double offset;
} illumination_params;

static const param entries[] = {
    {PARAM(illumination_params, method, PARAM_CHOICE), .default_text = "log",
     .choices = (const char *const[]){"log", "tan_triggs", NULL},
     .help = "The logarithm, or Tan and Triggs's chain of filters"},
    {PARAM(illumination_params, offset, PARAM_REAL), .default_text = "0.01", .min = 1e-6,
     .max = 100, .help = "Added before the logarithm, as a share of the image's mean"},
    {0},
};

typedef struct relighting {
    const illumination_params *params;
    const fsp_data *input;
    pooling narrow, wide;
} relighting;

static void divide_by_mean(const double *pixels, size_t count, float *relative)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < count; j++)
        sum += pixels[j] > 0 ? pixels[j] : 0;
    double factor = sum > 0 ? (double)count / sum : 0;
    for (size_t j = 0; j < count; j++) {
        float share = (float)(pixels[j] * factor);
        relative[j] = share > 0 ? share : 0;
    }
}

/* Of a positive number 2^e m with m near 1, as e log 2 + 2 atanh((m - 1) / (m + 1)). Unlike logf,
 * compilers can vectorise it. */
static float logarithm(float value)
{
    const int32_t half_root_two = 0x3F3504F3, unit_exponent = 1 << 23;
    union {
        float real;
        int32_t bits;
    } m = {value};
    int32_t exponent = (m.bits - half_root_two) >> 23;
    m.bits -= exponent * unit_exponent;
    float s = (m.real - 1) / (m.real + 1), square = s * s;
    return (float)exponent * (float)M_LN2 +
           s * (2 + square * (2.F / 3 + square * (2.F / 5 + square * (2.F / 7))));
}

/* Divides by a power mean of the sizes, each capped. */
static void equalise_contrast(float *image, size_t count, float cap)
{
    const float exponent = 0.1F, rounding_error = 1e-6F;
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += powf(fminf(fabsf(image[j]), cap), exponent);
    float contrast = powf((float)(sum / (double)count), 1 / exponent);
    for (size_t j = 0; j < count; j++)
        image[j] = contrast > rounding_error ? image[j] / contrast : 0;
}

/* `room` holds four images. */
static void tan_triggs(const relighting *job, float *image, float *room, double *result)
{
    const float gamma = 0.2F, cap = 10;
    size_t count = job->input->features;
    float *narrow = room, *wide = room + count, *lines = room + 2 * count;
    for (size_t j = 0; j < count; j++)
        image[j] = powf(image[j], gamma);
    pool_channels(&job->narrow, image, 1, lines, narrow);
    pool_channels(&job->wide, image, 1, lines, wide);
    for (size_t j = 0; j < count; j++)
        image[j] = narrow[j] - wide[j];
    equalise_contrast(image, count, INFINITY);
    equalise_contrast(image, count, cap);
    for (size_t j = 0; j < count; j++)
        result[j] = cap * tanhf(image[j] / cap);
}

static fsp_status relight_rows(fsp_run *run, const void *shared, const fsp_data *block,
                               double *result)
{
    const relighting *job = shared;
    size_t count = job->input->features;
    float *image, offset = (float)job->params->offset;
    TRY_SCRATCH(run, image, 5 * count);
    for (size_t i = 0; i < block->rows; i++, result += count) {
        divide_by_mean(data_row(block, i, result), count, image);
        if (job->params->method == METHOD_TAN_TRIGGS)
            tan_triggs(job, image, image + count, result);
        else
            for (size_t j = 0; j < count; j++)
                result[j] = logarithm(image[j] + offset);
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)state;
    relighting job = {.params = params, .input = input};
    if (job.params->method == METHOD_TAN_TRIGGS) {
        FSP_TRY(pooling_make(run, input, 1, 1, &job.narrow));
        FSP_TRY(pooling_make(run, input, 2, 1, &job.wide));
    }
    return map_blocks(run, input, grain_for(4 * input->features), relight_rows, &job, output);
}

const fsp_stage illumination_stage = {
    .name = "illumination",
    .summary = "Lessen the effect of lighting on images",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .keeps_columns = true,
    .params = &(const param_table){sizeof(illumination_params), entries},
    .apply = apply,
};
