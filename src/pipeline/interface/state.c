#include "pipeline/interface/state.h"

#include "base/text.h"
#include "metrics/metrics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [ARRAY_REALS] = {"float64", sizeof(double)},
    [ARRAY_FLOATS] = {"float32", sizeof(float)},
    [ARRAY_INTEGERS] = {"int32", sizeof(int32_t)},
    [ARRAY_BYTES] = {"uint8", sizeof(uint8_t)},
};

size_t array_element_size(array_type type)
{
    return types[type].size;
}

const char *array_type_name(array_type type)
{
    return types[type].name;
}

fsp_status state_add(fsp_run *run, fsp_state *state, state_array *array)
{
    if (state->array_count == MOST_ARRAYS || state_find(state, array->name))
        return run_fail(run, FSP_ERROR_DATA, "array '%s' is one too many", array->name);
    TRY_POINTER(array->values, arena_alloc(run, &state->memory, array->rows * array->columns,
                                           types[array->type].size));
    state->arrays[state->array_count++] = *array;
    return FSP_OK;
}

fsp_status state_add_copy(fsp_run *run, fsp_state *state, state_array array)
{
    const void *source = array.values;
    FSP_TRY(state_add(run, state, &array));
    memcpy(array.values, source, array.rows * array.columns * array_element_size(array.type));
    return FSP_OK;
}

fsp_status state_add_reals(fsp_run *run, fsp_state *state, const char *name, size_t count,
                           double **values)
{
    state_array array = {name, ARRAY_REALS, 1, count, 1, NULL};
    FSP_TRY(state_add(run, state, &array));
    *values = array.values;
    return FSP_OK;
}

fsp_status state_add_integers(fsp_run *run, fsp_state *state, const char *name, size_t count,
                              int32_t **values)
{
    state_array array = {name, ARRAY_INTEGERS, 1, count, 1, NULL};
    FSP_TRY(state_add(run, state, &array));
    *values = array.values;
    return FSP_OK;
}

fsp_status state_add_matrix(fsp_run *run, fsp_state *state, const char *name, size_t rows,
                            size_t columns, double **values)
{
    state_array array = {name, ARRAY_REALS, 2, rows, columns, NULL};
    FSP_TRY(state_add(run, state, &array));
    *values = array.values;
    return FSP_OK;
}

fsp_status state_add_diagnostic(fsp_run *run, fsp_state *state, const char *name, double value)
{
    state_array array = {name, ARRAY_REALS, 0, 1, 1, NULL};
    FSP_TRY(state_add(run, state, &array));
    *(double *)array.values = value;
    return FSP_OK;
}

fsp_status state_note(fsp_run *run, fsp_state *state, const char *format, ...)
{
    char added[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added, sizeof added, format, arguments);
    va_end(arguments);
    TRY_POINTER(state->note,
                text_format(run, &state->memory, "%s%s%s", state->note ? state->note : "",
                            state->note ? "; " : "", added));
    return FSP_OK;
}

const state_array *state_find(const fsp_state *state, const char *name)
{
    for (size_t i = 0; i < state->array_count; i++)
        if (strcmp(state->arrays[i].name, name) == 0)
            return &state->arrays[i];
    return NULL;
}

const void *state_values(const fsp_state *state, const char *name)
{
    const state_array *array = state_find(state, name);
    return array ? array->values : NULL;
}

static bool size_fits(size_t actual, size_t expected)
{
    return expected == ANY_SIZE ? actual > 0 : actual == expected;
}

fsp_status state_expect(fsp_run *run, const fsp_state *state, const char *name, array_type type,
                        size_t rows, size_t columns, const state_array **found)
{
    const state_array *array = state_find(state, name);
    if (!array)
        return run_fail(run, FSP_ERROR_DATA, "array '%s' is missing", name);
    if (array->type != type || !size_fits(array->rows, rows) || !size_fits(array->columns, columns))
        return run_fail(run, FSP_ERROR_DATA, "array '%s' has the wrong type or shape (%s, %zux%zu)",
                        name, types[array->type].name, array->rows, array->columns);
    if (found)
        *found = array;
    return FSP_OK;
}

fsp_status state_expect_indices(fsp_run *run, const fsp_state *state, const char *name,
                                size_t count, size_t bound, const state_array **found)
{
    const state_array *array;
    FSP_TRY(state_expect(run, state, name, ARRAY_INTEGERS, count, 1, &array));
    const int32_t *indices = array->values;
    for (size_t i = 0; i < array->rows; i++)
        if (indices[i] < 0 || (size_t)indices[i] >= bound)
            return run_fail(run, FSP_ERROR_DATA, "array '%s' holds %d, which is not below %zu",
                            name, indices[i], bound);
    if (found)
        *found = array;
    return FSP_OK;
}

fsp_prediction state_prediction(const fsp_state *state, const double *scores)
{
    const double *factors = state->class_factors;
    if (!factors)
        return best_class(scores, state->classes);
    size_t best = 0;
    for (size_t c = 1; c < state->classes; c++)
        if (scores[c] * factors[c] > scores[best] * factors[best])
            best = c;
    return (fsp_prediction){
        .label = (int32_t)best, .nearest = (int32_t)best, .confidence = scores[best]};
}
