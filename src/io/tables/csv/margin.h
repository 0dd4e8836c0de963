/* The column that in a gene table names the features. */
#pragma once

#include "io/tables/csv/layout.h"

typedef struct csv_margin {
    size_t column, count;
    record *lines;
    const char **names; /* of each line */
} csv_margin;

/* In scratch. */
FSP_MUST_USE fsp_status csv_list_lines(fsp_run *run, const csv_layout *layout, size_t column,
                                       csv_margin *margin);
/* These go by the layout's sample. */
size_t csv_first_column(const csv_layout *layout);
bool csv_holds_names(const csv_layout *layout, size_t column);
bool csv_holds_text(const csv_layout *layout, size_t column);

bool csv_names_label_row(const table_request *request, const char *name);
