/* The test samples that a pipeline got most wrong. */
#include "report/model_figures.h"
#include "report/picture.h"
#include "report/reading.h"

#include <string.h>

enum { MOST_MISTAKES = 12 };

typedef struct mistake {
    const char *name, *truth, *predicted;
    size_t row, times;
    double confidence;
} mistake;

static mistake read_mistake(const json_t *entry)
{
    return (mistake){.name = text_at(entry, "name"),
                     .truth = text_at(entry, "truth"),
                     .predicted = text_at(entry, "predicted"),
                     .row = count_at(entry, "row"),
                     .times = count_at(entry, "times"),
                     .confidence = json_number_value(json_object_get(entry, "confidence"))};
}

/* False too if the row belongs to another data set, such as a separate test set. */
static bool has_image(const fsp_data *data, const mistake *wrong)
{
    return data && data->width && !data->missing && data->labels && wrong->row < data->rows &&
           strcmp(data->class_names[data->labels[wrong->row]], wrong->truth) == 0 &&
           (!data->row_names || strcmp(data->row_names[wrong->row], wrong->name) == 0);
}

static fsp_status draw_mistakes(fsp_run *run, page *out, const mistake *mistakes, size_t count,
                                const fsp_data *data, const char *pipeline)
{
    picture pictures[MOST_MISTAKES] = {0};
    const char *caption;
    double *buffer;
    TRY_SCRATCH(run, buffer, data->features);
    for (size_t i = 0; i < count; i++) {
        const mistake *wrong = &mistakes[i];
        const double *row = data_row(data, wrong->row, buffer);
        /* Bytes keep their brightness: a dark photo is often the cause. */
        grey_range range = data->bytes ? (grey_range){0, 255} : grey_range_of(row, data->features);
        FSP_TRY(picture_shade(run, row, data_form_of(data), range, &pictures[i].image));
        TRY_TEXT(run, pictures[i].label, "%s → %s", wrong->truth, wrong->predicted);
        /* The class stands for the folder, and reports get passed on. */
        pictures[i].note = data->row_names ? basename(wrong->name) : NULL;
    }
    TRY_TEXT(run, caption,
             "%s: the worst mistakes on test images, as true class → predicted class.", pipeline);
    return picture_grid(run, out, pictures, count, caption);
}

static void list_mistakes(page *out, const mistake *mistakes, size_t count, const char *pipeline)
{
    page_paragraph(out, "%s: the worst mistakes on test samples.", pipeline);
    page_table(out, "lllrr", "Sample|Class|Taken for|Confidence|Times");
    for (const mistake *wrong = mistakes; wrong < mistakes + count; wrong++) {
        if (*wrong->name)
            page_cell(out, "%s", wrong->name);
        else
            page_cell(out, "row %zu", wrong->row + 1);
        page_cell(out, "%s", wrong->truth);
        page_cell(out, "%s", wrong->predicted);
        page_cell(out, "%.2f", wrong->confidence);
        page_cell(out, "%zu", wrong->times);
    }
    page_table_end(out);
}

fsp_status mistake_figures(fsp_run *run, page *out, const json_t *result, const fsp_data *data)
{
    const json_t *entries = json_object_get(result, "mistakes");
    size_t count = min_size(json_array_size(entries), MOST_MISTAKES);
    if (!count)
        return FSP_OK;
    mistake mistakes[MOST_MISTAKES];
    bool images = true;
    for (size_t i = 0; i < count; i++) {
        mistakes[i] = read_mistake(json_array_get(entries, i));
        images &= has_image(data, &mistakes[i]);
    }
    if (images)
        return draw_mistakes(run, out, mistakes, count, data, text_at(result, "pipeline"));
    list_mistakes(out, mistakes, count, text_at(result, "pipeline"));
    return FSP_OK;
}
