/* Refusing work that cannot fit in memory. Linux grants most allocations and kills the process
 * when it fills them, so a failed allocation comes too late or never. A need is the least that the
 * work is sure to fill, in bytes, so that nothing that would fit is refused. */
#pragma once

#include "base/run.h"

#define SMALLER_DATA_REMEDY "use fewer rows, or fewer features by a selector such as fisher_score"

/* Fails with the amounts and the remedy if the need cannot be met now. A small one costs nothing.
 */
FSP_MUST_USE fsp_status memory_check(fsp_run *run, double need, const char *remedy);

/* The same for a fit, which holds its claim until the scratch is rewound. Fits that would not fit
 * side by side take turns, so the bodies of a holder's parallel loops must not claim. */
FSP_MUST_USE fsp_status memory_claim(fsp_run *run, double need, const char *remedy);
