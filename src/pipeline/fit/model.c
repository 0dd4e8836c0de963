#include "pipeline/fit/model.h"

#include "data/duplicates.h"
#include "pipeline/fit/search.h"

fsp_status model_create(fsp_run *run, fsp_model **model)
{
    arena memory = {0};
    TRY_ZEROS(run, &memory, *model, 1);
    (*model)->memory = memory;
    return FSP_OK;
}

fsp_status model_finish(fsp_status status, fsp_model **model)
{
    if (status != FSP_OK) {
        fsp_model_free(*model);
        *model = NULL;
    }
    return status;
}

void fsp_model_free(fsp_model *model)
{
    if (!model)
        return;
    arena_free(&model->gallery.memory);
    arena_free(&model->memory);
}

size_t fsp_model_classes(const fsp_model *model)
{
    return model->classes;
}

const char *fsp_model_class_name(const fsp_model *model, size_t label)
{
    return label < model->classes ? model->class_names[label] : NULL;
}

fsp_array fsp_model_array(const fsp_model *model, size_t stage, size_t index)
{
    if (stage >= model->fitted.length || index >= model->fitted.links[stage].state.array_count)
        return (fsp_array){0};
    const state_array *array = &model->fitted.links[stage].state.arrays[index];
    return (fsp_array){array->name,
                       array_type_name(array->type),
                       array->dimensions,
                       array->rows,
                       array->columns,
                       array->values,
                       array->rows * array->columns * array_element_size(array->type)};
}

static fsp_status remember_input(fsp_run *run, const fsp_data *data, fsp_model *model)
{
    model->samples = data->rows;
    model->input = data_form_of(data);
    model->column_major = data->column_major;
    model->framing = data->framing;
    model->classes = data->classes;
    FSP_TRY(names_copy(run, &model->memory, data->feature_names, data->features,
                       &model->feature_names));
    return names_copy(run, &model->memory, data->class_names, data->classes, &model->class_names);
}

static fsp_status remember_search(fsp_run *run, const fsp_spec *spec, const search_result *result,
                                  fsp_model *model)
{
    searched_candidate *search;
    TRY_ALLOC(run, &model->memory, search, spec->candidates);
    for (size_t i = 0; i < spec->candidates; i++) {
        recipe steps;
        FSP_TRY(spec_recipe(run, spec, i, &steps));
        search[i] = (searched_candidate){NULL, result->accuracies[i].mean,
                                         result->accuracies[i].ci95, result->dimensions[i]};
        FSP_TRY(recipe_text(run, &model->memory, steps, true, &search[i].pipeline));
    }
    model->search = search;
    model->searched = spec->candidates;
    return FSP_OK;
}

static fsp_status choose(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                         const fsp_search_options *options, fsp_model *model, size_t *chosen)
{
    *chosen = 0;
    if (spec->candidates == 1)
        return FSP_OK;
    fsp_data grouped;
    size_t copies;
    FSP_TRY(group_duplicates(run, data, &grouped, &copies));
    search_result result;
    FSP_TRY(search_candidates(run, &spec, 1, &grouped, options, &result));
    *chosen = result.chosen;
    return result.accuracies ? remember_search(run, spec, &result, model) : FSP_OK;
}

fsp_status model_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                     const fsp_search_options *options, fsp_model *model)
{
    FSP_TRY(remember_input(run, data, model));
    size_t chosen;
    FSP_TRY(choose(run, spec, data, options, model, &chosen));
    recipe steps;
    const char *text;
    FSP_TRY(spec_recipe(run, spec, chosen, &steps));
    FSP_TRY(recipe_text(run, &run->scratch, steps, false, &text));
    FSP_TRY(chain_create(run, &model->memory, text, &model->fitted));
    progress_scope outer = progress_enter(run, 1);
    FSP_TRY(chain_fit(run, data, &model->fitted));
    return progress_leave(run, outer);
}

fsp_status fsp_fit(fsp_context *context, const fsp_spec *spec, const fsp_data *data,
                   const fsp_search_options *search, fsp_model **model)
{
    fsp_run run = run_begin(context, "training");
    fsp_status status = model_create(&run, model);
    if (status == FSP_OK)
        status = model_fit(&run, spec, data, search, *model);
    return run_end(&run, model_finish(status, model));
}
