/* The steps of reading delimited text: its layout and the roles of its columns are worked out
 * from the first rows, and then every row is read and held to them. */
#pragma once

#include "base/text.h"
#include "io/tables/formats.h"
#include "io/tables/records.h"

typedef struct csv_layout {
    char separator;
    size_t columns;
    const char *const *names; /* NULL without a header */
    size_t title_lines;
    bool doubtful_start;    /* the first row could be a header of numbers */
    record_cursor body;     /* at the first row */
    const csv_line *sample; /* the first rows */
    size_t sampled;
    const record
        *turned_lines; /* if the text was turned, the line that became each column from 1 */
} csv_layout;

typedef enum column_role {
    ROLE_FEATURE,
    ROLE_LABEL,
    ROLE_GROUP,
    ROLE_ID,
    ROLE_IGNORED, /* remarks, or a probe's column that the model does not use */
    ROLE_EMPTY    /* no name and no values */
} column_role;

typedef struct csv_columns {
    column_role *roles;
    size_t features;
    size_t label, group, id; /* SIZE_MAX if there is none; the id names the rows */
} csv_columns;

typedef struct place {
    size_t row, line, column; /* rows and columns from 0, lines from 1 */
} place;

/* What is carried from one part of a table to the next. For a whole table, zeroes. */
typedef struct csv_progress {
    place examples[CELL_KINDS]; /* the first number of each kind; line 0 if there is none */
    double first_sum;           /* of the first feature */
    bool more;                  /* another part follows the one to be read */
} csv_progress;

/* Both results live in scratch. */
FSP_MUST_USE fsp_status csv_find_layout(fsp_run *run, const table_request *request,
                                        csv_layout *layout);
FSP_MUST_USE fsp_status csv_assign_roles(fsp_run *run, const table_request *request,
                                         const csv_layout *layout, csv_columns *columns);
/* Gives the data its sizes, values, groups and row names. `labels` gets a text per row, in scratch,
 * or NULL if there is no label column or, where they are optional, one is missing. */
FSP_MUST_USE fsp_status csv_read_rows(fsp_run *run, const csv_layout *layout,
                                      const csv_columns *columns, bool labels_optional,
                                      csv_progress *progress, fsp_data *data, const char ***labels);

/* The same, and the data gets its labels and feature names. */
FSP_MUST_USE fsp_status csv_read_body(fsp_run *run, const table_request *request,
                                      const csv_layout *layout, const csv_columns *columns,
                                      fsp_data *data);

/* The column that in a gene table names the features, with the lines that it names. */
typedef struct csv_margin {
    size_t column, count;
    record *lines;
    const char **names;
} csv_margin;

FSP_MUST_USE fsp_status csv_list_lines(fsp_run *run, const csv_layout *layout, size_t column,
                                       csv_margin *margin);
size_t csv_first_column(const csv_layout *layout);
bool csv_holds_names(const csv_layout *layout, size_t column);
bool csv_holds_text(const csv_layout *layout, size_t column);
bool csv_names_label_row(const table_request *request, const char *name);
/* `turned` says that the samples are the columns. */
FSP_MUST_USE fsp_status csv_find_orientation(fsp_run *run, const table_request *request,
                                             const csv_layout *layout, bool *turned);
FSP_MUST_USE fsp_status csv_read_turned(fsp_run *run, const table_request *request,
                                        const csv_layout *layout, fsp_data *data);

FSP_MUST_USE fsp_status csv_summarise_head(fsp_run *run, const csv_layout *layout,
                                           text_builder *text);

/* "column 3 ('width')", for messages. */
typedef struct column_title {
    char characters[128];
} column_title;
column_title csv_column_title(const csv_layout *layout, size_t column);
