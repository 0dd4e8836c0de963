/* Using a model on new data. Rows go through in batches, so memory does not grow with them. */
#include "data/conform.h"
#include "data/metrics.h"
#include "pipeline/model.h"
#include "pipeline/origin.h"

#include <string.h>

typedef void (*batch_sink)(void *target, size_t first, const fsp_data *output);

static size_t batch_rows(const fsp_model *model)
{
    size_t widest = model->input.features;
    for (size_t i = 0; i < model->fitted.length; i++)
        widest = max_size(widest, model->fitted.links[i].state.output.features);
    return max_size(64, (16 << 20) / widest);
}

static fsp_status apply_in_batches(fsp_run *run, const fsp_model *model, size_t links,
                                   const fsp_data *data, batch_sink sink, void *target)
{
    size_t batch = batch_rows(model);
    for (size_t first = 0; first < data->rows; first += batch) {
        arena mark = run->scratch;
        fsp_data rows = data_slice(data, first, min_size(batch, data->rows - first)), input, output;
        rows.labels = NULL;
        progress_scope outer = progress_enter(run, (double)rows.rows / (double)data->rows);
        FSP_TRY(conform_columns(run, &rows, model->input, model->feature_names, &input));
        FSP_TRY(chain_apply(run, &model->fitted, links, &input, &output));
        sink(target, first, &output);
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static void store_values(void *target, size_t first, const fsp_data *output)
{
    for (size_t i = 0; i < output->rows; i++) {
        double *stored = (double *)target + (first + i) * output->features;
        memmove(stored, data_row(output, i, stored), output->features * sizeof *stored);
    }
}

typedef struct prediction_target {
    fsp_prediction *predictions;
    double *scores;
} prediction_target;

static void store_predictions(void *target, size_t first, const fsp_data *scores)
{
    const prediction_target *into = target;
    for (size_t i = 0; i < scores->rows; i++)
        into->predictions[first + i] =
            best_class(scores->reals + i * scores->features, scores->features);
    if (into->scores)
        store_values(into->scores, first, scores);
}

static fsp_status predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                          prediction_target target)
{
    if (!chain_classifies(&model->fitted))
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model '%s' has no classifier, so it can only transform; train it "
                        "with one at the end, such as '| knn'",
                        model->fitted.text);
    return apply_in_batches(run, model, model->fitted.length, data, store_predictions, &target);
}

fsp_status fsp_model_predict(fsp_context *context, const fsp_model *model, const fsp_data *data,
                             fsp_prediction *predictions, double *scores)
{
    fsp_run run = run_begin(context, "predicting");
    return run_end(&run, predict(&run, model, data, (prediction_target){predictions, scores}));
}

static fsp_status transform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                            fsp_data *result)
{
    size_t links = chain_transforms(&model->fitted);
    data_form form = links ? model->fitted.links[links - 1].state.output : model->input;
    form.levels = 0;
    arena memory = result->memory;
    *result = data_reshaped(data, form);
    result->memory = memory;
    FSP_TRY(output_names(run, &result->memory, model, links, &result->feature_names));
    double *values;
    FSP_TRY(data_add_reals(run, result, &values));
    return apply_in_batches(run, model, links, data, store_values, values);
}

fsp_status fsp_model_transform(fsp_context *context, const fsp_model *model, const fsp_data *data,
                               fsp_data **result)
{
    fsp_run run = run_begin(context, "transforming");
    fsp_status status = data_create(&run, result);
    if (status == FSP_OK)
        status = transform(&run, model, data, *result);
    return run_end(&run, data_finish(&run, status, result));
}
