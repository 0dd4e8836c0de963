/* Ways to fill a cache of subsets. Each leaves it scored and with a best subset, or refuses at once
 * a budget that cannot give one. */
#pragma once

#include "methods/select/wrapper_subsets.h"

FSP_MUST_USE fsp_status search_forward(fsp_run *run, subset_cache *cache);
FSP_MUST_USE fsp_status search_backward(fsp_run *run, subset_cache *cache);
FSP_MUST_USE fsp_status search_exhaustive(fsp_run *run, subset_cache *cache);
FSP_MUST_USE fsp_status search_annealing(fsp_run *run, subset_cache *cache);
FSP_MUST_USE fsp_status search_genetic(fsp_run *run, subset_cache *cache);
