#include "session.h"
#include "views/gallery.h"

static fsp_status enroll(fsp_context *context, const fsp_model *model, void *user,
                         fsp_model **result)
{
    session *work = user;
    TRY(session_load_inputs(work, model, 2));
    TRY(fsp_faces_enroll(context, model, work->given.operands.items[1], work->data, result));
    return session_describe_change(work, *result);
}

static void in_words(const json_t *result)
{
    print_line("Enrolled %s in %s", text_at(result, "name"), text_at(result, "model"));
    gallery_view(result);
}

static fsp_status run(session *work)
{
    TRY(session_update(work, enroll));
    return session_print(work, in_words);
}

const command enroll_command = {
    .name = "enroll",
    .synopsis = "MODEL NAME PHOTO...",
    .summary = "Add a person, or more photos of one, to a face model",
    .details = "PHOTO is an image or a folder of them; of several faces, the one that agrees\n"
               "with the person's other photos is taken. For a gallery of vectors, give one\n"
               "table of the person's rows instead. The model is replaced, and its first photos\n"
               "are not needed.",
    .examples = "  facespace enroll people.fsp ada ada1.jpg ada2.jpg\n"
                "  facespace enroll people.fsp 'Ada King' new/ada/\n"
                "  facespace enroll voices.fsp ada rows.csv",
    .fewest_operands = 3,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS,
    .run = run,
};
