/* The hot loops, each in portable C and in AVX2, behind one table that is chosen at run time.
 * FACESPACE_SIMD=off forces the portable ones. A family of kernels is NAME.h, NAME.c and
 * NAME_avx2.c, and a member of this table. */
#pragma once

#include "kernels/blend.h"
#include "kernels/boxes.h"
#include "kernels/coarse.h"
#include "kernels/counting.h"
#include "kernels/dual.h"
#include "kernels/gini.h"
#include "kernels/neural.h"
#include "kernels/panel.h"
#include "kernels/patch.h"
#include "kernels/thin.h"
#include "kernels/vector.h"
#include "kernels/windows.h"

typedef struct kernel_table {
    const char *name;
    const blend_kernels *blend;
    const box_kernels *boxes;
    const vector_kernels *vector;
    const coarse_kernels *coarse;
    const counting_kernels *counting;
    const dual_kernels *dual;
    const gini_kernels *gini;
    const neural_kernels *neural;
    const panel_kernels *panel;
    const patch_kernels *patch;
    const thin_kernels *thin;
    const window_kernels *windows;
} kernel_table;

const kernel_table *kernels(void);

/* For tests that compare the versions. The second is NULL on a processor without AVX2. */
const kernel_table *kernels_portable(void);
const kernel_table *kernels_avx2(void);
