#include "data/data.h"

fsp_data data_reshaped(const fsp_data *source, data_form form)
{
    return (fsp_data){
        .rows = source->rows,
        .features = form.features,
        .width = form.width,
        .height = form.height,
        .levels = form.levels,
        .categories = form.categories,
        .one_unit = data_has_one_unit(source),
        .missing = source->missing,
        .labels = source->labels,
        .classes = source->classes,
        .weights = source->weights,
        .balances_classes = source->balances_classes,
        .groups = source->groups,
        .embeddings = source->embeddings,
        .class_names = source->class_names,
        .row_names = source->row_names,
    };
}

#define ADVANCED(pointer, count) ((pointer) ? (pointer) + (count) : NULL)

fsp_data data_slice(const fsp_data *source, size_t first, size_t count)
{
    fsp_data slice = *source;
    slice.memory = (arena){0};
    slice.destination = (value_room){0};
    slice.rows = count;
    size_t skipped = source->row_starts ? 0 : first * source->features;
    slice.reals = ADVANCED(source->reals, skipped);
    slice.floats = ADVANCED(source->floats, skipped);
    slice.bytes = ADVANCED(source->bytes, skipped);
    slice.row_starts = ADVANCED(source->row_starts, first);
    slice.labels = ADVANCED(source->labels, first);
    slice.weights = ADVANCED(source->weights, first);
    slice.groups = ADVANCED(source->groups, first);
    slice.embeddings.values = ADVANCED(source->embeddings.values, first * source->embeddings.size);
    slice.attachment = NULL;
    slice.row_names = ADVANCED(source->row_names, first);
    return slice;
}

fsp_status data_class_sizes(fsp_run *run, const fsp_data *data, size_t **sizes, size_t *present)
{
    TRY_SCRATCH_ZEROS(run, *sizes, data->classes);
    *present = 0;
    for (size_t i = 0; i < data->rows; i++)
        *present += (*sizes)[data->labels[i]]++ == 0;
    return FSP_OK;
}

fsp_status data_class_masses(fsp_run *run, const fsp_data *data, double **masses, double *total)
{
    TRY_SCRATCH_ZEROS(run, *masses, data->classes);
    for (size_t i = 0; i < data->rows; i++)
        (*masses)[data->labels[i]] += data_weight(data, i);
    *total = 0;
    for (size_t label = 0; label < data->classes; label++)
        *total += (*masses)[label];
    return *total > 0 ? FSP_OK : run_fail(run, FSP_ERROR_DATA, "every sample has weight zero");
}

fsp_status data_balance_classes(fsp_run *run, const fsp_data *data, fsp_data *result)
{
    double *masses, total, present = 0, *weights;
    FSP_TRY(data_class_masses(run, data, &masses, &total));
    for (size_t label = 0; label < data->classes; label++)
        present += masses[label] > 0;
    TRY_SCRATCH(run, weights, data->rows);
    for (size_t i = 0; i < data->rows; i++) {
        double weight = data_weight(data, i);
        weights[i] = weight > 0 ? weight / masses[data->labels[i]] * (total / present) : 0;
    }
    *result = data_slice(data, 0, data->rows);
    result->weights = weights;
    return FSP_OK;
}

size_t data_group_bound(const fsp_data *data)
{
    size_t bound = 0;
    for (size_t row = 0; row < data->rows; row++)
        bound = max_size(bound, data_group(data, row) + 1);
    return bound;
}
