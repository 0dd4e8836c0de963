/* Judges probes against the claimed people alone, whose portraits are drawn afresh from the stored
 * crops: they take ten times the room. */
#include "face/strangers.h"

#include "base/parallel.h"
#include "face/gallery.h"
#include "face/strangers_people.h"

#define CONFIDENCE_SCALE 0.02 /* a margin of this much multiplies the odds by e */

fsp_status strangers_validate(fsp_run *run, const fsp_model *model)
{
    const chain *descriptor = &model->descriptor;
    if (!descriptor->length || chain_classifies(descriptor) ||
        descriptor->links[descriptor->length - 1].state.output.features != GRID_SIZE)
        return run_fail(run, FSP_ERROR_DATA, "the descriptor for strangers has the wrong size");
    if (state_find(&model->gallery, "nuisances"))
        FSP_TRY(state_expect(run, &model->gallery, "nuisances", ARRAY_FLOATS, NUISANCE_ROWS,
                             SKETCH_SIZE, NULL));
    const state_array *cohort = state_find(&model->gallery, "cohort");
    if (cohort)
        FSP_TRY(state_expect_indices(run, &model->gallery, "cohort",
                                     min_size(cohort->rows, MOST_COHORT), gallery_crops(model).rows,
                                     NULL));
    FSP_TRY(state_expect(run, &model->gallery, "threshold", ARRAY_REALS, 1, 1, NULL));
    return state_expect(run, &model->gallery, "false_accept", ARRAY_REALS, 1, 1, NULL);
}

typedef struct judging {
    const chain *descriptor;
    const fsp_data *probes;
    const int32_t *claimed;
    const float *nuisances; /* NULL if the model discounts none */
    double threshold;
    lineup known;
    double *margins;
} judging;

static fsp_status judge_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const judging *job = shared;
    fsp_data probes = data_slice(job->probes, begin, end - begin);
    portrait *faces;
    TRY_SCRATCH(run, faces, probes.rows);
    FSP_TRY(portraits_draw(run, job->descriptor, &probes, faces));
    if (job->nuisances)
        FSP_TRY(nuisance_measure(run, job->nuisances, faces, probes.rows));
    for (size_t i = begin; i < end; i++) {
        portrait *face = &faces[i - begin];
        size_t person = (size_t)job->claimed[i];
        cohort_measure(&job->known, face);
        double match = job->claimed[i] < 0
                           ? -1
                           : lineup_match(&job->known, person, face, person, job->nuisances);
        job->margins[i] = match - job->threshold;
    }
    return run_poll(run);
}

static fsp_status draw_claimed(fsp_run *run, const fsp_model *model, judging *job)
{
    fsp_data crops = gallery_crops(model);
    bool *wanted;
    TRY_SCRATCH_ZEROS(run, wanted, crops.classes);
    for (size_t i = 0; i < job->probes->rows; i++)
        if (job->claimed[i] >= 0)
            wanted[job->claimed[i]] = true;
    FSP_TRY(lineup_draw(run, job->descriptor, &crops, wanted, &job->known));
    const state_array *cohort = state_find(&model->gallery, "cohort");
    if (cohort)
        FSP_TRY(lineup_add_cohort(run, job->descriptor, &crops, cohort->values, cohort->rows,
                                  &job->known));
    if (!job->nuisances)
        return FSP_OK;
    return nuisance_measure(run, job->nuisances, job->known.portraits,
                            job->known.first[crops.classes]);
}

fsp_status strangers_judge(fsp_run *run, const fsp_model *model, const fsp_data *probes,
                           const int32_t *claimed, double *margins)
{
    const size_t grain = 4;
    const state_array *nuisances = state_find(&model->gallery, "nuisances");
    const double *threshold = state_values(&model->gallery, "threshold");
    judging job = {.descriptor = &model->descriptor,
                   .probes = probes,
                   .claimed = claimed,
                   .nuisances = nuisances ? nuisances->values : NULL,
                   .threshold = *threshold};
    job.margins = margins;
    arena mark = run->scratch;
    FSP_TRY(draw_claimed(run, model, &job));
    FSP_TRY(parallel_for(run, probes->rows, grain, judge_rows, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

double strangers_confidence(double margin)
{
    return 1 / (1 + exp(-margin / CONFIDENCE_SCALE));
}
