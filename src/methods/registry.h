#pragma once

#include "pipeline/interface/stage.h"

/* Every stage, ending with NULL. Listing one here enrols it in the contract tests. */
extern const fsp_stage *const stage_registry[];

/* By name in any letter case; NULL if there is none. */
const fsp_stage *stage_named(const char *name);
