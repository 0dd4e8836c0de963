#include "face/loading/vector_table.h"

#include "base/text.h"
#include "face/enrolment/faceless.h"
#include "face/gallery/gallery.h"
#include "face/loading/photos.h"
#include "face/photo_facts.h"
#include "io/load.h"
#include "io/tables/labels.h"

#include <string.h>

typedef struct embedding {
    bool one_face;
    fsp_data *table;
    size_t *rows; /* of the loaded faces, for each of the table's */
} embedding;

static fsp_status choose_rows(fsp_run *run, const fsp_data *faces, embedding *job)
{
    TRY_SCRATCH(run, job->rows, faces->rows);
    for (size_t row = 0; row < faces->rows; row++)
        if (photo_passes(run, faces->row_names[row], row_face(faces, row).problem))
            job->rows[job->table->rows++] = row;
    if (!job->table->rows)
        return run_fail(run, FSP_ERROR_DATA,
                        "no face found; give --detect never if the photos are crops");
    return FSP_OK;
}

static fsp_status copy_vectors(fsp_run *run, const fsp_data *faces, const embedding *job)
{
    gallery_vectors all;
    FSP_TRY(gallery_vectors_of(run, faces, !faces->embeddings.size, &all));
    vector_rows source = all.given.size ? all.given : all.descriptors;
    double *values;
    job->table->features = source.size;
    FSP_TRY(data_add_reals(run, job->table, &values));
    for (size_t i = 0; i < job->table->rows; i++)
        for (size_t j = job->rows[i] * source.size, end = j + source.size; j < end; j++)
            *values++ = source.floats ? source.floats[j] : (float)source.bytes[j];
    return FSP_OK;
}

/* The box is part of the name, since a column of its own would be read back as a feature. */
static fsp_status name_rows(fsp_run *run, const fsp_data *faces, const embedding *job)
{
    fsp_data *table = job->table;
    const char **names;
    fsp_face *boxes;
    TRY_SCRATCH(run, names, table->rows);
    TRY_ALLOC(run, &table->memory, boxes, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        fsp_face box = boxes[i] = row_face(faces, job->rows[i]);
        names[i] = faces->row_names[job->rows[i]];
        if (box.width)
            TRY_TEXT(run, names[i], "%s[%dx%d+%d+%d]", names[i], box.width, box.height, box.x,
                     box.y);
    }
    FSP_TRY(photo_facts_attach(run, (photo_facts){.faces = boxes}, table));
    return names_copy(run, &table->memory, names, table->rows, &table->row_names);
}

/* A subfolder names one face of a photo. To give its name to the others would enrol bystanders. */
static fsp_status label_rows(fsp_run *run, const file_listing *listing, const fsp_data *faces,
                             const embedding *job)
{
    for (size_t i = 0; i < listing->count; i++)
        if (!listing->files[i].label)
            return FSP_OK;
    if (faces->rows > listing->count) {
        run_warn(run, "some photos show several faces, so the subfolders give no labels; for a "
                      "table to train on, give --one-face");
        return FSP_OK;
    }
    const char **labels;
    TRY_SCRATCH(run, labels, job->table->rows);
    for (size_t i = 0; i < job->table->rows; i++)
        labels[i] = listing->files[job->rows[i]].label;
    return labels_assign(run, labels, false, job->table);
}

static fsp_status read_table(fsp_run *run, void *self, file_listing *listing, fsp_data *faces)
{
    embedding *job = self;
    face_reading reading = {.one_face = job->one_face, .vectors_only = true};
    FSP_TRY(photos_read_embedded(run, &reading, listing, faces));
    listing->cut_out = true;
    if (!faces->embeddings.size && !listing->options->embedder)
        run_warn(run, "without the networks, the vectors are descriptors, which recognise far "
                      "fewer everyday photos; run 'facespace models get'");
    FSP_TRY(choose_rows(run, faces, job));
    FSP_TRY(copy_vectors(run, faces, job));
    FSP_TRY(name_rows(run, faces, job));
    return label_rows(run, listing, faces, job);
}

fsp_status vector_table_load(fsp_run *run, const fsp_photo *photos, size_t count,
                             const fsp_load_options *options, bool one_face, fsp_data *table)
{
    embedding job = {.one_face = one_face, .table = table};
    table->personal = true;
    fsp_data *faces;
    FSP_TRY(load_unlabelled_photos(run, NULL, photos, count, options,
                                   (photo_reader){read_table, &job, true}, NULL, &faces));
    table->summary = text_format(run, &table->memory, "%s", faces->summary);
    data_free(faces);
    return table->summary ? FSP_OK : FSP_ERROR_MEMORY;
}
