#include "support/contract.h"

#include <stdio.h>
#include <stdlib.h>

/* Adds `base`, a stage with or without parameters, with one more. */
static void add_setting(settings *all, const char *base, const param *entry, const char *value)
{
    if (all->count == MOST_SETTINGS)
        abort();
    snprintf(all->texts[all->count++], SETTING_SIZE, "%.*s%s%s=%s)", (int)strcspn(base, ")"), base,
             strchr(base, '(') ? ", " : "(", entry->name, value);
}

static void add_number(settings *all, const char *base, const param *entry, double value)
{
    if (value > entry->min && (!entry->max || value <= entry->max))
        add_setting(all, base, entry, real_format(value).characters);
}

/* The least that a stage can be written with. Two folds keep a search short. */
static const char *arguments_of(const fsp_stage *stage)
{
    if (stage->one_member)
        return "([knn], folds=2)";
    /* After `unit` an empty row is as near to one class as to any, and rounding settles the tie. A
     * stage that learns from held-out scores would pass that on to every row. */
    if (stage->chooses_members)
        return "([knn], [standardize | naive_bayes])";
    if (stage->needs & FSP_NEEDS_CLASSIFIERS)
        return "([unit | knn], [standardize | naive_bayes])";
    return stage->takes_members ? "([unit], [standardize | pca])" : "";
}

settings settings_of(const fsp_stage *stage)
{
    static const char *const flags[] = {"false", "true", NULL};
    settings all = {.count = 1};
    char base[SETTING_SIZE];
    snprintf(base, sizeof base, "%s%s", stage->name, arguments_of(stage));
    memcpy(all.texts[0], base, sizeof base);
    for (size_t i = 0; i < params_count(stage->params); i++) {
        const param *entry = &stage->params->entries[i];
        const char *const *word = entry->type == PARAM_FLAG ? flags : entry->choices;
        for (; word && *word; word++)
            if (!entry->default_text || strcmp(*word, entry->default_text) != 0)
                add_setting(&all, base, entry, *word);
        if (word || entry->default_text)
            continue;
        double step_up = entry->type == PARAM_COUNT ? 1
                         : entry->max               ? (entry->max - entry->min) / 2
                                                    : 0.5;
        add_number(&all, base, entry, entry->min + step_up);
    }
    return all;
}

const step *step_of(const char *text)
{
    return spec_of(text)->slots[0].steps;
}

static bool gives(const char *text, const param *entry)
{
    return strstr(text, test_format("(%s=", entry->name)) ||
           strstr(text, test_format(" %s=", entry->name));
}

settings settings_near(const fsp_stage *stage, const char *text)
{
    settings all = settings_of(stage);
    const void *values = step_of(text)->params;
    for (size_t i = 0; i < params_count(stage->params); i++) {
        const param *entry = &stage->params->entries[i];
        double value = param_number(entry, values);
        if (entry->type == PARAM_FLAG || entry->type == PARAM_CHOICE ||
            (entry->exclusive && value == 0) || strcmp(entry->name, "tol") == 0 ||
            gives(all.texts[0], entry))
            continue;
        const char *base = gives(text, entry) ? all.texts[0] : text;
        add_number(&all, base, entry, entry->type == PARAM_COUNT ? value + 2 : value / 2);
        add_number(&all, base, entry, entry->type == PARAM_COUNT ? value + 1 : value * 2 + 0.01);
    }
    return all;
}

fsp_data *stage_data(const fsp_stage *stage, size_t rows, size_t side, size_t classes,
                     uint64_t seed)
{
    bool images = stage->needs & FSP_NEEDS_IMAGES;
    side = images ? max_size(side, 16) : stage->tries_member ? 2 : side;
    fsp_data *data = blob_data(rows, side * side, classes, 1, seed);
    double *values = (double *)data->reals;
    for (size_t i = 0; i < rows * data->features; i++)
        values[i] = fmin(fmax(rint(128 + 25 * values[i]), 0), UINT8_MAX);
    data->width = data->height = images ? side : 0;
    if (stage->embedding_use == EMBEDDINGS_NEEDED) {
        float *vectors = test_zeros(rows * side, sizeof *vectors);
        for (size_t j = 0; j < rows * side; j++)
            vectors[j] = (float)values[j * side];
        data->embeddings = (row_embeddings){vectors, side, "stand-in", false};
    }
    return data;
}

fsp_data *usual_data(const fsp_stage *stage, uint64_t seed)
{
    return stage_data(stage, 41, 3, 4, seed);
}

fsp_data *as_bytes(const fsp_data *data)
{
    return in_form(data, VALUES_BYTES, false);
}

fsp_status try_using(const fsp_model *model, const fsp_data *data)
{
    if (chain_classifies(&model->fitted)) {
        fsp_prediction predictions[64];
        assert_in_range(data->rows, 1, COUNT_OF(predictions));
        return fsp_model_predict(test_context(), model, data, predictions, NULL);
    }
    fsp_data *result;
    fsp_status status = fsp_model_transform(test_context(), model, data, &result);
    fsp_data_free(result);
    return status;
}

enum { MISSING, EMPTY, SHORTER, LONGER, NARROWER, WIDER, TRANSPOSED, RETYPED, FIRST_EXTREME };

static void reshape(state_array *array, size_t damage)
{
    size_t rows = array->rows, columns = array->columns;
    array->rows = damage == EMPTY        ? 0
                  : damage == TRANSPOSED ? columns
                                         : rows + (damage == LONGER) - (damage == SHORTER && rows);
    array->columns =
        damage == TRANSPOSED ? rows : columns + (damage == WIDER) - (damage == NARROWER && columns);
    if (damage == RETYPED)
        array->type = array->type == ARRAY_BYTES ? ARRAY_INTEGERS : ARRAY_BYTES;
    if (damage < FIRST_EXTREME)
        array->dimensions = 2;
}

/* Puts an extreme value in the first element, the last or all. */
static void spoil(const state_array *array, size_t damage)
{
    static const double extremes[] = {0, -1, 1, 1000, INT32_MAX, INT32_MIN};
    _Static_assert(FIRST_EXTREME + 3 * COUNT_OF(extremes) == DAMAGES, "one damage each");
    double value = extremes[damage / 3];
    size_t count = array->rows * array->columns;
    for (size_t i = 0; i < count; i++) {
        if ((damage % 3 == 0 && i > 0) || (damage % 3 == 1 && i + 1 < count))
            continue;
        if (array->type == ARRAY_REALS)
            ((double *)array->values)[i] = value;
        else if (array->type == ARRAY_FLOATS)
            ((float *)array->values)[i] = (float)value;
        else if (array->type == ARRAY_INTEGERS)
            ((int32_t *)array->values)[i] = (int32_t)value;
        else
            ((uint8_t *)array->values)[i] = (uint8_t)(int32_t)value;
    }
}

static size_t size_of(const state_array *array)
{
    return array->rows * array->columns * array_element_size(array->type);
}

fsp_state damaged_state(const fsp_state *sound, size_t array, size_t damage)
{
    fsp_state state = *sound;
    state.output = (data_form){0};
    state.memory = (arena){0};
    state_array *victim = &state.arrays[array];
    if (damage == MISSING) {
        *victim = state.arrays[--state.array_count];
        return state;
    }
    const state_array *original = &sound->arrays[array];
    reshape(victim, damage);
    victim->values = memcpy(test_zeros(size_of(victim), 1), original->values,
                            min_size(size_of(victim), size_of(original)));
    if (damage >= FIRST_EXTREME)
        spoil(victim, damage - FIRST_EXTREME);
    return state;
}
