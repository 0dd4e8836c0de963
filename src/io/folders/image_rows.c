#include "io/folders/image_rows.h"

#include "base/parallel.h"
#include "base/text.h"
#include "data/resize.h"
#include "io/images/source.h"
#include "io/tables/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_AREA_LIMIT = 256 * 256, PIXELS_PER_TASK = 1 << 20, HEADERS_PER_PIECE = 16 };

fsp_status listing_settle(fsp_run *run, const file_listing *listing, size_t index,
                          fsp_status status)
{
    listed_file *file = &listing->files[index];
    if (!listing->tolerant || (status != FSP_ERROR_DATA && status != FSP_ERROR_FILE))
        return run_locate(run, status, file->path);
    run_warn(run, "%s: %s", file->path, run->message);
    file->unreadable = true;
    return FSP_OK;
}

static fsp_status measure_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const file_listing *listing = shared;
    listed_file *files = listing->files;
    for (size_t i = begin; i < end; i++) {
        fsp_photo photo = listed_photo(&files[i]);
        fsp_status status = source_measure(run, &photo, &files[i].size);
        if (status == FSP_OK && !files[i].size.width && listing->all_named)
            status = run_fail(run, FSP_ERROR_DATA, "this is not an image");
        FSP_TRY(listing_settle(run, listing, i, status));
    }
    return run_poll(run);
}

fsp_status listing_keep_images(fsp_run *run, file_listing *listing)
{
    FSP_TRY(parallel_for(run, listing->count, HEADERS_PER_PIECE, measure_range, listing));
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++)
        if (listing->files[i].size.width || listing->files[i].unreadable)
            listing->files[kept++] = listing->files[i];
    listing->skipped[SKIPPED_NOT_IMAGE] += listing->count - kept;
    listing->count = kept;
    return FSP_OK;
}

static size_t area_of(image_size size)
{
    return size.width * size.height;
}

static int compare_sizes(const void *left, const void *right)
{
    const image_size *a = left, *b = right;
    if (area_of(*a) != area_of(*b))
        return area_of(*a) < area_of(*b) ? -1 : 1;
    return (a->width > b->width) - (a->width < b->width);
}

/* Reorders the sizes. Of several that are equally common, it takes the median by area. */
static image_size most_common(image_size *sizes, size_t count)
{
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    size_t most = 0, tied = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_sizes(&sizes[first], &sizes[end]) == 0)
            end++;
        if (end - first > most) {
            most = end - first;
            tied = 0;
        }
        if (end - first == most)
            sizes[tied++] = sizes[first];
    }
    return sizes[tied / 2];
}

fsp_status listing_common_size(fsp_run *run, const file_listing *listing, image_size *size)
{
    image_size *sizes;
    TRY_SCRATCH(run, sizes, listing->count);
    for (size_t i = 0; i < listing->count; i++)
        sizes[i] = listing->files[i].size;
    *size = most_common(sizes, listing->count);
    return FSP_OK;
}

image_size usual_row_size(image_size common)
{
    double scale = fmin(1, sqrt(USUAL_AREA_LIMIT / (double)area_of(common)));
    return (image_size){max_size(1, (size_t)lround(scale * (double)common.width)),
                        max_size(1, (size_t)lround(scale * (double)common.height))};
}

/* Paths go into JSON, and labels into model files. */
static fsp_status check_name(fsp_run *run, const char *path)
{
    if (is_utf8(path))
        return FSP_OK;
    char *shown;
    TRY_COPY(run, &run->scratch, shown, path, strlen(path) + 1);
    for (char *at = shown; *at; at++)
        if (*at & 0x80)
            *at = '?';
    return run_fail(run, FSP_ERROR_DATA, "%s: the name is not UTF-8; rename the file or its folder",
                    shown);
}

static fsp_status name_rows(fsp_run *run, const file_listing *listing, fsp_data *data)
{
    const char **paths;
    TRY_SCRATCH(run, paths, listing->count);
    for (size_t i = 0; i < listing->count; i++) {
        paths[i] = listing->files[i].path;
        FSP_TRY(check_name(run, paths[i]));
    }
    return names_copy(run, &data->memory, paths, listing->count, &data->row_names);
}

typedef struct decoding {
    const file_listing *listing;
    image_size size;
    size_t files_per_task;
    uint8_t *rows;
} decoding;

/* Neighbouring files mostly have one size, and then share their filters. */
typedef struct row_reader {
    image_size source_size, size;
    const resizer *how;
    arena memory;
} row_reader;

static fsp_status read_row(fsp_run *run, row_reader *reader, const listed_file *file, uint8_t *row)
{
    arena mark = run->scratch;
    fsp_photo photo = listed_photo(file);
    raster image;
    FSP_TRY(source_read(run, &photo, reader->size, false, &image));
    if (compare_sizes(&image.size, &reader->source_size) != 0) {
        reader->source_size = image.size;
        FSP_TRY(resizer_make(run, &reader->memory, image.size.width, image.size.height,
                             reader->size.width, reader->size.height, &reader->how));
    }
    FSP_TRY(resize_bytes(run, reader->how, image.pixels, row));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status decode_task(fsp_run *run, void *shared, size_t task)
{
    const decoding *job = shared;
    size_t begin = task * job->files_per_task;
    size_t end = min_size(begin + job->files_per_task, job->listing->count);
    row_reader reader = {.size = job->size};
    fsp_status status = FSP_OK;
    for (size_t i = begin; i < end && status == FSP_OK; i++) {
        listed_file *file = &job->listing->files[i];
        uint8_t *row = job->rows + i * area_of(job->size);
        if (!file->unreadable)
            status = listing_settle(run, job->listing, i, read_row(run, &reader, file, row));
        if (file->unreadable)
            memset(row, 0, area_of(job->size));
    }
    arena_free(&reader.memory);
    return status;
}

static size_t files_per_task(const file_listing *listing)
{
    size_t pixels = 1;
    for (size_t i = 0; i < listing->count; i++)
        pixels += area_of(listing->files[i].size);
    return max_size(1, min_size(64, PIXELS_PER_TASK * listing->count / pixels));
}

fsp_status image_rows_make(fsp_run *run, const file_listing *listing, image_size size,
                           fsp_data *data, uint8_t **pixels)
{
    data->rows = listing->count;
    data->features = area_of(size);
    data->width = size.width;
    data->height = size.height;
    FSP_TRY(data_check_size(run, data->rows, data->features));
    FSP_TRY(name_rows(run, listing, data));
    return data_add_bytes(run, data, pixels);
}

fsp_status image_rows_read(fsp_run *run, const file_listing *listing, image_size size,
                           fsp_data *data)
{
    decoding job = {.listing = listing, .size = size, .files_per_task = files_per_task(listing)};
    FSP_TRY(image_rows_make(run, listing, size, data, &job.rows));
    size_t tasks = (listing->count + job.files_per_task - 1) / job.files_per_task;
    return parallel_tasks(run, tasks, decode_task, &job);
}

const char *blank_problem(const uint8_t *pixels, size_t count)
{
    uint8_t darkest = UINT8_MAX, lightest = 0;
    for (size_t i = 0; i < count; i++) {
        darkest = pixels[i] < darkest ? pixels[i] : darkest;
        lightest = pixels[i] > lightest ? pixels[i] : lightest;
        if (lightest - darkest > 2)
            return NULL;
    }
    return "blank image";
}
