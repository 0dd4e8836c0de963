#include "io/folders/listing.h"

#include "base/text.h"
#include "data/data.h"
#include "io/folders/natural.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct folder {
    const struct folder *parent;
    const char *path;      /* as the user would write it, with a final slash */
    const char *real_path; /* without links */
    const char *label;
} folder;

static const folder *root_of(const folder *inner)
{
    return inner->parent ? root_of(inner->parent) : inner;
}

static fsp_status system_failure(fsp_run *run, const char *path)
{
    return run_fail(run, errno == ENOMEM ? FSP_ERROR_MEMORY : FSP_ERROR_FILE,
                    "%s: cannot read it: %s", path, strerror(errno));
}

static bool ends_in_slash(const char *text)
{
    return *text && text[strlen(text) - 1] == '/';
}

static bool is_excluded(const fsp_load_options *options, const char *path, const char *name,
                        const char *relative)
{
    for (size_t i = 0; i < options->exclude_count; i++) {
        const char *glob = options->exclude[i];
        if (ends_in_slash(glob) != ends_in_slash(path))
            continue;
        if (fnmatch(glob, name, 0) == 0 || fnmatch(glob, relative, 0) == 0 ||
            strcmp(glob, path) == 0)
            return true;
    }
    return false;
}

static fsp_status skip(file_listing *listing, skip_reason reason)
{
    listing->skipped[reason]++;
    return FSP_OK;
}

static fsp_status append(fsp_run *run, file_listing *listing, const char *path, const char *label)
{
    if (listing->count == listing->capacity) {
        FSP_TRY(run_locate(run, data_check_size(run, listing->count + 1, 1), path));
        listed_file *files;
        listing->capacity = max_size(2 * listing->capacity, 64);
        TRY_SCRATCH(run, files, listing->capacity);
        for (size_t i = 0; i < listing->count; i++)
            files[i] = listing->files[i];
        listing->files = files;
    }
    listing->files[listing->count++] = (listed_file){.path = path, .label = label};
    return FSP_OK;
}

fsp_status listing_add_named(fsp_run *run, file_listing *listing, const char *path,
                             const char *relative, const char *label)
{
    return is_excluded(listing->options, path, basename(path), relative)
               ? skip(listing, SKIPPED_EXCLUDED)
               : append(run, listing, path, label);
}

fsp_status listing_add_photo(fsp_run *run, file_listing *listing, const fsp_photo *photos,
                             size_t index)
{
    const fsp_photo *photo = &photos[index];
    const char *name = photo->path;
    if (!photo->bytes)
        return listing_add_named(run, listing, name, name, photo->label);
    if (!name)
        TRY_TEXT(run, name, "photo %zu", index + 1);
    FSP_TRY(append(run, listing, name, photo->label));
    listing->files[listing->count - 1].in_memory = photo;
    return FSP_OK;
}

static fsp_status locate_folder(fsp_run *run, const char *path, folder *found)
{
    TRY_TEXT(run, found->path, "%s%s", path, ends_in_slash(path) ? "" : "/");
    char *real_path = realpath(path, NULL);
    if (!real_path)
        return system_failure(run, path);
    found->real_path = real_path;
    return arena_adopt(run, &run->scratch, real_path, free);
}

/* The way from `outer` down to `inner`; NULL if there is none. */
static const char *way_down(const folder *outer, const folder *inner)
{
    size_t length = strlen(outer->real_path);
    if (strncmp(outer->real_path, inner->real_path, length) != 0)
        return NULL;
    const char *rest = inner->real_path + length;
    return length == 1 || *rest == '/' || *rest == '\0' ? rest : NULL;
}

/* A link to a folder on the way here would never end, and one to a folder that is listed
 * anyway would give its photos a second label. */
static bool leads_back(const folder *target)
{
    const folder *parent = target->parent, *root = root_of(parent);
    for (const folder *passed = parent; passed; passed = passed->parent)
        if (way_down(target, passed))
            return true;
    const char *way = way_down(root, target);
    return way && !strstr(way, "/."); /* hidden folders are listed only through links */
}

static fsp_status walk(fsp_run *run, file_listing *listing, const folder *here);

static fsp_status enter(fsp_run *run, file_listing *listing, const folder *parent, const char *path)
{
    const char *name = path + strlen(parent->path);
    folder inner = {.parent = parent, .label = parent->label ? parent->label : name};
    FSP_TRY(locate_folder(run, path, &inner));
    if (is_excluded(listing->options, inner.path, inner.path + strlen(parent->path),
                    inner.path + strlen(root_of(parent)->path))) /* by a glob with a final slash */
        return skip(listing, SKIPPED_EXCLUDED);
    struct stat facts;
    if (lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode) && leads_back(&inner))
        return skip(listing, SKIPPED_LINK);
    if (!parent->label) {
        listed_subfolder subfolder = {listing->subfolders, path, inner.label};
        TRY_COPY(run, &run->scratch, listing->subfolders, &subfolder, 1);
    }
    return walk(run, listing, &inner);
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* macOS, Windows and Synology hide these from their users, and keep copies of photos in them. */
static bool is_hidden(const char *name)
{
    return *name == '.' || strcmp(name, "__MACOSX") == 0 || strcmp(name, "@eaDir") == 0 ||
           strcasecmp(name, "$RECYCLE.BIN") == 0 || strcmp(name, "System Volume Information") == 0;
}

static fsp_status visit(fsp_run *run, file_listing *listing, const folder *here,
                        const struct dirent *entry)
{
    if (is_hidden(entry->d_name))
        return skip(listing, SKIPPED_HIDDEN);
    const char *path;
    TRY_TEXT(run, path, "%s%s", here->path, entry->d_name);
    listing->top_folders += !here->parent && is_folder(path);
    if (is_excluded(listing->options, path, entry->d_name, path + strlen(root_of(here)->path)))
        return skip(listing, SKIPPED_EXCLUDED);

    struct stat facts = {.st_mode = DTTOIF(entry->d_type)};
    if ((entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) && stat(path, &facts) != 0)
        return (errno == ELOOP || errno == ENOENT) && !has_image_ending(path)
                   ? skip(listing, SKIPPED_LINK)
                   : system_failure(run, path);
    if (S_ISDIR(facts.st_mode))
        return enter(run, listing, here, path);
    return S_ISREG(facts.st_mode) ? append(run, listing, path, here->label)
                                  : skip(listing, SKIPPED_NOT_IMAGE);
}

static int is_content(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return natural_compare((*a)->d_name, (*b)->d_name);
}

static fsp_status walk(fsp_run *run, file_listing *listing, const folder *here)
{
    struct dirent **entries;
    int count = scandir(here->path, &entries, is_content, compare_entries);
    if (count < 0)
        return system_failure(run, here->path);
    fsp_status status = run_poll(run);
    for (int i = 0; i < count; i++) {
        if (status == FSP_OK)
            status = visit(run, listing, here, entries[i]);
        free(entries[i]);
    }
    free(entries);
    return status;
}

fsp_status listing_add_folder(fsp_run *run, file_listing *listing, const char *path)
{
    folder root = {0};
    FSP_TRY(locate_folder(run, path, &root));
    return walk(run, listing, &root);
}
