#define VECTOR_BYTES 32
#include "kernels/dual_loops.h"

const dual_kernels dual_avx2 = {move, partner, gaussian};
