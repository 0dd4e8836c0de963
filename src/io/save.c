/* Writes a data set as CSV, .npy or .npz. */
#include "io/save.h"

#include "base/limits.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/npz_writer.h"
#include "data/values.h"
#include "io/tables/cell.h"

#include <csv.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static npy_header values_header(const fsp_data *data)
{
    return (npy_header){.kind = data->bytes ? 'u' : 'f',
                        .item_size = value_size(data_type(data)),
                        .dimensions = 2,
                        .shape = {data->rows, data->features}};
}

static fsp_status write_npy(fsp_run *run, const fsp_data *data, const output_file *output)
{
    npy_header header = values_header(data);
    npy_text text = npy_format(&header);
    size_t size = header.item_size;
    fwrite(text.bytes, 1, text.size, output->stream);
    if (!data_is_sparse(data)) {
        fwrite(data_address_of(data, 0), size, npy_count(&header), output->stream);
        return FSP_OK;
    }
    char *row;
    TRY_SCRATCH(run, row, data->features * size);
    for (size_t i = 0; i < data->rows; i++) {
        memset(row, 0, data->features * size);
        for (size_t k = data_row_start(data, i); k < data_row_start(data, i + 1); k++)
            memcpy(row + (size_t)data->columns[k] * size, data_address_of(data, k), size);
        fwrite(row, size, data->features, output->stream);
        FSP_TRY(output_check(run, output));
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)data->rows));
    }
    return FSP_OK;
}

static npy_header list_header(char kind, size_t item_size, size_t count)
{
    return (npy_header){.kind = kind, .item_size = item_size, .dimensions = 1, .shape = {count}};
}

/* The arrays of scipy.sparse.save_npz. */
static fsp_status add_compressed_rows(fsp_run *run, const fsp_data *data, npz_writer *writer)
{
    size_t first = data_row_start(data, 0), stored = data_stored(data);
    int64_t *shape, *starts;
    TRY_SCRATCH(run, shape, 2);
    TRY_SCRATCH(run, starts, data->rows + 1);
    shape[0] = (int64_t)data->rows;
    shape[1] = (int64_t)data->features;
    for (size_t i = 0; i <= data->rows; i++)
        starts[i] = data->row_starts[i] - data->row_starts[0];
    npy_header values = values_header(data);
    FSP_TRY(
        npz_add_array(run, writer, "format.npy", (npy_header){.kind = 'S', .item_size = 3}, "csr"));
    FSP_TRY(npz_add_array(run, writer, "shape.npy", list_header('i', sizeof *shape, 2), shape));
    FSP_TRY(npz_add_array(run, writer, "indptr.npy",
                          list_header('i', sizeof *starts, data->rows + 1), starts));
    FSP_TRY(npz_add_array(run, writer, "indices.npy",
                          list_header('i', sizeof *data->columns, stored), data->columns + first));
    return npz_add_array(run, writer, "data.npy",
                         list_header(values.kind, values.item_size, stored),
                         data_address_of(data, first));
}

/* Each row's class, as UTF-8 padded with zeros. */
static fsp_status add_labels(fsp_run *run, const fsp_data *data, npz_writer *writer)
{
    size_t longest = 1;
    for (size_t label = 0; label < data->classes; label++)
        longest = max_size(longest, strlen(data->class_names[label]));
    char *names;
    TRY_SCRATCH(run, names, data->rows * longest);
    for (size_t i = 0; i < data->rows; i++)
        strncpy(names + i * longest, data->class_names[data->labels[i]], longest);
    return npz_add_array(run, writer, "Y.npy", list_header('S', longest, data->rows), names);
}

static fsp_status write_npz(fsp_run *run, const fsp_data *data, output_file *output)
{
    npz_writer *writer;
    FSP_TRY(npz_create(run, output, &writer));
    FSP_TRY(data_is_sparse(data) ? add_compressed_rows(run, data, writer)
                                 : npz_add_array(run, writer, "X.npy", values_header(data),
                                                 data_address_of(data, 0)));
    if (data->labels)
        FSP_TRY(add_labels(run, data, writer));
    return npz_finish(run, writer);
}

static bool is_plain_number(const char *text)
{
    const char *end;
    real_parse(text, &end);
    return end != text && !*end && !text[strspn(text, "+-.0123456789eE")];
}

fsp_status csv_write_name(fsp_run *run, FILE *stream, const char *before, const char *name)
{
    fputs(before, stream);
    if (is_plain_number(name)) {
        fputs(name, stream);
        return FSP_OK;
    }
    if (needs_guard(cell_of(name)))
        TRY_TEXT(run, name, "'%s", name);
    csv_fwrite(stream, name, strlen(name));
    return FSP_OK;
}

/* Adds underscores to the title until no feature has it. */
static fsp_status write_title(fsp_run *run, FILE *stream, const char *before, const char *title,
                              const fsp_data *data)
{
    for (size_t j = 0; data->feature_names && j < data->features; j++)
        if (strcasecmp(data->feature_names[j], title) == 0) {
            TRY_TEXT(run, title, "%s_", title);
            return write_title(run, stream, before, title, data);
        }
    return csv_write_name(run, stream, before, title);
}

static fsp_status write_header(fsp_run *run, const fsp_data *data, FILE *stream)
{
    if (data->row_names)
        FSP_TRY(write_title(run, stream, "", "name", data));
    for (size_t j = 0; j < data->features; j++) {
        const char *before = j || data->row_names ? "," : "";
        if (data->feature_names)
            FSP_TRY(csv_write_name(run, stream, before, data->feature_names[j]));
        else
            fprintf(stream, "%s\"f%zu\"", before, j);
    }
    if (data->labels)
        FSP_TRY(write_title(run, stream, ",", "label", data));
    fputc('\n', stream);
    return FSP_OK;
}

/* Consecutive rows as text, each value after a comma. */
typedef struct formatted_rows {
    fsp_data rows;
    char *lines;
    size_t line_size;
    real_text small_numbers[UINT8_MAX + 1]; /* pixels and counts need no formatting */
} formatted_rows;

static fsp_status format_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const formatted_rows *job = shared;
    double *buffer;
    TRY_SCRATCH(run, buffer, job->rows.features);
    for (size_t i = begin; i < end; i++) {
        const double *row = data_row(&job->rows, i, buffer);
        char *next = job->lines + i * job->line_size;
        for (const double *value = row; value < row + job->rows.features; value++) {
            bool small = *value >= 0 && *value <= UINT8_MAX && *value == (uint8_t)*value;
            real_text text = small ? job->small_numbers[(uint8_t)*value] : real_format(*value);
            *next++ = ',';
            next = stpcpy(next, isnan(*value) ? "NA" : text.characters);
        }
    }
    return FSP_OK;
}

/* A formatted row, with each category's code replaced by the name of its level. */
static fsp_status write_levels(fsp_run *run, const fsp_data *rows, const char *line, FILE *stream)
{
    for (size_t j = 0; j < rows->features; j++) {
        const char *before = j || rows->row_names ? "," : "", *value = line + 1, *end;
        line = strchrnul(value, ',');
        double code = real_parse(value, &end);
        if (end == line && code >= 0 && code < (double)rows->categories[j].count)
            FSP_TRY(csv_write_name(run, stream, before, rows->categories[j].names[(size_t)code]));
        else if (rows->categories[j].count)
            fprintf(stream, "%sNA", before);
        else
            fprintf(stream, "%s%.*s", before, (int)(line - value), value);
    }
    return FSP_OK;
}

static fsp_status write_rows(fsp_run *run, const formatted_rows *job, FILE *stream)
{
    const fsp_data *rows = &job->rows;
    for (size_t i = 0; i < rows->rows; i++) {
        if (rows->row_names)
            FSP_TRY(csv_write_name(run, stream, "", rows->row_names[i]));
        const char *line = job->lines + i * job->line_size;
        if (rows->categories)
            FSP_TRY(write_levels(run, rows, line, stream));
        else
            fputs(line + !rows->row_names, stream);
        if (rows->labels)
            FSP_TRY(csv_write_name(run, stream, ",", rows->class_names[rows->labels[i]]));
        fputc('\n', stream);
    }
    return FSP_OK;
}

static fsp_status write_csv(fsp_run *run, const fsp_data *data, const output_file *output)
{
    enum { BATCH_VALUES = 1 << 17, OPERATIONS_PER_VALUE = 64 };
    FSP_TRY(write_header(run, data, output->stream));
    size_t batch = min_size(data->rows, max_size(run->threads, BATCH_VALUES / data->features));
    formatted_rows job = {.line_size = data->features * sizeof(real_text)};
    TRY_SCRATCH(run, job.lines, batch * job.line_size);
    for (size_t value = 0; value < COUNT_OF(job.small_numbers); value++)
        job.small_numbers[value] = real_format((double)value);

    for (size_t first = 0; first < data->rows; first += batch) {
        job.rows = data_slice(data, first, min_size(batch, data->rows - first));
        FSP_TRY(parallel_for(run, job.rows.rows, grain_for(data->features * OPERATIONS_PER_VALUE),
                             format_rows, &job));
        FSP_TRY(write_rows(run, &job, output->stream));
        FSP_TRY(output_check(run, output));
        FSP_TRY(run_progress(run, (double)(first + job.rows.rows) / (double)data->rows));
    }
    return FSP_OK;
}

static fsp_status refuse_categories(fsp_run *run, const fsp_data *data)
{
    for (size_t j = 0; data->categories && j < data->features; j++)
        if (data->categories[j].count)
            return run_fail(run, FSP_ERROR_USAGE,
                            "feature %zu is a category, and an array cannot hold the names of its "
                            "levels; end the name with .csv",
                            j + 1);
    return FSP_OK;
}

fsp_status data_save(fsp_run *run, const fsp_data *data, const char *path)
{
    output_access readers = data->personal ? OUTPUT_PRIVATE
                            : data->width  ? OUTPUT_OWNER_ONLY
                                           : OUTPUT_SHARED;
    if (path_ends_in(path, ".npz") || path_ends_in(path, ".npy"))
        FSP_TRY(refuse_categories(run, data));
    output_file *output;
    FSP_TRY(output_open(run, path, readers, &output));
    if (path_ends_in(path, ".npz"))
        FSP_TRY(write_npz(run, data, output));
    else if (data->rows * data->features > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA,
                        "with their zeros, %zu rows of %zu values are past the limit of %zu; end "
                        "the name with .npz to keep them sparse",
                        data->rows, data->features, (size_t)LIMIT_VALUES);
    else if (path_ends_in(path, ".npy"))
        FSP_TRY(write_npy(run, data, output));
    else if (path_ends_in(path, ".csv") || output->direct)
        FSP_TRY(write_csv(run, data, output));
    else
        return run_fail(
            run, FSP_ERROR_USAGE,
            "cannot tell which format to give '%s'; end its name with .csv, .npy or .npz", path);
    return output_commit(run, output);
}
