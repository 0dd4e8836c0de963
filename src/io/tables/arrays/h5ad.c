/* AnnData's .h5ad: the matrix X, with a table of its cells (obs) and one of its features (var).
 *
 *   AnnData   A table is           A column of categories is
 *   to 0.6    an array of records  codes, for the names in uns/COLUMN_categories
 *   0.7       a group of arrays    codes, for the names in the table's __categories/COLUMN
 *   from 0.8  a group of arrays    a group of `codes` and `categories`
 */
#include "base/text.h"
#include "data/values.h"
#include "io/tables/array_features.h"
#include "io/tables/arrays/compressed.h"
#include "io/tables/arrays/hdf5_file.h"
#include "io/tables/cell.h"
#include "io/tables/formats.h"
#include "io/tables/formats/foreign.h"
#include "io/tables/labels.h"
#include "io/tables/sheets/sheet_roles.h"

typedef struct frame {
    hid_t file, table;
    size_t rows;
    const char *index; /* the column of names */
    const char **columns;
    size_t count;
} frame;

bool h5ad_recognises(const table_request *request)
{
    return starts_with(request, "\x89HDF\r\n\x1A\n");
}

/* ---- X ---- */

typedef struct stored_matrix {
    hdf5_array values, indices, lines;
    bool sparse, by_rows;
} stored_matrix;

static compressed_matrix lists_of(const stored_matrix *matrix)
{
    return (compressed_matrix){{.count = matrix->values.count},
                               {.count = matrix->indices.count},
                               {.count = matrix->lines.count},
                               .lines_are_samples = matrix->by_rows};
}

static fsp_status open_sparse(fsp_run *run, hid_t group, stored_matrix *matrix, fsp_data *data)
{
    const char *format;
    uint64_t shape[2];
    FSP_TRY(hdf5_text_attribute(run, group, "encoding-type", &format));
    if (!format)
        FSP_TRY(hdf5_text_attribute(run, group, "h5sparse_format", &format));
    matrix->by_rows = format && strncmp(format, "csr", 3) == 0;
    if (!format || (!matrix->by_rows && strncmp(format, "csc", 3) != 0) ||
        (!hdf5_pair_attribute(group, "shape", shape) &&
         !hdf5_pair_attribute(group, "h5sparse_shape", shape)))
        return run_fail(run, FSP_ERROR_DATA, "X is no dense, CSR or CSC matrix; save it as one");
    data->rows = shape[0];
    data->features = shape[1];
    FSP_TRY(hdf5_array_in(run, group, "data", &matrix->values));
    FSP_TRY(hdf5_array_in(run, group, "indices", &matrix->indices));
    FSP_TRY(hdf5_array_in(run, group, "indptr", &matrix->lines));
    compressed_matrix lists = lists_of(matrix);
    return compressed_check(run, &lists, data);
}

/* Gives the data its sizes. */
static fsp_status refuse_other_file(fsp_run *run, hid_t file, const char *path)
{
    hid_t matrix;
    FSP_TRY(hdf5_find(run, file, "matrix", &matrix));
    if (matrix >= 0)
        return foreign_refuse(run, path, hdf5_is_group(matrix) ? FOREIGN_TENX_HDF5 : FOREIGN_LOOM);
    return run_fail(run, FSP_ERROR_DATA,
                    "this HDF5 file has no matrix X; save an AnnData object that has one with "
                    "write_h5ad");
}

static fsp_status open_matrix(fsp_run *run, const char *path, hid_t file, stored_matrix *matrix,
                              fsp_data *data)
{
    hid_t object;
    FSP_TRY(hdf5_find(run, file, "X", &object));
    if (object < 0)
        return refuse_other_file(run, file, path);
    matrix->sparse = hdf5_is_group(object);
    if (matrix->sparse)
        return open_sparse(run, object, matrix, data);
    FSP_TRY(hdf5_array_in(run, file, "X", &matrix->values));
    data->rows = matrix->values.dims[0];
    data->features = matrix->values.dims[1];
    return data_check_size(run, data->rows, data->features);
}

static fsp_status read_matrix(fsp_run *run, const stored_matrix *matrix, fsp_data *data)
{
    if (matrix->sparse) {
        compressed_matrix lists = lists_of(matrix);
        FSP_TRY(hdf5_read_numbers(run, &matrix->values, &lists.values));
        FSP_TRY(hdf5_read_numbers(run, &matrix->indices, &lists.indices));
        FSP_TRY(hdf5_read_numbers(run, &matrix->lines, &lists.lines));
        return compressed_take(run, &lists, data);
    }
    value_type type = hdf5_holds_floats(&matrix->values) ? VALUES_FLOATS : VALUES_REALS;
    void *values;
    FSP_TRY(data_add_values(run, data, type, &values));
    /* HDF5 may leave untouched what the file never wrote. */
    memset(values, 0, matrix->values.count * value_size(type));
    FSP_TRY(hdf5_read(run, &matrix->values,
                      type == VALUES_FLOATS ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE, values));
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < data->features; j++)
            FSP_TRY(check_finite(run, data, i, j, data_value_at(data, i * data->features + j)));
    return FSP_OK;
}

/* ---- obs and var ---- */

static fsp_status open_frame(fsp_run *run, hid_t file, const char *name, size_t rows, frame *table)
{
    *table = (frame){.file = file, .rows = rows};
    FSP_TRY(hdf5_find(run, file, name, &table->table));
    if (table->table < 0)
        return FSP_OK;
    FSP_TRY(hdf5_members(run, table->table, &table->columns, &table->count));
    for (size_t j = 0; j < table->count; j++)
        FSP_TRY(check_encoding(run, table->columns[j], "the name of column", j + 1));
    FSP_TRY(hdf5_text_attribute(run, table->table, "_index", &table->index));
    if (!hdf5_is_group(table->table) && table->count)
        table->index = table->columns[0];
    return FSP_OK;
}

/* Where an array is: the member or field `name` of `parent`. */
typedef struct location {
    hid_t parent;
    const char *name;
} location;

/* A column that may have gaps is a group of `values` and a `mask`. */
static fsp_status open_values(fsp_run *run, location place, hdf5_array *values, hid_t *group)
{
    FSP_TRY(hdf5_find(run, hdf5_is_group(place.parent) ? place.parent : H5I_INVALID_HID, place.name,
                      group));
    if (hdf5_is_group(*group))
        return hdf5_array_in(run, *group, "values", values);
    *group = H5I_INVALID_HID;
    return hdf5_array_in(run, place.parent, place.name, values);
}

static fsp_status check_count(fsp_run *run, const hdf5_array *array, size_t count)
{
    if (array->count != count)
        return run_fail(run, FSP_ERROR_DATA,
                        "it has %zu values, but needs %zu; save the file again", array->count,
                        count);
    return FSP_OK;
}

/* A gap is NULL. */
static fsp_status read_values(fsp_run *run, const hdf5_array *values, hid_t group,
                              const char ***texts)
{
    FSP_TRY(hdf5_read_texts(run, values, texts));
    if (group < 0)
        return FSP_OK;
    hdf5_array mask;
    uint8_t *gaps;
    FSP_TRY(hdf5_array_in(run, group, "mask", &mask));
    FSP_TRY(check_count(run, &mask, values->count));
    TRY_SCRATCH_ZEROS(run, gaps, mask.count);
    FSP_TRY(hdf5_read(run, &mask, H5T_NATIVE_UINT8, gaps));
    for (size_t i = 0; i < mask.count; i++)
        (*texts)[i] = gaps[i] ? NULL : (*texts)[i];
    return FSP_OK;
}

/* The categories' parent is negative if the column has none. */
static fsp_status find_categories(fsp_run *run, const frame *table, const char *column,
                                  location *codes, location *categories)
{
    hid_t member = H5I_INVALID_HID, found;
    *codes = (location){table->table, column};
    *categories = (location){.name = column};
    if (hdf5_is_group(table->table))
        FSP_TRY(hdf5_find(run, table->table, column, &member));
    if (hdf5_is_group(member)) {
        *categories = (location){member, "categories"};
    } else if (hdf5_is_group(table->table)) {
        FSP_TRY(hdf5_find(run, table->table, "__categories", &categories->parent));
    } else {
        FSP_TRY(hdf5_find(run, table->file, "uns", &categories->parent));
        TRY_TEXT(run, categories->name, "%s_categories", column);
    }
    FSP_TRY(hdf5_find(run, categories->parent, categories->name, &found));
    if (found < 0)
        categories->parent = H5I_INVALID_HID;
    else if (hdf5_is_group(member))
        *codes = (location){member, "codes"};
    return FSP_OK;
}

/* A negative code is a gap. */
static fsp_status decode(fsp_run *run, const hdf5_array *codes, location categories,
                         const char ***texts)
{
    hdf5_array listed;
    hid_t group;
    const char **names;
    numbers list;
    FSP_TRY(open_values(run, categories, &listed, &group));
    FSP_TRY(data_check_size(run, listed.count, 1));
    FSP_TRY(read_values(run, &listed, group, &names));
    FSP_TRY(hdf5_read_numbers(run, codes, &list));
    TRY_SCRATCH(run, *texts, list.count);
    for (size_t i = 0; i < list.count; i++) {
        double code;
        numbers_widen(list, i, 1, &code);
        if (!(code < (double)listed.count))
            return run_fail(run, FSP_ERROR_DATA,
                            "row %zu has none of its %zu categories; save the file again", i + 1,
                            listed.count);
        (*texts)[i] = code < 0 ? NULL : names[(size_t)code];
    }
    return FSP_OK;
}

static fsp_status read_texts(fsp_run *run, const frame *table, const char *column,
                             const char ***texts)
{
    location place, categories;
    hdf5_array values;
    hid_t group;
    FSP_TRY(find_categories(run, table, column, &place, &categories));
    FSP_TRY(open_values(run, place, &values, &group));
    FSP_TRY(check_count(run, &values, table->rows));
    FSP_TRY(categories.parent < 0 ? read_values(run, &values, group, texts)
                                  : decode(run, &values, categories, texts));
    for (size_t i = 0; i < table->rows; i++) {
        if ((*texts)[i] && *(*texts)[i])
            FSP_TRY(check_encoding(run, (*texts)[i], "row", i + 1));
        else
            (*texts)[i] = NULL;
    }
    return FSP_OK;
}

static fsp_status read_column(fsp_run *run, const frame *table, const char *column,
                              const char ***texts)
{
    const char *where;
    TRY_TEXT(run, where, "column '%s'", cell_excerpt(cell_of(column)).characters);
    return run_locate(run, read_texts(run, table, column, texts), where);
}

static fsp_status read_names(fsp_run *run, const frame *table, arena *owner,
                             const char *const **names)
{
    if (!table->index)
        return FSP_OK;
    const char **texts;
    FSP_TRY(read_column(run, table, table->index, &texts));
    for (size_t i = 0; i < table->rows; i++)
        if (!texts[i])
            return run_fail(run, FSP_ERROR_DATA, "row %zu has no name; give it one", i + 1);
    return names_copy(run, owner, texts, table->rows, names);
}

/* ---- obs as a sample sheet ---- */

static fsp_status read_words(fsp_run *run, const void *cells, sheet_column *column)
{
    const char **texts = NULL;
    FSP_TRY(read_column(run, cells, column->heading, &texts));
    column->words = texts;
    return FSP_OK;
}

static fsp_status open_sheet(fsp_run *run, const frame *cells, sample_sheet *sheet)
{
    *sheet =
        (sample_sheet){"obs", cells->rows, .own = true, .read_words = read_words, .source = cells};
    TRY_SCRATCH(run, sheet->columns, cells->count);
    for (size_t j = 0; j < cells->count; j++) {
        const char *name = cells->columns[j];
        if (strcmp(name, "__categories") == 0 || (cells->index && strcmp(name, cells->index) == 0))
            continue;
        location codes, categories;
        FSP_TRY(find_categories(run, cells, name, &codes, &categories));
        sheet->columns[sheet->count++] = (sheet_column){name, .unlikely = categories.parent < 0};
    }
    return FSP_OK;
}

fsp_status h5ad_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    hid_t file;
    stored_matrix matrix;
    frame cells, features;
    FSP_TRY(hdf5_open(run, request->path, &file));
    FSP_TRY(open_matrix(run, request->path, file, &matrix, data));
    if (!data->rows || !data->features)
        return run_fail(run, FSP_ERROR_DATA, "X is empty");
    FSP_TRY(open_frame(run, file, "obs", data->rows, &cells));
    FSP_TRY(open_frame(run, file, "var", data->features, &features));
    sample_sheet obs;
    sample_fact facts[FACT_KINDS] = {0};
    FSP_TRY(open_sheet(run, &cells, &obs));
    FSP_TRY(sheet_check_options(run, request, &obs));
    FSP_TRY(sheet_find_facts(run, request, &obs, !request->labels, data, facts));
    FSP_TRY(run_locate(run, read_names(run, &cells, &data->memory, &data->row_names), "obs"));
    FSP_TRY(
        run_locate(run, read_names(run, &features, &data->memory, &data->feature_names), "var"));
    FSP_TRY(read_matrix(run, &matrix, data));
    data->summary = "cells from 'X'";
    FSP_TRY(features_choose(run, request, &obs, data));
    return facts_apply(run, request, facts, data);
}
