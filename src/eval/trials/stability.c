/* How much a selection depends on the sample: it is made anew in every trial. */
#include "base/document.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "data/duplicates.h"
#include "data/split.h"
#include "eval/trials/evaluation.h"
#include "metrics/metrics.h"
#include "pipeline/fit/origin.h"

typedef struct reselection {
    const fsp_spec *spec;
    const fsp_search_options *search;
    fsp_data data;
    split_plan plan;
    _Atomic size_t *times_chosen; /* by input feature */
} reselection;

static fsp_status select_in_trial(fsp_run *run, void *shared, size_t trial)
{
    const reselection *job = shared;
    split_data parts;
    FSP_TRY(split_apply(run, &job->plan, trial, &job->data, &parts));
    fsp_model *model;
    int32_t *columns;
    size_t count;
    FSP_TRY(model_in_scratch(run, &model));
    FSP_TRY(model_fit(run, job->spec, &parts.train, job->search, model));
    FSP_TRY(selected_inputs(run, model, &columns, &count));
    for (size_t rank = 0; rank < count; rank++)
        job->times_chosen[columns[rank]]++;
    return FSP_OK;
}

static fsp_status list_frequencies(fsp_run *run, const reselection *job, const double *times_chosen,
                                   json_t *document)
{
    const fsp_data *data = &job->data;
    const fsp_model input = {.input = data_form_of(data),
                             .column_major = data->column_major,
                             .feature_names = data->feature_names};
    ranked *ranking;
    json_t *list;
    FSP_TRY(rank_by_score(run, times_chosen, data->features, &ranking));
    FSP_TRY(document_add_list(run, document, "frequencies", &list));
    for (size_t rank = 0; rank < data->features && ranking[rank].score > 0; rank++) {
        column_origin origin = {.column = ranking[rank].index};
        FSP_TRY(document_append(
            run, list,
            json_pack("{sI ss sf}", "index", (json_int_t)origin_index(&input, origin), "name",
                      origin_name(run, &run->scratch, &input, origin), "frequency",
                      ranking[rank].score / (double)job->plan.trials)));
    }
    return FSP_OK;
}

fsp_status selection_stability(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                               fsp_evaluate_options options, json_t **document)
{
    if (!data->labels || options.test)
        return run_fail(run, FSP_ERROR_USAGE, "stability needs labelled data and a split of it");
    reselection job = {.spec = spec, .search = &options.search};
    const char *split = options.split;
    split_rule rule;
    size_t copies;
    FSP_TRY(group_duplicates(run, data, &job.data, &copies));
    if (!split)
        FSP_TRY(split_default(run, &job.data, &split));
    FSP_TRY(split_rule_parse(run, split, &rule));
    FSP_TRY(split_plan_make(run, &job.data, rule, max_size(options.repeats, 1), &job.plan));
    size_t trials = job.plan.trials;
    if (trials < 2)
        return run_fail(run, FSP_ERROR_USAGE,
                        "stability needs at least two trials; repeat the split (--repeats 20)");
    TRY_SCRATCH_ZEROS(run, job.times_chosen, data->features);
    FSP_TRY(parallel_tasks(run, trials, select_in_trial, &job));
    double *times_chosen;
    TRY_SCRATCH(run, times_chosen, data->features);
    for (size_t j = 0; j < data->features; j++)
        times_chosen[j] = (double)job.times_chosen[j];

    *document = json_pack(
        "{ss sI sI sI so}", "split", split, "repeats", (json_int_t)max_size(options.repeats, 1),
        "trials", (json_int_t)trials, "duplicates", (json_int_t)copies, "stability",
        document_number(stability_index(times_chosen, data->features, (double)trials)));
    FSP_TRY(document_own(run, *document));
    return list_frequencies(run, &job, times_chosen, *document);
}
