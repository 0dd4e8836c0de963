#include "prediction_view.h"

#include "table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *class_name(const fsp_model *model, int32_t label)
{
    return label < 0 ? NULL : fsp_model_class_name(model, (size_t)label);
}

json_t *prediction_view_json(const session *work, const fsp_prediction *found)
{
    const fsp_model *model = work->model;
    fsp_table input = fsp_data_table(work->data);
    json_t *list = json_array();
    for (size_t i = 0; i < input.rows; i++) {
        fsp_face face = fsp_data_face(work->data, i);
        json_t *box = face.width ? json_pack("{si si si si}", "x", face.x, "y", face.y, "width",
                                             face.width, "height", face.height)
                                 : NULL;
        result_append(list,
                      json_pack("{so ss? ss? sf so* ss*}", "input", result_name(input.row_names[i]),
                                "label", class_name(model, found[i].label), "nearest",
                                class_name(model, found[i].nearest), "confidence",
                                found[i].confidence, "box", box, "problem", face.problem));
    }
    return allocated(json_pack("{so}", "predictions", list));
}

const char *prediction_view_answer(const json_t *prediction)
{
    if (json_object_get(prediction, "problem"))
        return text_at(prediction, "problem");
    return json_is_null(json_object_get(prediction, "label")) ? "unknown"
                                                              : text_at(prediction, "label");
}

/* A stranger's line does not name the nearest class, so the list starts with it. */
static void add_runners_up(table *grid, const json_t *prediction)
{
    const json_t *top = json_object_get(prediction, "top");
    size_t first = !json_is_null(json_object_get(prediction, "label")), length;
    char *text;
    FILE *joined = allocated(open_memstream(&text, &length));
    for (size_t rank = first; rank < json_array_size(top); rank++)
        fprintf(joined, "%s%s %.3f", rank > first ? ", " : "",
                text_at(json_array_get(top, rank), "label"),
                number_at(json_array_get(top, rank), "confidence"));
    fclose(joined);
    table_cell(grid, "%s", (char *)allocated(text));
    free(text);
}

static void add_box(table *grid, const json_t *box)
{
    if (box)
        table_cell(grid, "%zux%zu+%zu+%zu", count_at(box, "width"), count_at(box, "height"),
                   count_at(box, "x"), count_at(box, "y"));
    else
        table_cell(grid, "%s", "");
}

void prediction_view_lines(const json_t *result, const char *(*answer)(const json_t *prediction))
{
    static const char *const layouts[] = {"llr", "llrl", "llrll"};
    const json_t *one;
    bool ranked = false, boxed = false;
    FOR_EACH_AT (one, result, "predictions") {
        ranked = ranked || json_object_get(one, "top");
        boxed = boxed || json_object_get(one, "box");
    }
    table grid = {.layout = layouts[ranked + boxed], .tabs = !isatty(STDOUT_FILENO)};
    FOR_EACH_AT (one, result, "predictions") {
        table_cell(&grid, "%s", text_at(one, "input"));
        table_cell(&grid, "%s", answer(one));
        table_cell(&grid, "%.3f", number_at(one, "confidence"));
        if (ranked)
            add_runners_up(&grid, one);
        if (boxed)
            add_box(&grid, json_object_get(one, "box"));
    }
    table_finish(&grid);
}

size_t prediction_view_photo_end(const fsp_data *data, size_t first)
{
    fsp_table input = fsp_data_table(data);
    size_t end = first + 1;
    while (end < input.rows && fsp_data_face(data, end).width &&
           strcmp(input.row_names[end], input.row_names[first]) == 0)
        end++;
    return end;
}
