#include "io/images/image.h"

#include "base/limits.h"
#include "io/images/orientation.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { START_SIZE = 512 };

/* An open file, of which `content` has been read so far. */
typedef struct image_file {
    int descriptor;
    byte_span content;
    bool is_whole;
    const image_format *format;
} image_file;

static fsp_status system_failure(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot read it: %s", strerror(errno));
}

static void close_file(void *file)
{
    close(((image_file *)file)->descriptor);
}

static fsp_status read_up_to(fsp_run *run, image_file *file, size_t size)
{
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, size);
    ssize_t count = pread(file->descriptor, bytes, size, 0);
    if (count < 0)
        return system_failure(run);
    file->content = (byte_span){bytes, (size_t)count};
    return FSP_OK;
}

static fsp_status check_file_size(fsp_run *run, size_t size)
{
    size_t limit = LIMIT_IMAGE_BYTES;
    if (size > limit)
        return run_fail(run, FSP_ERROR_DATA, "%zu bytes are past an image file's limit of %zu",
                        size, limit);
    return FSP_OK;
}

static fsp_status read_whole(fsp_run *run, image_file *file)
{
    if (file->is_whole)
        return FSP_OK;
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0)
        return system_failure(run);
    size_t size = (size_t)facts.st_size;
    FSP_TRY(check_file_size(run, size));
    file->is_whole = true;
    return size == file->content.size ? FSP_OK : read_up_to(run, file, size);
}

static const image_format *format_of(byte_span content)
{
    return image_format_of((byte_span){content.bytes, min_size(content.size, START_SIZE)});
}

/* Scratch keeps the file open. */
static fsp_status open_file(fsp_run *run, const char *path, bool whole, image_file **opened)
{
    image_file *file;
    TRY_SCRATCH_ZEROS(run, file, 1);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0)
        return system_failure(run);
    FSP_TRY(arena_adopt(run, &run->scratch, file, close_file));
    FSP_TRY(whole ? read_whole(run, file) : read_up_to(run, file, START_SIZE));
    file->format = format_of(file->content);
    *opened = file;
    return FSP_OK;
}

static fsp_status check_format(fsp_run *run, const image_file *file)
{
    if (file->content.size == 0)
        return run_fail(run, FSP_ERROR_DATA, "the file is empty; replace or remove it");
    if (!file->format)
        return run_fail(
            run, FSP_ERROR_DATA,
            "the file is not a PNM, PNG, JPEG or other known image; replace or remove it");
#ifdef FSP_WITHOUT_CODECS
    if (!file->format->decode)
        return run_fail(run, FSP_ERROR_DATA,
                        "this build has no image codecs; convert the %s image to PGM, or build "
                        "facespace with FACESPACE_CODECS=ON",
                        file->format->name);
#else
    if (!file->format->decode)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s images are not supported; convert it to PNG or JPEG, or leave it out "
                        "with --exclude",
                        file->format->name);
#endif
    return FSP_OK;
}

fsp_status image_check_size(fsp_run *run, image_size size)
{
    if (size.width > LIMIT_PIXELS / size.height)
        return run_fail(run, FSP_ERROR_DATA, "%zux%zu pixels are past the limit of %u; shrink it",
                        size.width, size.height, LIMIT_PIXELS);
    return FSP_OK;
}

static fsp_status read_header(fsp_run *run, image_file *file, image_header *header)
{
    FSP_TRY(check_format(run, file));
    const image_format *format = file->format;
    *header = (image_header){0};
    if (!format->short_header || format->measure(run, file->content, header) != FSP_OK) {
        FSP_TRY(read_whole(run, file));
        FSP_TRY(format->measure(run, file->content, header));
    }
    image_size size = header->size;
    if (size.width == 0 || size.height == 0)
        return image_damaged(run, format, "it has no pixels");
    return image_check_size(run, size);
}

fsp_status image_recognise(fsp_run *run, const char *path, bool *is_image)
{
    arena mark = run->scratch;
    image_file *file;
    FSP_TRY(open_file(run, path, false, &file));
    *is_image = file->format || has_image_ending(path);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status image_measure(fsp_run *run, const char *path, image_size *size)
{
    arena mark = run->scratch;
    image_file *file;
    image_header header = {0};
    FSP_TRY(open_file(run, path, false, &file));
    if (file->format || has_image_ending(path))
        FSP_TRY(read_header(run, file, &header));
    *size = oriented_size(header.size, header.orientation);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status image_measure_bytes(fsp_run *run, byte_span bytes, image_size *size)
{
    arena mark = run->scratch;
    image_file file = {.content = bytes, .is_whole = true, .format = format_of(bytes)};
    image_header header;
    FSP_TRY(read_header(run, &file, &header));
    *size = oriented_size(header.size, header.orientation);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status image_decode(fsp_run *run, byte_span bytes, image_size wanted, bool coloured,
                        raster *image)
{
    image_file file = {.content = bytes, .is_whole = true, .format = format_of(bytes)};
    image_header header;
    FSP_TRY(check_file_size(run, bytes.size));
    FSP_TRY(read_header(run, &file, &header));
    wanted = wanted.width ? oriented_size(wanted, header.orientation) : header.size;
    FSP_TRY(file.format->decode(run, bytes, wanted, coloured, image));
    return turn_upright(run, header.orientation, image);
}

fsp_status image_read_raster(fsp_run *run, const char *path, image_size wanted, bool coloured,
                             raster *image)
{
    image_file *file;
    FSP_TRY(open_file(run, path, true, &file));
    return image_decode(run, file->content, wanted, coloured, image);
}

fsp_status image_read(fsp_run *run, const char *path, image_size wanted, grey_image *image)
{
    raster grey;
    FSP_TRY(image_read_raster(run, path, wanted, false, &grey));
    *image = (grey_image){grey.size, grey.pixels};
    return FSP_OK;
}

fsp_status grey_from_colour(fsp_run *run, colour_image colour, grey_image *grey)
{
    raster image;
    FSP_TRY(raster_from_rgb(run, colour.pixels, colour.size, RGB_CHANNELS * colour.size.width,
                            false, &image));
    *grey = (grey_image){image.size, image.pixels};
    return FSP_OK;
}
