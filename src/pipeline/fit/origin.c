#include "pipeline/fit/origin.h"

#include "base/text.h"

column_origin origin_of(const chain *fitted, size_t links, size_t column)
{
    while (links-- > 0) {
        const chain_link *link = &fitted->links[links];
        const fsp_stage *stage = link->step->stage;
        if (stage->role == STAGE_SELECT)
            column = (size_t)((const int32_t *)state_values(&link->state, "indices"))[column];
        else if (!stage->keeps_columns)
            return (column_origin){stage, column};
    }
    return (column_origin){NULL, column};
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
    if (model->feature_names)
        return model->feature_names[column];
    if (width)
        return text_format(run, owner, "x%zuy%zu", column % width, column / width);
    return text_format(run, owner, "f%zu", column);
}

data_form form_after(const fsp_model *model, size_t links)
{
    return links ? model->fitted.links[links - 1].state.output : model->input;
}

fsp_status output_names(fsp_run *run, arena *owner, const fsp_model *model, size_t links,
                        const char *const **names)
{
    size_t count = form_after(model, links).features;
    const char **list;
    TRY_ALLOC(run, owner, list, count);
    for (size_t j = 0; j < count; j++)
        TRY_POINTER(list[j], origin_name(run, owner, model, origin_of(&model->fitted, links, j)));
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
    const state_array *indices = state_find(&model->fitted.links[link].state, "indices");
    *count = indices->rows;
    TRY_COPY(run, &run->scratch, *columns, indices->values, *count);
    for (size_t rank = 0; rank < *count; rank++) {
        column_origin origin = origin_of(&model->fitted, link, (size_t)(*columns)[rank]);
        if (origin.maker)
            return run_fail(run, FSP_ERROR_USAGE,
                            "the pipeline selects among the outputs of %s, not among the input's "
                            "features; train it, and use transform or evaluate",
                            origin.maker->name);
        (*columns)[rank] = (int32_t)origin.column;
    }
    return FSP_OK;
}
