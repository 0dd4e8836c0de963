/* A linear projection's weights: as images, and as a map of which are zero. */
#include "report/stage_figures.h"

#include <string.h>

enum { MOST_DIRECTIONS = 12, MAP_LEFT = 44, MAP_WIDTH = 900, MAP_ROWS = 60, MAP_TOP = 6 };

static const char *name_of_directions(const char *stage)
{
    static const char *const names[][2] = {
        {"pca", "eigenfaces"}, {"lda", "Fisherfaces"}, {"lpp", "Laplacianfaces"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(stage, names[i][0]) == 0)
            return names[i][1];
    return "directions";
}

static double largest_size(const double *weights, size_t count)
{
    value_range range = range_of(weights, count);
    return fmax(-range.low, range.high);
}

/* A few large weights would leave the rest of an image flat. */
static value_range range_about_zero(const double *weights, size_t count)
{
    double squares = 0, used = 0;
    for (size_t j = 0; j < count; j++) {
        squares += weights[j] * weights[j];
        used += weights[j] != 0;
    }
    double reach = fmin(largest_size(weights, count), 3 * sqrt(squares / fmax(used, 1)));
    return (value_range){-reach, reach};
}

fsp_status directions_figure(fsp_run *run, page *out, const stage_view *view)
{
    matrix all = linear_weights(&view->link->state);
    if (!all.values || !view->model->input.width)
        return FSP_OK;
    matrix shown = matrix_rows(all, 0, min_size(all.rows, MOST_DIRECTIONS));
    size_t position = view->position;
    FSP_TRY(trace_weights(run, &view->model->fitted, &position, &shown));
    data_form form = view->model->fitted.links[position].state.input;
    if (!form.width)
        return FSP_OK;

    const char *stage = view->link->step->stage->name, *caption;
    picture pictures[MOST_DIRECTIONS] = {0};
    for (size_t k = 0; k < shown.rows; k++) {
        const double *weights = matrix_row(shown, k);
        FSP_TRY(picture_shade(run, weights, form, range_about_zero(weights, form.features),
                              &pictures[k].image));
        TRY_TEXT(run, pictures[k].label, "%s%zu", stage, k + 1);
    }
    TRY_TEXT(run, caption,
             "%s: %s, %zu of %zu, as weights on the pixels. Light is positive, dark is negative "
             "and mid-grey is zero.",
             view->name, name_of_directions(stage), shown.rows, all.rows);
    return picture_grid(run, out, pictures, shown.rows, caption);
}

/* A cell shows the largest weight that it covers, so it is white only if all of them are zero. */
static fsp_status map_weights(fsp_run *run, matrix weights, raster *map)
{
    image_size size = {min_size(weights.columns, MAP_WIDTH), min_size(weights.rows, MAP_ROWS)};
    uint8_t *cells;
    TRY_SCRATCH(run, cells, size.width * size.height);
    memset(cells, 255, size.width * size.height);
    for (size_t k = 0; k < weights.rows; k++) {
        const double *row = matrix_row(weights, k);
        double largest = largest_size(row, weights.columns);
        uint8_t *line = cells + k * size.height / weights.rows * size.width;
        for (size_t j = 0; j < weights.columns; j++) {
            uint8_t *cell = line + j * size.width / weights.columns;
            if (row[j] != 0)
                *cell = (uint8_t)fmin(*cell, 190 * (1 - fabs(row[j]) / largest));
        }
    }
    *map = (raster){.size = size, .pixels = cells};
    return FSP_OK;
}

static size_t count_used(matrix weights, size_t *inputs)
{
    size_t total = 0;
    *inputs = 0;
    for (size_t j = 0; j < weights.columns; j++) {
        size_t before = total;
        for (size_t k = 0; k < weights.rows; k++)
            total += matrix_row(weights, k)[j] != 0;
        *inputs += total > before;
    }
    return total;
}

fsp_status sparsity_figure(fsp_run *run, page *out, const stage_view *view)
{
    matrix weights = linear_weights(&view->link->state);
    if (!weights.values || !(view->link->step->stage->needs & FSP_NEEDS_LABELS))
        return FSP_OK;
    raster map;
    const char *across, *down;
    FSP_TRY(map_weights(run, weights, &map));
    TRY_TEXT(run, across, "The stage's inputs in order, 1 to %zu", weights.columns);
    TRY_TEXT(run, down, "%zu", weights.rows);
    size_t height = map.size.height * max_size(4, 48 / map.size.height), inputs;
    size_t used = count_used(weights, &inputs);
    double bottom = (double)(MAP_TOP + height);

    page_figure(out, FIGURE_WIDE, bottom + 26);
    FSP_TRY(picture_draw(run, out, &map, MAP_LEFT, MAP_TOP, (image_size){MAP_WIDTH, height}));
    page_markup(out, "<rect x='%d' y='%d' width='%d' height='%zu' fill='none' stroke='#888'/>",
                MAP_LEFT - 1, MAP_TOP - 1, MAP_WIDTH + 2, height + 2);
    page_label(out, MAP_LEFT - 6, MAP_TOP + 10, "end", 8, "1");
    if (weights.rows > 1)
        page_label(out, MAP_LEFT - 6, bottom, "end", 8, down);
    page_label(out, MAP_LEFT + MAP_WIDTH / 2.0, bottom + 18, "middle", 80, across);
    bool pooled = map.size.width < weights.columns || map.size.height < weights.rows;
    page_figure_end(out,
                    "%s: the sparsity pattern of %s's weights, a row for each direction. White is "
                    "zero and darker is larger%s. %.3g%% of the weights are not zero, and they use "
                    "%zu of %zu inputs.",
                    view->name, view->link->step->stage->name,
                    pooled ? "; a cell shows the largest of several neighbours" : "",
                    100 * (double)used / (double)(weights.rows * weights.columns), inputs,
                    weights.columns);
    return FSP_OK;
}
