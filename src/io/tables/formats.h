/* What table.c asks of each format's reader, and what the readers share. */
#pragma once

#include "data/schema.h"
#include "data/values.h"
#include "io/tables/parts.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

typedef struct sample_sheet sample_sheet;
typedef struct tenx_files tenx_files;

/* What a format that holds delimited text says about it, so that it is not guessed. */
typedef struct declared_layout {
    char separator; /* 0 if not declared */
    bool header, samples_in_columns, workbook;
    const char *const *categories, *const *texts; /* names of columns; each list ends with NULL */
    const char *label;        /* the column that holds the labels unless the user names another */
    const char *label_reason; /* why, unless its name or the file says so */
    const char *weight;       /* likewise, the column of the rows' weights */
    const char *worksheet;    /* the one that was read, if the user did not name it */
    const char *sheet; /* its own sample sheet, as CSV with a header and the samples' names first */
    size_t lines_before; /* in the file; messages count them too */
} declared_layout;

struct table_request {
    const fsp_load_options *options;
    declared_layout declared;
    const char *path;
    const char *content; /* the whole file */
    size_t size;
    const char *label;         /* the user's choice, or NULL */
    const char *group;         /* likewise; never a feature */
    const data_schema *schema; /* NULL for training data */
    size_t features;           /* how many a row should have, or 0 if that is not known */
    const sample_sheet *sheet; /* NULL, or it may have the columns that options name */
    bool labels; /* the sheet gives them, so the table needs none, and its own are no feature */
    const char *samples;    /* the user's "rows" or "columns", or NULL */
    const tenx_files *tenx; /* NULL unless the content is a 10x matrix */
    bool mapped;            /* the content is the file's own pages */
    table_parts *parts;     /* NULL unless the table may be read in parts */
};

/* A reader gives the data its sizes, values, labels and the names that the file has. Its summary
 * says where they came from. */
bool mat_recognises(const table_request *request);
FSP_MUST_USE fsp_status mat_read(fsp_run *run, const table_request *request, fsp_data *data);
bool numpy_recognises(const table_request *request);
FSP_MUST_USE fsp_status numpy_read(fsp_run *run, const table_request *request, fsp_data *data);
/* A lone vector as words, in scratch. */
FSP_MUST_USE fsp_status numpy_read_labels(fsp_run *run, const table_request *source,
                                          const char ***labels, size_t *count);
bool libsvm_recognises(const table_request *request);
FSP_MUST_USE fsp_status libsvm_read(fsp_run *run, const table_request *request, fsp_data *data);
bool market_recognises(const table_request *request);
FSP_MUST_USE fsp_status market_read(fsp_run *run, const table_request *request, fsp_data *data);
bool h5ad_recognises(const table_request *request);
FSP_MUST_USE fsp_status h5ad_read(fsp_run *run, const table_request *request, fsp_data *data);
FSP_MUST_USE fsp_status csv_read(fsp_run *run, const table_request *request, fsp_data *data);

/* Whether groups are read. Training data has them, and so does its test set, whose groups may
 * overlap with it. */
static inline bool takes_groups(const table_request *request)
{
    return !request->schema || request->options->training;
}

/* Gives back the memory of the pages that have been read. The content stays valid. */
static inline void source_release(const table_request *request)
{
    if (request->mapped)
        madvise((void *)request->content, request->size, MADV_DONTNEED);
}

static inline bool starts_with(const table_request *request, const char *signature)
{
    size_t length = strlen(signature);
    return request->size >= length && memcmp(request->content, signature, length) == 0;
}

static inline bool samples_said(const table_request *request, const char *side)
{
    return request->samples && strcasecmp(request->samples, side) == 0;
}

static inline bool is_utf16(const table_request *request)
{
    return starts_with(request, "\xFF\xFE") || starts_with(request, "\xFE\xFF");
}

static inline fsp_status cannot_read(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_FILE, "%s", strerror(errno));
}

static inline const char *why_not_finite(double value)
{
    return isnan(value) ? "missing (NaN); " MISSING_REMEDY
                        : "infinite; correct it or remove the sample";
}

static inline fsp_status check_finite(fsp_run *run, const fsp_data *data, size_t row, size_t column,
                                      double value)
{
    if (isfinite(value) || (isnan(value) && data->missing))
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA, "feature %zu of sample %zu is %s", column + 1, row + 1,
                    why_not_finite(value));
}

static inline void set_value(void *values, value_type type, size_t place, double value)
{
    if (type == VALUES_REALS)
        ((double *)values)[place] = value;
    else if (type == VALUES_FLOATS)
        ((float *)values)[place] = (float)value;
    else
        ((uint8_t *)values)[place] = (uint8_t)value;
}

static inline bool fits_in_byte(double value)
{
    return value >= 0 && value <= UINT8_MAX && value == (uint8_t)value;
}

/* Whether every value is a whole number from 0 to 255. */
static inline bool fit_in_bytes(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fits_in_byte(values[i]))
            return false;
    return true;
}
