/* Writes a data set as CSV or .npy. */
#include "io/save.h"

#include "base/output.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/data.h"
#include "data/npy.h"

#include <csv.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static void write_npy(const fsp_data *data, FILE *stream)
{
    npy_header header = {.kind = data->reals ? 'f' : 'u',
                         .item_size = data->reals ? sizeof(double) : 1,
                         .dimensions = 2,
                         .shape = {data->rows, data->features}};
    npy_text text = npy_format(&header);
    fwrite(text.bytes, 1, text.size, stream);
    fwrite(data->reals ? (const void *)data->reals : data->bytes, header.item_size,
           npy_count(&header), stream);
}

static bool is_number(const char *text)
{
    const char *end;
    real_parse(text, &end);
    return end != text && !*end && !text[strspn(text, "+-.0123456789eE")];
}

/* A lone sign, as in the labels + and -, is plain text to a spreadsheet. */
static bool starts_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", text[0]) && text[1];
}

static fsp_status write_name(fsp_run *run, FILE *stream, const char *before, const char *name)
{
    fputs(before, stream);
    if (is_number(name)) {
        fputs(name, stream);
        return FSP_OK;
    }
    if (starts_formula(name))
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
    return write_name(run, stream, before, title);
}

static fsp_status write_header(fsp_run *run, const fsp_data *data, FILE *stream)
{
    if (data->row_names)
        FSP_TRY(write_title(run, stream, "", "name", data));
    for (size_t j = 0; j < data->features; j++) {
        const char *before = j || data->row_names ? "," : "";
        if (data->feature_names)
            FSP_TRY(write_name(run, stream, before, data->feature_names[j]));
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

static fsp_status write_rows(fsp_run *run, const formatted_rows *job, FILE *stream)
{
    const fsp_data *rows = &job->rows;
    for (size_t i = 0; i < rows->rows; i++) {
        if (rows->row_names)
            FSP_TRY(write_name(run, stream, "", rows->row_names[i]));
        fputs(job->lines + i * job->line_size + !rows->row_names, stream);
        if (rows->labels)
            FSP_TRY(write_name(run, stream, ",", rows->class_names[rows->labels[i]]));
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

fsp_status data_save(fsp_run *run, const fsp_data *data, const char *path)
{
    output_access readers = data->personal ? OUTPUT_PRIVATE
                            : data->width  ? OUTPUT_OWNER_ONLY
                                           : OUTPUT_SHARED;
    output_file *output;
    FSP_TRY(output_open(run, path, readers, &output));
    if (path_ends_in(path, ".npy"))
        write_npy(data, output->stream);
    else if (path_ends_in(path, ".csv") || output->direct)
        FSP_TRY(write_csv(run, data, output));
    else
        return run_fail(run, FSP_ERROR_USAGE,
                        "cannot tell which format to give '%s'; end its name with .csv or .npy",
                        path);
    return output_commit(run, output);
}
