/* What principal components hold: their share of the variance, and an image rebuilt from them. */
#include "report/chart.h"
#include "report/stage_figures.h"

enum { MOST_POINTS = 200, MOST_REBUILT = 10 };

static const double *variances_of(const fsp_state *state)
{
    return reals_named(state, "variances", state->output.features, 1);
}

fsp_status variance_figure(fsp_run *run, page *out, const stage_view *view)
{
    const fsp_state *state = &view->link->state;
    const double *variances = variances_of(state);
    const double *total = reals_named(state, "total_variance", 1, 1);
    if (!variances || !total || *total <= 0)
        return FSP_OK;
    size_t kept = state->output.features, stride = kept / MOST_POINTS + 1, count = 0;
    double x[MOST_POINTS + 1], y[MOST_POINTS + 1], share = 0;
    for (size_t k = 0; k < kept; k++) {
        share += 100 * variances[k] / *total;
        if (k % stride == 0 || k + 1 == kept) {
            x[count] = (double)(k + 1);
            y[count++] = share;
        }
    }
    chart how = {.x = {"Components", .whole = true, .zero = true},
                 .y = {"Cumulative share of the variance (%)", .zero = true}};
    TRY_TEXT(run, how.caption, "%s: explained variance. Components kept: %zu, holding %.1f%%.",
             view->name, kept, share);
    chart_lines(out, &how, &(chart_series){.count = count, .x = x, .y = y}, 1);
    return FSP_OK;
}

/* The row is in the form of the stage's input; the picture has earlier scaling undone. */
static fsp_status picture_of_row(fsp_run *run, const stage_view *view, const double *row,
                                 raster *image)
{
    data_form form = view->link->state.input;
    const chain_link *links = view->model->fitted.links;
    double *values;
    TRY_COPY(run, &run->scratch, values, row, form.features);
    for (size_t i = view->position; i > 0 && links[i - 1].step->stage->keeps_columns; i--)
        undo_scaling(&links[i - 1].state, values);
    return picture_stretch(run, values, form, image);
}

/* The axes are orthogonal, but whitening changes their lengths. */
static void add_projection(const double *axis, const double *row, size_t features, double *rebuilt)
{
    double along = 0, squared_length = 0;
    for (size_t j = 0; j < features; j++) {
        along += axis[j] * (row[j] - rebuilt[j]);
        squared_length += axis[j] * axis[j];
    }
    for (size_t j = 0; squared_length > 0 && j < features; j++)
        rebuilt[j] += along / squared_length * axis[j];
}

fsp_status rebuilding_figure(fsp_run *run, page *out, const stage_view *view)
{
    const fsp_state *state = &view->link->state;
    matrix axes = linear_weights(state);
    const double *mean = reals_named(state, "mean", axes.columns, 1);
    if (!view->train || !state->input.width || !variances_of(state) || !axes.values || !mean)
        return FSP_OK;
    fsp_data first = data_slice(view->train, 0, 1), input;
    const double *row;
    double *rebuilt;
    FSP_TRY(chain_apply(run, &view->model->fitted, view->position, &first, NULL, &input));
    FSP_TRY(data_reals(run, &input, &row));
    TRY_COPY(run, &run->scratch, rebuilt, mean, axes.columns);

    picture pictures[MOST_REBUILT + 2] = {{.label = "mean"}};
    FSP_TRY(picture_of_row(run, view, rebuilt, &pictures[0].image));
    size_t steps = min_size(axes.rows, MOST_REBUILT), used = 0;
    for (size_t i = 1; i <= steps; i++) {
        double geometric = pow((double)axes.rows, (double)i / (double)steps);
        for (size_t end = max_size(used + 1, (size_t)lround(geometric)); used < end; used++)
            add_projection(matrix_row(axes, used), row, axes.columns, rebuilt);
        FSP_TRY(picture_of_row(run, view, rebuilt, &pictures[i].image));
        TRY_TEXT(run, pictures[i].label, "%zu component%s", used, used == 1 ? "" : "s");
    }
    pictures[steps + 1].label = "original";
    FSP_TRY(picture_of_row(run, view, row, &pictures[steps + 1].image));
    const char *caption;
    TRY_TEXT(run, caption, "%s: a training image rebuilt from more and more eigenfaces.",
             view->name);
    return picture_grid(run, out, pictures, steps + 2, caption);
}
