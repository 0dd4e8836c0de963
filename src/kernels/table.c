/* The table of one build. */
#include "kernels/kernels.h"
#include "kernels/simd.h"

#define DECLARE(family) extern const family##_kernels BUILT(family);
FOR_EACH_FAMILY(DECLARE)

#define ENTRY(family) .family = &BUILT(family),
const kernel_table BUILT(table) = {.name = BUILD_NAME, FOR_EACH_FAMILY(ENTRY)};
