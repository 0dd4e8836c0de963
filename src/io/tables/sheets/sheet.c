#include "io/tables/sheets/sheet.h"

#include "io/tables/cell.h"

fsp_status sheet_of_labels(fsp_run *run, const char *const *labels, size_t rows,
                           sample_sheet **sheet)
{
    sheet_column *column;
    TRY_SCRATCH(run, column, 1);
    TRY_SCRATCH(run, *sheet, 1);
    *column = (sheet_column){.heading = "", .words = labels};
    **sheet = (sample_sheet){.rows = rows, .count = 1, .columns = column};
    return FSP_OK;
}

sheet_column *sheet_find(const sample_sheet *sheet, const char *heading)
{
    sheet_column *found = NULL;
    for (size_t j = sheet && heading && *heading ? sheet->count : 0; j-- > 0;) {
        sheet_column *next = &sheet->columns[j];
        if (strcmp(next->heading, heading) == 0 ||
            (strcasecmp(next->heading, heading) == 0 && !found))
            found = next;
    }
    return found;
}

bool sheet_lists(const sample_sheet *sheet, const char *const *headings, size_t count,
                 const sheet_column *column)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(headings[i], column->heading) == 0 &&
            sheet_find(sheet, headings[i]) == column)
            return true;
    return false;
}

bool sheet_recurs(const sample_sheet *sheet, const sheet_column *column, size_t row)
{
    const char *const *words = column->words;
    for (size_t i = 0; words[row] && i < sheet->rows; i++)
        if (i != row && words[i] && strcasecmp(words[i], words[row]) == 0)
            return true;
    return false;
}

bool sheet_may_have_header(const sample_sheet *sheet, const sheet_column *column)
{
    double value;
    return sheet->unsure && !sheet_recurs(sheet, column, 0) &&
           cell_read(cell_of(column->heading), &value) == CELL_TEXT;
}

bool sheet_fits(const sample_sheet *sheet, size_t samples)
{
    return sheet->rows == samples ||
           (sheet->rows == samples + 1 &&
            sheet_may_have_header(sheet, &sheet->columns[sheet->count - 1]));
}

void sheet_skip_rows(sample_sheet *sheet, size_t count)
{
    for (size_t j = 0; j < sheet->count; j++) {
        sheet->columns[j].words += count;
        if (sheet->unsure && !count)
            sheet->columns[j].heading = "";
    }
    sheet->rows -= count;
    sheet->unsure = false;
}
