/* PNG, on libpng. Samples are taken as stored: gamma, colour profiles and alpha are ignored. */
#include "io/images/orientation.h"
#include "io/images/signatures.h"

#include <endian.h>
#include <png.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, FIRST_CHUNK_DATA = 16 };

/* Walks the chunks, because libpng reaches an EXIF block behind the pixels only by decoding them.
 */
static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    if (file.size < FIRST_CHUNK_DATA + 8 || !HAS_BYTES(file, SIGNATURE_SIZE + 4, "IHDR"))
        return image_damaged(run, &png_format, "it has no header");
    const uint8_t *sizes = file.bytes + FIRST_CHUNK_DATA;
    header->size = (image_size){png_get_uint_32(sizes), png_get_uint_32(sizes + 4)};
    for (size_t at = SIGNATURE_SIZE, length; at + CHUNK_FRAME <= file.size;
         at += CHUNK_FRAME + length) {
        length = png_get_uint_32(file.bytes + at);
        if (length > file.size - at - CHUNK_FRAME)
            break;
        if (HAS_BYTES(file, at + 4, "eXIf"))
            FSP_TRY(exif_orientation(run, (byte_span){file.bytes + at + 8, length},
                                     &header->orientation));
        if (HAS_BYTES(file, at + 4, "IEND"))
            return FSP_OK;
    }
    return image_damaged(run, &png_format, "the file ends early");
}

typedef struct png_reader {
    png_structp png;
    png_infop info;
    byte_span unread;
    bool coloured; /* what the caller wants */
} png_reader;

static void release_reader(void *handle)
{
    png_reader *reader = handle;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
}

static void on_error(png_structp png, const char *cause)
{
    (void)image_damaged(png_get_error_ptr(png), &png_format, cause);
    png_longjmp(png, 1);
}

/* libpng warns only of metadata, and would print. */
static void on_warning(png_structp png, const char *cause)
{
    (void)png;
    (void)cause;
}

static void supply_bytes(png_structp png, png_bytep bytes, size_t count)
{
    byte_span *unread = png_get_io_ptr(png);
    if (count > unread->size)
        png_error(png, "the file ends early");
    memcpy(bytes, unread->bytes, count);
    *unread = (byte_span){unread->bytes + count, unread->size - count};
}

/* The pixels that one pass over the image supplies. */
typedef struct png_pass {
    size_t left, top, step_across, step_down;
} png_pass;

static png_pass interlaced_pass(int pass)
{
    return (png_pass){PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass), PNG_PASS_COL_OFFSET(pass),
                      PNG_PASS_ROW_OFFSET(pass)};
}

static void read_pass(const png_reader *reader, png_pass pass, image_size size, uint8_t *line,
                      uint8_t *pixels)
{
    size_t count = (size.width + pass.step_across - 1 - pass.left) / pass.step_across;
    for (size_t y = pass.top; count > 0 && y < size.height; y += pass.step_down) {
        png_read_row(reader->png, line, NULL);
        convert_pixels(line, png_get_channels(reader->png, reader->info), count, reader->coloured,
                       pixels + (y * size.width + pass.left) * channel_count(reader->coloured),
                       pass.step_across);
    }
}

/* The scale depends on all the samples, so they are read before any is converted. */
static fsp_status read_16_bits(fsp_run *run, const png_reader *reader, raster *image)
{
    png_structp png = reader->png;
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    size_t channels = png_get_channels(png, reader->info), length = image->size.width * channels;
    uint16_t *samples;
    TRY_SCRATCH(run, samples, length * image->size.height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->size.height; y++)
            png_read_row(png, (png_bytep)(samples + y * length), NULL);
    png_read_end(png, NULL);
    for (size_t i = 0; i < length * image->size.height; i++)
        samples[i] = be16toh(samples[i]);
    return raster_from_deep(run,
                            (deep_image){image->size, channels, samples, .maximum = UINT16_MAX},
                            reader->coloured, image);
}

static fsp_status read_pixels(fsp_run *run, png_reader *reader, raster *image)
{
    png_structp png = reader->png;
    png_set_read_fn(png, &reader->unread, supply_bytes);
    png_read_info(png, reader->info);
    png_set_expand(png);
    png_set_strip_alpha(png);
    image_size size = {png_get_image_width(png, reader->info),
                       png_get_image_height(png, reader->info)};
    image->size = size;
    if (png_get_bit_depth(png, reader->info) == 16)
        return read_16_bits(run, reader, image);

    png_read_update_info(png, reader->info);
    uint8_t *pixels, *line;
    TRY_SCRATCH(run, pixels, size.width * size.height * channel_count(reader->coloured));
    TRY_SCRATCH(run, line, png_get_rowbytes(png, reader->info));
    if (png_get_interlace_type(png, reader->info) == PNG_INTERLACE_NONE)
        read_pass(reader, (png_pass){0, 0, 1, 1}, size, line, pixels);
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(reader, interlaced_pass(pass), size, line, pixels);
    png_read_end(png, NULL);
    *image = (raster){size, reader->coloured, pixels};
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    png_reader *reader;
    TRY_SCRATCH_ZEROS(run, reader, 1);
    FSP_TRY(arena_adopt(run, &run->scratch, reader, release_reader));
    reader->unread = file;
    reader->coloured = coloured;
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, run, on_error, on_warning);
    reader->info = png_create_info_struct(reader->png);
    if (!reader->info)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (setjmp(png_jmpbuf(reader->png)))
        return FSP_ERROR_DATA;
    return read_pixels(run, reader, image);
}

const image_format png_format = {"PNG", is_png, measure, decode, .short_header = false};
