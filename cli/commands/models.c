#include "session.h"
#include "terminal/table.h"

#include <string.h>

static void print_networks(const json_t *result)
{
    table grid = {.layout = "llrll"};
    table_header(&grid, "network|state|size|licence|purpose");
    bool complete = true;
    const json_t *network;
    FOR_EACH_AT (network, result, "networks") {
        table_cell(&grid, "%s", text_at(network, "name"));
        table_cell(&grid, "%s", text_at(network, "state"));
        table_number(&grid, "%.1f MB", number_at(network, "size") / 1e6);
        table_cell(&grid, "%s", text_at(network, "licence"));
        table_cell(&grid, "%s", text_at(network, "purpose"));
        complete &= strcmp(text_at(network, "state"), "ready") == 0;
    }
    table_finish(&grid);
    table_gap();

    const char *folder = text_at(result, "folder");
    const char *problem = text_at(json_object_get(result, "runtime"), "problem");
    print_line("Folder: %s", *folder ? folder : "none; name one in FACESPACE_MODELS");
    print_line("Runtime: %s", *problem ? problem : "OpenVINO is found");
    if (!complete)
        print_line("'facespace models get' downloads those that are not ready.");
}

static fsp_status run(session *work)
{
    const text_list *words = &work->given.operands;
    if (words->count && strcmp(words->items[0], "get") != 0)
        return fail(FSP_ERROR_USAGE, "unexpected argument '%s': facespace models [get]",
                    words->items[0]);
    if (words->count)
        TRY(fsp_networks_get(work->context));
    char *text;
    TRY(fsp_networks_describe(work->context, &text));
    work->result = result_from_text(text);
    return session_print(work, print_networks);
}

const command models_command = {
    .name = "models",
    .synopsis = "[get]",
    .summary = "List the pretrained face networks, or download them",
    .details = "Two networks find faces in everyday photos and tell them apart. 'get' downloads\n"
               "those that are missing or damaged from their makers, and checks their SHA-256.\n"
               "No other command uses the internet. FACESPACE_MODELS names another folder for\n"
               "them, and FACESPACE_MODELS_MIRROR another address to get them from.",
    .examples = "  facespace models\n"
                "  facespace models get",
    .most_operands = 1,
    .takes = COMMON_OPTIONS,
    .run = run,
};
