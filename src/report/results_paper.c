/* A reproduction: the paper's table, with our figures beside the published ones. */
#include "report/results.h"

#include "base/text.h"
#include "report/methods.h"
#include "report/search.h"

#include <string.h>

enum { MOST_COLUMN_CHARTS = 8 };
#define NEAR_POINTS 3.0

typedef struct protocol {
    const char *key, *title, *explanation;
    bool on_test;
} protocol;

static const protocol protocols[] = {
    {"inner", "Settings chosen on the training data",
     "Each trial chose among its candidates without seeing its test samples.", false},
    {"test", "The paper's protocol: best on test",
     "Choosing on the test samples makes these figures optimistic. They are here for comparison "
     "with the paper.",
     true},
};

static bool follows(const json_t *document, const protocol *rule)
{
    const json_t *key;
    FOR_EACH_AT(key, document, "protocols")
    if (strcmp(text_of(key), rule->key) == 0)
        return true;
    return false;
}

static const json_t *outcome_of(const json_t *cell, const protocol *rule)
{
    const json_t *result = json_object_get(cell, "result");
    return rule->on_test ? json_object_get(result, "best_on_test") : result;
}

/* Ours less the published, in points. */
static double gap_of(const json_t *cell, const protocol *rule)
{
    return interval_at(outcome_of(cell, rule), "accuracy").mean -
           100 * number_at(json_object_get(cell, "published"), "accuracy");
}

static const char *name_of(const json_t *document, const json_t *cell, bool row)
{
    return text_of(
        item_at(document, row ? "rows" : "columns", count_at(cell, row ? "row" : "column")));
}

static void write_finding(page *out, const json_t *document, const json_t *best_cell)
{
    const protocol *rule = &protocols[follows(document, &protocols[1])];
    size_t compared = 0, above = 0, below = 0;
    const json_t *cell;
    FOR_EACH_AT(cell, document, "cells")
    {
        double gap = gap_of(cell, rule);
        compared += !isnan(gap);
        above += gap > NEAR_POINTS;
        below += gap < -NEAR_POINTS;
    }
    page_markup(out, "<p class='lead'>");
    if (compared)
        page_markup(out, "%s<b>%zu of %zu</b> figures are within %g points of the published ones. ",
                    rule->on_test ? "Under the paper's protocol, " : "", compared - above - below,
                    compared, NEAR_POINTS);
    if (above + below)
        page_markup(out, "The rest: %zu higher, %zu lower. ", above, below);
    interval best = interval_at(json_object_get(best_cell, "result"), "accuracy");
    page_text(out, "With settings chosen on training data, the most accurate is %s (%s), at %.1f%%",
              name_of(document, best_cell, true), name_of(document, best_cell, false), best.mean);
    write_interval(out, show_metric(METRIC_ACCURACY), best);
    page_markup(out, ", with a 95%% interval for new data.</p>\n");
    page_element(out, "p class='note'", "%s", text_at(document, "citation"));
    page_element(out, "p class='note'", "Repeats: %zu. Time: %.1f s.",
                 count_at(document, "repeats"), number_at(document, "seconds"));
}

static void write_figure(page *out, double accuracy, double spread, double dimension)
{
    page_markup(out, "%.2f", 100 * accuracy);
    if (!isnan(spread))
        page_markup(out, " ± %.2f", 100 * spread);
    if (dimension > 0)
        page_markup(out, " (%.0f)", dimension);
}

static void write_cell(page *out, const json_t *cell, const protocol *rule, const char *spread)
{
    const json_t *ours = outcome_of(cell, rule), *theirs = json_object_get(cell, "published");
    const json_t *accuracy = json_object_get(ours, "accuracy");
    page_markup(out, "<td class='r'>");
    if (!accuracy)
        return;
    bool one_trial = length_at(accuracy, "trials") == 1;
    write_figure(out, number_at(accuracy, "mean"), one_trial ? NAN : number_at(accuracy, spread),
                 number_at(ours, "dimension"));
    if (!json_is_object(theirs))
        return;
    double gap = gap_of(cell, rule);
    page_markup(out, "<br><small><span class='%s'>%+.1f</span> from ",
                gap < -NEAR_POINTS  ? "below"
                : gap > NEAR_POINTS ? "above"
                                    : "",
                gap);
    write_figure(out, number_at(theirs, "accuracy"), number_at(theirs, "spread"),
                 number_at(theirs, "dimension"));
    page_markup(out, "</small>");
}

static const json_t *cell_at(const json_t *document, size_t row, size_t column)
{
    const json_t *cell;
    FOR_EACH_AT(cell, document, "cells")
    if (count_at(cell, "row") == row && count_at(cell, "column") == column)
        return cell;
    return NULL;
}

static void write_table(page *out, const json_t *document, const protocol *rule)
{
    const char *spread = strcmp(text_at(document, "spread"), "std") == 0 ? "std" : "trials_ci95";
    page_heading(out, "%s", rule->title);
    page_paragraph(out, "%s", rule->explanation);
    page_markup(out, "<div class='table'><table><thead><tr><th>");
    const json_t *row, *column;
    FOR_EACH_AT(column, document, "columns")
    page_element(out, "th class='r'", "%s", text_of(column));
    page_markup(out, "<tbody>");
    FOR_EACH_AT(row, document, "rows")
    {
        page_markup(out, "\n<tr>");
        page_element(out, "td class='l'", "%s", text_of(row));
        FOR_EACH_AT(column, document, "columns")
        write_cell(out, cell_at(document, row_index, column_index), rule, spread);
    }
    page_table_end(out);
    page_element(out, "p class='note'",
                 "Accuracy in percent ± %s, with the dimension in brackets. Under each, its "
                 "distance from the published figure.",
                 *spread == 's' ? "the standard deviation"
                                : "half of a 95% interval for the mean over splits of this data");
}

static fsp_status draw_column(fsp_run *run, page *out, const json_t *document, size_t column)
{
    bool on_test = follows(document, &protocols[1]);
    chart_series *series;
    size_t count = 0;
    TRY_SCRATCH(run, series, length_at(document, "rows"));
    const json_t *row;
    FOR_EACH_AT(row, document, "rows")
    {
        const json_t *result = json_object_get(cell_at(document, row_index, column), "result");
        FSP_TRY(dimension_series(run, shown_metric_of(document),
                                 json_object_get(result, "candidates"), on_test ? "test" : "inner",
                                 &series[count]));
        series[count].name = text_of(row);
        count += series[count].count > 1;
    }
    chart how = {.x = {.title = "Dimension", .whole = true}, .y = shown_metric_of(document).axis};
    TRY_TEXT(run, how.caption, "%s: the best %s accuracy at each dimension, with 95%% intervals.",
             text_of(item_at(document, "columns", column)), on_test ? "test" : "cross-validated");
    if (count)
        chart_lines(out, &how, series, count);
    return FSP_OK;
}

static fsp_status write_searches(fsp_run *run, page *out, const json_t *document, size_t column)
{
    const json_t *one;
    if (length_at(document, "searches"))
        page_heading(out, "Settings searched once, then fixed");
    FOR_EACH_AT(one, document, "searches")
    {
        page_subheading(out, "%s", text_at(one, "name"));
        page_paragraph(out, "Chosen: %s", text_at(one, "chosen"));
        FSP_TRY(search_figures(run, out, shown_metric_of(document),
                               json_object_get(one, "candidates")));
    }
    size_t shown = 0;
    FOR_EACH_AT(one, document, "cells")
    {
        const json_t *result = json_object_get(one, "result");
        if (count_at(one, "column") != column || !length_at(result, "candidates"))
            continue;
        if (shown++ == 0)
            page_heading(out, "Settings searched in each trial: %s", name_of(document, one, false));
        page_subheading(out, "%s", name_of(document, one, true));
        FSP_TRY(search_figures(run, out, shown_metric_of(document),
                               json_object_get(result, "candidates")));
    }
    return FSP_OK;
}

fsp_status reproduction_sections(fsp_run *run, page *out, const json_t *document,
                                 const json_t *best_cell)
{
    write_finding(out, document, best_cell);
    write_warnings(out, document);
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (follows(document, &protocols[i]))
            write_table(out, document, &protocols[i]);
    for (size_t i = 0; i < min_size(length_at(document, "columns"), MOST_COLUMN_CHARTS); i++)
        FSP_TRY(draw_column(run, out, document, i));
    if (length_at(document, "notes"))
        page_heading(out, "Notes");
    const json_t *note;
    FOR_EACH_AT(note, document, "notes")
    page_paragraph(out, "%s", text_of(note));
    return write_searches(run, out, document, count_at(best_cell, "column"));
}
