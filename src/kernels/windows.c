#define VECTOR_BYTES 16
#include "kernels/windows_loops.h"

const window_kernels windows_portable = {measure, judge};
