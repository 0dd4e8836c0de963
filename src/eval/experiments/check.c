/* What an experiment file may hold. Every message names the place of the mistake. */
#include "base/limits.h"
#include "base/text.h"
#include "data/split.h"
#include "eval/experiments/experiment.h"

#include <limits.h>
#include <string.h>

static bool is_text(const json_t *value)
{
    return json_is_string(value);
}

static bool is_text_or_null(const json_t *value)
{
    return json_is_string(value) || json_is_null(value);
}

static bool is_number(const json_t *value)
{
    return json_is_number(value);
}

static bool is_flag(const json_t *value)
{
    return json_is_boolean(value);
}

static bool is_count(const json_t *value)
{
    return json_integer_value(value) >= 1 && json_integer_value(value) <= INT_MAX;
}

static bool is_object(const json_t *value)
{
    return json_is_object(value);
}

static bool is_list_of(const json_t *value, bool (*fits)(const json_t *))
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!fits(json_array_get(value, i)))
            return false;
    return json_is_array(value) && json_array_size(value) <= LIMIT_EXPERIMENT_ITEMS;
}

static bool is_size(const json_t *value)
{
    return is_list_of(value, is_count) && json_array_size(value) == 2;
}

static bool is_spread(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && (strcmp(text, "std") == 0 || strcmp(text, "ci95") == 0);
}

static bool is_pipelines(const json_t *value)
{
    return is_text(value) || is_list_of(value, is_text_or_null);
}

static bool is_share(const json_t *value)
{
    return is_number(value) && json_number_value(value) >= 0 && json_number_value(value) <= 1;
}

static bool is_figure(const json_t *value)
{
    size_t size = json_array_size(value);
    return json_is_null(value) || (size <= 3 && is_share(json_array_get(value, 0)) &&
                                   (size < 2 || is_share(json_array_get(value, 1))) &&
                                   (size < 3 || is_count(json_array_get(value, 2))));
}

typedef struct field {
    const char *key;
    bool (*fits)(const json_t *);
    const char *expected;
    const struct field *parts; /* of an object; they end with a field without a key */
    bool list, required;
} field;

#define TEXT is_text, .expected = "text in quotes"
#define COUNT is_count, .expected = "a whole number from 1"
#define SIZE is_size, .expected = "a width and a height, such as [32, 32]"
#define TEXTS is_text, .expected = "a list of texts", .list = true
#define OBJECTS(fields) is_object, .expected = "a list of objects", .parts = (fields), .list = true

static const field data_fields[] = {
    {"description", TEXT}, {"samples", COUNT}, {"features", COUNT}, {"size", SIZE},
    {"shape", SIZE},       {"exclude", TEXTS}, {"label", TEXT},     {0}};
static const field column_fields[] = {
    {"name", TEXT, .required = true}, {"split", TEXT}, {"pipeline", TEXT}, {0}};
static const field row_fields[] = {
    {"name", TEXT, .required = true},
    {"pipeline", is_pipelines, "text, or a list with text or null for each column",
     .required = true},
    {"published", is_figure,
     "a list with null or [accuracy, spread, dimension] for each column, in fractions such as "
     "[0.714, 0.013]",
     .list = true},
    {0}};
static const field curve_fields[] = {
    {"name", TEXT, .required = true}, {"pipeline", TEXT, .required = true}, {0}};
static const field search_fields[] = {
    {"parameter", TEXT, .required = true},
    {"values", is_number, "a list of numbers", .list = true, .required = true},
    {"repeats", COUNT},
    {"curves", OBJECTS(curve_fields), .required = true},
    {0}};
static const field illustration_fields[] = {
    {"name", TEXT, .required = true}, {"pipeline", TEXT, .required = true}, {"split", TEXT}, {0}};
static const field file_fields[] = {{"title", TEXT, .required = true},
                                    {"citation", TEXT},
                                    {"notes", TEXTS},
                                    {"data", is_object, "an object", .parts = data_fields},
                                    {"split", TEXT},
                                    {"repeats", COUNT},
                                    {"best_on_test", is_flag, .expected = "true or false"},
                                    {"spread", is_spread, .expected = "\"std\" or \"ci95\""},
                                    {"searches", OBJECTS(search_fields)},
                                    {"columns", OBJECTS(column_fields), .required = true},
                                    {"rows", OBJECTS(row_fields), .required = true},
                                    {"illustrations", OBJECTS(illustration_fields)},
                                    {0}};

static fsp_status locate_item(fsp_run *run, fsp_status status, const char *list, size_t index)
{
    if (status != FSP_OK)
        run_set_message(run, "item %zu of '%s': %s", index + 1, list, run->message);
    return status;
}

static fsp_status check_key(fsp_run *run, const char *key, const field *fields)
{
    for (const field *one = fields; one->key; one++)
        if (strcmp(one->key, key) == 0)
            return FSP_OK;
    text_builder known = text_in(&run->scratch);
    for (const field *one = fields; one->key; one++)
        FSP_TRY(text_append(run, &known, "%s%s", one == fields ? "" : ", ", one->key));
    return run_fail(run, FSP_ERROR_USAGE, "unknown key '%s'; the keys are %s", key,
                    known.characters);
}

static fsp_status check_value(fsp_run *run, const json_t *value, const field *rule)
{
    if (rule->required &&
        (!value || (rule->list && json_is_array(value) && !json_array_size(value))))
        return run_fail(run, FSP_ERROR_USAGE, "'%s' is missing or empty", rule->key);
    if (json_array_size(value) > LIMIT_EXPERIMENT_ITEMS)
        return run_fail(run, FSP_ERROR_USAGE, "'%s' may have at most %d items", rule->key,
                        LIMIT_EXPERIMENT_ITEMS);
    if (value && !(rule->list ? is_list_of(value, rule->fits) : rule->fits(value)))
        return run_fail(run, FSP_ERROR_USAGE, "'%s' must be %s", rule->key, rule->expected);
    return FSP_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tables above, whatever the file */
static fsp_status check_object(fsp_run *run, const json_t *object, const field *fields)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value)
    {
        FSP_TRY(check_key(run, key, fields));
    }
    for (const field *rule = fields; rule->key; rule++) {
        value = json_object_get(object, rule->key);
        FSP_TRY(check_value(run, value, rule));
        if (json_is_object(value))
            FSP_TRY(run_locate(run, check_object(run, value, rule->parts), rule->key));
        for (size_t i = 0; rule->parts && i < json_array_size(value); i++)
            FSP_TRY(locate_item(run, check_object(run, json_array_get(value, i), rule->parts),
                                rule->key, i));
    }
    return FSP_OK;
}

static fsp_status check_search(fsp_run *run, const json_t *search, json_t *settings)
{
    const fsp_spec **specs;
    FSP_TRY(experiment_curves(run, search, settings, &specs));
    return experiment_settle(run, search, 0, settings);
}

static fsp_status check_split(fsp_run *run, const json_t *file, const json_t *part)
{
    const char *split = experiment_split(file, part);
    if (!split)
        return run_fail(run, FSP_ERROR_USAGE,
                        "'split' is missing; give it here or for the whole experiment");
    split_rule rule;
    return split_rule_parse(run, split, &rule);
}

static fsp_status check_row(fsp_run *run, const json_t *file, size_t index, json_t *settings)
{
    const json_t *row = item_at(file, "rows", index);
    size_t columns = length_at(file, "columns"), cells = 0;
    static const char *const lists[] = {"pipeline", "published"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(row, lists[i]);
        if (json_is_array(list) && json_array_size(list) != columns)
            return run_fail(run, FSP_ERROR_USAGE, "'%s' needs one item per column: %zu, not %zu",
                            lists[i], columns, json_array_size(list));
    }
    for (size_t column = 0; column < columns; column++) {
        arena mark = run->scratch;
        const fsp_spec *spec;
        FSP_TRY(experiment_cell(run, file, index, column, settings, &spec));
        if (spec && !spec_classifies(spec))
            return run_fail(run, FSP_ERROR_USAGE,
                            "'%s' has no classifier; end the row or the column with one",
                            spec->text);
        cells += spec != NULL;
        arena_rewind(&run->scratch, mark);
    }
    return cells ? FSP_OK : run_fail(run, FSP_ERROR_USAGE, "every pipeline of the row is null");
}

static fsp_status check_illustration(fsp_run *run, const json_t *file, const json_t *illustration,
                                     json_t *settings)
{
    const fsp_spec *spec;
    FSP_TRY(check_split(run, file, illustration));
    return experiment_spec(run, experiment_text(illustration, "pipeline"), settings, &spec);
}

fsp_status experiment_check(fsp_run *run, const json_t *file)
{
    if (!json_is_object(file))
        return run_fail(run, FSP_ERROR_USAGE, "an experiment is one JSON object, in braces");
    FSP_TRY(check_object(run, file, file_fields));
    json_t *settings = json_object();
    FSP_TRY(document_own(run, settings));
    const json_t *item;
    for (size_t i = 0; (item = item_at(file, "searches", i)); i++)
        FSP_TRY(locate_item(run, check_search(run, item, settings), "searches", i));
    for (size_t i = 0; (item = item_at(file, "columns", i)); i++)
        FSP_TRY(locate_item(run, check_split(run, file, item), "columns", i));
    for (size_t i = 0; i < length_at(file, "rows"); i++)
        FSP_TRY(locate_item(run, check_row(run, file, i, settings), "rows", i));
    for (size_t i = 0; (item = item_at(file, "illustrations", i)); i++)
        FSP_TRY(
            locate_item(run, check_illustration(run, file, item, settings), "illustrations", i));
    return FSP_OK;
}
