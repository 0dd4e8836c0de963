#include "io/folders/name_labels.h"

#include "base/text.h"
#include "io/folders/natural.h"
#include "io/pattern.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static fsp_status label_by_pattern(fsp_run *run, file_listing *listing)
{
    name_pattern pattern;
    FSP_TRY(pattern_compile(run, "--label-pattern", listing->options->label_pattern, &pattern));
    for (listed_file *file = listing->files; file < listing->files + listing->count; file++)
        FSP_TRY(pattern_capture(run, &pattern, basename(file->path), &file->label));
    return FSP_OK;
}

static size_t drop_last(const char *name, size_t length, const char *characters)
{
    while (length > 0 && strchr(characters, name[length - 1]))
        length--;
    return length;
}

/* The length of "ann" in "ann_03.jpg" or "ann (3).jpg"; 0 without such a number. */
static size_t before_number(const char *name)
{
    size_t stem = has_image_ending(name) ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    size_t end = drop_last(name, stem, ")"), start = drop_last(name, end, "0123456789");
    return start < end ? drop_last(name, start, "_-. (") : 0;
}

static fsp_status label_by_habit(fsp_run *run, file_listing *listing)
{
    bool numbered = true;
    for (size_t i = 0; i < listing->count; i++)
        numbered = numbered && before_number(basename(listing->files[i].path)) > 0;
    for (listed_file *file = listing->files; file < listing->files + listing->count; file++) {
        const char *name = basename(file->path);
        size_t length = numbered ? before_number(name) : strcspn(name, ".");
        TRY_TEXT(run, file->label, "%.*s", (int)length, name);
    }
    return FSP_OK;
}

static int compare_files(const void *left, const void *right)
{
    const listed_file *a = left, *b = right;
    int order = natural_compare(a->label, b->label);
    return order ? order : natural_compare(a->path, b->path);
}

void listing_gather_labels(file_listing *listing)
{
    listed_file *files = listing->files;
    qsort(files, listing->count, sizeof *files, compare_files);
    for (size_t i = 1; i < listing->count; i++)
        if (strcmp(files[i].label, files[i - 1].label) == 0)
            files[i].label = files[i - 1].label;
}

/* Cameras and programs number their files too, after a date or one of these words. */
static bool could_be_person(const char *label)
{
    static const char *const words[] = {"",    "img",   "image", "dsc", "dscf",    "dscn",
                                        "pxl", "photo", "frame", "pic", "picture", "screenshot"};
    size_t length = strcspn(label, "0123456789_- ");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strlen(words[i]) == length && strncasecmp(label, words[i], length) == 0)
            return false;
    return true;
}

/* Several people, with two images each on average, and none spelt in two ways. */
static bool labels_are_plain(const file_listing *listing)
{
    size_t people = 0;
    const char *previous = "";
    for (size_t i = 0; i < listing->count; i++) {
        const char *label = listing->files[i].label;
        if (label == previous)
            continue;
        if (!could_be_person(label) || strcasecmp(label, previous) == 0)
            return false;
        people++;
        previous = label;
    }
    return people > 1 && 2 * people <= listing->count;
}

fsp_status listing_label_by_names(fsp_run *run, file_listing *listing)
{
    bool by_pattern = listing->options->label_pattern;
    FSP_TRY((by_pattern ? label_by_pattern : label_by_habit)(run, listing));
    listing_gather_labels(listing);
    listing->labelled_by_names = true;
    if (by_pattern || labels_are_plain(listing))
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "names such as '%s' do not plainly say who is who; put each person's images in "
                    "a subfolder, or give --label-pattern, such as '^[^_.]+' for the part before "
                    "the first _ or dot",
                    basename(listing->files[0].path));
}
