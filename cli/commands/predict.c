#include "session.h"
#include "table.h"

#include <stdlib.h>
#include <unistd.h>

static const char *class_name(const fsp_model *model, int32_t label)
{
    return label < 0 ? NULL : fsp_model_class_name(model, (size_t)label);
}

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
    const fsp_model *model = work->model;
    fsp_table input = fsp_data_table(work->data);
    json_t *list = json_array();
    for (size_t i = 0; i < input.rows; i++) {
        json_t *one =
            json_pack("{so ss? ss sf}", "input", result_name(input.row_names[i]), "label",
                      class_name(model, found[i].label), "nearest",
                      class_name(model, found[i].nearest), "confidence", found[i].confidence);
        result_append(list, one);
        if (scores)
            result_set(one, "top",
                       take_top(model, scores + i * fsp_model_classes(model), work->given.top));
    }
    return allocated(json_pack("{so}", "predictions", list));
}

static void add_runners_up(table *grid, const json_t *top)
{
    char *text;
    size_t length;
    FILE *joined = allocated(open_memstream(&text, &length));
    for (size_t rank = 1; rank < json_array_size(top); rank++)
        fprintf(joined, "%s%s %.3f", rank > 1 ? ", " : "",
                text_at(json_array_get(top, rank), "label"),
                number_at(json_array_get(top, rank), "confidence"));
    fclose(joined);
    table_cell(grid, "%s", (char *)allocated(text));
    free(text);
}

static void in_words(const json_t *result)
{
    const json_t *one = json_array_get(json_object_get(result, "predictions"), 0);
    bool ranked = json_object_get(one, "top");
    table grid = {.layout = ranked ? "llrl" : "llr", .tabs = !isatty(STDOUT_FILENO)};
    FOR_EACH_AT (one, result, "predictions") {
        table_cell(&grid, "%s", text_at(one, "input"));
        table_cell(&grid, "%s",
                   json_is_null(json_object_get(one, "label")) ? "unknown" : text_at(one, "label"));
        table_cell(&grid, "%.3f", number_at(one, "confidence"));
        if (ranked)
            add_runners_up(&grid, json_object_get(one, "top"));
    }
    table_finish(&grid);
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
               "class and a confidence from 0 to 1; in a pipe or file, tabs separate them.",
    .examples = "  facespace predict people.fsp new.jpg\n"
                "  facespace predict people.fsp inbox/ --top 3 --json\n"
                "  facespace predict genes.fsp patients.csv | cut -f2",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(TOP),
    .run = run,
};
