#include "session.h"
#include "terminal/table.h"
#include "views/model.h"

#include <string.h>

static void add_array(table *grid, const json_t *stage, const json_t *array)
{
    const json_t *shape = json_object_get(array, "shape");
    json_int_t rows = json_integer_value(json_array_get(shape, 0));
    table_cell(grid, "%s.%s", text_at(stage, "name"), text_at(array, "name"));
    table_cell(grid, "%s", text_at(array, "type"));
    if (json_array_size(shape) == 2)
        table_cell(grid, "%lld x %lld", rows, json_integer_value(json_array_get(shape, 1)));
    else
        table_cell(grid, "%lld", rows);
}

static void print_arrays(const json_t *model)
{
    table grid = {.layout = "lll"};
    table_header(&grid, "array|type|shape");
    const json_t *stage, *array;
    FOR_EACH_AT (stage, model, "stages")
        FOR_EACH_AT (array, stage, "arrays")
            add_array(&grid, stage, array);
    stage = json_object_get(model, "gallery");
    FOR_EACH_AT (array, stage, "arrays")
        add_array(&grid, stage, array);
    putchar('\n');
    table_finish(&grid);
}

static void print_classes(const json_t *model)
{
    table grid = {.layout = "llll", .indent = 2};
    const json_t *name;
    FOR_EACH_AT (name, model, "class_names")
        table_cell(&grid, "%s", json_string_value(name));
    if (grid.count)
        puts("\nClasses:");
    while (grid.count % strlen(grid.layout))
        table_cell(&grid, "%s", "");
    table_finish(&grid);
}

static void in_words(const json_t *model)
{
    print_line("Pipeline: %s", text_at(model, "pipeline"));
    model_view_stages(model);
    print_arrays(model);
    model_view_search(model, SIZE_MAX);
    print_classes(model);
}

static fsp_status run(session *work)
{
    TRY(fsp_model_load(work->context, work->given.operands.items[0], &work->model));
    TRY(session_query(work, fsp_model_describe));
    return session_print(work, in_words);
}

const command inspect_command = {
    .name = "inspect",
    .synopsis = "MODEL",
    .summary = "Show what a model holds",
    .details = "Lists its pipeline, stages, fitted arrays, candidates and classes.",
    .examples = "  facespace inspect people.fsp\n"
                "  facespace inspect people.fsp --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | WITH(REPORT),
    .run = run,
};
