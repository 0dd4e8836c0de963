/* Recall and precision by class, and the confusion counts. */
#include "views/evaluation.h"

#include "terminal/table.h"
#include "views/result.h"

#include <string.h>

/* With more classes than this, a matrix is too wide to read and confusions are listed. */
enum { MOST_MATRIX_CLASSES = 12 };

/* Rows that each pipeline has some of. */
typedef struct listing {
    const char *heading, *titles;
    const char *layout, *layout_with_pipeline;
    const char *key; /* of a result's list */
    void (*add)(table *grid, const json_t *evaluation, const json_t *item);
} listing;

static void print_listing_as_one(const json_t *evaluation, const listing *kind)
{
    table grid = {.layout = kind->layout_with_pipeline};
    table_header(&grid, kind->titles);
    table_cell(&grid, "pipeline");
    const json_t *result, *item;
    FOR_EACH_AT (result, evaluation, "results")
        FOR_EACH_AT (item, result, kind->key) {
            kind->add(&grid, evaluation, item);
            table_cell(&grid, "%s", text_at(result, "name"));
        }
    table_finish(&grid);
}

static void print_listing_apart(const json_t *evaluation, const listing *kind)
{
    const json_t *result, *item;
    FOR_EACH_AT (result, evaluation, "results") {
        table_gap();
        table_prose("%s %s", kind->heading, text_at(result, "name"));
        table grid = {.layout = kind->layout, .indent = 2};
        table_header(&grid, kind->titles);
        FOR_EACH_AT (item, result, kind->key)
            kind->add(&grid, evaluation, item);
        table_finish(&grid);
    }
}

static void print_listing(const json_t *evaluation, const listing *kind)
{
    (table_is_csv() ? print_listing_as_one : print_listing_apart)(evaluation, kind);
}

static void add_class(table *grid, const json_t *evaluation, const json_t *class)
{
    (void)evaluation;
    table_cell(grid, "%s", text_at(class, "name"));
    table_cell(grid, "%zu", count_at(class, "tested"));
    table_number(grid, "%.2f%%", percent_at(class, "recall"));
    table_number(grid, "%.2f%%", percent_at(class, "precision"));
}

void evaluation_view_classes(const json_t *evaluation)
{
    print_listing(evaluation, &(listing){"Classes under", "class|tested|recall|precision", "lrrr",
                                         "lrrrl", "per_class", add_class});
}

enum { TRUE_CLASS, PREDICTED_CLASS, TIMES };

static size_t part_of(const json_t *cell, size_t part)
{
    return (size_t)json_integer_value(json_array_get(cell, part));
}

static void add_class_name(table *grid, const json_t *evaluation, size_t label)
{
    const json_t *name = item_at(evaluation, "class_names", label);
    table_cell(grid, "%s", json_string_value(name));
}

static void add_confusion(table *grid, const json_t *evaluation, const json_t *cell)
{
    add_class_name(grid, evaluation, part_of(cell, TRUE_CLASS));
    add_class_name(grid, evaluation, part_of(cell, PREDICTED_CLASS));
    table_cell(grid, "%zu", part_of(cell, TIMES));
}

static void print_matrix(const json_t *evaluation, const json_t *result, size_t classes)
{
    size_t counts[MOST_MATRIX_CLASSES][MOST_MATRIX_CLASSES] = {0};
    const json_t *cell;
    FOR_EACH_AT (cell, result, "confusion")
        counts[part_of(cell, TRUE_CLASS)][part_of(cell, PREDICTED_CLASS)] = part_of(cell, TIMES);

    char layout[MOST_MATRIX_CLASSES + 2] = "l";
    memset(layout + 1, 'r', classes);
    table_gap();
    table_prose("Confusion under %s", text_at(result, "name"));
    table grid = {.layout = layout, .indent = 2};
    table_cell(&grid, "true \\ predicted");
    for (size_t predicted = 0; predicted < classes; predicted++)
        add_class_name(&grid, evaluation, predicted);
    for (size_t truth = 0; truth < classes; truth++) {
        add_class_name(&grid, evaluation, truth);
        for (size_t predicted = 0; predicted < classes; predicted++)
            table_cell(&grid, "%zu", counts[truth][predicted]);
    }
    table_finish(&grid);
}

void evaluation_view_confusion(const json_t *evaluation)
{
    size_t classes = length_at(evaluation, "class_names");
    if (table_is_csv() || classes > MOST_MATRIX_CLASSES) {
        print_listing(evaluation, &(listing){"Confusion under", "true|predicted|count", "llr",
                                             "llrl", "confusion", add_confusion});
        return;
    }
    const json_t *result;
    FOR_EACH_AT (result, evaluation, "results")
        print_matrix(evaluation, result, classes);
}
