/* JPEG, on libjpeg-turbo. Its libjpeg interface reports every warning, so those that mean made-up
 * pixels can be told from harmless ones. */
#include "io/images/orientation.h"
#include "io/images/signatures.h"

#include <setjmp.h>
#include <stdio.h>

/* These need stdio.h before them. */
#include <jerror.h>
#include <jpeglib.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, INKS = 4, MOST_SCANS = 500, FEW_STRAY_BYTES = 32 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg; /* first, so that its callbacks can reach the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    fsp_run *run;
    byte_span file;
    fsp_status failure;
    jmp_buf escape;
} jpeg_reader;

static _Noreturn void give_up(jpeg_reader *reader, const char *cause)
{
    reader->failure = reader->errors.msg_code == JERR_OUT_OF_MEMORY
                          ? run_fail(reader->run, FSP_ERROR_MEMORY, "out of memory")
                          : image_damaged(reader->run, &jpeg_format, cause);
    longjmp(reader->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    give_up((jpeg_reader *)jpeg, cause);
}

/* Stray bytes among the headers cost no pixel. After pixels they are either padding, which is short
 * or repeats one byte, or what is left of a scan in which damage made the decoder lose its place.
 */
static bool skipped_padding(const jpeg_reader *reader)
{
    size_t count = (size_t)reader->errors.msg_parm.i[0];
    if (reader->jpeg.input_scan_number == 0 || count <= FEW_STRAY_BYTES)
        return true;
    const uint8_t *end = reader->jpeg.src->next_input_byte;
    return count <= (size_t)(end - reader->file.bytes) &&
           memcmp(end - count, end - count + 1, count - 1) == 0;
}

static bool is_harmless(const jpeg_reader *reader)
{
    switch (reader->errors.msg_code) {
    case JWRN_ADOBE_XFORM:    /* an unknown code for the colour space; the usual one is taken */
    case JWRN_JFIF_MAJOR:     /* an unknown version number */
    case JWRN_NOT_SEQUENTIAL: /* wrong values in fields that only progressive files use */
        return true;
    case JWRN_EXTRANEOUS_DATA:
        return skipped_padding(reader);
    default:
        return false;
    }
}

static void on_message(j_common_ptr jpeg, int level)
{
    bool is_warning = level < 0;
    if (is_warning && !is_harmless((jpeg_reader *)jpeg))
        on_error(jpeg);
}

/* Each scan is a pass over the whole image, so a small file of many could take hours. */
static void limit_scans(j_common_ptr jpeg)
{
    jpeg_reader *reader = (jpeg_reader *)jpeg;
    if (reader->jpeg.input_scan_number > MOST_SCANS)
        give_up(reader, "it has too many scans");
}

static void release_reader(void *reader)
{
    jpeg_destroy(reader);
}

/* Scratch keeps the reader. A caller that goes on with it must set `escape` anew. */
static fsp_status read_header(fsp_run *run, byte_span file, jpeg_reader **opened)
{
    TRY_SCRATCH_ZEROS(run, *opened, 1);
    jpeg_reader *const reader = *opened;
    FSP_TRY(arena_adopt(run, &run->scratch, reader, release_reader));
    reader->run = run;
    reader->file = file;
    reader->jpeg.err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = on_error;
    reader->errors.emit_message = on_message;
    reader->progress.progress_monitor = limit_scans;
    if (setjmp(reader->escape))
        return reader->failure;
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, file.bytes, file.size);
    jpeg_save_markers(&reader->jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(&reader->jpeg, TRUE);
    return FSP_OK;
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    jpeg_reader *reader;
    FSP_TRY(read_header(run, file, &reader));
    header->size = (image_size){reader->jpeg.image_width, reader->jpeg.image_height};
    for (jpeg_saved_marker_ptr saved = reader->jpeg.marker_list; saved; saved = saved->next) {
        byte_span segment = {saved->data, saved->data_length};
        if (HAS_BYTES(segment, 0, "Exif"))
            return exif_orientation(run, segment, &header->orientation);
    }
    return FSP_OK;
}

/* Down to an eighth comes almost free from the transform. Twice the wanted size is kept, so that
 * the resizing filter decides the result. */
static unsigned reduction(j_decompress_ptr jpeg, image_size wanted)
{
    unsigned divisor = 8;
    while (divisor > 1 && (jpeg->image_width / divisor < 2 * wanted.width ||
                           jpeg->image_height / divisor < 2 * wanted.height))
        divisor /= 2;
    return divisor;
}

/* In place. Files with Adobe's segment, which are nearly all, store 255 for no ink. */
static void inks_to_light(uint8_t *pixels, size_t count, bool is_adobe, bool coloured)
{
    uint8_t flip = is_adobe ? 0 : UINT8_MAX;
    size_t channels = channel_count(coloured);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *ink = pixels + INKS * i;
        uint8_t colour[] = {ink[0] ^ flip, ink[1] ^ flip, ink[2] ^ flip}, light[RGB_CHANNELS];
        unsigned not_black = ink[3] ^ flip;
        convert_pixels(colour, RGB_CHANNELS, 1, coloured, light, 1);
        for (size_t c = 0; c < channels; c++)
            pixels[i * channels + c] =
                (uint8_t)((light[c] * not_black + UINT8_MAX / 2) / UINT8_MAX);
    }
}

static fsp_status read_pixels(fsp_run *run, j_decompress_ptr jpeg, bool coloured, raster *image)
{
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    if (!has_inks)
        jpeg->out_color_space = coloured ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_start_decompress(jpeg);
    image_size size = {jpeg->output_width, jpeg->output_height};
    size_t stride = size.width * (size_t)jpeg->output_components;
    uint8_t *pixels, **lines;
    TRY_SCRATCH(run, pixels, stride * size.height);
    TRY_SCRATCH(run, lines, size.height);
    for (size_t y = 0; y < size.height; y++)
        lines[y] = pixels + y * stride;
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, lines + jpeg->output_scanline,
                            jpeg->output_height - jpeg->output_scanline);
    if (has_inks)
        inks_to_light(pixels, size.width * size.height, jpeg->saw_Adobe_marker, coloured);
    jpeg_finish_decompress(jpeg);
    *image = (raster){size, coloured, pixels};
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    jpeg_reader *reader;
    FSP_TRY(read_header(run, file, &reader));
    reader->jpeg.scale_num = 1;
    reader->jpeg.scale_denom = reduction(&reader->jpeg, wanted);
    if (setjmp(reader->escape))
        return reader->failure;
    return read_pixels(run, &reader->jpeg, coloured, image);
}

const image_format jpeg_format = {"JPEG", is_jpeg, measure, decode, .short_header = false};
