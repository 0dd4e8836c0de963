#include "session.h"
#include "table.h"

#include <stdlib.h>
#include <unistd.h>

static const char *class_name(const fsp_model *model, int32_t label)
{
    return label < 0 ? NULL : fsp_model_class_name(model, (size_t)label);
}

static json_t *as_json(const fsp_model *model, const fsp_table *input, const fsp_prediction *found)
{
    json_t *list = json_array();
    for (size_t i = 0; i < input->rows; i++) {
        json_t *one =
            json_pack("{so ss? ss sf}", "input", result_name(input->row_names[i]), "label",
                      class_name(model, found[i].label), "nearest",
                      class_name(model, found[i].nearest), "confidence", found[i].confidence);
        allocated(json_array_append_new(list, one) == 0 ? list : NULL);
    }
    return allocated(json_pack("{so}", "predictions", list));
}

static void print_lines(const fsp_model *model, const fsp_table *input, const fsp_prediction *found)
{
    table grid = {.layout = "llr", .tabs = !isatty(STDOUT_FILENO)};
    for (size_t i = 0; i < input->rows; i++) {
        const char *name = class_name(model, found[i].label);
        table_cell(&grid, "%s", input->row_names[i]);
        table_cell(&grid, "%s", name ? name : "unknown");
        table_cell(&grid, "%.3f", found[i].confidence);
    }
    table_finish(&grid);
}

static fsp_status run(session *work)
{
    TRY(session_load_probes(work));
    fsp_table input = fsp_data_table(work->data);
    fsp_prediction *found = allocated(calloc(input.rows, sizeof *found));
    fsp_status status = fsp_model_predict(work->context, work->model, work->data, found, NULL);
    if (status == FSP_OK && work->given.json) {
        work->result = as_json(work->model, &input, found);
        result_print_json(work->result);
    } else if (status == FSP_OK) {
        print_lines(work->model, &input, found);
    }
    free(found);
    return status;
}

const command predict_command = {
    .name = "predict",
    .synopsis = "MODEL INPUT...",
    .summary = "Name the class of each image or row",
    .details = "INPUT is images, folders of images or one table. Each line has the input, its\n"
               "class and a confidence from 0 to 1; in a pipe or file, tabs separate them.",
    .examples = "  facespace predict people.fsp new.jpg\n"
                "  facespace predict people.fsp inbox/ --json\n"
                "  facespace predict genes.fsp patients.csv | cut -f2",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS,
    .run = run,
};
