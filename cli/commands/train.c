#include "destination.h"
#include "session.h"
#include "terminal/duration.h"
#include "views/model.h"

enum { CANDIDATES_SHOWN = 5 };

static void in_words(const json_t *result)
{
    print_line("Pipeline: %s", text_at(result, "short_pipeline"));
    model_view_stages(result);
    model_view_search(result, CANDIDATES_SHOWN);
    putchar('\n');
    print_line("Fitted in %s and saved as %s", duration(number_at(result, "fit_seconds")).text,
               text_at(result, "model"));
}

static void suggest_networks(const session *work)
{
    const json_t *model = work->result;
    if (json_is_object(json_object_get(model, "gallery")) && fsp_data_table(work->data).width &&
        json_is_null(json_object_get(model, "network")) && !work->given.embedder)
        session_note(work, "Everyday photos are recognised far better with the networks. "
                           "'facespace models' says what is missing; get that, and train again.");
}

static fsp_status run(session *work)
{
    const char *path = work->given.output;
    TRY(destination_check_model(path, &work->given.operands));
    TRY(session_fit(work));
    TRY(session_query(work, fsp_model_describe));
    TRY(fsp_model_save(work->context, work->model, path));
    suggest_networks(work);
    result_set(work->result, "fit_seconds", json_real(work->fit_seconds));
    result_set(work->result, "model", result_name(path));
    return session_print(work, in_words);
}

const command train_command = {
    .name = "train",
    .synopsis = "DATA -o MODEL [-p PIPELINE]",
    .summary = "Fit a pipeline to labelled data and save the model",
    .details = "DATA is a folder with a subfolder of images per class, or a table.\n"
               "Without -p, images and tables each get a default pipeline. Images then give a\n"
               "face model, which answers unknown for strangers; so does --false-accept, also\n"
               "on a table of your own vectors.",
    .examples = "  facespace train photos/ -o people.fsp\n"
                "  facespace train photos/ -o people.fsp --size 32x32 -p 'unit | lddr | knn'\n"
                "  facespace train genes.csv --label tumour -o genes.fsp\n"
                "  facespace train voices.csv --false-accept 1% -o voices.fsp",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = COMMON_OPTIONS | WITH(REPORT) | FIT_OPTIONS | WITH(OUTPUT) | WITH(FALSE_ACCEPT),
    .needs = WITH(OUTPUT),
    .once = WITH(PIPELINE),
    .run = run,
};
