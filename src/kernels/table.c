/* The table of one build. */
#include "kernels/kernels.h"
#include "kernels/simd.h"

#ifdef __AVX2__
#define TWIN(family) family##_avx2
#else
#define TWIN(family) family##_portable
#endif

extern const vector_kernels BUILT(vector);

extern const neural_kernels BUILT(neural);
extern const quantised_kernels BUILT(quantised);

const kernel_table BUILT(table) = {
    .name = BUILD_NAME,
    .blend = &TWIN(blend),
    .counting = &TWIN(counting),
    .dual = &TWIN(dual),
    .gini = &TWIN(gini),
    .panel = &TWIN(panel),
    .patch = &TWIN(patch),
    .windows = &TWIN(windows),
    .vector = &BUILT(vector),

    .neural = &BUILT(neural),
    .quantised = &BUILT(quantised),

};
