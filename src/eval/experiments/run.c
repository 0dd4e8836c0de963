/* Reproduces an experiment: its searches, then one evaluation for all the cells of each split. */
#include "eval/experiments/experiment.h"
#include "eval/trials/evaluation.h"

#include <string.h>

typedef struct cell {
    size_t row, column;
    const char *split;
    const fsp_spec *spec;
    size_t evaluation, place; /* which one has it, as which of its pipelines */
} cell;

typedef struct reproduction {
    const json_t *file, *rows, *columns;
    const fsp_data *data;
    fsp_evaluate_options options;
    json_t *settings;
    cell *cells; /* column by column */
    size_t count;
    json_t *document;
} reproduction;

/* A guess at one search's part of the time, for the progress bar. */
static double search_share(const reproduction *job)
{
    return 1 / (double)(job->options.repeats + length_at(job->file, "searches"));
}

static void warn_of_other_data(fsp_run *run, const reproduction *job)
{
    const json_t *expected = json_object_get(job->file, "data");
    size_t rows = experiment_count(expected, "samples", job->data->rows);
    size_t features = experiment_count(expected, "features", job->data->features);
    if (rows != job->data->rows || features != job->data->features)
        run_warn(run,
                 "the experiment was made for %zu samples of %zu features, and this data has %zu "
                 "of %zu, so the published figures may not apply",
                 rows, features, job->data->rows, job->data->features);
}

static fsp_status add_names(fsp_run *run, const reproduction *job, const char *key)
{
    const json_t *items = json_object_get(job->file, key);
    json_t *names;
    FSP_TRY(document_add_list(run, job->document, key, &names));
    for (size_t i = 0; i < json_array_size(items); i++)
        FSP_TRY(document_append(run, names,
                                json_string(experiment_text(json_array_get(items, i), "name"))));
    return FSP_OK;
}

static fsp_status begin_document(fsp_run *run, reproduction *job, const char *name)
{
    const json_t *notes = json_object_get(job->file, "notes");
    const char *spread = experiment_text(job->file, "spread");
    job->document = json_pack(
        "{so? ss ss? so sI s[ss*] ss}", "experiment", json_string(name), "title",
        experiment_text(job->file, "title"), "citation", experiment_text(job->file, "citation"),
        "notes", notes ? json_deep_copy(notes) : json_array(), "repeats",
        (json_int_t)job->options.repeats, "protocols", "inner",
        job->options.test_candidates ? "test" : NULL, "spread", spread ? spread : "std");
    FSP_TRY(document_own(run, job->document));
    FSP_TRY(add_names(run, job, "columns"));
    return add_names(run, job, "rows");
}

static fsp_status run_searches(fsp_run *run, reproduction *job)
{
    const json_t *searches = json_object_get(job->file, "searches");
    json_t *described;
    FSP_TRY(document_add_list(run, job->document, "searches", &described));
    job->options.split = experiment_split(job->file, json_array_get(job->columns, 0));
    for (size_t i = 0; i < json_array_size(searches); i++) {
        arena mark = run->scratch;
        progress_scope outer = progress_enter(run, search_share(job));
        FSP_TRY(experiment_search(run, json_array_get(searches, i), job->data, &job->options,
                                  job->settings, described));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static json_t *published_figure(const reproduction *job, const cell *one)
{
    const json_t *figure = json_array_get(
        json_object_get(json_array_get(job->rows, one->row), "published"), one->column);
    if (!json_is_array(figure))
        return json_null();
    return json_pack("{so so? so?}", "accuracy", json_copy(json_array_get(figure, 0)), "spread",
                     json_copy(json_array_get(figure, 1)), "dimension",
                     json_copy(json_array_get(figure, 2)));
}

static fsp_status list_cells(fsp_run *run, reproduction *job)
{
    size_t rows = json_array_size(job->rows), columns = json_array_size(job->columns);
    json_t *described;
    FSP_TRY(document_add_list(run, job->document, "cells", &described));
    TRY_SCRATCH(run, job->cells, rows * columns);
    for (size_t i = 0; i < rows * columns; i++) {
        cell one = {.row = i % rows, .column = i / rows};
        one.split = experiment_split(job->file, json_array_get(job->columns, one.column));
        FSP_TRY(experiment_cell(run, job->file, one.row, one.column, job->settings, &one.spec));
        if (!one.spec)
            continue;
        job->cells[job->count++] = one;
        FSP_TRY(document_append(run, described,
                                json_pack("{sI sI ss so}", "row", (json_int_t)one.row, "column",
                                          (json_int_t)one.column, "split", one.split, "published",
                                          published_figure(job, &one))));
    }
    return FSP_OK;
}

/* The keys end with NULL. */
static fsp_status copy_keys(fsp_run *run, const json_t *from, json_t *to, const char *const *keys)
{
    for (; *keys; keys++)
        FSP_TRY(document_set(run, to, *keys, json_incref(json_object_get(from, *keys))));
    return FSP_OK;
}

/* Plans evaluation `number`, for the cells that have the split of cell `first`. */
static fsp_status plan_split(fsp_run *run, reproduction *job, size_t first, size_t number,
                             evaluation **planned)
{
    const fsp_spec **specs;
    size_t count = 0;
    TRY_SCRATCH(run, specs, job->count);
    job->options.split = job->cells[first].split;
    for (cell *one = job->cells + first; one < job->cells + job->count; one++) {
        if (strcmp(one->split, job->options.split) == 0) {
            one->evaluation = number;
            one->place = count;
            specs[count++] = one->spec;
        }
    }
    FSP_TRY(evaluation_plan(run, specs, count, job->data, &job->options, planned));
    (*planned)->scored_trials = 0; /* a table of many cells shows no curves */
    return FSP_OK;
}

static fsp_status describe_cell(fsp_run *run, const reproduction *job, size_t index,
                                const json_t *evaluated, json_t *briefs)
{
    static const char *const facts[] = {"seed",    "samples",     "features",
                                        "classes", "class_names", NULL};
    static const char *const keys[] = {"pipeline", "accuracy", "fit_seconds", "predict_seconds",
                                       NULL};
    json_t *described = json_array_get(json_object_get(job->document, "cells"), index);
    json_t *result = json_array_get(json_object_get(evaluated, "results"), job->cells[index].place);
    FSP_TRY(document_set(run, described, "result", json_incref(result)));
    FSP_TRY(copy_keys(run, evaluated, job->document, facts));
    json_t *brief = json_object();
    FSP_TRY(document_append(run, briefs, brief));
    return copy_keys(run, result, brief, keys);
}

/* All splits run as one list, so that no thread or process waits at the end of a column. */
static fsp_status evaluate_cells(fsp_run *run, reproduction *job)
{
    evaluation **planned;
    json_t **evaluated, *briefs;
    size_t count = 0;
    TRY_SCRATCH(run, planned, job->count);
    TRY_SCRATCH(run, evaluated, job->count);
    for (size_t i = 0; i < job->count; i++) {
        if (job->cells[i].place == 0) { /* no earlier cell has its split */
            FSP_TRY(plan_split(run, job, i, count, &planned[count]));
            count++;
        }
    }
    FSP_TRY(evaluation_run(run, planned, count));
    for (size_t i = 0; i < count; i++)
        FSP_TRY(evaluation_describe(run, planned[i], &evaluated[i]));
    FSP_TRY(document_add_list(run, job->document, "results", &briefs));
    for (size_t i = 0; i < job->count; i++)
        FSP_TRY(describe_cell(run, job, i, evaluated[job->cells[i].evaluation], briefs));
    return FSP_OK;
}

static fsp_status list_illustrations(fsp_run *run, const reproduction *job)
{
    const json_t *illustrations = json_object_get(job->file, "illustrations");
    json_t *described;
    FSP_TRY(document_add_list(run, job->document, "illustrations", &described));
    for (size_t i = 0; i < json_array_size(illustrations); i++) {
        const json_t *one = json_array_get(illustrations, i);
        const fsp_spec *spec;
        FSP_TRY(experiment_spec(run, experiment_text(one, "pipeline"), job->settings, &spec));
        FSP_TRY(document_append(run, described,
                                json_pack("{ss ss ss}", "name", experiment_text(one, "name"),
                                          "pipeline", spec->text, "split",
                                          experiment_split(job->file, one))));
    }
    return FSP_OK;
}

fsp_status experiment_reproduce(fsp_run *run, const fsp_experiment *experiment,
                                const fsp_data *data, const fsp_reproduce_options *options,
                                json_t **document)
{
    double start = seconds_now();
    const json_t *file = experiment->file;
    reproduction job = {
        .file = file,
        .rows = json_object_get(file, "rows"),
        .columns = json_object_get(file, "columns"),
        .data = data,
        .options = {.repeats =
                        options->repeats ? options->repeats : experiment_count(file, "repeats", 1),
                    .search = options->search,
                    .test_candidates = json_is_true(json_object_get(file, "best_on_test"))},
        .settings = json_object()};
    FSP_TRY(document_own(run, job.settings));
    if (options->search.metric || options->search.one_standard_error)
        return run_fail(run, FSP_ERROR_USAGE,
                        "an experiment goes by the best accuracy, as its paper does");
    if (options->search.class_weight)
        return run_fail(run, FSP_ERROR_USAGE, "an experiment takes no class weights");
    job.options.search.metric = metrics[METRIC_ACCURACY].name;
    warn_of_other_data(run, &job);
    FSP_TRY(begin_document(run, &job, experiment->name));
    FSP_TRY(run_searches(run, &job));
    FSP_TRY(list_illustrations(run, &job));
    FSP_TRY(list_cells(run, &job));
    FSP_TRY(evaluate_cells(run, &job));
    *document = job.document;
    return document_set(run, job.document, "seconds", json_real(seconds_now() - start));
}
