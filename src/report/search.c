#include "report/search.h"

#include "base/sort.h"
#include "base/text.h"
#include "report/search_settings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 5, MOST_RANKED = 12 };

typedef struct point {
    const char *line;
    double x;
    interval score;
    double merit;
} point;

static point point_of(shown_metric metric, const json_t *candidate, const char *side, double x)
{
    interval score = shown_interval(metric, json_object_get(candidate, side));
    if (!json_object_get(candidate, side))
        score = (interval){metric.factor * number_at(candidate, "score"),
                           metric.factor * number_at(candidate, "score_ci95")};
    return (point){"", x, score, merit(metric, score.mean)};
}

const json_t *usual_candidate(const json_t *result)
{
    const json_t *usual = NULL, *one;
    FOR_EACH_AT(one, result, "candidates")
    if (count_at(one, "trials") > count_at(usual, "trials"))
        usual = one;
    return usual ? usual : result;
}

static int along_lines(const void *first, const void *second)
{
    const point *a = first, *b = second;
    int order = strcmp(a->line, b->line);
    if (order || a->x != b->x)
        return order ? order : (a->x > b->x) - (a->x < b->x);
    return (a->merit < b->merit) - (a->merit > b->merit);
}

/* A series for each line, with the best point at each x. */
static fsp_status join_points(fsp_run *run, point *points, size_t count, chart_series **series,
                              size_t *lines)
{
    double *x, *y, *spread;
    TRY_SCRATCH(run, x, count);
    TRY_SCRATCH(run, y, count);
    TRY_SCRATCH(run, spread, count);
    TRY_SCRATCH_ZEROS(run, *series, count + 1);
    qsort(points, count, sizeof *points, along_lines);
    *lines = 0;
    for (const point *one = points; one < points + count; one++) {
        if (one == points || strcmp(one->line, one[-1].line) != 0)
            (*series)[(*lines)++] = (chart_series){
                .name = *one->line ? one->line : NULL, .x = x, .y = y, .spread = spread};
        else if (one->x == one[-1].x)
            continue;
        *x++ = one->x;
        *y++ = one->score.mean;
        *spread++ = one->score.ci95;
        (*series)[*lines - 1].count++;
    }
    return FSP_OK;
}

fsp_status dimension_series(fsp_run *run, shown_metric metric, const json_t *candidates,
                            const char *side, chart_series *series)
{
    point *points;
    size_t count = 0, lines;
    TRY_SCRATCH(run, points, json_array_size(candidates));
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *one = json_array_get(candidates, i);
        points[count] = point_of(metric, one, side, rint(number_at(one, "dimension")));
        count += points[count].x > 0 && isfinite(points[count].merit);
    }
    chart_series *joined;
    FSP_TRY(join_points(run, points, count, &joined, &lines));
    *series = *joined;
    return FSP_OK;
}

/* Logarithmic where the values crowd toward zero, as a grid of penalties does. */
static chart_axis axis_for(const chart_series *line)
{
    const double *x = line->x, low = x[0], high = x[line->count - 1];
    chart_axis axis = {.whole = true};
    for (size_t i = 0; i < line->count; i++)
        axis.whole &= x[i] == rint(x[i]);
    axis.log = low > 0 && high >= 10 * low && x[(line->count - 1) / 2] < 0.3 * high;
    return axis;
}

/* Of the lines with several points, those that reach the best scores. */
static fsp_status best_lines(fsp_run *run, shown_metric metric, const chart_series *series,
                             size_t lines, chart_series best[MOST_LINES], size_t *count)
{
    ranked *order;
    double *peaks;
    size_t usable = 0;
    TRY_SCRATCH(run, peaks, lines);
    for (size_t i = 0; i < lines; i++) {
        peaks[i] = -INFINITY;
        for (size_t j = 0; series[i].count > 1 && j < series[i].count; j++)
            peaks[i] = fmax(peaks[i], merit(metric, series[i].y[j]));
        usable += series[i].count > 1;
    }
    FSP_TRY(rank_by_score(run, peaks, lines, &order));
    for (*count = 0; *count < min_size(usable, MOST_LINES); ++*count)
        best[*count] = series[order[*count].index];
    return FSP_OK;
}

static fsp_status draw_setting(fsp_run *run, page *out, shown_metric metric,
                               const json_t *candidates, const setting_list *list,
                               const setting *varied, size_t *plotted)
{
    point *points;
    size_t count = 0, lines, shown;
    TRY_SCRATCH(run, points, list->candidates);
    for (size_t i = 0; i < list->candidates; i++) {
        points[count] =
            point_of(metric, json_array_get(candidates, i), "inner", setting_number(varied, i));
        if (isfinite(points[count].x + points[count].merit))
            FSP_TRY(settings_name(run, list, i, varied, &points[count++].line));
    }
    chart_series *series, best[MOST_LINES];
    FSP_TRY(join_points(run, points, count, &series, &lines));
    FSP_TRY(best_lines(run, metric, series, lines, best, &shown));
    if (shown == 0)
        return FSP_OK;
    chart how = {.x = axis_for(best), .y = metric.axis};
    TRY_TEXT(run, how.x.title, "%s: %s%s", varied->stage, varied->key,
             how.x.log ? " (log scale)" : "");
    TRY_TEXT(run, how.caption,
             "The %s against %s, cross-validated inside the training data, with "
             "95%% intervals over the splits.%s",
             metric.title, varied->key, shown < lines ? " Only the best lines are drawn." : "");
    chart_lines(out, &how, best, shown);
    *plotted = max_size(*plotted, count);
    return FSP_OK;
}

static bool sets_dimension(const json_t *candidates, const setting *one)
{
    for (size_t i = 0; i < json_array_size(candidates); i++)
        if (setting_number(one, i) != number_at(json_array_get(candidates, i), "dimension"))
            return false;
    return true;
}

static fsp_status draw_dimension(fsp_run *run, page *out, shown_metric metric,
                                 const json_t *candidates)
{
    chart_series line;
    FSP_TRY(dimension_series(run, metric, candidates, "inner", &line));
    chart how = {.x = {.title = "Dimension", .whole = true}, .y = metric.axis};
    TRY_TEXT(run, how.caption,
             "The best cross-validated %s at each dimension, with 95%% intervals over the splits.",
             metric.title);
    if (line.count > 1)
        chart_lines(out, &how, &line, 1);
    return FSP_OK;
}

static fsp_status draw_ranking(fsp_run *run, page *out, shown_metric metric,
                               const json_t *candidates, const setting_list *list)
{
    ranked *order;
    double *merits;
    TRY_SCRATCH(run, merits, list->candidates);
    for (size_t i = 0; i < list->candidates; i++)
        merits[i] = point_of(metric, json_array_get(candidates, i), "inner", 0).merit;
    FSP_TRY(rank_by_score(run, merits, list->candidates, &order));
    chart_row rows[MOST_RANKED];
    size_t count = min_size(list->candidates, MOST_RANKED);
    for (size_t i = 0; i < count; i++) {
        interval score =
            point_of(metric, json_array_get(candidates, order[i].index), "inner", 0).score;
        rows[i] = (chart_row){.value = score.mean, .spread = score.ci95};
        FSP_TRY(settings_name(run, list, order[i].index, NULL, &rows[i].name));
    }
    chart how = {.caption = "The best candidates, cross-validated inside the training data, with "
                            "95% intervals over the splits.",
                 .x = metric.axis};
    chart_intervals(out, &how, rows, count);
    return FSP_OK;
}

fsp_status search_figures(fsp_run *run, page *out, shown_metric metric, const json_t *candidates)
{
    arena start = run->scratch;
    setting_list list;
    FSP_TRY(settings_read(run, candidates, &list));
    size_t plotted = 0;
    bool dimension_drawn = false;
    for (const setting *one = list.items; one < list.items + list.count; one++) {
        arena mark = run->scratch;
        FSP_TRY(draw_setting(run, out, metric, candidates, &list, one, &plotted));
        dimension_drawn |= sets_dimension(candidates, one);
        arena_rewind(&run->scratch, mark);
    }
    if (!dimension_drawn)
        FSP_TRY(draw_dimension(run, out, metric, candidates));
    if (plotted < list.candidates)
        FSP_TRY(draw_ranking(run, out, metric, candidates, &list));
    arena_rewind(&run->scratch, start);
    return FSP_OK;
}
