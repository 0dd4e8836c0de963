#include "face/gallery/people.h"

#include "base/parallel.h"

#include <string.h>

enum { MOST_PEOPLE = 1000, MOST_TRIALS = 2000, MOST_TRIALS_EACH = 16 };

fsp_status people_of(fsp_run *run, const fsp_data *data, person_list *all)
{
    size_t *places, *rows;
    FSP_TRY(data_class_sizes(run, data, &places, &all->count));
    TRY_SCRATCH(run, all->items, all->count);
    TRY_SCRATCH(run, rows, data->rows);
    for (size_t label = 0, first = 0, person = 0; label < data->classes; label++) {
        size_t count = places[label];
        if (count)
            all->items[person++] = (person_rows){(int32_t)label, rows + first, count};
        places[label] = first;
        first += count;
    }
    for (size_t i = 0; i < data->rows; i++)
        rows[places[data->labels[i]]++] = i;
    return FSP_OK;
}

static size_t spread_evenly(size_t index, size_t taken, size_t among)
{
    return (index + 1) * among / taken - 1;
}

fsp_status gallery_sample_of(fsp_run *run, person_list all, gallery_sample *sample)
{
    size_t count = min_size(all.count, MOST_PEOPLE);
    size_t each = min_size(MOST_TRIALS / max_size(count, 1), MOST_TRIALS_EACH);
    *sample = (gallery_sample){.people.count = count};
    TRY_SCRATCH(run, sample->people.items, count);
    TRY_SCRATCH(run, sample->trials, count * each);
    for (size_t p = 0; p < count; p++) {
        person_rows person = sample->people.items[p] =
            all.items[spread_evenly(p, count, all.count)];
        size_t taken = min_size(person.count, each);
        for (size_t k = 0; k < taken; k++)
            sample->trials[sample->count++] =
                (trial){person.rows[spread_evenly(k, taken, person.count)], p};
    }
    return FSP_OK;
}

typedef struct summing {
    const space *where;
    vector_rows source;
    person_list listed;
    float_matrix sums;
} summing;

static fsp_status sum_people(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const summing *job = shared;
    size_t size = job->sums.columns;
    float *vector;
    TRY_SCRATCH(run, vector, size);
    for (size_t p = begin; p < end; p++) {
        float *sum = memset(floats_row(job->sums, p), 0, size * sizeof *sum);
        for (size_t k = 0; k < job->listed.items[p].count; k++) {
            space_load(job->where, job->source, job->listed.items[p].rows[k], vector);
            for (size_t j = 0; j < size; j++)
                sum[j] += vector[j];
        }
    }
    return run_poll(run);
}

fsp_status people_sums(fsp_run *run, const space *where, vector_rows source, person_list listed,
                       float_matrix sums)
{
    return parallel_for(run, listed.count, grain_for(sums.columns), sum_people,
                        &(summing){where, source, listed, sums});
}

fsp_status people_finish_templates(fsp_run *run, const space *where, person_list listed,
                                   float_matrix sums, float *offsets)
{
    size_t *photos;
    TRY_SCRATCH(run, photos, listed.count);
    for (size_t p = 0; p < listed.count; p++)
        photos[p] = listed.items[p].count;
    FSP_TRY(space_whiten(run, where, sums));
    return space_offsets(run, where, sums, photos, offsets);
}
