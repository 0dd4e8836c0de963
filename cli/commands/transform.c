#include "destination.h"
#include "session.h"

static void in_words(const json_t *result)
{
    print_line("Saved %zu x %zu values (samples x features) as %s", count_at(result, "samples"),
               count_at(result, "features"), text_at(result, "output"));
}

static fsp_status run(session *work)
{
    const char *path = work->given.output;
    TRY(destination_check_table(path, &work->given.operands));
    TRY(session_load_probes(work));
    TRY(fsp_model_transform(work->context, work->model, work->data, &work->transformed));
    TRY(fsp_data_save(work->context, work->transformed, path));

    fsp_table saved = fsp_data_table(work->transformed);
    work->result = allocated(json_pack("{sI sI so}", "samples", (json_int_t)saved.rows, "features",
                                       (json_int_t)saved.features, "output", result_name(path)));
    return session_print(work, in_words);
}

const command transform_command = {
    .name = "transform",
    .synopsis = "MODEL INPUT... -o OUT",
    .summary = "Save the features that a model computes",
    .details = "Applies every stage but the classifier. OUT ends in .csv, which keeps names and\n"
               "labels, in .npy, which holds the values alone, or in .npz, which keeps labels\n"
               "and leaves sparse values sparse.",
    .examples = "  facespace transform people.fsp photos/ -o embedding.npy\n"
                "  facespace transform genes.fsp patients.csv -o reduced.csv",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(OUTPUT),
    .needs = WITH(OUTPUT),
    .run = run,
};
