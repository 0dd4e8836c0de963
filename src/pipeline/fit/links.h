/* What a chain holds. chain.h fits and applies one. */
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
    bool left_out; /* a member that its stage did not choose: the links have no states */
} chain;

static inline const fsp_state *chain_last_state(const chain *links)
{
    return &links->links[links->length - 1].state;
}
