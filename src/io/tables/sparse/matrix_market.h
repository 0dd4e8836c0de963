/* Matrix Market text, for readers that know more about its rows and columns than it says. */
#pragma once

#include "io/tables/formats.h"
#include "io/tables/words.h"

typedef struct market_matrix {
    size_t rows, columns, entries;
    bool is_array;   /* it lists all values, column by column, without their indices */
    bool is_pattern; /* it lists no values, and they are 1 */
    double mirror;   /* times an entry, the one across the diagonal; 0 if that is listed itself */
    scanner body;
} market_matrix;

FSP_MUST_USE fsp_status market_open(fsp_run *run, const table_request *request,
                                    market_matrix *matrix);
/* Gives the data its sizes and values. */
FSP_MUST_USE fsp_status market_take_values(fsp_run *run, const market_matrix *matrix,
                                           bool samples_in_columns, fsp_data *data);
/* Refuses options that name columns, and training data without a file of labels. */
FSP_MUST_USE fsp_status market_check_options(fsp_run *run, const table_request *request);
