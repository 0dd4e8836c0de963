/* TIFF, on libtiff. The image is a file's first page; transparency is ignored. */
#include "base/limits.h"
#include "io/images/format.h"
#include "io/images/signatures.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

enum { REASON_SIZE = 1024 };

typedef struct tiff_reader {
    TIFFRGBAImage converter;
    TIFF *tiff;
    byte_span file;
    size_t position;
    bool bad_jpeg;
} tiff_reader;

static tmsize_t supply_bytes(thandle_t handle, void *bytes, tmsize_t wanted)
{
    tiff_reader *reader = handle;
    size_t start = min_size(reader->position, reader->file.size);
    size_t count = min_size((size_t)wanted, reader->file.size - start);
    memcpy(bytes, reader->file.bytes + start, count);
    reader->position += count;
    return (tmsize_t)count;
}

static toff_t file_size(thandle_t handle)
{
    return ((tiff_reader *)handle)->file.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin)
{
    tiff_reader *reader = handle;
    if (origin != SEEK_SET)
        offset += origin == SEEK_CUR ? reader->position : reader->file.size;
    reader->position = offset;
    return offset;
}

static int map_file(thandle_t handle, void **bytes, toff_t *size)
{
    *bytes = (void *)((tiff_reader *)handle)->file.bytes;
    *size = file_size(handle);
    return 1;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Keeps libtiff from printing. Failures show in its results, except that libjpeg only warns of
 * damaged pixels. */
static int on_message(TIFF *tiff, void *handle, const char *module, const char *format,
                      va_list arguments)
{
    (void)tiff;
    (void)format;
    (void)arguments;
    ((tiff_reader *)handle)->bad_jpeg |= module && strcmp(module, "JPEGLib") == 0;
    return 1;
}

static void close_tiff(void *tiff)
{
    TIFFClose(tiff);
}

/* Scratch keeps the reader open. */
static fsp_status open_reader(fsp_run *run, byte_span file, tiff_reader **opened)
{
    tiff_reader *reader;
    TRY_SCRATCH_ZEROS(run, reader, 1);
    *opened = reader;
    reader->file = file;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, reader);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LIMIT_IMAGE_BYTES);
    /* libtiff demands a writer, which it never calls in this mode. */
    reader->tiff = TIFFClientOpenExt("", "r", reader, supply_bytes, supply_bytes, seek,
                                     close_nothing, file_size, map_file, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!reader->tiff)
        return image_damaged(run, &tiff_format, "its directory is missing or cannot be read");
    return arena_adopt(run, &run->scratch, reader->tiff, close_tiff);
}

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t absent)
{
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : absent;
}

static image_size stored_size(TIFF *tiff)
{
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    return (image_size){width, height};
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    tiff_reader *reader;
    FSP_TRY(open_reader(run, file, &reader));
    uint32_t kind = 0;
    TIFFGetField(reader->tiff, TIFFTAG_SUBFILETYPE, &kind);
    uint16_t numbers = short_field(reader->tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (kind & FILETYPE_REDUCEDIMAGE)
        return image_unsupported(run, "camera raw and other preview-first TIFF");
    if (numbers != SAMPLEFORMAT_UINT && numbers != SAMPLEFORMAT_VOID)
        return image_unsupported(run, "signed and floating-point TIFF");
    *header = (image_header){stored_size(reader->tiff),
                             short_field(reader->tiff, TIFFTAG_ORIENTATION, 0)};
    return FSP_OK;
}

static fsp_status bad_pixels(fsp_run *run)
{
    return image_damaged(run, &tiff_format, "its pixels are incomplete or cannot be decoded");
}

/* How grey or RGB samples are stored. A block is a strip or a tile. */
typedef struct tiff_layout {
    image_size size, block;
    size_t depth, channels;
    size_t planes, samples_per_pixel; /* the planes to read, and a pixel's samples in each */
    size_t line_size;                 /* of a block, in bytes */
} tiff_layout;

/* libtiff has put 16-bit samples into the machine's order. Others are packed, highest bit first. */
static uint16_t sample_at(const uint8_t *line, size_t index, size_t depth)
{
    if (depth == 8)
        return line[index];
    uint16_t sample = 0;
    if (depth == 16)
        memcpy(&sample, line + 2 * index, sizeof sample);
    else
        for (size_t bit = index * depth; bit < (index + 1) * depth; bit++)
            sample = (uint16_t)(sample << 1 | (line[bit / 8] >> (7 - bit % 8) & 1));
    return sample;
}

/* `samples` is where the block's first one belongs, and `part` how much of it lies in the image. */
static void unpack_block(tiff_layout layout, const uint8_t *block, image_size part,
                         uint16_t *samples)
{
    size_t channels_here = layout.channels / layout.planes;
    for (size_t y = 0; y < part.height; y++)
        for (size_t c = 0; c < channels_here; c++)
            for (size_t x = 0; x < part.width; x++)
                samples[(y * layout.size.width + x) * layout.channels + c] = sample_at(
                    block + y * layout.line_size, x * layout.samples_per_pixel + c, layout.depth);
}

static bool read_plane(TIFF *tiff, tiff_layout layout, uint16_t plane, uint8_t *block,
                       uint16_t *samples)
{
    image_size size = layout.size;
    for (size_t top = 0; top < size.height; top += layout.block.height)
        for (size_t left = 0; left < size.width; left += layout.block.width) {
            image_size part = {min_size(layout.block.width, size.width - left),
                               min_size(layout.block.height, size.height - top)};
            tmsize_t count =
                TIFFIsTiled(tiff)
                    ? TIFFReadTile(tiff, block, (uint32_t)left, (uint32_t)top, 0, plane)
                    : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, plane),
                                           block, -1);
            if (count < (tmsize_t)(part.height * layout.line_size))
                return false;
            unpack_block(layout, block, part,
                         samples + (top * size.width + left) * layout.channels + plane);
        }
    return true;
}

/* False for the forms that are left to libtiff's converter. */
static bool find_layout(TIFF *tiff, image_size size, tiff_layout *layout)
{
    uint16_t kind = short_field(tiff, TIFFTAG_PHOTOMETRIC, UINT16_MAX);
    size_t stored = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    size_t channels = channel_count(kind == PHOTOMETRIC_RGB);
    bool planar = short_field(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    bool tiled = TIFFIsTiled(tiff);
    uint32_t width = (uint32_t)size.width, height = (uint32_t)size.height;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
    TIFFGetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    *layout = (tiff_layout){.size = size,
                            .block = {width, height},
                            .depth = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                            .channels = channels,
                            .planes = planar ? channels : 1,
                            .samples_per_pixel = planar ? 1 : stored,
                            .line_size =
                                (size_t)(tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff))};
    return kind <= PHOTOMETRIC_RGB && stored >= channels && layout->depth <= 16 && width && height;
}

/* A file may say how much of its range it uses. That is believed if the samples bear it out. */
static uint16_t stated_maximum(TIFF *tiff, size_t depth, const uint16_t *samples, size_t count)
{
    uint16_t full = (uint16_t)((1U << depth) - 1);
    uint16_t stated = short_field(tiff, TIFFTAG_MAXSAMPLEVALUE, 0);
    if (depth <= 8 || stated == 0 || stated >= full)
        return full;
    for (size_t i = 0; i < count; i++)
        if (samples[i] > stated)
            return full;
    return stated;
}

/* libtiff's converter would refuse 10 or 12 bits, cut 16 to their upper 8, and mix alpha in. */
static fsp_status read_grey_or_rgb(fsp_run *run, const tiff_reader *reader, tiff_layout layout,
                                   bool coloured, raster *image)
{
    TIFF *tiff = reader->tiff;
    tmsize_t block_size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (block_size <= 0 || block_size > LIMIT_IMAGE_BYTES)
        return bad_pixels(run);
    size_t count = layout.size.width * layout.size.height * layout.channels;
    uint8_t *block;
    uint16_t *samples;
    TRY_SCRATCH_ZEROS(run, block, (size_t)block_size);
    TRY_SCRATCH(run, samples, count);
    for (size_t plane = 0; plane < layout.planes; plane++)
        if (!read_plane(tiff, layout, (uint16_t)plane, block, samples) || reader->bad_jpeg)
            return bad_pixels(run);
    deep_image deep = {layout.size, layout.channels, samples,
                       stated_maximum(tiff, layout.depth, samples, count),
                       short_field(tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_MINISWHITE};
    return raster_from_deep(run, deep, coloured, image);
}

static void end_converter(void *converter)
{
    TIFFRGBAImageEnd(converter);
}

static fsp_status begin_converter(fsp_run *run, tiff_reader *reader)
{
    TIFFRGBAImage *converter = &reader->converter;
    char reason[REASON_SIZE];
    if (!TIFFRGBAImageBegin(converter, reader->tiff, true, reason))
        return run_fail(run, FSP_ERROR_DATA,
                        "this form of TIFF cannot be read (%s); replace or remove it", reason);
    converter->req_orientation = converter->orientation; /* as stored: libtiff cannot turn */
    return arena_adopt(run, &run->scratch, converter, end_converter);
}

/* Palettes, inks and other colour spaces. */
static fsp_status read_converted(fsp_run *run, tiff_reader *reader, bool coloured, raster *image)
{
    FSP_TRY(begin_converter(run, reader));
    TIFFRGBAImage *converter = &reader->converter;
    image_size size = {converter->width, converter->height};
    uint32_t *colours;
    TRY_SCRATCH(run, colours, size.width * size.height);
    if (!TIFFRGBAImageGet(converter, colours, converter->width, converter->height) ||
        reader->bad_jpeg)
        return bad_pixels(run);
    uint8_t *pixels = (uint8_t *)colours; /* each pixel lands on a colour already read */
    for (size_t i = 0; i < size.width * size.height; i++) {
        uint8_t colour[] = {TIFFGetR(colours[i]), TIFFGetG(colours[i]), TIFFGetB(colours[i])};
        convert_pixels(colour, RGB_CHANNELS, 1, coloured, pixels + i * channel_count(coloured), 1);
    }
    *image = (raster){size, coloured, pixels};
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    tiff_reader *reader;
    tiff_layout layout;
    FSP_TRY(open_reader(run, file, &reader));
    return find_layout(reader->tiff, stored_size(reader->tiff), &layout)
               ? read_grey_or_rgb(run, reader, layout, coloured, image)
               : read_converted(run, reader, coloured, image);
}

const image_format tiff_format = {"TIFF", is_tiff, measure, decode, .short_header = false};
