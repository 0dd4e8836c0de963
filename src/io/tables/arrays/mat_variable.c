#include "io/tables/arrays/mat_variable.h"

#include "base/parallel.h"
#include "base/text.h"
#include "data/values.h"
#include "io/tables/arrays/compressed.h"
#include "io/tables/formats.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 64 };

static bool is_dense(const matvar_t *variable)
{
    return variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
}

static bool is_filled_matrix(const matvar_t *variable)
{
    return variable && variable->rank == 2 && variable->dims && variable->dims[0] &&
           variable->dims[1] && !variable->isComplex;
}

bool mat_holds_numbers(const matvar_t *variable)
{
    return is_filled_matrix(variable) &&
           (is_dense(variable) || variable->class_type == MAT_C_SPARSE);
}

size_t mat_label_count(const matvar_t *variable)
{
    if (!is_filled_matrix(variable))
        return 0;
    size_t rows = variable->dims[0], columns = variable->dims[1];
    if (variable->class_type == MAT_C_CHAR)
        return rows;
    bool listed = mat_holds_numbers(variable) || variable->class_type == MAT_C_CELL;
    return listed && (rows == 1 || columns == 1) ? rows * columns : 0;
}

static fsp_status damaged(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA, "a variable's contents are damaged; save the file again");
}

/* ---- Numbers ---- */

static value_type narrowest_type(numbers source)
{
    double block[BLOCK];
    for (size_t first = 0; first < source.count && source.type != MAT_T_UINT8; first += BLOCK) {
        size_t length = min_size(BLOCK, source.count - first);
        numbers_widen(source, first, length, block);
        if (!fit_in_bytes(block, length))
            return source.type == MAT_T_SINGLE ? VALUES_FLOATS : VALUES_REALS;
    }
    return VALUES_BYTES;
}

/* A dense matrix on its way from MATLAB's order into rows. */
typedef struct transfer {
    const matvar_t *variable;
    numbers source;
    size_t row_step, column_step; /* in the target, for a step in the variable */
    value_type type;
    void *target;
    bool missing; /* NaN is allowed */
    size_t rows_before;
} transfer;

static fsp_status put(fsp_run *run, const transfer *job, size_t row, size_t column, double value)
{
    if (!isfinite(value) && !(isnan(value) && job->missing))
        return run_fail(run, FSP_ERROR_DATA, "row %zu, column %zu of '%s' is %s",
                        job->rows_before + row + 1, column + 1, job->variable->name,
                        why_not_finite(value));
    set_value(job->target, job->type, row * job->row_step + column * job->column_step, value);
    return FSP_OK;
}

static fsp_status transfer_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const transfer job = *(const transfer *)shared;
    size_t rows = job.variable->dims[0], columns = job.variable->dims[1];
    double block[BLOCK] = {0};
    for (size_t column = 0; column < columns; column++) {
        numbers_widen(job.source, column * rows + begin, end - begin, block);
        for (size_t row = begin; row < end; row++)
            FSP_TRY(put(run, &job, row, column, block[row - begin]));
    }
    return FSP_OK;
}

static fsp_status take_sparse(fsp_run *run, const matvar_t *variable, bool samples_in_columns,
                              fsp_data *data)
{
    const mat_sparse_t *sparse = variable->data;
    size_t stored = min_size(sparse->ndata, sparse->nir); /* either may have spare room */
    compressed_matrix matrix = {.values = {variable->data_type, sparse->data, stored},
                                .indices = {MAT_T_UINT32, sparse->ir, stored},
                                .lines = {MAT_T_UINT32, sparse->jc, sparse->njc},
                                .lines_are_samples = samples_in_columns};
    return compressed_take(run, &matrix, data);
}

fsp_status mat_take_values(fsp_run *run, const matvar_t *variable, bool samples_in_columns,
                           fsp_data *data)
{
    if (!variable->data)
        return damaged(run);
    if (!is_dense(variable))
        return take_sparse(run, variable, samples_in_columns, data);
    numbers source = {variable->data_type, variable->data, data->rows * data->features};
    if (variable->nbytes < source.count * Mat_SizeOf(source.type))
        return damaged(run);
    transfer job = {
        .variable = variable,
        .missing = data->missing,
        .rows_before = data->rows_before,
        .source = source,
        .type = narrowest_type(source),
        .row_step = samples_in_columns ? 1 : data->features,
        .column_step = samples_in_columns ? data->features : 1,
    };
    FSP_TRY(data_add_values(run, data, job.type, &job.target));
    return parallel_for(run, variable->dims[0], BLOCK, transfer_rows, &job);
}

/* ---- Labels ---- */

static fsp_status texts_of_numbers(fsp_run *run, const matvar_t *variable, const char **texts)
{
    fsp_data list = {.rows = mat_label_count(variable), .features = 1, .missing = true};
    fsp_status status = mat_take_values(run, variable, variable->dims[0] == 1, &list);
    arena_move(&run->scratch, &list.memory);
    FSP_TRY(status);
    real_text *written;
    TRY_SCRATCH(run, written, list.rows);
    for (size_t i = 0; i < list.rows; i++) {
        double widened;
        written[i] =
            is_dense(variable)
                ? numbers_text((numbers){variable->data_type, variable->data, list.rows}, i)
                : real_format(*data_row(&list, i, &widened));
        texts[i] = isnan(*data_row(&list, i, &widened)) ? NULL : written[i].characters;
    }
    return FSP_OK;
}

/* A matrix of characters as bytes of UTF-8, column by column. */
static fsp_status characters_of(fsp_run *run, const matvar_t *variable, char **characters,
                                char **end)
{
    size_t size = variable->nbytes;
    if (!variable->data)
        return damaged(run);
    TRY_SCRATCH_ZEROS(run, *characters, 2 * size + 1);
    if (variable->data_size == 1) {
        memcpy(*characters, variable->data, size);
        *end = *characters + size;
        return FSP_OK;
    }
    iconv_t converter = iconv_open("UTF-8", variable->data_size == 4 ? "UTF-32" : "UTF-16");
    if ((intptr_t)converter == -1)
        return run_fail(run, FSP_ERROR_MEMORY, "the system cannot convert Unicode text");
    char *source = variable->data, *target = *characters;
    size_t room = 2 * size;
    iconv(converter, &source, &size, &target, &room);
    iconv_close(converter);
    *end = target;
    return size == 0 ? FSP_OK : damaged(run);
}

/* A string per row, without the spaces or zeros that pad it. */
static fsp_status texts_of_characters(fsp_run *run, const matvar_t *variable, const char **texts)
{
    size_t rows = variable->dims[0], room = 4 * variable->dims[1] + 1;
    char *next, *end, *strings;
    FSP_TRY(characters_of(run, variable, &next, &end));
    if (variable->dims[1] > variable->nbytes / rows)
        return damaged(run);
    TRY_SCRATCH_ZEROS(run, strings, rows * room);
    size_t *lengths;
    TRY_SCRATCH_ZEROS(run, lengths, rows);
    for (size_t i = 0; next < end; i = (i + 1) % rows) {
        size_t length = 1;
        while ((next[length] & 0xC0) == 0x80)
            length++;
        size_t kept = min_size(length, room - 1 - lengths[i]);
        memcpy(strings + i * room + lengths[i], next, kept);
        lengths[i] += kept;
        next += length;
    }
    for (size_t i = 0; i < rows; i++) {
        char *string = strings + i * room;
        for (size_t length = strlen(string); length && string[length - 1] == ' '; length--)
            string[length - 1] = '\0';
        texts[i] = *string ? string : NULL;
    }
    return FSP_OK;
}

fsp_status mat_take_texts(fsp_run *run, const matvar_t *variable, const char **texts)
{
    if (variable->class_type == MAT_C_CHAR)
        return texts_of_characters(run, variable, texts);
    if (variable->class_type != MAT_C_CELL)
        return texts_of_numbers(run, variable, texts);
    for (size_t i = 0; i < mat_label_count(variable); i++) {
        const matvar_t *cell = Mat_VarGetCell((matvar_t *)variable, (int)i);
        texts[i] = NULL;
        if (!cell || !cell->dims || (cell->rank == 2 && !(cell->dims[0] && cell->dims[1])))
            continue;
        if (mat_label_count(cell) != 1)
            return run_fail(run, FSP_ERROR_DATA, "cell %zu of '%s' must hold one string or number",
                            i + 1, variable->name);
        FSP_TRY(mat_take_texts(run, cell, texts + i));
    }
    return FSP_OK;
}
