/* A fitted recipe: its steps and their states. */
#pragma once

#include "pipeline/parse/spec.h"

typedef struct chain_link {
    const step *step;
    fsp_state state;
} chain_link;

typedef struct chain {
    const char *text; /* with every default written out */
    chain_link *links;
    size_t length;
} chain;

/* Makes links with zeroed states from the text of a pipeline without candidates. `owner` holds
 * everything, the memory that the states will take included. */
FSP_MUST_USE fsp_status chain_create(fsp_run *run, arena *owner, const char *text, chain *result);
FSP_MUST_USE fsp_status chain_fit(fsp_run *run, const fsp_data *train, chain *links);
/* Applies the first `length` links. The output is in scratch, or the input itself for none.
 * If the last link makes reals and `destination` is not NULL, it writes them there instead. */
FSP_MUST_USE fsp_status chain_apply(fsp_run *run, const chain *links, size_t length,
                                    const fsp_data *input, double *destination, fsp_data *output);

bool chain_classifies(const chain *links);
/* The number of links before the classifier. */
size_t chain_transforms(const chain *links);
