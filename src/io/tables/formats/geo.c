/* Lines that start with !Sample_ have a cell per sample, and become the sample sheet. A cell of
 * characteristics is "key: value", and one line may hold other keys for other samples. */
#include "io/tables/formats/geo.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/tables/formats/lines.h"
#include "io/tables/formats/writer.h"
#include "io/tables/stream.h"

#define SAMPLE_LINE "!Sample_"
#define TABLE_BEGIN "!series_matrix_table_begin"
#define TABLE_END "!series_matrix_table_end"

enum { INSPECTED_BYTES = 256 };

typedef struct sheet_field {
    cell name;
    cell *values; /* one per sample; without text where it has none */
} sheet_field;

typedef struct geo_sheet {
    size_t samples, count;
    sheet_field fields[LIMIT_SAMPLE_FIELDS];
} geo_sheet;

bool geo_recognises(const table_request *request)
{
    scanner text = lines_of(request);
    text.end = text.next + min_size((size_t)(text.end - text.next), INSPECTED_BYTES);
    for (record line; next_line(&text, &line);)
        if (line.length)
            return line_starts(line, "!Series_") || line_starts(line, SAMPLE_LINE) ||
                   line_starts(line, TABLE_BEGIN);
    return false;
}

/* A sample's second value under one name goes to a field "name.1", and so on. */
static fsp_status put(fsp_run *run, geo_sheet *sheet, cell name, size_t sample, cell value)
{
    cell sought = name;
    size_t repeats = 0;
    for (size_t k = 0; k < sheet->count; k++) {
        sheet_field *field = &sheet->fields[k];
        if (!cells_equal(field->name, sought))
            continue;
        if (!field->values[sample].text) {
            field->values[sample] = value;
            return FSP_OK;
        }
        TRY_TEXT(run, sought.text, "%.*s.%zu", (int)name.length, name.text, ++repeats);
        sought.length = strlen(sought.text);
    }
    if (sheet->count == LIMIT_SAMPLE_FIELDS ||
        (sheet->count + 1) * sheet->samples > LIMIT_GEO_SHEET_CELLS)
        return run_fail(run, FSP_ERROR_DATA,
                        "the samples' descriptions are past the limit of %d fields or %d cells; "
                        "remove the lines of characteristics that you do not need",
                        LIMIT_SAMPLE_FIELDS, LIMIT_GEO_SHEET_CELLS);
    sheet_field *field = &sheet->fields[sheet->count++];
    field->name = sought;
    TRY_SCRATCH_ZEROS(run, field->values, sheet->samples);
    field->values[sample] = value;
    return FSP_OK;
}

static cell without_spaces(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (cell){start, (size_t)(end - start)};
}

static bool is_wanted(record line)
{
    static const char *const wanted[] = {SAMPLE_LINE "title", SAMPLE_LINE "source_name",
                                         SAMPLE_LINE "characteristics", SAMPLE_LINE "organism",
                                         SAMPLE_LINE "description"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (line_starts(line, wanted[i]))
            return true;
    return false;
}

static fsp_status add_line(fsp_run *run, record line, char separator, geo_sheet *sheet)
{
    cell *cells;
    size_t count;
    FSP_TRY(line_cells(run, line, separator, &cells, &count));
    while (count > sheet->samples + 1 && !cells[count - 1].length)
        count--;
    if (count != sheet->samples + 1)
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu describes %zu samples, but the table has %zu", line.line,
                        count - 1, sheet->samples);
    cell field = {cells->text + strlen(SAMPLE_LINE), cells->length - strlen(SAMPLE_LINE)};
    size_t channel = strlen("_ch1");
    if (memcmp(field.text + field.length - channel, "_ch1", channel) == 0)
        field.length -= channel;
    bool has_keys = cell_starts(field, "characteristics");
    for (size_t i = 0; i < sheet->samples; i++) {
        cell name = field, value = cells[i + 1];
        const char *colon = has_keys ? memchr(value.text, ':', value.length) : NULL;
        if (colon && colon > value.text) {
            name = without_spaces(value.text, colon);
            value = without_spaces(colon + 1, value.text + value.length);
        }
        if (value.length)
            FSP_TRY(put(run, sheet, name, i, value));
    }
    return FSP_OK;
}

static fsp_status write_sheet(fsp_run *run, scanner above, record header, table_request *request)
{
    geo_sheet *sheet;
    TRY_SCRATCH_ZEROS(run, sheet, 1);
    char separator = request->declared.separator;
    cell *names;
    FSP_TRY(line_cells(run, header, separator, &names, &sheet->samples));
    for (sheet->samples--; sheet->samples && !names[sheet->samples].length;)
        sheet->samples--;
    sheet->fields[sheet->count++] = (sheet_field){cell_of("geo_accession"), names + 1};
    for (record line; next_line(&above, &line);)
        if (is_wanted(line))
            FSP_TRY(add_line(run, line, separator, sheet));
    if (sheet->count == 1)
        return FSP_OK;
    writer *out;
    FSP_TRY(writer_create(run, LIMIT_UNPACKED_BYTES, &out));
    for (size_t i = 0; i <= sheet->samples; i++)
        for (size_t k = 0; k < sheet->count; k++) {
            write_cell(out, i ? sheet->fields[k].values[i - 1] : sheet->fields[k].name);
            write_letter(out, k + 1 < sheet->count ? ',' : '\n');
        }
    return writer_hand_over_sheet(out, request);
}

/* Sought from the end, so that the table is not gone through. NULL if it is not there. */
static const char *find_table_end(const char *start, const char *end)
{
    for (const char *mark = end; (mark = memrchr(start, '!', (size_t)(mark - start)));)
        if (cell_starts((cell){mark, (size_t)(end - mark)}, TABLE_END))
            return mark > start && mark[-1] == '"' ? mark - 1 : mark;
    return NULL;
}

fsp_status geo_unwrap(fsp_run *run, table_request *request, bool for_labels)
{
    scanner text = lines_of(request), above = text;
    record line, header;
    while (next_line(&text, &line) && !line_starts(line, TABLE_BEGIN))
        above.end = text.next;
    text.end = find_table_end(text.next, text.end);
    if (!text.end)
        return run_fail(run, FSP_ERROR_DATA,
                        "this series matrix has no table between " TABLE_BEGIN " and " TABLE_END
                        "; it may be truncated, so download it again");
    next_line(&text, &header);
    if (text.next == text.end && !for_labels)
        return run_fail(run, FSP_ERROR_DATA,
                        "this series matrix describes its samples but has no values, as is usual "
                        "for sequencing; give the counts from the series' supplementary files, and "
                        "this file as --labels");
    request->declared = (declared_layout){.separator = first_separator(header),
                                          .header = true,
                                          .samples_in_columns = true,
                                          .lines_before = header.line - 1};
    request->content = header.text;
    request->size = (size_t)(text.end - header.text);
    return write_sheet(run, above, header, request);
}
