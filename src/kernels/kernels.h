/* The hot loops, behind one table that is chosen at run time. A family of kernels is NAME.h, NAME.c
 * and a line of table.c. It is written once, in the vector types of simd.h, and compiled for each
 * instruction set by cmake/kernels.cmake. */
#pragma once

#include "kernels/blend.h"
#include "kernels/counting.h"
#include "kernels/dual.h"
#include "kernels/gini.h"
#include "kernels/neural.h"
#include "kernels/panel.h"
#include "kernels/patch.h"
#include "kernels/quantised.h"
#include "kernels/vector.h"
#include "kernels/windows.h"

typedef struct kernel_table {
    const char *name;
    const blend_kernels *blend;
    const vector_kernels *vector;
    const counting_kernels *counting;
    const dual_kernels *dual;
    const gini_kernels *gini;
    const neural_kernels *neural;
    const panel_kernels *panel;
    const patch_kernels *patch;
    const quantised_kernels *quantised;
    const window_kernels *windows;
} kernel_table;

/* The widest build that the processor runs. FACESPACE_SIMD may name a narrower one, or be "off" for
 * the portable one. */
const kernel_table *kernels(void);

/* The builds that the processor runs, from the portable one at 0 to the widest; then NULL. */
const kernel_table *kernel_build(size_t index);

#define kernels_portable() kernel_build(0)
#define kernels_avx2() kernel_build(1)
