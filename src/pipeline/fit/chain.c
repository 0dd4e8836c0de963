#include "pipeline/fit/chain.h"

#include "data/duplicates.h"
#include "pipeline/parse/step.h"

static void release_state(void *state)
{
    arena_free(&((fsp_state *)state)->memory);
}

fsp_status chain_create(fsp_run *run, arena *owner, const char *text, chain *result)
{
    fsp_spec spec;
    FSP_TRY(spec_parse(run, owner, text, &spec));
    if (spec.candidates != 1)
        return run_fail(run, FSP_ERROR_DATA, "a fitted pipeline cannot have candidates");
    *result = (chain){.text = spec.text, .length = spec.length};
    TRY_ZEROS(run, owner, result->links, spec.length);
    for (size_t i = 0; i < spec.length; i++) {
        result->links[i].step = spec.slots[i].steps;
        FSP_TRY(arena_adopt(run, owner, &result->links[i].state, release_state));
    }
    return FSP_OK;
}

/* Replaces `data` with the link's output, keeping only that output's values in `held`. */
static fsp_status advance(fsp_run *run, const chain_link *link, fsp_data *data, bool training,
                          double *destination, arena *held)
{
    arena outer = run->scratch;
    run->scratch = (arena){0};
    fsp_data output;
    fsp_status status = training
                            ? step_pass_training(run, link->step, &link->state, data, &output)
                            : step_apply(run, link->step, &link->state, data, destination, &output);
    arena_free(held);
    /* Later links borrow the labels of added rows, so those must outlast this output. */
    bool rows_added = status == FSP_OK && output.rows != data->rows;
    arena_move(rows_added ? &outer : held, &run->scratch);
    run->scratch = outer;
    *data = output;
    return status;
}

/* A stage that cross-validates must not test on copies of its training rows, and they can only be
 * told from chance matches before other stages have narrowed the data. */
static fsp_status group_copies(fsp_run *run, const chain *links, fsp_data *data)
{
    fsp_data given = *data;
    size_t copies;
    for (size_t i = 0; i < links->length; i++)
        if (links->links[i].step->tries_members)
            return group_duplicates(run, &given, data, &copies);
    return FSP_OK;
}

static fsp_status fit_links(fsp_run *run, fsp_data *data, chain *links, arena *held)
{
    FSP_TRY(group_copies(run, links, data));
    for (size_t i = 0; i < links->length; i++) {
        chain_link *link = &links->links[i];
        progress_scope outer = progress_enter(run, 1 / (double)links->length);
        FSP_TRY(steps_fit(run, &link->step, 1, i, data, &link->state));
        if (i + 1 < links->length)
            FSP_TRY(advance(run, link, data, true, NULL, held));
        FSP_TRY(progress_leave(run, outer));
    }
    return FSP_OK;
}

fsp_status chain_fit(fsp_run *run, const fsp_data *train, chain *links)
{
    fsp_data data = data_slice(train, 0, train->rows);
    arena held = {0}, mark = run->scratch;
    fsp_status status = fit_links(run, &data, links, &held);
    arena_free(&held);
    arena_rewind(&run->scratch, mark);
    return status;
}

fsp_status chain_apply(fsp_run *run, const chain *links, size_t length, const fsp_data *input,
                       double *destination, fsp_data *output)
{
    *output = data_slice(input, 0, input->rows);
    arena held = {0};
    fsp_status status = FSP_OK;
    for (size_t i = 0; i < length && status == FSP_OK; i++)
        status = advance(run, &links->links[i], output, false, i + 1 == length ? destination : NULL,
                         &held);
    arena_move(&run->scratch, &held);
    return status;
}

bool chain_classifies(const chain *links)
{
    return links->links[links->length - 1].step->stage->role == STAGE_CLASSIFY;
}

size_t chain_transforms(const chain *links)
{
    return links->length - chain_classifies(links);
}
