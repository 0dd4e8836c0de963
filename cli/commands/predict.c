#include "destination.h"
#include "prediction_view.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes the likeliest classes out of a row of scores. Those without any support are left out. */
static json_t *take_top(const fsp_model *model, double *scores, size_t count)
{
    json_t *top = allocated(json_array());
    while (json_array_size(top) < count) {
        size_t best = 0;
        for (size_t label = 1; label < fsp_model_classes(model); label++)
            best = scores[label] > scores[best] ? label : best;
        if (scores[best] <= 0)
            break;
        result_append(top, json_pack("{ss sf}", "label", fsp_model_class_name(model, best),
                                     "confidence", scores[best]));
        scores[best] = 0;
    }
    return top;
}

static json_t *describe(const session *work, const fsp_prediction *found, double *scores)
{
    json_t *result = prediction_view_json(work, found), *one;
    size_t classes = fsp_model_classes(work->model);
    FOR_EACH_AT (one, result, "predictions")
        if (scores && found[one_index].nearest >= 0)
            result_set(one, "top",
                       take_top(work->model, scores + one_index * classes, work->given.top));
    return result;
}

static void in_words(const json_t *result)
{
    prediction_view_lines(result, prediction_view_answer);
}

static bool is_unreadable(const fsp_data *data, size_t row)
{
    const char *problem = fsp_data_face(data, row).problem;
    return problem && strcmp(problem, FSP_UNREADABLE_IMAGE) == 0;
}

static fsp_status check_all_read(const fsp_data *data)
{
    fsp_table input = fsp_data_table(data);
    size_t count = 0, first = 0;
    for (size_t row = 0; row < input.rows; row++)
        if (is_unreadable(data, row) && count++ == 0)
            first = row;
    if (count == 0)
        return FSP_OK;
    fflush(stdout);
    return fail(FSP_ERROR_DATA, "could not read %zu image%s: %s%s", count, count == 1 ? "" : "s",
                input.row_names[first], count == 1 ? "" : " and more");
}

static fsp_status annotate_photo(session *work, size_t first, size_t end, const char *path)
{
    if (is_unreadable(work->data, first))
        return FSP_OK;
    const json_t *predictions = json_object_get(work->result, "predictions");
    const char **captions = allocated(calloc(end - first, sizeof *captions));
    for (size_t row = first; row < end; row++)
        captions[row - first] = prediction_view_answer(json_array_get(predictions, row));
    fsp_status status =
        fsp_faces_annotate(work->context, work->data, first, end - first, captions, path);
    free(captions);
    return status;
}

/* The folder is a new one, so no picture replaces a photo. Numbers keep photos of one name apart.
 */
static fsp_status annotate_into_folder(session *work, const char *folder)
{
    if (mkdir(folder, 0777) != 0)
        return fail(FSP_ERROR_FILE, "cannot create the folder %s: %s", folder, strerror(errno));
    fsp_table input = fsp_data_table(work->data);
    for (size_t first = 0, end, number = 1; first < input.rows; first = end, number++) {
        end = prediction_view_photo_end(work->data, first);
        const char *name = basename(input.row_names[first]);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%04zu_%.*s.png", folder, number, (int)strcspn(name, "."),
                 name);
        TRY(annotate_photo(work, first, end, path));
    }
    return FSP_OK;
}

static fsp_status annotate(session *work, const char *path)
{
    size_t rows = fsp_data_table(work->data).rows;
    if (!has_ending(path, ".png"))
        return annotate_into_folder(work, path);
    if (prediction_view_photo_end(work->data, 0) < rows)
        return fail(FSP_ERROR_USAGE, "%s can show one photo; for several, name a new folder", path);
    return annotate_photo(work, 0, rows, path);
}

static fsp_status check_annotation(const char *path, const text_list *inputs)
{
    struct stat existing;
    if (has_ending(path, ".png"))
        return destination_check(path, false, inputs);
    if (lstat(path, &existing) == 0)
        return fail(FSP_ERROR_USAGE, "%s exists; --annotate takes a .png or a new folder", path);
    return FSP_OK;
}

static fsp_status run(session *work)
{
    const char *picture = work->given.annotate;
    if (picture)
        TRY(check_annotation(picture, &work->given.operands));
    TRY(session_load_probes(work));
    size_t rows = fsp_data_table(work->data).rows, classes = fsp_model_classes(work->model);
    fsp_prediction *found = allocated(calloc(rows, sizeof *found));
    double *scores =
        work->given.top && classes ? allocated(calloc(rows * classes, sizeof *scores)) : NULL;
    fsp_status status = fsp_model_predict(work->context, work->model, work->data, found, scores);
    if (status == FSP_OK)
        work->result = describe(work, found, scores);
    free(scores);
    free(found);
    TRY(status);
    if (picture)
        TRY(annotate(work, picture));
    TRY(session_print(work, in_words));
    return check_all_read(work->data);
}

const command predict_command = {
    .name = "predict",
    .synopsis = "MODEL INPUT...",
    .summary = "Name the class of each image or row",
    .details = "INPUT is images, folders of images or one table. Each line has the input, its\n"
               "class and a confidence from 0 to 1; in a pipe or file, tabs separate them.\n"
               "A face model answers unknown for strangers, and gives each detected face a line.",
    .examples = "  facespace predict people.fsp new.jpg\n"
                "  facespace predict people.fsp team.jpg --annotate named.png\n"
                "  facespace predict people.fsp inbox/ --top 3 --json\n"
                "  facespace predict genes.fsp patients.csv | cut -f2",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(TOP) | WITH(ANNOTATE),
    .run = run,
};
