#include "views/prediction.h"

#include <stdlib.h>

static const char *verdict(const json_t *prediction)
{
    if (json_object_get(prediction, "problem"))
        return text_at(prediction, "problem");
    return json_is_null(json_object_get(prediction, "label")) ? "no" : "yes";
}

static void in_words(const json_t *result)
{
    prediction_view_lines(result, verdict);
}

static bool every_photo_matches(const fsp_data *data, const fsp_prediction *found)
{
    for (size_t row = 0; row < fsp_data_table(data).rows;) {
        bool matches = false;
        for (size_t end = prediction_view_photo_end(data, row); row < end; row++)
            matches = matches || found[row].label >= 0;
        if (!matches)
            return false;
    }
    return true;
}

static fsp_status run(session *work)
{
    const char *const *operands = work->given.operands.items;
    TRY(session_load_model(work));
    TRY(session_load_inputs(work, work->model, 2));
    fsp_prediction *found = allocated(calloc(fsp_data_table(work->data).rows, sizeof *found));
    fsp_status status =
        fsp_faces_verify(work->context, work->model, operands[1], work->data, found);
    bool holds = status == FSP_OK && every_photo_matches(work->data, found);
    if (status == FSP_OK)
        work->result = prediction_view_json(work->model, work->data, found);
    free(found);
    TRY(status);
    result_set(work->result, "verified", json_boolean(holds));
    TRY(session_print(work, in_words));
    return holds ? FSP_OK : FSP_ERROR_DATA;
}

const command verify_command = {
    .name = "verify",
    .synopsis = "MODEL NAME PHOTO...",
    .summary = "Check that photos show the named person",
    .details = "Prints yes or no for each face. The exit status is 0 if every photo shows NAME,\n"
               "and 1 if not. For a gallery of vectors, give one table in place of the photos.",
    .examples = "  facespace verify people.fsp ada new.jpg && echo welcome",
    .fewest_operands = 3,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(FALSE_ACCEPT),
    .run = run,
};
