#include "io/tables/sparse/tenx.h"

#include "base/text.h"
#include "io/tables/labels.h"
#include "io/tables/records.h"
#include "io/tables/source.h"
#include "io/tables/sparse/matrix_market.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Where the usual name of a matrix starts, at the end of a path; NULL if it does not. */
static const char *matrix_ending(const char *path)
{
    static const char *const endings[] = {"matrix.mtx", "matrix.mtx.gz"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *end = path + strlen(path) - min_size(strlen(path), strlen(endings[i]));
        if (strcmp(end, endings[i]) == 0)
            return end;
    }
    return NULL;
}

/* Leaves the name of one in `name`. */
static size_t count_matrices(const char *folder, char name[NAME_MAX + 1])
{
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    size_t count = 0;
    for (const struct dirent *next; (next = readdir(listing));)
        if (*next->d_name != '.' && matrix_ending(next->d_name)) {
            snprintf(name, NAME_MAX + 1, "%s", next->d_name);
            count++;
        }
    closedir(listing);
    return count;
}

bool tenx_is_folder(const char *path)
{
    char name[NAME_MAX + 1];
    return count_matrices(path, name) > 0;
}

/* Leaves `found` as it is if there is no such file. */
static fsp_status find_beside(fsp_run *run, const char *matrix, const char *name,
                              const char **found)
{
    int prefix = (int)(matrix_ending(matrix) - matrix);
    for (int packed = 0; packed < 2 && !*found; packed++) {
        const char *path;
        TRY_TEXT(run, path, "%.*s%s%s", prefix, matrix, name, packed ? ".gz" : "");
        if (access(path, F_OK) == 0)
            *found = path;
    }
    return FSP_OK;
}

fsp_status tenx_find(fsp_run *run, const char *path, const tenx_files **files)
{
    char name[NAME_MAX + 1];
    size_t in_folder = count_matrices(path, name);
    if (in_folder > 1)
        return run_fail(run, FSP_ERROR_DATA,
                        "the folder has %zu matrices; give the path of one, such as %s", in_folder,
                        name);
    tenx_files found = {.matrix = path};
    if (in_folder)
        TRY_TEXT(run, found.matrix, "%s/%s", path, name);
    *files = NULL;
    if (!matrix_ending(found.matrix))
        return FSP_OK;
    FSP_TRY(find_beside(run, found.matrix, "barcodes.tsv", &found.barcodes));
    FSP_TRY(find_beside(run, found.matrix, "features.tsv", &found.features));
    FSP_TRY(find_beside(run, found.matrix, "genes.tsv", &found.features));
    if (found.barcodes && found.features)
        TRY_COPY(run, &run->scratch, *files, &found, 1);
    else if (in_folder)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s has no %s beside it; add that, or give its own path", name,
                        found.barcodes ? "features.tsv or genes.tsv" : "barcodes.tsv");
    return FSP_OK;
}

/* A name a line: in the given column, or else in the first. */
static fsp_status read_names(fsp_run *run, table_request source, size_t column, size_t count,
                             arena *owner, const char *const **result)
{
    record_cursor cursor;
    splitter *split;
    FSP_TRY(source_open(run, &source));
    FSP_TRY(records_begin(run, source.content, source.size, &cursor));
    size_t lines = 0;
    record line;
    for (record_cursor ahead = cursor; records_next(&ahead, &line);)
        lines++;
    if (lines != count)
        return run_fail(
            run, FSP_ERROR_DATA,
            "it has %zu lines, but the matrix needs %zu; give each %s one, and no header", lines,
            count, column ? "feature" : "cell");
    const char **names;
    TRY_ALLOC(run, owner, names, count);
    FSP_TRY(splitter_create(run, '\t', &split));
    for (size_t i = 0; i < count && records_next(&cursor, &line); i++) {
        cell name = {"", 0}, next;
        FSP_TRY(splitter_start(run, split, line));
        for (size_t j = 0; j <= column; j++) {
            FSP_TRY(splitter_take(run, split, &next));
            name = next.length ? next : name;
        }
        if (split->misquoted)
            return run_fail(run, FSP_ERROR_DATA, "line %zu has a stray quote; remove it",
                            line.line);
        TRY_POINTER(names[i], text_format(run, owner, "%.*s", (int)name.length, name.text));
        FSP_TRY(check_encoding(run, names[i], "line", line.line));
    }
    *result = names;
    return FSP_OK;
}

fsp_status tenx_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    enum { BARCODE_COLUMN, SYMBOL_COLUMN };
    const tenx_files *files = request->tenx;
    market_matrix matrix;
    FSP_TRY(market_open(run, request, &matrix));
    FSP_TRY(market_check_options(run, request));
    bool in_columns = !samples_said(request, "rows");
    size_t cells = in_columns ? matrix.columns : matrix.rows;
    size_t features = in_columns ? matrix.rows : matrix.columns;
    table_request barcodes = {.options = request->options, .path = files->barcodes};
    table_request symbols = {.options = request->options, .path = files->features};
    fsp_status status =
        read_names(run, barcodes, BARCODE_COLUMN, cells, &data->memory, &data->row_names);
    FSP_TRY(run_locate(run, status, files->barcodes));
    status = read_names(run, symbols, SYMBOL_COLUMN, features, &data->memory, &data->feature_names);
    FSP_TRY(run_locate(run, status, files->features));
    data->summary = "cells from a 10x matrix, named by their barcodes";
    return market_take_values(run, &matrix, in_columns, data);
}
