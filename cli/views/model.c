#include "views/model.h"

#include "terminal/table.h"
#include "views/gallery.h"
#include "views/metric.h"
#include "views/result.h"

#include <stdlib.h>
#include <string.h>

/* Any number beyond a stage's sizes is a diagnostic of its own. A note includes those of the
 * stage's members. */
static void add_diagnostics(table *grid, json_t *stage, bool with_note)
{
    char *text = NULL;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    const char *key, *separator = "";
    json_t *value;
    json_object_foreach (stage, key, value) {
        if (!json_is_number(value) || strcmp(key, "inputs") == 0 || strcmp(key, "outputs") == 0)
            continue;
        int digits = json_is_integer(value) ? 16 : 5;
        fprintf(stream, "%s%s %.*g", separator, key, digits, json_number_value(value));
        separator = ", ";
    }
    if (with_note && *text_at(stage, "note"))
        fprintf(stream, "%s%s", *separator ? "; " : "", text_at(stage, "note"));
    table_cell(grid, "%s", (const char *)allocated(fclose(stream) == 0 ? text : NULL));
    free(text);
}

/* The stages of a sub-pipeline follow their owner, after the sub-pipeline's number. */
static void add_stages(table *grid, const json_t *pipeline, const char *place)
{
    json_t *stage;
    FOR_EACH_AT (stage, pipeline, "stages") {
        table_cell(grid, "%s%s", place, text_at(stage, "name"));
        table_cell(grid, "%zu", count_at(stage, "inputs"));
        table_cell(grid, "%zu", count_at(stage, "outputs"));
        add_diagnostics(grid, stage, !*place);
        const json_t *members = json_object_get(stage, "members");
        for (size_t i = 0; i < json_array_size(members); i++) {
            char inner[64];
            snprintf(inner, sizeof inner, "%s[%zu] ", place, i + 1);
            add_stages(grid, json_array_get(members, i), inner);
        }
    }
}

/* Prints the weight of each member of a blend, and nothing for another stage. */
static void show_weights(const json_t *stage)
{
    const json_t *members = json_object_get(stage, "members");
    if (!json_object_get(json_array_get(members, 0), "log_loss"))
        return;
    table grid = {.layout = "lrrl"};
    table_header(&grid, "member|weight|inner log loss|pipeline");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        table_cell(&grid, "[%zu]", i + 1);
        table_cell(&grid, "%.0f%%", 100 * number_at(member, "weight"));
        table_cell(&grid, "%.3f", number_at(member, "log_loss"));
        table_cell(&grid, "%s", text_at(member, "short_pipeline"));
    }
    putchar('\n');
    table_finish(&grid);
}

static void show_important(const json_t *stage)
{
    if (!length_at(stage, "important"))
        return;
    table grid = {.layout = "rl"};
    table_header(&grid, "importance|feature");
    json_t *feature;
    FOR_EACH_AT (feature, stage, "important") {
        table_cell(&grid, "%.2f%%", 100 * number_at(feature, "score"));
        table_cell(&grid, "%s", text_at(feature, "name"));
    }
    putchar('\n');
    table_finish(&grid);
}

/* A classifier of faces that has no gallery, and so no threshold. Other images may not be faces. */
static bool names_strangers(const json_t *model)
{
    bool of_faces = *text_at(model, "network") ||
                    json_is_true(json_object_get(json_object_get(model, "framing"), "detected"));
    return of_faces && json_is_true(json_object_get(model, "classifies")) &&
           !json_is_object(json_object_get(model, "gallery"));
}

void model_view_stages(const json_t *model)
{
    const json_t *image = json_object_get(model, "image");
    if (json_is_object(image))
        print_line("Trained on %zu images of %zux%zu pixels in %zu classes",
                   count_at(model, "samples"), count_at(image, "width"), count_at(image, "height"),
                   count_at(model, "classes"));
    else
        print_line("Trained on %zu samples of %zu features in %zu classes",
                   count_at(model, "samples"), count_at(model, "features"),
                   count_at(model, "classes"));
    gallery_view(model);
    if (names_strangers(model))
        print_line("Strangers: all are named; train with --false-accept 1%% to answer unknown");

    table grid = {.layout = "lrrl"};
    table_header(&grid, "stage|inputs|outputs|details");
    add_stages(&grid, model, "");
    putchar('\n');
    table_finish(&grid);
    json_t *stage;
    FOR_EACH_AT (stage, model, "stages") {
        show_weights(stage);
        show_important(stage);
    }
}

/* The chosen one first, then from the best down. */
static int by_score(const void *first, const void *second, void *model)
{
    size_t one = *(const size_t *)first, other = *(const size_t *)second;
    const json_t *a = item_at(model, "search", one), *b = item_at(model, "search", other);
    int lead =
        json_is_true(json_object_get(b, "chosen")) - json_is_true(json_object_get(a, "chosen"));
    if (lead != 0)
        return lead;
    if (number_at(a, "score") == number_at(b, "score"))
        return (one > other) - (one < other);
    return metric_beats(metric_style_of(model), number_at(a, "score"), number_at(b, "score")) ? -1
                                                                                              : 1;
}

void model_view_search(const json_t *model, size_t most)
{
    json_t *search = json_object_get(model, "search");
    size_t count = json_array_size(search);
    if (!count)
        return;
    size_t *order = allocated(calloc(count, sizeof *order));
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_score, (void *)model);

    table grid = {.layout = "rrl"};
    const metric_style *style = metric_style_of(model);
    table_cell(&grid, "inner %s", style->title);
    table_header(&grid, "95% CI|candidate");
    for (size_t i = 0; i < count && i < most; i++) {
        const json_t *candidate = json_array_get(search, order[i]);
        metric_cell(&grid, style, metric_at(style, candidate, "score"));
        metric_interval_cell(&grid, style, number_or_nan_at(candidate, "score"),
                             number_or_nan_at(candidate, "score_ci95"));
        table_cell(&grid, "%s", text_at(candidate, "pipeline"));
    }
    free(order);
    putchar('\n');
    table_finish(&grid);
    if (count > most)
        print_line("and %zu more, which 'facespace inspect' lists", count - most);
}
