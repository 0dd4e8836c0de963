/* A task is one family of pipelines in one trial. Its outcomes can be written as bytes, for another
 * process or a later run. */
#pragma once

#include "eval/trials/evaluation.h"

/* Family i is pipelines[starts[i]] up to pipelines[starts[i + 1]]. Pipeline 0 comes first. */
typedef struct families {
    size_t *pipelines, *starts;
    size_t count;
} families;

FSP_MUST_USE fsp_status families_find(fsp_run *run, const evaluation *job, families *found);

/* One or more tasks of one trial, which do their common work once. */
typedef struct trial_part {
    const evaluation *job;
    size_t trial;
    const size_t *pipelines;
    size_t count;
    uint64_t seed;
} trial_part;

static inline outcome *part_outcome(const trial_part *part, size_t index)
{
    return &part->job->records[part->trial].outcomes[part->pipelines[index]];
}

/* Both fill in outcomes and, with pipeline 0, the rest of the trial's record. */
FSP_MUST_USE fsp_status part_run(fsp_run *run, const trial_part *part, size_t *test_rows);
/* A trial's pipeline 0 must have been run or read before its other parts. */
FSP_MUST_USE fsp_status part_read(fsp_run *run, const trial_part *part, const void *bytes,
                                  size_t size);
/* In scratch. */
FSP_MUST_USE fsp_status part_write(fsp_run *run, const trial_part *part, size_t test_rows,
                                   const void **bytes, size_t *size);

/* A hash of all that the outcomes of these evaluations of one data set depend on. */
void tasks_key(evaluation *const *jobs, size_t count, uint64_t seed, fsp_tasks *list);
