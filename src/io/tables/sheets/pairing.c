/* Samples are paired with the sheet's rows by name, through the column that lists most of the
 * table's names. They are paired in order only if the sheet has no names. A column of row numbers
 * does not count as names. */
#include "io/tables/sheets/pairing.h"

#include "base/text.h"
#include "io/tables/cell.h"
#include "io/tables/column_names.h"
#include "io/tables/labels.h"
#include "io/tables/levels.h"
#include "io/tables/spellings.h"

#include <ctype.h>
#include <stdlib.h>

/* The different names in a list. */
typedef struct name_set {
    levels places;
    const char **names;
} name_set;

typedef struct match {
    const sheet_column *column;
    name_set listed;
    int32_t *found; /* for each of the table's names, its place among those listed, or -1 */
    size_t count;
    const char *clash; /* a name that R spells as it does another */
} match;

/* Whether the words are 0, 1, 2 and so on, or 1, 2, 3. */
static bool are_row_numbers(const char *const *words, size_t count)
{
    size_t first = count && words[0] && *words[0] == '1';
    for (size_t i = 0; i < count; i++) {
        char *end;
        if (!words[i] || strtoul(words[i], &end, 10) != first + i || *end || end == words[i])
            return false;
    }
    return true;
}

static fsp_status gather(fsp_run *run, const char *const *words, size_t count, name_set *set)
{
    FSP_TRY(levels_find(run, words, count, &set->places));
    TRY_SCRATCH(run, set->names, set->places.count);
    for (size_t k = 0; k < set->places.count; k++)
        set->names[k] = words[set->places.first_rows[k]];
    return FSP_OK;
}

/* As R's make.names does to a header that it reads: 123-A becomes X123.A. */
static fsp_status spell_as_r(fsp_run *run, const name_set *set, name_set *spelt, const char **clash)
{
    const char **names;
    size_t count = set->places.count;
    TRY_SCRATCH(run, names, count);
    for (size_t k = 0; k < count; k++) {
        unsigned char first = (unsigned char)*set->names[k];
        char *name;
        TRY_TEXT(run, name, "%s%s", first < 0x80 && !isalpha(first) && first != '.' ? "X" : "",
                 set->names[k]);
        for (char *letter = name; *letter; letter++)
            if (!(*letter & 0x80) && !isalnum((unsigned char)*letter) && *letter != '_')
                *letter = '.';
        names[k] = name;
    }
    FSP_TRY(gather(run, names, count, spelt));
    for (size_t k = 0; k < count; k++)
        if (spelt->places.first_rows[spelt->places.codes[k]] != k)
            *clash = set->names[k];
    return FSP_OK;
}

static fsp_status match_sets(fsp_run *run, const name_set *wanted, const name_set *listed,
                             match *result)
{
    FSP_TRY(spellings_match(run, wanted->names, wanted->places.count, listed->names,
                            listed->places.count, &result->found));
    result->count = 0;
    for (size_t k = 0; k < wanted->places.count; k++)
        result->count += result->found[k] >= 0;
    return FSP_OK;
}

/* Whether a list holds numbers or text, judging by its last entry, since the first may be a
 * heading. R puts an X before a number. */
static cell_kind kind_of(const char *const *names, size_t count)
{
    while (count && !names[count - 1])
        count--;
    const char *name = count ? names[count - 1] : "";
    return cell_read(cell_of(name + (*name == 'X')), &(double){0});
}

/* Whether the column holds numbers of another kind than the samples' names, and so cannot list
 * them. This spares a look at every row. */
static bool holds_measurements(const sample_sheet *sheet, const sheet_column *column,
                               const name_set *samples)
{
    cell_kind kind = kind_of(column->words, sheet->rows);
    return column != sheet->columns && is_number(kind) &&
           kind != kind_of(samples->names, samples->places.count);
}

/* A search is slow, and most columns of a large sheet are categories or measurements. */
static bool is_worth_search(const sample_sheet *sheet, const match *candidate,
                            const name_set *samples)
{
    return 2 * candidate->listed.places.count > min_size(sheet->rows, samples->places.count) &&
           !holds_measurements(sheet, candidate->column, samples);
}

static fsp_status match_column(fsp_run *run, const sample_sheet *sheet, const sheet_column *column,
                               const name_set *samples, match *result)
{
    *result = (match){.column = column};
    FSP_TRY(gather(run, column->words, sheet->rows, &result->listed));
    if (column != sheet->columns && !is_worth_search(sheet, result, samples))
        return FSP_OK;
    FSP_TRY(match_sets(run, samples, &result->listed, result));
    if (result->count == min_size(samples->places.count, result->listed.places.count))
        return FSP_OK;
    match respelt = *result;
    name_set wanted, listed;
    FSP_TRY(spell_as_r(run, samples, &wanted, &respelt.clash));
    FSP_TRY(spell_as_r(run, &result->listed, &listed, &respelt.clash));
    FSP_TRY(match_sets(run, &wanted, &listed, &respelt));
    if (respelt.count <= result->count)
        return FSP_OK;
    /* Without a clash, the names have the same places in either spelling. */
    result->clash = respelt.clash;
    result->found = respelt.clash ? result->found : respelt.found;
    result->count = respelt.count;
    return FSP_OK;
}

static bool mostly_differ(const sample_sheet *sheet, const match *candidate)
{
    return 4 * candidate->listed.places.count > 3 * sheet->rows;
}

/* Whether the column is the unnamed row numbers that R and pandas write. */
static bool is_index(const sample_sheet *sheet, const sheet_column *column)
{
    return (!*column->heading || strcmp(column->heading, "Unnamed: 0") == 0) &&
           are_row_numbers(column->words, sheet->rows);
}

fsp_status pairing_count(fsp_run *run, const sample_sheet *sheet, const char *const *names,
                         size_t count, size_t *listed)
{
    arena mark = run->scratch;
    name_set samples;
    FSP_TRY(gather(run, names, count, &samples));
    *listed = 0;
    for (size_t j = 0; sheet->count > 1 && j < sheet->count && *listed < samples.places.count;
         j++) {
        if (holds_measurements(sheet, &sheet->columns[j], &samples))
            continue;
        match next;
        FSP_TRY(match_column(run, sheet, &sheet->columns[j], &samples, &next));
        if (mostly_differ(sheet, &next) && !is_index(sheet, next.column))
            *listed = max_size(*listed, next.count);
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* ---- By name ---- */

static bool may_hold_names(const table_request *request, const sample_sheet *sheet,
                           const sheet_column *column)
{
    const fsp_load_options *options = request->options;
    for (size_t i = 0; i < options->id_count; i++)
        if (sheet_find(sheet, options->ids[i]))
            return sheet_lists(sheet, options->ids, options->id_count, column);
    return sheet->count > 1 && column != sheet_find(sheet, request->label) &&
           column != sheet_find(sheet, options->weight) &&
           !sheet_lists(sheet, options->ignore, options->ignore_count, column);
}

static bool is_placed_as_names(const sample_sheet *sheet, const sheet_column *column)
{
    return column == sheet->columns
               ? !names_labels(column->heading)
               : names_ids(column->heading) || csv_heads_names(column->heading);
}

static int32_t row_of(const match *best, const name_set *samples, size_t sample)
{
    int32_t place = best->found[samples->places.codes[sample]];
    return place < 0 ? -1 : (int32_t)best->listed.places.first_rows[place];
}

static fsp_status refuse_rivals(fsp_run *run, const match *best, const match *rival,
                                const name_set *samples, size_t rows)
{
    for (size_t i = 0; i < rows; i++)
        if (row_of(best, samples, i) != row_of(rival, samples, i))
            return run_fail(run, FSP_ERROR_DATA,
                            "both '%s' and '%s' hold the samples' names, in different orders; "
                            "choose with --id",
                            best->column->heading, rival->column->heading);
    return FSP_OK;
}

/* Leaves `best` without a column if none holds names. */
static fsp_status find_names(fsp_run *run, const table_request *request, const sample_sheet *sheet,
                             const name_set *samples, const fsp_data *data, match *best)
{
    /* Numbers may match by chance, as ages do the numbers of rows. */
    bool numbered = !data->row_names || are_row_numbers(data->row_names, data->rows);
    bool chosen = false;
    for (const sheet_column *column = sheet->columns; column < sheet->columns + sheet->count;
         column++) {
        bool given = sheet_lists(sheet, request->options->ids, request->options->id_count, column);
        bool placed = is_placed_as_names(sheet, column);
        if (!may_hold_names(request, sheet, column) ||
            (!given && !placed && holds_measurements(sheet, column, samples)))
            continue;
        match next;
        FSP_TRY(match_column(run, sheet, column, samples, &next));
        /* It may be meant as names even if the table has none of them. */
        bool meant = given || (placed && mostly_differ(sheet, &next));
        bool most = 2 * next.count > min_size(samples->places.count, sheet->rows);
        if (!meant && !(most && (!numbered || !chosen)))
            continue;
        if (next.count && next.count == best->count && meant == chosen)
            FSP_TRY(refuse_rivals(run, best, &next, samples, data->rows));
        if (!best->column || next.count > best->count ||
            (next.count == best->count && meant && !chosen)) {
            *best = next;
            chosen = meant;
        }
    }
    return FSP_OK;
}

static fsp_status refuse_unmatched(fsp_run *run, const sample_sheet *sheet, const match *best,
                                   const fsp_data *data)
{
    const char *heading = best->column->heading;
    const char *example =
        best->listed.places.count ? best->listed.names[best->listed.places.count - 1] : "";
    const char *remedy = "give one label a line, in the samples' order";
    if (!sheet->unsure && *heading)
        TRY_TEXT(run, remedy, "give --ignore '%s' if it lists the samples in their order", heading);
    if (!data->row_names)
        return run_fail(run, FSP_ERROR_DATA,
                        "the table's samples have no names to match with those such as '%s'; name "
                        "the table's column of names with --id, or %s",
                        example, remedy);
    return run_fail(run, FSP_ERROR_DATA,
                    "it has names such as '%s', and the table others such as '%s'; spell them "
                    "alike, or %s",
                    example, data->row_names[0], remedy);
}

static fsp_status pair_by_name(fsp_run *run, sample_sheet *sheet, const match *best,
                               const name_set *samples, size_t count, int32_t *rows)
{
    if (best->clash)
        return run_fail(run, FSP_ERROR_DATA,
                        "the names match only as R spells them, and R spells '%s' as it does "
                        "another; write the table with check.names = FALSE",
                        best->clash);
    bool *used;
    TRY_SCRATCH_ZEROS(run, used, sheet->rows);
    for (size_t i = 0; i < count; i++) {
        rows[i] = row_of(best, samples, i);
        if (rows[i] >= 0)
            used[rows[i]] = true;
    }
    const levels *listed = &best->listed.places;
    for (size_t i = 0; i < sheet->rows; i++)
        if (listed->codes[i] >= 0 && !used[i] && used[listed->first_rows[listed->codes[i]]])
            return run_fail(run, FSP_ERROR_DATA, "'%s' is listed twice; remove one of its lines",
                            best->column->words[i]);
    size_t header = sheet->unsure && !used[0];
    for (size_t i = 0; i < count; i++)
        rows[i] -= (int32_t)header;
    sheet_skip_rows(sheet, header);
    return FSP_OK;
}

/* ---- In order ---- */

/* How many rows precede the samples: the header, and any title above a header with a usual name
 * such as 'label'. */
static size_t rows_above_samples(const sample_sheet *sheet, size_t samples)
{
    const sheet_column *last = &sheet->columns[sheet->count - 1];
    size_t spare = sheet->rows - min_size(samples, sheet->rows);
    if (sheet->unsure && spare && last->words[spare - 1] && names_labels(last->words[spare - 1]) &&
        !sheet_recurs(sheet, last, spare - 1))
        return spare;
    return spare && sheet_may_have_header(sheet, last);
}

/* A lone column may be names, or names and labels without a separator. */
static fsp_status refuse_names_as_labels(fsp_run *run, const sample_sheet *sheet,
                                         const name_set *samples, const fsp_data *data)
{
    match names;
    FSP_TRY(match_column(run, sheet, sheet->columns, samples, &names));
    if (data->rows > 2 && names.count == data->rows)
        return run_fail(run, FSP_ERROR_DATA,
                        "it lists only the samples' names; put each one's label after it");
    const char *first = sheet->columns->words[0];
    size_t word = first ? strcspn(first, " ") : 0;
    for (size_t i = 0; word && first[word] && i < data->rows; i++)
        if (cells_equal((cell){first, word}, cell_of(data->row_names[i])))
            return run_fail(run, FSP_ERROR_DATA,
                            "'%s' starts with a sample's name; put a comma or a tab between name "
                            "and label",
                            first);
    return FSP_OK;
}

static fsp_status pair_in_order(fsp_run *run, sample_sheet *sheet, const name_set *samples,
                                const fsp_data *data)
{
    const sheet_column *last = &sheet->columns[sheet->count - 1];
    size_t header = rows_above_samples(sheet, data->rows);
    if (sheet->rows - header != data->rows)
        return run_fail(run, FSP_ERROR_DATA, "%zu labels for %zu samples; give each sample one, %s",
                        sheet->rows - header, data->rows,
                        sheet->unsure && sheet->rows == data->rows + 1 && !header
                            ? "and make the first line 'label' if it is a header"
                            : "or add --samples columns if they are the columns of a text table");
    if (!header && sheet_may_have_header(sheet, last) && sheet->rows > 1 &&
        sheet_recurs(sheet, last, 1))
        return run_fail(run, FSP_ERROR_DATA,
                        "'%s' could be a header or the only sample of its class; start the file "
                        "with the line 'label'",
                        last->heading);
    sheet_skip_rows(sheet, header);
    return sheet->count == 1 && data->row_names ? refuse_names_as_labels(run, sheet, samples, data)
                                                : FSP_OK;
}

/* Whether the column adds nothing to the order of the rows. Row numbers that match none of the
 * table's names count only without a heading. */
static bool follows_order(const sample_sheet *sheet, const match *best, const fsp_data *data)
{
    const char *const *words = best->column->words;
    if (are_row_numbers(words, sheet->rows)) {
        if (!data->row_names ||
            ((sheet->unsure || is_index(sheet, best->column)) && !best->count) ||
            (sheet->rows == data->rows && are_row_numbers(data->row_names, data->rows)))
            return true;
    }
    /* Names that repeat can be paired only where both lists are the same. */
    size_t header = sheet->unsure && sheet->rows > data->rows;
    bool same = data->row_names && sheet->rows - header == data->rows && best->count < data->rows;
    for (size_t i = 0; same && i < data->rows; i++)
        same = words[header + i] && strcmp(words[header + i], data->row_names[i]) == 0;
    return same;
}

fsp_status pairing_find(fsp_run *run, const table_request *request, sample_sheet *sheet,
                        const fsp_data *data, pairing *pairs)
{
    int32_t *rows;
    TRY_SCRATCH(run, rows, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        rows[i] = (int32_t)i;
    *pairs = (pairing){NULL, rows, true};
    if (sheet->read_words)
        return FSP_OK;
    name_set samples;
    match best = {0};
    FSP_TRY(gather(run, data->row_names, data->row_names ? data->rows : 0, &samples));
    FSP_TRY(find_names(run, request, sheet, &samples, data, &best));
    pairs->names = best.column;
    pairs->in_order = !best.column || follows_order(sheet, &best, data);
    if (pairs->in_order)
        return pair_in_order(run, sheet, &samples, data);
    if (!best.count)
        return refuse_unmatched(run, sheet, &best, data);
    return pair_by_name(run, sheet, &best, &samples, data->rows, rows);
}
