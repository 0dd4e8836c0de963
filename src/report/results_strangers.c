/* How face models did on known people and on strangers. */
#include "report/results.h"

static fsp_status read_curve(fsp_run *run, const json_t *open_set, chart_series *series)
{
    size_t count = length_at(open_set, "curve");
    double *x, *y;
    TRY_SCRATCH(run, x, count);
    TRY_SCRATCH(run, y, count);
    for (size_t i = 0; i < count; i++) {
        x[i] = 100 * number_at(item_at(open_set, "curve", i), "false_accepts");
        y[i] = 100 * number_at(item_at(open_set, "curve", i), "identified");
    }
    *series = (chart_series){.count = count, .x = x, .y = y};
    return FSP_OK;
}

fsp_status stranger_section(fsp_run *run, page *out, const standings *field)
{
    const json_t *document = field->document;
    const json_t *asked = json_object_get(document, "strangers");
    if (!asked)
        return FSP_OK;
    page_heading(out, "Strangers");
    page_paragraph(out,
                   "In each trial, %zu of the %zu people were left out of training. A threshold, "
                   "set on the training samples alone, was to name at most %g%% of their samples.",
                   count_at(asked, "people"), count_at(document, "classes"),
                   100 * number_at(asked, "false_accept"));
    page_table(out, "crr", "Pipeline|Known, named rightly (%)|Strangers named (%)");
    size_t count = field->count;
    shown_metric percent = show_metric(METRIC_ACCURACY);
    percent.decimals = 2; /* strangers are named rarely */
    chart_series *curves;
    TRY_SCRATCH(run, curves, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *open_set = json_object_get(result_in(field, i), "open_set");
        page_cell(out, "%s", field->names[i]);
        write_metric(out, percent, interval_at(open_set, "identified"));
        write_metric(out, percent, interval_at(open_set, "false_accepts"));
        FSP_TRY(read_curve(run, open_set, &curves[i]));
        curves[i].name = field->names[i];
    }
    page_table_end(out);
    chart how = {.caption =
                     "What other thresholds would have given on the test samples of all trials.",
                 .x = {"Strangers named (%)", .log = true},
                 .y = {"Known, named rightly (%)", .most = 100}};
    chart_lines(out, &how, curves, min_size(count, CHART_COLOURS));
    return FSP_OK;
}
