#include "face/cluster/cluster.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/sort.h"
#include "face/cluster/linkage.h"
#include "face/cluster/reference.h"
#include "face/gallery/gallery.h"
#include "face/photo_facts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static fsp_status check_input(fsp_run *run, const fsp_data *faces, double threshold)
{
    if (!(threshold >= 0 && threshold <= 100))
        return run_fail(run, FSP_ERROR_USAGE, "the threshold must lie between 0 and 100");
    if (faces->rows > LIMIT_CLUSTERED_FACES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu faces are more than the %d that can be clustered; divide them",
                        faces->rows, LIMIT_CLUSTERED_FACES);
    if (faces->width && !faces->embeddings.size)
        return run_fail(run, FSP_ERROR_USAGE,
                        "clustering photos needs a network's vectors; run 'facespace models get', "
                        "and do not choose the embedder 'none'");
    size_t size = faces->width ? faces->embeddings.size : faces->features;
    if (size < 2 || size > MOST_EMBEDDING_SIZE)
        return run_fail(run, FSP_ERROR_DATA, "a face's vector must have 2 to %d values, not %zu",
                        MOST_EMBEDDING_SIZE, size);
    return memory_check(run, 2.0 * sizeof(float) * (double)faces->rows * (double)size,
                        "cluster fewer faces at once");
}

/* Takes the rows that hold a face. */
static fsp_status gather(fsp_run *run, const fsp_data *faces, linkage_input *input)
{
    gallery_vectors source;
    size_t *photos, count = 0;
    FSP_TRY(gallery_vectors_of(run, faces, false, &source));
    FSP_TRY(floats_new(run, faces->rows, source.given.size, &input->vectors));
    TRY_SCRATCH(run, input->offsets, faces->rows);
    TRY_SCRATCH(run, photos, faces->rows);
    const char *const *paths = faces->width ? faces->row_names : NULL;
    for (size_t row = 0, photo = 0; row < faces->rows; row++) {
        photo += paths && row > 0 && strcmp(paths[row], paths[row - 1]) != 0;
        if (row_face(faces, row).problem)
            continue;
        space_load(&(space){0}, source.given, row, floats_row(input->vectors, count));
        photos[count++] = photo;
    }
    input->vectors.rows = count;
    input->photos = paths ? photos : NULL;
    return FSP_OK;
}

/* Turns each face's owner into its cluster's number: by falling size, then by the first face. */
static fsp_status number_by_size(fsp_run *run, uint32_t *owners, size_t faces, size_t *count)
{
    double *sizes;
    uint32_t *numbers; /* of each owner: from 1, in order of appearance */
    ranked *ranking;
    TRY_SCRATCH_ZEROS(run, sizes, faces);
    TRY_SCRATCH_ZEROS(run, numbers, faces);
    *count = 0;
    for (size_t face = 0; face < faces; face++) {
        if (!numbers[owners[face]])
            numbers[owners[face]] = (uint32_t)++ * count;
        owners[face] = numbers[owners[face]] - 1;
        sizes[owners[face]]++;
    }
    FSP_TRY(rank_by_score(run, sizes, *count, &ranking));
    for (uint32_t rank = 0; rank < *count; rank++)
        numbers[ranking[rank].index] = rank;
    for (size_t face = 0; face < faces; face++)
        owners[face] = numbers[owners[face]];
    return FSP_OK;
}

fsp_status faces_cluster(fsp_run *run, const fsp_data *faces, double threshold, int32_t *clusters,
                         double *threshold_used)
{
    FSP_TRY(check_input(run, faces, threshold));
    linkage_input input = {.threshold = threshold};
    FSP_TRY(gather(run, faces, &input));
    if (!input.vectors.rows)
        return run_fail(run, FSP_ERROR_DATA, "no face was found, so there is nothing to cluster");
    FSP_TRY(reference_find(run, faces->width ? faces->embeddings.network : NULL, input.vectors,
                           input.offsets, &input.strangers));
    uint32_t *owners;
    size_t count;
    FSP_TRY(linkage_run(run, &input, &owners));
    FSP_TRY(number_by_size(run, owners, input.vectors.rows, &count));
    for (size_t row = 0; row < faces->rows; row++)
        clusters[row] = row_face(faces, row).problem ? -1 : (int32_t)*owners++;
    if (threshold_used)
        *threshold_used = linkage_threshold(&input, count);
    return FSP_OK;
}

fsp_status cluster_members_of(fsp_run *run, const fsp_data *faces, const int32_t *clusters,
                              cluster_members *members)
{
    if (!faces->width || !faces->bytes || faces->row_starts || !faces->row_names)
        return run_fail(run, FSP_ERROR_USAGE, "crops and contact sheets need photos, not a table");
    size_t count = 0, *starts;
    TRY_SCRATCH_ZEROS(run, starts, faces->rows + 2);
    TRY_SCRATCH(run, members->rows, faces->rows);
    for (size_t row = 0; row < faces->rows; row++) {
        if (clusters[row] < 0)
            continue;
        if ((size_t)clusters[row] >= faces->rows)
            return run_fail(run, FSP_ERROR_USAGE, "row %zu has cluster %d, but there are %zu rows",
                            row + 1, clusters[row], faces->rows);
        count = max_size(count, (size_t)clusters[row] + 1);
        starts[clusters[row] + 2]++;
    }
    /* Each start is one place to the right, until filling its cluster moves it to the next. */
    for (size_t c = 0; c < count; c++)
        starts[c + 2] += starts[c + 1];
    for (size_t row = 0; row < faces->rows; row++)
        if (clusters[row] >= 0)
            members->rows[starts[clusters[row] + 1]++] = row;
    members->count = count;
    members->starts = starts;
    return FSP_OK;
}

cluster_name cluster_name_of(size_t cluster, size_t count)
{
    cluster_name name;
    int digits = snprintf(NULL, 0, "%zu", count - 1);
    snprintf(name.characters, sizeof name.characters, "person_%0*zu", digits, cluster);
    return name;
}
