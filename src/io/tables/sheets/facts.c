#include "io/tables/sheets/facts.h"

#include "base/text.h"
#include "io/tables/cell.h"
#include "io/tables/labels.h"
#include "io/tables/notes.h"

static const char *const nouns[FACT_KINDS] = {"label", "group", "weight"};

static fsp_status refuse_sample(fsp_run *run, const fsp_data *data, size_t row,
                                const sample_fact *fact, const char *lack, const char *remedy)
{
    const char *sample;
    TRY_TEXT(run, sample, "%zu", row + 1);
    if (data->row_names)
        TRY_TEXT(run, sample, "'%s'", cell_excerpt(cell_of(data->row_names[row])).characters);
    return run_fail(run, FSP_ERROR_DATA, "sample %s has no %s in %s; %s", sample, lack,
                    fact->source, remedy);
}

/* data_take_rows copies into scratch, so it is lent the data's own memory as that. */
static fsp_status keep_rows(fsp_run *run, const size_t *rows, size_t count, fsp_data *data)
{
    arena scratch = run->scratch;
    fsp_data kept;
    run->scratch = data->memory;
    fsp_status status = data_take_rows(run, data, rows, count, &kept);
    if (status == FSP_OK)
        *data = kept;
    data->memory = run->scratch;
    run->scratch = scratch;
    return status;
}

static fsp_status keep_labelled(fsp_run *run, sample_fact facts[FACT_KINDS], fsp_data *data)
{
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        if (facts[FACT_LABEL].words[i])
            rows[count++] = i;
    if (!count)
        return run_fail(run, FSP_ERROR_DATA, "no sample has a label in %s",
                        facts[FACT_LABEL].source);
    for (sample_fact *fact = facts; fact < facts + FACT_KINDS; fact++) {
        if (!fact->words)
            continue;
        const char **words;
        TRY_SCRATCH(run, words, count);
        for (size_t i = 0; i < count; i++)
            words[i] = fact->words[rows[i]];
        fact->words = words;
    }
    return count < data->rows ? keep_rows(run, rows, count, data) : FSP_OK;
}

static fsp_status assign_weights(fsp_run *run, const sample_fact *fact, fsp_data *data)
{
    double *weights;
    TRY_ALLOC(run, &data->memory, weights, data->rows);
    for (size_t i = 0; i < data->rows; i++) {
        cell_kind kind = cell_read(cell_of(fact->words[i]), &weights[i]);
        if (!is_number(kind) || kind == CELL_COMMA_OR_THOUSANDS || !isfinite(weights[i]) ||
            weights[i] < 0)
            return refuse_sample(run, data, i, fact, "usable weight",
                                 "write a number, 0 or more, with a decimal point");
    }
    data->weights = weights;
    return FSP_OK;
}

static fsp_status assign(fsp_run *run, const table_request *request, fact_kind kind,
                         const sample_fact *fact, fsp_data *data)
{
    size_t gap = first_gap(fact->words, data->rows);
    bool wanted = kind == FACT_GROUP
                      ? takes_groups(request) && gap == data->rows
                      : kind == FACT_LABEL && (gap == data->rows || request->options->labels);
    if (request->schema && !wanted)
        return FSP_OK;
    if (gap < data->rows)
        return refuse_sample(run, data, gap, fact, nouns[kind],
                             kind == FACT_LABEL
                                 ? "add one, or leave out such samples with --labelled-only"
                                 : "add one, or remove the sample");
    bool exact = request->options->exact_labels;
    FSP_TRY(kind == FACT_LABEL   ? labels_assign(run, fact->words, exact, data)
            : kind == FACT_GROUP ? groups_assign(run, fact->words, exact, data)
                                 : assign_weights(run, fact, data));
    const char *words;
    TRY_TEXT(run, words, "%ss from %s%s%s", nouns[kind], fact->source, fact->reason ? ": " : "",
             fact->reason ? fact->reason : "");
    return notes_add(run, (data_note){fact->column, nouns[kind], fact->reason}, words, data);
}

fsp_status facts_apply(fsp_run *run, const table_request *request, sample_fact facts[FACT_KINDS],
                       fsp_data *data)
{
    size_t rows = data->rows;
    if (facts[FACT_LABEL].words && request->options->labelled_only)
        FSP_TRY(keep_labelled(run, facts, data));
    for (fact_kind kind = 0; kind < FACT_KINDS; kind++)
        if (facts[kind].words)
            FSP_TRY(assign(run, request, kind, &facts[kind], data));
    if (data->rows == rows)
        return FSP_OK;
    const char *dropped;
    TRY_TEXT(run, dropped, "left out %zu sample%s without a label", rows - data->rows,
             rows - data->rows == 1 ? "" : "s");
    return notes_add(run, (data_note){NULL, "rows", dropped}, dropped, data);
}
