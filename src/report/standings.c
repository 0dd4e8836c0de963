#include "report/standings.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_NAME = 42 }; /* that a legend can hold */

fsp_status rank_results(fsp_run *run, const json_t *document, standings *field)
{
    size_t count = length_at(document, "results");
    *field = (standings){.document = document, .metric = shown_metric_of(document), .count = count};
    double *merits;
    TRY_SCRATCH(run, merits, count);
    TRY_SCRATCH(run, field->names, count);
    for (size_t i = 0; i < count; i++)
        merits[i] =
            merit(field->metric, shown_result(field->metric, item_at(document, "results", i)).mean);
    FSP_TRY(rank_by_score(run, merits, count, &field->order));
    for (size_t place = 0; place < count; place++) {
        const char *name = text_at(result_in(field, place), "name");
        const char *text = text_at(result_in(field, place), "pipeline");
        bool is_named = *name && strcmp(name, text) != 0;
        field->names[place] = is_named ? name : text;
        if (!is_named && strlen(text) > LONGEST_NAME)
            TRY_TEXT(run, field->names[place], "Pipeline %zu", field->order[place].index + 1);
    }
    return FSP_OK;
}

void spell_pipelines(page *out, const standings *field)
{
    for (size_t place = 0; place < field->count; place++) {
        const char *text = text_at(result_in(field, place), "pipeline");
        if (strcmp(text, field->names[place]) == 0)
            continue;
        page_markup(out, "<p class='note'>");
        page_text(out, "%s is ", field->names[place]);
        page_element(out, "code", "%s", text);
        page_markup(out, "</p>\n");
    }
}
