#include "pipeline/fit/step.h"

#include "base/memory.h"
#include "base/sort.h"
#include "data/one_hot.h"
#include "pipeline/fit/links.h"

#include <stdio.h>

fsp_state step_empty_state(const step *which, data_form given, size_t classes)
{
    bool as_given = which->stage->takes & TAKES_CATEGORIES;
    return (fsp_state){.input = as_given ? given : one_hot_form(given), .classes = classes};
}

static fsp_status check_form(fsp_run *run, const fsp_stage *stage, const fsp_state *state)
{
    if ((stage->needs & FSP_NEEDS_IMAGES) && !state->input.width)
        return run_fail(run, FSP_ERROR_DATA,
                        "its input must be images: put it before other stages, and give the shape "
                        "of a table's rows (--shape WxH)");
    if (((stage->needs & FSP_NEEDS_LABELS) || stage->role == STAGE_CLASSIFY) && !state->classes)
        return run_fail(run, FSP_ERROR_DATA, "it needs labels, and the data has none");
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const step *which, fsp_state *state)
{
    const fsp_stage *stage = which->stage;
    FSP_TRY(check_form(run, stage, state));
    for (size_t i = 0; i < state->members.count; i++) {
        const chain *member = &state->members.chains[i];
        if (!member->left_out)
            state->members.outputs[i] = one_hot_form(chain_last_state(member)->output);
    }
    if (stage->add_rows)
        state->output = state->input;
    else if (stage->keeps_columns)
        state->output = (data_form){state->input.features, state->input.width, state->input.height,
                                    0, state->input.categories};
    else if (stage->role == STAGE_CLASSIFY)
        state->output = (data_form){.features = state->classes};
    return stage->validate ? stage->validate(run, which->params, state) : FSP_OK;
}

fsp_status step_validate(fsp_run *run, const step *which, fsp_state *state)
{
    return run_locate(run, validate(run, which, state), which->stage->name);
}

static fsp_status refuse_negative(fsp_run *run, const fsp_data *data, size_t column, double value)
{
    char feature[256];
    if (data->feature_names)
        snprintf(feature, sizeof feature, "'%.200s'", data->feature_names[column]);
    else
        snprintf(feature, sizeof feature, "%zu", column + 1);
    return run_fail(run, FSP_ERROR_DATA,
                    "it takes no negative values, but feature %s has %g; give it counts, and put "
                    "no stage that centres them before it",
                    feature, value);
}

/* Without a way out of the loops, they run on vectors. */
static bool stores_negative(const fsp_data *data)
{
    size_t first = data_row_start(data, 0), count = data_stored(data);
    if (data->reals)
        return count && range_of(data->reals + first, count).low < 0;
    int negative = 0;
    if (data->floats)
        for (size_t k = first; k < first + count; k++)
            negative |= data->floats[k] < 0;
    return negative;
}

static fsp_status check_signs(fsp_run *run, const fsp_data *data)
{
    size_t end = stores_negative(data) ? data_row_start(data, data->rows) : 0;
    for (size_t k = data_row_start(data, 0); k < end; k++)
        if (data_value_at(data, k) < 0)
            return refuse_negative(run, data,
                                   data->columns ? (size_t)data->columns[k] : k % data->features,
                                   data_value_at(data, k));
    for (size_t j = 0; data->fill && j < data->features; j++)
        if (data->fill[j] < 0)
            return refuse_negative(run, data, j, data->fill[j]);
    return FSP_OK;
}

static fsp_status check_values(fsp_run *run, const fsp_stage *stage, const fsp_data *data)
{
    if (data->missing && !stage->fills_missing)
        return run_fail(run, FSP_ERROR_DATA,
                        "the data has missing values; start the pipeline with impute");
    return stage->needs & FSP_NEEDS_NONNEGATIVE ? check_signs(run, data) : FSP_OK;
}

static fsp_status check_training_data(fsp_run *run, const fsp_stage *stage, const fsp_data *train)
{
    if (train->weights && !stage->takes_weights && stage->role != STAGE_PREPARE &&
        (stage->fit || stage->fit_many))
        run_warn(run, "%s ignores sample weights", stage->name);
    if (!(stage->needs & FSP_NEEDS_LABELS))
        return FSP_OK;
    for (size_t i = 1; i < train->rows; i++)
        if (train->labels[i] != train->labels[0])
            return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "it needs at least two classes, but the training data has only one class, '%s'",
                    train->class_names[train->labels[0]]);
}

static fsp_status list_candidates(fsp_run *run, const step *const *steps, const fsp_state *states,
                                  size_t count, stage_candidate **candidates)
{
    TRY_SCRATCH(run, *candidates, count);
    for (size_t i = 0; i < count; i++)
        (*candidates)[i] = (stage_candidate){steps[i]->params, (fsp_state *)&states[i]};
    return FSP_OK;
}

fsp_status steps_begin(fsp_run *run, const step *const *steps, size_t count, const fsp_data *train,
                       fsp_state *states)
{
    const fsp_stage *stage = steps[0]->stage;
    for (size_t i = 0; i < count; i++)
        states[i] = step_empty_state(steps[i], data_form_of(train), train->classes);
    FSP_TRY(check_form(run, stage, states));
    FSP_TRY(check_values(run, stage, train));
    return check_training_data(run, stage, train);
}

fsp_status steps_learn(fsp_run *run, const step *const *steps, size_t count, const fsp_data *train,
                       fsp_state *states)
{
    const fsp_stage *stage = steps[0]->stage;
    fsp_data converted;
    if (stage->fit || stage->fit_many) {
        FSP_TRY(one_hot_in_form(run, train, stage->takes, &converted));
        train = &converted;
    }
    if (stage->fit_many) {
        stage_candidate *candidates;
        FSP_TRY(list_candidates(run, steps, states, count, &candidates));
        FSP_TRY(stage->fit_many(run, candidates, count, train));
    }
    for (size_t i = 0; stage->fit && i < count; i++) {
        arena mark = run->scratch;
        uint64_t seed = run->seed; /* fitting a member moves it on */
        progress_scope outer = progress_enter(run, 1 / (double)count);
        FSP_TRY(stage->fit(run, steps[i]->params, train, &states[i]));
        run->seed = seed;
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    for (size_t i = 0; i < count; i++)
        FSP_TRY(validate(run, steps[i], &states[i]));
    return run_poll(run);
}

static fsp_status apply(fsp_run *run, const step *const *steps, const fsp_state *states,
                        size_t count, const fsp_data *input, fsp_data *outputs)
{
    const fsp_stage *stage = steps[0]->stage;
    FSP_TRY(check_values(run, stage, input));
    fsp_data converted;
    FSP_TRY(one_hot_in_form(run, input, stage->takes, &converted));
    input = &converted;
    bool keeps_units = stage->role == STAGE_SELECT || stage->fills_missing;
    for (size_t i = 0; i < count; i++) {
        outputs[i].missing = false;
        outputs[i].one_unit |= !keeps_units;
    }
    if (stage->add_rows) {
        for (size_t i = 0; i < count; i++)
            FSP_TRY(data_copy_values(run, input, &outputs[i]));
        return FSP_OK;
    }
    if (stage->apply_many) {
        stage_candidate *candidates;
        FSP_TRY(list_candidates(run, steps, states, count, &candidates));
        return stage->apply_many(run, candidates, count, input, outputs);
    }
    for (size_t i = 0; i < count; i++) {
        FSP_TRY(stage->apply(run, steps[i]->params, &states[i], input, &outputs[i]));
        if (stage->keeps_columns)
            categories_restore(input, &outputs[i]);
    }
    return FSP_OK;
}

static fsp_status fill_outputs(fsp_run *run, const step *const *steps, const fsp_state *states,
                               size_t count, const fsp_data *input, fsp_data *outputs)
{
    arena mark = run->scratch;
    fsp_status status = apply(run, steps, states, count, input, outputs);
    arena_rewind(&run->scratch, mark);
    for (size_t i = 0; i < count; i++)
        arena_move(&run->scratch, &outputs[i].memory);
    return run_locate(run, status, steps[0]->stage->name);
}

fsp_status steps_apply(fsp_run *run, const step *const *steps, const fsp_state *states,
                       size_t count, const fsp_data *input, fsp_data *outputs)
{
    for (size_t i = 0; i < count; i++)
        outputs[i] = data_reshaped(input, states[i].output);
    return fill_outputs(run, steps, states, count, input, outputs);
}

fsp_status step_apply(fsp_run *run, const step *which, const fsp_state *state,
                      const fsp_data *input, const value_room *destination, fsp_data *output)
{
    *output = data_reshaped(input, state->output);
    if (destination)
        output->destination = *destination;
    return fill_outputs(run, &which, state, 1, input, output);
}

static fsp_status add_rows(fsp_run *run, const step *which, const fsp_data *train, size_t copies,
                           fsp_data *output)
{
    size_t rows = train->rows * (1 + copies), *sources;
    int32_t *groups;
    FSP_TRY(data_check_size(run, rows, train->features));
    fsp_data converted;
    FSP_TRY(data_in_form(run, train, which->stage->takes, &converted));
    train = &converted;
    FSP_TRY(memory_check(run, (double)(rows * train->features * value_size(data_type(train))),
                         "add fewer copies, or resize the images first"));
    TRY_SCRATCH(run, sources, rows);
    TRY_SCRATCH(run, groups, rows);
    for (size_t row = 0; row < rows; row++) {
        sources[row] = row % train->rows;
        groups[row] = (int32_t)data_group(train, sources[row]);
    }
    fsp_data without_values = data_reshaped(train, data_form_of(train));
    FSP_TRY(data_take_rows(run, &without_values, sources, rows, output));
    output->groups = groups;

    arena mark = run->scratch;
    fsp_status status = which->stage->add_rows(run, which->params, train, output);
    arena_rewind(&run->scratch, mark);
    arena_move(&run->scratch, &output->memory);
    return status;
}

fsp_status step_pass_training(fsp_run *run, const step *which, const fsp_state *state,
                              const fsp_data *train, fsp_data *output)
{
    size_t copies = which->stage->add_rows ? which->stage->copies(which->params, train) : 0;
    return copies ? run_locate(run, add_rows(run, which, train, copies, output), which->stage->name)
                  : step_apply(run, which, state, train, NULL, output);
}
