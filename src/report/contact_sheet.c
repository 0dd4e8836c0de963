#include "report/contact_sheet.h"

#include "base/parallel.h"
#include "face/cluster/cluster.h"
#include "face/cluster/snapshot.h"
#include "face/photo_facts.h"
#include "io/images/encode.h"
#include "report/page.h"

#include <nettle/base64.h>
#include <string.h>

/* These bound the page at about 10 MB. */
enum { MOST_GROUPS = 150, FACES_PER_GROUP = 10, MOST_LONE = 200, SIDE = 112 };
static const double margin = 1.2;

typedef struct thumbnail {
    size_t row;
    char *base64;
    arena memory;
} thumbnail;

typedef struct sheet {
    const fsp_data *faces;
    cluster_members members;
    size_t groups, lone; /* clusters of several faces, and of one */
    thumbnail *shown;    /* in order of cluster */
    size_t count;
} sheet;

static size_t size_of(const sheet *job, size_t cluster)
{
    return job->members.starts[cluster + 1] - job->members.starts[cluster];
}

/* Spread over the cluster, since neighbouring files are often of one occasion. */
static void choose_faces(sheet *job)
{
    for (size_t c = 0; c < job->members.count; c++) {
        size_t size = size_of(job, c), count = min_size(size, FACES_PER_GROUP);
        job->groups += size > 1;
        job->lone += size == 1;
        if (size > 1 ? job->groups > MOST_GROUPS : job->lone > MOST_LONE)
            continue;
        for (size_t i = 0; i < count; i++)
            job->shown[job->count++].row =
                job->members.rows[job->members.starts[c] + i * size / count];
    }
}

static fsp_status make_thumbnail(fsp_run *run, void *shared, size_t index)
{
    const sheet *job = shared;
    thumbnail *made = &job->shown[index];
    raster photo, picture;
    const uint8_t *file;
    size_t length;
    FSP_TRY(snapshot_source(run, job->faces, made->row, &photo));
    region area = snapshot_around(row_face(job->faces, made->row), margin);
    FSP_TRY(snapshot_cut(run, &photo, snapshot_moved_inside(area, photo.size), SIDE, &picture));
    FSP_TRY(jpeg_encode(run, &picture, &file, &length));
    TRY_ZEROS(run, &made->memory, made->base64, BASE64_ENCODE_RAW_LENGTH(length) + 1);
    base64_encode_raw(made->base64, length, file);
    return FSP_OK;
}

/* A page gets passed on, so it leaves out the photo's folders. */
static void write_face(page *out, const sheet *job, const thumbnail *face, const char *label)
{
    const char *name = basename(job->faces->row_names[face->row]);
    page_markup(out, "<div title='");
    page_text(out, "%s", name);
    page_markup(out, "'><img alt='' src='data:image/jpeg;base64,%s'>", face->base64);
    if (label)
        page_element(out, "b", "%s", label);
    page_element(out, "span", "%s", name);
    page_markup(out, "</div>");
}

static void write_groups(page *out, const sheet *job, const int32_t *clusters)
{
    page_heading(out, "Seen more than once");
    if (job->groups > MOST_GROUPS)
        page_paragraph(out, "The first %d of %zu people.", MOST_GROUPS, job->groups);
    for (size_t i = 0, count; i < job->count; i += count) {
        size_t cluster = (size_t)clusters[job->shown[i].row], size = size_of(job, cluster);
        count = min_size(size, FACES_PER_GROUP);
        if (size == 1)
            continue;
        page_markup(out, "<h3>%s <small>%zu faces",
                    cluster_name_of(cluster, job->members.count).characters, size);
        if (count < size)
            page_markup(out, ", of which %zu are shown", count);
        page_markup(out, "</small></h3><div class='faces'>");
        for (size_t k = 0; k < count; k++)
            write_face(out, job, &job->shown[i + k], NULL);
        page_markup(out, "</div>\n");
    }
}

static void write_lone(page *out, const sheet *job, const int32_t *clusters)
{
    page_heading(out, "Seen once");
    if (job->lone > MOST_LONE)
        page_paragraph(out, "The first %d of %zu faces.", MOST_LONE, job->lone);
    page_markup(out, "<div class='faces'>");
    for (size_t i = 0; i < job->count; i++) {
        size_t cluster = (size_t)clusters[job->shown[i].row];
        if (size_of(job, cluster) == 1)
            write_face(out, job, &job->shown[i],
                       cluster_name_of(cluster, job->members.count).characters);
    }
    page_markup(out, "</div>\n");
}

fsp_status report_clusters(fsp_run *run, const fsp_data *faces, const int32_t *clusters,
                           const char *title, const char *path)
{
    sheet job = {.faces = faces};
    FSP_TRY(cluster_members_of(run, faces, clusters, &job.members));
    TRY_SCRATCH_ZEROS(run, job.shown, MOST_GROUPS * FACES_PER_GROUP + MOST_LONE);
    choose_faces(&job);
    fsp_status status = parallel_tasks(run, job.count, make_thumbnail, &job);
    for (size_t i = 0; i < job.count; i++)
        arena_move(&run->scratch, &job.shown[i].memory);
    FSP_TRY(status);

    page *out;
    size_t total = job.members.starts[job.members.count];
    FSP_TRY(page_open(run, path, OUTPUT_OWNER_ONLY, title, &out));
    page_element(
        out, "p class='lead'", "%zu face%s: %zu %s seen more than once, and %zu seen once.", total,
        total == 1 ? "" : "s", job.groups, job.groups == 1 ? "person" : "people", job.lone);
    page_element(
        out, "p class='note'",
        "Blurred faces and false detections resemble each other, and may pass for a person.");
    if (job.groups)
        write_groups(out, &job, clusters);
    if (job.lone)
        write_lone(out, &job, clusters);
    return page_close(run, out);
}
