#define LANES 4
#include "kernels/gini_loops.h"

const gini_kernels gini_portable = {best_scores, best_scores_of_few, bound_scores};
