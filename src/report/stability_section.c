#include "report/stability_section.h"

#include "base/text.h"
#include "pipeline/fit/origin.h"
#include "report/chart.h"
#include "report/reading.h"

enum { MOST_BARS = 30 };

/* Whether the model keeps each input feature, by its index in the user's file. */
static fsp_status mark_kept(fsp_run *run, const fsp_model *model, bool **is_kept, size_t *count)
{
    int32_t *columns;
    FSP_TRY(selected_inputs(run, model, &columns, count));
    TRY_SCRATCH_ZEROS(run, *is_kept, model->input.features);
    for (size_t rank = 0; rank < *count; rank++)
        (*is_kept)[origin_index(model, (column_origin){.column = (size_t)columns[rank]})] = true;
    return FSP_OK;
}

fsp_status stability_section(fsp_run *run, page *out, const fsp_model *model,
                             const json_t *stability)
{
    bool *is_kept;
    size_t kept, always = 0, sometimes = 0, ever = length_at(stability, "frequencies");
    FSP_TRY(mark_kept(run, model, &is_kept, &kept));
    chart_row rows[MOST_BARS];
    const json_t *feature;
    FOR_EACH_AT(feature, stability, "frequencies")
    {
        size_t index = count_at(feature, "index");
        bool in_model = index < model->input.features && is_kept[index];
        sometimes += in_model;
        always += in_model && number_at(feature, "frequency") == 1;
        if (feature_index < MOST_BARS)
            rows[feature_index] = (chart_row){.name = text_at(feature, "name"),
                                              .value = 100 * number_at(feature, "frequency"),
                                              .colour = !in_model};
    }

    page_heading(out, "Stability of the selection");
    double index = number_at(stability, "stability");
    if (isfinite(index))
        page_markup(out,
                    "<p>The stability index is <b>%.2f</b>. It is 1 if every trial chooses the "
                    "same features, and about 0 if they choose at random.</p>\n",
                    index);
    page_paragraph(out,
                   "The selection was made anew in %zu trials of %s, which chose %zu different "
                   "features in all. Of the %zu chosen from all the data, %zu came up in every "
                   "trial and %zu in none.",
                   count_at(stability, "trials"), text_at(stability, "split"), ever, kept, always,
                   kept - min_size(kept, sometimes));
    chart how = {.x = {"Trials that chose the feature (%)", .most = 100, .full = true}};
    TRY_TEXT(run, how.caption,
             "How often %s was chosen. Blue ones are also chosen from all the data, and orange "
             "ones are not.",
             ever > MOST_BARS ? "each of the most frequent features" : "each feature");
    chart_bars(out, &how, rows, min_size(ever, MOST_BARS));
    return FSP_OK;
}
