#include "report/methods.h"

#include "data/split.h"
#include "pipeline/fit/search.h"
#include "registry/registry.h"
#include "report/methods_data.h"
#include "report/shown_metric.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_PIPELINES = 12, MOST_QUOTED = 6 };

static prose begin(fsp_run *run)
{
    return (prose){.run = run, .text = text_in(&run->scratch)};
}

/* How the samples were divided, as it follows "by". */
static fsp_status say_split(prose *out, const char *split, const fsp_data *data)
{
    split_rule rule;
    FSP_TRY(split_rule_parse(out->run, split, &rule));
    size_t groups;
    FSP_TRY(count_groups(out->run, data, &groups));
    if (rule.kind == SPLIT_KFOLD && rule.amount == (double)groups)
        SAY(out, "leave-one-%sout cross-validation", data->groups ? "group-" : "");
    else if (rule.kind == SPLIT_KFOLD)
        SAY(out, "%sstratified %.0f-fold cross-validation", data->groups ? "approximately " : "",
            rule.amount);
    else if (rule.kind == SPLIT_PER_CLASS)
        SAY(out, "training on %.0f random %s%s of each class and testing on the rest", rule.amount,
            data->groups ? "group" : "sample", plural((size_t)rule.amount));
    else if (rule.amount < 1)
        SAY(out, "holding out a stratified random %g%% of the samples", 100 * rule.amount);
    else
        SAY(out, "holding out a stratified random set of %.0f sample%s", rule.amount,
            plural((size_t)rule.amount));
    return FSP_OK;
}

/* Ends the sentence of the split, and says what was kept together. */
static void say_repeats(prose *out, const json_t *document, const fsp_data *data)
{
    size_t repeats = count_at(document, "repeats"), copies = count_at(document, "duplicates");
    if (repeats > 1)
        SAY(out, ", repeated %zu times", repeats);
    SAY(out, ". ");
    if (data->groups)
        SAY(out, "No group was divided between training and testing. ");
    if (copies)
        SAY(out, "Copies of other samples (%zu) were kept on the side of their originals. ",
            copies);
}

static void say_class_weight(prose *out, const fsp_search_options *search)
{
    if (class_weight_is_balanced(search))
        SAY(out, "In each fit, the training samples were weighted so that every class counted "
                 "equally. ");
}

static void say_search(prose *out, const fsp_search_options *search, metric_id metric)
{
    SAY(out,
        "The settings in braces were chosen by stratified cross-validation within the training "
        "samples (up to %zu folds",
        search->folds ? search->folds : DEFAULT_INNER_FOLDS);
    if (search->repeats > 1)
        SAY(out, ", repeated %zu times", search->repeats);
    SAY(out, "), taking %s the best %s. ",
        search->one_standard_error ? "the simplest within one standard error of" : "those with",
        metrics[metric].title);
}

/* Notes whether the pipeline's classifier calibrates its members, and favours rare classes. */
static fsp_status find_blend(fsp_run *run, const char *pipeline, bool *blends, bool *favours_rare)
{
    fsp_spec spec;
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch, pipeline, &spec));
    const spec_slot *last = &spec.slots[spec.length - 1];
    for (const step *one = last->steps; one < last->steps + last->count; one++) {
        *blends |= one->stage->chooses_members;
        *favours_rare |= one->stage->chooses_members && strstr(one->text, "favour_rare=true");
    }
    return FSP_OK;
}

static fsp_status say_blend(prose *out, bool favours_rare, const fsp_data *data)
{
    bool *is_rare;
    size_t rare;
    FSP_TRY(rare_classes(out->run, data, &is_rare, &rare));
    SAY(out,
        "The members of a blend or calibrate step were calibrated by temperature scaling, and "
        "weighted, to minimise the log loss of a cross-validation within the training samples");
    SAY(out, favours_rare && rare ? ". A rare class was predicted as readily as if it were common. "
                                  : ". ");
    return FSP_OK;
}

static fsp_status say_pipelines(prose *out, const json_t *document, const fsp_data *data,
                                const fsp_search_options *search)
{
    size_t count = length_at(document, "results"), named = min_size(count, MOST_PIPELINES);
    SAY(out, "We evaluated the pipeline%s ", plural(count));
    for (size_t i = 0; i < named; i++) {
        const json_t *result = item_at(document, "results", i);
        SAY(out, "%s“%s”", list_separator(i, min_size(count, MOST_PIPELINES + 1)),
            text_at(result, "pipeline"));
        if (strcmp(text_at(result, "name"), text_at(result, "pipeline")) != 0)
            SAY(out, " (%s)", text_at(result, "name"));
    }
    if (count > named)
        SAY(out, " and %zu more", count - named);
    SAY(out, ". Every step was fitted to the training samples alone. ");
    bool searched = false, blends = false, favours_rare = false;
    const json_t *result;
    FOR_EACH_AT(result, document, "results")
    {
        searched |= length_at(result, "candidates") > 0;
        FSP_TRY(find_blend(out->run, text_at(result, "pipeline"), &blends, &favours_rare));
    }
    if (searched)
        say_search(out, search, shown_metric_of(document).id);
    return blends ? say_blend(out, favours_rare, data) : FSP_OK;
}

static void say_metric(prose *out, const json_t *document, const fsp_data *tested)
{
    metric_id metric = shown_metric_of(document).id;
    SAY(out, "The main metric was %s", metrics[metric].title);
    if (metric == METRIC_BALANCED)
        SAY(out, ", the mean of the classes' recalls");
    else if (metric == METRIC_AUC)
        SAY(out, ", the area under the ROC curve%s",
            length_at(document, "class_names") > 2 ? ", averaged over each class against the rest"
                                                   : "");
    const char *units = tested->groups ? "groups" : "samples";
    SAY(out,
        ". Each 95%% interval is for the mean score of the fitted models on new %s from the same "
        "source, and was estimated from the variation between the tested %s. ",
        units, units);
}

static void say_comparisons(prose *out, const json_t *document)
{
    size_t pairs = length_at(document, "comparisons");
    const char *test = text_at(document, "comparison_test");
    if (pairs == 0)
        return;
    SAY(out, "All pipelines were tested on the same samples, and compared by %s%s. ",
        strcmp(test, "McNemar") == 0 ? "McNemar's exact test"
        : strcmp(test, "jackknife") == 0
            ? "a jackknife t test over blocks of test samples"
            : "the corrected resampled t test of Nadeau and Bengio (2003)",
        pairs > 1 ? ", with Holm's adjustment over all pairs" : "");
}

static void say_controls(prose *out, const json_t *document, const fsp_evaluate_options *options)
{
    const json_t *strangers = json_object_get(document, "strangers");
    if (options->shuffles)
        SAY(out,
            "As a control, the evaluation was rerun on %zu random permutation%s of the labels. ",
            options->shuffles, plural(options->shuffles));
    if (strangers)
        SAY(out,
            "To measure how strangers are treated, each trial was also run without %zu of the "
            "people, with a threshold set on the training samples to accept %g%% of strangers. ",
            count_at(strangers, "people"), 100 * number_at(strangers, "false_accept"));
}

static fsp_status say_stability(prose *out, const json_t *stability, const fsp_data *data)
{
    SAY(out,
        "To measure its stability, the selection was made anew on each of the %zu training "
        "sets given by ",
        count_at(stability, "trials"));
    FSP_TRY(say_split(out, text_at(stability, "split"), data));
    say_repeats(out, stability, data);
    if (isfinite(number_at(stability, "stability")))
        SAY(out,
            "The stability index of Nogueira, Sechidis and Brown (2018) was %.2f, where 1 "
            "means identical selections and 0 random ones. ",
            number_at(stability, "stability"));
    return FSP_OK;
}

static fsp_status add_warning(fsp_run *run, const char *text, json_t *warnings)
{
    json_t *string;
    FSP_TRY(document_spell(run, text, &string));
    FSP_TRY(document_own(run, string));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_equal(json_array_get(warnings, i), string))
            return FSP_OK;
    return document_append(run, warnings, json_incref(string));
}

static fsp_status add_warnings(fsp_run *run, warning_list list, json_t *document)
{
    json_t *warnings = json_object_get(document, "warnings");
    if (!warnings)
        FSP_TRY(document_add_list(run, document, "warnings", &warnings));
    for (size_t i = 0; i < list.count; i++)
        FSP_TRY(add_warning(run, list.texts[i], warnings));
    return FSP_OK;
}

/* Ends the paragraph with the software and the document's warnings, and gives it to the document.
 */
static fsp_status finish(prose *out, uint64_t seed, json_t *document)
{
    size_t count = length_at(document, "warnings"), quoted = min_size(count, MOST_QUOTED);
    SAY(out, "The analysis used facespace %s with the random seed %" PRIu64, FSP_VERSION, seed);
    if (count)
        SAY(out, ". It gave %zu warning%s%s: ", count, plural(count),
            count > quoted ? ", among them" : "");
    for (size_t i = 0; i < quoted; i++)
        SAY(out, "%s“%s”", list_separator(i, quoted), text_of(item_at(document, "warnings", i)));
    SAY(out, ".");
    FSP_TRY(out->status);
    return document_set_text(out->run, document, "methods", out->text.characters);
}

/* The same, for a document of the call in hand. `test` may be NULL. */
static fsp_status finish_call(prose *out, const fsp_data *data, const fsp_data *test,
                              json_t *document)
{
    fsp_run *run = out->run;
    warning_list own;
    FSP_TRY(run_warnings(run, &run->scratch, &own));
    FSP_TRY(add_warnings(run, data->warnings, document));
    if (test)
        FSP_TRY(add_warnings(run, test->warnings, document));
    FSP_TRY(add_warnings(run, own, document));
    return finish(out, run->seed, document);
}

fsp_status add_evaluation_methods(fsp_run *run, const fsp_data *data,
                                  const fsp_evaluate_options *options, json_t *document)
{
    prose out = begin(run);
    FSP_TRY(say_data(&out, data));
    FSP_TRY(say_pipelines(&out, document, data, &options->search));
    say_class_weight(&out, &options->search);
    if (options->test) {
        SAY(&out, "Performance was measured on a separate test set of %zu sample%s",
            options->test->rows, plural(options->test->rows));
        if (count_at(document, "repeats") > 1)
            SAY(&out, ", and averaged over %zu fits", count_at(document, "repeats"));
        SAY(&out, ". ");
    } else {
        SAY(&out, "Performance was estimated by ");
        FSP_TRY(say_split(&out, text_at(document, "split"), data));
        say_repeats(&out, document, data);
    }
    say_metric(&out, document, options->test ? options->test : data);
    say_comparisons(&out, document);
    say_controls(&out, document, options);
    return finish_call(&out, data, options->test, document);
}

/* Whether no earlier cell has its split. */
static bool has_new_split(const json_t *document, size_t cell)
{
    const char *split = text_at(item_at(document, "cells", cell), "split");
    for (size_t i = 0; i < cell; i++)
        if (strcmp(text_at(item_at(document, "cells", i), "split"), split) == 0)
            return false;
    return true;
}

fsp_status add_reproduction_methods(fsp_run *run, const fsp_data *data,
                                    const fsp_search_options *search, json_t *document)
{
    prose out = begin(run);
    FSP_TRY(say_data(&out, data));
    SAY(&out, "We reran the experiment “%s”. Accuracy was estimated ", text_at(document, "title"));
    bool searched = false;
    const json_t *cell;
    FOR_EACH_AT(cell, document, "cells")
    {
        searched |= length_at(json_object_get(cell, "result"), "candidates") > 0;
        if (!has_new_split(document, cell_index))
            continue;
        SAY(&out, cell_index ? ", and by " : "by ");
        FSP_TRY(say_split(&out, text_at(cell, "split"), data));
    }
    say_repeats(&out, document, data);
    if (searched)
        say_search(&out, search, METRIC_ACCURACY);
    SAY(&out, "The spread after each mean is %s over the splits of this data set. ",
        strcmp(text_at(document, "spread"), "std") == 0 ? "the standard deviation"
                                                        : "half of Student's 95% interval");
    if (length_at(document, "searches"))
        SAY(&out, "Some settings were searched once and then fixed for all trials. ");
    if (length_at(document, "protocols") > 1)
        SAY(&out, "For comparison with the paper, we also report the best setting on the test "
                  "samples, which is optimistic. ");
    return finish_call(&out, data, NULL, document);
}

fsp_status add_stability_methods(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                 const fsp_search_options *search, json_t *document)
{
    prose out = begin(run);
    FSP_TRY(say_data(&out, data));
    SAY(&out, "Features were selected by the pipeline “%s”. ", spec->text);
    metric_id metric;
    FSP_TRY(metric_choose(run, search->metric, data, &metric));
    if (spec->candidates > 1)
        say_search(&out, search, metric);
    say_class_weight(&out, search);
    FSP_TRY(say_stability(&out, document, data));
    return finish_call(&out, data, NULL, document);
}

fsp_status add_model_methods(fsp_run *run, const fsp_model *model, const fsp_data *data,
                             const json_t *stability, json_t *description)
{
    const fit_record *record = &model->record;
    prose out = begin(run);
    FSP_TRY(say_data(&out, data));
    SAY(&out, "The pipeline “%s” was fitted to %zu samples. ", record->pipeline, model->samples);
    say_class_weight(&out, &record->search);
    if (model->searched) {
        say_search(&out, &record->search, model->metric);
        SAY(&out, "The choice was “%s”. ", model->fitted.text);
    }
    bool blends = false, favours_rare = false;
    FSP_TRY(find_blend(run, model->fitted.text, &blends, &favours_rare));
    if (blends)
        FSP_TRY(say_blend(&out, favours_rare, data));
    if (stability)
        FSP_TRY(say_stability(&out, stability, data));
    FSP_TRY(add_warnings(run, data->warnings, description));
    FSP_TRY(add_warnings(run, record->warnings, description));
    const json_t *warning;
    FOR_EACH_AT(warning, stability, "warnings")
    FSP_TRY(add_warning(run, text_of(warning), json_object_get(description, "warnings")));
    return finish(&out, record->seed, description);
}

void write_warnings(page *out, const json_t *document)
{
    if (!length_at(document, "warnings"))
        return;
    page_markup(out, "<ul class='warnings'>");
    const json_t *warning;
    FOR_EACH_AT(warning, document, "warnings")
    page_element(out, "li", "Warning: %s", text_of(warning));
    page_markup(out, "</ul>\n");
}

void methods_section(page *out, const json_t *document)
{
    if (!*text_at(document, "methods"))
        return;
    out->section = "Methods";
    page_markup(out, "<p class='methods'>");
    page_long_text(out, text_at(document, "methods"));
    page_markup(out, "</p>\n");
}
