#include "solvers/lasso/promising.h"

#include "base/sort.h"

#include <math.h>

/* Sorts by falling score and keeps the first `count`. */
static fsp_status keep_best(fsp_run *run, column_set *set, double *scores, size_t count)
{
    arena mark = run->scratch;
    ranked *ranking;
    int32_t *indices;
    FSP_TRY(rank_by_score(run, scores, set->count, &ranking));
    TRY_COPY(run, &run->scratch, indices, set->indices, set->count);
    set->count = min_size(set->count, count);
    for (size_t i = 0; i < set->count; i++) {
        set->indices[i] = indices[ranking[i].index];
        scores[i] = ranking[i].score;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status add_promising(fsp_run *run, const row_lasso *solver, row_penalty penalty, size_t count,
                         double least, column_set *set)
{
    column_set found = {set->indices + set->count, 0};
    double *scores;
    TRY_SCRATCH(run, scores, 2 * count);
    for (size_t j = 0; j < solver->problem->correlations.columns; j++) {
        double length = sqrt(solver->problem->squares[j] + penalty.ridge);
        double excess = solver->strengths[j] - penalty.mu;
        if (solver->norms[j] > 0 || length == 0 || excess <= least * length)
            continue;
        scores[found.count] = excess / length;
        found.indices[found.count++] = (int32_t)j;
        if (found.count == 2 * count) {
            FSP_TRY(keep_best(run, &found, scores, count));
            least = scores[count - 1];
        }
    }
    FSP_TRY(keep_best(run, &found, scores, count));
    set->count += found.count;
    return FSP_OK;
}
