#include "session.h"

#include "destination.h"
#include "terminal/progress.h"
#include "terminal/signals.h"

#include <ctype.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void print_warning(void *user, const char *message)
{
    (void)user;
    print_message("facespace: warning: ", message);
}

void session_open(session *work)
{
    const arguments *given = &work->given;
    work->callbacks = (fsp_callbacks){
        .progress = !given->quiet && progress_start() ? progress_show : NULL,
        .warning = given->quiet ? NULL : print_warning,
        .cancelled = signals_cancelled,
    };
    work->context = allocated(fsp_context_new());
    fsp_context_set_callbacks(work->context, &work->callbacks);
    fsp_context_set_seed(work->context, given->seed);
    fsp_context_set_threads(work->context, (int)given->threads);
}

void session_close(session *work)
{
    json_decref(work->result);
    free(work->clusters);
    fsp_data_free(work->transformed);
    fsp_data_free(work->test);
    fsp_data_free(work->data);
    fsp_model_free(work->model);
    fsp_model_free(work->stored);
    for (size_t i = 0; i < work->spec_count; i++) {
        fsp_spec_free(work->specs[i]);
        free(work->spec_names[i]);
    }
    free(work->spec_names);
    free(work->specs);
    fsp_context_free(work->context);
    arguments_free(&work->given);
}

void session_note(const session *work, const char *text)
{
    if (!work->given.quiet)
        print_message("", text);
}

static fsp_load_options load_options(const arguments *given)
{
    return (fsp_load_options){
        .width = given->size.width,
        .height = given->size.height,
        .shape_width = given->shape.width,
        .shape_height = given->shape.height,
        .exclude = given->exclude.items,
        .exclude_count = given->exclude.count,
        .label = given->label,
        .labels = given->labels,
        .samples = given->samples,
        .label_pattern = given->label_pattern,
        .embedder = given->embedder,
        .group = given->group,
        .group_pattern = given->group_pattern,
        .ignore = given->ignore.items,
        .ignore_count = given->ignore.count,
        .keep = given->keep.items,
        .keep_count = given->keep.count,
        .ids = given->ids.items,
        .id_count = given->ids.count,
        .weight = given->weight,
        .header = given->header,
        .encoding = given->encoding,
        .worksheet = given->worksheet,
        .exact_labels = given->exact_labels,
        .labelled_only = given->labelled_only,
    };
}

/* Leaves `detect` as it is without --detect. */
static fsp_status choose_detection(const arguments *given, fsp_detection *detect)
{
    static const char *const names[] = {
        [FSP_DETECT_AUTO] = "auto", [FSP_DETECT_ALWAYS] = "always", [FSP_DETECT_NEVER] = "never"};
    if (!given->detect)
        return FSP_OK;
    for (*detect = FSP_DETECT_AUTO; *detect <= FSP_DETECT_NEVER; ++*detect)
        if (strcasecmp(given->detect, names[*detect]) == 0)
            return FSP_OK;
    return fail(FSP_ERROR_USAGE, "--detect takes auto, always or never, not '%s'", given->detect);
}

static fsp_status load_labelled(session *work, const char *path, const char *labels,
                                fsp_detection detect, fsp_data **data)
{
    fsp_load_options options = load_options(&work->given);
    options.labels = labels;
    options.detect = detect;
    options.missing = work->takes_missing;
    options.reused = work->reuses_options;
    options.training = work->data; /* NULL until the test data is read */
    if (work->without_embedder)
        options.embedder = "none";
    TRY(fsp_data_load(work->context, path, &options, data));
    session_note(work, fsp_data_summary(*data));
    return destination_check_read(&work->given, *data);
}

fsp_status session_load(session *work, const char *path, fsp_detection detect, fsp_data **data)
{
    return load_labelled(work, path, work->given.labels, detect, data);
}

/* The pipeline in 'NAME=PIPELINE', or all of a text without a name. A pipeline's own '=' comes
 * after a parenthesis, and one that lacks it, as in 'knn k=3', is left for the parser to point at.
 */
static const char *after_name(const char *text)
{
    const char *sign = text + strcspn(text, "=|([{");
    if (*sign != '=')
        return text;
    const char *rest = sign + 1 + strspn(sign + 1, " ");
    return isalpha((unsigned char)*rest) || *rest == '{' ? rest : text;
}

static char *copy_name(const char *text)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, "=");
    while (length && text[length - 1] == ' ')
        length--;
    return allocated(strndup(text, length));
}

static fsp_status add_spec(session *work, const char *text)
{
    size_t count = work->spec_count + 1;
    work->specs = allocated(reallocarray(work->specs, count, sizeof *work->specs));
    work->spec_names = allocated(reallocarray(work->spec_names, count, sizeof *work->spec_names));
    const char *pipeline = after_name(text);
    TRY(fsp_spec_parse(work->context, pipeline, &work->specs[work->spec_count]));
    work->spec_names[work->spec_count++] = pipeline == text ? NULL : copy_name(text);
    return FSP_OK;
}

static const char *default_pipeline(const session *work)
{
    bool with_strangers = work->given.false_accept > 0 || work->given.strangers;
    return with_strangers ? "gallery" : fsp_default_pipeline(work->data);
}

/* For test data with missing values where the training data has none: the default then needs impute
 * too. */
static fsp_status fill_gaps_by_default(session *work)
{
    char text[256];
    snprintf(text, sizeof text, "impute | %s", default_pipeline(work));
    fsp_spec_free(work->specs[--work->spec_count]);
    return add_spec(work, text);
}

fsp_status session_load_test(session *work)
{
    fsp_detection alike = fsp_data_face(work->data, 0).width ? FSP_DETECT_ALWAYS : FSP_DETECT_NEVER;
    work->reuses_options = true;
    TRY(load_labelled(work, work->given.test, work->given.test_labels, alike, &work->test));
    bool unfilled = fsp_data_table(work->test).missing && !fsp_spec_takes_missing(work->specs[0]);
    return unfilled && !work->given.pipelines.count ? fill_gaps_by_default(work) : FSP_OK;
}

/* Without --size, faces are cut out as large as any pipeline asks. */
static void choose_crop_size(session *work)
{
    arguments *given = &work->given;
    if (given->size.width)
        return;
    for (size_t i = 0, width, height; i < work->spec_count; i++) {
        fsp_faces_crop_size(work->specs[i], &width, &height);
        given->size.width = width > given->size.width ? width : given->size.width;
        given->size.height = height > given->size.height ? height : given->size.height;
    }
}

fsp_status session_load_training(session *work)
{
    const text_list *pipelines = &work->given.pipelines;
    work->takes_missing = true; /* the default pipeline fills them in */
    bool for_faces = !pipelines->count || work->given.false_accept > 0;
    for (size_t i = 0; i < pipelines->count; i++) {
        TRY(add_spec(work, pipelines->items[i]));
        work->takes_missing &= fsp_spec_takes_missing(work->specs[i]);
        for_faces |= fsp_spec_uses_embedder(work->specs[i]);
    }
    work->without_embedder = !for_faces && !work->given.strangers;
    fsp_detection detect = for_faces ? FSP_DETECT_AUTO : FSP_DETECT_DEFAULT;
    TRY(choose_detection(&work->given, &detect));
    if (detect == FSP_DETECT_AUTO || detect == FSP_DETECT_ALWAYS)
        choose_crop_size(work);
    TRY(session_load(work, work->given.operands.items[0], detect, &work->data));
    return pipelines->count ? FSP_OK : add_spec(work, default_pipeline(work));
}

fsp_status session_fit(session *work)
{
    TRY(session_load_training(work));
    double began = clock_seconds();
    const arguments *given = &work->given;
    fsp_face_options options = {.false_accept = given->false_accept, .search = given->search};
    if (given->false_accept > 0 || (!given->pipelines.count && fsp_data_table(work->data).width))
        TRY(fsp_faces_fit(work->context, work->specs[0], work->data, &options, &work->model));
    else
        TRY(fsp_fit(work->context, work->specs[0], work->data, &given->search, &work->model));
    work->fit_seconds = clock_seconds() - began;
    return FSP_OK;
}

fsp_status session_input_options(const session *work, fsp_load_options *options)
{
    *options = load_options(&work->given);
    return choose_detection(&work->given, &options->detect);
}

fsp_status session_load_inputs(session *work, const fsp_model *model, size_t first)
{
    const text_list *paths = &work->given.operands;
    fsp_load_options options;
    TRY(session_input_options(work, &options));
    TRY(fsp_data_load_probes(work->context, model, paths->items + first, paths->count - first,
                             &options, &work->data));
    session_note(work, fsp_data_summary(work->data));
    return destination_check_read(&work->given, work->data);
}

fsp_status session_load_model(session *work)
{
    const char *path = work->given.operands.items[0];
    double rate = work->given.false_accept;
    if (rate == 0)
        return fsp_model_load(work->context, path, &work->model);
    TRY(fsp_model_load(work->context, path, &work->stored));
    return fsp_faces_at_rate(work->context, work->stored, rate, &work->model);
}

fsp_status session_load_probes(session *work)
{
    TRY(session_load_model(work));
    return session_load_inputs(work, work->model, 1);
}

fsp_status session_update(session *work, fsp_model_change change)
{
    const char *const *operands = work->given.operands.items;
    TRY(fsp_model_update(work->context, operands[0], change, work));
    result_set(work->result, "model", result_name(operands[0]));
    result_set(work->result, "name", result_name(operands[1]));
    return FSP_OK;
}

static fsp_status query_model(session *work, const fsp_model *model, model_query *query)
{
    char *text;
    TRY(query(work->context, model, &text));
    work->result = result_from_text(text);
    return FSP_OK;
}

fsp_status session_query(session *work, model_query *query)
{
    return query_model(work, work->model, query);
}

fsp_status session_describe_change(session *work, const fsp_model *changed)
{
    return query_model(work, changed, work->given.json ? fsp_model_describe : fsp_faces_describe);
}

fsp_status session_print_json(const session *work)
{
    if (work->data)
        TRY(result_add_data(work->context, work->result, "data", work->data));
    if (work->test)
        TRY(result_add_data(work->context, work->result, "test_data", work->test));
    result_print_json(work->result);
    return FSP_OK;
}

fsp_status session_print(const session *work, void (*in_words)(const json_t *result))
{
    if (work->given.json)
        return session_print_json(work);
    in_words(work->result);
    return FSP_OK;
}

static bool is_page(const char *path)
{
    return has_ending(path, ".html") || has_ending(path, ".htm");
}

static fsp_status check_report(const arguments *given)
{
    if (!is_page(given->report))
        return fail(FSP_ERROR_USAGE, "the report %s must end in .html", given->report);
    if (given->output && is_page(given->output))
        return fail(FSP_ERROR_USAGE,
                    "the output %s is named like the report; choose another ending", given->output);
    return destination_check(given->report, true, &given->operands);
}

static fsp_status write_report(session *work, const command *chosen)
{
    const char *path = work->given.report, *title = text_at(work->result, "title");
    /* A page gets passed on, so its title leaves out the folders above the input. */
    char input[PATH_MAX], call[NAME_MAX + 64];
    snprintf(input, sizeof input, "%s", work->given.operands.items[0]);
    snprintf(call, sizeof call, "facespace %s %s", chosen->name, basename(input));
    if (work->clusters)
        return fsp_report_clusters(work->context, work->data, work->clusters, call, path);
    if (work->model && !json_object_get(work->result, "stability"))
        return fsp_report_model(work->context, work->model, work->data, call, path);
    char *json = allocated(json_dumps(work->result, JSON_COMPACT));
    fsp_status status =
        work->model
            ? fsp_report_selection(work->context, work->model, json, work->data, call, path)
            : fsp_report_results(work->context, json, work->data, *title ? title : call, path);
    free(json);
    return status;
}

fsp_status session_run(session *work, const command *chosen)
{
    TRY(destination_check_options(&work->given));
    if (!work->given.report)
        return chosen->run(work);
    TRY(check_report(&work->given));
    TRY(chosen->run(work));
    return work->model || work->data ? write_report(work, chosen) : FSP_OK;
}
