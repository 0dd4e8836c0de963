/* The columns that are features, as a data set's values. */
#pragma once

#include "io/tables/columns/columns.h"

/* Gives the data its sizes, values, categories and feature names, and counts the missing values.
 * The table's numbers are used up. */
FSP_MUST_USE fsp_status features_take(fsp_run *run, column_table *table, fsp_data *data,
                                      size_t *missing);
