/* A fitted pipeline: its steps and their states. A state may hold chains in turn, one for each
 * pipeline in its stage's brackets. */
#pragma once

#include "pipeline/fit/links.h"

/* Makes links with zeroed states from the text of a pipeline without candidates. `owner` holds
 * everything, the memory that the states will take included. */
FSP_MUST_USE fsp_status chain_create(fsp_run *run, stage_list registry, arena *owner,
                                     const char *text, chain *result);
/* Categories must have been learnt (data/categories.h), and outlive the chain. */
FSP_MUST_USE fsp_status chain_fit(fsp_run *run, const fsp_data *train, chain *links);
/* Applies the first `length` links. The output is in scratch, or the input itself for none.
 * If `destination` has room of its type, the last link writes a dense output there instead. */
FSP_MUST_USE fsp_status chain_apply(fsp_run *run, const chain *links, size_t length,
                                    const fsp_data *input, const value_room *destination,
                                    fsp_data *output);
/* Likewise, but the categories that are left come out as one-hot columns. */
FSP_MUST_USE fsp_status chain_apply_as_numbers(fsp_run *run, const chain *links, size_t length,
                                               const fsp_data *input, const value_room *destination,
                                               fsp_data *output);

/* Gives the state a chain for each of the step's sub-pipelines, to be fitted or loaded. */
FSP_MUST_USE fsp_status chain_add_members(fsp_run *run, const step *which, fsp_state *state);
/* Fits steps of one stage, at `position` in their pipelines, into zeroed states. The caller frees
 * the states' memory, after a failure too. */
FSP_MUST_USE fsp_status steps_fit(fsp_run *run, const step *const *steps, size_t count,
                                  size_t position, const fsp_data *train, fsp_state *states);

bool chain_classifies(const chain *links);
/* The number of links before the classifier. */
size_t chain_transforms(const chain *links);
