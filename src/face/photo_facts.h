/* What is known of rows that came from photos, beyond their values. It is attached to the data set
 * that a loader made. */
#pragma once

#include "pipeline/fit/model.h"

typedef struct photo_facts {
    const fsp_face *faces; /* optional, one per row */
    face_framing framing;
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
