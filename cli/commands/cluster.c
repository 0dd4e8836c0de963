#include "destination.h"
#include "session.h"
#include "terminal/table.h"
#include "views/box.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_table(const text_list *inputs)
{
    return inputs->count == 1 &&
           (has_ending(inputs->items[0], ".npy") || has_ending(inputs->items[0], ".csv"));
}

static fsp_status load(session *work)
{
    const arguments *given = &work->given;
    const text_list *inputs = &given->operands;
    if (is_table(inputs) && (given->crops || given->report))
        return fail(FSP_ERROR_USAGE, "--crops and --report need photos, not a table");
    if (given->crops)
        TRY(destination_check_folder(given->crops));
    fsp_load_options options;
    TRY(session_input_options(work, &options));
    TRY(is_table(inputs)
            ? fsp_data_load_vectors(work->context, inputs->items[0], &options, &work->data)
            : fsp_faces_load(work->context, inputs->items, inputs->count, &options, &work->data));
    session_note(work, fsp_data_summary(work->data));
    return FSP_OK;
}

static void describe(session *work, double threshold)
{
    fsp_table rows = fsp_data_table(work->data);
    size_t *sizes = allocated(calloc(rows.rows, sizeof *sizes));
    json_t *faces = json_array(), *skipped = json_array(), *listed = json_array();
    work->result = allocated(json_pack("{so so so sf}", "faces", faces, "skipped", skipped, "sizes",
                                       listed, "threshold", threshold));
    for (size_t row = 0; row < rows.rows; row++) {
        fsp_face face = fsp_data_face(work->data, row);
        json_t *input = result_name(rows.row_names[row]);
        if (face.problem) {
            result_append(skipped, json_pack("{so ss}", "input", input, "problem", face.problem));
            continue;
        }
        sizes[work->clusters[row]]++;
        result_append(faces, json_pack("{so so? si}", "input", input, "box", box_json(face),
                                       "cluster", work->clusters[row]));
    }
    for (size_t c = 0; c < rows.rows && sizes[c]; c++)
        result_append(listed, json_integer((json_int_t)sizes[c]));
    free(sizes);
}

/* By cluster, and within one in the order of the input. */
static void in_words(const json_t *result)
{
    size_t count = length_at(result, "faces"), clusters = length_at(result, "sizes");
    size_t *places = allocated(calloc(clusters, sizeof *places));
    const json_t **sorted = (const json_t **)allocated(calloc(count, sizeof(json_t *))), *face;
    for (size_t c = 1; c < clusters; c++)
        places[c] = places[c - 1] + (size_t)json_integer_value(item_at(result, "sizes", c - 1));
    FOR_EACH_AT (face, result, "faces")
        sorted[places[count_at(face, "cluster")]++] = face;
    table grid = {.layout = "rll", .tabs = !isatty(STDOUT_FILENO)};
    for (size_t i = 0; i < count; i++) {
        table_cell(&grid, "%zu", count_at(sorted[i], "cluster"));
        table_cell(&grid, "%s", text_at(sorted[i], "input"));
        box_cell(&grid, json_object_get(sorted[i], "box"));
    }
    FOR_EACH_AT (face, result, "skipped") {
        table_cell(&grid, "-");
        table_cell(&grid, "%s", text_at(face, "input"));
        table_cell(&grid, "%s", text_at(face, "problem"));
    }
    table_finish(&grid);
    free((void *)sorted);
    free(places);
}

static void summarise(const session *work)
{
    size_t groups = 0;
    while (json_integer_value(item_at(work->result, "sizes", groups)) > 1)
        groups++;
    char text[128];
    snprintf(text, sizeof text, "%zu %s seen more than once, and %zu seen once; threshold %.2f.",
             groups, groups == 1 ? "person" : "people", length_at(work->result, "sizes") - groups,
             number_at(work->result, "threshold"));
    session_note(work, text);
}

static fsp_status run(session *work)
{
    TRY(load(work));
    fsp_cluster_options options = {.threshold = work->given.threshold};
    double threshold;
    work->clusters = allocated(calloc(fsp_data_table(work->data).rows, sizeof *work->clusters));
    TRY(fsp_faces_cluster(work->context, work->data, &options, work->clusters, &threshold));
    if (work->given.crops)
        TRY(fsp_clusters_save_crops(work->context, work->data, work->clusters, work->given.crops));
    describe(work, threshold);
    summarise(work);
    return session_print(work, in_words);
}

const command cluster_command = {
    .name = "cluster",
    .synopsis = "INPUT... [--crops FOLDER] [--report FILE]",
    .summary = "Group unlabelled faces by person",
    .details = "INPUT is a photo, a folder of them, or one .npy or .csv with a vector a row.\n"
               "Each line has a cluster's number, the photo and the face's box. Clusters count\n"
               "from 0, largest first, and a face seen once has its own. --crops writes a\n"
               "subfolder for each: name those that you want, remove the rest, and train.",
    .examples = "  facespace cluster album/ --crops people/ --report album.html\n"
                "  facespace cluster vectors.npy --json",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | WITH(EXCLUDE) | WITH(DETECT) | WITH(EMBEDDER) | WITH(THRESHOLD) |
             WITH(CROPS) | WITH(REPORT) | TABLE_OPTIONS,
    .run = run,
};
