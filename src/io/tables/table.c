/* Picks a table's reader, then does what is the same for every format: images, names, summary. */
#include "io/tables/table.h"

#include "base/text.h"
#include "data/resize.h"
#include "data/values.h"
#include "io/applicable.h"
#include "io/tables/array_features.h"
#include "io/tables/columns/frame.h"
#include "io/tables/formats.h"
#include "io/tables/formats/unwrap.h"
#include "io/tables/sheets/sheet_file.h"
#include "io/tables/sheets/sheet_roles.h"
#include "io/tables/source.h"
#include "io/tables/sparse/tenx.h"
#include "io/tables/spellings.h"
#include "io/tables/stream.h"
#include "io/tables/test_set.h"

#include <stdio.h>
#include <string.h>

typedef fsp_status table_reader(fsp_run *run, const table_request *request, fsp_data *data);

static table_reader *reader_of(const table_request *request)
{
    if (mat_recognises(request))
        return mat_read;
    if (numpy_recognises(request))
        return numpy_read;
    if (h5ad_recognises(request))
        return h5ad_read;
    if (request->tenx)
        return tenx_read;
    if (market_recognises(request))
        return market_read;
    return libsvm_recognises(request) ? libsvm_read : csv_read;
}

static input_kind kind_of(table_reader *read)
{
    return read == mat_read || read == numpy_read     ? INPUT_ARRAYS
           : read == h5ad_read                        ? INPUT_H5AD
           : read == tenx_read || read == market_read ? INPUT_MARKET
           : read == libsvm_read                      ? INPUT_LIBSVM
                                                      : INPUT_TEXT;
}

static fsp_status check_options(fsp_run *run, const table_request *request, input_kind kind,
                                bool sheet_in_workbook)
{
    const char *given = request->samples;
    fsp_load_options left = *request->options;
    if (sheet_in_workbook)
        left.worksheet = NULL;
    FSP_TRY(check_applicable(run, &left, kind));
    if (given && !samples_said(request, "rows") && !samples_said(request, "columns"))
        return run_fail(run, FSP_ERROR_USAGE, "--samples takes rows or columns, not '%s'", given);
    return FSP_OK;
}

/* Moves the values of `changed`, a reshaped copy, into the data. */
static void take_values(fsp_data *data, fsp_data *changed)
{
    data_borrow_values(changed, data);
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
    fsp_data dense;
    FSP_TRY(data_in_form(run, data, 0, &dense));
    fsp_data resized = data_reshaped(data, (data_form){width * height, width, height, 0, NULL});
    fsp_status status = resize_rows(run, &dense, &resized);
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
        snprintf(text, room, "row %u", (unsigned)(data->rows_before + i) + 1);
        names[i] = text;
    }
    data->row_names = names;
    return FSP_OK;
}

static fsp_status summarise(fsp_run *run, fsp_data *data)
{
    size_t rows = data->rows_before + data->rows;
    text_builder text = text_in(&data->memory);
    FSP_TRY(text_append(run, &text, "%zu row%s of %zu value%s", rows, rows == 1 ? "" : "s",
                        data->features, data->features == 1 ? "" : "s"));
    if (data->width)
        FSP_TRY(text_append(run, &text, " (%zux%zu images)", data->width, data->height));
    if (data->labels)
        FSP_TRY(text_append(run, &text, " in %zu class%s", data->classes,
                            data->classes == 1 ? "" : "es"));
    FSP_TRY(text_append(run, &text, "; %s", data->summary));
    data->summary = text.characters;
    return FSP_OK;
}

static fsp_status spell_as_model(fsp_run *run, const data_schema *schema, fsp_data *data)
{
    FSP_TRY(spellings_adopt(run, schema->feature_names, schema->input.features, &data->memory,
                            &data->feature_names, data->features));
    return spellings_adopt(run, schema->class_names, schema->classes, &data->memory,
                           &data->class_names, data->classes);
}

typedef struct loading {
    table_request request;
    const fsp_load_options *options;
    data_form shape;
    table_reader *read; /* NULL for a data frame */
    sample_sheet *sheet;
    bool shaped_by_model, is_mat, missing;
} loading;

static fsp_status fill_request(fsp_run *run, loading *job)
{
    table_request *request = &job->request;
    const fsp_load_options *options = job->options;
    const data_schema *schema = request->schema;
    size_t width = options->shape_width, height = options->shape_height;
    FSP_TRY(data_check_size(run, width, height));
    job->shaped_by_model = schema && !width;
    job->shape =
        job->shaped_by_model ? schema->input : (data_form){width * height, width, height, 0, NULL};
    job->missing = options->missing || (schema && schema->missing);
    request->options = options;
    request->label = options->label;
    request->group = options->group;
    request->features = job->shape.features;
    request->samples = options->samples;
    return FSP_OK;
}

/* The file of --labels, or else the table's own. --worksheet is the table's if that is a workbook.
 */
static fsp_status open_sheet(fsp_run *run, loading *job, bool *in_workbook)
{
    table_request *request = &job->request;
    fsp_load_options options = *job->options;
    if (request->declared.workbook)
        options.worksheet = NULL;
    table_request source = {.options = &options, .path = options.labels};
    if (options.labels)
        FSP_TRY(run_locate(run, sheet_open(run, &source, &job->sheet), options.labels));
    else if (request->declared.sheet)
        FSP_TRY(sheet_of_table(run, request, &job->sheet));
    *in_workbook = source.declared.workbook;
    request->sheet = job->sheet;
    return job->sheet ? sheet_gives_labels(run, request, job->sheet, &request->labels) : FSP_OK;
}

static fsp_status apply_sheet(fsp_run *run, const loading *job, fsp_data *data)
{
    const table_request *request = &job->request;
    sample_fact facts[FACT_KINDS] = {0};
    if (job->read == libsvm_read || kind_of(job->read) == INPUT_MARKET)
        FSP_TRY(sheet_check_options(run, request, job->sheet));
    FSP_TRY(sheet_find_facts(run, request, job->sheet, request->labels, data, facts));
    return facts_apply(run, request, facts, data);
}

static fsp_status open_table(fsp_run *run, loading *job)
{
    table_request *request = &job->request;
    FSP_TRY(fill_request(run, job));
    FSP_TRY(tenx_find(run, request->path, &request->tenx));
    if (request->tenx)
        request->path = request->tenx->matrix;
    FSP_TRY(source_open(run, request));
    FSP_TRY(unwrap_text(run, request));
    job->read = reader_of(request);
    job->is_mat = job->read == mat_read;
    bool sheet_in_workbook;
    FSP_TRY(open_sheet(run, job, &sheet_in_workbook));
    return check_options(run, request,
                         request->declared.workbook ? INPUT_WORKBOOK : kind_of(job->read),
                         sheet_in_workbook);
}

static fsp_status complete(fsp_run *run, const loading *job, fsp_data *data)
{
    const data_schema *schema = job->request.schema;
    /* Frames, text and AnnData have already applied --ignore and --keep to their columns. */
    if (job->read && job->read != csv_read && job->read != h5ad_read)
        FSP_TRY(features_choose(run, &job->request, NULL, data));
    if (job->sheet)
        FSP_TRY(apply_sheet(run, job, data));
    if (job->options->training && !data->labels)
        return run_fail(
            run, FSP_ERROR_DATA,
            "a test set needs a label in every row; put them in the column that the training "
            "data has them in, or give --test-labels FILE. 'facespace predict' needs none");
    if (schema)
        FSP_TRY(spell_as_model(run, schema, data));
    if (data->width)
        FSP_TRY(shape_stack(run, job->shape, job->shaped_by_model, job->is_mat, data));
    else if (job->shape.width)
        FSP_TRY(shape_images(
            run, job->shape,
            job->is_mat || (schema && job->shaped_by_model && schema->column_major), data));
    if (!schema && job->options->width)
        FSP_TRY(resize_images(run, job->options->width, job->options->height, data));
    if (schema && !data->row_names)
        FSP_TRY(name_rows_by_number(run, data));
    return summarise(run, data);
}

static fsp_status load(fsp_run *run, loading *job, fsp_data *data)
{
    const table_request *request = &job->request;
    FSP_TRY(open_table(run, job));
    if (job->read == csv_read)
        FSP_TRY(test_set_follow_training(run, &job->request));
    data->missing = job->missing;
    FSP_TRY(stream_explain(run, request, job->read(run, request, data)));
    if (request->parts && request->parts->read)
        return parts_check(run, request, job->missing);
    return complete(run, job, data);
}

fsp_status table_load(fsp_run *run, const char *path, const fsp_load_options *options,
                      const data_schema *schema, fsp_data *data)
{
    loading job = {{.path = path, .schema = schema}, .options = options};
    arena mark = run->scratch;
    fsp_status status = load(run, &job, data);
    arena_rewind(&run->scratch, mark);
    return status;
}

fsp_status table_from_frame(fsp_run *run, const fsp_frame *frame, const fsp_load_options *options,
                            const data_schema *schema, fsp_data *data)
{
    loading job = {{.schema = schema}, .options = options};
    FSP_TRY(check_applicable(run, options, INPUT_FRAME));
    FSP_TRY(fill_request(run, &job));
    FSP_TRY(test_set_follow_training(run, &job.request));
    data->missing = job.missing;
    FSP_TRY(frame_read(run, &job.request, frame, data));
    return complete(run, &job, data);
}

static fsp_status read_batch(fsp_run *run, const loading *job, size_t first, fsp_data *data)
{
    data->missing = job->missing;
    data->rows_before = first;
    FSP_TRY(parts_read(run, &job->request, data));
    FSP_TRY(complete(run, job, data));
    return data_check(run, data);
}

static fsp_status read_batches(fsp_run *run, const loading *job, const char *path, fsp_data *last)
{
    const table_parts *parts = job->request.parts;
    for (size_t first = 0; first < parts->last_start;) {
        arena mark = run->scratch;
        fsp_data *data;
        FSP_TRY(batch_create(run, &data));
        FSP_TRY(run_locate(run, read_batch(run, job, first, data), path));
        FSP_TRY(batch_deliver(run, parts->batches, data, false));
        first += data->rows;
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_progress(run, (double)first / (double)parts->last_start));
    }
    return run_locate(run, read_batch(run, job, parts->last_start, last), path);
}

fsp_status table_load_probes(fsp_run *run, const char *path, const fsp_load_options *options,
                             const data_schema *schema, batching *batches, fsp_data *data)
{
    table_parts parts = {.batches = batches};
    /* A file of labels is matched against all rows at once. */
    loading job = {
        {.path = path, .schema = schema, .parts = batches && !options->labels ? &parts : NULL},
        .options = options};
    arena mark = run->scratch;
    FSP_TRY(run_locate(run, load(run, &job, data), path));
    if (parts.read)
        FSP_TRY(read_batches(run, &job, path, data));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
