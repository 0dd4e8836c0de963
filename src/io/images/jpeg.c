/* JPEG, on TurboJPEG. Its warnings are errors here: they mean that it made pixels up. */
#include "io/images/orientation.h"
#include "io/images/signatures.h"

#include <turbojpeg.h>

enum { START_OF_SCAN = 0xDA, EXIF_MARKER = 0xE1, ADOBE_MARKER = 0xEE, INKS = 4 };

/* The content of the first segment with this marker that begins with `title`; else empty. */
static byte_span find_segment(byte_span file, uint8_t marker, const char *title, size_t title_size)
{
    for (size_t at = 2; at + 4 <= file.size && file.bytes[at] == 0xFF;) {
        const uint8_t *segment = file.bytes + at;
        if (segment[1] == 0xFF) { /* padding */
            at++;
            continue;
        }
        size_t length = (size_t)segment[2] << 8 | segment[3];
        if (segment[1] == START_OF_SCAN || length < 2 || length > file.size - at - 2)
            break;
        byte_span content = {segment + 4, length - 2};
        if (segment[1] == marker && has_bytes(content, 0, title, title_size))
            return content;
        at += 2 + length;
    }
    return (byte_span){0};
}

typedef struct jpeg_reader {
    tjhandle handle;
    int width, height, colour_space;
} jpeg_reader;

static void release_handle(void *handle)
{
    tjDestroy(handle);
}

static fsp_status read_header(fsp_run *run, byte_span file, jpeg_reader *reader)
{
    *reader = (jpeg_reader){.handle = tjInitDecompress()};
    FSP_TRY(arena_adopt(run, &run->scratch, reader->handle, release_handle));
    int subsampling;
    /* It also fails on a subsampling that it has no name for but can decode. Whatever else is
     * wrong once the size is known, decoding meets again. */
    if (tjDecompressHeader3(reader->handle, file.bytes, file.size, &reader->width, &reader->height,
                            &subsampling, &reader->colour_space) != 0 &&
        reader->width == 0)
        return image_damaged(run, &jpeg_format, tjGetErrorStr2(reader->handle));
    return FSP_OK;
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    jpeg_reader reader;
    FSP_TRY(read_header(run, file, &reader));
    header->size = (image_size){(size_t)reader.width, (size_t)reader.height};
    byte_span exif = find_segment(file, EXIF_MARKER, "Exif", 4);
    return exif.size ? exif_orientation(run, exif, &header->orientation) : FSP_OK;
}

/* Down to an eighth comes almost free from the transform. Twice the wanted size is kept, so that
 * the resizing filter decides the result. */
static image_size reduced_size(const jpeg_reader *reader, image_size wanted)
{
    size_t width = (size_t)reader->width, height = (size_t)reader->height, divisor = 8;
    while (divisor > 1 &&
           (width / divisor < 2 * wanted.width || height / divisor < 2 * wanted.height))
        divisor /= 2;
    return (image_size){(width + divisor - 1) / divisor, (height + divisor - 1) / divisor};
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

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    jpeg_reader reader;
    FSP_TRY(read_header(run, file, &reader));
    image_size size = reduced_size(&reader, wanted);
    bool has_inks = reader.colour_space == TJCS_CMYK || reader.colour_space == TJCS_YCCK;
    int layout = has_inks ? TJPF_CMYK : coloured ? TJPF_RGB : TJPF_GRAY;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, size.width * size.height * (size_t)tjPixelSize[layout]);
    if (tjDecompress2(reader.handle, file.bytes, file.size, pixels, (int)size.width, 0,
                      (int)size.height, layout,
                      TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0)
        return image_damaged(run, &jpeg_format, tjGetErrorStr2(reader.handle));
    if (has_inks)
        inks_to_light(pixels, size.width * size.height,
                      find_segment(file, ADOBE_MARKER, "Adobe", 5).size > 0, coloured);
    *image = (raster){size, coloured, pixels};
    return FSP_OK;
}

const image_format jpeg_format = {"JPEG", is_jpeg, measure, decode, .short_header = false};
