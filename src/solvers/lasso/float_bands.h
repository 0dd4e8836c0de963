/* A symmetric matrix in single precision. Each band of rows is stored from its first column to the
 * end of its square on the diagonal, so the whole takes about a quarter of the room of doubles. */
#pragma once

#include "linalg/floats.h"

enum { BAND_ROWS = 32 };

typedef struct float_bands {
    float *values;
    size_t size;
} float_bands;

/* Uninitialised, in scratch. */
FSP_MUST_USE fsp_status float_bands_new(fsp_run *run, size_t size, float_bands *result);
/* `top` is a multiple of BAND_ROWS. */
float_matrix float_band_at(float_bands a, size_t top);
/* Overwrites x, which may lie outside the range of floats, with A x. */
FSP_MUST_USE fsp_status float_bands_times(fsp_run *run, float_bands a, double *x);
