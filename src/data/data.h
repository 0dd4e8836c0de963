/* A data set in memory. Rows are samples. */
#pragma once

#include "base/run.h"

#define MISSING_REMEDY                                                                             \
    "fill it in, or train with a pipeline that starts with impute, such as 'impute | standardize " \
    "| lda | knn'"

/* What a stage must know about its input's columns. */
typedef struct data_form {
    size_t features;
    size_t width, height; /* 0 unless a row is an image */
    size_t levels;        /* 0 for real values; else the values are codes below this, as bytes */
    const fsp_levels *categories; /* as in fsp_table; NULL unless some feature is one */
} data_form;

enum { MOST_EMBEDDING_SIZE = 8192 };

/* A network's vector for each row. It is made from the row's source, which may hold more than the
 * values do, and follows the row through every split and stage. */
typedef struct row_embeddings {
    const float *values;
    size_t size;         /* 0 if there are none */
    const char *network; /* names it exactly: vectors of different networks cannot be compared */
    bool of_crops;       /* the sources were cut tighter than the network is used to */
} row_embeddings;

/* Something that a reader set aside or guessed. */
typedef struct data_note {
    const char *column; /* its name, or its number if it has none; NULL if about the whole table */
    /* What it became: "label", "group", "id", "weight", "ignored" or "category". Of the whole
     * table: "header", "title", "samples", "worksheet" or "rows". */
    const char *role;
    const char *reason; /* NULL if an option said so */
} data_note;

/* Borrowed room for dense values of one of these types. */
typedef struct value_room {
    double *reals;
    float *floats;
    bool winner_only; /* a classifier's scores need only show which class it names */
    bool margins;     /* a classifier that has margins gives them in place of its scores */
} value_room;

struct fsp_data {
    size_t rows, features;
    size_t width, height, levels; /* as in data_form */

    /* One of the three. Bytes hold codes, pixels and other small whole numbers. Values are finite,
     * but see `missing`. values.h reads and makes every form. */
    const double *reals;
    const float *floats;
    const uint8_t *bytes;
    /* Sparse data alone, as compressed rows: the values above are those that each row stores. */
    const int64_t *row_starts; /* rows + 1 places in them */
    const int32_t *columns;    /* of each, rising within a row */
    /* Optional: each column's value where it is not stored, instead of 0. So a column can be
     * centred or put into bins, and stay sparse. */
    const double *fill;
    const fsp_levels
        *categories; /* as in data_form. A missing one is NaN, even without `missing` */

    const int32_t *labels; /* NULL if unlabelled */
    size_t classes;        /* in a fold, some may have no rows */
    const double *weights; /* NULL if all are 1 */
    const int32_t *groups; /* NULL if each row is its own; else ids from 0, not always dense */
    row_embeddings embeddings;

    const char *const *class_names;                      /* present with labels */
    const char *const *feature_names, *const *row_names; /* optional */
    const char *const *group_names;                      /* optional. Views and copies drop them */
    const char *summary;
    const data_note *notes;
    size_t note_count;
    warning_list warnings; /* of the call that made it */
    size_t rows_before;    /* in the file, if this is one batch of it; messages count them too */
    /* Optional: what the loader of a public handle noted for its own use. Views and copies drop it.
     */
    const void *attachment;
    bool column_major;     /* the file held each image by columns, and the loader transposed it */
    bool personal;         /* it can identify people, so only its owner may read a saved copy */
    bool one_unit;         /* the columns can be compared as they are: a stage made them so */
    bool balances_classes; /* each fit first rescales the weights to give the classes equal sums */
    bool missing; /* numbers may be NaN; only a stage that fills them in is given such data */

    /* Optional: what data_add_values gives out. It spares a transform the copy of its
     * result, which would take as long as a simple stage does. */
    value_room destination;
    arena memory; /* whatever of the above is not borrowed */
};

static inline data_form data_form_of(const fsp_data *data)
{
    return (data_form){data->features, data->width, data->height, data->levels, data->categories};
}

/* The same rows, with their labels, weights, groups and embeddings borrowed, and columns of a new
 * form that have no values yet. */
fsp_data data_reshaped(const fsp_data *source, data_form form);
/* A view of consecutive rows. */
fsp_data data_slice(const fsp_data *source, size_t first, size_t count);

/* Give the data uninitialised values, in its own memory or at its destination. */
FSP_MUST_USE fsp_status data_add_reals(fsp_run *run, fsp_data *data, double **values);
FSP_MUST_USE fsp_status data_add_bytes(fsp_run *run, fsp_data *data, uint8_t **values);
FSP_MUST_USE fsp_status data_copy_values(fsp_run *run, const fsp_data *source, fsp_data *data);

/* A whole row of any form as reals: in place, or widened into `buffer`, which has room for one row.
 */
const double *data_row(const fsp_data *data, size_t row, double *buffer);
/* All rows as reals: in place, or widened into scratch. */
FSP_MUST_USE fsp_status data_reals(fsp_run *run, const fsp_data *data, const double **values);

/* Copies the listed rows into scratch. */
FSP_MUST_USE fsp_status data_take_rows(fsp_run *run, const fsp_data *source, const size_t *rows,
                                       size_t count, fsp_data *result);
/* Keeps at most `count` rows, in their order, in scratch. Rare classes get up to half of the
 * places, as an even draw could miss them, and the weights make up for that. */
FSP_MUST_USE fsp_status data_sample_rows(fsp_run *run, size_t count, const bool *is_rare,
                                         fsp_data *data);
/* Gives `result` its values: column j is the source's column columns[j]. The form stays. */
FSP_MUST_USE fsp_status data_gather_columns(fsp_run *run, const fsp_data *source,
                                            const int32_t *columns, fsp_data *result);

/* Rows per class, in scratch, and how many classes have any. */
FSP_MUST_USE fsp_status data_class_sizes(fsp_run *run, const fsp_data *data, size_t **sizes,
                                         size_t *present);

static inline double data_weight(const fsp_data *data, size_t row)
{
    return data->weights ? data->weights[row] : 1;
}

/* The sum of the rows' weights in each class, in scratch, and in all, which must not be 0. */
FSP_MUST_USE fsp_status data_class_masses(fsp_run *run, const fsp_data *data, double **masses,
                                          double *total);

/* A view in which the classes that have any weight have the same, and the total is unchanged. A
 * row's share of its class stays. In scratch. */
FSP_MUST_USE fsp_status data_balance_classes(fsp_run *run, const fsp_data *data, fsp_data *result);

/* Pixels and what a stage has computed share a unit. A table's own columns may not. */
static inline bool data_has_one_unit(const fsp_data *data)
{
    return data->one_unit || data->width;
}

static inline size_t data_group(const fsp_data *data, size_t row)
{
    return data->groups ? (size_t)data->groups[row] : row;
}

/* One more than the largest group id. */
size_t data_group_bound(const fsp_data *data);

/* Both refuse sizes past the limits; readers call one before they take memory. */
FSP_MUST_USE fsp_status data_check_size(fsp_run *run, size_t rows, size_t features);
FSP_MUST_USE fsp_status data_check_sparse_size(fsp_run *run, size_t rows, size_t features,
                                               size_t stored);

/* Every data set passes this before a stage can see it. It also names classes that have no names,
 * and clears `missing` if no number is, and `categories` if no feature is one. */
FSP_MUST_USE fsp_status data_check(fsp_run *run, fsp_data *data);

/* Makes an empty data set for a public handle, which the caller fills in and passes to
 * data_finish with the status of that work: it checks the data, or frees it on failure. */
FSP_MUST_USE fsp_status data_create(fsp_run *run, fsp_data **data);
FSP_MUST_USE fsp_status data_finish(fsp_run *run, fsp_status status, fsp_data **data);
void data_free(fsp_data *data);
