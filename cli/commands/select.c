#include "session.h"
#include "table.h"

static void in_words(const json_t *result)
{
    table grid = {.layout = "rrrl"};
    table_header(&grid, "rank|index|score|name");
    const json_t *feature;
    size_t rank = 0;
    FOR_EACH_AT (feature, result, "features") {
        table_cell(&grid, "%zu", ++rank);
        table_cell(&grid, "%zu", count_at(feature, "index"));
        table_cell(&grid, "%#.6g", number_at(feature, "score"));
        table_cell(&grid, "%s", text_at(feature, "name"));
    }
    table_finish(&grid);
}

static fsp_status run(session *work)
{
    TRY(session_fit(work));
    TRY(session_query(work, fsp_model_selection));
    result_set(work->result, "fit_seconds", json_real(work->fit_seconds));
    const json_t *note;
    FOR_EACH_AT (note, work->result, "notes")
        session_note(work, json_string_value(note));
    return session_print(work, in_words);
}

const command select_command = {
    .name = "select",
    .synopsis = "DATA -p PIPELINE",
    .summary = "Rank the features that a pipeline keeps",
    .details = "Indices count the input's features from 0. This uses all the data; to measure a\n"
               "selection, give the pipeline and a classifier to 'facespace evaluate'.",
    .examples = "  facespace select genes.csv -p 'fisher_score(k=20)'\n"
                "  facespace select genes.csv -p 'standardize | lddr(features=50)' --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | FIT_OPTIONS,
    .needs = WITH(PIPELINE),
    .once = WITH(PIPELINE),
    .run = run,
};
