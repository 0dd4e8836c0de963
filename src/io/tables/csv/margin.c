#include "io/tables/csv/margin.h"

#include "io/tables/column_names.h"

bool csv_holds_text(const csv_layout *layout, size_t column)
{
    size_t texts = 0, numbers = 0;
    double value;
    for (size_t i = 0; i < layout->sampled; i++) {
        cell_kind kind = cell_read(cell_at(&layout->sample[i], column), &value);
        texts += kind == CELL_TEXT;
        numbers += is_number(kind);
    }
    return texts > numbers;
}

bool csv_names_label_row(const table_request *request, const char *name)
{
    /* Y is also a chromosome and a gene. */
    return request->label ? strcasecmp(name, request->label) == 0
                          : names_labels(name) && strcasecmp(name, "y") != 0;
}

size_t csv_first_column(const csv_layout *layout)
{
    size_t column = 0;
    while (column + 1 < layout->columns && !cell_at(layout->sample, column).length &&
           !cell_at(&layout->sample[layout->sampled - 1], column).length)
        column++;
    return column;
}

bool csv_holds_names(const csv_layout *layout, size_t column)
{
    return csv_holds_text(layout, column) ||
           (layout->names && csv_heads_names(layout->names[column]));
}

fsp_status csv_list_lines(fsp_run *run, const csv_layout *layout, size_t column, csv_margin *margin)
{
    *margin = (csv_margin){.column = column};
    record source;
    for (record_cursor cursor = layout->body; records_next(&cursor, &source);)
        FSP_TRY(data_check_size(run, ++margin->count, 1));
    splitter *split;
    FSP_TRY(splitter_create(run, layout->separator, &split));
    TRY_SCRATCH(run, margin->lines, margin->count);
    TRY_SCRATCH(run, margin->names, margin->count);
    record_cursor cursor = layout->body;
    cell_store store = {.owner = &run->scratch};
    for (size_t i = 0; records_next(&cursor, &source); i++) {
        cell name = cell_of("");
        margin->lines[i] = source;
        FSP_TRY(splitter_start(run, split, source));
        for (size_t j = 0; j <= margin->column; j++)
            FSP_TRY(splitter_take(run, split, &name));
        FSP_TRY(cell_keep(run, &store, name, &margin->names[i]));
    }
    return FSP_OK;
}
