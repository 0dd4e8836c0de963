#include "session.h"
#include "table.h"

static void print_protocol(const json_t *result)
{
    size_t trials = count_at(result, "trials");
    print_line("Split %s: %zu trial%s, training on %.0f samples and testing on %.0f",
               text_at(result, "split"), trials, trials == 1 ? "" : "s",
               number_at(result, "train_samples"), number_at(result, "test_samples"));
    putchar('\n');
}

static void add_row(table *grid, const json_t *row)
{
    const json_t *accuracy = json_object_get(row, "accuracy");
    table_cell(grid, "%.2f%%", 100 * number_at(accuracy, "mean"));
    if (json_array_size(json_object_get(accuracy, "trials")) > 1)
        table_cell(grid, "%.2f", 100 * number_at(accuracy, "std"));
    else
        table_cell(grid, "-");
    table_cell(grid, "±%.2f", 100 * number_at(accuracy, "ci95"));
    table_cell(grid, "%.2f%%", 100 * number_at(json_object_get(row, "balanced_accuracy"), "mean"));
    table_cell(grid, "%.0f", number_at(row, "dimension"));
    table_cell(grid, "%s", duration(number_at(row, "fit_seconds")).text);
    table_cell(grid, "%s", duration(number_at(row, "predict_seconds")).text);
    table_cell(grid, "%s", text_at(row, "pipeline"));
}

static void print_chosen(const json_t *row)
{
    if (json_array_size(json_object_get(row, "chosen")) == 0)
        return;
    putchar('\n');
    print_line("Chosen from %s", text_at(row, "pipeline"));
    table grid = {.layout = "rll", .indent = 2};
    const json_t *choice;
    FOR_EACH_AT (choice, row, "chosen") {
        table_cell(&grid, "%zu", count_at(choice, "trials"));
        table_cell(&grid, count_at(choice, "trials") == 1 ? "trial" : "trials");
        table_cell(&grid, "%s", text_at(choice, "pipeline"));
    }
    table_finish(&grid);
}

static void in_words(const json_t *result)
{
    print_protocol(result);
    table grid = {.layout = "rrrrrrrl"};
    table_header(&grid, "accuracy|std|95% CI|balanced|dimension|fit|predict|pipeline");
    const json_t *row;
    FOR_EACH_AT (row, result, "results")
        add_row(&grid, row);
    table_finish(&grid);
    FOR_EACH_AT (row, result, "results")
        print_chosen(row);
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    TRY(session_load_training(work));
    if (given->test)
        TRY(session_load(work, given->test, &work->test));

    fsp_evaluate_options options = {.split = given->split,
                                    .repeats = given->repeats,
                                    .test = work->test,
                                    .search = given->search};
    char *text;
    TRY(fsp_evaluate(work->context, (const fsp_spec *const *)work->specs, work->spec_count,
                     work->data, &options, &text));
    work->result = result_from_text(text);
    return session_print(work, in_words);
}

const command evaluate_command = {
    .name = "evaluate",
    .synopsis = "DATA [-p PIPELINE]... [--split KIND:N | --test DATA]",
    .summary = "Measure and compare pipelines on held-out data",
    .details = "Every pipeline gets the same splits, and every stage is refitted in each trial.\n"
               "  per-class:N  trains on N samples of each class and tests on the rest\n"
               "  holdout:N    tests on N samples, or on that share of them if N < 1\n"
               "  kfold:K      tests each sample once, in K trials",
    .examples = "  facespace evaluate photos/\n"
                "  facespace evaluate faces.mat --split per-class:30 --repeats 20 \\\n"
                "      -p 'unit | knn(k=1)' -p 'unit | lddr(mu={0.05,0.1,0.2}) | knn(k=1)'\n"
                "  facespace evaluate train.csv --test test.csv --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | FIT_OPTIONS | WITH(SPLIT) | WITH(REPEATS) | WITH(TEST),
    .run = run,
};
