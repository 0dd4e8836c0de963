#include "destination.h"
#include "session.h"

#include <stdlib.h>
#include <string.h>

static json_t *describe_face(const fsp_data *vectors, size_t row)
{
    const char *name = fsp_data_table(vectors).row_names[row];
    fsp_face box = fsp_data_face(vectors, row);
    if (!box.width)
        return json_pack("{ss}", "input", name);
    size_t path_length = (size_t)(strrchr(name, '[') - name);
    return json_pack("{ss% s{si si si si}}", "input", name, path_length, "box", "x", box.x, "y",
                     box.y, "width", box.width, "height", box.height);
}

static void in_words(const json_t *result)
{
    print_line("Saved %zu x %zu values (faces x dimensions) as %s", length_at(result, "faces"),
               count_at(result, "dimensions"), text_at(result, "output"));
}

static fsp_status embed(session *work)
{
    const text_list *paths = &work->given.operands;
    fsp_load_options options;
    TRY(session_input_options(work, &options));
    fsp_photo *photos = allocated(calloc(paths->count, sizeof *photos));
    for (size_t i = 0; i < paths->count; i++)
        photos[i].path = paths->items[i];
    fsp_status status = fsp_photos_embed(work->context, photos, paths->count, &options,
                                         work->given.one_face, &work->data);
    free(photos);
    return status;
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    TRY(destination_check_table(given->output, &given->operands));
    TRY(embed(work));
    session_note(work, fsp_data_summary(work->data));
    TRY(fsp_data_save(work->context, work->data, given->output));

    fsp_table saved = fsp_data_table(work->data);
    json_t *faces = json_array();
    work->result = allocated(json_pack("{so sI so}", "output", result_name(given->output),
                                       "dimensions", (json_int_t)saved.features, "faces", faces));
    for (size_t row = 0; row < saved.rows; row++)
        result_append(faces, describe_face(work->data, row));
    return session_print(work, in_words);
}

const command embed_command = {
    .name = "embed",
    .synopsis = "IMAGE... -o OUT",
    .summary = "Save a vector for each face in photos",
    .details = "IMAGE is a photo or a folder of them. OUT ends in .csv, which names each row by\n"
               "its photo and box, or in .npy, whose rows --json lists. For a folder with a\n"
               "subfolder per person, the .csv has labels, and train and evaluate take it.",
    .examples = "  facespace embed album/ -o faces.npy --json >faces.json\n"
                "  facespace embed people/ --one-face -o people.csv",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | WITH(OUTPUT) | WITH(ONE_FACE) | WITH(DETECT) | WITH(EMBEDDER) |
             WITH(EXCLUDE),
    .needs = WITH(OUTPUT),
    .run = run,
};
