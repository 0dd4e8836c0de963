/* From a request to a list of trials. */
#include "base/limits.h"
#include "base/random.h"
#include "data/categories.h"
#include "data/conform.h"
#include "data/duplicates.h"
#include "eval/trials/open_set.h"
#include "eval/trials/predictions.h"

#define DRAW_OF_STRANGERS UINT64_C(0x5354524e)

static fsp_status check_request(fsp_run *run, const evaluation *job, const fsp_data *data)
{
    if (job->pipelines == 0)
        return run_fail(run, FSP_ERROR_USAGE, "there is no pipeline to evaluate");
    for (size_t i = 0; i < job->pipelines; i++)
        if (!spec_classifies(job->specs[i]))
            return run_fail(run, FSP_ERROR_USAGE,
                            "'%s' has no classifier to evaluate; add one, such as '| knn'",
                            job->specs[i]->text);
    if (!data->labels || (job->options.test && !job->options.test->labels))
        return run_fail(run, FSP_ERROR_DATA, "evaluation needs labelled data");
    if (job->options.test && job->options.split)
        return run_fail(run, FSP_ERROR_USAGE, "give a split or a test set, not both");
    if (job->options.repeats > LIMIT_TRIALS ||
        job->options.shuffles > LIMIT_TRIALS / job->options.repeats)
        return run_fail(run, FSP_ERROR_USAGE, "repeats times shuffles may be at most %u",
                        LIMIT_TRIALS);
    return FSP_OK;
}

/* Classes that the training data lacks are numbered after its own, and so count as errors. */
static fsp_status relabel(fsp_run *run, const fsp_data *train, fsp_data *test)
{
    int32_t *renumbered, *labels;
    const char **names;
    FSP_TRY(match_names(run, test->class_names, test->classes, train->class_names, train->classes,
                        &renumbered));
    TRY_SCRATCH(run, names, train->classes + test->classes);
    size_t classes = 0;
    for (; classes < train->classes; classes++)
        names[classes] = train->class_names[classes];
    for (size_t label = 0; label < test->classes; label++) {
        if (renumbered[label] < 0) {
            renumbered[label] = (int32_t)classes;
            names[classes++] = test->class_names[label];
        }
    }
    size_t unknown = classes - train->classes;
    if (unknown == test->classes)
        return run_fail(run, FSP_ERROR_DATA,
                        "none of its classes, such as '%s', is in the training data, which has "
                        "'%s'",
                        test->class_names[0], train->class_names[0]);
    if (unknown)
        run_warn(run,
                 "%zu of the test set's classes, such as '%s', are not in the training data; "
                 "their samples count as errors",
                 unknown, names[train->classes]);

    TRY_SCRATCH(run, labels, test->rows);
    for (size_t row = 0; row < test->rows; row++)
        labels[row] = renumbered[test->labels[row]];
    test->labels = labels;
    test->classes = classes;
    test->class_names = names;
    return FSP_OK;
}

/* Only groups that were read from files have names; numbers mean nothing outside their set. */
static fsp_status warn_of_shared_groups(fsp_run *run, const fsp_data *train, const fsp_data *test)
{
    if (!train->group_names || !test->group_names)
        return FSP_OK;
    size_t groups = data_group_bound(test), shared = 0, rows = 0, example = 0;
    int32_t *in_training;
    FSP_TRY(match_names(run, test->group_names, groups, train->group_names, data_group_bound(train),
                        &in_training));
    for (size_t group = 0; group < groups; group++)
        if (in_training[group] >= 0 && shared++ == 0)
            example = group;
    for (size_t row = 0; row < test->rows; row++)
        rows += in_training[data_group(test, row)] >= 0;
    if (shared)
        run_warn(run,
                 "%zu of the test set's %zu groups, such as '%s', are in the training data too; "
                 "they hold %zu of the %zu test samples",
                 shared, groups, test->group_names[example], rows, test->rows);
    return FSP_OK;
}

static fsp_status plan_test_set(fsp_run *run, evaluation *job)
{
    fsp_data ordered, train;
    FSP_TRY(conform_order(run, job->options.test, data_form_of(&job->data), job->data.feature_names,
                          &ordered));
    FSP_TRY(categories_learn(run, &run->scratch, &job->data, &train));
    FSP_TRY(categories_match(run, &ordered, train.categories, true, &job->test));
    FSP_TRY(relabel(run, &job->data, &job->test));
    size_t seen;
    FSP_TRY(count_copied_rows(run, &train, &job->test, &seen));
    if (seen)
        run_warn(run, "%zu of the %zu test samples are copies of training samples", seen,
                 job->test.rows);
    job->trials = job->options.repeats;
    return FSP_OK;
}

static void warn_of_lone_samples(fsp_run *run, const evaluation *job)
{
    size_t lone = 0, example = 0;
    for (size_t label = job->plan.classes; label-- > 0;) {
        if (split_class_groups(&job->plan, label) == 1) {
            lone++;
            example = label;
        }
    }
    if (lone)
        run_warn(
            run,
            groups_are_mixed(&job->plan.table)
                ? "classes in only one group cannot be both trained on and tested: '%s'%s"
                : "classes with only one distinct sample are trained on but never tested: '%s'%s",
            job->data.class_names[example], lone > 1 ? " and others" : "");
}

static fsp_status plan_splits(fsp_run *run, evaluation *job)
{
    if (!job->options.split)
        FSP_TRY(split_default(run, &job->data, &job->options.split));
    split_rule rule;
    FSP_TRY(split_rule_parse(run, job->options.split, &rule));
    FSP_TRY(split_plan_make(run, &job->data, rule, job->options.repeats, &job->plan));
    job->trials = job->plan.trials;
    if (job->duplicates)
        run_warn(run,
                 "%zu samples are duplicates of others; each stays on the side of its original",
                 job->duplicates);
    warn_of_lone_samples(run, job);
    return FSP_OK;
}

static void release_records(void *planned)
{
    const evaluation *job = planned;
    for (size_t trial = 0; trial < job->trials; trial++)
        for (size_t i = 0; i < job->pipelines; i++)
            arena_free(&job->records[trial].outcomes[i].memory);
}

static fsp_status add_records(fsp_run *run, evaluation *job)
{
    outcome *outcomes;
    TRY_SCRATCH(run, job->records, job->trials);
    TRY_SCRATCH_ZEROS(run, outcomes, job->trials * job->pipelines);
    for (size_t trial = 0; trial < job->trials; trial++)
        job->records[trial] = (trial_record){.outcomes = outcomes + trial * job->pipelines};
    return arena_adopt(run, &run->scratch, job, release_records);
}

/* Rows that share a group and a label go on sharing one, so the control keeps their dependence. */
static fsp_status shuffle_labels(fsp_run *run, uint64_t seed, fsp_data *data)
{
    size_t *leader_after, *leaders, *donors, count = 0;
    int32_t *labels;
    TRY_SCRATCH(run, labels, data->rows);
    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, leader_after, data_group_bound(data));
    TRY_SCRATCH(run, leaders, data->rows);
    TRY_SCRATCH(run, donors, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        size_t *leader = &leader_after[data_group(data, row)];
        if (!*leader || data->labels[donors[*leader - 1]] != data->labels[row]) {
            donors[count++] = row;
            *leader = count;
        }
        leaders[row] = *leader - 1;
    }
    random_shuffle(&(random_stream){seed}, donors, count);
    for (size_t row = 0; row < data->rows; row++)
        labels[row] = data->labels[donors[leaders[row]]];
    data->labels = labels;
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status plan_controls(fsp_run *run, evaluation *job)
{
    fsp_evaluate_options options = job->options;
    options.shuffles = options.strangers = 0;
    options.false_accept = 0;
    options.test_candidates = false;
    options.predictions = NULL;
    options.tested = NULL;
    TRY_SCRATCH(run, job->controls, job->options.shuffles);
    for (size_t i = 0; i < job->options.shuffles; i++) {
        fsp_data shuffled = job->data;
        FSP_TRY(shuffle_labels(run, seed_mix(~run->seed, i), &shuffled));
        FSP_TRY(evaluation_plan(run, job->specs, job->pipelines, &shuffled, &options,
                                &job->controls[i]));
        job->controls[i]->scored_trials = trials_scored_in_control(job);
    }
    return FSP_OK;
}

fsp_status evaluation_plan(fsp_run *run, const fsp_spec *const *specs, size_t count,
                           const fsp_data *data, const fsp_evaluate_options *options,
                           evaluation **result)
{
    evaluation *job;
    TRY_SCRATCH(run, job, 1);
    *job = (evaluation){.specs = specs,
                        .pipelines = count,
                        .stranger_seed = seed_mix(run->seed, DRAW_OF_STRANGERS)};
    if (options)
        job->options = *options;
    job->options.repeats = max_size(job->options.repeats, 1);
    FSP_TRY(check_request(run, job, data));

    if (job->options.test)
        FSP_TRY(warn_of_shared_groups(run, data, job->options.test));
    FSP_TRY(group_duplicates(run, data, &job->data, &job->duplicates));
    FSP_TRY(job->options.test ? run_locate(run, plan_test_set(run, job), "the test set")
                              : plan_splits(run, job));
    FSP_TRY(open_set_check(run, job));
    FSP_TRY(metric_choose(run, job->options.search.metric, data, &job->metric));
    job->options.search.metric = metrics[job->metric].name;
    FSP_TRY(predictions_plan(run, job));
    *result = job;
    FSP_TRY(add_records(run, job));
    return plan_controls(run, job);
}
