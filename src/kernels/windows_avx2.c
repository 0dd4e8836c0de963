#define VECTOR_BYTES 32
#include "kernels/windows_loops.h"

const window_kernels windows_avx2 = {measure, judge};
