/* A probe's match with a person is its greatest cosine with that person's photos. The threshold is
 * a quantile of each gallery photo's best match among the other people. */
#include "face/strangers.h"

#include "kernels/kernels.h"

#include <stdlib.h>

#define DESCRIPTOR "unit"
#define PRIOR_THRESHOLD 0.98
#define LOWEST_MATCH (-1.0)

enum { MOST_TRIALS = 500 };

static int by_value(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double cosine(const fsp_data *a, size_t i, const fsp_data *b, size_t j)
{
    size_t size = a->features;
    return kernels()->vector->dot(a->reals + i * size, b->reals + j * size, size);
}

fsp_status strangers_calibrate(fsp_run *run, const fsp_data *crops, double false_accept,
                               fsp_model *model)
{
    FSP_TRY(chain_create(run, &model->memory, DESCRIPTOR, &model->descriptor));
    FSP_TRY(chain_fit(run, crops, &model->descriptor));
    fsp_data known;
    FSP_TRY(chain_apply(run, &model->descriptor, model->descriptor.length, crops, NULL, &known));
    size_t trials = min_size(crops->rows, MOST_TRIALS);
    double *best;
    TRY_SCRATCH(run, best, trials);
    for (size_t t = 0; t < trials; t++) {
        size_t i = t * crops->rows / trials;
        best[t] = LOWEST_MATCH;
        for (size_t j = 0; j < crops->rows; j++)
            if (crops->labels[j] != crops->labels[i])
                best[t] = fmax(best[t], cosine(&known, i, &known, j));
    }
    qsort(best, trials, sizeof *best, by_value);
    double threshold = best[(size_t)((1 - false_accept) * (double)(trials - 1))];
    if (threshold == LOWEST_MATCH)
        threshold = PRIOR_THRESHOLD;
    if (false_accept >= 1)
        threshold = LOWEST_MATCH;
    FSP_TRY(state_add_diagnostic(run, &model->gallery, "threshold", threshold));
    return state_add_diagnostic(run, &model->gallery, "false_accept", false_accept);
}

fsp_status strangers_validate(fsp_run *run, const fsp_model *model)
{
    FSP_TRY(state_expect(run, &model->gallery, "threshold", ARRAY_REALS, 1, 1, NULL));
    return state_expect(run, &model->gallery, "false_accept", ARRAY_REALS, 1, 1, NULL);
}

fsp_status strangers_judge(fsp_run *run, const fsp_model *model, const fsp_data *probes,
                           const int32_t *claimed, double *margins)
{
    const state_array *stored = state_find(&model->gallery, "crops");
    const int32_t *labels = state_values(&model->gallery, "labels");
    const double *threshold = state_values(&model->gallery, "threshold");
    fsp_data crops = data_reshaped(&(fsp_data){.rows = stored->rows}, data_form_of(probes));
    crops.bytes = stored->values;
    const chain *descriptor = &model->descriptor;
    fsp_data known, asked;
    FSP_TRY(chain_apply(run, descriptor, descriptor->length, &crops, NULL, &known));
    FSP_TRY(chain_apply(run, descriptor, descriptor->length, probes, NULL, &asked));
    for (size_t i = 0; i < probes->rows; i++) {
        double best = LOWEST_MATCH;
        for (size_t j = 0; j < known.rows; j++)
            if (labels[j] == claimed[i])
                best = fmax(best, cosine(&asked, i, &known, j));
        margins[i] = best - *threshold;
    }
    return FSP_OK;
}

double strangers_confidence(double margin)
{
    return 1 / (1 + exp(-100 * margin));
}
