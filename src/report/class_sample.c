#include "report/class_sample.h"

#include "pipeline/interface/selection.h"
#include "report/picture.h"

enum { MOST_ROWS = 1200 };

static fsp_status rank_classes(fsp_run *run, const fsp_data *data, ranked **ranking,
                               size_t *present)
{
    size_t classes = data->labels ? data->classes : 1;
    double *sizes;
    TRY_SCRATCH_ZEROS(run, sizes, classes);
    *present = 0;
    for (size_t i = 0; i < data->rows; i++)
        *present += sizes[data->labels ? data->labels[i] : 0]++ == 0;
    return rank_by_score(run, sizes, classes, ranking);
}

static size_t take_evenly(const fsp_data *data, ranked label, size_t most, size_t *rows)
{
    size_t size = (size_t)label.score, wanted = min_size(size, most), seen = 0, taken = 0;
    for (size_t i = 0; i < data->rows; i++)
        if ((!data->labels || (size_t)data->labels[i] == label.index) &&
            seen++ * wanted >= taken * size && taken < wanted)
            rows[taken++] = i;
    return taken;
}

fsp_status sample_classes(fsp_run *run, const fsp_data *data, size_t most, class_sample *sample)
{
    ranked *ranking;
    size_t present, rows[MOST_ROWS], count = 0;
    FSP_TRY(rank_classes(run, data, &ranking, &present));
    *sample = (class_sample){.classes = min_size(present, most), .scope = ""};
    for (size_t k = 0; k < sample->classes; k++) {
        chart_series *series = &sample->series[k];
        series->name = data->labels ? data->class_names[ranking[k].index] : NULL;
        series->count = take_evenly(data, ranking[k], MOST_ROWS / sample->classes, rows + count);
        count += series->count;
    }
    if (sample->classes < present)
        TRY_TEXT(run, sample->scope, " It shows %zu samples, from %zu of the %zu classes.", count,
                 sample->classes, present);
    else if (count < data->rows)
        TRY_TEXT(run, sample->scope, " It shows %zu of the %zu samples.", count, data->rows);
    return data_take_rows(run, data, rows, count, &sample->data);
}

fsp_status sample_columns(fsp_run *run, const fsp_data *values, size_t x, size_t y,
                          class_sample *sample)
{
    fsp_data pair = {.rows = values->rows, .features = 2};
    fsp_status status =
        data_gather_columns(run, values, (int32_t[]){(int32_t)x, (int32_t)y}, &pair);
    arena_move(&run->scratch, &pair.memory);
    FSP_TRY(status);
    double *xs, *ys, buffer[2];
    TRY_SCRATCH(run, xs, values->rows);
    TRY_SCRATCH(run, ys, values->rows);
    for (size_t i = 0; i < values->rows; i++) {
        const double *row = data_row(&pair, i, buffer);
        xs[i] = row[0];
        ys[i] = row[1];
    }
    for (size_t k = 0, first = 0; k < sample->classes; first += sample->series[k++].count) {
        sample->series[k].x = xs + first;
        sample->series[k].y = ys + first;
    }
    return FSP_OK;
}
