#include "io/folders/folders.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/folders/image_rows.h"
#include "io/folders/layout.h"
#include "io/folders/name_labels.h"
#include "io/folders/oddities.h"
#include "io/tables/labels.h"

#include <string.h>

enum { BATCH_PIXELS = 1 << 28, FEWEST_PHOTOS = 64 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Such as "skipped 2 hidden, 1 not an image", after `lead`; nothing if nothing was skipped. */
static fsp_status describe_skipped(fsp_run *run, const file_listing *listing, const char *lead,
                                   text_builder *text)
{
    const counted_noun reasons[SKIP_REASONS] = {
        [SKIPPED_EXCLUDED] = {"excluded", "excluded"},
        [SKIPPED_HIDDEN] = {"hidden", "hidden"},
        [SKIPPED_NOT_IMAGE] = {"file that is not an image", "files that are not images"},
        [SKIPPED_UNLABELLED] = {"image outside the subfolders", "images outside the subfolders"},
        [SKIPPED_LINK] = {"link that leads back or nowhere", "links that lead back or nowhere"},
        [SKIPPED_REJECTED] = listing->rejection,
    };
    for (size_t reason = 0; reason < SKIP_REASONS; reason++) {
        size_t count = listing->skipped[reason];
        if (count == 0)
            continue;
        FSP_TRY(text_append(run, text, "%s%zu %s", lead, count,
                            count == 1 ? reasons[reason].one : reasons[reason].many));
        lead = ", ";
    }
    return FSP_OK;
}

static fsp_status summarise(fsp_run *run, const file_listing *listing, fsp_data *data)
{
    size_t resized = 0, unreadable = 0;
    for (size_t i = 0; i < listing->count; i++)
        if (listing->files[i].unreadable)
            unreadable++;
        else
            resized += listing->files[i].size.width != data->width ||
                       listing->files[i].size.height != data->height;
    text_builder text = text_in(&data->memory);
    FSP_TRY(text_append(run, &text, "Read %zu image%s", listing->count - unreadable,
                        plural(listing->count - unreadable)));
    if (listing->labelled_by_list)
        FSP_TRY(text_append(run, &text, " with %zu label%s", data->classes, plural(data->classes)));
    else if (data->labels && !listing->labelled_by_names)
        FSP_TRY(
            text_append(run, &text, " from %zu subfolder%s", data->classes, plural(data->classes)));
    if (listing->entered)
        FSP_TRY(text_append(run, &text, " of %s", listing->entered));
    if (data->labels || !listing->cut_out)
        FSP_TRY(text_append(run, &text, " at %zux%zu", data->width, data->height));
    if (resized && !listing->cut_out)
        FSP_TRY(text_append(run, &text, " (%zu resized)", resized));
    if (listing->labelled_by_names)
        FSP_TRY(text_append(run, &text,
                            ".\nTook %zu label%s from the file names, such as '%s' from '%s'",
                            data->classes, plural(data->classes), listing->files[0].label,
                            basename(listing->files[0].path)));
    FSP_TRY(describe_skipped(run, listing, ".\nSkipped ", &text));
    FSP_TRY(text_append(run, &text, "."));
    if (data->summary && *data->summary)
        FSP_TRY(text_append(run, &text, "\n%s", data->summary));
    if (data->labels)
        FSP_TRY(oddities_describe(run, listing, data, &text));
    data->summary = text.characters;
    return FSP_OK;
}

static fsp_status find_images(fsp_run *run, file_listing *listing, const char *source,
                              const char *remedy)
{
    FSP_TRY(listing_keep_images(run, listing));
    if (listing->count > 0)
        return FSP_OK;
    text_builder skipped = text_in(&run->scratch);
    FSP_TRY(describe_skipped(run, listing, "; skipped ", &skipped));
    return run_fail(run, FSP_ERROR_DATA, "%s: found no images to read%s%s", source,
                    skipped.characters, remedy);
}

/* Large photos are slow to read, so fewer of them make a batch. */
static file_listing batch_from(const file_listing *listing, size_t first, size_t features)
{
    size_t most = min_size(batch_rows_for(listing->batches, features), listing->count - first);
    file_listing part = *listing;
    part.whole = listing;
    part.files += first;
    part.count = 0;
    for (size_t pixels = 0;
         part.count < most && (pixels < BATCH_PIXELS || part.count < FEWEST_PHOTOS); part.count++)
        pixels += part.files[part.count].size.width * part.files[part.count].size.height;
    return part;
}

static fsp_status read_batches(fsp_run *run, file_listing *listing, const data_schema *schema,
                               photo_reader reader, fsp_data *last)
{
    for (size_t first = 0;;) {
        file_listing part = batch_from(listing, first, schema->input.features);
        first += part.count;
        if (first == listing->count) {
            FSP_TRY(reader.read(run, reader.self, &part, last));
            listing->cut_out = part.cut_out;
            return FSP_OK;
        }
        arena mark = run->scratch;
        fsp_data *data;
        FSP_TRY(batch_create(run, &data));
        progress_scope outer = progress_enter(run, (double)part.count / (double)listing->count);
        FSP_TRY(reader.read(run, reader.self, &part, data));
        FSP_TRY(progress_leave(run, outer));
        FSP_TRY(batch_deliver(run, listing->batches, data, false));
        arena_rewind(&run->scratch, mark);
    }
}

fsp_status listing_load(fsp_run *run, file_listing *listing, const char *source,
                        const data_schema *schema, photo_reader reader, fsp_data *data)
{
    FSP_TRY(find_images(run, listing, source, ""));
    FSP_TRY(listing->batches ? read_batches(run, listing, schema, reader, data)
                             : reader.read(run, reader.self, listing, data));
    return summarise(run, listing, data);
}

static fsp_status drop_unlabelled(fsp_run *run, file_listing *listing, const char **example)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        listed_file file = listing->files[i];
        if (file.label) {
            listing->files[kept++] = file;
            continue;
        }
        bool is_image = false;
        FSP_TRY(run_locate(run, image_recognise(run, file.path, &is_image), file.path));
        if (is_image && !*example)
            *example = file.path;
        listing->skipped[is_image ? SKIPPED_UNLABELLED : SKIPPED_NOT_IMAGE]++;
    }
    listing->count = kept;
    return FSP_OK;
}

/* Either may be a person whom the user expects the model to know. */
static void warn_of_gaps(fsp_run *run, const file_listing *listing, const char *unlabelled)
{
    if (unlabelled)
        run_warn(run, "%s: images outside the subfolders have no label and are left out",
                 unlabelled);
    size_t end = listing->count;
    for (const listed_subfolder *folder = listing->subfolders; folder; folder = folder->previous) {
        if (end == 0 || listing->files[end - 1].label != folder->label)
            run_warn(run, "%s: no images to read here, so it is not a class", folder->path);
        while (end > 0 && listing->files[end - 1].label == folder->label)
            end--;
    }
}

/* The length of the path, with its final slash, of the deepest folder that holds every file. */
static size_t shared_folder(const file_listing *listing)
{
    const char *first = listing->files[0].path, *last = listing->files[listing->count - 1].path;
    size_t length = 0;
    for (size_t i = 0; first[i] && first[i] == last[i]; i++)
        if (first[i] == '/')
            length = i + 1;
    return length;
}

/* Archives often unpack into a folder of their own. One with images directly in it is a person. */
static fsp_status enter_wrapped_folder(fsp_run *run, file_listing *listing)
{
    listed_file *files = listing->files;
    size_t length = shared_folder(listing);
    for (size_t i = 0; i < listing->count; i++)
        if (!strchr(files[i].path + length, '/'))
            return FSP_OK;
    for (size_t i = 0; i < listing->count; i++) {
        const char *below = files[i].path + length;
        TRY_TEXT(run, files[i].label, "%.*s", (int)strcspn(below, "/"), below);
    }
    listing_gather_labels(listing);
    TRY_TEXT(run, listing->entered, "%.*s", (int)length, files[0].path);
    return FSP_OK;
}

static fsp_status find_labelled_images(fsp_run *run, file_listing *listing, const char *path)
{
    bool flat = true;
    for (size_t i = 0; i < listing->count; i++)
        flat = flat && !listing->files[i].label;
    if (flat || listing->options->label_pattern) {
        FSP_TRY(find_images(run, listing, path, ""));
        return run_locate(run, listing_label_by_names(run, listing), path);
    }
    const char *unlabelled = NULL;
    FSP_TRY(drop_unlabelled(run, listing, &unlabelled));
    FSP_TRY(find_images(run, listing, path,
                        "; put each person's images in a subfolder, or give --label-pattern"));
    warn_of_gaps(run, listing, unlabelled);
    if (listing->top_folders == 1 && !unlabelled)
        FSP_TRY(enter_wrapped_folder(run, listing));
    return layout_check(run, listing, path);
}

/* People type these, so they are read as a table's labels are. */
static fsp_status label_listed_rows(fsp_run *run, const file_listing *listing, fsp_data *data)
{
    const char **texts;
    TRY_SCRATCH(run, texts, listing->count);
    for (size_t i = 0; i < listing->count; i++)
        texts[i] = listing->files[i].label;
    FSP_TRY(labels_assign(run, texts, listing->options->exact_labels, data));
    for (size_t i = 1; i < listing->count; i++)
        if (texts[i] != texts[i - 1] && data->labels[i] == data->labels[i - 1])
            run_warn(run, "the labels '%s' and '%s' are taken for one, as they read alike",
                     texts[i - 1], texts[i]);
    return FSP_OK;
}

static fsp_status label_rows(fsp_run *run, const file_listing *listing, fsp_data *data)
{
    if (listing->labelled_by_list)
        return label_listed_rows(run, listing, data);
    int32_t *labels;
    const char **names;
    TRY_ALLOC(run, &data->memory, labels, listing->count);
    TRY_SCRATCH(run, names, listing->count);
    for (size_t i = 0; i < listing->count; i++) {
        if (i == 0 || listing->files[i].label != listing->files[i - 1].label)
            names[data->classes++] = listing->files[i].label;
        labels[i] = (int32_t)data->classes - 1;
    }
    data->labels = labels;
    return names_copy(run, &data->memory, names, data->classes, &data->class_names);
}

static fsp_status check_wanted_size(fsp_run *run, image_size size)
{
    if (!size.width != !size.height || (size.height && size.width > LIMIT_FEATURES / size.height))
        return run_fail(
            run, FSP_ERROR_USAGE,
            "cannot resize to %zux%zu; give a width and a height, with at most %u pixels",
            size.width, size.height, LIMIT_FEATURES);
    return FSP_OK;
}

static fsp_status read_labelled_rows(fsp_run *run, const char *path, file_listing *listing,
                                     photo_reader reader, fsp_data *data)
{
    image_size size = {listing->options->width, listing->options->height};
    FSP_TRY(run_locate(run, check_wanted_size(run, size), path));
    FSP_TRY(reader.read(run, reader.self, listing, data));
    FSP_TRY(label_rows(run, listing, data));
    return summarise(run, listing, data);
}

fsp_status folder_load(fsp_run *run, const char *path, const fsp_load_options *options,
                       photo_reader reader, fsp_data *data)
{
    file_listing listing = {.options = options};
    FSP_TRY(listing_add_folder(run, &listing, path));
    FSP_TRY(find_labelled_images(run, &listing, path));
    return read_labelled_rows(run, path, &listing, reader, data);
}

static fsp_status read_listed_rows(fsp_run *run, const char *source, file_listing *listing,
                                   photo_reader reader, fsp_data *data)
{
    FSP_TRY(find_images(run, listing, source, ""));
    listing_gather_labels(listing);
    return read_labelled_rows(run, source, listing, reader, data);
}

fsp_status path_list_load(fsp_run *run, const path_list *list, const fsp_load_options *options,
                          photo_reader reader, fsp_data *data)
{
    file_listing listing = {.options = options, .labelled_by_list = true};
    FSP_TRY(run_locate(run, path_list_read(run, list, &listing), list->path));
    return read_listed_rows(run, list->path, &listing, reader, data);
}

fsp_status photo_list_load(fsp_run *run, const fsp_photo *photos, size_t count,
                           const fsp_load_options *options, photo_reader reader, fsp_data *data)
{
    file_listing listing = {.options = options, .labelled_by_list = true};
    for (size_t i = 0; i < count; i++) {
        if (!photos[i].label || !*photos[i].label)
            return run_fail(run, FSP_ERROR_USAGE, "photo %zu has no label; say who it shows",
                            i + 1);
        FSP_TRY(listing_add_photo(run, &listing, photos, i));
    }
    return read_listed_rows(run, "the photos", &listing, reader, data);
}
