/* Settings of one stage that follow the same prefix are fitted together, one often starting from
 * another's solution, so each result depends slightly on the others. Pipelines that may meet in
 * this way form a family, which is never divided: results then do not depend on who does what. */
#include "eval/tasks/tasks.h"

#include <string.h>

typedef enum meeting { PARTED, SAME_PREFIX, FITTED_TOGETHER } meeting;

static bool has_stage(const spec_slot *slot, const fsp_stage *stage)
{
    for (size_t i = 0; i < slot->count; i++)
        if (slot->steps[i].stage == stage)
            return true;
    return false;
}

/* The most that may happen at one position. */
static meeting slots_meet(const spec_slot *a, const spec_slot *b)
{
    bool fixed = a->count == 1 && b->count == 1;
    if (fixed && strcmp(a->steps->text, b->steps->text) == 0)
        return SAME_PREFIX;
    meeting most = PARTED;
    for (const step *one = a->steps; one < a->steps + a->count; one++) {
        if (!has_stage(b, one->stage))
            continue;
        if (one->stage->fit_many || one->stage->apply_many)
            return FITTED_TOGETHER;
        most = fixed ? PARTED : SAME_PREFIX;
    }
    return most;
}

static bool are_related(const fsp_spec *a, const fsp_spec *b)
{
    meeting last = SAME_PREFIX;
    for (size_t i = 0; last == SAME_PREFIX && i < min_size(a->length, b->length); i++)
        last = slots_meet(&a->slots[i], &b->slots[i]);
    return last == FITTED_TOGETHER;
}

fsp_status families_find(fsp_run *run, const evaluation *job, families *found)
{
    size_t count = job->pipelines, listed = 0;
    bool *taken;
    *found = (families){0};
    TRY_SCRATCH(run, found->pipelines, count);
    TRY_SCRATCH_ZEROS(run, found->starts, count + 1);
    TRY_SCRATCH_ZEROS(run, taken, count);
    for (size_t founder = 0; founder < count; founder++) {
        if (taken[founder])
            continue;
        found->pipelines[listed++] = founder;
        for (size_t member = found->starts[found->count]; member < listed; member++) {
            const fsp_spec *spec = job->specs[found->pipelines[member]];
            for (size_t other = founder + 1; other < count; other++) {
                if (!taken[other] && are_related(spec, job->specs[other])) {
                    taken[other] = true;
                    found->pipelines[listed++] = other;
                }
            }
        }
        found->starts[++found->count] = listed;
    }
    return FSP_OK;
}
