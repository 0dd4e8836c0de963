/* A line with the version, one with the sizes, and a header. In each row, columns that describe the
 * gene follow its name. In version 1.3, rows that describe the samples come before the genes. */
#include "io/tables/formats/gct.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/tables/formats/lines.h"
#include "io/tables/formats/writer.h"
#include "io/tables/stream.h"

typedef struct gct_sizes {
    size_t genes, samples, gene_fields, sample_fields;
} gct_sizes;

typedef struct gct_row {
    cell *cells;
    size_t count;
} gct_row;

bool gct_recognises(const table_request *request)
{
    scanner text = lines_of(request);
    text.end = text.next + min_size((size_t)(text.end - text.next), sizeof "\"#1.2\"");
    record line;
    next_line(&text, &line);
    if (!line_starts(line, "#1.2") && !line_starts(line, "#1.3"))
        return false;
    size_t length = strlen("#1.2") + (line.text[0] == '"');
    return line.length == length || strchr(SEPARATORS "\"", line.text[length]) ||
           (line.text[length] == ' ' &&
            (line.length == length + 1 || line.text[length + 1] <= ' '));
}

static fsp_status read_sizes(fsp_run *run, record line, gct_sizes *sizes)
{
    size_t found[] = {0, 0, 1, 0}, count = 0;
    for (size_t i = 0; i < line.length && count < COUNT_OF(found); i++) {
        size_t start = i, number = 0;
        for (; i < line.length && line.text[i] >= '0' && line.text[i] <= '9'; i++)
            number = min_size(10 * number + (size_t)(line.text[i] - '0'), LIMIT_ROWS);
        if (i > start)
            found[count++] = number;
    }
    *sizes = (gct_sizes){found[0], found[1], found[2], found[3]};
    if (!sizes->genes || !sizes->samples)
        return run_fail(run, FSP_ERROR_DATA,
                        "line 2 of a GCT file must give the numbers of genes and of samples");
    if (max_size(sizes->gene_fields, sizes->sample_fields) > LIMIT_SAMPLE_FIELDS)
        return run_fail(run, FSP_ERROR_DATA,
                        "line 2 is past the limit of %d fields that describe genes or samples",
                        LIMIT_SAMPLE_FIELDS);
    return FSP_OK;
}

static fsp_status read_row(fsp_run *run, record line, char separator, gct_sizes sizes, gct_row *row)
{
    FSP_TRY(line_cells(run, line, separator, &row->cells, &row->count));
    size_t expected = 1 + sizes.gene_fields + sizes.samples;
    while (row->count > expected && !row->cells[row->count - 1].length)
        row->count--;
    if (row->count != expected)
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu has %zu cells, but the %zu samples of line 2 need %zu; correct "
                        "one of them",
                        line.line, row->count, sizes.samples, expected);
    return FSP_OK;
}

static fsp_status check_genes(fsp_run *run, scanner text, gct_sizes sizes)
{
    record_cursor cursor;
    FSP_TRY(records_begin(run, text.next, (size_t)(text.end - text.next), &cursor));
    size_t genes = 0;
    for (record row; records_next(&cursor, &row);)
        genes++;
    if (genes != sizes.genes)
        return run_fail(
            run, FSP_ERROR_DATA,
            "line 2 promises %zu genes, but the file has %zu; copy it again, or correct "
            "that line",
            sizes.genes, genes);
    return FSP_OK;
}

/* The header and the rows that describe the samples, turned. */
static fsp_status write_sheet(fsp_run *run, const gct_row *rows, gct_sizes sizes,
                              table_request *request)
{
    writer *out;
    FSP_TRY(writer_create(run, LIMIT_UNPACKED_BYTES, &out));
    for (size_t j = 0; j < rows->count; j += j ? 1 : 1 + sizes.gene_fields)
        for (size_t i = 0; i <= sizes.sample_fields; i++) {
            cell value = i || j ? rows[i].cells[j] : cell_of("id");
            if (!cell_is(value, "-666")) /* the format's missing value */
                write_cell(out, value);
            write_letter(out, i < sizes.sample_fields ? ',' : '\n');
        }
    return writer_hand_over_sheet(out, request);
}

static fsp_status declare_gene_fields(fsp_run *run, gct_row header, size_t count,
                                      declared_layout *declared)
{
    const char **names;
    TRY_SCRATCH_ZEROS(run, names, count + 1);
    for (size_t j = 0; j < count; j++)
        TRY_TEXT(run, names[j], "%.*s", (int)header.cells[1 + j].length, header.cells[1 + j].text);
    declared->texts = names;
    return FSP_OK;
}

fsp_status gct_unwrap(fsp_run *run, table_request *request)
{
    scanner text = lines_of(request);
    record line, header;
    gct_sizes sizes;
    next_line(&text, &line);
    next_line(&text, &line);
    FSP_TRY(read_sizes(run, line, &sizes));
    next_line(&text, &header);
    char separator = first_separator(header);
    gct_row *rows;
    TRY_SCRATCH(run, rows, 1 + sizes.sample_fields);
    FSP_TRY(read_row(run, header, separator, sizes, rows));
    for (size_t i = 1; i <= sizes.sample_fields; i++) {
        next_line(&text, &line);
        FSP_TRY(read_row(run, line, separator, sizes, &rows[i]));
    }
    FSP_TRY(check_genes(run, text, sizes));
    request->declared = (declared_layout){
        .separator = separator, .header = true, .samples_in_columns = true, .lines_before = 2};
    FSP_TRY(declare_gene_fields(run, rows[0], sizes.gene_fields, &request->declared));
    if (!sizes.sample_fields) {
        request->content = header.text;
        request->size = (size_t)(text.end - header.text);
        return FSP_OK;
    }
    FSP_TRY(write_sheet(run, rows, sizes, request));
    writer *out;
    FSP_TRY(writer_create(run, SIZE_MAX, &out));
    write_bytes(out, header.text, header.length);
    write_repeated(out, text.next[-1], 1 + sizes.sample_fields); /* lines keep their numbers */
    write_bytes(out, text.next, (size_t)(text.end - text.next));
    return writer_hand_over(out, request);
}
