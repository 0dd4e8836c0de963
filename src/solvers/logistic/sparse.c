/* Finds out in one pass whether the rows are sparse, and packs them if so. */
#include "solvers/logistic/rows.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>

enum {
    SAMPLED_ROWS = 15,
    SPARSE_SHARE = 10, /* at most one sampled value in so many is unusual */
    ROOM_SHARE = 5,    /* and there is room for one in so many */
    CHUNK = 8,
    AHEAD = 256,
};

static const double *sampled_row(const fsp_data *data, size_t sample, double *buffer)
{
    return data_row(data, sample * data->rows / SAMPLED_ROWS, buffer);
}

/* Boyer and Moore's majority vote, in each column of the sampled rows. */
static fsp_status find_usual(fsp_run *run, const fsp_data *data, double *usual, bool *sparse)
{
    double *buffer, *lead;
    TRY_SCRATCH(run, buffer, data->features);
    TRY_SCRATCH_ZEROS(run, lead, data->features);
    size_t unusual = 0;
    for (size_t sample = 0; sample < SAMPLED_ROWS; sample++) {
        const double *row = sampled_row(data, sample, buffer);
        for (size_t j = 0; j < data->features; j++) {
            usual[j] = lead[j] > 0 ? usual[j] : row[j];
            lead[j] += row[j] == usual[j] ? 1 : -1;
        }
    }
    for (size_t sample = 0; sample < SAMPLED_ROWS; sample++) {
        const double *row = sampled_row(data, sample, buffer);
        for (size_t j = 0; j < data->features; j++)
            unusual += row[j] != usual[j];
    }
    *sparse = unusual * SPARSE_SHARE <= SAMPLED_ROWS * data->features;
    return FSP_OK;
}

typedef struct packing {
    const fsp_data *data;
    const double *usual;
    sparse_rows rows;
    size_t room; /* for each row of a piece, which its rows share */
    atomic_bool full;
} packing;

static bool same_bits(const double *a, const double *b)
{
    uint64_t different = 0;
    for (size_t j = 0; j < CHUNK; j++) {
        uint64_t first, second;
        memcpy(&first, a + j, sizeof first);
        memcpy(&second, b + j, sizeof second);
        different |= first ^ second;
    }
    return !different;
}

/* Returns the next free place. */
static size_t pack_row(const packing *job, const double *row, size_t place)
{
    size_t features = job->data->features;
    const double *usual = job->usual;
    for (size_t first = 0; first < features; first += CHUNK) {
        __builtin_prefetch(row + first + AHEAD);
        if (first + CHUNK <= features && same_bits(row + first, usual + first))
            continue;
        for (size_t j = first; j < min_size(first + CHUNK, features); j++) {
            job->rows.columns[place] = (uint32_t)j;
            job->rows.values[place] = row[j] - usual[j];
            place += row[j] != usual[j];
        }
    }
    return place;
}

static fsp_status pack_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    packing *job = shared;
    double *buffer;
    TRY_SCRATCH(run, buffer, job->data->features);
    size_t place = begin * job->room, limit = (end + ROOM_SHARE) * job->room;
    if (end < job->data->rows)
        limit = end * job->room;
    for (size_t i = begin; i < end; i++) {
        if (job->full || place + job->data->features > limit) {
            job->full = true;
            break;
        }
        job->rows.begins[i] = place;
        job->rows.ends[i] = place = pack_row(job, data_row(job->data, i, buffer), place);
    }
    return FSP_OK;
}

static fsp_status find_means(fsp_run *run, centred_rows *rows)
{
    sparse_rows *sparse = &rows->sparse;
    TRY_SCRATCH_ZEROS(run, sparse->mean, rows->data->features);
    for (size_t i = 0; i < rows->data->rows; i++) {
        for (size_t at = sparse->begins[i]; at < sparse->ends[i]; at++)
            sparse->mean[sparse->columns[at]] += sparse->values[at];
        sparse->count += sparse->ends[i] - sparse->begins[i];
    }
    for (size_t j = 0; j < rows->data->features; j++) {
        sparse->mean[j] /= (double)rows->data->rows;
        rows->mean[j] += sparse->mean[j];
    }
    return FSP_OK;
}

fsp_status rows_try_sparse(fsp_run *run, const fsp_data *data, centred_rows *rows)
{
    *rows = (centred_rows){.data = data};
    bool sparse;
    TRY_SCRATCH_ZEROS(run, rows->mean, data->features);
    FSP_TRY(find_usual(run, data, rows->mean, &sparse));
    if (!sparse)
        return FSP_OK;

    arena mark = run->scratch;
    packing job = {.data = data, .usual = rows->mean, .room = data->features / ROOM_SHARE + 1};
    TRY_SCRATCH(run, job.rows.begins, data->rows);
    TRY_SCRATCH(run, job.rows.ends, data->rows);
    TRY_SCRATCH(run, job.rows.columns, (data->rows + ROOM_SHARE) * job.room);
    TRY_SCRATCH(run, job.rows.values, (data->rows + ROOM_SHARE) * job.room);
    FSP_TRY(parallel_for(run, data->rows, max_size(64, data->rows / 8 + 1), pack_rows, &job));
    if (job.full) {
        arena_rewind(&run->scratch, mark);
        return FSP_OK;
    }
    rows->sparse = job.rows;
    return find_means(run, rows);
}
