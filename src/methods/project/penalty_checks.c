#include "methods/project/penalty_checks.h"

#include <math.h>

fsp_status check_class_signal(fsp_run *run, const regression *problem, const double *strengths)
{
    bool found = false;
    for (size_t j = 0; j < problem->correlations.columns; j++) {
        double largest_possible = sqrt(problem->x->squares[j] * problem->target_square);
        if (!isfinite(largest_possible))
            return run_fail(run, FSP_ERROR_DATA,
                            "the values of feature %zu are too large to square; rescale them", j);
        found |= largest_possible > 0 && strengths[j] > 1e-13 * largest_possible;
    }
    return found ? FSP_OK
                 : run_fail(run, FSP_ERROR_DATA,
                            "every feature has the same mean in all classes, so no linear "
                            "projection separates them");
}

fsp_status check_penalty(fsp_run *run, double mu, double largest_mu)
{
    if (mu >= largest_mu)
        return run_fail(run, FSP_ERROR_DATA,
                        "mu = %g discards every feature; on this data mu must be below %g, or "
                        "give a share below 1, which does not depend on the data's units",
                        mu, largest_mu);
    return FSP_OK;
}
