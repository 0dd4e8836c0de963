#include "pipeline/fit/chain.h"

#include "base/random.h"
#include "data/duplicates.h"
#include "data/one_hot.h"
#include "pipeline/fit/step.h"

#include <string.h>

static void release_state(void *state)
{
    arena_free(&((fsp_state *)state)->memory);
}

static fsp_status start_link(fsp_run *run, arena *owner, const step *which, chain_link *link)
{
    link->step = which;
    return arena_adopt(run, owner, &link->state, release_state);
}

static fsp_status make_links(fsp_run *run, arena *owner, const fsp_spec *spec, chain *result)
{
    *result = (chain){.text = spec->text, .length = spec->length};
    TRY_ZEROS(run, owner, result->links, spec->length);
    for (size_t i = 0; i < spec->length; i++)
        FSP_TRY(start_link(run, owner, spec->slots[i].steps, &result->links[i]));
    return FSP_OK;
}

fsp_status chain_create(fsp_run *run, stage_list registry, arena *owner, const char *text,
                        chain *result)
{
    fsp_spec spec;
    FSP_TRY(spec_parse(run, registry, owner, text, &spec));
    if (spec.candidates != 1)
        return run_fail(run, FSP_ERROR_DATA, "a fitted pipeline cannot have candidates");
    return make_links(run, owner, &spec, result);
}

/* Replaces `data` with the link's output, keeping only that output's values in `held`. */
static fsp_status advance(fsp_run *run, const chain_link *link, fsp_data *data, bool training,
                          const value_room *destination, arena *held)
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
                       const value_room *destination, fsp_data *output)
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

fsp_status chain_apply_as_numbers(fsp_run *run, const chain *links, size_t length,
                                  const fsp_data *input, const value_room *destination,
                                  fsp_data *output)
{
    if (!(length ? links->links[length - 1].state.output.categories : input->categories))
        return chain_apply(run, links, length, input, destination, output);
    fsp_data mixed;
    FSP_TRY(chain_apply(run, links, length, input, NULL, &mixed));
    return one_hot_in_form(run, &mixed, TAKES_SPARSE, output);
}

bool chain_classifies(const chain *links)
{
    return links->links[links->length - 1].step->stage->role == STAGE_CLASSIFY;
}

size_t chain_transforms(const chain *links)
{
    return links->length - chain_classifies(links);
}

static fsp_status apply_member(fsp_run *run, const stage_members *members, size_t member,
                               const fsp_data *input, fsp_data *output)
{
    const chain *links = &members->chains[member];
    return chain_apply_as_numbers(run, links, links->length, input, NULL, output);
}

static fsp_status pass_notes_on(fsp_run *run, size_t member, fsp_state *state)
{
    const chain *links = &state->members.chains[member];
    for (const chain_link *link = links->links; link < links->links + links->length; link++)
        if (link->state.note)
            FSP_TRY(state_note(run, state, "%s in member %zu: %s", link->step->stage->name,
                               member + 1, link->state.note));
    return FSP_OK;
}

static fsp_status fit_member(fsp_run *run, fsp_state *state, size_t member, const fsp_data *train)
{
    chain *links = &state->members.chains[member];
    run->seed = seed_mix(run->seed, member);
    links->left_out = false;
    return chain_fit(run, train, links);
}

/* The scores are in scratch. */
static fsp_status fit_and_score(fsp_run *run, chain *links, const fsp_data *train,
                                const fsp_data *test, fsp_data *scores)
{
    fsp_data unlabelled = data_slice(test, 0, test->rows);
    unlabelled.labels = NULL;
    FSP_TRY(chain_fit(run, train, links));
    return chain_apply(run, links, links->length, &unlabelled, NULL, scores);
}

static fsp_status try_out_member(fsp_run *run, const stage_members *members, size_t member,
                                 const fsp_data *train, const fsp_data *test, double *scores)
{
    const chain *original = &members->chains[member];
    arena mark = run->scratch;
    chain links = {.text = original->text, .length = original->length};
    TRY_ZEROS(run, &run->scratch, links.links, links.length);
    for (size_t i = 0; i < links.length; i++)
        FSP_TRY(start_link(run, &run->scratch, original->links[i].step, &links.links[i]));
    fsp_data output;
    FSP_TRY(fit_and_score(run, &links, train, test, &output));
    memcpy(scores, output.reals, output.rows * output.features * sizeof *scores);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status chain_add_members(fsp_run *run, const step *which, fsp_state *state)
{
    stage_members *members = &state->members;
    if (!which->member_count || which->stage->tries_member)
        return FSP_OK;
    *members = (stage_members){.count = which->member_count,
                               .apply = apply_member,
                               .try_out = try_out_member,
                               .fit = fit_member};
    TRY_ZEROS(run, &state->memory, members->chains, members->count);
    TRY_ZEROS(run, &state->memory, members->outputs, members->count);
    for (size_t i = 0; i < members->count; i++) {
        FSP_TRY(chain_create(run, which->registry, &state->memory, which->members[i],
                             &members->chains[i]));
        members->chains[i].left_out = which->stage->chooses_members;
    }
    return FSP_OK;
}

static fsp_status fit_and_predict(fsp_run *run, const fsp_spec *member, const fsp_data *train,
                                  const fsp_data *test, fsp_prediction *predictions,
                                  double *kept_scores)
{
    chain links;
    fsp_data scores;
    FSP_TRY(make_links(run, &run->scratch, member, &links));
    FSP_TRY(fit_and_score(run, &links, train, test, &scores));
    for (const chain_link *link = links.links; link < links.links + links.length; link++)
        if (link->state.note)
            run_warn(run, "%s: %s", link->step->stage->name, link->state.note);
    for (size_t i = 0; i < test->rows; i++)
        predictions[i] =
            state_prediction(chain_last_state(&links), scores.reals + i * scores.features);
    if (kept_scores)
        memcpy(kept_scores, scores.reals, test->rows * scores.features * sizeof *kept_scores);
    return FSP_OK;
}

static fsp_status try_member(fsp_run *run, const stage_runner *runner, const fsp_data *train,
                             const fsp_data *test, fsp_prediction *predictions, double *kept_scores)
{
    arena mark = run->scratch;
    fsp_status status = fit_and_predict(run, runner->member, train, test, predictions, kept_scores);
    arena_rewind(&run->scratch, mark);
    return status;
}

static fsp_status lend_runner(fsp_run *run, const step *which, fsp_state *state)
{
    fsp_spec *member;
    TRY_SCRATCH(run, member, 1);
    FSP_TRY(spec_parse(run, which->registry, &run->scratch, which->members[0], member));
    stage_runner runner = {member, try_member};
    TRY_COPY(run, &run->scratch, state->runner, &runner, 1);
    return FSP_OK;
}

static fsp_status fit_members(fsp_run *run, const step *which, const fsp_data *train,
                              fsp_state *state)
{
    if (which->stage->tries_member)
        return lend_runner(run, which, state);
    FSP_TRY(chain_add_members(run, which, state));
    for (size_t i = 0; !which->stage->chooses_members && i < state->members.count; i++) {
        progress_scope outer = progress_enter(run, 1 / (double)state->members.count);
        FSP_TRY(fit_member(run, state, i, train));
        FSP_TRY(progress_leave(run, outer));
        FSP_TRY(pass_notes_on(run, i, state));
    }
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const step *const *steps, size_t count, const fsp_data *train,
                      fsp_state *states)
{
    fsp_data balanced;
    if (train->balances_classes && train->labels) {
        FSP_TRY(data_balance_classes(run, train, &balanced));
        train = &balanced;
    }
    FSP_TRY(steps_begin(run, steps, count, train, states));
    uint64_t seed = run->seed;
    for (size_t i = 0; i < count; i++, run->seed = seed)
        FSP_TRY(fit_members(run, steps[i], train, &states[i]));
    return steps_learn(run, steps, count, train, states);
}

fsp_status steps_fit(fsp_run *run, const step *const *steps, size_t count, size_t position,
                     const fsp_data *train, fsp_state *states)
{
    arena mark = run->scratch;
    uint64_t seed = run->seed;
    run->seed = seed_mix(seed, position);
    fsp_status status = fit(run, steps, count, train, states);
    run->seed = seed;
    for (size_t i = 0; i < count; i++)
        states[i].runner = NULL;
    arena_rewind(&run->scratch, mark);
    return run_locate(run, status, steps[0]->stage->name);
}
