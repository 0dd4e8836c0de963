#include "session.h"
#include "terminal/table.h"

#include <unistd.h>

static void add_answer(table *grid, const json_t *pair)
{
    const json_t *same = json_object_get(pair, "same");
    if (!json_is_null(same)) {
        table_cell(grid, "%s", json_is_true(same) ? "same" : "different");
        table_cell(grid, "%.3f", number_at(pair, "score"));
        return;
    }
    const char *first = text_at(item_at(pair, "photos", 0), "problem");
    const char *second = text_at(item_at(pair, "photos", 1), "problem");
    if (*first && *second)
        table_cell(grid, "first: %s; second: %s", first, second);
    else
        table_cell(grid, "%s: %s%s", *first ? "first" : "second", first, second);
    table_cell(grid, "-");
}

static void in_words(const json_t *result)
{
    table grid = {.layout = "lllr", .tabs = !isatty(STDOUT_FILENO)};
    const json_t *pair, *photo;
    FOR_EACH_AT (pair, result, "pairs") {
        FOR_EACH_AT (photo, pair, "photos")
            table_cell(&grid, "%s", text_at(photo, "input"));
        add_answer(&grid, pair);
    }
    table_finish(&grid);
}

static fsp_status compare(session *work, const fsp_load_options *options, char **json)
{
    const arguments *given = &work->given;
    if (given->pairs)
        return fsp_photos_compare_list(work->context, given->pairs, options, given->false_accept,
                                       json);
    fsp_photo photos[] = {{.path = given->operands.items[0]}, {.path = given->operands.items[1]}};
    return fsp_photos_compare(work->context, photos, 1, options, given->false_accept, json);
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    if (given->operands.count != (given->pairs ? 0 : 2))
        return fail(FSP_ERROR_USAGE, "give two photos, or --pairs and no photo");
    fsp_load_options options;
    char *json, note[128];
    TRY(session_input_options(work, &options));
    TRY(compare(work, &options, &json));
    work->result = result_from_text(json);
    snprintf(note, sizeof note,
             "The same person above a score of %.3f, set to pass %g%% of strangers.",
             number_at(work->result, "threshold"), percent_at(work->result, "false_accept"));
    session_note(work, note);
    TRY(session_print(work, in_words));
    bool same = json_is_true(json_object_get(item_at(work->result, "pairs", 0), "same"));
    return given->pairs || same ? FSP_OK : FSP_ERROR_DATA;
}

const command compare_command = {
    .name = "compare",
    .synopsis = "PHOTO PHOTO | --pairs FILE",
    .summary = "Say whether two photos show one person",
    .details = "Prints same or different, and the score. Of several faces in a photo it takes the\n"
               "most prominent. For two photos, the exit status is 0 if they show one person, and\n"
               "1 if not. With --pairs it is 0 once every pair has its line.",
    .examples = "  facespace compare passport.jpg selfie.jpg && echo welcome\n"
                "  facespace compare --pairs pairs.txt --false-accept 0.1% --json",
    .most_operands = 2,
    .takes = COMMON_OPTIONS | WITH(PAIRS) | WITH(FALSE_ACCEPT) | WITH(DETECT) | WITH(EMBEDDER),
    .run = run,
};
