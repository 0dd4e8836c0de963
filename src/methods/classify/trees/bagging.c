#include "methods/classify/trees/bagging.h"

#include "base/parallel.h"
#include "base/random.h"

#include <string.h>

fsp_status bagging_make(fsp_run *run, const fsp_data *data, const double *weights, bagging *bags)
{
    *bags = (bagging){.data = data, .weights = weights, .group_bound = data_group_bound(data)};
    bool *listed;
    TRY_SCRATCH_ZEROS(run, listed, bags->group_bound);
    TRY_SCRATCH(run, bags->groups, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        size_t group = data_group(data, row);
        if (weights[row] > 0 && !listed[group]) {
            listed[group] = true;
            bags->groups[bags->group_count++] = (uint32_t)group;
        }
    }
    return FSP_OK;
}

void draw_bag(const bagging *bags, uint64_t seed, uint32_t *draws, double *weights, bool *in_bag)
{
    random_stream stream = {seed};
    memset(draws, 0, bags->group_bound * sizeof *draws);
    for (size_t i = 0; i < bags->group_count; i++)
        draws[bags->groups[random_below(&stream, bags->group_count)]]++;
    for (size_t row = 0; row < bags->data->rows; row++) {
        uint32_t times = draws[data_group(bags->data, row)];
        weights[row] = bags->weights[row] * times;
        in_bag[row] = times > 0;
    }
}

enum { NO_VOTE = -1 };

typedef struct prediction_job {
    const tree_votes *votes;
    int32_t *predicted; /* by row */
} prediction_job;

static fsp_status predict_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const prediction_job *job = shared;
    size_t classes = job->votes->classes;
    double *scores;
    TRY_SCRATCH(run, scores, (end - begin) * classes);
    FSP_TRY(count_votes(run, job->votes, begin, end, scores));
    for (size_t row = begin; row < end; row++, scores += classes) {
        size_t top = 0;
        for (size_t label = 1; label < classes; label++)
            top = scores[label] > scores[top] ? label : top;
        job->predicted[row] = scores[top] > 0 ? (int32_t)top : NO_VOTE;
    }
    return run_poll(run);
}

fsp_status out_of_bag_accuracy(fsp_run *run, const bagging *bags, const tree_votes *votes,
                               double *accuracy)
{
    prediction_job job = {.votes = votes};
    TRY_SCRATCH(run, job.predicted, bags->data->rows);
    FSP_TRY(parallel_for(run, bags->data->rows, votes_grain(votes), predict_rows, &job));
    double right = 0, total = 0;
    for (size_t row = 0; row < bags->data->rows; row++) {
        total += bags->weights[row] * (job.predicted[row] != NO_VOTE);
        right += bags->weights[row] * (job.predicted[row] == bags->data->labels[row]);
    }
    *accuracy = total > 0 ? right / total : NAN;
    return FSP_OK;
}
