#include "session.h"
#include "views/gallery.h"

static fsp_status forget(fsp_context *context, const fsp_model *model, void *user,
                         fsp_model **result)
{
    session *work = user;
    TRY(fsp_faces_forget(context, model, work->given.operands.items[1], result));
    return session_describe_change(work, *result);
}

static void in_words(const json_t *result)
{
    print_line("Removed %s from %s", text_at(result, "name"), text_at(result, "model"));
    gallery_view(result);
}

static fsp_status run(session *work)
{
    TRY(session_update(work, forget));
    return session_print(work, in_words);
}

const command forget_command = {
    .name = "forget",
    .synopsis = "MODEL NAME",
    .summary = "Remove a person from a face model",
    .details = "The model is replaced by one that holds nothing of the person. Copies and\n"
               "backups of the file still do.",
    .examples = "  facespace forget people.fsp ada",
    .fewest_operands = 2,
    .most_operands = 2,
    .takes = COMMON_OPTIONS,
    .run = run,
};
