/* The findings of an evaluation. Pipelines are numbered in the order that they were given. */
#include "report/results.h"

#include "base/text.h"
#include "report/methods.h"
#include "report/search.h"

enum { MOST_PLOTTED = 40, MOST_SEARCHES = 12 };
#define SIGNIFICANT 0.05
/* Equal means that were summed in another order differ by less than this. */
#define ROUNDING 1e-9

/* Enough that a small positive value does not read as 0. */
static int decimals_to_show(double value, int least)
{
    return (int)fmax(least, -floor(log10(value)));
}

fsp_status rank_results(fsp_run *run, const json_t *document, ranked **order)
{
    size_t count = length_at(document, "results");
    double *means;
    TRY_SCRATCH(run, means, count);
    for (size_t i = 0; i < count; i++)
        means[i] = interval_at(item_at(document, "results", i), "accuracy").mean;
    return rank_by_score(run, means, count, order);
}

static const json_t *comparison_of(const json_t *document, size_t one, size_t other)
{
    const json_t *pair;
    FOR_EACH_AT(pair, document, "comparisons")
    if (count_at(pair, "first") == min_size(one, other) &&
        count_at(pair, "second") == max_size(one, other))
        return pair;
    return NULL;
}

static void write_finding(page *out, const json_t *document, const ranked *order)
{
    const json_t *best = item_at(document, "results", order->index);
    bool rivals = length_at(document, "results") > 1;
    interval accuracy = interval_at(best, "accuracy");
    page_markup(out, "<p class='lead'>");
    page_element(out, "code", "%s", text_at(best, "pipeline"));
    page_markup(out, " classifies <b>%.1f%% ± %.1f</b> of held-out samples correctly",
                accuracy.mean, accuracy.ci95);
    const json_t *pair = rivals ? comparison_of(document, order[0].index, order[1].index) : NULL;
    double lead = pair ? order[0].score - order[1].score : 0;
    if (pair && lead < ROUNDING)
        page_text(out, ", as does pipeline %zu", order[1].index + 1);
    else if (pair)
        page_text(out, ", %.*f points more than the next best. That lead is %s (adjusted p = %.2g)",
                  decimals_to_show(lead, 1), lead,
                  number_at(pair, "p_adjusted") < SIGNIFICANT ? "unlikely to be chance"
                                                              : "within what chance could give",
                  number_at(pair, "p_adjusted"));
    page_markup(out, ".</p>\n");

    size_t trials = count_at(document, "trials");
    page_element(out, "p class='note'",
                 "%zu samples, %zu features, %zu classes. Split: %s, %zu trial%s, training on %.0f "
                 "samples and testing on %.0f. Every ± is half of a 95%% interval.",
                 count_at(document, "samples"), count_at(document, "features"),
                 count_at(document, "classes"), text_at(document, "split"), trials,
                 trials == 1 ? "" : "s", number_at(document, "train_samples"),
                 number_at(document, "test_samples"));
}

static fsp_status write_results(fsp_run *run, page *out, const json_t *document,
                                const ranked *order)
{
    size_t count = length_at(document, "results");
    chart_row *rows;
    TRY_SCRATCH(run, rows, count);
    page_heading(out, "Results");
    page_table(out, "rcrrrrr",
               "No.|Pipeline|Accuracy (%)|Balanced (%)|Dimension|Fit (s)|Predict (s)");
    for (size_t i = 0; i < count; i++) {
        const json_t *result = item_at(document, "results", order[i].index);
        interval accuracy = interval_at(result, "accuracy");
        page_cell(out, "%zu", order[i].index + 1);
        page_cell(out, "%s", text_at(result, "pipeline"));
        write_interval(out, accuracy);
        write_interval(out, interval_at(result, "balanced_accuracy"));
        page_cell(out, "%.0f", number_at(result, "dimension"));
        page_cell(out, "%.3f", number_at(result, "fit_seconds"));
        page_cell(out, "%.3f", number_at(result, "predict_seconds"));
        rows[i] = (chart_row){.value = accuracy.mean, .spread = accuracy.ci95};
        TRY_TEXT(run, rows[i].name, "%zu. %s", order[i].index + 1, text_at(result, "pipeline"));
    }
    page_table_end(out);
    chart how = {.caption = "Mean accuracy on held-out samples, best first, with 95% intervals.",
                 .x = ACCURACY_AXIS};
    if (count > 1)
        chart_intervals(out, &how, rows, min_size(count, MOST_PLOTTED));
    return FSP_OK;
}

/* Pairs come in the order of the results, the better pipeline first. */
static void write_differences(page *out, const json_t *document, const ranked *order)
{
    if (!length_at(document, "comparisons"))
        return;
    page_heading(out, "Paired differences");
    page_paragraph(out,
                   "All pipelines met the same splits, so each pair is compared directly (%s "
                   "test). Holm's adjustment allows for the number of pairs; a difference is clear "
                   "where the adjusted p is below %g.",
                   text_at(document, "comparison_test"), SIGNIFICANT);
    page_table(out, "lrrrl", "Pipelines|Difference (points)|p|Adjusted p|Verdict");
    size_t count = min_size(length_at(document, "results"), MOST_PLOTTED);
    for (const ranked *better = order; better < order + count; better++)
        for (const ranked *worse = better + 1; worse < order + count; worse++) {
            const json_t *pair = comparison_of(document, better->index, worse->index);
            page_cell(out, "%zu over %zu", better->index + 1, worse->index + 1);
            write_interval(out, (interval){100 * fabs(number_at(pair, "difference")),
                                           100 * number_at(pair, "ci95")});
            page_cell(out, "%.2g", number_at(pair, "p"));
            page_cell(out, "%.2g", number_at(pair, "p_adjusted"));
            page_cell(out, number_at(pair, "p_adjusted") < SIGNIFICANT ? "clear" : "not clear");
        }
    page_table_end(out);
}

static void write_control(page *out, const json_t *document, const ranked *order)
{
    if (!json_is_object(json_object_get(item_at(document, "results", 0), "shuffled")))
        return;
    page_heading(out, "Shuffled-label control");
    page_paragraph(out,
                   "With the labels shuffled there is nothing to learn, so balanced accuracy "
                   "should fall to chance: %.1f%%.",
                   100 / number_at(document, "classes"));
    page_table(out, "rcrrr", "No.|Pipeline|Accuracy (%)|Shuffled (%)|Shuffled, balanced (%)");
    for (size_t i = 0; i < length_at(document, "results"); i++) {
        const json_t *result = item_at(document, "results", order[i].index);
        const json_t *shuffled = json_object_get(result, "shuffled");
        page_cell(out, "%zu", order[i].index + 1);
        page_cell(out, "%s", text_at(result, "pipeline"));
        write_interval(out, interval_at(result, "accuracy"));
        write_interval(out, interval_at(shuffled, "accuracy"));
        write_interval(out, interval_at(shuffled, "balanced_accuracy"));
    }
    page_table_end(out);
}

static fsp_status write_searches(fsp_run *run, page *out, const json_t *document,
                                 const ranked *order)
{
    for (size_t i = 0, shown = 0; i < length_at(document, "results") && shown < MOST_SEARCHES;
         i++) {
        const json_t *result = item_at(document, "results", order[i].index);
        if (!length_at(result, "candidates"))
            continue;
        if (shown++ == 0)
            page_heading(out, "Searched settings");
        page_subheading(out, "%zu. %s", order[i].index + 1, text_at(result, "pipeline"));
        const json_t *usual = usual_candidate(result);
        page_markup(out, "<p>Chosen in %zu of %zu trials: ", count_at(usual, "trials"),
                    count_at(document, "trials"));
        page_element(out, "code", "%s", text_at(usual, "pipeline"));
        page_markup(out, "</p>");
        FSP_TRY(search_figures(run, out, json_object_get(result, "candidates")));
    }
    return FSP_OK;
}

fsp_status evaluation_sections(fsp_run *run, page *out, const json_t *document, const ranked *order)
{
    write_finding(out, document, order);
    write_warnings(out, document);
    FSP_TRY(write_results(run, out, document, order));
    FSP_TRY(stranger_section(run, out, document, order));
    write_differences(out, document, order);
    write_control(out, document, order);
    return write_searches(run, out, document, order);
}
