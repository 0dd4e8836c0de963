/* Each trial takes the evaluation's split and draws people to leave out of its training side. The
 * known people are probed with their test samples, and the strangers with every sample whose group
 * was not trained on. A threshold comes from its trial's training data alone. */
#include "eval/trials/open_set.h"

#include "base/random.h"
#include "face/model/face_model.h"

typedef struct open_trial {
    size_t *train, *probes; /* rows */
    size_t train_count, probe_count;
    bool *enrolled; /* per class of the probes */
} open_trial;

fsp_status open_set_check(fsp_run *run, const evaluation *job)
{
    size_t strangers = job->options.strangers;
    if (!strangers && job->options.false_accept != 0)
        return run_fail(run, FSP_ERROR_USAGE, "to evaluate --false-accept, give --strangers too");
    if (strangers >= job->data.classes)
        return run_fail(run, FSP_ERROR_USAGE,
                        "--strangers %zu leaves none of the %zu people to train on", strangers,
                        job->data.classes);
    return FSP_OK;
}

static fsp_status draw_strangers(fsp_run *run, const evaluation *job, size_t trial, bool **left_out)
{
    size_t classes = job->data.classes, *order;
    TRY_SCRATCH(run, order, classes);
    TRY_SCRATCH_ZEROS(run, *left_out, classes);
    for (size_t i = 0; i < classes; i++)
        order[i] = i;
    random_shuffle(&(random_stream){seed_mix(job->stranger_seed, trial)}, order, classes);
    for (size_t i = 0; i < job->options.strangers; i++)
        (*left_out)[order[i]] = true;
    return FSP_OK;
}

static fsp_status lay_out_trial(fsp_run *run, const evaluation *job, size_t index,
                                open_trial *trial)
{
    const fsp_data *data = &job->data, *tested = evaluation_test_data(job);
    bool *left_out, *group_trained, *is_test = NULL;
    FSP_TRY(draw_strangers(run, job, index, &left_out));
    if (!job->options.test)
        FSP_TRY(split_mark(run, &job->plan, index, &is_test));
    TRY_SCRATCH_ZEROS(run, group_trained, data_group_bound(data));
    TRY_SCRATCH_ZEROS(run, trial->enrolled, tested->classes);
    TRY_SCRATCH(run, trial->train, data->rows);
    TRY_SCRATCH(run, trial->probes, tested->rows);
    for (size_t row = 0; row < data->rows; row++) {
        if (left_out[data->labels[row]] || (is_test && is_test[row]))
            continue;
        trial->train[trial->train_count++] = row;
        trial->enrolled[data->labels[row]] = group_trained[data_group(data, row)] = true;
    }
    for (size_t row = 0; row < tested->rows; row++)
        if (!is_test || !group_trained[data_group(data, row)])
            trial->probes[trial->probe_count++] = row;
    return FSP_OK;
}

static fsp_status fit_known(fsp_run *run, const evaluation *job, const fsp_spec *spec,
                            const open_trial *trial, fsp_model **model)
{
    const fsp_evaluate_options *asked = &job->options;
    fsp_face_options options = {.false_accept = asked->false_accept, .search = asked->search};
    fsp_data train;
    FSP_TRY(data_take_rows(run, &job->data, trial->train, trial->train_count, &train));
    photo_facts facts = {.framing.detected = !train.embeddings.of_crops};
    train.attachment = &facts;
    FSP_TRY(model_in_scratch(run, model));
    progress_scope outer = progress_enter(run, 0.8);
    FSP_TRY(face_model_fit(run, spec, &train, &options, *model));
    return progress_leave(run, outer);
}

static fsp_status judge_probes(fsp_run *run, const fsp_model *model, const fsp_data *probes,
                               const bool *enrolled, outcome *record)
{
    fsp_prediction *predictions;
    double threshold = face_model_threshold(model);
    TRY_SCRATCH(run, predictions, probes->rows);
    progress_scope outer = progress_enter(run, 0.2);
    FSP_TRY(face_model_predict(run, model, probes, predictions, NULL));
    for (size_t kind = 0; kind < PROBE_KINDS; kind++)
        TRY_ALLOC(run, &record->memory, record->margins[kind].values, probes->rows);
    for (size_t i = 0; i < probes->rows; i++) {
        bool known = enrolled[probes->labels[i]];
        bool misnamed = known && predictions[i].nearest != probes->labels[i];
        margin_list *list = &record->margins[known ? PROBE_KNOWN : PROBE_STRANGER];
        list->values[list->count++] = misnamed ? -INFINITY : predictions[i].score - threshold;
    }
    return progress_leave(run, outer);
}

fsp_status open_set_run(fsp_run *run, const evaluation *job, size_t index, size_t pipeline)
{
    open_trial trial = {0};
    fsp_model *model;
    fsp_data probes;
    FSP_TRY(lay_out_trial(run, job, index, &trial));
    FSP_TRY(fit_known(run, job, job->specs[pipeline], &trial, &model));
    FSP_TRY(
        data_take_rows(run, evaluation_test_data(job), trial.probes, trial.probe_count, &probes));
    outcome *record = &job->records[index].outcomes[pipeline];
    FSP_TRY(judge_probes(run, model, &probes, trial.enrolled, record));
    if (record->margins[PROBE_KNOWN].count && record->margins[PROBE_STRANGER].count)
        return FSP_OK;
    return run_fail(
        run, FSP_ERROR_DATA,
        "trial %zu has no test sample of a %s; test on more samples, or change --strangers",
        index + 1, record->margins[PROBE_KNOWN].count ? "stranger" : "known person");
}
