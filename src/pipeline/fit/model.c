#include "pipeline/fit/model.h"

#include "base/text.h"
#include "data/categories.h"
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
        model_free(*model);
        *model = NULL;
    }
    return status;
}

void model_free(fsp_model *model)
{
    if (!model)
        return;
    arena_free(&model->gallery.memory);
    arena_free(&model->memory);
}

static void release_model(void *model)
{
    model_free(model);
}

fsp_status model_in_scratch(fsp_run *run, fsp_model **model)
{
    FSP_TRY(model_create(run, model));
    return arena_adopt(run, &run->scratch, *model, release_model);
}

fsp_status model_remember_input(fsp_run *run, const fsp_data *data, bool embeddings_count,
                                fsp_model *model)
{
    if (embeddings_count && data->embeddings.size)
        TRY_POINTER(model->network,
                    text_format(run, &model->memory, "%s", data->embeddings.network));
    model->samples = data->rows;
    model->input = data_form_of(data);
    model->column_major = data->column_major;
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
        step_list steps;
        FSP_TRY(spec_candidate(run, spec, i, &steps));
        candidate_score one = result->candidates[i];
        search[i] = (searched_candidate){.accuracy = one.accuracy.mean,
                                         .ci95 = one.accuracy.ci95,
                                         .dimension = one.dimension,
                                         .score = one.score.mean,
                                         .score_ci95 = one.score.ci95};
        FSP_TRY(step_list_text(run, &model->memory, steps, true, &search[i].pipeline));
    }
    model->search = search;
    model->searched = spec->candidates;
    return FSP_OK;
}

static fsp_status choose(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                         const fsp_search_options *options, fsp_model *model)
{
    FSP_TRY(metric_choose(run, options ? options->metric : NULL, data, &model->metric));
    run->metric = metrics[model->metric].name;
    model->chosen = 0;
    if (spec->candidates == 1)
        return FSP_OK;
    fsp_data grouped;
    size_t copies;
    FSP_TRY(group_duplicates(run, data, &grouped, &copies));
    search_result result;
    FSP_TRY(search_candidates(run, &spec, 1, &grouped, options, &result));
    model->chosen = result.chosen;
    return result.candidates ? remember_search(run, spec, &result, model) : FSP_OK;
}

fsp_status model_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                     const fsp_search_options *options, fsp_model *model)
{
    FSP_TRY(model_remember_input(run, data, spec_embedding_use(spec), model));
    FSP_TRY(choose(run, spec, data, options, model));
    step_list steps;
    const char *text;
    FSP_TRY(spec_candidate(run, spec, model->chosen, &steps));
    FSP_TRY(step_list_text(run, &run->scratch, steps, false, &text));
    FSP_TRY(chain_create(run, spec->registry, &model->memory, text, &model->fitted));
    progress_scope outer = progress_enter(run, 1);
    fsp_data train;
    FSP_TRY(categories_learn(run, &model->memory, data, &train));
    model->input.categories = train.categories;
    FSP_TRY(chain_fit(run, &train, &model->fitted));
    return progress_leave(run, outer);
}

data_schema model_schema(const fsp_model *model)
{
    return (data_schema){.input = model->input,
                         .column_major = model->column_major,
                         .feature_names = model->feature_names,
                         .classes = model->classes,
                         .class_names = model->class_names,
                         .missing =
                             model->fitted.length && model->fitted.links[0].step->takes_missing};
}

fsp_status model_record_fit(fsp_run *run, const fsp_spec *spec, const fsp_search_options *options,
                            fsp_model *model)
{
    fit_record *record = &model->record;
    *record = (fit_record){.seed = run->seed, .search = *options};
    record->search.metric = metrics[model->metric].name; /* the caller owns the name it gave */
    record->search.class_weight = class_weight_is_balanced(options) ? "balanced" : NULL;
    TRY_POINTER(record->pipeline,
                text_format(run, &model->memory, "%s", spec ? spec->text : model->recipe));
    return run_warnings(run, &model->memory, &record->warnings);
}
