#include "io/tables/csv/orientation.h"

#include "base/text.h"
#include "io/tables/csv/margin.h"
#include "io/tables/sheets/pairing.h"
#include "io/tables/source.h"
#include "io/tables/spellings.h"

enum { PIECE_BYTES = 1 << 24, LISTING_BYTES = 256 /* that it takes to list a line */ };

/* What the names in the first column show. They are read a piece at a time, as there may be more
 * than memory holds. */
typedef struct margin_survey {
    size_t column, count;
    const char *const *wanted; /* the names of a model's features, if it has any */
    size_t wanted_count;
    bool *present;             /* for each of them */
    const sample_sheet *sheet; /* whose names are counted, or NULL */
    size_t listed;
} margin_survey;

static fsp_status mark_present(fsp_run *run, const margin_survey *survey, const char *const *names,
                               size_t count, bool *present)
{
    int32_t *found;
    FSP_TRY(spellings_match(run, survey->wanted, survey->wanted_count, names, count, &found));
    for (size_t i = 0; i < survey->wanted_count; i++)
        present[i] |= found[i] >= 0;
    return FSP_OK;
}

static fsp_status survey_piece(fsp_run *run, const csv_layout *piece, margin_survey *survey)
{
    csv_margin margin;
    FSP_TRY(csv_list_lines(run, piece, survey->column, &margin));
    survey->count += margin.count;
    FSP_TRY(data_check_size(run, survey->count, 1));
    size_t listed = 0;
    if (survey->sheet)
        FSP_TRY(pairing_count(run, survey->sheet, margin.names, margin.count, &listed));
    survey->listed += listed;
    return survey->wanted ? mark_present(run, survey, margin.names, margin.count, survey->present)
                          : FSP_OK;
}

static fsp_status survey_margin(fsp_run *run, const table_request *request,
                                const csv_layout *layout, margin_survey *survey)
{
    const data_schema *schema = request->schema;
    if (schema && schema->feature_names) {
        survey->wanted = schema->feature_names;
        survey->wanted_count = schema->input.features;
    }
    TRY_SCRATCH_ZEROS(run, survey->present, survey->wanted_count);
    /* Each piece is matched against all wanted names, so it has no fewer lines. */
    size_t lines = max_size(survey->wanted_count,
                            PIECE_BYTES / (layout->sample->source.length + LISTING_BYTES) + 1);
    csv_layout piece = *layout;
    for (record_cursor rest = layout->body; records_remain(rest);) {
        arena mark = run->scratch;
        piece.body = records_take(&rest, lines);
        FSP_TRY(survey_piece(run, &piece, survey));
        arena_rewind(&run->scratch, mark);
        if (request->parts)
            source_release(request);
    }
    return FSP_OK;
}

static bool most_are(const bool *present, size_t count)
{
    size_t hits = 0;
    for (size_t i = 0; i < count; i++)
        hits += present[i];
    return 2 * hits > count;
}

/* Whether most of the wanted names stand in the header, and whether they do in the margin. */
static fsp_status locate(fsp_run *run, const csv_layout *layout, const margin_survey *margin,
                         bool sides[2])
{
    bool *in_header;
    TRY_SCRATCH_ZEROS(run, in_header, margin->wanted_count);
    if (layout->names)
        FSP_TRY(mark_present(run, margin, layout->names, layout->columns, in_header));
    sides[0] = most_are(in_header, margin->wanted_count);
    sides[1] = most_are(margin->present, margin->wanted_count);
    return FSP_OK;
}

static fsp_status refuse(fsp_run *run, const char *cause)
{
    return run_fail(run, FSP_ERROR_DATA, "%s; give --samples rows or --samples columns", cause);
}

static bool header_repeats(const csv_layout *layout, size_t column)
{
    for (size_t j = column + 1; j < layout->columns; j++)
        if (*layout->names[j] && strcmp(layout->names[j], layout->names[column]) == 0)
            return true;
    return false;
}

/* Counts the lines whose name in `column` says that they hold labels, as in a gene table. If the
 * first name recurs, the column lists classes instead, of which one may be called 'target'. Every
 * long table with ids comes this way, so no line is kept in memory. */
static fsp_status count_label_rows(fsp_run *run, const table_request *request,
                                   const csv_layout *layout, size_t column, size_t *rows,
                                   bool *lists_classes)
{
    splitter *split;
    char *name; /* a longer one would be neither a usual name nor the given one */
    size_t room = sizeof(cell_string) + (request->label ? strlen(request->label) : 0);
    FSP_TRY(splitter_create(run, layout->separator, &split));
    TRY_SCRATCH(run, name, room);
    cell first = cell_at(layout->sample, column), next = {0};
    record_cursor cursor = layout->body;
    const char *released = cursor.next;
    record source;
    for (size_t i = 0; !*lists_classes && records_next(&cursor, &source); i++) {
        FSP_TRY(splitter_start(run, split, source));
        for (size_t j = 0; j <= column; j++)
            FSP_TRY(splitter_take(run, split, &next));
        *lists_classes = i && cells_equal(next, first);
        *(char *)mempcpy(name, next.text, min_size(next.length, room - 1)) = '\0';
        /* --label 5 means the fifth column, even where rows are numbered. */
        *rows += csv_names_label_row(request, name) && name[strspn(name, "0123456789")];
        if (cursor.next - released > PIECE_BYTES) {
            released = cursor.next;
            FSP_TRY(data_check_size(run, i, 1));
            if (request->parts)
                source_release(request);
        }
    }
    return FSP_OK;
}

static fsp_status decide_by_label_row(fsp_run *run, const table_request *request,
                                      const csv_layout *layout, const margin_survey *margin,
                                      bool *turned)
{
    size_t rows = 0;
    bool lists_classes = false;
    FSP_TRY(count_label_rows(run, request, layout, margin->column, &rows, &lists_classes));
    if (lists_classes)
        return FSP_OK;
    bool column = false;
    for (size_t j = 0; layout->names && j < layout->columns; j++)
        column |= csv_names_label_row(request, layout->names[j]);
    bool corner = column && csv_names_label_row(request, layout->names[margin->column]);
    if (corner) {
        *turned =
            csv_holds_text(layout, margin->column) && header_repeats(layout, margin->column + 1);
        return FSP_OK;
    }
    bool rival = column;
    for (size_t j = margin->column + 1; rows == 1 && j < layout->columns; j++)
        rival |= csv_holds_text(layout, j);
    if (rows == 1 && rival)
        return refuse(run, "both a row and a column could hold the labels");
    *turned = rows == 1;
    return FSP_OK;
}

static fsp_status decide_by_model(fsp_run *run, const csv_layout *layout,
                                  const margin_survey *margin, bool *turned)
{
    bool sides[2];
    FSP_TRY(locate(run, layout, margin, sides));
    *turned = sides[1];
    return sides[0] && sides[1] ? refuse(run, "the header and the first column have the same names")
                                : FSP_OK;
}

/* The samples are on the side where the sheet lists more names. It may list others too, or only
 * some. */
static fsp_status decide_by_sheet(fsp_run *run, const table_request *request,
                                  const csv_layout *layout, margin_survey *margin, bool *turned)
{
    const sample_sheet *sheet = request->sheet;
    size_t columns = layout->columns - margin->column - 1, listed = 0;
    if (layout->names)
        FSP_TRY(pairing_count(run, sheet, layout->names, layout->columns, &listed));
    bool in_header = listed > 1 && 2 * listed > min_size(columns, sheet->rows);
    if (!in_header && !sheet_fits(sheet, columns))
        return FSP_OK;
    margin->sheet = sheet;
    FSP_TRY(survey_margin(run, request, layout, margin));
    if (in_header && listed == margin->listed)
        return refuse(run, "the header and the first column have the same names");
    *turned = in_header && listed > margin->listed;
    if (!in_header && !margin->listed && sheet_fits(sheet, margin->count) &&
        csv_holds_text(layout, margin->column))
        return refuse(run, "there are as many labels as rows and as columns");
    return FSP_OK;
}

static fsp_status decide(fsp_run *run, const table_request *request, const csv_layout *layout,
                         margin_survey *margin, bool *turned)
{
    if (!(request->schema && request->schema->feature_names))
        return request->sheet ? decide_by_sheet(run, request, layout, margin, turned)
                              : decide_by_label_row(run, request, layout, margin, turned);
    FSP_TRY(survey_margin(run, request, layout, margin));
    return decide_by_model(run, layout, margin, turned);
}

fsp_status csv_find_orientation(fsp_run *run, const table_request *request,
                                const csv_layout *layout, bool *turned)
{
    *turned = samples_said(request, "columns") ||
              (request->declared.samples_in_columns && !request->samples);
    size_t first = csv_first_column(layout);
    if (request->samples || *turned || first + 1 == layout->columns ||
        !(request->sheet || csv_holds_names(layout, first)))
        return FSP_OK;
    arena mark = run->scratch;
    margin_survey margin = {.column = first};
    FSP_TRY(decide(run, request, layout, &margin, turned));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
