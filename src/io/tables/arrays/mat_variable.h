/* The contents of one variable of a MATLAB file. */
#pragma once

#include "data/data.h"

#include <matio.h>

/* These two need only the variable's description. */
bool mat_holds_numbers(const matvar_t *variable);
/* How many labels it would give; 0 if it is no list of numbers or strings. */
size_t mat_label_count(const matvar_t *variable);

/* Gives the data, whose sizes are set, its values. */
FSP_MUST_USE fsp_status mat_take_values(fsp_run *run, const matvar_t *variable,
                                        bool samples_in_columns, fsp_data *data);
/* Fills in mat_label_count strings, which live in scratch. NaN and empty cells give NULL. */
FSP_MUST_USE fsp_status mat_take_texts(fsp_run *run, const matvar_t *variable, const char **texts);
