/* Decides whether a path is a folder, an image or a table, and hands it to that reader. */
#include "io/load.h"

#include "base/text.h"
#include "io/applicable.h"
#include "io/folders/image_rows.h"
#include "io/pattern.h"
#include "io/tables/labels.h"
#include "io/tables/sparse/tenx.h"
#include "io/tables/table.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef enum path_kind { PATH_FOLDER, PATH_IMAGE, PATH_TABLE } path_kind;

/* A pipe can be read only once, so it is taken for a table unseen. */
static fsp_status kind_of(fsp_run *run, const char *path, path_kind *kind)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return run_fail(run, FSP_ERROR_FILE, "%s: cannot read it: %s", path, strerror(errno));
    bool is_image = false;
    if (S_ISREG(facts.st_mode))
        FSP_TRY(run_locate(run, image_recognise(run, path, &is_image), path));
    bool is_folder = S_ISDIR(facts.st_mode) && !tenx_is_folder(path);
    *kind = is_folder ? PATH_FOLDER : is_image ? PATH_IMAGE : PATH_TABLE;
    return FSP_OK;
}

/* The last check of the data does not know where it came from. */
static fsp_status finish(fsp_run *run, fsp_status status, const char *path, fsp_data **data)
{
    fsp_status checked = data_finish(run, status, data);
    return status == FSP_OK ? run_locate(run, checked, path) : checked;
}

static fsp_status read_labelled(fsp_run *run, const char *path, const fsp_load_options *options,
                                path_kind kind, photo_reader reader, fsp_data *data)
{
    path_list list = {0};
    if (kind == PATH_TABLE)
        FSP_TRY(path_list_recognise(run, path, options->encoding, &list));
    if (kind == PATH_FOLDER || list.first_line)
        FSP_TRY(check_applicable(run, options, list.first_line ? INPUT_PATH_LIST : INPUT_FOLDER));
    if (kind == PATH_FOLDER)
        return folder_load(run, path, options, reader, data);
    if (list.first_line)
        return path_list_load(run, &list, options, reader, data);
    if (kind == PATH_TABLE)
        return run_locate(run, table_load(run, path, options, NULL, data), path);
    return run_fail(run, FSP_ERROR_DATA,
                    "%s: this is one image; give a folder with a subfolder of images per person, "
                    "or a table",
                    path);
}

/* So that what a pattern finds does not depend on where the folder is. */
static const char *below(const char *folder, const char *path)
{
    for (; *folder && *folder == *path; folder++)
        path++;
    return path + strspn(path, "/");
}

static fsp_status group_by_names(fsp_run *run, const name_pattern *pattern, const char *folder,
                                 bool exact, fsp_data *data)
{
    if (!data->row_names)
        return run_fail(run, FSP_ERROR_DATA,
                        "the rows have no names for --group-pattern to look at; call their column "
                        "'id', or give --group");
    const char **texts;
    TRY_SCRATCH(run, texts, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        const char *name = data->row_names[row];
        FSP_TRY(pattern_capture(run, pattern, folder ? below(folder, name) : name, &texts[row]));
    }
    return groups_assign(run, texts, exact, data);
}

static fsp_status summarise_groups(fsp_run *run, fsp_data *data)
{
    bool *seen;
    size_t count = 0;
    TRY_SCRATCH_ZEROS(run, seen, data_group_bound(data));
    for (size_t i = 0; i < data->rows; i++) {
        count += !seen[data->groups[i]];
        seen[data->groups[i]] = true;
    }
    TRY_POINTER(data->summary,
                text_format(run, &data->memory, "%s\n%zu group%s, which no split divides.",
                            data->summary, count, count == 1 ? "" : "s"));
    return FSP_OK;
}

static fsp_status compile_groups(fsp_run *run, const fsp_load_options *options,
                                 name_pattern *pattern)
{
    if (!options->group_pattern)
        return FSP_OK;
    if (options->group)
        return run_fail(run, FSP_ERROR_USAGE, "give --group or --group-pattern, not both");
    return pattern_compile(run, "--group-pattern", options->group_pattern, pattern);
}

static fsp_status load_grouped(fsp_run *run, const char *path, const fsp_load_options *options,
                               photo_reader reader, fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    name_pattern pattern = {0};
    FSP_TRY(compile_groups(run, options, &pattern));
    path_kind kind;
    FSP_TRY(kind_of(run, path, &kind));
    FSP_TRY(read_labelled(run, path, options, kind, reader, *data));
    const char *folder = kind == PATH_FOLDER ? path : NULL;
    if (pattern.compiled)
        FSP_TRY(run_locate(run, group_by_names(run, &pattern, folder, options->exact_labels, *data),
                           path));
    return (*data)->groups ? summarise_groups(run, *data) : FSP_OK;
}

fsp_status load_labelled(fsp_run *run, const char *path, const fsp_load_options *options,
                         photo_reader reader, fsp_data **data)
{
    return finish(run, load_grouped(run, path, options, reader, data), path, data);
}

static fsp_status read_frame(fsp_run *run, const fsp_frame *frame, const fsp_load_options *options,
                             const data_schema *schema, fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    name_pattern pattern = {0};
    if (!schema)
        FSP_TRY(compile_groups(run, options, &pattern));
    FSP_TRY(table_from_frame(run, frame, options, schema, *data));
    if (pattern.compiled)
        FSP_TRY(group_by_names(run, &pattern, NULL, options->exact_labels, *data));
    return (*data)->groups ? summarise_groups(run, *data) : FSP_OK;
}

fsp_status load_frame(fsp_run *run, const fsp_frame *frame, const fsp_load_options *options,
                      const data_schema *schema, fsp_data **data)
{
    return data_finish(run, read_frame(run, frame, options, schema, data), data);
}

static fsp_status read_photo_list(fsp_run *run, const fsp_photo *photos, size_t count,
                                  const fsp_load_options *options, photo_reader reader,
                                  fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    FSP_TRY(check_applicable(run, options, INPUT_PHOTOS));
    if (options->group_pattern || options->label_pattern)
        return run_fail(run, FSP_ERROR_USAGE,
                        "these photos bring their own labels, and cannot be given groups");
    return photo_list_load(run, photos, count, options, reader, *data);
}

fsp_status load_labelled_photos(fsp_run *run, const fsp_photo *photos, size_t count,
                                const fsp_load_options *options, photo_reader reader,
                                fsp_data **data)
{
    return data_finish(run, read_photo_list(run, photos, count, options, reader, data), data);
}

static bool has_video_ending(const char *path)
{
    static const char *const endings[] = {".3gp", ".avi", ".flv",  ".m2ts", ".m4v",
                                          ".mkv", ".mov", ".mp4",  ".mpeg", ".mpg",
                                          ".mts", ".ogv", ".webm", ".wmv"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

static fsp_status kind_of_photo(fsp_run *run, const fsp_photo *photo, path_kind *kind)
{
    *kind = PATH_IMAGE;
    if (photo->bytes)
        return FSP_OK;
    FSP_TRY(kind_of(run, photo->path, kind));
    if (*kind == PATH_TABLE && has_video_ending(photo->path))
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: this is a video; pipe its frames in: ffmpeg -i VIDEO -f image2pipe "
                        "-c:v ppm - | facespace predict MODEL -",
                        photo->path);
    return FSP_OK;
}

static const char *name_of(const fsp_photo *photo)
{
    return photo->path ? photo->path : "a photo in memory";
}

static fsp_status list_probe(fsp_run *run, const data_schema *schema, const fsp_photo *photos,
                             size_t index, file_listing *listing)
{
    const char *path = name_of(&photos[index]);
    path_kind kind;
    FSP_TRY(kind_of_photo(run, &photos[index], &kind));
    if (kind == PATH_TABLE)
        return run_fail(run, FSP_ERROR_DATA, "%s: this is not an image; give images and folders%s",
                        path, schema ? ", or one table alone" : "");
    if (schema && !schema->input.width)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: the model was trained on a table of %zu columns, not on images; give "
                        "it a table, or train it with --shape if the rows are images",
                        path, schema->input.features);
    if (kind == PATH_IMAGE)
        return listing_add_photo(run, listing, photos, index);
    return listing_add_folder(run, listing, path);
}

static fsp_status load_probes(fsp_run *run, const data_schema *schema, const fsp_photo *photos,
                              size_t count, const fsp_load_options *options, photo_reader reader,
                              batching *batches, fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    if (count == 0)
        return run_fail(run, FSP_ERROR_USAGE, "no input; give images, folders or a table");
    path_kind kind;
    FSP_TRY(kind_of_photo(run, photos, &kind));
    if (schema && count == 1 && kind == PATH_TABLE)
        return table_load_probes(run, photos->path, options, schema, batches, *data);

    if (kind != PATH_TABLE) /* which list_probe refuses */
        FSP_TRY(check_applicable(run, options, INPUT_PHOTOS));
    file_listing listing = {.options = options,
                            .tolerant = reader.tolerant && (count > 1 || kind == PATH_FOLDER),
                            .batches = batches};
    for (size_t i = 0; i < count; i++)
        FSP_TRY(list_probe(run, schema, photos, i, &listing));
    return listing_load(run, &listing, name_of(photos), schema, reader, *data);
}

fsp_status load_unlabelled_photos(fsp_run *run, const data_schema *schema, const fsp_photo *photos,
                                  size_t count, const fsp_load_options *options,
                                  photo_reader reader, batching *batches, fsp_data **data)
{
    fsp_status status = load_probes(run, schema, photos, count, options, reader, batches, data);
    return finish(run, status, count ? name_of(photos) : "", data);
}

fsp_status photos_at(fsp_run *run, const char *const *paths, size_t count, fsp_photo **photos)
{
    TRY_SCRATCH(run, *photos, count);
    for (size_t i = 0; i < count; i++)
        (*photos)[i] = (fsp_photo){.path = paths[i]};
    return FSP_OK;
}

fsp_status load_unlabelled_table(fsp_run *run, const char *path, const fsp_load_options *options,
                                 fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    return finish(run, table_load_probes(run, path, options, &(data_schema){0}, NULL, *data), path,
                  data);
}

fsp_status load_each_photo(fsp_run *run, const fsp_photo *photos, const size_t *chosen,
                           size_t count, const fsp_load_options *options, photo_reader reader,
                           fsp_data **data)
{
    if (options->exclude_count)
        return run_fail(run, FSP_ERROR_USAGE, "these photos cannot be excluded");
    FSP_TRY(check_applicable(run, options, INPUT_PHOTOS));
    file_listing listing = {.options = options, .tolerant = true, .all_named = true};
    for (size_t i = 0; i < count; i++)
        FSP_TRY(listing_add_photo(run, &listing, photos, chosen[i]));
    FSP_TRY(listing_keep_images(run, &listing));
    FSP_TRY(batch_create(run, data));
    return reader.read(run, reader.self, &listing, *data);
}
