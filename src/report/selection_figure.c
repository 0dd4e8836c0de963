/* The features that a selector or a sparse projection keeps. */
#include "pipeline/origin.h"
#include "report/chart.h"
#include "report/stage_figures.h"

#include <float.h>

enum { MOST_BARS = 20 };

static column_origin origin_at_rank(const stage_view *view, size_t rank)
{
    const int32_t *indices = state_values(&view->link->state, "indices");
    return origin_of(&view->model->fitted, view->position, (size_t)indices[rank]);
}

/* Paints the marked pixels over a paler copy of the backdrop: red for 255, yellower below. */
static fsp_status overlay(fsp_run *run, const raster *backdrop, const raster *marks, raster *image)
{
    size_t count = marks->size.width * marks->size.height;
    uint8_t *colours;
    TRY_SCRATCH(run, colours, 3 * count);
    for (size_t j = 0; j < count; j++) {
        uint8_t grey = (uint8_t)(40 + backdrop->pixels[j] * 3 / 4), mark = marks->pixels[j];
        colours[3 * j] = mark ? (uint8_t)(255 - mark / 5) : grey;
        colours[3 * j + 1] = mark ? (uint8_t)((255 - mark) * 7 / 8) : grey;
        colours[3 * j + 2] = mark ? 20 : grey;
    }
    *image = (raster){.size = marks->size, .coloured = true, .pixels = colours};
    return FSP_OK;
}

static fsp_status draw_pixels(fsp_run *run, page *out, const stage_view *view, size_t kept)
{
    data_form form = view->model->input;
    double *strengths;
    raster backdrop, marks;
    TRY_SCRATCH_ZEROS(run, strengths, form.features);
    FSP_TRY(picture_stretch(run, view->mean_image ? view->mean_image : strengths, form, &backdrop));
    for (size_t rank = 0; rank < kept; rank++)
        strengths[origin_at_rank(view, rank).column] = 1 - 0.9 * (double)rank / (double)kept;
    FSP_TRY(picture_shade(run, strengths, form, (grey_range){0, 1}, &marks));

    picture selected = {0};
    const char *caption;
    FSP_TRY(overlay(run, &backdrop, &marks, &selected.image));
    TRY_TEXT(run, selected.label, "%zu of %zu", kept, form.features);
    TRY_TEXT(run, caption, "%s: the pixels that %s keeps%s, from red (ranked first) to yellow.",
             view->name, view->link->step->stage->name,
             view->mean_image ? ", over the mean image" : "");
    return picture_grid(run, out, &selected, 1, caption);
}

static fsp_status draw_scores(fsp_run *run, page *out, const stage_view *view, size_t kept)
{
    const double *scores = state_values(&view->link->state, "scores");
    size_t count = min_size(kept, MOST_BARS);
    chart_row rows[MOST_BARS] = {0};
    for (size_t rank = 0; rank < count; rank++) {
        TRY_POINTER(rows[rank].name,
                    origin_name(run, &run->scratch, view->model, origin_at_rank(view, rank)));
        rows[rank].value = scores[rank] < DBL_MAX ? scores[rank] : INFINITY;
    }
    bool selects = view->link->step->stage->role == STAGE_SELECT;
    chart how = {.x = {selects ? "Score" : "Norm of the feature's weights", .zero = true}};
    TRY_TEXT(run, how.caption, "%s: the first %zu of the %zu features that %s keeps.", view->name,
             count, kept, view->link->step->stage->name);
    chart_bars(out, &how, rows, count);
    return FSP_OK;
}

fsp_status selection_figure(fsp_run *run, page *out, const stage_view *view)
{
    const state_array *indices = state_find(&view->link->state, "indices");
    if (!indices || view->link->step->stage->role == STAGE_PREPARE)
        return FSP_OK;
    if (view->model->input.width && !origin_at_rank(view, 0).maker)
        return draw_pixels(run, out, view, indices->rows);
    return draw_scores(run, out, view, indices->rows);
}
