#include "destination.h"
#include "session.h"
#include "terminal/table.h"

#include <stdlib.h>

static void print_stability(const json_t *result)
{
    table_gap();
    table_prose("Chosen anew in %zu trials of %s", count_at(result, "trials"),
                text_at(result, "split"));
    if (json_is_number(json_object_get(result, "stability")))
        table_prose("Stability %.3f (1: always the same features; 0: as if at random)",
                    number_at(result, "stability"));
}

static void in_words(const json_t *result)
{
    bool split = json_object_get(result, "trials");
    table grid = {.layout = split ? "rrrrl" : "rrrl"};
    table_header(&grid, split ? "rank|index|score|chosen|name" : "rank|index|score|name");
    const json_t *feature;
    size_t rank = 0;
    FOR_EACH_AT (feature, result, "features") {
        table_cell(&grid, "%zu", ++rank);
        table_cell(&grid, "%zu", count_at(feature, "index"));
        table_number(&grid, "%#.6g", number_at(feature, "score"));
        if (split)
            table_number(&grid, "%.0f%%", 100 * number_at(feature, "frequency"));
        table_cell(&grid, "%s", text_at(feature, "name"));
    }
    table_finish(&grid);
    if (split)
        print_stability(result);
}

static fsp_status add_stability(session *work)
{
    const arguments *given = &work->given;
    fsp_evaluate_options options = {
        .split = given->split, .repeats = given->repeats, .search = given->search};
    char *text;
    TRY(fsp_selection_stability(work->context, work->specs[0], work->data, &options, &text));
    allocated(json_object_update_new(work->result, result_from_text(text)) == 0 ? work : NULL);

    double *by_index = allocated(calloc(fsp_data_table(work->data).features, sizeof *by_index));
    json_t *feature;
    FOR_EACH_AT (feature, work->result, "frequencies")
        by_index[count_at(feature, "index")] = number_at(feature, "frequency");
    FOR_EACH_AT (feature, work->result, "features")
        result_set(feature, "frequency", json_real(by_index[count_at(feature, "index")]));
    free(by_index);
    return FSP_OK;
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    if (given->output)
        TRY(destination_check_table(given->output, &given->operands));
    TRY(session_fit(work));
    TRY(session_query(work, fsp_model_selection));
    result_set(work->result, "fit_seconds", json_real(work->fit_seconds));
    const json_t *note;
    FOR_EACH_AT (note, work->result, "notes")
        session_note(work, json_string_value(note));
    if (given->split || given->repeats)
        TRY(add_stability(work));
    if (given->output) {
        TRY(fsp_model_reduce(work->context, work->model, work->data, &work->transformed));
        TRY(fsp_data_save(work->context, work->transformed, given->output));
    }
    return session_print(work, in_words);
}

const command select_command = {
    .name = "select",
    .synopsis = "DATA -p PIPELINE [-o OUT] [--split KIND:N]",
    .summary = "Rank the features that a pipeline keeps",
    .details = "Indices count the input's features from 0. OUT (.csv, .npy or .npz) gets the\n"
               "chosen columns. --split adds how often each is chosen from a part of the data.\n"
               "To measure accuracy, give the pipeline and a classifier to 'facespace evaluate'.",
    .examples = "  facespace select genes.csv -p 'jmi(k=20)' -o reduced.csv\n"
                "  facespace select genes.csv -p 'mrmr(k=20)' --split kfold:10\n"
                "  facespace select genes.csv -p 'standardize | lddr(features=50)' --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | WITH(REPORT) | WITH(FORMAT) | FIT_OPTIONS | WITH(OUTPUT) |
             WITH(SPLIT) | WITH(REPEATS),
    .needs = WITH(PIPELINE),
    .once = WITH(PIPELINE),
    .run = run,
};
