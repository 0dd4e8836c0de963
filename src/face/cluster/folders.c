/* The folder is built under another name and then renamed, so it appears whole or not at all. */
#include "face/cluster/folders.h"

#include "base/output.h"
#include "base/parallel.h"
#include "base/text.h"
#include "face/cluster/cluster.h"
#include "face/cluster/snapshot.h"
#include "face/photo_facts.h"
#include "io/images/encode.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 100, OPEN_FOLDERS = 4, SIDE = 256 };
/* Room for a detector to find the face again, and for its alignment. */
static const double margin = 1.7;

typedef struct crop_writing {
    const fsp_data *faces;
    const int32_t *clusters;
    size_t count; /* of clusters */
    const char *draft;
} crop_writing;

static fsp_status cannot_create(fsp_run *run, const char *path)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot create %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

/* The row's number keeps photos of one name apart. */
static fsp_status save_crop(fsp_run *run, const crop_writing *job, size_t row, const raster *photo)
{
    const char *name = basename(job->faces->row_names[row]), *path;
    size_t stem = min_size(strcspn(name, "."), LONGEST_STEM);
    while (stem && (name[stem] & 0xC0) == 0x80) /* not inside a character */
        stem--;
    TRY_TEXT(run, path, "%s/%s/%04zu_%.*s.jpg", job->draft,
             cluster_name_of((size_t)job->clusters[row], job->count).characters, row + 1, (int)stem,
             name);
    raster crop;
    const uint8_t *file;
    size_t size;
    output_file *output;
    /* Centred even at the photo's edge, so that training takes this face and no neighbour. */
    region area = snapshot_around(row_face(job->faces, row), margin);
    FSP_TRY(snapshot_cut(run, photo, area, SIDE, &crop));
    FSP_TRY(jpeg_encode(run, &crop, &file, &size));
    FSP_TRY(output_open(run, path, OUTPUT_OWNER_ONLY, &output));
    fwrite(file, 1, size, output->stream);
    return output_commit(run, output);
}

/* A photo is decoded once, by the task of its first row. */
static fsp_status save_photo(fsp_run *run, void *shared, size_t first)
{
    const crop_writing *job = shared;
    const char *const *paths = job->faces->row_names;
    if (first > 0 && strcmp(paths[first], paths[first - 1]) == 0)
        return FSP_OK;
    raster photo = {0};
    for (size_t row = first; row < job->faces->rows && strcmp(paths[row], paths[first]) == 0;
         row++) {
        if (job->clusters[row] < 0)
            continue;
        if (!photo.pixels)
            FSP_TRY(snapshot_source(run, job->faces, row, &photo));
        arena mark = run->scratch;
        FSP_TRY(save_crop(run, job, row, &photo));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status fill_draft(fsp_run *run, crop_writing *job, const cluster_members *members)
{
    for (size_t c = 0; c < members->count; c++) {
        const char *path;
        TRY_TEXT(run, path, "%s/%s", job->draft, cluster_name_of(c, job->count).characters);
        if (members->starts[c] < members->starts[c + 1] && mkdir(path, S_IRWXU) != 0)
            return cannot_create(run, path);
    }
    return parallel_tasks(run, job->faces->rows, save_photo, job);
}

fsp_status clusters_save_crops(fsp_run *run, const fsp_data *faces, const int32_t *clusters,
                               const char *folder)
{
    cluster_members members;
    FSP_TRY(cluster_members_of(run, faces, clusters, &members));
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    char *draft;
    TRY_TEXT(run, draft, "%.*s.partial-XXXXXX", (int)length, folder);
    if (!mkdtemp(draft))
        return cannot_create(run, folder);
    fsp_status status =
        fill_draft(run, &(crop_writing){faces, clusters, members.count, draft}, &members);
    /* This fails if anything but an empty folder has the name. */
    if (status == FSP_OK && rename(draft, folder) != 0)
        status = cannot_create(run, folder);
    if (status != FSP_OK)
        nftw(draft, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status;
}
