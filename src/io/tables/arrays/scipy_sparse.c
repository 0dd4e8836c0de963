#include "io/tables/arrays/scipy_sparse.h"

#include "base/limits.h"
#include "io/tables/arrays/compressed.h"
#include "io/tables/arrays/mat_variable.h"
#include "io/tables/cell.h"

typedef struct scipy_matrix {
    matvar_t variable; /* first, so that the variable leads back to its matrix */
    size_t dims[2];
    matvar_t *values, *indices, *lines; /* as in compressed_matrix */
    bool coordinates, by_rows;
} scipy_matrix;

/* The set's count if there is none. */
static size_t find(const variable_set *set, const char *name)
{
    size_t i = 0;
    while (i < set->count && strcmp(set->variables[i]->name, name) != 0)
        i++;
    return i;
}

static bool has(const variable_set *set, const char *name)
{
    return find(set, name) < set->count;
}

static matvar_t *take_out(variable_set *set, const char *name)
{
    size_t i = find(set, name);
    if (i == set->count)
        return NULL;
    matvar_t *variable = set->variables[i];
    set->variables[i] = set->variables[--set->count];
    return variable;
}

static bool is_list(const matvar_t *variable)
{
    return variable && variable->class_type != MAT_C_CELL && variable->rank == 2 &&
           variable->dims[1] == 1;
}

static numbers numbers_of(const matvar_t *list)
{
    return (numbers){list->data_type, list->data, list->dims[0]};
}

static fsp_status incomplete(fsp_run *run, const variable_set *set)
{
    if (set->unread_count)
        return run_fail(run, FSP_ERROR_DATA, "cannot read '%s': %s", set->unread->name,
                        set->unread->cause);
    return run_fail(run, FSP_ERROR_DATA,
                    "its arrays make no sparse matrix of two dimensions; save one with "
                    "scipy.sparse.save_npz");
}

static compressed_matrix lists_of(const scipy_matrix *matrix, bool samples_in_columns)
{
    return (compressed_matrix){numbers_of(matrix->values), numbers_of(matrix->indices),
                               numbers_of(matrix->lines), matrix->coordinates,
                               matrix->by_rows != samples_in_columns};
}

static fsp_status take_values(fsp_run *run, const variable_set *set, bool samples_in_columns,
                              fsp_data *data)
{
    const scipy_matrix *matrix = (const scipy_matrix *)set->assembled;
    compressed_matrix lists = lists_of(matrix, samples_in_columns);
    FSP_TRY(compressed_check(run, &lists, data));
    FSP_TRY(set->read_contents(run, set->source, matrix->values));
    FSP_TRY(set->read_contents(run, set->source, matrix->indices));
    FSP_TRY(set->read_contents(run, set->source, matrix->lines));
    lists = lists_of(matrix, samples_in_columns);
    return compressed_take(run, &lists, data);
}

static fsp_status read_format(fsp_run *run, variable_set *set, scipy_matrix *matrix)
{
    matvar_t *format = take_out(set, "format");
    if (mat_label_count(format) != 1)
        return incomplete(run, set);
    const char *name;
    FSP_TRY(set->read_contents(run, set->source, format));
    FSP_TRY(mat_take_texts(run, format, &name));
    matrix->coordinates = strcmp(name, "coo") == 0;
    matrix->by_rows = matrix->coordinates || strcmp(name, "csr") == 0;
    if (!matrix->by_rows && strcmp(name, "csc") != 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "the sparse format '%s' is not read; save the matrix's tocsr()",
                        cell_excerpt(cell_of(name)).characters);
    return FSP_OK;
}

static fsp_status read_shape(fsp_run *run, variable_set *set, scipy_matrix *matrix)
{
    matvar_t *shape = take_out(set, "shape");
    if (!is_list(shape) || shape->dims[0] != 2)
        return incomplete(run, set);
    double sizes[2];
    FSP_TRY(set->read_contents(run, set->source, shape));
    numbers_widen(numbers_of(shape), 0, 2, sizes);
    for (size_t d = 0; d < 2; d++) {
        if (!(sizes[d] >= 1 && sizes[d] <= LIMIT_ROWS))
            return run_fail(run, FSP_ERROR_DATA,
                            "a sparse matrix of %.0f x %.0f is empty, or past the limit of %u rows "
                            "and %u columns",
                            sizes[0], sizes[1], LIMIT_ROWS, LIMIT_FEATURES);
        matrix->dims[d] = (size_t)sizes[d];
    }
    return FSP_OK;
}

fsp_status scipy_sparse_assemble(fsp_run *run, variable_set *set)
{
    if (!has(set, "format") || !has(set, "shape") ||
        !(has(set, "indptr") || has(set, "row") || has(set, "coords") || has(set, "offsets")))
        return FSP_OK;
    static char name[] = "data";
    scipy_matrix *matrix;
    TRY_SCRATCH_ZEROS(run, matrix, 1);
    FSP_TRY(read_format(run, set, matrix));
    FSP_TRY(read_shape(run, set, matrix));
    matrix->values = take_out(set, name);
    matrix->indices = take_out(set, matrix->coordinates ? "col" : "indices");
    matrix->lines = take_out(set, matrix->coordinates ? "row" : "indptr");
    take_out(set, "_is_array");
    if (!is_list(matrix->values) || !is_list(matrix->indices) || !is_list(matrix->lines))
        return incomplete(run, set);
    matrix->variable =
        (matvar_t){.name = name, .rank = 2, .dims = matrix->dims, .class_type = MAT_C_SPARSE};
    set->variables[set->count++] = &matrix->variable;
    set->assembled = &matrix->variable;
    set->take_assembled = take_values;
    return FSP_OK;
}
