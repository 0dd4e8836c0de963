/* The steps of reading delimited text: its layout and the roles of its columns are worked out
 * from the first rows, and then every row is read and held to them. */
#pragma once

#include "io/tables/formats.h"
#include "io/tables/records.h"

typedef struct csv_line {
    record source;
    const cell *cells;
    size_t count;
    size_t filled, numbers; /* cells that are not empty, and those that are numbers */
    size_t extent;          /* cells up to the last that is filled */
    bool misquoted;
} csv_line;

static inline cell cell_at(const csv_line *line, size_t column)
{
    return column < line->count ? line->cells[column] : (cell){"", 0};
}

typedef struct csv_layout {
    char separator;
    size_t columns;
    const char *const *names; /* NULL without a header */
    size_t title_lines;
    bool doubtful_start;    /* the first row could be a header of numbers */
    record_cursor body;     /* at the first row */
    const csv_line *sample; /* the first rows */
    size_t sampled;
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

/* Both results live in scratch. */
FSP_MUST_USE fsp_status csv_find_layout(fsp_run *run, const table_request *request,
                                        csv_layout *layout);
FSP_MUST_USE fsp_status csv_assign_roles(fsp_run *run, const table_request *request,
                                         const csv_layout *layout, csv_columns *columns);
/* Gives the data its sizes, values, groups and row names. `labels` gets a text per row, in scratch,
 * or NULL if there is no label column or, where they are optional, one is missing. */
FSP_MUST_USE fsp_status csv_read_rows(fsp_run *run, const csv_layout *layout,
                                      const csv_columns *columns, bool labels_optional,
                                      fsp_data *data, const char ***labels);

FSP_MUST_USE fsp_status csv_refuse_quotes(fsp_run *run, size_t line);

/* "column 3 ('width')", for messages. */
typedef struct column_title {
    char characters[128];
} column_title;
column_title csv_column_title(const csv_layout *layout, size_t column);
