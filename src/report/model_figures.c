#include "report/model_figures.h"

#include "data/conform.h"
#include "data/moments.h"
#include "pipeline/fit/origin.h"
#include "report/class_sample.h"
#include "report/stage_figures.h"

/* Without the data, the first stage that centres the pixels knows their mean. */
static const double *stored_mean_image(const fsp_model *model)
{
    for (size_t i = 0; i < model->fitted.length; i++) {
        const chain_link *link = &model->fitted.links[i];
        const double *mean = reals_named(&link->state, "mean", model->input.features, 1);
        if (mean || !link->step->stage->keeps_columns)
            return mean;
    }
    return NULL;
}

static fsp_status find_mean_image(fsp_run *run, page *out, stage_view *view)
{
    if (view->train && !view->train->missing) {
        double *mean;
        FSP_TRY(column_means(run, view->train, &mean));
        view->mean_image = mean;
        return FSP_OK;
    }
    view->mean_image = stored_mean_image(view->model);
    return view->mean_image ? mean_image_figure(run, out, view->mean_image, view->model->input)
                            : FSP_OK;
}

/* The training samples after the last stage that projects or selects. */
static fsp_status output_figure(fsp_run *run, page *out, const stage_view *view)
{
    const chain *fitted = &view->model->fitted;
    size_t links = chain_transforms(fitted);
    while (links && fitted->links[links - 1].step->stage->role == STAGE_PREPARE)
        links--;
    if (!links || !view->train)
        return FSP_OK;
    class_sample sample;
    fsp_data output;
    FSP_TRY(sample_classes(run, view->train, CHART_COLOURS, &sample));
    FSP_TRY(chain_apply_as_numbers(run, fitted, links, &sample.data, NULL, &output));
    bool plane = output.features > 1;
    FSP_TRY(sample_columns(run, &output, 0, plane, &sample));

    chart how = {.y = {"Share of the class", .zero = !plane}};
    arena *owner = &run->scratch;
    TRY_POINTER(how.x.title,
                origin_name(run, owner, view->model, origin_of(view->model, links, 0)));
    if (plane)
        TRY_POINTER(how.y.title,
                    origin_name(run, owner, view->model, origin_of(view->model, links, 1)));
    TRY_TEXT(run, how.caption,
             "%s: training samples in %s. New samples usually separate less well.%s", view->name,
             plane ? "the first two output dimensions" : "the one output dimension", sample.scope);
    (plane ? chart_scatter : chart_histogram)(out, &how, sample.series, sample.classes);
    return FSP_OK;
}

static fsp_status draw_model(fsp_run *run, page *out, stage_view view)
{
    /* Those of half the page's width come first, so that they pair up. */
    static fsp_status (*const figures[])(fsp_run *, page *, const stage_view *) = {
        variance_figure, selection_figure, directions_figure, rebuilding_figure, sparsity_figure};
    const fsp_model *model = view.model;
    fsp_data conformed;
    if (view.train) {
        FSP_TRY(conform_columns(run, view.train, model->input, model->feature_names, &conformed));
        view.train = &conformed;
    }
    if (model->input.width)
        FSP_TRY(find_mean_image(run, out, &view));
    view.position = model->fitted.length - 1;
    view.link = &model->fitted.links[view.position];
    FSP_TRY(member_figure(run, out, &view));
    FSP_TRY(output_figure(run, out, &view));
    FSP_TRY(importance_figure(run, out, &view));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        for (view.position = 0; view.position < chain_transforms(&model->fitted); view.position++) {
            view.link = &model->fitted.links[view.position];
            FSP_TRY(figures[i](run, out, &view));
        }
    return run_poll(run);
}

fsp_status model_figures(fsp_run *run, page *out, const fsp_model *model, const fsp_data *train,
                         const char *name)
{
    arena mark = run->scratch;
    FSP_TRY(draw_model(run, out, (stage_view){.model = model, .train = train, .name = name}));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
