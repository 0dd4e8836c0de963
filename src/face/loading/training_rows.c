#include "face/loading/training_rows.h"

#include "face/enrolment/faceless.h"
#include "face/enrolment/names.h"

#include <string.h>

static fsp_status check_people(fsp_run *run, const cropping *job)
{
    const file_listing *listing = job->listing;
    const char **faceless, *example = NULL;
    size_t count = 0;
    TRY_SCRATCH(run, faceless, listing->count);
    bool has_face = false;
    for (size_t i = 0; i < listing->count; i++) {
        const listed_file *file = &listing->files[i];
        has_face |= !job->photos[i].faces->problem;
        if (i + 1 < listing->count && strcmp(file[1].label, file->label) == 0)
            continue;
        if (!has_face) {
            example = count ? example : file->path;
            faceless[count++] = file->label;
        }
        has_face = false;
    }
    return names_refuse_faceless(run, faceless, count, example);
}

static void drop_faceless(fsp_run *run, cropping *job, file_listing *listing)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (!photo_passes(run, listing->files[i].path, job->photos[i].faces->problem))
            continue;
        job->photos[kept] = job->photos[i];
        listing->files[kept++] = listing->files[i];
    }
    listing->rejection = (counted_noun){"photo without a face", "photos without a face"};
    listing->skipped[SKIPPED_REJECTED] = listing->count - kept;
    listing->count = kept;
}

/* In the memory of `data`; NULL if no photo has several. */
static fsp_status gather_all_faces(fsp_run *run, const cropping *job, fsp_data *data,
                                   fsp_data **all)
{
    *all = NULL;
    bool several = false;
    for (size_t i = 0; i < job->listing->count; i++)
        several |= job->photos[i].count > 1;
    if (!several)
        return FSP_OK;
    TRY_ZEROS(run, &data->memory, *all, 1);
    fsp_status status = photos_gather(run, job, *all);
    arena_move(&data->memory, &(*all)->memory);
    return status;
}

fsp_status training_rows_gather(fsp_run *run, cropping *job, file_listing *listing, fsp_data *data)
{
    fsp_data *all;
    FSP_TRY(check_people(run, job));
    drop_faceless(run, job, listing);
    FSP_TRY(gather_all_faces(run, job, data, &all));
    for (size_t i = 0; i < listing->count; i++)
        job->photos[i].count = 1;
    FSP_TRY(photos_gather(run, job, data));
    photo_facts facts = photo_facts_of(data);
    facts.all_faces = all;
    return photo_facts_attach(run, facts, data);
}
