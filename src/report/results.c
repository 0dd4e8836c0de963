/* The findings of an evaluation. */
#include "report/results.h"

#include "base/text.h"
#include "report/methods.h"
#include "report/search.h"

enum { MOST_PLOTTED = 40, MOST_SEARCHES = 12 };
#define SIGNIFICANT 0.05
/* Equal means that were summed in another order differ by less than this. */
#define ROUNDING 1e-9

static const json_t *comparison_of(const standings *field, size_t place, size_t other_place)
{
    size_t one = field->order[place].index, other = field->order[other_place].index;
    const json_t *pair;
    FOR_EACH_AT(pair, field->document, "comparisons")
    if (count_at(pair, "first") == min_size(one, other) &&
        count_at(pair, "second") == max_size(one, other))
        return pair;
    return NULL;
}

static void write_p(page *out, double p)
{
    page_cell(out, p < 0.001 ? "< 0.001" : "%.3f", p);
}

static void write_lead(page *out, const standings *field)
{
    const json_t *pair = field->count > 1 ? comparison_of(field, 0, 1) : NULL;
    if (!pair)
        return;
    double lead = field->order[0].score - field->order[1].score, p = number_at(pair, "p_adjusted");
    if (!(lead > ROUNDING))
        page_text(out, " It ties with ");
    else /* with enough decimals that a small lead does not read as 0 */
        page_text(out, " That is %.*f%s better than ",
                  (int)fmax(field->metric.decimals, -floor(log10(lead))), lead,
                  field->metric.factor == 100 ? " points" : "");
    page_element(out, "code", "%s", field->names[1]);
    if (lead > ROUNDING)
        page_text(out, ", a lead that is %s (adjusted p %s %.3f)",
                  p < SIGNIFICANT ? "unlikely to be chance" : "within what chance could give",
                  p < 0.001 ? "<" : "=", fmax(p, 0.001));
    page_text(out, ".");
}

static void write_finding(page *out, const standings *field)
{
    const json_t *document = field->document;
    shown_metric metric = field->metric;
    interval best = shown_result(metric, result_in(field, 0));
    page_markup(out, "<p class='lead'>On held-out samples, the %s of ", metric.title);
    page_element(out, "code", "%s", field->names[0]);
    page_markup(out, " is <b>%.*f%s", metric.decimals, best.mean, metric.factor == 100 ? "%" : "");
    write_interval(out, metric, best);
    page_markup(out, "</b>.");
    write_lead(out, field);
    page_markup(out, "</p>\n");

    size_t trials = count_at(document, "trials");
    page_element(out, "p class='note'",
                 "%zu samples, %zu features, %zu classes. Split: %s, %zu trial%s, training on %.0f "
                 "samples and testing on %.0f. Brackets hold 95%% intervals for new data.",
                 count_at(document, "samples"), count_at(document, "features"),
                 count_at(document, "classes"), text_at(document, "split"), trials,
                 trials == 1 ? "" : "s", number_at(document, "train_samples"),
                 number_at(document, "test_samples"));
}

static fsp_status write_results(fsp_run *run, page *out, const standings *field)
{
    chart_row *rows;
    TRY_SCRATCH(run, rows, field->count);
    page_heading(out, "Results");
    page_table(out, "crrrrrrr",
               "Pipeline|Accuracy (%)|Balanced (%)|AUC|Log loss|Dimension|Fit (s)|Predict (s)");
    for (size_t place = 0; place < field->count; place++) {
        const json_t *result = result_in(field, place);
        page_cell(out, "%s", field->names[place]);
        for (metric_id id = 0; id < METRIC_COUNT; id++)
            write_metric(out, show_metric(id), shown_result(show_metric(id), result));
        page_cell(out, "%.0f", number_at(result, "dimension"));
        page_cell(out, "%.3f", number_at(result, "fit_seconds"));
        page_cell(out, "%.3f", number_at(result, "predict_seconds"));
        interval value = shown_result(field->metric, result);
        rows[place] = (chart_row){field->names[place], value.mean, value.ci95, place};
    }
    page_table_end(out);
    spell_pipelines(out, field);
    chart how = {.x = field->metric.axis};
    TRY_TEXT(run, how.caption, "The %s on held-out samples, best first, with 95%% intervals.",
             field->metric.title);
    if (field->count > 1)
        chart_intervals(out, &how, rows, min_size(field->count, MOST_PLOTTED));
    return FSP_OK;
}

/* Pairs come in the order of the results, the better pipeline first. */
static void write_differences(page *out, const standings *field)
{
    shown_metric metric = field->metric;
    if (!length_at(field->document, "comparisons"))
        return;
    page_heading(out, "Paired differences");
    page_paragraph(out,
                   "All pipelines met the same splits, so each pair's %s is compared directly (%s "
                   "test). Holm's adjustment allows for the number of pairs; a difference is clear "
                   "where the adjusted p is below %g.",
                   metric.title, text_at(field->document, "comparison_test"), SIGNIFICANT);
    page_table(out, "ccrrrl",
               metric.factor == 100 ? "Pipeline|Against|Lead (points)|p|Adjusted p|Verdict"
                                    : "Pipeline|Against|Lead|p|Adjusted p|Verdict");
    size_t count = min_size(field->count, MOST_PLOTTED);
    for (size_t better = 0; better < count; better++)
        for (size_t worse = better + 1; worse < count; worse++) {
            const json_t *pair = comparison_of(field, better, worse);
            /* The test may rest on fewer trials than the means, and so see the lead reversed. */
            double sign = field->order[better].index < field->order[worse].index ? 1 : -1;
            double lead = merit(metric, sign * metric.factor * number_at(pair, "difference"));
            page_cell(out, "%s", field->names[better]);
            page_cell(out, "%s", field->names[worse]);
            page_cell(out, "%.*f ± %.*f", metric.decimals, fabs(lead) < ROUNDING ? 0 : lead,
                      metric.decimals, metric.factor * number_at(pair, "ci95"));
            write_p(out, number_at(pair, "p"));
            write_p(out, number_at(pair, "p_adjusted"));
            page_cell(out, number_at(pair, "p_adjusted") < SIGNIFICANT ? "clear" : "not clear");
        }
    page_table_end(out);
}

static void write_control(page *out, const standings *field)
{
    if (!json_is_object(json_object_get(result_in(field, 0), "shuffled")))
        return;
    page_heading(out, "Shuffled-label control");
    page_paragraph(
        out,
        "With the labels shuffled there is nothing to learn, so balanced accuracy "
        "should fall to %.1f%% and AUC to 0.5. These are the results with shuffled labels.",
        100 / number_at(field->document, "classes"));
    page_table(out, "crrrr", "Pipeline|Accuracy (%)|Balanced (%)|AUC|Log loss");
    for (size_t place = 0; place < field->count; place++) {
        const json_t *shuffled = json_object_get(result_in(field, place), "shuffled");
        page_cell(out, "%s", field->names[place]);
        for (metric_id id = 0; id < METRIC_COUNT; id++)
            write_metric(out, show_metric(id), shown_result(show_metric(id), shuffled));
    }
    page_table_end(out);
}

static fsp_status write_searches(fsp_run *run, page *out, const standings *field)
{
    for (size_t place = 0, shown = 0; place < field->count && shown < MOST_SEARCHES; place++) {
        const json_t *result = result_in(field, place);
        if (!length_at(result, "candidates"))
            continue;
        if (shown++ == 0)
            page_heading(out, "Searched settings");
        page_subheading(out, "%s", field->names[place]);
        const json_t *usual = usual_candidate(result);
        page_markup(out, "<p>Chosen in %zu of %zu trials: ", count_at(usual, "trials"),
                    count_at(field->document, "trials"));
        page_element(out, "code", "%s", text_at(usual, "pipeline"));
        page_markup(out, "</p>");
        FSP_TRY(search_figures(run, out, field->metric, json_object_get(result, "candidates")));
    }
    return FSP_OK;
}

fsp_status evaluation_sections(fsp_run *run, page *out, const standings *field)
{
    write_finding(out, field);
    write_warnings(out, field->document);
    FSP_TRY(write_results(run, out, field));
    FSP_TRY(stranger_section(run, out, field));
    write_differences(out, field);
    FSP_TRY(curves_section(run, out, field));
    write_control(out, field);
    return write_searches(run, out, field);
}
