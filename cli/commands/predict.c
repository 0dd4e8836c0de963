#include "prediction_view.h"

#include <stdlib.h>

/* Takes the likeliest classes out of a row of scores. Those without any support are left out. */
static json_t *take_top(const fsp_model *model, double *scores, size_t count)
{
    json_t *top = allocated(json_array());
    while (json_array_size(top) < count) {
        size_t best = 0;
        for (size_t label = 1; label < fsp_model_classes(model); label++)
            best = scores[label] > scores[best] ? label : best;
        if (scores[best] <= 0)
            break;
        result_append(top, json_pack("{ss sf}", "label", fsp_model_class_name(model, best),
                                     "confidence", scores[best]));
        scores[best] = 0;
    }
    return top;
}

static json_t *describe(const session *work, const fsp_prediction *found, double *scores)
{
    json_t *result = prediction_view_json(work, found), *one;
    size_t classes = fsp_model_classes(work->model);
    FOR_EACH_AT (one, result, "predictions")
        if (scores && found[one_index].nearest >= 0)
            result_set(one, "top",
                       take_top(work->model, scores + one_index * classes, work->given.top));
    return result;
}

static void in_words(const json_t *result)
{
    prediction_view_lines(result, prediction_view_answer);
}

static fsp_status run(session *work)
{
    TRY(session_load_probes(work));
    size_t rows = fsp_data_table(work->data).rows, classes = fsp_model_classes(work->model);
    fsp_prediction *found = allocated(calloc(rows, sizeof *found));
    double *scores =
        work->given.top && classes ? allocated(calloc(rows * classes, sizeof *scores)) : NULL;
    fsp_status status = fsp_model_predict(work->context, work->model, work->data, found, scores);
    if (status == FSP_OK)
        work->result = describe(work, found, scores);
    free(scores);
    free(found);
    return status == FSP_OK ? session_print(work, in_words) : status;
}

const command predict_command = {
    .name = "predict",
    .synopsis = "MODEL INPUT...",
    .summary = "Name the class of each image or row",
    .details = "INPUT is images, folders of images or one table. Each line has the input, its\n"
               "class and a confidence from 0 to 1; in a pipe or file, tabs separate them.\n"
               "A face model answers unknown for strangers, and gives each detected face a line.",
    .examples = "  facespace predict people.fsp new.jpg\n"
                "  facespace predict people.fsp inbox/ --top 3 --json\n"
                "  facespace predict genes.fsp patients.csv | cut -f2",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(TOP),
    .run = run,
};
