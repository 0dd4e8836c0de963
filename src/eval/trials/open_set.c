/* Each trial takes the evaluation's split and draws people to leave out of its training side. The
 * known people are probed with their test samples, and the strangers with every sample whose group
 * was not trained on. A threshold comes from its trial's training data alone. */
#include "eval/trials/open_set.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "eval/trials/sections.h"
#include "face/model/face_model.h"

#include <stdlib.h>

#define DRAW_OF_STRANGERS UINT64_C(0x5354524e)

static const double curve_rates[] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1};

typedef enum probe_kind { PROBE_KNOWN, PROBE_STRANGER, PROBE_KINDS } probe_kind;

/* A probe counts if its margin is positive, so a known one with the wrong name has -infinity. */
typedef struct margin_list {
    double *values;
    size_t count;
} margin_list;

typedef struct open_trial {
    size_t *train, *probes; /* rows */
    size_t train_count, probe_count;
    bool *enrolled; /* per class of the probes */
} open_trial;

typedef struct open_record {
    margin_list margins[PROBE_KINDS];
    arena memory;
} open_record;

typedef struct open_job {
    const evaluation *closed;
    const fsp_spec *spec;
    uint64_t seed;
    open_record *records; /* one per trial */
} open_job;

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

static fsp_status draw_strangers(fsp_run *run, const open_job *job, size_t trial, bool **left_out)
{
    size_t classes = job->closed->data.classes, *order;
    TRY_SCRATCH(run, order, classes);
    TRY_SCRATCH_ZEROS(run, *left_out, classes);
    for (size_t i = 0; i < classes; i++)
        order[i] = i;
    random_shuffle(&(random_stream){seed_mix(job->seed, trial)}, order, classes);
    for (size_t i = 0; i < job->closed->options.strangers; i++)
        (*left_out)[order[i]] = true;
    return FSP_OK;
}

static fsp_status lay_out_trial(fsp_run *run, const open_job *job, size_t index, open_trial *trial)
{
    const evaluation *closed = job->closed;
    const fsp_data *data = &closed->data, *tested = evaluation_test_data(closed);
    bool *left_out, *group_trained, *is_test = NULL;
    FSP_TRY(draw_strangers(run, job, index, &left_out));
    if (!closed->options.test)
        FSP_TRY(split_mark(run, &closed->plan, index, &is_test));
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

static fsp_status fit_known(fsp_run *run, const open_job *job, const open_trial *trial,
                            fsp_model **model)
{
    const fsp_evaluate_options *asked = &job->closed->options;
    fsp_face_options options = {.false_accept = asked->false_accept, .search = asked->search};
    fsp_data train;
    FSP_TRY(data_take_rows(run, &job->closed->data, trial->train, trial->train_count, &train));
    photo_facts facts = {.framing.detected = !train.embeddings.of_crops};
    train.attachment = &facts;
    FSP_TRY(model_in_scratch(run, model));
    progress_scope outer = progress_enter(run, 0.8);
    FSP_TRY(face_model_fit(run, job->spec, &train, &options, *model));
    return progress_leave(run, outer);
}

static fsp_status judge_probes(fsp_run *run, const fsp_model *model, const fsp_data *probes,
                               const bool *enrolled, open_record *record)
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

static fsp_status run_trial(fsp_run *run, void *shared, size_t index)
{
    const open_job *job = shared;
    open_trial trial = {0};
    fsp_model *model;
    fsp_data probes;
    FSP_TRY(lay_out_trial(run, job, index, &trial));
    FSP_TRY(fit_known(run, job, &trial, &model));
    FSP_TRY(data_take_rows(run, evaluation_test_data(job->closed), trial.probes, trial.probe_count,
                           &probes));
    open_record *record = &job->records[index];
    FSP_TRY(judge_probes(run, model, &probes, trial.enrolled, record));
    if (record->margins[PROBE_KNOWN].count && record->margins[PROBE_STRANGER].count)
        return FSP_OK;
    return run_fail(
        run, FSP_ERROR_DATA,
        "trial %zu has no test sample of a %s; test on more samples, or change --strangers",
        index + 1, record->margins[PROBE_KNOWN].count ? "stranger" : "known person");
}

static double share_above(margin_list margins, double threshold)
{
    size_t above = 0;
    for (size_t i = 0; i < margins.count; i++)
        above += margins.values[i] > threshold;
    return (double)above / (double)margins.count;
}

/* Sets `key` to the share of these probes that count, and gives all trials' margins, in scratch. */
static fsp_status describe_share(fsp_run *run, const open_job *job, probe_kind kind,
                                 const char *key, json_t *result, margin_list *pooled)
{
    size_t trials = job->closed->trials, total = 0;
    for (size_t trial = 0; trial < trials; trial++)
        total += job->records[trial].margins[kind].count;
    double *shares;
    TRY_SCRATCH(run, shares, trials);
    TRY_SCRATCH(run, pooled->values, total);
    for (size_t trial = 0; trial < trials; trial++) {
        margin_list margins = job->records[trial].margins[kind];
        shares[trial] = share_above(margins, 0);
        for (size_t i = 0; i < margins.count; i++)
            pooled->values[pooled->count++] = margins.values[i];
    }
    /* Rare events are often absent from every trial, which does not make their share certain. */
    estimate summary = estimate_mean(shares, trials);
    size_t distinct = min_size(total, evaluation_test_data(job->closed)->rows);
    summary.ci95 = fmax(summary.ci95, proportion_ci95(summary.mean, distinct));
    return document_set(run, result, key, estimate_as_json(summary, shares, trials));
}

/* Moves every trial's threshold by the same amount, until a given share of strangers is named. */
static fsp_status describe_curve(fsp_run *run, margin_list known, margin_list strangers,
                                 json_t *result)
{
    json_t *curve;
    FSP_TRY(document_add_list(run, result, "curve", &curve));
    for (size_t i = 0; i < COUNT_OF(curve_rates); i++) {
        size_t named = (size_t)(curve_rates[i] * (double)strangers.count);
        if (named == 0)
            continue;
        double threshold = named < strangers.count ? select_value(strangers.values, strangers.count,
                                                                  strangers.count - 1 - named)
                                                   : -INFINITY;
        FSP_TRY(document_append(run, curve,
                                json_pack("{sf sf}", "false_accepts", curve_rates[i], "identified",
                                          share_above(known, threshold))));
    }
    return FSP_OK;
}

static void release_records(void *finished)
{
    const open_job *job = finished;
    for (size_t trial = 0; trial < job->closed->trials; trial++)
        arena_free(&job->records[trial].memory);
}

static fsp_status evaluate_pipeline(fsp_run *run, const evaluation *closed, size_t pipeline,
                                    json_t *result)
{
    open_job *job;
    TRY_SCRATCH(run, job, 1);
    *job =
        (open_job){closed, closed->specs[pipeline], seed_mix(run->seed, DRAW_OF_STRANGERS), NULL};
    TRY_SCRATCH_ZEROS(run, job->records, closed->trials);
    FSP_TRY(arena_adopt(run, &run->scratch, job, release_records));
    FSP_TRY(parallel_tasks(run, closed->trials, run_trial, job));

    json_t *section = json_object();
    margin_list known = {0}, strangers = {0};
    FSP_TRY(document_set(run, result, "open_set", section));
    FSP_TRY(describe_share(run, job, PROBE_KNOWN, "identified", section, &known));
    FSP_TRY(describe_share(run, job, PROBE_STRANGER, "false_accepts", section, &strangers));
    return describe_curve(run, known, strangers, section);
}

fsp_status open_set_evaluate(fsp_run *run, const evaluation *job, json_t *document)
{
    for (size_t i = 0; i < job->pipelines; i++) {
        arena mark = run->scratch;
        progress_scope outer = progress_enter(run, 1 / (double)job->pipelines);
        FSP_TRY(evaluate_pipeline(run, job, i,
                                  json_array_get(json_object_get(document, "results"), i)));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    double rate = job->options.false_accept != 0 ? job->options.false_accept : DEFAULT_FALSE_ACCEPT;
    return document_set(
        run, document, "strangers",
        json_pack("{sI sf}", "people", (json_int_t)job->options.strangers, "false_accept", rate));
}
