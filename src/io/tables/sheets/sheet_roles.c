#include "io/tables/sheets/sheet_roles.h"

#include "base/text.h"
#include "io/tables/cell.h"
#include "io/tables/column_names.h"
#include "io/tables/labels.h"
#include "io/tables/levels.h"
#include "io/tables/sheets/pairing.h"

#include <stdlib.h>

enum { MOST_LISTED = 12 };

static const char *const option_of[FACT_KINDS] = {"--label", "--group", "--weight"};

typedef struct choosing {
    const table_request *request;
    const sample_sheet *sheet;
    pairing pairs;
    size_t samples;
    sheet_column *chosen[FACT_KINDS];
    const char *reasons[FACT_KINDS];
} choosing;

static sheet_column *end_of(const sample_sheet *sheet)
{
    return sheet->columns + sheet->count;
}

/* The column that --label names. In a file with more than two columns, it may also give a
 * number. */
static sheet_column *find_label(const sample_sheet *sheet, const char *given)
{
    sheet_column *found = sheet_find(sheet, given);
    if (found || !given || sheet->own || sheet->count <= 2)
        return found;
    char *end;
    size_t number = strtoul(given, &end, 10);
    return !*end && number >= 1 && number <= sheet->count ? &sheet->columns[number - 1] : NULL;
}

static choosing as_options_say(const table_request *request, const sample_sheet *sheet)
{
    return (choosing){request, sheet,
                      .chosen = {find_label(sheet, request->label),
                                 sheet_find(sheet, request->group),
                                 sheet_find(sheet, request->options->weight)}};
}

static bool is_free(const choosing *job, const sheet_column *column)
{
    const fsp_load_options *options = job->request->options;
    for (fact_kind kind = 0; kind < FACT_KINDS; kind++)
        if (column == job->chosen[kind])
            return false;
    return column != job->pairs.names &&
           !sheet_lists(job->sheet, options->ignore, options->ignore_count, column);
}

static fsp_status refuse(fsp_run *run, const choosing *job, const char *cause, const char *option)
{
    const sample_sheet *sheet = job->sheet;
    text_builder list = text_in(&run->scratch);
    size_t listed = 0;
    for (int all = 0; all < 2 && !listed; all++)
        for (const sheet_column *next = sheet->columns; next < end_of(sheet); next++)
            if (*next->heading && next != job->pairs.names && (all || !next->unlikely) &&
                listed++ < MOST_LISTED)
                FSP_TRY(text_append(run, &list, "%s'%s'", listed > 1 ? ", " : "",
                                    cell_excerpt(cell_of(next->heading)).characters));
    if (!listed)
        return run_fail(run, FSP_ERROR_DATA, "%s; %s has no named columns for %s, so %s", cause,
                        sheet->origin, option, sheet->own ? "give --labels FILE" : "add a header");
    return run_fail(run, FSP_ERROR_DATA, "%s; give %s a column of %s, such as %s%s", cause, option,
                    sheet->origin, list.characters, listed > MOST_LISTED ? " and more" : "");
}

static fsp_status refuse_absent(fsp_run *run, const sample_sheet *sheet, const char *option,
                                const char *heading)
{
    const char *cause;
    TRY_TEXT(run, cause, "there is no column '%s'", heading);
    return refuse(run, &(choosing){.sheet = sheet}, cause, option);
}

fsp_status sheet_check_options(fsp_run *run, const table_request *request,
                               const sample_sheet *sheet)
{
    const char *given[FACT_KINDS] = {request->labels ? NULL : request->label, request->group,
                                     request->options->weight};
    for (fact_kind kind = 0; kind < FACT_KINDS && !request->schema; kind++)
        if (given[kind] && !sheet_find(sheet, given[kind]) &&
            !sheet_find(request->sheet, given[kind]))
            return refuse_absent(run, sheet, option_of[kind], given[kind]);
    return FSP_OK;
}

fsp_status sheet_gives_labels(fsp_run *run, const table_request *request, const sample_sheet *sheet,
                              bool *gives)
{
    choosing job = as_options_say(request, sheet);
    *gives = true;
    if (sheet->own || job.chosen[FACT_LABEL] ||
        !(job.chosen[FACT_GROUP] || job.chosen[FACT_WEIGHT]))
        return FSP_OK;
    /* The sheet was given for its groups or weights. It gives labels too only if another column has
     * words that repeat, or a name such as 'label'. */
    *gives = false;
    for (const sheet_column *next = sheet->columns; !request->label && next < end_of(sheet);
         next++) {
        levels found;
        FSP_TRY(levels_find(run, next->words, sheet->rows, &found));
        *gives |= is_free(&job, next) && (found.count < sheet->rows || names_labels(next->heading));
    }
    return FSP_OK;
}

/* A cell for each of the table's samples. */
static fsp_status words_of(fsp_run *run, const choosing *job, sheet_column *column,
                           const char *const **result)
{
    if (job->sheet->read_words && !column->words)
        FSP_TRY(job->sheet->read_words(run, job->sheet->source, column));
    const char **words;
    TRY_SCRATCH(run, words, job->samples);
    for (size_t i = 0; i < job->samples; i++)
        words[i] = job->pairs.rows[i] < 0 ? NULL : column->words[job->pairs.rows[i]];
    *result = words;
    return FSP_OK;
}

/* How many of the table's samples have a cell, and how many of those differ. */
typedef struct variety {
    size_t filled, distinct;
} variety;

static fsp_status variety_of(fsp_run *run, const choosing *job, sheet_column *column,
                             variety *result)
{
    const char *const *words;
    levels found;
    FSP_TRY(words_of(run, job, column, &words));
    FSP_TRY(levels_find(run, words, job->samples, &found));
    *result = (variety){0, found.count};
    for (size_t i = 0; i < job->samples; i++)
        result->filled += words[i] != NULL;
    return FSP_OK;
}

typedef enum claim { NO_CLAIM, UNLIKELY, LIKELY, USUAL_NAME } claim;

static fsp_status claim_of(fsp_run *run, const choosing *job, sheet_column *column, claim *result)
{
    /* In the table's own sheet, such as AnnData's obs, a column y is a cell's position. */
    bool usual = names_labels(column->heading) && (column->heading[1] || !job->sheet->own);
    *result = !is_free(job, column) ? NO_CLAIM : usual ? USUAL_NAME : UNLIKELY;
    if (*result != UNLIKELY)
        return FSP_OK;
    if (job->sheet->read_words) {
        *result = NO_CLAIM;
        return FSP_OK;
    }
    variety cells;
    FSP_TRY(variety_of(run, job, column, &cells));
    column->unlikely = cells.distinct < 2 || cells.distinct == cells.filled;
    if (column->unlikely && job->sheet->own)
        *result = NO_CLAIM;
    else if (!column->unlikely && job->sheet->own)
        *result = LIKELY;
    return FSP_OK;
}

/* Takes the one column with a name such as 'label', or else the only one without another role. In
 * the table's own sheet, columns that differ for every sample or for none do not count. */
static fsp_status guess_label(fsp_run *run, choosing *job)
{
    const sample_sheet *sheet = job->sheet;
    sheet_column *found = NULL;
    claim best = UNLIKELY;
    size_t rivals = 0;
    for (sheet_column *next = sheet->columns; next < end_of(sheet); next++) {
        claim own;
        FSP_TRY(claim_of(run, job, next, &own));
        if (own > best)
            best = own, rivals = 0;
        if (own == best)
            found = next, rivals++;
    }
    if (rivals == 1) {
        job->chosen[FACT_LABEL] = found;
        job->reasons[FACT_LABEL] = best == LIKELY ? "the only description that repeats" : NULL;
    }
    if (rivals == 1 || (job->request->schema && sheet->own))
        return FSP_OK;
    return refuse(run, job, "cannot tell which column holds the labels", "--label");
}

/* Rows of one patient must stay on one side of a split. */
static fsp_status guess_group(fsp_run *run, choosing *job)
{
    variety labels = {0}, cells;
    if (job->chosen[FACT_LABEL])
        FSP_TRY(variety_of(run, job, job->chosen[FACT_LABEL], &labels));
    for (sheet_column *next = job->sheet->columns; next < end_of(job->sheet); next++) {
        if (!names_subjects(next->heading) || !is_free(job, next))
            continue;
        FSP_TRY(variety_of(run, job, next, &cells));
        if (cells.distinct == cells.filled || cells.distinct < 2)
            continue;
        if (cells.filled >= labels.filled &&
            makes_groups(cells.distinct, cells.filled, labels.distinct)) {
            job->chosen[FACT_GROUP] = next;
            job->reasons[FACT_GROUP] = "an id that repeats";
            return FSP_OK;
        }
        run_warn(
            run,
            "'%s' repeats in %s; give --group '%s' to keep its samples together, or --ignore it",
            next->heading, job->sheet->origin, next->heading);
    }
    return FSP_OK;
}

static fsp_status take_fact(fsp_run *run, const choosing *job, fact_kind kind, sample_fact *fact)
{
    sheet_column *column = job->chosen[kind];
    for (fact_kind other = 0; other < kind; other++)
        if (job->chosen[other] == column)
            return run_fail(run, FSP_ERROR_USAGE, "%s and %s name the same column",
                            option_of[other], option_of[kind]);
    *fact = (sample_fact){.source = job->sheet->origin, .reason = job->reasons[kind]};
    if (*column->heading) {
        fact->column = column->heading;
        TRY_TEXT(run, fact->source, "'%s' of %s", cell_excerpt(cell_of(column->heading)).characters,
                 fact->source);
    }
    if (kind == FACT_LABEL && !job->sheet->own)
        TRY_TEXT(run, fact->source, "%s (%s)", fact->source,
                 job->pairs.in_order ? "in order" : "by name");
    return words_of(run, job, column, &fact->words);
}

/* Whether a --label that the sheet lacks has a meaning all the same: it was given for other data,
 * or it names the table's own labels, which the sheet's replace. */
static bool is_spare(const table_request *request, const fsp_data *data)
{
    bool spare = request->schema || request->options->reused;
    for (size_t i = 0; i < data->note_count; i++)
        spare |= data->notes[i].column && strcasecmp(data->notes[i].column, request->label) == 0;
    return spare;
}

fsp_status sheet_find_facts(fsp_run *run, const table_request *request, sample_sheet *sheet,
                            bool with_labels, const fsp_data *data, sample_fact facts[FACT_KINDS])
{
    choosing job = as_options_say(request, sheet);
    job.samples = data->rows;
    FSP_TRY(run_locate(run, pairing_find(run, request, sheet, data, &job.pairs), sheet->origin));
    if (!with_labels)
        job.chosen[FACT_LABEL] = NULL;
    else if (!job.chosen[FACT_LABEL] && request->label && !is_spare(request, data))
        return refuse_absent(run, sheet, "--label", request->label);
    else if (!job.chosen[FACT_LABEL])
        FSP_TRY(guess_label(run, &job));
    if (!request->schema && !request->group && !request->options->group_pattern && !data->groups)
        FSP_TRY(guess_group(run, &job));
    for (fact_kind kind = 0; kind < FACT_KINDS; kind++)
        if (job.chosen[kind])
            FSP_TRY(take_fact(run, &job, kind, &facts[kind]));
    return FSP_OK;
}

fsp_status sheet_peek_labels(fsp_run *run, const table_request *request, const char *const *names,
                             size_t samples, const char *const **labels)
{
    sample_sheet sheet = *request->sheet; /* pairing changes it */
    TRY_COPY(run, &run->scratch, sheet.columns, request->sheet->columns, sheet.count);
    choosing job = as_options_say(request, &sheet);
    job.samples = samples;
    fsp_data named = {.rows = samples, .row_names = names};
    FSP_TRY(run_locate(run, pairing_find(run, request, &sheet, &named, &job.pairs), sheet.origin));
    if (!job.chosen[FACT_LABEL])
        FSP_TRY(guess_label(run, &job));
    *labels = NULL;
    return job.chosen[FACT_LABEL] ? words_of(run, &job, job.chosen[FACT_LABEL], labels) : FSP_OK;
}
