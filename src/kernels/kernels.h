/* The hot loops, behind one table that is chosen at run time. A family of kernels is NAME.h, NAME.c
 * and its name below. It is written once, in the vector types of simd.h, and compiled for each
 * instruction set by cmake/kernels.cmake. */
#pragma once

#include "kernels/block_product.h"
#include "kernels/boosting.h"
#include "kernels/columns.h"
#include "kernels/contingency.h"
#include "kernels/gini.h"
#include "kernels/haar_cascade.h"
#include "kernels/neural.h"
#include "kernels/quantised.h"
#include "kernels/resample.h"
#include "kernels/smo.h"
#include "kernels/thin_product.h"
#include "kernels/vector.h"

/* clang-format off */
#define FOR_EACH_FAMILY(DO) \
    DO(block_product) DO(boosting) DO(columns) DO(contingency) DO(gini) DO(haar_cascade) \
    DO(neural) DO(quantised) DO(resample) DO(smo) DO(thin_product) DO(vector)
/* clang-format on */

typedef struct kernel_table {
    const char *name;
#define TABLE_MEMBER(family) const family##_kernels *family;
    FOR_EACH_FAMILY(TABLE_MEMBER)
} kernel_table;

/* The widest build that the processor runs. FACESPACE_SIMD may name a narrower one, or be "off" for
 * the portable one. */
const kernel_table *kernels(void);

/* The builds that the processor runs, from the portable one at 0 to the widest; then NULL. */
const kernel_table *kernel_build(size_t index);
