#include "session.h"
#include "terminal/table.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An empty folder holds nothing that a crop could replace, and no crop of an earlier run. */
static fsp_status check_crops_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT
                   ? FSP_OK
                   : fail(FSP_ERROR_FILE, "cannot write into %s: %s", path, strerror(errno));
    bool empty = true;
    for (const struct dirent *entry; (entry = readdir(folder));)
        empty = empty && entry->d_name[0] == '.';
    closedir(folder);
    return empty ? FSP_OK
                 : fail(FSP_ERROR_USAGE, "%s is not empty; give a new folder for the crops", path);
}

/* The number keeps photos of one name apart. */
static fsp_status save_crop(session *work, size_t row, size_t number, json_t *face)
{
    const char *name = basename(fsp_data_table(work->data).row_names[row]);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%04zu_%.*s.png", work->given.crops, number,
             (int)strcspn(name, "."), name);
    TRY(fsp_faces_save_crop(work->context, work->data, row, path));
    result_set(face, "crop", result_name(path));
    return FSP_OK;
}

static fsp_status describe(session *work)
{
    fsp_table rows = fsp_data_table(work->data);
    json_t *images = json_array(), *faces = NULL;
    work->result = allocated(json_pack("{so}", "images", images));
    for (size_t row = 0, number = 0; row < rows.rows; row++) {
        if (row == 0 || strcmp(rows.row_names[row], rows.row_names[row - 1]) != 0) {
            faces = json_array();
            result_append(images, json_pack("{so so}", "input", result_name(rows.row_names[row]),
                                            "faces", faces));
        }
        fsp_face box = fsp_data_face(work->data, row);
        if (box.problem)
            continue;
        json_t *face = json_pack("{si si si si}", "x", box.x, "y", box.y, "width", box.width,
                                 "height", box.height);
        result_append(faces, face);
        if (work->given.crops)
            TRY(save_crop(work, row, ++number, face));
    }
    return FSP_OK;
}

static void in_words(const json_t *result)
{
    table grid = {.layout = "ll", .tabs = !isatty(STDOUT_FILENO)};
    const json_t *image, *face;
    FOR_EACH_AT (image, result, "images") {
        FOR_EACH_AT (face, image, "faces") {
            table_cell(&grid, "%s", text_at(image, "input"));
            table_cell(&grid, "%zux%zu+%zu+%zu", count_at(face, "width"), count_at(face, "height"),
                       count_at(face, "x"), count_at(face, "y"));
        }
        if (json_array_size(json_object_get(image, "faces")) == 0) {
            table_cell(&grid, "%s", text_at(image, "input"));
            table_cell(&grid, "no face found");
        }
    }
    table_finish(&grid);
}

static fsp_status run(session *work)
{
    const arguments *given = &work->given;
    if (given->crops)
        TRY(check_crops_folder(given->crops));
    fsp_load_options options = {.exclude = given->exclude.items,
                                .exclude_count = given->exclude.count};
    TRY(fsp_faces_detect(work->context, given->operands.items, given->operands.count, &options,
                         &work->data));
    session_note(work, fsp_data_summary(work->data));
    if (given->crops && mkdir(given->crops, 0700) != 0 && errno != EEXIST)
        return fail(FSP_ERROR_FILE, "cannot create %s: %s", given->crops, strerror(errno));
    TRY(describe(work));
    return session_print(work, in_words);
}

const command detect_command = {
    .name = "detect",
    .synopsis = "IMAGE... [--crops FOLDER]",
    .summary = "Find the faces in photos",
    .details = "IMAGE is a photo or a folder of them. Each line has the photo and one face's box\n"
               "in pixels, as WIDTHxHEIGHT+LEFT+TOP.",
    .examples = "  facespace detect team.jpg\n"
                "  facespace detect inbox/ --crops faces/ --json",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .takes = COMMON_OPTIONS | WITH(EXCLUDE) | WITH(CROPS),
    .run = run,
};
