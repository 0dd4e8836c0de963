#include "session.h"
#include "terminal/duration.h"
#include "terminal/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void list_in_words(const json_t *result)
{
    table grid = {.layout = "lll"};
    table_header(&grid, "experiment|title|data");
    const json_t *one;
    FOR_EACH_AT (one, result, "experiments") {
        table_cell(&grid, "%s", text_at(one, "name"));
        table_cell(&grid, "%s", text_at(one, "title"));
        table_cell(&grid, "%s", text_at(one, "data"));
    }
    table_finish(&grid);
}

static fsp_status list_experiments(session *work)
{
    char *text;
    TRY(fsp_experiments_describe(work->context, &text));
    work->result = result_from_text(text);
    return session_print(work, list_in_words);
}

static const char *name_at(const json_t *result, const char *list, size_t index)
{
    return json_string_value(json_array_get(json_object_get(result, list), index));
}

/* An accuracy, its deviation and the papers' kind of interval, its lead over the published one, and
 * its dimension. */
static void add_measured(table *grid, const json_t *measured, double published)
{
    const json_t *accuracy = json_object_get(measured, "accuracy");
    bool several = json_array_size(json_object_get(accuracy, "trials")) > 1;
    table_number(grid, "%.2f", 100 * number_at(accuracy, "mean"));
    table_number(grid, "%.2f", several ? 100 * number_at(accuracy, "std") : NAN);
    table_number(grid, "±%.2f", several ? 100 * number_at(accuracy, "trials_ci95") : NAN);
    table_number(grid, "%+.2f", 100 * (number_at(accuracy, "mean") - published));
    table_number(grid, "%.0f", number_at(measured, "dimension"));
}

static void add_cell(table *grid, const json_t *result, const json_t *cell)
{
    const json_t *published = json_object_get(cell, "published");
    const json_t *ours = json_object_get(cell, "result");
    const json_t *best = json_object_get(ours, "best_on_test");
    double accuracy = number_or_nan_at(published, "accuracy");
    table_cell(grid, "%s", name_at(result, "columns", count_at(cell, "column")));
    table_cell(grid, "%s", name_at(result, "rows", count_at(cell, "row")));
    table_number(grid, "%.2f", 100 * accuracy);
    table_number(grid, "±%.2f", percent_at(published, "spread"));
    if (best) {
        table_number(grid, "%.0f", number_or_nan_at(published, "dimension"));
        add_measured(grid, best, accuracy);
    }
    add_measured(grid, ours, accuracy);
    table_duration(grid, number_at(ours, "fit_seconds"));
    table_duration(grid, number_at(ours, "predict_seconds"));
}

static void print_cells(const json_t *result, bool both_protocols)
{
    table grid = {.layout = both_protocols ? "llrrrrrrrrrrrrrrr" : "llrrrrrrrrr"};
    bool interval = strcmp(text_at(result, "spread"), "ci95") == 0;
    table_header(&grid, interval ? "column|row|published|trials CI" : "column|row|published|std");
    if (both_protocols)
        table_header(&grid, "dim|best on test|std|trials CI|lead|dim");
    table_header(&grid, both_protocols ? "chosen in training" : "facespace");
    table_header(&grid, "std|trials CI|lead|dim|fit|predict");
    const json_t *cell;
    FOR_EACH_AT (cell, result, "cells")
        add_cell(&grid, result, cell);
    table_finish(&grid);
}

static void print_legend(bool both_protocols)
{
    table_prose("Accuracies are in percent, and lead is points above the published figure. A "
                "trials CI is the papers' kind of 95%% interval: for the mean over splits of this "
                "data, not for new data. Times "
                "are per trial; work that cells share counts for each.");
    if (!both_protocols)
        return;
    table_prose("Best on test: the candidate that did best on the test samples, which is "
                "optimistic.");
    table_prose("Chosen in training: the candidate picked by cross-validation inside each trial's "
                "training data. Expect this figure on new data.");
}

static void in_words(const json_t *result)
{
    bool both_protocols = json_array_size(json_object_get(result, "protocols")) > 1;
    size_t repeats = count_at(result, "repeats");
    table_prose("%s", text_at(result, "title"));
    if (*text_at(result, "citation"))
        table_prose("%s", text_at(result, "citation"));
    table_prose("%zu repeat%s in %s", repeats, repeats == 1 ? "" : "s",
                duration(number_at(result, "seconds")).text);
    const json_t *item;
    FOR_EACH_AT (item, result, "searches")
        table_prose("Searched once, %s: %s", text_at(item, "name"), text_at(item, "chosen"));
    table_gap();
    print_cells(result, both_protocols);
    table_gap();
    print_legend(both_protocols);
    FOR_EACH_AT (item, result, "notes")
        table_prose("%s", json_string_value(item));
}

/* Options on the command line replace the experiment's, except that excludes add up. */
static void take_data_options(arguments *given, fsp_load_options options)
{
    if (!given->size.width)
        given->size = (image_size){options.width, options.height};
    if (!given->shape.width)
        given->shape = (image_size){options.shape_width, options.shape_height};
    if (!given->label)
        given->label = options.label;
    text_list *globs = &given->exclude;
    for (size_t i = 0; i < options.exclude_count; i++) {
        globs->items = allocated(reallocarray(globs->items, globs->count + 1, sizeof(char *)));
        globs->items[globs->count++] = options.exclude[i];
    }
}

static fsp_status reproduce(session *work, const fsp_experiment *experiment)
{
    arguments *given = &work->given;
    if (given->operands.count < 2)
        return fail(FSP_ERROR_USAGE, "the data is missing: facespace reproduce %s DATA",
                    given->operands.items[0]);
    fsp_load_options loading = fsp_experiment_load_options(experiment);
    take_data_options(given, loading);
    work->reuses_options = loading.exclude_count || loading.shape_width || loading.label;
    work->takes_missing = true; /* a cell that does not start with impute refuses them itself */
    TRY(session_load(work, given->operands.items[1], FSP_DETECT_DEFAULT, &work->data));

    fsp_reproduce_options options = {.repeats = given->repeats, .search = given->search};
    char *text;
    TRY(fsp_reproduce(work->context, experiment, work->data, &options, &text));
    work->result = result_from_text(text);
    return session_print(work, in_words);
}

static fsp_status run(session *work)
{
    if (work->given.operands.count == 0)
        return list_experiments(work);
    fsp_experiment *experiment;
    TRY(fsp_experiment_open(work->context, work->given.operands.items[0], &experiment));
    fsp_status status = reproduce(work, experiment);
    fsp_experiment_free(experiment);
    return status;
}

const command reproduce_command = {
    .name = "reproduce",
    .synopsis = "[EXPERIMENT DATA]",
    .summary = "Run a paper's table of results, or your own",
    .details = "EXPERIMENT is a built-in name or a JSON file of splits, pipelines and published\n"
               "figures. It supplies the repeats and data options that you do not give.\n"
               "Without arguments, the built-in experiments are listed.",
    .examples = "  facespace reproduce gu-orl ORL_32x32.mat\n"
                "  facespace reproduce nikolaou CroppedYale --repeats 1\n"
                "  facespace reproduce mine.json photos/ --format latex",
    .most_operands = 2,
    .takes = COMMON_OPTIONS | WITH(REPORT) | (FIT_OPTIONS & ~(WITH(PIPELINE) | METRIC_OPTIONS)) |
             WITH(REPEATS) | WITH(FORMAT) | CHECKPOINT_OPTIONS,
    .run = run,
};
