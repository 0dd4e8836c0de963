#include "destination.h"
#include "terminal/input.h"
#include "terminal/signals.h"
#include "terminal/table.h"
#include "views/prediction.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* --top and CSV need a score for each row and class, so with many classes a batch has few rows. */
enum { MANY_CLASSES = 2048, SMALL_BATCH = 64 };
enum { PIPE_CHUNK = 1 << 16 };

#define FRAMES_EXAMPLE                                                                             \
    "ffmpeg -i door.mp4 -f image2pipe -c:v ppm - | facespace predict people.fsp -"

/* What lasts from one batch to the next. */
typedef struct predicting {
    session *work;
    fsp_context *context; /* the session's is busy reading */
    size_t batches, photos, unreadable;
    char first_unreadable[PATH_MAX];
    prediction_columns columns;
    double *scores; /* of the last batch, if they are needed */
} predicting;

static bool needs_scores(const session *work)
{
    return work->given.top || table_is_csv();
}

/* Takes the likeliest classes out of a row of scores. Those without any support are left out. */
static json_t *take_top(const fsp_model *model, double *scores, size_t count)
{
    json_t *top = allocated(json_array());
    while (json_array_size(top) < count) {
        size_t best = 0, classes = fsp_model_classes(model);
        for (size_t label = 1; label < classes; label++)
            best = scores[label] > scores[best] ? label : best;
        if (scores[best] <= 0)
            break;
        result_append(top, json_pack("{ss sf}", "label", fsp_model_class_name(model, best),
                                     "confidence", scores[best]));
        scores[best] = 0;
    }
    return top;
}

static json_t *describe(const session *work, const fsp_data *data, const fsp_prediction *found,
                        double *scores)
{
    json_t *result = prediction_view_json(work->model, data, found), *one;
    size_t classes = fsp_model_classes(work->model);
    FOR_EACH_AT (one, result, "predictions")
        if (work->given.top && scores && found[one_index].nearest >= 0)
            result_set(one, "top",
                       take_top(work->model, scores + one_index * classes, work->given.top));
    return result;
}

/* Sets the session's result and the job's scores. */
static fsp_status predict(predicting *job, const fsp_data *data)
{
    session *work = job->work;
    size_t rows = fsp_data_table(data).rows, classes = fsp_model_classes(work->model);
    fsp_prediction *found = allocated(calloc(rows, sizeof *found));
    free(job->scores);
    double *scores = job->scores =
        needs_scores(work) && classes ? allocated(calloc(rows * classes, sizeof *scores)) : NULL;
    fsp_status status = fsp_model_predict(job->context, work->model, data, found, scores);
    json_decref(work->result);
    work->result = status == FSP_OK ? describe(work, data, found, scores) : NULL;
    free(found);
    return status;
}

static bool is_unreadable(const fsp_data *data, size_t row)
{
    const char *problem = fsp_data_face(data, row).problem;
    return problem && strcmp(problem, FSP_UNREADABLE_IMAGE) == 0;
}

static void count_unreadable(predicting *job, const fsp_data *data)
{
    fsp_table input = fsp_data_table(data);
    for (size_t row = 0; row < input.rows; row++)
        if (is_unreadable(data, row) && job->unreadable++ == 0)
            snprintf(job->first_unreadable, sizeof job->first_unreadable, "%s",
                     input.row_names[row]);
}

static fsp_status annotate_photo(const predicting *job, const fsp_data *data, size_t first,
                                 size_t end, const char *path)
{
    if (is_unreadable(data, first))
        return FSP_OK;
    const json_t *predictions = json_object_get(job->work->result, "predictions");
    const char **captions = allocated(calloc(end - first, sizeof *captions));
    for (size_t row = first; row < end; row++)
        captions[row - first] = prediction_view_answer(json_array_get(predictions, row));
    fsp_status status = fsp_faces_annotate(job->context, data, first, end - first, captions, path);
    free(captions);
    return status;
}

/* The folder is a new one, so no picture replaces a photo. Numbers keep photos of one name apart.
 */
static fsp_status annotate_into_folder(predicting *job, const fsp_data *data, const char *folder)
{
    if (job->batches == 0 && mkdir(folder, 0700) != 0)
        return fail(FSP_ERROR_FILE, "cannot create the folder %s: %s", folder, strerror(errno));
    fsp_table input = fsp_data_table(data);
    for (size_t first = 0, end; first < input.rows; first = end) {
        end = prediction_view_photo_end(data, first);
        const char *name = basename(input.row_names[first]);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%04zu_%.*s.png", folder, ++job->photos,
                 (int)strcspn(name, "."), name);
        TRY(annotate_photo(job, data, first, end, path));
    }
    return FSP_OK;
}

/* Other formats count too, so that the library refuses them and no folder gets such a name. */
static bool names_picture(const char *path)
{
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".webp", ".gif",
                                          ".bmp", ".tif", ".tiff", ".heic", ".avif",
                                          ".ppm", ".pgm", NULL};
    for (const char *const *ending = endings; *ending; ending++)
        if (has_ending(path, *ending))
            return true;
    return false;
}

static fsp_status annotate(predicting *job, const fsp_batch *batch, const char *path)
{
    size_t rows = fsp_data_table(batch->data).rows;
    if (!names_picture(path))
        return annotate_into_folder(job, batch->data, path);
    if (!batch->last || prediction_view_photo_end(batch->data, 0) < rows)
        return fail(FSP_ERROR_USAGE, "%s can show one photo; for several, name a new folder", path);
    return annotate_photo(job, batch->data, 0, rows, path);
}

static fsp_status check_annotation(const char *path, const text_list *inputs)
{
    struct stat existing;
    if (names_picture(path))
        return destination_check(path, false, inputs);
    if (lstat(path, &existing) == 0)
        return fail(FSP_ERROR_USAGE, "%s exists; --annotate takes a .jpg, a .png or a new folder",
                    path);
    return FSP_OK;
}

/* Later batches may need columns that the first does not, and the progress to show is the reader's.
 */
static void expect_more(predicting *job, const fsp_batch *first)
{
    job->columns.ranked = job->work->given.top > 0;
    job->columns.boxed = first->searched;
    fsp_context_set_callbacks(job->context, &(fsp_callbacks){.cancelled = signals_cancelled});
}

static fsp_status flush_results(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(FSP_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
    return FSP_OK;
}

static fsp_status take_batch(void *user, const fsp_batch *batch)
{
    predicting *job = user;
    const session *work = job->work;
    bool first = job->batches == 0;
    if (first && batch->last)
        session_note(work, fsp_data_summary(batch->data));
    else if (first)
        expect_more(job, batch);
    TRY(destination_check_read(&work->given, batch->data));
    TRY(predict(job, batch->data));
    if (work->given.annotate)
        TRY(annotate(job, batch, work->given.annotate));
    if (work->given.json && batch->last)
        TRY(result_add_data(job->context, work->result, "data", batch->data));
    if (work->given.json)
        prediction_view_batch_json(work->result, first, batch->last);
    else if (table_is_csv())
        prediction_view_batch_csv(work->result, work->model, job->scores, first);
    else
        prediction_view_batch(work->result, prediction_view_answer, &job->columns);
    TRY(flush_results());
    if (!first && batch->last)
        session_note(work, fsp_data_summary(batch->data));
    count_unreadable(job, batch->data);
    job->batches++;
    return FSP_OK;
}

static fsp_status take_frame(predicting *job, const fsp_data *data)
{
    TRY(predict(job, data));
    json_t *line =
        allocated(json_pack("{sI sO}", "frame", (json_int_t)++job->batches, "predictions",
                            json_object_get(job->work->result, "predictions")));
    result_print_json_line(line);
    json_decref(line);
    count_unreadable(job, data);
    return flush_results();
}

static fsp_status take_arrived_frames(predicting *job, fsp_frames *frames)
{
    for (;;) {
        fsp_data *data;
        TRY(fsp_frames_next(job->context, frames, &data));
        if (!data)
            return FSP_OK;
        fsp_status status = take_frame(job, data);
        fsp_data_free(data);
        TRY(status);
    }
}

static fsp_status take_all_frames(predicting *job, fsp_frames *frames)
{
    uint8_t bytes[PIPE_CHUNK];
    for (size_t count = 1; count > 0;) {
        TRY(input_read(bytes, sizeof bytes, &count));
        TRY(fsp_frames_feed(job->context, frames, bytes, count));
        TRY(take_arrived_frames(job, frames));
    }
    return job->batches ? FSP_OK : fail(FSP_ERROR_DATA, "no frames came on standard input");
}

static fsp_status stream_frames(predicting *job, const fsp_load_options *options)
{
    const session *work = job->work;
    if (work->given.annotate)
        return fail(FSP_ERROR_USAGE, "--annotate takes photos in files, not frames");
    if (table_is_csv())
        return fail(FSP_ERROR_USAGE, "--format csv takes files; each frame gets a line of JSON");
    if (isatty(STDIN_FILENO))
        return fail(FSP_ERROR_USAGE, "- reads frames from a pipe, such as: " FRAMES_EXAMPLE);
    fsp_callbacks without_progress = work->callbacks;
    without_progress.progress = NULL;
    fsp_context_set_callbacks(job->context, &without_progress);
    fsp_frames *frames;
    TRY(fsp_frames_new(job->context, work->model, options, &frames));
    fsp_status status = take_all_frames(job, frames);
    fsp_frames_free(frames);
    return status;
}

static fsp_status stream_files(predicting *job, const char *const *paths, size_t count,
                               const fsp_load_options *options)
{
    const session *work = job->work;
    bool many_scores = needs_scores(work) && fsp_model_classes(work->model) > MANY_CLASSES;
    return fsp_data_stream_probes(work->context, work->model, paths, count, options,
                                  many_scores ? SMALL_BATCH : 0, take_batch, job);
}

static fsp_status stream_inputs(predicting *job)
{
    session *work = job->work;
    const char *const *paths = work->given.operands.items + 1;
    size_t count = work->given.operands.count - 1;
    TRY(session_load_model(work));
    fsp_load_options options;
    TRY(session_input_options(work, &options));
    if (count > 1 || strcmp(paths[0], "-") != 0)
        return stream_files(job, paths, count, &options);
    TRY(session_query(work, fsp_model_describe));
    if (json_is_null(json_object_get(work->result, "image")))
        return stream_files(job, (const char *[]){"/dev/stdin"}, 1, &options);
    return stream_frames(job, &options);
}

static fsp_status run(session *work)
{
    if (table_chosen_format() != FORMAT_TEXT && !table_is_csv())
        return fail(FSP_ERROR_USAGE, "predict takes --format text or csv");
    if (work->given.top && table_is_csv())
        return fail(FSP_ERROR_USAGE, "--format csv has a column for every class, so drop --top");
    if (work->given.annotate)
        TRY(check_annotation(work->given.annotate, &work->given.operands));
    session second = {.given = work->given};
    session_open(&second);
    predicting job = {work, .context = second.context};
    fsp_status status = stream_inputs(&job);
    free(job.scores);
    print_message("facespace: ", fsp_context_message(job.context));
    fsp_context_free(job.context);
    if (status != FSP_OK || job.unreadable == 0)
        return status;
    return fail(FSP_ERROR_DATA, "could not read %zu image%s: %s%s", job.unreadable,
                job.unreadable == 1 ? "" : "s", job.first_unreadable,
                job.unreadable == 1 ? "" : " and more");
}

const command predict_command = {
    .name = "predict",
    .synopsis = "MODEL INPUT...",
    .summary = "Name the class of each image or row",
    .details = "INPUT is images, folders of images or one table. Each line has the input, its\n"
               "class and a confidence from 0 to 1; in a pipe or file, tabs separate them.\n"
               "--format csv gives a header, and id, label and a probability per class.\n"
               "A face model answers unknown for strangers, and gives each detected face a line.\n"
               "With - for INPUT, a model of images reads JPEG or PNM frames from standard\n"
               "input, and prints a line of JSON for each as it arrives.",
    .examples = "  facespace predict people.fsp new.jpg\n"
                "  facespace predict people.fsp team.jpg --annotate named.png\n"
                "  facespace predict people.fsp inbox/ --top 3 --json\n"
                "  facespace predict people.fsp door.jpg --false-accept 0.1%\n"
                "  " FRAMES_EXAMPLE "\n"
                "  facespace predict genes.fsp patients.csv --format csv >answers.csv",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | INPUT_OPTIONS | WITH(TOP) | WITH(FORMAT) | WITH(ANNOTATE) |
             WITH(FALSE_ACCEPT),
    .run = run,
};
