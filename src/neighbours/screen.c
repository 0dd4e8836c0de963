/* Deal the rows into groups and take each group's least estimate. The k-th smallest of those is
 * met by k different rows, so a row that is further than that, allowing for error, is not among the
 * k nearest. With the classes as groups the same finds the nearest classes, and a row must then
 * also be close to the least estimate of its own class. */
#include "neighbours/screen.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "neighbours/shortlist.h"

#include <math.h>
#include <string.h>

typedef struct grouping {
    const int32_t *of_row;
    size_t groups, wanted; /* both 0 if not in use */
} grouping;

typedef struct screening {
    const neighbour_query *query;
    const sketch *known;
    grouping in_turn, by_class;
    size_t block; /* rows that are estimated at a time */
} screening;

/* One thread's memory. The floats are lines. */
typedef struct workspace {
    probe_panel panel;
    shortlist lists[PANEL_PROBES];
    float *estimates, *turn_minima, *class_minima, *limits, *smallest;
    coarse_hit *hits;
    double *row;
} workspace;

static fsp_status workspace_new(fsp_run *run, const screening *job, workspace *work)
{
    size_t turns = job->in_turn.groups, classes = job->by_class.groups;
    FSP_TRY(panel_new(run, job->query->known->features, &work->panel));
    for (size_t p = 0; p < PANEL_PROBES; p++)
        FSP_TRY(shortlist_new(run, job->query, &work->lists[p]));
    TRY_SCRATCH(run, work->estimates, (job->block + COARSE_ROW_STEP) * PANEL_PROBES);
    TRY_SCRATCH(run, work->turn_minima, turns * PANEL_PROBES);
    TRY_SCRATCH(run, work->class_minima, classes * PANEL_PROBES);
    TRY_SCRATCH(run, work->limits, max_size(turns, classes) * PANEL_PROBES);
    TRY_SCRATCH(run, work->smallest,
                max_size(job->in_turn.wanted, job->by_class.wanted) * PANEL_PROBES);
    TRY_SCRATCH(run, work->hits, job->block);
    TRY_SCRATCH(run, work->row, job->query->known->features);
    return FSP_OK;
}

static void fill_lines(float *lines, size_t count, float value)
{
    for (size_t i = 0; i < count * PANEL_PROBES; i++)
        lines[i] = value;
}

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

/* Takes a block's estimates into the minima, and returns the line of their wanted-th smallest. */
static const float *update_cutoff(const workspace *work, grouping rule, size_t first, size_t count,
                                  float *minima)
{
    kernels()->coarse->lower(work->estimates, rule.of_row + first, count, minima);
    fill_lines(work->smallest, rule.wanted, INFINITY);
    for (size_t group = 0; group < rule.groups; group++) {
        float carried[PANEL_PROBES];
        memcpy(carried, minima + group * PANEL_PROBES, sizeof carried);
        for (size_t rank = 0; rank < rule.wanted; rank++) {
            float *kept = work->smallest + rank * PANEL_PROBES;
#pragma omp simd
            for (size_t p = 0; p < PANEL_PROBES; p++) {
                float held = kept[p];
                kept[p] = lesser(held, carried[p]);
                carried[p] = greater(held, carried[p]);
            }
        }
    }
    return work->smallest + (rule.wanted - 1) * PANEL_PROBES;
}

/* Sets a limit for each group of the grouping that it returns. */
static grouping set_limits(const screening *job, const workspace *work, size_t first, size_t count)
{
    float for_rows[PANEL_PROBES] = {0};
    if (job->in_turn.wanted)
        memcpy(for_rows, update_cutoff(work, job->in_turn, first, count, work->turn_minima),
               sizeof for_rows);
    if (!job->by_class.wanted) {
        allow_for_error(&work->panel, for_rows);
        for (size_t group = 0; group < job->in_turn.groups; group++)
            memcpy(work->limits + group * PANEL_PROBES, for_rows, sizeof for_rows);
        return job->in_turn;
    }
    const float *for_classes = update_cutoff(work, job->by_class, first, count, work->class_minima);
    for (size_t label = 0; label < job->by_class.groups; label++) {
        const float *own = work->class_minima + label * PANEL_PROBES;
        float *limit = work->limits + label * PANEL_PROBES;
#pragma omp simd
        for (size_t p = 0; p < PANEL_PROBES; p++)
            limit[p] = greater(for_rows[p], lesser(own[p], for_classes[p]));
        allow_for_error(&work->panel, limit);
    }
    return job->by_class;
}

static void measure_hit(const neighbour_query *query, workspace *work, size_t row, uint32_t probes)
{
    point known = metric_point(query->metric, query->known, row, work->row);
    for (probes &= (1U << work->panel.count) - 1; probes; probes &= probes - 1) {
        int p = __builtin_ctz(probes);
        shortlist_offer(&work->lists[p], row,
                        squared_separation(work->panel.points[p], known, query->known->features));
    }
}

static void search_panel(const screening *job, workspace *work)
{
    const coarse_kernels *kernel = kernels()->coarse;
    size_t rows = job->query->known->rows;
    fill_lines(work->turn_minima, job->in_turn.groups, INFINITY);
    fill_lines(work->class_minima, job->by_class.groups, INFINITY);
    for (size_t first = 0; first < rows; first += job->block) {
        size_t count = min_size(job->block, rows - first);
        kernel->estimate(&work->panel.coarse, &job->known->rows, first, count, work->estimates);
        grouping limited = set_limits(job, work, first, count);
        size_t hits = kernel->within(work->estimates, limited.of_row + first, count, work->limits,
                                     work->hits);
        for (size_t i = 0; i < hits; i++)
            measure_hit(job->query, work, first + work->hits[i].row, work->hits[i].probes);
    }
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const screening *job = shared;
    workspace work;
    FSP_TRY(workspace_new(run, job, &work));
    for (size_t first = begin; first < end; first += PANEL_PROBES) {
        panel_fill(job->query, job->known, first, min_size(PANEL_PROBES, end - first), &work.panel);
        search_panel(job, &work);
        for (size_t p = 0; p < work.panel.count; p++)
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
        of_row[i] = i < rule->groups ? (int32_t)i : of_row[i - rule->groups];
    return FSP_OK;
}

fsp_status screen_neighbours(fsp_run *run, const neighbour_query *query, const sketch *known)
{
    enum { CACHED_ROWS = 4092, PANELS_PER_WORKSPACE = 4 };
    size_t rows = query->known->rows;
    screening job = {.query = query, .known = known};
    if (query->rows)
        FSP_TRY(deal_in_turn(run, rows, query->rows, &job.in_turn));
    if (query->classes)
        job.by_class = (grouping){query->known->labels, query->known->classes, query->classes};
    /* A block is long enough to outweigh the search for its cutoffs. */
    size_t cutoff_work = job.in_turn.groups * query->rows + job.by_class.groups * query->classes;
    job.block = min_size(rows, max_size(CACHED_ROWS, cutoff_work));

    size_t work_per_panel = rows * (known->rows.pairs + 8);
    size_t panels = grain_for(work_per_panel / PANELS_PER_WORKSPACE);
    return parallel_for(run, query->probes->rows, panels * PANEL_PROBES, search_probes, &job);
}
