#include "stages/classify/neighbours.h"

#include "base/parallel.h"
#include "stages/classify/shortlist.h"

static fsp_status compare_with_all(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const neighbour_query *query = shared;
    size_t features = query->known->features;
    shortlist list;
    double *buffers;
    FSP_TRY(shortlist_new(run, query, &list));
    TRY_SCRATCH(run, buffers, 2 * features);
    for (size_t i = begin; i < end; i++) {
        point probe = metric_point(query->metric, query->probes, i, buffers);
        for (size_t row = 0; row < query->known->rows; row++) {
            point known = metric_point(query->metric, query->known, row, buffers + features);
            shortlist_offer(&list, row, squared_separation(probe, known, features));
        }
        shortlist_deliver(&list, i);
    }
    return run_poll(run);
}

fsp_status find_neighbours(fsp_run *run, const neighbour_query *query)
{
    const fsp_data *known = query->known;
    neighbour_query job = *query;
    job.rows = min_size(job.rows, known->rows);
    job.classes = min_size(job.classes, known->classes);
    return parallel_for(run, job.probes->rows, grain_for(known->rows * known->features),
                        compare_with_all, &job);
}
