/* The data before any model: its mean image, and how far one or two raw features tell the classes
 * apart. */
#include "data/class_moments.h"
#include "data/moments.h"
#include "data/one_hot.h"
#include "pipeline/fit/origin.h"
#include "pipeline/interface/selection.h"
#include "report/class_sample.h"
#include "report/model_figures.h"
#include "report/picture.h"

enum { MOST_CLASSES = 3 };

/* The share of the variance that lies between the classes ranks as the Fisher score does. An
 * image's second feature is a neighbour of its first, to show how alike neighbours are. */
static fsp_status choose_features(fsp_run *run, const fsp_data *data, size_t *best, size_t *second)
{
    class_moments moments;
    ranked *ranking;
    double *scores;
    FSP_TRY(class_moments_of(run, data, &moments));
    TRY_SCRATCH(run, scores, data->features);
    for (size_t j = 0; j < data->features; j++) {
        double variance = moments.between[j] + moments.within[j];
        scores[j] = variance > 0 ? moments.between[j] / variance : SCORE_OF_CONSTANT;
    }
    FSP_TRY(rank_by_score(run, scores, data->features, &ranking));
    *best = (size_t)ranking[0].index;
    *second = (size_t)ranking[data->features > 1].index;
    if (data->width > 1)
        *second = (*best + 1) % data->width ? *best + 1 : *best - 1;
    return FSP_OK;
}

static const char *feature_name(fsp_run *run, const fsp_data *data, size_t column)
{
    fsp_model naming = {.input = data_form_of(data), .feature_names = data->feature_names};
    return origin_name(run, &run->scratch, &naming, origin_of(&naming, 0, column));
}

static fsp_status feature_figures(fsp_run *run, page *out, const fsp_data *train)
{
    class_sample sample;
    size_t best, second;
    fsp_data numbers;
    FSP_TRY(sample_classes(run, train, MOST_CLASSES, &sample));
    if (sample.classes < 2)
        return FSP_OK;
    FSP_TRY(one_hot_in_form(run, &sample.data, TAKES_FLOATS | TAKES_SPARSE, &numbers));
    FSP_TRY(choose_features(run, &numbers, &best, &second));
    FSP_TRY(sample_columns(run, &numbers, best, second, &sample));

    chart how = {.y = {"Share of the class", .zero = true}};
    TRY_POINTER(how.x.title, feature_name(run, train, best));
    TRY_TEXT(run, how.caption,
             "The %s with the highest Fisher score on the samples shown, class by class.%s%s",
             train->width ? "pixel" : "feature", sample.scope,
             !train->width && train->features > sample.data.rows
                 ? " With more features than samples, it may separate them by chance."
                 : "");
    chart_histogram(out, &how, sample.series, sample.classes);
    if (second == best)
        return FSP_OK;
    how.y = (chart_axis){0};
    TRY_POINTER(how.y.title, feature_name(run, train, second));
    TRY_TEXT(run, how.caption, "%s%s",
             train->width > 1 ? "That pixel against the one beside it. The nearer the samples lie "
                                "to a line, the less the second pixel adds."
                              : "The two features with the highest Fisher scores.",
             sample.scope);
    chart_scatter(out, &how, sample.series, sample.classes);
    return FSP_OK;
}

fsp_status data_figures(fsp_run *run, page *out, const fsp_data *train)
{
    if (train->missing)
        return FSP_OK;
    if (train->width) {
        double *mean;
        FSP_TRY(column_means(run, train, &mean));
        FSP_TRY(mean_image_figure(run, out, mean, data_form_of(train)));
    }
    fsp_data learnt;
    FSP_TRY(categories_learn(run, &run->scratch, train, &learnt));
    return feature_figures(run, out, &learnt);
}
