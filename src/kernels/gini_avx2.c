#define LANES 8
#include "kernels/gini_loops.h"

const gini_kernels gini_avx2 = {best_scores, best_scores_of_few, bound_scores};
