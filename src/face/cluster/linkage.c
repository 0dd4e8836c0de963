/* A merged cluster never scores higher with a third than the better of its parts did. So an old
 * link's score is an upper bound, and is only renewed when the link reaches the top of the heap. */
#include "face/cluster/linkage.h"

#include "base/parallel.h"
#include "face/gallery/space.h"

#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 512, STEPS_PER_POLL = 4096 };

/* The chance that a face seen once reaches the threshold with some stranger. */
static const double stray_rate = 0.15;
/* Fewer count as this many, since the people of one album look more alike than people at large. */
enum { FEWEST_CLUSTERS = 256 };

typedef struct pair_link {
    float score;
    uint32_t first, second;
} pair_link;

typedef struct link_heap {
    pair_link *items; /* the best is first */
    size_t count;
} link_heap;

/* A cluster is known by one of its faces, whose vector and offset hold the cluster's means. */
typedef struct clustering {
    linkage_input input;
    size_t faces, clusters;
    uint32_t *owners, *sizes;
    uint32_t *next; /* each cluster's faces form a ring */
    float *missed;  /* no pair that a cluster's links left out scores higher */
    float lowest;   /* no threshold lies below it */
    link_heap links;
} clustering;

double linkage_threshold(const linkage_input *input, size_t clusters)
{
    if (input->threshold > 0)
        return input->threshold;
    return threshold_at((calibration){input->strangers, input->strangers},
                        max_size(clusters, FEWEST_CLUSTERS), stray_rate);
}

static void sift_down(link_heap heap, size_t place)
{
    pair_link moved = heap.items[place];
    for (size_t child; (child = 2 * place + 1) < heap.count; place = child) {
        child += child + 1 < heap.count && heap.items[child + 1].score > heap.items[child].score;
        if (heap.items[child].score <= moved.score)
            break;
        heap.items[place] = heap.items[child];
    }
    heap.items[place] = moved;
}

static bool share_a_photo(const clustering *job, uint32_t a, uint32_t b)
{
    const size_t *photos = job->input.photos;
    if (!photos)
        return false;
    uint32_t smaller = job->sizes[a] < job->sizes[b] ? a : b, larger = smaller == a ? b : a;
    for (uint32_t i = 0, face = smaller; i < job->sizes[smaller]; i++, face = job->next[face]) {
        size_t other = face;
        while (other > 0 && photos[other - 1] == photos[face])
            other--;
        for (; other < job->faces && photos[other] == photos[face]; other++)
            if (job->owners[other] == larger)
                return true;
    }
    return false;
}

static float score_of(const clustering *job, uint32_t a, uint32_t b)
{
    float_matrix means = job->input.vectors;
    return job->input.offsets[a] + job->input.offsets[b] -
           logf(vector_distance(floats_row(means, a), floats_row(means, b), means.columns));
}

/* ---- Finding links ---- */

/* The clusters in a row. Those from `settled` on get links to the ones before them. */
typedef struct link_search {
    clustering *job;
    uint32_t *clusters;
    float_matrix means;
    float *references; /* exp(offset), so that a pair is judged without a logarithm */
    size_t settled;
    pair_link *found; /* LINKS for each, in rising order; empty ones have the lowest score */
} link_search;

static void keep_best(const link_search *search, size_t row, const float *cosines, size_t first,
                      size_t count)
{
    pair_link *best = search->found + (row - search->settled) * LINKS;
    const float *references = search->references + first;
    float own = search->references[row], reach = own * expf(-best->score);
    int any = 0; /* most blocks have no candidate, and this loop is vectorised */
#pragma omp simd reduction(| : any)
    for (size_t j = 0; j < count; j++)
        any |= 1 - cosines[j] < reach * references[j];
    for (size_t j = 0; any && j < count; j++) {
        if (!(1 - cosines[j] < reach * references[j]))
            continue;
        pair_link link = {logf(own * references[j] / distance_at(cosines[j])),
                          search->clusters[first + j], search->clusters[row]};
        if (link.score <= best->score || share_a_photo(search->job, link.first, link.second))
            continue;
        size_t k = 1;
        for (; k < LINKS && best[k].score < link.score; k++)
            best[k - 1] = best[k];
        best[k - 1] = link;
        reach = own * expf(-best->score);
    }
}

static fsp_status search_block(fsp_run *run, void *shared, size_t block)
{
    const link_search *search = shared;
    size_t begin = search->settled + block * BLOCK_ROWS;
    size_t end = min_size(begin + BLOCK_ROWS, search->means.rows);
    float_matrix cosines;
    FSP_TRY(floats_new(run, end - begin, BLOCK_COLUMNS, &cosines));
    for (size_t first = 0; first < end; first += BLOCK_COLUMNS) {
        size_t count = min_size(BLOCK_COLUMNS, end - first);
        floats_multiply(run, 1, floats_rows(search->means, begin, end - begin),
                        floats_transposed(floats_rows(search->means, first, count)), 0,
                        floats_columns(cosines, 0, count));
        for (size_t row = max_size(begin, first); row < end; row++)
            keep_best(search, row, floats_row(cosines, row - begin), first,
                      min_size(count, row - first));
    }
    return FSP_OK;
}

static bool may_miss_pairs(const clustering *job, uint32_t face, double threshold)
{
    return job->missed[job->owners[face]] > threshold;
}

static fsp_status line_up(fsp_run *run, clustering *job, double threshold, link_search *search)
{
    size_t size = job->input.vectors.columns, count = 0;
    *search = (link_search){.job = job};
    TRY_SCRATCH(run, search->clusters, job->clusters);
    TRY_SCRATCH(run, search->references, job->clusters);
    FSP_TRY(floats_new(run, job->clusters, size, &search->means));
    for (int unsettled = 0; unsettled <= 1; unsettled++) {
        search->settled = count;
        for (uint32_t face = 0; face < job->faces; face++) {
            if (job->owners[face] != face || may_miss_pairs(job, face, threshold) != unsettled)
                continue;
            memcpy(floats_row(search->means, count), floats_row(job->input.vectors, face),
                   size * sizeof(float));
            search->references[count] = expf(job->input.offsets[face]);
            search->clusters[count++] = face;
        }
    }
    return FSP_OK;
}

/* Replaces the links of the clusters that may have missed a pair above the threshold. */
static fsp_status renew_links(fsp_run *run, clustering *job, double threshold)
{
    arena mark = run->scratch;
    link_search search;
    FSP_TRY(line_up(run, job, threshold, &search));
    pair_link *links = job->links.items;
    size_t kept = 0, rows = job->clusters - search.settled;
    for (size_t i = 0; i < job->links.count; i++)
        if (!may_miss_pairs(job, links[i].first, threshold) &&
            !may_miss_pairs(job, links[i].second, threshold))
            links[kept++] = links[i];
    search.found = links + kept;
    for (size_t i = 0; i < rows * LINKS; i++)
        search.found[i] = (pair_link){.score = job->lowest};
    FSP_TRY(parallel_tasks(run, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS, search_block, &search));
    for (size_t i = 0; i < rows; i++)
        job->missed[search.clusters[search.settled + i]] = search.found[i * LINKS].score;
    for (size_t i = 0; i < rows * LINKS; i++)
        if (search.found[i].score > job->lowest)
            links[kept++] = search.found[i];
    job->links.count = kept;
    for (size_t place = kept / 2; place-- > 0;)
        sift_down(job->links, place);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* ---- Merging ---- */

static void merge(clustering *job, uint32_t a, uint32_t b)
{
    uint32_t from = job->sizes[a] < job->sizes[b] ? a : b, into = from == a ? b : a;
    for (uint32_t i = 0, face = from; i < job->sizes[from]; i++, face = job->next[face])
        job->owners[face] = into;
    uint32_t after = job->next[into];
    job->next[into] = job->next[from];
    job->next[from] = after;
    job->sizes[into] += job->sizes[from];

    float share = (float)job->sizes[from] / (float)job->sizes[into];
    float *mean = floats_row(job->input.vectors, into), *offsets = job->input.offsets;
    const float *added = floats_row(job->input.vectors, from);
    for (size_t j = 0; j < job->input.vectors.columns; j++)
        mean[j] += share * (added[j] - mean[j]);
    offsets[into] += share * (offsets[from] - offsets[into]);
    job->missed[into] = fmaxf(job->missed[into], job->missed[from]);
    job->clusters--;
}

/* Until no link lies above the threshold, which falls with each merge. */
static fsp_status merge_along_links(fsp_run *run, clustering *job, double *threshold)
{
    link_heap *heap = &job->links;
    pair_link *top = heap->items;
    for (size_t step = 0; heap->count && top->score > *threshold; step++) {
        if (step % STEPS_PER_POLL == 0)
            FSP_TRY(run_poll(run));
        uint32_t a = job->owners[top->first], b = job->owners[top->second];
        float score = a == b ? job->lowest : score_of(job, a, b);
        if (score > job->lowest && score < top->score) {
            top->score = score;
        } else {
            if (score > job->lowest && !share_a_photo(job, a, b)) {
                merge(job, a, b);
                *threshold = linkage_threshold(&job->input, job->clusters);
            }
            *top = heap->items[--heap->count];
        }
        sift_down(*heap, 0);
    }
    return FSP_OK;
}

fsp_status linkage_run(fsp_run *run, const linkage_input *input, uint32_t **owners)
{
    size_t faces = input->vectors.rows;
    clustering job = {*input, faces, faces, .lowest = (float)linkage_threshold(input, 1)};
    TRY_SCRATCH(run, job.owners, faces);
    TRY_SCRATCH(run, job.sizes, faces);
    TRY_SCRATCH(run, job.next, faces);
    TRY_SCRATCH(run, job.missed, faces);
    TRY_SCRATCH(run, job.links.items, faces * LINKS);
    for (uint32_t face = 0; face < faces; face++) {
        job.owners[face] = job.next[face] = face;
        job.sizes[face] = 1;
        job.missed[face] = INFINITY;
    }
    double threshold = linkage_threshold(input, faces);
    size_t before;
    do {
        before = job.clusters;
        /* The first round is most of the work. */
        progress_scope outer = progress_enter(run, before == faces ? 0.9 : 0);
        FSP_TRY(renew_links(run, &job, threshold));
        FSP_TRY(progress_leave(run, outer));
        FSP_TRY(merge_along_links(run, &job, &threshold));
    } while (job.clusters < before);
    *owners = job.owners;
    return FSP_OK;
}
