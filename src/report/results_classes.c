/* How one pipeline did, class by class. */
#include "report/results.h"

#include "base/text.h"

enum { HARDEST_SHOWN = 8, MOST_LISTED = 1000, MOST_MAPPED = 48 };

static void write_share(page *out, double share)
{
    page_cell(out, isnan(share) ? "–" : "%.1f", 100 * share);
}

static void write_classes(page *out, const json_t *result, const ranked *order, size_t count)
{
    page_table(out, "lrrr", "Class|Times tested|Recall (%)|Precision (%)");
    for (size_t i = 0; i < count; i++) {
        const json_t *one = item_at(result, "per_class", order[i].index);
        page_cell(out, "%s", text_at(one, "name"));
        page_cell(out, "%zu", count_at(one, "tested"));
        write_share(out, number_at(one, "recall"));
        write_share(out, number_at(one, "precision"));
    }
    page_table_end(out);
}

static fsp_status write_recalls(fsp_run *run, page *out, const json_t *result, size_t classes)
{
    double *hardness;
    ranked *order;
    TRY_SCRATCH(run, hardness, classes);
    for (size_t i = 0; i < classes; i++)
        hardness[i] = -number_at(item_at(result, "per_class", i), "recall");
    FSP_TRY(rank_by_score(run, hardness, classes, &order));
    page_paragraph(out,
                   "The hardest come first. Recall is the share of a class's samples that "
                   "were recognised; precision is the share of its predictions that were right.");
    write_classes(out, result, order, min_size(classes, HARDEST_SHOWN));
    if (classes <= HARDEST_SHOWN)
        return FSP_OK;
    size_t listed = min_size(classes, MOST_LISTED);
    page_markup(out, "<details><summary>%zu more classes</summary>", listed - HARDEST_SHOWN);
    write_classes(out, result, order + HARDEST_SHOWN, listed - HARDEST_SHOWN);
    page_markup(out, "</details>\n");
    return FSP_OK;
}

static chart_cell cell_of(const json_t *triple)
{
    return (chart_cell){.row = (size_t)json_integer_value(json_array_get(triple, 0)),
                        .column = (size_t)json_integer_value(json_array_get(triple, 1)),
                        .count = (size_t)json_integer_value(json_array_get(triple, 2))};
}

static fsp_status rank_by_confusion(fsp_run *run, const json_t *result, size_t classes,
                                    ranked **order)
{
    double *mistakes;
    TRY_SCRATCH_ZEROS(run, mistakes, classes);
    const json_t *triple;
    FOR_EACH_AT(triple, result, "confusion")
    {
        chart_cell cell = cell_of(triple);
        if (cell.row != cell.column && max_size(cell.row, cell.column) < classes) {
            mistakes[cell.row] += cell.count;
            mistakes[cell.column] += cell.count;
        }
    }
    return rank_by_score(run, mistakes, classes, order);
}

static fsp_status draw_confusion(fsp_run *run, page *out, const json_t *result, size_t classes)
{
    size_t side = min_size(classes, MOST_MAPPED), count = 0, *places; /* from 1; 0 if left out */
    const char *names[MOST_MAPPED];
    chart_cell *cells;
    TRY_SCRATCH_ZEROS(run, places, classes);
    TRY_SCRATCH(run, cells, length_at(result, "confusion"));
    ranked *order;
    FSP_TRY(rank_by_confusion(run, result, classes, &order));
    for (size_t i = 0; i < side; i++) {
        size_t label = side < classes ? order[i].index : i;
        places[label] = i + 1;
        names[i] = text_at(item_at(result, "per_class", label), "name");
    }
    const json_t *triple;
    FOR_EACH_AT(triple, result, "confusion")
    {
        chart_cell cell = cell_of(triple);
        if (max_size(cell.row, cell.column) >= classes || !places[cell.row] || !places[cell.column])
            continue;
        double tested = number_at(item_at(result, "per_class", cell.row), "tested");
        cells[count++] = (chart_cell){places[cell.row] - 1, places[cell.column] - 1,
                                      cell.count / tested, cell.count};
    }
    chart how = {.x.title = "Predicted class", .y.title = "True class"};
    TRY_TEXT(run, how.caption,
             "The confusion matrix%s, summed over the trials. Blue is right and "
             "orange is wrong; a deeper colour is a larger share of the row.",
             side < classes ? " of the most confused classes" : "");
    chart_heat_map(out, &how, names, side, cells, count);
    return FSP_OK;
}

fsp_status class_sections(fsp_run *run, page *out, const json_t *result, const char *name)
{
    size_t classes = length_at(result, "per_class");
    if (classes == 0)
        return FSP_OK;
    page_heading(out, "Class by class");
    page_markup(out, "<p>For ");
    page_element(out, "code", "%s", name);
    page_markup(out, ".</p>");
    FSP_TRY(write_recalls(run, out, result, classes));
    return draw_confusion(run, out, result, classes);
}
