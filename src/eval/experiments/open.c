/* Finds an experiment among the built-in ones or in a file. */
#include "base/limits.h"
#include "base/text.h"
#include "eval/experiments/experiment.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const unsigned char *text;
} built_in[] = {
#include "experiments.inc"
};

static fsp_status parse(fsp_run *run, const char *text, size_t size, json_t **file)
{
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* as Windows editors write */
    json_error_t error;
    *file = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!*file)
        return run_fail(run, FSP_ERROR_USAGE, "line %d: %s; an experiment is JSON in UTF-8",
                        error.line, error.text);
    return document_own(run, *file);
}

static fsp_status parse_built_in(fsp_run *run, size_t index, json_t **file)
{
    const char *text = (const char *)built_in[index].text;
    return parse(run, text, strlen(text), file);
}

static fsp_status refuse_name(fsp_run *run)
{
    text_builder names = text_in(&run->scratch);
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        FSP_TRY(text_append(run, &names, "%s%s", i ? ", " : "", built_in[i].name));
    return run_fail(run, FSP_ERROR_USAGE, "no such experiment or file; the built-in ones are %s",
                    names.characters);
}

static fsp_status parse_file(fsp_run *run, const char *path, json_t **file)
{
    char *text;
    TRY_SCRATCH(run, text, LIMIT_EXPERIMENT_BYTES + 2);
    FILE *stream = fopen(path, "rbe");
    if (!stream && errno == ENOENT)
        return refuse_name(run);
    size_t size = stream ? fread(text, 1, LIMIT_EXPERIMENT_BYTES + 1, stream) : 0;
    int cause = !stream || ferror(stream) ? errno : 0;
    if (stream)
        fclose(stream);
    if (cause)
        return run_fail(run, FSP_ERROR_FILE, "cannot read it as an experiment: %s",
                        strerror(cause));
    if (size > LIMIT_EXPERIMENT_BYTES)
        return run_fail(run, FSP_ERROR_USAGE, "an experiment file may have at most %d bytes",
                        LIMIT_EXPERIMENT_BYTES);
    text[size] = '\0';
    return parse(run, text, size, file);
}

static fsp_status find(fsp_run *run, const char *name, json_t **file)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (strcmp(built_in[i].name, name) == 0)
            return parse_built_in(run, i, file);
    return parse_file(run, name, file);
}

static size_t side_of(const json_t *data, const char *key, size_t side)
{
    return (size_t)json_integer_value(item_at(data, key, side));
}

static fsp_status read_loading(fsp_run *run, fsp_experiment *experiment)
{
    const json_t *data = json_object_get(experiment->file, "data");
    const json_t *globs = json_object_get(data, "exclude");
    const char **exclude;
    TRY_ALLOC(run, &experiment->memory, exclude, json_array_size(globs));
    for (size_t i = 0; i < json_array_size(globs); i++)
        exclude[i] = json_string_value(json_array_get(globs, i));
    experiment->loading = (fsp_load_options){.width = side_of(data, "size", 0),
                                             .height = side_of(data, "size", 1),
                                             .shape_width = side_of(data, "shape", 0),
                                             .shape_height = side_of(data, "shape", 1),
                                             .exclude = exclude,
                                             .exclude_count = json_array_size(globs),
                                             .label = experiment_text(data, "label")};
    return FSP_OK;
}

fsp_status experiment_read(fsp_run *run, const char *name, fsp_experiment *experiment)
{
    json_t *file;
    FSP_TRY(find(run, name, &file));
    FSP_TRY(experiment_check(run, file));
    experiment->file = json_incref(file);
    TRY_COPY(run, &experiment->memory, experiment->name, name, strlen(name) + 1);
    return read_loading(run, experiment);
}

fsp_status experiments_describe(fsp_run *run, char **json)
{
    json_t *document = json_object(), *list, *file;
    FSP_TRY(document_own(run, document));
    FSP_TRY(document_add_list(run, document, "experiments", &list));
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        FSP_TRY(parse_built_in(run, i, &file));
        const char *data = experiment_text(json_object_get(file, "data"), "description");
        FSP_TRY(document_append(run, list,
                                json_pack("{ss ss ss?}", "name", built_in[i].name, "title",
                                          experiment_text(file, "title"), "data", data)));
    }
    return document_text(run, document, json);
}
