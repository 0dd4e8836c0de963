/* Text is read as any table is, but every cell stays a word. Whether the first line is a header
 * often shows only against the samples, so unless that is plain it is kept as a row too. */
#include "io/tables/sheets/sheet_file.h"

#include "io/tables/column_names.h"
#include "io/tables/csv/rows.h"
#include "io/tables/formats/unwrap.h"
#include "io/tables/sheets/cls.h"
#include "io/tables/source.h"

/* Labels that stand alone may hold spaces, and some of them commas. */
static bool has_one_column(record_cursor cursor)
{
    size_t lines = 0, divided = 0;
    for (record line; records_next(&cursor, &line); lines++) {
        bool found = memmem(line.text, line.length, "\" ", 2); /* as R's write.table divides */
        for (const char *separator = SEPARATORS; *separator; separator++)
            found = found || memchr(line.text, *separator, line.length);
        divided += found;
    }
    return 2 * divided <= lines;
}

static fsp_status read_words(fsp_run *run, const table_request *source, csv_layout *layout,
                             column_table *table)
{
    *layout = (csv_layout){.separator = '\n', .columns = 1};
    FSP_TRY(records_begin(run, source->content, source->size, &layout->body));
    if (!records_remain(layout->body))
        return run_fail(run, FSP_ERROR_DATA, "the file holds no labels");
    if (source->declared.header || !has_one_column(layout->body)) {
        table_request headed = *source;
        record_cursor rest = layout->body;
        records_take(&rest, 1);
        headed.options = &(fsp_load_options){.header = records_remain(rest) ? "yes" : "no"};
        FSP_TRY(csv_find_layout(run, &headed, layout));
    }
    FSP_TRY(columns_create(run, layout->names, layout->columns, table));
    for (size_t j = 0; j < table->count; j++)
        table->columns[j].as_words = true;
    return csv_read_rows(run, layout, true, &(number_examples){0}, table);
}

static cell_kind kind_of(const char *word)
{
    return word ? cell_read(cell_of(word), &(double){0}) : CELL_MISSING;
}

/* The first row is the heading, if there is one. Leaves out a column that is empty. */
static fsp_status add_column(fsp_run *run, const table_column *source, bool named,
                             sample_sheet *sheet)
{
    const char **words;
    TRY_SCRATCH(run, words, sheet->rows);
    words[0] = kind_of(source->name) == CELL_MISSING ? NULL : source->name;
    memcpy(words + named, source->words, (sheet->rows - named) * sizeof *words);
    bool filled = false;
    for (size_t i = 0; i < sheet->rows; i++)
        filled |= words[i] != NULL;
    if (filled)
        sheet->columns[sheet->count++] = (sheet_column){words[0] ? words[0] : "", words, false};
    return FSP_OK;
}

static bool shows_header(const table_request *source, const sample_sheet *sheet,
                         const sheet_column *column)
{
    if (column == sheet->columns && sheet->count > 1 && !column->words[0])
        return true;
    if (!sheet_may_have_header(sheet, column))
        return false;
    size_t numbers = 0, texts = 0;
    for (size_t i = 1; i < sheet->rows && !texts; i++) {
        numbers += is_number(kind_of(column->words[i]));
        texts += kind_of(column->words[i]) == CELL_TEXT;
    }
    bool above_numbers = sheet->count > 1 && numbers && !texts;
    return above_numbers || names_labels(column->heading) ||
           column == sheet_find(sheet, source->options->label) ||
           column == sheet_find(sheet, source->options->group);
}

static fsp_status read_text(fsp_run *run, const table_request *source, sample_sheet **result)
{
    csv_layout layout;
    column_table table;
    sample_sheet *sheet;
    FSP_TRY(read_words(run, source, &layout, &table));
    TRY_SCRATCH(run, sheet, 1);
    *sheet = (sample_sheet){.rows = table.rows + (layout.names != NULL), .unsure = true};
    TRY_SCRATCH(run, sheet->columns, table.count);
    for (size_t j = 0; j < table.count; j++)
        FSP_TRY(add_column(run, &table.columns[j], layout.names, sheet));
    bool header = source->declared.header;
    for (size_t j = 0; j < sheet->count; j++)
        header = header || shows_header(source, sheet, &sheet->columns[j]);
    if (header)
        sheet_skip_rows(sheet, 1);
    *result = sheet;
    return sheet->count && sheet->rows ? FSP_OK
                                       : run_fail(run, FSP_ERROR_DATA, "the file holds no labels");
}

static fsp_status read_array(fsp_run *run, const table_request *source, sample_sheet **sheet)
{
    const char **labels;
    size_t count;
    FSP_TRY(numpy_read_labels(run, source, &labels, &count));
    return sheet_of_labels(run, labels, count, sheet);
}

fsp_status sheet_open(fsp_run *run, table_request *source, sample_sheet **sheet)
{
    const char *path = source->path;
    FSP_TRY(source_open(run, source));
    FSP_TRY(unwrap_sheet(run, source));
    FSP_TRY(numpy_recognises(source) ? read_array(run, source, sheet)
            : cls_recognises(source) ? cls_read(run, source, sheet)
                                     : read_text(run, source, sheet));
    (*sheet)->origin = path;
    return FSP_OK;
}

fsp_status sheet_of_table(fsp_run *run, const table_request *table, sample_sheet **sheet)
{
    table_request source = {.options = table->options,
                            .declared = {.separator = ',', .header = true},
                            .content = table->declared.sheet,
                            .size = strlen(table->declared.sheet)};
    FSP_TRY(read_text(run, &source, sheet));
    (*sheet)->origin = "the samples' descriptions";
    (*sheet)->own = true;
    return FSP_OK;
}
