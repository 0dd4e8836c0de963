/* Every part is hashed after its length, so that no two requests give the same stream. */
#include "eval/tasks/tasks.h"

#include <nettle/sha2.h>
#include <string.h>

enum { RECORD_LAYOUT = 3 }; /* of record.c */

static void add_bytes(struct sha256_ctx *hash, const void *bytes, size_t size)
{
    size_t length = bytes ? size : 0;
    sha256_update(hash, sizeof length, (const uint8_t *)&length);
    if (length)
        sha256_update(hash, length, bytes);
}

static void add_text(struct sha256_ctx *hash, const char *text)
{
    add_bytes(hash, text, text ? strlen(text) + 1 : 0);
}

static void add_data(struct sha256_ctx *hash, const fsp_data *data)
{
    size_t rows = data->rows;
    uint64_t form[] = {rows,         data->features, data->width,        data->height,
                       data->levels, data->classes,  data->column_major, data->balances_classes};
    add_bytes(hash, form, sizeof form);
    size_t first = data_row_start(data, 0), stored = data_stored(data);
    add_bytes(hash, data_address_of(data, first), stored * value_size(data_type(data)));
    add_bytes(hash, data->row_starts, (rows + 1) * sizeof *data->row_starts);
    add_bytes(hash, data->columns ? data->columns + first : NULL, stored * sizeof *data->columns);
    add_bytes(hash, data->embeddings.values, rows * data->embeddings.size * sizeof(float));
    add_bytes(hash, data->labels, rows * sizeof *data->labels);
    add_bytes(hash, data->weights, rows * sizeof *data->weights);
    add_bytes(hash, data->groups, rows * sizeof *data->groups);
    for (size_t label = 0; label < data->classes; label++)
        add_text(hash, data->class_names[label]);
    for (size_t j = 0; data->categories && j < data->features; j++) {
        fsp_levels levels = data->categories[j];
        add_bytes(hash, &levels.count, sizeof levels.count);
        for (size_t k = 0; k < levels.count; k++)
            add_text(hash, levels.names[k]);
    }
}

static void add_request(struct sha256_ctx *hash, const evaluation *job)
{
    const fsp_evaluate_options *options = &job->options;
    uint64_t numbers[] = {job->pipelines,        options->repeats,        options->shuffles,
                          options->search.folds, options->search.repeats, options->test_candidates};
    add_bytes(hash, numbers, sizeof numbers);
    uint64_t scoring[] = {job->metric, options->search.one_standard_error, job->scored_trials};
    add_bytes(hash, scoring, sizeof scoring);
    add_text(hash, options->split);
    double open_set[] = {(double)options->strangers, options->false_accept};
    add_bytes(hash, open_set, sizeof open_set);
    for (size_t i = 0; i < job->pipelines; i++)
        add_text(hash, job->specs[i]->text);
    if (options->test)
        add_data(hash, &job->test);
}

void tasks_key(evaluation *const *jobs, size_t count, uint64_t seed, fsp_tasks *list)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    add_text(&hash, FSP_VERSION);
    uint64_t numbers[] = {RECORD_LAYOUT, seed, count};
    add_bytes(&hash, numbers, sizeof numbers);
    add_data(&hash, &jobs[0]->data);
    for (size_t i = 0; i < count; i++)
        add_request(&hash, jobs[i]);
    sha256_digest(&hash, sizeof list->key, list->key);
}
