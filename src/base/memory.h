/* Work that cannot fit in memory is refused before it starts, with what it needs and a remedy.
 * Linux grants most allocations and kills the process when it fills them, so a failed allocation
 * would come too late or never.
 *
 * The memory available is the least that the machine, the control groups of a container or job, and
 * `ulimit -v` allow. Fits that would not fit side by side take turns. A need is the least that the
 * work is sure to fill, in bytes. So nothing that would fit is refused, but work that is near the
 * limit can still run out.
 *
 * Sparse data takes 4 bytes for each stored value besides the value itself, and 8 for each row. A
 * stage that takes only dense data gets 8 bytes for every value, zeros included. */
#pragma once

#include "base/run.h"

#define SMALLER_DATA_REMEDY "use fewer rows, or fewer features by a selector such as fisher_score"

/* Fails with the amounts and the remedy if the need cannot be met now. A small one costs nothing.
 */
FSP_MUST_USE fsp_status memory_check(fsp_run *run, double need, const char *remedy);

/* The same for a fit, which holds its claim until the scratch is rewound. Fits that would not fit
 * side by side take turns, so the bodies of a holder's parallel loops must not claim. */
FSP_MUST_USE fsp_status memory_claim(fsp_run *run, double need, const char *remedy);
