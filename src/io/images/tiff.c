/* TIFF, on libtiff. The image is a file's first page; transparency is ignored. */
#include "base/limits.h"
#include "io/images/format.h"
#include "io/images/signatures.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

enum { REASON_SIZE = 1024, MOST_BYTES_PER_PIXEL = 8 };

typedef struct tiff_reader {
    TIFFRGBAImage converter; /* first, so that its callbacks can reach the rest */
    tileContigRoutine put_tile;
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
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)MOST_BYTES_PER_PIXEL * LIMIT_PIXELS);
    /* libtiff demands a writer, which it never calls in this mode. */
    reader->tiff = TIFFClientOpenExt("", "r", reader, supply_bytes, supply_bytes, seek,
                                     close_nothing, file_size, map_file, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!reader->tiff)
        return image_damaged(run, &tiff_format, "its directory is missing or cannot be read");
    return arena_adopt(run, &run->scratch, reader->tiff, close_tiff);
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    tiff_reader *reader;
    FSP_TRY(open_reader(run, file, &reader));
    uint32_t width = 0, height = 0, kind = 0;
    uint16_t orientation = 0, numbers = SAMPLEFORMAT_UINT;
    TIFFGetField(reader->tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(reader->tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(reader->tiff, TIFFTAG_SUBFILETYPE, &kind);
    TIFFGetField(reader->tiff, TIFFTAG_ORIENTATION, &orientation);
    TIFFGetField(reader->tiff, TIFFTAG_SAMPLEFORMAT, &numbers);
    if (kind & FILETYPE_REDUCEDIMAGE)
        return image_unsupported(run, "camera raw and other preview-first TIFF");
    if (numbers != SAMPLEFORMAT_UINT && numbers != SAMPLEFORMAT_VOID)
        return image_unsupported(run, "signed and floating-point TIFF");
    *header = (image_header){{width, height}, orientation};
    return FSP_OK;
}

/* libtiff multiplies colours by alpha unless it is told that they already are. */
static void ignore_alpha(TIFF *tiff)
{
    uint16_t count, *kinds, multiplied = EXTRASAMPLE_ASSOCALPHA;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count == 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &multiplied);
}

/* libtiff 4.5 loses its place between the lines of a grey tile that overhangs the right edge, if
 * a pixel has several bytes. */
static void put_tile_by_lines(TIFFRGBAImage *converter, uint32_t *colours, uint32_t left,
                              uint32_t top, uint32_t width, uint32_t height, int32_t overhang,
                              int32_t gap, unsigned char *samples)
{
    (void)overhang;
    const tiff_reader *reader = (tiff_reader *)converter;
    tmsize_t stride = TIFFTileRowSize(reader->tiff);
    for (ptrdiff_t y = 0; y < height; y++)
        reader->put_tile(converter, colours + y * ((ptrdiff_t)width + gap), left, top + (uint32_t)y,
                         width, 1, 0, 0, samples + y * stride);
}

static void end_converter(void *converter)
{
    TIFFRGBAImageEnd(converter);
}

static fsp_status begin_converter(fsp_run *run, tiff_reader *reader)
{
    TIFFRGBAImage *converter = &reader->converter;
    char reason[REASON_SIZE];
    ignore_alpha(reader->tiff);
    if (!TIFFRGBAImageBegin(converter, reader->tiff, true, reason))
        return run_fail(run, FSP_ERROR_DATA,
                        "this form of TIFF cannot be read (%s); replace or remove it", reason);
    converter->req_orientation = converter->orientation; /* as stored: libtiff cannot turn */
    if (TIFFIsTiled(reader->tiff) && converter->isContig &&
        converter->photometric <= PHOTOMETRIC_MINISBLACK) {
        reader->put_tile = converter->put.contig;
        converter->put.contig = put_tile_by_lines;
    }
    return arena_adopt(run, &run->scratch, converter, end_converter);
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    tiff_reader *reader;
    FSP_TRY(open_reader(run, file, &reader));
    FSP_TRY(begin_converter(run, reader));
    TIFFRGBAImage *converter = &reader->converter;
    image_size size = {converter->width, converter->height};
    uint32_t *colours;
    TRY_SCRATCH(run, colours, size.width * size.height);
    if (!TIFFRGBAImageGet(converter, colours, converter->width, converter->height) ||
        reader->bad_jpeg)
        return image_damaged(run, &tiff_format, "its pixels are incomplete or cannot be decoded");
    uint8_t *pixels = (uint8_t *)colours; /* each pixel lands on a colour already read */
    for (size_t i = 0; i < size.width * size.height; i++) {
        uint8_t colour[] = {TIFFGetR(colours[i]), TIFFGetG(colours[i]), TIFFGetB(colours[i])};
        convert_pixels(colour, RGB_CHANNELS, 1, coloured, pixels + i * channel_count(coloured), 1);
    }
    *image = (raster){size, coloured, pixels};
    return FSP_OK;
}

const image_format tiff_format = {"TIFF", is_tiff, measure, decode, .short_header = false};
