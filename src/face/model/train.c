/* Training a face model: what would give wrong names is left out or refused, around the fit. */
#include "face/enrolment/faceless.h"
#include "face/enrolment/names.h"
#include "face/enrolment/repeats.h"
#include "face/enrolment/subjects.h"
#include "face/model/copies.h"
#include "face/model/samples.h"

/* Images that a caller passed as a table need not have names. */
static const char *row_name(const fsp_data *data, size_t row)
{
    return data->row_names ? data->row_names[row] : "an image";
}

/* Refuses to go on if `kept` has lost all the photos of someone in `all`. */
static fsp_status check_people(fsp_run *run, const fsp_data *all, const fsp_data *kept)
{
    size_t *sizes, present, count = 0;
    const char **faceless, *example = NULL;
    FSP_TRY(data_class_sizes(run, kept, &sizes, &present));
    TRY_SCRATCH(run, faceless, all->classes);
    for (size_t row = 0; row < all->rows; row++)
        if (sizes[all->labels[row]]++ == 0) {
            example = count ? example : row_name(all, row);
            faceless[count++] = all->class_names[all->labels[row]];
        }
    return names_refuse_faceless(run, faceless, count, example);
}

static fsp_status keep_photos(fsp_run *run, const size_t *rows, size_t count, const fsp_data **data)
{
    fsp_data *kept;
    photo_facts *facts;
    TRY_SCRATCH(run, kept, 1);
    TRY_SCRATCH_ZEROS(run, facts, 1);
    FSP_TRY(data_take_rows(run, *data, rows, count, kept));
    facts->framing = photo_facts_of(*data).framing;
    facts->without_network = photo_facts_of(*data).without_network;
    kept->attachment = facts;
    *data = kept;
    return FSP_OK;
}

/* Photos that are taken for crops were never searched for a face, so those that show none are
 * found here. The result is in scratch. */
static fsp_status drop_faceless(fsp_run *run, const fsp_data **data)
{
    const fsp_data *all = *data;
    photo_facts facts = photo_facts_of(all);
    if (facts.unsearched)
        return FSP_OK;
    const char **problems;
    size_t *rows, count = 0;
    FSP_TRY(faceless_find(run, all, all, facts.framing, &problems));
    TRY_SCRATCH(run, rows, all->rows);
    for (size_t row = 0; row < all->rows; row++)
        if (photo_passes(run, row_name(all, row), problems[row]))
            rows[count++] = row;
    if (count == all->rows)
        return FSP_OK;
    FSP_TRY(keep_photos(run, rows, count, data));
    return check_people(run, all, *data);
}

/* The result is in scratch. */
static fsp_status drop_repeats(fsp_run *run, const fsp_data **data)
{
    const fsp_data *all = *data;
    size_t *rows, count, usable = 0;
    FSP_TRY(repeats_leave_out(run, &(fsp_data){0}, all, &rows, &count));
    if (count == all->rows)
        return FSP_OK;
    /* keep_photos drops the notes on unusable faces, so those photos must go now too. */
    for (size_t i = 0; i < count; i++)
        if (photo_passes(run, row_name(all, rows[i]), row_face(all, rows[i]).problem))
            rows[usable++] = rows[i];
    return usable ? keep_photos(run, rows, usable, data) : FSP_OK;
}

static void warn_of_enlarging(fsp_run *run, const fsp_spec *spec, const fsp_data *data)
{
    data_form asked = spec ? face_crop_form(spec) : (data_form){0};
    if (photo_facts_of(data).framing.detected &&
        (asked.width > data->width || asked.height > data->height))
        run_warn(run,
                 "the faces were loaded at %zux%zu, and the pipeline enlarges them; load them "
                 "at %zux%zu",
                 data->width, data->height, asked.width, asked.height);
}

fsp_status face_model_train(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                            const fsp_face_options *options, fsp_model *model)
{
    if (data->labels) {
        FSP_TRY(names_check(run, data));
        FSP_TRY(subjects_for_training(run, &data));
        FSP_TRY(drop_faceless(run, &data));
        if (data->width)
            FSP_TRY(drop_repeats(run, &data));
    }
    warn_of_enlarging(run, spec, data);
    FSP_TRY(face_model_fit(run, spec, data, options, model));
    return copies_refuse(run, model, 0, model->samples,
                         model->samples == data->rows ? data->row_names : NULL);
}
