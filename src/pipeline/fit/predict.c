/* Using a model on new data. Rows go through in batches, so memory does not grow with them. */
#include "base/parallel.h"
#include "data/conform.h"
#include "metrics/metrics.h"
#include "pipeline/fit/model.h"
#include "pipeline/fit/origin.h"

#include <string.h>

fsp_status model_conform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                         fsp_data *input)
{
    const char *network = data->embeddings.size ? data->embeddings.network : "no network";
    if (model->network && strcmp(model->network, network) != 0)
        return run_fail(
            run, FSP_ERROR_DATA,
            "the model holds vectors of the network %s, which cannot be compared with those of %s",
            model->network, network);
    return conform_columns(run, data, model->input, model->feature_names, input);
}

static size_t batch_rows(const fsp_model *model)
{
    size_t widest = model->input.features;
    for (size_t i = 0; i < model->fitted.length; i++)
        widest = max_size(widest, model->fitted.links[i].state.output.features);
    return max_size(64, (16 << 20) / widest);
}

/* Where a batch's output goes. Either may be NULL. */
typedef struct delivery {
    const fsp_data *output;
    double *values;
    fsp_prediction *predictions;
} delivery;

static fsp_status deliver_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const delivery *job = shared;
    size_t width = job->output->features;
    for (size_t i = begin; job->values && i < end; i++) {
        double *stored = job->values + i * width;
        const double *row = data_row(job->output, i, stored);
        if (row != stored)
            memcpy(stored, row, width * sizeof *stored);
    }
    for (size_t i = begin; job->predictions && i < end; i++)
        job->predictions[i] = best_class(job->output->reals + i * width, width);
    return FSP_OK;
}

/* `values` gets the output of the first `links` links, and `predictions` the best class of each of
 * its rows. Either may be NULL. */
static fsp_status apply_in_batches(fsp_run *run, const fsp_model *model, size_t links,
                                   const fsp_data *data, double *values,
                                   fsp_prediction *predictions)
{
    size_t batch = batch_rows(model), width = form_after(model, links).features;
    for (size_t first = 0; first < data->rows; first += batch) {
        arena mark = run->scratch;
        fsp_data rows = data_slice(data, first, min_size(batch, data->rows - first)), input, output;
        rows.labels = NULL;
        double *destination = values ? values + first * width : NULL;
        progress_scope outer = progress_enter(run, (double)rows.rows / (double)data->rows);
        FSP_TRY(model_conform(run, model, &rows, &input));
        FSP_TRY(chain_apply(run, &model->fitted, links, &input, destination, &output));
        delivery job = {&output, output.reals == destination ? NULL : destination,
                        predictions ? predictions + first : NULL};
        /* Long pieces, or threads would wait on each other for the same fresh pages. */
        size_t grain = (job.values ? 8 : 1) * grain_for(width);
        FSP_TRY(parallel_for(run, output.rows, grain, deliver_rows, &job));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

fsp_status model_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                         fsp_prediction *predictions, double *scores)
{
    if (!chain_classifies(&model->fitted))
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model '%s' has no classifier, so it can only transform; train it "
                        "with one at the end, such as '| knn'",
                        model->fitted.text);
    return apply_in_batches(run, model, model->fitted.length, data, scores, predictions);
}

/* Gives a new handle the rows of `data` and columns of another form. */
static void take_rows_of(const fsp_data *data, data_form form, fsp_data *result)
{
    arena memory = result->memory;
    form.levels = 0;
    *result = data_reshaped(data, form);
    result->memory = memory;
}

fsp_status model_transform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                           fsp_data *result)
{
    size_t links = chain_transforms(&model->fitted);
    take_rows_of(data, form_after(model, links), result);
    result->missing = false;
    FSP_TRY(output_names(run, &result->memory, model, links, &result->feature_names));
    double *values;
    FSP_TRY(data_add_reals(run, result, &values));
    return apply_in_batches(run, model, links, data, values, NULL);
}

fsp_status model_reduce(fsp_run *run, const fsp_model *model, const fsp_data *data,
                        fsp_data *result)
{
    int32_t *columns;
    size_t count;
    FSP_TRY(selected_inputs(run, model, &columns, &count));
    take_rows_of(data, (data_form){.features = count}, result);
    const char **names;
    TRY_ALLOC(run, &result->memory, names, count);
    for (size_t j = 0; j < count; j++)
        TRY_POINTER(names[j], origin_name(run, &result->memory, model,
                                          (column_origin){NULL, (size_t)columns[j]}));
    result->feature_names = names;
    fsp_data input;
    FSP_TRY(model_conform(run, model, data, &input));
    return data_gather_columns(run, &input, columns, result);
}
