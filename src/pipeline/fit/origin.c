#include "pipeline/fit/origin.h"

#include "base/text.h"
#include "data/one_hot.h"

static data_form form_given_to(const fsp_model *model, size_t link)
{
    return link ? model->fitted.links[link - 1].state.output : model->input;
}

/* From a column of what a link is given or, if `one_hot`, of its one-hot form. */
static column_origin trace(const fsp_model *model, size_t link, bool one_hot, size_t column)
{
    const char *level = NULL;
    for (;;) {
        data_form given = form_given_to(model, link);
        if (one_hot && given.categories)
            column = one_hot_source(given, column, &level);
        if (link == 0)
            return (column_origin){NULL, column, level};
        const chain_link *earlier = &model->fitted.links[--link];
        const fsp_stage *stage = earlier->step->stage;
        if (stage->role == STAGE_SELECT)
            column = (size_t)((const int32_t *)state_values(&earlier->state, "indices"))[column];
        else if (!stage->keeps_columns)
            return (column_origin){stage, column, NULL};
        one_hot = !earlier->state.input.categories;
    }
}

column_origin origin_of(const fsp_model *model, size_t links, size_t column)
{
    return trace(model, links, true, column);
}

/* The columns of a category become one feature, at the place of the first. */
static fsp_status list_features(fsp_run *run, const fsp_model *model, size_t link,
                                const ranked *columns, size_t count, bool sum_scores,
                                feature_list *list)
{
    bool one_hot = !model->fitted.links[link].state.input.categories;
    traced_feature **listed = NULL;
    if (model->input.categories)
        TRY_SCRATCH_ZEROS(run, listed, model->input.features);
    TRY_SCRATCH(run, list->features, count);
    list->count = 0;
    for (size_t k = 0; k < count; k++) {
        column_origin origin = trace(model, link, one_hot, columns[k].index);
        if (listed && origin.level) {
            if (listed[origin.column]) {
                listed[origin.column]->score += sum_scores ? columns[k].score : 0;
                continue;
            }
            listed[origin.column] = &list->features[list->count];
            origin.level = NULL;
        }
        list->features[list->count++] = (traced_feature){origin, columns[k].score};
    }
    return FSP_OK;
}

fsp_status ranked_features(fsp_run *run, const fsp_model *model, size_t link, feature_list *list)
{
    const fsp_state *state = &model->fitted.links[link].state;
    const state_array *indices = state_find(state, "indices");
    const double *scores = state_values(state, "scores");
    ranked *columns;
    TRY_SCRATCH(run, columns, indices->rows);
    for (size_t rank = 0; rank < indices->rows; rank++)
        columns[rank] = (ranked){((const int32_t *)indices->values)[rank], scores[rank]};
    return list_features(run, model, link, columns, indices->rows, false, list);
}

fsp_status features_by_share(fsp_run *run, const fsp_model *model, size_t link,
                             const double *shares, feature_list *list)
{
    size_t inputs = model->fitted.links[link].state.input.features, used = 0;
    ranked *columns, *ranking;
    TRY_SCRATCH(run, columns, inputs);
    for (size_t j = 0; j < inputs; j++)
        if (shares[j] > 0)
            columns[used++] = (ranked){j, shares[j]};
    feature_list unsorted;
    double *sums;
    FSP_TRY(list_features(run, model, link, columns, used, true, &unsorted));
    list->count = unsorted.count;
    TRY_SCRATCH(run, sums, list->count);
    TRY_SCRATCH(run, list->features, list->count);
    for (size_t k = 0; k < list->count; k++)
        sums[k] = unsorted.features[k].score;
    FSP_TRY(rank_by_score(run, sums, list->count, &ranking));
    for (size_t rank = 0; rank < list->count; rank++)
        list->features[rank] = unsorted.features[ranking[rank].index];
    return FSP_OK;
}

size_t origin_index(const fsp_model *model, column_origin origin)
{
    size_t width = model->input.width;
    if (origin.maker || !model->column_major || !width)
        return origin.column;
    return origin.column % width * model->input.height + origin.column / width;
}

const char *origin_name(fsp_run *run, arena *owner, const fsp_model *model, column_origin origin)
{
    size_t width = model->input.width, column = origin.column;
    if (origin.maker)
        return text_format(run, owner, "%s%zu", origin.maker->name, column + 1);
    if (origin.level) {
        const char *name = origin_name(run, owner, model, (column_origin){.column = column});
        return name ? text_format(run, owner, "%s=%s", name, origin.level) : NULL;
    }
    if (model->feature_names)
        return model->feature_names[column];
    if (width)
        return text_format(run, owner, "x%zuy%zu", column % width, column / width);
    return text_format(run, owner, "f%zu", column);
}

data_form form_after(const fsp_model *model, size_t links)
{
    return one_hot_form(form_given_to(model, links));
}

fsp_status output_names(fsp_run *run, arena *owner, const fsp_model *model, size_t links,
                        const char *const **names)
{
    size_t count = form_after(model, links).features;
    const char **list;
    TRY_ALLOC(run, owner, list, count);
    for (size_t j = 0; j < count; j++)
        TRY_POINTER(list[j], origin_name(run, owner, model, origin_of(model, links, j)));
    *names = list;
    return FSP_OK;
}

fsp_status find_ranking_link(fsp_run *run, const chain *fitted, size_t *link)
{
    for (*link = fitted->length; (*link)-- > 0;) {
        stage_role role = fitted->links[*link].step->stage->role;
        if (role != STAGE_PREPARE && state_find(&fitted->links[*link].state, "indices"))
            return FSP_OK;
    }
    return run_fail(run, FSP_ERROR_USAGE,
                    "no stage of '%s' selects features; use one such as fisher_score, lddr or "
                    "logistic(l1_ratio=1) with a c that leaves some weights",
                    fitted->text);
}

fsp_status selected_inputs(fsp_run *run, const fsp_model *model, int32_t **columns, size_t *count)
{
    size_t link;
    FSP_TRY(find_ranking_link(run, &model->fitted, &link));
    feature_list list;
    FSP_TRY(ranked_features(run, model, link, &list));
    *count = list.count;
    TRY_SCRATCH(run, *columns, *count);
    for (size_t rank = 0; rank < *count; rank++) {
        column_origin origin = list.features[rank].origin;
        if (origin.maker)
            return run_fail(run, FSP_ERROR_USAGE,
                            "the pipeline selects among the outputs of %s, not among the input's "
                            "features; train it, and use transform or evaluate",
                            origin.maker->name);
        (*columns)[rank] = (int32_t)origin.column;
    }
    return FSP_OK;
}
