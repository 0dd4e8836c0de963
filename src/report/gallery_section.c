#include "report/gallery_section.h"

#include "face/model/face_model.h"
#include "report/chart.h"
#include "report/reading.h"

#include <string.h>

enum { POOR_SHOWN = 50 };

static const double curve_rates[] = {0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3};

/* The description's "gallery", owned by the scratch. */
static fsp_status describe_gallery(fsp_run *run, const fsp_model *model, const json_t **gallery)
{
    json_t *description;
    FSP_TRY(model_describe(run, model, &description));
    *gallery = json_object_get(description, "gallery");
    return face_model_describe(run, model, description);
}

static void write_vectors(page *out, const fsp_model *model, const json_t *gallery)
{
    double adapted = round(100 * number_at(gallery, "adapted_weight"));
    if (!model->input.width)
        page_paragraph(out, "The rows count %g%% as they are, and %g%% adapted to these people.",
                       100 - adapted, adapted);
    else if (model->network)
        page_paragraph(out, "The vectors of the network %.*s count %g%%, and the descriptors %g%%.",
                       (int)strcspn(model->network, ":"), model->network, 100 - adapted, adapted);
    else
        page_paragraph(out, "Faces are compared by their descriptors alone, with no network.");
}

static fsp_status rate_figure(fsp_run *run, page *out, const fsp_model *model)
{
    double strangers[COUNT_OF(curve_rates)], known[COUNT_OF(curve_rates)];
    for (size_t i = 0; i < COUNT_OF(curve_rates); i++) {
        fsp_model *other;
        const json_t *gallery;
        FSP_TRY(model_in_scratch(run, &other));
        FSP_TRY(face_model_at_rate(run, model, curve_rates[i], other));
        FSP_TRY(describe_gallery(run, other, &gallery));
        strangers[i] = 100 * curve_rates[i];
        known[i] = 100 * number_at(gallery, "expected_named");
    }
    chart how = {
        .caption =
            "What to expect of other values of --false-accept, judged from the training samples.",
        .x = {"Strangers that may be named (%)", .log = true},
        .y = {"Known, probably named (%)", .most = 100}};
    chart_lines(out, &how, &(chart_series){.count = COUNT_OF(known), .x = strangers, .y = known},
                1);
    return FSP_OK;
}

static void write_poor(page *out, const json_t *gallery)
{
    size_t count = length_at(gallery, "poor");
    if (!count)
        return;
    page_paragraph(out,
                   "These people would often be unknown. Enrol more or better samples of them.");
    page_table(out, "lrr", "Person|Samples tried|Not recognised from the others");
    for (size_t i = 0; i < min_size(count, POOR_SHOWN); i++) {
        const json_t *person = item_at(gallery, "poor", i);
        page_cell(out, "%s", text_at(person, "name"));
        page_cell(out, "%zu", count_at(person, "tried"));
        page_cell(out, "%zu", count_at(person, "refused"));
    }
    page_table_end(out);
    if (count > POOR_SHOWN)
        page_paragraph(out, "And %zu more.", count - POOR_SHOWN);
}

fsp_status gallery_section(fsp_run *run, page *out, const fsp_model *model)
{
    const json_t *gallery;
    FSP_TRY(describe_gallery(run, model, &gallery));
    double rate = number_at(gallery, "false_accept"), named = number_at(gallery, "expected_named");
    page_heading(out, "Known people and strangers");
    write_vectors(out, model, gallery);
    if (rate < 1)
        page_paragraph(
            out,
            "A score below %.3g gives unknown, which is set to name at most %g%% of strangers.",
            number_at(gallery, "threshold"), 100 * rate);
    else
        page_paragraph(out, "Every stranger is named, as the false-accept rate is 100%%.");
    if (isnan(named))
        return FSP_OK;
    page_paragraph(out, "About %.0f%% of known people's new samples will probably be named.",
                   fmin(100 * named, 99));
    write_poor(out, gallery);
    return rate_figure(run, out, model);
}
