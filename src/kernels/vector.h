/* Loops over one or two vectors. Every build gives the same sums, to the last bit. */
#pragma once

#include <stddef.h>

typedef struct vector_kernels {
    double (*dot)(const double *a, const double *b, size_t count);
    double (*squared_distance)(const double *a, const double *b, size_t count);
    /* values = exp(values), for values from -infinity to 0. Results below 1e-307 may become 0. */
    void (*exponentials)(double *values, size_t count);
    /* Turns the products x.y[i] into exp(-gamma |x - y[i]|^2), given the squared norms. It levels
     * off at 1e-100, so that products of such values do not become slow subnormal numbers. */
    void (*gaussian)(double *products, size_t count, double gamma, double norm,
                     const double *norms);
} vector_kernels;

/* sum += factor source. Compilers vectorise it well enough that it needs no place in the table. */
static inline void add_multiple(double factor, const double *restrict source, size_t count,
                                double *restrict sum)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * source[i];
}
