/* Using a model on new data. Rows go through in batches, so memory does not grow with them. */
#include "base/memory.h"
#include "base/parallel.h"
#include "data/conform.h"
#include "data/one_hot.h"
#include "pipeline/fit/model.h"
#include "pipeline/fit/origin.h"
#include "pipeline/fit/step.h"

#include <float.h>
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

/* Passes a row through the first `length` links, to learn in what form it comes out, and the most
 * values that it has on the way wherever it is dense. */
static fsp_status follow_row(fsp_run *run, const chain *links, size_t length, fsp_data *row,
                             size_t *widest)
{
    for (const chain_link *link = links->links; link < links->links + length; link++) {
        const stage_members *members = &link->state.members;
        for (size_t i = 0; i < members->count; i++) {
            fsp_data copy = *row;
            if (!members->chains[i].left_out)
                FSP_TRY(
                    follow_row(run, &members->chains[i], members->chains[i].length, &copy, widest));
        }
        fsp_data input = *row;
        FSP_TRY(step_apply(run, link->step, &link->state, &input, NULL, row));
        if (!(link->step->stage->takes & TAKES_SPARSE))
            *widest = max_size(*widest, input.features);
        if (!data_is_sparse(row))
            *widest = max_size(*widest, row->features);
    }
    return FSP_OK;
}

static fsp_status follow_first_row(fsp_run *run, const fsp_model *model, size_t links,
                                   const fsp_data *data, fsp_data *output, size_t *widest)
{
    fsp_data row = data_slice(data, 0, 1);
    row.labels = NULL;
    FSP_TRY(model_conform(run, model, &row, output));
    *widest = data_is_sparse(output) ? data_stored(data) / data->rows + 1 : output->features;
    return follow_row(run, &model->fitted, links, output, widest);
}

static fsp_status count_batch_rows(fsp_run *run, const fsp_model *model, size_t links,
                                   const fsp_data *data, size_t *rows)
{
    enum { BATCH_VALUES = 16 << 20, FEWEST_ROWS = 64 };
    size_t widest = one_hot_form(model->input).features;
    for (size_t i = 0; i < model->fitted.length; i++)
        widest = max_size(widest, model->fitted.links[i].state.output.features);
    fsp_data output;
    if (data_is_sparse(data) && !model->input.categories &&
        data->rows > max_size(FEWEST_ROWS, BATCH_VALUES / widest))
        FSP_TRY(follow_first_row(run, model, links, data, &output, &widest));
    *rows = max_size(FEWEST_ROWS, BATCH_VALUES / widest);
    return FSP_OK;
}

/* Where a batch's output goes. Each may be NULL. */
typedef struct delivery {
    const fsp_data *output;
    value_room values;
    fsp_prediction *predictions;
    const fsp_state *classifier;
} delivery;

static fsp_status deliver_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const delivery *job = shared;
    size_t width = job->output->features;
    double *buffer = NULL;
    if (job->values.floats)
        TRY_SCRATCH(run, buffer, width);
    for (size_t i = begin; job->values.floats && i < end; i++) {
        const double *row = data_row(job->output, i, buffer);
        for (size_t j = 0; j < width; j++)
            job->values.floats[i * width + j] = (float)row[j];
    }
    for (size_t i = begin; job->values.reals && i < end; i++) {
        double *stored = job->values.reals + i * width;
        const double *row = data_row(job->output, i, stored);
        if (row != stored)
            memcpy(stored, row, width * sizeof *stored);
    }
    for (size_t i = begin; job->predictions && i < end; i++)
        job->predictions[i] = state_prediction(job->classifier, job->output->reals + i * width);
    return FSP_OK;
}

/* `values` gets the output of the first `links` links, and `predictions` the best class of each of
 * its rows. Either may be left out. */
static fsp_status apply_in_batches(fsp_run *run, const fsp_model *model, size_t links,
                                   const fsp_data *data, value_room values,
                                   fsp_prediction *predictions)
{
    size_t batch, width = form_after(model, links).features;
    FSP_TRY(count_batch_rows(run, model, links, data, &batch));
    for (size_t first = 0; first < data->rows; first += batch) {
        arena mark = run->scratch;
        fsp_data rows = data_slice(data, first, min_size(batch, data->rows - first)), input, output;
        rows.labels = NULL;
        value_room room = {values.reals ? values.reals + first * width : NULL,
                           values.floats ? values.floats + first * width : NULL, values.winner_only,
                           values.margins};
        progress_scope outer = progress_enter(run, (double)rows.rows / (double)data->rows);
        FSP_TRY(model_conform(run, model, &rows, &input));
        FSP_TRY(chain_apply_as_numbers(run, &model->fitted, links, &input, &room, &output));
        bool copies =
            room.reals ? output.reals != room.reals : room.floats && output.floats != room.floats;
        delivery job = {&output, copies ? room : (value_room){0},
                        predictions ? predictions + first : NULL, chain_last_state(&model->fitted)};
        /* Long pieces, or threads would wait on each other for the same fresh pages. */
        size_t grain = (copies ? 8 : 1) * grain_for(width);
        FSP_TRY(parallel_for(run, output.rows, grain, deliver_rows, &job));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status classify(fsp_run *run, const fsp_model *model, const fsp_data *data,
                           fsp_prediction *predictions, value_room scores)
{
    if (!chain_classifies(&model->fitted))
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model '%s' has no classifier, so it can only transform; train it "
                        "with one at the end, such as '| knn'",
                        model->fitted.text);
    return apply_in_batches(run, model, model->fitted.length, data, scores, predictions);
}

fsp_status model_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                         fsp_prediction *predictions, double *scores)
{
    return classify(run, model, data, predictions, (value_room){.reals = scores});
}

fsp_status model_predict_labels(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                fsp_prediction *predictions)
{
    return classify(run, model, data, predictions, (value_room){.winner_only = true});
}

fsp_status model_margins(fsp_run *run, const fsp_model *model, const fsp_data *data,
                         double *margins)
{
    const chain_link *last = &model->fitted.links[model->fitted.length - 1];
    bool has_margins = last->step->stage->has_margins;
    FSP_TRY(
        classify(run, model, data, NULL, (value_room){.reals = margins, .margins = has_margins}));
    const double *factors = last->state.class_factors;
    for (size_t k = 0; !has_margins && k < data->rows * model->classes; k++)
        margins[k] = log(fmax(margins[k] * (factors ? factors[k % model->classes] : 1), DBL_MIN));
    return FSP_OK;
}

/* Gives a new handle the rows of `data` and columns of another form. */
static void take_rows_of(const fsp_data *data, data_form form, fsp_data *result)
{
    arena memory = result->memory;
    form.levels = 0;
    *result = data_reshaped(data, form);
    result->memory = memory;
}

static bool has_zeros_between_values(const fsp_data *data)
{
    for (size_t j = 0; data->fill && j < data->features; j++)
        if (data->fill[j] != 0)
            return false;
    return data_is_sparse(data);
}

/* All rows go at once, since no stage on the way stores more than the input does. */
static fsp_status transform_to_sparse(fsp_run *run, const fsp_model *model, size_t links,
                                      const fsp_data *data, value_type type, fsp_data *result)
{
    fsp_data rows = data_slice(data, 0, data->rows), input, output;
    rows.labels = NULL;
    FSP_TRY(model_conform(run, model, &rows, &input));
    arena outer = run->scratch;
    run->scratch = (arena){0};
    fsp_status status = chain_apply(run, &model->fitted, links, &input, NULL, &output);
    bool as_it_is = status == FSP_OK && links && data_type(&output) == type;
    arena_move(as_it_is ? &result->memory : &outer, &run->scratch);
    run->scratch = outer;
    FSP_TRY(status);
    output.fill = NULL;
    if (as_it_is) {
        data_borrow_values(&output, result);
        return FSP_OK;
    }
    if (data_type(&output) == type)
        return data_copy_values(run, &output, result);
    void *values;
    FSP_TRY(data_add_like(run, &output, VALUES_REALS, result, &values));
    for (size_t k = 0, first = data_row_start(&output, 0); k < data_stored(&output); k++)
        ((double *)values)[k] = data_value_at(&output, first + k);
    return FSP_OK;
}

/* Names such as f0 and f1 would take longer to make than a sparse result does. */
static bool columns_stay_unnamed(const fsp_model *model, size_t links)
{
    for (size_t i = 0; i < links; i++)
        if (!model->fitted.links[i].step->stage->keeps_columns)
            return false;
    return !model->feature_names && !model->input.width;
}

fsp_status model_transform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                           fsp_data *result)
{
    size_t links = chain_transforms(&model->fitted), widest;
    take_rows_of(data, form_after(model, links), result);
    result->missing = false;
    fsp_data sample = {0};
    if ((data_is_sparse(data) || data->floats) && !model->input.categories)
        FSP_TRY(follow_first_row(run, model, links, data, &sample, &widest));
    value_type type = data->floats && sample.floats ? VALUES_FLOATS : VALUES_REALS;
    bool sparse = has_zeros_between_values(&sample);
    if (!sparse || !columns_stay_unnamed(model, links))
        FSP_TRY(output_names(run, &result->memory, model, links, &result->feature_names));
    if (sparse)
        return transform_to_sparse(run, model, links, data, type, result);

    if (model->input.categories)
        FSP_TRY(memory_check(
            run, (double)(result->rows * result->features * sizeof(double)),
            "each level of a category is a column, so end the pipeline with a projection"));
    if (data_is_sparse(&sample))
        FSP_TRY(memory_check(run, (double)(result->rows * result->features * value_size(type)),
                             "the pipeline turns the zeros of the sparse data into other values, "
                             "so end it with a selector or a projection"));
    void *values;
    FSP_TRY(data_add_values(run, result, type, &values));
    value_room room =
        type == VALUES_FLOATS ? (value_room){.floats = values} : (value_room){.reals = values};
    return apply_in_batches(run, model, links, data, room, NULL);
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
                                          (column_origin){.column = (size_t)columns[j]}));
    result->feature_names = names;
    fsp_data input;
    FSP_TRY(conform_order(run, data, model->input, model->feature_names, &input));
    FSP_TRY(categories_gather(run, &result->memory, input.categories, columns, count,
                              &result->categories));
    return data_gather_columns(run, &input, columns, result);
}
