/* The test samples that a pipeline got most wrong. */
#include "report/model_figures.h"
#include "report/picture.h"
#include "report/reading.h"

#include <string.h>

enum { MOST_MISTAKES = 12 };

/* False too if the row belongs to another data set, such as a separate test set. */
static bool has_image(const fsp_data *data, const json_t *mistake)
{
    size_t row = count_at(mistake, "row");
    return data && data->width && !data->missing && data->labels && row < data->rows &&
           strcmp(data->class_names[data->labels[row]], text_at(mistake, "truth")) == 0 &&
           (!data->row_names || strcmp(data->row_names[row], text_at(mistake, "name")) == 0);
}

static fsp_status draw_mistakes(fsp_run *run, page *out, const json_t *mistakes, size_t count,
                                const fsp_data *data, const char *pipeline)
{
    picture pictures[MOST_MISTAKES] = {0};
    const char *caption;
    double *buffer;
    TRY_SCRATCH(run, buffer, data->features);
    for (size_t i = 0; i < count; i++) {
        const json_t *wrong = json_array_get(mistakes, i);
        const double *row = data_row(data, count_at(wrong, "row"), buffer);
        /* Bytes keep their brightness: a dark photo is often the cause. */
        value_range range = data->bytes ? (value_range){0, 255} : range_of(row, data->features);
        FSP_TRY(picture_shade(run, row, data_form_of(data), range, &pictures[i].image));
        TRY_TEXT(run, pictures[i].label, "%s → %s", text_at(wrong, "truth"),
                 text_at(wrong, "predicted"));
        /* The class stands for the folder, and reports get passed on. */
        pictures[i].note = data->row_names ? basename(text_at(wrong, "name")) : NULL;
    }
    TRY_TEXT(run, caption,
             "%s: the worst mistakes on test images, as true class → predicted class.", pipeline);
    return picture_grid(run, out, pictures, count, caption);
}

static void list_mistakes(page *out, const json_t *mistakes, size_t count, const char *pipeline)
{
    page_paragraph(out, "%s: the worst mistakes on test samples.", pipeline);
    page_table(out, "lllrr", "Sample|Class|Taken for|Confidence|Times");
    for (size_t i = 0; i < count; i++) {
        const json_t *wrong = json_array_get(mistakes, i);
        if (*text_at(wrong, "name"))
            page_cell(out, "%s", text_at(wrong, "name"));
        else
            page_cell(out, "row %zu", count_at(wrong, "row") + 1);
        page_cell(out, "%s", text_at(wrong, "truth"));
        page_cell(out, "%s", text_at(wrong, "predicted"));
        page_cell(out, "%.2f", json_number_value(json_object_get(wrong, "confidence")));
        page_cell(out, "%zu", count_at(wrong, "times"));
    }
    page_table_end(out);
}

fsp_status mistake_figures(fsp_run *run, page *out, const json_t *result, const char *name,
                           const fsp_data *data)
{
    const json_t *mistakes = json_object_get(result, "mistakes");
    size_t count = min_size(json_array_size(mistakes), MOST_MISTAKES);
    if (!count)
        return FSP_OK;
    bool images = true;
    for (size_t i = 0; i < count; i++)
        images &= has_image(data, json_array_get(mistakes, i));
    if (images)
        return draw_mistakes(run, out, mistakes, count, data, name);
    list_mistakes(out, mistakes, count, name);
    return FSP_OK;
}
