#include "destination.h"
#include "session.h"
#include "terminal/table.h"
#include "views/evaluation.h"

#include <string.h>

static void print_protocol(const json_t *result)
{
    size_t trials = count_at(result, "trials");
    table_prose("Split %s: %zu trial%s, training on %.0f samples and testing on %.0f",
                text_at(result, "split"), trials, trials == 1 ? "" : "s",
                number_at(result, "train_samples"), number_at(result, "test_samples"));
    table_gap();
}

/* A CSV file is one table, so there a table of classes or strangers takes the place of the results.
 */
static void in_words(const json_t *result, const arguments *given)
{
    bool csv = table_chosen_format() == FORMAT_CSV;
    print_protocol(result);
    if (!csv || !(given->per_class || given->confusion || given->strangers))
        evaluation_view_results(result);
    if (given->strangers)
        evaluation_view_strangers(result);
    if (!csv)
        evaluation_view_chosen(result);
    if (given->per_class)
        evaluation_view_classes(result);
    if (given->confusion)
        evaluation_view_confusion(result);
}

static fsp_status check_predictions(const arguments *given)
{
    if (!has_ending(given->predictions, ".csv"))
        return fail(FSP_ERROR_USAGE, "the predictions %s must end in .csv", given->predictions);
    if (given->checkpoint && strcmp(given->checkpoint, given->predictions) == 0)
        return fail(FSP_ERROR_USAGE, "%s is also the checkpoint; choose another name",
                    given->predictions);
    return destination_check(given->predictions, true, &given->operands);
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    if (table_chosen_format() == FORMAT_CSV &&
        given->per_class + given->confusion + (given->strangers > 0) > 1)
        return fail(FSP_ERROR_USAGE,
                    "CSV holds one table; give --per-class or --confusion or --strangers");
    if (given->test_labels && !given->test)
        return fail(FSP_ERROR_USAGE, "--test-labels needs a table to label; give --test");
    if (given->predictions)
        TRY(check_predictions(given));
    TRY(session_load_training(work));
    if (given->test)
        TRY(session_load_test(work));

    fsp_evaluate_options options = {.split = given->split,
                                    .repeats = given->repeats,
                                    .test = work->test,
                                    .shuffles = given->shuffles,
                                    .strangers = given->strangers,
                                    .false_accept = given->false_accept,
                                    .search = given->search,
                                    .names = (const char *const *)work->spec_names,
                                    .predictions = given->predictions};
    char *text;
    TRY(fsp_evaluate(work->context, (const fsp_spec *const *)work->specs, work->spec_count,
                     work->data, &options, &text));
    work->result = result_from_text(text);
    if (given->json)
        return session_print_json(work);
    in_words(work->result, given);
    return FSP_OK;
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
                "  facespace evaluate photos/ --strangers 10 --false-accept 0.05\n"
                "  facespace evaluate faces.mat --split per-class:30 --repeats 20 \\\n"
                "      -p 'unit | knn(k=1)' -p 'unit | lddr(mu={0.05,0.1,0.2}) | knn(k=1)'\n"
                "  facespace evaluate visits.csv --group patient --shuffles 5 --format latex\n"
                "  facespace evaluate loans.csv --metric auc --predictions tested.csv \\\n"
                "      -p 'linear=standardize | logistic' -p 'trees=forest'\n"
                "  facespace evaluate train.csv --test test.csv --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | WITH(REPORT) | FIT_OPTIONS | WITH(SPLIT) | WITH(REPEATS) |
             WITH(TEST) | WITH(TEST_LABELS) | WITH(FORMAT) | WITH(SHUFFLES) | WITH(PER_CLASS) |
             WITH(CONFUSION) | WITH(PREDICTIONS) | WITH(STRANGERS) | WITH(FALSE_ACCEPT) |
             CHECKPOINT_OPTIONS,
    .run = run,
};
