/* Tells labels that are measurements from classes, so that nothing is fitted to a class per value.
 */
#pragma once

#include "pipeline/parse/spec.h"

/* Passes images, galleries and pipelines that read no labels. */
FSP_MUST_USE fsp_status refuse_measurements(fsp_run *run, const fsp_spec *spec,
                                            const fsp_data *data);
