/* Products of dense rows with a few vectors. The rows are centred as they are read, where BLAS
 * would need a centred copy and then pack it. The builds agree to rounding. */
#pragma once

#include <stddef.h>

/* What the rows hold, and what the origin, the other factor and the arithmetic are in. */
typedef enum thin_precision { THIN_DOUBLES, THIN_FLOATS_AS_DOUBLES, THIN_FLOATS } thin_precision;

enum { THIN_LEAST_COLUMNS = 16, THIN_MOST_VECTORS = 16 };

/* Z = values - origin */
typedef struct thin_rows {
    thin_precision precision;
    const void *values, *origin;
    const float *rest; /* in floats, what rounding took from the origin */
    size_t rows, columns;
    size_t ahead; /* bytes past each value that are fetched from memory while it is multiplied */
} thin_rows;

/* V has `count` rows as long as Z's, which start `stride` values apart. */
typedef struct thin_vectors {
    void *values;
    size_t count, stride;
} thin_vectors;

typedef struct thin_product_kernels {
    /* products = Z V', with rows that start `stride` apart */
    void (*times)(thin_rows z, thin_vectors v, double *products, size_t stride);
    /* V += F' Z, where F has a row of v.count factors for each of Z's */
    void (*add_combinations)(thin_rows z, const void *factors, thin_vectors v);
} thin_product_kernels;
