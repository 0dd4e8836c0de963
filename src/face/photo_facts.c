#include "face/photo_facts.h"

void withhold_answers(const fsp_data *data, size_t classes, fsp_prediction *predictions,
                      double *scores)
{
    for (size_t row = 0; data->attachment && row < data->rows; row++) {
        if (!row_face(data, row).problem)
            continue;
        predictions[row] = (fsp_prediction){.label = -1, .nearest = -1};
        for (size_t label = 0; scores && label < classes; label++)
            scores[row * classes + label] = 1 / (double)classes;
    }
}
