/* How face models met known people and strangers. */
#include "views/evaluation.h"

#include "terminal/table.h"
#include "views/metric.h"
#include "views/result.h"

#include <stdlib.h>
#include <string.h>

static void add_share(table *grid, const json_t *open_set, const char *key)
{
    const json_t *share = json_object_get(open_set, key);
    table_number(grid, "%.2f%%", percent_at(share, "mean"));
    metric_interval_cell(grid, &metric_styles[STYLE_ACCURACY], number_at(share, "mean"),
                         number_at(share, "ci95"));
}

/* The pipelines meet the same strangers, so their curves have the same rates. */
static void print_curves(const json_t *evaluation)
{
    table_gap();
    table_prose("Known samples named rightly, had the threshold been moved to name this share of "
                "strangers:");
    const json_t *result, *point,
        *first = json_object_get(item_at(evaluation, "results", 0), "open_set");
    size_t points = length_at(first, "curve");
    char *layout = memset(allocated(calloc(points + 2, 1)), 'r', points);
    layout[points] = 'l';
    table grid = {.layout = layout};
    FOR_EACH_AT (point, first, "curve")
        table_cell(&grid, "%g%%", percent_at(point, "false_accepts"));
    table_cell(&grid, "pipeline");
    FOR_EACH_AT (result, evaluation, "results") {
        FOR_EACH_AT (point, json_object_get(result, "open_set"), "curve")
            table_number(&grid, "%.1f%%", percent_at(point, "identified"));
        table_cell(&grid, "%s", text_at(result, "name"));
    }
    table_finish(&grid);
    free(layout);
}

void evaluation_view_strangers(const json_t *evaluation)
{
    const json_t *asked = json_object_get(evaluation, "strangers"), *result;
    table_gap();
    table_prose("With %zu of the %zu people as strangers, and a threshold set in training for %g%% "
                "false accepts:",
                count_at(asked, "people"), count_at(evaluation, "classes"),
                percent_at(asked, "false_accept"));
    table grid = {.layout = "rrrrl"};
    table_header(&grid, table_is_csv()
                            ? "identified|identified_ci95|false_accepts|false_accepts_ci95|pipeline"
                            : "known, named rightly|95% CI|strangers named|95% CI|pipeline");
    FOR_EACH_AT (result, evaluation, "results") {
        add_share(&grid, json_object_get(result, "open_set"), "identified");
        add_share(&grid, json_object_get(result, "open_set"), "false_accepts");
        table_cell(&grid, "%s", text_at(result, "name"));
    }
    table_finish(&grid);
    if (!table_is_csv())
        print_curves(evaluation);
}
