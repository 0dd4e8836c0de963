/* What is known of rows that came from photos, beyond their values. It is attached to the data set
 * that a loader made. */
#pragma once

#include "pipeline/fit/model.h"

/* A face among those of its photo, which are consecutive rows. */
typedef struct face_standing {
    size_t rank; /* 0 for the most prominent, which comes first */
    double prominence;
    fsp_face box;
} face_standing;

typedef struct photo_facts {
    const fsp_face *faces;          /* optional, one per row */
    const face_standing *standings; /* likewise */
    /* Of training photos, if any has several: a row for every face, without labels. */
    const fsp_data *all_faces;
    face_framing framing;
    bool unsearched;      /* the load options ruled out a search for faces */
    bool without_network; /* the user asked for no embeddings */
} photo_facts;

static inline fsp_status photo_facts_attach(fsp_run *run, photo_facts facts, fsp_data *data)
{
    TRY_POINTER(data->attachment, arena_copy(run, &data->memory, &facts, 1, sizeof facts));
    return FSP_OK;
}

/* These are zero for data that has none. */
static inline photo_facts photo_facts_of(const fsp_data *data)
{
    return data->attachment ? *(const photo_facts *)data->attachment : (photo_facts){0};
}

static inline fsp_face row_face(const fsp_data *data, size_t row)
{
    const photo_facts *facts = data->attachment;
    return facts && facts->faces ? facts->faces[row] : (fsp_face){0};
}

/* A row with a problem is a placeholder, so it is given no class. `scores` may be NULL. */
void withhold_answers(const fsp_data *data, size_t classes, fsp_prediction *predictions,
                      double *scores);
