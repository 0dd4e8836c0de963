/* The files under folders, in an order that is the same on every file system. */
#pragma once

#include "io/batches.h"
#include "io/images/image.h"

typedef struct listed_file {
    const char *path;
    const char *label; /* the subfolder that it is under; NULL directly in the folder */
    image_size size;   /* once measured */
    bool unreadable;
    const fsp_photo *in_memory; /* NULL for a file; otherwise `path` is only a name */
} listed_file;

static inline fsp_photo listed_photo(const listed_file *file)
{
    return file->in_memory ? *file->in_memory : (fsp_photo){.path = file->path};
}

/* A folder directly in a listed one, be it empty or not. */
typedef struct listed_subfolder {
    const struct listed_subfolder *previous;
    const char *path, *label;
} listed_subfolder;

typedef enum skip_reason {
    SKIPPED_EXCLUDED,
    SKIPPED_HIDDEN,
    SKIPPED_NOT_IMAGE,
    SKIPPED_UNLABELLED,
    SKIPPED_LINK,
    SKIPPED_REJECTED, /* by the reader of the photos */
    SKIP_REASONS
} skip_reason;

typedef struct counted_noun {
    const char *one, *many;
} counted_noun;

/* Lives in scratch. Start from one that is zeroed but for `options`. */
typedef struct file_listing {
    const fsp_load_options *options;
    listed_file *files;
    size_t count, capacity;
    size_t skipped[SKIP_REASONS];
    counted_noun rejection;             /* what the reader calls the files that it rejects */
    const listed_subfolder *subfolders; /* last first */
    size_t top_folders;                 /* directly in a listed one, be they excluded or not */
    const char *entered; /* the inner folder whose subfolders gave the labels, or NULL */
    bool tolerant;       /* an image that cannot be read gets a row with a problem */
    bool all_named;      /* by the user, so a file that is no image is not skipped */
    bool cut_out; /* the reader cut the rows out of the images, whose sizes so do not matter */
    bool labelled_by_names, labelled_by_list;
    batching *batches;                /* NULL to read all at once */
    const struct file_listing *whole; /* if this is one batch of a longer listing */
} file_listing;

/* Adds the file at `path`, unless a glob excludes it. Globs also see `relative`. */
FSP_MUST_USE fsp_status listing_add_named(fsp_run *run, file_listing *listing, const char *path,
                                          const char *relative, const char *label);
/* Adds photos[index], be it a file or in memory. The listing borrows it. */
FSP_MUST_USE fsp_status listing_add_photo(fsp_run *run, file_listing *listing,
                                          const fsp_photo *photos, size_t index);
/* Adds the files at every depth. Those under one subfolder are consecutive and share one `label`
 * pointer. Messages start with a path. */
FSP_MUST_USE fsp_status listing_add_folder(fsp_run *run, file_listing *listing, const char *path);
