#define VECTOR_BYTES 16
#include "kernels/dual_loops.h"

const dual_kernels dual_portable = {move, partner, gaussian};
