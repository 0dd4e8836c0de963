/* The features that a selector or a sparse projection keeps, and those that a classifier finds
 * important. */
#include "pipeline/fit/importance.h"
#include "pipeline/interface/selection.h"
#include "report/chart.h"
#include "report/stage_figures.h"

#include <float.h>
#include <math.h>

enum { MOST_BARS = 20 };

static bool are_pixels(const stage_view *view, traced_feature any)
{
    return view->model->input.width && !any.origin.maker;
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

/* `strengths` are from 0, for a pixel that is not marked, to 1. */
static fsp_status draw_marks(fsp_run *run, page *out, const stage_view *view,
                             const double *strengths, size_t marked, const char *caption)
{
    data_form form = view->model->input;
    double *blank;
    raster backdrop, marks;
    picture shown = {0};
    TRY_SCRATCH_ZEROS(run, blank, form.features);
    FSP_TRY(picture_stretch(run, view->mean_image ? view->mean_image : blank, form, &backdrop));
    FSP_TRY(picture_shade(run, strengths, form, (value_range){0, 1}, &marks));
    FSP_TRY(overlay(run, &backdrop, &marks, &shown.image));
    TRY_TEXT(run, shown.label, "%zu of %zu", marked, form.features);
    return picture_grid(run, out, &shown, 1, caption);
}

static fsp_status draw_pixels(fsp_run *run, page *out, const stage_view *view,
                              const traced_feature *ranking, size_t count, const char *which)
{
    double *strengths;
    const char *caption;
    TRY_SCRATCH_ZEROS(run, strengths, view->model->input.features);
    for (size_t rank = 0; rank < count; rank++)
        strengths[ranking[rank].origin.column] = 1 - 0.9 * (double)rank / (double)count;
    TRY_TEXT(run, caption, "%s: the pixels that %s %s%s, from red (ranked first) to yellow.",
             view->name, view->link->step->stage->name, which,
             view->mean_image ? ", over the mean image" : "");
    return draw_marks(run, out, view, strengths, count, caption);
}

/* A criterion such as JMI scores each pick against the earlier ones, on a scale that changes from
 * pick to pick. Bars would suggest that the later picks are the better. */
static bool scores_descend(const traced_feature *ranking, size_t count)
{
    for (size_t rank = 1; rank < count; rank++)
        if (ranking[rank].score > ranking[rank - 1].score)
            return false;
    return true;
}

static void list_picks(page *out, const char *caption, const char *remark, const chart_row *rows,
                       size_t count)
{
    page_paragraph(out, "%s %s", caption, remark);
    page_table(out, "rlr", "Rank|Feature|Score when chosen");
    for (size_t rank = 0; rank < count; rank++) {
        page_cell(out, "%zu", rank + 1);
        page_cell(out, "%s", rows[rank].name);
        page_cell(out, isfinite(rows[rank].value) ? "%#.3g" : "∞", rows[rank].value);
    }
    page_table_end(out);
}

static fsp_status draw_ranking(fsp_run *run, page *out, const stage_view *view,
                               const traced_feature *ranking, size_t count, const char *measure,
                               const char *which)
{
    if (are_pixels(view, ranking[0]))
        return draw_pixels(run, out, view, ranking, count, which);
    size_t bars = min_size(count, MOST_BARS);
    chart_row rows[MOST_BARS] = {0};
    for (size_t rank = 0; rank < bars; rank++) {
        TRY_POINTER(rows[rank].name,
                    origin_name(run, &run->scratch, view->model, ranking[rank].origin));
        rows[rank].value = ranking[rank].score < DBL_MAX ? ranking[rank].score : INFINITY;
    }
    chart how = {.x = {measure, .zero = true}};
    const char *part = "";
    if (bars < count)
        TRY_TEXT(run, part, "the first %zu of ", bars);
    TRY_TEXT(run, how.caption, "%s: %sthe %zu feature%s that %s %s.", view->name, part, count,
             count == 1 ? "" : "s", view->link->step->stage->name, which);
    if (!scores_descend(ranking, bars))
        list_picks(out, how.caption,
                   "They are in the order of choice, which is their rank. A score depends on the "
                   "earlier picks, so a larger one further down is no better feature.",
                   rows, bars);
    else if (isinf(rows[0].value))
        list_picks(out, how.caption,
                   "A score is infinite where no class varies in the feature, which is common by "
                   "chance in few samples.",
                   rows, bars);
    else
        chart_bars(out, &how, rows, bars);
    return FSP_OK;
}

fsp_status selection_figure(fsp_run *run, page *out, const stage_view *view)
{
    const state_array *indices = state_find(&view->link->state, "indices");
    stage_role role = view->link->step->stage->role;
    if (!indices || role == STAGE_PREPARE)
        return FSP_OK;
    feature_list kept;
    FSP_TRY(ranked_features(run, view->model, view->position, &kept));
    return draw_ranking(run, out, view, kept.features, kept.count,
                        role == STAGE_SELECT ? "Score" : "Norm of the feature's weights", "keeps");
}

fsp_status importance_figure(fsp_run *run, page *out, const stage_view *view)
{
    feature_list important;
    FSP_TRY(important_features(run, view->model, &important));
    const traced_feature *ranking = important.features;
    size_t used = important.count;
    if (used == 0)
        return FSP_OK;
    const char *measure = view->link->state.members.count
                              ? "Share of the importance, over the members"
                              : "Share of the importance";
    if (!are_pixels(view, ranking[0]))
        return draw_ranking(run, out, view, ranking, used, measure, "uses");
    /* Nearly every pixel is used somewhere, and marking them all would hide the face. */
    size_t marked = min_size(used, view->model->input.features / 10 + 1);
    return draw_pixels(run, out, view, ranking, marked, "finds most important");
}
