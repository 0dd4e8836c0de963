/* For the files of src/linalg: BLAS and LAPACK, each call of which runs on one thread, and the way
 * to share a large operation among the run's threads. LAPACK is column-major, so its upper triangle
 * is our lower one and its columns are our rows. */
#pragma once

#include "base/run.h"

#include <cblas.h>
#include <lapack.h>

/* A matrix as BLAS's arguments. It refuses a stride of 0 even for an empty one. */
#define BLAS_VALUES(a) (a).values, (blasint)max_size((a).stride, 1)
#define BLAS_ORIENTATION(a) ((a).transposed ? CblasTrans : CblasNoTrans)

/* Strips of a triangle differ in length, so a thread needs two to get an even share. */
enum { TRIANGLE_STRIPS = 2 };

typedef void (*strip_body)(const void *shared, size_t first, size_t count);

/* Covers `lines` rows or columns of a result, each of about `multiplications`. BLAS packs the other
 * factor anew for every strip, so there are no more than the threads need. */
void blas_in_strips(fsp_run *run, size_t lines, size_t multiplications, size_t strips_per_thread,
                    strip_body body, const void *shared);
