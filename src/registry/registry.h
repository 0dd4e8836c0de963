#pragma once

#include "pipeline/interface/stage.h"

/* Every stage, ending with NULL. Listing one here enrols it in the contract tests. */
extern const fsp_stage *const stage_registry[];

/* The document of fsp_stages_describe. */
FSP_MUST_USE fsp_status registry_describe(fsp_run *run, char **json);
