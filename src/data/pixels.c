#include "data/pixels.h"

#include "data/values.h"

#include <math.h>

/* A row that would round to black is not taken for levels. */
static bool holds_levels(const double *row, size_t count, double white)
{
    bool lit = false;
    for (size_t j = 0; j < count; j++) {
        double level = row[j] * UINT8_MAX / white;
        if (row[j] < 0 || row[j] > white || fabs(level - rint(level)) > 0.02)
            return false;
        lit = lit || level > 1.5;
    }
    return lit;
}

static void scale_row(const double *row, size_t count, uint8_t *pixels)
{
    double black = 0, white = 0;
    if (holds_levels(row, count, UINT8_MAX))
        white = UINT8_MAX;
    else if (holds_levels(row, count, 1))
        white = 1;
    for (size_t j = 0; j < count; j++) {
        black = fmin(black, row[j]);
        white = fmax(white, row[j]);
    }
    /* Halves cannot overflow, and fmax turns the NaN of an empty range into 0. */
    for (size_t j = 0; j < count; j++)
        pixels[j] =
            (uint8_t)rint(UINT8_MAX * fmax((row[j] / 2 - black / 2) / (white / 2 - black / 2), 0));
}

fsp_status data_as_pixels(fsp_run *run, const fsp_data *data, fsp_data *pixels)
{
    if (data->missing)
        return run_fail(run, FSP_ERROR_DATA, "the model needs every pixel, but some are missing");
    FSP_TRY(data_in_form(run, data, 0, pixels));
    if (!pixels->reals)
        return FSP_OK;
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, data->rows * data->features);
    for (size_t i = 0; i < data->rows; i++)
        scale_row(pixels->reals + i * data->features, data->features, bytes + i * data->features);
    pixels->reals = NULL;
    pixels->bytes = bytes;
    return FSP_OK;
}
