/* Picks a table's reader, then does what is the same for every format: images, names, summary. */
#include "io/tables/table.h"

#include "base/text.h"
#include "data/resize.h"
#include "io/tables/formats.h"
#include "io/tables/label_file.h"
#include "io/tables/numpy.h"
#include "io/tables/source.h"
#include "io/tables/spellings.h"

#include <stdio.h>
#include <string.h>

bool fit_in_bytes(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= UINT8_MAX) || values[i] != (uint8_t)values[i])
            return false;
    return true;
}

bool starts_with(const table_request *request, const char *signature)
{
    size_t length = strlen(signature);
    return request->size >= length && memcmp(request->content, signature, length) == 0;
}

static fsp_status read_other_than_mat(fsp_run *run, const table_request *request, fsp_data *data)
{
    if (numpy_recognises(request))
        return numpy_read(run, request, data);
    return libsvm_recognises(request) ? libsvm_read(run, request, data)
                                      : csv_read(run, request, data);
}

/* Moves the values of `changed`, a reshaped copy, into the data. */
static void take_values(fsp_data *data, fsp_data *changed)
{
    data->reals = changed->reals;
    data->bytes = changed->bytes;
    data->features = changed->features;
    data->width = changed->width;
    data->height = changed->height;
    data->feature_names = NULL;
    arena_move(&data->memory, &changed->memory);
}

static fsp_status transpose_images(fsp_run *run, fsp_data *data)
{
    int32_t *sources;
    TRY_SCRATCH(run, sources, data->features);
    for (size_t y = 0; y < data->height; y++)
        for (size_t x = 0; x < data->width; x++)
            sources[y * data->width + x] = (int32_t)(x * data->height + y);
    fsp_data upright = data_reshaped(data, data_form_of(data));
    fsp_status status = data_gather_columns(run, data, sources, &upright);
    take_values(data, &upright);
    data->column_major = true;
    return status;
}

static fsp_status resize_images(fsp_run *run, size_t width, size_t height, fsp_data *data)
{
    if (!data->width)
        return run_fail(run, FSP_ERROR_USAGE,
                        "--size needs the size of the images in this table; add --shape WxH");
    FSP_TRY(data_check_size(run, width, height));
    FSP_TRY(data_check_size(run, data->rows, width * height));
    fsp_data resized = data_reshaped(data, (data_form){width * height, width, height, 0});
    fsp_status status = resize_rows(run, data, &resized);
    take_values(data, &resized);
    return status;
}

static fsp_status shape_images(fsp_run *run, data_form shape, bool column_major, fsp_data *data)
{
    if (data->features != shape.features)
        return run_fail(run, FSP_ERROR_DATA,
                        "a row has %zu values, but a %zux%zu image has %zu; give the size of the "
                        "table's images with --shape WxH",
                        data->features, shape.width, shape.height, shape.features);
    data->width = shape.width;
    data->height = shape.height;
    return column_major ? transpose_images(run, data) : FSP_OK;
}

/* A stack has a shape of its own, which only a model of plain rows has no use for. */
static fsp_status shape_stack(fsp_run *run, data_form shape, bool shaped_by_model,
                              bool column_major, fsp_data *data)
{
    if (shaped_by_model && !shape.width) {
        data->width = data->height = 0;
        return FSP_OK;
    }
    if (!shaped_by_model && shape.width &&
        (shape.width != data->width || shape.height != data->height))
        return run_fail(run, FSP_ERROR_DATA, "the file's images are %zux%zu; leave out --shape",
                        data->width, data->height);
    return column_major ? transpose_images(run, data) : FSP_OK;
}

static fsp_status name_rows_by_number(fsp_run *run, fsp_data *data)
{
    const size_t room = sizeof "row 4294967295";
    const char **names;
    char *text;
    TRY_ALLOC(run, &data->memory, names, data->rows);
    TRY_ALLOC(run, &data->memory, text, data->rows * room);
    for (size_t i = 0; i < data->rows; i++, text += room) {
        snprintf(text, room, "row %u", (unsigned)i + 1);
        names[i] = text;
    }
    data->row_names = names;
    return FSP_OK;
}

static fsp_status summarise(fsp_run *run, fsp_data *data)
{
    text_builder text = text_in(&data->memory);
    FSP_TRY(text_append(run, &text, "%zu row%s of %zu value%s", data->rows,
                        data->rows == 1 ? "" : "s", data->features,
                        data->features == 1 ? "" : "s"));
    if (data->width)
        FSP_TRY(text_append(run, &text, " (%zux%zu images)", data->width, data->height));
    if (data->labels)
        FSP_TRY(text_append(run, &text, " in %zu class%s", data->classes,
                            data->classes == 1 ? "" : "es"));
    FSP_TRY(text_append(run, &text, "; %s", data->summary));
    data->summary = text.characters;
    return FSP_OK;
}

static fsp_status read_labels(fsp_run *run, const char *path, table_request *request)
{
    table_request source = {.path = path, .label = request->label};
    FSP_TRY(source_open(run, &source));
    source.path = path; /* for messages */
    return numpy_recognises(&source) ? numpy_read_labels(run, &source, &request->labels)
                                     : label_file_read(run, &source, &request->labels);
}

static fsp_status spell_as_model(fsp_run *run, const fsp_model *model, fsp_data *data)
{
    FSP_TRY(spellings_adopt(run, model->feature_names, model->input.features, &data->memory,
                            &data->feature_names, data->features));
    return spellings_adopt(run, model->class_names, model->classes, &data->memory,
                           &data->class_names, data->classes);
}

static fsp_status load(fsp_run *run, table_request *request, const fsp_load_options *options,
                       fsp_data *data)
{
    const fsp_model *model = request->model;
    size_t width = options->shape_width, height = options->shape_height;
    FSP_TRY(data_check_size(run, width, height));
    data_form shape = {width * height, width, height, 0};
    bool shaped_by_model = model && !width;
    if (shaped_by_model)
        shape = model->input;
    request->features = shape.features;
    request->samples = options->samples;
    data->missing = options->missing ||
                    (model && model->fitted.length && model->fitted.links[0].step->takes_missing);
    if (options->labels)
        FSP_TRY(run_locate(run, read_labels(run, options->labels, request), options->labels));

    FSP_TRY(source_open(run, request));
    bool is_mat = mat_recognises(request);
    if (request->samples && (is_mat || numpy_recognises(request) || libsvm_recognises(request)))
        return run_fail(run, FSP_ERROR_USAGE, "--samples is for CSV and TSV files; leave it out");
    FSP_TRY(is_mat ? mat_read(run, request, data) : read_other_than_mat(run, request, data));
    if (request->labels)
        FSP_TRY(label_file_apply(run, request->labels, data));
    if (model)
        FSP_TRY(spell_as_model(run, model, data));

    if (data->width)
        FSP_TRY(shape_stack(run, shape, shaped_by_model, is_mat, data));
    else if (shape.width)
        FSP_TRY(shape_images(run, shape, is_mat || (shaped_by_model && model->column_major), data));
    if (!model && options->width)
        FSP_TRY(resize_images(run, options->width, options->height, data));
    if (model && !data->row_names)
        FSP_TRY(name_rows_by_number(run, data));
    return summarise(run, data);
}

fsp_status table_load(fsp_run *run, const char *path, const fsp_load_options *options,
                      const fsp_model *model, fsp_data *data)
{
    table_request request = {
        .path = path, .label = options->label, .group = options->group, .model = model};
    arena mark = run->scratch;
    fsp_status status = load(run, &request, options, data);
    arena_rewind(&run->scratch, mark);
    return status;
}
