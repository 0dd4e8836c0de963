/* Deal the rows into groups and take each group's least estimate. The k-th smallest of those is
 * met by k different rows, so a row that is further than that, allowing for error, is not among the
 * k nearest. With the classes as groups the same finds the nearest classes, and a row must then
 * also be close to the least estimate of its own class. */
#include "neighbours/quantised_search.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "neighbours/shortlist.h"

#include <math.h>

typedef struct grouping {
    const int32_t *of_row;
    size_t groups, wanted; /* both 0 if not in use */
} grouping;

typedef struct search_job {
    const neighbour_query *query;
    const quantised_rows *known;
    grouping in_turn, by_class;
    size_t chunk; /* rows that are estimated at a time */
} search_job;

/* One thread's memory. */
typedef struct workspace {
    probe_block probes;
    shortlist lists[BLOCK_PROBES];
    per_probe *estimates;                           /* by row of the chunk */
    per_probe *turn_minima, *class_minima, *limits; /* by group */
    per_probe *smallest;                            /* the minima by rank */
    candidate_row *candidates;
    double *row;
} workspace;

static fsp_status workspace_new(fsp_run *run, const search_job *job, workspace *work)
{
    size_t turns = job->in_turn.groups, classes = job->by_class.groups;
    FSP_TRY(probe_block_new(run, job->query->known->features, &work->probes));
    for (size_t p = 0; p < BLOCK_PROBES; p++)
        FSP_TRY(shortlist_new(run, job->query, &work->lists[p]));
    TRY_SCRATCH(run, work->estimates, job->chunk + ROW_STEP);
    TRY_SCRATCH(run, work->turn_minima, turns);
    TRY_SCRATCH(run, work->class_minima, classes);
    TRY_SCRATCH(run, work->limits, max_size(turns, classes));
    TRY_SCRATCH(run, work->smallest, max_size(job->in_turn.wanted, job->by_class.wanted));
    TRY_SCRATCH(run, work->candidates, job->chunk);
    TRY_SCRATCH(run, work->row, job->query->known->features);
    return FSP_OK;
}

static void fill_with_infinity(per_probe *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < BLOCK_PROBES; p++)
            values[i].of[p] = INFINITY;
}

static inline per_probe lesser(per_probe a, per_probe b)
{
#pragma omp simd
    for (size_t p = 0; p < BLOCK_PROBES; p++)
        a.of[p] = a.of[p] < b.of[p] ? a.of[p] : b.of[p];
    return a;
}

static inline per_probe greater(per_probe a, per_probe b)
{
#pragma omp simd
    for (size_t p = 0; p < BLOCK_PROBES; p++)
        a.of[p] = a.of[p] > b.of[p] ? a.of[p] : b.of[p];
    return a;
}

/* Takes a chunk's estimates into the minima, and returns their wanted-th smallest. */
static per_probe update_cutoff(const workspace *work, grouping rule, size_t first, size_t count,
                               per_probe *minima)
{
    if (!rule.wanted)
        return (per_probe){0};
    kernels()->quantised->lower_minima(work->estimates, rule.of_row + first, count, minima);
    fill_with_infinity(work->smallest, rule.wanted);
    for (size_t group = 0; group < rule.groups; group++) {
        per_probe carried = minima[group];
        for (size_t rank = 0; rank < rule.wanted; rank++) {
            per_probe held = work->smallest[rank];
            work->smallest[rank] = lesser(held, carried);
            carried = greater(held, carried);
        }
    }
    return work->smallest[rule.wanted - 1];
}

/* Sets a limit for each group of the grouping that it returns. */
static grouping set_limits(const search_job *job, const workspace *work, size_t first, size_t count)
{
    per_probe for_rows = update_cutoff(work, job->in_turn, first, count, work->turn_minima);
    per_probe for_classes = update_cutoff(work, job->by_class, first, count, work->class_minima);
    grouping limited = job->by_class.wanted ? job->by_class : job->in_turn;
    for (size_t group = 0; group < limited.groups; group++) {
        per_probe limit = for_rows;
        if (job->by_class.wanted)
            limit = greater(limit, lesser(work->class_minima[group], for_classes));
        work->limits[group] = allow_for_error(&work->probes, limit);
    }
    return limited;
}

static void measure_exactly(const neighbour_query *query, workspace *work, size_t row,
                            uint32_t probes)
{
    point known = metric_point(query->metric, query->known, row, work->row);
    for (probes &= (1U << work->probes.count) - 1; probes; probes &= probes - 1) {
        int p = __builtin_ctz(probes);
        shortlist_offer(&work->lists[p], row,
                        squared_separation(work->probes.points[p], known, query->known->features));
    }
}

static void search_block(const search_job *job, workspace *work)
{
    const quantised_kernels *kernel = kernels()->quantised;
    size_t rows = job->query->known->rows;
    fill_with_infinity(work->turn_minima, job->in_turn.groups);
    fill_with_infinity(work->class_minima, job->by_class.groups);
    for (size_t first = 0; first < rows; first += job->chunk) {
        size_t count = min_size(job->chunk, rows - first);
        kernel->estimate(&work->probes.vectors, &job->known->vectors, first, count,
                         work->estimates);
        grouping limited = set_limits(job, work, first, count);
        size_t found = kernel->find_candidates(work->estimates, limited.of_row + first, count,
                                               work->limits, work->candidates);
        for (size_t i = 0; i < found; i++)
            measure_exactly(job->query, work, first + work->candidates[i].row,
                            work->candidates[i].probes);
    }
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const search_job *job = shared;
    workspace work;
    FSP_TRY(workspace_new(run, job, &work));
    for (size_t first = begin; first < end; first += BLOCK_PROBES) {
        probe_block_fill(job->query, job->known, first, min_size(BLOCK_PROBES, end - first),
                         &work.probes);
        search_block(job, &work);
        for (size_t p = 0; p < work.probes.count; p++)
            shortlist_deliver(&work.lists[p], first + p);
    }
    return run_poll(run);
}

/* With several groups per wanted row, few of the nearest rows share one. */
static fsp_status deal_in_turn(fsp_run *run, size_t rows, size_t wanted, grouping *rule)
{
    int32_t *of_row;
    TRY_SCRATCH(run, of_row, rows);
    *rule = (grouping){of_row, min_size(rows, 4 * wanted + 8), wanted};
    for (size_t i = 0; i < rows; i++)
        of_row[i] = (int32_t)(i % rule->groups);
    return FSP_OK;
}

fsp_status quantised_search(fsp_run *run, const neighbour_query *query, const quantised_rows *known)
{
    enum { CACHED_ROWS = 341 * ROW_STEP, BLOCKS_PER_WORKSPACE = 4 };
    size_t rows = query->known->rows;
    search_job job = {.query = query, .known = known};
    if (query->rows)
        FSP_TRY(deal_in_turn(run, rows, query->rows, &job.in_turn));
    if (query->classes)
        job.by_class = (grouping){query->known->labels, query->known->classes, query->classes};
    /* A chunk is long enough to outweigh the search for its cutoffs. */
    size_t cutoff_work = job.in_turn.groups * query->rows + job.by_class.groups * query->classes;
    job.chunk = min_size(rows, max_size(CACHED_ROWS, cutoff_work));

    size_t work_per_block = rows * (known->vectors.pairs + 8);
    size_t blocks = grain_for(work_per_block / BLOCKS_PER_WORKSPACE);
    return parallel_for(run, query->probes->rows, blocks * BLOCK_PROBES, search_probes, &job);
}
