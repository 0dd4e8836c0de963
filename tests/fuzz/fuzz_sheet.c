/* The input is a sample sheet or a .cls file, for a table of four samples. */
#include "fuzz/support.h"

#include "io/tables/sheets/sheet_file.h"
#include "io/tables/sheets/sheet_roles.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    static const fsp_load_options variants[] = {
        {0}, {.labelled_only = true}, {.label = "kind", .group = "site", .weight = "w"}};
    static const char *const names[] = {"s1", "s2", "X3.a", "4"};
    const fsp_load_options *options = &variants[input.size % COUNT_OF(variants)];
    table_request request = {.options = options, .label = options->label, .group = options->group};
    sample_sheet *sheet;
    FSP_TRY(
        sheet_open(run, &(table_request){.options = options, .path = fuzz_file(input)}, &sheet));
    FSP_TRY(sheet_gives_labels(run, &request, sheet, &request.labels));

    fsp_data data = {.rows = COUNT_OF(names),
                     .features = 1,
                     .reals = (double[]){1, 2, 3, 4},
                     .row_names = input.size % 2 ? names : NULL,
                     .summary = ""};
    sample_fact facts[FACT_KINDS] = {0};
    FSP_TRY(sheet_find_facts(run, &request, sheet, request.labels, &data, facts));
    fsp_status status = facts_apply(run, &request, facts, &data);
    arena_free(&data.memory);
    return status;
}
