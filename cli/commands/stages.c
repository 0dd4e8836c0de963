#include "session.h"
#include "spelling.h"
#include "terminal/table.h"

#include <string.h>

static void print_list(const json_t *result)
{
    table grid = {.layout = "lll"};
    table_header(&grid, "stage|role|summary");
    const json_t *stage;
    FOR_EACH_AT (stage, result, "stages") {
        table_cell(&grid, "%s", text_at(stage, "name"));
        table_cell(&grid, "%s", text_at(stage, "role"));
        table_cell(&grid, "%s", text_at(stage, "summary"));
    }
    table_finish(&grid);
    puts("\nJoin stages with |, and list candidates in braces: 'pca | lda | knn(k={1,3,5})'.\n"
         "'facespace stages NAME' shows a stage's parameters.");
}

static void print_names(const char *lead, const json_t *parameter, const char *key)
{
    const json_t *name;
    FOR_EACH_AT (name, parameter, key) {
        printf("%s%s", lead, json_string_value(name));
        lead = ", ";
    }
}

static void print_values(const json_t *parameter)
{
    const char *type = text_at(parameter, "type");
    if (strcmp(type, "flag") == 0)
        printf("true or false");
    else if (strcmp(type, "choice") == 0)
        print_names("one of ", parameter, "choices");
    else
        printf("%s", strcmp(type, "count") == 0 ? "a whole number" : "a number");
    bool open = json_is_true(json_object_get(parameter, "above_min"));
    if (json_is_number(json_object_get(parameter, "min")))
        printf(" %s %.10g", open ? "above" : "from", number_at(parameter, "min"));
    if (json_is_number(json_object_get(parameter, "max")))
        printf(" up to %.10g", number_at(parameter, "max"));
}

static void print_stage(const json_t *result)
{
    const json_t *stage = item_at(result, "stages", 0), *parameter;
    printf("%s: %s\n", text_at(stage, "name"), text_at(stage, "summary"));
    if (!length_at(stage, "parameters"))
        puts("It has no parameters.");
    FOR_EACH_AT (parameter, stage, "parameters") {
        printf("\n  %s: ", text_at(parameter, "name"));
        print_values(parameter);
        if (*text_at(parameter, "default"))
            printf("; default %s", text_at(parameter, "default"));
        print_names("; not with ", parameter, "excludes");
        printf("\n      %s\n", text_at(parameter, "help"));
    }
}

static fsp_status keep_only(json_t *result, const char *name)
{
    spelling guess = spelling_of(name, strlen(name));
    json_t *stage;
    FOR_EACH_AT (stage, result, "stages") {
        if (strcmp(text_at(stage, "name"), name) == 0) {
            result_set(result, "stages", json_pack("[O]", stage));
            return FSP_OK;
        }
        spelling_consider(&guess, text_at(stage, "name"));
    }
    if (guess.nearest)
        return fail(FSP_ERROR_USAGE, "unknown stage '%s'; did you mean '%s'?", name, guess.nearest);
    return fail(FSP_ERROR_USAGE, "unknown stage '%s'; 'facespace stages' lists them", name);
}

static fsp_status run(session *work)
{
    const text_list *names = &work->given.operands;
    char *text;
    TRY(fsp_stages_describe(work->context, &text));
    work->result = result_from_text(text);
    if (names->count)
        TRY(keep_only(work->result, names->items[0]));
    return session_print(work, names->count ? print_stage : print_list);
}

const command stages_command = {
    .name = "stages",
    .synopsis = "[NAME]",
    .summary = "List the stages, or the parameters of one",
    .details = "A pipeline joins stages with |. Braces list candidates, which cross-validation\n"
               "inside the training data chooses among.",
    .examples = "  facespace stages\n"
                "  facespace stages pca",
    .most_operands = 1,
    .takes = COMMON_OPTIONS,
    .run = run,
};
