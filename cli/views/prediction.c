#include "views/prediction.h"

#include "terminal/progress.h"
#include "terminal/table.h"
#include "views/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *class_name(const fsp_model *model, int32_t label)
{
    return label < 0 ? NULL : fsp_model_class_name(model, (size_t)label);
}

json_t *prediction_view_json(const fsp_model *model, const fsp_data *data,
                             const fsp_prediction *found)
{
    fsp_table input = fsp_data_table(data);
    double threshold = fsp_faces_threshold(model);
    json_t *list = json_array();
    for (size_t i = 0; i < input.rows; i++) {
        fsp_face face = fsp_data_face(data, i);
        json_t *box = box_json(face);
        json_t *one = json_pack("{so ss? ss? sf so* ss*}", "input", result_name(input.row_names[i]),
                                "label", class_name(model, found[i].label), "nearest",
                                class_name(model, found[i].nearest), "confidence",
                                found[i].confidence, "box", box, "problem", face.problem);
        result_append(list, one);
        if (isnan(threshold))
            continue;
        result_set(one, "score", found[i].nearest < 0 ? json_null() : json_real(found[i].score));
        result_set(one, "threshold", json_real(threshold));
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

static void add_padded(table *grid, const char *text, size_t *width)
{
    if (grid->tabs) {
        table_cell(grid, "%s", text);
        return;
    }
    char *shown = escaped(text, strlen(text));
    size_t used = text_width(shown);
    *width = used > *width ? used : *width;
    table_cell(grid, "%s%*s", shown, (int)(*width - used), "");
    free(shown);
}

void prediction_view_batch(const json_t *result, const char *(*answer)(const json_t *prediction),
                           prediction_columns *columns)
{
    static const char *const layouts[] = {"llr", "llrl", "llrll"};
    const json_t *one;
    FOR_EACH_AT (one, result, "predictions") {
        columns->ranked = columns->ranked || json_object_get(one, "top");
        columns->boxed = columns->boxed || json_object_get(one, "box");
    }
    table grid = {.layout = layouts[columns->ranked + columns->boxed],
                  .tabs = !isatty(STDOUT_FILENO)};
    FOR_EACH_AT (one, result, "predictions") {
        add_padded(&grid, text_at(one, "input"), &columns->input_width);
        add_padded(&grid, answer(one), &columns->answer_width);
        table_cell(&grid, "%.3f", number_at(one, "confidence"));
        if (columns->ranked)
            add_runners_up(&grid, one);
        if (columns->boxed)
            box_cell(&grid, json_object_get(one, "box"));
    }
    table_finish(&grid);
}

void prediction_view_lines(const json_t *result, const char *(*answer)(const json_t *prediction))
{
    prediction_view_batch(result, answer, &(prediction_columns){0});
}

void prediction_view_batch_csv(const json_t *result, const fsp_model *model, const double *scores,
                               bool first)
{
    size_t classes = fsp_model_classes(model);
    char *layout = memset(allocated(calloc(classes + 3, 1)), 'l', classes + 2);
    if (first) {
        table header = {.layout = layout};
        table_header(&header, "id|label");
        for (size_t label = 0; label < classes; label++)
            table_cell(&header, "p_%s", fsp_model_class_name(model, label));
        table_finish(&header);
    }
    const json_t *one;
    FOR_EACH_AT (one, result, "predictions") {
        table line = {.layout = layout};
        bool scored = !json_is_null(json_object_get(one, "nearest"));
        table_cell(&line, "%s", text_at(one, "input"));
        table_cell(&line, "%s", prediction_view_answer(one));
        for (size_t label = 0; label < classes; label++)
            table_number(&line, "%g", scored ? scores[one_index * classes + label] : NAN);
        table_finish(&line);
    }
    free(layout);
}

void prediction_view_batch_json(const json_t *result, bool first, bool last)
{
    char *text = result_json_text(result);
    if (!last)
        strrchr(text, ']')[-(int)strlen("\n  ")] = '\0';
    progress_erase();
    fputs(first ? text : strchr(text, '[') + 1, stdout);
    putchar(last ? '\n' : ',');
    free(text);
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
