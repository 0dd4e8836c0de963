#include "pipeline/fit/origin.h"

#include <string.h>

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

enum { NAME_ROOM = 48 }; /* for a stage's name and a number, or for two numbers */

/* Returns the end of the text. printf would take longer to name a row's columns than a stage takes
 * to compute them. */
static char *write_numbered(char *text, const char *word, size_t number)
{
    char *end = stpcpy(text, word) + 1;
    for (size_t rest = number; rest >= 10; rest /= 10)
        end++;
    *end = '\0';
    char *digit = end;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* A name that the model does not have is written at `*room`, which moves past it. */
static const char *name_in(const fsp_model *model, column_origin origin, char **room)
{
    size_t width = model->input.width, column = origin.column;
    char *name = *room;
    if (origin.maker)
        *room = write_numbered(name, origin.maker->name, column + 1) + 1;
    else if (model->feature_names)
        return model->feature_names[column];
    else if (width)
        *room = write_numbered(write_numbered(name, "x", column % width), "y", column / width) + 1;
    else
        *room = write_numbered(name, "f", column) + 1;
    return name;
}

const char *origin_name(fsp_run *run, arena *owner, const fsp_model *model, column_origin origin)
{
    char *room = arena_alloc(run, owner, NAME_ROOM, 1);
    return room ? name_in(model, origin, &room) : NULL;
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
    char *room;
    TRY_ALLOC(run, owner, list, count);
    TRY_ALLOC(run, owner, room, count * NAME_ROOM);
    for (size_t j = 0; j < count; j++)
        list[j] = name_in(model, origin_of(&model->fitted, links, j), &room);
    *names = list;
    return FSP_OK;
}

fsp_status find_ranking_link(fsp_run *run, const chain *fitted, size_t *link)
{
    for (*link = chain_transforms(fitted); (*link)-- > 0;) {
        stage_role role = fitted->links[*link].step->stage->role;
        if (role != STAGE_PREPARE && state_find(&fitted->links[*link].state, "indices"))
            return FSP_OK;
    }
    return run_fail(run, FSP_ERROR_USAGE,
                    "no stage of '%s' selects features; use one such as fisher_score or lddr",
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
